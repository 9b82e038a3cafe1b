//! Finds the files that a command was given, by name or by folder.

use std::fs;
use std::path::{Path, PathBuf};

use quintain_front::has_extension;
use quintain_runner::{Error, Result};

/// TOML files that belong to other tools.
const NOT_SCENARIOS: [&str; 2] = ["Cargo.toml", "pyproject.toml"];

/// The files with one of these extensions, in a folder and those below it, in order of name.
pub(super) fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    collect(folder, extensions, &mut files)?;
    if files.is_empty() {
        let kinds =
            quintain_results::format::list(extensions.iter().map(|extension| format!(".{extension}")), "or");
        let cause = format!("{} holds no {kinds} file", folder.display());
        return Err(Error::input(cause, "name another folder, or start a scenario with `quintain new`"));
    }
    files.sort();
    Ok(files)
}

fn collect(folder: &Path, extensions: &[&str], files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).map_err(|error| Error::read(folder, &error))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name());
        if name.as_encoded_bytes().starts_with(b".") || NOT_SCENARIOS.iter().any(|other| name == *other) {
            continue;
        }
        // Links to folders are not followed, since they can lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&path, extensions, files)?;
        } else if extensions.iter().any(|extension| has_extension(&path, extension)) {
            files.push(path);
        }
    }
    Ok(())
}
