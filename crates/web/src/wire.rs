//! How bytes, tallies, tables and faults cross into JavaScript and back.

use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use quintain_front::Message;
use quintain_lang::Diagnostic;
use quintain_report::ReportError;
use quintain_results::{Results, Tables};
use quintain_study::Stop;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Serialize)]
pub(crate) struct Fault(pub Vec<Message>);

impl Fault {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::error(message.into()).help(help.into()).into()
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::new(format!("the engine could not read a request: {cause}"), "check the numbers that you gave")
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Message::all(&diagnostic))
    }
}

impl From<ReportError> for Fault {
    fn from(error: ReportError) -> Self {
        Self::new(error.message, error.help)
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Fault(fault) => fault.into(),
            Stop::Interrupted => Self::new("the run was stopped", "run it again"),
        }
    }
}

pub(crate) fn messages<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Message> {
    diagnostics.into_iter().flat_map(Message::all).collect()
}

/// The worker turns these into a `Uint8Array`, and back.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bytes {
    #[serde(rename = "base64", serialize_with = "encode", deserialize_with = "decode")]
    pub bytes: Vec<u8>,
}

fn encode<S: Serializer>(bytes: &[u8], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn decode<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// As text that JavaScript only carries, since its numbers would lose the digits past 53 bits.
pub(crate) fn seal(value: &impl Serialize) -> String {
    BASE64_STANDARD.encode(postcard::to_stdvec(value).expect("tallies and tables are plain data"))
}

pub(crate) fn unseal<T: DeserializeOwned>(text: &str) -> Result<T> {
    postcard::from_bytes(&BASE64_STANDARD.decode(text).map_err(Fault::internal)?).map_err(Fault::internal)
}

/// `About` and the columns' specs are JSON, as they are in a Parquet file: they need a format that describes
/// itself. A table's own serial form has only names and values.
pub(crate) fn seal_results(Results { about, tables }: &Results) -> String {
    let specs = Vec::from_iter(tables.values().flat_map(|table| &table.columns).map(|(spec, _)| spec));
    seal(&(serde_json::to_string(&(about, specs)).expect("they are plain data"), tables))
}

pub(crate) fn unseal_results(text: &str) -> Result<Results> {
    let (described, mut tables): (String, Tables) = unseal(text)?;
    let (about, specs): (_, Vec<_>) = serde_json::from_str(&described).map_err(Fault::internal)?;
    for (column, spec) in tables.values_mut().flat_map(|table| &mut table.columns).zip(specs) {
        column.0 = spec;
    }
    Ok(Results { about, tables })
}
