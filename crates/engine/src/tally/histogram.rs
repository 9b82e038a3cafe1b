//! The values that a metric took, or a record after one round, in fixed buckets.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::moments::Moments;
use crate::Band;

/// Whole numbers up to this size have a bucket each.
const LARGEST_EXACT: f64 = 10_000.0;
/// Others share one if they differ only in these bits, which leaves ten of the fraction: 0.1% at most.
const IGNORED_BITS: u64 = (1 << 42) - 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Histogram {
    moments: Moments,
    buckets: Buckets,
}

/// The least value in each bucket, and how many fell into it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(f64, u64)>", into = "Vec<(f64, u64)>")]
pub(super) struct Buckets(FxHashMap<u64, (f64, u64)>);

impl Histogram {
    pub(crate) fn add(&mut self, value: f64, count: u64) {
        if count > 0 {
            self.moments.add(value, count);
            self.buckets.add(value, count);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.buckets.merge(&other.buckets);
    }

    pub(super) fn band(&self, fights: u64) -> Option<Band> {
        let average = self.moments.average(fights)?;
        let outcomes = self.buckets.outcomes();
        Some(Band { share: average.share, mean: average.mean, sd: average.sd, outcomes })
    }
}

impl Buckets {
    pub(super) fn merge(&mut self, other: &Self) {
        other.0.values().for_each(|&(value, count)| self.add(value, count));
    }

    /// Ascending values, with shares that sum to 1.
    pub(super) fn outcomes(&self) -> Vec<(f64, f64)> {
        let counts = Vec::from(self.clone());
        let total = counts.iter().map(|&(_, count)| count).sum::<u64>() as f64;
        counts.into_iter().map(|(value, count)| (value, count as f64 / total)).collect()
    }

    pub(super) fn add(&mut self, value: f64, count: u64) {
        // Adding zero turns -0 into 0.
        let value = value + 0.0;
        let exact = value.abs() <= LARGEST_EXACT && f64::from(value as i32) == value;
        let key = if exact { value.to_bits() } else { value.to_bits() | IGNORED_BITS };
        let bucket = self.0.entry(key.rotate_left(22)).or_insert((value, 0));
        *bucket = (bucket.0.min(value), bucket.1 + count);
    }
}

impl From<Buckets> for Vec<(f64, u64)> {
    fn from(buckets: Buckets) -> Self {
        let mut counts: Self = buckets.0.into_values().collect();
        counts.sort_by(|left, right| left.0.total_cmp(&right.0));
        counts
    }
}

impl From<Vec<(f64, u64)>> for Buckets {
    fn from(counts: Vec<(f64, u64)>) -> Self {
        let mut buckets = Self::default();
        counts.into_iter().for_each(|(value, count)| buckets.add(value, count));
        buckets
    }
}
