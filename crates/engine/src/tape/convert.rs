//! If-conversion: plays a plan's code symbolically under a mask, once for each wave.

use super::control::{ArmTest, OpenScope};
use super::memory::Memory;
use super::{Draw, GaugeSlots, Id, Node, Outputs, Tape, Tapes, Wave, prune};
use crate::dice::{Hands, Salt, Site, Sites, Specialised};
use crate::ir::{
    ArrayId, Bits, Choose, FALSE, Graph, Inst, Interval, ONE, Own, Plan, Pure, Stage, TRUE, Ty, Value,
    WholeOp, ZERO,
};

/// What the tapes are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Lanes,
    /// Keeps all of a fight in memory at each draw, and adds to measures at once.
    Solver,
}

impl Use {
    /// The most nodes in all, and slots. Lanes need a row of each for a thousand fights, and lose long before this.
    fn limits(self) -> (usize, usize) {
        match self {
            Self::Lanes => (60_000, 4_000),
            Self::Solver => (1_000_000, 30_000),
        }
    }
}

/// The tapes would pass their limits.
pub(super) struct TooLarge;

pub(super) type Result<T = ()> = std::result::Result<T, TooLarge>;

pub(super) struct Converter<'a> {
    pub plan: &'a Plan,
    pub purpose: Use,
    pub memory: Memory,
    sites: Sites,
    hands: Hands,
    nodes_left: usize,
    /// What each of the plan's values has most lately come to.
    pub values: Vec<Value>,
    // The rest belongs to the tape under way.
    pub graph: Graph,
    /// The nodes that are not pure, each at its place among the graph's values.
    effects: Vec<(Value, Node)>,
    /// For each loop in order, how many passes it is taken to make.
    pub passes: Vec<u64>,
    pub wave: usize,
    /// The lanes in which the code being converted takes effect.
    pub mask: Value,
    pub arm: Option<ArmTest>,
    pub scopes: Vec<OpenScope>,
    /// How many loops on the tape are open, and the salt of the unrolled passes since the last.
    pub level: u8,
    pub salt: Salt,
}

pub(super) fn id(value: Value) -> Id {
    value.index() as Id
}

/// `None` if the tapes would be too large, or if they are for lanes and someone chooses.
pub(crate) fn convert(plan: &Plan, purpose: Use) -> Option<Tapes> {
    (purpose == Use::Solver || plan.choices.is_empty()).then_some(())?;
    let mut converter = Converter {
        plan,
        purpose,
        memory: Memory::new(plan, purpose, purpose.limits().1)?,
        sites: Sites::default(),
        hands: Hands::new(&plan.words),
        nodes_left: purpose.limits().0,
        values: vec![ZERO; plan.code.graph.next().index()],
        graph: Graph::new(512),
        effects: Vec::new(),
        passes: Vec::new(),
        wave: 0,
        mask: TRUE,
        arm: None,
        scopes: Vec::new(),
        level: 0,
        salt: Salt::NONE,
    };
    let start = converter.tape(0, Stage::Start).ok()?;
    let mut wave = |wave| -> Result<Wave> {
        let enter = if plan.encounters > 1 { converter.tape(wave, Stage::Enter)? } else { Tape::default() };
        Ok(Wave {
            enter,
            round: converter.tape(wave, Stage::Round)?,
            close: converter.tape(wave, Stage::Close)?,
        })
    };
    let waves = (0..plan.waves()).map(&mut wave).collect::<Result<_>>().ok()?;
    let Converter { memory, sites, passes, .. } = converter;
    let slot = |array| memory.first_slot(array);
    let gauges = plan.gauges.iter().map(|gauge| GaugeSlots {
        value: slot(gauge.value),
        defined: gauge.defined.map(slot),
        total_of: gauge
            .total_of
            .as_ref()
            .map(|(array, rows)| slot(*array) + rows.start as u32 - 1..slot(*array) + rows.end as u32 - 1),
    });
    let outputs = Outputs {
        going: slot(Own::Going.array()),
        records: plan.records.iter().copied().map(slot).collect(),
        outcome: slot(Own::Outcome.array()),
        gauges: gauges.collect(),
        firsts: [Own::First, Own::FirstRound].map(|own| slot(own.array())),
    };
    let named = (0..plan.code.arrays.len())
        .map(ArrayId::new)
        .filter(|&array| !plan.code.arrays[array].is_temporary());
    let named = named.map(|array| (array, slot(array))).collect();
    let mut tapes = Tapes { start, waves, slots: memory.slots, sites, named, outputs };
    prune::prune(&mut tapes, &passes);
    Some(tapes)
}

impl Converter<'_> {
    fn tape(&mut self, wave: usize, stage: Stage) -> Result<Tape> {
        (self.wave, self.mask) = (wave, TRUE);
        if stage == Stage::Start {
            self.clear_memory();
        }
        self.block(self.plan.function(stage))?;
        self.mask = TRUE;
        match stage {
            Stage::Round => self.carry_measures(),
            Stage::Close => self.block(self.plan.function(Stage::Report))?,
            _ => {}
        }
        self.flush_for_next_tape();
        let graph = std::mem::replace(&mut self.graph, Graph::new(512));
        let (count, mut effects) = (graph.next().index(), self.effects.drain(..).peekable());
        self.nodes_left = self.nodes_left.checked_sub(count).ok_or(TooLarge)?;
        let plain = |operand: Id| id(graph.underlying(Value::new(operand as usize)));
        let node = |value| {
            let pure =
                || Node::Pure(graph.pure(value).map_or(Pure::Const(Ty::Truth, 0), |pure| pure.map(id)));
            let mut node = effects.next_if(|&(at, _)| at == value).map_or_else(pure, |(_, node)| node);
            node.for_operands_mut(|operand| *operand = plain(*operand));
            node
        };
        let values = (0..count).map(Value::new);
        Ok(Tape {
            nodes: values.clone().map(node).collect(),
            types: values.map(|value| graph.ty(value)).collect(),
            cost: 0,
        })
    }

    pub(super) fn push(&mut self, node: Node, ty: Ty, range: Interval) -> Value {
        let guard = if let Node::Draw(_) = node { self.mask } else { TRUE };
        let value = self.graph.pinned_under(guard, ty, range);
        self.effects.push((value, node));
        value
    }

    pub(super) fn effect(&mut self, node: Node) {
        self.push(node, Ty::Truth, Interval::ALL);
    }

    /// One of the plan's values, as it is on this tape.
    pub(super) fn get(&mut self, value: Value) -> Value {
        match self.plan.code.graph.pure(value) {
            Some(Pure::Const(ty, bits)) => self.graph.literal(ty, bits),
            _ => self.graph.settled(self.values[value]),
        }
    }

    pub(super) fn block(&mut self, block: &[Inst]) -> Result {
        for inst in block {
            if self.mask == FALSE {
                break;
            }
            let result = self.inst(inst)?;
            inst.result().into_iter().for_each(|into| self.values[into] = result);
        }
        let is_full =
            self.graph.next().index() > self.nodes_left || self.memory.slots.len() > self.purpose.limits().1;
        if is_full { Err(TooLarge) } else { Ok(()) }
    }

    /// Gives its result, if it has one.
    fn inst(&mut self, inst: &Inst) -> Result<Value> {
        match *inst {
            Inst::Let(value) => return Ok(self.pure(value)),
            Inst::Load { array, row, .. } => {
                let row = self.get(row);
                return Ok(self.load(array, row));
            }
            Inst::Store { array, row, value } => {
                let (row, value) = (self.get(row), self.get(value));
                self.store(array, row, value);
            }
            Inst::Add { array, row, value } => {
                let (row, value) = (self.get(row), self.get(value));
                self.add(array, row, value);
            }
            Inst::Declare(array) => self.declare(array),
            Inst::Ask { question, line_up, .. } => return Ok(self.ask(question, line_up)),
            Inst::Draw(ref draw) => {
                let inputs: smallvec::SmallVec<[_; 4]> =
                    draw.inputs.iter().map(|&input| self.get(input)).collect();
                return Ok(self.draw(&self.plan.code.sites[draw.site], &inputs, draw.salt));
            }
            Inst::Choose(ref choose) => return Ok(self.choose(choose)),
            Inst::Lot { count, salt, .. } => {
                let count = self.get(count);
                return Ok(self.lot(count, salt));
            }
            Inst::Sort { count } => self.sort(count),
            Inst::Check { value, when, fault } => {
                let (asked, value, when) =
                    (self.plan.code.graph.pure(value), self.get(value), self.get(when));
                let (asked, mask) = (
                    asked.map(|asked| asked.map(|operand| self.get(operand))),
                    self.graph.and(self.mask, when),
                );
                if mask != FALSE && asked.is_some_and(|asked| self.graph.can_fail(asked, value)) {
                    self.effect(Node::Check { value: id(value), mask: id(mask), fault });
                }
            }
            Inst::Fail { when, fault } => {
                let when = self.get(when);
                let mask = self.graph.and(self.mask, when);
                if mask != FALSE {
                    self.effect(Node::Fail { mask: id(mask), fault });
                }
            }
            Inst::If { test, ref then, ref otherwise } => self.branch(test, then, otherwise)?,
            Inst::Scope { label, ref body } => self.scope(label, body)?,
            Inst::Leave(label) => self.leave(label),
            Inst::Loop(ref it) => self.repeat(it)?,
            Inst::Dispatch { ref body, .. } => self.block(body)?,
            Inst::Refill => self.effect(Node::Refill),
            Inst::Charge(fault) => self.effect(Node::Charge(fault)),
            Inst::Assume(truth) => {
                let truth = self.get(truth);
                self.graph.assume(truth, true);
            }
            Inst::Note { .. }
            | Inst::Hole(_)
            | Inst::Switch { .. }
            | Inst::Entry { .. }
            | Inst::Call { .. } => {}
        }
        Ok(ZERO)
    }

    fn pure(&mut self, value: Value) -> Value {
        let source = &self.plan.code.graph;
        match source.pure(value).map(|pure| pure.map(|operand| self.get(operand))) {
            Some(Pure::Wave) => self.graph.int(self.wave as i64),
            Some(Pure::Lookup(table, index)) => {
                self.select_among(source.ty(value), &source.tables[table].runs, index)
            }
            // Ends that differ from lane to lane tell rows apart, so they must hold outside the mask too.
            Some(Pure::Within(value, low, high))
                if self.graph.constant(low).and(self.graph.constant(high)).is_none() =>
            {
                let capped = if low == high { low } else { self.graph.whole(WholeOp::Min, value, high) };
                let clamped = self.graph.whole(WholeOp::Max, capped, low);
                self.graph.within(clamped, low, high)
            }
            Some(pure) => self.graph.remake(pure, source),
            None => ZERO,
        }
    }

    fn select_among(&mut self, ty: Ty, runs: &[(i64, Bits)], index: Value) -> Value {
        if let [(_, only)] = *runs {
            return self.graph.literal(ty, only);
        }
        // Dividing between the sides first reuses the test that every group needs.
        let between_sides = runs[1..].iter().position(|&(first, _)| first == self.plan.roster.first_of_b());
        let (early, late) = runs.split_at(between_sides.map_or(runs.len() / 2, |run| run + 1));
        let edge = self.graph.int(late[0].0);
        match self.graph.less(index, edge) {
            TRUE => self.select_among(ty, early, index),
            FALSE => self.select_among(ty, late, index),
            is_early => {
                let (early, late) = (self.select_among(ty, early, index), self.select_among(ty, late, index));
                self.graph.select(is_early, early, late)
            }
        }
    }

    fn lot(&mut self, count: Value, salt: Salt) -> Value {
        match self.graph.range(count) {
            Interval { high: ..=1, .. } => ZERO,
            Interval { low: 2, high: 2 } => {
                let heads = self.draw(Site::coin(), &[], salt);
                self.graph.select(heads, ONE, ZERO)
            }
            _ => self.draw(Site::lot(), &[count], salt),
        }
    }

    fn choose(&mut self, choose: &Choose) -> Value {
        self.flush();
        self.forget(|_| true, FALSE);
        let mut inputs: Vec<_> = choose.inputs.iter().map(|&input| id(self.get(input))).collect();
        self.plan.for_rows_in_view(choose.choice, self.wave, |array, row| {
            let row = self.graph.int(row);
            inputs.push(id(self.load(array, row)));
        });
        self.forget(|_| true, FALSE);
        let (site, luck) = (self.sites.add(Site::lot().clone()), Some((0, Salt::NONE)));
        let draw = Draw { site, mask: id(self.mask), inputs, luck, choice: Some(choose.choice) };
        let last = self.plan.choices[choose.choice].width as i64 - 1;
        self.push(Node::Draw(Box::new(draw)), Ty::Whole, Interval::new(0, last))
    }

    fn draw(&mut self, site: &Site, inputs: &[Value], salt: Salt) -> Value {
        let (site, inputs) = match self.sites.specialise(site, inputs, &mut self.graph, &mut self.hands) {
            Specialised::Constant(value) => return value,
            Specialised::Site(site, inputs) => (site, inputs),
        };
        let (is_random, ty) = (self.sites[site].random, self.sites[site].output.ty());
        if is_random && self.purpose == Use::Solver {
            // Old values kept at hand would tell apart fights that are now the same.
            self.flush();
            self.forget(|_| true, FALSE);
        }
        let range = self.sites[site].reach(inputs.iter().map(|&input| self.graph.range(input)));
        let (inputs, luck) =
            (inputs.into_iter().map(id).collect(), is_random.then_some((self.level, self.salt * salt)));
        self.push(
            Node::Draw(Box::new(Draw { site, mask: id(self.mask), inputs, luck, choice: None })),
            ty,
            range.hull(Interval::point(0)),
        )
    }
}
