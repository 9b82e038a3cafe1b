//! Counts work and memory against the budget, and merges equal outcomes.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::DiceError;

/// How much work an exact answer may take. It counts steps and never time, so every machine agrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Budget {
    /// For a roll that someone is waiting on: about a second.
    pub const ROLL: Self = Self(1_000_000_000);
    /// For one table among many: some 20 ms.
    pub const TABLE: Self = Self(20_000_000);
}

/// The cost of one hashed or sorted entry, where a multiply-and-add costs 1.
pub(super) const ENTRY: usize = 60;

pub(super) struct Work {
    left: u64,
    /// The most hashed entries in one table.
    room: usize,
}

impl Work {
    pub(super) fn new(budget: Budget) -> Self {
        Self { left: budget.0, room: (budget.0 / 3000).clamp(50_000, 1 << 24) as usize }
    }

    /// Pays for `steps` steps of one cost. Paying first is what makes giving up quick.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, cost: usize) -> Result<(), DiceError> {
        let price = (steps as u64).saturating_mul(cost as u64);
        self.left = self.left.checked_sub(price).ok_or(DiceError::OVER_BUDGET)?;
        Ok(())
    }

    pub(super) fn hold_entries(&self, entries: usize) -> Result<(), DiceError> {
        if entries <= self.room { Ok(()) } else { Err(DiceError::OVER_BUDGET) }
    }

    /// Checks that so many plain numbers may be in memory at once.
    pub(super) fn hold_cells(&self, cells: usize) -> Result<(), DiceError> {
        self.hold_entries(cells / 16)
    }
}

/// A map that keeps the order of first arrival, so that sums of reals come out alike on every machine.
pub(crate) struct Merge<K, V> {
    places: FxHashMap<K, u32>,
    pub(crate) entries: Vec<(K, V)>,
}

impl<K, V> Default for Merge<K, V> {
    fn default() -> Self {
        Self { places: FxHashMap::default(), entries: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V: Default> Merge<K, V> {
    #[inline]
    pub(crate) fn place(&mut self, key: &K) -> usize {
        if let Some(&place) = self.places.get(key) {
            return place as usize;
        }
        self.places.insert(key.clone(), self.entries.len() as u32);
        self.entries.push((key.clone(), V::default()));
        self.entries.len() - 1
    }

    #[inline]
    pub(crate) fn at(&mut self, key: &K) -> &mut V {
        let place = self.place(key);
        &mut self.entries[place].1
    }
}

impl<K: Clone + Eq + Hash> Merge<K, f64> {
    pub(super) fn add(&mut self, key: &K, chance: f64, work: &mut Work) -> Result<(), DiceError> {
        if chance > 0.0 {
            *self.at(key) += chance;
        }
        work.spend(1, ENTRY)?;
        work.hold_entries(self.entries.len())
    }
}

/// Sorts outcomes, merges equal ones, and drops those that cannot happen.
pub(crate) fn tidy<K: Ord>(mut outcomes: Vec<(K, f64)>) -> Vec<(K, f64)> {
    outcomes.retain(|outcome| outcome.1 > 0.0);
    outcomes.sort_by(|a, b| a.0.cmp(&b.0));
    outcomes.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 += later.1;
        }
        same
    });
    outcomes
}

pub(super) fn mass<K>(outcomes: &[(K, f64)]) -> f64 {
    outcomes.iter().map(|outcome| outcome.1).sum()
}

/// Scales the chances to add up to 1, and says what they added up to.
pub(super) fn normalise<K>(outcomes: &mut [(K, f64)]) -> f64 {
    let total = mass(outcomes);
    outcomes.iter_mut().for_each(|outcome| outcome.1 /= total);
    total
}
