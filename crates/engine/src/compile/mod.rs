//! From a typed program to a plan: rules inlined, stats made tables, and dice fused into sites.
//!
//! Each rule is compiled for whoever may be acting, so the plan does not grow with the fighters or the waves. Back
//! ends make copies for particular fighters where that pays. All choices that bear on a draw are made here, which is
//! why they all play the same fight.

mod branches;
mod choices;
mod closing;
mod expr;
mod fight;
mod folds;
mod gauges;
mod groups;
mod hands;
mod kept;
mod loops;
mod merge;
mod numbers;
mod order;
mod pools;
mod rollers;
mod rolls;
mod stats;
mod stmt;
mod tracks;
mod turns;
mod value;
mod words;

use std::sync::Arc;

use quintain_lang::program::{LocalId, Owner, Program, RuleId};
use quintain_lang::{Diagnostic, Span};

pub(crate) use self::gauges::CROWD;
pub(crate) use self::hands::POOL;
pub(crate) use self::turns::is_revival;
use self::value::Val;
use crate::Setup;
use crate::dice::Path;
use crate::infer::{Typed, infer};
use crate::ir::{
    Array, ArrayId, Builder, FALSE, Fault, FaultId, HoleId, Inst, Interval, Kind, Label, Note, NoteId,
};
use crate::ir::{GaugeArrays, Own, Plan, Role, Roster, Told, Value, ZERO};
use crate::limits::{MAX_DEPTH, MAX_MEMORY, MAX_STEPS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Run,
    /// The same plan, with its notes kept.
    Trace,
    /// The same plan, with the goals as its only gauges.
    Game,
    /// Deals turn order as it is needed, and perhaps counts like fighters in place of naming them.
    Solve {
        merges: bool,
    },
}

type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn compile(setup: &Setup, purpose: Purpose) -> Result<Plan> {
    let typed = infer(setup);
    let mut compiler = Compiler::new(&typed, purpose)?;
    if compiler.may_choose && !setup.records.is_empty() {
        // Records must not change the numbers of the words that a chooser sees.
        compiler.words = compile(&Setup { records: Vec::new(), ..setup.clone() }, purpose)?.words;
    }
    let mut plan = compiler.plan()?;
    if !plan.choices.is_empty() {
        choices::finish(&mut plan, setup)?;
    }
    if purpose == Purpose::Game {
        plan.gauges =
            plan.goals.iter().map(|&value| GaugeArrays { value, defined: None, total_of: None }).collect();
    }
    let outputs: Vec<_> = plan.outputs().collect();
    plan.code.eliminate_dead_code(outputs, purpose == Purpose::Trace);
    plan.code.schedule();
    Ok(plan)
}

/// One call of a rule, or one formula.
#[derive(Default)]
struct Frame {
    rule: Option<RuleId>,
    locals: Vec<Val>,
    /// What the rule calls its locals, where there may be choices to tell of.
    names: Vec<(String, LocalId)>,
    /// Where the value of the statement in hand is written, and what it is called.
    named: Option<(std::ops::Range<usize>, String)>,
    /// Each local that was named or changed, in order, with what it held if it was changed.
    journal: Vec<(LocalId, Option<Val>)>,
    /// The scope that `return` leaves, and each way out of it with what it gives.
    exit: Label,
    returns: Vec<(HoleId, Val)>,
    /// Who a trace says is rolling, if not `me`.
    roller: Option<Value>,
}

impl Frame {
    fn new(rule: Option<RuleId>, mut locals: Vec<Val>, count: usize) -> Self {
        locals.resize(count.max(locals.len()), Val::whole(ZERO));
        Self { rule, locals, ..Self::default() }
    }
}

/// Where in the rules the compiler is, with how many parts and draws it has met there.
#[derive(Clone, Copy, Default)]
struct Position {
    path: Path,
    parts: u32,
    draws: u32,
}

struct Compiler<'a> {
    typed: &'a Typed<'a>,
    setup: &'a Setup,
    program: &'a Program,
    purpose: Purpose,
    roster: Roster,
    ir: Builder,
    faults: Vec<Fault>,
    notes: Vec<Note>,
    choices: Vec<crate::ir::Choice>,
    may_choose: bool,
    /// In what only looks at the fight, where nobody can choose.
    is_looking: bool,
    words: Vec<Arc<str>>,
    /// The lists of words that formulas go through.
    lists: Vec<value::Words>,
    stats: stats::Stats<'a>,
    inputs: rolls::Inputs,
    hands: hands::NamedPools,
    down: tracks::Down,
    /// The squads whose members are counted and not named, while turns are taken.
    merged: Vec<turns::Merged>,
    steps: u32,
    depth: u32,
    position: Position,
    frame: Frame,
    callers: Vec<Frame>,
    me: Value,
    /// The wave on the field.
    wave: Value,
    /// The scopes that `end turn` and `end fight` leave, and how many `end fight` have been compiled.
    end_turn: Label,
    end_fight: Label,
    ends: u32,
    /// In `on fight_end`, where the outcome can no longer change.
    is_settled: bool,
    /// Inside a loop whose passes are counted.
    is_charged: bool,
    /// Inside `dice(…)` or `constant(…)`, where a choice between dice and a number must not be thrown.
    splitting: bool,
    /// In `close` and `report`, which fights come to from different rounds.
    closing: bool,
}

impl<'a> Compiler<'a> {
    fn new(typed: &'a Typed<'a>, purpose: Purpose) -> Result<Self> {
        let (setup, roster) = (typed.setup, Roster::new(typed.setup));
        Ok(Self {
            typed,
            setup,
            program: &setup.program,
            purpose,
            ir: Builder::new(arrays(typed, &roster)?, 1024),
            roster,
            faults: Vec::new(),
            notes: Vec::new(),
            choices: Vec::new(),
            may_choose: setup.may_choose(),
            is_looking: false,
            words: vec!["".into()],
            lists: Vec::new(),
            stats: stats::Stats::new(setup),
            inputs: Default::default(),
            hands: Default::default(),
            down: Default::default(),
            merged: Vec::new(),
            steps: 0,
            depth: 0,
            position: Position::default(),
            frame: Frame::default(),
            callers: Vec::new(),
            me: ZERO,
            wave: ZERO,
            end_turn: Label::default(),
            end_fight: Label::default(),
            ends: 0,
            is_settled: false,
            is_charged: false,
            splitting: false,
            closing: false,
        })
    }

    /// Compiles one expression or statement, within the limits on size and depth.
    fn step<T>(&mut self, at: &Span, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth == MAX_DEPTH {
            return Err(self.too_big(at));
        }
        self.depth += 1;
        self.position.parts += 1;
        let done = self.part(self.position.parts, compile);
        self.depth -= 1;
        done
    }

    fn push_frame(&mut self, frame: Frame) {
        self.callers.push(std::mem::replace(&mut self.frame, frame));
    }

    fn pop_frame(&mut self) {
        self.frame = self.callers.pop().unwrap_or_default();
    }

    /// Compiles a part with a path of its own, so that what is folded away in it moves no draw outside it.
    fn part<T>(&mut self, number: u32, compile: impl FnOnce(&mut Self) -> T) -> T {
        let inner = Position { path: self.position.path.then(number.into()), parts: 0, draws: 0 };
        let outer = std::mem::replace(&mut self.position, inner);
        let done = compile(self);
        self.position = outer;
        done
    }

    /// The same, for a part that is told from its fellows by its place among them.
    fn next_part<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.position.parts += 1;
        self.part(self.position.parts, compile)
    }

    /// The path of one more draw or loop here.
    fn next_path(&mut self) -> Path {
        self.position.draws += 1;
        self.position.path.then(u64::from(self.position.draws) << 32)
    }

    #[cold]
    fn too_big(&self, at: &Span) -> Diagnostic {
        let size = if self.depth == MAX_DEPTH {
            format!("go more than {MAX_DEPTH} deep")
        } else {
            format!("come to more than {MAX_STEPS} steps")
        };
        let error = Diagnostic::error(format!("with every call written out, the rules {size}")).at(at);
        error.help("work a value out once with `let`, and not again in each call or for each fighter")
    }

    fn acting<T>(&mut self, me: Value, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.me, me), self.frame.roller.take());
        let done = compile(self);
        (self.me, self.frame.roller) = outer;
        done
    }

    fn fault(&mut self, fault: Fault) -> FaultId {
        self.faults.push(fault);
        FaultId::new(self.faults.len() - 1)
    }

    /// Stops the run if any fight gets here with `when` true.
    fn fail_if(&mut self, when: Value, fault: impl FnOnce() -> Fault) {
        if when != FALSE {
            let fault = self.fault(fault());
            self.ir.push(Inst::Fail { when, fault });
        }
    }

    fn new_note(&mut self, what: Told, at: Option<&Span>) -> NoteId {
        if self.purpose == Purpose::Trace {
            self.notes.push(Note { what, rule: self.frame.rule, at: at.cloned() });
        }
        NoteId::new(self.notes.len().saturating_sub(1))
    }

    /// Every plan is built with its notes, so that a trace's is the run's.
    fn note(&mut self, who: Value, what: Told, values: &[Value], at: Option<&Span>) {
        let note = self.new_note(what, at);
        self.ir.push(Inst::Note { note, who, values: values.into() });
    }

    fn own(&mut self, own: Own) -> Value {
        self.ir.get(own.array())
    }

    fn set_own(&mut self, own: Own, value: Value) {
        self.ir.set(own.array(), value);
    }

    fn track_array(&self, track: usize) -> ArrayId {
        ArrayId::new(Own::ALL.len() + track)
    }

    fn measure_array(&self, measure: usize) -> ArrayId {
        self.track_array(self.program.tracks.len() + measure)
    }
}

fn range_of(kind: Kind, roster: &Roster) -> Interval {
    if kind == Kind::Fighter { Interval::new(0, roster.fighters()) } else { Interval::ALL }
}

/// The fight loop's own arrays, then one for each track and each measure.
fn arrays(typed: &Typed, roster: &Roster) -> Result<Vec<Array>> {
    let (program, fighters) = (&typed.setup.program, roster.fighters());
    let array = |name: &str, rows, kind, role| Array {
        name: name.into(),
        rows,
        kind,
        role,
        range: range_of(kind, roster),
    };
    let once = program.initiative.as_ref().is_some_and(|initiative| initiative.once);
    let own = Own::ALL.into_iter().map(|own| {
        let (rows, kind, role) = match own {
            Own::Standing => (fighters, Kind::Truth, Role::State),
            Own::Order => (
                fighters.min(2 * roster.widest()),
                Kind::Fighter,
                if once { Role::State } else { Role::Local },
            ),
            Own::Score => (fighters, typed.initiative, Role::Local),
            Own::Going => (1, Kind::Truth, Role::Local),
            Own::Ended | Own::LedA | Own::LedB | Own::LeadsA => (1, Kind::Truth, Role::State),
            _ => (1, Kind::Whole, Role::State),
        };
        array(own.name(), rows, kind, role)
    });
    let tracks = program.tracks.iter().zip(&typed.tracks).enumerate().map(|(id, (track, &kind))| {
        let rows = match track.owner {
            Owner::Fighter => fighters,
            Owner::Side => 2,
            Owner::Fight => 1,
        };
        array(
            &track.name,
            rows,
            kind,
            if program.group_marks().contains(&id) { Role::Local } else { Role::State },
        )
    });
    let measures = program.measures.iter().zip(&typed.measures);
    let measures = measures.map(|(measure, &kind)| array(&measure.name, fighters, kind, Role::Measure));
    let arrays: Vec<_> = own.chain(tracks).chain(measures).collect();
    if arrays.iter().map(|array| array.rows).sum::<i64>() + fighters * program.stats.len() as i64 > MAX_MEMORY
    {
        let error = format!(
            "{fighters} fighters have more than {MAX_MEMORY} stats, tracks and measures between them"
        );
        return Err(
            Diagnostic::error(error).help("use fewer waves, or let `encounters` go round the same ones")
        );
    }
    Ok(arrays)
}
