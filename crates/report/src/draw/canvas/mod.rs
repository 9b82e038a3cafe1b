//! What figures are drawn on: measured text, a scene of shapes, and that scene as SVG and PNG.
//!
//! `backend` makes the scene a drawing back end for plotters. Nothing here knows what a chart is.

mod backend;
mod font;
mod ink;
mod png;
mod scene;
mod svg;
pub(crate) mod text;

pub(crate) use backend::{Brush, Canvas, coordinate, from_units, point, units};
pub(crate) use font::Fonts;
pub(crate) use ink::{GRID, INK, MUTED, Pen, contrast, rgb};
pub(crate) use png::png;
pub(crate) use scene::{Anchor, CENTRE, LEFT, Point, RIGHT, Rect, Scene, TOP, TOP_LEFT};
