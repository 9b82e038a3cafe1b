//! Which kind of study a scenario asks for, and the tables that follow from its summary.

use quintain_lang::Diagnostic;
use quintain_results::{Kind, Results, Tables};

use super::{best, precision, roll, timeline, tournament, tune, worth};
use crate::analyses::Analysis;
use crate::analyses::fight::Fight;
use crate::scenario::Scenario;
use crate::statistics::variation;

/// The analysis that a scenario's headings ask for.
pub(crate) fn analysis(scenario: &Scenario) -> Result<Box<dyn Analysis>, Diagnostic> {
    best::applied(scenario, by_heading(scenario)?)
}

fn by_heading(scenario: &Scenario) -> Result<Box<dyn Analysis>, Diagnostic> {
    if scenario.document.get("roll").is_some() {
        return Ok(Box::new(roll::Roll::read(scenario)?));
    }
    if scenario.document.get("timeline").is_some() {
        return Ok(Box::new(timeline::Timeline::read(scenario)?));
    }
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
pub(crate) fn conclusions(scenario: &Scenario) -> Tables {
    if scenario.document.get("tournament").is_some() {
        return tournament::tables_by_cell(scenario);
    }
    let is_varied = scenario.sweep.axes.len() > 1 && scenario.document.get("timeline").is_none();
    is_varied.then(|| ("variation".into(), variation::empty_table())).into_iter().collect()
}

/// Adds the table `variation`, for a sweep that has one.
pub(crate) fn add_variation(results: &mut Results) {
    let axes: Vec<&str> = results.about.axes.iter().map(|axis| axis.name.as_str()).collect();
    let Some(summary) = results.tables.get("summary").filter(|_| axes.len() > 1) else { return };
    let figure = match results.about.kind {
        Kind::Roll | Kind::Fight | Kind::Tune => summary.main_figure(),
        Kind::Worth => Some("win_a"),
        _ => None,
    };
    if let Some(table) = figure.and_then(|figure| variation::table(summary, &axes, figure)) {
        results.tables.insert("variation".into(), table);
    }
}
