//! Picks instructions for a tape's nodes, fusing a node that is used once into its user.
//!
//! An instruction costs a pass over its registers however little it does, so fewer is faster.

use smallvec::{SmallVec, smallvec};

use super::{Change, Draw, Op};
use crate::ir::{Ty, WholeOp};
use crate::lanes::kernels::indexed::Slots;
use crate::lanes::kernels::wholes::{Flip, Pair, WholeKernel};
use crate::lanes::kernels::{Divisor, Int, Row};
use crate::tape::{Checks, Id, Node, Place, Tape, live_nodes};

type Pure = crate::ir::Pure<Id>;

/// Stands in for an index where there is none. It is the constant `false` on every tape.
const UNUSED: Id = 0;

type Operands = SmallVec<[Id; 4]>;

/// An instruction that still names nodes, and not registers.
#[derive(Clone)]
pub(crate) enum Step {
    Loop,
    /// Takes the place of one that has proved needless.
    Blank,
    Do {
        op: Op,
        result: Option<Id>,
        operands: Operands,
    },
}

struct Lowering<'a> {
    tape: &'a Tape,
    rows: &'a [Row],
    uses: Vec<u32>,
    /// Where the latest edge of a loop before each node is. Work is not fused across one.
    stretch: Vec<u32>,
    divisor: fn(i64) -> Option<Divisor>,
    at: usize,
}

pub(crate) fn lower<T: Int>(tape: &Tape, rows: &[Row]) -> Vec<Step> {
    let live = live_nodes(tape, &mut vec![true; rows.len()], Checks::RealsOnly);
    let (mut uses, mut stretch) = (vec![0; live.len()], Vec::with_capacity(live.len()));
    for (id, node) in tape.nodes.iter().enumerate() {
        let edge = matches!(node, Node::Loop | Node::Again);
        stretch.push(if edge { id as u32 } else { stretch.last().copied().unwrap_or(0) });
        if live[id] {
            node.for_operands(|operand| uses[operand as usize] += 1);
        }
    }
    let mut lowering = Lowering { tape, rows, uses, stretch, divisor: Divisor::new::<T>, at: 0 };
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

/// The steps that are left when nothing is stored in some rows of whole numbers.
pub(crate) fn without_stores(tape: &Tape, steps: &[Step], rows: &[Row]) -> Vec<Step> {
    let (mut needed, mut left) = (vec![false; tape.nodes.len()], Vec::with_capacity(steps.len()));
    for step in steps.iter().rev() {
        match step {
            Step::Do { op: Op::Change(_, slots), .. } if !slots.real && rows.contains(&slots.first) => {
                continue;
            }
            Step::Do { result: Some(result), .. } if !needed[*result as usize] => continue,
            Step::Do { operands, .. } => operands.iter().for_each(|&operand| needed[operand as usize] = true),
            Step::Loop | Step::Blank => {}
        }
        left.push(step.clone());
    }
    left.reverse();
    left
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
            Node::Pure(pure) => match self.fused_logic(pure).or_else(|| self.fused_arithmetic(pure)) {
                Some((kernel, operands)) => (Op::Whole(kernel), operands[..].into()),
                None => self.plain(pure),
            },
            Node::Load(place) => self.memory(Op::Load, place, self.at as Id, None),
            Node::Store(place, value) => {
                self.memory(|slots| Op::Change(Change::Store, slots), place, value, Some(value))
            }
            Node::AddAt(place, value) => {
                self.memory(|slots| Op::Change(Change::Add, slots), place, value, Some(value))
            }
            Node::Scale { level, from, by } => (Op::Scale { level, from, by }, smallvec![]),
            Node::Refill => (Op::Refill, smallvec![]),
            Node::Charge(_) => (Op::Charge, smallvec![]),
            Node::Draw(ref draw) => {
                let op = Op::Draw(Box::new(Draw { site: draw.site, inputs: Vec::new(), luck: draw.luck }));
                (op, [draw.mask].into_iter().chain(draw.inputs.iter().copied()).collect())
            }
            Node::Fail { mask, .. } => (Op::Fail, smallvec![mask]),
            Node::Check { value, mask, .. } => (Op::CheckReal, smallvec![value, mask]),
            Node::While(mask) => (Op::While(0), smallvec![mask]),
            Node::Again => (Op::Jump(0), smallvec![]),
        })
    }

    fn memory(&self, op: fn(Slots) -> Op, place: Place, typed_as: Id, value: Option<Id>) -> (Op, Operands) {
        let (index, indices) = match place {
            Place::Slot(_) => (UNUSED, 0..0),
            Place::Indexed { low, high, index, .. } => (index, low as i16..high as i16 + 1),
        };
        let slots = Slots { first: self.rows[place.slots().start], indices, real: self.is_real(typed_as) };
        (op(slots), [index].into_iter().chain(value).collect())
    }

    fn plain(&self, pure: Pure) -> (Op, Operands) {
        let op = match pure {
            Pure::Const(..) => unreachable!("constants have registers of their own"),
            Pure::Wave | Pure::Lookup(..) | Pure::Within(..) | Pure::Bit(..) => {
                unreachable!("no tape has these")
            }
            Pure::Round => Op::Round,
            Pure::Encounter => Op::Encounter,
            Pure::Not(_) => Op::Whole(WholeKernel::Not),
            Pure::And(..) => Op::Whole(WholeKernel::And),
            Pure::AndNot(..) => Op::Whole(WholeKernel::AndNot),
            Pure::Or(..) => Op::Whole(WholeKernel::Or),
            Pure::Select(_, then, _) if self.is_real(then) => Op::SelectReal,
            Pure::Select(test, then, zero) if self.constant(zero) == Some(0) => {
                return (Op::Whole(WholeKernel::And), smallvec![test, then]);
            }
            Pure::Select(test, zero, other) if self.constant(zero) == Some(0) => {
                return (Op::Whole(WholeKernel::AndNot), smallvec![other, test]);
            }
            Pure::Select(..) => Op::Whole(WholeKernel::Select),
            Pure::Whole(op, a, b) => match self.constant(b).and_then(self.divisor) {
                Some(divisor) if op == WholeOp::FloorDivide => {
                    return (Op::Whole(WholeKernel::DivideBy(divisor)), smallvec![a]);
                }
                _ => Op::Whole(WholeKernel::One(op)),
            },
            Pure::Real(math, ..) if math.is_comparison() => Op::CompareReal(math),
            Pure::Real(math, ..) => Op::Real(math),
            Pure::ToReal(_) => Op::ToReal,
            Pure::ToWhole(_) => Op::ToWhole,
        };
        let mut operands = Operands::new();
        pure.for_operands(|operand| operands.push(operand));
        (op, operands)
    }

    fn fused_arithmetic(&self, pure: Pure) -> Option<Fused> {
        use WholeOp::{Add, Less, Max, Min, Subtract};
        let is_zero = |id| self.constant(id) == Some(0);
        let sum_where = |op, a, b, (mask, flip)| match self.fusible(mask) {
            Some(Pure::Whole(Less, x, y)) if op == Add && self.constant(b) == Some(1) => {
                (WholeKernel::CountLess(flip), [x, y, a])
            }
            _ => (
                if op == Add { WholeKernel::AddWhere(flip) } else { WholeKernel::SubtractWhere(flip) },
                [a, b, mask],
            ),
        };
        // `outer(a, inner)`, or `outer(inner, a)`.
        let around = |outer, a, inner, swapped: bool| match self.fusible(inner)? {
            Pure::Select(mask, b, other) if (outer == Add || swapped) && (is_zero(b) || is_zero(other)) => {
                let flip = is_zero(b);
                Some(sum_where(outer, a, if flip { other } else { b }, (mask, flip)))
            }
            Pure::Whole(inner @ (Add | Subtract | Min | Max), x, y) => {
                Some((WholeKernel::Two(Pair { inner, outer, swapped }), [x, y, a]))
            }
            _ => None,
        };
        let changed_where = |mask, new, old| match self.fusible(new)? {
            Pure::Whole(op @ (Add | Subtract), a, b) if a == old => Some(sum_where(op, old, b, mask)),
            Pure::Whole(Add, a, b) if b == old => Some(sum_where(Add, old, a, mask)),
            _ => None,
        };
        match pure {
            Pure::Select(mask, a, b) => {
                changed_where((mask, false), a, b).or_else(|| changed_where((mask, true), b, a))
            }
            Pure::Whole(op @ (Add | Subtract | Min | Max), a, b) => {
                around(op, a, b, op == Subtract).or_else(|| around(op, b, a, false))
            }
            _ => None,
        }
    }

    fn fused_logic(&self, pure: Pure) -> Option<Fused> {
        let Pure::Not(inner) = pure else { return self.both(conjunction(pure)?) };
        let inner_pure = self.fusible(inner)?;
        let Some((pair @ [a, b], flip)) = conjunction(inner_pure) else {
            return self.fused_into((inner, true), (UNUSED, true), false);
        };
        self.both((pair, !flip)).or(Some((WholeKernel::All([a.1, b.1, b.1, !flip]), [a.0, b.0, b.0])))
    }

    fn both(&self, ([a, b], flip): Conjunction) -> Option<Fused> {
        self.fused_into(a, b, flip).or_else(|| self.fused_into(b, a, flip))
    }

    /// Two truths that must both hold, if the first can be worked out on the way.
    fn fused_into(&self, (inner, negated): (Id, Flip), other: (Id, Flip), flip: Flip) -> Option<Fused> {
        let flips = [negated, other.1, flip];
        Some(match self.fusible(inner)? {
            Pure::Whole(WholeOp::Less, a, b) => (WholeKernel::LessWhere(flips), [a, b, other.0]),
            Pure::Whole(WholeOp::Equal, a, b) => (WholeKernel::EqualWhere(flips), [a, b, other.0]),
            pure => {
                let ([a, b], _) = conjunction(pure).filter(|&(_, flip)| flip == negated)?;
                (WholeKernel::All([a.1, b.1, other.1, flip]), [a.0, b.0, other.0])
            }
        })
    }
}

type Fused = (WholeKernel, [Id; 3]);
/// Two truths that must both hold, and whether each of them, and then the result, is negated.
type Conjunction = ([(Id, Flip); 2], Flip);

fn conjunction(pure: Pure) -> Option<Conjunction> {
    match pure {
        Pure::And(a, b) => Some(([(a, false), (b, false)], false)),
        Pure::AndNot(a, b) => Some(([(a, false), (b, true)], false)),
        Pure::Or(a, b) => Some(([(a, true), (b, true)], true)),
        _ => None,
    }
}
