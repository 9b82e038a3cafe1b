//! Best play: finds how the choices that are left to the engine should be made, and says so in words.
//!
//! What is found depends on the rules, the stats and the goals alone: never on the seed, nor on what is reported.

mod advice;
mod fit;
mod learn;
mod map;
mod network;
mod player;
mod records;
mod senses;
mod signs;
mod tactic;

use std::sync::{Arc, Mutex, PoisonError};

use quintain_lang::Diagnostic;
use smallvec::SmallVec;

pub use self::advice::{Advice, Alternative, Counsel, OptionUse, Trial, advise};
use self::learn::Learned;
pub use self::map::{Map, Sighting, Tile};
use self::player::Player;
pub(crate) use self::player::at_random;
use crate::compile::{Purpose, compile};
use crate::exact::{self, Solution, is_too_large, solve_game};
use crate::ir::{Plan, Situation};
use crate::{Findings, Method, Setup, Stop, Watch};

/// The bytes of what has been found that are kept for the next cell that needs it.
const KEPT: usize = 300_000_000;
const MOST_KEPT: usize = 64;

enum Found {
    Solved(Solution),
    Learned(Learned),
}

/// How everyone in a cell chooses.
pub(crate) struct Policy {
    player: Player,
    found: Arc<Found>,
}

impl Policy {
    /// `None` if nobody has a choice.
    pub(crate) fn of(setup: &Setup, watch: &Watch) -> Result<Option<Self>, Stop> {
        static FOUND: Mutex<Vec<(String, Arc<Found>)>> = Mutex::new(Vec::new());
        let kept = || FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        if !setup.may_choose() {
            return Ok(None);
        }
        let plan =
            compile(&Setup { gauges: Vec::new(), records: Vec::new(), ..setup.clone() }, Purpose::Game)?;
        if plan.choices.is_empty() {
            return Ok(None);
        }
        let (key, player) = (key(&plan, setup), Player::new(plan, &setup.best.goals));
        let known = kept().iter().find(|(known, _)| *known == key).map(|(_, found)| found.clone());
        let found = known.map_or_else(|| find(&player, setup, watch).map(Arc::new), Ok)?;
        let mut kept = kept();
        kept.retain(|(known, _)| *known != key);
        let size = |(key, found): &(String, Arc<Found>)| match &**found {
            Found::Solved(solution) => key.len() + solution.size(),
            Found::Learned(_) => key.len(),
        };
        while kept.len() >= MOST_KEPT || kept.iter().map(size).sum::<usize>() > KEPT {
            kept.remove(0);
        }
        kept.push((key, found.clone()));
        Ok(Some(Self { player, found }))
    }

    pub(crate) fn method(&self) -> Method {
        if matches!(*self.found, Found::Solved(_)) { Method::Solved } else { Method::Learned }
    }

    pub(crate) fn pick(&self, situation: &Situation) -> Option<u32> {
        match &*self.found {
            Found::Solved(solution) => solution.best(situation).map(|(option, _)| option),
            Found::Learned(learned) => Some(learned.pick(situation)),
        }
    }

    /// What the chooser's goal comes to after each option that is open. Those that were learned are estimates.
    pub(crate) fn worths(&self, situation: &Situation) -> Option<SmallVec<[f32; 8]>> {
        match &*self.found {
            Found::Solved(solution) => solution.worths(situation).map(SmallVec::from),
            Found::Learned(learned) => learned.worths(situation),
        }
    }
}

/// All that decides what is found.
fn key(plan: &Plan, setup: &Setup) -> String {
    let (best, sites) =
        (&setup.best, plan.code.sites.iter().map(|site| (&site.term, &site.inputs, site.output)));
    let goals = best.goals.each_ref().map(|goal| goal.as_ref().map(|goal| goal.is_highest));
    let seen = plan.seen.by_fighter.iter().chain(&plan.seen.shared).map(|&array| &plan.code.arrays[array]);
    let rest = (&plan.roster, &plan.words, sites.collect::<Vec<_>>(), seen.collect::<Vec<_>>());
    format!("{plan}{:?}", (setup.play, goals, best.method, best.practice, rest))
}

fn find(player: &Player, setup: &Setup, watch: &Watch) -> Result<Found, Stop> {
    if setup.best.method != Some(Method::Learned) {
        match solve_game(player.plan(), &setup.best.goals, watch) {
            Err(Stop::Fault(fault)) if is_too_large(&fault) && setup.best.method.is_none() => {}
            Err(Stop::Fault(fault)) if is_too_large(&fault) => {
                let learning =
                    "where nothing asks for it to be solved, a tactic is learned by simulation instead";
                return Err(fault.note(learning).into());
            }
            solved => return solved.map(Found::Solved),
        }
    }
    Learned::new(player, setup, watch).map(Found::Learned)
}

/// How the cell's choices come to be made, if it has any.
pub fn method_of(setup: &Setup, watch: &Watch) -> Result<Option<Method>, Stop> {
    Ok(Policy::of(setup, watch)?.map(|policy| policy.method()))
}

/// The findings of endlessly many fights, or an error if there are too many states.
pub fn solve(setup: &Setup, watch: &Watch) -> Result<Findings, Stop> {
    match Policy::of(setup, watch)?.as_ref().map(|policy| (&*policy.found, policy.player.plan())) {
        None => exact::solve(setup, None, watch),
        Some((Found::Solved(solution), _)) => {
            exact::solve(setup, Some(&|situation| solution.best(situation)), watch)
        }
        Some((Found::Learned(_), plan)) => {
            Err(Diagnostic::error("a tactic that was learned has no exact results")
                .at(&plan.choices[0].at)
                .help("leave out `--exact`, or leave out `method` under [best]")
                .into())
        }
    }
}
