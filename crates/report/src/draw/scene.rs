//! Shapes and text placed on a page, in points from its top left corner.

use std::rc::Rc;

use super::font::{EM, Run};
use super::text::{Block, LEADING, Type};
use super::theme::{Colour, Pen};

pub(super) type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Path { points: Vec<Point>, pen: Pen },
    Area { points: Vec<Point>, colour: Colour, opacity: f64 },
    Disc { centre: Point, radius: f64, colour: Colour },
}

/// One line of text.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub run: Rc<Run>,
    pub style: Type,
    pub bounds: Rect,
    /// It reads from the bottom up.
    pub upright: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) shapes: Vec<Shape>,
    /// Drawn over the shapes.
    pub(super) labels: Vec<Label>,
}

/// Which point of a block is put at a place, as shares of its width and height.
pub(super) type Anchor = (f64, f64);
pub(super) const TOP_LEFT: Anchor = (0.0, 0.0);
pub(super) const TOP: Anchor = (0.5, 0.0);
pub(super) const LEFT: Anchor = (0.0, 0.5);
pub(super) const CENTRE: Anchor = (0.5, 0.5);
pub(super) const RIGHT: Anchor = (1.0, 0.5);

impl Rect {
    /// From any two opposite corners.
    pub(super) fn between((x1, y1): Point, (x2, y2): Point) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2), bottom: y1.max(y2) }
    }

    pub(super) fn at((x, y): Point, (across, down): Anchor, width: f64, height: f64) -> Self {
        let (left, top) = (x - across * width, y - down * height);
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub(super) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(super) fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(super) fn centre(self) -> Point {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub(super) fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub(super) fn corners(self) -> Vec<Point> {
        vec![
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }
}

impl Label {
    /// Where its baseline starts.
    pub(super) fn origin(&self) -> Point {
        let ascent = self.style.size * 0.98;
        match self.upright {
            false => (self.bounds.left, self.bounds.top + ascent),
            true => (self.bounds.left + ascent, self.bounds.bottom),
        }
    }
}

impl Scene {
    pub(super) fn path(&mut self, points: Vec<Point>, pen: Pen) {
        if points.len() > 1 {
            self.shapes.push(Shape::Path { points, pen });
        }
    }

    pub(super) fn outline(&mut self, mut points: Vec<Point>, pen: Pen) {
        points.extend(points.first().copied());
        self.path(points, pen);
    }

    pub(super) fn area(&mut self, points: Vec<Point>, colour: Colour, opacity: f64) {
        if points.len() > 2 {
            self.shapes.push(Shape::Area { points, colour, opacity });
        }
    }

    pub(super) fn rect(&mut self, rect: Rect, colour: Colour) {
        self.area(rect.corners(), colour, 1.0);
    }

    /// The lines are aligned as the block is anchored: left, centre or right.
    pub(super) fn write(&mut self, block: &Block, at: Point, anchor: Anchor) {
        let (leading, top) = (block.style.size * LEADING, at.1 - anchor.1 * block.height());
        for (row, run) in block.lines.iter().enumerate() {
            let width = run.width * block.style.size / EM;
            let bounds = Rect::at((at.0, top + row as f64 * leading), (anchor.0, 0.0), width, leading);
            self.labels.push(Label { run: run.clone(), style: block.style, bounds, upright: false });
        }
    }

    /// Turns the block to read upwards. `anchor` is a point of the turned block.
    pub(super) fn write_up(&mut self, block: &Block, at: Point, anchor: Anchor) {
        let (leading, left) = (block.style.size * LEADING, at.0 - anchor.0 * block.height());
        for (row, run) in block.lines.iter().enumerate() {
            let length = run.width * block.style.size / EM;
            let bounds = Rect::at((left + row as f64 * leading, at.1), (0.0, anchor.1), leading, length);
            self.labels.push(Label { run: run.clone(), style: block.style, bounds, upright: true });
        }
    }

    /// Adds another scene, enlarged by `zoom`, with its corner at `corner`.
    pub(super) fn place(&mut self, other: Self, corner: Point, zoom: f64) {
        let moved = |(x, y): Point| (corner.0 + x * zoom, corner.1 + y * zoom);
        let all_moved = |points: Vec<Point>| points.into_iter().map(moved).collect();
        self.shapes.extend(other.shapes.into_iter().map(|shape| match shape {
            Shape::Path { points, pen } => {
                Shape::Path { points: all_moved(points), pen: Pen { width: pen.width * zoom, ..pen } }
            }
            Shape::Area { points, colour, opacity } => {
                Shape::Area { points: all_moved(points), colour, opacity }
            }
            Shape::Disc { centre, radius, colour } => {
                Shape::Disc { centre: moved(centre), radius: radius * zoom, colour }
            }
        }));
        self.labels.extend(other.labels.into_iter().map(|label| {
            let Rect { left, top, right, bottom } = label.bounds;
            let bounds = Rect::between(moved((left, top)), moved((right, bottom)));
            Label { bounds, style: Type { size: label.style.size * zoom, ..label.style }, ..label }
        }));
    }

    /// The letters that no font could draw.
    pub(crate) fn missing(&self) -> impl Iterator<Item = char> {
        self.labels.iter().flat_map(|label| label.run.missing.chars())
    }

    /// The first text that runs off the page or into other text.
    pub(super) fn clash(&self) -> Option<&Label> {
        let page = Rect::between((0.0, 0.0), (self.width, self.height));
        let inked = |label: &Label| label.bounds.grown(-0.01);
        let clashes = |&(place, label): &(usize, &Label)| {
            !page.holds(inked(label))
                || self.labels[..place].iter().any(|other| other.bounds.overlaps(inked(label)))
        };
        self.labels.iter().enumerate().find(clashes).map(|(_, label)| label)
    }
}
