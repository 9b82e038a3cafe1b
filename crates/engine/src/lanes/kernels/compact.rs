//! Takes finished fights out of a cohort, and fills their lanes with the last of those still going.

use super::{Isa, LANES, Picked, Register, Row, Rows};

/// Rows that are moved in one sweep. More would crowd each other out of the first-level cache.
const ROWS_AT_ONCE: usize = 16;
/// Vectors read and write this far past the last lane that they move.
pub(crate) const SLACK: usize = 16;
/// Vectors take as long for one lane as for all, so when fewer than one in so many bytes move, they go one by one.
const SPARSE: usize = 48;

/// Which fights move, with how many in each stretch.
#[derive(Default)]
pub(crate) struct Compaction {
    pub stopped: Vec<(Picked, usize)>,
    /// Those still going that lie past the new end of the cohort, for each of the last stretches.
    pub fillers: Vec<(Picked, usize)>,
    pub count: usize,
}

/// Lists what some lanes of some rows hold in `outgoing`, and puts the next of `incoming` in the place of each.
pub(crate) struct Exchange<'a, V> {
    pub rows: &'a [Row],
    /// Each has a list for each row, `stride` apart.
    pub incoming: &'a [V],
    pub outgoing: &'a mut [V],
    pub stride: usize,
    /// The place that the lists have reached.
    pub next: usize,
    /// Whether anyone will read `outgoing`.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub is_listed: bool,
}

impl Compaction {
    /// Keeps the `staying` rows of those who go on. Writes the `leaving` rows of the rest to `out`, from `first` on.
    pub(crate) fn compact<V: Copy + Default>(
        &self,
        cohort: &mut Rows<V>,
        [staying, leaving]: [&[Row]; 2],
        (out, first): (&mut Rows<V>, usize),
        isa: Isa,
    ) {
        let only_leaving = leaving.iter().filter(|row| staying.binary_search(row).is_err());
        let moving: Vec<Row> = staying.iter().chain(only_leaving).copied().collect();
        let (mut spare, stride) = (std::mem::take(&mut cohort.spare), self.count + SLACK);
        let room = stride * moving.len().min(ROWS_AT_ONCE);
        spare.resize(spare.len().max(2 * room), V::default());
        let (fillers, leavers) = spare.split_at_mut(room);
        for rows in moving.chunks(ROWS_AT_ONCE) {
            let tail = self.stopped.len() - self.fillers.len();
            Exchange { rows, incoming: leavers, outgoing: fillers, stride, next: 0, is_listed: true }.sweep(
                cohort,
                (tail..).zip(&self.fillers),
                isa,
            );
            Exchange {
                rows,
                incoming: fillers,
                outgoing: leavers,
                stride,
                next: 0,
                is_listed: !leaving.is_empty(),
            }
            .sweep(cohort, (0..).zip(&self.stopped), isa);
            for (row, leavers) in rows.iter().zip(leavers.chunks(stride)) {
                if leaving.binary_search(row).is_ok() {
                    out.write(*row, first..first + self.count, |lanes, done| {
                        lanes.copy_from_slice(&leavers[done..][..lanes.len()]);
                    });
                }
            }
        }
        cohort.spare = spare;
    }
}

impl<V: Copy + Default> Exchange<'_, V> {
    fn sweep<'a>(
        mut self,
        cohort: &mut Rows<V>,
        lanes: impl Iterator<Item = (usize, &'a (Picked, usize))>,
        isa: Isa,
    ) {
        for (stretch, (picked, count)) in lanes {
            let slots = cohort.stretch_mut(stretch);
            if count * SPARSE < LANES * size_of::<V>() || !isa.exchange(&mut self, slots, picked) {
                self.one_by_one(slots, picked, *count);
            }
            self.next += count;
        }
    }

    fn one_by_one(&mut self, slots: &mut [Register<V>], picked: &Picked, count: usize) {
        let (mut lanes, mut found) = ([0; LANES], 0);
        picked.each(|lane| (lanes[found], found) = (lane as u16, found + 1));
        for (&row, start) in self.rows.iter().zip((self.next..).step_by(self.stride)) {
            let lists = self.incoming[start..][..count].iter().zip(&mut self.outgoing[start..][..count]);
            let row = &mut slots[row as usize];
            for (&lane, (&incoming, outgoing)) in lanes.iter().zip(lists) {
                *outgoing = std::mem::replace(&mut row[usize::from(lane) % LANES], incoming);
            }
        }
    }
}
