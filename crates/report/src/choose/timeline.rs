//! Records step by step, or round by round: the mean, within bands of percentiles.

use quintain_results::Estimate;
use quintain_results::format::lowered;

use super::cast::{Cast, MAX_SERIES};
use super::metric::MAX_POINTS;
use super::request::Request;
use crate::error::Result;
use crate::figure::{Chart, Figure, Line, Lines, Scale};
use crate::frame::thinned;

/// Rounds that fewer fights reach than this are too noisy to draw.
const LEAST_GOING: f64 = 0.01;

pub(super) fn figure(request: &Request) -> Result<Figure> {
    let plot = request.plot;
    let measures =
        request.measures(if plot.y.is_empty() { &request.results.about.records } else { &plot.y })?;
    let time = if request.frame.has("going") && request.frame.has("round") { "round" } else { "step" };
    let frame =
        request.frame.filter(|row| time == "step" || request.frame.number("going", row) >= Some(LEAST_GOING));
    let cut = frame.rows.len() < request.frame.rows.len();
    // Several records read best as the series, with a panel for each cell.
    let room = if measures.len() > 1 && plot.series.is_empty() { 1 } else { MAX_SERIES / measures.len() };
    let mut cast = Cast::new(request, frame, &[time], room);
    cast.order_series();
    let (cells, legend) = (cast.cells(&measures), cast.legend(&measures));
    let unit = request.unit(&measures);
    let is_chance = measures.iter().all(|measure| request.names.is_chance(measure));
    let spans: &[[&str; 2]] = match (plot.bands, legend.names.len()) {
        (Some(false), _) | (None, 7..) => &[],
        _ if is_chance => &[["mean_low", "mean_high"]],
        (_, ..=2) => &[["p5", "p95"], ["p25", "p75"]],
        _ => &[["p25", "p75"]],
    };
    let panels = cast.panels(&measures, |series, frame, measure| {
        let record = measure.strip_suffix("_mean").unwrap_or(measure);
        let span = |place: usize, row: usize| {
            let [low, high] = spans.get(place)?.map(|end| frame.number(&format!("{record}_{end}"), row));
            low.zip(high)
        };
        let mut line = Line { series, ..Line::default() };
        for (row, Estimate { value, .. }) in thinned(&frame.estimates(measure), MAX_POINTS) {
            let (x, (low, high)) =
                (frame.number(time, row).unwrap_or(0.0), span(0, row).unwrap_or((value, value)));
            line.points.push((x, Estimate { value, low, high }));
            line.inner.extend(span(1, row).map(|(low, high)| (x, low, high)));
        }
        vec![line]
    });
    let mut points = panels.iter().flat_map(|panel| &panel.marks).flat_map(|line| &line.points);
    if points.any(|point| !point.1.is_exact()) {
        cast.notes.push(match spans {
            _ if is_chance => "Bands show 95% intervals.".into(),
            [_] => "Lines show the mean, and bands the middle 50%.".into(),
            _ => "Lines show the mean, and bands the middle 50% and 90%.".into(),
        });
    }
    if time == "round" {
        let until = if cut { ", until under 1% are" } else { "" };
        cast.notes.push(format!("Of the fights still going{until}."));
    }
    let (what, when) = (request.names.columns(&measures), request.names.column(time));
    let title = match request.names.chosen(time) {
        Some(_) => format!("{what} over time"),
        None => format!("{what}, by {}", lowered(&when)),
    };
    let name: Vec<_> =
        measures.iter().map(|measure| measure.trim_end_matches("_mean")).chain(["by", time]).collect();
    let y = request.y_scale(if measures.len() > 2 { "Mean".into() } else { what }, unit);
    let band = spans
        .first()
        .filter(|_| !is_chance)
        .map(|span| if span[0] == "p5" { "Middle 90%" } else { "Middle 50%" });
    let y = Scale { band, ..y };
    let chart = Lines { x: request.x_scale(when), y, legend, panels, columns: false };
    Ok(Figure { cells, ..request.figure(&name.join("-"), title, cast.notes, Chart::Lines(chart)) })
}
