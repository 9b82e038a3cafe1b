//! A plan as register code for one width of lane.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use quintain_dice::Math;

use super::allocate::Registers;
use super::int::{Divisor, Int};
use super::lower::lower;
use crate::tape::{Node, Plan, Role, Tape, Ty, WholeOp};

/// A register, or a row of a cohort. Whole numbers and truths share one file, and reals have another.
pub(super) type Row = u32;

pub(crate) struct Code<T> {
    /// Tells a thread whether its bench is already set up for this code.
    pub(super) id: u64,
    pub(super) start: Vec<Instruction>,
    /// `[enter, round, close]`.
    pub(super) waves: Vec<[Vec<Instruction>; 3]>,
    pub(super) registers: Registers<T>,
    /// The row of each cell that is in use.
    pub(super) rows: Vec<Row>,
    pub(super) all: RowSet,
    /// What a fight needs to play on, to be judged, and to be reported.
    pub(super) to_play: RowSet,
    pub(super) to_close: RowSet,
    pub(super) to_report: RowSet,
}

#[derive(Default)]
pub(super) struct RowSet {
    pub wholes: Vec<Row>,
    pub reals: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub op: Op,
    pub into: Row,
    pub from: [Row; 3],
}

/// Operands are in the order of the tape's nodes, with any mask last.
#[derive(Clone, Debug)]
pub(super) enum Op {
    Round,
    Encounter,
    Not,
    And,
    AndNot,
    Or,
    /// Of three truths, each taken as it is (0) or negated (-1).
    All([i16; 3]),
    Select,
    Whole(WholeOp),
    /// A comparison, taken as it is or negated, where a mask taken as it is or negated is set.
    LessWhere([i16; 2]),
    EqualWhere([i16; 2]),
    AddWhere,
    SubtractWhere,
    /// The least of three.
    Least,
    /// `max(min(a, b), c)`.
    Clamp,
    DivideBy(Divisor),
    SelectReal,
    Real(Math),
    CompareReal(Math),
    ToReal,
    ToWhole,
    Load(Cells),
    Store(Cells),
    AddAt(Cells),
    Deal {
        masked: bool,
    },
    Draw(Box<Draw>),
    Fail(u32),
    CheckReal(u32),
    CheckWhole(WholeOp, u32),
    CheckToWhole(u32),
    /// Goes to the instruction given if its mask is clear.
    While(usize),
    Jump(usize),
}

/// One row of the cohort, or a run of them picked by the instruction's first operand.
#[derive(Clone, Debug)]
pub(super) struct Cells {
    pub first: Row,
    /// The indices that pick the rows. None, for a single row.
    pub indices: Range<i16>,
    pub real: bool,
}

/// Its mask is the instruction's first operand.
#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub site: usize,
    pub inputs: Vec<Row>,
    pub word: Option<u8>,
}

impl<T: Int> Code<T> {
    /// `None` if a constant does not fit the lanes.
    pub(crate) fn new(plan: &Plan) -> Option<Self> {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let outputs = || plan.outputs.cells().map(|cell| cell as usize);
        let (mut rows, mut all) = (vec![Row::MAX; plan.cells.len()], RowSet::default());
        for cell in marked(plan, plan.tapes().flat_map(touched).chain(outputs())) {
            let file = all.file(plan.cells[cell].ty);
            rows[cell] = file.len() as Row;
            file.push(rows[cell]);
        }
        let set = |cells: &mut dyn Iterator<Item = usize>| {
            let mut set = RowSet::default();
            marked(plan, cells).for_each(|cell| set.file(plan.cells[cell].ty).push(rows[cell]));
            set
        };
        let kept = |tape| touched(tape).filter(|&cell| plan.cells[cell].role != Role::Scratch);
        let to_play = set(&mut plan.tapes().skip(1).flat_map(kept));
        let to_close = set(&mut plan.waves.iter().flat_map(|wave| kept(&wave.close)));
        let to_report = set(&mut outputs());

        let mut registers = Registers::new(plan)?;
        let mut assemble = |tape: &Tape| registers.allocate(tape, lower::<T>(tape, &rows));
        let start = assemble(&plan.start);
        let waves = plan
            .waves
            .iter()
            .map(|wave| [&wave.enter, &wave.round, &wave.close].map(&mut assemble))
            .collect();
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        Some(Self { id, start, waves, registers, rows, all, to_play, to_close, to_report })
    }
}

impl RowSet {
    fn file(&mut self, ty: Ty) -> &mut Vec<Row> {
        if ty == Ty::Real { &mut self.reals } else { &mut self.wholes }
    }
}

fn touched(tape: &Tape) -> impl Iterator<Item = usize> {
    tape.nodes.iter().flat_map(|node| match node {
        Node::Load(place) | Node::Store(place, _) | Node::AddAt(place, _) => place.cells(),
        _ => 0..0,
    })
}

/// Each of the cells once, in order.
fn marked(plan: &Plan, cells: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut marks = vec![false; plan.cells.len()];
    cells.for_each(|cell| marks[cell] = true);
    (0..marks.len()).filter(move |&cell| marks[cell])
}
