//! What made a set of tables. Every Parquet file carries it.

use serde::{Deserialize, Serialize};

/// Raised only together with a migration for the files already stored.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The release that ran it.
    pub version: String,
    pub kind: Kind,
    /// The scenario file's stem.
    pub name: String,
    pub title: String,
    /// What the designer wants to know, in their words.
    pub question: String,
    pub seed: u64,
    /// The sweep's axes, slowest first. Each is a column of every table that has a row per cell.
    pub axes: Vec<Axis>,
    /// What to call sides a and b. One that the sweep changes is called `side a` or `side b`.
    pub sides: [String; 2],
    /// The names recorded step by step or round by round.
    pub records: Vec<String>,
    /// The scenario's own metrics, each a column of the summary.
    pub metrics: Vec<String>,
    /// Every table that was stored together with this one. Format 1 does not say.
    pub tables: Vec<String>,
    /// Of a comparison: the columns that its rows are about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compared: Vec<crate::ColumnSpec>,
    /// As in `2/8`, if the tables are only that part of a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// The scenario's text.
    pub scenario: String,
    /// `--set` and its kin, as `KEY=VALUE`.
    pub overrides: Vec<String>,
    /// Each module's name and text.
    pub rules: Vec<(String, String)>,
    /// The figures that the scenario asks for. With none, the report chooses its own.
    pub plots: Vec<crate::Plot>,
    /// The look of every figure, from `[report]`.
    pub report: crate::Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Roll,
    Fight,
    Timeline,
    Tournament,
    Tune,
    Worth,
    /// What moved between two runs.
    Diff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The key as the scenario writes it, which is also its column.
    pub name: String,
}
