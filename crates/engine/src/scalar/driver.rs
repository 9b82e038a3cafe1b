//! Takes fights through their stages one at a time, and gathers what they report.

use std::cell::Cell;

use super::host::Workspace;
use super::{Host, Observer, Program, Status};
use crate::backend::{Batch, Cut, Results};
use crate::dice::Keys;
use crate::ir::{GaugeArrays, Kind, Own, Plan, Stage, real};
use crate::tally::LEFT_SCALE;
use crate::{Ending, FightResult, Stop, Tally};

/// A way to run the functions of scalar code.
pub(crate) trait Executor {
    fn program(&self) -> &Program;
    fn run(&self, function: usize, host: &mut Host) -> Status;
}

/// Where a gauge is left in memory, with its sums while they are of small whole numbers.
#[derive(Default)]
struct Gathered {
    value: usize,
    defined: Option<usize>,
    is_real: bool,
    /// How many of its units make 1.
    scale: Option<f64>,
    keeps_values: bool,
    sums: (u64, i128, u128),
}

impl Gathered {
    fn new(program: &Program, arrays: &GaugeArrays) -> Self {
        let (value, defined) =
            (program.slot(arrays.value), arrays.defined.map(|defined| program.slot(defined)));
        Self {
            value,
            defined,
            is_real: program.code.arrays[arrays.value].kind == Kind::Real,
            ..Self::default()
        }
    }

    #[inline]
    fn read(&self, memory: &[i64]) -> Option<f64> {
        let value = if self.is_real { real(memory[self.value]) } else { memory[self.value] as f64 };
        self.defined.is_none_or(|defined| memory[defined] != 0).then_some(value)
    }

    #[inline]
    fn add(&mut self, number: usize, memory: &[i64], tally: &mut Tally) {
        let Some(value) = self.read(memory) else { return };
        let value = self.scale.map_or(value, |scale| f64::from((value * scale + 0.5) as i32));
        let whole = i64::from(value as i32);
        if whole as f64 == value && !self.keeps_values {
            self.sums =
                (self.sums.0 + 1, self.sums.1 + i128::from(whole), self.sums.2 + (whole * whole) as u128);
        } else {
            tally.add_gauge(number, value, 1);
        }
    }
}

pub(crate) fn play(executor: &impl Executor, batch: &Batch, results: &mut Results) -> Result<(), Cut> {
    thread_local!(static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) });
    let (plan, program) = (batch.plan, executor.program());
    let mut host = Host::new(plan, program, WORKSPACE.take().unwrap_or_default(), batch.watch);
    let mut gauges: Vec<_> = plan.gauges.iter().map(|arrays| Gathered::new(program, arrays)).collect();
    match results {
        Results::Each(each) => {
            for fight in batch.fights.clone() {
                let ending = series(executor, &mut host, (batch.seed, fight), None).map_err(Cut::Stop)?;
                each.push((
                    fight,
                    FightResult {
                        ending,
                        gauges: gauges.iter().map(|gauge| gauge.read(host.memory())).collect(),
                    },
                ));
            }
        }
        Results::Tally(tally) => {
            for (number, gauge) in gauges.iter_mut().enumerate() {
                (gauge.scale, gauge.keeps_values) =
                    (tally.is_scaled(number).then_some(LEFT_SCALE), tally.keeps_values(number));
            }
            for fight in batch.fights.clone() {
                let ending =
                    series(executor, &mut host, (batch.seed, fight), Some(tally)).map_err(Cut::Stop)?;
                tally.add_endings(ending, 1);
                gauges
                    .iter_mut()
                    .enumerate()
                    .for_each(|(number, gauge)| gauge.add(number, host.memory(), tally));
            }
            for (number, Gathered { sums, .. }) in gauges.into_iter().enumerate() {
                tally.gauge(number).add_whole_sums(sums.0, sums.1, sums.2);
            }
        }
    }
    WORKSPACE.set(Some(host.space));
    Ok(())
}

/// Plays one fight with someone looking on.
pub(crate) fn play_one(
    executor: &impl Executor,
    plan: &Plan,
    seed: u64,
    fight: u64,
    observer: &mut dyn Observer,
) -> Result<FightResult, Stop> {
    let mut host = Host::new(plan, executor.program(), Box::default(), &|_| true);
    host.observer = Some(observer);
    let ending = series(executor, &mut host, (seed, fight), None)?;
    let gauges =
        plan.gauges.iter().map(|arrays| Gathered::new(executor.program(), arrays).read(host.memory()));
    Ok(FightResult { ending, gauges: gauges.collect() })
}

fn series(
    executor: &impl Executor,
    host: &mut Host,
    (seed, fight): (u64, u64),
    mut tally: Option<&mut Tally>,
) -> Result<Ending, Stop> {
    let (plan, program) = (host.plan, host.program);
    let (clock, going) = (program.slot(program.extras.clock), program.slot(Own::Going.array()));
    // Runs a stage, and tells whether the fight goes on.
    let run = |host: &mut Host, stage: Stage, [round, encounter, wave]: [u32; 3]| {
        if !matches!(stage, Stage::Close | Stage::Report) {
            let [first, second] = Keys::new(seed, fight, encounter, round).of(fight as u32);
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
    host.begin_fight();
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
        host.spend(program.state as u64)?;
        if !run(host, Stage::Close, [round, encounter, wave])? {
            break;
        }
    }
    run(host, Stage::Report, [0, 0, wave])?;
    let [outcome, first] = [Own::Outcome, Own::First].map(|own| host.memory()[program.slot(own.array())]);
    Ok(Ending::stored(outcome, first, rounds))
}
