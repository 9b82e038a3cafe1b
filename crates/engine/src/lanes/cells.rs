//! Loads and stores, where each lane may pick another fighter's row.
//!
//! One masked pass over each row that any lane picks is quicker than a gather, up to a few dozen rows.

use super::code::{Cells, Row};
use super::int::Int;
use super::machine::Stretch;
use super::rows::Rows;

const MOST_PASSES: i64 = 24;

impl Cells {
    /// The least and greatest index that is picked and in range, and the row for index 0.
    #[inline(always)]
    fn picked<T: Int>(self, (low, high): (i16, i16), index: &[T]) -> (i64, i64, i64) {
        let (least, most) =
            index.iter().fold((T::from(high), T::from(low)), |(least, most), &x| (least.min(x), most.max(x)));
        (least.into().max(low.into()), most.into().min(high.into()), i64::from(self.first) - i64::from(low))
    }

    #[inline(always)]
    pub(super) fn load<T: Int, V: Copy + Default>(
        self,
        cohort: &Rows<V>,
        stretch: Stretch,
        index: &[T],
        into: &mut [V],
    ) {
        let (row, into) = (|row: i64| &cohort.row(row as Row)[stretch.lanes()], &mut into[..stretch.width()]);
        let Some(indices) = self.indices else {
            return into.iter_mut().zip(row(self.first.into())).for_each(|(into, &cell)| *into = cell);
        };
        let index = &index[..into.len()];
        let (least, most, base) = self.picked(indices, index);
        into.fill(V::default());
        if most - least > MOST_PASSES {
            let lanes =
                index.iter().enumerate().filter(|&(_, &index)| (least..=most).contains(&index.into()));
            return lanes.for_each(|(lane, &index)| into[lane] = row(base + index.into())[lane]);
        }
        for picked in least..most + 1 {
            let (cells, picked) = (row(base + picked), T::from(picked as i16));
            for lane in 0..into.len() {
                let (cell, other) = (cells[lane], into[lane]);
                into[lane] = std::hint::select_unpredictable(index[lane] == picked, cell, other);
            }
        }
    }

    /// Sets each cell from its old value and the lane's. Gives whether any was outgrown.
    #[inline(always)]
    pub(super) fn update<T: Int, V: Copy + Default>(
        self,
        cohort: &mut Rows<V>,
        stretch: Stretch,
        index: &[T],
        values: &[V],
        change: impl Fn(V, V) -> (V, T),
    ) -> bool {
        let (values, index, mut marks) = (&values[..stretch.width()], &index[..stretch.width()], T::ZERO);
        let mut apply = |cell: &mut V, value: V, picked: bool| {
            let (new, mark) = change(*cell, value);
            *cell = std::hint::select_unpredictable(picked, new, *cell);
            marks = marks | (mark & T::mask(picked));
        };
        match self.indices.map(|indices| self.picked(indices, index)) {
            None => {
                let cells = &mut cohort.row_mut(self.first)[stretch.lanes()];
                cells.iter_mut().zip(values).for_each(|(cell, &value)| apply(cell, value, true));
            }
            Some((least, most, base)) if most - least > MOST_PASSES => {
                for (lane, &index) in
                    index.iter().enumerate().filter(|&(_, &x)| (least..=most).contains(&x.into()))
                {
                    apply(
                        &mut cohort.row_mut((base + index.into()) as Row)[stretch.first + lane],
                        values[lane],
                        true,
                    );
                }
            }
            Some((least, most, base)) => {
                for picked in least..most + 1 {
                    let (cells, picked) = (
                        &mut cohort.row_mut((base + picked) as Row)[stretch.lanes()],
                        T::from(picked as i16),
                    );
                    (0..values.len())
                        .for_each(|lane| apply(&mut cells[lane], values[lane], index[lane] == picked));
                }
            }
        }
        marks != T::ZERO
    }
}
