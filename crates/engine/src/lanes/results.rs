//! Takes what is reported of fights out of their lanes.

use super::codegen::Code;
use super::cohort::{Cohort, NUMBER, ROUNDS};
use super::kernels::{Int, Isa, Row, low_bits};
use crate::backend::{Batch, Results};
use crate::ir::Ty;
use crate::tally::LEFT_SCALE;
use crate::tape::{GaugeSlots, Slot, Tapes};
use crate::{Ending, FightResult, Tally};

/// The outputs of a cohort's fights.
pub(super) struct Finished<'a, T: Int> {
    pub cohort: &'a Cohort<T>,
    pub code: &'a Code<T>,
    pub tapes: &'a Tapes,
    pub batch: &'a Batch<'a>,
    pub isa: Isa,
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
    fn wholes(&self, slot: Slot) -> &[T] {
        &self.all.cohort.wholes.stretch(self.stretch)[self.all.code.rows[slot as usize] as usize]
            [..self.fights]
    }

    fn reals(&self, slot: Slot) -> &[f64] {
        &self.all.cohort.reals.stretch(self.stretch)[self.all.code.rows[slot as usize] as usize]
            [..self.fights]
    }

    fn metadata(&self, row: Row) -> &[u32] {
        &self.all.cohort.metadata.stretch(self.stretch)[row as usize][..self.fights]
    }

    fn ty(&self, slot: Slot) -> Ty {
        self.all.tapes.slots[slot as usize].ty
    }

    fn gauge(&self, &GaugeSlots { value, defined, .. }: &GaugeSlots, lane: usize) -> Option<f64> {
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
        defined: Option<Slot>,
        whole: impl Fn(V) -> i32,
    ) -> (i32, i32, u64) {
        let add = |(count, sum, squares): (i32, i32, u64), value: V, mask: i32| {
            let value = whole(value) & mask;
            (count - mask, sum + value, squares + u64::from((value * value) as u32))
        };
        self.all.isa.run(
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
        self.all.isa.run(
            &mut (),
            #[inline(always)]
            |()| values.iter().fold(true, |all, &value| all & test(value)),
        )
    }

    fn endings(&self) -> impl Iterator<Item = (T, T)> {
        let outputs = &self.all.tapes.outputs;
        self.wholes(outputs.outcome).iter().copied().zip(self.wholes(outputs.firsts[0]).iter().copied())
    }

    fn add_endings(&self, tally: &mut Tally) {
        let mut endings = self.endings();
        // Fights come off in the order that they finish, so those of one length are together.
        for run in self.metadata(ROUNDS).chunk_by(u32::eq) {
            let mut counts = [[0; 4]; 4];
            for (outcome, first) in endings.by_ref().take(run.len()) {
                counts[outcome.into() as usize % 4][first.into() as usize % 4] += 1;
            }
            for (outcome, counts) in (0..).zip(counts) {
                let seen = (0..).zip(counts).filter(|&(_, count)| count > 0);
                seen.for_each(|(first, count)| {
                    tally.add_endings(Ending::stored(outcome, first, run[0]), count)
                });
            }
        }
    }

    fn add_gauges(&self, tally: &mut Tally) {
        for (number, slots @ &GaugeSlots { value, defined, .. }) in
            self.all.tapes.outputs.gauges.iter().enumerate()
        {
            if tally.keeps_values(number) {
                let mut seen: rustc_hash::FxHashMap<u64, u64> = Default::default();
                for value in (0..self.fights).filter_map(|lane| self.gauge(slots, lane)) {
                    *seen.entry((value + 0.0).to_bits().rotate_left(24)).or_default() += 1;
                }
                for (bits, count) in seen {
                    tally.add_gauge(number, f64::from_bits(bits.rotate_right(24)), count);
                }
                continue;
            }
            let (count, sum, squares) = match self.ty(value) {
                Ty::Real if tally.is_scaled(number) => {
                    self.sums(self.reals(value), defined, |x| low_bits((x * LEFT_SCALE + 0.5).floor()) as i32)
                }
                Ty::Truth => self.sums(self.wholes(value), defined, |mask| mask.into() as i32 & 1),
                Ty::Whole => self.sums(self.wholes(value), defined, |x| x.into() as i32),
                Ty::Real
                    if self
                        .are_all(self.reals(value), |x| (x.abs() <= i16::MAX.into()) & (x.floor() == x)) =>
                {
                    self.sums(self.reals(value), defined, |x| low_bits(x) as i32)
                }
                _ => {
                    let values = (0..self.fights).filter_map(|lane| self.gauge(slots, lane));
                    values.for_each(|value| tally.gauge(number).add_real(value));
                    continue;
                }
            };
            tally.gauge(number).add_whole_sums(count as u64, sum.into(), squares.into());
        }
    }
}

impl<T: Int> Finished<'_, T> {
    pub(super) fn report(&self, results: &mut Results) {
        for stretch in self.stretches() {
            match results {
                Results::Tally(tally) => {
                    stretch.add_endings(tally);
                    stretch.add_gauges(tally);
                }
                Results::Each(each) => {
                    each.extend(stretch.endings().enumerate().map(|(lane, (outcome, first))| {
                        let ending =
                            Ending::stored(outcome.into(), first.into(), stretch.metadata(ROUNDS)[lane]);
                        let gauges = self
                            .tapes
                            .outputs
                            .gauges
                            .iter()
                            .map(|slots| stretch.gauge(slots, lane))
                            .collect();
                        (
                            self.batch.fights.start >> 32 << 32 | u64::from(stretch.metadata(NUMBER)[lane]),
                            FightResult { ending, gauges },
                        )
                    }))
                }
            }
        }
    }

    /// Takes the records of fights that have just played a round of their encounter.
    pub(super) fn record(&self, results: &mut Results, round: u32) {
        let Results::Tally(tally) = results else { return };
        for (number, &slot) in self.tapes.outputs.records.iter().enumerate() {
            // Equal values are counted together, as most tracks take few.
            let mut seen: rustc_hash::FxHashMap<(u32, u64), u64> = Default::default();
            for stretch in self.stretches() {
                for (value, &earlier) in stretch.reals(slot).iter().zip(stretch.metadata(ROUNDS)) {
                    let earlier = if self.batch.plan.encounters > 1 { earlier } else { 0 };
                    *seen.entry((earlier + round, (value + 0.0).to_bits().rotate_left(24))).or_default() += 1;
                }
            }
            for ((round, bits), count) in seen {
                tally.record(number, round).add(f64::from_bits(bits.rotate_right(24)), count);
            }
        }
    }
}
