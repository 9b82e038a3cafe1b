//! `target`: the value of one number that brings the metric nearest to it.

use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::Prominence::Headline;
use quintain_results::format::{self, Unit};
use quintain_results::{ColumnSpec, Table, Type};

use super::search::Search;
use super::trials::{Grid, Trials};
use super::{Found, Tune, warning};
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;

pub(super) fn columns(unit: Unit) -> Vec<ColumnSpec> {
    vec![
        ColumnSpec::note("target", Type::Real).in_unit(unit).shown(Headline),
        ColumnSpec::note("reached", Type::Bool).labelled("target in range").shown(Headline),
        ColumnSpec::note("monotonic", Type::Bool).shown(Headline),
    ]
}

pub(super) fn target(tune: &Tune, cell: &Cell) -> Result<f64, Diagnostic> {
    let is_win_rate = ["win_a", "win_b"].contains(&tune.metric.as_str());
    if is_win_rate && cell.get("tune", "target").is_none() {
        return Ok(0.5);
    }
    let or_goal =
        |fault: Diagnostic| fault.help("or, for its best value, `goal = \"highest\"` or `\"lowest\"`");
    let node = cell.require("tune", "target", "0.5").map_err(or_goal)?;
    match cell.number(node, "target")? {
        target if tune.unit == Unit::Percent && !(0.0..=1.0).contains(&target) => {
            let fault =
                Diagnostic::error(format!("`{}` can never be {}", tune.metric, format::number(target)));
            Err(fault.at(&node.at).help("it is a share from 0 to 1: write 0.5 for 50%"))
        }
        target => Ok(target),
    }
}

pub(super) fn find(grid: &Grid, trials: &mut Trials, watch: &Watch) -> Result<Found, Stop> {
    let (target, fights) = (target(grid.tune, grid.cell)?, grid.cell.scenario.fights);
    let found =
        Search::new(grid.last()[0], target, fights, |place, fights| trials.play(&vec![place], fights, watch))
            .run()?;
    let Some(found) = found else {
        return Ok(Found { notes: vec![target.into(), false.into()], ..Found::default() });
    };
    Ok(Found {
        points: Some([found.nearest, found.between.0, found.between.1].map(|place| vec![place])),
        notes: vec![target.into(), found.reached.into(), found.monotonic.into()],
        tables: trials.tables(&vec![found.nearest], fights, watch)?,
    })
}

pub(super) fn warnings(tune: &Tune, scenario: &Scenario, summary: &Table) -> Vec<Diagnostic> {
    let (vary, metric, at) = (&tune.varied[0].name, &tune.metric, &tune.varied[0].at);
    let is_false = |column| move |row| summary.value(column, row) == false.into();
    let out_of_reach = warning(scenario, summary, is_false("reached"), "`reached` is false", |row| {
        let [target, best] = ["target", metric].map(|column| summary.number(column, row).map(format::number));
        let (target, nearest) = (target.unwrap_or_default(), summary.value(vary, row));
        match best {
            Some(best) => Diagnostic::warning(format!("the target {metric} = {target} is out of reach"))
                .note(format!("of the values tried, the nearest is {best}, at {vary} = {nearest}"))
                .help("widen `range`, or vary something else"),
            None => Diagnostic::warning(format!(
                "the target is out of reach: `{metric}` is undefined at every value tried"
            ))
            .help("docs/output.md says when each figure is defined"),
        }
        .at(at)
    });
    let wavers = warning(scenario, summary, is_false("monotonic"), "`monotonic` is false", |_| {
        Diagnostic::warning(format!(
            "the response is not monotonic: {metric} both rises and falls as {vary} grows"
        ))
        .at(at)
        .help("other values may do as well: see the table `search`, and narrow `range` to the part you mean")
    });
    out_of_reach.into_iter().chain(wavers).collect()
}
