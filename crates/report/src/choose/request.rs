//! One plot, matched with the table and the rows that it draws.

use std::cell::RefCell;

use quintain_results::format::{Unit, written};
use quintain_results::{Choice, Estimate, Kind, Look, Plot, PlotKind, Results, Role, Value};

use super::limits::{ASKED, CHOSEN, Limits};
use crate::error::{ReportError, Result};
use crate::figure::{Chart, Figure, Scale};
use crate::frame::{Frame, axes};
use crate::names::Names;

pub(super) struct Request<'a> {
    pub results: &'a Results,
    pub plot: &'a Plot,
    pub names: Names<'a>,
    /// The rows that pass the plot's filter.
    pub frame: Frame<'a>,
    /// What it asks for that is past the limits, as sentences.
    pub omitted: RefCell<Vec<String>>,
}

impl<'a> Request<'a> {
    /// `None` if its table was too long to load, or has no rows.
    pub(super) fn new(results: &'a Results, plot: &'a Plot, look: &'a Look) -> Result<Option<Self>> {
        let Some(mut frame) = Frame::of(results, table(results, plot)?) else { return Ok(None) };
        for (key, name) in plot.names() {
            let is_quantity = ["x", "y"].contains(&key)
                && frame.has("quantity")
                && plot.from.as_ref().is_none_or(|from| from == "metrics");
            let summary = Frame::of(results, "summary").filter(|_| key == "sort");
            let is_summarised = summary.is_some_and(|summary| summary.column_for(name).is_some());
            if frame.column_for(name).is_none() && !is_quantity && !is_summarised {
                let known: Vec<_> =
                    frame.table.names().map(String::from).chain(results.about.records.clone()).collect();
                return Err(ReportError::unknown(
                    format!("`{key}` names `{name}`, which it cannot draw"),
                    name,
                    &known,
                ));
            }
        }
        for (column, choices) in &plot.filter {
            let levels = frame.levels(column);
            let level = |choice: &Choice| {
                levels.iter().find(|level| matches(choice, level)).cloned().ok_or_else(|| {
                    let known: Vec<_> = levels.iter().map(Value::to_string).collect();
                    let message = format!("`where` asks for `{column}` to be `{choice}`, which it never is");
                    ReportError::unknown(message, &choice.to_string(), &known)
                })
            };
            frame = frame.keep(column, &choices.iter().map(level).collect::<Result<Vec<_>>>()?);
        }
        if frame.rows.is_empty() {
            return Err(ReportError::new("`where` leaves nothing to draw", "give each of its lists a value"));
        }
        Ok(Some(Self {
            results,
            plot,
            names: Names::with_look(results, look),
            frame,
            omitted: RefCell::default(),
        }))
    }

    /// The columns that still tell rows apart, slowest first.
    pub(super) fn dimensions(&self) -> Vec<String> {
        let mut dimensions = axes(self.results);
        // A side seldom adds anything to a character's name, and an outcome is drawn, not swept.
        let keys = self.frame.table.specs().filter(|spec| spec.role == Role::Key && spec.name != "side");
        dimensions.extend(keys.filter(|_| !self.frame.has("quantity")).map(|spec| spec.name.clone()));
        if self.frame.has("character") && self.frame.groups(&dimensions).len() < self.frame.rows.len() {
            dimensions.push("side".into());
        }
        dimensions.retain(|dimension| self.frame.varies(dimension));
        dimensions
    }

    /// Whether the scenario wrote the plot.
    pub(super) fn is_asked(&self) -> bool {
        !self.results.about.plots.is_empty()
    }

    pub(super) fn limits(&self) -> Limits {
        if self.is_asked() { ASKED } else { CHOSEN }
    }

    pub(super) fn is_swept(&self, column: &str) -> bool {
        self.results.about.axes.iter().any(|axis| axis.name == column)
    }

    /// Whether a column numbers encounters, each of which is against the same foes in every cell.
    pub(super) fn has_foes(&self, column: &str) -> bool {
        let against = self.frame.own("against");
        column == self.frame.own("encounter")
            && self.frame.groups(&[column]).iter().all(|encounter| !encounter.frame.varies(&against))
            && self.frame.varies(&against)
    }

    /// A column's values as they stand along an axis. An encounter is told by its foes.
    pub(super) fn names_of(&self, column: &str, levels: &[Value]) -> Vec<String> {
        let encounters = if self.has_foes(column) {
            self.frame.groups(&[column, &self.frame.own("against")])
        } else {
            Vec::new()
        };
        let name = |level: &Value| match encounters.iter().find(|encounter| encounter.key[0] == *level) {
            Some(encounter) => format!("{}: {}", ordinal(level), self.names.value(&encounter.key[1])),
            None => self.names.value(level),
        };
        levels.iter().map(name).collect()
    }

    /// The dimensions that the plot has given no part to.
    pub(super) fn unassigned(&self) -> Vec<String> {
        let plot = self.plot;
        let assigned = |name: &String| {
            plot.x.iter().chain(&plot.y).chain(&plot.series).chain(&plot.facet).any(|n| n == name)
        };
        self.dimensions().into_iter().filter(|name| !assigned(name)).collect()
    }

    /// The columns for `names`, or the study's main one if there are none.
    pub(super) fn measures(&self, names: &[String]) -> Result<Vec<String>> {
        let mut measures: Vec<String> = names.iter().filter_map(|name| self.frame.column_for(name)).collect();
        if let Some(text) = measures.iter().find(|column| !self.frame.is_numeric(column)) {
            return Err(ReportError::new(
                format!("`{text}` holds names, where numbers are needed"),
                "give it as `x`, `series` or `facet`, and draw a column such as `win_a` or `mean`",
            ));
        }
        if measures.is_empty() {
            let records = self.results.about.records.iter().find_map(|name| self.frame.column_for(name));
            // A study of changes or a tuning draws the win rate unless told otherwise.
            let is_fight = self.results.about.kind == Kind::Fight;
            let wins = self.frame.column_for("win_a").filter(|_| !is_fight);
            measures.extend(records.or(wins).or(self.frame.table.main_figure().map(String::from)));
        }
        match measures.is_empty() {
            true => {
                Err(ReportError::new("it does not say what to draw", "name a column, as in `y = \"win_a\"`"))
            }
            false => Ok(measures),
        }
    }

    pub(super) fn unit(&self, measures: &[String]) -> Unit {
        let units: Vec<Unit> = measures.iter().map(|column| self.names.unit(column)).collect();
        match self.plot.percent {
            Some(true) => Unit::Percent,
            None if units.iter().all(|&unit| unit == units[0]) => units[0],
            _ => Unit::Number,
        }
    }

    pub(super) fn x_scale(&self, label: String) -> Scale {
        self.x_scale_in(label, Unit::Number)
    }

    pub(super) fn x_scale_in(&self, label: String, unit: Unit) -> Scale {
        scale(self.plot.x_label.clone().unwrap_or(label), unit, self.plot.x_range)
    }

    pub(super) fn y_scale(&self, label: String, unit: Unit) -> Scale {
        scale(self.plot.y_label.clone().unwrap_or(label), unit, self.plot.y_range)
    }

    /// With its interval, unless the plot hides them.
    pub(super) fn shown(&self, estimate: Estimate) -> Estimate {
        if self.plot.bands == Some(false) { Estimate::exact(estimate.value) } else { estimate }
    }

    /// The plot's own name and title take the place of these. `notes` make its subtitle.
    pub(super) fn figure(&self, name: &str, title: String, mut notes: Vec<String>, chart: Chart) -> Figure {
        let held: Vec<_> = self.plot.filter.keys().filter(|column| !self.frame.varies(column)).collect();
        let key: Vec<_> =
            held.iter().map(|column| self.frame.table.value(column, self.frame.rows[0])).collect();
        if !held.is_empty() && self.is_asked() {
            notes.insert(0, self.names.settings(&held, &key) + ".");
        }
        let name = self
            .plot
            .name
            .as_deref()
            .or(self.plot.title.as_deref())
            .filter(|own| !own.is_empty())
            .unwrap_or(name);
        Figure {
            subtitle: self.plot.subtitle.clone().unwrap_or_else(|| notes.join(" ")),
            omitted: self.omitted.take(),
            ..Figure::new(name, self.plot.title.clone().unwrap_or(title), chart)
        }
    }
}

/// `2nd`, so that an encounter's number is not taken for a count of its foes.
fn ordinal(number: &Value) -> String {
    let whole = number.number().unwrap_or(0.0) as u64;
    let ending = match (whole % 10, whole % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

fn scale(label: String, unit: Unit, range: Option<[f64; 2]>) -> Scale {
    // A range of percentages is written as shares, but `[0, 100]` can only mean one thing.
    let as_shares = |range: [f64; 2]| range.map(|end| if range[1] > 2.0 { end / unit.factor() } else { end });
    Scale { range: range.map(as_shares), ..Scale::new(label, unit) }
}

/// What the `marks` that show intervals mean, or how small the intervals are if they cannot be seen.
pub(crate) fn interval_note(
    marks: &str,
    unit: Unit,
    estimates: impl Iterator<Item = Estimate>,
) -> Option<String> {
    let estimates: Vec<Estimate> = estimates.collect();
    let start = if marks == "Bands" { estimates.first()?.value } else { 0.0 };
    let (low, high) =
        estimates.iter().fold((start, start), |(low, high), one| (one.low.min(low), one.high.max(high)));
    // A whisker that is shorter than its caps are wide is not drawn.
    let least = (high - low) * if marks == "Bands" { 0.005 } else { 0.0125 };
    match estimates.iter().any(|estimate| estimate.half_width() > least) {
        true => Some(format!("{marks} show 95% intervals.")),
        false => margin_note(unit, estimates.into_iter()),
    }
}

/// The widest margin, rounded up to one digit. `None` if all are exact.
pub(super) fn margin_note(unit: Unit, estimates: impl Iterator<Item = Estimate>) -> Option<String> {
    let widest = estimates.map(|one| (one.high - one.value).max(one.value - one.low)).fold(0.0, f64::max);
    let margin = Some(widest * unit.factor()).filter(|&margin| margin > 1e-9)?;
    let digit = 10f64.powf(margin.log10().floor());
    let points = if unit == Unit::Number { "" } else { " points" };
    Some(format!("95% intervals are within ±{}{points}.", written((margin / digit - 1e-6).ceil() * digit)))
}

fn matches(choice: &Choice, value: &Value) -> bool {
    let wanted = choice.to_string();
    match (wanted.parse::<f64>(), value.number()) {
        (Ok(wanted), Some(number)) => (wanted - number).abs() <= 1e-9 * number.abs(),
        _ => wanted == value.to_string(),
    }
}

fn table<'a>(results: &'a Results, plot: &'a Plot) -> Result<&'a str> {
    use PlotKind::*;
    let about = &results.about;
    let needs =
        |what: &str, help: &str| Err(ReportError::new(format!("this kind of plot needs {what}"), help));
    let is_metric = |name: &String| about.metrics.contains(name) && results.tables.contains_key("metrics");
    match (&plot.from, plot.kind) {
        (Some(name), _) if results.tables.contains_key(name) || name == "distribution" => Ok(name),
        (Some(name), _) => {
            let known: Vec<_> = results.tables.keys().cloned().collect();
            Err(ReportError::unknown(format!("the study has no table `{name}`"), name, &known))
        }
        (None, Some(Outcomes | StillGoing)) if matches!(about.kind, Kind::Roll | Kind::Timeline) => {
            needs("a [fight]", "try `kind = \"at_least\"` or `kind = \"line\"`")
        }
        (None, Some(Timeline)) if about.records.is_empty() => {
            needs("something recorded", "add `record = [\"hp\"]` under [fight] or [timeline]")
        }
        (None, Some(Exactly | AtLeast | AtMost)) if plot.y.iter().chain(&plot.x).any(is_metric) => {
            Ok("metrics")
        }
        (None, Some(Exactly | AtLeast | AtMost | StillGoing)) => Ok("distribution"),
        (None, Some(Timeline)) if about.kind != Kind::Timeline => Ok("rounds"),
        (None, Some(Timeline | Outcomes)) => Ok("summary"),
        (None, _) => {
            let held = |table: &&str| {
                let table = Frame { table: &results.tables[*table], rows: Vec::new() };
                plot.names()
                    .iter()
                    .filter(|(key, name)| *key != "sort" && table.column_for(name).is_some())
                    .count()
            };
            let tables = results.tables.keys().map(String::as_str);
            Ok(tables
                .max_by_key(|table| {
                    (held(table), *table == "summary", !["metrics", "encounters"].contains(table))
                })
                .unwrap_or("summary"))
        }
    }
}
