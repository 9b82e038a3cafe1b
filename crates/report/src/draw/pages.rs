//! A figure fitted to its size: it grows, is set smaller, or continues on further pages.

use std::ops::Range;
use std::rc::Rc;

use quintain_results::{Length, Look, Theme};

use super::canvas::Fonts;
use super::canvas::text::BODY;
use super::charts::{self, Picture};
use super::drawing::Drawing;
use crate::error::{ReportError, Result};
use crate::escape::printable;
use crate::figure::{Figure, Size};

/// Rather than be set smaller than this, in points, a figure continues on another page.
const READABLE_TEXT: f64 = 6.0;
/// Text is never set smaller than this, unless the user asks.
const LEAST_TEXT: f64 = 3.6;
/// A figure with no `height` grows to this.
const TALLEST: Length = Length { mm: 1000.0 };
/// A page takes more panels only while each has room for this many rows.
const LEAST_ROWS: usize = 8;

/// The space for a figure, in points, and how large its text and lines are drawn.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    pub fonts: &'a Rc<Fonts>,
    pub theme: Theme,
    pub width: f64,
    /// `None` lets the figure be as high as suits it, up to `tallest`.
    pub height: Option<f64>,
    pub tallest: f64,
    pub zoom: f64,
    pub least_zoom: f64,
}

/// Draws all of a figure at the size that `look` asks for, on as many pages as it takes.
pub(crate) fn pages(fonts: Fonts, figure: &Figure, look: &Look) -> Result<Vec<Drawing>> {
    let points = |length: Length| length.mm / 25.4 * 72.0;
    let (width, height) = (points(look.width.unwrap_or(Look::WIDTH)), look.height.map(points));
    // Left to itself, text is a little smaller in a narrow column and larger on a poster.
    let zoom =
        look.font_size.map_or((width / 640.0).max((width / 280.0).clamp(0.8, 1.0)), |size| size / BODY.size);
    let pixels = f64::from(look.dpi.unwrap_or(Look::DPI)) / 72.0;
    let readable = Room {
        fonts: &Rc::new(fonts),
        theme: look.theme.unwrap_or_default(),
        width,
        height,
        tallest: height.unwrap_or(points(TALLEST).min(0.99 * Look::MAX_PIXELS / (width * pixels * pixels))),
        zoom,
        least_zoom: zoom.min(READABLE_TEXT / BODY.size),
    };
    let tiny = Room { least_zoom: LEAST_TEXT / BODY.size, ..readable };
    // A figure that nobody asked for outgrows the report's size, and does not stop the report.
    let wider = [1.0, 2.0, 4.0, 8.0].into_iter().filter(|_| figure.look.is_none());
    let mut grown =
        wider.map(|times| Room { width: width * times, height: None, tallest: points(TALLEST), ..tiny });
    let whole = |room: Room| room.fit(figure).map(|picture| vec![(figure.clone(), picture)]);
    let all = |room: Room| whole(room).or_else(|| room.continued(figure));
    let laid_out = all(readable).or_else(|| whole(tiny)).or_else(|| grown.find_map(all));
    let too_full = || {
        ReportError::new(
            format!("the figure \"{}\" holds too much for its size", printable(&figure.title)),
            "raise `width` or `height`, or draw less of it with `where`",
        )
    };
    let drawing = |(part, picture)| Drawing::new(picture, &figure.title, Some(part), look);
    Ok(laid_out.ok_or_else(too_full)?.into_iter().map(drawing).collect())
}

impl Room<'_> {
    fn zooms(self) -> impl Iterator<Item = f64> {
        let smaller = move |zoom: &f64| Some(zoom * 0.92).filter(|&zoom| zoom >= self.least_zoom);
        std::iter::successors(Some(self.zoom), smaller)
    }

    /// Draws everything smaller and smaller until no text clashes.
    pub(super) fn fit(self, figure: &Figure) -> Option<Picture> {
        let draw = |zoom| charts::draw(self.fonts, self.theme, figure, (self.width, self.height), zoom);
        // A figure that has only grown too tall is better continued than shrunk.
        self.zooms().find_map(draw).filter(|picture| picture.scene.height <= self.tallest + 0.01)
    }

    /// The figure in parts of a like size, all on the same scale.
    fn continued(self, figure: &Figure) -> Option<Vec<(Figure, Picture)>> {
        let figure = figure.with_shared_scales();
        let (all, (zoom, mut each)) = (figure.size(), self.capacity(&figure)?);
        loop {
            let mut parts = Vec::new();
            for panels in stretches(all.panels, each.panels) {
                for columns in stretches(all.columns, each.columns) {
                    let part = |rows| figure.part(panels.clone(), rows, columns.clone());
                    parts.extend(stretches(all.rows, each.rows).map(part));
                }
            }
            let count = Some(parts.len()).filter(|&count| count > 1)?;
            let page = |(place, part): (usize, Figure)| {
                let part = noted(part, &format!("Page {} of {count}.", place + 1));
                Self { zoom, ..self }.fit(&part).map(|picture| (part, picture))
            };
            match parts.into_iter().enumerate().map(page).collect() {
                // Later rows may be higher than those that were measured.
                None if each.rows > 1 => each.rows = (each.rows * 4 / 5).max(1),
                pages => return pages,
            }
        }
    }

    /// The zoom for a figure that must be continued, and how much of it goes on one page at that zoom.
    pub(super) fn capacity(self, figure: &Figure) -> Option<(f64, Size)> {
        let all = figure.size();
        let height = |zoom: f64, Size { panels, rows, columns }| {
            let part = noted(figure.part(0..panels, 0..rows, 0..columns), "Page 10 of 10.");
            charts::draw(self.fonts, self.theme, &part, (self.width, None), zoom)
                .map(|picture| picture.scene.height)
        };
        let narrow = Size { panels: 1, rows: all.rows.min(200), ..all };
        let zoom = self.zooms().find(|&zoom| height(zoom, narrow).is_some()).unwrap_or(self.zoom);
        let columns = largest(all.columns, |columns| height(zoom, Size { columns, ..narrow }).is_some())?;
        let fits = |size| height(zoom, size).is_some_and(|height| height <= self.tallest);
        let least_rows = all.rows.min(LEAST_ROWS);
        let panels =
            largest(all.panels, |panels| fits(Size { panels, rows: least_rows, columns })).unwrap_or(1);
        let rows = largest(all.rows, |rows| fits(Size { panels, rows, columns })).unwrap_or(1);
        Some((zoom, Size { panels, rows, columns }))
    }
}

pub(super) fn noted(figure: Figure, note: &str) -> Figure {
    Figure { subtitle: format!("{note} {}", figure.subtitle), ..figure }
}

/// The largest count up to `all` that fits, if smaller ones fit too. Small counts are tried first, being quick.
fn largest(all: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut known, mut too_many) = (0, all + 1);
    while known + 1 < too_many {
        let tried = (4 * known + 4).min(if too_many > all { all } else { known.midpoint(too_many) });
        if fits(tried) { known = tried } else { too_many = tried }
    }
    (known > 0).then_some(known)
}

/// `0..all` in the fewest stretches of at most `most`, as even as they can be.
fn stretches(all: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let count = all.div_ceil(most);
    (0..count).map(move |place| (place * all).div_ceil(count)..((place + 1) * all).div_ceil(count))
}
