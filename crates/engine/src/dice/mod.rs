//! Where the engine meets dice: the places that draw, their tables, and a fight's luck.

mod hands;
mod luck;
mod odds;
mod reach;
mod site;
mod sites;

use quintain_dice::{Math, Op, PoolOp, Term, Value, work_out};

pub(crate) use self::hands::Hands;
pub(crate) use self::luck::{Keys, KeysByRound, Luck, Path, Salt};
pub(crate) use self::odds::Odds;
pub(crate) use self::site::{Choices, Site};
pub(crate) use self::sites::{Sites, Specialised};

pub(crate) fn has_inputs(term: &Term) -> bool {
    match term {
        Term::Input(_) => true,
        Term::Const(_) | Term::Var(_) => false,
        Term::Let { value, body, .. } => has_inputs(value) || has_inputs(body),
        Term::Choose { index, options } => has_inputs(index) || options.iter().any(has_inputs),
        Term::EachDie { pool, filter, score, .. } => {
            has_inputs(pool) || has_inputs(score) || filter.as_deref().is_some_and(has_inputs)
        }
        Term::Call(_, operands) => operands.iter().any(has_inputs),
    }
}

/// Whether it has a value whatever pool is its input, as far as that is plain.
pub(crate) fn is_total(term: &Term) -> bool {
    use Math::{Add, Max, Min, Not, Subtract};
    let is_place = |place: &Term| matches!(place, Term::Const(Value::Int(1..)));
    match term {
        Term::Const(_) | Term::Input(_) | Term::Var(_) => true,
        Term::Let { value, body, .. } => is_total(value) && is_total(body),
        Term::Choose { index, options } => is_total(index) && options.iter().all(is_total),
        Term::EachDie { pool, filter, score, .. } => {
            is_total(pool) && is_total(score) && filter.as_deref().is_none_or(is_total)
        }
        Term::Call(op, operands) => {
            let is_safe = match op {
                Op::Math(math) => math.is_comparison() || matches!(math, Add | Subtract | Min | Max | Not),
                Op::Pool(PoolOp::Keep(_) | PoolOp::NthHighest | PoolOp::NthLowest) => is_place(&operands[1]),
                Op::Item => false,
                Op::List | Op::Pool(_) => true,
            };
            is_safe && operands.iter().all(is_total)
        }
    }
}

/// Whether a list has a word among its items, as a roll of symbols has.
pub(crate) fn has_words(list: &Term) -> bool {
    use PoolOp::{CancelSymbols, Card, Deck, Draw, Filter, Gather, Symbols};
    fn is_word(value: &Value) -> bool {
        matches!(value, Value::Word(_)) || matches!(value, Value::List(items) if items.iter().any(is_word))
    }
    match list {
        Term::Const(value) => is_word(value),
        Term::Call(Op::Pool(Symbols | Gather | CancelSymbols), _) => true,
        Term::Call(Op::List | Op::Pool(Deck | Draw | Card | Filter(_)), parts)
        | Term::Choose { options: parts, .. } => parts.iter().any(has_words),
        _ => false,
    }
}

/// Whatever may stand for a pool, as one. Its dice can still be thrown again.
pub(crate) fn as_pool(dice: Term) -> Term {
    Term::EachDie { var: 0, pool: dice.into(), filter: None, score: Term::Var(0).into() }
}

/// `dice + amount each`, for adding up. In a total such as `2d8 + 1` it reaches the dice that are added.
pub(crate) fn add_to_each(dice: &Term, amount: &Term) -> Term {
    let addend = |part: &Term| if part.is_random() { add_to_each(part, amount) } else { part.clone() };
    match dice {
        // A rolled amount is rolled once, so it cannot be written in several places.
        _ if amount.is_random() || !dice.is_random() => {}
        Term::Call(Op::Math(Math::Add), parts) => {
            return Term::math(Math::Add, [addend(&parts[0]), addend(&parts[1])]);
        }
        Term::Call(Op::Math(Math::Subtract), parts) => {
            return Term::math(Math::Subtract, [addend(&parts[0]), parts[1].clone()]);
        }
        Term::Choose { index, options } => {
            let options = options.iter().map(|option| add_to_each(option, amount)).collect();
            return Term::Choose { index: index.clone(), options };
        }
        _ => {}
    }
    Term::pool(PoolOp::AddEach, [dice.clone(), amount.clone()])
}

/// The value of a term that needs neither dice nor inputs.
pub(crate) fn constant(term: &Term) -> Option<Value> {
    (!term.is_random() && !has_inputs(term)).then(|| work_out(term, &[]).ok())?
}
