//! Ctrl-C as a request to stop, so that finished work can be kept.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C only sets a flag. The second ends the process at once.
pub(crate) fn listen() {
    // This fails only if a handler of ours is already in place.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(quintain_runner::Error::interrupted().exit_code().into());
        }
    });
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
