//! Solves a cell as a Markov chain, by pushing probability through its tapes round by round.
//!
//! Measures stay out of the state unless a reading needs them: their means follow from what each step adds.
//! A cell with choices is first solved as a game, and is then a chain under the play that was found.

mod census;
mod chain;
mod closure;
mod columns;
mod explore;
mod game;
mod induction;
mod layout;
mod layouts;
mod ledger;
mod odds;
mod scout;
mod solution;
mod states;

use std::collections::BTreeMap;

use quintain_lang::Diagnostic;

use self::chain::{Chain, Distribution, too_large};
pub(crate) use self::chain::{Decider, is_too_large};
use self::game::Game;
use self::induction::induce;
use self::layouts::Layouts;
use self::ledger::Ledger;
pub(crate) use self::solution::Solution;
use crate::compile::{Purpose, compile, is_revival};
use crate::ir::{Plan, Ty, real};
use crate::tape::{Tapes, Use, convert};
use crate::{Findings, Goal, Outcome, Setup, Stop, Watch};

/// Once the fights still going are this unlikely, they are left out.
const LOST_IN_ROUNDING: f64 = 1e-15;

/// The findings of endlessly many fights, or an error if there are too many states.
pub(crate) fn solve(setup: &Setup, decider: Option<&Decider>, watch: &Watch) -> Result<Findings, Stop> {
    match solve_for(setup, Purpose::Solve { merges: true }, decider, watch) {
        Err(Stop::Fault(fault)) if is_revival(&fault) => {
            solve_for(setup, Purpose::Solve { merges: false }, decider, watch)
        }
        solved => solved,
    }
}

fn tapes_of(plan: &Plan) -> Result<Tapes, Diagnostic> {
    convert(plan, Use::Solver)
        .ok_or_else(|| too_large("the rules, written out for each wave and fighter, are too long"))
}

fn solve_for(
    setup: &Setup,
    purpose: Purpose,
    decider: Option<&Decider>,
    watch: &Watch,
) -> Result<Findings, Stop> {
    let plan = compile(setup, purpose)?;
    let tapes = tapes_of(&plan)?;
    let mut ledger = Ledger::new(setup, &tapes);
    let (layouts, carried) = Layouts::new(&tapes, plan.encounters, ledger.reads().collect());
    let mut chain = Chain::new((&plan, &tapes), carried, ledger.tallied(), watch);
    chain.decider = decider;
    chain.scout(layouts.first())?;
    let origin = chain.origin();
    let started = chain.push(&layouts.start, &origin, 0, 1)?;
    started.iter().for_each(|distribution| ledger.record(&mut chain, distribution, 0));
    // The fights about to play an encounter, by how many rounds they have behind them.
    let mut entered = vec![(0, started)];
    for encounter in 1..=plan.encounters {
        let [_, round, close] = layouts.wave(encounter);
        let mut winners = BTreeMap::<u32, Distribution>::new();
        for (before, [mut going, mut over]) in entered {
            let mut played = 0;
            loop {
                if played == plan.max_rounds {
                    over.append(&mut going);
                }
                let [won, lost] = chain.push(close, &over, played, encounter)?;
                let is_last = encounter == plan.encounters;
                ledger.close(&chain, &lost, encounter, Some(before + played));
                ledger.close(&chain, &won, encounter, is_last.then_some(before + played));
                if !is_last && !won.is_empty() {
                    winners.entry(before + played).or_default().extend(won);
                }
                if going.iter().map(|(_, [a, b])| a + b).sum::<f64>() < LOST_IN_ROUNDING {
                    break;
                }
                played += 1;
                [going, over] = chain.push(round, &going, played, encounter)?;
                [&going, &over]
                    .into_iter()
                    .for_each(|distribution| ledger.record(&mut chain, distribution, before + played));
            }
        }
        let [enter, ..] = layouts.wave(encounter + 1);
        let entering =
            winners.into_iter().map(|(rounds, won)| Ok((rounds, chain.push(enter, &won, 0, encounter + 1)?)));
        entered = entering.collect::<Result<_, Stop>>()?;
    }
    Ok(ledger.findings(&chain.totals()))
}

/// Fails in a fraction of a second if solving it plainly would, for having too many states.
pub fn check_solvable(setup: &Setup) -> Result<(), Stop> {
    let plan = compile(setup, Purpose::Solve { merges: true })?;
    let tapes = tapes_of(&plan)?;
    let ledger = Ledger::new(setup, &tapes);
    let (layouts, carried) = Layouts::new(&tapes, plan.encounters, ledger.reads().collect());
    Chain::new((&plan, &tapes), carried, ledger.tallied(), &|_| true).scout(layouts.first())
}

/// The best play of a plan whose gauges are just those of the `goals` that are given.
pub(crate) fn solve_game(plan: &Plan, goals: &[Option<Goal>; 2], watch: &Watch) -> Result<Solution, Stop> {
    let tapes = tapes_of(plan)?;
    let judged: Vec<_> =
        tapes.outputs.gauges.iter().map(|gauge| gauge.value).chain([tapes.outputs.outcome]).collect();
    let (layouts, carried) = Layouts::new(&tapes, plan.encounters, judged.iter().copied().collect());
    let mut chain = Chain::new((plan, &tapes), carried, vec![None; tapes.slots.len()], watch);
    chain.scout(layouts.first())?;
    let (mut game, mut slots) = (Game::new(chain, &layouts)?, vec![0; tapes.slots.len()]);
    let mut judge = |game: &Game, state| {
        game.chain.read(state, &mut slots);
        let score = Outcome::ALL[slots[tapes.outputs.outcome as usize] as usize].score();
        let mut readings =
            judged.iter().map(|&slot| match (tapes.slots[slot as usize].ty, slots[slot as usize]) {
                (Ty::Real, bits) => real(bits),
                (_, whole) => whole as f64,
            });
        [(&goals[0], score), (&goals[1], 1.0 - score)]
            .map(|(goal, score)| goal.as_ref().and_then(|_| readings.next()).unwrap_or(score))
    };
    if goals.iter().all(Option::is_none) {
        // What one side gains the other loses, so one value will do.
        let solution = induce(&mut game, [(0, 1.0), (0, -1.0)], &mut |game, state| [judge(game, state)[0]])?;
        return Ok(solution.with_scores_of_b());
    }
    induce(&mut game, [0, 1].map(|side| (side, goals[side].as_ref().map_or(1.0, Goal::sign))), &mut judge)
}
