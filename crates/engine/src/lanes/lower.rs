//! Picks instructions for a tape's nodes, fusing a node that is used once into its user.
//!
//! An instruction costs a pass over its registers however little it does, so fewer is faster.

use smallvec::{SmallVec, smallvec};

use super::code::{Cells, Draw, Op, Row};
use super::int::{Divisor, Int};
use crate::compile::{Checks, live_nodes};
use crate::tape::{Id, Node, Place, Pure, Tape, Ty, WholeOp};

/// Stands in for an index where there is none. It is the constant `false` on every tape.
const UNUSED: Id = 0;

type Operands = SmallVec<[Id; 4]>;

/// An instruction that still names nodes, and not registers.
pub(super) enum Step {
    Loop,
    Do { op: Op, result: Option<Id>, operands: Operands },
}

struct Lowering<'a> {
    tape: &'a Tape,
    rows: &'a [Row],
    uses: Vec<u32>,
    /// Where the latest edge of a loop before each node is. Work is not fused across one.
    stretch: Vec<u32>,
    /// Wide lanes check sums one by one, so theirs are left as they are.
    fuse_sums: bool,
    at: usize,
}

pub(super) fn lower<T: Int>(tape: &Tape, rows: &[Row]) -> Vec<Step> {
    let checks = if T::NARROW { Checks::RealsOnly } else { Checks::All };
    let live = live_nodes(tape, &mut vec![true; rows.len()], checks);
    let (mut uses, mut stretch) = (vec![0; live.len()], Vec::with_capacity(live.len()));
    for (id, node) in tape.nodes.iter().enumerate() {
        let edge = matches!(node, Node::Loop | Node::Again);
        stretch.push(if edge { id as u32 } else { stretch.last().copied().unwrap_or(0) });
        if live[id] {
            node.for_operands(|operand| uses[operand as usize] += 1);
        }
    }
    let mut lowering = Lowering { tape, rows, uses, stretch, fuse_sums: T::NARROW, at: 0 };
    // Going backwards, a node that has been fused is never asked for.
    let (mut needed, mut steps) = (vec![false; live.len()], Vec::with_capacity(live.len()));
    for (id, node) in tape.nodes.iter().enumerate().rev() {
        let has_result = matches!(node, Node::Pure(_) | Node::Load(_) | Node::Draw(_));
        if !(if has_result { needed[id] } else { live[id] }) || matches!(node, Node::Pure(Pure::Const(..))) {
            continue;
        }
        lowering.at = id;
        steps.push(lowering.node(node).map_or(Step::Loop, |(op, operands)| {
            operands.iter().for_each(|&operand| needed[operand as usize] = true);
            Step::Do { op, result: has_result.then_some(id as Id), operands }
        }));
    }
    steps.reverse();
    steps
}

impl Lowering<'_> {
    fn is_real(&self, id: Id) -> bool {
        self.tape.types[id as usize] == Ty::Real
    }

    fn pure(&self, id: Id) -> Option<Pure> {
        match self.tape.nodes[id as usize] {
            Node::Pure(pure) => Some(pure),
            _ => None,
        }
    }

    fn constant(&self, id: Id) -> Option<i64> {
        match self.pure(id) {
            Some(Pure::Const(_, bits)) => Some(bits),
            _ => None,
        }
    }

    fn fusible(&self, id: Id) -> Option<Pure> {
        self.pure(id)
            .filter(|_| self.uses[id as usize] == 1 && self.stretch[id as usize] == self.stretch[self.at])
    }

    fn node(&self, node: &Node) -> Option<(Op, Operands)> {
        Some(match *node {
            Node::Loop => return None,
            Node::Pure(pure) => self.fused(pure).unwrap_or_else(|| self.plain(pure)),
            Node::Load(place) => self.memory(Op::Load, place, self.at as Id, None),
            Node::Store(place, value) => self.memory(Op::Store, place, value, Some(value)),
            Node::AddAt(place, value) => self.memory(Op::AddAt, place, value, Some(value)),
            Node::Deal { mask } => (Op::Deal { masked: self.constant(mask) != Some(1) }, smallvec![mask]),
            Node::Draw(ref draw) => {
                let op = Op::Draw(Box::new(Draw {
                    site: draw.site as usize,
                    inputs: Vec::new(),
                    word: draw.word,
                }));
                (op, [draw.mask].into_iter().chain(draw.inputs.iter().copied()).collect())
            }
            Node::Fail { mask, fault } => (Op::Fail(fault), smallvec![mask]),
            Node::Check { value, mask, fault } => match self.pure(value) {
                Some(Pure::Whole(op, a, b)) => (Op::CheckWhole(op, fault), smallvec![a, b, mask]),
                Some(Pure::ToWhole(real)) => (Op::CheckToWhole(fault), smallvec![real, mask]),
                _ => (Op::CheckReal(fault), smallvec![value, mask]),
            },
            Node::While(mask) => (Op::While(0), smallvec![mask]),
            Node::Again => (Op::Jump(0), smallvec![]),
            Node::Note(_) => unreachable!("only a trace's plan has notes"),
        })
    }

    fn memory(&self, op: fn(Cells) -> Op, place: Place, typed_as: Id, value: Option<Id>) -> (Op, Operands) {
        let (index, indices) = match place {
            Place::Cell(_) => (UNUSED, 0..0),
            Place::Indexed { low, high, index, .. } => (index, low as i16..high as i16 + 1),
        };
        let cells = Cells { first: self.rows[place.cells().start], indices, real: self.is_real(typed_as) };
        (op(cells), [index].into_iter().chain(value).collect())
    }

    fn plain(&self, mut pure: Pure) -> (Op, Operands) {
        let op = match pure {
            Pure::Const(..) => unreachable!("constants have registers of their own"),
            Pure::Round => Op::Round,
            Pure::Encounter => Op::Encounter,
            Pure::Not(_) => Op::Not,
            Pure::And(..) => Op::And,
            Pure::AndNot(..) => Op::AndNot,
            Pure::Or(..) => Op::Or,
            Pure::Select(_, then, _) if self.is_real(then) => Op::SelectReal,
            Pure::Select(test, then, zero) if self.constant(zero) == Some(0) => {
                return (Op::And, smallvec![test, then]);
            }
            Pure::Select(test, zero, other) if self.constant(zero) == Some(0) => {
                return (Op::AndNot, smallvec![other, test]);
            }
            Pure::Select(..) => Op::Select,
            Pure::Whole(op, a, b) => match self.constant(b).and_then(Divisor::new) {
                Some(divisor) if op == WholeOp::FloorDivide => return (Op::DivideBy(divisor), smallvec![a]),
                _ => Op::Whole(op),
            },
            Pure::Real(math, ..) if math.is_comparison() => Op::CompareReal(math),
            Pure::Real(math, ..) => Op::Real(math),
            Pure::ToReal(_) => Op::ToReal,
            Pure::ToWhole(_) => Op::ToWhole,
        };
        let mut operands = Operands::new();
        pure.for_operands(|&mut operand| operands.push(operand));
        (op, operands)
    }

    fn fused(&self, pure: Pure) -> Option<(Op, Operands)> {
        use WholeOp::{Add, Max, Min, Subtract};
        let either_way =
            |a, b, fuse: &dyn Fn(Id, Id) -> Option<(Op, Operands)>| fuse(a, b).or_else(|| fuse(b, a));
        let sum_where = |op, a, b, mask| {
            let op = if op == Add { Op::AddWhere } else { Op::SubtractWhere };
            Some((op, smallvec![a, b, mask])).filter(|_| self.fuse_sums)
        };
        let plus_masked = |op, a, masked| match self.fusible(masked)? {
            Pure::Select(mask, b, zero) if self.constant(zero) == Some(0) => sum_where(op, a, b, mask),
            _ => None,
        };
        match pure {
            Pure::And(a, b) => either_way(a, b, &|a, b| self.both((a, 0), (b, 0))),
            Pure::AndNot(a, b) => self.both((a, 0), (b, -1)).or_else(|| self.both((b, -1), (a, 0))),
            Pure::Select(mask, new, old) => match self.fusible(new)? {
                Pure::Whole(op @ (Add | Subtract), a, b) if a == old => sum_where(op, old, b, mask),
                Pure::Whole(Add, a, b) if b == old => sum_where(Add, old, a, mask),
                _ => None,
            },
            Pure::Whole(Add, a, b) => either_way(a, b, &|a, b| plus_masked(Add, a, b)),
            Pure::Whole(Subtract, a, b) => plus_masked(Subtract, a, b),
            Pure::Whole(op @ (Min | Max), a, b) => either_way(a, b, &|inner, c| match self.fusible(inner)? {
                Pure::Whole(Min, a, b) => {
                    Some((if op == Min { Op::Least } else { Op::Clamp }, smallvec![a, b, c]))
                }
                _ => None,
            }),
            _ => None,
        }
    }

    /// Two truths that must both hold, each with -1 if it is negated, where the first can be fused.
    fn both(&self, (inner, negated): (Id, i16), (other, flip): (Id, i16)) -> Option<(Op, Operands)> {
        let (op, a, b) = match (self.fusible(inner)?, negated) {
            (Pure::Whole(WholeOp::Less, a, b), _) => (Op::LessWhere([negated, flip]), a, b),
            (Pure::Whole(WholeOp::Equal, a, b), _) => (Op::EqualWhere([negated, flip]), a, b),
            (Pure::And(a, b), 0) => (Op::All([0, 0, flip]), a, b),
            (Pure::AndNot(a, b), 0) => (Op::All([0, -1, flip]), a, b),
            (Pure::Or(a, b), -1) => (Op::All([-1, -1, flip]), a, b),
            _ => return None,
        };
        Some((op, smallvec![a, b, other]))
    }
}
