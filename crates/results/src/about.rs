//! What made a set of tables. Every Parquet file carries it.

use serde::{Deserialize, Serialize};

/// Raised only together with a migration for the files already stored.
pub const FORMAT_VERSION: u32 = 1;

/// The columns that hold shares, besides each `ended_NAME`.
const SHARES: &str = "win_a win_b draw timeout winner_left left_a left_b first_wins first_round_fall comeback \
    survival going p_zero p at_least at_most score mix share";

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
    /// Those of the metrics that are true or false of a fight.
    pub conditions: Vec<String>,
    /// Every table that was stored together with this one. Format 1 does not say.
    pub tables: Vec<String>,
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

impl About {
    /// Whether a column holds shares from 0 to 1, which a reader wants as percentages.
    pub fn is_share(&self, column: &str) -> bool {
        let among = |names: &[String]| names.iter().any(|name| name == column);
        if among(&self.metrics) || self.axes.iter().any(|axis| axis.name == column) {
            return among(&self.conditions);
        }
        SHARES.split_whitespace().any(|share| share == column) || column.starts_with("ended_")
    }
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
