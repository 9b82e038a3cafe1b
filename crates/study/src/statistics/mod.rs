//! The 95% intervals of sampled figures.

pub(crate) mod noise;
pub(crate) mod variation;

use quintain_results::{Estimate, Value};

/// The normal deviate that leaves 2.5% in each tail.
pub const Z: f64 = 1.959_963_984_540_054;

/// How many fights or rolls some figures rest on. `None` if they are exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample(pub Option<f64>);

impl Sample {
    pub(crate) fn of(trials: Option<u64>) -> Self {
        Self(trials.map(|trials| trials as f64))
    }

    /// The share of it in which a figure is defined.
    pub(crate) fn part(self, share: f64) -> Self {
        Self(self.0.map(|trials| (trials * share).round()))
    }

    pub(crate) fn share(self, share: f64) -> Estimate {
        // Shares of a sample are summed as floats, and this gives back the count they stand for.
        let share = self.0.map_or(share, |trials| (share * trials).round() / trials).clamp(0.0, 1.0);
        self.around(share, |trials| wilson(share, trials))
    }

    pub(crate) fn mean(self, mean: f64, sd: f64) -> Estimate {
        self.around(mean, |trials| mean_interval(mean, sd, trials))
    }

    /// The standard deviation, whose own spread follows from the fourth moment about the mean.
    pub(crate) fn sd(self, variance: f64, fourth_moment: f64) -> Estimate {
        self.around(variance.sqrt(), |trials| {
            // A sample variance is skewed, so its interval is even about its logarithm.
            let spread =
                (fourth_moment - variance * variance).max(0.0).sqrt() / variance.max(f64::MIN_POSITIVE);
            let (low, high) = mean_interval(0.0, spread, trials);
            ((variance * libm::exp(low)).sqrt(), (variance * libm::exp(high)).sqrt())
        })
    }

    pub(crate) fn method(self) -> Value {
        if self.0.is_some() { "sampled" } else { "exact" }.into()
    }

    fn around(self, value: f64, interval: impl FnOnce(f64) -> (f64, f64)) -> Estimate {
        let (low, high) = self.0.map_or((value, value), interval);
        Estimate { value, low, high }
    }
}

/// The mean, the variance and the fourth moment about the mean, of values with their shares.
pub(crate) fn moments(outcomes: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64, f64) {
    let mean: f64 = outcomes.clone().map(|(value, share)| value * share).sum();
    let squares = outcomes.map(|(value, share)| ((value - mean) * (value - mean), share));
    let (variance, fourth) = squares.fold((0.0, 0.0), |(two, four), (square, share)| {
        (two + square * share, four + square * square * share)
    });
    (mean, variance, fourth)
}

/// The least of some ascending values that `share` of the outcomes do not exceed.
pub(crate) fn quantile(outcomes: impl Iterator<Item = (f64, f64)>, share: f64) -> Option<f64> {
    let mut reached = 0.0;
    let mut outcomes = outcomes.map(|(value, p)| {
        reached += p;
        (value, reached)
    });
    outcomes.find(|&(_, reached)| reached >= share - 1e-12).map(|(value, _)| value)
}

/// Wilson's score interval for a share of `trials`. Unlike the usual one, it is sound near 0 and 1.
pub fn wilson(share: f64, trials: f64) -> (f64, f64) {
    let weight = Z * Z / trials;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let half =
        Z * ((share * (1.0 - share)).max(0.0) / trials + weight / (4.0 * trials)).sqrt() / (1.0 + weight);
    // Rounding must not leave a share of 0 or 1 outside its own interval.
    ((centre - half).max(0.0).min(share), (centre + half).min(1.0).max(share))
}

/// Student's interval for the mean of `trials` results, whose `sd` divides by their number.
///
/// One result says nothing of the spread, so its ends are not finite, which a table stores as null.
pub fn mean_interval(mean: f64, sd: f64, trials: f64) -> (f64, f64) {
    let freedom = trials.round() - 1.0;
    let half = student(freedom) * sd / freedom.sqrt();
    (mean - half, mean + half)
}

/// The 97.5th percentile of Student's t: tabled at first, then by its series in 1/freedom.
fn student(freedom: f64) -> f64 {
    const FIRST: [f64; 9] = [f64::NAN, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060];
    let series = || Z + (2.372_272 + (2.822_500 + 2.555_850 / freedom) / freedom) / freedom;
    FIRST.get(freedom as usize).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn close((low, high): (f64, f64), expected: (f64, f64)) -> bool {
        (low - expected.0).abs() < 5e-4 && (high - expected.1).abs() < 5e-4
    }

    #[test]
    fn wilson_intervals_end_where_the_score_test_would_just_reject() {
        for (share, trials) in [(81.0 / 263.0, 263.0), (1.0 / 29.0, 29.0), (0.9997, 1e6)] {
            let (low, high) = wilson(share, trials);
            let score = |p: f64| (share - p) / (p * (1.0 - p) / trials).sqrt();
            assert!(close((score(low), score(high)), (Z, -Z)));
        }
        assert!(close(wilson(0.0, 20.0), (0.0, Z * Z / (20.0 + Z * Z))));
    }

    #[test]
    fn mean_intervals_follow_the_table_of_students_t() {
        for (trials, t) in [(2.0, 12.706), (10.0, 2.262), (31.0, 2.042), (1e6, 1.960)] {
            assert!(close(mean_interval(0.0, f64::sqrt(trials - 1.0), trials), (-t, t)), "{trials}");
        }
        assert!(mean_interval(1.0, 0.0, 1.0).0.is_nan());
    }
}
