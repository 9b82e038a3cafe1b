//! The calls that Windows, macOS and network shares answer in ways of their own. Tests stand in for them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

pub(crate) trait System: Send + Sync {
    fn try_lock(&self, file: &File) -> Result<(), TryLockError> {
        file.try_lock()
    }

    fn sync_data(&self, file: &File) -> io::Result<()> {
        file.sync_data()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    /// Waits for the disk, where the file system can.
    fn sync(&self, file: &File) -> io::Result<()> {
        self.sync_data(file).or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
    }
}

pub(crate) struct ThisSystem;

impl System for ThisSystem {}

/// Whether the file system has no such call, as opposed to having failed at it.
pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    // What the standard library leaves unsorted: ENOTTY and ENOTSUP; INVALID_FUNCTION and NOT_SUPPORTED.
    const CODES: &[i32] = if cfg!(target_os = "macos") {
        &[25, 45]
    } else if cfg!(windows) {
        &[1, 50]
    } else {
        &[]
    };
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}
