//! This machine's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use crate::World;

const MOST_LISTED: usize = 10_000;

pub struct Disk;

impl World for Disk {
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take((most as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn find(&self, path: &Path) -> io::Result<PathBuf> {
        if fs::metadata(path)?.is_file() {
            path::absolute(path)
        } else {
            Err(io::Error::other("it is not a plain file"))
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.take(MOST_LISTED).map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }
}
