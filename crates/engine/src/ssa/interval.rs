//! The least and the most that a whole number can be.

use super::WholeOp;

/// Both ends are included. One that touches the end of the 64-bit range may have overflowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub(crate) const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub(crate) const EMPTY: Self = Self::new(i64::MAX, i64::MIN);
    pub(crate) const TRUTH: Self = Self::new(0, 1);

    pub(crate) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(crate) const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    /// How many numbers it holds.
    pub(crate) fn count(self) -> u64 {
        if self.is_empty() { 0 } else { self.high.abs_diff(self.low).saturating_add(1) }
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub(crate) fn may_overflow(self) -> bool {
        self.low == i64::MIN || self.high == i64::MAX
    }

    /// Bounds on a result.
    pub(crate) fn of(op: WholeOp, a: Self, b: Self) -> Self {
        let corners = |apply: fn(i64, i64) -> i64| {
            let all =
                [apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)];
            all.into_iter().map(Self::point).fold(Self::EMPTY, Self::hull)
        };
        match op {
            WholeOp::Add => Self::new(a.low.saturating_add(b.low), a.high.saturating_add(b.high)),
            WholeOp::Subtract => Self::new(a.low.saturating_sub(b.high), a.high.saturating_sub(b.low)),
            WholeOp::Multiply => corners(i64::saturating_mul),
            WholeOp::FloorDivide if b.low > 0 => corners(i64::div_euclid),
            WholeOp::FloorDivide => Self::ALL,
            WholeOp::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            WholeOp::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            WholeOp::Equal | WholeOp::Less => Self::TRUTH,
        }
    }
}
