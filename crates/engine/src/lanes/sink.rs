//! Where finished fights go: into a tally, or into a list.

use std::cell::Cell as Number;

use super::code::Code;
use super::cohort::{Cohort, PLACE, ROUNDS};
use super::int::{Int, low_bits};
use super::series::Batch;
use crate::tally::LEFT_SCALE;
use crate::tape::{Cell, GaugeCells, Ty, VERDICTS, verdict};
use crate::{FightResult, Tally};

/// The outputs of a cohort's fights.
pub(crate) struct Finished<'a, T: Int> {
    pub(super) cohort: &'a Cohort<T>,
    pub(super) code: &'a Code<T>,
    pub(super) batch: &'a Batch<'a>,
    /// The number of the cohort's first fight.
    pub(super) first: u64,
}

pub(crate) trait Sink {
    /// Whether it needs to know which fight is which.
    const IN_ORDER: bool;

    fn take<T: Int>(&mut self, fights: &Finished<T>);

    /// Takes the records of fights that have just played a round of their encounter.
    fn record<T: Int>(&mut self, _: &Finished<T>, _round: u32) {}
}

impl<T: Int> Finished<'_, T> {
    fn wholes(&self, cell: Cell) -> &[Number<T>] {
        &self.cohort.wholes.row(self.code.rows[cell as usize])[..self.cohort.fights]
    }

    fn reals(&self, cell: Cell) -> &[Number<f64>] {
        &self.cohort.reals.row(self.code.rows[cell as usize])[..self.cohort.fights]
    }

    fn rounds(&self) -> &[Number<u32>] {
        &self.cohort.books.row(ROUNDS)[..self.cohort.fights]
    }

    fn ty(&self, cell: Cell) -> Ty {
        self.batch.plan.cells[cell as usize].ty
    }

    fn gauge(&self, GaugeCells { value, defined }: GaugeCells, lane: usize) -> Option<f64> {
        defined.is_none_or(|defined| self.wholes(defined)[lane].get() != T::ZERO).then(|| {
            match self.ty(value) {
                Ty::Truth => f64::from(self.wholes(value)[lane].get() != T::ZERO),
                Ty::Whole => self.wholes(value)[lane].get().to_real(),
                Ty::Real => self.reals(value)[lane].get(),
            }
        })
    }

    /// The count, sum and sum of squares of a gauge whose values fit 16 bits.
    #[inline(always)]
    fn sums<V: Copy>(
        &self,
        values: &[Number<V>],
        defined: Option<Cell>,
        whole: impl Fn(V) -> i32,
    ) -> (i32, i32, u64) {
        let add = |(count, sum, squares): (i32, i32, u64), value: V, mask: i32| {
            let value = whole(value) & mask;
            (count - mask, sum + value, squares + u64::from((value * value) as u32))
        };
        self.batch.isa.run(
            #[inline(always)]
            || match defined.map(|defined| self.wholes(defined)) {
                Some(masks) => values
                    .iter()
                    .zip(masks)
                    .fold((0, 0, 0), |sums, (x, mask)| add(sums, x.get(), mask.get().into() as i32)),
                None => values.iter().fold((0, 0, 0), |sums, x| add(sums, x.get(), -1)),
            },
        )
    }
}

impl Sink for Tally {
    const IN_ORDER: bool = false;

    fn take<T: Int>(&mut self, fights: &Finished<T>) {
        let (outputs, mut verdicts) =
            (&fights.batch.plan.outputs, fights.wholes(fights.batch.plan.outputs.verdict));
        // Fights come off in the order that they finish, so those of one length are together.
        for run in fights.rounds().chunk_by(Number::eq) {
            let mut counts = [0; 16];
            verdicts
                .split_off(..run.len())
                .into_iter()
                .flatten()
                .for_each(|code| counts[code.get().into() as usize % 16] += 1);
            (0..VERDICTS)
                .filter(|&code| counts[code] > 0)
                .for_each(|code| self.add_endings(verdict(code, run[0].get()), counts[code]));
        }
        for (number, (&cells, &scaled)) in outputs.gauges.iter().zip(fights.batch.scaled).enumerate() {
            let (value, defined) = (cells.value, cells.defined);
            let (count, sum, squares) = match fights.ty(value) {
                Ty::Real if scaled => fights
                    .sums(fights.reals(value), defined, |x| low_bits((x * LEFT_SCALE + 0.5).floor()) as i32),
                Ty::Truth => fights.sums(fights.wholes(value), defined, |mask| mask.into() as i32 & 1),
                Ty::Whole if T::NARROW => fights.sums(fights.wholes(value), defined, |x| x.into() as i32),
                _ => {
                    let values = (0..fights.cohort.fights).filter_map(|lane| fights.gauge(cells, lane));
                    values.for_each(|value| self.gauge(number).add_real(value));
                    continue;
                }
            };
            self.gauge(number).add_whole_sums(count as u64, sum.into(), squares.into());
        }
    }

    fn record<T: Int>(&mut self, fights: &Finished<T>, round: u32) {
        for (number, &cell) in fights.batch.plan.outputs.records.iter().enumerate() {
            // Equal values are counted together, as most tracks take few.
            let mut seen: rustc_hash::FxHashMap<(u32, u64), u64> = Default::default();
            for (value, earlier) in fights.reals(cell).iter().zip(fights.rounds()) {
                let earlier = if fights.batch.plan.encounters > 1 { earlier.get() } else { 0 };
                *seen.entry((earlier + round, (value.get() + 0.0).to_bits().rotate_left(24))).or_default() +=
                    1;
            }
            for ((round, bits), count) in seen {
                Tally::record(self, number, round).add(f64::from_bits(bits.rotate_right(24)), count);
            }
        }
    }
}

impl Sink for Vec<(u64, FightResult)> {
    const IN_ORDER: bool = true;

    fn take<T: Int>(&mut self, fights: &Finished<T>) {
        let outputs = &fights.batch.plan.outputs;
        self.extend((0..fights.cohort.fights).map(|lane| {
            let ending = verdict(
                fights.wholes(outputs.verdict)[lane].get().into() as usize,
                fights.rounds()[lane].get(),
            );
            let gauges = outputs.gauges.iter().map(|&cells| fights.gauge(cells, lane)).collect();
            (
                fights.first + u64::from(fights.cohort.books.row(PLACE)[lane].get()),
                FightResult { ending, gauges },
            )
        }));
    }
}
