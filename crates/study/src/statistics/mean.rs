//! Intervals for a mean.
//!
//! Student's interval falls short when results are lopsided, as a sample that lacks the rare large ones also
//! looks tight. So the variance is let grow towards the long tail, as it does in Wilson's interval.

use distrs::StudentsT;
use quintain_results::Estimate;

use super::{Sample, Z};

/// What is known of a quantity beforehand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub least: f64,
    pub most: f64,
    /// How far off a result that was never seen might be. It is 0 if luck has no part in the quantity.
    pub reach: f64,
}

impl Limits {
    pub(crate) const FRACTION: Self = Self::between(0.0, 1.0);
    pub(crate) const COUNT: Self = Self { least: 0.0, ..Self::open(1.0) };

    pub(crate) const fn between(least: f64, most: f64) -> Self {
        Self { least, most, reach: most - least }
    }

    pub(crate) const fn open(reach: f64) -> Self {
        Self { least: f64::NEG_INFINITY, most: f64::INFINITY, reach }
    }

    pub(super) fn clamp(self, Estimate { value, low, high }: Estimate) -> Estimate {
        Estimate { value, low: low.max(self.least).min(value), high: high.min(self.most).max(value) }
    }

    /// How far from `value` another result might be, if none was seen.
    pub(super) fn reach_from(self, value: f64) -> f64 {
        if self.reach == 0.0 || self.most.is_finite() { self.reach } else { self.reach.max(value.abs()) }
    }
}

/// The share of trials that could differ, though none of these did. It is twice Wilson's, as a reach is a guess.
pub(super) fn unseen(trials: f64) -> f64 {
    (2.0 * Z * Z / trials).min(1.0)
}

impl Sample {
    /// A mean of which only the deviation was kept. It is taken to be as lopsided as its limits force it to be.
    pub(crate) fn mean(self, mean: f64, sd: f64, limits: Limits) -> Estimate {
        let forced = |room: f64| if room > 0.0 { (sd * sd / room - room).max(0.0) } else { 0.0 };
        // Without a limit, a rare result is as a rule one that is not 0.
        let [least, most] =
            [limits.least, limits.most].map(|limit| if limit.is_finite() { limit } else { 0.0 });
        self.leaning_mean(mean, sd, forced(mean - least) - forced(most - mean), limits)
    }

    /// `lean` is the third moment about the mean over the second: the size of a rare result, with its sign.
    pub(super) fn leaning_mean(self, mean: f64, sd: f64, lean: f64, limits: Limits) -> Estimate {
        limits.clamp(self.around(mean, |trials| {
            if limits.reach == 0.0 && sd == 0.0 {
                return (mean, mean);
            }
            // One result says nothing of the spread. A table stores an end that is not finite as null.
            if trials < 2.0 {
                return (f64::NEG_INFINITY, f64::INFINITY);
            }
            if sd == 0.0 {
                let half = unseen(trials) * limits.reach_from(mean);
                return (mean - half, mean + half);
            }
            let half = StudentsT::ppf(0.975, trials - 1.0) * sd / (trials - 1.0).sqrt();
            let pull = Z * Z * lean.clamp(-sd * trials.sqrt(), sd * trials.sqrt()) / (2.0 * trials);
            // Between limits, a few results that happen to lie close together do not rule out either limit.
            let side = |pull: f64, room: f64| {
                let least = if limits.most.is_finite() { Z * Z * room / (trials + Z * Z) } else { 0.0 };
                (pull.max(0.0) + libm::hypot(half, pull.max(0.0))).max(least)
            };
            (mean - side(-pull, mean - limits.least), mean + side(pull, limits.most - mean))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_results_get_the_interval_in_the_table_of_students_t() {
        for (trials, t) in [(2, 12.706), (10, 2.262), (31, 2.042), (1_000_000, 1.960)] {
            let sd = f64::sqrt(trials as f64 - 1.0);
            let found = Sample::of(Some(trials)).mean(0.0, sd, Limits::open(1.0));
            assert!((found.low + t).abs() < 5e-4 && (found.high - t).abs() < 5e-4, "{trials}: {found:?}");
        }
    }

    #[test]
    fn only_what_luck_has_no_part_in_is_exact() {
        let alike = |trials, reach| Sample::of(Some(trials)).mean(0.0, 0.0, Limits::open(reach));
        assert!(alike(1000, 0.0).is_exact());
        // Three in a thousand would all be missed one time in twenty.
        assert!(alike(1000, 50.0).covers(0.003 * 50.0) && !alike(1000, 50.0).covers(1.0));
        assert_eq!(alike(1, 1.0).high, f64::INFINITY);
    }
}
