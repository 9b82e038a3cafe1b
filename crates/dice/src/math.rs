//! Arithmetic, defined once so that every way of running a program agrees to the last bit.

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
