//! The figures of a quantity whose every value was counted.

use quintain_results::Estimate;

use super::mean::{Limits, unseen};
use super::{Sample, Z};

/// The standard errors beyond which luck plays no part, even among a million figures.
const CERTAIN: f64 = 5.5;
/// A sampled value stands for others up to this much larger, unless it is a whole number up to 10,000.
const BUCKET: f64 = 1.0 / 1024.0;

/// Ascending values with shares that sum to 1, and the sample that they come from.
pub struct Spread<'a> {
    outcomes: &'a [(f64, f64)],
    sample: Sample,
    limits: Limits,
    mean: f64,
    sd: f64,
}

impl<'a> Spread<'a> {
    /// Of a roll, any of whose results might have been one more or less.
    pub fn new(outcomes: &'a [(f64, f64)], sample: Sample) -> Self {
        Self::within(outcomes, sample, Limits::open(1.0))
    }

    pub(crate) fn within(outcomes: &'a [(f64, f64)], sample: Sample, limits: Limits) -> Self {
        let (mean, variance, _) = moments(outcomes.iter().copied());
        Self { outcomes, sample, limits, mean, sd: variance.sqrt() }
    }

    /// With the mean and the deviation as they were summed, which has more digits than the values have.
    pub fn summed(self, mean: f64, sd: f64) -> Self {
        Self { mean, sd, ..self }
    }

    pub fn mean(&self) -> Estimate {
        let (_, variance, third) = moments(self.outcomes.iter().copied());
        self.sample.leaning_mean(self.mean, self.sd, lean(variance, third), self.limits)
    }

    /// The variance is the mean of the squared distances from the mean, which is itself in doubt.
    pub(crate) fn sd(&self) -> Estimate {
        let (mean, variance) = (self.mean, self.sd * self.sd);
        self.sample.around(self.sd, |trials| {
            if self.sd == 0.0 {
                return (0.0, self.limits.reach_from(mean) * unseen(trials).sqrt());
            }
            let squares =
                self.outcomes.iter().map(|&(value, share)| ((value - mean) * (value - mean), share));
            let (_, second, third) = moments(squares);
            let found =
                self.sample.leaning_mean(variance, second.sqrt(), lean(second, third), Limits::open(0.0));
            let doubt = Z * Z * variance / trials;
            ((found.low - doubt).max(0.0).sqrt(), (found.high + doubt).sqrt())
        })
    }

    /// The least value that `share` of the results do not exceed, between two order statistics.
    pub(crate) fn percentile(&self, share: f64) -> Option<Estimate> {
        let (last, place) = (self.outcomes.len().checked_sub(1)?, self.place(share));
        let value = |place: usize| self.outcomes[place].0;
        Some(self.limits.clamp(self.sample.around(value(place), |trials| {
            let margin = |errors: f64| errors * (share * (1.0 - share) / trials).sqrt() + 0.5 / trials;
            let span = value(last) - value(0);
            let beyond = if span > 0.0 { span } else { self.limits.reach_from(value(0)) };
            // An end stays on the value only if no luck could move it, since widening cannot then help.
            let low = match self.place(share - margin(Z)) {
                _ if share <= margin(Z) => value(0) - beyond,
                end if end == place && self.place(share - margin(CERTAIN)) < place => value(place - 1),
                end => value(end),
            };
            let high = match self.place(share + margin(Z)) {
                _ if share + margin(Z) >= 1.0 => value(last) + beyond,
                end if end == place && self.place(share + margin(CERTAIN)) > place => value(place + 1),
                end => value(end),
            };
            let is_alone = self.sd == 0.0 || high.fract() == 0.0 && high.abs() <= 10_000.0;
            (low, if is_alone { high } else { high + high.abs() * BUCKET })
        })))
    }

    /// The lowest result and the highest. A sample cannot tell how much further they go.
    pub(crate) fn ends(&self) -> Option<[Estimate; 2]> {
        let (least, most) = (self.outcomes.first()?.0, self.outcomes.last()?.0);
        Some([
            self.sample.around(least, |_| (f64::NEG_INFINITY, least)),
            self.sample.around(most, |_| (most, f64::INFINITY)),
        ])
    }

    fn place(&self, share: f64) -> usize {
        let mut reached = 0.0;
        let found = self.outcomes.iter().position(|(_, part)| {
            reached += part;
            reached >= share - 1e-12
        });
        found.unwrap_or(self.outcomes.len().saturating_sub(1))
    }
}

/// The mean of values with their shares, and the second and third moments about it.
fn moments(outcomes: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64, f64) {
    let mut rest = outcomes.clone();
    // A lone value's share may miss 1 by a rounding error, which must not pass for a spread.
    if let (Some((only, _)), None) = (rest.next(), rest.next()) {
        return (only, 0.0, 0.0);
    }
    let mean: f64 = outcomes.clone().map(|(value, share)| value * share).sum();
    let (second, third) = outcomes.fold((0.0, 0.0), |(second, third), (value, share)| {
        let square = (value - mean) * (value - mean) * share;
        (second + square, third + square * (value - mean))
    });
    (mean, second, third)
}

fn lean(second: f64, third: f64) -> f64 {
    Some(third / second).filter(|lean| lean.is_finite()).unwrap_or(0.0)
}
