//! How far sampling error can carry a figure, when one or many are looked at.

use distrs::{Normal, StudentsT};
use quintain_results::{Estimate, Interval, Role, Table};

use super::share::reworked;

/// How often luck may put any of several figures out. It is under 1 in 20, as most intervals are approximate.
const RISK: f64 = 0.04;

/// The standard errors that `count` figures all stay within, 95 times in 100 (Bonferroni's bound).
pub(crate) fn errors_for(count: usize) -> f64 {
    -Normal::ppf(0.025 / count.max(1) as f64, 0.0, 1.0)
}

/// What to stretch each of `count` even 95% intervals by, so that together they hold 95 times in 100.
pub(crate) fn stretch_for(count: usize) -> f64 {
    errors_for(count) / errors_for(1)
}

/// Reads a column row by row. An end of an interval that is null is not known, and so is infinite.
///
/// With a `count`, the intervals are widened so that so many of them all hold, over 19 times in 20.
pub(crate) fn reader<'a>(
    table: &'a Table,
    column: &str,
    count: Option<usize>,
) -> impl Fn(usize) -> Option<Estimate> + use<'a> {
    let (values, [lows, highs]) = (table.column(column), table.bounds(column));
    let kind = table.spec(column).and_then(|spec| spec.interval);
    let trials = table.columns.iter().rfind(|(spec, _)| spec.role == Role::Trials).map(|(_, trials)| trials);
    move |row| {
        let value = values?.get(row).number()?;
        let [low, high] = [(lows, f64::NEG_INFINITY), (highs, f64::INFINITY)]
            .map(|(ends, unknown)| ends.map_or(value, |ends| ends.get(row).number().unwrap_or(unknown)));
        let found = Estimate { value, low, high };
        Some(match kind.zip(count).filter(|_| !found.is_exact()) {
            Some((kind, count)) => {
                widened(found, kind, count, trials.and_then(|trials| trials.get(row).number()))
            }
            None => found,
        })
    }
}

fn widened(found: Estimate, kind: Interval, count: usize, trials: Option<f64>) -> Estimate {
    let tail = RISK / 2.0 / count.max(1) as f64;
    let errors =
        |tail: f64| match trials.filter(|trials| (2.0..1e4).contains(trials) && kind != Interval::Share) {
            Some(trials) => -StudentsT::ppf(tail, trials - 1.0),
            None => -Normal::ppf(tail, 0.0, 1.0),
        };
    let factor = errors(tail) / errors(0.025);
    match kind {
        Interval::Share => reworked(found, errors(tail)),
        Interval::Steps => found.stretched(factor * factor),
        Interval::Mean => {
            // A long tail makes one side the longer, and its pull grows as the square. A sample that has missed
            // the tail shows little of that, so a side that is a tenth longer grows so in full.
            let (below, above) = (found.value - found.low, found.high - found.value);
            let even = below.min(above);
            let side = |side: f64| {
                side * libm::pow(factor, if side > even { libm::pow(side / even, 8.0).min(2.0) } else { 1.0 })
            };
            Estimate { low: found.value - side(below), high: found.value + side(above), ..found }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::statistics::{Sample, Spread};

    /// The heads before the first tails have a variance of 2, and a tail as long as an exploding die's.
    #[test]
    fn the_deviations_of_a_hundred_long_tailed_samples_hold_together() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let is_missed = |_: &u32| {
            let mut outcomes: Vec<_> = (0..=64).map(|heads| (f64::from(heads), 0.0)).collect();
            (0..300).for_each(|_| outcomes[rng.next_u64().trailing_zeros() as usize].1 += 1.0 / 300.0);
            outcomes.retain(|&(_, share)| share > 0.0);
            let found = Spread::new(&outcomes, Sample::of(Some(300))).sd();
            !widened(found, Interval::Mean, 100, Some(300.0)).covers(2_f64.sqrt())
        };
        let misses = (0..20_000).filter(is_missed).count();
        assert!(misses < 20_000 / 100 / 20, "{misses}");
    }

    #[test]
    fn the_bounds_match_the_normal_table() {
        for (count, table) in [(1, 1.959_964), (5, 2.575_829), (50, 3.290_527)] {
            assert!((errors_for(count) - table).abs() < 1e-6);
        }
    }
}
