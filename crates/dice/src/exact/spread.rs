//! Distributions of whole numbers, and their sums.
//!
//! Sums are plain convolutions. A Fourier transform or a running window would be quicker on huge pools,
//! but would drown the far tails in rounding error.

use super::work::{ENTRY, Work, tidy};
use crate::{DiceError, Value};

/// Numbers in ascending order, each with a chance above 0.
pub(super) type Spread = Vec<(i64, f64)>;

/// Chances below this are dropped: they are about to underflow, and arithmetic on them is slow.
pub(super) const VANISHING: f64 = 1e-300;

pub(super) fn certain(number: i64) -> Spread {
    vec![(number, 1.0)]
}

pub(super) fn to_values(spread: Spread) -> Vec<(Value, f64)> {
    spread.into_iter().map(|(number, chance)| (Value::Int(number), chance)).collect()
}

pub(super) fn from_cells(lowest: i64, cells: &[f64]) -> Spread {
    let mut spread = Vec::with_capacity(cells.len());
    spread.extend((lowest..).zip(cells.iter().copied()).filter(|outcome| outcome.1 > VANISHING));
    spread
}

pub(super) fn scaled(spread: &[(i64, f64)], by: f64) -> impl Iterator<Item = (i64, f64)> {
    spread.iter().map(move |&(number, chance)| (number, chance * by))
}

#[inline]
pub(super) fn add_scaled(into: &mut [f64], from: &[f64], by: f64) {
    for (sum, chance) in into.iter_mut().zip(from) {
        *sum += chance * by;
    }
}

/// How far apart two numbers are, or as far as a `usize` goes, which may have only 32 bits.
pub(super) fn distance(a: i64, b: i64) -> usize {
    usize::try_from(a.abs_diff(b)).unwrap_or(usize::MAX)
}

fn span(spread: &[(i64, f64)]) -> usize {
    distance(spread[0].0, spread[spread.len() - 1].0).saturating_add(1)
}

/// The sum of two separate rolls.
pub(super) fn add(a: &[(i64, f64)], b: &[(i64, f64)], work: &mut Work) -> Result<Spread, DiceError> {
    if a.is_empty() || b.is_empty() {
        return Ok(Vec::new());
    }
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let pairs = short.len().saturating_mul(long.len());
    let width = span(short).saturating_add(span(long)) - 1;
    if width / 16 > pairs || span(long) / 64 > long.len() {
        work.hold_cells(pairs.saturating_mul(4))?;
        work.spend(pairs, ENTRY)?;
        let sums = short.iter().flat_map(|&(x, p)| long.iter().map(move |&(y, q)| (x + y, p * q)));
        return Ok(tidy(sums.collect()));
    }
    let twice = std::ptr::eq(a, b);
    work.hold_cells(width)?;
    work.spend(short.len(), span(long) / if twice { 4 } else { 2 } + 4)?;
    work.spend(width + 20, 5)?;
    let mut cells = vec![0.0; span(long)];
    long.iter().for_each(|&(number, chance)| cells[(number - long[0].0) as usize] = chance);
    let mut sums = vec![0.0; width];
    for &(number, chance) in short {
        let at = (number - short[0].0) as usize;
        if twice {
            // Each unequal pair comes both ways round.
            sums[2 * at] += chance * chance;
            add_scaled(&mut sums[2 * at + 1..], &cells[at + 1..], 2.0 * chance);
        } else {
            add_scaled(&mut sums[at..], &cells, chance);
        }
    }
    Ok(from_cells(short[0].0 + long[0].0, &sums))
}

/// The sum of so many separate rolls of one die.
pub(super) fn times(die: &[(i64, f64)], count: u32, work: &mut Work) -> Result<Spread, DiceError> {
    match count {
        0 => Ok(certain(0)),
        1 => Ok(die.to_vec()),
        _ => {
            let half = times(die, count / 2, work)?;
            let even = add(&half, &half, work)?;
            if count % 2 == 1 { add(&even, die, work) } else { Ok(even) }
        }
    }
}
