//! One cell of a study, as the engine sees it: the rules, who plays, and what to report.

use std::sync::Arc;

use quintain_lang::Span;
use quintain_lang::program::{Formula, MeasureId, Program};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Side {
    A,
    B,
}

impl Side {
    pub fn letter(self) -> char {
        if self == Self::A { 'a' } else { 'b' }
    }
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub program: Arc<Program>,
    /// A formula for each of the program's `values`.
    pub values: Vec<Arc<Formula>>,
    /// In listed order: side a, then side b wave by wave. A timeline has only side a.
    pub squads: Vec<Squad>,
    pub play: Play,
    /// What to report of each fight, besides how it ended.
    pub gauges: Vec<Gauge>,
    /// What to report at the start and after each round or step that a fight plays.
    pub records: Vec<Reading>,
    pub best: Best,
}

/// How choices that are left to the engine are made.
#[derive(Clone, Debug, Default)]
pub struct Best {
    /// For each side. Without one it plays for its score: 1 for a win, and a half for a draw or a timeout.
    pub goals: [Option<Goal>; 2],
    /// Without one, a game is solved if it can be.
    pub method: Option<Method>,
    /// How many choices each side makes while it learns, if not the usual number.
    pub practice: Option<u64>,
}

/// A reading whose mean, when the fight is over, a side wants as high or as low as it can be.
#[derive(Clone, Debug)]
pub struct Goal {
    pub reading: Reading,
    pub is_highest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Solved,
    Learned,
}

/// One character, fielded `count` times.
#[derive(Clone, Debug)]
pub struct Squad {
    /// As in `orc (2)`, where its character comes again on a side.
    pub name: String,
    pub character: String,
    /// Where the scenario defines the character, for messages.
    pub at: Option<Span>,
    pub side: Side,
    /// Which of a series' line-ups it belongs to, from 0. Always 0 on side a.
    pub wave: usize,
    /// At least 1.
    pub count: usize,
    /// An entry for each of the program's stats; `None` takes the default.
    pub stats: Vec<Option<Arc<Formula>>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Play {
    /// Side a meets `encounters` line-ups in turn, going round the waves, and must beat them all.
    ///
    /// Side a keeps its tracks and rolled stats, and those standing `rest` in between. Side b, its
    /// side tracks and the fight's tracks start afresh. `max_rounds` applies to each encounter.
    Fight { max_rounds: u32, encounters: u32 },
    /// Runs `on start`, then `on step` this many times. It ends as a timeout, or by `end fight`.
    Timeline { steps: u32 },
}

/// A formula without dice, read with the first fighter of a squad as `me`.
#[derive(Clone, Debug)]
pub struct Reading {
    pub squad: usize,
    pub formula: Arc<Formula>,
}

/// A number taken from each fight when it is over. Gauges never change how a fight goes.
///
/// A side's vitality is the mean over its fighters. The side with more of it at the end of a round
/// that does not end the fight has the lead; when they are level, the lead stays where it was.
#[derive(Clone, Debug)]
pub enum Gauge {
    /// The side's vitality, in the fights that it wins. Needs a `vitality`.
    Left(Side),
    EncountersWon,
    /// Whether anyone is down when the first round is over.
    FirstRoundFall,
    /// In fights that someone wins: whether the loser ever had the lead. Needs a `vitality`.
    Comeback,
    /// How often the lead passed from one side to the other, or to the winner. Needs a `vitality`.
    LeadChanges,
    /// Whether it finished with this one of the program's named `endings`.
    Ending(usize),
    /// How many of the squad are standing. A wave that was never met is all standing.
    Standing {
        squad: usize,
    },
    /// The squad's total.
    Measure {
        squad: usize,
        measure: MeasureId,
    },
    Reading(Reading),
    /// How many rounds the last encounter played took.
    Rounds,
    /// A gauge as it is when this encounter ends, counting from 1, in the fights that reach it.
    After(u32, Box<Gauge>),
}

impl Setup {
    /// Those of its gauges, its records and its goals.
    pub(crate) fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.gauges.iter().filter_map(Gauge::reading).chain(&self.records).chain(self.goals())
    }

    /// By number, with nobody first. Those who share a name are numbered, and those who share it across the sides
    /// get their side's letter.
    pub(crate) fn fighter_names(&self) -> Vec<(String, Side)> {
        let all: Vec<_> =
            self.squads.iter().flat_map(|squad| std::iter::repeat_n(squad, squad.count)).collect();
        let mut counts = rustc_hash::FxHashMap::<_, [usize; 2]>::default();
        all.iter().for_each(|squad| counts.entry((&squad.name, squad.side)).or_default()[0] += 1);
        let named = all.iter().map(|squad| {
            let mirrored = [Side::A, Side::B].iter().all(|&side| counts.contains_key(&(&squad.name, side)));
            let side = if mirrored { squad.side.letter().to_string() } else { String::new() };
            let [fellows, so_far] = counts.entry((&squad.name, squad.side)).or_default();
            *so_far += 1;
            let number = if *fellows > 1 { so_far.to_string() } else { String::new() };
            (format!("{} {side}{number}", squad.name).trim_end().to_owned(), squad.side)
        });
        [("nobody".to_owned(), Side::A)].into_iter().chain(named).collect()
    }

    pub(crate) fn goals(&self) -> impl Iterator<Item = &Reading> {
        self.best.goals.iter().flatten().map(|goal| &goal.reading)
    }

    /// Whether `best` is written anywhere, though no fight may come to it.
    pub fn may_choose(&self) -> bool {
        let formulas = self.squads.iter().flat_map(|squad| squad.stats.iter().flatten()).chain(&self.values);
        self.program.has_choices() || formulas.into_iter().any(|formula| formula.has_choices())
    }
}

impl Goal {
    pub(crate) fn sign(&self) -> f64 {
        if self.is_highest { 1.0 } else { -1.0 }
    }
}

impl Gauge {
    /// What is gauged, whenever that is.
    pub(crate) fn inner(&self) -> &Self {
        if let Self::After(_, gauge) = self { gauge.inner() } else { self }
    }

    pub fn reading(&self) -> Option<&Reading> {
        if let Self::Reading(reading) = self.inner() { Some(reading) } else { None }
    }

    /// Whether each value that it takes is counted, besides their mean.
    pub(crate) fn counts_values(&self) -> bool {
        matches!(self.inner(), Self::Reading(_) | Self::EncountersWon)
    }
}
