//! `kind = "table"`: the rows and columns that a plot asks for.

use quintain_results::Prominence;

use super::order::sorted;
use super::request::Request;
use crate::error::Result;
use crate::figure::{Chart, Figure};
use crate::listings::{Lister, telling};

pub(super) fn figure(request: &Request) -> Result<Figure> {
    let (plot, names, limits) = (request.plot, &request.names, request.limits());
    let down: Vec<String> = plot.facet.iter().chain(&plot.x).cloned().chain(request.unassigned()).collect();
    let asked: Vec<String> = plot.y.iter().chain(&plot.value).cloned().collect();
    let with_unit = |column: String| {
        let unit = request.unit(std::slice::from_ref(&column));
        (column, unit)
    };
    let lister = Lister {
        names,
        margins: plot.bands != Some(false),
        most_rows: limits.rows,
        most_across: limits.across,
    };
    let (title, listing) = if plot.series.is_empty() || asked.len() > 1 {
        let keys: Vec<String> = down.into_iter().chain(plot.series.clone()).collect();
        let frame = &sorted(request, &request.frame, &keys);
        let column = |name: &String| if frame.has(name) { name.clone() } else { format!("{name}_mean") };
        let measures: Vec<_> = match &asked[..] {
            [] => telling(names, frame, Prominence::Listed)
                .into_iter()
                .filter(|(name, _)| !keys.contains(name))
                .collect(),
            _ => asked.iter().map(column).map(with_unit).collect(),
        };
        (
            if frame.has("character") { "Characters" } else { "Results" }.into(),
            lister.flat(frame, &keys, &measures),
        )
    } else {
        let measure = with_unit(request.measures(&asked)?.remove(0));
        let frame = &sorted(request, &request.frame, &down);
        (names.column(&measure.0), lister.crossed(frame, &down, &plot.series, &measure))
    };
    // A listing's note says only what it leaves out.
    request.omitted.borrow_mut().extend(Some(listing.note.clone()).filter(|note| !note.is_empty()));
    Ok(request.figure(&format!("{title}-table"), title, Vec::new(), Chart::Table(listing)))
}
