//! Tells the files that Quintain wrote, and nobody has changed, from all others. Each says so itself.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use quintain_lang::Diagnostic;

use super::STATE;
use super::seal::{self, Origin};
use crate::journal::unseal;
use crate::{shard, stored};

/// In any doubt a file is the user's.
pub(super) fn is_ours(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let is_shard = || is_plain_file(&path) && name.ends_with(shard::EXTENSION) && is_whole_shard(&path);
    origin(folder, name).is_some() || is_listed(folder, name) || is_shard()
}

/// Whether a file is ours, and part of the result with this origin.
pub(super) fn is_part_of(result: Option<Origin>, folder: &Path, name: &str) -> bool {
    result.is_some() && origin(folder, name) == result || is_listed(folder, name)
}

pub(super) fn origin(folder: &Path, name: &str) -> Option<Origin> {
    let path = Some(folder.join(name)).filter(|path| is_plain_file(path))?;
    match name.strip_suffix(".parquet") {
        Some(table) => stored::about_if_as_written(folder, table).as_ref().map(Origin::of),
        None => seal::origin(name, &path).ok()?,
    }
}

fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn is_whole_shard(path: &Path) -> bool {
    let is_sound = |line: std::io::Result<String>| line.is_ok_and(|line| unseal(&(line + "\n")).is_some());
    File::open(path).is_ok_and(|file| BufReader::new(file).lines().all(is_sound))
}

/// Release 0.1.0 sealed no figure or document, and kept a list of their checksums instead.
fn is_listed(folder: &Path, name: &str) -> bool {
    #[derive(serde::Deserialize)]
    struct Entry {
        name: String,
        checksum: u32,
    }
    let list = fs::read(folder.join(STATE).join("files")).unwrap_or_default();
    let entries: Vec<Entry> = serde_json::from_slice(&list).unwrap_or_default();
    let matches =
        |checksum| fs::read(folder.join(name)).is_ok_and(|bytes| crc32fast::hash(&bytes) == checksum);
    is_plain_file(&folder.join(name))
        && entries.iter().any(|entry| entry.name == name && matches(entry.checksum))
}

/// A file of the user's that has the name of one of ours, and where it goes.
pub(super) struct Refuge {
    pub(super) from: PathBuf,
    pub(super) to: PathBuf,
}

impl Refuge {
    /// `report.md` becomes `report.yours.md`, or `report.yours-2.md` if that is taken.
    pub(super) fn of(from: PathBuf) -> Self {
        let extension = from.extension().unwrap_or_default().to_string_lossy();
        let numbered = |number: u64| match number {
            1 => from.with_extension(format!("yours.{extension}")),
            _ => from.with_extension(format!("yours-{number}.{extension}")),
        };
        let to = (1..=u64::MAX).map(numbered).find(|path| path.symlink_metadata().is_err());
        Self { to: to.expect("no folder holds every number"), from }
    }

    pub(super) fn warning(&self) -> Diagnostic {
        let (from, to) = (self.from.display(), self.to.display());
        Diagnostic::warning(format!("{from} was edited, or is not Quintain's: it is now {to}"))
            .help("the new file has its old name; delete yours if you do not need it")
    }
}
