//! Labelled points, with a line along their frontier.

use super::elements::{Dot, Whisker};
use super::extent::Extent;
use super::naming::{MOST_NAMED, Names, RADIUS};
use super::page::Page;
use super::panels::{Spread, graphs};
use super::theme::Stroke;
use crate::draw::canvas::text::{LEADING, VALUE, most};
use crate::draw::canvas::{Brush, MUTED, Pen, Point, Rect, coordinate};
use crate::figure::{Datum, Scatter, Spot};

/// A panel grows to this many times the area of its names.
const ROOM_FOR_NAMES: f64 = 7.0;

pub(super) fn draw(page: &mut Page, scatter: &Scatter) -> Option<()> {
    let (fonts, theme) = (page.fonts.clone(), page.theme);
    page.legend(&scatter.legend, 7.0, |page, series, key| {
        let dot = Dot { at: coordinate(key.centre()), radius: RADIUS, stroke: Stroke::of(theme, series) };
        page.draw(Brush::default(), &dot)
    })?;
    let spots = || scatter.panels.iter().flat_map(|panel| &panel.marks);
    let x = padded(Extent::of(spots().map(|spot| spot.x).chain(scatter.x.shared())));
    let y = Extent::of(spots().flat_map(|spot| [spot.y.low, spot.y.high]).chain(scatter.y.shared()));
    let y = y.capped(&scatter.y, spots().map(|spot| spot.y.value)).grounded(scatter.y.guide);
    let has_frontier = spots().any(|spot| spot.frontier);
    let area = |spot: &Spot| fonts.line(&spot.label, VALUE).width() * VALUE.size * LEADING;
    let text = most(
        scatter
            .panels
            .iter()
            .filter(|panel| panel.marks.len() <= MOST_NAMED)
            .map(|panel| panel.marks.iter().map(area).sum::<f64>()),
    );
    let least_area = if has_frontier { 0.0 } else { text * ROOM_FOR_NAMES };
    let spread = Spread { x: (&scatter.x, x), y: (&scatter.y, y), x_values: &[], least_area };
    let mut unnamed = 0;

    for (place, (panel, mut graph)) in
        scatter.panels.iter().zip(graphs(page, &spread, &scatter.panels)?).enumerate()
    {
        let mut spots: Vec<&Spot> = Vec::new();
        for (row, spot) in panel.marks.iter().enumerate().filter(|(_, spot)| graph.holds(spot.at())) {
            let at = graph.at(spot.at());
            let datum = Datum { panel: place, series: spot.series, x: spot.x, row, estimate: spot.y };
            graph.target(Rect::between(at, at), datum);
            spots.push(spot);
        }
        spots.sort_by(|a, b| b.frontier.cmp(&a.frontier).then(a.x.total_cmp(&b.x)));
        let frontier: Vec<Point> = spots.iter().filter(|spot| spot.frontier).map(|spot| spot.at()).collect();
        let mut names = Names::new(&graph, &spots, &frontier);
        graph.line(frontier, Stroke::of(theme, 0).pen)?;
        for spot in spots.iter().rev() {
            let mut stroke = Stroke::of(theme, spot.series);
            if has_frontier && !spot.frontier {
                stroke = Stroke { pen: Pen::solid(MUTED, 0.6), hollow: true, ..stroke };
            }
            let ends = [spot.y.low, spot.y.high].map(|y| (spot.x, y));
            graph.series([Whisker { ends, pen: Pen::solid(stroke.pen.colour, 0.6) }])?;
            graph.series([Dot { at: spot.at(), radius: RADIUS, stroke }])?;
        }
        // Lines to the names would be taken for the frontier's own.
        unnamed += names.write(&mut graph, &fonts, &spots, !has_frontier)?;
    }
    page.is_crowded = unnamed > 0;
    Some(())
}

/// Leaves room for the labels of the outermost spots.
fn padded(extent: Extent) -> Extent {
    let pad = (extent.high - extent.low) * 0.06;
    extent.with(extent.low - pad).with(extent.high + pad)
}
