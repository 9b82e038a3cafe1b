//! Loads and stores, where each lane may pick another fighter's row.
//!
//! One masked pass over each row that any lane picks is quicker than a gather, up to a few dozen rows.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::code::{Cells, Row};
use super::int::Int;
use super::kernels::{Block, fill, map1, map3, marking};
use super::machine::Stretch;
use super::rows::Rows;

const MOST_PASSES: usize = 16;

/// The indices in range that any lane picks, or a run that holds them all.
#[inline(always)]
fn picked<T: Int>(indices: &Range<i16>, index: &[Block<T>]) -> Range<i16> {
    if indices.len() <= 3 {
        return indices.clone();
    }
    let (low, high) = (T::from(indices.start), T::from(indices.end - 1));
    let all = index.as_flattened().iter().map(|index| index.get());
    let (least, most) = all.fold((high, low), |(least, most), x| (least.min(x), most.max(x)));
    least.max(low).into() as i16..most.min(high).into() as i16 + 1
}

impl Cells {
    #[inline(always)]
    fn row(&self, index: i16) -> Row {
        self.first + (index - self.indices.start) as Row
    }

    /// The lanes that pick a row, one by one.
    fn lanes<T: Int>(&self, index: &[Block<T>]) -> impl Iterator<Item = (usize, Row)> {
        let picks = index.as_flattened().iter().map(|index| i16::try_from(index.get().into()).unwrap_or(0));
        picks
            .enumerate()
            .filter(|(_, index)| self.indices.contains(index))
            .map(|(lane, index)| (lane, self.row(index)))
    }

    #[inline(always)]
    pub(super) fn load<T: Int, V: Copy + Default>(
        &self,
        cohort: &Rows<V>,
        stretch: Stretch,
        index: &[Block<T>],
        into: &[Block<V>],
    ) {
        if self.indices.is_empty() {
            return map1(into, stretch.of(cohort, self.first), |cell| cell);
        }
        let picked = picked(&self.indices, index);
        fill(into, V::default());
        if picked.len() > MOST_PASSES {
            let (into, first) = (into.as_flattened(), stretch.first);
            return self
                .lanes(index)
                .for_each(|(lane, row)| into[lane].set(cohort.row(row)[first + lane].get()));
        }
        for picked in picked {
            let (cells, picked) = (stretch.of(cohort, self.row(picked)), T::from(picked));
            map3(into, index, cells, into, |index, cell, other| {
                select_unpredictable(index == picked, cell, other)
            });
        }
    }

    /// Sets each cell from its old value and the lane's. Gives whether any was outgrown.
    #[inline(always)]
    pub(super) fn update<T: Int, V: Copy + Default>(
        &self,
        cohort: &Rows<V>,
        stretch: Stretch,
        index: &[Block<T>],
        values: &[Block<V>],
        change: impl Fn(V, V) -> (V, T),
    ) -> bool {
        if self.indices.is_empty() {
            let cells = stretch.of(cohort, self.first);
            return marking(cells, [cells, values], values, |cell, value, _| change(cell, value));
        }
        let (picked, mut outgrown) = (picked(&self.indices, index), false);
        if picked.len() > MOST_PASSES {
            for (lane, row) in self.lanes(index) {
                let cell = &cohort.row(row)[stretch.first + lane];
                let (new, mark) = change(cell.get(), values.as_flattened()[lane].get());
                cell.set(new);
                outgrown |= mark != T::ZERO;
            }
            return outgrown;
        }
        for picked in picked {
            let (cells, picked) = (stretch.of(cohort, self.row(picked)), T::from(picked));
            outgrown |= marking(cells, [cells, values], index, |cell, value, index| {
                let (new, mark) = change(cell, value);
                (select_unpredictable(index == picked, new, cell), mark & T::mask(index == picked))
            });
        }
        outgrown
    }
}
