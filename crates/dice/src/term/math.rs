//! Arithmetic, defined once so that every way of running a program agrees to the last bit.

use crate::{DiceError, Value};

/// An operation on numbers.
///
/// Whole operands give a whole, checked result, except where a variant says otherwise. With a real
/// operand both are taken as `f64`. Comparisons and rounding always give whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Math {
    Add,
    Subtract,
    Multiply,
    /// `/`: always real.
    Divide,
    /// `//`: whole, rounded down. On reals it is `floor(a / b)`.
    FloorDivide,
    /// `a - b * (a // b)`, so it takes the sign of `b`.
    Modulo,
    /// `^`: always real.
    Power,
    Min,
    Max,
    /// `Equal` and `NotEqual` also compare words.
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Negate,
    Abs,
    /// 1 for 0, and 0 for anything else.
    Not,
    Floor,
    Ceil,
    /// Halves go away from zero, as in a spreadsheet.
    Round,
    Sqrt,
    Exp,
    Ln,
    /// `Sin` and `Cos` take degrees.
    Sin,
    Cos,
}

/// Reals this close count as equal, since decimals such as 0.1 are stored with a speck of error.
///
/// It is absolute: a relative one could never find what is left of `1 - 0.1 - 0.1 …` equal to 0.
pub const TOLERANCE: f64 = 1e-9;

/// A value within the tolerance of a whole number is that number, so that `floor(90 * 0.7)` is 63.
#[inline]
pub(crate) fn snap(real: f64) -> f64 {
    let nearest = real.round_ties_even();
    if (real - nearest).abs() <= TOLERANCE { nearest } else { real }
}

/// Exact at multiples of a right angle, where going through radians would leave a speck.
fn sine(degrees: f64) -> f64 {
    let turned = libm::fmod(degrees, 360.0);
    if turned.abs() == 180.0 { 0.0 } else { libm::sin(turned.to_radians()) }
}

impl Math {
    pub(crate) fn arity(self) -> usize {
        if self < Self::Negate { 2 } else { 1 }
    }

    pub fn is_comparison(self) -> bool {
        (Self::Equal..=Self::AtLeast).contains(&self)
    }

    /// The operation on reals, unchecked. A unary one ignores `b`.
    #[inline]
    pub fn real(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => snap(a / b).floor(),
            Self::Modulo => a - b * snap(a / b).floor(),
            Self::Power => libm::pow(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal | Self::NotEqual | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => {
                f64::from(self.compare(a, b))
            }
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Not => f64::from(Self::Equal.compare(a, 0.0)),
            Self::Floor => snap(a).floor(),
            Self::Ceil => snap(a).ceil(),
            // Doubling first snaps halves too, so that `round(1.005 * 100)` goes up.
            Self::Round => (snap(2.0 * a) / 2.0).round(),
            Self::Sqrt => a.sqrt(),
            Self::Exp => libm::exp(a),
            Self::Ln => libm::log(a),
            Self::Sin => sine(a),
            Self::Cos => sine(90.0 - libm::fmod(a, 360.0).abs()),
        }
    }

    /// Whether a comparison of reals holds, within [`TOLERANCE`]. Anything else does not.
    #[inline]
    pub fn compare(self, a: f64, b: f64) -> bool {
        let gap = a - b;
        match self {
            Self::Equal => gap.abs() <= TOLERANCE,
            Self::NotEqual => gap.abs() > TOLERANCE,
            Self::Less => gap < -TOLERANCE,
            Self::AtMost => gap <= TOLERANCE,
            Self::Greater => gap > TOLERANCE,
            Self::AtLeast => gap >= -TOLERANCE,
            _ => false,
        }
    }

    /// The same for whole numbers and words, which are exact.
    #[inline]
    pub(crate) fn holds<T: Ord>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
            _ => false,
        }
    }

    /// The comparison that holds when this one does not.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            _ => Self::Less,
        }
    }

    pub(crate) fn always_real(self) -> bool {
        matches!(self, Self::Divide | Self::Power) || self >= Self::Sqrt
    }

    pub(crate) fn rounds(self) -> bool {
        matches!(self, Self::FloorDivide | Self::Floor | Self::Ceil | Self::Round)
    }

    /// The checked operation. A pool counts as its sum.
    pub fn apply(self, operands: &[Value]) -> Result<Value, DiceError> {
        let (a, b) = match operands {
            [a] if self.arity() == 1 => (a, a),
            [a, b] if self.arity() == 2 => (a, b),
            _ => return Err(DiceError::operands(self.symbol())),
        };
        if matches!(self, Self::Divide | Self::FloorDivide | Self::Modulo) && b.number() == Some(0.0) {
            return Err(DiceError::new("division by zero", "guard it with `if`, or divide by `max(1, …)`"));
        }
        if !self.always_real()
            && let (Some(a), Some(b)) = (a.int(), b.int())
        {
            return self.whole(a, b).map(Value::Int).ok_or_else(DiceError::overflow);
        }
        let (Some(x), Some(y)) = (a.number(), b.number()) else {
            let word = |value: &Value| matches!(value, Value::Word(_));
            return match self {
                Self::Equal | Self::NotEqual if word(a) && word(b) => Ok(self.holds(a, b).into()),
                _ if word(a) || word(b) => Err(DiceError::word_as_number()),
                _ => Err(DiceError::list_as_number()),
            };
        };
        let real = self.real(x, y);
        if real.is_nan() || (real.is_infinite() && x == 0.0) {
            let (x, y, symbol) = (x + 0.0, y + 0.0, self.symbol());
            let sum = if self.arity() == 1 { format!("{symbol}({x})") } else { format!("{x} {symbol} {y}") };
            Err(DiceError::new(
                format!("`{sum}` has no value"),
                "keep the number in range with `max` or `if`",
            ))
        } else if self.rounds() || self.is_comparison() || self == Self::Not {
            (real.abs() < i64::MAX as f64).then_some(Value::Int(real as i64)).ok_or_else(DiceError::overflow)
        } else {
            real.is_finite().then_some(Value::Real(real)).ok_or_else(DiceError::overflow)
        }
    }

    #[inline]
    fn whole(self, a: i64, b: i64) -> Option<i64> {
        let rounded_up = |rest: i64| rest != 0 && (rest < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide => Some(a.checked_div(b)? - i64::from(rounded_up(a % b))),
            Self::Modulo => {
                Some(a.wrapping_rem(b)).map(|rest| if rounded_up(rest) { rest + b } else { rest })
            }
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Negate => a.checked_neg(),
            Self::Abs => a.checked_abs(),
            Self::Not => Some((a == 0).into()),
            Self::Floor | Self::Ceil | Self::Round => Some(a),
            _ => Some(self.holds(a, b).into()),
        }
    }

    /// The sign or the name that it is written with.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract | Self::Negate => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Modulo => "mod",
            Self::Power => "^",
            Self::Min => "min",
            Self::Max => "max",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Abs => "abs",
            Self::Not => "not",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::Sqrt => "sqrt",
            Self::Exp => "exp",
            Self::Ln => "ln",
            Self::Sin => "sin",
            Self::Cos => "cos",
        }
    }
}
