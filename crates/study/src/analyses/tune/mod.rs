//! A `[tune]` study: in each cell, the values that bring a metric nearest to a target, or to its highest or lowest.

mod climb;
mod extreme;
mod range;
mod search;
mod target;
mod trials;
mod varied;

use std::sync::Arc;

use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::Prominence::Headline;
use quintain_results::format::Unit;
use quintain_results::{About, ColumnSpec, Kind, Results, Role, Table, Tables, Value, format};

use crate::analyses::fight::Fight;
use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict};
use crate::input::text::unknown;
use crate::input::toml::Node;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Setting;
use crate::sweep::keys::{TUNE, only_keys};
use climb::Point;
use trials::{Grid, Trials};
use varied::{Budget, Varied};

pub(super) struct Tune {
    fight: Fight,
    varied: Vec<Varied>,
    metric: String,
    unit: Unit,
    /// In place of a target.
    has_goal: bool,
    /// The summary's columns that say how the search went.
    notes: Vec<ColumnSpec>,
}

/// What one cell's search came to.
#[derive(Default)]
struct Found {
    /// The values found, and the least and the most that are too close to call. `None` if the metric is undefined.
    points: Option<[Point; 3]>,
    /// The first of [`Tune::notes`]; any others are null.
    notes: Vec<Value>,
    /// Of the fight at those values.
    tables: Tables,
}

impl Tune {
    pub(super) fn read(scenario: &Scenario, table: &Node, fight: Fight) -> Result<Self, Diagnostic> {
        only_keys(table, &TUNE)?;
        let varied = Varied::read_all(scenario)?;
        let given = |key| scenario.choices("tune", key).into_iter().next().map(|node| node.at);
        let has_goal = given("goal").is_some();
        if let Some((goal, target)) = given("goal").zip(given("target")) {
            let fault = Diagnostic::error("`goal` and `target` both say what to look for").at(&goal);
            return Err(fault.also(&target, "and here").help("remove one of them"));
        }
        let needs_goal = varied.get(1).map(|second| second.at.clone()).or(given("budget")).or(given("cost"));
        if let Some(at) = needs_goal.filter(|_| !has_goal) {
            return Err(Diagnostic::error("a search for a target varies one number, with no budget")
                .at(&at)
                .help("add `goal = \"highest\"` or `\"lowest\"` in place of `target`, or sweep the other numbers"));
        }

        let tables = fight.tables();
        let summary = &tables["summary"];
        let metrics =
            || summary.specs().filter(|spec| spec.role == Role::Figure).map(|spec| spec.name.as_str());
        let metric =
            table.get("metric").map_or(Ok("win_a".into()), |metric| metric.text().map(String::from))?;
        if let Some(node) = table.get("metric").filter(|_| metrics().all(|known| known != metric)) {
            return Err(unknown("metric", &metric, &node.at, metrics()));
        }
        let unit = summary.spec(&metric).map_or(Unit::Number, |spec| spec.unit);
        let notes =
            if has_goal { extreme::columns(given("budget").is_some()) } else { target::columns(unit) };
        Ok(Self { fight, varied, metric, unit, has_goal, notes })
    }

    fn search(&self, cell: &Cell, watch: &Watch) -> Result<Tables, Stop> {
        let grid = Grid::new(self, cell)?;
        let mut trials = Trials::new(&grid);
        let find = if self.has_goal { extreme::find } else { target::find };
        let Found { points, mut notes, tables: of_fight } = find(&grid, &mut trials, watch)?;
        let values = points.map(|points| points.map(|point| grid.values(&point)));
        let with_ends = |number: usize| {
            [0, 1, 2].map(|end| values.as_ref().map(|values| values[end][number].clone()).into())
        };
        notes.resize(self.notes.len(), Value::Null);
        let mut row: Vec<Value> =
            (0..self.varied.len()).flat_map(with_ends).chain(notes).chain([trials.fights()]).collect();
        row.extend(
            of_fight.get("summary").iter().flat_map(|row| &row.columns).map(|(_, column)| column.get(0)),
        );

        let mut tables = self.tables();
        for (name, table) in &mut tables {
            match name.as_str() {
                "summary" => table.push_row(row.drain(..)),
                "search" => trials.list(table),
                _ => of_fight.get(name).into_iter().for_each(|rows| table.append(rows)),
            }
        }
        Ok(tables)
    }
}

/// Speaks of the first cell that it `concerns`, and counts the others, in which `sign` shows it.
fn warning(
    scenario: &Scenario,
    summary: &Table,
    concerns: impl Fn(usize) -> bool,
    sign: &str,
    say: impl Fn(usize) -> Diagnostic,
) -> Option<Diagnostic> {
    let rows: Vec<usize> = (0..summary.rows()).filter(|&row| concerns(row)).collect();
    let warning = scenario.cell(*rows.first()? as u64).locate(say(rows[0]));
    Some(match rows.len() as u64 - 1 {
        0 => warning,
        others => warning.note(format!("likewise in {}, where {sign}", format::plural(others, "other cell"))),
    })
}

impl Analysis for Tune {
    fn describe(&self, about: &mut About) {
        self.fight.describe(about);
        about.kind = Kind::Tune;
    }

    fn tables(&self) -> Tables {
        let mut tables = self.fight.tables_beneath(&self.metric);
        let summary = tables.entry("summary".into()).or_default();
        let metric = summary.spec(&self.metric).cloned();
        let found = self
            .varied
            .iter()
            .map(|number| number.labelled(ColumnSpec::steps(&number.name, number.holds)).shown(Headline));
        summary.prepend(found.chain(self.notes.clone()).chain([ColumnSpec::trials("fights_searched")]));
        let tried =
            self.varied.iter().map(|number| number.labelled(ColumnSpec::key(&number.name, number.holds)));
        tables.insert("search".into(), Table::new(tried.chain([ColumnSpec::trials("fights")]).chain(metric)));
        tables
    }

    fn settings(&self) -> Vec<Setting> {
        self.varied.iter().map(Varied::setting).collect()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
        let grid = Grid::new(self, cell)?;
        if self.has_goal {
            extreme::goal(cell).and(Budget::read(cell, &self.varied))?;
        } else {
            target::target(self, cell)?;
        }
        let at = |halves: u64| {
            grid.set_up(&grid.last().iter().map(|last| last * halves / 2).collect()).map(Arc::new)
        };
        [1, 0, 2].into_iter().map(at).collect()
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, _until: u64, watch: &Watch) -> Result<(), Stop> {
        let fights = Some(cell.scenario.fights).filter(|_| !cell.scenario.exact);
        *progress = Progress::Finished { fights, tables: self.search(cell, watch)? };
        Ok(())
    }

    fn finish(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        self.fight.finish(scenario, results, verdict)?;
        let Some(summary) = results.tables.get("summary") else { return Ok(()) };
        if !self.has_goal {
            verdict.warnings.extend(target::warnings(self, scenario, summary));
            return Ok(());
        }
        let Varied { name, at, .. } = &self.varied[0];
        let is_empty = |row| summary.number(name, row).is_none();
        verdict.warnings.extend(warning(scenario, summary, is_empty, "no value is given", |_| {
            let warning = Diagnostic::warning(format!("`{}` is undefined at every value tried", self.metric));
            warning.at(at).help("docs/output.md says when each figure is defined")
        }));
        Ok(())
    }
}
