//! A `[timeline]` study: tracks and formulas, step by step.

use std::sync::Arc;

use quintain_engine::limits::MAX_RECORDED_ROUNDS;
use quintain_engine::{Findings, Play, Side, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, ColumnSpec, Kind, Table, Tables, Type, format};

use crate::analyses::Analysis;
use crate::analyses::columns::{
    band_rows, distribution_table, going_column, method_column, push_numbers, record_columns,
};
use crate::analyses::play::{findings, play};
use crate::analyses::progress::Progress;
use crate::analyses::recent::Recent;
use crate::cast::lineup::Lineup;
use crate::input::text::quoted;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::setup::fielded::Fielded;
use crate::setup::readouts::{Readout, Subject};
use crate::setup::squads::SquadBuilder;
use crate::statistics::Sample;
use crate::sweep::keys;

pub(crate) struct Timeline {
    records: Vec<Readout>,
    who: String,
    is_sampled: bool,
    recent: Recent<u64>,
}

impl Timeline {
    pub(crate) fn read(scenario: &Scenario) -> Result<Self, Diagnostic> {
        scenario.document.get("timeline").map(|timeline| timeline.only_keys(&keys::TIMELINE)).transpose()?;
        let (cast, cell) = (&scenario.cast, scenario.cell(0));
        cell.require("timeline", "who", "\"hero\"")?;
        let lineups = scenario.lineups("timeline", "who")?;
        let fielded = Lineup::characters(&lineups);
        let named = |&id: &usize| (cast.characters[id].name.clone(), Subject::Character(id));
        // When the sweep only swaps one character for another, they share their columns.
        let several = lineups.iter().any(|lineup| lineup.entries.len() > 1);
        let subjects: Vec<_> = fielded.iter().filter(|_| several).map(named).collect();
        let programs = scenario.rulebooks.iter().map(|(_, rulebook)| &rulebook.program);
        let tracks = programs.flat_map(|it| (0..it.tracks.len()).filter_map(|track| it.written_track(track)));
        let tracks: Vec<String> = tracks.take(12).map(|track| quoted(&track)).collect();
        let advise = |fault: Diagnostic| match tracks.is_empty() {
            true => fault,
            false => fault.note(format!("these rules have the tracks {}", format::list(&tracks, "and"))),
        };
        let record = cell.require("timeline", "record", "[\"power\"]").map_err(advise)?;
        let records = Readout::records(record, &subjects, scenario, &fielded)?;
        if records.is_empty() {
            return Err(advise(
                Diagnostic::error("`record` is empty").at(&record.at).help("list a track or a formula"),
            ));
        }
        Ok(Self {
            records,
            who: Lineup::label(&lineups).unwrap_or("side a".into()),
            is_sampled: !scenario.exact,
            recent: Recent::default(),
        })
    }

    fn set_up(&self, cell: &Cell) -> Result<CellSetup, Diagnostic> {
        let builder = SquadBuilder::new(cell)?;
        let mut fielded = Fielded::default();
        let who = Lineup::read(cell.require("timeline", "who", "\"hero\"")?, &cell.scenario.cast)?;
        fielded.add(&who, (Side::A, 0), cell, &builder)?;
        let steps =
            cell.whole(cell.require("timeline", "steps", "100")?, "steps", 1..=MAX_RECORDED_ROUNDS.into())?;
        CellSetup::new(
            &builder,
            fielded,
            Play::Timeline { steps: steps as u32 },
            Vec::new(),
            &[],
            &self.records,
        )
    }

    fn summary_table(&self) -> Table {
        let opening = [ColumnSpec::key("step", Type::Int), going_column()];
        let records = self.records.iter().flat_map(record_columns);
        Table::new(opening.into_iter().chain(records).chain([ColumnSpec::trials("runs"), method_column()]))
    }

    fn tabulate(&self, built: &CellSetup, findings: &Findings) -> Tables {
        let (sample, bands) = (Sample::of(findings.fights), built.bands(findings));
        let (mut summary, mut distribution) = (self.summary_table(), distribution_table());
        for row in band_rows(&self.records, built, findings) {
            summary.push_row(row.into_iter().chain([findings.fights.into(), sample.method()]));
        }
        if summary.rows() == 0 {
            summary.push_row([0_i64.into()]);
        }
        for (record, bands) in self.records.iter().zip(&bands) {
            let Some(last) = bands.and_then(<[_]>::last) else { continue };
            push_numbers(&mut distribution, &record.name, &last.outcomes, sample.part(last.share));
        }
        [("summary".into(), summary), ("distribution".into(), distribution)].into()
    }
}

impl Analysis for Timeline {
    fn describe(&self, about: &mut About) {
        about.kind = Kind::Timeline;
        about.sides[0].clone_from(&self.who);
        about.records = self.records.iter().map(|record| record.name.clone()).collect();
    }

    fn tables(&self) -> Tables {
        [("summary".into(), self.summary_table()), ("distribution".into(), distribution_table())].into()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
        let built = self.set_up(cell)?;
        Ok(vec![self.recent.get(cell.index, || Ok(built))?])
    }

    fn is_splittable(&self) -> bool {
        self.is_sampled
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop> {
        let built = self.recent.get(cell.index, || self.set_up(cell))?;
        play(cell, &built, progress, until, watch, |findings| self.tabulate(&built, findings))
    }

    fn rows(&self, cell: &Cell, progress: &Progress) -> Result<Tables, Diagnostic> {
        Ok(self.tabulate(&*self.recent.take(&cell.index, || self.set_up(cell))?, &findings(cell, progress)?))
    }
}
