//! Solves a cell as a Markov chain, by pushing probability through its tapes round by round.
//!
//! Measures stay out of the state unless a reading needs them: their means follow from what each step adds.

mod chain;
mod columns;
mod explore;
mod layout;
mod ledger;
mod odds;
mod scout;
mod states;

use std::collections::{BTreeMap, BTreeSet};

use quintain_lang::Diagnostic;

use self::chain::{Chain, Distribution, TapeLayout, too_large};
use self::layout::Layout;
use self::ledger::Ledger;
use self::odds::Odds;
use self::scout::scout;
use crate::compile::{Purpose, compile, is_revival};
use crate::ir::Plan;
use crate::tape::{Slot, Tape, Tapes, Use, convert};
use crate::{Findings, Setup, Stop, Watch};

/// Once the fights still going are this unlikely, they are left out.
const LOST_IN_ROUNDING: f64 = 1e-15;

struct Layouts<'a> {
    start: TapeLayout<'a>,
    /// Each wave's `enter`, `round` and `close`.
    waves: Vec<[TapeLayout<'a>; 3]>,
}

/// The findings of endlessly many fights, or an error if there are too many states.
pub fn solve(setup: &Setup, watch: &Watch) -> Result<Findings, Stop> {
    match solve_for(setup, Purpose::Solve { merges: true }, watch) {
        Err(Stop::Fault(fault)) if is_revival(&fault) => {
            solve_for(setup, Purpose::Solve { merges: false }, watch)
        }
        solved => solved,
    }
}

fn tapes_of(plan: &Plan) -> Result<Tapes, Diagnostic> {
    convert(plan, Use::Solver)
        .ok_or_else(|| too_large("the rules, written out for each wave and fighter, are too long"))
}

fn solve_for(setup: &Setup, purpose: Purpose, watch: &Watch) -> Result<Findings, Stop> {
    let plan = compile(setup, purpose)?;
    let tapes = tapes_of(&plan)?;
    let mut ledger = Ledger::new(setup, &tapes);
    let (layouts, carried) = Layouts::new(&tapes, plan.encounters, ledger.reads().collect());
    let mut chain = Chain::new((&plan, &tapes), carried, ledger.tallied(), watch);
    scout((&tapes, plan.max_rounds), layouts.first(), &mut chain.odds, watch)?;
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

/// Fails in a fraction of a second if [`solve`] plainly would, for having too many states.
pub fn check_solvable(setup: &Setup) -> Result<(), Stop> {
    let plan = compile(setup, Purpose::Solve { merges: true })?;
    let tapes = tapes_of(&plan)?;
    let (layouts, _) = Layouts::new(&tapes, plan.encounters, Ledger::new(setup, &tapes).reads().collect());
    scout((&tapes, plan.max_rounds), layouts.first(), &mut Odds::new(&plan, &tapes), &|_| true)
}

impl<'a> Layouts<'a> {
    /// Also gives every slot that some tape passes on. `judged` are those read once a fight is over.
    fn new(plan: &'a Tapes, encounters: u32, judged: BTreeSet<Slot>) -> (Self, BTreeSet<Slot>) {
        let records: BTreeSet<_> = plan.outputs.records.iter().copied().collect();
        // What the tapes of each kind read. One's needs are another's, so this goes round until they settle.
        let mut reads: [BTreeSet<Slot>; 3] = Default::default();
        loop {
            let lay_out = |tape: &'a Tape, goes_on: BTreeSet<Slot>, over: BTreeSet<Slot>| {
                let all = goes_on.iter().chain(&over).chain([&plan.outputs.going]).copied().collect();
                TapeLayout { layout: Layout::new(tape, &all), kept: [goes_on, over] }
            };
            let ([by_enter, by_round, by_close], first) = (&reads, BTreeSet::from([plan.outputs.firsts[0]]));
            let by_close = &(by_close | &first);
            let playing = |tape, also| lay_out(tape, &(by_round | by_close) | also, by_close | also);
            let none = BTreeSet::new();
            let waves = plan.waves.iter().map(|wave| {
                let close = lay_out(
                    &wave.close,
                    if encounters > 1 { by_enter | &judged } else { judged.clone() },
                    judged.clone(),
                );
                [playing(&wave.enter, &none), playing(&wave.round, &records), close]
            });
            let layouts = Self { waves: waves.collect(), start: playing(&plan.start, &records) };
            let read = |kind: usize| {
                layouts.waves.iter().flat_map(|wave| &wave[kind].layout.reads).copied().collect()
            };
            let mut found: [BTreeSet<Slot>; 3] = [0, 1, 2].map(read);
            if encounters == 1 {
                found[0].clear();
            }
            if found == reads {
                return (layouts, reads.into_iter().flatten().chain(records).chain(judged).collect());
            }
            reads = found;
        }
    }

    /// The start, and a round of the first encounter.
    fn first(&self) -> [&Layout<'a>; 2] {
        [&self.start.layout, &self.wave(1)[1].layout]
    }

    fn wave(&self, encounter: u32) -> &[TapeLayout<'a>; 3] {
        &self.waves[(encounter as usize - 1) % self.waves.len()]
    }
}
