//! The threads that work is done on.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::error::{Error, Result};

/// Does the work on so many threads, or on one for each core.
pub fn with_threads<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // Rules nest as deeply here as on a main thread, and a waiting thread may take up another cell.
    const STACK_BYTES: usize = 64 << 20;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_BYTES).build();
    pool.map_err(|error| {
        Error::input(format!("cannot start the threads: {error}"), "ask for fewer with --threads")
    })?
    .install(work)
}

/// Waits for work that has nothing to save, such as reading a scenario, only for as long as it is wanted.
pub fn unless_stopped<T: Send + 'static>(
    goes_on: &dyn Fn() -> bool,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (running, ended) = mpsc::channel::<()>();
    let worker = std::thread::spawn(move || {
        let _running = running;
        with_threads(Some(1), work)
    });
    while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
        if !goes_on() {
            return Err(Error::interrupted());
        }
    }
    worker.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
}
