//! What each squad's tracks can come to.
//!
//! The analysis is optimistic. Every track is taken to stay at 0, code is specialised on that belief, and it is made
//! again if it stores anything else where it had been read. So an option that nobody has is never compiled.
//!
//! Whole numbers are also taken to stay [`SMALL`], which spares nearly every check for overflow. A store that cannot be
//! shown to keep that is guarded, and a batch that fails a guard is played again by code that believes nothing.

use std::ops::Range;

use crate::ir::{ArrayId, Interval, Kind, Plan, Role, Ty};

const SMALL: Interval = Interval::new(-(1 << 22), 1 << 22);

/// With more squads than this, they share their ranges.
const MOST_SQUADS: usize = 64;

/// How often a range may grow before it is widened, which brings the analysis to an end.
const GROWTHS: u8 = 2;

#[derive(Clone, Copy)]
struct Entry {
    range: Interval,
    is_read: bool,
    /// How often it has grown after being read.
    growths: u8,
}

pub(super) struct Ranges<'a> {
    plan: &'a Plan,
    /// By array, then by squad. Empty for an array that is not followed.
    entries: Vec<Vec<Entry>>,
    is_stale: bool,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(plan: &'a Plan, follow: bool) -> Self {
        let (roster, entry) = (&plan.roster, Entry { range: Interval::point(0), is_read: false, growths: 0 });
        let entries = plan.code.arrays.iter().map(|array| match array.rows == roster.fighters() {
            _ if !follow || array.role != Role::State || array.kind.ty() == Ty::Real => Vec::new(),
            true if roster.squads.len() <= MOST_SQUADS => vec![entry; roster.squads.len()],
            _ => vec![entry],
        });
        Self { plan, entries: entries.collect(), is_stale: false }
    }

    /// Whether code made since the last call believed something that has proved false.
    pub(super) fn take_stale(&mut self) -> bool {
        self.entries.iter_mut().flatten().for_each(|entry| entry.is_read = false);
        std::mem::take(&mut self.is_stale)
    }

    fn squads(&self, array: ArrayId, rows: Interval) -> Range<usize> {
        if self.entries[array].len() > 1 {
            self.plan.roster.squads_in(rows)
        } else {
            0..self.entries[array].len()
        }
    }

    pub(super) fn read(&mut self, array: ArrayId, rows: Interval) -> Interval {
        let (squads, declared) = (self.squads(array, rows), self.plan.code.arrays[array].range);
        if self.entries[array].is_empty() {
            return declared;
        }
        let entries =
            self.entries[array][squads].iter_mut().map(|entry| (entry.is_read = true, entry.range).1);
        entries.fold(Interval::point(0), Interval::hull).meet(declared)
    }

    /// What an array is taken to stay within.
    pub(super) fn limits(&self, array: ArrayId) -> Interval {
        let is_whole = self.plan.code.arrays[array].kind == Kind::Whole;
        if is_whole && !self.entries[array].is_empty() { SMALL } else { Interval::ALL }
    }

    pub(super) fn write(&mut self, array: ArrayId, rows: Interval, values: Interval) {
        let (squads, limits) = (self.squads(array, rows), self.limits(array));
        for entry in &mut self.entries[array][squads] {
            let (old, mut new) = (entry.range, entry.range.hull(values));
            if new != old && entry.is_read {
                (self.is_stale, entry.growths) = (true, entry.growths.saturating_add(1));
                if entry.growths > GROWTHS {
                    new.low = if new.low < old.low { limits.low } else { new.low };
                    new.high = if new.high > old.high { limits.high } else { new.high };
                }
            }
            entry.range = new;
        }
    }
}
