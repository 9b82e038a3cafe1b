//! The cells of a file, whatever its format, before anything is known of the table among them.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use quintain_lang::{Diagnostic, Source, Span};
use unicode_normalization::UnicodeNormalization;

use crate::limits;

/// Excel's own limit.
const ROWS: usize = 1 << 20;

/// The cells that have something in them, row by row and left to right.
pub(super) struct Grid {
    pub lines: Vec<Line>,
    /// Whether `1.500` could be fifteen hundred, as it can where commas do not separate the cells.
    pub may_group_with_points: bool,
    /// Whether the first line is known to hold the headings.
    pub is_headed: bool,
}

#[derive(Default)]
pub(super) struct Line {
    /// At least one.
    pub cells: Vec<GridCell>,
    /// How many fields it has in a text file, empty ones included. Elsewhere 0.
    pub width: usize,
}

#[derive(Clone)]
pub(super) struct GridCell {
    pub column: usize,
    pub at: Span,
    pub content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    /// As its span shows it.
    Text,
    Number(f64),
    /// A number that the spreadsheet shows as this percentage.
    Percentage(f64),
    /// A number from a file that does not tell how it is shown.
    Unformatted(f64),
    /// With the cause and the remedy.
    Unreadable(&'static str, String),
}

impl Content {
    pub(super) fn date() -> Self {
        let help = "format the cell as text or as a number, and type it again";
        Self::Unreadable("the spreadsheet has turned this cell into a date", help.into())
    }

    pub(super) fn uncalculated() -> Self {
        let help = "open the sheet in a spreadsheet, recalculate it and save it, or type the value";
        Self::Unreadable("this cell holds a spreadsheet's formula, and not its result", help.into())
    }
}

/// Spreadsheets show 15 digits, which hides the error in a sum such as 0.1 + 0.2.
pub(super) fn as_shown(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

/// Gathers cells in any order, within the limits. Rows and columns count from 0.
pub(super) struct GridBuilder<'a> {
    cells: BTreeMap<(usize, usize), (String, Content)>,
    widths: HashMap<usize, usize>,
    /// Counted as they come, since merged ranges may overlap and one shared text may fill any number of cells.
    added: usize,
    letters: usize,
    at: &'a Span,
}

impl<'a> GridBuilder<'a> {
    pub(super) fn new(at: &'a Span) -> Self {
        Self { cells: BTreeMap::new(), widths: HashMap::new(), added: 0, letters: 0, at }
    }

    /// Adds a cell unless it is empty, without stray spaces or the marks that force a spreadsheet to keep text.
    pub(super) fn add(
        &mut self,
        row: usize,
        column: usize,
        text: &str,
        content: Content,
    ) -> Result<(), Diagnostic> {
        self.letters += text.len();
        limits::within(self.letters, limits::TEXT_BYTES, "letters in this sheet", self.at)?;
        let text: String = text.replace(['\u{feff}', '\u{200b}'], "").nfc().collect();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let pairs = [("=\"", "\""), ("\"", "\""), ("“", "”"), ("'", "'"), ("'", "")];
        let bare = pairs.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let text = bare.filter(|bare| !bare.contains('"')).unwrap_or(&text).trim();
        if !text.is_empty() {
            self.added += 1;
            limits::within(row.saturating_add(1), ROWS, "rows in this sheet", self.at)?;
            limits::within(
                column.saturating_add(1),
                limits::SHEET_COLUMNS,
                "columns in this sheet",
                self.at,
            )?;
            limits::within(self.added, limits::SHEET_CELLS, "cells in this sheet", self.at)?;
            self.cells.insert((row, column), (text.into(), content));
        }
        Ok(())
    }

    pub(super) fn set_width(&mut self, row: usize, width: usize) {
        self.widths.insert(row, width);
    }

    /// Fills a merged range from its first cell. One that has its row to itself is a title, and stays one cell.
    pub(super) fn merge(
        &mut self,
        rows: RangeInclusive<usize>,
        columns: RangeInclusive<usize>,
    ) -> Result<(), Diagnostic> {
        let top = *rows.start();
        let Some((text, content)) = self.cells.get(&(top, *columns.start())).cloned() else { return Ok(()) };
        if columns.is_empty() || self.cells.range((top, 0)..=(top, usize::MAX)).nth(1).is_none() {
            return Ok(());
        }
        for row in rows {
            columns.clone().try_for_each(|column| self.add(row, column, &text, content.clone()))?;
        }
        Ok(())
    }

    /// Writes the cells out a row to a line, so that a message can show the row and give its number.
    pub(super) fn finish(self, name: &str) -> Grid {
        let (mut text, mut last_row, mut ranges) = (String::new(), 0, Vec::new());
        for (&(row, _), (cell, _)) in &self.cells {
            if row > last_row {
                text.push_str(&"\n".repeat(row - last_row));
                last_row = row;
            } else if !ranges.is_empty() {
                text.push_str(" | ");
            }
            ranges.push(text.len()..text.len() + cell.len());
            text.push_str(cell);
        }
        let source = Source::new(name, text);
        let mut lines: BTreeMap<usize, Line> = BTreeMap::new();
        for (((row, column), (_, content)), range) in self.cells.into_iter().zip(ranges) {
            let line = lines.entry(row).or_default();
            line.width = self.widths.get(&row).copied().unwrap_or(0);
            line.cells.push(GridCell { column, at: Span { source: source.clone(), range }, content });
        }
        Grid { lines: lines.into_values().collect(), may_group_with_points: true, is_headed: false }
    }
}
