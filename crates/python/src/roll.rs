//! One dice expression.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use quintain::python::{self, Column};

use crate::patience::briefly;

#[pyclass(frozen)]
pub(crate) struct Rolled(python::Rolled);

#[pymethods]
impl Rolled {
    #[new]
    fn new(py: Python, expression: &str, seed: u64, rolls: Option<u64>) -> PyResult<Self> {
        briefly(py, || python::Rolled::new(expression, seed, rolls)).map(Self)
    }

    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for (name, column) in self.0.table().columns {
            let entries = match column {
                Column::Bool(truths) => PyList::new(py, truths),
                Column::Int(wholes) => PyList::new(py, wholes),
                Column::Real(reals) => PyList::new(py, reals),
                Column::Text(texts) => PyList::new(py, texts.iter().map(Option::as_deref)),
            };
            columns.set_item(name, entries?)?;
        }
        Ok(columns)
    }

    fn figure(&self, py: Python) -> PyResult<(Vec<u8>, Vec<u8>)> {
        briefly(py, || self.0.figure())
    }
}
