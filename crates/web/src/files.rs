//! A project's files, and taking them out of a zip that a stranger may have made.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use quintain_front::has_extension;
use quintain_study::read_text;
use quintain_world::{Memory, World};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use zip::ZipArchive;

use crate::wire::{Bytes, Fault, Result};

const TEXT: [&str; 6] = ["toml", "rules", "csv", "tsv", "txt", "json"];
const BINARY: [&str; 5] = ["xlsx", "xls", "ods", "ttf", "otf"];
const MOST_FILES: usize = 200;
const MOST_UNPACKED_BYTES: usize = 20_000_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Content {
    Text(String),
    Binary(Bytes),
}

#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Files(pub BTreeMap<String, Content>);

impl Files {
    pub(crate) fn world(&self) -> Arc<dyn World> {
        let bytes = |content: &Content| match content {
            Content::Text(text) => text.as_bytes().to_vec(),
            Content::Binary(binary) => binary.bytes.clone(),
        };
        Arc::new(self.0.iter().map(|(name, content)| (name, bytes(content))).collect::<Memory>())
    }
}

/// The files in a zip, in its order, or else the file itself. Those of other kinds are left out.
#[derive(Deserialize)]
pub(crate) struct Unpack {
    name: String,
    bytes: Bytes,
}

impl Unpack {
    pub(crate) fn answer(self) -> Result<Json> {
        let Self { name, bytes: Bytes { bytes } } = self;
        let mut files = if is_among(&name, &["zip"]) { unzip(&name, &bytes)? } else { vec![(name, bytes)] };
        files.retain(|(name, _)| is_wanted(name));
        let decoded = files.into_iter().map(|(name, bytes)| Ok((name.clone(), json!(decode(&name, bytes)?))));
        decoded.collect::<Result<Map<_, _>>>().map(Json::Object)
    }
}

fn is_among(name: &str, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(Path::new(name), extension))
}

/// macOS adds hidden files of the same names to a zip.
fn is_wanted(name: &str) -> bool {
    (is_among(name, &TEXT) || is_among(name, &BINARY)) && !name.split('/').any(|part| part.starts_with('.'))
}

fn decode(name: &str, bytes: Vec<u8>) -> Result<Content> {
    if is_among(name, &BINARY) {
        return Ok(Content::Binary(Bytes { bytes }));
    }
    let source = read_text(Arc::new(Memory::from_iter([(name, bytes)])), Path::new(name))?;
    Ok(Content::Text(source.text.clone()))
}

fn unzip(name: &str, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let damaged = |cause: &dyn Display| {
        Fault::new(format!("`{name}` cannot be unpacked: {cause}"), "get it again, or bring its files singly")
    };
    let too_large = || {
        let limit = format!("{MOST_FILES} files and {} MB", MOST_UNPACKED_BYTES / 1_000_000);
        Fault::new(
            format!("`{name}` holds too much: the limit is {limit}"),
            "zip only the project's own files",
        )
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let (mut files, mut room) = (Vec::new(), MOST_UNPACKED_BYTES);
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
        room = room.checked_sub(content.len()).filter(|_| files.len() < MOST_FILES).ok_or_else(too_large)?;
        files.push((path, content));
    }
    Ok(files)
}
