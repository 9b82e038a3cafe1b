//! One tab of an Excel workbook, read cell by cell so that a stray far-off cell costs nothing.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use quintain_lang::{Diagnostic, Span};
use quintain_results::format;
use unicode_normalization::UnicodeNormalization;

use super::{Content, Grid, Raw, keep};
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::Node;
use crate::limits;

/// Excel's own limit.
const ROWS: usize = 1 << 20;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Also true of the older and the encrypted formats, so that they get advice.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub(super) fn read(
    bytes: &[u8],
    name: &str,
    tab: Option<&Node>,
    heading: &str,
    at: &Span,
) -> Result<Grid, Diagnostic> {
    if unpacked_size(bytes).map_err(|error| damaged(name, &error, at))?
        > limits::UNPACKED_WORKBOOK_BYTES as u64
    {
        let most = limits::UNPACKED_WORKBOOK_BYTES / 1_000_000;
        return Err(Diagnostic::error(format!("`{name}` is too big: the limit is {most} MB once unpacked"))
            .at(at)
            .help("copy the table into a workbook of its own, or save it as CSV"));
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(|error| damaged(name, &error, at))?;
    let tabs = workbook.sheet_names();
    let called = |wanted: &str| tabs.iter().find(|tab| fold(tab) == fold(wanted));
    let chosen = match tab {
        Some(tab) => {
            let wanted = tab.text()?;
            Some(
                called(&wanted)
                    .ok_or_else(|| unknown("tab", &wanted, &tab.at, tabs.iter().map(String::as_str)))?,
            )
        }
        None => called(heading),
    };
    if let Some(tab) = chosen {
        return read_tab(&mut workbook, name, tab, at);
    }
    let shown = workbook.sheets_metadata().iter().filter(|tab| tab.visible == SheetVisible::Visible);
    let mut tables = Vec::new();
    for tab in shown.map(|tab| tab.name.clone()).collect::<Vec<_>>() {
        let grid = read_tab(&mut workbook, name, &tab, at)?;
        if grid.rows.iter().filter(|row| row.len() > 1).count() > 1 {
            tables.push((tab, grid));
        }
        if let [(first, _), (second, _)] = &tables[..] {
            let both = format::list([quoted(first), quoted(second)], "and");
            return Err(Diagnostic::error(format!("`{name}` has tables on more than one tab: {both}"))
                .at(at)
                .help(format!(
                    "choose one, as in {heading} = {{ file = {:?}, tab = {first:?} }}",
                    at.text()
                )));
        }
    }
    Ok(tables.pop().map_or_else(|| Grid::new(name, Vec::new(), true), |(_, grid)| grid))
}

/// Counts what really comes out, up to just past the limit: an archive's own figures can be false.
fn unpacked_size(bytes: &[u8]) -> io::Result<u64> {
    let most = limits::UNPACKED_WORKBOOK_BYTES as u64 + 1;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0;
    for index in 0..archive.len() {
        size += io::copy(&mut archive.by_index(index)?.take(most - size), &mut io::sink())?;
    }
    Ok(size)
}

fn read_tab(workbook: &mut Workbook, name: &str, tab: &str, at: &Span) -> Result<Grid, Diagnostic> {
    let mut cells = Vec::new();
    let mut letters = 0;
    let mut reader = match workbook.worksheet_cells_reader(tab) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Grid::new(name, cells, true)),
        opened => opened.map_err(|error| damaged(name, &error, at))?,
    };
    while let Some(cell) = reader.next_cell_with_formula().map_err(|error| damaged(name, &error, at))? {
        let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
        let (text, content) = match (cell.value, cell.formula) {
            // A program that writes workbooks may store a formula without working it out.
            (DataRef::Empty, Some(formula)) => (format!("={formula}"), Content::Text),
            (DataRef::Empty, None) => continue,
            (DataRef::Int(whole), _) => (whole.to_string(), Content::Text),
            (DataRef::Float(real), _) => {
                // Excel shows 15 digits, which hides the error in a sum such as 0.1 + 0.2.
                let real = format!("{real:.14e}").parse().unwrap_or(real);
                (real.to_string(), if real.is_finite() { Content::Number(real) } else { Content::Text })
            }
            (DataRef::String(text), _) => (text.nfc().collect(), Content::Text),
            (DataRef::SharedString(text), _) => (text.nfc().collect(), Content::Text),
            (DataRef::Bool(truth), _) => (truth.to_string(), Content::Text),
            (DataRef::Error(error), _) => (error.to_string(), Content::Text),
            _ => ("(a date)".into(), Content::Date),
        };
        // One shared text can stand in any number of cells.
        letters += text.len();
        limits::within(letters, limits::TEXT_BYTES, "letters in this sheet", at)?;
        limits::within(row + 1, ROWS, "rows in this sheet", at)?;
        keep(&mut cells, Raw { row, column, text, content }, at)?;
    }
    Ok(Grid::new(&format!("{name} [{tab}]"), cells, true))
}

fn damaged(name: &str, error: &dyn std::error::Error, at: &Span) -> Diagnostic {
    Diagnostic::error(format!("`{name}` cannot be read as an xlsx workbook: {error}"))
        .at(at)
        .help("save it again as .xlsx or .csv, without a password")
}
