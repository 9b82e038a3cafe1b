//! A study on one page: title, question, key numbers, findings, figures and a footnote.

use std::rc::Rc;

use quintain_results::{Look, Theme};

use super::canvas::text::{BODY, Block, NOTE, TITLE, Type, most};
use super::canvas::{Fonts, GRID, INK, MUTED, Pen, Scene, TOP_LEFT};
use super::charts::{MARGIN as FIGURE_MARGIN, Picture, accent};
use super::drawing::Drawing;
use super::pages::{Room, noted};
use crate::content::{Content, Heading};
use crate::figure::{Chart, Figure, Size};

/// A4, which is cut short when the study does not fill it.
const WIDTH: f64 = 595.28;
const HEIGHT: f64 = 841.89;
const MARGIN: f64 = 38.0;
const INNER: f64 = WIDTH - 2.0 * MARGIN;
/// The findings stop here, to leave the figures room.
const FINDINGS_END: f64 = 350.0;
const MOST_FIGURES: usize = 8;
const LEAST_FIGURE: f64 = 130.0;
/// The sheet is for reading, so a dpi meant for a small figure is not spent on it.
const MAX_DPI: u32 = 600;

struct Sheet<'a> {
    fonts: &'a Rc<Fonts>,
    theme: Theme,
    scene: Scene,
    top: f64,
}

pub(crate) fn sheet(fonts: Fonts, look: &Look, heading: &Heading, content: &Content) -> Drawing {
    let (fonts, theme) = (&Rc::new(fonts), look.theme.unwrap_or_default());
    let mut sheet = Sheet { fonts, theme, scene: Scene::new(WIDTH, 0.0), top: MARGIN - 6.0 };
    sheet.paragraph(&fonts.wrap(&heading.title, Type { size: 18.0, ..TITLE }, INNER, 3), 3.0);
    sheet.paragraph(&fonts.wrap(&heading.question, Type { size: 10.5, ..NOTE }, INNER, 4), 3.0);
    sheet.rule(Pen::solid(INK, 0.9));
    sheet.key_numbers(&content.key_numbers);
    sheet.findings(&content.findings);
    let footnote = fonts.wrap(&heading.footnote, Type { size: 7.0, ..NOTE }, INNER, 4);
    // A figure that names its study, to make sense alone, need not do so here.
    let on_sheet = |figure: &Figure| {
        let rest = figure
            .subtitle
            .strip_prefix(&heading.title)
            .filter(|rest| rest.is_empty() || rest.starts_with(['.', ' ']));
        Figure {
            subtitle: rest.map_or(&*figure.subtitle, |rest| rest.trim_start_matches('.')).into(),
            ..figure.clone()
        }
    };
    sheet.figures(
        &Vec::from_iter(content.figures.iter().take(MOST_FIGURES).map(on_sheet)),
        HEIGHT - MARGIN - footnote.height() - 8.0,
    );
    sheet.rule(Pen::solid(GRID, 0.6));
    sheet.paragraph(&footnote, 0.0);
    sheet.scene.height = sheet.top + MARGIN - 6.0;
    let look = Look { dpi: look.dpi.map(|dpi| dpi.min(MAX_DPI)), ..Look::default() };
    Drawing::new(Picture { scene: sheet.scene, targets: Vec::new() }, &heading.title, None, &look)
}

impl Sheet<'_> {
    fn paragraph(&mut self, block: &Block, gap: f64) {
        self.scene.write(block, (MARGIN, self.top), TOP_LEFT);
        self.top += block.height_with(gap);
    }

    fn rule(&mut self, pen: Pen) {
        self.scene.path(vec![(MARGIN, self.top + 5.0), (WIDTH - MARGIN, self.top + 5.0)], pen);
        self.top += 13.0;
    }

    fn key_numbers(&mut self, numbers: &[(String, String)]) {
        let numbers = &numbers[..numbers.len().min(4)];
        if numbers.is_empty() {
            return;
        }
        let slot = INNER / numbers.len().max(3) as f64;
        let colour = accent(self.theme);
        let set = |size: f64, lines: usize| -> Vec<Block> {
            let style = Type { size, colour, bold: true };
            numbers.iter().map(|(_, number)| self.fonts.wrap(number, style, slot - 10.0, lines)).collect()
        };
        let sizes = [17.0, 15.0, 13.0, 11.5].into_iter().map(|size| set(size, 1));
        let whole = sizes.into_iter().find(|blocks| blocks.iter().all(|block| !block.broken));
        let blocks = whole.unwrap_or_else(|| set(11.5, 2));
        let below = self.top + most(blocks.iter().map(Block::height));
        for (place, ((caption, _), number)) in numbers.iter().zip(&blocks).enumerate() {
            let left = MARGIN + place as f64 * slot;
            let caption = self.fonts.wrap(caption, Type { colour: MUTED, ..BODY }, slot - 10.0, 3);
            self.scene.write(number, (left, below), (0.0, 1.0));
            self.scene.write(&caption, (left, below + 1.0), TOP_LEFT);
            self.top = self.top.max(below + caption.height() + 3.0);
        }
        self.rule(Pen::solid(GRID, 0.6));
    }

    fn findings(&mut self, findings: &[String]) {
        let style = Type { size: 8.8, ..BODY };
        for (place, finding) in findings.iter().enumerate() {
            let block = self.fonts.wrap(finding, style, INNER - 11.0, 6);
            if place > 0 && self.top + block.height() > FINDINGS_END {
                break;
            }
            self.scene.write(&self.fonts.line("•", style), (MARGIN, self.top), TOP_LEFT);
            self.scene.write(&block, (MARGIN + 11.0, self.top), TOP_LEFT);
            self.top += block.height() + 3.0;
        }
        self.top += 5.0;
    }

    /// The first figure across the page, then as many more as fit, two abreast where they are simple.
    fn figures(&mut self, figures: &[Figure], bottom: f64) {
        let full = INNER + 2.0 * FIGURE_MARGIN;
        let mut rest = figures;
        while let [figure, after @ ..] = rest {
            let (room, first) = (bottom - self.top, rest.len() == figures.len());
            if room < LEAST_FIGURE {
                break;
            }
            let pair = after.first().filter(|next| !first && is_simple(figure) && is_simple(next));
            let pair = pair.and_then(|next| self.abreast(&[figure, next], (full - 8.0) / 2.0, room, 0.85));
            let pair = pair.filter(|scenes| !scenes.iter().any(Scene::has_turned_names));
            // The first figure gives up a little height if that lets another row in.
            let modest =
                (first && !after.is_empty()).then(|| self.abreast(&[figure], full, room - 195.0, 0.9));
            let least_zoom = if first { 0.45 } else { 0.8 };
            let scenes = pair
                .or(modest.flatten())
                .or_else(|| self.halves(figure, full, room))
                .or_else(|| self.abreast(&[figure], full, room, least_zoom));
            let scenes =
                scenes.or_else(|| self.start_of(first.then_some(figure)?, full, room)).unwrap_or_default();
            rest = &rest[scenes.len().max(1)..];
            let height = most(scenes.iter().map(|scene| scene.height + 5.0));
            for (place, scene) in scenes.into_iter().enumerate() {
                self.scene.place(
                    scene,
                    (MARGIN - FIGURE_MARGIN + place as f64 * (full + 8.0) / 2.0, self.top),
                    1.0,
                );
            }
            self.top += height;
        }
    }

    fn room(&self, width: f64, least_zoom: f64) -> Room<'_> {
        let (fonts, theme) = (self.fonts, self.theme);
        Room { fonts, theme, width, height: None, tallest: f64::INFINITY, zoom: 0.95, least_zoom }
    }

    /// A long list in two halves abreast, if it is too high to be set whole at a readable size.
    fn halves(&self, figure: &Figure, width: f64, height: f64) -> Option<Vec<Scene>> {
        let Size { panels, rows, columns } = figure.size();
        let whole = Room { height: Some(height - 5.0), ..self.room(width, 0.7) };
        if rows < 30 || whole.fit(figure).is_some() {
            return None;
        }
        let (figure, middle) = (figure.with_shared_scales(), rows.div_ceil(2));
        let parts = [0..middle, middle..rows].map(|rows| figure.part(0..panels, rows, 0..columns));
        [0.95, 0.87, 0.8, 0.74, 0.68].into_iter().find_map(|zoom| {
            let room = Room { zoom, tallest: height - 5.0, ..self.room((width - 8.0) / 2.0, zoom) };
            parts.iter().map(|part| Some(room.fit(part)?.scene)).collect()
        })
    }

    /// As much as there is room for, of a figure too long for any sheet.
    fn start_of(&self, figure: &Figure, width: f64, height: f64) -> Option<Vec<Scene>> {
        let (figure, room) =
            (noted(figure.with_shared_scales(), "Continued in the report."), self.room(width, 0.8));
        let (zoom, size) = Room { tallest: height - 5.0, ..room }.capacity(&figure)?;
        let part = figure.part(0..size.panels, 0..size.rows, 0..size.columns);
        Some(vec![Room { zoom, tallest: height, ..room }.fit(&part)?.scene])
    }

    fn abreast(&self, figures: &[&Figure], width: f64, room: f64, least_zoom: f64) -> Option<Vec<Scene>> {
        let lay_out = |height: Option<f64>| -> Option<Vec<Scene>> {
            let room = Room { height, ..self.room(width, least_zoom) };
            figures.iter().map(|figure| Some(room.fit(figure)?.scene)).collect()
        };
        let natural = lay_out(None)?;
        match most(natural.iter().map(|scene| scene.height)) {
            height if height <= room - 5.0 => Some(natural),
            height if room >= LEAST_FIGURE && (room >= height * 0.7 || least_zoom < 0.5) => {
                lay_out(Some(room - 5.0))
            }
            _ => None,
        }
    }
}

fn is_simple(figure: &Figure) -> bool {
    match &figure.chart {
        Chart::Lines(lines) => lines.panels.len() == 1,
        Chart::Bars(bars) => bars.panels.len() == 1,
        Chart::Heat(heat) => heat.panels.len() == 1 && heat.columns.names.len() <= 6,
        Chart::Scatter(_) | Chart::Table(_) => false,
    }
}
