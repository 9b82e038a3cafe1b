//! Where files and fonts come from: a disk, or memory. Internal to Quintain.
//!
//! Scenarios, rule files, sheets and fonts are all read through [`World`].

mod disk;
mod memory;

use std::io;
use std::path::{Path, PathBuf};

pub use disk::Disk;
pub use memory::Memory;

pub trait World: Send + Sync {
    /// A file's bytes. One of more than `most` fails with [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// The path that leads to a plain file from anywhere, or why there is no such file.
    fn find(&self, path: &Path) -> io::Result<PathBuf>;

    /// The names of what is in a folder, for hints. A huge folder is cut short.
    fn list(&self, folder: &Path) -> Vec<String>;

    fn exists(&self, path: &Path) -> bool {
        self.find(path).is_ok()
    }
}
