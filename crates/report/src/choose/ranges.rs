//! A metric's many values gathered into ranges, so that its spread has a shape.

use std::collections::BTreeMap;

use quintain_results::Estimate;

/// A spread with no more values than this shows each by itself.
const FEW: usize = 60;
const MOST_RANGES: f64 = 30.0;

/// Equal ranges that start on round numbers.
pub(super) struct Ranges {
    pub width: f64,
    /// The values are whole numbers, so a range of 5 that starts at 10 ends at 14.
    whole: bool,
    last: i64,
}

impl Ranges {
    /// `None` if the values, which rise, are few enough to be drawn as they are.
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let [low, .., high] = *values else { return None };
        let power = 10f64.powf(((high - low) / MOST_RANGES).log10().floor());
        let mut widths = [1.0, 2.0, 5.0, 10.0].into_iter().map(|digit| digit * power);
        let width =
            widths.find(|width| (high - low) / width <= MOST_RANGES).filter(|_| values.len() > FEW)?;
        let whole = values.iter().all(|value| *value == value.round());
        // A share of exactly 100% belongs with those just under it.
        let last = if whole { (high / width).floor() } else { (high / width - 1e-9).floor() };
        Some(Self { width, whole, last: last as i64 })
    }

    /// The middle of each range from the first value's to the last's, with the sum of its chances.
    pub(super) fn gather(&self, outcomes: &[(f64, Estimate)]) -> Vec<(f64, Estimate)> {
        let mut sums: BTreeMap<i64, f64> = BTreeMap::new();
        for (value, chance) in outcomes {
            *sums.entry(((value / self.width + 1e-9).floor() as i64).min(self.last)).or_default() +=
                chance.value;
        }
        let (Some(&first), Some(&last)) = (sums.keys().next(), sums.keys().next_back()) else {
            return Vec::new();
        };
        let middle = |range: i64| (range as f64 + 0.5) * self.width - if self.whole { 0.5 } else { 0.0 };
        (first..=last)
            .map(|range| (middle(range), Estimate::exact(sums.get(&range).copied().unwrap_or(0.0))))
            .collect()
    }
}
