//! Weighs the states in which rounds and fights end into findings.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::chain::{Chain, Distribution};
use super::explore::A_FIRST;
use crate::ir::{Bits, Ty, real};
use crate::tape::{Slot, Tapes};
use crate::{Average, Band, Ending, Findings, Gauge, Setup};

/// The work of keeping one more value of a record. It is high so that the limit on work bounds memory too.
const OUTCOME_WORK: u64 = 2000;

/// A weighted mean and distribution, by West's running update.
#[derive(Clone, Copy, Default)]
struct Weighed {
    weight: f64,
    mean: f64,
    squares: f64,
}

impl Weighed {
    fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        let gap = value - self.mean;
        self.mean += gap * (weight / self.weight);
        self.squares += weight * gap * (value - self.mean);
    }

    fn average(self, total: f64) -> Average {
        let share = self.weight / total;
        let share = if share > 1.0 - 1e-10 { 1.0 } else { share };
        Average { share, mean: self.mean, sd: (self.squares / self.weight).max(0.0).sqrt() }
    }
}

enum Source {
    /// Read from the state in which each fight ends, or in which it ends one encounter.
    Slots(Weighed, Option<u32>),
    /// The sum of these slots of a measure.
    Measure(Vec<Slot>),
}

pub(super) struct Ledger<'a> {
    plan: &'a Tapes,
    slots: Vec<Bits>,
    endings: BTreeMap<Ending, f64>,
    gauges: Vec<Source>,
    /// For each gauge whose values are counted, by value.
    readings: Vec<Option<FxHashMap<u64, f64>>>,
    /// By record, then round, then value.
    records: Vec<Vec<FxHashMap<Bits, f64>>>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(setup: &Setup, plan: &'a Tapes) -> Self {
        let gauges = setup.gauges.iter().zip(&plan.outputs.gauges).map(|(gauge, slots)| {
            match (gauge, &slots.total_of) {
                (_, Some(measure)) => Source::Measure(measure.clone().collect()),
                (&Gauge::After(encounter, _), _) => Source::Slots(Weighed::default(), Some(encounter)),
                _ => Source::Slots(Weighed::default(), None),
            }
        });
        let (slots, records) = (vec![0; plan.slots.len()], vec![Vec::new(); setup.records.len()]);
        let readings =
            setup.gauges.iter().map(|gauge| gauge.counts_values().then(FxHashMap::default)).collect();
        Self { plan, slots, endings: BTreeMap::new(), gauges: gauges.collect(), readings, records }
    }

    /// The slots that it reads of a finished fight.
    pub(super) fn reads(&self) -> impl Iterator<Item = Slot> {
        let gauges = self.gauges.iter().zip(&self.plan.outputs.gauges);
        let read = gauges.filter(|(source, _)| matches!(source, Source::Slots(..)));
        read.flat_map(|(_, slots)| [slots.value].into_iter().chain(slots.defined))
            .chain([self.plan.outputs.outcome, self.plan.outputs.firsts[0]])
    }

    /// For each slot of the plan, which of the chain's totals it counts towards.
    pub(super) fn tallied(&self) -> Vec<Option<usize>> {
        let mut tallied = vec![None; self.slots.len()];
        let measures = self.gauges.iter().filter_map(|source| match source {
            Source::Measure(slots) => Some(slots),
            Source::Slots(..) => None,
        });
        for (total, slots) in measures.enumerate() {
            slots.iter().for_each(|&slot| tallied[slot as usize] = Some(total));
        }
        tallied
    }

    pub(super) fn record(&mut self, chain: &mut Chain, distribution: &Distribution, round: u32) {
        if self.records.is_empty() {
            return;
        }
        for &(state, [a, b]) in distribution {
            chain.read(state, &mut self.slots);
            for (rounds, &slot) in self.records.iter_mut().zip(&self.plan.outputs.records) {
                rounds.resize_with(rounds.len().max(round as usize + 1), FxHashMap::default);
                *rounds[round as usize].entry(self.slots[slot as usize]).or_insert_with(|| {
                    chain.work += OUTCOME_WORK;
                    0.0
                }) += a + b;
            }
        }
    }

    /// Takes fights that have ended an encounter, with their rounds in all if that is the end of them.
    pub(super) fn close(
        &mut self,
        chain: &Chain,
        distribution: &Distribution,
        encounter: u32,
        rounds: Option<u32>,
    ) {
        let is_due = |after: Option<u32>| after.map_or(rounds.is_some(), |after| after == encounter);
        for &(state, [a, b]) in distribution {
            chain.read(state, &mut self.slots);
            let [outcome, first] = [self.plan.outputs.outcome, self.plan.outputs.firsts[0]]
                .map(|slot| self.slots[slot as usize]);
            for (first, mass) in
                [(first, a), (first + A_FIRST, b)].into_iter().filter(|&(_, mass)| mass > 0.0)
            {
                rounds.into_iter().for_each(|rounds| {
                    *self.endings.entry(Ending::stored(outcome, first, rounds)).or_default() += mass
                });
            }
            let gauges = self.gauges.iter_mut().zip(&mut self.readings);
            for ((source, values), slots) in gauges.zip(&self.plan.outputs.gauges) {
                if let Source::Slots(weighed, after) = source
                    && is_due(*after)
                    && slots.defined.is_none_or(|defined| self.slots[defined as usize] != 0)
                {
                    let (value, ty) =
                        (self.slots[slots.value as usize], self.plan.slots[slots.value as usize].ty);
                    let value = if ty == Ty::Real { real(value) + 0.0 } else { value as f64 };
                    weighed.add(value, a + b);
                    values.iter_mut().for_each(|values| *values.entry(value.to_bits()).or_default() += a + b);
                }
            }
        }
    }

    pub(super) fn findings(self, totals: &[f64]) -> Findings {
        let (whole, tallied) = (self.endings.values().sum::<f64>(), self.tallied());
        let average = |source: &Source| match source {
            Source::Slots(weighed, _) => (weighed.weight > 0.0).then(|| weighed.average(whole)),
            Source::Measure(slots) => {
                let total = slots.first().and_then(|&slot| tallied[slot as usize]);
                Some(Average { share: 1.0, mean: total.map_or(0.0, |total| totals[total] / whole), sd: 0.0 })
            }
        };
        let band = |masses: &FxHashMap<Bits, f64>| {
            let mut outcomes: Vec<_> =
                masses.iter().map(|(&value, &mass)| (real(value) + 0.0, mass)).collect();
            outcomes.sort_by(|left, right| left.0.total_cmp(&right.0));
            let mut weighed = Weighed::default();
            outcomes.iter().for_each(|&(value, mass)| weighed.add(value, mass));
            outcomes.iter_mut().for_each(|(_, mass)| *mass /= weighed.weight);
            let Average { share, mean, sd } = weighed.average(whole);
            Band { share, mean, sd, outcomes }
        };
        let outcomes = |values: &Option<FxHashMap<u64, f64>>| {
            let mut outcomes: Vec<_> =
                values.iter().flatten().map(|(&value, &mass)| (f64::from_bits(value), mass)).collect();
            outcomes.sort_by(|left, right| left.0.total_cmp(&right.0));
            let total: f64 = outcomes.iter().map(|(_, mass)| mass).sum();
            outcomes.into_iter().map(|(value, mass)| (value, mass / total)).collect()
        };
        Findings {
            outcomes: self.readings.iter().map(outcomes).collect(),
            fights: None,
            endings: self.endings.iter().map(|(&ending, mass)| (ending, mass / whole)).collect(),
            gauges: self.gauges.iter().map(average).collect(),
            records: self.records.iter().map(|rounds| rounds.iter().map(band).collect()).collect(),
        }
    }
}
