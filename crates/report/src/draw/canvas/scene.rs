//! Shapes and text placed on a page, in points from its top left corner.

use std::collections::BTreeSet;
use std::rc::Rc;

use plotters::style::RGBColor;

use super::font::{EM, Run};
use super::ink::Pen;
use super::text::{Block, LEADING, Type};

pub(crate) type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Path {
        points: Vec<Point>,
        pen: Pen,
    },
    Area {
        points: Vec<Point>,
        colour: RGBColor,
        opacity: f64,
    },
    /// It is filled, unless `ring` gives the width of its line.
    Circle {
        centre: Point,
        radius: f64,
        colour: RGBColor,
        ring: Option<f64>,
    },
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
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(super) shapes: Vec<Shape>,
    /// Drawn over the shapes.
    pub(super) labels: Vec<Label>,
}

/// Which point of a block is put at a place, as shares of its width and height.
pub(crate) type Anchor = (f64, f64);
pub(crate) const TOP_LEFT: Anchor = (0.0, 0.0);
pub(crate) const TOP: Anchor = (0.5, 0.0);
pub(crate) const LEFT: Anchor = (0.0, 0.5);
pub(crate) const CENTRE: Anchor = (0.5, 0.5);
pub(crate) const RIGHT: Anchor = (1.0, 0.5);

impl Rect {
    /// From any two opposite corners.
    pub(crate) fn between((x1, y1): Point, (x2, y2): Point) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2), bottom: y1.max(y2) }
    }

    pub(crate) fn at((x, y): Point, (across, down): Anchor, width: f64, height: f64) -> Self {
        let (left, top) = (x - across * width, y - down * height);
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn centre(self) -> Point {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub(crate) fn outline(self) -> Vec<Point> {
        [self.corners(), vec![(self.left, self.top)]].concat()
    }

    pub(crate) fn corners(self) -> Vec<Point> {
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
    pub(crate) fn origin(&self) -> Point {
        let ascent = self.style.size * 0.98;
        match self.upright {
            false => (self.bounds.left, self.bounds.top + ascent),
            true => (self.bounds.left + ascent, self.bounds.bottom),
        }
    }
}

impl Scene {
    /// Whether names along an axis had to be turned. An axis's own label takes two upright lines at most.
    pub(crate) fn has_turned_names(&self) -> bool {
        self.labels.iter().filter(|label| label.upright).count() > 2
    }

    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { width, height, ..Self::default() }
    }

    pub(crate) fn path(&mut self, points: Vec<Point>, pen: Pen) {
        if points.len() > 1 {
            self.shapes.push(Shape::Path { points, pen });
        }
    }

    pub(crate) fn area(&mut self, points: Vec<Point>, colour: RGBColor, opacity: f64) {
        if points.len() > 2 {
            self.shapes.push(Shape::Area { points, colour, opacity });
        }
    }

    /// An upright line that passes behind any text already written.
    pub(super) fn rule_down(&mut self, x: f64, mut top: f64, bottom: f64, pen: Pen) {
        let line = Rect::between((x, top), (x, bottom)).grown(1.0);
        let mut gaps: Vec<Rect> = self.labels.iter().map(|label| label.bounds).collect();
        gaps.retain(|gap| gap.overlaps(line));
        gaps.sort_by(|a, b| a.top.total_cmp(&b.top));
        for (stop, resume) in gaps.iter().map(|gap| (gap.top, gap.bottom)).chain([(bottom, bottom)]) {
            if stop.min(bottom) - top > 1.5 {
                self.path(vec![(x, top), (x, stop.min(bottom))], pen);
            }
            top = top.max(resume);
        }
    }

    /// Breaks the level lines that run right through `gap`, so that text there can be read.
    pub(crate) fn clear_rules(&mut self, gap: Rect) {
        let mut place = 0;
        while let Some(shape) = self.shapes.get_mut(place) {
            place += 1;
            if let Shape::Path { points, pen } = shape
                && let [from, to] = points[..]
                && from.1 == to.1
                && (gap.top..gap.bottom).contains(&from.1)
                && from.0 < gap.left
                && gap.right < to.0
            {
                points[1].0 = gap.left;
                let rest = Shape::Path { points: vec![(gap.right, to.1), to], pen: *pen };
                self.shapes.insert(place, rest);
            }
        }
    }

    /// The lines are aligned as the block is anchored: left, centre or right.
    pub(crate) fn write(&mut self, block: &Block, at: Point, anchor: Anchor) {
        let (leading, top) = (block.style.size * LEADING, at.1 - anchor.1 * block.height());
        for (row, run) in block.lines.iter().enumerate() {
            let width = run.width * block.style.size / EM;
            let bounds = Rect::at((at.0, top + row as f64 * leading), (anchor.0, 0.0), width, leading);
            self.labels.push(Label { run: run.clone(), style: block.style, bounds, upright: false });
        }
    }

    /// Turns the block to read upwards. `anchor` is a point of the turned block.
    pub(crate) fn write_up(&mut self, block: &Block, at: Point, anchor: Anchor) {
        let (leading, left) = (block.style.size * LEADING, at.0 - anchor.0 * block.height());
        for (row, run) in block.lines.iter().enumerate() {
            let length = run.width * block.style.size / EM;
            let bounds = Rect::at((left + row as f64 * leading, at.1), (0.0, anchor.1), leading, length);
            self.labels.push(Label { run: run.clone(), style: block.style, bounds, upright: true });
        }
    }

    /// Adds another scene, enlarged by `zoom`, with its corner at `corner`.
    pub(crate) fn place(&mut self, other: Self, corner: Point, zoom: f64) {
        let moved = |(x, y): Point| (corner.0 + x * zoom, corner.1 + y * zoom);
        let all_moved = |points: Vec<Point>| points.into_iter().map(moved).collect();
        self.shapes.extend(other.shapes.into_iter().map(|shape| match shape {
            Shape::Path { points, pen } => {
                Shape::Path { points: all_moved(points), pen: Pen { width: pen.width * zoom, ..pen } }
            }
            Shape::Area { points, colour, opacity } => {
                Shape::Area { points: all_moved(points), colour, opacity }
            }
            Shape::Circle { centre, radius, colour, ring } => {
                let ring = ring.map(|width| width * zoom);
                Shape::Circle { centre: moved(centre), radius: radius * zoom, colour, ring }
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

    /// The colours that fill whole areas.
    pub(crate) fn fills(&self) -> Vec<[u8; 3]> {
        let fill = |shape: &Shape| match *shape {
            Shape::Area { colour: RGBColor(red, green, blue), opacity: 1.0, .. } => Some([red, green, blue]),
            _ => None,
        };
        self.shapes.iter().filter_map(fill).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether any text runs off the page or into other text.
    pub(crate) fn has_clash(&self) -> bool {
        let page = Rect::between((0.0, 0.0), (self.width, self.height));
        let mut inked: Vec<Rect> = self.labels.iter().map(|label| label.bounds.grown(-0.01)).collect();
        inked.sort_by(|a, b| a.top.total_cmp(&b.top));
        inked.iter().enumerate().any(|(place, &text)| {
            let mut beside = inked[place + 1..].iter().take_while(|other| other.top < text.bottom);
            !page.holds(text) || beside.any(|other| other.overlaps(text))
        })
    }
}
