//! What a column means. It is said once, where the column is made, and stored with the table.

use serde::{Deserialize, Serialize};

use crate::Type;
use crate::format::Unit;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ColumnSpec {
    pub name: String,
    pub holds: Type,
    pub role: Role,
    pub unit: Unit,
    pub prominence: Prominence,
    /// A column that has one is followed by `NAME_low` and `NAME_high`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
    /// Its heading, if that is not its name. `{a}` and `{b}` stand for the sides, `{a wins}` and `{b wins}`
    /// for the same with the verb that suits them, and `{of}` for `of`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What a sentence calls it, if its label will not do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// The record, ending or other column that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// An axis of the sweep.
    Axis,
    /// Tells apart the rows of one cell.
    Key,
    /// Something that the study found.
    Figure,
    /// The ends of a figure's interval.
    Low,
    High,
    /// How many fights, runs or rolls the row rests on.
    Trials,
    /// Anything else that is said of the row.
    #[default]
    Note,
}

/// Where a reader meets a column without asking for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prominence {
    /// Only in the stored table.
    Stored,
    /// In the report's tables, unless it is 0 throughout.
    #[default]
    Listed,
    /// In the overview too, unless it is 0 or the same throughout.
    Notable,
    /// In both, always. A table's first such figure is the one that the study is about.
    Headline,
}

/// What kind of figure an interval belongs to, which decides how it is widened and printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    /// A count of fights, as a share of those in which it could happen.
    Share,
    /// A mean, or another figure that moves smoothly with the sample.
    Mean,
    /// A percentile, a rank or another figure that moves in steps.
    Steps,
}

impl ColumnSpec {
    pub fn note(name: impl Into<String>, holds: Type) -> Self {
        Self { name: name.into(), holds, ..Self::default() }
    }

    pub fn axis(name: impl Into<String>, holds: Type) -> Self {
        Self { role: Role::Axis, ..Self::note(name, holds) }
    }

    pub fn key(name: impl Into<String>, holds: Type) -> Self {
        Self { role: Role::Key, ..Self::note(name, holds) }
    }

    pub fn trials(name: impl Into<String>) -> Self {
        Self { role: Role::Trials, ..Self::note(name, Type::Int) }.shown(Prominence::Stored)
    }

    pub fn mean(name: impl Into<String>) -> Self {
        Self { role: Role::Figure, interval: Some(Interval::Mean), ..Self::note(name, Type::Real) }
    }

    pub fn share(name: impl Into<String>) -> Self {
        Self { interval: Some(Interval::Share), ..Self::mean(name) }.in_unit(Unit::Percent)
    }

    pub fn steps(name: impl Into<String>, holds: Type) -> Self {
        Self { holds, interval: Some(Interval::Steps), ..Self::mean(name) }
    }

    pub fn in_unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub fn shown(self, prominence: Prominence) -> Self {
        Self { prominence, ..self }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn phrased(self, phrase: impl Into<String>) -> Self {
        Self { phrase: Some(phrase.into()), ..self }
    }

    pub fn about(self, of: impl Into<String>) -> Self {
        Self { of: Some(of.into()), ..self }
    }

    /// Whether it says which row is which.
    pub fn is_key(&self) -> bool {
        matches!(self.role, Role::Axis | Role::Key)
    }

    /// Whether it is the share of fights that a rule ends in some named way.
    pub fn is_ending(&self) -> bool {
        self.role == Role::Figure && self.of.as_ref().is_some_and(|of| self.name == format!("ended_{of}"))
    }

    pub fn is_bound(&self) -> bool {
        matches!(self.role, Role::Low | Role::High)
    }

    /// The column itself, and the ends of its interval if it has one.
    pub fn with_bounds(self) -> Vec<Self> {
        let ends = [(Role::Low, "low"), (Role::High, "high")].into_iter().filter(|_| self.interval.is_some());
        let bounds = ends.map(|(role, end)| {
            let bound = Self { role, ..Self::note(format!("{}_{end}", self.name), self.holds) };
            bound.in_unit(self.unit).shown(Prominence::Stored).about(&self.name)
        });
        [self.clone()].into_iter().chain(bounds).collect()
    }
}
