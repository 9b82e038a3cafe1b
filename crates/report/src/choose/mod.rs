//! From a study's tables to its figures: those it asks for, or those that suit its sweep.

mod automatic;
mod cast;
mod curves;
mod limits;
mod listing;
mod metric;
mod order;
mod ranges;
mod request;
mod scatter;
mod series;
mod timeline;

use quintain_results::{Kind, Look, Plot, PlotKind, Results};

use crate::error::{ReportError, Result};
use crate::figure::{Chart, Figure};
use request::Request;
pub(crate) use request::interval_note;

/// A plot whose table is not at hand is left out, with a warning if the scenario asked for it.
pub(crate) fn figures(results: &Results, warnings: &mut Vec<String>) -> Result<Vec<Figure>> {
    let about = &results.about;
    if about.plots.is_empty() {
        let drawn = automatic::plots(results).into_iter().map(|plot| figure(results, &plot, &about.report));
        let characters =
            crate::tables::characters(results).filter(|_| about.kind == Kind::Fight && about.axes.is_empty());
        let characters =
            characters.map(|listing| Figure::new("characters", "Characters", Chart::Table(listing)));
        return Ok(drawn.filter_map(Result::ok).flatten().chain(characters).collect());
    }
    let mut figures = Vec::new();
    for (place, plot) in about.plots.iter().enumerate() {
        let which = format!("[[plot]] number {}", place + 1);
        let look = plot.look(&about.report);
        let checked = plot.check(&about.report).map_err(ReportError::from);
        match checked.and_then(|()| figure(results, plot, &look)) {
            Ok(Some(figure)) => {
                let warning = |note| {
                    format!("{which} is past the limit of one figure, so split it with `where`. {note}")
                };
                warnings.extend(figure.omitted.iter().map(warning));
                figures.push(Figure { look: Some(look), ..figure });
            }
            Ok(None) => {
                warnings.push(format!("{which} is left out: its table is empty, or too long to draw"))
            }
            Err(error) => return Err(ReportError { message: format!("{which}: {error}"), ..error }),
        }
    }
    Ok(figures)
}

pub(crate) fn figure(results: &Results, plot: &Plot, look: &Look) -> Result<Option<Figure>> {
    let Some(request) = Request::new(results, plot, look)? else { return Ok(None) };
    let over_time = ["step", "round"].iter().any(|&time| {
        request.frame.varies(time) && plot.x.as_deref().is_none_or(|x| x == time) && plot.value.is_none()
    });
    let records = &results.about.records;
    let drawn = match plot.kind {
        Some(kind) => kind,
        None if over_time && !records.is_empty() && plot.y.iter().all(|name| records.contains(name)) => {
            PlotKind::Timeline
        }
        None if request.dimensions().is_empty() && plot.y.is_empty() && request.frame.has("win_a") => {
            PlotKind::Outcomes
        }
        None => metric::suited(&request),
    };
    match drawn {
        PlotKind::Line => metric::lines(&request),
        PlotKind::Bar => metric::bars(&request),
        PlotKind::Heatmap => metric::heat(&request),
        PlotKind::Scatter => scatter::figure(&request),
        PlotKind::Outcomes => metric::outcomes(&request),
        PlotKind::Timeline => timeline::figure(&request),
        PlotKind::Table => listing::figure(&request),
        PlotKind::Exactly | PlotKind::AtLeast | PlotKind::AtMost | PlotKind::StillGoing => {
            curves::figure(&request, drawn)
        }
    }
    .map(Some)
}
