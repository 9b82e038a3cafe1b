//! Rows of one length, each starting on a cache line: registers, and the cells of many fights.

use std::cell::Cell;

use super::LANES;
use super::kernels::{BLOCK, Block};

/// Rows are read and written through cells, so an instruction may write a row that it reads.
#[derive(Default)]
pub(super) struct Rows<T: Copy> {
    numbers: Vec<Cell<T>>,
    start: usize,
    count: usize,
    stride: usize,
}

pub(super) type Register<T> = [Block<T>; LANES / BLOCK];

impl<T: Copy + Default> Rows<T> {
    /// Keeps whatever numbers were there. `length` must be a multiple of a block.
    pub(super) fn reshape(&mut self, count: usize, length: usize) {
        let needed = count * length + 64;
        if self.numbers.len() < needed {
            self.numbers = vec![Cell::default(); needed];
        }
        (self.start, self.count, self.stride) =
            (self.numbers.as_ptr().align_offset(64).min(64), count, length);
    }

    /// Zeroes the same stretch of every row.
    pub(super) fn clear(&self, lanes: std::ops::Range<usize>) {
        for row in 0..self.count as u32 {
            self.row(row)[lanes.clone()].iter().for_each(|cell| cell.set(T::default()));
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: u32) -> &[Cell<T>] {
        &self.numbers[self.start + row as usize * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(super) fn blocks(&self, row: u32) -> &[Block<T>] {
        self.row(row).as_chunks().0
    }

    /// All the rows, if they are as long as a register.
    #[inline(always)]
    pub(super) fn registers(&self) -> &[Register<T>] {
        self.numbers[self.start..].as_chunks().0.as_chunks().0
    }
}
