//! Combines the outcomes of separate rolls.

use super::Outcomes;
use crate::exact::spread::{self, Spread};
use crate::exact::work::{ENTRY, Merge, Work, tidy};
use crate::{DiceError, Math, Value};

pub(super) fn map(
    outcomes: Outcomes,
    work: &mut Work,
    change: impl Fn(Value) -> Result<Value, DiceError>,
) -> Result<Outcomes, DiceError> {
    work.spend(outcomes.len(), ENTRY / 2)?;
    outcomes
        .into_iter()
        .map(|(value, chance)| Ok((change(value)?, chance)))
        .collect::<Result<_, _>>()
        .map(tidy)
}

pub(super) fn combine(
    a: Outcomes,
    b: Outcomes,
    work: &mut Work,
    join: impl Fn(&Value, &Value) -> Result<Value, DiceError>,
) -> Result<Outcomes, DiceError> {
    match (&a[..], &b[..]) {
        ([(only, _)], _) => return map(b, work, |value| join(only, &value)),
        (_, [(only, _)]) => return map(a, work, |value| join(&value, only)),
        _ => {}
    }
    work.spend(a.len().saturating_mul(b.len()), ENTRY)?;
    let mut merged = Merge::<Value, f64>::default();
    for (x, p) in &a {
        for (y, q) in &b {
            *merged.at(&join(x, y)?) += p * q;
            work.hold_entries(merged.entries.len())?;
        }
    }
    Ok(tidy(merged.entries))
}

/// Every list of one outcome from each.
pub(super) fn lists(items: &[Outcomes], work: &mut Work) -> Result<Outcomes, DiceError> {
    let count = items.iter().map(Vec::len).fold(1, usize::saturating_mul);
    let largest =
        |item: &Outcomes| item.iter().map(|outcome| crate::roll::size(&outcome.0)).max().unwrap_or(0);
    let size = items.iter().map(|item| largest(item) + 1).sum::<usize>() + 2;
    work.hold_cells(count.saturating_mul(size.saturating_mul(3)))?;
    work.spend(count, size.saturating_mul(ENTRY / 2))?;
    let list = |mut index: usize| {
        let (mut values, mut chance) = (Vec::with_capacity(items.len()), 1.0);
        for item in items.iter().rev() {
            let (value, share) = &item[index % item.len()];
            values.push(value.clone());
            (chance, index) = (chance * share, index / item.len());
        }
        (Value::List(values.into_iter().rev().collect()), chance)
    };
    Ok((0..count).map(list).collect())
}

/// The outcomes as whole numbers, if they all are and no sum of two can overflow.
fn whole(outcomes: &Outcomes) -> Option<Spread> {
    let small = |(value, chance): &(Value, f64)| match *value {
        Value::Int(number) if number.unsigned_abs() < 1 << 60 => Some((number, *chance)),
        _ => None,
    };
    outcomes.iter().map(small).collect()
}

pub(super) fn binary(math: Math, a: Outcomes, b: Outcomes, work: &mut Work) -> Result<Outcomes, DiceError> {
    let by_order = math.is_comparison() || matches!(math, Math::Min | Math::Max);
    if (by_order || matches!(math, Math::Add | Math::Subtract))
        && let (Some(a), Some(mut b)) = (whole(&a), whole(&b))
    {
        work.spend(a.len() + b.len(), 20)?;
        if math == Math::Subtract {
            b.reverse();
            b.iter_mut().for_each(|outcome| outcome.0 = -outcome.0);
        }
        return Ok(spread::to_values(if by_order {
            ordered(math, &a, &b)
        } else {
            spread::add(&a, &b, work)?
        }));
    }
    combine(a, b, work, |x, y| math.apply(&[x.clone(), y.clone()]))
}

/// For each outcome of `a`: itself, and the chances that it comes up and `b` is lower, equal or higher.
fn against(a: &Spread, b: &Spread) -> Vec<(i64, [f64; 3])> {
    // Summed from both ends, so that neither tail is got by subtraction.
    let (mut below, mut from) = (vec![0.0; b.len() + 1], vec![0.0; b.len() + 1]);
    (0..b.len()).for_each(|at| below[at + 1] = below[at] + b[at].1);
    (0..b.len()).rev().for_each(|at| from[at] = from[at + 1] + b[at].1);
    let compare = |&(number, chance): &(i64, f64)| {
        let shares = match b.binary_search_by_key(&number, |outcome| outcome.0) {
            Ok(at) => [below[at], b[at].1, from[at + 1]],
            Err(at) => [below[at], 0.0, from[at]],
        };
        (number, shares.map(|share| share * chance))
    };
    a.iter().map(compare).collect()
}

/// A comparison, minimum or maximum, without trying every pair.
fn ordered(math: Math, a: &Spread, b: &Spread) -> Spread {
    if math.is_comparison() {
        let mut chances = [0.0; 2];
        for (_, shares) in against(a, b) {
            (-1..=1).zip(shares).for_each(|(b, share)| chances[usize::from(math.holds(0, b))] += share);
        }
        return tidy(vec![(0, chances[0]), (1, chances[1])]);
    }
    let beaten = if math == Math::Max { 0 } else { 2 };
    let firsts = against(a, b).into_iter().map(|(number, shares)| (number, shares[beaten] + shares[1]));
    tidy(firsts.chain(against(b, a).into_iter().map(|(number, shares)| (number, shares[beaten]))).collect())
}
