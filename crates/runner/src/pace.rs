//! How far a run has come, for whoever is watching.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A cell counts as this many parts, so that progress shows within a long one.
const PARTS: u64 = 1 << 20;

/// Is told how far a run has come, often and from any thread. Returning `false` stops the run.
pub type Observer<'a> = dyn Fn(Pace) -> bool + Sync + 'a;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The share of the work that is done, from 0 to 1.
    pub done: f64,
    /// The share that earlier runs had done.
    pub kept: f64,
    /// Fights played by this run.
    pub fights: u64,
}

pub(crate) struct Meter<'a> {
    observer: &'a Observer<'a>,
    cells: u64,
    fights_per_cell: u64,
    kept_parts: u64,
    parts: AtomicU64,
    fights: AtomicU64,
    stopped: AtomicBool,
}

impl<'a> Meter<'a> {
    /// `kept` gives the fights of each cell that an earlier run worked on.
    pub(crate) fn new(
        observer: &'a Observer<'a>,
        cells: u64,
        fights_per_cell: u64,
        kept: impl Iterator<Item = u64>,
    ) -> Self {
        let (parts, fights, stopped) = Default::default();
        let mut meter = Self { observer, cells, fights_per_cell, kept_parts: 0, parts, fights, stopped };
        meter.kept_parts = kept.map(|fights| meter.parts_of(fights)).sum();
        meter
    }

    fn parts_of(&self, fights: u64) -> u64 {
        ((fights as f64 / self.fights_per_cell.max(1) as f64).min(1.0) * PARTS as f64) as u64
    }

    /// Counts `more` fights of a cell that had played `before`, and says whether to go on.
    pub(crate) fn played(&self, before: u64, more: u64) -> bool {
        self.fights.fetch_add(more, Relaxed);
        self.parts.fetch_add(self.parts_of(before + more) - self.parts_of(before), Relaxed);
        self.goes_on()
    }

    /// Counts a cell as done, though it may have needed fewer fights than its share.
    pub(crate) fn finished(&self, fights: u64) {
        self.parts.fetch_add(PARTS - self.parts_of(fights), Relaxed);
    }

    pub(crate) fn goes_on(&self) -> bool {
        if !self.stopped.load(Relaxed) && !(self.observer)(self.pace()) {
            self.stopped.store(true, Relaxed);
        }
        !self.stopped.load(Relaxed)
    }

    pub(crate) fn pace(&self) -> Pace {
        let share = |parts: u64| (parts as f64 / PARTS as f64 / self.cells.max(1) as f64).min(1.0);
        Pace {
            done: share(self.kept_parts + self.parts.load(Relaxed)),
            kept: share(self.kept_parts),
            fights: self.fights.load(Relaxed),
        }
    }
}
