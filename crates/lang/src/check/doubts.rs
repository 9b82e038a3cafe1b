//! Text that has a meaning, but almost surely not its writer's. It keeps that meaning, and gets a warning.

use std::sync::LazyLock;

use quintain_dice::{Math, Op, PoolOp, Rank, Value};
use regex_lite::Regex;

use crate::Diagnostic;
use crate::program::walk::Contents;
use crate::program::{Each, Expr, ExprKind, Formula, Group, Program};

impl Program {
    /// The warnings about its rule files.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let all = self.contents().flat_map(|contents| Doubts { program: self, contents }.all());
        Diagnostic::in_order(all.collect())
    }

    pub fn warnings_about(&self, formula: &Formula) -> Vec<Diagnostic> {
        Diagnostic::in_order(Doubts { program: self, contents: Contents::of_expr(&formula.expr) }.all())
    }
}

struct Doubts<'a> {
    program: &'a Program,
    contents: Contents<'a>,
}

impl<'a> Doubts<'a> {
    fn all(&self) -> Vec<Diagnostic> {
        let doubts = self.contents.expressions.iter().filter_map(|expr| self.about(expr));
        doubts.chain(self.program.misspelt_words(&self.contents)).collect()
    }

    fn about(&self, expr: &'a Expr) -> Option<Diagnostic> {
        let (op, first, second) = match &expr.kind {
            ExprKind::Over { each, value, .. } => return self.without_the_fallen(expr, each, value),
            ExprKind::Call(op, operands) => (op, operands.first()?, operands.get(1)?),
            _ => return None,
        };
        match *op {
            Op::Math(test) if test.is_comparison() => (self.share_against_dice(first, second))
                .or_else(|| self.share_against_dice(second, first))
                .or_else(|| total_for_count(expr, test, first, second)),
            Op::Pool(PoolOp::Count(_) | PoolOp::Filter(_)) => self.share_against_dice(first, second),
            Op::Pool(PoolOp::Keep(rank)) => roll_and_keep(expr, rank, first),
            Op::Item => self.item_of_a_total(first),
            Op::Pool(PoolOp::Dice) => die_of_a_roll(expr, first, second),
            Op::Pool(PoolOp::Reroll { on: Math::Less, .. }) => reroll_under_two(expr, second),
            _ => None,
        }
    }

    /// The addends, with a name that is given one value, or a stat's default, in place of its reading.
    fn addends(&self, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        expr.addends().into_iter().flat_map(|addend| {
            let behind = match addend.kind {
                ExprKind::Stat(_, id) => {
                    self.program.stats[id].default.as_deref().map(|default| &default.expr)
                }
                _ => None,
            };
            behind.unwrap_or(self.contents.behind(addend)).addends()
        })
    }

    /// `d100 <= 35%`, which is never true.
    fn share_against_dice(&self, roll: &'a Expr, limit: &'a Expr) -> Option<Diagnostic> {
        let sides = self.addends(roll).find_map(|addend| Some(handful(addend, true)?.1))?;
        let (at, share) = self.addends(limit).find_map(|addend| match addend.kind {
            ExprKind::Const(Value::Real(share)) => {
                let is_share =
                    addend.at.text().ends_with('%') || (sides == 100 && 0.0 < share && share < 1.0);
                is_share.then_some((&addend.at, share))
            }
            _ => None,
        })?;
        let tidy = |number: f64| (number * 1e9).round() / 1e9;
        let message =
            format!("`{}` counts as {} here, against dice that show whole numbers", at.text(), tidy(share));
        let purpose = format!("for that share of a d{sides}");
        Some(Diagnostic::warning(message).at(at).fix(purpose, tidy(share * sides as f64).to_string()))
    }

    /// `me.slots[2]`, of a track that started as a list and kept only its sum.
    fn item_of_a_total(&self, list: &Expr) -> Option<Diagnostic> {
        let ExprKind::Track(_, id) = list.kind else { return None };
        let track = &self.program.tracks[id];
        matches!(track.start.expr.kind, ExprKind::Call(Op::List, _)).then(|| {
            Diagnostic::warning(format!("`{}` holds only the total of its list", track.name))
                .at(&list.at)
                .help(format!(
                    "to keep the items, write `track {}: list = {}`",
                    track.name,
                    track.start.expr.at.text()
                ))
        })
    }

    /// What a fighter did still counts after it falls, but a group no longer holds it.
    fn without_the_fallen(&self, fold: &Expr, each: &Each, value: &Expr) -> Option<Diagnostic> {
        static GROUP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\bin\s+(side_a|side_b|everyone|(?:allies|enemies)\s*\((?:[^()]|\([^()]*\))*\))")
                .expect("the pattern is fixed")
        });
        let (mut measures, mut asks_who_stands) = (false, false);
        for part in [value].into_iter().chain(&each.filter) {
            part.walk(&mut |part| match &part.kind {
                ExprKind::Measure(who, _) => {
                    measures |= matches!(who.kind, ExprKind::Local(it) if it == each.local)
                }
                ExprKind::Standing(_) => asks_who_stands = true,
                _ => {}
            });
        }
        let has_fallen = |expr: &&Expr| matches!(&expr.kind, ExprKind::Over { each, .. } if matches!(each.group, Group::Fallen(_)));
        if !measures
            || asks_who_stands
            || matches!(each.group, Group::EvenIfDown(_))
            || self.contents.expressions.iter().any(has_fallen)
        {
            return None;
        }
        let text = fold.at.text();
        let group = GROUP.captures(text)?.get(1)?;
        let (before, after) = text.split_at(group.end());
        let message =
            format!("`{}` holds only those who stand, so this leaves out the fallen", group.as_str());
        let warning = Diagnostic::warning(message).at(&fold.at);
        Some(
            (warning.fix("to count them too", format!("{before} even if down{after}")))
                .help("if only the survivors are meant, end it with a test, as in `if standing(x)`"),
        )
    }
}

fn whole(expr: &Expr) -> Option<i64> {
    if let ExprKind::Const(Value::Int(number)) = expr.kind { Some(number) } else { None }
}

/// The count and the sides of dice that are written out, through rerolls, explosions and maybe keeps.
fn handful(expr: &Expr, through_keeps: bool) -> Option<(i64, i64)> {
    let ExprKind::Call(Op::Pool(op), operands) = &expr.kind else { return None };
    match op {
        PoolOp::Dice => whole(&operands[0]).zip(whole(&operands[1])),
        PoolOp::Explode { same_die: false, .. } | PoolOp::Reroll { .. } => {
            handful(&operands[0], through_keeps)
        }
        PoolOp::Keep(_) if through_keeps => handful(&operands[0], true),
        _ => None,
    }
}

/// `7d10>=7`: a face that one die could show, asked of so many dice that their total all but settles it.
fn total_for_count(whole_test: &Expr, test: Math, pool: &Expr, face: &Expr) -> Option<Diagnostic> {
    let ((count, sides), face) = handful(pool, false).zip(whole(face))?;
    let is_foregone = match test {
        Math::AtLeast | Math::Greater => count >= 3,
        _ => count >= 4 || (count >= 2 && face < count),
    };
    let (dice, test) = (pool.at.text(), format!("{} {face}", test.symbol()));
    (is_foregone && (1..=sides).contains(&face)).then(|| {
        Diagnostic::warning(format!("this compares the total of `{dice}` with {face}, and not each die"))
            .at(&whole_test.at)
            .fix("to count the dice that pass", format!("count({dice} {test})"))
            .fix("if the total is meant", format!("sum({dice}) {test}"))
    })
}

/// `6k2`, which keeps the best two of the number 6.
fn roll_and_keep(kept: &Expr, rank: Rank, pool: &Expr) -> Option<Diagnostic> {
    let count = whole(pool).filter(|_| matches!(rank, Rank::KeepHighest | Rank::KeepLowest))?;
    let modifier = kept.at.text().strip_prefix(pool.at.text())?;
    Some(
        Diagnostic::warning(format!(
            "`{}` rolls no dice: it keeps from the plain number {count}",
            kept.at.text()
        ))
        .at(&kept.at)
        .fix("to roll and keep, with tens that explode", format!("{count}d10!!{modifier}"))
        .fix("for ten-sided dice that do not", format!("{count}d10{modifier}")),
    )
}

/// `3d(d4+1)`, which in AnyDice is three rolls of `d4+1`.
fn die_of_a_roll(dice: &Expr, count: &Expr, sides: &Expr) -> Option<Diagnostic> {
    let is_dice = |addend: &&Expr| {
        matches!(
            addend.kind,
            ExprKind::Call(
                Op::Pool(
                    PoolOp::Dice
                        | PoolOp::Custom
                        | PoolOp::Keep(_)
                        | PoolOp::Explode { .. }
                        | PoolOp::Reroll { .. }
                ),
                _
            )
        )
    };
    let (times, roll) = (count.at.text(), sides.at.text());
    (whole(count) != Some(1) && sides.addends().iter().any(is_dice)).then(|| {
        Diagnostic::warning(format!("this rolls `{roll}` once, for the number of sides that the dice have"))
            .at(&dice.at)
            .fix(format!("for separate rolls of `{roll}`"), format!("rolls({times}, {roll})"))
            .fix("if the sides are meant", format!("({times})d(sum({roll}))"))
    })
}

/// `2d6ro<2`, which in Roll20 takes in the 2.
fn reroll_under_two(reroll: &Expr, face: &Expr) -> Option<Diagnostic> {
    let before = reroll.at.text().strip_suffix("<2").filter(|_| whole(face) == Some(2))?;
    Some(
        Diagnostic::warning("this rerolls only ones, though in some dice rollers `<` takes in the 2")
            .at(&reroll.at)
            .fix("to reroll ones and twos", format!("{before}<=2"))
            .fix("for ones alone", format!("{before}1")),
    )
}
