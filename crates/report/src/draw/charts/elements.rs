//! The elements that plotters lacks: markers in six shapes, and whiskers with no dot on them.

use std::f64::consts::TAU;

use plotters::element::{Drawable, PointCollection};
use plotters::style::{Color, ShapeStyle, WHITE};
use plotters_backend::{BackendCoord, DrawingBackend, DrawingErrorKind};

use super::theme::{Marker, Stroke};
use crate::draw::canvas::{Pen, coordinate, from_units, units};

/// A series' marker on one point.
pub(super) struct Dot<Coord> {
    pub at: Coord,
    pub radius: f64,
    pub stroke: Stroke,
}

/// An interval, level or upright. One too short to see is left out.
pub(super) struct Whisker<Coord> {
    pub ends: [Coord; 2],
    pub pen: Pen,
}

impl<'a, Coord> PointCollection<'a, Coord> for &'a Dot<Coord> {
    type Point = &'a Coord;
    type IntoIter = [&'a Coord; 1];

    fn point_iter(self) -> Self::IntoIter {
        [&self.at]
    }
}

impl<Coord, B: DrawingBackend> Drawable<B> for Dot<Coord> {
    fn draw<I: Iterator<Item = BackendCoord>>(
        &self,
        mut points: I,
        backend: &mut B,
        _: (u32, u32),
    ) -> Result<(), DrawingErrorKind<B::ErrorType>> {
        let Some(centre) = points.next() else { return Ok(()) };
        let Stroke { pen: Pen { colour, .. }, marker, hollow } = self.stroke;
        let inside = if hollow { WHITE } else { colour }.filled();
        // Corners, the turn to the first, and how far they reach so that all shapes look equally large.
        let (corners, turn, reach) = match marker {
            Marker::Circle => {
                let radius = |more: f64| units(self.radius + more) as u32;
                if !hollow {
                    return backend.draw_circle(centre, radius(0.3), &inside, true);
                }
                backend.draw_circle(centre, radius(0.0), &inside, true)?;
                return backend.draw_circle(
                    centre,
                    radius(-0.05),
                    &ShapeStyle::from(Pen::solid(colour, 0.7)),
                    false,
                );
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
                self.radius * reach * if marker == Marker::Star && place % 2 == 1 { 0.45 } else { 1.0 };
            let (across, up) = coordinate((reach * angle.sin(), reach * angle.cos()));
            (centre.0 + across, centre.1 - up)
        };
        backend.fill_polygon((0..corners).map(corner), &inside)?;
        backend.draw_path((0..=corners).map(corner), &ShapeStyle::from(Pen::solid(colour, 0.6)))
    }
}

impl<'a, Coord> PointCollection<'a, Coord> for &'a Whisker<Coord> {
    type Point = &'a Coord;
    type IntoIter = &'a [Coord; 2];

    fn point_iter(self) -> Self::IntoIter {
        &self.ends
    }
}

impl<Coord, B: DrawingBackend> Drawable<B> for Whisker<Coord> {
    fn draw<I: Iterator<Item = BackendCoord>>(
        &self,
        mut points: I,
        backend: &mut B,
        _: (u32, u32),
    ) -> Result<(), DrawingErrorKind<B::ErrorType>> {
        const CAP: f64 = 1.8;
        let (Some(from), Some(to)) = (points.next(), points.next()) else { return Ok(()) };
        if from_units((from.0 - to.0).abs() + (from.1 - to.1).abs()) < 2.0 * CAP {
            return Ok(());
        }
        let style = ShapeStyle::from(self.pen);
        let (dx, dy) = coordinate(if from.1 == to.1 { (0.0, CAP) } else { (CAP, 0.0) });
        backend.draw_line(from, to, &style)?;
        [from, to]
            .into_iter()
            .try_for_each(|(x, y)| backend.draw_line((x - dx, y - dy), (x + dx, y + dy), &style))
    }
}
