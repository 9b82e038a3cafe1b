//! One dice expression.

use std::slice;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use quintain_front::roll::{self, Answer, Format, Sampling, View};
use quintain_results::{Column, Look};
use quintain_world::Disk;

use crate::patience::briefly;

#[pyclass(frozen)]
pub(crate) struct Rolled(Answer);

#[pymethods]
impl Rolled {
    #[new]
    fn new(py: Python, expression: &str, seed: u64, rolls: Option<u64>) -> PyResult<Self> {
        briefly(py, || Ok(Answer::to(expression, Sampling { seed, rolls })?)).map(Self)
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.iter().map(ToString::to_string).collect()
    }

    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for (spec, column) in roll::table(slice::from_ref(&self.0)).columns {
            let entries = match column {
                Column::Bool(truths) => PyList::new(py, truths),
                Column::Int(wholes) => PyList::new(py, wholes),
                Column::Real(reals) => PyList::new(py, reals),
                Column::Text(texts) => PyList::new(py, texts.iter().map(Option::as_deref)),
            };
            columns.set_item(&spec.name, entries?)?;
        }
        Ok(columns)
    }

    fn figure(&self, py: Python) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let draw =
            |format| roll::figure(slice::from_ref(&self.0), View::Exactly, format, &Look::default(), &Disk);
        briefly(py, || Ok((draw(Format::Png)?, draw(Format::Svg)?)))
    }
}
