//! Bars that run across the page: grouped with intervals, or stacked.

use std::collections::HashSet;

use plotters::element::Rectangle;
use plotters::style::Color;

use super::axis::Axis;
use super::elements::Whisker;
use super::extent::Extent;
use super::graph::{Graph, Mesh};
use super::page::{MARGIN, Page};
use super::theme::{AXIS_PEN, Fill, GRID_PEN, GUIDE_PEN};
use crate::draw::canvas::text::{Block, HEADING, LEADING, SMALL, Type, VALUE, most};
use crate::draw::canvas::{CENTRE, INK, LEFT, Pen, RIGHT, Rect, contrast, coordinate};
use crate::figure::{Bar, Bars, Datum, Panel};

const NAME_GAP: f64 = 6.0;
/// The grid lines run this far below the last bar.
const FOOT: f64 = 2.0;
const LABEL_GAP: f64 = 3.0;
const LABEL_HEIGHT: f64 = VALUE.size * LEADING;

/// A bar's place on its row, and its ends on the scale.
struct Span<'a> {
    bar: &'a Bar,
    lane: usize,
    from: f64,
    to: f64,
    label: Block,
}

pub(super) fn draw(page: &mut Page, bars: &Bars) -> Option<()> {
    let (fonts, theme) = (&page.fonts.clone(), page.theme);
    page.legend(&bars.legend, 11.0, |page, series, key| {
        let (fill, corners) = (Fill::of(theme, series), [(key.left, key.top), (key.right, key.bottom)]);
        page.draw(fill.brush, &Rectangle::new(corners.map(coordinate), fill.colour.filled()))
    })?;
    let shared = |panel: &Panel<Bar>| {
        let mut seen = HashSet::new();
        panel.marks.iter().any(|bar| !seen.insert(bar.category))
    };
    let grouped = !bars.stacked && bars.panels.iter().any(shared);
    let spans: Vec<Vec<Span>> = bars.panels.iter().map(|panel| spans(page, bars, panel, grouped)).collect();
    let all = || spans.iter().flatten();
    let lanes = all().map(|span| span.lane + 1).max().unwrap_or(1) as f64;
    let ends = all().flat_map(|span| match bars.stacked {
        true => [span.from, span.to],
        false => [span.bar.estimate.low, span.bar.estimate.high],
    });
    let extent = Extent::of(ends.chain(bars.value.shared()))
        .capped(&bars.value, all().map(|span| span.to))
        .with(0.0)
        .grounded(bars.value.guide);

    let name_room = page.inner_width() * if bars.panels.len() > 1 { 0.27 } else { 0.36 };
    let names: Vec<_> =
        bars.categories.names.iter().map(|name| fonts.wrap(name, SMALL, name_room, 3)).collect();
    let heading = fonts.wrap(&bars.categories.label, HEADING, name_room, 3);
    let longest: Vec<_> = bars.longest.iter().map(|name| fonts.wrap(name, SMALL, name_room, 3)).collect();
    let gutter = most(names.iter().chain(&longest).chain([&heading]).map(Block::width)) + NAME_GAP;
    let columns = page.columns(bars.panels.len(), MARGIN + gutter, 95.0, 14.0)?;
    let rough = Axis::along(fonts, &bars.value, extent, true, columns.width);
    // Each bar's label must fit between its end and the panel's edge, as must those of other pages.
    let own = all().map(|span| {
        let Bar { estimate, .. } = span.bar;
        (span.to < 0.0, if span.to < 0.0 { estimate.low } else { estimate.high }, span.label.width())
    });
    let width = |end: f64| fonts.line(&bars.value.printed(end, bars.decimals()), VALUE).width();
    let labels: Vec<_> = own.chain(bars.value.shared().map(|end| (end < 0.0, end, width(end)))).collect();
    let pad = |leftwards: bool| {
        let outside = labels.iter().filter(|label| !bars.stacked && label.0 == leftwards);
        most(outside.map(|&(_, end, width)| {
            let spare = if leftwards { rough.share(end) } else { 1.0 - rough.share(end) };
            width + LABEL_GAP - spare.max(0.0) * columns.width * 0.4
        }))
    };
    let (pad_left, pad_right) = (pad(true), pad(false).max(rough.overhang() - 3.0));
    let length =
        Some(columns.width - pad_left - pad_right).filter(|&length| length >= columns.width * 0.4)?;
    let axis = Axis { inset: (pad_left, pad_right), ..Axis::along(fonts, &bars.value, extent, true, length) };

    let grid = page.grid(columns, &bars.panels, axis.height(), &bars.value.label);
    let count = names.len().max(1) as f64;
    let thick = if lanes > 1.0 {
        9.5
    } else if count > 40.0 || bars.value.span.is_some() {
        6.5
    } else if count > 12.0 {
        10.0
    } else {
        13.0
    };
    let tallest = most(names.iter().chain(&longest).map(Block::height));
    if bars.panels.iter().all(|panel| panel.title.is_empty()) {
        page.top += heading.height();
    } else {
        page.top += (heading.height() - HEADING.size * LEADING).max(0.0);
    }
    let height = page.panel_height(&grid, count * (lanes * thick + 6.0).max(tallest + 3.0))?;
    let row = height / count;
    let thick = ((row - (row * 0.25).min(6.0)) / lanes).min(20.0);
    let frames = page.place(&grid, height);

    let ticks = names.into_iter().enumerate().map(|(row, name)| (row as f64, name)).collect();
    let rows = Axis { reversed: true, inset: (FOOT, 0.0), ..Axis::named(&bars.categories.names, ticks) };
    let y = |span: &Span| span.bar.category as f64 + (span.lane as f64 - (lanes - 1.0) / 2.0) * thick / row;
    let half = (thick / 2.0 - if lanes > 1.0 { 0.4 } else { 0.0 }) / row;

    for (place, (spans, &frame)) in spans.iter().zip(&frames).enumerate() {
        let mut graph = Graph::new(page, Rect { bottom: frame.bottom + FOOT, ..frame }, &axis, &rows)?;
        if place == 0 {
            page.scene().write(&heading, (frame.left - NAME_GAP, frame.top - 2.0), (1.0, 1.0));
        }
        graph
            .mesh_up(Mesh { labels: (place % columns.count == 0).then_some(NAME_GAP), ..Mesh::default() })?;
        // The values come first, for the grid lines to pass behind them.
        for span in spans.iter().filter(|_| thick >= LABEL_HEIGHT || lanes == 1.0) {
            label(&mut graph, span, y(span), bars.stacked.then(|| Fill::of(theme, span.bar.series)))?;
        }
        graph.mesh_along(Mesh { grid: Some(GRID_PEN), line: None, labels: Some(FOOT) })?;
        for span in spans {
            let (y, &Bar { category, series, estimate, .. }) = (y(span), span.bar);
            let corners = [(span.from, y - half), (span.to, y + half)];
            graph.bar(corners, Fill::of(theme, series))?;
            let whisker =
                Whisker { ends: [(estimate.low, y), (estimate.high, y)], pen: Pen::solid(INK, 0.7) };
            graph.series((!bars.stacked).then_some(whisker))?;
            let datum = Datum { panel: place, series, x: 0.0, row: category, estimate };
            graph.target(Rect::between(graph.at(corners[0]), graph.at(corners[1])), datum);
        }
        if let Some(guide) = bars.value.guide.filter(|&guide| axis.holds(guide) && guide != 0.0) {
            graph.rule_down(guide, GUIDE_PEN)?;
        }
        graph.rule_down(0.0, AXIS_PEN)?;
    }
    Some(())
}

/// Beyond the bar's end or, in a stack, within its `fill` if it can be read there.
fn label(graph: &mut Graph, span: &Span, y: f64, fill: Option<Fill>) -> Option<()> {
    let (estimate, length) = (span.bar.estimate, graph.at((span.to, y)).0 - graph.at((span.from, y)).0);
    match fill {
        None if span.to < 0.0 => graph.label(&span.label, (estimate.low, y), (-LABEL_GAP, 0.0), RIGHT),
        None => graph.label(&span.label, (estimate.high, y), (LABEL_GAP, 0.0), LEFT),
        Some(fill) if length.abs() > span.label.width() + 3.0 && fill.brush.hatch == 0.0 => {
            let label =
                Block { style: Type { colour: contrast(fill.colour), ..VALUE }, ..span.label.clone() };
            graph.label(&label, (span.from, y), (length / 2.0, 0.0), CENTRE)
        }
        Some(_) => Some(()),
    }
}

fn spans<'a>(page: &Page, bars: &Bars, panel: &'a Panel<Bar>, grouped: bool) -> Vec<Span<'a>> {
    let decimals = bars.decimals();
    let mut stacks = vec![[0.0; 2]; bars.categories.names.len()];
    let drawable = |bar: &&Bar| bar.estimate.value.is_finite() && bar.category < bars.categories.names.len();
    let span = |bar: &'a Bar| {
        let value = bar.estimate.value;
        let stack = &mut stacks[bar.category][usize::from(value < 0.0)];
        let from = if bars.stacked { *stack } else { 0.0 };
        *stack += value;
        let text = bar.note.clone().unwrap_or_else(|| bars.value.printed(value, decimals));
        let label = page.fonts.wrap(&text, VALUE, page.inner_width() * 0.4, 1);
        Span { bar, lane: if grouped { bar.series } else { 0 }, from, to: from + value, label }
    };
    panel.marks.iter().filter(drawable).map(span).collect()
}
