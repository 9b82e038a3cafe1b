//! The instructions: all that reads or changes a fight, draws, fails or branches.

use quintain_dice::Math;
use smallvec::SmallVec;

use super::{ArrayId, ChoiceId, Choose, FaultId, HoleId, Label, NoteId, SiteId, Value};
use crate::dice::Salt;

pub(crate) type Block = Vec<Inst>;

#[derive(Clone, Debug)]
pub(crate) enum Inst {
    /// Works out a pure value. Only scheduled code has these.
    Let(Value),
    /// Rows count from 1. Row 0 is nobody's, and always holds 0.
    Load {
        into: Value,
        array: ArrayId,
        row: Value,
    },
    /// Never to row 0.
    Store {
        array: ArrayId,
        row: Value,
        value: Value,
    },
    /// Adds to a measure. A whole one stops at the ends of the range.
    Add {
        array: ArrayId,
        row: Value,
        value: Value,
    },
    /// Starts the life of a local array. What it holds is undefined until it is stored.
    Declare(ArrayId),
    /// Asks about those standing in one of the roster's line-ups.
    Ask {
        into: Value,
        question: Question,
        line_up: Value,
    },
    Draw(Box<Draw>),
    Choose(Box<Choose>),
    /// One of `0..count`, each as likely. `count` is at least 1.
    Lot {
        into: Value,
        count: Value,
        salt: Salt,
    },
    /// Sorts the first places of the turn order by falling score, and leaves ties as they are.
    Sort {
        count: Value,
    },
    /// Stops the run if `when` holds and the pure `value` is undefined.
    Check {
        value: Value,
        when: Value,
        fault: FaultId,
    },
    Fail {
        when: Value,
        fault: FaultId,
    },
    If {
        test: Value,
        then: Block,
        otherwise: Block,
    },
    Scope {
        label: Label,
        body: Block,
    },
    /// Goes to the end of a scope that it is in.
    Leave(Label),
    Loop(Box<Loop>),
    /// Just runs its body, which may be worth a copy for each squad that `who` can be in.
    Dispatch {
        who: Value,
        body: Block,
    },
    /// Starts a count of loop passes.
    Refill,
    /// Counts a pass, and stops the run once there are too many.
    Charge(FaultId),
    /// Tells later passes that a truth holds.
    Assume(Value),
    /// Something for a trace to tell.
    Note {
        note: NoteId,
        who: Value,
        values: SmallVec<[Value; 2]>,
    },
    /// Only while code is being built.
    Hole(HoleId),
    /// Only in scalar code: runs the case at `index`, or the last if there is none.
    Switch {
        index: Value,
        cases: Vec<Block>,
    },
    /// Only in scalar code: an entry of the draw tables, at `first + (index & mask)`.
    Entry {
        into: Value,
        first: u32,
        mask: u32,
        index: Value,
    },
    /// Only in scalar code: leaves something to the engine's own Rust.
    Call {
        into: Value,
        request: Request,
        arguments: Vec<Value>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Any,
    All,
    Count,
    /// The place in the line-up, from 0, of the one with so many standing before them. Undefined without one.
    Nth(Value),
}

/// An outcome of a site.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub into: Value,
    pub site: SiteId,
    pub inputs: SmallVec<[Value; 4]>,
    pub salt: Salt,
    /// How a trace tells of it, and who rolls.
    pub told: Option<(NoteId, Value)>,
}

/// `for counter in 0..times { head; if !test { break }; body }`
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub counter: Value,
    pub times: Value,
    pub head: Block,
    pub test: Value,
    pub body: Block,
    /// Each pass multiplies the salts inside it by this.
    pub stride: Salt,
    /// Whether it goes through rows, so that a pass which knows its row folds to a small part of the body.
    pub is_over_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Request {
    /// A draw that the tables do not settle. Its arguments are its luck, in two halves, who rolls, and its inputs.
    Draw {
        site: SiteId,
        table: Option<u32>,
        told: Option<NoteId>,
    },
    /// Its arguments are the inputs of a [`Choose`].
    Choose(ChoiceId),
    Math(Math),
    Sort,
    /// Its arguments are who it is about, then its values.
    Note(NoteId),
    /// Looks whether the run should stop.
    Poll,
}

impl Inst {
    /// The value that it defines.
    pub(crate) fn result(&self) -> Option<Value> {
        match *self {
            Self::Load { into, .. } | Self::Ask { into, .. } | Self::Lot { into, .. } => Some(into),
            Self::Let(into) | Self::Entry { into, .. } | Self::Call { into, .. } => Some(into),
            Self::Draw(ref draw) => Some(draw.into),
            Self::Choose(ref choose) => Some(choose.into),
            _ => None,
        }
    }

    /// The values that it reads before any of its blocks is run.
    pub(crate) fn for_operands(&self, mut visit: impl FnMut(Value)) {
        match *self {
            Self::Let(_) | Self::Declare(_) | Self::Scope { .. } | Self::Leave(_) => {}
            Self::Refill | Self::Charge(_) | Self::Hole(_) => {}
            Self::Load { row: a, .. } | Self::Lot { count: a, .. } | Self::Sort { count: a } => visit(a),
            Self::Fail { when: a, .. } | Self::If { test: a, .. } | Self::Dispatch { who: a, .. } => visit(a),
            Self::Assume(a) | Self::Switch { index: a, .. } | Self::Entry { index: a, .. } => visit(a),
            Self::Store { row: a, value: b, .. }
            | Self::Add { row: a, value: b, .. }
            | Self::Check { value: a, when: b, .. }
            | Self::Ask { question: Question::Nth(a), line_up: b, .. } => [a, b].into_iter().for_each(visit),
            Self::Ask { line_up, .. } => visit(line_up),
            Self::Draw(ref draw) => {
                draw.inputs.iter().copied().chain(draw.told.map(|(_, who)| who)).for_each(visit);
            }
            Self::Choose(ref choose) => choose.inputs.iter().copied().for_each(visit),
            Self::Loop(ref it) => visit(it.times),
            Self::Note { who, ref values, .. } => values.iter().copied().chain([who]).for_each(visit),
            Self::Call { ref arguments, .. } => arguments.iter().copied().for_each(visit),
        }
    }

    pub(crate) fn blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        let (named, listed): ([Option<&Block>; 2], &[Block]) = match self {
            Self::If { then, otherwise, .. } => ([Some(then), Some(otherwise)], &[]),
            Self::Scope { body, .. } | Self::Dispatch { body, .. } => ([Some(body), None], &[]),
            Self::Loop(it) => ([Some(&it.head), Some(&it.body)], &[]),
            Self::Switch { cases, .. } => ([None; 2], cases),
            _ => ([None; 2], &[]),
        };
        named.into_iter().flatten().chain(listed)
    }

    pub(crate) fn for_blocks_mut(&mut self, visit: impl FnMut(&mut Block)) {
        match self {
            Self::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(visit),
            Self::Scope { body, .. } | Self::Dispatch { body, .. } => [body].into_iter().for_each(visit),
            Self::Loop(it) => [&mut it.head, &mut it.body].into_iter().for_each(visit),
            Self::Switch { cases, .. } => cases.iter_mut().for_each(visit),
            _ => {}
        }
    }
}

/// Visits every instruction of a block, however deep, in the order written.
pub(crate) fn walk<'a>(block: &'a [Inst], visit: &mut impl FnMut(&'a Inst)) {
    for inst in block {
        visit(inst);
        inst.blocks().for_each(|inner| walk(inner, visit));
    }
}

impl Loop {
    /// How many instructions a pass has, and whether any of them passes a test.
    pub(crate) fn size_and_any(&self, test: impl Fn(&Inst) -> bool) -> (usize, bool) {
        let (mut size, mut found) = (0, false);
        for block in [&self.head, &self.body] {
            walk(block, &mut |inst| (size, found) = (size + 1, found || test(inst)));
        }
        (size, found)
    }
}
