//! Looks for mistakes in a study before any time is spent on it.

mod slots;
mod unread;

use std::collections::{BTreeSet, HashSet};

use quintain_engine::{Compiled, Side, Stop, check_solvable};
use quintain_lang::Diagnostic;
use quintain_results::{Tables, Type};
use rayon::prelude::*;

use crate::analyses::Analysis;
use crate::input::text::quoted;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::lineup::Entry;
use crate::setup::readouts::any_sound;
use crate::setup::squads::SquadBuilder;
use crate::sweep::{Axis, Sweep};

/// Cells compiled along the axes, and again across those that name things.
const COMPILED: usize = 32;
/// Cells built in search of one that reads an axis.
const SEARCHED: usize = 5_000;
const CHECKED: usize = 10_000;
const TRIAL_FIGHTS: u64 = 64;

/// Builds enough cells to meet every name and formula, and gives the warnings.
pub(crate) fn lint(scenario: &Scenario, analysis: &dyn Analysis) -> Result<Vec<Diagnostic>, Diagnostic> {
    let excuse = |slip: Diagnostic| scenario.whole_sweep().map(drop).ok_or(slip);
    let mut warnings = scenario.check_stats().or_else(|slip| excuse(slip).map(|()| Vec::new()))?;
    let sweep = &scenario.sweep;
    let crossed = |most| spread(sweep.crossing(is_named).collect(), most);
    let along = (0..COMPILED).map(|step| sweep.cell(|axis| (axis.len() - 1) * step / (COMPILED - 1)));
    let with_rules = scenario.rulebooks.iter().map(|&(cell, _)| cell);
    // With one cell, or a timeline's few long runs, the run itself finds out as soon.
    let fights =
        if sweep.cells() == 1 || scenario.document.get("timeline").is_some() { 0 } else { TRIAL_FIGHTS };
    for cell in along.chain(crossed(COMPILED)).chain(with_rules).collect::<BTreeSet<_>>() {
        try_out(&scenario.cell(cell).surveyed(), analysis, fights)?;
    }
    let build = |index| {
        let cell = scenario.cell(index).surveyed();
        analysis.setups(&cell).map(drop).map_err(|fault| cell.locate(fault))
    };
    every_name(sweep).try_for_each(build)?;
    check_unplayed(scenario).or_else(excuse)?;
    if scenario.unread_axis().is_some() {
        crossed(SEARCHED).try_for_each(build)?;
    }
    scenario.unread_axis().map_or(Ok(()), excuse)?;
    warnings.extend(scenario.check_overrides()?);
    if scenario.exact && sweep.cells() > 1 {
        check_size(&scenario.cell(sweep.cells() - 1).surveyed(), analysis)?;
    }
    Ok(warnings)
}

/// A sweep tends to end on its largest cell, which should not be refused only when the rest are solved.
fn check_size(last: &Cell, analysis: &dyn Analysis) -> Result<(), Diagnostic> {
    match analysis.setups(last).ok().and_then(|setups| setups.first().map(check_solvable)) {
        Some(Err(Stop::Fault(fault))) => Err(last.locate(fault)),
        _ => Ok(()),
    }
}

/// Tries every cell, or as many as take a few seconds, and gives the fault of the first that has one.
pub(crate) fn check(scenario: &Scenario, analysis: &dyn Analysis) -> Result<(), Diagnostic> {
    let cells: Vec<u64> = spread((0..scenario.sweep.cells()).collect(), CHECKED).collect();
    let fault = |cell| try_out(&scenario.cell(cell), analysis, TRIAL_FIGHTS).err();
    cells.into_par_iter().find_map_first(fault).map_or(Ok(()), Err)
}

/// Compiles a cell and plays its first fights, since a division by zero shows only then.
fn try_out(cell: &Cell, analysis: &dyn Analysis, fights: u64) -> Result<(), Diagnostic> {
    let tried = || {
        let (seed, fights) = (cell.seed()?, fights.min(cell.scenario.fights));
        for setup in analysis.setups(cell)? {
            let compiled = Compiled::new(&setup)?;
            let fights = if compiled.is_random() { fights } else { fights.min(1) };
            if let Some(Err(Stop::Fault(fault))) =
                (fights > 0).then(|| compiled.run(seed, 0..fights, &|_| true))
            {
                return Err(fault);
            }
        }
        Ok(())
    };
    tried().map_err(|fault| cell.locate(fault))
}

/// Refuses two columns of one name, which some readers of Parquet take in any letter case.
pub(crate) fn check_columns(scenario: &Scenario, tables: &Tables) -> Result<(), Diagnostic> {
    for (name, table) in tables {
        let mut columns = HashSet::new();
        if let Some(twice) = table.names().find(|column| !columns.insert(column.to_lowercase())) {
            let metric = scenario.section("metrics").iter().rfind(|metric| twice.starts_with(&metric.name));
            return Err(Diagnostic::error(format!(
                "the {name} would have two columns called {}",
                quoted(twice)
            ))
            .at(metric.map_or(&scenario.document.at, |metric| &metric.at))
            .help("rename the metric, record or measure that gives it"));
        }
        if let Some(axis) =
            scenario.sweep.axes.iter().find(|axis| columns.contains(&axis.name.to_lowercase()))
        {
            let fault = Diagnostic::error(format!(
                "the axis {} is named like a column of the {name}",
                quoted(&axis.name)
            ));
            return Err(fault.at(&axis.at).help(match axis.name.as_str() {
                "fights" => "`fights` is the same in every cell; set it at the top of the file".into(),
                other => format!("give it another name, such as `my_{other}`"),
            }));
        }
    }
    Ok(())
}

/// Characters and values that no cell plays are checked too. Each need fit only one set of rules.
fn check_unplayed(scenario: &Scenario) -> Result<(), Diagnostic> {
    let cells: Vec<Cell> = scenario.rulebooks.iter().map(|&(cell, _)| scenario.cell(cell)).collect();
    let builders = cells.iter().map(SquadBuilder::new).collect::<Result<Vec<_>, _>>()?;
    for value in 0..scenario.values.len() {
        any_sound(builders.iter().map(|builder| builder.check_value(value)))?;
    }
    for character in 0..scenario.cast.characters.iter().len() {
        let entry = Entry::of(character, &scenario.cast);
        any_sound(builders.iter().map(|builder| builder.squad(&entry, Side::A, 0, 1)))?;
    }
    Ok(())
}

fn is_named(axis: &Axis) -> bool {
    !matches!(axis.holds, Type::Int | Type::Real)
}

/// Cells among which each choice of every axis of names, formulas or cases is met.
fn every_name(sweep: &Sweep) -> impl Iterator<Item = u64> {
    let longest = sweep.axes.iter().filter(|axis| is_named(axis)).map(Axis::len).max().unwrap_or(0);
    (0..longest).map(|choice| sweep.cell(|axis| choice % axis.len()))
}

/// At most so many of the cells, evenly spaced.
fn spread(cells: Vec<u64>, most: usize) -> impl Iterator<Item = u64> {
    let stride = cells.len().div_ceil(most).max(1);
    cells.into_iter().step_by(stride)
}
