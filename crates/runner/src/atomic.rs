//! Single files that appear whole or not at all.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Writes a file, in place of any that is there.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = draft(path, bytes).map_err(|error| Error::write(path, &error))?;
    draft.persist(path).map(drop).map_err(|failure| Error::replace(path, &failure.error))
}

/// Writes new files, unless any of them exists already.
pub fn create_all(files: &[(&Path, &str)]) -> Result<()> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Error::input(format!("{} exists already", path.display()), "choose another name"));
    }
    files.iter().try_for_each(|(path, text)| {
        let created =
            draft(path, text.as_bytes()).and_then(|draft| Ok(draft.persist_noclobber(path).map(drop)?));
        created.map_err(|error| Error::write(path, &error))
    })
}

/// The bytes in a temporary file beside `path`, whose folder is made if need be.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| parent != &Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Not `tempfile_in`, whose files only their owner may read.
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}
