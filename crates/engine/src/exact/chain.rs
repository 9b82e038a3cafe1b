//! The Markov chain of a plan: states at each draw, found as probability first reaches them.

use std::collections::BTreeSet;
use std::ops::Range;

use quintain_lang::Diagnostic;
use rustc_hash::FxHashMap;

use super::census::Census;
use super::closure::Components;
use super::columns::Columns;
use super::layout::{Field, Layout};
use super::odds::Odds;
use super::solution::Situations;
use super::states::{Fingerprint, Index, State, States};
use crate::ir::{Bits, Plan, Situation, real};
use crate::limits::{
    MAX_EXACT_STATES, MAX_EXACT_STATES_AT_ONCE, MAX_EXACT_STEPS, MAX_EXACT_WORK, MAX_GAME_STATES,
    MAX_LOOP_PASSES,
};
use crate::tape::{Slot, Tapes};
use crate::{Stop, Watch};

/// A state with less probability than this is not followed. It lets loops that roll dice come to an end.
pub(super) const NEGLIGIBLE: f64 = 1e-20;
/// Probability that still goes round a tape after so many sweeps is in a loop that a run would stop too.
const ENDLESS: u32 = 50 * MAX_LOOP_PASSES;

/// How many values the columns may hold.
const MOST_VALUES: usize = 1 << 20;
/// How many states are explored between looks at the limits.
const BATCH: usize = 256;
/// The exits of a tape: the fight goes on or is over; then the same where it turns out that b struck first.
const EXITS: usize = 4;

/// A probability, split by who struck first: side a (or nobody), then side b. That never bears on how the
/// fight goes on, so keeping it out of the state halves the states.
pub(super) type Mass = [f64; 2];

/// Where fights stand between two tapes.
pub(super) type Distribution = Vec<(State, Mass)>;

#[derive(Clone, Copy, Default)]
pub(super) struct Branches {
    /// Where the states that it leads to start, in [`Chain::steps`]; 0 until it has been explored.
    pub first: u32,
    /// Their probabilities, among the [`Odds`].
    pub odds: u32,
    /// What it adds to the measures on average, among [`Chain::gains`].
    pub gain: u32,
}

/// Gives the option that is taken in a situation, and the times at which it would be.
pub(crate) type Decider<'a> = dyn Fn(&Situation) -> Option<(u32, Range<u32>)> + 'a;

/// A tape with what is kept of a fight when it goes on, and when it is over.
pub(super) struct TapeLayout<'a> {
    pub layout: Layout<'a>,
    pub kept: [BTreeSet<Slot>; 2],
}

pub(super) struct Chain<'a> {
    pub plan: &'a Plan,
    pub tapes: &'a Tapes,
    pub watch: &'a Watch<'a>,
    /// The slots that make up a state between tapes.
    pub carried: Vec<Field>,
    pub columns: Columns,
    pub odds: Odds<'a>,
    pub states: States,
    pub stages: Vec<Index>,
    /// A phase is a tape, as it runs in the rounds that agree on its clock. Its stages are its entry, forks and
    /// exits, and it goes by the number of the first.
    phases: FxHashMap<(usize, Vec<Bits>), usize>,
    pub branches: Vec<Branches>,
    pub steps: Vec<State>,
    pub masses: Vec<Mass>,
    /// The measure gauge that each slot counts towards.
    pub tallied: Vec<Option<usize>>,
    pub gauges: usize,
    /// Each different list of gains by gauge, with its number; and how often each has been earned.
    pub gains: FxHashMap<Vec<Bits>, u32>,
    pub earned: Vec<f64>,
    pub work: u64,
    pub census: Census,
    /// Without one, every option of a choice is explored, and each state at a choice is noted with its situation.
    pub decider: Option<&'a Decider<'a>>,
    pub asked: Vec<(State, u32)>,
    pub situations: Situations,
    pub components: Components,
}

const TOO_LARGE: &str = "this is too large to solve exactly";

pub(crate) fn is_too_large(fault: &Diagnostic) -> bool {
    fault.message().starts_with(TOO_LARGE)
}

pub(super) fn too_large(cause: &str) -> Diagnostic {
    Diagnostic::error(format!("{TOO_LARGE}: {cause}"))
        .help("leave out `--exact` to sample it, or use fewer fighters, fewer modules or smaller numbers")
}

pub(super) fn roomy_columns(plan: &Tapes) -> Columns {
    let width = plan.slots.len() + plan.all().map(|tape| tape.nodes.len()).max().unwrap_or(0);
    Columns::new(plan, (MOST_VALUES / width).clamp(1, 136))
}

impl<'a> Chain<'a> {
    pub(super) fn new(
        (plan, tapes): (&'a Plan, &'a Tapes),
        carried: BTreeSet<Slot>,
        tallied: Vec<Option<usize>>,
        watch: &'a Watch,
    ) -> Self {
        Self {
            plan,
            tapes,
            watch,
            carried: carried.into_iter().map(Field::Slot).collect(),
            columns: roomy_columns(tapes),
            odds: Odds::new(plan, tapes),
            states: States::default(),
            stages: Vec::new(),
            phases: FxHashMap::default(),
            branches: Vec::new(),
            steps: vec![0],
            masses: Vec::new(),
            gauges: tallied.iter().flatten().max().map_or(0, |last| last + 1),
            tallied,
            gains: FxHashMap::default(),
            earned: Vec::new(),
            work: 0,
            census: Census::default(),
            decider: None,
            asked: Vec::new(),
            situations: Situations::default(),
            components: Components::default(),
        }
    }

    /// Every fight, before anything has happened.
    pub(super) fn origin(&mut self) -> Distribution {
        let zeros = self.carried.iter().map(|_| 0);
        vec![(self.states.find(&mut Index::default(), Fingerprint::EMPTY, zeros), [1.0, 0.0])]
    }

    /// The values of the plan's slots in a state between tapes. Those not carried are left alone.
    pub(super) fn read(&self, state: State, slots: &mut [Bits]) {
        for (field, value) in self.carried.iter().zip(self.states.values(state)) {
            if let Field::Slot(slot) = field {
                slots[*slot as usize] = value;
            }
        }
    }

    /// Runs a tape from these states. Gives the fights that go on, then those that do not.
    pub(super) fn push(
        &mut self,
        laid_out: &TapeLayout,
        from: &Distribution,
        round: u32,
        encounter: u32,
    ) -> Result<[Distribution; 2], Stop> {
        if from.is_empty() {
            return Ok(Default::default());
        }
        let layout = &laid_out.layout;
        let first_stage = self.enter(layout, from, round, encounter);
        let exits = first_stage + 1 + layout.forks.len();
        let (mut moved, mut sweeps) = (true, 0);
        if self.decider.is_some() {
            self.extend_order(laid_out, first_stage)?;
        }
        while std::mem::take(&mut moved) {
            // A loop that rolls dice and never ends sends its probability round for ever.
            sweeps += 1;
            if let Some(fault) = (sweeps > ENDLESS).then(|| layout.last_charge()).flatten() {
                return Err(self.plan.faults[fault].diagnostic().into());
            }
            if self.decider.is_some() {
                moved = self.empty_in_order(first_stage)?;
                continue;
            }
            for stage in first_stage..exits {
                moved |= self.empty(laid_out, first_stage, stage)?;
            }
            moved &= layout.jumps.iter().any(|&to| to > 0);
        }
        let mut distributions = [Distribution::new(), Distribution::new()];
        for exit in 0..EXITS {
            self.work += self.stages[exits + exit].members.len() as u64;
            for &state in &self.stages[exits + exit].members {
                let [a, b] = std::mem::take(&mut self.masses[state as usize]);
                if a + b > NEGLIGIBLE {
                    distributions[exit % 2].push((state, if exit < 2 { [a, b] } else { [0.0, a + b] }));
                }
            }
        }
        Ok(distributions)
    }

    /// Puts the probability at the entry of the phase that the clock shows.
    fn enter(&mut self, layout: &Layout, from: &Distribution, round: u32, encounter: u32) -> usize {
        let phase = self.phase(layout, round, encounter);
        for &(state, [a, b]) in from {
            let entry = self.entry(phase, state) as usize;
            self.masses[entry] = [self.masses[entry][0] + a, self.masses[entry][1] + b];
        }
        self.work += from.len() as u64;
        phase
    }

    /// Sets the clock, and gives the phase that it shows.
    pub(super) fn phase(&mut self, layout: &Layout, round: u32, encounter: u32) -> usize {
        (self.columns.round, self.columns.encounter, self.columns.rows) =
            (round, encounter, self.columns.height);
        for &at in &layout.fixed {
            // A pure node cannot fail by itself.
            let _ = self.columns.step(layout.tape, &layout.jumps, at);
        }
        self.work += (layout.fixed.len() * self.columns.height / 8) as u64;
        let clock = layout.clock.iter().map(|&id| self.columns.value(id)[0]).collect();
        *self.phases.entry((std::ptr::from_ref(layout.tape).addr(), clock)).or_insert_with(|| {
            let first_stage = self.stages.len();
            self.stages.resize_with(first_stage + 1 + layout.forks.len() + EXITS, Index::default);
            first_stage
        })
    }

    /// The state in which fights enter a phase from one between tapes.
    pub(super) fn entry(&mut self, phase: usize, state: State) -> State {
        let Index { entries, members, .. } = &mut self.stages[phase];
        let entry = *entries.entry(state).or_insert_with(|| {
            members.push(self.states.alias(state));
            members[members.len() - 1]
        });
        self.make_room();
        entry
    }

    pub(super) fn make_room(&mut self) {
        self.masses.resize(self.states.count(), [0.0; 2]);
        self.branches.resize(self.states.count(), Branches::default());
    }

    /// Sends the probability that has been taken from an explored state on to the next.
    #[inline]
    pub(super) fn pass_on(&mut self, state: State, [a, b]: Mass) {
        let Branches { first, odds, gain } = self.branches[state as usize];
        let outcomes = self.odds.outcomes(odds);
        for (&next, &(_, p)) in self.steps[first as usize..].iter().zip(outcomes) {
            let mass = &mut self.masses[next as usize];
            *mass = [mass[0] + a * p, mass[1] + b * p];
        }
        self.earned[gain as usize] += a + b;
        self.work += outcomes.len() as u64;
    }

    /// Moves on all the probability that waits at a stage, and tells whether there was any.
    fn empty(&mut self, laid_out: &TapeLayout, first_stage: usize, stage: usize) -> Result<bool, Stop> {
        let (count, mut moved) = (self.stages[stage].members.len(), false);
        let mut fresh = Vec::new();
        for from in (0..count).step_by(BATCH) {
            let batch = from..count.min(from + BATCH);
            fresh.clear();
            fresh.extend(self.stages[stage].members[batch.clone()].iter().filter(|&&state| {
                let [a, b] = self.masses[state as usize];
                self.branches[state as usize].first == 0 && a + b > NEGLIGIBLE
            }));
            if !fresh.is_empty() {
                self.explore(laid_out, first_stage, stage, &fresh)?;
            }
            self.work += batch.len() as u64;
            for member in batch {
                let state = self.stages[stage].members[member];
                let [a, b] = std::mem::take(&mut self.masses[state as usize]);
                if a + b <= NEGLIGIBLE {
                    continue;
                } else if self.branches[state as usize].first == 0 {
                    // It came round a loop from earlier in this batch, and waits to be explored.
                    self.masses[state as usize] = [a, b];
                } else {
                    self.pass_on(state, [a, b]);
                }
                moved = true;
            }
            self.check_limits(stage)?;
        }
        Ok(moved)
    }

    /// The most states that there may be at any one roll, and in all.
    pub(super) fn room(&self) -> [usize; 2] {
        if self.plan.choices.is_empty() {
            [MAX_EXACT_STATES_AT_ONCE, MAX_EXACT_STATES]
        } else {
            [MAX_GAME_STATES; 2]
        }
    }

    /// The error for a chain that has passed a limit.
    pub(super) fn refusal(&self, cause: &str) -> Stop {
        let causes = self.census.causes(self.plan, self.tapes).into_iter();
        let general =
            "a state is one combination of everyone's tracks, so each track and fighter multiplies them";
        causes.fold(too_large(cause), Diagnostic::note).note(general).into()
    }

    pub(super) fn check_limits(&self, stage: usize) -> Result<(), Stop> {
        // Wide states, and stages, take memory as more states would.
        let states = (self.states.count() + self.stages.len()).max(self.states.size() / 32);
        let [at_once, in_all] = self.room();
        let cause = if self.stages[stage].members.len() > at_once {
            format!("it can be in more than {at_once} states at one roll")
        } else if states > in_all || self.steps.len() > MAX_EXACT_STEPS {
            "it has too many states in all".into()
        } else if self.work > MAX_EXACT_WORK {
            "its states are passed through too many times".into()
        } else {
            return if (self.watch)(0) { Ok(()) } else { Err(Stop::Interrupted) };
        };
        Err(self.refusal(&cause))
    }

    /// The mean total of each measure gauge.
    pub(super) fn totals(&self) -> Vec<f64> {
        let mut gains: Vec<_> = self.gains.iter().collect();
        gains.sort_by_key(|&(_, number)| number);
        let total = |gauge: usize| {
            gains.iter().map(|&(gains, &number)| real(gains[gauge]) * self.earned[number as usize]).sum()
        };
        (0..self.gauges).map(total).collect()
    }
}
