//! Nodes to JSON, for serde to read, and JSON to a scenario's text.

use quintain_lang::Diagnostic;
use serde_json::Value as Json;

use super::{Data, Node};

impl Node {
    pub(crate) fn to_json(&self) -> Json {
        match &self.data {
            Data::Bool(truth) => (*truth).into(),
            Data::Int(whole) => (*whole).into(),
            Data::Real(real) => (*real).into(),
            Data::Text(text) => text.as_ref().into(),
            Data::List(items) => items.iter().map(Node::to_json).collect(),
            Data::Table(fields) => {
                fields.iter().map(|field| (field.name.clone(), field.node.to_json())).collect()
            }
        }
    }
}

/// The scenario that a Python dictionary stands for, so that messages have lines to point at.
pub(crate) fn toml_from_json(json: &Json) -> Result<String, Diagnostic> {
    toml::to_string(json).map_err(|error| {
        Diagnostic::error(format!("this cannot be a scenario: {error}")).help(
            "give a dictionary of numbers, texts, lists and dictionaries, and leave out keys that are None",
        )
    })
}
