//! A `[fight]` study: two sides, or one side against a series of others.

mod characters;
mod encounters;
mod figure;
mod tabulate;
mod timeouts;

use std::sync::Arc;

use quintain_engine::limits::{MAX_RECORDED_ROUNDS, MAX_ROUNDS};
use quintain_engine::{Gauge, Play, Side, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_lang::program::Program;
use quintain_results::{About, Kind, Results, Tables};

use crate::analyses::play::{findings, play};
use crate::analyses::progress::Progress;
use crate::analyses::recent::Recent;
use crate::analyses::{Analysis, Verdict};
use crate::cast::lineup::Lineup;
use crate::input::toml::Node;
use crate::limits;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::setup::fielded::Fielded;
use crate::setup::readouts::{Readout, Subject};
use crate::setup::squads::SquadBuilder;
use crate::sweep::keys;
use crate::sweep::keys::Key;
use figure::Figure;

const USUAL_MAX_ROUNDS: u64 = 100;

pub(crate) struct Fight {
    /// The summary's columns between `fights` and `method`.
    figures: Vec<Figure>,
    metrics: Vec<Readout>,
    records: Vec<Readout>,
    /// Those of every cell's rules.
    measures: Vec<String>,
    names: [String; 2],
    /// The characters of side a, if they are several and the same in every cell.
    party: Vec<String>,
    is_sampled: bool,
    is_series: bool,
    /// Whether it plays a fixed number of `rounds`, so that lasting them all is no mishap.
    is_fixed: bool,
    /// With no rows.
    tables: Tables,
    recent: Recent<u64>,
}

/// Side a, and each line-up of side b.
#[derive(Clone, Debug)]
pub(crate) struct Sides {
    pub a: Lineup,
    pub waves: Vec<Lineup>,
}

impl Fight {
    /// The scenario need not have a `[fight]` table, if the sides come from elsewhere.
    pub(crate) fn read(scenario: &Scenario) -> Result<Self, Diagnostic> {
        let table = scenario.document.get("fight");
        table.map(|table| table.only_keys(&keys::FIGHT)).transpose()?;
        let get = |key| table.and_then(|table| table.get(key));
        let a = scenario.lineups("fight", "a")?;
        let mut b = scenario.lineups("fight", "b")?;
        b.extend(scenario.lineups("fight", "waves")?);
        let fielded = [Lineup::characters(&a), Lineup::characters(&b)].concat();
        let metrics = Readout::metrics(scenario, &fielded)?;
        let subjects = subjects(scenario, [&a, &b], &fielded);
        let records = get("record")
            .map(|record| Readout::records(record, &subjects, scenario, &fielded))
            .transpose()?;
        let drama = get("drama").map_or(Ok(false), Node::truth)?
            || scenario.names("comeback")
            || scenario.names("lead_changes");
        let series =
            ["waves", "encounters"].into_iter().any(|key| !scenario.choices("fight", key).is_empty());
        let programs = || scenario.rulebooks.iter().map(|(_, rulebook)| &rulebook.program);
        let endings = distinct(programs().flat_map(|program| &program.endings));
        let measures =
            distinct(programs().flat_map(|program| program.measures.iter().map(|measure| &measure.name)));
        let [fixed, most] =
            ["rounds", "max_rounds"].map(|key| scenario.choices("fight", key).into_iter().next());
        if let (Some(fixed), Some(most)) = (&fixed, most) {
            let fault = Diagnostic::error("`rounds` and `max_rounds` both say when to stop").at(&fixed.at);
            let help = "keep `rounds` to play just so many, or `max_rounds` to fight it out";
            return Err(fault.also(&most.at, "and here").help(help));
        }
        let is_fixed = fixed.is_some();
        let mut figures = Figure::USUAL.to_vec();
        figures.extend([Figure::Comeback, Figure::LeadChanges].into_iter().filter(|_| drama));
        figures.extend(series.then_some(Figure::EncountersWon));
        figures.extend(endings.into_iter().map(Figure::Ended).chain((0..metrics.len()).map(Figure::Metric)));
        figures.extend(
            measures
                .iter()
                .filter(|measure| {
                    is_fixed && metrics.iter().all(|metric| metric.name != format!("{measure}_per_round"))
                })
                .cloned()
                .map(Figure::PerRound),
        );
        let party =
            Some(Lineup::characters(&a)).filter(|party| a.len() == 1 && party.len() > 1).unwrap_or_default();
        let mut fight = Self {
            party: party.into_iter().map(|id| scenario.cast.characters[id].name.clone()).collect(),
            is_series: series,
            names: side_names(get("names"), [&a, &b], scenario.choices("fight", "waves").len() == 1)?,
            figures,
            measures,
            is_fixed,
            records: records.unwrap_or_default(),
            is_sampled: !scenario.exact,
            tables: Tables::new(),
            recent: Recent::default(),
            metrics,
        };
        fight.tables =
            fight.empty_tables(&Vec::from_iter(scenario.sweep.axes.iter().map(|axis| axis.name.as_str())));
        Ok(fight)
    }

    pub(crate) fn sides(&self, cell: &Cell) -> Result<Sides, Diagnostic> {
        let read = |list: &Node| Lineup::read(list, &cell.scenario.cast);
        let a = read(cell.require("fight", "a", "\"knight\"")?)?;
        // A cell that sets one of the two keys overrules the other as written.
        let set = |wanted| cell.setting(|key| *key == Key::Study("fight", wanted));
        let (waves, b) = match (set("waves"), set("b")) {
            (None, None) => (cell.get("fight", "waves"), cell.get("fight", "b")),
            swept => swept,
        };
        let waves = match (waves, b) {
            (Some(waves), Some(b)) => {
                let fault = Diagnostic::error("[fight] has both `b` and `waves`")
                    .at(&waves.at)
                    .also(&b.at, "and here");
                return Err(fault.help("keep `b` for one fight, or `waves` for a series"));
            }
            (Some(waves), None) if waves.list().is_empty() => {
                return Err(Diagnostic::error("`waves` is empty")
                    .at(&waves.at)
                    .help("list at least one line-up"));
            }
            (Some(waves), None) => waves.list().iter().map(read).collect::<Result<_, _>>()?,
            (None, _) => vec![read(cell.require("fight", "b", "\"orc\"")?)?],
        };
        let mut sides = Sides { a, waves };
        for (key, lineups) in [("a.count", std::slice::from_mut(&mut sides.a)), ("b.count", &mut sides.waves)]
        {
            if let Some(count) = set(key) {
                lineups
                    .iter_mut()
                    .flat_map(|lineup| &mut lineup.entries)
                    .for_each(|entry| entry.count = Some(count.clone()));
            }
        }
        Ok(sides)
    }

    pub(crate) fn set_up(&self, cell: &Cell, sides: &Sides) -> Result<CellSetup, Diagnostic> {
        let builder = SquadBuilder::new(cell)?;
        let whole = |key, most, usual| {
            cell.get("fight", key).map_or(Ok(usual), |node| cell.whole(node, key, 1..=most))
        };
        let encounters = whole("encounters", limits::ENCOUNTERS, sides.waves.len() as u64)?;
        let in_all = if self.records.is_empty() { MAX_ROUNDS } else { MAX_RECORDED_ROUNDS };
        let max_rounds = whole(
            if self.is_fixed { "rounds" } else { "max_rounds" },
            u64::from(in_all) / encounters,
            USUAL_MAX_ROUNDS,
        )?;
        let mut fielded = Fielded::default();
        fielded.add(&sides.a, (Side::A, 0), cell, &builder)?;
        for (wave, lineup) in sides.waves.iter().enumerate() {
            fielded.add(lineup, (Side::B, wave), cell, &builder)?;
        }
        let gauges = self.gauges(&builder.rulebook.program, fielded.squads.len());
        let play = Play::Fight { max_rounds: max_rounds as u32, encounters: encounters as u32 };
        let mut built = CellSetup::new(&builder, fielded, play, gauges, &self.metrics, &self.records)?;
        if self.is_series {
            encounters::add_gauges(&mut built);
        }
        Ok(built)
    }

    /// The tables of a setup, once it has been played up to `fights`.
    pub(crate) fn play_to(
        &self,
        cell: &Cell,
        built: &CellSetup,
        progress: &mut Progress,
        fights: u64,
        watch: &Watch,
    ) -> Result<Tables, Stop> {
        if !matches!(progress, Progress::Finished { .. }) {
            play(cell, built, progress, fights, watch, |findings| self.tabulate(built, findings))?;
        }
        Ok(match progress {
            Progress::Finished { tables, .. } => tables.clone(),
            _ => self.tabulate(built, &findings(cell, progress)?),
        })
    }

    /// Those of the summary, then for each squad how many stand and each measure.
    fn gauges(&self, program: &Program, squads: usize) -> Vec<Gauge> {
        let of_squad = |squad| {
            let measures = (0..program.measures.len()).map(move |measure| Gauge::Measure { squad, measure });
            [Gauge::Standing { squad }].into_iter().chain(measures)
        };
        self.figures
            .iter()
            .filter_map(|figure| figure.gauge(program))
            .chain((0..squads).flat_map(of_squad))
            .collect()
    }
}

impl Analysis for Fight {
    fn describe(&self, about: &mut About) {
        let names = |readouts: &[Readout]| readouts.iter().map(|readout| readout.name.clone()).collect();
        about.kind = Kind::Fight;
        about.sides.clone_from(&self.names);
        (about.records, about.metrics) = (names(&self.records), names(&self.metrics));
    }

    fn tables(&self) -> Tables {
        self.tables.clone()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
        let built = self.set_up(cell, &self.sides(cell)?)?;
        Ok(vec![self.recent.get(cell.index, || Ok(built))?])
    }

    fn is_splittable(&self) -> bool {
        self.is_sampled
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop> {
        let built = self.recent.get(cell.index, || self.set_up(cell, &self.sides(cell)?))?;
        play(cell, &built, progress, until, watch, |findings| self.tabulate(&built, findings))
    }

    fn rows(&self, cell: &Cell, progress: &Progress) -> Result<Tables, Diagnostic> {
        Ok(self.tabulate(
            &*self.recent.take(&cell.index, || self.set_up(cell, &self.sides(cell)?))?,
            &findings(cell, progress)?,
        ))
    }

    fn finish(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        let summary = results.tables.get("summary").filter(|_| !self.is_fixed);
        verdict.warnings.extend(summary.and_then(|summary| timeouts::warning(scenario, summary)));
        Ok(())
    }
}

/// Whom a record follows: each character if they are the same in every cell, and else the sides.
fn subjects(scenario: &Scenario, sides: [&[Lineup]; 2], fielded: &[usize]) -> Vec<(String, Subject)> {
    let is_fixed = ["a", "b", "waves"].into_iter().all(|key| scenario.choices("fight", key).len() <= 1);
    let [a, b] = sides.map(Lineup::characters);
    if is_fixed && !a.is_empty() && !a.iter().any(|character| b.contains(character)) {
        fielded
            .iter()
            .map(|&id| (scenario.cast.characters[id].name.clone(), Subject::Character(id)))
            .collect()
    } else {
        vec![("a".into(), Subject::Side(Side::A)), ("b".into(), Subject::Side(Side::B))]
    }
}

/// As `names` gives them, or else after who is on them.
fn side_names(
    given: Option<&Node>,
    sides: [&[Lineup]; 2],
    has_waves: bool,
) -> Result<[String; 2], Diagnostic> {
    let mut names = match sides.map(Lineup::label) {
        [Some(a), Some(b)] if a == b => [format!("{a} (a)"), format!("{b} (b)")],
        [a, b] => {
            [a.unwrap_or("side a".into()), b.unwrap_or(if has_waves { "the foes" } else { "side b" }.into())]
        }
    };
    let Some(given) = given else { return Ok(names) };
    if !given.is_table() {
        return Err(given
            .expected("a name for each side")
            .help("write it as { a = \"party\", b = \"monsters\" }"));
    }
    given.only_keys(&["a", "b"])?;
    for (name, side) in names.iter_mut().zip(["a", "b"]) {
        if let Some(node) = given.get(side) {
            *name = node.text()?.trim().into();
        }
    }
    Ok(names)
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|&name| seen.insert(name)).cloned().collect()
}
