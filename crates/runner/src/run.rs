//! Runs a study into a folder: cells to journal, rows to Parquet, then the report.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use quintain_lang::Diagnostic;
use quintain_results::Results;
use quintain_study::{Options, Study};
use quintain_world::Disk;

use crate::cells::Player;
use crate::error::{Error, Result};
use crate::folder::{Committed, Folder};
use crate::journal::Journal;
use crate::pace::{Observer, Pace};
use crate::shard::{self, Shard};
use crate::store::Store;
use crate::stored::{SUMMARY, StoredTable, file_name};
use crate::workers::Workers;
use crate::{stored, workers};

pub struct Destination {
    pub folder: PathBuf,
    /// Whether to draw figures and write documents besides the tables.
    pub report: bool,
    /// Work that another build has left in the folder is not carried on.
    pub build: Build,
}

/// Tells apart the builds between two releases, which share a version number but need not share their
/// random draws. It is the size of the file that holds this code.
#[derive(Clone, Copy)]
pub struct Build(u64);

impl Build {
    pub fn of_library(file: &Path) -> Self {
        Self(file.metadata().map_or(0, |file| file.len()))
    }

    pub fn of_this_program() -> Self {
        Self::of_library(&std::env::current_exe().unwrap_or_default())
    }
}

/// What a run has left in its folder.
pub struct Finished {
    /// Without the tables that are too long to hold, and perhaps with only the summary's first rows.
    pub results: Results,
    pub summary_rows: usize,
    /// The whole summary, if it is too long to hold.
    pub long_summary: Option<StoredTable>,
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// The expectations that failed.
    pub failures: Vec<Diagnostic>,
    pub pace: Pace,
}

/// What part of a study is played, and where.
#[derive(Clone, Copy)]
pub enum Plan<'a> {
    Whole,
    Shard(Shard),
    /// The whole, by others.
    HandedOut(&'a dyn Workers),
}

/// Runs what earlier runs into the folder have left undone.
pub fn run(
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

pub(crate) struct Run<'a> {
    study: &'a Study,
    share: shard::Share,
    /// The shard to write a file for, if this is not the whole run.
    handed_on: Option<Shard>,
    report: bool,
    folder: Folder,
    pub(crate) journal: Journal,
    /// Opens the name of every journal that is of the same study, release and build.
    journal_prefix: String,
    journal_path: PathBuf,
}

impl<'a> Run<'a> {
    pub(crate) fn begin(study: &'a Study, shard: Shard, destination: &Destination) -> Result<Self> {
        let share = shard.share(study);
        let folder = Folder::open(&destination.folder)?;
        let journal_prefix = format!("{}-{}-{}", study.fingerprint(), crate::VERSION, destination.build.0);
        let journal_path = folder.journal(&format!("{journal_prefix}-{}", share.fights.start));
        let journal = Journal::open(&journal_path, share.fights_per_cell())?;
        Ok(Self {
            study,
            share,
            handed_on: None,
            report: destination.report,
            folder,
            journal,
            journal_prefix,
            journal_path,
        })
    }

    pub(crate) fn finish(mut self, options: &Options, observer: &Observer) -> Result<Finished> {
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
            results.about.shard = Some(shard.to_string());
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
        let is_long = results.tables.get(SUMMARY).is_some_and(|held| held.rows() < summary_rows);
        let long_summary =
            is_long.then(|| StoredTable::at(self.folder.on_stage(&file_name(SUMMARY)))).transpose()?;
        let Committed { files, warnings: more } = self.commit()?;
        warnings.extend(more);
        Ok(Finished {
            results,
            summary_rows,
            long_summary,
            folder: self.folder.path().into(),
            files,
            warnings,
            failures,
            pace,
        })
    }

    fn commit(&mut self) -> Result<Committed> {
        let is_table = |name: &str| name.ends_with(".parquet");
        if self.handed_on.is_some() && stored::holds_a_result(self.folder.path()) {
            self.folder.discard(is_table);
            let mut committed = self.folder.commit(|_| false)?;
            let cause =
                format!("{} holds a finished result, which is left as it is", self.folder.path().display());
            let remedy = "only the .shard file was added: it is all that `quintain merge` needs";
            committed.warnings.push(Diagnostic::warning(cause).help(remedy));
            return Ok(committed);
        }
        let committed = self.folder.commit(|name| self.handed_on.is_none() || is_table(name))?;
        self.folder.forget_journals_but(&self.journal_prefix);
        Ok(committed)
    }
}

/// Writes tables that are all in memory.
pub fn stage_tables(results: &Results, folder: &mut Folder) -> Result<()> {
    Store::new(folder, Default::default(), Vec::new())?.finish(&results.about, &results.tables)
}

/// Draws the figures and documents, and returns the warnings.
pub fn stage_report(results: &Results, folder: &mut Folder) -> Result<Vec<Diagnostic>> {
    let report = quintain_report::render(results, &Disk, folder.path())?;
    report.files.iter().try_for_each(|file| folder.write(&results.about, &file.name, &file.bytes))?;
    Ok(report.warnings.into_iter().map(Diagnostic::warning).collect())
}
