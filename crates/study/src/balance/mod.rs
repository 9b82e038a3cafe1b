//! The answers that designers sweep for: tournaments, tuning, what a change is worth, and checks.

mod checks;
mod diff;
mod noise;
mod precision;
mod tournament;
mod tune;
mod variation;
mod worth;

use quintain_lang::Diagnostic;
use quintain_results::{Column, Kind, Results, Table, Tables, Type};

use crate::analysis::Analysis;
use crate::document::Node;
use crate::fight::Fight;
use crate::keys::FIGHT;
use crate::scenario::Scenario;
pub(crate) use checks::Checks;
pub use diff::{COMPARED, Comparison, compare};
pub(crate) use precision::most_fights;
pub(crate) use tournament::{add_pairings, seed_of_pairing};

/// The analysis of a scenario that has fights in it.
pub(crate) fn analysis(scenario: &Scenario) -> Result<Box<dyn Analysis>, Diagnostic> {
    let is_study = |name: &str| ["tournament", "tune", "worth"].contains(&name);
    let mut headings = scenario.document.fields().iter().filter(|field| is_study(&field.name));
    let heading = headings.next();
    if let Some((first, second)) = heading.zip(headings.next()) {
        return Err(Diagnostic::error(format!(
            "this scenario has both [{}] and [{}]",
            first.name, second.name
        ))
        .at(&second.at)
        .help("one file is one study: move it to a scenario of its own"));
    }
    let fight = Fight::read(scenario)?;
    match heading.map(|heading| (heading.name.as_str(), &heading.node)) {
        Some(("tune", table)) => Ok(Box::new(tune::Tune::read(scenario, table, fight)?)),
        Some(("worth", table)) => Ok(Box::new(worth::Worth::read(scenario, table, fight)?)),
        Some(_) => precision::applied(scenario, tournament::Tournament::read(scenario, fight)?),
        None => precision::applied(scenario, fight),
    }
}

/// The tables that are worked out from the whole summary, with their columns and no rows.
pub(crate) fn conclusions(scenario: &Scenario) -> Result<Tables, Diagnostic> {
    let mut tables = Tables::new();
    if scenario.document.get("tournament").is_some() {
        tables = tournament::empty_tables();
        crate::survey::check_columns(scenario, &tables)?;
        for table in tables.values_mut() {
            let axes = tournament::own_axes(scenario).into_iter();
            table.columns.splice(0..0, axes.map(|axis| (axis.name.clone(), Column::empty(axis.holds))));
        }
    } else if scenario.sweep.axes.len() > 1 && scenario.document.get("timeline").is_none() {
        tables.insert("variation".into(), variation::empty_table());
    }
    Ok(tables)
}

/// Adds the table `variation`, for a sweep that has one.
pub(crate) fn add_variation(results: &mut Results) {
    let axes: Vec<&str> = results.about.axes.iter().map(|axis| axis.name.as_str()).collect();
    let Some(summary) = results.tables.get("summary").filter(|_| axes.len() > 1) else { return };
    let figure = match results.about.kind {
        Kind::Roll => Some("mean"),
        Kind::Fight | Kind::Worth => Some("win_a"),
        Kind::Tune => summary.names().nth(axes.len()),
        _ => None,
    };
    if let Some(table) = figure.and_then(|figure| variation::table(summary, &axes, figure)) {
        results.tables.insert("variation".into(), table);
    }
}

/// Refuses a stray key under a study's heading, and says so if its place is under `[fight]`.
fn only_keys(table: &Node, known: &[&str]) -> Result<(), Diagnostic> {
    match table.fields().iter().find(|field| FIGHT.contains(&field.name.as_str())) {
        Some(stray) => Err(Diagnostic::error(format!("`{}` does not belong in this table", stray.name))
            .at(&stray.at)
            .help("move it under a [fight] heading")),
        None => table.only_keys(known),
    }
}

/// A row by its values in some columns, as in `level = 5, weapon = 2d8`.
fn describe(table: &Table, keys: &[impl AsRef<str>], row: usize) -> String {
    let settings = keys.iter().map(AsRef::as_ref).map(|key| format!("{key} = {}", table.value(key, row)));
    settings.collect::<Vec<_>>().join(", ")
}

/// A table with no rows. A column of no type is an estimate, and so three columns.
fn table_of(columns: &[(&str, Option<Type>)]) -> Table {
    Table::with_columns(columns.iter().flat_map(|&(name, holds)| match holds {
        Some(holds) => vec![(name.to_owned(), holds)],
        None => quintain_results::Estimate::columns(name).to_vec(),
    }))
}

/// Besides the axes, the columns that tell apart the rows of a table.
fn row_keys(table: &str) -> &'static [&'static str] {
    match table {
        "summary" => &["change", "step"],
        "distribution" => &["quantity", "value", "label"],
        "characters" => &["side", "character"],
        "rounds" => &["round"],
        "ratings" => &["entrant"],
        "matchups" => &["entrant", "opponent"],
        "cycles" => &["cycle"],
        "variation" => &["axis", "with"],
        _ => &[],
    }
}

/// The columns of one of a run's tables that say which row is which.
fn keys<'a>(results: &Results, name: &str, table: &'a Table) -> Vec<&'a str> {
    let is_axis = |column: &str| results.about.axes.iter().any(|axis| axis.name == column);
    let is_metric = |column: &str| results.about.metrics.iter().any(|metric| metric == column);
    table
        .names()
        .filter(|column| is_axis(column) || row_keys(name).contains(column) && !is_metric(column))
        .collect()
}
