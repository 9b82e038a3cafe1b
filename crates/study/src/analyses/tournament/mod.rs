//! A `[tournament]`: every ordered pair of entrants is a cell, on two axes added to the sweep.

mod equilibrium;
mod field;
mod ratings;
mod standings;
mod tabulate;

use std::collections::HashMap;
use std::sync::Arc;

use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, ColumnSpec, Kind, Results, Tables};

use crate::analyses::fight::Fight;
use crate::analyses::play::{findings, play};
use crate::analyses::progress::Progress;
use crate::analyses::recent::Recent;
use crate::analyses::{Analysis, Verdict};
use crate::cast::PRICE;
use crate::cast::lineup::Lineup;
use crate::limits;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Axis;
use crate::sweep::entrants::{self, Entrant};
use crate::sweep::keys::Key;
use crate::sweep::pairings::{self, SIDES};
use tabulate::empty_tables;

pub(super) struct Tournament {
    fight: Fight,
    entrants: HashMap<String, Entrant>,
    recent: Recent<u64>,
}

/// The axes that the user sweeps.
fn own_axes(scenario: &Scenario) -> Vec<&Axis> {
    scenario.sweep.axes.iter().filter(|axis| !SIDES.contains(&axis.name.as_str())).collect()
}

fn pairing(cell: &Cell) -> [String; 2] {
    pairings::of_cell(&cell.scenario.sweep, cell.index)
}

impl Tournament {
    pub(super) fn read(scenario: &Scenario, fight: Fight) -> Result<Self, Diagnostic> {
        let listed = scenario.document.get("tournament").map(|table| entrants::read(table, &scenario.cast));
        let entrants =
            listed.transpose()?.into_iter().flatten().map(|entrant| (entrant.name.clone(), entrant));
        Ok(Self { fight, entrants: entrants.collect(), recent: Recent::default() })
    }

    fn equip(&self, cell: &Cell, lineup: &mut Lineup, name: &str) -> Result<(), Diagnostic> {
        let more = self.entrants.get(name).map_or(&[][..], |entrant| &entrant.gear);
        for entry in lineup.entries.iter_mut().filter(|_| !more.is_empty()) {
            entry.gear = Some([&cell.gear(entry)?, more].concat());
        }
        Ok(())
    }

    fn set_up(&self, cell: &Cell) -> Result<CellSetup, Diagnostic> {
        let (mut sides, [a, b]) = (self.fight.sides(cell)?, pairing(cell));
        self.equip(cell, &mut sides.a, &a)?;
        sides.waves.iter_mut().try_for_each(|wave| self.equip(cell, wave, &b))?;
        self.fight.set_up(cell, &sides)
    }

    /// The price of a cell's side a and all that it carries. `None` if nothing of that has a price.
    fn cost(&self, cell: &Cell) -> Result<Option<f64>, Diagnostic> {
        let mut lineup = self.fight.sides(cell)?.a;
        self.equip(cell, &mut lineup, &pairing(cell)[0])?;
        let mut cost = None;
        for entry in &lineup.entries {
            let count = entry.count.as_ref().or(cell.character_key(entry.character, "count")?);
            let count = count.map_or(Ok(1), |count| cell.whole(count, "count", 0..=limits::NAMES as u64))?;
            let mut prices = Vec::from_iter(cell.character_key(entry.character, PRICE)?);
            for item in cell.gear(entry)? {
                let swept =
                    cell.setting(|key| matches!(key, Key::Item(it, stat) if *it == item && stat == PRICE));
                let tables = cell.tables(&cell.scenario.cast.items[item], entry.character)?;
                prices.extend(swept.or(tables.into_iter().rev().find_map(|table| table.get(PRICE))));
            }
            for price in prices {
                *cost.get_or_insert(0.0) += count as f64 * cell.number(price, PRICE)?;
            }
        }
        Ok(cost)
    }
}

/// A tournament's own tables, with the user's axes in front and no rows.
pub(super) fn tables_by_cell(scenario: &Scenario) -> Tables {
    let mut tables = empty_tables();
    for table in tables.values_mut() {
        table.prepend(own_axes(scenario).into_iter().map(|axis| ColumnSpec::axis(&axis.name, axis.holds)));
    }
    tables
}

impl Analysis for Tournament {
    fn describe(&self, about: &mut About) {
        self.fight.describe(about);
        (about.kind, about.sides) = (Kind::Tournament, SIDES.map(|side| format!("side {side}")));
    }

    fn tables(&self) -> Tables {
        self.fight.tables()
    }

    fn conclusions(&self) -> Tables {
        empty_tables()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
        self.cost(cell)?;
        let built = self.set_up(cell)?;
        Ok(vec![self.recent.get(cell.index, || Ok(built))?])
    }

    fn is_splittable(&self) -> bool {
        self.fight.is_splittable()
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop> {
        let built = self.recent.get(cell.index, || self.set_up(cell))?;
        play(cell, &built, progress, until, watch, |findings| self.fight.tabulate(&built, findings))
    }

    fn rows(&self, cell: &Cell, progress: &Progress) -> Result<Tables, Diagnostic> {
        Ok(self
            .fight
            .tabulate(&*self.recent.take(&cell.index, || self.set_up(cell))?, &findings(cell, progress)?))
    }

    fn finish(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        self.fight.finish(scenario, results, verdict)?;
        let Some(summary) = results.tables.get("summary") else { return Ok(()) };
        let axes: Vec<&str> = own_axes(scenario).iter().map(|axis| axis.name.as_str()).collect();
        let mut tables = tables_by_cell(scenario);
        for (key, rows) in summary.groups(&axes) {
            tabulate::add_round_robin(&mut tables, &key, summary, &rows, |row| {
                self.cost(&scenario.cell(row as u64))
            })?;
        }
        if tables["ratings"].rows() == 0 {
            let warning =
                Diagnostic::warning("there are no ratings, as `--set` leaves no two entrants on both sides");
            verdict.warnings.push(warning.help("to narrow the field, set `tournament.entrants`"));
        } else {
            results.tables.extend(tables);
        }
        Ok(())
    }
}
