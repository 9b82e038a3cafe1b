//! Finds what is in view at each choice: all that is live there, if only the goals are wanted of a fight.
//!
//! Nothing that is merely reported comes into it, so plans that differ in their gauges or notes share one policy.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{
    ArrayId, Block, Choice, ChoiceId, Code, Graph, Inst, Interval, Kind, Label, Liveness, Own, Plan, Pure,
    Role, Ty, Value, WholeOp, walk,
};

#[derive(Clone, Default, PartialEq)]
struct Live {
    values: BTreeSet<Value>,
    locals: BTreeSet<ArrayId>,
}

impl Live {
    fn join(&mut self, other: &Self) {
        self.values.extend(&other.values);
        self.locals.extend(&other.locals);
    }
}

struct Analysis<'a> {
    code: &'a Code,
    /// For each value, those that are not pure among all that it follows from.
    leaves: Vec<BTreeSet<Value>>,
    scopes: Vec<(Label, Live)>,
    views: FxHashMap<ChoiceId, Live>,
}

impl Plan {
    /// Gives each choice its view, and tells which of the arrays of state bear on the goals.
    pub(crate) fn add_views(&mut self, goals: &[ArrayId]) -> Vec<ArrayId> {
        let mut functions = self.code.functions.clone();
        functions.iter_mut().for_each(drop_faults);
        let mut is_read = vec![false; self.code.arrays.len()];
        goals
            .iter()
            .chain(&[Own::Going.array(), Own::Outcome.array()])
            .for_each(|&goal| is_read[goal] = true);
        let mut needed = Liveness::new(&self.code.graph, is_read, false);
        needed.mark(&self.code.graph, &functions);
        functions.iter_mut().for_each(|function| needed.sweep(function));

        let (leaves, scopes, views) = (leaves(&self.code.graph), Vec::new(), FxHashMap::default());
        let mut analysis = Analysis { code: &self.code, leaves, scopes, views };
        functions.iter().for_each(|function| analysis.block(function, &mut Live::default()));
        let (views, hands) = (analysis.views, hands(&self.code));
        let cleared: BTreeSet<_> = views.values().flat_map(|view| view.locals.iter().copied()).collect();
        let mut loads = FxHashMap::default();
        for function in &self.code.functions {
            walk(function, &mut |inst| {
                if let Inst::Load { into, array, .. } = *inst {
                    loads.insert(into, array);
                }
            });
        }
        for mut function in std::mem::take(&mut self.code.functions) {
            self.load_views(&mut function, &views, (&cleared, &hands, &loads));
            self.code.functions.push(function);
        }
        let is_state = |&array: &ArrayId| needed.arrays[array] && self.code.arrays[array].role != Role::Local;
        (0..self.code.arrays.len()).map(ArrayId::new).filter(is_state).collect()
    }

    /// Rows that are yet to be stored would hold anything at all, so the locals in `cleared` start at 0.
    fn load_views(
        &mut self,
        block: &mut Block,
        views: &FxHashMap<ChoiceId, Live>,
        (cleared, hands, loads): (&BTreeSet<ArrayId>, &Live, &FxHashMap<Value, ArrayId>),
    ) {
        for mut inst in std::mem::take(block) {
            inst.for_blocks_mut(|inner| self.load_views(inner, views, (cleared, hands, loads)));
            let Code { graph, arrays, .. } = &mut self.code;
            match inst {
                Inst::Declare(array) if arrays[array].rows > 1 && cleared.contains(&array) => {
                    let value = graph.literal(arrays[array].kind.ty(), 0);
                    block.push(inst);
                    block.extend((1..=arrays[array].rows).map(|row| Inst::Store {
                        array,
                        row: graph.int(row),
                        value,
                    }));
                }
                Inst::Choose(mut choose) => {
                    let (view, Choice { kinds, lets, .. }) =
                        (&views[&choose.choice], &mut self.choices[choose.choice]);
                    let mut add = |value, ty, is_hand, variable: Option<ArrayId>| {
                        // A name that a loop changes is in view as the variable that it was loaded from.
                        let is_it = |named| {
                            named == value || variable.is_some_and(|it| loads.get(&named) == Some(&it))
                        };
                        lets.iter_mut()
                            .filter(|it| is_it(it.value))
                            .for_each(|it| it.place = Some(kinds.len()));
                        choose.inputs.push(value);
                        kinds.push(if is_hand { Kind::Hand } else { Kind::of(ty) });
                    };
                    view.values
                        .iter()
                        .for_each(|&value| add(value, graph.ty(value), hands.values.contains(&value), None));
                    for &array in &view.locals {
                        for row in 1..=arrays[array].rows {
                            let ty = arrays[array].kind.ty();
                            let (into, row) = (graph.pinned(ty, Interval::ALL), graph.int(row));
                            block.push(Inst::Load { into, array, row });
                            add(
                                into,
                                ty,
                                hands.locals.contains(&array),
                                Some(array).filter(|_| arrays[array].rows == 1),
                            );
                        }
                    }
                    block.push(Inst::Choose(choose));
                }
                _ => block.push(inst),
            }
        }
    }
}

fn drop_faults(block: &mut Block) {
    block.retain(|inst| {
        !matches!(
            inst,
            Inst::Check { .. } | Inst::Fail { .. } | Inst::Refill | Inst::Charge(_) | Inst::Assume(_)
        )
    });
    block.iter_mut().for_each(|inst| inst.for_blocks_mut(drop_faults));
}

fn leaves(graph: &Graph) -> Vec<BTreeSet<Value>> {
    let mut all = Vec::<BTreeSet<Value>>::new();
    for value in (0..graph.next().index()).map(Value::new) {
        let mut leaves = BTreeSet::new();
        match graph.pure(value) {
            Some(pure) => pure.for_operands(|operand| leaves.extend(&all[operand])),
            None => leaves.extend([value]),
        }
        all.push(leaves);
    }
    all
}

/// The values and locals that hold rolled pools. Each evaluator numbers those in its own way.
fn hands(code: &Code) -> Live {
    fn is_hand(graph: &Graph, hands: &Live, value: Value) -> bool {
        match graph.pure(value) {
            Some(Pure::Select(_, a, b)) => is_hand(graph, hands, a) || is_hand(graph, hands, b),
            _ => hands.values.contains(&value),
        }
    }
    let (mut hands, mut before) = (Live::default(), None);
    // A loop may load a pool that only a later line of it stores.
    while before.replace(hands.clone()).is_none_or(|before| before != hands) {
        for function in &code.functions {
            walk(function, &mut |inst| match *inst {
                Inst::Draw(ref draw) if code.sites[draw.site].output == Kind::Hand => {
                    hands.values.extend([draw.into])
                }
                Inst::Store { array, value, .. } if is_hand(&code.graph, &hands, value) => {
                    hands.locals.extend([array])
                }
                Inst::Load { into, array, .. } if hands.locals.contains(&array) => {
                    hands.values.extend([into])
                }
                _ => {}
            });
        }
    }
    for value in (0..code.graph.next().index()).map(Value::new) {
        if let Some(Pure::Select(_, a, b)) = code.graph.pure(value)
            && (hands.values.contains(&a) || hands.values.contains(&b))
        {
            hands.values.insert(value);
        }
    }
    hands
}

impl Analysis<'_> {
    /// Turns what is live after a block into what is live before it.
    fn block(&mut self, block: &[Inst], live: &mut Live) {
        for inst in block.iter().rev() {
            inst.result().into_iter().for_each(|result| self.define(result, live));
            self.inst(inst, live);
            inst.for_operands(|operand| live.values.extend([operand]));
        }
    }

    fn inst(&mut self, inst: &Inst, live: &mut Live) {
        let arrays = &self.code.arrays;
        match *inst {
            Inst::Load { array, .. } if arrays[array].role == Role::Local => live.locals.extend([array]),
            Inst::Store { array, .. } if arrays[array].rows == 1 => drop(live.locals.remove(&array)),
            Inst::Declare(array) => drop(live.locals.remove(&array)),
            Inst::Sort { .. } => {
                let sorted = [Own::Order, Own::Score].map(Own::array).into_iter();
                live.locals.extend(sorted.filter(|&array| arrays[array].role == Role::Local));
            }
            Inst::Choose(ref choose) => {
                let values = self.expanded(&live.values, |value| !self.is_settled(value, choose.into));
                self.views.insert(choose.choice, Live { values, locals: live.locals.clone() });
            }
            Inst::If { ref then, ref otherwise, .. } => {
                let mut other = live.clone();
                self.block(then, live);
                self.block(otherwise, &mut other);
                live.join(&other);
            }
            Inst::Scope { label, ref body } => {
                self.scopes.push((label, live.clone()));
                self.block(body, live);
                self.scopes.pop();
            }
            Inst::Leave(label) => self
                .scopes
                .iter()
                .filter(|scope| scope.0 == label)
                .for_each(|scope| live.clone_from(&scope.1)),
            Inst::Dispatch { ref body, .. } => self.block(body, live),
            Inst::Loop(ref it) => {
                let (after, is_counted) =
                    (live.clone(), self.code.graph.constant(it.times) != Some(i64::MAX));
                loop {
                    let mut pass = live.clone();
                    pass.values.extend([it.counter, it.times].into_iter().filter(|_| is_counted));
                    self.block(&it.body, &mut pass);
                    pass.join(&after);
                    pass.values.insert(it.test);
                    self.block(&it.head, &mut pass);
                    // The next pass's number follows from this one's.
                    let counts = pass.values.iter().any(|&value| self.leaves[value].contains(&it.counter));
                    self.define(it.counter, &mut pass);
                    pass.values.extend(counts.then_some(it.counter));
                    pass.join(live);
                    if std::mem::replace(live, pass) == *live {
                        break;
                    }
                }
                self.define(it.counter, live);
            }
            _ => {}
        }
    }

    /// Before a value is defined, what follows from it is not yet known, but its other operands may be.
    fn define(&self, defined: Value, live: &mut Live) {
        live.values = self.expanded(&live.values, |value| self.leaves[value].contains(&defined));
    }

    /// With the operands in the place of each value that is unwanted, and without what is the same in every fight.
    fn expanded(&self, values: &BTreeSet<Value>, is_unwanted: impl Fn(Value) -> bool) -> BTreeSet<Value> {
        let (mut waiting, mut met) = (Vec::from_iter(values.iter().copied()), BTreeSet::new());
        let mut kept = BTreeSet::new();
        while let Some(value) = waiting.pop() {
            if self.leaves[value].is_empty() || !met.insert(value) {
                continue;
            } else if !is_unwanted(value) {
                kept.insert(value);
            } else if let Some(pure) = self.code.graph.pure(value) {
                pure.for_operands(|operand| waiting.push(operand));
            }
        }
        kept
    }

    /// Whether every back end agrees on a value at a choice. One that the rules come to only later, or only on some
    /// paths, may rest on what does not hold here.
    fn is_settled(&self, value: Value, choice: Value) -> bool {
        let graph = &self.code.graph;
        match graph.pure(value) {
            None => true,
            Some(Pure::Within(..) | Pure::Whole(WholeOp::FloorDivide, ..) | Pure::ToWhole(_)) => false,
            Some(Pure::Real(..)) if graph.ty(value) == Ty::Real => false,
            Some(Pure::Whole(WholeOp::Less | WholeOp::Equal, a, b)) if value > choice => {
                [a, b].into_iter().all(|operand| {
                    graph.constant(operand).is_some()
                        || (operand < choice && self.is_settled(operand, choice))
                })
            }
            Some(_) => value < choice,
        }
    }
}
