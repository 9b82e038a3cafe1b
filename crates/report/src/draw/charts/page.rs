//! What every figure shares: its title, legend, axis labels and grid of panels.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::drawing::DrawingArea;
use plotters::element::{Drawable, PointCollection};
use plotters_backend::BackendCoord;
use quintain_results::Theme;

use crate::draw::canvas::text::{BODY, Block, HEADING, LEADING, NOTE, SMALL, TITLE, most};
use crate::draw::canvas::{Brush, CENTRE, Canvas, Fonts, LEFT, Point, Rect, Scene, TOP, TOP_LEFT};
use crate::figure::{Datum, Figure, Legend, Panel};

pub(crate) const MARGIN: f64 = 6.0;
const SWATCH_GAP: f64 = 4.0;
const LEGEND_GAP: f64 = 11.0;
const ROW_GAP: f64 = 9.0;
const LEAST_PANEL: f64 = 30.0;

/// A figure being laid out from the top down. A step that returns `None` has run out of room.
pub(super) struct Page {
    pub fonts: Rc<Fonts>,
    pub theme: Theme,
    canvas: Rc<RefCell<Canvas>>,
    /// Where each datum was drawn.
    targets: RefCell<Vec<(Rect, Datum)>>,
    width: f64,
    /// Where the next thing goes.
    pub top: f64,
    /// `None` lets the figure be as high as suits it.
    pub fixed_height: Option<f64>,
    /// Some points had no room for their names.
    pub is_crowded: bool,
}

/// The columns that panels stand in.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub count: usize,
    pub left: f64,
    pub width: f64,
    gap: f64,
}

/// Where the panels go, before their height is settled.
pub(super) struct Grid {
    pub columns: Columns,
    titles: Vec<Block>,
    x_label: Block,
    /// The room under each panel for its ticks.
    foot: f64,
}

impl Page {
    pub(super) fn new(fonts: &Rc<Fonts>, theme: Theme, width: f64, fixed_height: Option<f64>) -> Self {
        let canvas = Rc::new(RefCell::new(Canvas::new(fonts.clone(), width)));
        Self {
            fonts: fonts.clone(),
            theme,
            canvas,
            targets: RefCell::default(),
            width,
            top: MARGIN,
            fixed_height,
            is_crowded: false,
        }
    }

    pub(super) fn scene(&self) -> RefMut<'_, Scene> {
        RefMut::map(self.canvas.borrow_mut(), |canvas| &mut canvas.scene)
    }

    /// The whole page, for plotters to draw on.
    pub(super) fn area(&self) -> DrawingArea<Canvas, Shift> {
        DrawingArea::from(&self.canvas)
    }

    pub(super) fn brushed<T>(&self, brush: Brush, draw: impl FnOnce() -> T) -> T {
        self.canvas.borrow_mut().brush = brush;
        let drawn = draw();
        self.canvas.borrow_mut().brush = Brush::default();
        drawn
    }

    pub(super) fn draw<E>(&self, brush: Brush, element: &E) -> Option<()>
    where
        E: Drawable<Canvas>,
        for<'e> &'e E: PointCollection<'e, BackendCoord>,
    {
        self.brushed(brush, || self.area().draw(element).ok())
    }

    /// Notes where a datum was drawn, so that a reader can point at it.
    pub(super) fn target(&self, place: Rect, datum: Datum) {
        self.targets.borrow_mut().push((place, datum));
    }

    pub(super) fn inner_width(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    pub(super) fn paragraph(&mut self, block: &Block, gap: f64) {
        self.scene().write(block, (MARGIN, self.top), TOP_LEFT);
        self.top += block.height_with(gap);
    }

    pub(super) fn head(&mut self, figure: &Figure) {
        self.paragraph(&self.fonts.wrap(&figure.title, TITLE, self.inner_width(), 4), 2.0);
        self.paragraph(&self.fonts.wrap(&figure.subtitle, NOTE, self.inner_width(), 6), 2.0);
        self.top += 5.0;
    }

    /// Above the panels, so never over the data: on one line if it fits, and otherwise in columns.
    pub(super) fn legend(
        &mut self,
        legend: &Legend,
        swatch_width: f64,
        swatch: impl Fn(&Self, usize, Rect) -> Option<()>,
    ) -> Option<()> {
        if legend.names.len() < 2 {
            return Some(());
        }
        let (room, lead) = (self.inner_width(), swatch_width + SWATCH_GAP);
        let title = self.fonts.wrap(&legend.title, HEADING, room, 2);
        let wrapped = |width: f64| -> Vec<Block> {
            legend.names.iter().map(|name| self.fonts.wrap(name, SMALL, width - lead, 3)).collect()
        };
        let mut names = wrapped(room);
        let span = |name: &Block| lead + name.width() + LEGEND_GAP;
        if names.len() > 4 && 2.0 * most(names.iter().map(span)) > room + LEGEND_GAP {
            let halves = wrapped((room - LEGEND_GAP) / 2.0);
            if halves.iter().all(|name| !name.broken) {
                names = halves;
            }
        }
        let widths = |columns: usize| -> Vec<f64> {
            (0..columns).map(|column| most(names.iter().skip(column).step_by(columns).map(span))).collect()
        };
        let rows_in = |room: f64| {
            let fits =
                |rows: &usize| widths(names.len().div_ceil(*rows)).iter().sum::<f64>() <= room + LEGEND_GAP;
            (1..=names.len()).find(fits)
        };
        let beside = if title.lines.is_empty() { 0.0 } else { title.width() + LEGEND_GAP };
        let below = rows_in(room).unwrap_or(names.len());
        let (rows, indent) =
            if rows_in(room - beside) == Some(below) { (below, beside) } else { (below, 0.0) };
        self.scene().write(&title, (MARGIN, self.top), TOP_LEFT);
        if indent == 0.0 {
            self.top += title.height_with(2.0);
        }
        let widths = widths(names.len().div_ceil(rows));
        for (row, entries) in names.chunks(widths.len()).enumerate() {
            let mut left = MARGIN + indent;
            for (column, name) in entries.iter().enumerate() {
                let key = Rect::at((left, self.top + SMALL.size * LEADING / 2.0), LEFT, swatch_width, 7.0);
                swatch(self, row * widths.len() + column, key)?;
                self.scene().write(name, (left + lead, self.top), TOP_LEFT);
                left += widths[column];
            }
            self.top += most(entries.iter().map(Block::height)) + 2.0;
        }
        self.top += 6.0;
        Some(())
    }

    /// How many of `panels` go side by side, right of `left`, each at least `least` wide.
    pub(super) fn columns(&self, panels: usize, left: f64, least: f64, gap: f64) -> Option<Columns> {
        let room = self.width - MARGIN - left;
        let wanted = match panels {
            0..=3 => panels.max(1),
            4 => 2,
            5 | 6 | 9 => 3,
            _ => 4,
        };
        let most_that_fit = wanted.min(((room + gap) / (least + gap)) as usize).max(1);
        let count = panels.max(1).div_ceil(panels.max(1).div_ceil(most_that_fit));
        let width = (room - gap * (count - 1) as f64) / count as f64;
        (width >= LEAST_PANEL).then_some(Columns { count, left, width, gap })
    }

    pub(super) fn grid<T>(&self, columns: Columns, panels: &[Panel<T>], foot: f64, x_label: &str) -> Grid {
        let titles =
            panels.iter().map(|panel| self.fonts.wrap(&panel.title, HEADING, columns.width, 4)).collect();
        let x_label = self.fonts.wrap(x_label, BODY, self.width - MARGIN - columns.left, 3);
        Grid { columns, titles, x_label, foot }
    }

    /// The height of each panel: `natural`, unless the figure's own height is fixed.
    pub(super) fn panel_height(&self, grid: &Grid, natural: f64) -> Option<f64> {
        let Some(height) = self.fixed_height else { return Some(natural) };
        let rows = grid.titles.chunks(grid.columns.count);
        let count = rows.len().max(1) as f64;
        let trimmings: f64 = rows.map(|titles| head_room(titles) + grid.foot + ROW_GAP).sum();
        let each = (height - MARGIN - self.top - trimmings + ROW_GAP - grid.x_label.height_with(3.0)) / count;
        (each >= LEAST_PANEL.max(natural * 0.55).min(natural)).then_some(each)
    }

    /// Writes the panels' titles and the label under them, and returns their places.
    pub(super) fn place(&mut self, grid: &Grid, height: f64) -> Vec<Rect> {
        let Columns { count, left, width, gap } = grid.columns;
        let mut places = Vec::new();
        for titles in grid.titles.chunks(count) {
            self.top += head_room(titles);
            for (column, title) in titles.iter().enumerate() {
                let corner: Point = (left + column as f64 * (width + gap), self.top);
                self.scene().write(title, (corner.0, corner.1 - 5.0), (0.0, 1.0));
                places.push(Rect::at(corner, TOP_LEFT, width, height));
            }
            self.top += height + grid.foot + ROW_GAP;
        }
        self.top -= ROW_GAP;
        self.scene().write(&grid.x_label, (left.midpoint(self.width - MARGIN), self.top + 3.0), TOP);
        self.top += grid.x_label.height_with(3.0);
        places
    }

    /// The label up the left edge, for panels about `length` high in all, and the room that it takes.
    pub(super) fn side_label(&self, text: &str, length: f64) -> (Block, f64) {
        let length = self.fixed_height.map_or(length, |height| height - self.top - 30.0);
        let label = self.fonts.wrap(text, BODY, length, 3);
        let room = label.height_with(5.0);
        (label, room)
    }

    pub(super) fn write_side_label(&mut self, label: &Block, panels: &[Rect]) {
        if let (Some(first), Some(last)) = (panels.first(), panels.last()) {
            let middle = first.top.midpoint(last.bottom).min(self.top - label.width() / 2.0);
            self.scene().write_up(label, (MARGIN + label.height() / 2.0, middle), CENTRE);
        }
    }

    pub(super) fn finish(self) -> Option<(Scene, Vec<(Rect, Datum)>)> {
        let height = self.fixed_height.unwrap_or(self.top + MARGIN);
        let mut scene = std::mem::take(&mut *self.scene());
        scene.height = height;
        (self.top + MARGIN <= height + 0.01 && !scene.has_clash()).then(|| (scene, self.targets.take()))
    }
}

fn head_room(titles: &[Block]) -> f64 {
    most(titles.iter().map(|title| title.height_with(5.0))).max(3.0)
}
