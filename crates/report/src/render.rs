//! A whole report: every figure, the sheet and the documents.

use std::collections::BTreeSet;
use std::path::Path;

use quintain_results::{Kind, Look, Results};
use quintain_world::World;
use rayon::prelude::*;

use crate::content::{Content, Heading};
use crate::document::escape::Stems;
use crate::document::{Document, Drawing, html, markdown};
use crate::draw::{Fonts, Scene, lay_out, sheet};
use crate::error::{ReportError, Result};
use crate::figure::Chart;
use crate::names::Names;
use crate::numbers::Unit;
use crate::{File, Report, choose, tables};

/// The sheet is for reading, so a dpi meant for a small figure is not spent on it.
const MAX_SHEET_DPI: u32 = 600;

/// The report's findings, the most telling first. Nothing is drawn.
pub fn findings(results: &Results) -> Vec<String> {
    with_findings(Content::default(), results).findings
}

/// What the report calls a column.
pub fn column_label(results: &Results, column: &str) -> String {
    Names::of(results).column(column)
}

/// Whether the report prints a column as a percentage.
pub fn is_share(results: &Results, column: &str) -> bool {
    Names::of(results).unit(column) == Unit::Percent
}

/// Draws everything in memory. Fonts come from `world`, where `folder` is searched for one that has moved.
pub fn render(results: &Results, world: &dyn World, folder: &Path) -> Result<Report> {
    let look = &results.about.report;
    look.check().map_err(|fault| ReportError::new(fault.message, fault.help))?;
    let mut warnings = Vec::new();
    let (heading, content) = (Heading::of(results), compose(results, &mut warnings)?);
    let mut stems = Stems::default();
    let named: Vec<_> = content.figures.iter().map(|figure| (stems.take(&figure.name), figure)).collect();

    let draw_sheet = || {
        let fonts = Fonts::load(look.font.as_deref(), world, folder)?;
        let scene = sheet(&fonts, look.theme.unwrap_or_default(), &heading, &content);
        let dpi = look.dpi.map(|dpi| dpi.min(MAX_SHEET_DPI));
        drawing("sheet".into(), &heading.title, &scene, &Look { dpi, ..Look::default() })
    };
    let draw_figures = || -> Vec<Result<Drawing>> {
        let figures = named.into_par_iter().map(|(stem, figure)| {
            let look = figure.look.as_ref().unwrap_or(look);
            drawing(
                stem,
                &figure.title,
                &lay_out(&Fonts::load(look.font.as_deref(), world, folder)?, figure, look)?,
                look,
            )
        });
        figures.collect()
    };
    let (sheet, drawings) = rayon::join(draw_sheet, draw_figures);
    let (drawings, sheet) = (drawings.into_iter().collect::<Result<Vec<_>>>()?, sheet?);

    let missing: BTreeSet<char> =
        drawings.iter().chain([&sheet]).flat_map(|drawn| drawn.missing.clone()).collect();
    if !missing.is_empty() {
        let letters: String = missing.into_iter().take(12).collect();
        warnings
            .push(format!("the font cannot draw {letters:?}; under [report], set `font` to a file that can"));
    }
    let document = Document {
        heading: &heading,
        content: &content,
        drawings: &drawings,
        scenario: &results.about.scenario,
    };
    let documents = [File::new("report.md", markdown(&document)), File::new("report.html", html(&document))];
    let pair = |Drawing { stem, svg, png, .. }| {
        [File::new(format!("{stem}.png"), png), File::new(format!("{stem}.svg"), svg)]
    };
    let files =
        drawings.into_iter().flat_map(pair).chain([File::new("sheet.png", sheet.png)]).chain(documents);
    Ok(Report { files: files.collect(), warnings })
}

pub(crate) fn compose(results: &Results, warnings: &mut Vec<String>) -> Result<Content> {
    let plain = matches!(results.about.kind, Kind::Roll | Kind::Fight | Kind::Timeline);
    let mut content = Content { figures: choose::figures(results, warnings)?, ..Content::default() };
    // A table that the scenario asks for is also given as text, to be sorted and copied.
    for figure in content.figures.iter().filter(|figure| figure.look.is_some()) {
        if let Chart::Table(listing) = &figure.chart {
            content.tables.push((figure.title.clone(), listing.clone()));
        }
    }
    if plain {
        content.tables.extend(tables::tables(results));
    }
    let mut content = with_findings(content, results);
    if plain && !results.about.plots.is_empty() {
        content.figures.retain(|figure| figure.look.is_some());
    }
    Ok(content)
}

fn with_findings(mut content: Content, results: &Results) -> Content {
    crate::findings::add_to(&mut content, results);
    crate::balance::add_to(&mut content, results);
    content
}

fn drawing(stem: String, title: &str, scene: &Scene, look: &Look) -> Result<Drawing> {
    let transparent = look.transparent.unwrap_or(false);
    let svg = scene.svg(title, transparent);
    let png = scene.png(&svg, look.dpi.unwrap_or(Look::DPI), transparent)?;
    Ok(Drawing { stem, svg, png, missing: scene.missing().collect() })
}
