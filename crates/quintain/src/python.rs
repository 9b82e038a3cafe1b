//! All that the Python package uses. It may change in any release.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use quintain_report::File;
pub use quintain_results::{Column, Results};
pub use quintain_study::Options;
use quintain_study::Study;

pub use crate::commands::roll::python::Rolled;
use crate::error::Result;
use crate::output::progress::Bar;
use crate::runner::{self, Plan};
pub use crate::runner::{Destination, Workers, play_task, with_threads};
use crate::stored;

/// Set when we run inside the package, and not as a program of our own.
pub static PACKAGE: OnceLock<Package> = OnceLock::new();

pub struct Package {
    /// The file that this code was loaded from.
    pub library: PathBuf,
    /// Reaches the Dask scheduler at an address, or says why it cannot.
    pub connect: fn(&str) -> Result<Box<dyn Workers>, String>,
}

pub enum Scenario {
    File(PathBuf),
    /// The files that it names are looked for in the current folder.
    Dictionary(serde_json::Value),
}

/// A result folder, as far as findings and figures need it.
pub struct Opened {
    pub results: Results,
    /// The file of every table, however long.
    pub tables: Vec<PathBuf>,
    /// With the expectations that failed.
    pub warnings: Vec<String>,
}

/// Runs under the terminal's progress bar. `goes_on` is told what share is done.
pub fn run(
    scenario: &Scenario,
    options: &Options,
    destination: &Destination,
    workers: Option<&dyn Workers>,
    goes_on: &(dyn Fn(f64) -> bool + Sync),
) -> Result<Opened> {
    let study = match scenario {
        Scenario::File(path) => Study::load(path, options)?,
        Scenario::Dictionary(json) => Study::from_json("scenario", json, Path::new(""), options)?,
    };
    let bar = Bar::new(&study.about().name);
    let plan = workers.map_or(Plan::Whole, Plan::HandedOut);
    let finished = runner::run(&study, options, plan, destination, &|pace| {
        bar.show(pace);
        goes_on(pace.done)
    })?;
    let warnings = study.warnings().iter().chain(&finished.warnings).chain(&finished.failures);
    let is_table = |file: &PathBuf| file.extension() == Some("parquet".as_ref());
    Ok(Opened {
        warnings: warnings.map(ToString::to_string).collect(),
        tables: finished.files.into_iter().filter(is_table).collect(),
        results: finished.results,
    })
}

pub fn load(folder: &Path) -> Result<Opened> {
    let (results, warnings) = stored::load_for_report(folder)?;
    Ok(Opened {
        results,
        tables: stored::table_files(folder)?,
        warnings: warnings.iter().map(ToString::to_string).collect(),
    })
}

pub fn findings(results: &Results) -> Vec<String> {
    quintain_report::findings(results)
}

/// Each figure as PNG and as SVG, and the warnings. A font that has moved is looked for in `folder`.
pub fn figures(results: &Results, folder: &Path) -> Result<(Vec<File>, Vec<String>)> {
    let report = quintain_report::render(results, folder)?;
    Ok((report.files.into_iter().filter(File::is_figure).collect(), report.warnings))
}
