//! The operations on pools that are written by name, for the parser to look up.

use crate::{Cap, DiceError, Lead, Math, PoolOp, Rank, Score, Spare};

/// A named operation.
///
/// Its operands are its arguments in order, with a test split into its two sides, and then the option
/// that takes a number, if one is given.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// Not counting options; a test is one.
    pub arguments: usize,
    /// Whether the first argument is a comparison to be split, as in `count(5d10 >= 8)`.
    pub test: Test,
    pub options: &'static [&'static str],
    pub example: &'static str,
    pub summary: &'static str,
    /// What it is before a test or an option has its say.
    plain: PoolOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Never,
    Optional,
    Required,
}

pub fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

const fn named(name: &'static str, plain: PoolOp, example: &'static str, summary: &'static str) -> Function {
    use PoolOp::*;
    let test = match plain {
        Size | Explode { .. } => Test::Optional,
        Filter(_) | Reroll { .. } | Until(_) => Test::Required,
        _ => Test::Never,
    };
    let arguments = match plain {
        Rolls | Keep(_) | NthHighest | NthLowest | Pair { .. } | Cancel | Block { .. } => 2,
        _ => 1,
    };
    let options: &[&str] = match plain {
        Explode { same_die: false, .. } => &["depth", "limit"],
        Explode { .. } => &["depth"],
        Pair { score: Score::Margins, .. } => &["spare"],
        Pair { .. } => &["ties", "spare", "by"],
        Block { .. } => &["ties"],
        _ => &[],
    };
    Function { name, arguments, test, options, example, summary, plain }
}

const fn pair(score: Score) -> PoolOp {
    PoolOp::Pair { score, lead: Lead::One, spare: Spare::Unopposed }
}

const fn explode(same_die: bool) -> PoolOp {
    PoolOp::Explode { same_die, on: None, cap: Cap::None }
}

const fn reroll(once: bool) -> PoolOp {
    PoolOp::Reroll { once, on: Math::Equal }
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Function] = {
    use PoolOp::*;
    use Rank::*;
    &[
        named("sum", Sum, "sum(3d6)", "the total of the dice"),
        named("count", Size, "count(5d10 >= 8)", "how many dice there are, or how many pass a test"),
        named("highest", Highest, "highest(4d6)", "the highest face"),
        named("lowest", Lowest, "lowest(4d6)", "the lowest face"),
        named("nth_highest", NthHighest, "nth_highest(3d20, 2)", "the face at a place from the top"),
        named("nth_lowest", NthLowest, "nth_lowest(3d20, 2)", "the face at a place from the bottom"),
        named("faces", Faces, "faces(2d6)", "the faces as a list, highest first"),
        named("keep_highest", Keep(KeepHighest), "keep_highest(4d6, 3)", "so many of the highest dice"),
        named("keep_lowest", Keep(KeepLowest), "keep_lowest(2d20, 1)", "so many of the lowest dice"),
        named("drop_highest", Keep(DropHighest), "drop_highest(4d6, 1)", "all but the highest dice"),
        named("drop_lowest", Keep(DropLowest), "drop_lowest(4d6, 1)", "all but the lowest dice"),
        named("keep", Filter(Math::Equal), "keep(5d6 >= 4)", "the dice that pass a test"),
        named("drop", Filter(Math::NotEqual), "drop(5d6 == 1)", "the dice that fail a test"),
        named("explode", explode(false), "explode(3d6, limit: 3)", "top faces bring more dice"),
        named("compound", explode(true), "compound(d6, depth: 1)", "top faces add more rolls to their die"),
        named("reroll", reroll(false), "reroll(2d6 == 1)", "throws dice again while they pass a test"),
        named("reroll_once", reroll(true), "reroll_once(2d6 <= 2)", "throws dice that pass a test once more"),
        named("until", Until(Math::Equal), "until(3d6 >= 10)", "the first total that passes a test"),
        named("rolls", Rolls, "rolls(6, 4d6kh3)", "a pool of the totals of separate rolls"),
        named("largest_set", LargestSet, "largest_set(5d6)", "the most dice that show one face"),
        named("best_set", BestSet, "best_set(6d10)", "the dice of the largest set of two or more"),
        named("sets", Sets, "count(sets(6d10))", "a pool of the sizes of the sets of two or more"),
        named("matched", Matched, "matched(5d6)", "the dice that match another"),
        named("unique", Unique, "unique(5d6)", "one die of each face shown"),
        named("longest_run", LongestRun, "longest_run(5d6)", "the most faces in a row"),
        named("pierce", pair(Score::Faces), "pierce(2d10, 2d8)", "the total of the dice that win their pair"),
        named("wins", pair(Score::Wins), "wins(3d6, 2d6, spare: ignored)", "how many dice win their pair"),
        named("winners", pair(Score::Winners), "winners(3d6, 3d6)", "the dice that win their pair"),
        named("margins", pair(Score::Margins), "margins(3d6, 3d6)", "the total that pairs are won by"),
        named("cancel", Cancel, "cancel(6d6, 4d6)", "the dice left when equal faces cancel"),
        named("block", Block { attacker_takes_ties: false }, "block(5d6, 3d6)", "the dice left unblocked"),
    ]
};

impl Function {
    /// Whether an option's value is an expression. Otherwise it is a bare or quoted word.
    pub fn takes_number(&self, option: &str) -> bool {
        matches!(option, "depth" | "limit" | "by")
    }

    /// The operation meant, given the test's comparison, and each option with its word if it takes one.
    pub fn op(&self, test: Option<Math>, options: &[(&str, Option<&str>)]) -> Result<PoolOp, DiceError> {
        let usage = || format!("write it like `{}`", self.example);
        let mut op = match (self.plain, test) {
            (PoolOp::Size, Some(test)) => PoolOp::Count(test),
            (PoolOp::Filter(Math::Equal), Some(test)) => PoolOp::Filter(test),
            (PoolOp::Filter(_), Some(test)) => PoolOp::Filter(test.opposite()),
            (PoolOp::Explode { same_die, cap, .. }, on) => PoolOp::Explode { same_die, on, cap },
            (PoolOp::Reroll { once, .. }, Some(on)) => PoolOp::Reroll { once, on },
            (PoolOp::Until(_), Some(test)) => PoolOp::Until(test),
            (plain, None) if self.test != Test::Required => plain,
            (_, None) => return Err(DiceError::new(format!("`{}` needs a comparison", self.name), usage())),
            _ => return Err(DiceError::new(format!("`{}` takes no comparison", self.name), usage())),
        };
        for (at, &(option, word)) in options.iter().enumerate() {
            if !self.options.contains(&option) {
                let known = format!("its options are `{}`", self.options.join("`, `"));
                let help = if self.options.is_empty() { usage() } else { known };
                return Err(DiceError::new(format!("`{}` has no option `{option}`", self.name), help));
            }
            // `ties` and `by` settle the same thing, and so do `depth` and `limit`.
            if let Some((other, _)) =
                options[..at].iter().find(|(other, _)| (*other == "spare") == (option == "spare"))
            {
                return Err(DiceError::new(
                    format!("`{option}` clashes with `{other}`"),
                    "give only one of them",
                ));
            }
            set(&mut op, option, word)?;
        }
        Ok(op)
    }
}

fn set(op: &mut PoolOp, option: &str, word: Option<&str>) -> Result<(), DiceError> {
    match (op, option, word) {
        (PoolOp::Explode { cap, .. }, "depth", _) => *cap = Cap::Depth,
        (PoolOp::Explode { cap, .. }, "limit", _) => *cap = Cap::Limit,
        (PoolOp::Pair { lead, .. }, "by", _) => *lead = Lead::Given,
        (PoolOp::Pair { lead, .. }, "ties", Some("attacker")) => *lead = Lead::Zero,
        (PoolOp::Pair { spare, .. }, "spare", Some("ignored")) => *spare = Spare::Ignored,
        (PoolOp::Block { attacker_takes_ties }, "ties", Some("attacker")) => *attacker_takes_ties = true,
        (_, "ties", Some("defender")) | (_, "spare", Some("unopposed")) => {}
        _ => {
            let [usual, other] =
                if option == "ties" { ["defender", "attacker"] } else { ["unopposed", "ignored"] };
            return Err(DiceError::new(
                format!("`{option}` is either `{usual}` or `{other}`"),
                format!("write `{option}: {other}`, or leave it out for `{usual}`"),
            ));
        }
    }
    Ok(())
}
