//! Long work on threads of its own, while the caller's thread stays free to notice an interrupt.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;
use quintain_runner::{Error, with_threads};

const GLANCE: Duration = Duration::from_millis(50);

/// Does the work without the GIL, and calls `glance` now and then. An exception from that or from a
/// signal's handler tells the work not to go on, and is raised when it has stopped.
pub(crate) fn wait_for<T: Send>(
    py: Python,
    threads: Option<usize>,
    glance: impl Fn(Python) -> PyResult<()> + Send,
    work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let stopped = &AtomicBool::new(false);
    let outcome = py.detach(move || {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _running = running;
                with_threads(threads, || work(&|| !stopped.load(Relaxed)))
            });
            while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals().and_then(|()| glance(py)))
                    .inspect_err(|_| stopped.store(true, Relaxed))?;
            }
            PyResult::Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })?;
    outcome.map_err(|error| crate::raised(py, &error))
}

/// The same for work that a limit keeps short, and that cannot be stopped.
pub(crate) fn briefly<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    py.detach(|| with_threads(None, work)).map_err(|error| crate::raised(py, &error))
}
