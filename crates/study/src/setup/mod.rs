//! What the engine plays for one cell, and where the study's metrics and records are found in it.

mod best;
pub(crate) mod fielded;
pub(crate) mod question;
pub(crate) mod reach;
pub(crate) mod readouts;
pub(crate) mod squads;

use std::sync::OnceLock;

use quintain_engine::{Band, Compiled, Findings, Gauge, Play, Setup};
use quintain_lang::Diagnostic;

use crate::setup::fielded::Fielded;
use crate::setup::readouts::Readout;
use crate::setup::squads::SquadBuilder;

pub(crate) struct CellSetup {
    pub setup: Setup,
    /// For each metric, its place among the setup's gauges, if this cell has it.
    pub metrics: Vec<Option<usize>>,
    /// For each record, its place among the setup's records, if this cell has it.
    pub records: Vec<Option<usize>>,
    /// For the first encounters of a series.
    pub by_encounter: Vec<EncounterGauges>,
    /// For each measure, how far luck might move it. Working that out looks at every squad.
    measure_reaches: Vec<OnceLock<f64>>,
    compiled: OnceLock<Result<Compiled, Diagnostic>>,
}

/// Where the gauges of one encounter are among those of the setup.
pub(crate) struct EncounterGauges {
    pub rounds: usize,
    pub left: Option<usize>,
    /// For each squad of side a.
    pub standing: Vec<usize>,
    pub metrics: Vec<Option<usize>>,
    pub records: Vec<Option<usize>>,
}

impl CellSetup {
    pub(crate) fn new(
        builder: &SquadBuilder,
        fielded: Fielded,
        play: Play,
        mut gauges: Vec<Gauge>,
        metrics: &[Readout],
        records: &[Readout],
    ) -> Result<Self, Diagnostic> {
        let read = |readouts: &[Readout], mut next: usize| {
            let readings: Vec<_> =
                readouts.iter().map(|readout| readout.reading(&builder.rulebook, &fielded)).collect();
            let mut take_place = || {
                next += 1;
                next - 1
            };
            let places: Vec<_> =
                readings.iter().map(|reading| reading.as_ref().map(|_| take_place())).collect();
            (places, readings.into_iter().flatten().collect::<Vec<_>>())
        };
        let ((metrics, measured), (records, recorded)) = (read(metrics, gauges.len()), read(records, 0));
        let best = best::read(builder.cell, &builder.rulebook, &fielded)?;
        let read =
            measured.iter().chain(&recorded).chain(best.goals.iter().flatten().map(|goal| &goal.reading));
        let values = builder.values(&fielded.squads, read.map(|read| &read.formula))?;
        gauges.extend(measured.into_iter().map(Gauge::Reading));
        let program = builder.rulebook.program.clone();
        Ok(Self {
            measure_reaches: vec![OnceLock::new(); program.measures.len()],
            setup: Setup { program, values, squads: fielded.squads, play, gauges, records: recorded, best },
            metrics,
            records,
            compiled: OnceLock::new(),
            by_encounter: Vec::new(),
        })
    }

    /// The setup as it is when this is first called.
    pub(crate) fn compiled(&self) -> Result<&Compiled, Diagnostic> {
        self.compiled.get_or_init(|| Compiled::new(&self.setup)).as_ref().map_err(Diagnostic::clone)
    }

    /// How many encounters side a must win.
    pub(crate) fn encounters(&self) -> u32 {
        match self.setup.play {
            Play::Fight { encounters, .. } => encounters,
            Play::Timeline { .. } => 1,
        }
    }

    /// For each number from 0 to all the encounters, the share of fights in which side a wins at least so many.
    /// All but the last are thus the shares that reach each encounter. `None` unless it is a series.
    pub(crate) fn reached(&self, findings: &Findings) -> Option<Vec<f64>> {
        let place = self.setup.gauges.iter().position(|gauge| matches!(gauge, Gauge::EncountersWon))?;
        let mut shares = vec![0.0; self.encounters() as usize + 1];
        for &(wins, share) in &findings.outcomes[place] {
            shares[wins as usize] = share;
        }
        // Summing from the end keeps the digits of a small share.
        for wins in (1..shares.len()).rev() {
            shares[wins - 1] += shares[wins];
        }
        let whole = shares[0].max(f64::MIN_POSITIVE);
        Some(shares.into_iter().map(|share| share / whole).collect())
    }

    /// The most rounds or steps that there can be, over all encounters.
    pub(crate) fn most_rounds(&self) -> u32 {
        match self.setup.play {
            Play::Fight { max_rounds, encounters } => max_rounds * encounters,
            Play::Timeline { steps } => steps,
        }
    }

    pub(crate) fn measure_reach(&self, measure: usize) -> f64 {
        *self.measure_reaches[measure].get_or_init(|| reach::of_measure(&self.setup, measure))
    }

    /// For each of the study's records, how far luck might move it.
    pub(crate) fn record_reaches(&self) -> Vec<f64> {
        let of = |place: usize| reach::of_formula(&self.setup, &self.setup.records[place].formula);
        self.records.iter().map(|place| place.map_or(0.0, of)).collect()
    }

    /// For each of the study's records, its band at each step.
    pub(crate) fn bands<'a>(&self, findings: &'a Findings) -> Vec<Option<&'a [Band]>> {
        self.records.iter().map(|place| findings.records.get((*place)?).map(Vec::as_slice)).collect()
    }
}
