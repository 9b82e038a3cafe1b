//! Takes fights through their stages one at a time, and gathers what they report.

use std::cell::Cell;

use super::gather::{Gatherer, gauges};
use super::host::Workspace;
use super::{Host, Interpreter, Observer, Program, Status};
use crate::backend::{Batch, Cut, Results};
use crate::dice::KeysByRound;
use crate::ir::{Chooser, Own, Plan, Stage, real};
use crate::{Ending, FightResult, Stop, Tally};

/// A way to run the functions of scalar code.
pub(crate) trait Executor {
    fn program(&self) -> &Program;
    fn run(&self, function: usize, host: &mut Host) -> Status;
}

pub(crate) fn play(executor: &impl Executor, batch: &Batch, results: &mut Results) -> Result<(), Cut> {
    thread_local!(static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) });
    let (plan, program) = (batch.plan, executor.program());
    let mut host = Host::new(plan, program, WORKSPACE.take().unwrap_or_default(), batch.watch);
    host.chooser = Some(batch.chooser);
    let mut keys = KeysByRound::new(batch.seed, batch.fights.start);
    match results {
        Results::Each(each) => {
            for fight in batch.fights.clone() {
                let ending = series(executor, &mut host, (&mut keys, fight), None)?;
                each.push((fight, FightResult { ending, gauges: gauges(plan, program, host.memory()) }));
            }
        }
        Results::Tally(tally) => {
            let mut gatherer = Gatherer::new(plan, program, tally);
            for fight in batch.fights.clone() {
                let ending = series(executor, &mut host, (&mut keys, fight), Some(tally))?;
                tally.add_endings(ending, 1);
                gatherer.add(host.memory(), tally);
            }
            gatherer.finish(tally);
        }
    }
    WORKSPACE.set(Some(host.space));
    Ok(())
}

/// Plays one fight with someone looking on.
pub(crate) fn play_one(
    executor: &Interpreter,
    plan: &Plan,
    seed: u64,
    fight: u64,
    observer: &mut dyn Observer,
    chooser: &Chooser,
) -> Result<FightResult, Stop> {
    let mut host = Host::new(plan, executor.program(), Box::default(), &|_| true);
    host.observer = Some(observer);
    host.chooser = Some(chooser);
    match series(executor, &mut host, (&mut KeysByRound::new(seed, fight), fight), None) {
        Ok(ending) => Ok(FightResult { ending, gauges: gauges(plan, executor.program(), host.memory()) }),
        Err(Cut::Stop(stop)) => Err(stop),
        Err(Cut::Unfit) => unreachable!("the interpreter's code has no guards"),
    }
}

fn series(
    executor: &impl Executor,
    host: &mut Host,
    (keys, fight): (&mut KeysByRound, u64),
    mut tally: Option<&mut Tally>,
) -> Result<Ending, Cut> {
    let (plan, program) = (host.plan, host.program);
    let (clock, going) = (program.slot(program.extras.clock), program.slot(Own::Going.array()));
    // Runs a stage, and tells whether the fight goes on.
    let mut run = |host: &mut Host, stage: Stage, [round, encounter, wave]: [u32; 3]| {
        if !matches!(stage, Stage::Close | Stage::Report) {
            let [first, second] = keys.get(encounter, round).of(fight as u32);
            host.memory()[clock..clock + 5]
                .copy_from_slice(&[round, encounter, wave, first, second].map(i64::from));
        }
        match executor.run(program.function(stage, wave as usize), host) {
            Status::DONE => Ok(host.memory()[going] != 0),
            status => Err(host.cause(status)),
        }
    };
    let mut record = |host: &mut Host, round: u32| {
        for (number, &array) in plan.records.iter().enumerate() {
            tally.iter_mut().for_each(|tally| {
                tally.record(number, round).add(real(host.memory()[program.slot(array)]), 1)
            });
        }
    };
    host.begin_fight(fight);
    let (mut rounds, mut wave) = (0u32, 0);
    for (encounter, next) in (1..=plan.encounters).zip((0..plan.roster.waves() as u32).cycle()) {
        host.observer.iter_mut().for_each(|observer| observer.encounter(encounter));
        wave = next;
        let (mut round, mut is_going) =
            (0, run(host, if encounter == 1 { Stage::Start } else { Stage::Enter }, [0, encounter, wave])?);
        if encounter == 1 {
            record(host, 0);
        }
        while is_going && round < plan.max_rounds {
            (round, rounds) = (round + 1, rounds.saturating_add(1));
            host.observer.iter_mut().for_each(|observer| observer.round(round));
            is_going = run(host, Stage::Round, [round, encounter, wave])?;
            record(host, rounds);
            host.spend(program.longest_round)?;
        }
        host.spend(program.longest_encounter)?;
        if !run(host, Stage::Close, [round, encounter, wave])? {
            break;
        }
    }
    run(host, Stage::Report, [0, 0, wave])?;
    let [outcome, first] = [Own::Outcome, Own::First].map(|own| host.memory()[program.slot(own.array())]);
    Ok(Ending::stored(outcome, first, rounds))
}
