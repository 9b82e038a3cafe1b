//! Panels with a scale along the foot and another up the side, as lines and scatter plots have.

use super::axis::{Axis, Extent};
use super::page::{MARGIN, Page};
use super::scene::{Point, Rect};
use super::theme::{GRID, MUTED, Pen};
use crate::figure::{Panel, Scale};
use crate::numbers::Unit;

pub(super) const GRID_PEN: Pen = Pen::solid(GRID, 0.5);
pub(super) const AXIS_PEN: Pen = Pen::solid(MUTED, 0.6);
pub(super) const GUIDE_PEN: Pen = Pen { dash: &[4.0, 4.5], ..AXIS_PEN };
const LEAST_WIDTH: f64 = 80.0;

/// The data that the axes must hold.
pub(super) struct Spread<'a> {
    pub x: (&'a Scale, Extent),
    pub y: (&'a Scale, Extent),
    /// Where the ticks should be, if there is room. Empty for round numbers.
    pub x_values: &'a [f64],
}

pub(super) struct Axes {
    pub x: Axis,
    pub y: Axis,
    /// Where each panel's data goes.
    pub panels: Vec<Rect>,
}

impl Axes {
    /// Lays out the panels, and draws their grid lines, ticks and labels.
    pub(super) fn draw<T>(page: &mut Page, spread: &Spread, panels: &[Panel<T>]) -> Option<Self> {
        let (fonts, (x_scale, x_extent), (y_scale, y_extent)) = (page.fonts, spread.x, spread.y);
        let natural = |width: f64, rows: usize| match (panels.len(), rows) {
            (0 | 1, _) => (width * 0.48).clamp(105.0, 420.0),
            (_, 1) => (width * 0.95).clamp(90.0, page.inner_width().max(240.0) * 0.4),
            _ => (width * 0.62).clamp(62.0, page.inner_width().max(240.0) * 0.28),
        };
        // The ticks up the side depend on the panels' size, and the panels' size on those ticks.
        let mut gutter = 22.0;
        let (x, y, grid, height, label, inset) = loop {
            let rough = page.columns(panels.len(), MARGIN + gutter + 15.0, LEAST_WIDTH, 12.0)?;
            let rows = panels.len().div_ceil(rough.count).max(1);
            let (label, room) =
                page.side_label(&y_scale.label, natural(rough.width, rows) * rows as f64 + 10.0);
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
        let scene = &mut page.scene;
        let mut places = Vec::new();
        for (place, &frame) in frames.iter().enumerate() {
            let inner = Rect { left: frame.left + inset, right: frame.right - inset, ..frame };
            let across = |y: f64| vec![(frame.left, y), (frame.right, y)];
            for (value, _) in y.ticks.iter().filter(|tick| Some(tick.0) != y_scale.guide) {
                let zero = *value == 0.0 && y.low < 0.0;
                scene.path(across(y.y(*value, frame)), if zero { AXIS_PEN } else { GRID_PEN });
            }
            if let Some(guide) = y_scale.guide.filter(|&guide| y.holds(guide)) {
                scene.path(across(y.y(guide, frame)), GUIDE_PEN);
            }
            if let Some(guide) = x_scale.guide.filter(|&guide| x.holds(guide)) {
                scene.rule_down(x.x(guide, inner), frame.top, frame.bottom, GUIDE_PEN);
            }
            scene.path(across(frame.bottom), AXIS_PEN);
            for (value, _) in &x.ticks {
                let at = x.x(*value, inner);
                scene.path(vec![(at, frame.bottom), (at, frame.bottom + 2.5)], AXIS_PEN);
            }
            x.label_foot(scene, inner);
            if place % grid.columns.count == 0 {
                y.label_side(scene, frame);
            }
            places.push(inner);
        }
        Some(Self { x, y, panels: places })
    }

    pub(super) fn at(&self, (x, y): Point, panel: Rect) -> Point {
        (self.x.x(x, panel), self.y.y(y, panel))
    }

    pub(super) fn holds(&self, (x, y): Point) -> bool {
        self.x.holds(x) && self.y.holds(y)
    }

    /// As `at`, but held to the panel's edge.
    pub(super) fn clamped(&self, (x, y): Point, panel: Rect) -> Point {
        self.at((x.clamp(self.x.low, self.x.high), y.clamp(self.y.low, self.y.high)), panel)
    }
}
