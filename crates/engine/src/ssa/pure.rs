//! The types of values, and the operations that depend on their operands alone.

use quintain_dice::Math;

use super::{TableId, Value};

/// How a value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Truth,
    Whole,
    Real,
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

    pub(crate) fn of(ty: Ty) -> Self {
        match ty {
            Ty::Truth => Self::Truth,
            Ty::Whole => Self::Whole,
            Ty::Real => Self::Real,
        }
    }
}

/// Any value in 64 bits: a truth is 0 or 1, and a real is its bit pattern.
pub(crate) type Bits = i64;

pub(crate) fn real(bits: Bits) -> f64 {
    f64::from_bits(bits as u64)
}

pub(crate) fn bits(real: f64) -> Bits {
    real.to_bits() as Bits
}

/// None of these can trap, so each may be worked out early or not at all. Where one is undefined, a check stops
/// any fight that would use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pure<V = Value> {
    Const(Ty, Bits),
    Round,
    Encounter,
    /// Which line-up side b fields, from 0.
    Wave,
    Not(V),
    And(V, V),
    /// The first and not the second.
    AndNot(V, V),
    Or(V, V),
    /// `(test, then, otherwise)`.
    Select(V, V, V),
    Whole(WholeOp, V, V),
    /// Gives a truth for a comparison, and otherwise a real. A unary one has its operand twice.
    Real(Math, V, V),
    ToReal(V),
    /// Of a real that is already whole.
    ToWhole(V),
    /// A constant that depends on an index, such as a stat of a fighter.
    Lookup(TableId, V),
    /// `(value, low, high)`: the value itself, which is known to lie within the two.
    Within(V, V, V),
    /// Only in scalar code.
    Bit(BitOp, V, V),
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

/// On 64 bits, wrapping. A unary one has its operand twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BitOp {
    Plus,
    Minus,
    Times,
    /// Without sign. A divisor of 0 counts as 1.
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    CountOnes,
    TrailingZeros,
}

impl WholeOp {
    #[inline]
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

impl BitOp {
    #[inline]
    pub(crate) fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Plus => a.wrapping_add(b),
            Self::Minus => a.wrapping_sub(b),
            Self::Times => a.wrapping_mul(b),
            Self::Divide => (a as u64 / (b as u64).max(1)) as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
        }
    }
}

impl<V: Copy> Pure<V> {
    /// Its value, or `None` where it is undefined or needs more than its operands: the clock, or a table.
    #[inline]
    pub(crate) fn compute(self, value: impl Fn(V) -> Bits) -> Option<Bits> {
        Some(match self {
            Self::Const(_, bits) => bits,
            Self::Round | Self::Encounter | Self::Wave | Self::Lookup(..) => return None,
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
            Self::Within(a, ..) => value(a),
            Self::Bit(op, a, b) => op.apply(value(a), value(b)),
        })
    }

    /// The same operation on other operands.
    #[inline]
    pub(crate) fn map<W>(self, mut new: impl FnMut(V) -> W) -> Pure<W> {
        match self {
            Self::Const(ty, bits) => Pure::Const(ty, bits),
            Self::Round => Pure::Round,
            Self::Encounter => Pure::Encounter,
            Self::Wave => Pure::Wave,
            Self::Not(a) => Pure::Not(new(a)),
            Self::And(a, b) => Pure::And(new(a), new(b)),
            Self::AndNot(a, b) => Pure::AndNot(new(a), new(b)),
            Self::Or(a, b) => Pure::Or(new(a), new(b)),
            Self::Select(a, b, c) => Pure::Select(new(a), new(b), new(c)),
            Self::Whole(op, a, b) => Pure::Whole(op, new(a), new(b)),
            Self::Real(math, a, b) => Pure::Real(math, new(a), new(b)),
            Self::ToReal(a) => Pure::ToReal(new(a)),
            Self::ToWhole(a) => Pure::ToWhole(new(a)),
            Self::Lookup(table, a) => Pure::Lookup(table, new(a)),
            Self::Within(a, b, c) => Pure::Within(new(a), new(b), new(c)),
            Self::Bit(op, a, b) => Pure::Bit(op, new(a), new(b)),
        }
    }

    #[inline]
    pub(crate) fn for_operands(self, visit: impl FnMut(V)) {
        self.map(visit);
    }
}
