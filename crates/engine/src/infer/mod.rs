//! Type inference: finds the kind of all that is stored, before any code is made.
//!
//! A rule has no types of its own, so it is followed once for each list of kinds that it is called with. Kinds only
//! grow, and the program is swept again only if one grew after it had been read.

mod kinds;
mod timing;

use quintain_dice::{Math, Op, PoolOp, Value};
use quintain_lang::program::{Each, Expr, ExprKind, Fold, Formula, LocalId, RuleId, Stmt, StmtKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::kinds::Kinds;
pub use self::timing::Timing;
use crate::Setup;
use crate::ir::Kind;

/// A cell's program, with a kind for everything that has to be given a place in memory.
pub(crate) struct Typed<'a> {
    pub setup: &'a Setup,
    pub tracks: Vec<Kind>,
    pub measures: Vec<Kind>,
    pub stats: Vec<Kinds>,
    pub initiative: Kind,
    /// What is assigned to the locals that rules change.
    pub assigned: FxHashMap<(RuleId, LocalId), Kinds>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    kinds: Kinds,
    is_read: bool,
}

type Locals = SmallVec<[Kinds; 16]>;

struct Inference<'a> {
    setup: &'a Setup,
    /// The tracks, then the measures, the stats and the values.
    entries: [Vec<Entry>; 4],
    assigned: FxHashMap<(RuleId, LocalId), Kinds>,
    calls: FxHashMap<(RuleId, Locals), Kinds>,
    is_stale: bool,
    depth: u32,
}

#[derive(Clone, Copy)]
enum Held {
    Track,
    Measure,
    Stat,
    Value,
}

struct Frame {
    rule: Option<RuleId>,
    locals: Locals,
    returned: Kinds,
}

pub(crate) fn infer(setup: &Setup) -> Typed<'_> {
    let program = &*setup.program;
    let counts = [program.tracks.len(), program.measures.len(), program.stats.len(), setup.values.len()];
    let (entries, assigned, calls) =
        (counts.map(|count| vec![Entry::default(); count]), Default::default(), Default::default());
    let mut inference = Inference { setup, entries, assigned, calls, is_stale: true, depth: 0 };
    while std::mem::take(&mut inference.is_stale) {
        inference.sweep();
    }
    let score =
        program.initiative.as_ref().map_or(Kinds::WHOLE, |initiative| inference.formula(&initiative.score));
    let starts: Vec<Kinds> = program.tracks.iter().map(|track| inference.formula(&track.start)).collect();
    let [tracks, measures, stats, _] =
        inference.entries.map(|entries| entries.into_iter().map(|entry| entry.kinds));
    // A track that starts as a word or a fighter stays one, so that a clash is told where it is made.
    let track = |(all, start): (Kinds, Kinds)| match start.kind() {
        named @ (Kind::Word | Kind::Fighter) => named,
        _ => all.kind(),
    };
    Typed {
        setup,
        tracks: tracks.zip(starts).map(track).collect(),
        measures: measures.map(|kinds| kinds.computed().kind()).collect(),
        stats: stats.collect(),
        initiative: score.computed().kind(),
        assigned: inference.assigned,
    }
}

impl Inference<'_> {
    fn sweep(&mut self) {
        let (setup, program) = (self.setup, &*self.setup.program);
        self.calls.clear();
        self.entries.iter_mut().flatten().for_each(|entry| entry.is_read = false);
        for (value, formula) in setup.values.iter().enumerate() {
            self.define(Held::Value, value, formula);
        }
        for (stat, declared) in program.stats.iter().enumerate() {
            for squad in &setup.squads {
                if let Some(formula) = squad.stats[stat].as_ref().or(declared.default.as_ref()) {
                    self.define(Held::Stat, stat, formula);
                }
            }
        }
        for (track, declared) in program.tracks.iter().enumerate() {
            self.define(Held::Track, track, &declared.start);
        }
        for handler in program.moments.all() {
            self.call(handler.rule, Locals::new());
        }
        // These change nothing but their own locals, and those of the rules that they call.
        for formula in program
            .down
            .iter()
            .chain(&program.vitality)
            .chain(setup.readings().map(|reading| &*reading.formula))
        {
            self.formula(formula);
        }
    }

    fn define(&mut self, held: Held, id: usize, formula: &Formula) {
        let kinds = self.formula(formula);
        self.write(held, id, kinds);
    }

    fn read(&mut self, held: Held, id: usize) -> Kinds {
        let entry = &mut self.entries[held as usize][id];
        entry.is_read = true;
        entry.kinds
    }

    fn write(&mut self, held: Held, id: usize, kinds: Kinds) {
        let entry = &mut self.entries[held as usize][id];
        self.is_stale |= entry.is_read && !entry.kinds.holds(kinds);
        entry.kinds |= kinds;
    }

    fn formula(&mut self, formula: &Formula) -> Kinds {
        let locals = Locals::from_elem(Kinds::default(), formula.locals);
        self.expr(&formula.expr, &mut Frame { rule: None, locals, returned: Kinds::default() })
    }

    fn call(&mut self, rule: RuleId, arguments: Locals) -> Kinds {
        let key = (rule, arguments);
        if let Some(&known) = self.calls.get(&key) {
            return known;
        }
        let called = &self.setup.program.rules[rule];
        let locals = Locals::from_elem(Kinds::default(), called.locals.max(key.1.len()));
        let mut frame = Frame { rule: Some(rule), locals, returned: Kinds::default() };
        key.1.iter().enumerate().for_each(|(local, &kinds)| self.bind(local, kinds, &mut frame));
        self.block(&called.body, &mut frame);
        self.calls.insert(key, frame.returned);
        frame.returned
    }

    fn bind(&self, local: LocalId, kinds: Kinds, frame: &mut Frame) {
        let later = frame.rule.and_then(|rule| self.assigned.get(&(rule, local)));
        frame.locals[local] = kinds | later.copied().unwrap_or_default();
    }

    /// Follows expressions only for the rules that they call.
    fn visit<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, frame: &mut Frame) {
        for expr in exprs {
            self.expr(expr, frame);
        }
    }

    fn all(&mut self, exprs: &[Expr], frame: &mut Frame) -> Locals {
        exprs.iter().map(|expr| self.expr(expr, frame)).collect()
    }

    /// Rules that go too deep are left for the compiler to refuse.
    fn deeper<T: Default>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let found = if self.depth > crate::limits::MAX_DEPTH { T::default() } else { follow(self) };
        self.depth -= 1;
        found
    }

    fn expr(&mut self, expr: &Expr, frame: &mut Frame) -> Kinds {
        self.deeper(|this| this.unguarded(expr, frame))
    }

    fn unguarded(&mut self, expr: &Expr, frame: &mut Frame) -> Kinds {
        let mut after = |this: &mut Self, who: &Expr, kinds| (this.expr(who, frame), kinds).1;
        match &expr.kind {
            // `true` and `false` are whole numbers in a program, told from 1 and 0 only by how they are written.
            ExprKind::Const(Value::Int(0 | 1)) if expr.at.text().len() > 1 => Kinds::TRUTH,
            ExprKind::Const(value) => Kinds::of(value),
            ExprKind::Nobody | ExprKind::Me | ExprKind::Squad(_) => Kinds::FIGHTER,
            ExprKind::Round | ExprKind::Encounter => Kinds::WHOLE,
            &ExprKind::Value(value) => self.read(Held::Value, value),
            ExprKind::Stat(who, stat) => after(self, who, Kinds::default()) | self.read(Held::Stat, *stat),
            ExprKind::Track(None, track) => self.read(Held::Track, *track),
            ExprKind::Track(Some(who), track) => {
                after(self, who, Kinds::default()) | self.read(Held::Track, *track)
            }
            ExprKind::Measure(who, _) | ExprKind::Vitality(who) => after(self, who, Kinds::REAL),
            ExprKind::Standing(who) => after(self, who, Kinds::TRUTH),
            &ExprKind::Local(local) => frame.locals[local],
            ExprKind::Call(op, operands) => operation(op, &self.all(operands, frame)),
            ExprKind::If(test, then, otherwise) => {
                self.expr(test, frame);
                self.expr(then, frame) | self.expr(otherwise, frame)
            }
            ExprKind::Let { local, value, body } => {
                frame.locals[*local] = self.expr(value, frame);
                self.expr(body, frame)
            }
            ExprKind::Rule(rule, arguments) => {
                let arguments = self.all(arguments, frame);
                self.call(*rule, arguments)
            }
            ExprKind::EachDie { local, pool, filter, score } => {
                frame.locals[*local] = Kinds::WHOLE;
                self.visit([&**pool, score].into_iter().chain(filter.as_deref()), frame);
                Kinds::WHOLE
            }
            ExprKind::Over { fold, each, value } => {
                self.each(each, frame);
                let value = self.expr(value, frame);
                match fold {
                    Fold::Sum | Fold::Min | Fold::Max => value.computed(),
                    Fold::Any => Kinds::TRUTH,
                    _ => frame.locals[each.local],
                }
            }
            ExprKind::Best(choice) => {
                frame.locals[choice.local] = Kinds::WHOLE;
                self.visit([&choice.low, &choice.high].into_iter().chain(&choice.filter), frame);
                Kinds::WHOLE
            }
            ExprKind::DicePart(whole) | ExprKind::ConstantPart(whole) => {
                self.expr(whole, frame) | Kinds::WHOLE
            }
        }
    }

    fn each(&mut self, each: &Each, frame: &mut Frame) {
        self.visit(each.group.subject(), frame);
        frame.locals[each.local] = if each.is_of_words() { Kinds::WORD } else { Kinds::FIGHTER };
        self.visit(&each.filter, frame);
    }

    fn block(&mut self, block: &[Stmt], frame: &mut Frame) {
        block.iter().for_each(|stmt| self.deeper(|this| this.stmt(stmt, frame)));
    }

    fn stmt(&mut self, stmt: &Stmt, frame: &mut Frame) {
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                let kinds = self.expr(value, frame);
                self.bind(*local, kinds, frame);
            }
            StmtKind::SetLocal(local, value) => {
                let kinds = self.expr(value, frame);
                self.is_stale |= !frame.locals[*local].holds(kinds);
                frame
                    .rule
                    .into_iter()
                    .for_each(|rule| *self.assigned.entry((rule, *local)).or_default() |= kinds);
            }
            StmtKind::SetTrack(who, track, value) => {
                self.visit(who, frame);
                let kinds = self.expr(value, frame);
                self.write(Held::Track, *track, kinds);
            }
            StmtKind::AddToMeasure(who, measure, value) => {
                let kinds = (self.expr(who, frame), self.expr(value, frame)).1;
                self.write(Held::Measure, *measure, kinds);
            }
            StmtKind::If(test, then, otherwise) => {
                self.expr(test, frame);
                [then, otherwise].into_iter().for_each(|arm| self.block(arm, frame));
            }
            StmtKind::Repeat { times, condition, counter, body } => {
                counter.iter().for_each(|&counter| frame.locals[counter] = Kinds::WHOLE);
                self.visit(times.iter().chain(condition), frame);
                self.block(body, frame);
            }
            StmtKind::For(each, body) => {
                self.each(each, frame);
                self.block(body, frame);
            }
            StmtKind::As(who, body) => {
                self.expr(who, frame);
                self.block(body, frame);
            }
            StmtKind::Emit(event, arguments) => {
                let arguments = self.all(arguments, frame);
                for handler in &self.setup.program.events[*event] {
                    self.call(handler.rule, arguments.clone());
                }
            }
            StmtKind::Return(Some(value)) => {
                let kinds = self.expr(value, frame);
                frame.returned |= kinds;
            }
            StmtKind::Do(expr) | StmtKind::EndFight { winner: Some(expr), .. } => self.visit([expr], frame),
            StmtKind::Say(_, values) => self.visit(values, frame),
            StmtKind::Return(None) | StmtKind::EndTurn | StmtKind::EndFight { .. } | StmtKind::Fail(_) => {}
        }
    }
}

fn operation(op: &Op, operands: &[Kinds]) -> Kinds {
    use Math::{Ceil, Cos, Divide, Exp, Floor, FloorDivide, Ln, Not, Power, Round, Sin, Sqrt};
    let all = operands.iter().fold(Kinds::default(), |all, &kinds| all | kinds);
    match op {
        Op::Math(math) if math.is_comparison() || *math == Not => Kinds::TRUTH,
        Op::Math(Divide | Power | Sqrt | Exp | Ln | Sin | Cos) => Kinds::REAL,
        Op::Math(FloorDivide | Floor | Ceil | Round) => Kinds::WHOLE,
        Op::Math(_) => all.computed(),
        Op::List => all,
        Op::Item => operands[0],
        Op::Pool(
            PoolOp::Sum | PoolOp::Until(_) | PoolOp::Retry { .. } | PoolOp::Highest | PoolOp::Lowest,
        ) => operands[0].computed(),
        Op::Pool(PoolOp::Chance) => Kinds::TRUTH,
        Op::Pool(
            PoolOp::Symbols | PoolOp::CancelSymbols | PoolOp::Pack | PoolOp::Unpack | PoolOp::NthWord,
        ) => Kinds::WORD,
        Op::Pool(PoolOp::Deck | PoolOp::Gather) => all,
        Op::Pool(PoolOp::Card | PoolOp::Draw | PoolOp::Filter(_)) => operands[0] | Kinds::WHOLE,
        Op::Pool(_) => Kinds::WHOLE,
    }
}
