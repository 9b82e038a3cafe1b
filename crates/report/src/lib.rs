//! Figures and documents, drawn from a study's tables. Internal to Quintain.
//!
//! `choose` and `findings` turn tables into `Content`, which says nothing of layout. `draw` lays its
//! figures out for plotters to draw, and `document` sets it as Markdown and HTML.

mod balance;
mod choose;
mod content;
mod document;
mod draft;
mod draw;
mod error;
mod escape;
mod figure;
mod findings;
mod frame;
mod listings;
mod names;
mod overview;
mod render;
mod rolls;
mod tables;

pub use document::{IndexEntry, index};
pub use draft::{Draft, Text, TextTable, findings};
pub use draw::Drawing;
pub use error::ReportError;
pub use figure::{Entry, Listing, Mark};
pub use overview::{overview, whole_table};
pub use render::render;
pub use rolls::{Curve, Format, Outcome, plot_rolls};

/// The longest table worth loading for a report. Any but the summary may be left out.
pub const MAX_ROWS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub files: Vec<File>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// A plain name, with no folder in it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// Whether it is a single figure, and not the sheet or a document.
    pub fn is_figure(&self) -> bool {
        (self.name.ends_with(".png") || self.name.ends_with(".svg")) && self.name != "sheet.png"
    }
}
