//! A figure with its 95% interval, which a table holds as `NAME`, `NAME_low` and `NAME_high`.

use crate::Value;

/// An exact one has `low == value == high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn covers(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Whether it is the greater with no overlap of intervals, and by more than rounding error.
    pub fn exceeds(self, other: Self) -> bool {
        self.low - other.high > 1e-9 * self.value.abs().max(other.value.abs()).max(1e-5)
    }

    /// With each side of the interval `factor` times as long.
    pub fn stretched(self, factor: f64) -> Self {
        let Self { value, low, high } = self;
        Self { value, low: value - (value - low) * factor, high: value + (high - value) * factor }
    }

    /// `factor` must not be negative.
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    /// The sum of two. Their ends are added, which holds however their luck is related.
    pub fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, low: self.low + other.low, high: self.high + other.high }
    }

    /// The difference of two that are independent, with Newcombe's interval.
    pub fn less(self, other: Self) -> Self {
        let value = self.value - other.value;
        let combined = |one: f64, other: f64| (one * one + other * other).sqrt();
        Self {
            value,
            low: value - combined(self.value - self.low, other.high - other.value),
            high: value + combined(self.high - self.value, other.value - other.low),
        }
    }

    /// What goes in the three columns that hold one.
    pub fn entries(estimate: impl Into<Option<Self>>) -> [Value; 3] {
        match estimate.into() {
            Some(Self { value, low, high }) => [value, low, high].map(Value::Real),
            None => [Value::Null, Value::Null, Value::Null],
        }
    }
}
