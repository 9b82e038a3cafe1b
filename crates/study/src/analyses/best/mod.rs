//! A study in which someone plays at their best: how that play was found, and what there is to say of it.
//!
//! A cell is done whole, by whoever has found its play, so that shards and merging never find it again.

mod tabulate;

use std::sync::Arc;

use quintain_engine::{Method, Stop, Watch, advise, method_of};
use quintain_lang::Diagnostic;
use quintain_results::Prominence::Stored;
use quintain_results::{About, ColumnSpec, Results, Table, Tables, Type};

use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict};
use crate::input::toml::Node;
use crate::rules::is_best;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Setting;

/// The most fights that each other way of choosing is tried in.
const TRIED: u64 = 200_000;

/// The analysis, with the column `best_play` and the tables of tactics if anything is left to the engine.
pub(super) fn applied(
    scenario: &Scenario,
    inner: Box<dyn Analysis>,
) -> Result<Box<dyn Analysis>, Diagnostic> {
    let set: Vec<_> = scenario.settings().collect();
    let written = scenario.cast.stats().chain(scenario.section("values")).map(|field| &field.node);
    let mut chooses = scenario.rulebooks.iter().any(|(_, rulebook)| rulebook.program.has_choices());
    for node in written.chain(set.iter().map(|setting| &setting.node)) {
        node.each_text(&mut |text: &Node| {
            chooses |= is_best(text) || text.label().replace(' ', "").contains("best(")
        });
    }
    match (chooses && !scenario.rulebooks.is_empty(), scenario.document.field("best")) {
        (false, Some(heading)) if scenario.unpicked.is_none() && scenario.fixed.is_empty() => {
            Err(Diagnostic::error("[best] says how to choose, but no choice is left to the engine")
                .at(&heading.at)
                .help("give a tactic as \"best\", as in `attack_when = \"best\"`"))
        }
        (false, _) => Ok(inner),
        (true, _) => {
            // These play many variants of a cell, and no one of them stands for the rest.
            let has_tactics =
                ["tune", "worth"].iter().all(|heading| scenario.document.get(heading).is_none());
            let has_goals = ["a", "b"]
                .iter()
                .any(|side| scenario.document.get("best").and_then(|it| it.get(side)).is_some());
            Ok(Box::new(AtBest { inner, has_tactics, has_goals }))
        }
    }
}

struct AtBest {
    inner: Box<dyn Analysis>,
    has_tactics: bool,
    has_goals: bool,
}

fn add_play(tables: &mut Tables, play: Option<&str>) {
    if let Some(summary) = tables.get_mut("summary") {
        let mut column = Table::new([ColumnSpec::note("best_play", Type::Text).shown(Stored)]);
        (0..summary.rows()).for_each(|_| column.push_row([play.into()]));
        summary.columns.append(&mut column.columns);
    }
}

impl Analysis for AtBest {
    fn describe(&self, about: &mut About) {
        self.inner.describe(about);
    }

    fn tables(&self) -> Tables {
        let mut tables = self.inner.tables();
        add_play(&mut tables, None);
        tables.extend(tabulate::empty_tables(self.has_goals).into_iter().filter(|_| self.has_tactics));
        tables
    }

    fn conclusions(&self) -> Tables {
        self.inner.conclusions()
    }

    fn settings(&self) -> Vec<Setting> {
        self.inner.settings()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
        self.inner.setups(cell)
    }

    fn is_done(&self, cell: &Cell, progress: &Progress) -> bool {
        matches!(progress, Progress::Finished { fights, .. } if *fights == Some(cell.scenario.fights))
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop> {
        if matches!(progress, Progress::Finished { .. }) {
            *progress = Progress::default();
        }
        // What the inner study has finished lacks our columns, so it must not be left behind by a stop.
        let mut inner = progress.clone();
        let advanced = if self.inner.is_done(cell, &inner) {
            Ok(())
        } else {
            self.inner.advance(cell, &mut inner, until, watch)
        };
        let mut tables = match inner {
            Progress::Finished { tables, .. } if advanced.is_ok() => tables,
            Progress::Finished { .. } => return advanced,
            played => {
                *progress = played;
                if advanced.is_err() || !self.inner.is_done(cell, progress) {
                    return advanced;
                }
                self.inner.rows(cell, progress)?
            }
        };
        let (setups, watch) = (self.inner.setups(cell)?, |_| watch(0));
        let methods =
            setups.iter().map(|built| method_of(&built.setup, &watch)).collect::<Result<Vec<_>, _>>()?;
        let play = [(Method::Learned, "learned"), (Method::Solved, "solved")]
            .into_iter()
            .find(|it| methods.contains(&Some(it.0)));
        add_play(&mut tables, play.map(|(_, word)| word));
        if let Some(built) = setups.first().filter(|_| self.has_tactics)
            && let Some(advice) = advise(&built.setup, cell.seed()?, cell.scenario.fights.min(TRIED), &watch)?
        {
            tables.extend(tabulate::tables(&built.setup, &advice));
        }
        *progress = Progress::Finished { fights: Some(cell.scenario.fights), tables };
        Ok(())
    }

    fn finish(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        self.inner.finish(scenario, results, verdict)
    }
}
