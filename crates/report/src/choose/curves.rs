//! Probability curves: the chance of exactly, at least or at most each value.

use quintain_results::{Estimate, Kind, PlotKind, Value};

use super::cast::{Cast, MAX_SERIES};
use super::metric::MAX_POINTS;
use super::request::Request;
use crate::error::{ReportError, Result};
use crate::figure::{Bar, Bars, Categories, Chart, Figure, Line, Lines, Panel};
use crate::frame::{Frame, thinned};
use crate::numbers::{Unit, lowered};

/// A long tail is cut where less than this is left in every curve.
const TAIL: f64 = 0.001;
/// A distribution with no more values than this is shown whole.
const SHORT: usize = 41;
const MAX_LABELS: usize = 30;

pub(super) fn figure(request: &Request, kind: PlotKind) -> Result<Figure> {
    let (frame, quantity) = quantity(request, kind)?;
    let mut cast = Cast::new(request, frame, &[], MAX_SERIES);
    let about = &request.results.about;
    if about.kind == Kind::Roll && request.plot.title.is_none() && !about.title.is_empty() {
        cast.notes.insert(
            0,
            format!("{}{}", about.title, if about.title.ends_with(['.', '?', '!']) { "" } else { "." }),
        );
    }
    let is_labelled = |&row: &usize| cast.frame.number("value", row).is_none();
    if cast.frame.rows.iter().any(is_labelled) {
        return Ok(labels(request, cast));
    }

    let chance = ["p".to_owned()];
    let mut panels = cast.panels(&chance, |series, frame, _| {
        let outcomes = frame.estimates("p").into_iter();
        let points =
            outcomes.filter_map(|(row, p)| Some((frame.number("value", row)?, request.shown(p)))).collect();
        vec![Line { series, points, inner: Vec::new() }]
    });
    let (values, trimmed) = shared_values(&panels, request.plot.x_range);
    for line in panels.iter_mut().flat_map(|panel| &mut panel.marks) {
        line.points = thinned(&curve(&line.points, &values, kind), MAX_POINTS);
    }
    let what = request.names.column(&quantity);
    let (name, title, y_label) = match (kind, quantity.as_str()) {
        (PlotKind::StillGoing, _) => {
            ("still-going", "Fights still going, by round".into(), "Reach this round")
        }
        (PlotKind::AtLeast, "value") => {
            ("at-least", "Chance of each result or more".into(), "Chance of at least")
        }
        (PlotKind::AtMost, "value") => {
            ("at-most", "Chance of each result or less".into(), "Chance of at most")
        }
        (_, "value") => ("exactly", "Chance of each result".into(), "Chance"),
        (PlotKind::AtLeast, _) => ("at-least", format!("{what}: this or more"), "Chance of at least"),
        (PlotKind::AtMost, _) => ("at-most", format!("{what}: this or less"), "Chance of at most"),
        (_, "rounds") => ("fight-length", "How long the fights last".into(), "Share of fights"),
        _ => ("exactly", format!("Spread of {} at the end", lowered(&what)), "Chance"),
    };
    if trimmed && kind == PlotKind::Exactly {
        cast.notes.push("Tails that hold under 0.1% are left off.".into());
    }
    let x = request.x_scale(if kind == PlotKind::StillGoing { request.names.column("round") } else { what });
    let mut y = request.y_scale(y_label.into(), Unit::Percent);
    if kind != PlotKind::Exactly {
        y.range = y.range.or(Some([0.0, 1.0]));
    }
    let legend = cast.legend(&chance);
    let columns = kind == PlotKind::Exactly && legend.names.len() == 1;
    Ok(request.figure(name, title, cast.notes, Chart::Lines(Lines { x, y, legend, panels, columns })))
}

/// The rows of the one quantity that the plot draws, and its name.
fn quantity<'a>(request: &Request<'a>, kind: PlotKind) -> Result<(Frame<'a>, String)> {
    let known: Vec<String> = request.frame.levels("quantity").iter().map(Value::to_string).collect();
    let asked = request
        .plot
        .y
        .iter()
        .chain(&request.plot.x)
        .find(|name| known.contains(name) || !request.frame.has(name));
    let name = match asked.map(String::as_str).or(known.first().map(String::as_str)) {
        _ if kind == PlotKind::StillGoing => "rounds",
        name => name.unwrap_or("value"),
    };
    if !known.iter().any(|quantity| quantity == name) {
        return Err(ReportError::unknown(format!("the study has no distribution of `{name}`"), name, &known));
    }
    Ok((request.frame.keep("quantity", &[name.into()]), name.into()))
}

/// Every value of any curve, less the long tails, and whether any were cut.
fn shared_values(panels: &[Panel<Line>], range: Option<[f64; 2]>) -> (Vec<f64>, bool) {
    let lines = || panels.iter().flat_map(|panel| &panel.marks);
    let mut values: Vec<f64> = lines().flat_map(|line| &line.points).map(|point| point.0).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let (Some(&first), Some(&last)) = (values.first(), values.last()) else { return (values, false) };
    // Whole numbers that cannot come up are drawn at zero, in the strides that the rest keep to.
    if values.iter().all(|value| *value == value.round()) && last - first <= MAX_POINTS as f64 {
        let stride = values.iter().fold(0, |stride, value| gcd(stride, (value - first) as u32)).max(1);
        values = (0..=(last - first) as u32)
            .step_by(stride as usize)
            .map(|step| first + f64::from(step))
            .collect();
    }
    let low = lines().filter_map(|line| edge(line.points.iter())).fold(last, f64::min);
    let high = lines().filter_map(|line| edge(line.points.iter().rev())).fold(first, f64::max);
    let all = values.len();
    if range.is_none() && (all > SHORT || last - first > 1.5 * (high - low) && all > 20) {
        // A short stub at the start is kept, so that the axis begins where the values do.
        let low = if low - first < (high - low) * 0.15 { first } else { low };
        values.retain(|value| (low..=high).contains(value));
    }
    let trimmed = values.len() < all;
    (values, trimmed)
}

/// The first value past the tail.
fn edge<'a>(mut outcomes: impl Iterator<Item = &'a (f64, Estimate)>) -> Option<f64> {
    let mut passed = 0.0;
    outcomes.find_map(|(value, p)| {
        passed += p.value;
        (passed >= TAIL).then_some(*value)
    })
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// `outcomes` and `values` both rise.
fn curve(outcomes: &[(f64, Estimate)], values: &[f64], kind: PlotKind) -> Vec<(f64, Estimate)> {
    let (Some(first), Some(last)) = (outcomes.first(), outcomes.last()) else { return Vec::new() };
    let sums = outcomes.iter().scan(0.0, |sum, (_, p)| {
        *sum += p.value;
        Some(*sum)
    });
    let below: Vec<f64> = [0.0].into_iter().chain(sums).collect();
    let whole = values.iter().all(|value| *value == value.round());
    let point = |&value: &f64| {
        let (under, through) =
            (outcomes.partition_point(|o| o.0 < value), outcomes.partition_point(|o| o.0 <= value));
        let chance = match kind {
            PlotKind::Exactly if through > under => outcomes[under].1,
            PlotKind::Exactly if whole && (first.0..=last.0).contains(&value) => Estimate::exact(0.0),
            PlotKind::Exactly => return None,
            PlotKind::AtMost => Estimate::exact(below[through].min(1.0)),
            _ => Estimate::exact((below[outcomes.len()] - below[under]).clamp(0.0, 1.0)),
        };
        Some((value, chance))
    };
    values.iter().filter_map(point).collect()
}

/// Results that are words have no order to accumulate in, so each gets a bar.
fn labels(request: &Request, mut cast: Cast) -> Figure {
    let frame = &cast.frame;
    let mut results = frame.groups(&["label", "value"]);
    let most = (120 / cast.legend(&["p".into()]).names.len().max(1)).min(MAX_LABELS);
    if results.len() > most {
        let total = |frame: &Frame| frame.estimates("p").iter().map(|(_, p)| p.value).sum::<f64>();
        results.sort_by(|a, b| total(&b.frame).total_cmp(&total(&a.frame)));
        cast.notes.push(format!("Shows the {most} likeliest of {} results.", results.len()));
        results.truncate(most);
    }
    let panels = cast.panels(&["p".into()], |series, frame, _| {
        let bar = |(row, p): (usize, Estimate)| {
            let category = results.iter().position(|result| result.frame.rows.binary_search(&row).is_ok())?;
            Some(Bar { category, series, estimate: request.shown(p), note: None })
        };
        frame.estimates("p").into_iter().filter_map(bar).collect()
    });
    let name = |key: &[Value]| {
        request.names.value(key.iter().find(|part| **part != Value::Null).unwrap_or(&Value::Null))
    };
    let chart = Bars {
        value: request.y_scale("Chance".into(), Unit::Percent),
        categories: Categories {
            label: request.plot.x_label.clone().unwrap_or_default(),
            names: results.iter().map(|result| name(&result.key)).collect(),
        },
        legend: cast.legend(&["p".into()]),
        stacked: false,
        panels,
    };
    request.figure("exactly", "Chance of each result".into(), cast.notes, Chart::Bars(chart))
}
