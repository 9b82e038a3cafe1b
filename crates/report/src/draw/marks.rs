//! The small shapes that charts are made of: markers, bars and whiskers.

use std::f64::consts::TAU;

use super::scene::{Point, Rect, Scene, Shape};
use super::theme::{Fill, INK, Marker, Pen, Stroke, WHITE};

const HATCH_GAP: f64 = 3.5;

impl Scene {
    pub(super) fn marker(&mut self, centre: Point, radius: f64, stroke: Stroke) {
        let colour = stroke.pen.colour;
        // Corners, the turn to the first, and how far they reach so that all shapes look equally large.
        let (corners, turn, reach) = match stroke.marker {
            Marker::Circle => {
                self.shapes.push(Shape::Disc { centre, radius: radius + 0.3, colour });
                if stroke.hollow {
                    self.shapes.push(Shape::Disc { centre, radius: radius - 0.4, colour: WHITE });
                }
                return;
            }
            Marker::Square => (4, 0.125, 1.2),
            Marker::Triangle => (3, 0.0, 1.3),
            Marker::Diamond => (4, 0.0, 1.25),
            Marker::Wedge => (3, 0.5, 1.3),
            Marker::Star => (10, 0.0, 1.45),
        };
        let corner = |place: u32| {
            let angle = TAU * (turn + f64::from(place) / f64::from(corners));
            let reach =
                radius * reach * if stroke.marker == Marker::Star && place % 2 == 1 { 0.45 } else { 1.0 };
            (centre.0 + reach * angle.sin(), centre.1 - reach * angle.cos())
        };
        let points: Vec<Point> = (0..corners).map(corner).collect();
        self.area(points.clone(), if stroke.hollow { WHITE } else { colour }, 1.0);
        self.outline(points, Pen::solid(colour, 0.6));
    }

    pub(super) fn bar(&mut self, rect: Rect, fill: Fill) {
        if rect.width() < 0.02 || rect.height() < 0.02 {
            return;
        }
        self.rect(rect, fill.colour);
        if fill.hatch != 0.0 {
            let (width, height) = (rect.width(), rect.height());
            for stripe in 1..=((width + height) / HATCH_GAP) as u32 {
                let along = f64::from(stripe) * HATCH_GAP;
                let end = |x: f64| {
                    (
                        rect.left + x,
                        if fill.hatch > 0.0 { rect.top + along - x } else { rect.bottom - along + x },
                    )
                };
                let ends = vec![end((along - height).max(0.0)), end(along.min(width))];
                self.path(ends, Pen::solid(fill.colour.contrast(), 0.5));
            }
        }
        if fill.outlined {
            self.outline(rect.corners(), Pen::solid(INK, 0.4));
        }
    }

    /// An interval from one point to another, level or upright. One too short to see is left out.
    pub(super) fn whisker(&mut self, from: Point, to: Point, pen: Pen) {
        if (from.0 - to.0).hypot(from.1 - to.1) < 3.6 {
            return;
        }
        let (dx, dy) = if from.1 == to.1 { (0.0, 1.8) } else { (1.8, 0.0) };
        self.path(vec![from, to], pen);
        for (x, y) in [from, to] {
            self.path(vec![(x - dx, y - dy), (x + dx, y + dy)], pen);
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
}
