//! Where finished fights go: into a tally, or into a list.

use super::code::{Code, Row};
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

/// One stretch of them.
struct Stretch<'a, T: Int> {
    all: &'a Finished<'a, T>,
    stretch: usize,
    fights: usize,
}

impl<T: Int> Finished<'_, T> {
    fn stretches(&self) -> impl Iterator<Item = Stretch<'_, T>> {
        self.cohort.stretches().map(|(stretch, fights)| Stretch { all: self, stretch, fights })
    }
}

impl<T: Int> Stretch<'_, T> {
    fn wholes(&self, cell: Cell) -> &[T] {
        &self.all.cohort.wholes.stretch(self.stretch)[self.all.code.rows[cell as usize] as usize]
            [..self.fights]
    }

    fn reals(&self, cell: Cell) -> &[f64] {
        &self.all.cohort.reals.stretch(self.stretch)[self.all.code.rows[cell as usize] as usize]
            [..self.fights]
    }

    fn book(&self, row: Row) -> &[u32] {
        &self.all.cohort.books.stretch(self.stretch)[row as usize][..self.fights]
    }

    fn ty(&self, cell: Cell) -> Ty {
        self.all.batch.plan.cells[cell as usize].ty
    }

    fn gauge(&self, GaugeCells { value, defined }: GaugeCells, lane: usize) -> Option<f64> {
        defined.is_none_or(|defined| self.wholes(defined)[lane] != T::ZERO).then(|| match self.ty(value) {
            Ty::Truth => f64::from(self.wholes(value)[lane] != T::ZERO),
            Ty::Whole => self.wholes(value)[lane].to_real(),
            Ty::Real => self.reals(value)[lane],
        })
    }

    /// The count, sum and sum of squares of a gauge whose values fit 16 bits.
    #[inline(always)]
    fn sums<V: Copy>(
        &self,
        values: &[V],
        defined: Option<Cell>,
        whole: impl Fn(V) -> i32,
    ) -> (i32, i32, u64) {
        let add = |(count, sum, squares): (i32, i32, u64), value: V, mask: i32| {
            let value = whole(value) & mask;
            (count - mask, sum + value, squares + u64::from((value * value) as u32))
        };
        self.all.batch.isa.run(
            &mut (),
            #[inline(always)]
            |()| match defined.map(|defined| self.wholes(defined)) {
                Some(masks) => values
                    .iter()
                    .zip(masks)
                    .fold((0, 0, 0), |sums, (&x, &mask)| add(sums, x, mask.into() as i32)),
                None => values.iter().fold((0, 0, 0), |sums, &x| add(sums, x, -1)),
            },
        )
    }

    #[inline(always)]
    fn are_all<V: Copy>(&self, values: &[V], test: impl Fn(V) -> bool) -> bool {
        self.all.batch.isa.run(
            &mut (),
            #[inline(always)]
            |()| values.iter().fold(true, |all, &value| all & test(value)),
        )
    }

    fn add_endings(&self, tally: &mut Tally) {
        let mut verdicts = self.wholes(self.all.batch.plan.outputs.verdict);
        // Fights come off in the order that they finish, so those of one length are together.
        for run in self.book(ROUNDS).chunk_by(u32::eq) {
            let mut counts = [0; 16];
            let codes = verdicts.split_off(..run.len()).unwrap_or_default();
            codes.iter().for_each(|&code| counts[code.into() as usize % 16] += 1);
            let seen = (0..VERDICTS).filter(|&code| counts[code] > 0);
            seen.for_each(|code| tally.add_endings(verdict(code, run[0]), counts[code]));
        }
    }

    fn add_gauges(&self, tally: &mut Tally) {
        let Batch { plan, scaled, .. } = self.all.batch;
        for (number, (&cells, &scaled)) in plan.outputs.gauges.iter().zip(*scaled).enumerate() {
            let GaugeCells { value, defined } = cells;
            if tally.keeps_values(number) {
                let mut seen: rustc_hash::FxHashMap<u64, u64> = Default::default();
                for value in (0..self.fights).filter_map(|lane| self.gauge(cells, lane)) {
                    *seen.entry((value + 0.0).to_bits().rotate_left(24)).or_default() += 1;
                }
                for (bits, count) in seen {
                    tally.add_gauge(number, f64::from_bits(bits.rotate_right(24)), count);
                }
                continue;
            }
            let (count, sum, squares) = match self.ty(value) {
                Ty::Real if scaled => {
                    self.sums(self.reals(value), defined, |x| low_bits((x * LEFT_SCALE + 0.5).floor()) as i32)
                }
                Ty::Truth => self.sums(self.wholes(value), defined, |mask| mask.into() as i32 & 1),
                Ty::Whole if self.are_all(self.wholes(value), |x| i16::try_from(x.into()).is_ok()) => {
                    self.sums(self.wholes(value), defined, |x| x.into() as i32)
                }
                Ty::Real
                    if self
                        .are_all(self.reals(value), |x| (x.abs() <= i16::MAX.into()) & (x.floor() == x)) =>
                {
                    self.sums(self.reals(value), defined, |x| low_bits(x) as i32)
                }
                _ => {
                    let values = (0..self.fights).filter_map(|lane| self.gauge(cells, lane));
                    values.for_each(|value| tally.gauge(number).add_real(value));
                    continue;
                }
            };
            tally.gauge(number).add_whole_sums(count as u64, sum.into(), squares.into());
        }
    }
}

impl Sink for Tally {
    const IN_ORDER: bool = false;

    fn take<T: Int>(&mut self, fights: &Finished<T>) {
        for stretch in fights.stretches() {
            stretch.add_endings(self);
            stretch.add_gauges(self);
        }
    }

    fn record<T: Int>(&mut self, fights: &Finished<T>, round: u32) {
        let plan = fights.batch.plan;
        for (number, &cell) in plan.outputs.records.iter().enumerate() {
            // Equal values are counted together, as most tracks take few.
            let mut seen: rustc_hash::FxHashMap<(u32, u64), u64> = Default::default();
            for stretch in fights.stretches() {
                for (value, &earlier) in stretch.reals(cell).iter().zip(stretch.book(ROUNDS)) {
                    let earlier = if plan.encounters > 1 { earlier } else { 0 };
                    *seen.entry((earlier + round, (value + 0.0).to_bits().rotate_left(24))).or_default() += 1;
                }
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
        for stretch in fights.stretches() {
            self.extend((0..stretch.fights).map(|lane| {
                let code = stretch.wholes(outputs.verdict)[lane].into() as usize;
                let ending = verdict(code, stretch.book(ROUNDS)[lane]);
                let gauges = outputs.gauges.iter().map(|&cells| stretch.gauge(cells, lane)).collect();
                (fights.first + u64::from(stretch.book(PLACE)[lane]), FightResult { ending, gauges })
            }));
        }
    }
}
