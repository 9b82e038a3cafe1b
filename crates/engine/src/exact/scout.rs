//! Plays a few thousand fights ahead of the solver, to refuse a hopeless chain before it is built.
//!
//! How many states were met only once, against how many twice, tells how many were never met. The estimate
//! is Chao's, which errs on the low side, so what it lets through may still pass the limits later.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::census::Census;
use super::chain::{Chain, roomy_columns};
use super::columns::Columns;
use super::layout::{Field, Layout};
use super::odds::Odds;
use super::states::Fingerprint;
use crate::Stop;
use crate::tape::{Draw, Id, Node, Tapes};

/// The states of one fight are alike, so fewer fights than this are too few to judge by.
const FEWEST_FIGHTS: usize = 4096;
/// The most that scouting may cost, in the chain's units of work.
const WORK: u64 = 400_000_000;
/// The work of one row at one draw.
const VISIT_WORK: u64 = 150;

/// How often each state at one draw was met.
#[derive(Default)]
struct Sightings {
    counts: FxHashMap<[u32; 3], u8>,
    once: usize,
    twice: usize,
}

impl Sightings {
    fn add(&mut self, print: Fingerprint) {
        let count = self.counts.entry(print.key()).or_default();
        match *count {
            0 => self.once += 1,
            1 => (self.once, self.twice) = (self.once - 1, self.twice + 1),
            2 => self.twice -= 1,
            _ => return,
        }
        *count += 1;
    }

    /// Ten more are counted as met twice, so that a chance lack of repeats refuses nothing.
    fn states(&self) -> f64 {
        self.counts.len() as f64 + (self.once as f64).powi(2) / (2 * self.twice + 20) as f64
    }
}

struct Scout<'a, 'o> {
    plan: &'a Tapes,
    max_rounds: u32,
    odds: &'o mut Odds<'a>,
    columns: Columns,
    rng: Xoshiro256PlusPlus,
    /// For each fork of a round.
    sightings: Vec<Sightings>,
    census: Census,
    work: u64,
}

impl Chain<'_> {
    /// Looks at the rounds of the first encounter, choosing at random. Faults are left for the solver to report.
    pub(super) fn scout(&mut self, [start, round]: [&Layout; 2]) -> Result<(), Stop> {
        let (plan, max_rounds, [at_once, in_all]) = (self.tapes, self.plan.max_rounds, self.room());
        let (sightings, census) =
            (round.forks.iter().map(|_| Sightings::default()).collect(), Census::default());
        let (columns, rng) = (roomy_columns(plan), Xoshiro256PlusPlus::seed_from_u64(0));
        let mut scout =
            Scout { plan, max_rounds, odds: &mut self.odds, columns, rng, sightings, census, work: 0 };
        let (mut fights, mut is_hopeless) = (0, false);
        while !is_hopeless && scout.fights(start, round).is_some() {
            fights += scout.columns.height;
            let states = || scout.sightings.iter().map(Sightings::states);
            let (most, all) = (states().fold(0.0, f64::max), states().sum::<f64>());
            is_hopeless = fights >= FEWEST_FIGHTS && (most > at_once as f64 || all > in_all as f64);
            if !(self.watch)(0) {
                return Err(Stop::Interrupted);
            }
            // Once most of the states seem to have been met, there is no more to learn. Under a known play, far
            // fewer are met than at random.
            let met: usize = scout.sightings.iter().map(|seen| seen.counts.len()).sum();
            if all <= 1.5 * met as f64 || self.decider.is_some() {
                break;
            }
        }
        self.census = scout.census;
        if is_hopeless { Err(self.refusal("it has too many states in all")) } else { Ok(()) }
    }
}

impl Scout<'_, '_> {
    /// Plays a batch of fights. `None` at a fault, or when the work is spent.
    fn fights(&mut self, start: &Layout, round: &Layout) -> Option<()> {
        self.columns = roomy_columns(self.plan);
        self.run(start, false)?;
        while self.columns.round < self.max_rounds && self.columns.open.contains(&true) {
            self.columns.round += 1;
            self.run(round, true)?;
            self.census.add_clock(round.clock.iter().map(|&id| self.columns.value(id)[0]).collect());
        }
        Some(())
    }

    fn run(&mut self, layout: &Layout, is_watched: bool) -> Option<()> {
        let mut at = 0;
        while let Some(node) = layout.tape.nodes.get(at) {
            self.work += 8 + self.columns.height as u64 / 2;
            if self.work > WORK {
                return None;
            } else if !layout.needed[at] && !matches!(node, Node::Pure(_)) {
                at += 1;
                continue;
            } else if let Node::Draw(draw) = node {
                let fork = layout.forks.binary_search_by_key(&at, |fork| fork.at).ok().filter(|_| is_watched);
                self.draw(draw, at as Id, fork.map(|fork| (fork, &layout.forks[fork].key[..])))?;
            }
            at = self.columns.step(layout.tape, &layout.jumps, at).ok()?;
        }
        for row in 0..self.columns.height {
            self.columns.open[row] &= self.columns.slot(self.plan.outputs.going)[row] != 0;
        }
        Some(())
    }

    fn draw(&mut self, draw: &Draw, into: Id, fork: Option<(usize, &[Field])>) -> Option<()> {
        // The chain keeps who struck first out of its states.
        let first = Field::Slot(self.plan.outputs.firsts[0]);
        for row in 0..self.columns.height {
            let mut drawn = 0;
            if self.columns.open[row] && self.columns.value(draw.mask)[row] != 0 {
                if let Some((fork, key)) = fork {
                    let values =
                        key.iter().filter(|&&field| field != first).map(|field| field.of(&self.columns)[row]);
                    self.sightings[fork].add(values.fold(Fingerprint::EMPTY, Fingerprint::with));
                    self.census.add(key, &self.columns, row);
                }
                let input = |&id: &Id| self.columns.value(id)[row];
                let list = match draw.choice {
                    Some(_) => self.odds.among(input(&draw.inputs[1]) as u64),
                    None => self
                        .odds
                        .of(draw.site, draw.inputs.iter().map(input).collect(), &mut self.work)
                        .ok()?,
                };
                let (outcomes, mut left) = (self.odds.outcomes(list), self.rng.random::<f64>());
                let place = outcomes.iter().position(|(_, chance)| {
                    left -= chance;
                    left < 0.0
                });
                drawn = outcomes[place.unwrap_or(0)].0;
                self.work += VISIT_WORK + place.unwrap_or(0) as u64;
            }
            self.columns.value_mut(into)[row] = drawn;
            (self.work <= WORK).then_some(())?;
        }
        Some(())
    }
}
