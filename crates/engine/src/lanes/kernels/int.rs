//! The two widths of whole number. A truth is a mask of the same width: -1 or 0.

use std::ops::{BitAnd, BitOr, BitXor, Not, RangeInclusive};

use super::isa::mask_bits;

/// Adding this to a whole `f64` under 2^51 leaves the number in the low bits. `as` would not vectorise.
const TO_LOW_BITS: f64 = 6_755_399_441_055_744.0;

#[inline(always)]
pub(crate) fn low_bits(whole: f64) -> i64 {
    (whole + TO_LOW_BITS).to_bits() as i64 - TO_LOW_BITS.to_bits() as i64
}

/// Arithmetic gives the result and a mark, which is not 0 if the lane has been outgrown.
pub(crate) trait Int:
    Copy
    + Ord
    + Default
    + Send
    + Sync
    + 'static
    + Into<i64>
    + TryFrom<i64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const ZERO: Self;
    const RANGE: RangeInclusive<i64>;

    /// Of a number that fits.
    fn wrap(whole: i16) -> Self;
    fn add(self, other: Self) -> (Self, Self);
    fn subtract(self, other: Self) -> (Self, Self);
    fn multiply(self, other: Self) -> (Self, Self);
    fn floor_divide(self, other: Self) -> (Self, Self);
    /// By a constant above 1.
    fn divide_by(self, divisor: Divisor) -> Self;
    fn from_real(whole: f64) -> (Self, Self);
    fn to_real(self) -> f64;
    /// How far above `low` it is, or anything past a table's end if it is below or far above.
    fn above(self, low: Self) -> u16;
    fn mask_bits(masks: &[Self; 64]) -> u64;

    #[inline(always)]
    fn mask(truth: bool) -> Self {
        Self::wrap(-i16::from(truth))
    }
}

/// Division by a constant, as a multiplication and a shift (Granlund and Montgomery, 1994).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Divisor {
    factor: u16,
    shift: u8,
}

impl Divisor {
    pub(crate) fn new<T: Int>(value: i64) -> Option<Self> {
        let value =
            i16::try_from(value).ok().filter(|&value| value > 1 && T::RANGE.contains(&value.into()))?;
        let shift = 8 * size_of::<T>() as u32 + (value - 1).ilog2();
        Some(Self { factor: (1u32 << shift).div_ceil(value as u32) as u16, shift: shift as u8 })
    }
}

/// `$double` and `$product` are the signed and unsigned types of twice the width.
macro_rules! narrow {
    ($int:ty, $double:ty, $product:ty) => {
        impl Int for $int {
            const ZERO: Self = 0;
            const RANGE: RangeInclusive<i64> = Self::MIN as i64..=Self::MAX as i64;

            #[inline(always)]
            fn wrap(whole: i16) -> Self {
                whole as Self
            }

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
                let (low, full) =
                    (self.wrapping_mul(other), <$double>::from(self).wrapping_mul(other.into()));
                (low, (full >> Self::BITS) as Self ^ (low >> (Self::BITS - 1)))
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
                let sign = self >> (Self::BITS - 1);
                let product = ((self ^ sign) as $product).wrapping_mul(divisor.factor.into());
                product.wrapping_shr(divisor.shift.into()) as Self ^ sign
            }

            #[inline(always)]
            fn from_real(whole: f64) -> (Self, Self) {
                // What is not finite is in a lane that is masked off, or has failed a check already.
                let too_big = (whole.abs() > Self::MAX.into()) & (whole.abs() < f64::INFINITY);
                (low_bits(whole) as Self, Self::mask(too_big))
            }

            #[inline(always)]
            fn to_real(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn above(self, low: Self) -> u16 {
                i16::from(self).wrapping_sub(low.into()) as u16
            }

            #[inline(always)]
            fn mask_bits(masks: &[Self; 64]) -> u64 {
                mask_bits(&masks.map(|mask| mask.clamp(-128, 127) as i8))
            }
        }
    };
}

narrow!(i8, i16, u16);
narrow!(i16, i32, u32);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::WholeOp;

    #[test]
    fn narrow_division_agrees_with_wide_division() {
        for divisor in (2..40).chain([127, 128, 129, 255, 1000, 16_384, 16_385, 32_767]) {
            let by = Divisor::new::<i16>(divisor).unwrap();
            for number in (i16::MIN + 1..=i16::MAX).step_by(7).chain([i16::MAX, -1, 0]) {
                let expected = i64::from(number).div_euclid(divisor) as i16;
                assert_eq!(number.divide_by(by), expected);
                assert_eq!(number.floor_divide(divisor as i16), (expected, 0));
                assert_eq!((-number).floor_divide(-divisor as i16), (expected, 0));
            }
        }
    }

    #[test]
    fn arithmetic_in_eight_bits_is_right_or_is_marked() {
        for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| (i8::MIN..=i8::MAX).map(move |b| (a, b))) {
            let results = [
                (WholeOp::Add, a.add(b)),
                (WholeOp::Subtract, a.subtract(b)),
                (WholeOp::Multiply, a.multiply(b)),
            ];
            for (op, (result, mark)) in results {
                assert_eq!(op.apply(a.into(), b.into()) == Some(result.into()), mark == 0, "{op:?} {a} {b}");
            }
            let (quotient, mark) = a.floor_divide(b);
            let expected = WholeOp::FloorDivide.apply(a.into(), b.into()).unwrap_or(0);
            assert!(mark != 0 || i64::from(quotient) == expected, "{a} // {b}");
            if let Some(by) = Divisor::new::<i8>(b.into()) {
                assert_eq!(i64::from(a.divide_by(by)), expected, "{a} // {b}");
            }
        }
    }
}
