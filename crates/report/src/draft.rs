//! A report before it is drawn: its words as data, and any of its figures on demand.

use std::path::Path;

use quintain_results::{Kind, Look, Results};
use quintain_world::World;
use serde::Serialize;

use crate::content::{Content, Heading};
use crate::draw::{Drawing, Fonts, pages};
use crate::error::Result;
use crate::escape::Stems;
use crate::figure::{Bars, Chart, Heat, Listing};
use crate::{choose, tables};

pub struct Draft {
    pub(crate) heading: Heading,
    pub(crate) content: Content,
    /// For the sheet, and the figures that have no look of their own.
    pub(crate) look: Look,
    pub(crate) warnings: Vec<String>,
}

/// All of a report but its pictures.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Text {
    pub title: String,
    pub question: String,
    /// Each a caption and its number.
    pub key_numbers: Vec<(String, String)>,
    pub findings: Vec<String>,
    /// The figures' titles, in the order that `Draft::draw` numbers them.
    pub figures: Vec<String>,
    pub tables: Vec<TextTable>,
    pub footnote: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextTable {
    pub title: String,
    pub header: Vec<String>,
    /// For each column, whether it holds numbers.
    pub numeric: Vec<bool>,
    pub rows: Vec<Vec<String>>,
    pub note: String,
}

impl Draft {
    pub fn of(results: &Results) -> Result<Self> {
        let look = &results.about.report;
        look.check()?;
        let mut warnings = Vec::new();
        let content = compose(results, &mut warnings)?;
        Ok(Self { warnings, ..Self::new(Heading::of(results), content, look) })
    }

    pub(crate) fn new(heading: Heading, mut content: Content, look: &Look) -> Self {
        let mut stems = Stems::default();
        for figure in &mut content.figures {
            figure.name = stems.take(&figure.name);
            if let (Chart::Bars(Bars { value, .. }) | Chart::Heat(Heat { value, .. }), None) =
                (&mut figure.chart, &figure.look)
            {
                value.decimals = value.decimals.or(look.decimals.of(&figure.name));
            }
        }
        Self { heading, content, look: look.clone(), warnings: Vec::new() }
    }

    pub fn text(&self) -> Text {
        let table = |(title, listing): &(String, Listing)| TextTable {
            title: title.clone(),
            header: listing.header.clone(),
            numeric: (0..listing.header.len()).map(|column| listing.is_numeric(column)).collect(),
            rows: listing
                .rows
                .iter()
                .map(|row| row.iter().map(|entry| entry.text.clone()).collect())
                .collect(),
            note: listing.note.clone(),
        };
        Text {
            title: self.heading.title.clone(),
            question: self.heading.question.clone(),
            key_numbers: self.content.key_numbers.clone(),
            findings: self.content.findings.clone(),
            figures: self.content.figures.iter().map(|figure| figure.title.clone()).collect(),
            tables: self.content.tables.iter().map(table).collect(),
            footnote: self.heading.footnote.clone(),
            warnings: self.warnings.clone(),
        }
    }

    /// One figure's pages, or none if there is no such figure. Whatever `over` sets beats the figure's own
    /// look. Fonts come from `world`, where `folder` is searched for one that has moved.
    pub fn draw(&self, figure: usize, over: &Look, world: &dyn World, folder: &Path) -> Result<Vec<Drawing>> {
        let Some(figure) = self.content.figures.get(figure) else { return Ok(Vec::new()) };
        let look = restyled(figure.look.as_ref().unwrap_or(&self.look), over);
        look.check()?;
        let mut drawings = pages(Fonts::load(look.font.as_deref(), world, folder)?, figure, &look)?;
        for (place, drawing) in drawings.iter_mut().enumerate() {
            // No stem has two dashes together, so a later page's is never another figure's.
            drawing.name =
                if place == 0 { figure.name.clone() } else { format!("{}--{}", figure.name, place + 1) };
        }
        Ok(drawings)
    }
}

/// The report's findings, the most telling first. Nothing is drawn.
pub fn findings(results: &Results) -> Vec<String> {
    with_findings(Content::default(), results).findings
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

/// Labels and decimals are in a figure's text already, so they stay its own.
fn restyled(own: &Look, over: &Look) -> Look {
    let mut look = own.clone();
    look.width = over.width.or(own.width);
    look.height = over.height.or(own.height);
    look.dpi = over.dpi.or(own.dpi);
    look.theme = over.theme.or(own.theme);
    look.transparent = over.transparent.or(own.transparent);
    look.font = over.font.clone().or(look.font);
    look.font_size = over.font_size.or(own.font_size);
    look
}
