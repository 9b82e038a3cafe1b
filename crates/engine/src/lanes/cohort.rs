//! The memory of a few thousand fights that start together, packed so that every lane is busy.

use super::GRAIN;
use super::code::{Code, Row, RowSet};
use super::int::Int;
use super::isa::Isa;
use super::kernels::list_lanes;
use super::rows::Rows;
use crate::dice::first_state;

/// The rows of the books: the generator's state, then the rounds played and the place in the cohort.
pub(super) const STATE: [Row; 4] = [0, 1, 2, 3];
pub(super) const ROUNDS: Row = 4;
pub(super) const PLACE: Row = 5;

#[derive(Default)]
pub(super) struct Cohort<T> {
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
        let stride = capacity.next_multiple_of(2 * GRAIN) + GRAIN;
        self.wholes.reshape(code.all.wholes.len(), stride);
        self.reals.reshape(code.all.reals.len(), stride);
        self.books.reshape(6, stride);
    }

    pub(super) fn start(&mut self, seed: u64, first_fight: u64, fights: usize) {
        self.fights = fights;
        let [a, b, c, d, rounds, places] = self.books.first_mut().map(|row| &mut row[..fights]);
        for lane in 0..fights {
            [a[lane], b[lane], c[lane], d[lane]] = first_state(seed, first_fight + lane as u64);
        }
        rounds.fill(0);
        places.iter_mut().zip(0..).for_each(|(place, number)| *place = number);
    }

    /// What an earlier cell left there could outgrow narrow lanes for no reason.
    pub(super) fn clear_idle_lanes(&mut self) {
        self.wholes.clear(self.fights..self.fights.next_multiple_of(GRAIN));
        self.reals.clear(self.fights..self.fights.next_multiple_of(GRAIN));
    }

    pub(super) fn state(&self, lane: usize) -> [u32; 4] {
        STATE.map(|row| self.books.row(row)[lane])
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
        let (fights, end) = (self.fights, self.fights.next_multiple_of(GRAIN));
        sieve.stopped.resize(sieve.stopped.len().max(end + 8), 0);
        sieve.fillers.resize(sieve.stopped.len(), 0);
        let going = &self.wholes.row(going)[..end];
        let (stopped, fillers, from) = isa.run(
            #[inline(always)]
            || {
                let stopped = list_lanes(going, false, &mut sieve.stopped);
                let stopped = &stopped[..stopped.partition_point(|&lane| usize::from(lane) < fights)];
                let (left, from) = (fights - stopped.len(), (fights - stopped.len()) / GRAIN * GRAIN);
                let fillers = list_lanes(&going[from..], true, &mut sieve.fillers);
                (stopped, &fillers[fillers.partition_point(|&lane| from + usize::from(lane) < left)..], from)
            },
        );
        let holes = &stopped[..stopped.partition_point(|&lane| usize::from(lane) < fights - stopped.len())];
        let moves = Moves { stopped, holes, fillers, from, out: out.fights };
        moves.make(&mut self.wholes, &mut out.wholes, &staying.cells.wholes, &leaving.cells.wholes);
        moves.make(&mut self.reals, &mut out.reals, &staying.cells.reals, &leaving.cells.reals);
        moves.make(&mut self.books, &mut out.books, staying.books, leaving.books);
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
    fn make<V: Copy + Default>(
        &self,
        rows: &mut Rows<V>,
        out: &mut Rows<V>,
        staying: &[Row],
        leaving: &[Row],
    ) {
        if self.stopped.is_empty() {
            return;
        }
        for &row in leaving {
            let (cells, out) = (rows.row(row), &mut out.row_mut(row)[self.out..]);
            out.iter_mut().zip(self.stopped).for_each(|(out, &lane)| *out = cells[usize::from(lane)]);
        }
        for &row in staying {
            let cells = rows.row_mut(row);
            for (&hole, &filler) in self.holes.iter().zip(self.fillers) {
                cells[usize::from(hole)] = cells[self.from + usize::from(filler)];
            }
        }
    }
}
