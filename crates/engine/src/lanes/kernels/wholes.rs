//! Arithmetic and logic on whole numbers and truths, one or two operations to an instruction.

use super::{Divisor, Int, Pass, Register};
use crate::ir::WholeOp;

/// Whether a truth is negated on its way in or out.
pub(crate) type Flip = bool;

#[derive(Clone, Copy, Debug)]
pub(crate) enum WholeKernel {
    Not,
    And,
    AndNot,
    Or,
    Select,
    /// Of three truths. The last flip is the result's.
    All([Flip; 4]),
    /// A comparison and a mask, which must both hold. The last flip is the result's.
    LessWhere([Flip; 3]),
    EqualWhere([Flip; 3]),
    DivideBy(Divisor),
    One(WholeOp),
    Two(Pair),
    AddWhere(Flip),
    SubtractWhere(Flip),
    /// `c + (a < b)`.
    CountLess(Flip),
}

/// `outer(inner(a, b), c)`, or with the outer's operands swapped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub inner: WholeOp,
    pub outer: WholeOp,
    pub swapped: bool,
}

/// The result, and a mark if the lane is outgrown. `op` is a constant wherever this is inlined.
#[inline(always)]
fn apply<T: Int>(op: WholeOp, a: T, b: T) -> (T, T) {
    match op {
        WholeOp::Add => a.add(b),
        WholeOp::Subtract => a.subtract(b),
        WholeOp::Multiply => a.multiply(b),
        WholeOp::FloorDivide => a.floor_divide(b),
        WholeOp::Min => (a.min(b), T::ZERO),
        WholeOp::Max => (a.max(b), T::ZERO),
        WholeOp::Equal => (T::mask(a == b), T::ZERO),
        WholeOp::Less => (T::mask(a < b), T::ZERO),
    }
}

/// Gives whether any lane was outgrown.
#[inline(always)]
pub(crate) fn run<T: Int>(
    kernel: WholeKernel,
    pass: Pass,
    into: &mut Register<T>,
    operands @ (a, b, _): (&Register<T>, &Register<T>, &Register<T>),
) -> bool {
    let flip = |flip: Flip| T::mask(flip);
    macro_rules! singles {
        ($op:ident: $($each:ident)*) => {
            match $op {
                $(WholeOp::$each => pass.marking(into, operands, |a, b, _| apply(WholeOp::$each, a, b)),)*
            }
        };
    }
    match kernel {
        WholeKernel::Not => pass.map1(into, a, |a| !a),
        WholeKernel::And => pass.map2(into, (a, b), |a, b| a & b),
        WholeKernel::AndNot => pass.map2(into, (a, b), |a, b| a & !b),
        WholeKernel::Or => pass.map2(into, (a, b), |a, b| a | b),
        WholeKernel::Select => pass.map3(into, operands, |test, a, b| (test & a) | (!test & b)),
        WholeKernel::All(flips) => {
            let [x, y, z, result] = flips.map(flip);
            pass.map3(into, operands, move |a, b, c| ((a ^ x) & (b ^ y) & (c ^ z)) ^ result);
        }
        WholeKernel::LessWhere(flips) => {
            let [x, y, result] = flips.map(flip);
            pass.map3(into, operands, move |a, b, c| ((T::mask(a < b) ^ x) & (c ^ y)) ^ result);
        }
        WholeKernel::EqualWhere(flips) => {
            let [x, y, result] = flips.map(flip);
            pass.map3(into, operands, move |a, b, c| ((T::mask(a == b) ^ x) & (c ^ y)) ^ result);
        }
        WholeKernel::DivideBy(divisor) => pass.map1(into, a, move |a| a.divide_by(divisor)),
        WholeKernel::One(op) => return singles!(op: Add Subtract Multiply FloorDivide Min Max Equal Less),
        WholeKernel::AddWhere(x) => {
            let x = flip(x);
            return pass.marking(into, operands, move |a, b, mask| a.add(b & (mask ^ x)));
        }
        WholeKernel::SubtractWhere(x) => {
            let x = flip(x);
            return pass.marking(into, operands, move |a, b, mask| a.subtract(b & (mask ^ x)));
        }
        WholeKernel::CountLess(x) => {
            let x = flip(x);
            return pass.marking(into, operands, move |a, b, total| total.subtract(T::mask(a < b) ^ x));
        }
        WholeKernel::Two(pair) => return two(pair, pass, into, operands),
    }
    false
}

#[inline(always)]
fn two<T: Int>(
    Pair { inner, outer, swapped }: Pair,
    pass: Pass,
    into: &mut Register<T>,
    operands: (&Register<T>, &Register<T>, &Register<T>),
) -> bool {
    macro_rules! pairs {
        ($($inner:ident)*) => {
            match inner {
                $(WholeOp::$inner => pairs!($inner: Add false, Subtract false, Subtract true, Min false, Max false),)*
                _ => unreachable!("lowering pairs only these"),
            }
        };
        ($inner:ident: $($outer:ident $swapped:literal),*) => {
            match (outer, swapped) {
                $((WholeOp::$outer, $swapped) => pass.marking(into, operands, |a, b, c| {
                    let (x, first) = apply(WholeOp::$inner, a, b);
                    let (left, right) = if $swapped { (c, x) } else { (x, c) };
                    let (result, second) = apply(WholeOp::$outer, left, right);
                    (result, first | second)
                }),)*
                _ => unreachable!("lowering pairs only these"),
            }
        };
    }
    pairs!(Add Subtract Min Max)
}
