//! Prints the summaries of finished runs in the format asked for.

use std::path::Path;

use quintain_results::{Column, Table};
use quintain_runner::stored::{SUMMARY, StoredTable};
use quintain_runner::{Finished, Result};

use super::{Format, csv, json, table};

pub(crate) fn print(finished: &Finished, format: Format) -> Result<()> {
    let held = &finished.results.tables[SUMMARY];
    match (format, &finished.long_summary) {
        (Format::Table, _) => super::print(&table::render(finished)),
        (_, None) => print_pieces(held, [Ok(held)], format),
        (_, Some(whole)) => print_pieces(held, whole.pieces(), format),
    }
}

/// Several scenarios' summaries as one array or one sheet, with a first column that says whose
/// row it is. For reading, each has been printed as it finished.
pub(crate) fn print_together(runs: &[(&str, &Path)], format: Format) -> Result<()> {
    if format == Format::Table {
        return Ok(());
    }
    let mut stored = Vec::new();
    let mut every_column = Table::default();
    for &(name, folder) in runs {
        let summary = StoredTable::open(folder, SUMMARY)?;
        for column in summary.first(0)?.columns {
            if every_column.column(&column.0).is_none() {
                every_column.columns.push(column);
            }
        }
        stored.push((name, summary));
    }
    let label = if every_column.column("scenario").is_some() { "scenario.file" } else { "scenario" };
    let labelled = |mut table: Table, name: &str| {
        table.columns.insert(0, (label.into(), Column::Text(vec![Some(name.into()); table.rows()])));
        table
    };
    let pieces =
        stored.iter().flat_map(|(name, summary)| summary.pieces().map(|piece| Ok(labelled(piece?, name))));
    print_pieces(&labelled(every_column, ""), pieces, format)
}

fn print_pieces<T: std::borrow::Borrow<Table>>(
    model: &Table,
    pieces: impl IntoIterator<Item = Result<T>>,
    format: Format,
) -> Result<()> {
    if format == Format::Csv {
        csv::print_header(model)?;
        return pieces.into_iter().try_for_each(|piece| csv::print_rows(model, piece?.borrow()));
    }
    let mut array = json::Array::default();
    for piece in pieces {
        json::rows(piece?.borrow()).try_for_each(|row| array.push(&row))?;
    }
    array.close()
}
