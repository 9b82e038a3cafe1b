//! A `[worth]` study: what each change adds to side a's win rate, and its price in another stat.

mod change;
mod paired;
mod price;
mod trial;

use std::collections::HashSet;
use std::sync::Arc;

use quintain_engine::{Stop, Watch};
use quintain_lang::{Diagnostic, Span};
use quintain_results::Prominence::{Headline, Stored};
use quintain_results::format::Unit;
use quintain_results::{About, ColumnSpec, Estimate, Kind, Results, Tables, Type, Value};

use crate::analyses::fight::Fight;
use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict};
use crate::input::text::quoted;
use crate::input::toml::{Field, Node};
use crate::limits;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Setting;
use crate::sweep::keys::{Key, only_keys};
use change::{Change, Edit, Stat};

const KEYS: [&str; 3] = ["raise", "changes", "price"];

/// The name of the first row of each cell, from which the gains are measured.
const UNCHANGED: &str = "as written";

pub(super) struct Worth {
    fight: Fight,
    /// Empty for +1 to every number of the first character.
    changes: Vec<Change>,
    price: Option<Stat>,
    at: Span,
}

impl Worth {
    pub(super) fn read(scenario: &Scenario, table: &Node, fight: Fight) -> Result<Self, Diagnostic> {
        only_keys(table, &KEYS)?;
        let stat = |node: &Node| Stat::read(&node.text()?, &node.at, scenario);
        let mut changes = Vec::new();
        for node in table.get("raise").map_or(&[][..], Node::list) {
            if !node.is_table() {
                changes.push(Change::raising(&stat(node)?, 1));
                continue;
            }
            for Field { name, at, node } in node.dotted_fields() {
                changes.push(Change::raising(&Stat::read(&name, &at, scenario)?, amount(&node)?));
            }
        }
        for field in table.get("changes").map_or(Ok(&[][..]), Node::entries)? {
            changes.push(Change::read(field, scenario)?);
        }
        limits::within(changes.len(), limits::READINGS, "changes", &table.at)?;
        let mut names = HashSet::from([UNCHANGED]);
        if let Some(again) = changes.iter().find(|change| !names.insert(&change.name)) {
            let fault = Diagnostic::error(format!("two rows would be called {}", quoted(&again.name)));
            return Err(fault.at(&table.at).help("remove or rename one"));
        }
        if let Some(seed) = settings(&changes).find(|setting| setting.key == Key::Seed) {
            let fault = Diagnostic::error("a change is measured on the same luck").at(&seed.at);
            return Err(fault.help("to try several seeds, sweep `seed`"));
        }
        let price = match table.get("price") {
            Some(node) if node.label() == "none" => None,
            Some(node) => Some(stat(node)?),
            None => Stat::read("hit_points", &table.at, scenario).ok(),
        };
        Ok(Self { fight, changes, price, at: table.at.clone() })
    }

    /// A cell's changes, after one that changes nothing.
    fn changes(&self, cell: &Cell) -> Result<Vec<Change>, Diagnostic> {
        let mut changes = vec![Change { name: UNCHANGED.into(), edits: Vec::new() }];
        if self.changes.is_empty() {
            let numbers = Stat::numbers(&changes[0].set_up(&self.fight, cell)?.setup, &self.at);
            changes.extend(numbers.iter().map(|stat| Change::raising(stat, 1)));
        }
        changes.extend(self.changes.iter().cloned());
        Ok(changes)
    }
}

fn settings(changes: &[Change]) -> impl Iterator<Item = &Setting> {
    changes.iter().flat_map(|change| &change.edits).filter_map(|edit| match edit {
        Edit::Set(setting) => Some(setting),
        _ => None,
    })
}

/// By how much a stat is raised.
fn amount(node: &Node) -> Result<i64, Diagnostic> {
    match node.number()? {
        by if by.fract() == 0.0 && (1.0..=1e9).contains(&by.abs()) => Ok(by as i64),
        _ => {
            Err(node.expected("a whole number other than 0").help("for any other value, use [worth.changes]"))
        }
    }
}

impl Analysis for Worth {
    fn describe(&self, about: &mut About) {
        self.fight.describe(about);
        about.kind = Kind::Worth;
    }

    fn tables(&self) -> Tables {
        let mut tables = self.fight.tables_beneath("win_a");
        tables.entry("summary".into()).or_default().prepend([
            ColumnSpec::key("change", Type::Text),
            ColumnSpec::mean("gain").in_unit(Unit::Points).labelled("gain (points)").shown(Headline),
            ColumnSpec::note("verdict", Type::Text).shown(Headline),
            ColumnSpec::mean("worth").shown(Headline),
            ColumnSpec::note("priced_in", Type::Text).shown(Stored),
        ]);
        tables
    }

    fn settings(&self) -> Vec<Setting> {
        settings(&self.changes).cloned().collect()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
        let changes =
            self.changes(cell)?.into_iter().chain(self.price.iter().map(|stat| Change::raising(stat, 1)));
        changes.map(|change| change.set_up(&self.fight, cell).map(Arc::new)).collect()
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, _until: u64, watch: &Watch) -> Result<(), Stop> {
        let changes = self.changes(cell)?;
        let mut tables = self.tables();
        for (place, (change, found)) in changes.iter().zip(self.measure(cell, &changes, watch)?).enumerate() {
            let mut row = vec![change.name.as_str().into()];
            row.extend(Estimate::entries(found.gain).into_iter().chain([found.verdict().into()]));
            row.extend(Estimate::entries(found.worth));
            row.push(self.price.as_ref().map(|stat| stat.written.as_str()).into());
            for (name, rows) in &found.tables {
                let table = tables.entry(name.clone()).or_default();
                if name == "summary" {
                    let of_fight = rows.columns.iter().map(|(_, column)| column.get(0));
                    table.push_row(row.drain(..).chain(of_fight).collect::<Vec<Value>>());
                } else if place == 0 {
                    table.append(rows);
                }
            }
        }
        *progress = Progress::Finished {
            fights: Some(cell.scenario.fights).filter(|_| !cell.scenario.exact),
            tables,
        };
        Ok(())
    }

    fn finish(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        // The warning about timeouts takes each row for a cell.
        let unchanged = results
            .tables
            .get("summary")
            .map(|rows| rows.filter(|row| rows.value("change", row) == UNCHANGED.into()));
        let tables = Tables::from_iter(unchanged.map(|summary| ("summary".into(), summary)));
        self.fight.finish(scenario, &mut Results { about: About::default(), tables }, verdict)
    }
}
