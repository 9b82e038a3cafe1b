//! A project's files, and taking them in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use quintain_front::has_extension;
use quintain_study::{read_text, unpack};
use quintain_world::{Memory, World};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::wire::{Bytes, Result};

const BINARY: [&str; 5] = ["xlsx", "xls", "ods", "ttf", "otf"];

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
        let decoded = unpack(&name, bytes)?
            .into_iter()
            .map(|(name, bytes)| Ok((name.clone(), json!(decode(&name, bytes)?))));
        decoded.collect::<Result<Map<_, _>>>().map(Json::Object)
    }
}

fn decode(name: &str, bytes: Vec<u8>) -> Result<Content> {
    if BINARY.iter().any(|kind| has_extension(Path::new(name), kind)) {
        return Ok(Content::Binary(Bytes { bytes }));
    }
    let source = read_text(Arc::new(Memory::from_iter([(name, bytes)])), Path::new(name))?;
    Ok(Content::Text(source.text.clone()))
}
