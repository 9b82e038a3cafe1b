//! What the engine plays for one cell, and where the study's metrics and records are found in it.

use quintain_engine::{Band, Findings, Gauge, Play, Setup};
use quintain_lang::Diagnostic;

use crate::lineup::Fielded;
use crate::muster::Muster;
use crate::probe::Probe;

pub(crate) struct Bout {
    pub setup: Setup,
    /// For each metric, its place among the setup's gauges, if this cell has it.
    pub metrics: Vec<Option<usize>>,
    /// For each record, its place among the setup's records, if this cell has it.
    records: Vec<Option<usize>>,
}

impl Bout {
    pub(crate) fn new(
        muster: &Muster,
        fielded: Fielded,
        play: Play,
        mut gauges: Vec<Gauge>,
        metrics: &[Probe],
        records: &[Probe],
    ) -> Result<Self, Diagnostic> {
        let read = |probes: &[Probe], mut next: usize| {
            let readings: Vec<_> =
                probes.iter().map(|probe| probe.reading(&muster.rulebook, &fielded)).collect();
            let mut take_place = || {
                next += 1;
                next - 1
            };
            let places: Vec<_> =
                readings.iter().map(|reading| reading.as_ref().map(|_| take_place())).collect();
            (places, readings.into_iter().flatten().collect::<Vec<_>>())
        };
        let ((metrics, measured), (records, recorded)) = (read(metrics, gauges.len()), read(records, 0));
        let values =
            muster.values(&fielded.squads, measured.iter().chain(&recorded).map(|read| &read.formula))?;
        gauges.extend(measured.into_iter().map(Gauge::Reading));
        let program = muster.rulebook.program.clone();
        Ok(Self {
            setup: Setup { program, values, squads: fielded.squads, play, gauges, records: recorded },
            metrics,
            records,
        })
    }

    /// For each of the study's records, its band at each step.
    pub(crate) fn bands<'a>(&self, findings: &'a Findings) -> Vec<Option<&'a [Band]>> {
        self.records.iter().map(|place| findings.records.get((*place)?).map(Vec::as_slice)).collect()
    }
}
