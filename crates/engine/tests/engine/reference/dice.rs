//! Two ways to read dice that the manual gives in words.

use quintain_dice::{Math, Op, PoolOp, Term};

/// Anything that may stand for a pool, as one.
pub(super) fn pool_of(dice: Term) -> Term {
    Term::pool(PoolOp::Keep(quintain_dice::Rank::DropLowest), [dice, Term::whole(0)])
}

/// `dice + amount each`, where the dice may be part of a total: every die that is added gets the amount.
pub(super) fn raised(dice: &Term, amount: &Term) -> Term {
    match dice {
        Term::Call(Op::Math(math @ (Math::Add | Math::Subtract)), parts)
            if dice.is_random() && !amount.is_random() =>
        {
            let part = |side: usize| match parts[side].is_random() && (side == 0 || *math == Math::Add) {
                true => raised(&parts[side], amount),
                false => parts[side].clone(),
            };
            Term::math(*math, [part(0), part(1)])
        }
        _ => Term::pool(PoolOp::AddEach, [dice.clone(), amount.clone()]),
    }
}
