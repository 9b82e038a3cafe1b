//! The memory of a few thousand fights that start together, packed so that every lane is busy.

use super::code::{Code, Row, RowSet};
use super::int::Int;
use super::kernels::{Pass, Picked};
use super::rows::Rows;
use super::sift::Sieve;
use super::{Isa, LANES};
use crate::dice::Seeder;

/// The rows of the books: the generator's state, then the rounds played and the place in the cohort.
pub(super) const STATE: [Row; 4] = [0, 1, 2, 3];
pub(super) const ROUNDS: Row = 4;
pub(super) const PLACE: Row = 5;

#[derive(Default)]
pub(super) struct Cohort<T: Int> {
    pub wholes: Rows<T>,
    pub reals: Rows<f64>,
    pub books: Rows<u32>,
    pub fights: usize,
}

/// The rows that must go with a fight when it changes lane, in order.
#[derive(Clone, Copy)]
pub(super) struct Luggage<'a> {
    pub cells: &'a RowSet,
    pub books: &'a [Row],
}

impl<T: Int> Cohort<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>, capacity: usize) {
        let stretches = capacity.div_ceil(LANES);
        self.wholes.reshape(code.registers.cells[0], stretches);
        self.reals.reshape(code.registers.cells[1], stretches);
        self.books.reshape(6, stretches);
    }

    /// Each stretch, and how many fights it has.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let fights = self.fights;
        (0..fights.div_ceil(LANES)).map(move |stretch| (stretch, LANES.min(fights - stretch * LANES)))
    }

    pub(super) fn start(&mut self, seed: u64, first_fight: u64, fights: usize, isa: Isa) {
        self.fights = fights;
        let seeder = Seeder::new(seed);
        for (stretch, fights) in self.stretches() {
            let (first, books, pass) =
                (stretch * LANES, self.books.stretch_mut(stretch), Pass::new(isa, fights));
            isa.run(
                books.first_chunk_mut::<6>().expect("the books have six rows"),
                #[inline(always)]
                move |[a, b, c, d, rounds, places]| {
                    for lane in 0..pass.lanes() {
                        [a[lane], b[lane], c[lane], d[lane]] =
                            seeder.state(first_fight + first as u64, lane as u32);
                        (rounds[lane], places[lane]) = (0, (first + lane) as u32);
                    }
                },
            );
        }
    }

    /// Makes them copies of a real fight, as anything else could outgrow narrow lanes for no reason.
    pub(super) fn fill_idle_lanes(&mut self) {
        self.wholes.repeat_last(self.fights);
        self.reals.repeat_last(self.fights);
        self.books.repeat_last(self.fights);
    }

    pub(super) fn has_no_zero(&self, row: Row) -> bool {
        self.stretches().all(|(stretch, fights)| {
            let cells = &self.wholes.stretch(stretch)[row as usize][..fights];
            cells.iter().fold(true, |none, &cell| none & (cell != T::ZERO))
        })
    }

    /// Moves the fights whose `going` is clear to the end of `out`, and fills their lanes from the last.
    pub(super) fn sift(
        &mut self,
        going: Row,
        [staying, leaving]: [Luggage; 2],
        out: &mut Self,
        sieve: &mut Sieve,
        isa: Isa,
    ) {
        let picked = |set, (stretch, fights), from: usize| {
            let mut picked = Picked::new(&self.wholes.stretch(stretch)[going as usize], set, fights);
            picked.drop_first(from.saturating_sub(stretch * LANES));
            (picked, picked.count())
        };
        sieve.stopped.clear();
        sieve.stopped.extend(self.stretches().map(|stretch| picked(false, stretch, 0)));
        sieve.count = sieve.stopped.iter().map(|(_, count)| count).sum();
        if sieve.count == 0 {
            return;
        }
        let left = self.fights - sieve.count;
        sieve.fillers.clear();
        sieve.fillers.extend(self.stretches().skip(left / LANES).map(|stretch| picked(true, stretch, left)));
        let (cells, first) = ([staying.cells, leaving.cells], out.fights);
        sieve.sift(&mut self.wholes, cells.map(|cells| &cells.wholes[..]), (&mut out.wholes, first), isa);
        sieve.sift(&mut self.reals, cells.map(|cells| &cells.reals[..]), (&mut out.reals, first), isa);
        sieve.sift(&mut self.books, [staying.books, leaving.books], (&mut out.books, first), isa);
        self.fights = left;
        out.fights += sieve.count;
    }
}
