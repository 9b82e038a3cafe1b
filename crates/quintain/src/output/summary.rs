//! Prints the summaries of finished runs, or another of their tables, in the format asked for.

use std::path::Path;

use quintain_results::{Column, ColumnSpec, Table, Type};
use quintain_runner::stored::{SUMMARY, StoredTable, file_name};
use quintain_runner::{Error, Finished, Result};

use super::{Format, csv, json, table};

pub(crate) fn print(finished: &Finished, format: Format, asked: Option<&str>) -> Result<()> {
    let name = asked.unwrap_or(SUMMARY);
    if format == Format::Table && (asked.is_none() || finished.results.about.shard.is_some()) {
        return super::print(&table::render(finished, None));
    }
    let (long, opened) = (finished.long_summary.as_ref().filter(|_| name == SUMMARY), &mut None);
    let stored = match (long, finished.results.tables.get(name)) {
        (Some(long), _) => long,
        (None, Some(held)) if format == Format::Table => {
            return super::print(&table::render(finished, Some(held)));
        }
        (None, Some(held)) => return print_pieces(held, [Ok(held)], format),
        (None, None) => opened.insert(open(&finished.folder, name)?),
    };
    match format {
        Format::Table => super::print(&table::render(finished, Some(&stored.first(usize::MAX)?))),
        _ => print_pieces(&stored.first(0)?, stored.pieces(), format),
    }
}

/// Some tables are written only if the results call for them, as `variation` is if there is any.
fn open(folder: &Path, name: &str) -> Result<StoredTable> {
    if !folder.join(file_name(name)).is_file() {
        let cause = format!("this run has no table `{name}`");
        return Err(Error::input(cause, format!("its tables are the Parquet files in {}", folder.display())));
    }
    StoredTable::open(folder, name)
}

/// Several scenarios' summaries as one array or one sheet, with a first column that says whose
/// row it is. For reading, each has been printed as it finished.
pub(crate) fn print_together(runs: &[(&str, &Path)], format: Format, asked: Option<&str>) -> Result<()> {
    if format == Format::Table {
        return Ok(());
    }
    let mut stored = Vec::new();
    let mut every_column = Table::default();
    for &(name, folder) in runs {
        let summary = open(folder, asked.unwrap_or(SUMMARY))?;
        for column in summary.first(0)?.columns {
            if every_column.column(&column.0.name).is_none() {
                every_column.columns.push(column);
            }
        }
        stored.push((name, summary));
    }
    let label = if every_column.column("scenario").is_some() { "scenario.file" } else { "scenario" };
    let labelled = |mut table: Table, name: &str| {
        table.columns.insert(
            0,
            (ColumnSpec::key(label, Type::Text).into(), Column::Text(vec![Some(name.into()); table.rows()])),
        );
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
