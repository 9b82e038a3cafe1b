//! Choices that are left to the engine, and what the chooser knows.
//!
//! A choice carries its *view*: all that has happened so far and bears on how the fight ends. A policy is a function
//! of the view and the time, so one that the solver has found can be played by scalar code.

use std::ops::Range;

use quintain_lang::Span;
use quintain_lang::program::StatId;

use super::{ArrayId, Bits, ChoiceId, Kind, Plan, Stage, Value};
use crate::Side;
use crate::dice::Hands;

/// The options of one choice are the bits of a whole number.
pub(crate) const MOST_OPTIONS: i64 = 62;

/// Picks one of the bits that are set in `options`, and gives its place.
#[derive(Clone, Debug)]
pub(crate) struct Choose {
    pub into: Value,
    pub choice: ChoiceId,
    /// Who chooses, the options, the number that the lowest bit stands for, and then the values in view.
    pub inputs: Vec<Value>,
}

/// A place in the rules where someone chooses.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    /// The stat whose formula it is in, the `let`, track or rule that it is the whole value of, or else its text.
    pub name: String,
    pub stat: Option<StatId>,
    pub at: Span,
    pub names: OptionNames,
    /// How many options it can have.
    pub width: usize,
    /// For each side, whether it may make this choice while blows are simultaneous.
    pub is_at_once: [bool; 2],
    pub stage: Stage,
    /// Those of the values in view.
    pub kinds: Vec<Kind>,
    pub lets: Vec<Let>,
}

/// A value that the rules have named when they come to a choice.
#[derive(Clone, Debug)]
pub(crate) struct Let {
    pub name: String,
    pub kind: Kind,
    pub value: Value,
    /// Among the values in view, if it is one.
    pub place: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum OptionNames {
    Numbers,
    Fighters,
    /// By squad, then by place from 1. Those that differ from one fight to the next are missing.
    Listed(Vec<Vec<Option<String>>>),
}

/// The arrays that are in view at every choice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    /// Who is standing comes first.
    pub by_fighter: Vec<ArrayId>,
    pub shared: Vec<ArrayId>,
    /// Whether the waves that are off the field still matter.
    pub has_all_waves: bool,
}

/// A choice, as a fight comes to it.
pub(crate) struct Situation<'a> {
    pub plan: &'a Plan,
    pub choice: ChoiceId,
    /// The choice's own inputs, then the rows of [`Plan::for_rows_in_view`].
    pub view: &'a [Bits],
    pub hands: &'a Hands,
    pub round: u32,
    pub encounter: u32,
    /// The fight's number, and how many choices it has made. The solver gives 0.
    pub count: (u64, u32),
}

/// Gives the place of a bit among the options, unless it has never heard of the situation.
pub(crate) type Chooser<'a> = dyn Fn(&Situation) -> Option<u32> + 'a;

/// The places of the bits that are set.
pub(crate) fn each_option(mut options: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (options != 0).then(|| options.trailing_zeros())?;
        options &= options - 1;
        Some(lowest)
    })
}

impl OptionNames {
    /// As a formula where it can be. `fighters` are their names, by number.
    pub(crate) fn name(&self, squad: usize, option: i64, fighters: &[(String, Side)]) -> String {
        match self {
            Self::Numbers => option.to_string(),
            Self::Fighters => fighters[option as usize].0.clone(),
            Self::Listed(_) => {
                self.listed(squad, option).map_or_else(|| format!("item {option}"), str::to_owned)
            }
        }
    }

    pub(crate) fn listed(&self, squad: usize, option: i64) -> Option<&str> {
        let Self::Listed(names) = self else { return None };
        names.get(squad)?.get(option as usize - 1)?.as_deref()
    }
}

impl Plan {
    fn fighters_in_view(&self, choice: ChoiceId, wave: usize) -> [Range<i64>; 3] {
        let (line_ups, waves) = (&self.roster.line_ups, self.roster.waves());
        if self.seen.has_all_waves || waves == 1 {
            return [1..self.roster.fighters() + 1, 0..0, 0..0];
        }
        // A rest is taken with the beaten wave still on the field.
        let beaten = match self.choices[choice].stage {
            Stage::Enter => line_ups[1 + (wave + waves - 1) % waves].clone(),
            _ => 0..0,
        };
        [line_ups[0].clone(), line_ups[1 + wave].clone(), beaten]
    }

    #[inline]
    pub(crate) fn for_rows_in_view(
        &self,
        choice: ChoiceId,
        wave: usize,
        mut visit: impl FnMut(ArrayId, i64),
    ) {
        let fighters = self.fighters_in_view(choice, wave);
        for &array in &self.seen.by_fighter {
            fighters.iter().for_each(|run| run.clone().for_each(|row| visit(array, row)));
        }
        for &array in &self.seen.shared {
            (1..self.code.arrays[array].rows + 1).for_each(|row| visit(array, row));
        }
    }

    /// Counts the rounds of a whole series as if each encounter took all that it may.
    pub(crate) fn time(&self, encounter: u32, round: u32) -> u32 {
        (encounter - 1).saturating_mul(self.max_rounds + 1).saturating_add(round)
    }

    /// What is said when a policy lacks a situation.
    pub(crate) fn unforeseen(&self, choice: ChoiceId) -> quintain_lang::Diagnostic {
        quintain_lang::Diagnostic::error(
            "a fight has come to this choice in a way that the solver did not foresee",
        )
        .at(&self.choices[choice].at)
        .note("this is a fault in Quintain, and not in the rules")
        .help("write `method = \"learn\"` under [best] to go on without the solver")
    }
}

impl Situation<'_> {
    pub(crate) fn who(&self) -> i64 {
        self.view[0]
    }

    pub(crate) fn options(&self) -> u64 {
        self.view[1] as u64
    }

    /// The number or the fighter that the option at a place stands for.
    pub(crate) fn option(&self, place: u32) -> i64 {
        let (first, first_of_b) = (self.view[2], self.plan.roster.first_of_b());
        let (option, names) = (first + i64::from(place), &self.plan.choices[self.choice].names);
        // Among both sides, the earlier waves are passed over.
        let is_past = matches!(names, OptionNames::Fighters) && first < first_of_b && option >= first_of_b;
        option + if is_past { self.line_up(Side::B).start - first_of_b } else { 0 }
    }

    pub(crate) fn values(&self) -> &[Bits] {
        &self.view[3..][..self.plan.choices[self.choice].kinds.len()]
    }

    pub(crate) fn side(&self) -> Side {
        if self.who() < self.plan.roster.first_of_b() { Side::A } else { Side::B }
    }

    pub(crate) fn time(&self) -> u32 {
        self.plan.time(self.encounter, self.round)
    }

    fn wave(&self) -> usize {
        (self.encounter as usize - 1) % self.plan.roster.waves()
    }

    /// Those of a side who are on the field.
    pub(crate) fn line_up(&self, side: Side) -> Range<i64> {
        self.plan.roster.line_ups[if side == Side::A { 0 } else { 1 + self.wave() }].clone()
    }

    /// A fighter's row of each of the arrays that are kept by fighter, and all the rows of the others.
    pub(crate) fn rows(&self) -> (impl Fn(usize, i64) -> Bits, &[Bits]) {
        let fighters = self.plan.fighters_in_view(self.choice, self.wave());
        let stride = fighters.iter().map(|run| (run.end - run.start) as usize).sum::<usize>();
        let (own, shared) =
            self.view[3 + self.values().len()..].split_at(stride * self.plan.seen.by_fighter.len());
        let row = move |array: usize, who: i64| {
            let mut before = 0;
            for run in &fighters {
                if run.contains(&who) {
                    return own[array * stride + (before + who - run.start) as usize];
                }
                before += run.end - run.start;
            }
            0
        };
        (row, shared)
    }
}
