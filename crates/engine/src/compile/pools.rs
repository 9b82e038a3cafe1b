//! Lists and totals where the rules read a pool. Each fighter may give a dice stat in another form.

use quintain_dice::{Math, Op, PoolOp, Shape, Term};
use quintain_lang::program::{Expr, ExprKind, StatId, StatKind};
use quintain_lang::{Diagnostic, Span};

use super::value::Val;
use super::{Compiler, Result};
use crate::dice;

fn is_list(value: &Val) -> bool {
    matches!(value, Val::List(_)) || matches!(value, Val::Dice(roll) if roll.shape == Shape::List)
}

impl Compiler<'_> {
    pub(super) fn dice_stat(&self, expr: &Expr) -> Option<StatId> {
        let ExprKind::Stat(_, stat) = expr.kind else { return None };
        (self.program.stats[stat].kind == StatKind::Dice).then_some(stat)
    }

    /// The options of a choice. A list of dice becomes a mixed pool if another option is no list.
    pub(super) fn side_by_side(&mut self, options: Vec<Val>, at: &Span) -> Result<Vec<Val>> {
        if options.iter().all(is_list) {
            return Ok(options);
        }
        // Beside a roll of symbols, no dice show none.
        if options.iter().any(|option| matches!(option, Val::Dice(roll) if dice::has_words(&roll.term))) {
            let listed = |option| match option {
                Val::Dice(roll) if roll.term == Term::none() => Val::List(Vec::new()),
                other => other,
            };
            return Ok(options.into_iter().map(listed).collect());
        }
        let beside_pool =
            options.iter().any(|other| matches!(other, Val::Dice(roll) if roll.shape == Shape::Pool));
        let fitted =
            |option: Val| match is_list(&option).then(|| self.term(option.clone(), at)).transpose()? {
                Some(list) if list.is_random() || beside_pool => self.adopt(dice::as_pool(list), at),
                _ => Ok(option),
            };
        options.into_iter().map(fitted).collect()
    }

    /// What a dice stat holds. A list there is a mixed pool, read from its highest die like any other.
    pub(super) fn held_as_dice(&mut self, value: Val, at: &Span) -> Result<Val> {
        if !is_list(&value) {
            return Ok(value);
        }
        let list = self.term(value.clone(), at)?;
        Ok(if dice::has_words(&list) { value } else { self.adopt(dice::as_pool(list), at).unwrap_or(value) })
    }

    /// The `stat + amount each` inside a `sum`, where the stat may hold a total such as `2d8 + 1`.
    pub(super) fn each_in_sum(&mut self, operands: &[Expr], at: &Span) -> Result<Val> {
        let pool = self.unthrown(&operands[0])?;
        let amount = self.expr(&operands[1])?.summed();
        let (pool, amount) = (self.term(pool, at)?, self.term(amount, at)?);
        let added = match self.adopt(Term::pool(PoolOp::AddEach, [pool.clone(), amount.clone()]), at) {
            Err(_) => self.adopt(dice::add_to_each(&pool, &amount), at),
            added => added,
        };
        added.map_err(|fault| self.with_totals_given(fault, &operands[..1], at))
    }

    /// A fault over dice shows a rule's line, but the mistake is likelier in a total given to its stat.
    pub(super) fn with_totals_given(&mut self, fault: Diagnostic, pools: &[Expr], read: &Span) -> Diagnostic {
        let stats: Vec<StatId> = pools.iter().filter_map(|pool| self.dice_stat(pool)).collect();
        let squads = self.setup.squads.len();
        let mut given = stats.into_iter().flat_map(|stat| (0..squads).map(move |squad| (squad, stat)));
        match given.find(|&(squad, stat)| self.holds_total(squad, stat, read)) {
            Some((squad, stat)) => self.total_given(squad, stat, read),
            None => fault,
        }
    }

    fn holds_total(&mut self, squad: usize, stat: StatId, at: &Span) -> bool {
        let who = self.ir.int(self.roster.squads[squad].start);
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
