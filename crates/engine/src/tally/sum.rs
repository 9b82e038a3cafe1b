//! A sum of any finite numbers with no rounding, so that the order of adding never shows.

use serde::{Deserialize, Serialize};

const DIGIT_BITS: i32 = 32;
const DIGIT: i128 = (1 << DIGIT_BITS) - 1;

/// A number in base 2^32, whose carries wait until it is read.
///
/// Each addition puts under 2^32 into a bin for each time it counts, so 2^64 of them cannot fill one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Digits", into = "Digits")]
pub(super) struct Sum {
    /// The power of 2^32 that the first bin stands for.
    low: i32,
    bins: Vec<i128>,
}

/// A sum with its carries made: the lowest place, and digits of one sign with no zero at either end.
#[derive(PartialEq, Serialize, Deserialize)]
struct Digits(i32, Vec<i64>);

impl Sum {
    /// Adds `magnitude * 2^exponent`, `times` times.
    pub(super) fn add(&mut self, magnitude: u128, exponent: i32, times: i128) {
        if magnitude == 0 {
            return;
        }
        let shift = exponent.rem_euclid(DIGIT_BITS);
        let bins = self.bins_at(exponent.div_euclid(DIGIT_BITS), 5);
        bins[0] += ((magnitude << shift) as i128 & DIGIT) * times;
        let mut rest = magnitude >> (DIGIT_BITS - shift);
        for bin in &mut bins[1..] {
            *bin += (rest as i128 & DIGIT) * times;
            rest >>= DIGIT_BITS;
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        if !other.bins.is_empty() {
            let bins = self.bins_at(other.low, other.bins.len());
            bins.iter_mut().zip(&other.bins).for_each(|(bin, more)| *bin += more);
        }
    }

    /// Adds `sign * left * right`.
    pub(super) fn add_product(&mut self, sign: i128, left: &Self, right: &Self) {
        let (Digits(left_low, left), Digits(right_low, right)) = (left.digits(), right.digits());
        for (place, &factor) in (left_low + right_low..).zip(&left) {
            for (bin, &digit) in self.bins_at(place, right.len()).iter_mut().zip(&right) {
                *bin += sign * i128::from(factor) * i128::from(digit);
            }
        }
    }

    /// The sum as `fraction * 2^exponent`, with an even exponent. It may be out of the range of `f64`.
    pub(super) fn parts(&self) -> (f64, i32) {
        let Digits(low, digits) = self.digits();
        let dropped = digits.len().saturating_sub(3);
        let top = digits[dropped..].iter().rfold(0, |top, &digit| (top << DIGIT_BITS) + i128::from(digit));
        (top as f64, (low + dropped as i32) * DIGIT_BITS)
    }

    fn bins_at(&mut self, place: i32, count: usize) -> &mut [i128] {
        if self.bins.is_empty() {
            self.low = place;
        } else if place < self.low {
            self.bins.splice(0..0, std::iter::repeat_n(0, (self.low - place) as usize));
            self.low = place;
        }
        let from = (place - self.low) as usize;
        if self.bins.len() < from + count {
            self.bins.resize(from + count, 0);
        }
        &mut self.bins[from..from + count]
    }

    fn digits(&self) -> Digits {
        let carried = |sign: i128| {
            let mut carry = 0;
            let mut digits = Vec::with_capacity(self.bins.len() + 4);
            for bin in self.bins.iter().chain(&[0; 4]) {
                carry += sign * bin;
                digits.push((sign * (carry & DIGIT)) as i64);
                carry >>= DIGIT_BITS;
            }
            (carry == 0).then_some(digits)
        };
        let mut digits = carried(1).or_else(|| carried(-1)).unwrap_or_default();
        let Some(last) = digits.iter().rposition(|&digit| digit != 0) else { return Digits(0, Vec::new()) };
        digits.truncate(last + 1);
        let zeros = digits.iter().take_while(|&&digit| digit == 0).count();
        digits.drain(..zeros);
        Digits(self.low + zeros as i32, digits)
    }
}

impl PartialEq for Sum {
    fn eq(&self, other: &Self) -> bool {
        self.digits() == other.digits()
    }
}

impl From<Sum> for Digits {
    fn from(sum: Sum) -> Self {
        sum.digits()
    }
}

impl From<Digits> for Sum {
    fn from(Digits(low, digits): Digits) -> Self {
        Self { low, bins: digits.into_iter().map(i128::from).collect() }
    }
}
