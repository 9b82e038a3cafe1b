//! The public Rust API: run a scenario, or open a stored result.

use std::fmt;
use std::path::{Path, PathBuf};

use quintain_runner::{self as runner, Build, Destination, Plan, stored};
use quintain_study::{Options, Study};

/// A scenario to run, with the options of `quintain run`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    scenario: PathBuf,
    options: Options,
    threads: Option<usize>,
    report: bool,
}

impl Run {
    /// The scenario in this file, as it is written.
    pub fn new(scenario: impl Into<PathBuf>) -> Self {
        Self { scenario: scenario.into(), options: Options::default(), threads: None, report: true }
    }

    /// Changes one key, as `--set` does.
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.options.set.push(format!("{key}={value}"));
        self
    }

    /// Sets the number of fights in each cell.
    pub fn fights(mut self, fights: u64) -> Self {
        self.options.fights = Some(fights);
        self
    }

    /// Sets the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    /// Whether to solve the fights instead of sampling them. The default is to sample.
    pub fn exact(mut self, exact: bool) -> Self {
        self.options.exact = exact;
        self
    }

    /// Sets the number of threads. The default is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Whether to write figures and reports besides the tables. The default is to write them.
    pub fn report(mut self, report: bool) -> Self {
        self.report = report;
        self
    }

    /// Runs into a folder, carrying on from whatever work is kept there.
    ///
    /// A failed `[[expect]]` is not an error: see [`Outcome::failures`].
    pub fn run(&self, folder: impl Into<PathBuf>) -> Result<Outcome, Error> {
        let destination =
            Destination { folder: folder.into(), report: self.report, build: Build::of_this_program() };
        runner::with_threads(self.threads, || {
            let study = Study::load(&self.scenario, &self.options)?;
            let finished = runner::run(&study, &self.options, Plan::Whole, &destination, &|_| true)?;
            Ok(Outcome {
                warnings: study
                    .warnings()
                    .iter()
                    .chain(&finished.warnings)
                    .map(ToString::to_string)
                    .collect(),
                failures: finished.failures.iter().map(ToString::to_string).collect(),
                files: finished.files,
            })
        })
        .map_err(Error)
    }
}

/// What a run has to say. Its tables are in its folder, for [`Results::load`] or any Parquet reader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Every file written.
    pub files: Vec<PathBuf>,
    /// The warnings, as the command line shows them.
    pub warnings: Vec<String>,
    /// A message for each `[[expect]]` that failed.
    pub failures: Vec<String>,
}

/// The tables of a result folder, in memory.
#[derive(Clone, Debug)]
pub struct Results(quintain_results::Results);

impl Results {
    /// Reads a folder that a run or a merge wrote.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        stored::load(folder.as_ref()).map(Self).map_err(Error)
    }

    /// The table with a row for each cell of the sweep.
    pub fn summary(&self) -> Table<'_> {
        Table(&self.0.tables[stored::SUMMARY])
    }

    /// A table by the stem of its file, such as `distribution`.
    pub fn table(&self, name: &str) -> Option<Table<'_>> {
        self.0.tables.get(name).map(Table)
    }

    /// The report's plain sentences.
    pub fn findings(&self) -> Vec<String> {
        quintain_report::findings(&self.0)
    }
}

/// Named columns of one length.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a>(&'a quintain_results::Table);

impl<'a> Table<'a> {
    /// How many rows there are.
    pub fn rows(self) -> usize {
        self.0.rows()
    }

    /// The names of the columns, in order.
    pub fn columns(self) -> impl Iterator<Item = &'a str> {
        self.0.names()
    }

    /// An entry as a number. `None` for text, a null, or a column or row that does not exist.
    pub fn number(self, column: &str, row: usize) -> Option<f64> {
        (row < self.rows()).then(|| self.0.number(column, row))?
    }

    /// Any entry as text. `None` for a null, or a column or row that does not exist.
    pub fn text(self, column: &str, row: usize) -> Option<String> {
        let value = (row < self.rows()).then(|| self.0.value(column, row))?;
        (value != quintain_results::Value::Null).then(|| value.to_string())
    }
}

/// Why a study was not run or a result not read. `Display` gives the command line's message.
#[derive(Clone, Debug)]
pub struct Error(runner::Error);

impl Error {
    /// What the command exits with: 1 for a failed expectation, 2 for bad input, 3 when something
    /// could not be written, 130 when interrupted.
    pub fn exit_code(&self) -> u8 {
        self.0.exit_code()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
