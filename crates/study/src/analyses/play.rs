//! Plays one setup on from where it has got.

use quintain_engine::{Findings, Stop, Tally, Watch, solve};
use quintain_lang::Diagnostic;
use quintain_results::Tables;

use super::progress::Progress;
use super::record_size::check_records;
use super::unfinished;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;

/// Plays a setup on to fight `until`. One that is solved, or has no luck in it, is finished at once.
pub(crate) fn play(
    cell: &Cell,
    built: &CellSetup,
    progress: &mut Progress,
    until: u64,
    watch: &Watch,
    tabulate: impl FnOnce(&Findings) -> Tables,
) -> Result<(), Stop> {
    let finished = |findings: Findings| Progress::Finished {
        fights: None,
        tables: tabulate(&Findings { fights: None, ..findings }),
    };
    if matches!(progress, Progress::Fresh { .. }) {
        check_records(cell, built, watch)?;
    }
    if cell.scenario.exact {
        *progress = finished(solve(&built.setup, watch)?);
        return Ok(());
    }
    let (compiled, seed, wanted) = (built.compiled()?, cell.seed()?, cell.scenario.fights);
    if !compiled.is_random() {
        *progress = finished(compiled.run(seed, 0..1, watch)?.findings());
        return Ok(());
    }
    let (from, played) = match &*progress {
        Progress::Played { from, tally } if from + tally.fights() <= wanted => (*from, tally.fights()),
        Progress::Fresh { from } | Progress::Played { from, .. } => (*from, 0),
        _ => (0, 0),
    };
    let fights = from + played..until.min(wanted);
    let more = if fights.is_empty() { Tally::default() } else { compiled.run(seed, fights, watch)? };
    match progress {
        Progress::Played { tally, .. } if played > 0 => tally.merge(&more),
        _ if more.fights() == 0 => *progress = Progress::Fresh { from },
        _ => *progress = Progress::Played { from, tally: more },
    }
    Ok(())
}

/// The findings of a cell whose fights have been played.
pub(crate) fn findings(cell: &Cell, progress: &Progress) -> Result<Findings, Diagnostic> {
    match progress {
        Progress::Played { tally, .. } => Ok(tally.findings()),
        _ => Err(unfinished(cell)),
    }
}
