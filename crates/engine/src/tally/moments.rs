//! A count, a sum and a sum of squares, from which follow a mean and a standard deviation.

use serde::{Deserialize, Serialize};

use super::sum::Sum;
use crate::Average;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moments {
    count: u64,
    sum: Sum,
    squares: Sum,
}

impl Moments {
    pub(crate) fn add_whole_sums(&mut self, count: u64, sum: i128, sum_of_squares: u128) {
        self.count += count;
        self.sum.add(sum.unsigned_abs(), 0, sum.signum());
        self.squares.add(sum_of_squares, 0, 1);
    }

    pub(crate) fn add_real(&mut self, value: f64) {
        self.add(value, 1);
    }

    pub(crate) fn add(&mut self, value: f64, count: u64) {
        let bits = value.to_bits();
        let (fraction, biased) = (u128::from(bits & ((1 << 52) - 1)), (bits >> 52) as i32 & 0x7ff);
        let (mantissa, exponent) =
            if biased == 0 { (fraction, -1074) } else { (fraction | 1 << 52, biased - 1075) };
        let times = i128::from(count);
        self.count += count;
        self.sum.add(mantissa, exponent, if value < 0.0 { -times } else { times });
        self.squares.add(mantissa * mantissa, 2 * exponent, times);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum.merge(&other.sum);
        self.squares.merge(&other.squares);
    }

    pub(super) fn average(&self, fights: u64) -> Option<Average> {
        if self.count == 0 {
            return None;
        }
        let count = self.count as f64;
        let mut exact_count = Sum::default();
        exact_count.add(self.count.into(), 0, 1);

        // The two terms of a variance nearly cancel, so they are subtracted before any rounding.
        let mut spread = Sum::default();
        spread.add_product(1, &exact_count, &self.squares);
        spread.add_product(-1, &self.sum, &self.sum);
        let (fraction, exponent) = spread.parts();
        let sd = libm::scalbn(fraction.max(0.0).sqrt() / count, exponent / 2);

        // One step of correction makes the mean of equal values that very value.
        let quotient = |sum: &Sum| {
            let (fraction, exponent) = sum.parts();
            libm::scalbn(fraction / count, exponent)
        };
        let guess = quotient(&self.sum);
        let mut excess = Self::default();
        excess.add(-guess, self.count);
        excess.sum.merge(&self.sum);
        Some(Average { share: count / fights as f64, mean: guess + quotient(&excess.sum), sd })
    }
}
