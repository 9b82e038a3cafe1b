//! What every way of playing fights offers.

use std::ops::Range;

use crate::ir::{Chooser, Plan};
use crate::{FightResult, Stop, Tally, Watch};

/// Some fights to play on one thread. Their numbers share their upper 32 bits.
pub(crate) struct Batch<'a> {
    pub plan: &'a Plan,
    pub seed: u64,
    pub fights: Range<u64>,
    pub watch: &'a Watch<'a>,
    pub chooser: &'a Chooser<'a>,
}

/// Where finished fights go.
#[derive(Clone)]
pub(crate) enum Results {
    Tally(Tally),
    /// Each with its number, in any order.
    Each(Vec<(u64, FightResult)>),
}

impl Results {
    /// Each fight's result, in order. A tally has none.
    pub(crate) fn into_each(self) -> Vec<FightResult> {
        let Self::Each(mut each) = self else { return Vec::new() };
        each.sort_unstable_by_key(|&(fight, _)| fight);
        each.into_iter().map(|(_, result)| result).collect()
    }
}

/// Why a batch was not played to its end.
pub(crate) enum Cut {
    /// A number has outgrown this back end, or a rule has failed. The interpreter plays anything, and tells why.
    Unfit,
    Stop(Stop),
}

impl From<Stop> for Cut {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub(crate) trait Backend: Send + Sync {
    /// After a cut, `results` may hold some of the batch.
    fn play(&self, batch: &Batch, results: &mut Results) -> Result<(), Cut>;
}
