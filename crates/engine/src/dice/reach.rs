//! The least and the most that a term can come to, as far as that shows without solving it.

use quintain_dice::{MOST_DICE, Math, Op, PoolOp, Rank, Score, Term, Value};

use crate::ssa::{Interval, WholeOp};

/// A roll throws at most a million dice, and no face is past a thousand million.
const ANY_POOL: Interval = Interval::new(-1_000_000_000_000_000, 1_000_000_000_000_000);
const ANY_COUNT: Interval = Interval::new(0, 1_000_000);

/// With a pool as its sum. `inputs` are those of whole numbers, and [`Interval::ALL`] for any other.
pub(crate) fn reach(term: &Term, inputs: &[Interval]) -> Interval {
    let of = |term| reach(term, inputs);
    match term {
        &Term::Const(Value::Int(whole)) => Interval::point(whole),
        Term::Const(Value::Pool(faces)) => Interval::point(faces.iter().sum()),
        &Term::Input(input) => inputs[input as usize],
        Term::Choose { index, options } => {
            picked(options, of(index)).map(of).fold(Interval::EMPTY, Interval::hull)
        }
        Term::Call(Op::Math(math), operands) => match (math, &operands[..]) {
            _ if math.is_comparison() || *math == Math::Not => Interval::TRUTH,
            (Math::Negate, [a]) => Interval::of(WholeOp::Subtract, Interval::point(0), of(a)),
            (Math::Add, [a, b]) => Interval::of(WholeOp::Add, of(a), of(b)),
            (Math::Subtract, [a, b]) => Interval::of(WholeOp::Subtract, of(a), of(b)),
            (Math::Multiply, [a, b]) => Interval::of(WholeOp::Multiply, of(a), of(b)),
            (Math::Min, [a, b]) => Interval::of(WholeOp::Min, of(a), of(b)),
            (Math::Max, [a, b]) => Interval::of(WholeOp::Max, of(a), of(b)),
            _ => Interval::ALL,
        },
        Term::Call(Op::Pool(PoolOp::Sum), operands) => of(&operands[0]),
        Term::Call(
            Op::Pool(PoolOp::Size | PoolOp::Count(_) | PoolOp::Pair { score: Score::Wins, .. }),
            _,
        ) => ANY_COUNT,
        Term::Call(Op::Pool(op), operands) => match (dice(term, inputs), op) {
            (Some([count, faces]), _) => Interval::of(WholeOp::Multiply, count, faces),
            (_, PoolOp::Pair { score: Score::Faces, .. }) => some_of(&operands[0], inputs),
            (_, PoolOp::Explode { .. } | PoolOp::Reroll { .. } | PoolOp::Keep(_) | PoolOp::AddEach) => {
                ANY_POOL
            }
            _ => Interval::ALL,
        },
        _ => Interval::ALL,
    }
}

/// At least one option, even where the index picks none.
fn picked(options: &[Term], index: Interval) -> impl Iterator<Item = &Term> {
    let [low, high] = [index.low, index.high].map(|end| end.clamp(0, options.len() as i64 - 1) as usize);
    options[low..=high].iter()
}

/// The sum of any of a pool's dice.
fn some_of(pool: &Term, inputs: &[Interval]) -> Interval {
    let sum =
        |[count, faces]: [Interval; 2]| Interval::of(WholeOp::Multiply, Interval::new(0, count.high), faces);
    dice(pool, inputs).map_or(ANY_POOL, sum)
}

/// How many dice a pool has, and what they show.
fn dice(term: &Term, inputs: &[Interval]) -> Option<[Interval; 2]> {
    let within = |term, least: i64, most: i64| {
        let Interval { low, high } = reach(term, inputs);
        Interval::new(low.clamp(least, most), high.clamp(least, most))
    };
    match term {
        Term::Const(Value::Pool(faces)) if faces.is_empty() => Some([Interval::point(0); 2]),
        Term::Choose { index, options } => {
            let mut all = picked(options, reach(index, inputs)).map(|option| dice(option, inputs));
            all.try_fold([Interval::EMPTY; 2], |[count, faces], more| {
                Some([count.hull(more?[0]), faces.hull(more?[1])])
            })
        }
        Term::Call(Op::Pool(op), operands) => match (op, &operands[..]) {
            (PoolOp::Dice, [count, sides]) => {
                let (count, sides) = (reach(count, inputs), reach(sides, inputs));
                // Dice that may be refused must not seem certain, or they would never be thrown.
                let doubt = i64::from(count.low < 0 || count.high > MOST_DICE || sides.low < 1);
                let [fewest, most] = [count.low, count.high].map(|end| end.clamp(0, ANY_COUNT.high));
                Some([
                    Interval::new(fewest, most.max(doubt)),
                    Interval::new(1, sides.high.clamp(1 + doubt, ANY_COUNT.high)),
                ])
            }
            (PoolOp::AddEach, [pool, amount]) => {
                let [count, faces] = dice(pool, inputs)?;
                Some([count, Interval::of(WholeOp::Add, faces, within(amount, -(1 << 31), 1 << 31))])
            }
            (PoolOp::Keep(Rank::KeepHighest | Rank::KeepLowest), [pool, kept]) => {
                let [count, faces] = dice(pool, inputs)?;
                Some([Interval::of(WholeOp::Min, count, within(kept, 0, ANY_COUNT.high)), faces])
            }
            _ => None,
        },
        _ => None,
    }
}
