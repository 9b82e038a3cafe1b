//! Makes scalar code of a plan: a copy for each wave and each squad's turn, with all that those fix folded in.

use super::draws::DrawTables;
use super::ranges::Ranges;
use crate::dice::{Hands, Salt};
use crate::ir::{
    Array, ArrayId, Block, Builder, Code, FALSE, FaultId, Inst, Interval, Kind, Label, ONE, Own, Plan, Pure,
};
use crate::ir::{Request, Role, Stage, TRUE, Ty, Value, ZERO};
use crate::limits::MAX_LOOP_PASSES;

/// With more waves than this, they share their code.
const MOST_WAVES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Only lowers: for a job too small to repay more, or one whose numbers grow very large.
    Quick,
    Full,
}

/// The arrays that scalar code adds to a plan's.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    /// Set by the driver before each stage: the round, the encounter, the wave, and the two halves of the key.
    pub clock: ArrayId,
    /// For each line-up, a bit for each member who is standing.
    pub masks: ArrayId,
    /// The steps that long loops may have run since the host was last polled.
    pub steps: ArrayId,
}

pub(super) struct Specialised {
    pub code: Code,
    pub extras: Extras,
    pub tables: DrawTables,
    /// How many copies of `enter` and `round` there are. They follow `start`, `close` and `report`, in pairs.
    pub copies: usize,
}

pub(super) struct Specialiser<'a, 'r> {
    pub plan: &'a Plan,
    pub effort: Effort,
    pub ir: Builder,
    pub extras: Extras,
    pub tables: DrawTables,
    pub hands: Hands,
    ranges: &'r mut Ranges<'a>,
    /// What each of the plan's values, arrays and open scopes has most lately come to.
    pub values: Vec<Value>,
    pub arrays: Vec<ArrayId>,
    pub labels: Vec<(Label, Label)>,
    /// All that has been stored in each temporary.
    pub stored: Vec<Interval>,
    pub stage: Stage,
    pub wave: Option<usize>,
    /// The fight's key times the salts of the open loops, and the salt of the unrolled passes since the last.
    pub key: [Value; 2],
    pub salt: Salt,
    /// While `start` is outside any loop: by array, whether it is still as the driver cleared it.
    pub is_clear: Vec<bool>,
    /// The count of loop passes.
    passes: ArrayId,
}

pub(super) fn specialise(plan: &Plan, effort: Effort) -> Specialised {
    let mut ranges = Ranges::new(plan, effort == Effort::Full);
    let by_wave = plan.waves() == 1 || (effort == Effort::Full && plan.waves() <= MOST_WAVES);
    let waves: Vec<_> = if by_wave { (0..plan.waves()).map(Some).collect() } else { vec![None] };
    loop {
        let mut it = Specialiser::new(plan, effort, &mut ranges);
        let mut functions = vec![it.function(Stage::Start, Some(0))];
        for &wave in &waves {
            functions.extend([Stage::Enter, Stage::Round].map(|stage| it.function(stage, wave)));
        }
        let closing = [Stage::Close, Stage::Report]
            .map(|stage| it.function(stage, waves[0].filter(|_| waves.len() == 1)));
        functions.splice(1..1, closing);
        let Specialiser { ir, extras, tables, .. } = it;
        if !ranges.take_stale() {
            let mut code = ir.finish(functions);
            code.eliminate_dead_code(plan.outputs(), true);
            code.schedule();
            return Specialised { code, extras, tables, copies: waves.len() };
        }
    }
}

impl<'a, 'r> Specialiser<'a, 'r> {
    fn new(plan: &'a Plan, effort: Effort, ranges: &'r mut Ranges<'a>) -> Self {
        let mut ir = Builder::new(plan.code.arrays.clone(), 4096);
        let mut add = |name: &str, rows, role| {
            ir.array(Array { name: name.into(), rows, kind: Kind::Whole, role, range: Interval::ALL })
        };
        let words = plan.roster.line_ups.len() as i64 * super::standing::words(&plan.roster);
        let extras = Extras {
            clock: add("$clock", 5, Role::Local),
            masks: add("$masks", words, Role::State),
            steps: add("$steps", 1, Role::State),
        };
        Self {
            plan,
            effort,
            ir,
            extras,
            tables: DrawTables::default(),
            hands: Hands::new(&plan.words),
            ranges,
            values: vec![ZERO; plan.code.graph.next().index()],
            arrays: (0..plan.code.arrays.len()).map(ArrayId::new).collect(),
            labels: Vec::new(),
            stored: Vec::new(),
            stage: Stage::Start,
            wave: None,
            key: [ZERO; 2],
            salt: Salt::NONE,
            is_clear: Vec::new(),
            passes: extras.clock,
        }
    }

    fn function(&mut self, stage: Stage, wave: Option<usize>) -> Block {
        (self.stage, self.wave) = (stage, wave);
        let arrays = self.plan.code.arrays.iter().filter(|_| stage == Stage::Start);
        self.is_clear = arrays.map(|array| array.role == Role::State).collect();
        self.key = [4, 5].map(|row| self.clock(row, Interval::ALL));
        self.block(self.plan.function(stage));
        self.ir.take_function()
    }

    fn clock(&mut self, row: i64, range: Interval) -> Value {
        let row = self.ir.int(row);
        self.ir.load_within(self.extras.clock, row, range)
    }

    /// One of the plan's values, as it is in this copy.
    pub(super) fn get(&mut self, value: Value) -> Value {
        match self.plan.code.graph.pure(value) {
            Some(Pure::Const(ty, bits)) => self.ir.literal(ty, bits),
            _ => self.ir.settled(self.values[value]),
        }
    }

    pub(super) fn block(&mut self, block: &[Inst]) {
        for inst in block {
            if !self.ir.reachable {
                break;
            }
            let result = self.inst(inst);
            inst.result().into_iter().for_each(|into| self.values[into] = result);
        }
    }

    /// Gives its result, if it has one.
    fn inst(&mut self, inst: &Inst) -> Value {
        match *inst {
            Inst::Let(value) => return self.pure(value),
            Inst::Load { array, row, .. } => {
                let (is_temporary, row) = (self.plan.code.arrays[array].is_temporary(), self.get(row));
                let range = if is_temporary {
                    self.held_by(self.arrays[array])
                } else {
                    self.ranges.read(array, self.ir.range(row))
                };
                return self.ir.load_within(self.arrays[array], row, range);
            }
            Inst::Store { array, row, value } => {
                let (row, value) = (self.get(row), self.get(value));
                self.store(array, row, value);
            }
            Inst::Add { array, row, value } => {
                let (row, amount) = (self.get(row), self.get(value));
                self.add_to_measure(array, row, amount);
            }
            Inst::Declare(array) if self.plan.code.arrays[array].is_temporary() => {
                let Array { rows, kind, range, .. } = self.plan.code.arrays[array];
                self.arrays[array] = self.temporary(rows, kind.ty(), range);
            }
            Inst::Ask { question, line_up, .. } => return self.ask(question, line_up),
            Inst::Draw(ref draw) => return self.draw(draw),
            Inst::Choose(ref choose) => {
                let arguments = choose.inputs.iter().map(|&input| self.get(input)).collect();
                let places = Interval::new(0, self.plan.choices[choose.choice].width as i64 - 1);
                return self.call(Request::Choose(choose.choice), arguments, Ty::Whole, places);
            }
            Inst::Lot { count, salt, .. } => {
                let count = self.get(count);
                return self.lot(count, salt);
            }
            Inst::Sort { count } => {
                let arguments = vec![self.get(count)];
                self.call(Request::Sort, arguments, Ty::Whole, Interval::ALL);
                self.ir.forget(Own::Order.array(), None);
                self.ranges.write(
                    Own::Order.array(),
                    Interval::ALL,
                    Interval::new(0, self.plan.roster.fighters()),
                );
            }
            Inst::Check { value, when, fault } => self.check(value, when, fault),
            Inst::Fail { when, fault } => {
                let when = self.get(when);
                self.fail(when, fault);
            }
            Inst::If { test, ref then, ref otherwise } => self.branch(test, then, otherwise),
            Inst::Scope { label, ref body } => self.scope(label, body),
            Inst::Leave(label) => self.leave(label),
            Inst::Loop(ref it) => self.repeat(it),
            Inst::Dispatch { who, ref body } => self.dispatch(who, body),
            Inst::Refill => {
                self.passes = self.temporary(1, Ty::Whole, Interval::new(0, MAX_LOOP_PASSES.into()));
                self.ir.set(self.passes, ZERO);
            }
            Inst::Charge(fault) => {
                let passes = self.ir.get(self.passes);
                let (is_spent, passes) =
                    (self.ir.is(passes, MAX_LOOP_PASSES.into()), self.ir.add(passes, ONE));
                self.fail(is_spent, fault);
                self.ir.set(self.passes, passes);
            }
            Inst::Assume(truth) => {
                let truth = self.get(truth);
                self.ir.assume(truth, true);
            }
            Inst::Note { note, who, ref values } => {
                let arguments = [who].iter().chain(values).map(|&value| self.get(value)).collect();
                self.call(Request::Note(note), arguments, Ty::Whole, Interval::ALL);
            }
            Inst::Declare(_)
            | Inst::Hole(_)
            | Inst::Switch { .. }
            | Inst::Entry { .. }
            | Inst::Call { .. } => {}
        }
        ZERO
    }

    fn pure(&mut self, value: Value) -> Value {
        let source = &self.plan.code.graph;
        match (source.pure(value).map(|pure| pure.map(|operand| self.get(operand))), self.wave) {
            (Some(Pure::Wave), Some(wave)) => self.ir.int(wave as i64),
            (Some(Pure::Round), _) if self.stage == Stage::Round => {
                self.clock(1, Interval::new(1, self.plan.max_rounds.into()))
            }
            (Some(Pure::Round), _) | (None, _) => ZERO,
            (Some(Pure::Encounter), Some(wave))
                if self.plan.encounters as usize <= self.plan.roster.waves() =>
            {
                self.ir.int(wave as i64 + 1)
            }
            (Some(Pure::Encounter), _) => self.clock(2, Interval::new(1, self.plan.encounters.into())),
            (Some(Pure::Wave), _) => self.clock(3, Interval::new(0, self.plan.waves() as i64 - 1)),
            (Some(Pure::Within(value, low, high)), _) => {
                self.within(value, Interval::new(self.ir.range(low).low, self.ir.range(high).high))
            }
            (Some(pure), _) => self.lower(pure),
        }
    }

    pub(super) fn within(&mut self, value: Value, range: Interval) -> Value {
        let [low, high] = [range.low, range.high].map(|end| self.ir.int(end));
        self.ir.within(value, low, high)
    }

    /// A new temporary, declared here.
    pub(super) fn temporary(&mut self, rows: i64, ty: Ty, range: Interval) -> ArrayId {
        let array = self.ir.local(rows, ty, range);
        self.stored.resize(array.index() + 1, Interval::EMPTY);
        self.ir.push(Inst::Declare(array));
        // Anything will do for what is undefined, and a constant folds away.
        if rows == 1 {
            let nothing = self.ir.literal(ty, 0);
            self.ir.remember(array, ONE, None, nothing);
        }
        array
    }

    pub(super) fn held_by(&self, temporary: ArrayId) -> Interval {
        Some(self.stored[temporary]).filter(|stored| !stored.is_empty()).unwrap_or(Interval::point(0))
    }

    /// Stops with the fault after the plan's last, unless a value is within limits.
    fn guarded(&mut self, value: Value, limits: Interval) -> Value {
        if self.ir.ty(value) != Ty::Whole || limits.hull(self.ir.range(value)) == limits {
            return value;
        }
        let [low, high] = [limits.low, limits.high].map(|end| self.ir.int(end));
        let (is_under, is_over) = (self.ir.less(value, low), self.ir.less(high, value));
        let is_outside = self.ir.or(is_under, is_over);
        self.fail(is_outside, FaultId::new(self.plan.faults.len()));
        self.ir.within(value, low, high)
    }

    fn store(&mut self, array: ArrayId, row: Value, value: Value) {
        let limits = self.ranges.limits(array);
        let value = self.guarded(value, limits);
        let (target, values) = (self.arrays[array], self.ir.range(value).meet(limits));
        if target != array {
            self.stored[target] = self.stored[target].hull(values);
        } else if self.ir.constant(value) == Some(0)
            && (self.is_clear.get(array.index()) == Some(&true)
                || self.ranges.read(array, self.ir.range(row)) == Interval::point(0))
        {
            // It holds nothing else yet, or never does.
            return;
        } else {
            self.is_clear.get_mut(array.index()).into_iter().for_each(|is_clear| *is_clear = false);
            self.ranges.write(array, self.ir.range(row), values);
        }
        if array == Own::Standing.array() {
            self.mark_standing(row, value);
        }
        self.ir.store(target, row, value);
    }

    pub(super) fn fail(&mut self, when: Value, fault: FaultId) {
        if self.ir.settled(when) != FALSE {
            self.ir.push(Inst::Fail { when, fault });
        }
    }

    pub(super) fn call(&mut self, request: Request, arguments: Vec<Value>, ty: Ty, range: Interval) -> Value {
        let into = self.ir.pinned(ty, range);
        self.ir.push(Inst::Call { into, request, arguments });
        into
    }

    /// Code that is seldom run, and that stores nothing which is remembered.
    pub(super) fn seldom(&mut self, test: Value, build: impl FnOnce(&mut Self)) {
        match self.ir.settled(test) {
            FALSE => {}
            TRUE => build(self),
            test => {
                let outer = self.ir.open();
                build(self);
                let then = self.ir.close(outer).block;
                self.ir.push(Inst::If { test, then, otherwise: Block::new() });
            }
        }
    }
}
