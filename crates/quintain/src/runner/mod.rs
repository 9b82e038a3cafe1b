//! Runs a study into a folder: cells to journal, rows to Parquet, then the report.

mod cells;
mod folder;
mod journal;
mod merge;
mod pace;
pub(crate) mod shard;
mod store;
mod task;
mod workers;

use std::io::BufWriter;
use std::path::PathBuf;

use quintain_lang::Diagnostic;
use quintain_results::Results;
use quintain_study::{Options, Study};

pub(crate) use self::folder::Folder;
pub(crate) use self::merge::merge;
pub(crate) use self::pace::{Observer, Pace};
pub(crate) use self::shard::Shard;
pub use self::task::play_task;
pub use self::workers::Workers;
use self::{cells::Player, journal::Journal, store::Store};
use crate::error::{Error, Result};
use crate::python::PACKAGE;
use crate::stored;

pub struct Destination {
    pub folder: PathBuf,
    /// Whether to draw figures and write documents besides the tables.
    pub report: bool,
}

/// What a run has left in its folder.
pub(crate) struct Finished {
    /// Without the tables that are too long to hold, and perhaps with only the summary's first rows.
    pub(crate) results: Results,
    pub(crate) summary_rows: usize,
    pub(crate) folder: PathBuf,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The expectations that failed.
    pub(crate) failures: Vec<Diagnostic>,
    pub(crate) pace: Pace,
}

/// What part of a study is played, and where.
#[derive(Clone, Copy)]
pub(crate) enum Plan<'a> {
    Whole,
    Shard(Shard),
    /// The whole, by others.
    HandedOut(&'a dyn Workers),
}

/// Runs what earlier runs into the folder have left undone.
pub(crate) fn run(
    study: &Study,
    options: &Options,
    plan: Plan,
    destination: &Destination,
    observer: &Observer,
) -> Result<Finished> {
    let shard = if let Plan::Shard(shard) = plan { Some(shard) } else { None };
    let run = Run { handed_on: shard, ..Run::begin(study, shard.unwrap_or(Shard::WHOLE), destination)? };
    let Plan::HandedOut(workers) = plan else { return run.finish(options, observer) };
    let pace = workers::hand_out(study, options, &run.journal, workers, observer)?;
    Ok(Finished { pace, ..run.finish(options, &|_| observer(pace))? })
}

/// Where results go when no folder is named, each scenario's in a folder of its own.
pub(crate) fn default_folder() -> PathBuf {
    "reports".into()
}

/// A name as one step of a path, which neither climbs out of its folder nor hides in it.
pub(crate) fn folder_name(name: &str) -> String {
    let name = name.replace(|c: char| c.is_control() || "/\\:".contains(c), "_");
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name }
}

/// Does the work on so many threads, or on one for each core.
pub fn with_threads<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // Rules nest as deeply here as on a main thread, and a waiting thread may take up another cell.
    const STACK_BYTES: usize = 64 << 20;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_BYTES).build();
    pool.map_err(|error| {
        Error::input(format!("cannot start the threads: {error}"), "ask for fewer with --threads")
    })?
    .install(work)
}

struct Run<'a> {
    study: &'a Study,
    share: shard::Share,
    /// The shard to write a file for, if this is not the whole run.
    handed_on: Option<Shard>,
    report: bool,
    folder: Folder,
    journal: Journal,
    journal_path: PathBuf,
}

impl<'a> Run<'a> {
    fn begin(study: &'a Study, shard: Shard, destination: &Destination) -> Result<Self> {
        let share = shard.share(study);
        let folder = Folder::open(&destination.folder)?;
        let journal_path = folder.journal(&format!("{}-{}", journal_prefix(study), share.fights.start));
        let journal = Journal::open(&journal_path, share.fights_per_cell())?;
        Ok(Self { study, share, handed_on: None, report: destination.report, folder, journal, journal_path })
    }

    fn finish(mut self, options: &Options, observer: &Observer) -> Result<Finished> {
        let study = self.study;
        let is_first_try = self.journal.fights().is_empty();
        let mut store = Store::new(&mut self.folder, study.tables(), study.tables_to_conclude())?;
        let pace = Player::new(study, &self.share, &self.journal, observer)
            .play(|batch| batch.iter().try_for_each(|tables| store.append(tables)))
            .inspect_err(|error| {
                // The mended scenario will have a journal of its own.
                if is_first_try && error.is_bad_input() {
                    let _ = std::fs::remove_file(&self.journal_path);
                }
            })?;

        let summary_rows = store.summary_rows();
        let mut results = Results { about: study.about().clone(), tables: store.take_held() };
        let (mut warnings, mut failures) = (Vec::new(), Vec::new());
        if let Some(shard) = self.handed_on {
            results.about.overrides.push(format!("{}{shard}", stored::SHARD_MARK));
        } else {
            let verdict = study.finish(&mut results)?;
            (warnings, failures) = (verdict.warnings, verdict.failures);
            warnings.extend(stored::cut_short(&mut results, summary_rows));
        }
        store.finish(&results.about, &results.tables)?;

        if let Some(shard) = self.handed_on {
            let name = format!("{}.{}", shard.name(), shard::EXTENSION);
            let mut file = BufWriter::new(self.folder.create(&name)?);
            shard::write(&mut file, study, options, shard, &self.journal)
                .map_err(|error| self.folder.failure(&name, &error))?;
        } else if self.report {
            warnings.extend(stage_report(&results, &mut self.folder)?);
        }
        if !observer(pace) {
            return Err(Error::interrupted());
        }
        // Shards may share a folder with each other and with their merge.
        let files = self.folder.commit(|name| !name.ends_with(shard::EXTENSION))?;
        self.folder.forget_journals_but(&journal_prefix(study));
        Ok(Finished {
            results,
            summary_rows,
            folder: self.folder.path().into(),
            files,
            warnings,
            failures,
            pace,
        })
    }
}

/// Writes tables that are all in memory.
pub(crate) fn stage_tables(results: &Results, folder: &mut Folder) -> Result<()> {
    Store::new(folder, Default::default(), Vec::new())?.finish(&results.about, &results.tables)
}

/// Draws the figures and documents, and returns the warnings.
pub(crate) fn stage_report(results: &Results, folder: &mut Folder) -> Result<Vec<Diagnostic>> {
    let report = quintain_report::render(results, folder.path())?;
    report.files.iter().try_for_each(|file| folder.write(&file.name, &file.bytes))?;
    Ok(report.warnings.into_iter().map(Diagnostic::warning).collect())
}

/// Work is reused only for the same study and release. The program's size tells apart the builds
/// between two releases, which share a version number but need not share their random draws.
fn journal_prefix(study: &Study) -> String {
    let program = PACKAGE.get().map_or_else(std::env::current_exe, |package| Ok(package.library.clone()));
    let build = program.and_then(std::fs::metadata).map_or(0, |program| program.len());
    format!("{}-{}-{build}", study.fingerprint(), crate::VERSION)
}
