//! Solves a cell as a Markov chain, by pushing probability through its tapes round by round.
//!
//! Measures stay out of the state unless a reading needs them: their means follow from what each step adds.

mod chain;
mod explore;
mod layout;
mod ledger;
mod odds;
mod scout;
mod states;

use std::collections::{BTreeMap, BTreeSet};

use self::chain::{Chain, Leg, Spread};
use self::layout::Layout;
use self::ledger::Ledger;
use self::odds::Odds;
use self::scout::scout;
use crate::compile::{Purpose, compile};
use crate::tape::{Cell, Plan, Tape};
use crate::{Findings, Setup, Stop, Watch};

/// Once the fights still going are this unlikely, they are left out.
const LOST_IN_ROUNDING: f64 = 1e-15;

struct Legs<'a> {
    start: Leg<'a>,
    /// Each wave's `enter`, `round` and `close`.
    waves: Vec<[Leg<'a>; 3]>,
}

/// The findings of endlessly many fights, or an error if there are too many states.
pub fn solve(setup: &Setup, watch: &Watch) -> Result<Findings, Stop> {
    let plan = compile(setup, Purpose::Solve)?;
    let mut ledger = Ledger::new(setup, &plan);
    let (legs, carried) = Legs::new(&plan, ledger.reads().collect());
    let mut chain = Chain::new(&plan, carried, ledger.tallied(), watch);
    scout(&plan, legs.first(), &mut chain.odds, watch)?;

    let origin = chain.origin();
    let started = chain.push(&legs.start, &origin, 0, 1)?;
    started.iter().for_each(|spread| ledger.record(&mut chain, spread, 0));
    // The fights about to play an encounter, by how many rounds they have behind them.
    let mut entered = vec![(0, started)];
    for encounter in 1..=plan.encounters {
        let [_, round, close] = legs.wave(encounter);
        let mut winners = BTreeMap::<u32, Spread>::new();
        for (before, [mut going, mut over]) in entered {
            let mut played = 0;
            loop {
                if played == plan.max_rounds {
                    over.append(&mut going);
                }
                let [won, lost] = chain.push(close, &over, played, encounter)?;
                ledger.finish(&chain, &lost, before + played);
                if encounter == plan.encounters {
                    ledger.finish(&chain, &won, before + played);
                } else if !won.is_empty() {
                    winners.entry(before + played).or_default().extend(won);
                }
                if going.iter().map(|(_, [a, b])| a + b).sum::<f64>() < LOST_IN_ROUNDING {
                    break;
                }
                played += 1;
                [going, over] = chain.push(round, &going, played, encounter)?;
                [&going, &over]
                    .into_iter()
                    .for_each(|spread| ledger.record(&mut chain, spread, before + played));
            }
        }
        let [enter, ..] = legs.wave(encounter + 1);
        let entering =
            winners.into_iter().map(|(rounds, won)| Ok((rounds, chain.push(enter, &won, 0, encounter + 1)?)));
        entered = entering.collect::<Result<_, Stop>>()?;
    }
    Ok(ledger.findings(&chain.totals()))
}

/// Fails in a fraction of a second if [`solve`] plainly would, for having too many states.
pub fn check_solvable(setup: &Setup) -> Result<(), Stop> {
    let plan = compile(setup, Purpose::Solve)?;
    let (legs, _) = Legs::new(&plan, Ledger::new(setup, &plan).reads().collect());
    scout(&plan, legs.first(), &mut Odds::new(&plan), &|_| true)
}

impl<'a> Legs<'a> {
    /// Also gives every cell that some tape passes on. `judged` are those read once a fight is over.
    fn new(plan: &'a Plan, judged: BTreeSet<Cell>) -> (Self, BTreeSet<Cell>) {
        let records: BTreeSet<_> = plan.outputs.records.iter().copied().collect();
        // What the tapes of each kind read. One's needs are another's, so this goes round until they settle.
        let mut reads: [BTreeSet<Cell>; 3] = Default::default();
        loop {
            let leg = |tape: &'a Tape, goes_on: BTreeSet<Cell>, over: BTreeSet<Cell>| {
                let all = goes_on.iter().chain(&over).chain([&plan.outputs.going]).copied().collect();
                Leg { layout: Layout::new(tape, &all), kept: [goes_on, over] }
            };
            let [by_enter, by_round, by_close] = &reads;
            let playing = |tape, also| leg(tape, &(by_round | by_close) | also, by_close | also);
            let none = BTreeSet::new();
            let waves = plan.waves.iter().map(|wave| {
                let close = leg(
                    &wave.close,
                    if plan.encounters > 1 { by_enter | &judged } else { judged.clone() },
                    judged.clone(),
                );
                [playing(&wave.enter, &none), playing(&wave.round, &records), close]
            });
            let legs = Self { waves: waves.collect(), start: playing(&plan.start, &records) };
            let read =
                |kind: usize| legs.waves.iter().flat_map(|wave| &wave[kind].layout.reads).copied().collect();
            let mut found: [BTreeSet<Cell>; 3] = [0, 1, 2].map(read);
            if plan.encounters == 1 {
                found[0].clear();
            }
            if found == reads {
                return (legs, reads.into_iter().flatten().chain(records).chain(judged).collect());
            }
            reads = found;
        }
    }

    /// The start, and a round of the first encounter.
    fn first(&self) -> [&Layout<'a>; 2] {
        [&self.start.layout, &self.wave(1)[1].layout]
    }

    fn wave(&self, encounter: u32) -> &[Leg<'a>; 3] {
        &self.waves[(encounter as usize - 1) % self.waves.len()]
    }
}
