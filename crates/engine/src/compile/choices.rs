//! Choices that are left to the engine.

use quintain_dice::{Op, PoolOp, Value as Constant};
use quintain_lang::program::{self, Each, Expr, ExprKind, Owner, Stmt, StmtKind};
use quintain_lang::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::groups::Members;
use super::value::{Scalar, Val};
use super::{Compiler, Result};
use crate::ir::{
    Choice, ChoiceId, Choose, Fault, Inst, Interval, Kind, Let, MOST_OPTIONS, ONE, OptionNames, Own, Plan,
    Seen, Stage, Ty, Value, WholeOp, ZERO,
};
use crate::{Play, Setup, Side};

/// A choice that has no other name goes by its text, up to this length.
const LONGEST_NAME: usize = 40;

fn too_many(at: &Span) -> Diagnostic {
    Diagnostic::error(format!("this choice has more than {MOST_OPTIONS} options"))
        .at(at)
        .help("choose in coarser steps, as in `5 * best(0..20)`, or make it two choices")
}

fn no_options(at: &Span) -> Diagnostic {
    Diagnostic::error("there is nothing here to choose from")
        .at(at)
        .help("ask first whether there is, or add an option that is always open")
}

fn nobody(at: &Span) -> Diagnostic {
    Diagnostic::error("nobody is acting here, so there is nobody to choose")
        .at(at)
        .help("in `on round`, call this inside `as first(side_a) { … }`")
}

/// Whether working something out may come to a choice, by way of any rule, stat or value.
struct Search<'a> {
    setup: &'a Setup,
    /// By sort and number.
    followed: FxHashSet<(u8, usize)>,
}

impl Search<'_> {
    fn expr(&mut self, expr: &Expr) -> bool {
        let (setup, mut found) = (self.setup, false);
        expr.walk(&mut |part| {
            found = found
                || match part.kind {
                    ExprKind::Rule(rule, _) if self.followed.insert((0, rule)) => {
                        setup.program.rules[rule].body.iter().any(|stmt| self.stmt(stmt))
                    }
                    ExprKind::Stat(_, stat) if self.followed.insert((1, stat)) => {
                        let formulas = setup.squads.iter().map(|squad| &squad.stats[stat]);
                        formulas
                            .chain([&setup.program.stats[stat].default])
                            .flatten()
                            .any(|it| self.expr(&it.expr))
                    }
                    ExprKind::Value(value) if self.followed.insert((2, value)) => {
                        self.expr(&setup.values[value].expr)
                    }
                    _ => part.is_choice(),
                };
        });
        found
    }

    fn stmt(&mut self, stmt: &Stmt) -> bool {
        let program = &self.setup.program;
        let handlers = match stmt.kind {
            StmtKind::Emit(event, _) if self.followed.insert((3, event)) => &program.events[event][..],
            _ => &[],
        };
        let emitted = handlers.iter().flat_map(|handler| &program.rules[handler.rule].body);
        stmt.expressions().into_iter().any(|expr| self.expr(expr))
            || stmt.children().chain(emitted).any(|inner| self.stmt(inner))
    }
}

impl Compiler<'_> {
    /// Notes what the statement calls its value, for the telling of choices.
    pub(super) fn note_names(&mut self, stmt: &Stmt) {
        let (name, value) = match (&stmt.kind, stmt.name()) {
            (StmtKind::Let(local, value), Some(name)) => {
                self.frame.names.push((name.into(), *local));
                (Some(name.into()), value)
            }
            (StmtKind::SetTrack(_, track, value), _) => (self.program.written_track(*track), value),
            (StmtKind::Return(Some(value)), _) => {
                (self.frame.rule.map(|rule| self.program.rules[rule].name.clone()), value)
            }
            _ => return,
        };
        self.frame.named = name.map(|name| (value.at.range.clone(), name));
    }

    /// Whoever chooses knows all that has been rolled, so the dice of an operand are not left for later where
    /// one of the `later` operands may choose.
    pub(super) fn before_choices(&mut self, op: &Op, value: Val, later: &[Expr], at: &Span) -> Result<Val> {
        let is_recipe = matches!(op, Op::Pool(op) if op.repeats().is_some() || op.rolls_again() || *op == PoolOp::AddEach);
        if !self.may_choose || is_recipe || self.splitting || self.inputs.per_die() {
            return Ok(value);
        }
        let mut search = Search { setup: self.setup, followed: FxHashSet::default() };
        if later.iter().any(|operand| search.expr(operand)) { self.roll_once(value, at) } else { Ok(value) }
    }

    pub(super) fn best_number(&mut self, choice: &program::Choice, at: &Span) -> Result<Val> {
        let [low, high] = [&choice.low, &choice.high]
            .map(|end| self.expr(end).and_then(|value| self.as_whole(value, &end.at)));
        let (low, high) = (low?, high?);
        let span = self.checked(WholeOp::Subtract, high, low, at);
        let count = self.checked(WholeOp::Add, span, ONE, at);
        let count = self.within_limit(count, at)?;
        let options = match &choice.filter {
            None => {
                self.ir.lookup(Ty::Whole, (0..=MOST_OPTIONS).map(|count| (count, (1 << count) - 1)), count)
            }
            Some(filter) => self.options(count, |this, place| {
                let option = this.ir.add(low, place);
                this.name(choice.local, Val::whole(option));
                this.test(filter)
            })?,
        };
        let is_empty = self.ir.equal(options, ZERO);
        self.fail_if(is_empty, || Fault::At(no_options, at.clone()));
        let names = match &choice.names {
            program::OptionNames::Numbers => OptionNames::Numbers,
            program::OptionNames::Written(names) => {
                OptionNames::Listed(vec![names.iter().cloned().map(Some).collect(); self.setup.squads.len()])
            }
            program::OptionNames::Items(item) => self.names_of_items(choice, item, self.ir.range(count).high),
        };
        let place = self.pick([options, low], self.ir.range(count).high, names, at)?;
        Ok(Val::whole(self.ir.add(low, place)))
    }

    /// Whether anyone can be picked, and the place of the one who is.
    pub(super) fn best_fighter(
        &mut self,
        members: &Members,
        each: &Each,
        at: &Span,
    ) -> Result<(Value, Value)> {
        let count = self.within_limit(members.size, at)?;
        let options = self.options(count, |this, place| this.is_picked(members, place, each, at))?;
        let (any, first) = (self.ir.is_nonzero(options), self.member(members, ZERO));
        Ok((any, self.pick([options, first], self.ir.range(count).high, OptionNames::Fighters, at)?))
    }

    fn within_limit(&mut self, count: Value, at: &Span) -> Result<Value> {
        if self.ir.range(count).low > MOST_OPTIONS {
            return Err(too_many(at));
        }
        let most = self.ir.int(MOST_OPTIONS);
        let (is_over, capped) = (self.ir.less(most, count), self.ir.whole(WholeOp::Min, count, most));
        self.fail_if(is_over, || Fault::At(too_many, at.clone()));
        Ok(self.ir.whole(WholeOp::Max, capped, ZERO))
    }

    /// A bit for each place that is open.
    fn options(
        &mut self,
        count: Value,
        is_open: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let most = self.ir.range(count).high.max(1);
        let options = self.counted(count, |this, place, carried| {
            let (options, is_open) =
                (this.carry(carried, ZERO, Interval::new(0, (1 << most) - 1)), is_open(this, place)?);
            let bit = this.ir.lookup(Ty::Whole, (0..most).map(|place| (place, 1 << place)), place);
            let (so_far, bit) = (this.ir.get(options), this.ir.select(is_open, bit, ZERO));
            let more = this.ir.add(so_far, bit);
            this.ir.set(options, more);
            Ok(options)
        })?;
        Ok(self.ir.get(options))
    }

    fn names_of_items(&mut self, choice: &program::Choice, item: &Expr, most: i64) -> OptionNames {
        let choosers = self.roster.squads_in(self.ir.range(self.me));
        let mut name = |squad: usize, place: i64| {
            let [me, place] = [self.roster.squads[squad].start, place].map(|number| self.ir.int(number));
            self.name(choice.local, Val::whole(place));
            let Ok(Val::Scalar(found)) = self.aside(|this| this.acting(me, |this| this.expr(item))).0 else {
                return None;
            };
            Some(match self.known(found)? {
                Constant::Word(word) => format!("\"{word}\""),
                number => number.to_string(),
            })
        };
        let count = |squad| if choosers.contains(&squad) { most } else { 0 };
        let of_squad = |squad| (1..=count(squad)).map(|place| name(squad, place)).collect();
        OptionNames::Listed((0..choosers.end).map(of_squad).collect())
    }

    /// The place of the option that `me` picks, or 0 where there is none or nobody.
    fn pick(
        &mut self,
        [options, first]: [Value; 2],
        width: i64,
        names: OptionNames,
        at: &Span,
    ) -> Result<Value> {
        if self.inputs.per_die() {
            return Err(Diagnostic::error("a choice cannot be made anew for each die or each repeat")
                .at(at)
                .help("name it with `let` beforehand, or use a loop"));
        } else if self.is_looking || self.closing || self.down.is_being_analysed() {
            return Err(Diagnostic::error("this is a choice, but it is read where nothing is decided")
                .at(at)
                .note("a metric, a record, `say`, `vitality` or `down when` reads it")
                .help("keep what was chosen in a track, and read that"));
        } else if width <= 1 {
            return Ok(ZERO);
        }
        let is_nobody = self.ir.equal(self.me, ZERO);
        self.fail_if(is_nobody, || Fault::At(nobody, at.clone()));
        let (stat, me, first_of_b) =
            (self.stats.being_worked_out(), self.ir.range(self.me), self.roster.first_of_b());
        let written = || match at.text().split_whitespace().collect::<Vec<_>>().join(" ") {
            text if text.chars().count() <= LONGEST_NAME => text,
            _ => format!("best(…) on line {}", at.line()),
        };
        let named = self.frame.named.as_ref().filter(|(range, _)| *range == at.range).map(|it| &it.1);
        let name = stat.map(|stat| &self.program.stats[stat].name).or(named);
        self.choices.push(Choice {
            name: name.cloned().unwrap_or_else(written),
            stat,
            at: at.clone(),
            names,
            width: width as usize,
            is_at_once: [me.low < first_of_b, me.high >= first_of_b].map(|may| may && self.down.frozen),
            stage: Stage::Start,
            kinds: Vec::new(),
            lets: self.lets(),
        });
        let (choice, options) =
            (ChoiceId::new(self.choices.len() - 1), self.ir.whole(WholeOp::Max, options, ONE));
        let into = self.ir.pinned(Ty::Whole, Interval::new(0, width - 1));
        self.ir.push(Inst::Choose(Box::new(Choose { into, choice, inputs: vec![self.me, options, first] })));
        // What is loaded again need not be in view twice.
        self.ir.forget_all();
        Ok(into)
    }

    /// Each number and word that the rules under way have named.
    fn lets(&self) -> Vec<Let> {
        let one = |name: String, value: &Val| match *value {
            Val::Scalar(Scalar { value, kind }) => Some(Let { name, kind, value, place: None }),
            Val::Named(value, _) => Some(Let { name, kind: Kind::Whole, value, place: None }),
            _ => None,
        };
        let mut lets = Vec::new();
        for frame in self.callers.iter().chain([&self.frame]) {
            for (name, local) in &frame.names {
                match &frame.locals[*local] {
                    Val::List(items) => lets
                        .extend((1..).zip(items).filter_map(|(at, item)| one(format!("{name}[{at}]"), item))),
                    value => lets.extend(one(name.clone(), value)),
                }
            }
        }
        lets
    }

    /// Compiles what only looks at the fight.
    pub(super) fn looking<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_looking, true);
        let done = compile(self);
        self.is_looking = outer;
        done
    }
}

/// Keeps the choices that a fight can come to, refuses those that cannot be solved, and gives each its view.
pub(super) fn finish(plan: &mut Plan, setup: &Setup) -> Result<()> {
    let compiled = std::mem::take(&mut plan.choices);
    for (stage, function) in Stage::ALL.into_iter().zip(&mut plan.code.functions) {
        renumber(function, &mut |choice| {
            plan.choices.push(Choice { stage, ..compiled[choice].clone() });
            ChoiceId::new(plan.choices.len() - 1)
        });
    }
    let Some(first) = plan.choices.first() else { return Ok(()) };
    if matches!(setup.play, Play::Timeline { .. }) && setup.best.goals[0].is_none() {
        return Err(Diagnostic::error("nobody wins a timeline, so nothing says which choice is best")
            .at(&first.at)
            .help("give it a goal under [best], as in `a.highest = \"hp\"`"));
    }
    refuse_secrets(plan, setup)?;
    let (mut seen, tracks) = (Seen::default(), &setup.program.tracks);
    seen.by_fighter.push(Own::Standing.array());
    for array in
        plan.add_views(&plan.goals.clone()).into_iter().filter(|&array| array != Own::Standing.array())
    {
        let track = array.index().checked_sub(Own::ALL.len()).map(|track| tracks.get(track));
        let is_own = track.is_some_and(|track| track.is_none_or(|track| track.owner == Owner::Fighter));
        if is_own { &mut seen.by_fighter } else { &mut seen.shared }.push(array);
        seen.has_all_waves |= track.is_some() && plan.code.arrays[array].kind == Kind::Fighter;
    }
    seen.has_all_waves |= !plan.goals.is_empty();
    plan.seen = seen;
    Ok(())
}

fn renumber(block: &mut [Inst], number: &mut impl FnMut(ChoiceId) -> ChoiceId) {
    for inst in block {
        if let Inst::Choose(choose) = inst {
            choose.choice = number(choose.choice);
        }
        inst.for_blocks_mut(|inner| renumber(inner, number));
    }
}

fn refuse_secrets(plan: &Plan, setup: &Setup) -> Result<()> {
    let chooses = |side: Side, stat| {
        let mut squads = (0..setup.squads.len()).filter(|&squad| setup.squads[squad].side == side);
        squads.any(|squad| setup.formula(squad, stat).is_ok_and(|formula| formula.has_choices()))
    };
    let mut shared = plan.choices.iter().filter_map(|choice| choice.stat);
    let asked =
        |stat| setup.program.asked_at_once(stat).filter(|_| chooses(Side::A, stat) && chooses(Side::B, stat));
    let by_side = [0, 1].map(|side| plan.choices.iter().find(|choice| choice.is_at_once[side]));
    let ([a, b], when) = match (by_side, shared.find_map(asked)) {
        ([Some(a), Some(b)], _) => ([&a.at, &b.at], "in simultaneous turns"),
        (_, Some(reads)) => (reads, "at once"),
        _ => return Ok(()),
    };
    let error =
        Diagnostic::error(format!("both sides choose {when}, so their choices should be secret")).at(a);
    Err(if a.range == b.range { error } else { error.also(b, "the other side chooses here") }
        .note("best play lets a chooser see all that has happened, so whoever came second would know the other's choice")
        .note("the best secret play is often a random mix, which Quintain does not look for")
        .help("give one side a formula, take turns, or compare fixed tactics in a [tournament], which finds the best mix")
        .help("if the second chooser is meant to know, put the first choice in a track, in a turn or a line of its own"))
}
