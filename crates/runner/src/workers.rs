//! Cuts what the journal lacks into tasks for someone else's scheduler, and journals the answers.

use std::collections::BTreeMap;

use quintain_study::{Options, Progress, Study};

use crate::error::{Error, Result};
use crate::journal::{Journal, Record};
use crate::pace::{Meter, Observer, Pace};
use crate::task::{Answer, Brief, Piece, unpack};

/// A study is cut into about this many tasks, as far as the next three limits allow.
const TASKS: u64 = 256;
/// Less work than this is not worth sending.
const FEWEST_FIGHTS: u64 = 1 << 16;
/// A lost or withdrawn task wastes no more than this, which is some seconds' work.
const MOST_FIGHTS: u64 = 1 << 26;
const MOST_PIECES: usize = 500;
/// Tasks that may be out at once, and the bytes that they may take up in the scheduler.
const MOST_OUT: usize = 4096;
const MOST_BYTES_OUT: usize = 1 << 28;

/// Something that has tasks turned into answers by [`crate::play_task`], in any order.
pub trait Workers: Send + Sync {
    /// Hands these tasks over, waits a moment, and returns the answers that have come since the last call.
    fn exchange(&self, tasks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String>;

    /// Gives up the tasks that have not been answered.
    fn withdraw(&self);
}

/// Has every cell played to its end.
pub(crate) fn hand_out(
    study: &Study,
    options: &Options,
    journal: &Journal,
    workers: &dyn Workers,
    observer: &Observer,
) -> Result<Pace> {
    let kept = journal.fights().into_iter().map(|(_, fights)| fights);
    let meter = Meter::new(observer, study.cells(), study.fights(), kept);
    let mut collector = Collector { study, journal, meter, early: BTreeMap::new() };
    let outcome = collector.collect(&Brief::of(study, options), workers);
    workers.withdraw();
    outcome.map(|()| collector.meter.pace())
}

struct Collector<'a> {
    study: &'a Study,
    journal: &'a Journal,
    meter: Meter<'a>,
    /// Pieces that have overtaken an earlier one of their cell, by cell and first fight.
    early: BTreeMap<(u64, u64), Progress>,
}

impl Collector<'_> {
    fn collect(&mut self, brief: &Brief, workers: &dyn Workers) -> Result<()> {
        let most_out = (MOST_BYTES_OUT / brief.task(&[]).len()).clamp(1, MOST_OUT);
        let mut tasks = tasks(self.study, self.journal).map(|pieces| brief.task(&pieces)).fuse();
        let mut out = 0;
        while self.meter.goes_on() {
            // A few at a time, since handing over is slow and cannot be interrupted.
            let more: Vec<_> = tasks.by_ref().take((most_out - out).min(64)).collect();
            out += more.len();
            if out == 0 {
                return Ok(());
            }
            for answer in workers.exchange(more).map_err(failure)? {
                out -= 1;
                unpack::<Answer>(&answer)?
                    .into_iter()
                    .try_for_each(|(piece, came)| self.keep(&piece, came))?;
            }
        }
        Err(Error::interrupted())
    }

    fn keep(&mut self, piece: &Piece, came: Option<Progress>) -> Result<()> {
        // Meeting a worker's fault again here gives the message with the files' real paths.
        let came = came.map_or_else(|| piece.play(self.study, &|_| self.meter.goes_on()), Ok)?;
        self.early.insert((piece.cell, piece.fights.start), came);
        let mut progress = to_build_on(self.study, self.journal.progress(piece.cell));
        while let Some(next) = self.early.remove(&(piece.cell, progress.fights())) {
            let before = progress.fights();
            progress.join(next)?;
            self.journal.keep(&Record::new(piece.cell, &progress))?;
            self.meter.played(before, progress.fights().saturating_sub(before));
            if self.study.is_done(piece.cell, &progress) {
                self.meter.finished(progress.fights());
            }
        }
        Ok(())
    }
}

/// A cell that cannot be split is played from its start.
fn to_build_on(study: &Study, kept: Option<Progress>) -> Progress {
    kept.filter(|_| study.is_splittable()).unwrap_or_default()
}

fn tasks(study: &Study, journal: &Journal) -> impl Iterator<Item = Vec<Piece>> {
    let (cells, fights) = (study.cells(), study.fights());
    let share = cells.saturating_mul(fights) / TASKS;
    // A fight count says little of how long it takes to solve or to tune a cell.
    let quota = if study.is_splittable() { share.clamp(FEWEST_FIGHTS, MOST_FIGHTS) } else { share.max(1) };
    let step = if study.is_splittable() { quota } else { fights };
    let mut pieces = (0..cells).flat_map(move |cell| {
        let kept = journal.progress(cell);
        let is_done = kept.as_ref().is_some_and(|kept| study.is_done(cell, kept));
        let first = if is_done { fights } else { to_build_on(study, kept).fights() };
        let starts = (first..fights).step_by(step.try_into().unwrap_or(usize::MAX));
        starts.map(move |start| Piece { cell, fights: start..fights.min(start + step) })
    });
    std::iter::from_fn(move || {
        let (mut task, mut weight) = (Vec::new(), 0);
        while weight < quota && task.len() < MOST_PIECES {
            let Some(piece) = pieces.next() else { break };
            weight += piece.fights.end - piece.fights.start;
            task.push(piece);
        }
        (!task.is_empty()).then_some(task)
    })
}

fn failure(cause: String) -> Error {
    Error::input(
        format!("the workers could not finish: {cause}"),
        format!("check that the scheduler is up, and that every worker has Quintain {}", crate::VERSION),
    )
}
