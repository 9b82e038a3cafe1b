//! Columns and values as a reader would say them.

use std::collections::BTreeMap;

use quintain_results::{Kind, Plot, Results, Value};

use crate::frame::{Frame, axes};
use crate::numbers::{Unit, capitalised, lowered, written};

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

    /// `knight wins`, or `3 hounds win`.
    pub(crate) fn wins(&self, side: usize) -> String {
        let name = self.side(side);
        let several = name.contains(" and ") || name.starts_with(|first: char| first.is_ascii_digit());
        format!("{name} {}", if several { "win" } else { "wins" })
    }

    /// What a sentence calls a column.
    pub(crate) fn subject(&self, column: &str) -> String {
        let label = self.column(column);
        let is_noun = ["Chance ", "Share ", "Mean ", "Number "].iter().any(|noun| label.starts_with(noun));
        match (column, subject(column)) {
            ("win_a", _) => self.win_rate(),
            ("mean", _) if self.is_chance(column) => "the chance".into(),
            (_, Some(phrase)) if self.chosen(column).is_none() || column == "draw" => phrase.into(),
            _ if is_noun => format!("the {}", lowered(&label)),
            _ if self.is_chance(column) || self.is_metric(column) && self.results.about.is_share(column) => {
                format!("the chance of “{}”", lowered(&label))
            }
            _ if self.is_averaged(column) => format!("the average “{}”", lowered(&label)),
            _ => format!("“{label}”"),
        }
    }

    /// Whether a column is a metric, or the mean of a record that differs from run to run.
    fn is_averaged(&self, column: &str) -> bool {
        let spread = column.strip_suffix("_mean").zip(Frame::of(self.results, "summary"));
        let widest = spread.and_then(|(record, summary)| summary.extremes(&format!("{record}_sd")));
        self.is_metric(column) || widest.is_some_and(|[_, most]| most.1.value > 0.0)
    }

    fn is_metric(&self, column: &str) -> bool {
        self.results.about.metrics.iter().any(|metric| metric == column)
    }

    /// What a sentence calls `win_a`. A label such as "Party wins" names the side.
    fn win_rate(&self) -> String {
        let labelled = self.chosen("win_a").and_then(|label| Some(lowered(label.strip_suffix(" wins")?)));
        let side = self.side(0);
        match labelled.filter(|name| *name != lowered(&side)) {
            Some(name) => win_rate_of(&name),
            None if self.is_axis("fight.a") && !self.is_axis("fight.b") => {
                format!("the win rate against {}", with_article(&self.side(1)))
            }
            None => win_rate_of(&side),
        }
    }

    /// What the scenario calls a column, if it says.
    pub(crate) fn chosen(&self, column: &str) -> Option<String> {
        self.labels.get(column).cloned()
    }

    pub(crate) fn column(&self, column: &str) -> String {
        self.chosen(column).unwrap_or_else(|| capitalised(&self.plain(column)))
    }

    /// As `column`, without a capital unless it starts with somebody's name.
    pub(crate) fn in_sentence(&self, column: &str) -> String {
        let is_named = |label: &str| (0..2).any(|side| label.starts_with(&self.side(side)));
        match self.chosen(column) {
            Some(label) if is_named(&label) => label,
            Some(label) => lowered(&label),
            None if self.record_of(column).is_some() => lowered(&self.plain(column)),
            None => self.plain(column),
        }
    }

    /// The record that a column such as `power_p50` describes, and which figure of it.
    fn record_of<'c>(&self, column: &'c str) -> Option<(&'c str, &'c str)> {
        column
            .rsplit_once('_')
            .filter(|(stem, _)| self.results.about.records.iter().any(|record| record == stem))
    }

    fn plain(&self, column: &str) -> String {
        let about = &self.results.about;
        if let Some((record, figure)) = self.record_of(column) {
            let record = self.column(record);
            return match figure {
                "mean" => record,
                "sd" => format!("{record}, standard deviation"),
                _ => format!("{record}, {}th percentile", figure.trim_start_matches('p')),
            };
        }
        match column {
            "win_a" if self.is_axis("fight.a") && !self.is_axis("fight.b") => {
                format!("win rate against {}", self.side(1))
            }
            "win_a" => self.wins(0),
            "win_b" => self.wins(1),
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
        let shows_percent = |plot: &Plot| {
            let mut drawn = plot.y.iter().chain(&plot.value);
            plot.percent == Some(true)
                && drawn.any(|name| name == column || column.strip_suffix("_mean") == Some(name))
        };
        match column {
            _ if self.is_axis(column) => Unit::Number,
            _ if self.results.about.plots.iter().any(shows_percent) => Unit::Percent,
            _ if self.results.about.is_share(column) => Unit::Percent,
            _ if self.is_metric(column) => Unit::Number,
            "first_strike" | "gain" => Unit::Points,
            _ if self.is_chance(column) => Unit::Percent,
            _ => Unit::Number,
        }
    }

    /// Whether `column` is the mean of something true or false, as its spread shows.
    pub(crate) fn is_chance(&self, column: &str) -> bool {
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

    /// ` (2d8, bonus 1)`, to follow a number in a sentence. Nothing if there is no sweep.
    pub(crate) fn cell(&self, frame: &Frame, row: usize) -> String {
        let swept: Vec<String> = axes(self.results).into_iter().filter(|axis| frame.varies(axis)).collect();
        self.cell_of(&swept, frame, row)
    }

    /// As `cell`, for some of the axes.
    pub(crate) fn cell_of<S: AsRef<str>>(&self, axes: &[S], frame: &Frame, row: usize) -> String {
        if axes.is_empty() { String::new() } else { format!(" ({})", self.case(axes, frame, row)) }
    }

    /// `plate, level 5`. A named choice stands alone, unless it could be taken for another axis's.
    pub(crate) fn case<S: AsRef<str>>(&self, axes: &[S], frame: &Frame, row: usize) -> String {
        let setting = |axis: &str| {
            let value = frame.table.value(axis, row);
            let (name, text) = (self.in_sentence(axis), self.value(&value));
            let others =
                self.results.about.axes.iter().map(|other| &other.name).filter(|other| *other != axis);
            let mut rivals = others
                .filter(|other| !other.starts_with("fight."))
                .map(|other| (other, frame.table.value(other, row)));
            let is_unclear = rivals.any(|(other, theirs)| {
                last_word(other) == last_word(axis) || theirs == value || is_dice(&theirs) && is_dice(&value)
            });
            unbroken(match value {
                Value::Bool(_) => format!("{name}: {text}"),
                Value::Text(_) if axis == "fight.b" => format!("against {text}"),
                Value::Text(_) if text == "none" => format!("no {}", name.trim_end_matches(" rule")),
                Value::Text(_) if !is_unclear => text,
                _ => format!("{name} {text}"),
            })
        };
        let settings: Vec<_> = axes.iter().map(|axis| setting(axis.as_ref())).collect();
        settings.join(
            if settings.iter().any(|setting| setting.contains(",\u{a0}") || setting.contains(", ")) {
                "; "
            } else {
                ", "
            },
        )
    }
}

/// `the rogue`, but `Zoë`, `3 hounds` and `side a` as they are.
pub(crate) fn with_article(name: &str) -> String {
    let is_bare =
        name.starts_with(char::is_lowercase) && !["side ", "the "].iter().any(|own| name.starts_with(own));
    if is_bare { format!("the {name}") } else { name.into() }
}

fn win_rate_of(side: &str) -> String {
    let side = with_article(side);
    match side.contains(" and ")
        || side.ends_with(['s', ')'])
        || side.starts_with(|first: char| first.is_ascii_digit())
    {
        true => format!("the win rate of {side}"),
        false => format!("{side}'s win rate"),
    }
}

/// `weapon` of `rogue.weapon`.
fn last_word(axis: &str) -> &str {
    axis.rsplit('.').next().unwrap_or(axis)
}

fn is_dice(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.trim_start_matches('d').starts_with(|first: char| first.is_ascii_digit()))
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
        "first_strike" => "first-strike gain (points)",
        "first_round_fall" => "a fall in round 1",
        "gain" => "gain (points)",
        "going" => "still going",
        "survival" => "survives",
        _ => return None,
    })
}

/// What a sentence calls one of the usual columns.
fn subject(column: &str) -> Option<&'static str> {
    Some(match column {
        "mean" => "the mean result",
        "sd" => "the standard deviation",
        "median" => "the median",
        "p_zero" => "the chance of a zero",
        "draw" => "the share of draws",
        "timeout" => "the share of fights that run out of time",
        "rounds_mean" => "the mean number of rounds",
        "winner_left" => "the share of health that the winner has left",
        "first_strike" => "the gain from striking first",
        "encounters_won" => "the mean number of encounters won",
        _ => return None,
    })
}
