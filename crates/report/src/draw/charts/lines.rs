//! Lines with markers and bands, or a lone distribution's columns.

use plotters::element::{PathElement, Polygon};
use plotters::style::{Color, RGBColor, WHITE};
use quintain_results::Theme;

use super::elements::{Dot, Whisker};
use super::extent::Extent;
use super::graph::Graph;
use super::page::Page;
use super::panels::{Spread, graphs};
use super::theme::{Fill, Stroke};
use crate::draw::canvas::text::{Block, Type, VALUE};
use crate::draw::canvas::{Brush, Fonts, INK, Pen, Point, Rect, TOP, coordinate};
use crate::figure::{Datum, Line, Lines, Scale};

const MARKER: f64 = 1.9;
/// Points closer together than this get a marker only now and then.
const MARKER_ROOM: f64 = 9.0;
/// Above the highest column, for its value.
const HEAD_ROOM: f64 = 0.08;
const MAX_SWEPT_TICKS: usize = 13;

pub(super) fn draw(page: &mut Page, lines: &Lines) -> Option<()> {
    let (fonts, theme) = (page.fonts.clone(), page.theme);
    page.legend(&lines.legend, if theme == Theme::Print { 28.0 } else { 20.0 }, |page, series, key| {
        let (stroke, (x, y)) = (Stroke::of(theme, series), key.centre());
        let line = PathElement::new([(key.left, y), (key.right, y)].map(coordinate), stroke.pen);
        page.draw(Brush { dash: stroke.pen.dash, ..Brush::default() }, &line)?;
        page.draw(Brush::default(), &Dot { at: coordinate((x, y)), radius: MARKER, stroke })
    })?;

    let points = || lines.panels.iter().flat_map(|panel| &panel.marks).flat_map(|line| &line.points);
    let mut xs: Vec<f64> = points().map(|point| point.0).collect();
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    let gap = xs.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
    let in_range = |x: f64| lines.x.range.is_none_or(|[low, high]| (low..=high).contains(&x));
    let ys = points().filter(|point| in_range(point.0)).flat_map(|(_, y)| [y.low, y.value, y.high]);
    let y = Extent::of(ys.chain(lines.y.shared())).capped(&lines.y, points().map(|(_, y)| y.value));
    let (mut x, mut y) = (Extent::of(xs.iter().copied().chain(lines.x.shared())), y.grounded(lines.y.guide));
    if lines.columns {
        (x, y) = (x.with(x.low - gap / 2.0).with(x.high + gap / 2.0), y.with(0.0));
        if lines.y.decimals.is_some() {
            y = y.with((y.high * (1.0 + HEAD_ROOM)).min(1.0));
        }
    }
    let few = xs.len() <= MAX_SWEPT_TICKS && xs.iter().all(|x| ((x * 1e4).round() - x * 1e4).abs() < 1e-6);
    let spread =
        Spread { x: (&lines.x, x), y: (&lines.y, y), x_values: if few { &xs } else { &[] }, least_area: 0.0 };

    for (place, (panel, mut graph)) in
        lines.panels.iter().zip(graphs(page, &spread, &lines.panels)?).enumerate()
    {
        for line in &panel.marks {
            for &(x, estimate) in
                line.points.iter().filter(|(x, y)| graph.x().holds(*x) && y.value.is_finite())
            {
                let at = graph.at((x, estimate.value));
                graph.target(
                    Rect::between(at, at),
                    Datum { panel: place, series: line.series, x, row: 0, estimate },
                );
            }
        }
        if lines.columns {
            panel.marks.iter().try_for_each(|line| columns(&mut graph, line, gap, theme))?;
            panel.marks.iter().try_for_each(|line| heads(&mut graph, &fonts, line, gap, &lines.y))?;
            continue;
        }
        for line in &panel.marks {
            let colour = Stroke::of(theme, line.series).pen.colour;
            let outer: Vec<_> = line.points.iter().map(|(x, y)| (*x, y.low, y.high)).collect();
            let opacity = if theme == Theme::Print { 0.1 } else { 0.16 };
            band(&mut graph, &outer, colour, opacity)?;
            band(&mut graph, &line.inner, colour, opacity * 1.3)?;
        }
        for line in &panel.marks {
            curve(&mut graph, line, Stroke::of(theme, line.series), lines.legend.names.len())?;
        }
    }
    Some(())
}

fn columns(graph: &mut Graph, line: &Line, gap: f64, theme: Theme) -> Option<()> {
    let room = gap / (graph.x().high - graph.x().low) * graph.inner().width();
    let half = if room < 2.5 { (room / 2.0 + 0.1).max(0.3) } else { (room * 0.41).min(24.0) };
    let (half, fill) = (half / room * gap, Fill::of(theme, line.series));
    let fill = Fill { brush: Brush { outlined: false, ..fill.brush }, ..fill };
    for &(x, y) in &line.points {
        if graph.x().holds(x) {
            graph.bar([(x - half, 0.0), (x + half, y.value)], fill)?;
            graph.series([Whisker { ends: [(x, y.low), (x, y.high)], pen: Pen::solid(INK, 0.6) }])?;
        }
    }
    Some(())
}

/// Each column's value above it, if all have room.
fn heads(graph: &mut Graph, fonts: &Fonts, line: &Line, gap: f64, scale: &Scale) -> Option<()> {
    let Some(decimals) = scale.decimals else { return Some(()) };
    let room = gap / (graph.x().high - graph.x().low) * graph.inner().width();
    let shown = line.points.iter().filter(|(x, y)| graph.holds((*x, y.value)));
    let heads: Vec<_> =
        shown.map(|&(x, y)| ((x, y), fonts.line(&scale.printed(y.value, decimals), VALUE))).collect();
    if heads.iter().all(|(_, head)| head.width() < (room * 0.9).min(46.0)) {
        for ((x, y), head) in heads {
            // One that would leave the panel is set inside the column instead.
            let rises = graph.at((x, y.high)).1 - head.height() > graph.frame.top - 3.0;
            match rises {
                true => graph.label(&head, (x, y.high), (0.0, -1.0), (0.5, 1.0)),
                false => graph.label(
                    &Block { style: Type { colour: WHITE, ..VALUE }, ..head },
                    (x, y.low),
                    (0.0, 2.0),
                    TOP,
                ),
            }?;
        }
    }
    Some(())
}

fn band(graph: &mut Graph, spans: &[(f64, f64, f64)], colour: RGBColor, opacity: f64) -> Option<()> {
    let spans: Vec<_> =
        spans.iter().filter(|span| graph.x().holds(span.0) && (span.2 - span.1).is_finite()).collect();
    if let [&(x, low, high)] = spans[..] {
        return graph.series([Whisker { ends: [(x, low), (x, high)], pen: Pen::solid(colour, 0.6) }]);
    }
    let upper = spans.iter().map(|span| (span.0, span.2));
    let lower = spans.iter().rev().map(|span| (span.0, span.1));
    let outline = Polygon::new(Vec::from_iter(upper.chain(lower)), colour.mix(opacity));
    graph.series(spans.iter().any(|(_, low, high)| low < high).then_some(outline))
}

fn curve(graph: &mut Graph, line: &Line, stroke: Stroke, all_series: usize) -> Option<()> {
    let mut points: Vec<Point> = line.points.iter().map(|(x, y)| (*x, y.value)).collect();
    points.retain(|(x, y)| (x + y).is_finite());
    // Plotters would bend a line that leaves the panel along its edge.
    let [(left, right), (top, bottom)] = [graph.x(), graph.y()].map(|axis| {
        let slack = (axis.high - axis.low) * 1e-9;
        (axis.low - slack, axis.high + slack)
    });
    for piece in clipped(&points, Rect { left, top, right, bottom }) {
        graph.line(piece, stroke.pen)?;
    }
    points.retain(|&point| graph.holds(point));
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return Some(()) };
    let apart = (graph.at(last).0 - graph.at(first).0).abs() / (points.len() - 1).max(1) as f64;
    let width = graph.inner().width();
    let (start, stride) = if points.len() == 1 || apart >= MARKER_ROOM {
        (0, 1)
    } else if all_series > 1 {
        // Staggered, so that lines which run together still show each one's marker.
        let stride = ((width / 5.0).max(30.0) / apart.max(0.01)).ceil().min(points.len() as f64) as usize;
        ((2 * (line.series % all_series) + 1) * stride / (2 * all_series), stride)
    } else {
        return Some(());
    };
    let radius = if width < 150.0 { MARKER * 0.8 } else { MARKER };
    graph.series(points.into_iter().skip(start).step_by(stride).map(|at| Dot { at, radius, stroke }))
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
