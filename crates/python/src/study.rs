//! Running a study, and opening a result folder.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use quintain::python::{self, Destination, Options, Scenario, Workers};

use crate::patience::{briefly, wait_for};
use crate::workers::Pool;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    /// A path, unless `is_json`.
    scenario: PathBuf,
    is_json: bool,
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
    let Request { scenario, is_json, set, fights, seed, exact, threads, folder, report } = request;
    let scenario = if is_json {
        let json = serde_json::from_str(&scenario.to_string_lossy());
        Scenario::Dictionary(json.map_err(|error| PyValueError::new_err(error.to_string()))?)
    } else {
        Scenario::File(scenario)
    };
    let (options, destination) = (Options { set, fights, seed, exact }, Destination { folder, report });
    let (pool, done) = (pool.map(Pool), AtomicU64::new(0));
    let glance = |py: Python| show.call1(py, (f64::from_bits(done.load(Relaxed)),)).map(drop);
    let opened = wait_for(py, threads, glance, |goes_on| {
        let workers = pool.as_ref().map(|pool| pool as &dyn Workers);
        python::run(&scenario, &options, &destination, workers, &|share| {
            done.store(share.to_bits(), Relaxed);
            goes_on()
        })
    })?;
    Ok(Opened { opened, folder: destination.folder })
}

#[pyfunction]
pub(crate) fn load(py: Python, folder: PathBuf) -> PyResult<Opened> {
    Ok(Opened { opened: briefly(py, || python::load(&folder))?, folder })
}

#[pyclass(frozen)]
pub(crate) struct Opened {
    opened: python::Opened,
    folder: PathBuf,
}

/// Each with its name.
type Files = Vec<(String, Vec<u8>)>;

#[pymethods]
impl Opened {
    #[getter]
    fn title(&self) -> &str {
        &self.opened.results.about.title
    }

    #[getter]
    fn tables(&self) -> Vec<PathBuf> {
        self.opened.tables.clone()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.opened.warnings.clone()
    }

    fn findings(&self, py: Python) -> PyResult<Vec<String>> {
        briefly(py, || Ok(python::findings(&self.opened.results)))
    }

    fn figures(&self, py: Python) -> PyResult<(Files, Vec<String>)> {
        let (files, warnings) = briefly(py, || python::figures(&self.opened.results, &self.folder))?;
        Ok((files.into_iter().map(|file| (file.name, file.bytes)).collect(), warnings))
    }
}
