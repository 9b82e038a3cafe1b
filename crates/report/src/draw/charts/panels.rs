//! Panels with a scale along the foot and another up the side, as lines and scatter plots have.

use quintain_results::format::Unit;

use super::axis::Axis;
use super::extent::Extent;
use super::graph::{Graph, Mesh};
use super::page::{MARGIN, Page};
use super::theme::{AXIS_PEN, GRID_PEN, GUIDE_PEN};
use crate::figure::{Panel, Scale};

const LEAST_WIDTH: f64 = 80.0;

/// The data that the axes must hold.
pub(super) struct Spread<'a> {
    pub x: (&'a Scale, Extent),
    pub y: (&'a Scale, Extent),
    /// Where the ticks should be, if there is room. Empty for round numbers.
    pub x_values: &'a [f64],
    /// A panel grows towards this, until it is half as high again as it is wide.
    pub least_area: f64,
}

/// Lays out the panels, and draws their grid lines, ticks and labels.
pub(super) fn graphs<'a, T>(
    page: &'a mut Page,
    spread: &Spread,
    panels: &[Panel<T>],
) -> Option<Vec<Graph<'a>>> {
    let (fonts, (x_scale, x_extent), (y_scale, y_extent)) = (&page.fonts.clone(), spread.x, spread.y);
    let usual = |width: f64, rows: usize| match (panels.len(), rows) {
        (0 | 1, _) => (width * 0.48).clamp(105.0, 420.0),
        (_, 1) => (width * 0.95).clamp(90.0, page.inner_width().max(240.0) * 0.4),
        _ => (width * 0.62).clamp(62.0, page.inner_width().max(240.0) * 0.28),
    };
    let area = if page.fixed_height.is_some() { 0.0 } else { spread.least_area };
    let natural = |width: f64, rows: usize| usual(width, rows).max((area / width).min(width * 1.5));
    // The ticks up the side depend on the panels' size, and the panels' size on those ticks.
    let mut gutter = 22.0;
    let (x, y, grid, height, label, inset) = loop {
        let rough = page.columns(panels.len(), MARGIN + gutter + 15.0, LEAST_WIDTH, 12.0)?;
        let rows = panels.len().div_ceil(rough.count).max(1);
        let (label, room) = page.side_label(&y_scale.label, natural(rough.width, rows) * rows as f64 + 10.0);
        let columns = page.columns(panels.len(), MARGIN + gutter + room, LEAST_WIDTH, 12.0)?;
        let mut x = Axis::along(fonts, x_scale, x_extent, false, columns.width - 12.0);
        let swept = x_scale.names.is_empty() && x_scale.range.is_none() && x_scale.unit == Unit::Number;
        if swept && !spread.x_values.is_empty() {
            x.prefer(fonts, spread.x_values, columns.width - 20.0);
        }
        let inset = if x_scale.names.is_empty() { (x.overhang() - 3.0).max(5.0) } else { 6.0 };
        let grid = page.grid(columns, panels, x.height(), &x_scale.label);
        let height =
            page.panel_height(&grid, natural(columns.width, panels.len().div_ceil(columns.count)))?;
        let y = Axis::up(fonts, y_scale, y_extent, height, page.inner_width() * 0.3);
        if y.width() <= gutter {
            break (x, y, grid, height, label, inset);
        }
        gutter = y.width();
    };

    let frames = page.place(&grid, height);
    page.write_side_label(&label, &frames);
    let x = Axis { inset: (inset, inset), ..x };
    let mut graphs = Vec::new();
    for (place, frame) in frames.into_iter().enumerate() {
        let mut graph = Graph::new(page, frame, &x, &y)?;
        let side = if place % grid.columns.count == 0 { Mesh::LABELS } else { Mesh::default() };
        graph.mesh_up(Mesh { grid: Some(GRID_PEN), ..side })?;
        if y.low < 0.0 && y.holds(0.0) && y_scale.names.is_empty() && y_scale.guide != Some(0.0) {
            graph.rule_across(0.0, AXIS_PEN)?;
        }
        if let Some(guide) = y_scale.guide.filter(|&guide| y.holds(guide)) {
            graph.rule_across(guide, GUIDE_PEN)?;
        }
        if let Some(guide) = x_scale.guide.filter(|&guide| x.holds(guide)) {
            graph.rule_down(guide, GUIDE_PEN)?;
        }
        graph.mesh_along(Mesh { line: Some(AXIS_PEN), ..Mesh::LABELS })?;
        graphs.push(graph);
    }
    Some(graphs)
}
