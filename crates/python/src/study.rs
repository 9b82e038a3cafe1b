//! Running a study, and opening a result folder.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use quintain_report::File;
use quintain_results::Results;
use quintain_runner::{Bar, Destination, Plan, sealed, stored};
use quintain_study::{Options, Study};
use quintain_world::Disk;

use crate::patience::{briefly, wait_for};
use crate::workers::Pool;

#[derive(FromPyObject)]
enum Scenario {
    File {
        #[pyo3(item)]
        path: PathBuf,
    },
    /// The files that it names are looked for from the current folder.
    Dictionary {
        #[pyo3(item, from_py_with = parse_json)]
        json: serde_json::Value,
    },
}

fn parse_json(text: &Bound<PyAny>) -> PyResult<serde_json::Value> {
    serde_json::from_str(&text.extract::<String>()?).map_err(|error| PyValueError::new_err(error.to_string()))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    scenario: Scenario,
    set: Vec<String>,
    fights: Option<u64>,
    seed: Option<u64>,
    exact: bool,
    threads: Option<usize>,
    folder: PathBuf,
    report: bool,
}

#[pyfunction]
pub(crate) fn run(
    py: Python,
    request: Request,
    pool: Option<Py<PyAny>>,
    show: Py<PyAny>,
) -> PyResult<Opened> {
    let Request { scenario, set, fights, seed, exact, threads, folder, report } = request;
    let options = Options { set, fights, seed, exact };
    let destination = Destination { folder, report, build: crate::build(py)? };
    let (pool, done) = (pool.map(Pool), AtomicU64::new(0));
    let glance = |py: Python| show.call1(py, (f64::from_bits(done.load(Relaxed)),)).map(drop);
    wait_for(py, threads, glance, |goes_on| {
        let changes = options.clone();
        let study = quintain_runner::unless_stopped(goes_on, move || {
            Ok(match &scenario {
                Scenario::File { path } => Study::load(path, &changes)?,
                Scenario::Dictionary { json } => Study::from_json("scenario", json, Path::new(""), &changes)?,
            })
        })?;
        let bar = Bar::new(&study.about().name);
        let plan = pool.as_ref().map_or(Plan::Whole, |pool| Plan::HandedOut(pool));
        let finished = quintain_runner::run(&study, &options, plan, &destination, &|pace| {
            bar.show(pace);
            done.store(pace.done.to_bits(), Relaxed);
            goes_on()
        })?;
        let warnings = study.warnings().iter().chain(&finished.warnings).chain(&finished.failures);
        let is_table = |file: &PathBuf| file.extension() == Some("parquet".as_ref());
        Ok(Opened {
            warnings: warnings.map(ToString::to_string).collect(),
            tables: finished.files.into_iter().filter(is_table).collect(),
            results: finished.results,
            folder: finished.folder,
        })
    })
}

#[pyfunction]
pub(crate) fn load(py: Python, folder: PathBuf) -> PyResult<Opened> {
    briefly(py, || {
        let (results, warnings) = stored::load_for_report(&folder)?;
        let missing =
            stored::check_whole(&folder).err().map(|error| error.to_string().replacen("error", "warning", 1));
        let warnings = warnings.iter().map(ToString::to_string).chain(missing).collect();
        Ok(Opened { results, tables: stored::table_files(&folder)?, warnings, folder })
    })
}

/// A result folder, as far as findings and figures need it.
#[pyclass(frozen)]
pub(crate) struct Opened {
    results: Results,
    /// The file of every table, however long.
    tables: Vec<PathBuf>,
    /// With the expectations that failed.
    warnings: Vec<String>,
    /// Where a font that has moved is looked for.
    folder: PathBuf,
}

/// Each with its name.
type Files = Vec<(String, Vec<u8>)>;

#[pymethods]
impl Opened {
    #[getter]
    fn title(&self) -> &str {
        &self.results.about.title
    }

    #[getter]
    fn tables(&self) -> Vec<PathBuf> {
        self.tables.clone()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn findings(&self, py: Python) -> PyResult<Vec<String>> {
        briefly(py, || Ok(quintain_report::findings(&self.results)))
    }

    fn figures(&self, py: Python) -> PyResult<(Files, Vec<String>)> {
        let report = briefly(py, || Ok(quintain_report::render(&self.results, &Disk, &self.folder)?))?;
        let figures = report.files.into_iter().filter(File::is_figure);
        Ok((
            figures
                .map(|file| (file.name.clone(), sealed(&self.results.about, &file.name, &file.bytes)))
                .collect(),
            report.warnings,
        ))
    }
}
