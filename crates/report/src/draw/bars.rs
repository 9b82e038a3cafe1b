//! Bars that run across the page: grouped with intervals, or stacked.

use quintain_results::Estimate;

use super::axes::{AXIS_PEN, GRID_PEN, GUIDE_PEN};
use super::axis::{Axis, Extent};
use super::page::{MARGIN, Page};
use super::scene::{CENTRE, LEFT, RIGHT, Rect};
use super::text::{Block, HEADING, LEADING, SMALL, Type, VALUE, most};
use super::theme::{Fill, INK, Pen};
use crate::figure::{Bar, Bars, Panel};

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
    let (fonts, theme) = (page.fonts, page.theme);
    page.legend(&bars.legend, 11.0, |scene, series, key| scene.bar(key, Fill::of(theme, series)));
    let shared = |panel: &Panel<Bar>| {
        let marks = &panel.marks;
        marks
            .iter()
            .enumerate()
            .any(|(at, bar)| marks[..at].iter().any(|other| other.category == bar.category))
    };
    let grouped = !bars.stacked && bars.panels.iter().any(shared);
    let spans: Vec<Vec<Span>> = bars.panels.iter().map(|panel| spans(page, bars, panel, grouped)).collect();
    let all = || spans.iter().flatten();
    let lanes = all().map(|span| span.lane + 1).max().unwrap_or(1) as f64;
    let ends = all().flat_map(|span| match bars.stacked {
        true => [span.from, span.to],
        false => [span.bar.estimate.low, span.bar.estimate.high],
    });
    let extent =
        Extent::of(ends).capped(&bars.value, all().map(|span| span.to)).with(0.0).grounded(bars.value.guide);

    let name_room = page.inner_width() * if bars.panels.len() > 1 { 0.27 } else { 0.36 };
    let names: Vec<_> =
        bars.categories.names.iter().map(|name| fonts.wrap(name, SMALL, name_room, 3)).collect();
    let heading = fonts.wrap(&bars.categories.label, HEADING, name_room, 3);
    let gutter = most(names.iter().chain([&heading]).map(Block::width)) + 6.0;
    let columns = page.columns(bars.panels.len(), MARGIN + gutter, 95.0, 14.0)?;
    let rough = Axis::along(fonts, &bars.value, extent, true, columns.width);
    // Each bar's label must fit between its end and the panel's edge.
    let pad = |leftwards: bool| {
        let outside = all().filter(|span| !bars.stacked && (span.to < 0.0) == leftwards);
        most(outside.map(|span| {
            let Bar { estimate, .. } = span.bar;
            let spare = if leftwards { rough.share(estimate.low) } else { 1.0 - rough.share(estimate.high) };
            span.label.width() + LABEL_GAP - spare.max(0.0) * columns.width * 0.4
        }))
    };
    let (pad_left, pad_right) = (pad(true), pad(false).max(rough.overhang() - 3.0));
    let length =
        Some(columns.width - pad_left - pad_right).filter(|&length| length >= columns.width * 0.4)?;
    let axis = Axis::along(fonts, &bars.value, extent, true, length);

    let grid = page.grid(columns, &bars.panels, axis.height(), &bars.value.label);
    let count = names.len().max(1) as f64;
    let thick = if lanes > 1.0 {
        9.5
    } else if count > 12.0 {
        10.0
    } else {
        13.0
    };
    let tallest = most(names.iter().map(Block::height));
    if bars.panels.iter().all(|panel| panel.title.is_empty()) {
        page.top += heading.height();
    } else {
        page.top += (heading.height() - HEADING.size * LEADING).max(0.0);
    }
    let height = page.panel_height(&grid, count * (lanes * thick + 6.0).max(tallest + 3.0))?;
    let row = height / count;
    let thick = ((row - (row * 0.25).min(6.0)) / lanes).min(20.0);
    let frames = page.place(&grid, height);

    let scene = &mut page.scene;
    for (place, (spans, &frame)) in spans.iter().zip(&frames).enumerate() {
        let inner = Rect { left: frame.left + pad_left, right: frame.right - pad_right, ..frame };
        let x = |value: f64| axis.x(value.clamp(axis.low, axis.high), inner);
        let middle = |category: usize| frame.top + (category as f64 + 0.5) * row;
        let y = |span: &Span| middle(span.bar.category) + (span.lane as f64 - (lanes - 1.0) / 2.0) * thick;
        if place == 0 {
            scene.write(&heading, (frame.left - 6.0, frame.top - 2.0), (1.0, 1.0));
        }
        if place % columns.count == 0 {
            names
                .iter()
                .enumerate()
                .for_each(|(at, name)| scene.write(name, (frame.left - 6.0, middle(at)), RIGHT));
        }
        axis.label_foot(scene, inner);
        for span in spans.iter().filter(|_| thick >= LABEL_HEIGHT || lanes == 1.0) {
            let (fill, estimate) = (Fill::of(theme, span.bar.series), span.bar.estimate);
            if !bars.stacked && span.to < 0.0 {
                scene.write(&span.label, (x(estimate.low) - LABEL_GAP, y(span)), RIGHT);
            } else if !bars.stacked {
                scene.write(&span.label, (x(estimate.high) + LABEL_GAP, y(span)), LEFT);
            } else if (x(span.to) - x(span.from)).abs() > span.label.width() + 3.0 && fill.hatch == 0.0 {
                let label =
                    Block { style: Type { colour: fill.colour.contrast(), ..VALUE }, ..span.label.clone() };
                scene.write(&label, (x(span.from).midpoint(x(span.to)), y(span)), CENTRE);
            }
        }
        for (value, _) in axis.ticks.iter().filter(|tick| Some(tick.0) != bars.value.guide) {
            scene.rule_down(x(*value), frame.top, frame.bottom + 2.0, GRID_PEN);
        }
        for span in spans {
            let (y, half) = (y(span), thick / 2.0 - if lanes > 1.0 { 0.4 } else { 0.0 });
            let fill = Fill::of(theme, span.bar.series);
            scene.bar(Rect::between((x(span.from), y - half), (x(span.to), y + half)), fill);
            if !bars.stacked {
                scene.whisker(
                    (x(span.bar.estimate.low), y),
                    (x(span.bar.estimate.high), y),
                    Pen::solid(INK, 0.7),
                );
            }
        }
        if let Some(guide) = bars.value.guide.filter(|&guide| axis.holds(guide) && guide != 0.0) {
            scene.rule_down(x(guide), frame.top, frame.bottom + 2.0, GUIDE_PEN);
        }
        scene.path(vec![(x(0.0), frame.top), (x(0.0), frame.bottom + 2.0)], AXIS_PEN);
    }
    Some(())
}

fn spans<'a>(page: &Page, bars: &Bars, panel: &'a Panel<Bar>, grouped: bool) -> Vec<Span<'a>> {
    let unit = bars.value.unit;
    let all = bars.panels.iter().flat_map(|panel| &panel.marks);
    let decimals = unit.shared_decimals(all.map(|bar| Estimate::exact(bar.estimate.value)));
    let mut stacks = vec![[0.0; 2]; bars.categories.names.len()];
    let drawable = |bar: &&Bar| bar.estimate.value.is_finite() && bar.category < bars.categories.names.len();
    let span = |bar: &'a Bar| {
        let value = bar.estimate.value;
        let stack = &mut stacks[bar.category][usize::from(value < 0.0)];
        let from = if bars.stacked { *stack } else { 0.0 };
        *stack += value;
        let text = bar.note.clone().unwrap_or_else(|| unit.rounded(value, decimals));
        let label = page.fonts.wrap(&text, VALUE, page.inner_width() * 0.4, 1);
        Span { bar, lane: if grouped { bar.series } else { 0 }, from, to: from + value, label }
    };
    panel.marks.iter().filter(drawable).map(span).collect()
}
