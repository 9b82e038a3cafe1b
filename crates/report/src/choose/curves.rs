//! Probability curves: the chance of exactly, at least or at most each value.

use quintain_results::format::{Unit, lowered, written};
use quintain_results::{Estimate, Kind, PlotKind, Value};

use super::cast::{Cast, MAX_SERIES};
use super::metric::MAX_POINTS;
use super::order::sorted;
use super::ranges::Ranges;
use super::request::{Request, interval_note};
use crate::error::{ReportError, Result};
use crate::figure::{Bar, Bars, Categories, Chart, Figure, Line, Lines, Scale};
use crate::frame::{Frame, thinned};

/// A long tail is cut where less than this is left in every curve.
const TAIL: f64 = 0.001;
/// A distribution with no more values than this is shown whole.
const SHORT: usize = 41;

/// Values, rising, each with a chance.
type Outcomes = Vec<(f64, Estimate)>;

pub(super) fn figure(request: &Request, kind: PlotKind) -> Result<Figure> {
    let (frame, quantity) = quantity(request, kind)?;
    let mut cast = Cast::new(request, frame, &[], MAX_SERIES);
    let about = &request.results.about;
    if about.kind == Kind::Roll
        && request.plot.title.is_none()
        && !about.title.is_empty()
        && about.title != about.name
    {
        cast.notes.insert(
            0,
            format!("{}{}", about.title, if about.title.ends_with(['.', '?', '!']) { "" } else { "." }),
        );
    }
    let is_labelled = |&row: &usize| cast.frame.number("value", row).is_none();
    if cast.frame.rows.iter().any(is_labelled) {
        return Ok(labels(request, cast));
    }

    cast.order_series();
    let chance = ["p".to_owned()];
    let cells = cast.cells(&chance);
    let outcomes = |frame: &Frame, column: &str| -> Outcomes {
        let defined = frame.estimates(column).into_iter();
        defined
            .filter_map(|(row, chance)| Some((frame.number("value", row)?, request.shown(chance))))
            .collect()
    };
    let exact = cast.panels(&chance, |_, frame, _| vec![outcomes(frame, "p")]);
    let exact: Vec<Outcomes> = exact.into_iter().flat_map(|panel| panel.marks).collect();
    let (mut values, trimmed) = shared_values(&exact, request.plot.x_range);
    let whole_scale = request.plot.x_range.is_some() || request.plot.y_range.is_some();
    if let Some(spike) = spike_at_zero(&exact).filter(|_| kind == PlotKind::Exactly && !whole_scale) {
        values.retain(|&value| value != 0.0);
        cast.notes
            .push(format!("The chance of 0, which reaches {}, is left off.", Unit::Percent.show(spike)));
    }
    let is_metric = about.metrics.contains(&quantity) && kind != PlotKind::StillGoing;
    let unit = if is_metric { request.unit(std::slice::from_ref(&quantity)) } else { Unit::Number };
    let ranges = Ranges::of(&values).filter(|_| is_metric && kind == PlotKind::Exactly);
    if let Some(Ranges { width, .. }) = ranges {
        let points = if unit == Unit::Number { "" } else { " points" };
        cast.notes
            .push(format!("Values are gathered in ranges of {}{points}.", written(width * unit.factor())));
    }
    let column = match kind {
        PlotKind::Exactly => "p",
        PlotKind::AtMost => "at_most",
        _ => "at_least",
    };
    let panels = cast.panels(&chance, |series, frame, _| {
        let points = curve(&outcomes(frame, column), &values, kind);
        let points =
            ranges.as_ref().map_or_else(|| thinned(&points, MAX_POINTS), |ranges| ranges.gather(&points));
        vec![Line { series, points, inner: Vec::new() }]
    });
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
        _ if is_metric => ("exactly", format!("{what}: the chance of each value"), "Share of fights"),
        (_, "rounds") => ("fight-length", "How long the fights last".into(), "Share of fights"),
        _ => ("exactly", format!("Spread of {} at the end", lowered(&what)), "Chance"),
    };
    if trimmed && kind == PlotKind::Exactly {
        cast.notes.push("Tails that hold under 0.1% are left off.".into());
    }
    let x = request
        .x_scale_in(if kind == PlotKind::StillGoing { request.names.column("round") } else { what }, unit);
    let mut y = request.y_scale(y_label.into(), Unit::Percent);
    y.decimals = request.names.decimals("p").or(is_metric.then_some(1));
    if kind != PlotKind::Exactly {
        y.range = y.range.or(Some([0.0, 1.0]));
    }
    let legend = cast.legend(&chance);
    let columns = kind == PlotKind::Exactly && legend.names.len() == 1;
    let timeouts = Frame::of(request.results, "summary").and_then(|summary| summary.extremes("timeout"));
    if name == "fight-length" && timeouts.is_some_and(|[_, most]| most.1.value >= TAIL) {
        cast.notes.push("The last round includes the fights that run out of time.".into());
    }
    let chances =
        panels.iter().flat_map(|panel| &panel.marks).flat_map(|line| &line.points).map(|point| point.1);
    cast.notes.extend(interval_note(if columns { "Whiskers" } else { "Bands" }, Unit::Percent, chances));
    let name = if is_metric { &format!("{quantity}-{name}") } else { name };
    let chart = Chart::Lines(Lines { x, y, legend, panels, columns });
    Ok(Figure { cells, ..request.figure(name, title, cast.notes, chart) })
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
fn shared_values(curves: &[Outcomes], range: Option<[f64; 2]>) -> (Vec<f64>, bool) {
    let mut values: Vec<f64> = curves.iter().flatten().map(|point| point.0).collect();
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
    let low = curves.iter().filter_map(|curve| edge(curve.iter())).fold(last, f64::min);
    let high = curves.iter().filter_map(|curve| edge(curve.iter().rev())).fold(first, f64::max);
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

/// The chance of nothing, if among several curves it would squash the rest, as a miss does to damage.
fn spike_at_zero(curves: &[Outcomes]) -> Option<f64> {
    let highest = |zero: bool| {
        let chances = curves.iter().flatten().filter(|(value, _)| (*value == 0.0) == zero);
        chances.map(|(_, chance)| chance.value).fold(0.0, f64::max)
    };
    let from_zero = curves.iter().flatten().all(|(value, _)| *value >= 0.0);
    let long = curves.len() > 1 && curves.iter().any(|curve| curve.len() > 6);
    (from_zero && long && highest(true) > 2.5 * highest(false)).then(|| highest(true))
}

/// A curve's chance at each of `values`, which include some that it never comes to.
fn curve(outcomes: &Outcomes, values: &[f64], kind: PlotKind) -> Outcomes {
    let whole = values.iter().all(|value| *value == value.round());
    let point = |&value: &f64| {
        let next = outcomes.partition_point(|outcome| outcome.0 < value);
        let outcome = match kind {
            _ if outcomes.get(next).is_some_and(|outcome| outcome.0 == value) => outcomes.get(next),
            PlotKind::Exactly if whole && (1..outcomes.len()).contains(&next) => None,
            PlotKind::Exactly => return None,
            PlotKind::AtMost => outcomes[..next].last(),
            _ => outcomes.get(next),
        };
        Some((value, outcome.map_or(Estimate::exact(0.0), |outcome| outcome.1)))
    };
    values.iter().filter_map(point).collect()
}

/// Results that are words have no order to accumulate in, so each gets a bar.
fn labels(request: &Request, mut cast: Cast) -> Figure {
    let mut results = sorted(request, &cast.frame, &["label", "value"]).groups(&["label", "value"]);
    let (most, cells) = (request.limits().rows, cast.cells(&["p".into()]));
    if results.len() > most {
        let total = |frame: &Frame| frame.estimates("p").iter().map(|(_, p)| p.value).sum::<f64>();
        results.sort_by(|a, b| total(&b.frame).total_cmp(&total(&a.frame)));
        cast.notes.push(format!("Shows the {most} likeliest of {} results.", results.len()));
        request.omitted.borrow_mut().extend(cast.notes.last().cloned());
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
        value: Scale {
            decimals: request.names.decimals("p"),
            ..request.y_scale("Chance".into(), Unit::Percent)
        },
        categories: Categories {
            label: request.plot.x_label.clone().unwrap_or_default(),
            names: results.iter().map(|result| name(&result.key)).collect(),
        },
        legend: cast.legend(&["p".into()]),
        panels,
        ..Bars::default()
    };
    Figure {
        cells,
        ..request.figure("exactly", "Chance of each result".into(), cast.notes, Chart::Bars(chart))
    }
}
