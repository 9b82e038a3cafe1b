//! Runs a study into a folder: cells to journal, rows to Parquet, then the report.

mod cells;
mod folder;
mod journal;
mod merge;
mod pace;
pub(crate) mod shard;
mod store;

use std::io::BufWriter;
use std::path::PathBuf;

use quintain_lang::Diagnostic;
use quintain_results::Results;
use quintain_study::{Options, Study};

pub(crate) use self::folder::Folder;
pub use self::merge::{Part, merge};
pub use self::pace::{Observer, Pace};
pub use self::shard::Shard;
use self::{cells::Player, journal::Journal, store::Store};
use crate::error::{Error, Result};
use crate::stored::{self, SUMMARY};

pub struct Destination {
    pub folder: PathBuf,
    /// Whether to draw figures and write documents besides the tables.
    pub report: bool,
}

/// What a run has left in its folder.
pub struct Finished {
    /// Without the tables that are too long to hold, and perhaps with only the summary's first rows.
    pub results: Results,
    pub summary_rows: usize,
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// The expectations that failed.
    pub failures: Vec<Diagnostic>,
    pub pace: Pace,
}

/// Runs what earlier runs into the folder have left undone, of the whole study or of one shard.
pub fn run(
    study: &Study,
    options: &Options,
    shard: Option<Shard>,
    destination: &Destination,
    observer: &Observer,
) -> Result<Finished> {
    Run { handed_on: shard, ..Run::begin(study, shard.unwrap_or(Shard::WHOLE), destination)? }
        .finish(options, observer)
}

/// Runs one shard without a folder, for [`merge`] on another machine.
pub fn run_shard(study: &Study, options: &Options, shard: Shard, observer: &Observer) -> Result<Vec<u8>> {
    let share = shard.share(study);
    let journal = Journal::temporary(share.fights_per_cell())?;
    Player::new(study, &share, &journal, observer).play(|_| Ok(()))?;
    let mut bytes = Vec::new();
    shard::write(&mut bytes, study, options, shard, &journal)
        .map_err(|error| Error::write(&std::env::temp_dir(), &error))?;
    Ok(bytes)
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
            warnings.extend(stored::cut_short(results.tables[SUMMARY].rows(), summary_rows));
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
        let files =
            self.folder.commit(|name| !name.ends_with(shard::EXTENSION))?;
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
    let build = std::env::current_exe().and_then(std::fs::metadata).map_or(0, |program| program.len());
    format!("{}-{}-{build}", study.fingerprint(), crate::VERSION)
}
