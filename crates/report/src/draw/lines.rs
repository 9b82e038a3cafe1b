//! Lines with markers and bands, or a lone distribution's columns.

use quintain_results::Theme;

use super::axes::{Axes, Spread};
use super::axis::Extent;
use super::page::Page;
use super::scene::{Point, Rect, Scene};
use super::theme::{Colour, Fill, INK, Pen, Stroke};
use crate::figure::{Line, Lines};

const MARKER: f64 = 1.9;
/// Points closer together than this get a marker only now and then.
const MARKER_ROOM: f64 = 9.0;
const MAX_SWEPT_TICKS: usize = 13;

pub(super) fn draw(page: &mut Page, lines: &Lines) -> Option<()> {
    let theme = page.theme;
    page.legend(&lines.legend, if theme == Theme::Print { 28.0 } else { 20.0 }, |scene, series, key| {
        let (stroke, (x, y)) = (Stroke::of(theme, series), key.centre());
        scene.path(vec![(key.left, y), (key.right, y)], stroke.pen);
        scene.marker((x, y), MARKER, stroke);
    });

    let points = || lines.panels.iter().flat_map(|panel| &panel.marks).flat_map(|line| &line.points);
    let mut xs: Vec<f64> = points().map(|point| point.0).collect();
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    let gap = xs.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
    let in_range = |x: f64| lines.x.range.is_none_or(|[low, high]| (low..=high).contains(&x));
    let ys = points().filter(|point| in_range(point.0)).flat_map(|(_, y)| [y.low, y.value, y.high]);
    let y = Extent::of(ys).capped(&lines.y, points().map(|(_, y)| y.value));
    let (mut x, mut y) = (Extent::of(xs.iter().copied()), y.grounded(lines.y.guide));
    if lines.columns {
        (x, y) = (x.with(x.low - gap / 2.0).with(x.high + gap / 2.0), y.with(0.0));
    }
    let few = xs.len() <= MAX_SWEPT_TICKS && xs.iter().all(|x| ((x * 1e4).round() - x * 1e4).abs() < 1e-6);
    let spread = Spread { x: (&lines.x, x), y: (&lines.y, y), x_values: if few { &xs } else { &[] } };
    let axes = Axes::draw(page, &spread, &lines.panels)?;

    let scene = &mut page.scene;
    for (panel, &place) in lines.panels.iter().zip(&axes.panels) {
        if lines.columns {
            panel.marks.iter().for_each(|line| columns(scene, &axes, place, line, gap, theme));
            continue;
        }
        for line in &panel.marks {
            let colour = Stroke::of(theme, line.series).pen.colour;
            let outer: Vec<_> = line.points.iter().map(|(x, y)| (*x, y.low, y.high)).collect();
            let opacity = if theme == Theme::Print { 0.1 } else { 0.16 };
            band(scene, &axes, place, &outer, colour, opacity);
            band(scene, &axes, place, &line.inner, colour, opacity * 1.3);
        }
        for line in &panel.marks {
            curve(scene, &axes, place, line, Stroke::of(theme, line.series), lines.legend.names.len());
        }
    }
    Some(())
}

fn columns(scene: &mut Scene, axes: &Axes, place: Rect, line: &Line, gap: f64, theme: Theme) {
    let room = gap / (axes.x.high - axes.x.low) * place.width();
    let half = if room < 2.5 { (room / 2.0 + 0.1).max(0.3) } else { (room * 0.41).min(24.0) };
    for &(x, y) in line.points.iter().filter(|point| axes.x.holds(point.0)) {
        let at = |y: f64| axes.clamped((x, y), place);
        let (foot, top) = (at(0.0), at(y.value));
        let fill = Fill { outlined: false, ..Fill::of(theme, line.series) };
        scene.bar(Rect::between((foot.0 - half, foot.1), (top.0 + half, top.1)), fill);
        scene.whisker(at(y.low), at(y.high), Pen::solid(INK, 0.6));
    }
}

fn band(
    scene: &mut Scene,
    axes: &Axes,
    place: Rect,
    spans: &[(f64, f64, f64)],
    colour: Colour,
    opacity: f64,
) {
    let spans: Vec<_> =
        spans.iter().filter(|span| axes.x.holds(span.0) && (span.2 - span.1).is_finite()).collect();
    if let [&(x, low, high)] = spans[..] {
        scene.whisker(axes.clamped((x, low), place), axes.clamped((x, high), place), Pen::solid(colour, 0.6));
    } else if spans.iter().any(|(_, low, high)| low < high) {
        let upper = spans.iter().map(|span| (span.0, span.2));
        let lower = spans.iter().rev().map(|span| (span.0, span.1));
        scene.area(upper.chain(lower).map(|point| axes.clamped(point, place)).collect(), colour, opacity);
    }
}

fn curve(scene: &mut Scene, axes: &Axes, place: Rect, line: &Line, stroke: Stroke, all_series: usize) {
    let values = line.points.iter().map(|(x, y)| (*x, y.value)).filter(|(x, y)| (x + y).is_finite());
    let points: Vec<Point> = values.clone().map(|point| axes.at(point, place)).collect();
    for piece in clipped(&points, place.grown(0.01)) {
        scene.path(piece, stroke.pen);
    }
    let shown: Vec<Point> =
        values.filter(|&point| axes.holds(point)).map(|point| axes.at(point, place)).collect();
    let (Some(first), Some(last)) = (shown.first(), shown.last()) else { return };
    let apart = (last.0 - first.0).abs() / (shown.len() - 1).max(1) as f64;
    let radius = if place.width() < 150.0 { MARKER * 0.8 } else { MARKER };
    if shown.len() == 1 || apart >= MARKER_ROOM {
        shown.iter().for_each(|&point| scene.marker(point, radius, stroke));
    } else if all_series > 1 {
        // Staggered, so that lines which run together still show each one's marker.
        let stride =
            ((place.width() / 5.0).max(30.0) / apart.max(0.01)).ceil().min(shown.len() as f64) as usize;
        let start = (2 * (line.series % all_series) + 1) * stride / (2 * all_series);
        shown.iter().skip(start).step_by(stride).for_each(|&point| scene.marker(point, radius, stroke));
    }
}

/// The parts of a path inside a rectangle, by Liang and Barsky's method.
fn clipped(points: &[Point], within: Rect) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for pair in points.windows(2) {
        let ((x, y), dx, dy) = (pair[0], pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
        let edges =
            [(-dx, x - within.left), (dx, within.right - x), (-dy, y - within.top), (dy, within.bottom - y)];
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (outwards, room) in edges {
            if outwards > 0.0 {
                leave = leave.min(room / outwards);
            } else if outwards < 0.0 {
                enter = enter.max(room / outwards);
            } else if room < 0.0 {
                leave = -1.0;
            }
        }
        let along = |share: f64| (x + dx * share, y + dy * share);
        if enter <= leave {
            match pieces.last_mut().filter(|_| joined) {
                Some(piece) => piece.push(along(leave)),
                None => pieces.push(vec![along(enter), along(leave)]),
            }
        }
        joined = enter <= leave && leave == 1.0;
    }
    pieces
}
