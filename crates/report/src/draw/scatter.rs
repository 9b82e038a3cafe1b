//! Labelled points, with a line along their frontier.

use super::axes::{Axes, Spread};
use super::axis::Extent;
use super::page::Page;
use super::scene::{Anchor, CENTRE, Point, Rect};
use super::text::VALUE;
use super::theme::{MUTED, Pen, Stroke};
use crate::figure::{Scatter, Spot};

const RADIUS: f64 = 2.4;
/// Where a label may go, best first: which of its points touches the spot.
const PLACES: [Anchor; 8] =
    [(1.0, 1.0), (0.0, 0.0), (0.0, 0.5), (1.0, 0.5), (0.5, 1.0), (0.5, 0.0), (0.0, 1.0), (1.0, 0.0)];

pub(super) fn draw(page: &mut Page, scatter: &Scatter) -> Option<()> {
    let spots = || scatter.panels.iter().flat_map(|panel| &panel.marks);
    let x = padded(Extent::of(spots().map(|spot| spot.x)));
    let y = Extent::of(spots().flat_map(|spot| [spot.y.low, spot.y.high])).grounded(scatter.y.guide);
    let spread = Spread { x: (&scatter.x, x), y: (&scatter.y, y), x_values: &[] };
    let axes = Axes::draw(page, &spread, &scatter.panels)?;
    let stroke = Stroke::of(page.theme, 0);

    for (panel, &place) in scatter.panels.iter().zip(&axes.panels) {
        let mut spots: Vec<&Spot> =
            panel.marks.iter().filter(|spot| axes.holds((spot.x, spot.y.value))).collect();
        spots.sort_by(|a, b| b.frontier.cmp(&a.frontier).then(a.x.total_cmp(&b.x)));
        let at = |spot: &Spot| axes.at((spot.x, spot.y.value), place);
        let frontier: Vec<Point> = spots.iter().filter(|spot| spot.frontier).map(|spot| at(spot)).collect();
        let mut taken: Vec<Rect> = frontier.windows(2).flat_map(|pair| dotted(pair[0], pair[1])).collect();
        page.scene.path(frontier, stroke.pen);
        for spot in spots.iter().rev() {
            let pen = if spot.frontier { stroke.pen } else { Pen::solid(MUTED, 0.6) };
            let ends = [spot.y.low, spot.y.high].map(|y| axes.clamped((spot.x, y), place));
            page.scene.whisker(ends[0], ends[1], Pen::solid(pen.colour, 0.6));
            page.scene.marker(at(spot), RADIUS, Stroke { pen, hollow: !spot.frontier, ..stroke });
            taken.push(Rect::at(at(spot), CENTRE, 2.0 * RADIUS, 2.0 * RADIUS));
        }
        for spot in spots {
            let label = page.fonts.wrap(&spot.label, VALUE, 80.0, 3);
            let beside = |anchor: Anchor| {
                let (x, y) = at(spot);
                let gap =
                    if anchor.0 == 0.5 || anchor.1 == 0.5 { 2.0 * RADIUS + 5.0 } else { 2.0 * RADIUS + 1.5 };
                let point = (x + (0.5 - anchor.0) * gap, y + (0.5 - anchor.1) * gap);
                (point, anchor, Rect::at(point, anchor, label.width(), label.height()))
            };
            let free = |(.., bounds): &(Point, Anchor, Rect)| {
                place.grown(3.0).holds(*bounds) && !taken.iter().any(|other| other.overlaps(*bounds))
            };
            if let Some((point, anchor, bounds)) = PLACES.into_iter().map(beside).find(free) {
                page.scene.write(&label, point, anchor);
                taken.push(bounds.grown(1.0));
            }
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
