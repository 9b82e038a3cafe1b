//! A scenario as a tree of values that remember where they were written.

mod ends;
mod json;
mod node;
mod origin;
mod parse;
mod typography;

pub(crate) use json::toml_from_json;
pub(crate) use node::{Data, Field, Node, SETTINGS};
pub(crate) use origin::SheetCell;
pub(crate) use parse::{parse_document, parse_value};
