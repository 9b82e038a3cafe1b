//! Characters and items from a spreadsheet, a row each.

mod csv;
mod layout;
mod numbers;
mod xlsx;

use std::sync::Arc;

use quintain_lang::{Diagnostic, Source, Span};

use crate::cast::Member;
use crate::input::files::{Files, name_beside};
use crate::input::text::{DASHES, quoted};
use crate::input::toml::{Field, Node};
use crate::limits;
use layout::Heading;
use numbers::Convention;

/// The keys of `[sheets]`.
pub(crate) const KEYS: [&str; 2] = ["characters", "items"];
/// The keys that pick one tab of a workbook.
pub(crate) const PLACE_KEYS: [&str; 2] = ["file", "tab"];

/// The cells that have something in them, row by row and left to right.
struct Grid {
    rows: Vec<Vec<Entry>>,
    /// Whether `1.500` could be fifteen hundred, as it can where commas do not separate the cells.
    may_group_with_points: bool,
}

#[derive(Clone)]
struct Entry {
    column: usize,
    at: Span,
    content: Content,
}

#[derive(Clone)]
enum Content {
    /// As its span shows it.
    Text,
    Number(f64),
    Date,
}

/// A cell as a file gives it, with its row and column counted from 0.
struct Raw {
    row: usize,
    column: usize,
    text: String,
    content: Content,
}

/// Reads the sheet at `place`, which is a file's name or a table of `file` and `tab`.
pub(crate) fn read(place: &Node, heading: &str, files: &Files) -> Result<Vec<Member>, Diagnostic> {
    let file = if place.is_table() {
        place.only_keys(&PLACE_KEYS)?;
        let help = "write it as { file = \"game.xlsx\", tab = \"Heroes\" }";
        place.get("file").ok_or_else(|| Diagnostic::error("this names no `file`").at(&place.at).help(help))?
    } else {
        place
    };
    let name = name_beside("", &file.text()?);
    let bytes = files.bytes(&name, limits::WORKBOOK_BYTES, Some(&file.at))?;
    let shown = files.shown(&name);
    let grid = if xlsx::is_workbook(&bytes) {
        xlsx::read(&bytes, &shown, place.get("tab"), heading, &file.at)?
    } else {
        csv::read(&files.decode(&name, &bytes, Some(&file.at))?, &shown, &file.at)?
    };
    let convention = Convention::of(&grid);
    let Some((headings, rows)) = layout::find(grid)? else {
        return Err(Diagnostic::error(format!("`{shown}` has no table of {heading}")).at(&file.at).help(
            "it needs a row of headings, such as `name` and `hit_points`, and a row for each one below",
        ));
    };
    rows.iter().filter_map(|row| member(row, &headings, convention, &name).transpose()).collect()
}

fn member(
    row: &[Entry],
    headings: &[Heading],
    convention: Convention,
    file: &str,
) -> Result<Option<Member>, Diagnostic> {
    let (mut name, mut fields, mut set) = (None, Vec::new(), Vec::new());
    for entry in row {
        let text = entry.at.text();
        let is_blank =
            text.chars().all(|c| c == '-' || DASHES.contains(&c)) || text.eq_ignore_ascii_case("n/a");
        let field = |name: &str, at: &Span| {
            Ok::<_, Diagnostic>(Field { name: name.into(), at: at.clone(), node: convention.node(entry)? })
        };
        match headings.get(entry.column).unwrap_or(&Heading::Missing) {
            _ if is_blank => {}
            Heading::Name => name = Some(&entry.at),
            Heading::Remark => {}
            Heading::Stat(stat, at) => fields.push(field(stat, at)?),
            Heading::Set(stat, at) => set.push(field(stat, at)?),
            Heading::Missing if row.len() == 1 => {}
            Heading::Missing => {
                return Err(Diagnostic::error(format!("{} is in a column with no heading", quoted(text)))
                    .at(&entry.at)
                    .help("head the column with a stat or with `notes`, or put quotes round a cell that holds a comma"));
            }
        }
    }
    if let Some(first) = set.first() {
        let at = first.at.clone();
        fields.push(Field { name: "set".into(), node: Node::of_fields(set, &at), at });
    }
    match (name, fields.first()) {
        (Some(at), first) => {
            let sheet = first.map(|_| file.into());
            Ok(Some(Member {
                name: at.text().into(),
                at: at.clone(),
                written: Node::of_fields(fields, at),
                sheet,
            }))
        }
        (None, Some(first)) if row.len() > 1 => {
            let fault = Diagnostic::error("this row has stats but no name").at(&first.node.at);
            Err(fault.help("name it, or start the row with `#` to leave it out"))
        }
        (None, _) => Ok(None),
    }
}

impl Grid {
    /// Writes the cells out a row to a line, so that a message can show the row and give its number.
    fn new(name: &str, mut cells: Vec<Raw>, may_group_with_points: bool) -> Self {
        cells.sort_by_key(|cell| (cell.row, cell.column));
        let (mut text, mut line, mut ranges) = (String::new(), 0, Vec::new());
        for cell in &cells {
            if cell.row > line {
                text.push_str(&"\n".repeat(cell.row - line));
                line = cell.row;
            } else if !ranges.is_empty() {
                text.push_str(" | ");
            }
            ranges.push(text.len()..text.len() + cell.text.len());
            text.push_str(&cell.text);
        }
        let source: Arc<Source> = Source::new(name, text);
        let mut rows: Vec<Vec<Entry>> = Vec::new();
        let mut last_row = None;
        for (Raw { row, column, content, .. }, range) in cells.into_iter().zip(ranges) {
            let entry = Entry { column, at: Span { source: source.clone(), range }, content };
            match rows.last_mut() {
                Some(entries) if last_row == Some(row) => entries.push(entry),
                _ => rows.push(vec![entry]),
            }
            last_row = Some(row);
        }
        Self { rows, may_group_with_points }
    }
}

/// Adds a cell unless it is empty, without stray spaces or the marks that force a spreadsheet to keep text.
fn keep(cells: &mut Vec<Raw>, mut cell: Raw, at: &Span) -> Result<(), Diagnostic> {
    let text = cell.text.replace(['\u{feff}', '\u{200b}'], "");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let pairs = [("=\"", "\""), ("\"", "\""), ("“", "”"), ("'", "'"), ("'", "")];
    let bare = pairs.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    cell.text = bare.filter(|bare| !bare.contains('"')).unwrap_or(&text).trim().into();
    if !cell.text.is_empty() {
        limits::within(cell.column + 1, limits::SHEET_COLUMNS, "columns in this sheet", at)?;
        limits::within(cells.len() + 1, limits::SHEET_CELLS, "cells in this sheet", at)?;
        cells.push(cell);
    }
    Ok(())
}
