//! The native half of Quintain's Python package. `python/quintain/_native.pyi` gives its types.

mod patience;
mod roll;
mod study;
mod workers;

use pyo3::prelude::*;

pyo3::create_exception!(
    quintain,
    Error,
    pyo3::exceptions::PyException,
    "What the command would have printed. `exit_code` is 2 for bad input, and 3 for a failure to write."
);

fn raised(py: Python, error: &quintain::Error) -> PyErr {
    let exception = Error::new_err(error.to_string().trim_end().to_owned());
    exception.value(py).setattr("exit_code", error.exit_code()).err().unwrap_or(exception)
}

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use quintain::python::{PACKAGE, Package};

    #[pymodule_export]
    use super::{
        Error,
        roll::Rolled,
        study::{Opened, load, run},
        workers::play_task,
    };

    #[pymodule_export]
    const VERSION: &str = quintain::VERSION;

    /// Tells the library which file it is. A module does not know that until it has been imported.
    #[pyfunction]
    fn settle(library: PathBuf) {
        PACKAGE.get_or_init(|| Package { library, connect: super::workers::connect });
    }

    #[pyfunction]
    fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| quintain::command_line(arguments))
    }
}
