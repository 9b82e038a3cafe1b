//! The memory of a few thousand fights that start together, packed so that every lane is busy.

use super::code::{Code, Row, RowSet};
use super::int::Int;
use super::isa::Isa;
use super::kernels::{BLOCK, list_lanes};
use super::rows::Rows;
use crate::dice::first_state;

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

/// The rows that must go with a fight when it changes lane.
#[derive(Clone, Copy)]
pub(super) struct Luggage<'a> {
    pub cells: &'a RowSet,
    pub books: &'a [Row],
}

/// Room for the lists of lanes that a sift needs.
#[derive(Default)]
pub(super) struct Sieve {
    stopped: Vec<u16>,
    fillers: Vec<u16>,
}

impl<T: Int> Cohort<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>, capacity: usize) {
        // A stride that is not a power of two spreads one fight's cells over the cache's sets.
        let stride = capacity.next_multiple_of(2 * BLOCK) + BLOCK;
        self.wholes.reshape(code.all.wholes.len(), stride);
        self.reals.reshape(code.all.reals.len(), stride);
        self.books.reshape(6, stride);
    }

    pub(super) fn start(&mut self, seed: u64, first_fight: u64, fights: usize) {
        self.fights = fights;
        let [a, b, c, d, rounds, places] =
            [0, 1, 2, 3, ROUNDS, PLACE].map(|row| &self.books.row(row)[..fights]);
        for lane in 0..fights {
            let state = first_state(seed, first_fight + lane as u64);
            [a, b, c, d].into_iter().zip(state).for_each(|(row, word)| row[lane].set(word));
        }
        rounds.iter().for_each(|rounds| rounds.set(0));
        places.iter().zip(0..).for_each(|(place, number)| place.set(number));
    }

    /// What an earlier cell left there could outgrow narrow lanes for no reason.
    pub(super) fn clear_idle_lanes(&mut self) {
        self.wholes.clear(self.fights..self.fights.next_multiple_of(BLOCK));
        self.reals.clear(self.fights..self.fights.next_multiple_of(BLOCK));
    }

    pub(super) fn state(&self, lane: usize) -> [u32; 4] {
        STATE.map(|row| self.books.row(row)[lane].get())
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
        let (fights, end) = (self.fights, self.fights.next_multiple_of(BLOCK));
        sieve.stopped.resize(sieve.stopped.len().max(end + 8), 0);
        sieve.fillers.resize(sieve.stopped.len(), 0);
        let going = &self.wholes.blocks(going)[..end / BLOCK];
        let (stopped, fillers, from) = isa.run(
            #[inline(always)]
            || {
                let stopped = list_lanes(going, false, &mut sieve.stopped);
                let stopped = &stopped[..stopped.partition_point(|&lane| usize::from(lane) < fights)];
                let (left, from) = (fights - stopped.len(), (fights - stopped.len()) / BLOCK * BLOCK);
                let fillers = list_lanes(&going[from / BLOCK..], true, &mut sieve.fillers);
                (stopped, &fillers[fillers.partition_point(|&lane| from + usize::from(lane) < left)..], from)
            },
        );
        let holes = &stopped[..stopped.partition_point(|&lane| usize::from(lane) < fights - stopped.len())];
        let moves = Moves { stopped, holes, fillers, from, out: out.fights };
        moves.make(&self.wholes, &out.wholes, &staying.cells.wholes, &leaving.cells.wholes);
        moves.make(&self.reals, &out.reals, &staying.cells.reals, &leaving.cells.reals);
        moves.make(&self.books, &out.books, staying.books, leaving.books);
        self.fights -= stopped.len();
        out.fights += stopped.len();
    }
}

struct Moves<'a> {
    stopped: &'a [u16],
    holes: &'a [u16],
    /// Counting from the lane `from`.
    fillers: &'a [u16],
    from: usize,
    /// The first free lane of the other cohort.
    out: usize,
}

impl Moves<'_> {
    fn make<V: Copy + Default>(&self, rows: &Rows<V>, out: &Rows<V>, staying: &[Row], leaving: &[Row]) {
        if self.stopped.is_empty() {
            return;
        }
        for &row in leaving {
            let (cells, out) = (rows.row(row), &out.row(row)[self.out..]);
            out.iter().zip(self.stopped).for_each(|(out, &lane)| out.set(cells[usize::from(lane)].get()));
        }
        for &row in staying {
            let (cells, last) = (rows.row(row), &rows.row(row)[self.from..]);
            for (&hole, &filler) in self.holes.iter().zip(self.fillers) {
                cells[usize::from(hole)].set(last[usize::from(filler)].get());
            }
        }
    }
}
