//! A compiled cell: straight-line code with masks in place of branches.
//!
//! Every evaluator drives the tapes of a [`Plan`] in the same way:
//!
//! 1. Run `start` with round 0 and encounter 1.
//! 2. While `going` is set and rounds remain, run the wave's `round`.
//! 3. Run the wave's `close`. It sets the outputs, and sets `going` if side a won.
//! 4. If `going` is set and encounters remain, run the next wave's `enter` with round 0, and go to 2.
//!
//! Fighters are numbered from 1 and words from 1, so that 0 is nobody and the empty word.

use quintain_dice::Math;
use quintain_lang::program::{RuleId, TrackId};
use quintain_lang::{Diagnostic, Span};

use crate::dice::Site;

/// A node's place in its tape, which also names its value.
pub(crate) type Id = u32;
/// One number of a fight's memory.
pub(crate) type Cell = u32;

#[derive(Debug)]
pub(crate) struct Plan {
    pub start: Tape,
    pub waves: Vec<Wave>,
    pub cells: Vec<CellInfo>,
    pub sites: Vec<Site>,
    pub faults: Vec<Diagnostic>,
    pub words: Vec<std::sync::Arc<str>>,
    pub outputs: Outputs,
    /// Rounds of an encounter, or steps of a timeline.
    pub max_rounds: u32,
    pub encounters: u32,
    pub fighters: i64,
}

#[derive(Debug)]
pub(crate) struct Wave {
    /// Empty when there is only one encounter.
    pub enter: Tape,
    pub round: Tape,
    pub close: Tape,
}

/// The cells that a driver reads.
#[derive(Debug)]
pub(crate) struct Outputs {
    /// Set by every tape.
    pub going: Cell,
    /// Set by `start` and `round`.
    pub records: Vec<Cell>,
    /// Set by `close`, like the gauges: a code that [`verdict`] reads.
    pub verdict: Cell,
    pub gauges: Vec<GaugeCells>,
    /// Cells that stay as they are once they are not 0. The first is the verdict's code for who struck first.
    pub firsts: [Cell; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GaugeCells {
    pub value: Cell,
    /// Without one, it is defined in every fight.
    pub defined: Option<Cell>,
}

/// How many codes a verdict can take.
pub(crate) const VERDICTS: usize = 12;

/// The ending that a verdict's code stands for: the outcome, plus 4 if a struck first or 8 if b did.
pub(crate) fn verdict(code: usize, rounds: u32) -> crate::Ending {
    use crate::{Outcome, Side};
    let outcome = [Outcome::Timeout, Outcome::WinA, Outcome::WinB, Outcome::Draw][code % 4];
    crate::Ending { outcome, first: [None, Some(Side::A), Some(Side::B)][code / 4], rounds }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CellInfo {
    pub ty: Ty,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Carried from one tape to the next.
    State,
    /// Set to 0 by `start`, and after that changed only by [`Node::AddAt`].
    Measure,
    /// Always stored before it is loaded within one tape, or never loaded.
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Truth,
    Whole,
    Real,
}

/// Constants come first, starting with `false`. A value made inside a loop is read only in the same pass.
#[derive(Debug, Default)]
pub(crate) struct Tape {
    pub nodes: Vec<Node>,
    /// The type of each node's value; that of a node without one means nothing.
    pub types: Vec<Ty>,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Pure(Pure),
    /// 0 where the index is out of range.
    Load(Place),
    /// Lost where the index is out of range.
    Store(Place, Id),
    /// Adds to a measure. Whole measures stop at the ends of the range.
    AddAt(Place, Id),
    /// Where the mask is set, steps the fight's generator, which deals two 16-bit words.
    Deal {
        mask: Id,
    },
    /// A site's outcome where the mask is set, and 0 elsewhere.
    Draw(Box<Draw>),
    /// Stops the run if the mask is set.
    Fail {
        mask: Id,
        fault: u32,
    },
    /// Stops the run if the mask is set and the pure node `value` is undefined.
    Check {
        value: Id,
        mask: Id,
        fault: u32,
    },
    Loop,
    /// Leaves the innermost loop once the mask is clear. Further passes would change nothing.
    While(Id),
    /// Goes back to the innermost `Loop`.
    Again,
    /// Only in a plan made for a trace.
    Note(Box<Note>),
}

/// A cell, or one of a run of cells picked by a fighter's number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Cell(Cell),
    /// The cell `first + index - low`, if `index` is within `low..=high`.
    Indexed {
        first: Cell,
        low: u16,
        high: u16,
        index: Id,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub site: u32,
    pub mask: Id,
    pub inputs: Vec<Id>,
    /// Which word of the latest deal it uses: 0 is the low half. None if the site has no dice.
    pub word: Option<u8>,
}

/// Something for a trace to tell, if the mask is set.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub mask: Id,
    pub who: Id,
    pub what: Told,
    pub values: Vec<Id>,
    pub rule: Option<RuleId>,
    pub at: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Told {
    Turn,
    RoundEnd,
    /// Its one value is the draw just made.
    Roll,
    /// Its values are the old and the new.
    Track(TrackId, Kind),
    /// Its values are the old and the new.
    Standing,
    /// `end fight`, with its name's place among the program's endings; `who` is the winner.
    End(Option<usize>),
}

/// What a value means to the rules. All but truths and reals are held as whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Truth,
    Whole,
    Real,
    Word,
    Fighter,
    /// A rolled pool or list, by its number among the evaluator's [`crate::dice::Hands`].
    Hand,
}

impl Kind {
    pub(crate) fn ty(self) -> Ty {
        match self {
            Self::Truth => Ty::Truth,
            Self::Real => Ty::Real,
            _ => Ty::Whole,
        }
    }
}

/// A value that depends on its operands alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pure {
    Const(Ty, Bits),
    Round,
    Encounter,
    Not(Id),
    And(Id, Id),
    /// The first and not the second.
    AndNot(Id, Id),
    Or(Id, Id),
    /// `(test, then, otherwise)`.
    Select(Id, Id, Id),
    Whole(WholeOp, Id, Id),
    /// Gives a truth for a comparison, and otherwise a real. A unary one has its operand twice.
    Real(Math, Id, Id),
    ToReal(Id),
    /// Of a real that is already whole.
    ToWhole(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WholeOp {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Min,
    Max,
    Equal,
    Less,
}

/// Any value in 64 bits: a truth is 0 or 1, and a real is its bit pattern.
pub(crate) type Bits = i64;

pub(crate) fn real(bits: Bits) -> f64 {
    f64::from_bits(bits as u64)
}

pub(crate) fn bits(real: f64) -> Bits {
    real.to_bits() as Bits
}

impl WholeOp {
    pub(crate) fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide => Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0))),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Equal => Some((a == b).into()),
            Self::Less => Some((a < b).into()),
        }
    }
}

impl Pure {
    /// Its value, or `None` where it is undefined; a `Check` then stops any fight that would use it.
    ///
    /// The round and the encounter are `None` too, as only a driver knows them.
    pub(crate) fn compute(self, value: impl Fn(Id) -> Bits) -> Option<Bits> {
        Some(match self {
            Self::Const(_, bits) => bits,
            Self::Round | Self::Encounter => return None,
            Self::Not(a) => value(a) ^ 1,
            Self::And(a, b) => value(a) & value(b),
            Self::AndNot(a, b) => value(a) & !value(b),
            Self::Or(a, b) => value(a) | value(b),
            Self::Select(test, a, b) => value(if value(test) != 0 { a } else { b }),
            Self::Whole(op, a, b) => op.apply(value(a), value(b))?,
            Self::Real(math, a, b) => match math.real(real(value(a)), real(value(b))) {
                result if math.is_comparison() => (result != 0.0).into(),
                result if result.is_finite() => bits(result),
                _ => return None,
            },
            Self::ToReal(a) => bits(value(a) as f64),
            Self::ToWhole(a) => Some(real(value(a))).filter(|x| x.abs() < i64::MAX as f64)? as i64,
        })
    }

    pub(crate) fn for_operands(&mut self, mut visit: impl FnMut(&mut Id)) {
        match self {
            Self::Const(..) | Self::Round | Self::Encounter => {}
            Self::Not(a) | Self::ToReal(a) | Self::ToWhole(a) => visit(a),
            Self::And(a, b)
            | Self::AndNot(a, b)
            | Self::Or(a, b)
            | Self::Whole(_, a, b)
            | Self::Real(_, a, b) => [a, b].into_iter().for_each(visit),
            Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
        }
    }
}

impl Place {
    /// Every cell that it may be.
    pub(crate) fn cells(self) -> std::ops::Range<usize> {
        match self {
            Self::Cell(cell) => cell as usize..cell as usize + 1,
            Self::Indexed { first, low, high, .. } => {
                first as usize..first as usize + usize::from(high - low) + 1
            }
        }
    }
}

impl Node {
    pub(crate) fn for_operands_mut(&mut self, mut visit: impl FnMut(&mut Id)) {
        if let Self::Load(place) | Self::Store(place, _) | Self::AddAt(place, _) = self
            && let Place::Indexed { index, .. } = place
        {
            visit(index);
        }
        match self {
            Self::Pure(pure) => pure.for_operands(visit),
            Self::Load(_) | Self::Loop | Self::Again => {}
            Self::Store(_, a) | Self::AddAt(_, a) | Self::While(a) => visit(a),
            Self::Deal { mask } | Self::Fail { mask, .. } => visit(mask),
            Self::Check { value, mask, .. } => [value, mask].into_iter().for_each(visit),
            Self::Draw(draw) => draw.inputs.iter_mut().chain([&mut draw.mask]).for_each(visit),
            Self::Note(note) => note.values.iter_mut().chain([&mut note.mask, &mut note.who]).for_each(visit),
        }
    }

    pub(crate) fn for_operands(&self, mut visit: impl FnMut(Id)) {
        match self {
            &Self::Pure(mut pure) => pure.for_operands(|id| visit(*id)),
            Self::Draw(draw) => draw.inputs.iter().copied().chain([draw.mask]).for_each(visit),
            _ => self.clone().for_operands_mut(|id| visit(*id)),
        }
    }
}

impl Plan {
    pub(crate) fn tapes(&self) -> impl Iterator<Item = &Tape> {
        let waves = self.waves.iter().flat_map(|wave| [&wave.enter, &wave.round, &wave.close]);
        [&self.start].into_iter().chain(waves)
    }
}

impl Outputs {
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let gauges = self.gauges.iter().flat_map(|gauge| [gauge.value].into_iter().chain(gauge.defined));
        [self.going, self.verdict].into_iter().chain(self.records.iter().copied()).chain(gauges)
    }
}
