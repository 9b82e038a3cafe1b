//! Labelled points, with a line along their frontier.

use super::elements::{Dot, Whisker};
use super::extent::Extent;
use super::graph::Graph;
use super::page::Page;
use super::panels::{Spread, graphs};
use super::theme::Stroke;
use crate::draw::canvas::text::VALUE;
use crate::draw::canvas::{Anchor, Brush, CENTRE, Fonts, MUTED, Pen, Point, Rect, coordinate};
use crate::figure::{Datum, Scatter, Spot};

const RADIUS: f64 = 2.4;
/// Where a label may go, best first: which of its points touches the spot.
const PLACES: [Anchor; 8] =
    [(1.0, 1.0), (0.0, 0.0), (0.0, 0.5), (1.0, 0.5), (0.5, 1.0), (0.5, 0.0), (0.0, 1.0), (1.0, 0.0)];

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
    let spread = Spread { x: (&scatter.x, x), y: (&scatter.y, y), x_values: &[] };
    let has_frontier = spots().any(|spot| spot.frontier);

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
        let mut taken: Vec<Rect> =
            frontier.windows(2).flat_map(|pair| dotted(graph.at(pair[0]), graph.at(pair[1]))).collect();
        graph.line(frontier, Stroke::of(theme, 0).pen)?;
        for spot in spots.iter().rev() {
            let mut stroke = Stroke::of(theme, spot.series);
            if has_frontier && !spot.frontier {
                stroke = Stroke { pen: Pen::solid(MUTED, 0.6), hollow: true, ..stroke };
            }
            let ends = [spot.y.low, spot.y.high].map(|y| (spot.x, y));
            graph.series([Whisker { ends, pen: Pen::solid(stroke.pen.colour, 0.6) }])?;
            graph.series([Dot { at: spot.at(), radius: RADIUS, stroke }])?;
            taken.push(Rect::at(graph.at(spot.at()), CENTRE, 2.0 * RADIUS, 2.0 * RADIUS));
        }
        label(&mut graph, &fonts, &spots, taken)?;
    }
    Some(())
}

/// Names each spot that has room beside it, clear of what is `taken`.
fn label(graph: &mut Graph, fonts: &Fonts, spots: &[&Spot], mut taken: Vec<Rect>) -> Option<()> {
    for spot in spots {
        let (label, (x, y)) = (fonts.wrap(&spot.label, VALUE, 80.0, 3), graph.at(spot.at()));
        let beside = |anchor: Anchor| {
            let gap = 2.0 * RADIUS + if anchor.0 == 0.5 || anchor.1 == 0.5 { 5.0 } else { 1.5 };
            let offset = ((0.5 - anchor.0) * gap, (0.5 - anchor.1) * gap);
            (offset, anchor, Rect::at((x + offset.0, y + offset.1), anchor, label.width(), label.height()))
        };
        let free = |(.., bounds): &(Point, Anchor, Rect)| {
            graph.inner().grown(3.0).holds(*bounds) && !taken.iter().any(|other| other.overlaps(*bounds))
        };
        if let Some((offset, anchor, bounds)) = PLACES.into_iter().map(beside).find(free) {
            graph.label(&label, spot.at(), offset, anchor)?;
            taken.push(bounds.grown(1.0));
        }
    }
    Some(())
}

/// Leaves room for the labels of the outermost spots.
fn padded(extent: Extent) -> Extent {
    let pad = (extent.high - extent.low) * 0.06;
    extent.with(extent.low - pad).with(extent.high + pad)
}

/// Small squares along a line, for labels to keep clear of.
fn dotted(from: Point, to: Point) -> impl Iterator<Item = Rect> {
    let steps = ((to.0 - from.0).hypot(to.1 - from.1) / 3.0).ceil().max(1.0);
    (0..steps as u32).map(move |step| {
        let share = f64::from(step) / steps;
        Rect::at((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share), CENTRE, 1.5, 1.5)
    })
}
