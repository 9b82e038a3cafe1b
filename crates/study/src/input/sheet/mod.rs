//! A table from a spreadsheet or a JSON file: its headings, and the cells under them.

mod csv;
mod forms;
mod grid;
mod json;
mod layout;
mod numbers;
mod ods;
mod slips;
mod tabs;
mod workbook;
mod xlsx;

use quintain_lang::{Diagnostic, Span};

use crate::input::files::Files;
use crate::input::toml::Node;
use crate::limits;
pub(crate) use layout::heading_key;
use numbers::Convention;
pub(crate) use workbook::shown_tabs;

/// Which table to read, and what is known of it beforehand.
pub(crate) struct Request<'a> {
    /// By its path from the scenario's folder.
    pub file: &'a str,
    pub at: &'a Span,
    /// Of a workbook, or a key of a JSON object.
    pub tab: Option<&'a Node>,
    /// What its rows are, such as "characters". A tab of that name is read if none is asked for.
    pub what: &'a str,
    /// For a sheet that has none of its own.
    pub headings: Option<&'a [Node]>,
    /// Whether its rows are named things, so that a heading such as `Name` helps to find the table.
    pub has_names: bool,
    /// Headings that the scenario names.
    pub named: &'a [String],
    /// Whether a heading is the name of a stat, which helps to find the table and its way up.
    pub is_stat: &'a dyn Fn(&str) -> bool,
}

pub(crate) struct Sheet {
    /// For each column, if it has one.
    pub headings: Vec<Option<Span>>,
    pub name_column: usize,
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    /// Those that are not empty, each with its column, from left to right.
    pub cells: Vec<(usize, Node)>,
    /// Whether it has more separators than the headings, so that its cells may have slipped sideways.
    pub is_ragged: bool,
}

impl Row {
    pub(crate) fn get(&self, column: usize) -> Option<&Node> {
        self.cells.binary_search_by_key(&column, |&(column, _)| column).ok().map(|place| &self.cells[place].1)
    }
}

impl Sheet {
    pub(crate) fn read(request: &Request, files: &Files) -> Result<Self, Diagnostic> {
        let Request { file, at, what, .. } = *request;
        let bytes = files.bytes(file, limits::WORKBOOK_BYTES, Some(at))?;
        let shown = files.shown(file);
        let grid = if workbook::is_workbook(&bytes) {
            workbook::read(&bytes, &shown, request)?
        } else if file.to_lowercase().ends_with(".json") {
            json::read(&files.decode(file, &bytes, Some(at))?, &shown, request)?
        } else {
            csv::read(&files.decode(file, &bytes, Some(at))?, &shown, at)?
        };
        let convention = Convention::of(&grid);
        let Some(table) = layout::find(grid, request)? else {
            return Err(Diagnostic::error(format!("`{shown}` has no table of {what}")).at(at).help(
                "it needs a row of headings, such as `name` and `hit_points`, and a row for each one below",
            ));
        };
        let read = |line: &grid::Line| Row {
            cells: (line.cells.iter())
                .filter_map(|cell| Some((cell.column, forms::read(cell, convention)?)))
                .collect(),
            is_ragged: line.width > table.width,
        };
        let mut rows: Vec<Row> = table.lines.iter().map(read).collect();
        forms::refuse_mixed_units(&mut rows);
        Ok(Self { headings: table.headings, name_column: table.name_column, rows })
    }
}
