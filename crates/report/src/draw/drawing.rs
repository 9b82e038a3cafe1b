//! A finished picture: its SVG, its PNG on demand, and its marks.

use quintain_results::Look;

use super::canvas::{Rect, png};
use super::charts::Picture;
use crate::error::Result;
use crate::figure::{Datum, Figure, Mark};

/// A figure, or one page of a figure that needs several.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    /// In points, 72 to the inch.
    pub width: f64,
    pub height: f64,
    pub svg: String,
    /// The letters in it that no font could draw.
    pub missing: Vec<char>,
    dpi: u32,
    transparent: bool,
    fills: Vec<[u8; 3]>,
    targets: Vec<(Rect, Datum)>,
    figure: Option<Figure>,
}

impl Drawing {
    /// `figure` is what the picture's targets refer to.
    pub(super) fn new(picture: Picture, title: &str, figure: Option<Figure>, look: &Look) -> Self {
        let (Picture { scene, targets }, transparent) = (picture, look.transparent.unwrap_or(false));
        Self {
            name: String::new(),
            title: title.into(),
            width: scene.width,
            height: scene.height,
            svg: scene.svg(title, transparent),
            missing: scene.missing().collect(),
            dpi: look.dpi.unwrap_or(Look::DPI),
            transparent,
            fills: scene.fills(),
            targets,
            figure,
        }
    }

    /// At the `dpi` that it was drawn for. This takes far longer than the drawing did.
    pub fn png(&self) -> Result<Vec<u8>> {
        png(&self.svg, (self.width, self.height), &self.fills, self.dpi, self.transparent)
    }

    /// Every point, bar and tile, with its place and its values. A table has none.
    pub fn marks(&self) -> Vec<Mark> {
        let Some(figure) = &self.figure else { return Vec::new() };
        let mark = |(place, datum): &(Rect, Datum)| Mark {
            x: place.left,
            y: place.top,
            width: place.width(),
            height: place.height(),
            ..figure.mark(datum)
        };
        self.targets.iter().map(mark).collect()
    }
}
