//! Reads the tables of a result folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use quintain_lang::Diagnostic;
use quintain_results::{About, Kind, Results, Table, Tables, format};
use quintain_tables::{Reader, Unreadable};

use crate::error::{Error, Result};

pub const SUMMARY: &str = "summary";

pub fn file_name(table: &str) -> String {
    format!("{table}.parquet")
}

/// How many rows of a table are held in memory, at 16 bytes a value.
pub fn rows_held(table: &str, columns: usize) -> usize {
    let values = if table == SUMMARY { 10_000_000 } else { 2_500_000 };
    (values / columns.max(1)).min(quintain_report::MAX_ROWS)
}

/// If a summary of so many rows is held only in part, ends that part on a whole cell and gives the warning.
pub fn cut_short(results: &mut Results, rows: usize) -> Option<Diagnostic> {
    let summary = results.tables.get_mut(SUMMARY).filter(|summary| summary.rows() < rows)?;
    let last = summary.rows().checked_sub(1)?;
    let is_in_last_cell = |row| {
        results
            .about
            .axes
            .iter()
            .all(|axis| summary.value(&axis.name, row) == summary.value(&axis.name, last))
    };
    // A timeline's last rows would otherwise pass for the end of its cell.
    if let Some(end) = (0..last).rfind(|&row| !is_in_last_cell(row)) {
        summary.truncate(end + 1);
    }
    let (held, rows) = (format::count(summary.rows() as u64), format::count(rows as u64));
    let cause = format!("findings and figures cover only the first {held} of the summary's {rows} rows");
    Some(
        Diagnostic::warning(cause)
            .help("summary.parquet has every row; pin an axis with --set to report on another part"),
    )
}

/// One stored table, not yet read.
pub struct StoredTable {
    path: PathBuf,
    reader: Reader,
}

impl StoredTable {
    pub fn open(folder: &Path, table: &str) -> Result<Self> {
        Self::at(folder.join(file_name(table)))
    }

    pub(crate) fn at(path: PathBuf) -> Result<Self> {
        let file = File::open(&path).map_err(|error| Error::read(&path, &error))?;
        let reader = Reader::new(file).map_err(|why| unreadable(&path, why))?;
        Ok(Self { path, reader })
    }

    pub fn about(&self) -> &About {
        self.reader.about()
    }

    pub fn first(&self, rows: usize) -> Result<Table> {
        self.reader.read(0..rows).map_err(|why| unreadable(&self.path, why))
    }

    /// Every row, some thousands at a time.
    pub fn pieces(&self) -> impl Iterator<Item = Result<Table>> {
        const ROWS: usize = 20_000;
        let read = |start| self.reader.read(start..start + ROWS).map_err(|why| unreadable(&self.path, why));
        (0..self.reader.rows()).step_by(ROWS).map(read)
    }
}

fn unreadable(path: &Path, why: Unreadable) -> Error {
    Error::input(format!("{} {}", path.display(), why.cause()), why.remedy())
}

/// Every table of a run, in full.
pub fn load(folder: &Path) -> Result<Results> {
    load_some(folder, |_| true)
}

/// The tables of a run that are wanted, in full.
pub fn load_some(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Results> {
    let (about, mut stored) = open(folder)?;
    stored.retain(|(name, _)| is_wanted(name));
    let tables = stored.into_iter().map(|(name, table)| Ok((name, table.first(usize::MAX)?)));
    Ok(Results { about, tables: tables.collect::<Result<_>>()? })
}

/// As much of a run as a report is drawn from, with a warning if the summary is too long to hold.
pub fn load_for_report(folder: &Path) -> Result<(Results, Option<Diagnostic>)> {
    let (about, stored) = open(folder)?;
    let (mut tables, mut summary_rows) = (Tables::new(), 0);
    for (name, table) in stored {
        let most = rows_held(&name, table.reader.columns());
        if name == SUMMARY {
            summary_rows = table.reader.rows();
        } else if table.reader.rows() > most {
            continue;
        }
        tables.insert(name, table.first(most)?);
    }
    let mut results = Results { about, tables };
    let warning = cut_short(&mut results, summary_rows);
    Ok((results, warning))
}

/// The file of each of a run's tables.
pub fn table_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(open(folder)?.1.into_iter().map(|(_, table)| table.path).collect())
}

/// The summary of a whole run.
pub fn open_summary(folder: &Path) -> Result<StoredTable> {
    if !folder.join(file_name(SUMMARY)).is_file() {
        let cause = if folder.is_dir() { "holds no summary.parquet" } else { "is not a folder" };
        let cause = format!("{} {cause}", folder.display());
        return Err(Error::input(cause, "name a folder that `quintain run` wrote"));
    }
    let summary = StoredTable::open(folder, SUMMARY)?;
    if let Some(shard) = &summary.reader.about().shard {
        let cause = format!("{} holds only shard {shard} of a run", folder.display());
        return Err(Error::input(cause, "join the shards with `quintain merge` first"));
    }
    Ok(summary)
}

/// Fails if a table of the run is not in its folder, since a report would then lack its figures.
pub fn check_whole(folder: &Path) -> Result<()> {
    let listed = listed(open_summary(folder)?.about());
    let is_there = |name: &str| folder.join(file_name(name)).is_file();
    let missing: Vec<_> = listed
        .iter()
        .filter(|(name, is_sure)| *is_sure && !is_there(name))
        .map(|(name, _)| file_name(name))
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let (verb, them) = if missing.len() == 1 { ("is", "it") } else { ("are", "them") };
    Err(Error::input(
        format!("{} {verb} missing from {}", format::list(missing, "and"), folder.display()),
        format!("put {them} back, or run the scenario again"),
    ))
}

/// Whether the folder holds the summary of a whole run, by this release or any other.
pub(crate) fn holds_a_result(folder: &Path) -> bool {
    match reader(folder, SUMMARY) {
        Some(Ok(reader)) => reader.about().shard.is_none(),
        other => matches!(other, Some(Err(Unreadable::Newer { .. }))),
    }
}

/// What made a table, if it is unaltered and has the name that Quintain gave it.
pub(crate) fn about_if_as_written(folder: &Path, table: &str) -> Option<About> {
    let about = reader(folder, table)?.ok()?.about().clone();
    listed(&about).iter().any(|(name, _)| name == table).then_some(about)
}

fn reader(folder: &Path, table: &str) -> Option<Result<Reader, Unreadable>> {
    let path = folder.join(file_name(table));
    path.is_file().then(|| File::open(&path).ok()).flatten().map(Reader::new)
}

/// The tables that a run may have, each with whether it is sure to.
fn listed(about: &About) -> Vec<(String, bool)> {
    if !about.tables.is_empty() {
        return about
            .tables
            .iter()
            .filter(|name| !name.contains(['/', '\\', ':']))
            .map(|name| (name.clone(), true))
            .collect();
    }
    // Format 1 has no list, but its kind of study tells most of it.
    let has_fights = matches!(about.kind, Kind::Fight | Kind::Tournament | Kind::Tune | Kind::Worth);
    let is_tournament = about.kind == Kind::Tournament;
    let has_heading =
        |heading: &str| about.scenario.lines().any(|line| line.trim_start().starts_with(heading));
    let has_checks = about.kind != Kind::Diff && (has_heading("[[expect]]") || has_heading("[[claim]]"));
    let tables = [
        (SUMMARY, true),
        ("distribution", about.kind != Kind::Diff),
        ("characters", has_fights),
        ("rounds", has_fights && !about.records.is_empty()),
        ("ratings", is_tournament),
        ("matchups", is_tournament),
        ("cycles", is_tournament),
        ("search", about.kind == Kind::Tune),
        ("checks", has_checks),
        ("check_figures", has_checks),
        ("variation", false),
    ];
    tables.map(|(name, is_sure)| (name.into(), is_sure)).into()
}

/// The run's tables that are in the folder. Any other Parquet file there is the user's, and is not looked at.
fn open(folder: &Path) -> Result<(About, Vec<(String, StoredTable)>)> {
    let summary = open_summary(folder)?;
    let about = summary.reader.about().clone();
    let mut tables = vec![(SUMMARY.to_owned(), summary)];
    for (name, is_sure) in listed(&about).into_iter().filter(|(name, _)| name != SUMMARY) {
        let path = folder.join(file_name(&name));
        if !path.is_file() {
            continue;
        }
        match StoredTable::at(path) {
            Ok(table) if *table.about() == about => tables.push((name, table)),
            Ok(StoredTable { path, .. }) if is_sure => {
                let cause = format!("{} and the summary beside it come from different runs", path.display());
                return Err(Error::input(cause, "run the scenario again"));
            }
            Err(error) if is_sure => return Err(error),
            _ => {}
        }
    }
    Ok((about, tables))
}

#[cfg(test)]
mod tests {
    use quintain_results::{Axis, Type, Value};

    use super::*;

    #[test]
    fn a_summary_that_is_held_in_part_ends_on_a_whole_cell() {
        let mut summary = Table::with_columns([("level", Type::Int), ("step", Type::Int)]);
        (0..7).for_each(|row| summary.push_row([row / 3, row % 3].map(Value::Int)));
        let about = About { axes: vec![Axis { name: "level".into() }], ..About::default() };
        let mut results = Results { about, tables: [(SUMMARY.into(), summary)].into() };
        assert!(cut_short(&mut results, 7).is_none());
        assert!(
            cut_short(&mut results, 12).unwrap().to_string().contains("first 6 of the summary's 12 rows")
        );
        assert_eq!(results.tables[SUMMARY].number("step", 5), Some(2.0));
    }
}
