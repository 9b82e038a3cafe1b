//! What every kind of study does with a cell.

mod best;
pub(crate) mod columns;
pub(crate) mod fight;
pub(crate) mod kinds;
mod play;
mod precision;
pub(crate) mod progress;
mod recent;
mod record_size;
mod roll;
mod timeline;
mod tournament;
mod tune;
mod worth;

use std::sync::Arc;

use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, Results, Tables};

use crate::analyses::progress::Progress;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Setting;

/// What there is to say once every cell is done.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub warnings: Vec<Diagnostic>,
    /// Expectations that did not hold.
    pub failures: Vec<Diagnostic>,
}

/// A kind of study. Its tables leave out the axes, which are put in front of each row for it.
pub(crate) trait Analysis: Send + Sync {
    /// Sets the kind of study, and whatever else it knows.
    fn describe(&self, about: &mut About);

    /// Every table that cells add rows to, with its columns and no rows.
    fn tables(&self) -> Tables;

    /// The tables that [`Self::finish`] adds, with their own columns and no rows.
    fn conclusions(&self) -> Tables {
        Tables::new()
    }

    /// The keys that it sets by itself. Like those of an axis, each must be read by some cell.
    fn settings(&self) -> Vec<Setting> {
        Vec::new()
    }

    /// What a cell would play, to be checked beforehand. Building them shows which keys are read.
    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic>;

    /// Whether a cell's fights may be played in several ranges and joined.
    fn is_splittable(&self) -> bool {
        false
    }

    fn is_done(&self, cell: &Cell, progress: &Progress) -> bool {
        let wanted = cell.scenario.fights;
        match progress {
            Progress::Finished { fights, .. } => fights.is_none_or(|fights| fights == wanted),
            Progress::Played { from, tally } => *from == 0 && tally.fights() == wanted,
            _ => false,
        }
    }

    /// Plays on to fight `until`, or does the whole cell. A stop leaves `progress` valid.
    fn advance(&self, cell: &Cell, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop>;

    /// The rows of a cell that is done, but whose progress is not `Finished` with them already.
    fn rows(&self, cell: &Cell, _progress: &Progress) -> Result<Tables, Diagnostic> {
        Err(unfinished(cell))
    }

    /// Looks over the tables of all cells, and may add others.
    fn finish(
        &self,
        _scenario: &Scenario,
        _results: &mut Results,
        _verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        Ok(())
    }
}

pub(crate) fn unfinished(cell: &Cell) -> Diagnostic {
    cell.locate(Diagnostic::error("a cell has not been played to its end"))
        .help("run the study again to finish it")
}
