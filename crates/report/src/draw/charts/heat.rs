//! Heat maps, with a colour key above and each tile's value where it fits.

use plotters::element::Rectangle;
use plotters::style::{Color, RGBColor};
use quintain_results::Estimate;

use super::axis::{Axis, are_numbers};
use super::extent::Extent;
use super::graph::{Graph, Mesh};
use super::page::{MARGIN, Page};
use super::theme::{AXIS_PEN, HEAT_SHADES, heat_colours};
use crate::draw::canvas::text::{Block, HEADING, LEADING, SMALL, Type, VALUE, most};
use crate::draw::canvas::{CENTRE, Rect, TOP_LEFT, contrast};
use crate::figure::{Datum, Heat};

pub(super) fn draw(page: &mut Page, heat: &Heat) -> Option<()> {
    let (fonts, theme) = (&page.fonts.clone(), page.theme);
    let tiles = || heat.panels.iter().flat_map(|panel| &panel.marks).filter(|tile| tile.value.is_finite());
    let mut extent = Extent::of(tiles().map(|tile| tile.value).chain(heat.value.shared()));
    if let Some(guide) = heat.value.guide {
        let reach = (guide - extent.low).max(extent.high - guide);
        extent = Extent::of([guide - reach, guide + reach]);
    }
    let key_width = (page.inner_width() - 24.0).min(170.0);
    let shades = Axis::along(fonts, &heat.value, extent, heat.value.guide.is_none(), key_width);
    let colour = heat_colours(theme, heat.value.guide.is_some());
    key(page, heat, &shades, key_width, &colour)?;

    let (across, down) = (heat.columns.names.len().max(1) as f64, heat.rows.names.len().max(1) as f64);
    let name_room = page.inner_width() * 0.28;
    let names: Vec<_> = heat.rows.names.iter().map(|name| fonts.wrap(name, SMALL, name_room, 2)).collect();
    let gutter = most(names.iter().map(Block::width)) + 4.0;
    let natural = |width: f64| {
        let names_need = if down <= 24.0 || !are_numbers(&heat.rows.names) {
            most(names.iter().map(Block::height)) + 2.0
        } else {
            0.0
        };
        ((width / across).min(24.0) * down)
            .clamp(width.min(down * 30.0) * 0.4, width * 0.7)
            .max(down * names_need)
    };
    let rough = page.columns(heat.panels.len(), MARGIN + gutter + 15.0, 110.0, 12.0)?;
    let length = natural(rough.width) * heat.panels.len().div_ceil(rough.count) as f64;
    let (label, room) = page.side_label(&heat.rows.label, length + 20.0);
    let columns = page.columns(heat.panels.len(), MARGIN + gutter + room, 110.0, 12.0)?;
    let x = Axis::names_along(fonts, &heat.columns.names, columns.width);
    let grid = page.grid(columns, &heat.panels, x.height(), &heat.columns.label);
    let height = page.panel_height(&grid, natural(columns.width))?;
    let y = Axis::names_up(fonts, &heat.rows.names, true, height, gutter - 4.0);
    let frames = page.place(&grid, height);
    page.write_side_label(&label, &frames);

    // A last label that is wider than its tile must not run off the page.
    let overhang = x.ticks.last().filter(|_| x.ticks.len() < heat.columns.names.len()).map_or(0.0, |tick| {
        tick.1.width().min(x.height() * 4.0) / 2.0 - (1.0 - x.share(tick.0)) * columns.width - 4.0
    });
    let width = columns.width - overhang.max(0.0);
    let (tile_width, tile_height) = (width / across, height / down);
    let most_decimals = heat.decimals();
    let text = |value: f64, decimals: usize| fonts.line(&heat.value.unit.in_column(value, decimals), VALUE);
    let fits = |&decimals: &usize| {
        tile_height > VALUE.size * LEADING
            && tiles().all(|tile| text(tile.value, decimals).width() < tile_width - 3.0)
    };
    let decimals = [most_decimals, most_decimals.saturating_sub(1)].into_iter().find(fits);
    // Small tiles overlap a little, since abutting ones show a seam.
    let bleed = if tile_width.min(tile_height) > 9.0 { -0.35 } else { 0.2 };
    let (half_across, half_down) = (0.5 + bleed / tile_width, 0.5 + bleed / tile_height);

    for (place, (panel, &frame)) in heat.panels.iter().zip(&frames).enumerate() {
        let mut graph = Graph::new(page, Rect { right: frame.left + width, ..frame }, &x, &y)?;
        for tile in panel.marks.iter().filter(|tile| tile.value.is_finite()) {
            let ((x, y), fill) = ((tile.column as f64, tile.row as f64), colour(shades.share(tile.value)));
            let corners = [(x - half_across, y - half_down), (x + half_across, y + half_down)];
            graph.series([Rectangle::new(corners, fill.filled())])?;
            if let Some(decimals) = decimals {
                let style = Type { colour: contrast(fill), ..VALUE };
                graph.label(&Block { style, ..text(tile.value, decimals) }, (x, y), (0.0, 0.0), CENTRE)?;
            }
            let datum =
                Datum { panel: place, series: 0, x, row: tile.row, estimate: Estimate::exact(tile.value) };
            graph.target(Rect::at(graph.at((x, y)), CENTRE, tile_width, tile_height), datum);
        }
        graph.mesh_along(Mesh::LABELS)?;
        graph.mesh_up(if place % columns.count == 0 { Mesh::LABELS } else { Mesh::default() })?;
    }
    Some(())
}

fn key(
    page: &mut Page,
    heat: &Heat,
    shades: &Axis,
    width: f64,
    colour: impl Fn(f64) -> RGBColor,
) -> Option<()> {
    let title = page.fonts.wrap(&heat.value.label, HEADING, page.inner_width(), 2);
    let mut left = MARGIN + (shades.overhang() - 3.0).max(0.0);
    if title.width() + 12.0 + width + shades.overhang() <= page.inner_width() {
        page.scene().write(&title, (MARGIN, page.top - 1.0), TOP_LEFT);
        left = MARGIN + title.width() + 12.0;
    } else {
        page.paragraph(&title, 2.0);
    }
    let key = Rect::at((left, page.top), TOP_LEFT, width, 7.0);
    let mut graph = Graph::new(page, key, shades, &Axis { high: 1.0, ..Axis::default() })?;
    // Each shade runs to the end, under the next, since abutting ones show a seam.
    graph.series((0..HEAT_SHADES).map(|shade| {
        let share = f64::from(shade) / f64::from(HEAT_SHADES);
        let corners = [(shades.low + share * (shades.high - shades.low), 0.0), (shades.high, 1.0)];
        Rectangle::new(corners, colour(share + 0.5 / f64::from(HEAT_SHADES)).filled())
    }))?;
    graph.mesh_along(Mesh { line: Some(AXIS_PEN), ..Mesh::LABELS })?;
    drop(graph);
    page.top = key.bottom + shades.height() + 5.0;
    Some(())
}
