//! Rows of one length, each starting on a cache line: registers, and the cells of many fights.
#![allow(unsafe_code)]

#[derive(Default)]
pub(super) struct Rows<T> {
    numbers: Vec<T>,
    start: usize,
    count: usize,
    stride: usize,
}

impl<T: Copy + Default> Rows<T> {
    /// Keeps whatever numbers were there. `length` must fill whole cache lines.
    pub(super) fn reshape(&mut self, count: usize, length: usize) {
        let needed = count * length + 64;
        if self.numbers.len() < needed {
            self.numbers = vec![T::default(); needed];
        }
        (self.start, self.count, self.stride) =
            (self.numbers.as_ptr().align_offset(64).min(64), count, length);
    }

    /// Zeroes the same stretch of every row.
    pub(super) fn clear(&mut self, lanes: std::ops::Range<usize>) {
        (0..self.count as u32).for_each(|row| self.row_mut(row)[lanes.clone()].fill(T::default()));
    }

    #[inline(always)]
    pub(super) fn row(&self, row: u32) -> &[T] {
        &self.numbers[self.start + row as usize * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, row: u32) -> &mut [T] {
        &mut self.numbers[self.start + row as usize * self.stride..][..self.stride]
    }

    /// The first rows, all to write.
    #[inline(always)]
    pub(super) fn first_mut<const N: usize>(&mut self) -> [&mut [T]; N] {
        let mut rows = self.numbers[self.start..].chunks_exact_mut(self.stride);
        std::array::from_fn(|_| rows.next().unwrap_or_default())
    }

    /// The first `width` numbers of one row to write, and of others to read.
    #[inline(always)]
    pub(super) fn split<const N: usize>(
        &mut self,
        into: u32,
        from: [u32; N],
        width: usize,
    ) -> (&mut [T], [&[T]; N]) {
        let highest = from.into_iter().fold(into, u32::max);
        assert!(
            (highest as usize) < self.count && width <= self.stride && from.iter().all(|&row| row != into)
        );
        let (first, stride) = (self.numbers.as_mut_ptr().wrapping_add(self.start), self.stride);
        let row = |row: u32| first.wrapping_add(row as usize * stride);
        // SAFETY: `reshape` made room for `count` rows, and the assertion keeps every slice within one
        // of them and the written one apart from the rest. This runs for every instruction.
        unsafe {
            (
                std::slice::from_raw_parts_mut(row(into), width),
                from.map(|from| std::slice::from_raw_parts(row(from), width)),
            )
        }
    }
}
