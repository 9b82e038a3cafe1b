//! How many of so many dice show a face, by Pascal's triangle, which only adds and so loses no digits.

use crate::DiceError;
use crate::exact::spread::VANISHING;
use crate::exact::work::Work;

#[derive(Default)]
pub(crate) struct Binomials {
    fewest: usize,
    width: usize,
    cells: Vec<f64>,
}

impl Binomials {
    /// Tabulates each number of dice from `dice - cap` to `dice`. The column `cap` stands for that many or
    /// more. `hit` and `miss` are given apart, as one may be too small to get by subtraction.
    pub(crate) fn fill(
        &mut self,
        dice: usize,
        cap: usize,
        (hit, miss): (f64, f64),
        work: &mut Work,
    ) -> Result<(), DiceError> {
        (self.fewest, self.width) = (dice - cap, cap + 1);
        work.hold_cells(self.width.saturating_mul(self.width))?;
        work.spend(dice + 1, self.width + 4)?;
        self.cells.clear();
        self.cells.resize(self.width * self.width, 0.0);
        self.cells[0] = 1.0;
        for thrown in 1..=dice {
            let start = thrown.saturating_sub(self.fewest) * self.width;
            if start > 0 {
                self.cells.copy_within(start - self.width..start, start);
            }
            let row = &mut self.cells[start..][..=cap.min(thrown)];
            let mut rising = 0.0;
            for (hits, cell) in row.iter_mut().enumerate() {
                let chance = rising + if hits == cap { *cell } else { *cell * miss };
                rising = *cell * hit;
                *cell = if chance < VANISHING { 0.0 } else { chance };
            }
        }
        Ok(())
    }

    /// The same for each number of cards up to `most`, drawn from so many `hits` and `misses`.
    pub(crate) fn fill_drawn(
        &mut self,
        most: usize,
        (hits, misses): (f64, f64),
        work: &mut Work,
    ) -> Result<(), DiceError> {
        (self.fewest, self.width) = (0, most + 1);
        work.hold_cells(self.width.saturating_mul(self.width))?;
        work.spend(self.width, 2 * self.width)?;
        self.cells.clear();
        self.cells.resize(self.width * self.width, 0.0);
        self.cells[0] = 1.0;
        for drawn in 0..most.min((hits + misses) as usize) {
            let (row, next) = self.cells[drawn * self.width..].split_at_mut(self.width);
            let left = hits + misses - drawn as f64;
            for (found, &chance) in row[..=drawn].iter().enumerate().filter(|cell| *cell.1 >= VANISHING) {
                next[found] += chance * (misses - (drawn - found) as f64) / left;
                next[found + 1] += chance * (hits - found as f64) / left;
            }
        }
        Ok(())
    }

    /// The chance of each number of hits among so many dice.
    #[inline]
    pub(crate) fn row(&self, dice: usize) -> &[f64] {
        &self.cells[(dice - self.fewest) * self.width..][..self.width.min(dice + 1)]
    }
}

/// For each face in turn, the chances that a die which has shown none of the earlier ones shows it, or not.
pub(crate) fn hazards(faces: impl DoubleEndedIterator<Item = (i64, f64)>) -> Vec<(i64, (f64, f64))> {
    let shares =
        |(face, (own, later)): (i64, (f64, f64))| (face, (own / (own + later), later / (own + later)));
    copies_and_rest(faces).into_iter().map(shares).collect()
}

/// For each face in turn, its copies, and the cards that show a later one.
pub(crate) fn copies_and_rest(faces: impl DoubleEndedIterator<Item = (i64, f64)>) -> Vec<(i64, (f64, f64))> {
    let mut later = 0.0;
    let mut counts: Vec<_> = faces
        .rev()
        .map(|(face, copies)| {
            let after = later;
            later += copies;
            (face, (copies, after))
        })
        .collect();
    counts.reverse();
    counts
}
