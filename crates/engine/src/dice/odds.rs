//! Exact distributions as sampling tables, shared by every cell and thread.
//!
//! Sampling inverts the cumulative distribution. Unlike an alias table, that gives a lucky word a high
//! roll whatever the dice, so neighbouring cells of a sweep share their luck.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use quintain_dice::{Budget, DiceError, Term, Value, exact};
use rustc_hash::FxHashMap;

/// The cache is emptied when it holds this many outcomes, some 100 MB. That costs only time.
const MAX_OUTCOMES: usize = 2_000_000;
/// What a term itself weighs in the cache, in outcomes.
const OVERHEAD: usize = 20;

#[derive(Debug)]
pub(crate) struct Odds {
    pub outcomes: Vec<(Value, f64)>,
    /// The highest 64-bit number that gives each outcome.
    pub tops: Vec<u64>,
}

#[derive(Default)]
struct Cache {
    odds: FxHashMap<Term, Option<Arc<Odds>>>,
    outcomes: usize,
}

static CACHE: LazyLock<RwLock<Cache>> = LazyLock::new(RwLock::default);

/// `None` if working them out would take too long. That depends on the term alone.
pub(super) fn odds(term: Term) -> Result<Option<Arc<Odds>>, DiceError> {
    if let Some(known) = CACHE.read().unwrap_or_else(PoisonError::into_inner).odds.get(&term) {
        return Ok(known.clone());
    }
    let odds = match exact(&term, Budget::TABLE) {
        Ok(distribution) => Some(Arc::new(Odds::new(distribution.outcomes))),
        Err(error) if error.is_over_budget() => None,
        Err(error) => return Err(error),
    };
    let mut cache = CACHE.write().unwrap_or_else(PoisonError::into_inner);
    if cache.outcomes > MAX_OUTCOMES {
        *cache = Cache::default();
    }
    cache.outcomes += OVERHEAD + odds.as_ref().map_or(0, |odds| odds.outcomes.len());
    cache.odds.insert(term, odds.clone());
    Ok(odds)
}

impl Odds {
    fn new(mut outcomes: Vec<(Value, f64)>) -> Self {
        outcomes.retain(|&(_, chance)| chance > 0.0);
        let (total, mut so_far) = (outcomes.iter().map(|(_, chance)| chance).sum::<f64>(), 0.0);
        let mut top = |chance: f64| {
            so_far += chance;
            if so_far >= total {
                u64::MAX
            } else {
                ((so_far / total * 2f64.powi(64)) as u64).saturating_sub(1)
            }
        };
        Self { tops: outcomes.iter().map(|&(_, chance)| top(chance)).collect(), outcomes }
    }
}
