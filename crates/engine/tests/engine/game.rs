//! Builds a setup from the text of a rule file, as a scenario would.

use std::sync::Arc;

use quintain_engine::{Gauge, Play, Reading, Setup, Side, Squad};
use quintain_lang::program::{Formula, Program};
use quintain_lang::{Diagnostic, Module, Purpose, ScenarioNames, Source, Span, link};

/// Hit points and nothing else, for rules that need someone to fall.
pub(crate) const HEALTH: &str = "stat hit_points = 1
track hp = hit_points
down when hp <= 0
vitality = hp / hit_points
";

#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) setup: Setup,
    pub(crate) rules: String,
}

pub(crate) fn span(text: &str) -> Span {
    Span::whole(&Source::new("formula", text))
}

fn load(name: &str, text: &str, modules: &mut Vec<Arc<Module>>) -> Result<(), Diagnostic> {
    let module = Module::parse(name, &Source::new(name, text))?;
    for used in module.uses() {
        load(&used.name, quintain_rulebooks::module(&used.name).unwrap(), modules)?;
    }
    modules.push(Arc::new(module));
    Ok(())
}

pub(crate) fn program(rules: &str, values: Vec<String>) -> Result<Program, Diagnostic> {
    let mut modules = Vec::new();
    load("core", quintain_rulebooks::module("core").unwrap(), &mut modules)?;
    load("game", rules, &mut modules)?;
    link(&modules, &ScenarioNames { values, ..crate::constructs::sheets() }, &Vec::new)
}

impl Game {
    /// A fight of one round, with nobody in it yet.
    pub(crate) fn new(rules: &str) -> Self {
        Self::with_values(rules, &[])
    }

    pub(crate) fn with_values(rules: &str, values: &[(&str, &str)]) -> Self {
        let names = values.iter().map(|(name, _)| name.to_string()).collect();
        let program = program(rules, names).unwrap_or_else(|error| panic!("{error}"));
        let setup = Setup {
            program: Arc::new(program),
            values: Vec::new(),
            squads: Vec::new(),
            play: Play::Fight { max_rounds: 1, encounters: 1 },
            gauges: Vec::new(),
            records: Vec::new(),
            best: Default::default(),
        };
        let mut game = Self { setup, rules: rules.into() };
        game.setup.values = values.iter().map(|(_, text)| game.formula(text, Purpose::Value)).collect();
        game
    }

    /// One against one, with default stats.
    pub(crate) fn duel(rules: &str) -> Self {
        Self::new(rules).a(1, "").b(1, "")
    }

    /// One fighter and one step, after which the track `x` holds what `statements` left in it.
    pub(crate) fn step(statements: &str) -> Self {
        Self::new(&format!("track x = 0\non step {{ {statements} }}")).a(1, "").steps(1)
    }

    /// Adds a squad, whose stats are written `name = formula`, with ` | ` between them.
    pub(crate) fn a(self, count: usize, stats: &str) -> Self {
        self.squad(Side::A, 0, count, stats)
    }

    pub(crate) fn b(self, count: usize, stats: &str) -> Self {
        self.wave(0, count, stats)
    }

    pub(crate) fn wave(self, wave: usize, count: usize, stats: &str) -> Self {
        self.squad(Side::B, wave, count, stats)
    }

    fn squad(mut self, side: Side, wave: usize, count: usize, written: &str) -> Self {
        let mut stats = vec![None; self.setup.program.stats.len()];
        for (name, text) in written.split(" | ").filter_map(|stat| stat.split_once(" = ")) {
            let (program, stat) = (&self.setup.program, self.setup.program.stat_named(name).unwrap());
            let read = if text == "best" { Program::best_of } else { Program::stat_formula };
            stats[stat] =
                Some(Arc::new(read(program, stat, &span(text)).unwrap_or_else(|error| panic!("{error}"))));
        }
        let name = format!("squad{}", self.setup.squads.len());
        self.setup.squads.push(Squad { character: name.clone(), name, at: None, side, wave, count, stats });
        self
    }

    pub(crate) fn rounds(self, max_rounds: u32) -> Self {
        self.series(1, max_rounds)
    }

    pub(crate) fn series(mut self, encounters: u32, max_rounds: u32) -> Self {
        self.setup.play = Play::Fight { max_rounds, encounters };
        self
    }

    pub(crate) fn steps(mut self, steps: u32) -> Self {
        self.setup.play = Play::Timeline { steps };
        self
    }

    pub(crate) fn gauge(mut self, gauge: Gauge) -> Self {
        self.setup.gauges.push(gauge);
        self
    }

    pub(crate) fn record(mut self, squad: usize, text: &str) -> Self {
        self.setup.records.push(self.reading(squad, text));
        self
    }

    pub(crate) fn reading(&self, squad: usize, text: &str) -> Reading {
        Reading { squad, formula: self.formula(text, Purpose::Reading) }
    }

    /// Every gauge that the rules support, and every track of every squad that holds a number.
    pub(crate) fn watching(mut self, tracks: &[&str]) -> Self {
        let mut gauges =
            vec![Gauge::EncountersWon, Gauge::FirstRoundFall, Gauge::Comeback, Gauge::LeadChanges];
        gauges.extend([Gauge::Left(Side::A), Gauge::Left(Side::B)]);
        let after = [Gauge::EncountersWon, Gauge::Rounds, Gauge::Standing { squad: 0 }, Gauge::Left(Side::A)];
        gauges.extend(after.map(|gauge| Gauge::After(2, Box::new(gauge))));
        gauges.extend((0..self.setup.program.endings.len()).map(Gauge::Ending));
        for squad in 0..self.setup.squads.len() {
            gauges.push(Gauge::Standing { squad });
            let measures = 0..self.setup.program.measures.len();
            gauges.extend(measures.map(|measure| Gauge::Measure { squad, measure }));
            if self.setup.squads.iter().all(|squad| squad.wave == 0)
                || self.setup.squads[squad].side == Side::A
            {
                gauges.extend(tracks.iter().map(|track| Gauge::Reading(self.reading(squad, track))));
            }
        }
        self.setup.gauges = gauges;
        self
    }

    pub(crate) fn formula(&self, text: &str, purpose: Purpose) -> Arc<Formula> {
        Arc::new(self.setup.program.formula(&span(text), purpose).unwrap_or_else(|error| panic!("{error}")))
    }
}

/// A fighter against a rogue under all of Era's rules.
pub(crate) fn era_duel() -> Game {
    Game::new("use era\nuse pain-threshold\nuse cardio\nuse trauma")
        .a(1, "hit_points = 21 | stamina = 30 | pain_threshold = 5 | weapon = 2d10 | armor = 2d8 | load = 14 | attacks = 2")
        .b(1, "hit_points = 22 | stamina = 16 | pain_threshold = 3 | weapon = 2d8 | armor = 2d6 | load = 10 | attacks = 2 | skill = 1")
        .rounds(100)
}
