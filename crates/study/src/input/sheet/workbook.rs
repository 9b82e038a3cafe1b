//! Picks the tab to read from a workbook of any format.

use std::io::{self, Cursor, Read};

use quintain_lang::{Diagnostic, Span};
use quintain_results::format;

use super::grid::{Grid, GridBuilder};
use super::tabs::{Failure, Workbook, damaged, part};
use super::{Request, ods, xlsx};
use crate::input::text::{fold, quoted, unknown};
use crate::limits;

/// How `.xls` files start, and encrypted workbooks of any age.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn read(bytes: &[u8], name: &str, request: &Request) -> Result<Grid, Diagnostic> {
    with_workbook(bytes, name, request.at, |workbook| read_table(workbook, name, request))
}

/// The tabs that are not hidden. A file that is no workbook has none.
pub(crate) fn shown_tabs(bytes: &[u8], name: &str, at: &Span) -> Result<Vec<String>, Diagnostic> {
    let tabs = if is_workbook(bytes) {
        with_workbook(bytes, name, at, |workbook| Ok(workbook.tabs()))?
    } else {
        vec![]
    };
    Ok(tabs.into_iter().filter_map(|(tab, is_shown)| is_shown.then_some(tab)).collect())
}

fn with_workbook<T>(
    bytes: &[u8],
    name: &str,
    at: &Span,
    take: impl FnOnce(&mut dyn Workbook) -> Result<T, Failure>,
) -> Result<T, Diagnostic> {
    let read = || {
        if bytes.starts_with(COMPOUND_FILE) {
            return take(&mut xlsx::Legacy::open(bytes)?);
        }
        check_unpacked_size(bytes, name, at)?;
        match part(bytes, "content.xml") {
            Some(content) => take(&mut ods::Ods::open(&content)?),
            None => take(&mut xlsx::Excel::open(bytes)?),
        }
    };
    read().map_err(|failure| match failure {
        Failure::Refused(fault) => fault,
        Failure::Damaged(cause) => {
            Diagnostic::error(format!("`{name}` cannot be read as a workbook: {cause}"))
                .at(at)
                .help("save it again as .xlsx, .ods or .csv, without a password")
        }
    })
}

fn read_table(workbook: &mut dyn Workbook, name: &str, request: &Request) -> Result<Grid, Failure> {
    let Request { at, what, .. } = *request;
    let tabs = workbook.tabs();
    let names = || tabs.iter().map(|(tab, _)| tab.as_str());
    let mut read = |tab: &str| {
        let mut cells = GridBuilder::new(at);
        workbook.read_tab(tab, &mut cells).map(|()| cells.finish(&format!("{name} [{tab}]")))
    };
    let called = |wanted: &str| names().find(|tab| fold(tab) == fold(wanted));
    if let Some(tab) = request.tab {
        let wanted = tab.text()?;
        return read(called(&wanted).ok_or_else(|| unknown("tab", &wanted, &tab.at, names()))?);
    }
    if let Some(tab) = called(what) {
        return read(tab);
    }
    let mut tables = Vec::new();
    for (tab, _) in tabs.iter().filter(|(_, is_shown)| *is_shown) {
        let grid = read(tab)?;
        if grid.lines.iter().filter(|line| line.cells.len() > 1).count() > 1 {
            tables.push((tab, grid));
        }
        if let [(first, _), (second, _)] = &tables[..] {
            let both = format::list([quoted(first), quoted(second)], "and");
            let help = format!("choose one, as in {what} = {{ file = {:?}, tab = {first:?} }}", at.text());
            let fault = Diagnostic::error(format!("`{name}` has tables on more than one tab: {both}"));
            return Err(fault.at(at).help(help).into());
        }
    }
    Ok(tables.pop().map_or_else(|| GridBuilder::new(at).finish(name), |(_, grid)| grid))
}

/// Counts what really comes out, up to just past the limit: an archive's own figures can be false.
fn check_unpacked_size(bytes: &[u8], name: &str, at: &Span) -> Result<(), Failure> {
    let most = limits::UNPACKED_WORKBOOK_BYTES as u64;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut size = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?.take(most + 1 - size);
        size += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        if size > most {
            let message = format!("`{name}` is too big: the limit is {} MB once unpacked", most / 1_000_000);
            let help = "copy the table into a workbook of its own, or save it as CSV";
            return Err(Diagnostic::error(message).at(at).help(help).into());
        }
    }
    Ok(())
}
