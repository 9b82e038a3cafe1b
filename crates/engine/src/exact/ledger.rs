//! Weighs the states in which rounds and fights end into findings.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::chain::{Chain, Spread};
use super::explore::A_FIRST;
use crate::tape::{Bits, Cell, Id, Node, Place, Plan, Tape, Ty, real, verdict};
use crate::{Average, Band, Ending, Findings, Gauge, Setup};

/// The work of keeping one more value of a record. It is high so that the limit on work bounds memory too.
const OUTCOME_WORK: u64 = 2000;

/// A weighted mean and spread, by West's running update.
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
    /// Read from the state in which each fight ends.
    Cells(Weighed),
    /// The sum of these cells of a measure.
    Measure(Vec<Cell>),
}

pub(super) struct Ledger<'a> {
    plan: &'a Plan,
    cells: Vec<Bits>,
    endings: BTreeMap<Ending, f64>,
    gauges: Vec<Source>,
    /// For each gauge that is a reading, by value.
    readings: Vec<Option<FxHashMap<u64, f64>>>,
    /// By record, then round, then value.
    records: Vec<Vec<FxHashMap<Bits, f64>>>,
}

/// The cells that are loaded to work out what the tape stores in `cell`.
fn summed_into(tape: &Tape, cell: Cell) -> Vec<Cell> {
    let stored = |node: &Node| match *node {
        Node::Store(Place::Cell(into), value) if into == cell => Some(value),
        _ => None,
    };
    let (mut parts, mut cells): (Vec<Id>, _) = (tape.nodes.iter().filter_map(stored).collect(), Vec::new());
    while let Some(part) = parts.pop() {
        match &tape.nodes[part as usize] {
            Node::Load(Place::Cell(cell)) => cells.push(*cell),
            node => node.for_operands(|operand| parts.push(operand)),
        }
    }
    cells
}

impl<'a> Ledger<'a> {
    pub(super) fn new(setup: &Setup, plan: &'a Plan) -> Self {
        let gauges = setup.gauges.iter().zip(&plan.outputs.gauges).map(|(gauge, cells)| match gauge {
            Gauge::Measure { .. } => Source::Measure(summed_into(&plan.waves[0].close, cells.value)),
            _ => Source::Cells(Weighed::default()),
        });
        let (cells, records) = (vec![0; plan.cells.len()], vec![Vec::new(); setup.records.len()]);
        let readings = setup
            .gauges
            .iter()
            .map(|gauge| matches!(gauge, Gauge::Reading(_)).then(FxHashMap::default))
            .collect();
        Self { plan, cells, endings: BTreeMap::new(), gauges: gauges.collect(), readings, records }
    }

    /// The cells that it reads of a finished fight.
    pub(super) fn reads(&self) -> impl Iterator<Item = Cell> {
        let gauges = self.gauges.iter().zip(&self.plan.outputs.gauges);
        let read = gauges.filter(|(source, _)| matches!(source, Source::Cells(_)));
        read.flat_map(|(_, cells)| [cells.value].into_iter().chain(cells.defined))
            .chain([self.plan.outputs.verdict])
    }

    /// For each cell of the plan, which of the chain's totals it counts towards.
    pub(super) fn tallied(&self) -> Vec<Option<usize>> {
        let mut tallied = vec![None; self.cells.len()];
        let measures = self.gauges.iter().filter_map(|source| match source {
            Source::Measure(cells) => Some(cells),
            Source::Cells(_) => None,
        });
        for (total, cells) in measures.enumerate() {
            cells.iter().for_each(|&cell| tallied[cell as usize] = Some(total));
        }
        tallied
    }

    pub(super) fn record(&mut self, chain: &mut Chain, spread: &Spread, round: u32) {
        if self.records.is_empty() {
            return;
        }
        for &(state, [a, b]) in spread {
            chain.read(state, &mut self.cells);
            for (rounds, &cell) in self.records.iter_mut().zip(&self.plan.outputs.records) {
                rounds.resize_with(rounds.len().max(round as usize + 1), FxHashMap::default);
                *rounds[round as usize].entry(self.cells[cell as usize]).or_insert_with(|| {
                    chain.work += OUTCOME_WORK;
                    0.0
                }) += a + b;
            }
        }
    }

    pub(super) fn finish(&mut self, chain: &Chain, spread: &Spread, rounds: u32) {
        for &(state, [a, b]) in spread {
            chain.read(state, &mut self.cells);
            let code = self.cells[self.plan.outputs.verdict as usize];
            for (code, mass) in [(code, a), (code + A_FIRST, b)].into_iter().filter(|&(_, mass)| mass > 0.0) {
                *self.endings.entry(verdict(code as usize, rounds)).or_default() += mass;
            }
            let gauges = self.gauges.iter_mut().zip(&mut self.readings);
            for ((source, values), cells) in gauges.zip(&self.plan.outputs.gauges) {
                if let Source::Cells(weighed) = source
                    && cells.defined.is_none_or(|defined| self.cells[defined as usize] != 0)
                {
                    let (value, ty) =
                        (self.cells[cells.value as usize], self.plan.cells[cells.value as usize].ty);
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
            Source::Cells(weighed) => (weighed.weight > 0.0).then(|| weighed.average(whole)),
            Source::Measure(cells) => {
                let total = cells.first().and_then(|&cell| tallied[cell as usize]);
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
