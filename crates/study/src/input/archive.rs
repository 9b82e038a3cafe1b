//! A project as a zip, which a stranger may have made.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use quintain_lang::Diagnostic;
use quintain_world::{Memory, World};
use zip::ZipArchive;

use crate::input::files::Files;
use crate::limits::{PROJECT_BYTES, PROJECT_FILES};

const KINDS: [&str; 11] = ["toml", "rules", "csv", "tsv", "txt", "json", "xlsx", "xls", "ods", "ttf", "otf"];

fn ends_in(name: &str, kind: &str) -> bool {
    Path::new(name).extension().is_some_and(|found| found.eq_ignore_ascii_case(kind))
}

/// The files of a project among those in a zip, in its order. Any other file stands for itself.
pub fn unpack(name: &str, bytes: Vec<u8>) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    // macOS adds hidden files of the same names to a zip.
    let is_wanted = |name: &str| {
        KINDS.iter().any(|kind| ends_in(name, kind)) && !name.split('/').any(|part| part.starts_with('.'))
    };
    if !ends_in(name, "zip") {
        return Ok(Vec::from_iter(is_wanted(name).then(|| (name.into(), bytes))));
    }
    let damaged = |cause: &dyn Display| {
        Diagnostic::error(format!("`{name}` cannot be unpacked: it is damaged, cut short or locked"))
            .note(format!("the unpacker says: {cause}"))
            .help("get it again, or take its files one by one")
    };
    let too_large = || {
        let limit = format!("{PROJECT_FILES} files and {} MB", PROJECT_BYTES / 1_000_000);
        Diagnostic::error(format!("`{name}` holds too much: the limit is {limit}"))
            .help("zip only the project's own files")
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let (mut files, mut room) = (Vec::new(), PROJECT_BYTES);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let Some(path) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        let path = path.to_string_lossy().replace('\\', "/");
        if !is_wanted(&path) {
            continue;
        }
        // The size that an entry states may be a lie.
        let mut content = Vec::new();
        entry.take(room as u64 + 1).read_to_end(&mut content).map_err(|error| damaged(&error))?;
        room =
            room.checked_sub(content.len()).filter(|_| files.len() < PROJECT_FILES).ok_or_else(too_large)?;
        files.push((path, content));
    }
    Ok(files)
}

/// The files of the first scenario in a zip, which can read nothing outside it. `None` if this is no zip.
pub(crate) fn first_scenario(world: &Arc<dyn World>, zip: &Path) -> Result<Option<Files>, Diagnostic> {
    let shown = zip.to_string_lossy();
    if !ends_in(&shown, "zip") {
        return Ok(None);
    }
    let outside = Files::beside(world.clone(), zip);
    let files = unpack(&shown, outside.bytes(&outside.scenario(), PROJECT_BYTES, None)?)?;
    let Some((scenario, _)) = files.iter().find(|(name, _)| ends_in(name, "toml")) else {
        let fault = Diagnostic::error(format!("there is no scenario in `{shown}`"));
        return Err(fault.help("a project needs a `.toml` file"));
    };
    let scenario = zip.join(scenario);
    let inside = Memory::from_iter(files.into_iter().map(|(name, bytes)| (zip.join(name), bytes)));
    Ok(Some(Files::beside(Arc::new(inside), &scenario)))
}
