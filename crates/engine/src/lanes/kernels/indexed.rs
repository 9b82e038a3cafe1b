//! Loads and stores, where each lane may pick another fighter's row.
//!
//! A masked pass over each row that any lane picks is quicker than a gather, up to a dozen rows or so.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{File, Int, Pass, Register, Row};

/// One row of the cohort, or a run of them picked by the instruction's first operand.
#[derive(Clone, Debug)]
pub(crate) struct Slots {
    pub first: Row,
    /// The indices that pick the rows. None, for a single row.
    pub indices: Range<i16>,
    pub real: bool,
}

const MOST_PASSES: usize = 16;
/// A load reads this many rows in one pass.
const ROWS_AT_ONCE: usize = 4;

/// The rows that lanes pick: a run of indices that holds all of theirs that are in range.
pub(crate) struct Picks<'a, T> {
    slots: &'a Slots,
    index: &'a Register<T>,
    picked: Range<i16>,
    pass: Pass,
}

impl<'a, T: Int> Picks<'a, T> {
    pub(crate) fn new(slots: &'a Slots, index: &'a Register<T>, pass: Pass) -> Self {
        let mut picked = slots.indices.clone();
        if picked.len() > 2 * ROWS_AT_ONCE {
            let (low, high) = (T::wrap(picked.start), T::wrap(picked.end - 1));
            let (least, most) = pass.isa.run(
                &mut (),
                #[inline(always)]
                |()| {
                    index[..pass.lanes()]
                        .iter()
                        .fold((high, low), |(least, most), &x| (least.min(x), most.max(x)))
                },
            );
            picked = least.max(low).into() as i16..most.min(high).into() as i16 + 1;
        }
        Self { slots, index, picked, pass }
    }

    fn row(&self, index: i16) -> Row {
        self.slots.first + (index - self.slots.indices.start) as Row
    }

    /// The lanes that pick a row, one by one.
    fn lanes(&self) -> impl Iterator<Item = (usize, Row)> {
        let picks = self.index[..self.pass.lanes()]
            .iter()
            .map(|&index| i16::try_from(index.into()).unwrap_or(0))
            .enumerate();
        picks.filter(|(_, index)| self.picked.contains(index)).map(|(lane, index)| (lane, self.row(index)))
    }

    pub(crate) fn load<V: Copy + Default>(&self, file: &File<V>, into: &mut Register<V>) {
        if self.picked.is_empty() || self.picked.len() > ROWS_AT_ONCE * MOST_PASSES {
            self.pass.fill(into, V::default());
            return self.lanes().for_each(|(lane, row)| into[lane] = file.get(row)[lane]);
        }
        for first in self.picked.clone().step_by(ROWS_AT_ONCE) {
            let picks: [_; ROWS_AT_ONCE] = std::array::from_fn(|next| {
                let picked = (first + next as i16).min(self.picked.end - 1);
                (T::wrap(picked), file.get(self.row(picked)))
            });
            if first == self.picked.start {
                self.read(picks, into, |_| V::default());
            } else {
                self.read(picks, into, |earlier| earlier);
            }
        }
    }

    #[inline(always)]
    fn read<V: Copy>(
        &self,
        picks: [(T, &Register<V>); ROWS_AT_ONCE],
        into: &mut Register<V>,
        otherwise: impl Fn(V) -> V,
    ) {
        let Self { index, pass, .. } = *self;
        self.pass.isa.run(
            into,
            #[inline(always)]
            move |into| {
                for lane in 0..pass.lanes() {
                    let mut value = otherwise(into[lane]);
                    for (picked, row) in picks {
                        value = select_unpredictable(index[lane] == picked, row[lane], value);
                    }
                    into[lane] = value;
                }
            },
        );
    }

    /// Sets each picked slot from its old value and the lane's. Gives whether any was outgrown.
    #[inline(always)]
    pub(crate) fn update<V: Copy>(
        &self,
        file: &mut File<V>,
        values: &Register<V>,
        change: impl Fn(V, V) -> (V, T) + Copy,
    ) -> bool {
        if self.picked.len() > MOST_PASSES {
            return self.lanes().fold(false, |outgrown, (lane, row)| {
                file.write(row, |slots, _| {
                    let mark;
                    (slots[lane], mark) = change(slots[lane], values[lane]);
                    outgrown | (mark != T::ZERO)
                })
            });
        }
        self.picked.clone().fold(false, |outgrown, picked| {
            let (row, picked) = (self.row(picked), T::wrap(picked));
            outgrown
                | file.write(row, |slots, _| {
                    self.pass.updating(slots, (values, self.index), move |slot, value, index| {
                        let (new, mark) = change(slot, value);
                        (select_unpredictable(index == picked, new, slot), mark & T::mask(index == picked))
                    })
                })
        })
    }
}
