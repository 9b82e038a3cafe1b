//! The 95% intervals of sampled figures.
//!
//! Each must hold when the thing measured is rare, lopsided or never seen, since checks are judged by them.

mod mean;
pub(crate) mod noise;
mod share;
mod spread;
pub(crate) mod variation;

use quintain_results::{Estimate, Value};

pub(crate) use mean::Limits;
pub use share::wilson;
pub use spread::Spread;

/// The normal deviate that leaves 2.5% in each tail.
const Z: f64 = 1.959_963_984_540_054;

/// How many fights or rolls some figures rest on. `None` if they are exact.
#[derive(Clone, Copy, Debug)]
pub struct Sample(Option<f64>);

impl Sample {
    pub fn of(trials: Option<u64>) -> Self {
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

    pub(crate) fn method(self) -> Value {
        if self.0.is_some() { "sampled" } else { "exact" }.into()
    }

    fn around(self, value: f64, interval: impl FnOnce(f64) -> (f64, f64)) -> Estimate {
        let (low, high) = self.0.map_or((value, value), interval);
        Estimate { value, low, high }
    }
}
