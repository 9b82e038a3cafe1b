//! The two widths of whole number. A truth is a mask of the same width: -1 or 0.

use std::cell::Cell;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::thread::LocalKey;

use super::kernels::BLOCK;
use super::series::Bench;
use crate::tape::WholeOp;

/// Adding this to a whole `f64` under 2^51 leaves the number in the low bits. `as` would not vectorise.
const TO_LOW_BITS: f64 = 6_755_399_441_055_744.0;

#[inline(always)]
pub(super) fn low_bits(whole: f64) -> i64 {
    (whole + TO_LOW_BITS).to_bits() as i64 - TO_LOW_BITS.to_bits() as i64
}

/// Arithmetic gives the result and a mark, which is not 0 if a narrow lane has been outgrown. Wide lanes
/// never mark: their overflows are found by checks that know the mask.
pub(crate) trait Int:
    Copy
    + Ord
    + Default
    + Send
    + Sync
    + 'static
    + From<i16>
    + Into<i64>
    + TryFrom<i64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const NARROW: bool;
    const ZERO: Self;

    fn add(self, other: Self) -> (Self, Self);
    fn subtract(self, other: Self) -> (Self, Self);
    fn multiply(self, other: Self) -> (Self, Self);
    fn floor_divide(self, other: Self) -> (Self, Self);
    /// By a constant above 1.
    fn divide_by(self, divisor: Divisor) -> Self;
    fn accumulate(self, other: Self) -> (Self, Self);
    fn from_real(whole: f64) -> (Self, Self);
    fn to_real(self) -> f64;
    /// How far above `low` it is, or anything past a window's end if it is below or far above.
    fn above(self, low: Self) -> u16;
    fn mask_bits(masks: [Self; BLOCK]) -> u32;
    fn bench() -> &'static LocalKey<Cell<Option<Box<Bench<Self>>>>>;

    #[inline(always)]
    fn mask(truth: bool) -> Self {
        Self::from(-i16::from(truth))
    }
}

/// Division of 15 bits by a constant, as a multiplication (Granlund and Montgomery, 1994).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Divisor {
    value: i16,
    factor: u16,
    /// A shift to the right, as a second multiplication.
    scale: u16,
}

impl Divisor {
    pub(super) fn new(value: i64) -> Option<Self> {
        let value = i16::try_from(value).ok().filter(|&value| value > 1)?;
        let shift = (value - 1).ilog2();
        Some(Self { value, factor: (1u32 << (16 + shift)).div_ceil(value as u32) as u16, scale: 1 << (15 - shift) })
    }
}

pub(super) fn bit_by_bit<T: Int>(masks: [T; BLOCK]) -> u32 {
    masks.iter().rev().fold(0, |bits, &mask| bits << 1 | u32::from(mask != T::ZERO))
}

impl Int for i16 {
    const NARROW: bool = true;
    const ZERO: Self = 0;

    #[inline(always)]
    fn add(self, other: Self) -> (Self, Self) {
        let sum = self.wrapping_add(other);
        (sum, sum ^ self.saturating_add(other))
    }

    #[inline(always)]
    fn subtract(self, other: Self) -> (Self, Self) {
        let difference = self.wrapping_sub(other);
        (difference, difference ^ self.saturating_sub(other))
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> (Self, Self) {
        let (low, high) = (self.wrapping_mul(other), ((i32::from(self) * i32::from(other)) >> 16) as Self);
        (low, high ^ (low >> 15))
    }

    #[inline(always)]
    fn floor_divide(self, other: Self) -> (Self, Self) {
        // Exact: a quotient that is not whole is further from a whole number than `f32` can err.
        let quotient = (f32::from(self) / f32::from(other)).floor();
        let whole = (quotient + 12_582_912.0).to_bits() as Self;
        (whole & Self::mask(other != 0), Self::mask(self == Self::MIN))
    }

    #[inline(always)]
    fn divide_by(self, divisor: Divisor) -> Self {
        let high = |a: u16, b: u16| ((u32::from(a) * u32::from(b)) >> 16) as u16;
        let sign = self >> 15;
        high(high(((self ^ sign) as u16) << 1, divisor.factor), divisor.scale) as Self ^ sign
    }

    #[inline(always)]
    fn accumulate(self, other: Self) -> (Self, Self) {
        self.add(other)
    }

    #[inline(always)]
    fn from_real(whole: f64) -> (Self, Self) {
        // What is not finite is in a lane that is masked off, or has failed a check already.
        (low_bits(whole) as Self, Self::mask((whole.abs() > 32_767.0) & (whole.abs() < f64::INFINITY)))
    }

    #[inline(always)]
    fn to_real(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn above(self, low: Self) -> u16 {
        self.wrapping_sub(low) as u16
    }

    #[inline(always)]
    fn mask_bits(masks: [Self; BLOCK]) -> u32 {
        super::isa::mask_bits(masks)
    }

    fn bench() -> &'static LocalKey<Cell<Option<Box<Bench<Self>>>>> {
        thread_local!(static BENCH: Cell<Option<Box<Bench<i16>>>> = const { Cell::new(None) });
        &BENCH
    }
}

impl Int for i64 {
    const NARROW: bool = false;
    const ZERO: Self = 0;

    #[inline(always)]
    fn add(self, other: Self) -> (Self, Self) {
        (self.wrapping_add(other), 0)
    }

    #[inline(always)]
    fn subtract(self, other: Self) -> (Self, Self) {
        (self.wrapping_sub(other), 0)
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> (Self, Self) {
        (self.wrapping_mul(other), 0)
    }

    #[inline(always)]
    fn floor_divide(self, other: Self) -> (Self, Self) {
        (WholeOp::FloorDivide.apply(self, other).unwrap_or(0), 0)
    }

    #[inline(always)]
    fn divide_by(self, divisor: Divisor) -> Self {
        self.div_euclid(divisor.value.into())
    }

    #[inline(always)]
    fn accumulate(self, other: Self) -> (Self, Self) {
        (self.saturating_add(other), 0)
    }

    #[inline(always)]
    fn from_real(whole: f64) -> (Self, Self) {
        (whole as Self, 0)
    }

    #[inline(always)]
    fn to_real(self) -> f64 {
        self as f64
    }

    #[inline(always)]
    fn above(self, low: Self) -> u16 {
        (self.wrapping_sub(low) as u64).min(u16::MAX.into()) as u16
    }

    fn mask_bits(masks: [Self; BLOCK]) -> u32 {
        bit_by_bit(masks)
    }

    fn bench() -> &'static LocalKey<Cell<Option<Box<Bench<Self>>>>> {
        thread_local!(static BENCH: Cell<Option<Box<Bench<i64>>>> = const { Cell::new(None) });
        &BENCH
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_division_agrees_with_wide_division() {
        for divisor in (2..40).chain([127, 128, 129, 255, 1000, 16_384, 16_385, 32_767]) {
            let by = Divisor::new(divisor).unwrap();
            for number in (i16::MIN + 1..=i16::MAX).step_by(7).chain([i16::MAX, -1, 0]) {
                let expected = i64::from(number).div_euclid(divisor) as i16;
                assert_eq!(number.divide_by(by), expected);
                assert_eq!(number.floor_divide(divisor as i16), (expected, 0));
                assert_eq!((-number).floor_divide(-divisor as i16), (expected, 0));
            }
        }
    }
}
