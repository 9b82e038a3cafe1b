//! Rows of lanes, each starting on a cache line: registers, and the slots of many fights.

use std::ops::Range;

use super::{BLOCK, LANES, Row};

pub(crate) type Register<V> = [V; LANES];

/// The same rows for each stretch of fights, one stretch after another.
#[derive(Default)]
pub(crate) struct Rows<V> {
    numbers: Vec<V>,
    start: usize,
    count: usize,
    /// Room for the fights that are being compacted.
    pub spare: Vec<V>,
}

impl<V: Copy + Default> Rows<V> {
    /// Keeps whatever numbers were there.
    pub(crate) fn reshape(&mut self, count: usize, stretches: usize) {
        let needed = count.max(1) * stretches * LANES + 64;
        if self.numbers.len() < needed {
            self.numbers = vec![V::default(); needed];
        }
        (self.start, self.count) = (self.numbers.as_ptr().align_offset(64).min(64), count.max(1));
    }

    pub(crate) fn stretch(&self, stretch: usize) -> &[Register<V>] {
        &self.numbers[self.start..].as_chunks().0[stretch * self.count..][..self.count]
    }

    pub(crate) fn stretch_mut(&mut self, stretch: usize) -> &mut [Register<V>] {
        &mut self.numbers[self.start..].as_chunks_mut().0[stretch * self.count..][..self.count]
    }

    pub(crate) fn stretches_mut(&mut self) -> impl Iterator<Item = &mut [Register<V>]> {
        self.numbers[self.start..].as_chunks_mut().0.chunks_exact_mut(self.count)
    }

    /// Gives `work` one row of some fights, a stretch at a time, with how many it has had already.
    pub(crate) fn write(&mut self, row: Row, fights: Range<usize>, mut work: impl FnMut(&mut [V], usize)) {
        let mut next = fights.start;
        while next < fights.end {
            let lanes = next % LANES..LANES.min(next % LANES + fights.end - next);
            work(&mut self.stretch_mut(next / LANES)[row as usize][lanes.clone()], next - fights.start);
            next += lanes.len();
        }
    }

    /// Copies the last of the fights to the end of its block.
    pub(crate) fn repeat_last(&mut self, fights: usize) {
        let Some(last) = fights.checked_sub(1) else { return };
        let lanes = last % LANES..(last % LANES + 1).next_multiple_of(BLOCK);
        for row in self.stretch_mut(last / LANES) {
            let value = row[lanes.start];
            row[lanes.clone()].fill(value);
        }
    }
}

/// What instructions can name: the slots of one stretch, and then the registers.
pub(crate) struct File<'a, V>(Vec<Option<&'a mut Register<V>>>);

const APART: &str = "a result never shares its register with an operand";

impl<'a, V> File<'a, V> {
    pub(crate) fn new(slots: usize, registers: &'a mut [Register<V>]) -> Self {
        Self((0..slots).map(|_| None).chain(registers.iter_mut().map(Some)).collect())
    }

    pub(crate) fn turn_to(&mut self, slots: &'a mut [Register<V>]) {
        self.0.iter_mut().zip(slots).for_each(|(entry, row)| *entry = Some(row));
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: Row) -> &Register<V> {
        self.0[row as usize].as_deref().expect(APART)
    }

    /// Lends one row to be written while the others are read.
    #[inline(always)]
    pub(crate) fn write<R>(&mut self, row: Row, work: impl FnOnce(&mut Register<V>, &Self) -> R) -> R {
        let into = self.0[row as usize].take().expect(APART);
        let result = work(into, self);
        self.0[row as usize] = Some(into);
        result
    }

    /// Lends two rows, which may be one, to be read while the others are written.
    #[inline(always)]
    pub(crate) fn apart<R>(
        &mut self,
        rows: [Row; 2],
        work: impl FnOnce(&mut Self, [&Register<V>; 2]) -> R,
    ) -> R {
        let [a, b] = rows.map(|row| row as usize);
        let (first, second) = (self.0[a].take().expect(APART), self.0[b].take());
        let result = work(self, [first, second.as_deref().unwrap_or(first)]);
        self.0[b] = second;
        self.0[a] = Some(first);
        result
    }
}
