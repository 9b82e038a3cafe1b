//! Figures laid out with measured text, and turned into SVG and PNG.

mod axes;
mod axis;
mod bars;
mod font;
mod heat;
mod lines;
mod marks;
mod page;
mod png;
mod scatter;
mod scene;
mod sheet;
mod svg;
mod table;
mod text;
mod theme;

pub(crate) use font::Fonts;
use quintain_results::{Length, Look, Theme};
pub(crate) use scene::Scene;
pub(crate) use sheet::sheet;
pub(crate) use text::printable;

use crate::error::{ReportError, Result};
use crate::figure::{Chart, Figure};
use page::Page;

/// Text is never set smaller than this, in points, unless the user asks.
const LEAST_TEXT: f64 = 3.6;

/// The space for a figure, in points, and how large its text and lines are drawn.
#[derive(Clone, Copy)]
struct Room {
    width: f64,
    height: Option<f64>,
    zoom: f64,
    least_zoom: f64,
}

/// Lays a figure out at the size that `look` asks for.
pub(crate) fn lay_out(fonts: &Fonts, figure: &Figure, look: &Look) -> Result<Scene> {
    let points = |length: Length| length.mm / 25.4 * 72.0;
    let width = points(look.width.unwrap_or(Look::WIDTH));
    // Left to itself, text is a little smaller in a narrow column and larger on a poster.
    let zoom = look
        .font_size
        .map_or((width / 640.0).max((width / 280.0).clamp(0.8, 1.0)), |size| size / text::BODY.size);
    let room =
        Room { width, height: look.height.map(points), zoom, least_zoom: LEAST_TEXT / text::BODY.size };
    let theme = look.theme.unwrap_or_default();
    // A figure that nobody asked for outgrows the report's size, and does not stop the report.
    let grown = || {
        let mut wider = [1.0, 2.0, 4.0, 8.0].into_iter().filter(|_| figure.look.is_none());
        wider.find_map(|times| fit(fonts, theme, figure, Room { width: width * times, height: None, ..room }))
    };
    fit(fonts, theme, figure, room).or_else(grown).ok_or_else(|| {
        ReportError::new(
            format!("the figure \"{}\" holds too much for its size", printable(&figure.title)),
            "raise `width` or `height`, or draw less of it with `where`",
        )
    })
}

/// Draws everything smaller and smaller until no text clashes.
fn fit(fonts: &Fonts, theme: Theme, figure: &Figure, room: Room) -> Option<Scene> {
    let smaller = |zoom: &f64| Some(zoom * 0.92).filter(|&zoom| zoom >= room.least_zoom);
    std::iter::successors(Some(room.zoom), smaller).find_map(|zoom| {
        let mut page = Page::new(fonts, theme, room.width / zoom, room.height.map(|height| height / zoom));
        page.head(figure);
        match &figure.chart {
            Chart::Lines(chart) => lines::draw(&mut page, chart),
            Chart::Bars(chart) => bars::draw(&mut page, chart),
            Chart::Heat(chart) => heat::draw(&mut page, chart),
            Chart::Scatter(chart) => scatter::draw(&mut page, chart),
            Chart::Table(listing) => table::draw(&mut page, listing),
        }?;
        let drawn = page.finish()?;
        let mut scene = Scene { width: room.width, height: drawn.height * zoom, ..Scene::default() };
        scene.place(drawn, (0.0, 0.0), zoom);
        Some(scene)
    })
}
