//! A cell that is ready to play, and the spreading of its fights over the cores.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use quintain_lang::Diagnostic;
use rayon::prelude::*;

use crate::compile::{Purpose, compile};
use crate::lanes::{Batch, Code, Cut, Int, Isa, Sink, play};
use crate::tape::{Node, Plan};
use crate::{FightResult, Gauge, Setup, Stop, Tally, Watch};

/// Fights in one task: enough to hide the cost of a tally, and few enough to keep every core busy.
const BLOCK: Range<u64> = 1_024..32_768;
/// About a millisecond, in nodes times fighters times rounds allowed. Less is not worth sharing out, since
/// each task spends a while on its last few fights.
const WORTH_A_TASK: u64 = 600_000_000;

pub struct Compiled {
    plan: Plan,
    widths: (Width<i8>, Width<i16>, Width<i64>),
    isa: Isa,
    empty: Tally,
    /// Which gauges are tallied as whole numbers of a fixed fraction.
    scaled: Vec<bool>,
}

/// The code for one width of lane, made when it is first needed.
#[derive(Default)]
struct Width<T> {
    code: OnceLock<Option<Code<T>>>,
    /// A number has outgrown these lanes, so they are not tried again.
    outgrown: AtomicBool,
}

impl<T: Int> Width<T> {
    /// `None` if wider lanes are needed.
    fn play<S: Sink>(&self, batch: &Batch, empty: impl Fn() -> S) -> Option<Result<S, Stop>> {
        if self.outgrown.load(Ordering::Relaxed) {
            return None;
        }
        match play(self.code.get_or_init(|| Code::new(batch.plan)).as_ref()?, batch, empty()) {
            Ok(sink) => Some(Ok(sink)),
            Err(Cut::Stop(stop)) => Some(Err(stop)),
            Err(Cut::Outgrown) => {
                self.outgrown.store(true, Ordering::Relaxed);
                None
            }
        }
    }
}

impl Compiled {
    pub fn new(setup: &Setup) -> Result<Self, Diagnostic> {
        let plan = compile(setup, Purpose::Run)?;
        Ok(Self {
            plan,
            widths: Default::default(),
            isa: Isa::chosen(),
            empty: Tally::new(setup),
            scaled: setup.gauges.iter().map(|gauge| matches!(gauge, Gauge::Left(_))).collect(),
        })
    }

    /// Uses another of [`Isa::available`]. The results are the same.
    pub fn with_isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }

    /// Uses lanes of at least so many bits. The results are the same.
    pub fn with_lanes_of(mut self, bits: u32) -> Self {
        *self.widths.0.outgrown.get_mut() = bits > i8::BITS;
        *self.widths.1.outgrown.get_mut() = bits > i16::BITS;
        self
    }

    /// Whether any two fights can differ.
    pub fn is_random(&self) -> bool {
        self.has(|node| matches!(node, Node::Draw(draw) if draw.word.is_some()))
    }

    fn has(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.plan.tapes().flat_map(|tape| &tape.nodes).any(test)
    }

    pub fn run(&self, seed: u64, fights: Range<u64>, watch: &Watch) -> Result<Tally, Stop> {
        // One fight reaches the limit on loops a thousand times sooner than a whole stretch of them.
        if fights.start == 0 && fights.end > 1 && self.has(|node| matches!(node, Node::Loop)) {
            self.play(seed, 0..1, &|_| watch(0), Vec::new)?;
        }
        let merge = |mut all: Tally, more: Tally| {
            all.merge(&more);
            Ok(all)
        };
        let tallies = self.blocks(fights).map(|fights| self.play(seed, fights, watch, || self.empty.clone()));
        tallies.try_reduce_with(merge).unwrap_or_else(|| Ok(self.empty.clone()))
    }

    /// Each fight's own result, in order.
    pub fn each(&self, seed: u64, fights: Range<u64>) -> Result<Vec<FightResult>, Stop> {
        let played = self.blocks(fights).map(|fights| self.play(seed, fights, &|_| true, Vec::new));
        let mut numbered: Vec<(u64, FightResult)> =
            played.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        numbered.sort_unstable_by_key(|&(fight, _)| fight);
        Ok(numbered.into_iter().map(|(_, result)| result).collect())
    }

    fn play<S: Sink>(
        &self,
        seed: u64,
        fights: Range<u64>,
        watch: &Watch,
        empty: impl Fn() -> S,
    ) -> Result<S, Stop> {
        let count = fights.end - fights.start;
        let batch = Batch { plan: &self.plan, scaled: &self.scaled, isa: self.isa, seed, fights, watch };
        let (small, medium, wide) = &self.widths;
        let played = small.play(&batch, &empty).or_else(|| medium.play(&batch, &empty));
        let sink = played
            .or_else(|| wide.play(&batch, &empty))
            .expect("wide lanes report an overflow as a fault")?;
        if watch(count) { Ok(sink) } else { Err(Stop::Interrupted) }
    }

    fn blocks(&self, fights: Range<u64>) -> impl IndexedParallelIterator<Item = Range<u64>> {
        let Plan { waves, fighters, encounters, max_rounds, .. } = &self.plan;
        let work = waves[0].round.nodes.len() as u64
            * *fighters as u64
            * u64::from(*encounters)
            * u64::from(*max_rounds);
        let least = (WORTH_A_TASK / work.max(1)).clamp(BLOCK.start, BLOCK.end / 2);
        let (count, threads) = (fights.end.saturating_sub(fights.start), rayon::current_num_threads() as u64);
        // Equal blocks, in a number that the threads divide.
        let tasks = (count.div_ceil(BLOCK.end * threads) * threads).min(count / least).max(1);
        let size = count.div_ceil(tasks).max(1);
        (0..count.div_ceil(size) as usize).into_par_iter().with_max_len(1).map(move |block| {
            let start = fights.start + block as u64 * size;
            start..fights.end.min(start.saturating_add(size))
        })
    }
}
