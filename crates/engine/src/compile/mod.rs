//! From a setup to a plan: rules inlined, stats folded in, branches turned into masks.
//!
//! The compiler plays the fight once, symbolically. What the cell fixes comes out as a constant, and the
//! rest as nodes of a tape. A few choices depend on code not yet seen (is this track ever a fraction?).
//! It guesses the cheap answer, and starts again if it meets a reason not to.

mod banks;
mod expr;
mod fight;
mod gauges;
mod graph;
mod groups;
mod logic;
mod loops;
mod measures;
mod memory;
mod numbers;
mod pools;
mod prune;
mod rolls;
mod roster;
mod stats;
mod stmt;
mod tracks;
mod turns;
mod value;

use std::sync::Arc;

use quintain_lang::program::{Program, RuleId, StatId};
use quintain_lang::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use self::graph::{FALSE, Graph, TRUE, ZERO};
pub(crate) use self::prune::{Checks, live_nodes};
use self::value::{Origin, Val};
use crate::Setup;
use crate::dice::Site;
use crate::tape::{Id, Kind, Node, Note, Plan, Told};

/// Expressions and statements in one cell, with every rule inlined and short loops written out.
const MAX_STEPS: u32 = 1_000_000;
/// Expressions and statements inside one another, across calls. It keeps the compiler's stack small.
const MAX_DEPTH: u32 = 400;

/// What a plan is for. All three make the same draws in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Run,
    /// Adds notes.
    Trace,
    /// Adds to measures at once, so that no running total is held in a node.
    Solve,
}

pub(crate) fn compile(setup: &Setup, purpose: Purpose) -> std::result::Result<Plan, Diagnostic> {
    let mut guesses = Guesses::default();
    loop {
        match Compiler::new(setup, purpose, &mut guesses).plan() {
            Ok(plan) => return Ok(plan),
            Err(Halt::Fault(diagnostic)) => return Err(diagnostic),
            Err(Halt::Retry) => {}
        }
    }
}

/// What earlier tries have learnt. Each retry adds to it, so they come to an end.
#[derive(Default)]
struct Guesses {
    /// Banks and loop variables that need a wider kind than they start with.
    kinds: FxHashMap<banks::Holder, Kind>,
    /// Named pools of which the faces are read, and not just the sum.
    hands: FxHashSet<Origin>,
}

enum Halt {
    Retry,
    Fault(Diagnostic),
}

impl From<Diagnostic> for Halt {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Fault(diagnostic)
    }
}

type Result<T> = std::result::Result<T, Halt>;

/// Each with the mask under which it was named.
type Locals = Vec<(Val, Id)>;

/// One call of a rule, or one formula.
struct Frame {
    rule: Option<RuleId>,
    locals: Locals,
    /// The lanes that have returned, and what with.
    returned: Id,
    result: Option<Val>,
}

impl Frame {
    fn new(rule: Option<RuleId>, locals: usize) -> Self {
        Self { rule, locals: vec![(Val::whole(ZERO), TRUE); locals], returned: FALSE, result: None }
    }
}

struct Compiler<'a> {
    setup: &'a Setup,
    program: &'a Program,
    purpose: Purpose,
    guesses: &'a mut Guesses,
    roster: roster::Roster,
    memory: banks::Memory,
    sites: Vec<Site>,
    faults: Vec<Diagnostic>,
    words: Vec<Arc<str>>,
    down: tracks::Down,
    steps: u32,
    depth: u32,
    /// How many `end turn` and `end fight` have been compiled, and how many of the latter.
    escapes: u32,
    ends: u32,

    // The rest belongs to the tape under way.
    graph: Graph,
    wave: usize,
    /// The lanes in which the code being compiled takes effect.
    mask: Id,
    me: Id,
    frame: Frame,
    inputs: rolls::Inputs,
    stats: stats::Stats,
    /// Whether a fighter is on side a, where that is known from how it was chosen.
    sides: FxHashMap<Id, Id>,
    /// How many of the rules' own loops are open and not written out.
    open_loops: u32,
    /// Which stats are being worked out, for which squads.
    working: Vec<(usize, StatId)>,
    /// Inside `dice(…)` or `constant(…)`, where a choice between dice and a number must not be thrown.
    splitting: bool,
    /// In `close`, which fights come to from different rounds.
    closing: bool,
}

impl<'a> Compiler<'a> {
    fn new(setup: &'a Setup, purpose: Purpose, guesses: &'a mut Guesses) -> Self {
        let roster = roster::Roster::new(setup);
        Self {
            setup,
            program: &setup.program,
            purpose,
            memory: banks::Memory::new(&setup.program, roster.fighters()),
            guesses,
            roster,
            sites: Vec::new(),
            faults: Vec::new(),
            words: vec!["".into()],
            down: tracks::Down::default(),
            steps: 0,
            depth: 0,
            escapes: 0,
            ends: 0,
            graph: Graph::new(256),
            wave: 0,
            mask: TRUE,
            me: ZERO,
            frame: Frame::new(None, 0),
            inputs: rolls::Inputs::default(),
            stats: stats::Stats::new(setup),
            sides: FxHashMap::default(),
            open_loops: 0,
            working: Vec::new(),
            splitting: false,
            closing: false,
        }
    }

    /// Compiles one expression or statement, within the limits on size and depth.
    fn step<T>(&mut self, at: &Span, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth == MAX_DEPTH {
            return Err(self.too_big(at));
        }
        self.depth += 1;
        let done = compile(self);
        self.depth -= 1;
        done
    }

    #[cold]
    fn too_big(&self, at: &Span) -> Halt {
        let size = if self.depth == MAX_DEPTH {
            format!("go more than {MAX_DEPTH} deep")
        } else {
            format!("come to more than {MAX_STEPS} steps")
        };
        let error = Diagnostic::error(format!("with every call written out, the rules {size}")).at(at);
        error.help("work a value out once with `let`, and not again in each call or for each fighter").into()
    }

    fn under<T>(&mut self, mask: Id, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.mask, mask);
        let done = compile(self);
        self.mask = outer;
        done
    }

    fn acting<T>(&mut self, me: Id, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.me, me);
        let done = compile(self);
        self.me = outer;
        done
    }

    /// Takes lanes out of the mask for the code that follows.
    fn keep_only(&mut self, test: Id) {
        self.mask = self.graph.and(self.mask, test);
    }

    fn fault(&mut self, diagnostic: Diagnostic) -> u32 {
        self.faults.push(diagnostic);
        self.faults.len() as u32 - 1
    }

    /// Stops the run if any fight gets here with `test` true.
    fn fail_if(&mut self, test: Id, diagnostic: impl FnOnce() -> Diagnostic) -> Result<()> {
        match self.graph.and(self.mask, test) {
            FALSE => {}
            TRUE => return Err(diagnostic().into()),
            mask => {
                let fault = self.fault(diagnostic());
                self.graph.effect(Node::Fail { mask, fault });
            }
        }
        Ok(())
    }

    fn note(&mut self, who: Id, what: Told, values: &[Id], at: Option<&Span>) {
        if self.purpose == Purpose::Trace {
            let (mask, rule, values, at) = (self.mask, self.frame.rule, values.to_vec(), at.cloned());
            self.graph.effect(Node::Note(Box::new(Note { mask, who, what, values, rule, at })));
        }
    }
}
