//! Columns and values as a reader would say them.

use std::collections::BTreeMap;

use quintain_results::{Kind, Results, Value};

use crate::frame::{Frame, axes};
use crate::numbers::{Unit, capitalised, lowered, written};

/// The columns that hold shares, besides each `ended_NAME`.
const SHARES: [&str; 14] = [
    "win_a",
    "win_b",
    "draw",
    "timeout",
    "winner_left",
    "left_a",
    "left_b",
    "first_wins",
    "first_round_fall",
    "comeback",
    "survival",
    "going",
    "p_zero",
    "score",
];

pub(crate) struct Names<'a> {
    results: &'a Results,
    labels: &'a BTreeMap<String, String>,
}

impl<'a> Names<'a> {
    pub(crate) fn of(results: &'a Results) -> Self {
        Self { results, labels: &results.about.report.labels }
    }

    pub(crate) fn with_labels(results: &'a Results, labels: &'a BTreeMap<String, String>) -> Self {
        Self { results, labels }
    }

    /// Side 0 is a, and 1 is b.
    pub(crate) fn side(&self, side: usize) -> String {
        let (sides, letter) = (&self.results.about.sides, ["a", "b"][side]);
        match self.labels.get(&sides[side]).unwrap_or(&sides[side]) {
            name if name.is_empty() => format!("side {letter}"),
            name if sides[0] == sides[1] => format!("{name} (side {letter})"),
            name => name.clone(),
        }
    }

    /// What a sentence calls `win_a`.
    pub(crate) fn win_rate(&self) -> String {
        match ["fight.a", "fight.b"].map(|side| self.is_axis(side)) {
            [true, false] => format!("the win rate against {}", self.side(1)),
            _ => format!("the win rate of {}", self.side(0)),
        }
    }

    /// What the scenario calls a column, if it says.
    pub(crate) fn chosen(&self, column: &str) -> Option<String> {
        self.labels.get(column).cloned()
    }

    pub(crate) fn column(&self, column: &str) -> String {
        self.chosen(column).unwrap_or_else(|| capitalised(&self.plain(column)))
    }

    fn plain(&self, column: &str) -> String {
        let about = &self.results.about;
        let wins = |side: usize| {
            let name = self.side(side);
            let several = name.contains(" and ") || name.starts_with(|first: char| first.is_ascii_digit());
            format!("{name} {}", if several { "win" } else { "wins" })
        };
        if let Some((record, figure)) =
            column.rsplit_once('_').filter(|split| about.records.iter().any(|r| r == split.0))
        {
            let record = self.column(record);
            return match figure {
                "mean" => record,
                "sd" => format!("{record}, standard deviation"),
                _ => format!("{record}, {}th percentile", figure.trim_start_matches('p')),
            };
        }
        match column {
            "win_a" if self.is_axis("fight.a") => self.win_rate().replacen("the ", "", 1),
            "win_a" => wins(0),
            "win_b" => wins(1),
            "left_a" => format!("health left to {}", self.side(0)),
            "left_b" => format!("health left to {}", self.side(1)),
            "mean" if self.unit(column) == Unit::Percent => "chance".into(),
            _ if column.starts_with("rules.") => format!("{} rule", spaced(&column["rules.".len()..])),
            _ if about.kind == Kind::Timeline && self.is_axis(column) => spaced(self.without_owner(column)),
            _ if column.starts_with("ended_") => format!("ended as {}", spaced(&column["ended_".len()..])),
            _ => phrase(column)
                .map_or_else(|| spaced(column.strip_prefix("fight.").unwrap_or(column)), String::from),
        }
    }

    /// `pace` for `runner.pace`, when the sweep changes nobody but the runner.
    fn without_owner<'n>(&self, axis: &'n str) -> &'n str {
        let owners = self.results.about.axes.iter().filter_map(|axis| Some(axis.name.split_once('.')?.0));
        let mut owners = owners.filter(|&owner| owner != "rules");
        match axis.split_once('.') {
            Some((owner, stat)) if owners.all(|other| other == owner) && !self.is_axis(stat) => stat,
            _ => axis,
        }
    }

    pub(crate) fn is_axis(&self, column: &str) -> bool {
        self.results.about.axes.iter().any(|axis| axis.name == column)
    }

    pub(crate) fn unit(&self, column: &str) -> Unit {
        let about = &self.results.about;
        let own = about.metrics.iter().any(|name| name == column)
            || self.is_axis(column);
        match column {
            _ if own => Unit::Number,
            "first_strike" | "gain" => Unit::Points,
            "p" | "at_least" | "at_most" | "mix" => Unit::Percent,
            _ if SHARES.contains(&column) || column.starts_with("ended_") || self.is_chance(column) => {
                Unit::Percent
            }
            _ => Unit::Number,
        }
    }

    /// Whether `column` is the mean of something true or false, as its spread shows.
    fn is_chance(&self, column: &str) -> bool {
        let Some(stem) = column.strip_suffix("mean") else { return false };
        let holder = self
            .results
            .tables
            .values()
            .filter(|_| column != "rounds_mean")
            .find_map(|table| Some((table, table.column(column)?, table.column(&format!("{stem}sd"))?)));
        let Some((table, means, sds)) = holder else { return false };
        let pairs = || {
            (0..table.rows()).filter_map(|row| Some((row, means.get(row).number()?, sds.get(row).number()?)))
        };
        let binary = |(row, mean, sd): (usize, f64, f64)| {
            let whole = |end: &str| table.number(end, row).is_none_or(|end| end == 0.0 || end == 1.0);
            let ends = self.results.about.kind != Kind::Roll || whole("min") && whole("max");
            ends && (sd * sd - mean * (1.0 - mean)).abs() <= 0.02 * sd * sd + 1e-12
        };
        pairs().all(binary) && pairs().any(|(.., sd)| sd > 0.0)
    }

    pub(crate) fn value(&self, value: &Value) -> String {
        match (self.labels.get(&value.to_string()), value) {
            (Some(label), _) => label.clone(),
            (None, Value::Null) => "–".into(),
            (None, Value::Bool(truth)) => if *truth { "yes" } else { "no" }.into(),
            (None, _) => value.number().map_or_else(|| value.to_string(), written),
        }
    }

    /// `2d8, 1`.
    pub(crate) fn values(&self, key: &[Value]) -> String {
        key.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    /// `Weapon, bonus`.
    pub(crate) fn columns<S: AsRef<str>>(&self, columns: &[S]) -> String {
        joined(columns.iter().map(|column| self.column(column.as_ref())))
    }

    /// `Weapon: 2d8, bonus: 1`, to head a panel.
    pub(crate) fn settings<S: AsRef<str>>(&self, columns: &[S], key: &[Value]) -> String {
        let setting = |(column, value): (&S, &Value)| {
            unbroken(format!("{}: {}", self.column(column.as_ref()), self.value(value)))
        };
        joined(columns.iter().zip(key).map(setting))
    }

    /// ` (weapon = 2d8, bonus = 1)`, to follow a number in a sentence. Nothing if there is no sweep.
    pub(crate) fn cell(&self, frame: &Frame, row: usize) -> String {
        let swept: Vec<String> = axes(self.results).into_iter().filter(|axis| frame.varies(axis)).collect();
        self.cell_of(&swept, frame, row)
    }

    /// As `cell`, for some of the axes.
    pub(crate) fn cell_of<S: AsRef<str>>(&self, axes: &[S], frame: &Frame, row: usize) -> String {
        let setting = |axis: &str| {
            unbroken(format!("{} = {}", lowered(&self.column(axis)), self.value(&frame.table.value(axis, row))))
        };
        let settings: Vec<_> = axes.iter().map(|axis| setting(axis.as_ref())).collect();
        if settings.is_empty() { String::new() } else { format!(" ({})", settings.join(", ")) }
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    let parts = parts.enumerate().map(|(place, part)| if place == 0 { part } else { lowered(&part) });
    parts.collect::<Vec<_>>().join(", ")
}

/// Keeps a short setting on one line.
fn unbroken(setting: String) -> String {
    if setting.chars().count() <= 24 { setting.replace(' ', "\u{a0}") } else { setting }
}

fn spaced(name: &str) -> String {
    name.replace(['_', '.'], " ")
}

fn phrase(column: &str) -> Option<&'static str> {
    Some(match column {
        "fight.a" => "side a",
        "fight.b" => "side b",
        "roll.expression" => "roll",
        "sd" => "standard deviation",
        "min" => "lowest",
        "max" => "highest",
        "p" => "exactly",
        "p_zero" => "chance of zero",
        "value" | "label" => "result",
        "timeout" => "out of time",
        "rounds_mean" => "mean rounds",
        "rounds_sd" => "rounds, standard deviation",
        "rounds_p10" => "rounds, 10th percentile",
        "rounds_p50" => "median rounds",
        "rounds_p90" => "rounds, 90th percentile",
        "winner_left" => "winner's health left",
        "first_wins" => "first to strike wins",
        "first_strike" => "gain from striking first (points)",
        "first_round_fall" => "a fall in round 1",
        "gain" => "gain (points)",
        "going" => "still going",
        "survival" => "survives",
        _ => return None,
    })
}
