//! A column against the sweep's axes: as lines, bars, a heat map or stacked outcomes.

use std::slice;

use quintain_results::format::{Unit, capitalised};
use quintain_results::{Estimate, PlotKind, Value, format};

use super::cast::{Cast, MAX_SERIES};
use super::request::{Request, interval_note, margin_note};
use crate::error::{ReportError, Result};
use crate::figure::{
    Bar, Bars, Categories, Cells, Chart, Figure, Heat, Legend, Line, Lines, Panel, Scale, Tile,
};
use crate::frame::{Frame, thinned};

pub(super) const MAX_POINTS: usize = 1000;
/// A line through more encounters than this only numbers them.
const MAX_NAMED: usize = 8;
pub(super) const OUTCOMES: [&str; 4] = ["win_a", "win_b", "draw", "timeout"];

/// The unassigned dimensions that hold numbers, the longest first, with their lengths.
pub(super) fn numeric(request: &Request) -> Vec<(String, usize)> {
    let numeric = request.unassigned().into_iter().filter(|column| request.frame.is_numeric(column));
    let mut sized: Vec<_> = numeric.map(|column| (request.frame.levels(&column).len(), column)).collect();
    sized.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    sized.into_iter().map(|(size, column)| (column, size)).collect()
}

/// The kind that suits a plot which does not say.
pub(super) fn suited(request: &Request) -> PlotKind {
    let plot = request.plot;
    let is_measured = |x: &String| {
        let varies = |column: String| request.frame.is_numeric(&column) && request.frame.varies(&column);
        request.frame.column_for(x).is_some_and(varies) && !request.dimensions().contains(x)
    };
    match (&plot.x, &numeric(request)[..]) {
        _ if plot.value.is_some() => PlotKind::Heatmap,
        // What was measured need not differ from row to row, nor come in order, so no line joins it.
        (Some(x), _) if is_measured(x) && !request.unassigned().is_empty() => PlotKind::Scatter,
        (Some(x), _) if request.frame.is_numeric(x) => PlotKind::Line,
        (None, [(_, 3..), ..]) => PlotKind::Line,
        _ => PlotKind::Bar,
    }
}

/// The dimension along the foot or down the side: the plot's own, or the longest of the preferred sort.
fn across(request: &Request, numbers: bool) -> Option<String> {
    let merit =
        |column: &String| (request.frame.is_numeric(column) == numbers, request.frame.levels(column).len());
    request.plot.x.clone().or_else(|| request.unassigned().into_iter().rev().max_by_key(merit))
}

pub(super) fn value_scale(request: &Request, measures: &[String]) -> Scale {
    let unit = request.unit(measures);
    let label = match measures {
        [only] => request.names.column(only),
        _ if unit == Unit::Percent => "Chance".into(),
        _ => request.names.columns(measures),
    };
    let even =
        measures.iter().all(|column| OUTCOMES[..2].contains(&column.as_str())) && unit == Unit::Percent;
    Scale {
        guide: even.then_some(0.5),
        decimals: request.names.decimals(&measures[0]),
        ..request.y_scale(label, unit)
    }
}

fn titled(request: &Request, measures: &[String], by: &[&str], notes: Vec<String>, chart: Chart) -> Figure {
    // "By side a" would add nothing to the names down the side.
    let telling = by
        .iter()
        .filter(|column| by.len() > 1 || **column != "fight.a" || request.names.chosen(column).is_some());
    let by_labels: Vec<_> = telling.map(|column| request.names.in_sentence(column)).collect();
    let (name, title) = (measures.join("-"), request.names.columns(measures));
    let name = if by.is_empty() { name } else { format!("{name}-by-{}", by.join("-and-")) };
    let title =
        if by_labels.is_empty() { title } else { format!("{title}, by {}", format::list(by_labels, "and")) };
    request.figure(&name, title, notes, chart)
}

fn place(levels: &[Value], frame: &Frame, column: &str, row: usize) -> Option<usize> {
    let value = frame.table.value(column, row);
    levels.iter().position(|level| *level == value)
}

fn categories(request: &Request, column: &str, levels: &[Value], label: &Option<String>) -> Categories {
    Categories {
        label: label.clone().unwrap_or_else(|| request.names.column(column)),
        names: request.names_of(column, levels),
    }
}

pub(super) fn lines(request: &Request) -> Result<Figure> {
    let measures = request.measures(&request.plot.y)?;
    let Some(x) = across(request, true) else { return bars(request) };
    let mut cast = Cast::new(request, request.frame.clone(), &[&x], MAX_SERIES / measures.len());
    let named =
        !request.frame.is_numeric(&x) || request.has_foes(&x) && request.frame.levels(&x).len() <= MAX_NAMED;
    let levels = if named { cast.levels(&x, request.limits().rows) } else { Vec::new() };
    if !named {
        cast.order_series();
    }
    let panels = cast.panels(&measures, |series, frame, measure| {
        let at = |row| {
            if named { place(&levels, frame, &x, row).map(|at| at as f64) } else { frame.number(&x, row) }
        };
        let estimates = frame.estimates(measure).into_iter();
        let mut points: Vec<_> =
            estimates.filter_map(|(row, y)| Some((at(row)?, request.shown(y)))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        vec![Line { series, points: thinned(&points, MAX_POINTS), inner: Vec::new() }]
    });
    let y = value_scale(request, &measures);
    let estimates =
        panels.iter().flat_map(|panel| &panel.marks).flat_map(|line| &line.points).map(|point| point.1);
    cast.notes.extend(interval_note("Bands", y.unit, estimates));
    let names = categories(request, &x, &levels, &None).names;
    let x_scale = Scale { names, ..request.x_scale_in(request.names.column(&x), request.names.unit(&x)) };
    let swept = (!named && request.is_swept(&x)).then(|| x.clone());
    let cells = Cells { columns: cast.settings_of(&x, &levels), x: swept, ..cast.cells(&measures) };
    let chart = Lines { x: x_scale, y, legend: cast.legend(&measures), panels, columns: false };
    Ok(Figure { cells, ..titled(request, &measures, &[&x], cast.notes, Chart::Lines(chart)) })
}

pub(super) fn bars(request: &Request) -> Result<Figure> {
    let measures = request.measures(&request.plot.y)?;
    let Some(x) = across(request, false) else {
        let (notes, cells, chart) = side_by_side(request, &measures, value_scale(request, &measures));
        return Ok(Figure { cells, ..titled(request, &measures, &[], notes, chart) });
    };
    let mut cast = Cast::new(request, request.frame.clone(), &[&x], MAX_SERIES / measures.len());
    let levels = cast.levels(&x, request.limits().rows);
    let cells = Cells { rows: cast.settings_of(&x, &levels), ..cast.cells(&measures) };
    let panels = cast.panels(&measures, |series, frame, measure| {
        let bar = |(row, estimate)| {
            Some(Bar {
                category: place(&levels, frame, &x, row)?,
                series,
                estimate: request.shown(estimate),
                note: None,
            })
        };
        frame.estimates(measure).into_iter().filter_map(bar).collect()
    });
    let value = value_scale(request, &measures);
    cast.notes.extend(whisker_note(&panels, value.unit));
    let categories = categories(request, &x, &levels, &request.plot.x_label);
    let chart = Bars { value, categories, legend: cast.legend(&measures), panels, ..Bars::default() };
    Ok(Figure { cells, ..titled(request, &measures, &[&x], cast.notes, Chart::Bars(chart)) })
}

fn whisker_note(panels: &[Panel<Bar>], unit: Unit) -> Option<String> {
    interval_note("Whiskers", unit, panels.iter().flat_map(|panel| &panel.marks).map(|bar| bar.estimate))
}

/// A bar for each measure, when no axis is left to run down the side.
fn side_by_side(request: &Request, measures: &[String], value: Scale) -> (Vec<String>, Cells, Chart) {
    let mut cast = Cast::new(request, request.frame.clone(), &[], MAX_SERIES);
    let legend = cast.legend(&measures[..1]);
    let panels = cast.panels(&measures[..1], |series, frame, _| {
        let bar = |(category, measure): (usize, &String)| {
            let estimate = request.shown(frame.estimates(measure).first()?.1);
            Some(Bar {
                category,
                series: if legend.names.len() > 1 { series } else { category },
                estimate,
                note: None,
            })
        };
        measures.iter().enumerate().filter_map(bar).collect()
    });
    cast.notes.extend(whisker_note(&panels, value.unit));
    let names = measures.iter().map(|measure| request.names.column(measure)).collect();
    let categories = Categories { label: String::new(), names };
    let chart = Bars { value, categories, legend, panels, ..Bars::default() };
    let cells = cast.cells(&measures[..1]);
    (cast.notes, cells, Chart::Bars(chart))
}

pub(super) fn outcomes(request: &Request) -> Result<Figure> {
    let happens = |column: &&str| request.frame.extremes(column).is_some_and(|[_, most]| most.1.value > 0.0);
    let rare = OUTCOMES[2..].iter().copied().filter(happens);
    let measures =
        request.measures(&Vec::from_iter(OUTCOMES[..2].iter().copied().chain(rare).map(String::from)))?;
    let value = Scale {
        range: Some([0.0, 1.0]),
        decimals: request.names.decimals(&measures[0]),
        ..request.y_scale("Share of fights".into(), Unit::Percent)
    };
    let title = "How the fights end".to_owned();
    let Some(x) = across(request, false) else {
        let named =
            request.frame.table.specs().filter(|spec| spec.is_ending()).map(|spec| spec.name.as_str());
        let named = named.filter(happens).map(String::from);
        let (notes, cells, chart) =
            side_by_side(request, &Vec::from_iter(measures.into_iter().chain(named)), value);
        return Ok(Figure { cells, ..request.figure("outcomes", title, notes, chart) });
    };
    let mut cast = Cast::new(request, request.frame.clone(), &[&x], 1);
    cast.without_series();
    let levels = cast.levels(&x, request.limits().rows);
    let cells = Cells { rows: cast.settings_of(&x, &levels), ..cast.cells(&measures) };
    let mut panels = cast.panels(&measures, |series, frame, measure| {
        let bar = |(row, estimate)| {
            Some(Bar { category: place(&levels, frame, &x, row)?, series, estimate, note: None })
        };
        frame.estimates(measure).into_iter().filter_map(bar).collect()
    });
    // Each side's wins grow from its own end of the bar.
    panels.iter_mut().for_each(|panel| panel.marks.sort_by_key(|bar| bar.series == 1));
    let mut legend = Legend { title: String::new(), ..cast.legend(&measures) };
    if let Some(first) = legend.names.first_mut().filter(|_| request.names.chosen("win_a").is_none()) {
        *first = capitalised(&request.names.wins(0));
    }
    let categories = categories(request, &x, &levels, &request.plot.x_label);
    let chart = Chart::Bars(Bars { value, categories, legend, stacked: true, panels, ..Bars::default() });
    Ok(Figure { cells, ..request.figure("outcomes", title, cast.notes, chart) })
}

pub(super) fn heat(request: &Request) -> Result<Figure> {
    let plot = request.plot;
    // `y` is an axis here, but a column to colour by is what the other kinds have taught.
    let (up, coloured): (Vec<String>, Vec<String>) = plot.y.iter().cloned().partition(|name| {
        plot.value.is_some() || request.dimensions().contains(name) || !request.frame.varies(name)
    });
    let measures = request.measures(plot.value.as_ref().map_or(&coloured[..], slice::from_ref))?;
    let mut spare = numeric(request).into_iter().map(|(column, _)| column).collect::<Vec<_>>();
    spare.extend(request.unassigned().into_iter().filter(|column| !request.frame.is_numeric(column)));
    let mut spare = spare.into_iter();
    let (Some(x), Some(y)) =
        (plot.x.clone().or_else(|| spare.next()), up.first().cloned().or_else(|| spare.next()))
    else {
        return Err(ReportError::new(
            "a heat map needs two axes",
            "sweep a second key, or use `kind = \"line\"`",
        ));
    };
    let mut cast = Cast::new(request, request.frame.clone(), &[&x, &y], 1);
    cast.without_series();
    // `sort` orders a side of names, or the rows if both sides are numbers.
    let (limits, has_names) = (request.limits(), !request.frame.is_numeric(&x));
    let mut side = |column: &String, is_sorted: bool, most_names: usize| {
        if !request.frame.is_numeric(column) {
            return cast.levels(column, most_names);
        }
        if is_sorted && !plot.sort.is_empty() {
            return cast.levels(column, limits.across);
        }
        cast.take(slice::from_ref(column), limits.across);
        let mut levels = cast.frame.levels(column);
        if *column == y {
            levels.reverse();
        }
        levels
    };
    let (columns, rows) = (side(&x, false, limits.across), side(&y, !has_names, limits.rows));
    let cells = Cells {
        columns: cast.settings_of(&x, &columns),
        rows: cast.settings_of(&y, &rows),
        ..cast.cells(&measures[..1])
    };
    let panels = cast.panels(&measures[..1], |_, frame, measure| {
        let tile = |(row, estimate): (usize, Estimate)| {
            let (column, row) = (place(&columns, frame, &x, row)?, place(&rows, frame, &y, row)?);
            Some(Tile { column, row, value: estimate.value })
        };
        frame.estimates(measure).into_iter().filter_map(tile).collect()
    });
    let value = Scale { label: request.names.column(&measures[0]), ..value_scale(request, &measures[..1]) };
    let estimates = cast.frame.estimates(&measures[0]).into_iter().map(|(_, estimate)| estimate);
    cast.notes.extend(margin_note(value.unit, estimates));
    let (columns, rows) =
        (categories(request, &x, &columns, &plot.x_label), categories(request, &y, &rows, &plot.y_label));
    let chart = Chart::Heat(Heat { columns, rows, value, panels });
    Ok(Figure { cells, ..titled(request, &measures[..1], &[&x, &y], cast.notes, chart) })
}
