//! Both ends of `python/quintain/_workers.py`, which talks to the executor.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use quintain_runner::Workers;

use crate::patience::wait_for;

pub(crate) struct Pool(pub(crate) Py<PyAny>);

impl Workers for Pool {
    fn exchange(&self, tasks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String> {
        explained(|py| {
            let answers: Vec<PyBackedBytes> = self.0.call_method1(py, "exchange", (tasks,))?.extract(py)?;
            Ok(answers.iter().map(|answer| answer.to_vec()).collect())
        })
    }

    fn withdraw(&self) {
        // An executor that cannot be reached has no tasks of ours to drop.
        let _ = explained(|py| self.0.call_method0(py, "withdraw"));
    }
}

pub(crate) fn connect(address: &str) -> Result<Box<dyn Workers>, String> {
    let pool =
        explained(|py| Ok(py.import("quintain._workers")?.call_method1("connect", (address,))?.unbind()));
    Ok(Box::new(Pool(pool?)))
}

fn explained<T>(call: impl FnOnce(Python) -> PyResult<T>) -> Result<T, String> {
    Python::attach(|py| {
        call(py).map_err(|error| {
            if error.is_instance_of::<crate::Error>(py) {
                error.value(py).to_string()
            } else {
                error.to_string()
            }
        })
    })
}

/// On one thread, since it is the executor that decides how many tasks run side by side.
#[pyfunction]
pub(crate) fn play_task(py: Python, task: &[u8]) -> PyResult<Vec<u8>> {
    wait_for(py, Some(1), |_| Ok(()), |goes_on| quintain_runner::play_task(task, goes_on))
}
