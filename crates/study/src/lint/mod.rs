//! Looks for mistakes in a study before any time is spent on it.

mod sheets;
mod unread;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use quintain_engine::{Side, Stop, check_solvable};
use quintain_lang::Diagnostic;
use quintain_results::{Tables, Type};
use rayon::prelude::*;

use crate::analyses::Analysis;
use crate::cast::lineup::Entry;
use crate::input::text::quoted;
use crate::scenario::Scenario;
use crate::scenario::cell::{Cell, Usage};
use crate::setup::readouts::any_sound;
use crate::setup::squads::SquadBuilder;
use crate::sweep::{Axis, Sweep};

/// Cells compiled along the axes, and again across those that name things.
const COMPILED: usize = 32;
/// Cells built in search of one that reads an axis.
const SEARCHED: usize = 5_000;
const CHECKED: usize = 10_000;
const TRIAL_FIGHTS: u64 = 64;

struct Linter<'a> {
    scenario: &'a Scenario,
    /// Of the cells set up so far.
    usage: RefCell<Usage>,
}

/// Builds enough cells to meet every name and formula, and gives the warnings.
pub(crate) fn lint(scenario: &Scenario, analysis: &dyn Analysis) -> Result<Vec<Diagnostic>, Diagnostic> {
    let linter = Linter { scenario, usage: RefCell::default() };
    let (sweep, varied) = (&scenario.sweep, analysis.settings());
    let excuse = |slip: Diagnostic| scenario.whole.as_ref().map(drop).ok_or(slip);
    let cell = |index| scenario.cell(index).logged(&linter.usage);
    let build = |index| analysis.setups(&cell(index)).map(drop).map_err(|fault| cell(index).locate(fault));
    varied.iter().try_for_each(|setting| linter.check_exists(setting))?;
    let mut warnings = linter.check_stats().or_else(|slip| excuse(slip).map(|()| Vec::new()))?;
    // A published sheet has several odd rows, which are best mended in one go.
    let faults = every_name(sweep).filter_map(|index| build(index).err()).collect();
    Diagnostic::of_all(Diagnostic::in_order(faults)).map_or(Ok(()), Err)?;
    let crossed = |most| spread(sweep.crossing(is_named).collect(), most);
    let along = (0..COMPILED).map(|step| sweep.cell(|axis| (axis.len() - 1) * step / (COMPILED - 1)));
    let with_rules = scenario.rulebooks.iter().map(|&(cell, _)| cell);
    // With one cell, or a timeline's few long runs, the run itself finds out as soon.
    let fights =
        if sweep.cells() == 1 || scenario.document.get("timeline").is_some() { 0 } else { TRIAL_FIGHTS };
    for index in along.chain(crossed(COMPILED)).chain(with_rules).collect::<BTreeSet<_>>() {
        try_out(&cell(index), analysis, fights)?;
    }
    check_unplayed(scenario).or_else(excuse)?;
    if linter.unread_axis().or(linter.unread_among(&varied)).is_some() {
        crossed(SEARCHED).try_for_each(build)?;
    }
    linter.unread_among(&varied).map_or(Ok(()), Err)?;
    linter.unread_axis().map_or(Ok(()), excuse)?;
    warnings.extend(linter.check_overrides()?);
    if scenario.exact && sweep.cells() > 1 {
        check_size(&scenario.cell(sweep.cells() - 1), analysis)?;
    }
    warnings.extend(scenario.cast.sheets.iter().flat_map(|sheet| sheet.warnings.clone()));
    warnings.extend(linter.usage.take().warnings);
    warnings.extend(scenario.library.warnings());
    Ok(warnings)
}

/// A sweep tends to end on its largest cell, which should not be refused only when the rest are solved.
fn check_size(last: &Cell, analysis: &dyn Analysis) -> Result<(), Diagnostic> {
    match analysis
        .setups(last)
        .ok()
        .and_then(|setups| setups.first().map(|built| check_solvable(&built.setup)))
    {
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
        for built in analysis.setups(cell)? {
            let compiled = built.compiled()?;
            let fights = if compiled.is_random() { fights } else { fights.min(1) };
            if let Some(Err(Stop::Fault(fault))) = (fights > 0).then(|| compiled.try_out(seed, fights)) {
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
        let mut carried = scenario.sweep.carried().filter(|_| name == "summary");
        let is_axis =
            |name: &str| scenario.sweep.axes.iter().any(|axis| axis.name.eq_ignore_ascii_case(name));
        if let Some(carried) =
            carried.find(|carried| is_axis(&carried.name) || !columns.insert(carried.name.clone()))
        {
            return Err(Diagnostic::error(format!(
                "the summary would have two columns called {}",
                quoted(&carried.name)
            ))
            .at(&carried.at)
            .help("give the sheet's column another name with `columns` under [sheets], and carry that"));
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
    // A published sheet may hold anything in rows that nobody asks for.
    for (character, _) in
        scenario.cast.characters.iter().enumerate().filter(|(_, member)| member.sheet.is_none())
    {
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
