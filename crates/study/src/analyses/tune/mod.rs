//! A `[tune]` study: in each cell, the value of one key that brings a metric nearest to a target.

mod range;
mod search;

use std::collections::HashMap;

use quintain_engine::{Setup, Stop, Watch};
use quintain_lang::{Diagnostic, Span};
use quintain_results::Prominence::Headline;
use quintain_results::format::Unit;
use quintain_results::{
    About, ColumnSpec, Estimate, Kind, Results, Role, Table, Tables, Type, Value, format,
};

use crate::analyses::fight::Fight;
use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict, findings, play};
use crate::input::text::{quoted, unknown};
use crate::input::toml::Node;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::keys::{Key, only_keys};
use crate::sweep::{Range, Setting};
use search::{Search, Trial};

const KEYS: [&str; 4] = ["vary", "range", "metric", "target"];

pub(super) struct Tune {
    fight: Fight,
    /// As written, which names its column.
    vary: String,
    key: Key,
    at: Span,
    metric: String,
    unit: Unit,
    holds: Type,
}

impl Tune {
    pub(super) fn read(scenario: &Scenario, table: &Node, fight: Fight) -> Result<Self, Diagnostic> {
        only_keys(table, &KEYS)?;
        let first = scenario.cell(0);
        let vary = first.require("tune", "vary", "\"rogue.hit_points\"")?;
        let key = scenario.key(&vary.text()?, &vary.at)?;
        let is_number = key.stat().is_some()
            || matches!(&key, Key::Character(_, name) if name == "count")
            || matches!(key, Key::Value(_) | Key::Study("fight", "max_rounds" | "rounds" | "encounters"));
        let is_set = |setting: &Setting| setting.key == key;
        if !is_number
            || scenario.sweep.settings().any(|set| is_set(&set))
            || scenario.fixed.iter().any(is_set)
        {
            return Err(Diagnostic::error(format!("{} cannot be tuned", quoted(&vary.label())))
                .at(&vary.at)
                .help("vary a stat, a `count` or one of [values], and leave it out of [sweep] and `--set`"));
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

        let ranges =
            scenario.choices("tune", "range").iter().map(range::read).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            holds: if ranges.iter().all(Range::is_whole) { Type::Int } else { Type::Real },
            unit: summary.spec(&metric).map_or(Unit::Number, |spec| spec.unit),
            vary: vary.label().into(),
            at: vary.at.clone(),
            fight,
            key,
            metric,
        })
    }

    /// A cell's range, and its target.
    fn goal(&self, cell: &Cell) -> Result<(Range, f64), Diagnostic> {
        let range = range::read(cell.require("tune", "range", "\"5..90\"")?)?;
        let is_win_rate = ["win_a", "win_b"].contains(&self.metric.as_str());
        if is_win_rate && cell.get("tune", "target").is_none() {
            return Ok((range, 0.5));
        }
        let node = cell.require("tune", "target", "0.5")?;
        match cell.number(node, "target")? {
            target if self.unit == Unit::Percent && !(0.0..=1.0).contains(&target) => {
                let fault =
                    Diagnostic::error(format!("`{}` can never be {}", self.metric, format::number(target)));
                Err(fault.at(&node.at).help("it is a share from 0 to 1: write 0.5 for 50%"))
            }
            target => Ok((range, target)),
        }
    }

    fn set_up(&self, cell: &Cell, range: &Range, place: u64) -> Result<CellSetup, Diagnostic> {
        let cell = cell.with(self.key.clone(), range.node(place as usize));
        self.fight.set_up(&cell, &self.fight.sides(&cell)?)
    }

    /// The fight's tables at one value, once it has been played up to `fights`.
    fn play(
        &self,
        cell: &Cell,
        built: &CellSetup,
        progress: &mut Progress,
        fights: u64,
        watch: &Watch,
    ) -> Result<Tables, Stop> {
        if !matches!(progress, Progress::Finished { .. }) {
            play(cell, &built.setup, progress, fights, watch, |findings| {
                self.fight.tabulate(built, findings)
            })?;
        }
        Ok(match progress {
            Progress::Finished { tables, .. } => tables.clone(),
            _ => self.fight.tabulate(built, &findings(cell, progress)?),
        })
    }

    fn search(&self, cell: &Cell, watch: &Watch) -> Result<Tables, Stop> {
        let ((range, target), wanted) = (self.goal(cell)?, cell.scenario.fights);
        let value = |place: u64| Value::from(range.node(place as usize).as_number());
        let mut played: HashMap<u64, (Progress, Tables)> = HashMap::new();
        let mut search = Search::new(range.count as u64 - 1, target, wanted, |place, fights| {
            let (progress, tables) = played.entry(place).or_default();
            let outcome = self.set_up(cell, &range, place).map_err(Stop::Fault);
            *tables = outcome.and_then(|built| self.play(cell, &built, progress, fights, watch)).map_err(
                |stop| match stop {
                    Stop::Fault(fault) => {
                        Stop::Fault(fault.note(format!("while trying {} = {}", self.vary, value(place))))
                    }
                    Stop::Interrupted => stop,
                },
            )?;
            let fights = if matches!(progress, Progress::Finished { .. }) { wanted } else { fights };
            Ok::<_, Stop>(Trial { metric: tables["summary"].estimates(&self.metric)(0), fights })
        });
        let (found, trials) = (search.run()?, search.trials);

        let mut tables = self.tables();
        let nearest = found.as_ref().and_then(|found| played.get(&found.nearest)).map(|(_, tables)| tables);
        for (name, table) in &mut tables {
            let of_fight = nearest.and_then(|tables| tables.get(name));
            match name.as_str() {
                "summary" => {
                    let found = found.as_ref();
                    let places = [0, 1, 2]
                        .map(|end| found.map(|found| [found.nearest, found.between.0, found.between.1][end]));
                    let searched: u64 = played.values().map(|(progress, _)| progress.fights()).sum();
                    let own: [Value; 4] = [
                        target.into(),
                        found.is_some_and(|found| found.reached).into(),
                        found.map(|found| found.monotonic).into(),
                        Some(searched).filter(|&searched| searched > 0).into(),
                    ];
                    let rest = of_fight
                        .into_iter()
                        .flat_map(|row| row.columns.iter().map(|(_, column)| column.get(0)));
                    table.push_row(
                        places.map(|place| place.map(value).into()).into_iter().chain(own).chain(rest),
                    );
                }
                "search" => trials.iter().for_each(|(place, trial)| {
                    let tried = [value(*place), played[place].1["summary"].value("fights", 0)];
                    table.push_row(tried.into_iter().chain(Estimate::entries(trial.metric)));
                }),
                _ => of_fight.into_iter().for_each(|rows| table.append(rows)),
            }
        }
        Ok(tables)
    }

    /// Speaks of the first cell in which a column of the summary is false, and counts the others.
    fn warning(
        &self,
        scenario: &Scenario,
        summary: &Table,
        column: &str,
        say: impl Fn(usize) -> Diagnostic,
    ) -> Option<Diagnostic> {
        let rows: Vec<usize> =
            (0..summary.rows()).filter(|&row| summary.value(column, row) == false.into()).collect();
        let warning = scenario.cell(*rows.first()? as u64).locate(say(rows[0]).at(&self.at));
        Some(match rows.len() as u64 - 1 {
            0 => warning,
            others => warning.note(format!(
                "likewise in {}, where `{column}` is false",
                format::plural(others, "other cell")
            )),
        })
    }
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
        summary.prepend([
            ColumnSpec::steps(&self.vary, self.holds).shown(Headline),
            ColumnSpec::note("target", Type::Real).in_unit(self.unit).shown(Headline),
            ColumnSpec::note("reached", Type::Bool).shown(Headline),
            ColumnSpec::note("monotonic", Type::Bool).shown(Headline),
            ColumnSpec::trials("fights_searched"),
        ]);
        let search = [ColumnSpec::key(&self.vary, self.holds), ColumnSpec::trials("fights")];
        tables.insert("search".into(), Table::new(search.into_iter().chain(metric)));
        tables
    }

    fn settings(&self) -> Vec<Setting> {
        vec![Setting {
            key: self.key.clone(),
            at: self.at.clone(),
            node: Node::of_text(&self.vary, &self.at),
        }]
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Setup>, Diagnostic> {
        let (range, _) = self.goal(cell)?;
        let last = range.count as u64 - 1;
        [last / 2, 0, last].into_iter().map(|place| Ok(self.set_up(cell, &range, place)?.setup)).collect()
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
        let (vary, metric) = (&self.vary, &self.metric);
        verdict.warnings.extend(self.warning(scenario, summary, "reached", |row| {
            let [target, best] =
                ["target", metric].map(|column| summary.number(column, row).map(format::number));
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
        }));
        verdict.warnings.extend(self.warning(scenario, summary, "monotonic", |_| {
            Diagnostic::warning(format!("the response is not monotonic: {metric} both rises and falls as {vary} grows"))
                .help("other values may do as well: see the table `search`, and narrow `range` to the part you mean")
        }));
        Ok(())
    }
}
