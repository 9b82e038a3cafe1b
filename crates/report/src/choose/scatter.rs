//! One column against another, with a named point for each row.

use quintain_results::Value;

use super::cast::Cast;
use super::metric::value_scale;
use super::request::{Request, interval_note};
use crate::error::Result;
use crate::figure::{Cells, Chart, Figure, Panel, Scatter, Spot};

pub(super) fn figure(request: &Request) -> Result<Figure> {
    let (plot, names) = (request.plot, &request.names);
    let (x, measures) = (request.measures(plot.x.as_slice())?.remove(0), request.measures(&plot.y)?);
    // Whatever has no other part tells the points apart.
    let free = request.unassigned();
    let mut cast =
        Cast::new(request, request.frame.clone(), &Vec::from_iter(free.iter().map(String::as_str)), 1);
    cast.order_series();
    cast.take(&free, request.limits().rows);
    let naming = Vec::from_iter(
        if plot.label.is_empty() { &free } else { &plot.label }
            .iter()
            .filter_map(|name| cast.frame.column_for(name)),
    );
    let name = |row: usize| {
        let part = |column: &String| match cast.frame.table.value(column, row) {
            // Two bare numbers would not say which is which.
            value @ (Value::Int(_) | Value::Real(_)) if naming.len() > 1 => {
                format!("{} {}", names.in_sentence(column), names.value(&value))
            }
            value => names.value(&value),
        };
        naming.iter().map(part).collect::<Vec<_>>().join(", ")
    };
    let spots = cast.panels(&measures, |series, frame, measure| {
        let spot = |(row, y)| {
            let spot = Spot {
                x: frame.number(&x, row)?,
                y: request.shown(y),
                series,
                label: name(row),
                frontier: false,
            };
            Some((spot, cast.settings(&free, row)))
        };
        frame.estimates(measure).into_iter().filter_map(spot).collect()
    });
    let split = |Panel { title, marks }| {
        let (marks, settings) = Vec::into_iter(marks).unzip();
        (Panel { title, marks }, settings)
    };
    let (panels, spots): (Vec<Panel<Spot>>, _) = spots.into_iter().map(split).unzip();
    let cells = Cells { spots, x: request.is_swept(&x).then(|| x.clone()), ..cast.cells(&measures) };

    let y = value_scale(request, &measures);
    let estimates = panels.iter().flat_map(|panel| &panel.marks).map(|spot| spot.y);
    cast.notes.extend(interval_note("Whiskers", y.unit, estimates));
    let title = format!("{} against {}", names.columns(&measures), names.in_sentence(&x));
    let stem = format!("{}-against-{x}", measures.join("-"));
    let along = request.x_scale_in(names.column(&x), names.unit(&x));
    let chart = Scatter { x: along, y, legend: cast.legend(&measures), panels };
    Ok(Figure { cells, ..request.figure(&stem, title, cast.notes, Chart::Scatter(chart)) })
}
