//! A sheet saved as text, with whichever separator the spreadsheet's language uses.

use quintain_lang::{Diagnostic, Source, Span};

use super::grid::{Content, Grid, GridBuilder};
use super::layout;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub(super) fn read(text: &str, name: &str, at: &Span) -> Result<Grid, Diagnostic> {
    let stated = text.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let separator = stated.filter(u8::is_ascii).unwrap_or_else(|| guess_separator(text));
    if let Some(inner) = unwrapped(text).filter(|_| separator == b',') {
        return read(&inner, name, at);
    }
    let mut cells = GridBuilder::new(at);
    let (mut row, mut counted) = (0, 0);
    for record in records(text, separator).skip(usize::from(stated.is_some())) {
        // A record's position is where the one before it ended, which is ahead of any blank lines.
        let after_last = record.position().map_or(counted, |position| position.byte() as usize);
        let start = after_last + text.bytes().skip(after_last).take_while(|&byte| byte == b'\n').count();
        row += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        if record.iter().any(|field| field.contains('\n') && field.contains(char::from(separator))) {
            refuse_open_quote(text, start, name)?;
        }
        for (column, field) in record.iter().enumerate().filter(|(_, field)| !field.is_empty()) {
            cells.add(row, column, field, Content::Text)?;
        }
        cells.set_width(row, record.len());
    }
    Ok(Grid { may_group_with_points: separator != b',', ..cells.finish(name) })
}

/// A spreadsheet that did not know a file's separator saves each row again as one cell, in quotes.
fn unwrapped(text: &str) -> Option<String> {
    let is_wrapped = text.starts_with('"') && records(text, b',').take(50).all(|row| row.len() == 1);
    let rows = || records(text, b',').map(|row| row.iter().collect::<Vec<_>>().join(","));
    is_wrapped.then(|| rows().collect::<Vec<_>>().join("\n")).filter(|inner| !inner.starts_with('"'))
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    // Valid text in memory, in rows of any length, gives the reader nothing to fail on.
    builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

/// The separator that sets a `name` heading apart, or else splits the most rows alike.
fn guess_separator(text: &str) -> u8 {
    let score = |&separator: &u8| {
        let rows: Vec<_> = records(text, separator).take(50).filter(|row| row.len() > 1).collect();
        let named = rows.iter().flatten().any(layout::is_name_heading);
        let alike = |width| rows.iter().filter(|row| row.len() == width).count();
        (named, rows.iter().map(|row| (alike(row.len()), row.len())).max())
    };
    SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b',')
}

/// A quote that is never closed would swallow the rows below it.
fn refuse_open_quote(text: &str, start: usize, name: &str) -> Result<(), Diagnostic> {
    if text[start..].matches('"').count().is_multiple_of(2) {
        return Ok(());
    }
    let quote = start + text[start..].find('"').unwrap_or(0);
    Err(Diagnostic::error("a quote in this row is never closed")
        .at(&Span { source: Source::new(name, text), range: quote..quote + 1 })
        .help("close it at the end of its cell, or remove it"))
}
