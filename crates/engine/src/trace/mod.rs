//! Plays one fight of a run again, with the same draws, and tells what happened.

mod choices;
mod faces;
mod teller;

use quintain_lang::Diagnostic;

use self::teller::Teller;
use crate::best::Policy;
use crate::compile::{Purpose, compile};
use crate::ir::Situation;
use crate::scalar::{Interpreter, play_one};
use crate::{FightResult, Setup, Stop};

/// One fight, told line by line.
#[derive(Debug)]
pub struct Story {
    pub lines: Vec<Line>,
    /// The fault, if the rules failed where the lines stop.
    pub end: Result<FightResult, Diagnostic>,
}

#[derive(Debug)]
pub struct Line {
    pub kind: LineKind,
    /// 0 for a round, 1 for a turn, 2 for what happens in one.
    pub depth: usize,
    pub text: String,
    /// The rule responsible and its place, or nothing.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// The heading of an encounter in a series.
    Encounter,
    /// The heading of a round, a step or the start.
    Round,
    /// The heading of a turn, or of a round's end.
    Turn,
    /// A roll, or a track that changed.
    Detail,
    /// What a rule gives with `say`, or a choice that the engine makes.
    Said,
    /// Someone falls, or is up again.
    Standing,
    /// How it ended, or that the rest is left out.
    Closing,
}

pub fn trace(setup: &Setup, seed: u64, fight: u64) -> Result<Story, Diagnostic> {
    let plan = compile(setup, Purpose::Trace)?;
    let fault = |stop| match stop {
        Stop::Fault(fault) => fault,
        Stop::Interrupted => Diagnostic::error("the trace was interrupted"),
    };
    let policy = Policy::of(setup, &|_| true).map_err(fault)?;
    let mut teller = Teller::new(setup, (&plan, policy.as_ref()), seed, fight);
    let (interpreter, chooser) = (Interpreter::new(&plan), |it: &Situation| policy.as_ref()?.pick(it));
    let end = play_one(&interpreter, &plan, seed, fight, &mut teller, &chooser).map_err(fault);
    Ok(Story { lines: teller.finish(end.as_ref().ok()), end })
}
