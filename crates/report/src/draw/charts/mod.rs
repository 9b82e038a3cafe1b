//! Each kind of chart, laid out on a page and drawn by plotters.
//!
//! `page` places the title, legend and panels. A `graph` is one panel: a chart of plotters' whose
//! coordinates are two of `axis`. A kind of chart adds its series to the graphs.

mod axis;
mod bars;
mod elements;
mod extent;
mod graph;
mod heat;
mod lines;
mod naming;
mod page;
mod panels;
mod scatter;
mod table;
mod theme;

use std::rc::Rc;

pub(crate) use page::MARGIN;
use page::Page;
use quintain_results::Theme;
pub(crate) use theme::accent;

use crate::draw::canvas::{Fonts, Rect, Scene};
use crate::figure::{Chart, Datum, Figure};

const CROWDED: &str = "Some points have no room for their names.";

/// A figure on one page.
pub(crate) struct Picture {
    pub scene: Scene,
    /// Where each datum was drawn.
    pub targets: Vec<(Rect, Datum)>,
}

/// Draws a figure `width` points wide, with its text and lines enlarged by `zoom`. With no `height`, it is
/// as high as suits it. `None` if it has too little room, or any text clashes.
pub(crate) fn draw(
    fonts: &Rc<Fonts>,
    theme: Theme,
    figure: &Figure,
    (width, height): (f64, Option<f64>),
    zoom: f64,
) -> Option<Picture> {
    let mut page = Page::new(fonts, theme, width / zoom, height.map(|height| height / zoom));
    page.head(figure);
    match &figure.chart {
        Chart::Lines(chart) => lines::draw(&mut page, chart),
        Chart::Bars(chart) => bars::draw(&mut page, chart),
        Chart::Heat(chart) => heat::draw(&mut page, chart),
        Chart::Scatter(chart) => scatter::draw(&mut page, chart),
        Chart::Table(listing) => table::draw(&mut page, listing),
    }?;
    if page.is_crowded && !figure.subtitle.ends_with(CROWDED) {
        let noted = Figure { subtitle: format!("{} {CROWDED}", figure.subtitle), ..figure.clone() };
        return draw(fonts, theme, &noted, (width, height), zoom);
    }
    let (drawn, mut targets) = page.finish()?;
    let mut scene = Scene::new(width, drawn.height * zoom);
    scene.place(drawn, (0.0, 0.0), zoom);
    for (place, _) in &mut targets {
        *place =
            Rect::between((place.left * zoom, place.top * zoom), (place.right * zoom, place.bottom * zoom));
    }
    Some(Picture { scene, targets })
}
