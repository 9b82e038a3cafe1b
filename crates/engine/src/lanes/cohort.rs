//! The memory of a few thousand fights that start together, packed so that every lane is busy.

use super::codegen::{Code, RowSet};
use super::kernels::compact::Compaction;
use super::kernels::{Int, Isa, LANES, Picked, Row, Rows};

/// The rows of the metadata: the lower half of a fight's number, and the rounds that it has played.
pub(super) const NUMBER: Row = 0;
pub(super) const ROUNDS: Row = 1;

#[derive(Default)]
pub(super) struct Cohort<T: Int> {
    pub wholes: Rows<T>,
    pub reals: Rows<f64>,
    pub metadata: Rows<u32>,
    pub fights: usize,
}

/// The rows that must go with a fight when it changes lane, in order.
#[derive(Clone, Copy)]
pub(super) struct LiveRows<'a> {
    pub slots: &'a RowSet,
    pub metadata: &'a [Row],
}

impl<T: Int> Cohort<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>, capacity: usize) {
        let stretches = capacity.div_ceil(LANES);
        self.wholes.reshape(code.registers.slots[0], stretches);
        self.reals.reshape(code.registers.slots[1], stretches);
        self.metadata.reshape(2, stretches);
    }

    /// Each stretch, and how many fights it has.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let fights = self.fights;
        (0..fights.div_ceil(LANES)).map(move |stretch| (stretch, LANES.min(fights - stretch * LANES)))
    }

    pub(super) fn start(&mut self, first_fight: u64, fights: usize) {
        self.fights = fights;
        self.metadata.write(ROUNDS, 0..fights, |rounds, _| rounds.fill(0));
        self.metadata.write(NUMBER, 0..fights, |numbers, done| {
            let first = (first_fight + done as u64) as u32;
            numbers
                .iter_mut()
                .enumerate()
                .for_each(|(lane, number)| *number = first.wrapping_add(lane as u32));
        });
    }

    /// Makes them copies of a real fight, as anything else could outgrow narrow lanes for no reason.
    pub(super) fn fill_idle_lanes(&mut self) {
        self.wholes.repeat_last(self.fights);
        self.reals.repeat_last(self.fights);
        self.metadata.repeat_last(self.fights);
    }

    pub(super) fn has_no_zero(&self, row: Row) -> bool {
        self.stretches().all(|(stretch, fights)| {
            let slots = &self.wholes.stretch(stretch)[row as usize][..fights];
            slots.iter().fold(true, |none, &slot| none & (slot != T::ZERO))
        })
    }

    /// Moves the fights whose `going` is clear to the end of `out`, and fills their lanes from the last.
    pub(super) fn compact(
        &mut self,
        going: Row,
        [staying, leaving]: [LiveRows; 2],
        out: &mut Self,
        compaction: &mut Compaction,
        isa: Isa,
    ) {
        let picked = |set, (stretch, fights), from: usize| {
            let mut picked = Picked::new(&self.wholes.stretch(stretch)[going as usize], set, fights);
            picked.drop_first(from.saturating_sub(stretch * LANES));
            (picked, picked.count())
        };
        compaction.stopped.clear();
        compaction.stopped.extend(self.stretches().map(|stretch| picked(false, stretch, 0)));
        compaction.count = compaction.stopped.iter().map(|(_, count)| count).sum();
        if compaction.count == 0 {
            return;
        }
        let left = self.fights - compaction.count;
        compaction.fillers.clear();
        compaction
            .fillers
            .extend(self.stretches().skip(left / LANES).map(|stretch| picked(true, stretch, left)));
        let (slots, first) = ([staying.slots, leaving.slots], out.fights);
        compaction.compact(
            &mut self.wholes,
            slots.map(|slots| &slots.wholes[..]),
            (&mut out.wholes, first),
            isa,
        );
        compaction.compact(
            &mut self.reals,
            slots.map(|slots| &slots.reals[..]),
            (&mut out.reals, first),
            isa,
        );
        compaction.compact(
            &mut self.metadata,
            [staying.metadata, leaving.metadata],
            (&mut out.metadata, first),
            isa,
        );
        self.fights = left;
        out.fights += compaction.count;
    }
}
