//! Writes a term back as dice notation.

use std::fmt;

use crate::term::value::commas;
use crate::{Cap, Lead, Math, Op, PoolOp, Rank, Score, Spare, Term, Value, Var};

// How tightly each form holds together.
const LOOSE: u8 = 0;
const COMPARISON: u8 = 1;
const EACH: u8 = 2;
const SUM: u8 = 3;
const PRODUCT: u8 = 4;
const SIGN: u8 = 5;
const DICE: u8 = 6;
const ATOM: u8 = 7;

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&written(self).0)
    }
}

/// A term keeps no names, so its rolls are lettered.
pub(crate) fn letter(var: Var) -> String {
    ["x", "y", "z", "u", "v", "w"].get(var as usize).map_or(format!("x{var}"), |&letter| letter.to_owned())
}

/// The term, in brackets unless it holds together at least so tightly.
fn within(term: &Term, tightness: u8) -> String {
    let (text, own) = written(term);
    if own < tightness { format!("({text})") } else { text }
}

fn constant(value: &Value) -> String {
    match value {
        Value::Word(word) => format!("\"{word}\""),
        Value::List(items) => format!("[{}]", commas(items.iter().map(constant))),
        _ => value.to_string(),
    }
}

fn written(term: &Term) -> (String, u8) {
    match term {
        Term::Const(value) => {
            let text = constant(value);
            let tightness = if text.starts_with('-') { SIGN } else { ATOM };
            (text, tightness)
        }
        Term::Input(_) => ("…".to_owned(), ATOM),
        Term::Var(var) => (letter(*var), ATOM),
        Term::Let { var, value, body } => {
            (format!("let {} = {}; {body}", letter(*var), within(value, COMPARISON)), LOOSE)
        }
        Term::Choose { index, options } => match &options[..] {
            [no, yes] => (
                format!("if {} then {} else {no}", within(index, COMPARISON), within(yes, COMPARISON)),
                LOOSE,
            ),
            _ => (format!("[{}][{} + 1]", commas(options.iter()), within(index, SUM)), ATOM),
        },
        Term::EachDie { var, pool, filter, score } => {
            let filter =
                filter.as_ref().map_or(String::new(), |test| format!(" if {}", within(test, COMPARISON)));
            (format!("[{score} for {} in {}{filter}]", letter(*var), within(pool, EACH)), ATOM)
        }
        Term::Call(Op::List, items) => (format!("[{}]", commas(items.iter())), ATOM),
        Term::Call(Op::Item, parts) if parts.len() == 2 => {
            (format!("{}[{}]", within(&parts[0], ATOM), parts[1]), ATOM)
        }
        Term::Call(Op::Math(math), operands) => arithmetic(*math, operands),
        Term::Call(Op::Pool(op), operands) if op.accepts(operands.len()) => pool(*op, operands),
        Term::Call(_, operands) => (format!("({})", commas(operands.iter())), ATOM),
    }
}

fn arithmetic(math: Math, operands: &[Term]) -> (String, u8) {
    let symbol = math.symbol();
    let (own, left, right) = match math {
        Math::Add | Math::Subtract => (SUM, SUM, PRODUCT),
        Math::Multiply | Math::Divide | Math::FloorDivide | Math::Modulo => (PRODUCT, PRODUCT, SIGN),
        Math::Power => (SIGN, DICE, DICE),
        _ if math.is_comparison() => (COMPARISON, SUM, SUM),
        _ => (ATOM, LOOSE, LOOSE),
    };
    match (math, operands) {
        (Math::Negate, [a]) => (format!("-{}", within(a, DICE)), SIGN),
        (Math::Not, [a]) => (format!("not {}", within(a, DICE)), LOOSE),
        (_, [a, b]) if own != ATOM => (format!("{} {symbol} {}", within(a, left), within(b, right)), own),
        _ => (format!("{symbol}({})", commas(operands)), ATOM),
    }
}

/// A count, or the like, that touches dice: anything but digits goes in brackets.
fn touching(term: &Term) -> String {
    match term {
        Term::Const(Value::Int(whole @ 0..)) => whole.to_string(),
        _ => format!("({term})"),
    }
}

fn pool(op: PoolOp, operands: &[Term]) -> (String, u8) {
    let first = &operands[0];
    let count = || if *first == Term::whole(1) { String::new() } else { touching(first) };
    let faces = |on: Math| match &operands[1] {
        Term::Const(Value::Int(face @ 0..)) if on == Math::Equal && matches!(op, PoolOp::Reroll { .. }) => {
            Some(face.to_string())
        }
        Term::Const(Value::Int(face @ 0..)) if on > Math::NotEqual => Some(format!("{}{face}", on.symbol())),
        _ => None,
    };
    let modifier = match op {
        PoolOp::Dice if [66, 666].map(Term::whole).contains(&operands[1]) => {
            return (format!("{}d({})", count(), operands[1]), DICE);
        }
        PoolOp::Dice => return (format!("{}d{}", count(), touching(&operands[1])), DICE),
        PoolOp::Thrown | PoolOp::Pack | PoolOp::Unpack => return written(first),
        PoolOp::Retry { adds } => match retried(first) {
            Some((var, roll, stops)) => {
                let (x, roll) = (letter(var), within(roll, COMPARISON));
                return (format!("let {x} = {roll} {}; {x}", how_long(adds, stops)), LOOSE);
            }
            None => None,
        },
        PoolOp::Custom => return (format!("{}d{{{}}}", count(), commas(&operands[1..])), DICE),
        PoolOp::Weighted | PoolOp::Symbols => {
            return (format!("{}d{{{}}}", count(), weights(&operands[1..])), DICE);
        }
        PoolOp::NthWord => return (format!("{}[{}]", within(first, ATOM), operands[1]), ATOM),
        PoolOp::Deck => return (format!("deck{{{}}}", weights(operands)), ATOM),
        PoolOp::Draw => return (format!("draw({}, {first})", operands[1]), ATOM),
        PoolOp::AddEach => {
            return (format!("{} + {} each", within(first, DICE), within(&operands[1], DICE)), EACH);
        }
        PoolOp::Keep(rank) => {
            Some(["kh", "kl", "dh", "dl"][rank as usize].to_owned() + &touching(&operands[1]))
        }
        PoolOp::Explode { same_die, on, cap: Cap::None } => {
            on.map_or(Some(String::new()), faces).map(|faces| "!".repeat(1 + usize::from(same_die)) + &faces)
        }
        PoolOp::Reroll { once, on } => {
            faces(on).map(|faces| if once { "ro" } else { "rr" }.to_owned() + &faces)
        }
        _ => None,
    };
    match (modifier, written(first)) {
        (Some(modifier), (dice, DICE)) if !(dice.ends_with('!') && modifier.starts_with('!')) => {
            (dice + &modifier, DICE)
        }
        _ => (format!("{}({})", name(op), arguments(op, operands)), ATOM),
    }
}

/// `0: 6, 1: 5`, from faces and weights by turns.
pub(crate) fn weights(operands: &[Term]) -> String {
    commas(operands.as_chunks().0.iter().map(|[face, weight]| match weight {
        Term::Const(Value::Int(1)) => face.to_string(),
        _ => format!("{face}: {weight}"),
    }))
}

/// The name, the roll and the test of `let x = roll until test`.
pub(crate) fn retried(attempt: &Term) -> Option<(Var, &Term, &Term)> {
    let Term::Let { var, value, body } = attempt else { return None };
    let Term::Call(Op::List, items) = &**body else { return None };
    Some((*var, value, items.first()?))
}

fn how_long(adds: bool, stops: &Term) -> String {
    match stops {
        _ if !adds => format!("until {}", within(stops, COMPARISON)),
        Term::Call(Op::Math(Math::Not), test) if test.len() == 1 => {
            format!("adding while {}", within(&test[0], COMPARISON))
        }
        _ => format!("adding while not {}", within(stops, DICE)),
    }
}

fn arguments(op: PoolOp, operands: &[Term]) -> String {
    let mut arguments: Vec<String> = operands.iter().map(Term::to_string).collect();
    if let PoolOp::Filter(on)
    | PoolOp::Count(on)
    | PoolOp::Until(on)
    | PoolOp::Reroll { on, .. }
    | PoolOp::Explode { on: Some(on), .. } = op
    {
        arguments.splice(..2, [arithmetic(on, &operands[..2]).0]);
    }
    let last = arguments.len() - 1;
    match op {
        PoolOp::Explode { cap: Cap::Depth, .. } => arguments[last].insert_str(0, "depth: "),
        PoolOp::Explode { cap: Cap::Limit, .. } => arguments[last].insert_str(0, "limit: "),
        PoolOp::Pair { lead: Lead::Given, .. } => arguments[last].insert_str(0, "by: "),
        PoolOp::Pair { lead: Lead::Zero, .. } | PoolOp::Block { attacker_takes_ties: true } => {
            arguments.push("ties: attacker".to_owned());
        }
        _ => {}
    }
    if let PoolOp::Pair { spare: Spare::Ignored, .. } = op {
        arguments.push("spare: ignored".to_owned());
    }
    commas(arguments)
}

pub(crate) fn name(op: PoolOp) -> &'static str {
    match op {
        PoolOp::Dice | PoolOp::Custom | PoolOp::Weighted | PoolOp::Symbols | PoolOp::Thrown => "d",
        PoolOp::Chance => "chance",
        PoolOp::Deck => "deck",
        PoolOp::NthWord | PoolOp::Pack | PoolOp::Unpack => "[]",
        PoolOp::Draw | PoolOp::Card => "draw",
        PoolOp::Gather => "symbols",
        PoolOp::Rolls => "rolls",
        PoolOp::AddEach => "each",
        PoolOp::Keep(Rank::KeepHighest) => "keep_highest",
        PoolOp::Keep(Rank::KeepLowest) => "keep_lowest",
        PoolOp::Keep(Rank::DropHighest) => "drop_highest",
        PoolOp::Keep(Rank::DropLowest) => "drop_lowest",
        PoolOp::Filter(_) => "keep",
        PoolOp::Explode { same_die: false, .. } => "explode",
        PoolOp::Explode { .. } => "compound",
        PoolOp::Reroll { once: true, .. } => "reroll_once",
        PoolOp::Reroll { .. } => "reroll",
        PoolOp::Until(_) | PoolOp::Retry { .. } => "until",
        PoolOp::Sum => "sum",
        PoolOp::Size | PoolOp::Count(_) => "count",
        PoolOp::Highest => "highest",
        PoolOp::Lowest => "lowest",
        PoolOp::NthHighest => "nth_highest",
        PoolOp::NthLowest => "nth_lowest",
        PoolOp::Faces => "faces",
        PoolOp::LargestSet => "largest_set",
        PoolOp::BestSet => "best_set",
        PoolOp::Sets => "sets",
        PoolOp::Matched => "matched",
        PoolOp::Unique => "unique",
        PoolOp::LongestRun => "longest_run",
        PoolOp::Pair { score: Score::Faces, .. } => "pierce",
        PoolOp::Pair { score: Score::Wins, .. } => "wins",
        PoolOp::Pair { score: Score::Winners, .. } => "winners",
        PoolOp::Pair { score: Score::Margins, .. } => "margins",
        PoolOp::Cancel | PoolOp::CancelSymbols => "cancel",
        PoolOp::Block { .. } => "block",
    }
}
