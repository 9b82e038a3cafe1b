//! A cell that is ready to play: the choice of a back end, and the spreading of its fights over the cores.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use quintain_lang::Diagnostic;
use rayon::prelude::*;

use crate::backend::{Batch, Results};
use crate::best::{Policy, at_random};
use crate::compile::{Purpose, compile};
use crate::ir::{Chooser, Situation, Stage};
use crate::lanes::Isa;
use crate::scalar::{expected_steps, size};
use crate::tape::Tapes;
use crate::ways::{Way, Ways};
use crate::{FightResult, Setup, Stop, Tally, Watch};

/// What things cost, in rough nanoseconds: a unit of a tape's cost for one fight in 8-bit lanes, a step of scalar
/// code when native and when interpreted, and making native code, in all and for each instruction of the plan.
const LANE_STEP: f64 = 0.035;
const NATIVE_STEP: f64 = 0.25;
const INTERPRETED_STEP: f64 = 3.0;
const COMPILING: [f64; 2] = if cfg!(target_family = "wasm") { [1e6, 8e3] } else { [2e6, 40e3] };

/// The most fights that are interpreted to learn how long they last, and how many rounds are assumed until then.
const PILOT_FIGHTS: u64 = 8;
const USUAL_ROUNDS: u32 = 10;

/// The time of one task: enough to hide the cost of a tally, and short enough to keep every core busy.
const TASK_TIME: Range<f64> = 1e6..5e7;

/// The fights of one task in lanes, where each spends a while on its last few.
const LANE_TASK: Range<u64> = 1_024..32_768;

pub struct Compiled {
    ways: Ways,
    /// For a plan with choices: what its policy is found from, when fights are first asked for.
    choosing: Option<(Setup, OnceLock<Option<Policy>>)>,
    way: Option<Way>,
    /// The rounds that a fight lasts, once some have been played to see, and how many fights have been asked for.
    rounds: OnceLock<f64>,
    asked: AtomicU64,
    empty: Tally,
}

impl Compiled {
    pub fn new(setup: &Setup) -> Result<Self, Diagnostic> {
        let plan = compile(setup, Purpose::Run)?;
        Ok(Self {
            choosing: (!plan.choices.is_empty()).then(|| (setup.clone(), OnceLock::new())),
            ways: Ways::new(plan),
            way: Way::wanted(),
            rounds: OnceLock::new(),
            asked: AtomicU64::new(0),
            empty: Tally::new(setup),
        })
    }

    /// Uses another of [`Isa::available`]. The results are the same.
    pub fn with_isa(mut self, isa: Isa) -> Self {
        self.ways.isa = isa;
        self
    }

    /// Plays in this way wherever it can, whatever that costs. The results are the same.
    pub fn with_way(self, way: Way) -> Self {
        Self { way: Some(way), ..self }
    }

    /// Whether a way has been tried, and has played all that it was given.
    pub fn has_played(&self, way: Way) -> bool {
        self.ways.is_made(way) && self.ways.is_fit(way)
    }

    /// Whether any two fights can differ.
    pub fn is_random(&self) -> bool {
        self.ways.plan.is_random()
    }

    /// The cell's code as text, for those who work on Quintain.
    pub fn dump(&self) -> String {
        self.ways.plan.to_string()
    }

    /// Plays some fights only to see whether the rules fail. Choices are made at random, so nothing is solved.
    pub fn try_out(&self, seed: u64, fights: u64) -> Result<(), Stop> {
        match self.choosing {
            Some(_) => self.interpret(seed, fights, &|_| true, &at_random).map(drop),
            None => self.run(seed, 0..fights, &|_| true).map(drop),
        }
    }

    /// The first few fights, for which no code is worth making.
    fn interpret(
        &self,
        seed: u64,
        fights: u64,
        watch: &Watch,
        chooser: &Chooser,
    ) -> Result<Vec<FightResult>, Stop> {
        let batch = Batch { plan: &self.ways.plan, seed, fights: 0..fights, watch, chooser };
        Ok(self.ways.play(&batch, &Results::Each(Vec::new()), || Ok(Way::Interpreter))?.into_each())
    }

    fn pick(&self, situation: &Situation) -> Option<u32> {
        self.choosing.as_ref()?.1.get()?.as_ref()?.pick(situation)
    }

    pub fn run(&self, seed: u64, fights: Range<u64>, watch: &Watch) -> Result<Tally, Stop> {
        let merge = |mut all, more| {
            if let (Results::Tally(all), Results::Tally(more)) = (&mut all, &more) {
                all.merge(more);
            }
            Ok(all)
        };
        match self
            .spread(seed, fights, watch, Results::Tally(self.empty.clone()))?
            .try_reduce_with(merge)
            .transpose()?
        {
            Some(Results::Tally(tally)) => Ok(tally),
            _ => Ok(self.empty.clone()),
        }
    }

    /// Each fight's own result, in order.
    pub fn each(&self, seed: u64, fights: Range<u64>) -> Result<Vec<FightResult>, Stop> {
        let played = self
            .spread(seed, fights, &|_| true, Results::Each(Vec::new()))?
            .collect::<Result<Vec<_>, _>>()?;
        Ok(played.into_iter().flat_map(Results::into_each).collect())
    }

    /// The results of equal blocks of fights, in a number that the threads divide.
    fn spread(
        &self,
        seed: u64,
        fights: Range<u64>,
        watch: &Watch,
        empty: Results,
    ) -> Result<impl ParallelIterator<Item = Result<Results, Stop>>, Stop> {
        let (count, threads) = (fights.end.saturating_sub(fights.start), rayon::current_num_threads() as u64);
        if let Some((setup, policy)) = self.choosing.as_ref().filter(|(_, policy)| policy.get().is_none()) {
            let found = Policy::of(setup, watch)?;
            policy.get_or_init(|| found);
        }
        let asked = self.asked.fetch_add(count, Ordering::Relaxed).saturating_add(count);
        let (way, time) = self.choose(seed, asked, watch)?;
        let limits = if matches!(way, Way::Lanes8 | Way::Lanes16) { LANE_TASK } else { 1..LANE_TASK.end };
        let [least, most] = [TASK_TIME.start, TASK_TIME.end]
            .map(|task| ((task / time) as u64).clamp(limits.start, limits.end));
        let tasks = count
            .div_ceil(most * threads)
            .saturating_mul(threads)
            .min(count / least.min(limits.end / 2))
            .max(1);
        let size = count.div_ceil(tasks).max(1);
        let blocks =
            (0..usize::try_from(count.div_ceil(size)).unwrap_or(usize::MAX)).into_par_iter().with_max_len(1);
        Ok(blocks.flat_map_iter(move |block| {
            let start = fights.start + block as u64 * size;
            let (end, edge) =
                (fights.end.min(start.saturating_add(size)), (start | u64::from(u32::MAX)).saturating_add(1));
            let parts = [start..end.min(edge), edge..end].into_iter().filter(|part| !part.is_empty());
            parts.map(|part| self.play(seed, part, asked, watch, &empty)).collect::<Vec<_>>()
        }))
    }

    fn play(
        &self,
        seed: u64,
        fights: Range<u64>,
        asked: u64,
        watch: &Watch,
        empty: &Results,
    ) -> Result<Results, Stop> {
        let count = fights.end - fights.start;
        let batch = Batch { plan: &self.ways.plan, seed, fights, watch, chooser: &|it| self.pick(it) };
        let results = self.ways.play(&batch, empty, || Ok(self.choose(seed, asked, watch)?.0))?;
        if watch(count) { Ok(results) } else { Err(Stop::Interrupted) }
    }

    /// The way that would play so many fights soonest, and how long it takes for each.
    fn choose(&self, seed: u64, fights: u64, watch: &Watch) -> Result<(Way, f64), Stop> {
        let (ways, plan) = (&self.ways, &self.ways.plan);
        let steps = |stage| expected_steps(&plan.code.graph, plan.function(stage));
        let (once, round) = (steps(Stage::Start) + steps(Stage::Report), steps(Stage::Round) + 20.0);
        let time = |way: Way, rounds: f64| {
            let lanes = |width: f64| {
                let Tapes { start, waves, .. } = &**ways.tapes()?;
                let each: f64 =
                    waves.iter().map(|wave| wave.round.cost as f64).sum::<f64>() / waves.len() as f64;
                Some(
                    width
                        * LANE_STEP
                        * ways.isa.slowness()
                        * ((start.cost + waves[0].close.cost) as f64 + rounds * each),
                )
            };
            match way {
                _ if !ways.is_fit(way) => None,
                Way::Lanes8 => lanes(1.0),
                Way::Lanes16 => lanes(1.7),
                Way::Native | Way::Plain => Some(NATIVE_STEP * (once + rounds * round)),
                Way::Interpreter => Some(INTERPRETED_STEP * (once + rounds * round)),
            }
        };
        let usual = f64::from(plan.max_rounds.min(USUAL_ROUNDS)) * f64::from(plan.encounters);
        let native = ways.first_from(Way::Native);
        let best = |rounds: f64, compiling: f64| {
            let rivals = [Way::Lanes8, Way::Lanes16, native, Way::Interpreter];
            let times = rivals.into_iter().filter_map(|way| Some((way, time(way, rounds)?)));
            let total = |&(way, time): &(Way, f64)| {
                time * fights as f64 + if way == native { compiling } else { 0.0 }
            };
            times.min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or((Way::Interpreter, 1.0))
        };
        if let Some(way) = self.way {
            let later = Way::ALL[way as usize..].iter().find_map(|&way| Some((way, time(way, usual)?)));
            return Ok(later.unwrap_or((Way::Interpreter, 1.0)));
        }
        // Lanes that win even if compiling were free need no closer look.
        if let lanes @ (Way::Lanes8 | Way::Lanes16, _) = best(usual, 0.0) {
            return Ok(lanes);
        }
        let instructions: usize = plan.code.functions.iter().map(|function| size(function)).sum();
        let compiling =
            if ways.is_made(native) { 0.0 } else { COMPILING[0] + COMPILING[1] * instructions as f64 };
        Ok(best(self.pilot(seed, fights, watch)?.unwrap_or(usual), compiling))
    }

    /// The rounds that a fight lasts, unless so few are wanted that playing some to see is not worth it.
    fn pilot(&self, seed: u64, fights: u64, watch: &Watch) -> Result<Option<f64>, Stop> {
        let count = PILOT_FIGHTS.min(fights / PILOT_FIGHTS);
        if self.rounds.get().is_some() || count == 0 {
            return Ok(self.rounds.get().copied());
        }
        let rounds = match self.interpret(seed, count, watch, &|it| self.pick(it)) {
            Ok(each) => each.iter().map(|fight| f64::from(fight.ending.rounds)).sum::<f64>() / count as f64,
            Err(Stop::Interrupted) => return Err(Stop::Interrupted),
            // A fault is told by the fights that were asked for, if any of them has it.
            Err(Stop::Fault(_)) => 1.0,
        };
        Ok(Some(*self.rounds.get_or_init(|| rounds)))
    }
}
