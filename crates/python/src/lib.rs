//! The native half of Quintain's Python package. `python/quintain/_native.pyi` gives its types.

mod patience;
mod roll;
mod study;
mod workers;

use std::path::PathBuf;

use pyo3::prelude::*;
use quintain_runner::Build;

pyo3::create_exception!(
    quintain,
    Error,
    pyo3::exceptions::PyException,
    "What the command would have printed. `exit_code` is 2 for bad input, and 3 for a failure to write."
);

fn raised(py: Python, error: &quintain_runner::Error) -> PyErr {
    let exception = Error::new_err(error.to_string().trim_end().to_owned());
    exception.value(py).setattr("exit_code", error.exit_code()).err().unwrap_or(exception)
}

/// The program is Python, and our code is in this module's file.
fn build(py: Python) -> PyResult<Build> {
    let file: PathBuf = py.import("quintain._native")?.getattr("__file__")?.extract()?;
    Ok(Build::of_library(&file))
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use quintain::Host;

    #[pymodule_export]
    use super::{
        Error,
        roll::Rolled,
        study::{Opened, load, run},
        workers::play_task,
    };

    #[pymodule_export]
    const VERSION: &str = quintain::VERSION;

    #[pyfunction]
    fn command_line(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
        let host = Host { build: super::build(py)?, connect: Some(super::workers::connect) };
        Ok(py.detach(|| quintain::command_line(arguments, &host)))
    }
}
