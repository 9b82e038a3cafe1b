//! What is known of a cell, whether its fights were sampled or solved.

use crate::Ending;

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// `None` when solved.
    pub fights: Option<u64>,
    /// Each ending that happened, in order, with its share of the fights.
    pub endings: Vec<(Ending, f64)>,
    /// An entry for each of the setup's gauges; `None` if no fight defined it.
    pub gauges: Vec<Option<Average>>,
    /// An entry for each of the setup's gauges: the values of a reading or of the encounters won, as a [`Band`]
    /// has them, and else nothing.
    pub outcomes: Vec<Vec<(f64, f64)>>,
    /// For each of the setup's records, a band for the start and for each round that a fight reached.
    pub records: Vec<Vec<Band>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Average {
    /// Of the fights, those in which it is defined.
    pub share: f64,
    pub mean: f64,
    /// Of those fights themselves, so it divides by their number and not by one less.
    /// A solved measure needs no interval, and has 0 here.
    pub sd: f64,
}

/// The spread of one record after one round.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// Of the fights, those that reach this round.
    pub share: f64,
    pub mean: f64,
    pub sd: f64,
    /// Values in ascending order, with shares that sum to 1. When sampled, values within 0.1% of each
    /// other may be counted under the least of them, but for whole numbers up to 10,000.
    pub outcomes: Vec<(f64, f64)>,
}

impl Band {
    /// The least value that `p` per cent of the fights do not exceed.
    pub fn percentile(&self, p: f64) -> f64 {
        let mut reached = 0.0;
        let found = self.outcomes.iter().find(|(_, share)| {
            reached += share;
            reached >= p / 100.0 - 1e-12
        });
        found.or(self.outcomes.last()).map_or(self.mean, |&(value, _)| value)
    }
}
