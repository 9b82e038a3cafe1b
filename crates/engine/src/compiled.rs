//! A cell that is ready to play, and the spreading of its fights over the cores.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use quintain_lang::Diagnostic;
use rayon::prelude::*;

use crate::compile::{Purpose, compile};
use crate::lanes::{Batch, Code, Cut, Isa, Sink, play};
use crate::tape::{Node, Plan};
use crate::{FightResult, Gauge, Setup, Stop, Tally, Watch};

/// Fights in one task: enough to hide the cost of a tally, and few enough to keep every core busy.
const BLOCK: Range<u64> = 2_048..32_768;

pub struct Compiled {
    plan: Plan,
    narrow: Option<Code<i16>>,
    wide: OnceLock<Code<i64>>,
    /// A number has outgrown the narrow lanes, so they are not tried again.
    outgrown: AtomicBool,
    isa: Isa,
    empty: Tally,
    /// Which gauges are tallied as whole numbers of a fixed fraction.
    scaled: Vec<bool>,
}

impl Compiled {
    pub fn new(setup: &Setup) -> Result<Self, Diagnostic> {
        let plan = compile(setup, Purpose::Run)?;
        Ok(Self {
            narrow: Code::new(&plan),
            plan,
            wide: OnceLock::new(),
            outgrown: AtomicBool::new(false),
            isa: Isa::chosen(),
            empty: Tally::new(setup),
            scaled: setup.gauges.iter().map(|gauge| matches!(gauge, Gauge::Left(_))).collect(),
        })
    }

    /// Uses another of [`Isa::available`]. The results are the same.
    pub fn with_isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }

    /// Uses 64-bit lanes from the start. The results are the same.
    pub fn in_wide_lanes(self) -> Self {
        Self { narrow: None, ..self }
    }

    /// Whether any two fights can differ.
    pub fn is_random(&self) -> bool {
        let mut nodes = self.plan.tapes().flat_map(|tape| &tape.nodes);
        nodes.any(|node| matches!(node, Node::Draw(draw) if draw.word.is_some()))
    }

    pub fn run(&self, seed: u64, fights: Range<u64>, watch: &Watch) -> Result<Tally, Stop> {
        let merge = |mut all: Tally, more: Tally| {
            all.merge(&more);
            Ok(all)
        };
        let tallies = blocks(fights).map(|fights| self.play(seed, fights, watch, || self.empty.clone()));
        tallies.try_reduce_with(merge).unwrap_or_else(|| Ok(self.empty.clone()))
    }

    /// Each fight's own result, in order.
    pub fn each(&self, seed: u64, fights: Range<u64>) -> Result<Vec<FightResult>, Stop> {
        let played = blocks(fights).map(|fights| self.play(seed, fights, &|_| true, Vec::new));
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
        let narrow = self.narrow.as_ref().filter(|_| !self.outgrown.load(Ordering::Relaxed));
        let mut played = narrow.map_or(Err(Cut::Outgrown), |code| play(code, &batch, empty()));
        if let Err(Cut::Outgrown) = played {
            self.outgrown.store(true, Ordering::Relaxed);
            let wide = self.wide.get_or_init(|| Code::new(&self.plan).expect("every constant fits 64 bits"));
            played = play(wide, &batch, empty());
        }
        match played {
            Ok(sink) if watch(count) => Ok(sink),
            Ok(_) => Err(Stop::Interrupted),
            Err(Cut::Stop(stop)) => Err(stop),
            Err(Cut::Outgrown) => unreachable!("wide lanes report an overflow as a fault"),
        }
    }
}

fn blocks(fights: Range<u64>) -> impl IndexedParallelIterator<Item = Range<u64>> {
    let (count, threads) = (fights.end.saturating_sub(fights.start), rayon::current_num_threads() as u64);
    // Equal blocks, in a number that the threads divide.
    let passes = count.div_ceil(BLOCK.end * threads).max(1);
    let size = count.div_ceil(passes * threads).max(BLOCK.start);
    (0..count.div_ceil(size) as usize).into_par_iter().with_max_len(16).map(move |block| {
        let start = fights.start + block as u64 * size;
        start..fights.end.min(start.saturating_add(size))
    })
}
