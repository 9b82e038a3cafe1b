//! One panel, as a chart of plotters' on the page.

use plotters::chart::{ChartBuilder, ChartContext, LabelAreaPosition, MeshStyle};
use plotters::coord::cartesian::Cartesian2d;
use plotters::element::{Drawable, EmptyElement, PathElement, PointCollection, Rectangle, Text};
use plotters::series::LineSeries;
use plotters::style::{Color, FontTransform, ShapeStyle, TRANSPARENT};

use super::axis::{Axis, TICK_GAP};
use super::page::Page;
use super::theme::Fill;
use crate::draw::canvas::text::{Block, SMALL};
use crate::draw::canvas::{Anchor, Brush, Canvas, Pen, Point, Rect, TOP, coordinate, point, units};
use crate::figure::Datum;

/// Its methods take points in the axes' own values, except where they say otherwise.
pub(super) struct Graph<'a> {
    page: &'a Page,
    chart: ChartContext<'static, Canvas, Cartesian2d<Axis, Axis>>,
    /// Where it lies on the page.
    pub frame: Rect,
}

/// What is drawn along one of the axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Mesh {
    /// For a line across the panel at each tick.
    pub grid: Option<Pen>,
    /// For the axis's own line, and its tick marks.
    pub line: Option<Pen>,
    /// How far its labels stand from the panel, if it has any.
    pub labels: Option<f64>,
}

impl Mesh {
    pub(super) const LABELS: Self = Self { grid: None, line: None, labels: Some(TICK_GAP) };

    fn configure(self, style: &mut MeshStyle<Axis, Axis, Canvas>, side: LabelAreaPosition) -> Option<()> {
        let paint = |pen: Option<Pen>| pen.map_or(ShapeStyle::from(TRANSPARENT), ShapeStyle::from);
        // Plotters sets a label twice its tick's length from the axis.
        style.set_tick_mark_size(side, units(self.labels.unwrap_or(0.0) / 2.0));
        if self.labels.is_none() {
            style.disable_axes();
        }
        style.light_line_style(paint(self.grid)).bold_line_style(TRANSPARENT).axis_style(paint(self.line));
        style.draw().ok()
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(page: &'a Page, frame: Rect, x: &Axis, y: &Axis) -> Option<Self> {
        // The page has made room for the labels, so their areas need hold only the tick marks.
        let (corner, size) =
            ((frame.left - TICK_GAP, frame.top), (frame.width() + TICK_GAP, frame.height() + TICK_GAP));
        let chart = ChartBuilder::on(&page.area().shrink(coordinate(corner), coordinate(size)))
            .set_left_and_bottom_label_area_size(units(TICK_GAP))
            .build_cartesian_2d(x.clone(), y.clone());
        Some(Self { page, chart: chart.ok()?, frame })
    }

    pub(super) fn x(&self) -> &Axis {
        self.chart.as_coord_spec().x_spec()
    }

    pub(super) fn y(&self) -> &Axis {
        self.chart.as_coord_spec().y_spec()
    }

    pub(super) fn holds(&self, (x, y): Point) -> bool {
        self.x().holds(x) && self.y().holds(y)
    }

    /// Where a point lies on the page.
    pub(super) fn at(&self, value: Point) -> Point {
        point(self.chart.backend_coord(&value))
    }

    /// The part of the frame that the axes span.
    pub(super) fn inner(&self) -> Rect {
        Rect::between(self.at((self.x().low, self.y().low)), self.at((self.x().high, self.y().high)))
    }

    pub(super) fn target(&self, place: Rect, datum: Datum) {
        self.page.target(place, datum);
    }

    /// The grid lines pass behind any text already written.
    pub(super) fn mesh_along(&mut self, mesh: Mesh) -> Option<()> {
        let turn = if self.x().upright { FontTransform::Rotate270 } else { FontTransform::None };
        let mut style = self.chart.configure_mesh();
        style.disable_y_mesh().disable_y_axis().label_style(SMALL.anchored(TOP).transform(turn));
        let brush = Brush { behind_text: mesh.grid.is_some(), ..Brush::default() };
        self.page.brushed(brush, || mesh.configure(&mut style, LabelAreaPosition::Bottom))
    }

    pub(super) fn mesh_up(&mut self, mesh: Mesh) -> Option<()> {
        let mut style = self.chart.configure_mesh();
        style.disable_x_mesh().disable_x_axis().label_style(SMALL.anchored(TOP));
        mesh.configure(&mut style, LabelAreaPosition::Left)
    }

    pub(super) fn series<E>(&mut self, elements: impl IntoIterator<Item = E>) -> Option<()>
    where
        E: Drawable<Canvas>,
        for<'e> &'e E: PointCollection<'e, Point>,
    {
        self.chart.draw_series(elements).ok().map(drop)
    }

    pub(super) fn line(&mut self, points: Vec<Point>, pen: Pen) -> Option<()> {
        let brush = Brush { dash: pen.dash, ..Brush::default() };
        self.page.brushed(brush, || self.series(LineSeries::new(points, pen)))
    }

    pub(super) fn bar(&mut self, corners: [Point; 2], fill: Fill) -> Option<()> {
        self.page.brushed(fill.brush, || self.series([Rectangle::new(corners, fill.colour.filled())]))
    }

    /// Writes a block beside `value`, moved by `offset` on the page.
    pub(super) fn label(&mut self, block: &Block, value: Point, offset: Point, anchor: Anchor) -> Option<()> {
        let text = Text::new(block.text(), coordinate(offset), block.style.anchored(anchor));
        self.series([EmptyElement::at(value) + text])
    }

    /// A line from `value` to just short of `offset` from it on the page, less its first `gap` points.
    pub(super) fn leader(&mut self, value: Point, offset: Point, gap: f64, pen: Pen) -> Option<()> {
        let length = offset.0.hypot(offset.1);
        let ends = [gap, length - 1.0]
            .map(|along| coordinate((offset.0 * along / length, offset.1 * along / length)));
        self.series([EmptyElement::at(value) + PathElement::new(ends, pen)])
    }

    /// Breaks the grid lines that run through a place on the page.
    pub(super) fn clear(&self, place: Rect) {
        self.page.scene().clear_rules(place);
    }

    /// A level line across the whole frame.
    pub(super) fn rule_across(&self, value: f64, pen: Pen) -> Option<()> {
        let (_, y) = self.at((0.0, value));
        self.rule([(self.frame.left, y), (self.frame.right, y)], pen)
    }

    /// An upright line down the whole frame, which passes behind any text already written.
    pub(super) fn rule_down(&self, value: f64, pen: Pen) -> Option<()> {
        let (x, _) = self.at((value, 0.0));
        self.rule([(x, self.frame.top), (x, self.frame.bottom)], pen)
    }

    fn rule(&self, ends: [Point; 2], pen: Pen) -> Option<()> {
        let brush = Brush { dash: pen.dash, behind_text: true, ..Brush::default() };
        self.page.draw(brush, &PathElement::new(ends.map(coordinate), pen))
    }
}
