//! Lists and totals where the rules read a pool. Each fighter may give a dice stat in another form.

use quintain_dice::{Math, Op, PoolOp, Shape, Term};
use quintain_lang::program::{Expr, ExprKind, StatId, StatKind};
use quintain_lang::{Diagnostic, Span};

use super::value::Val;
use super::{Compiler, Halt, Result};
use crate::dice;

fn is_list(value: &Val) -> bool {
    matches!(value, Val::List(_)) || matches!(value, Val::Dice(roll) if roll.shape == Shape::List)
}

impl Compiler<'_> {
    pub(super) fn dice_stat(&self, expr: &Expr) -> Option<StatId> {
        let ExprKind::Stat(_, stat) = expr.kind else { return None };
        (self.program.stats[stat].kind == StatKind::Dice).then_some(stat)
    }

    /// One arm of a choice. A list of dice becomes a mixed pool if the other arm is no list.
    pub(super) fn beside(&mut self, arm: Val, other: &Val, at: &Span) -> Result<Val> {
        if !is_list(&arm) || is_list(other) {
            return Ok(arm);
        }
        let list = self.term(arm.clone(), at)?;
        if list.is_random() || matches!(other, Val::Dice(roll) if roll.shape == Shape::Pool) {
            self.adopt(dice::as_pool(list), at)
        } else {
            Ok(arm)
        }
    }

    /// The `stat + amount each` inside a `sum`, where the stat may hold a total such as `2d8 + 1`.
    pub(super) fn each_in_sum(&mut self, operands: &[Expr], at: &Span) -> Result<Val> {
        let pool = self.unthrown(&operands[0])?;
        let amount = match self.expr(&operands[1])? {
            Val::Sum(id, _) => Val::whole(id),
            amount => amount,
        };
        let (pool, amount) = (self.term(pool, at)?, self.term(amount, at)?);
        let added = match self.adopt(Term::pool(PoolOp::AddEach, [pool.clone(), amount.clone()]), at) {
            Err(Halt::Fault(_)) => self.adopt(dice::add_to_each(&pool, &amount), at),
            added => added,
        };
        added.map_err(|halt| self.with_totals_given(halt, &operands[..1], at))
    }

    /// A fault over dice shows a rule's line, but the mistake is likelier in a total given to its stat.
    pub(super) fn with_totals_given(&mut self, halt: Halt, pools: &[Expr], read: &Span) -> Halt {
        let Halt::Fault(_) = halt else { return halt };
        let stats: Vec<StatId> = pools.iter().filter_map(|pool| self.dice_stat(pool)).collect();
        let squads = self.setup.squads.len();
        let mut given = stats.into_iter().flat_map(|stat| (0..squads).map(move |squad| (squad, stat)));
        match given.find(|&(squad, stat)| self.holds_total(squad, stat, read)) {
            Some((squad, stat)) => self.total_given(squad, stat, read).into(),
            None => halt,
        }
    }

    fn holds_total(&mut self, squad: usize, stat: StatId, at: &Span) -> bool {
        let who = self.graph.int(self.roster.squads[squad].start);
        let Ok(given @ Val::Dice(_)) = self.stat(who, stat, at) else { return false };
        self.term(given, at).and_then(|term| self.adopt(dice::as_pool(term), at)).is_err()
    }

    fn total_given(&self, squad: usize, stat: StatId, read: &Span) -> Diagnostic {
        let given = match self.setup.formula(squad, stat) {
            Ok(formula) => &formula.expr,
            Err(missing) => return missing,
        };
        let is_dice_plus_number = matches!(&given.kind,
            ExprKind::Call(Op::Math(Math::Add | Math::Subtract), parts)
                if matches!(parts[0].kind, ExprKind::Call(Op::Pool(_), _))
                    && matches!(parts[1].kind, ExprKind::Const(_))
                    && parts[1].at.range != given.at.range);
        let example = if is_dice_plus_number { given.at.text() } else { "2d8 + 1" };
        let (character, stat) = (&self.setup.squads[squad].name, &self.program.stats[stat]);
        let error = Diagnostic::error(format!(
            "the `{}` of `{character}` is a total, but these rules need separate dice",
            stat.name
        ));
        let error = match stat.meaning.as_str() {
            "" => error,
            meaning => error.note(format!("`{}`: {meaning}", stat.name)),
        };
        error.at(&given.at).also(read, "its dice are read here").help(format!(
            "write `{example} each` to change every die, `[{example}]` to count the total as one die, \
             or `[2d8, d6]` to put dice together"
        ))
    }
}
