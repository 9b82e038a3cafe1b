//! The difference between two win rates, from fights played twice with the same luck.

use crate::statistics::noise::errors_for;
use quintain_results::Estimate;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Difference {
    fights: f64,
    sum: f64,
    squares: f64,
}

impl Difference {
    /// Adds a fight whose result differed by this much, from -1 to 1.
    pub(super) fn add(&mut self, difference: f64) {
        self.fights += 1.0;
        self.sum += difference;
        self.squares += difference * difference;
    }

    /// The mean difference, with Bonett and Price's interval.
    ///
    /// It adds one imaginary fight gained and one lost, which keeps it honest when hardly any differ.
    pub(super) fn estimate(self) -> Estimate {
        let (value, fights) = (self.sum / self.fights, self.fights + 2.0);
        let centre = self.sum / fights;
        let spread = errors_for(1) * libm::sqrt(((self.squares + 2.0) / fights - centre * centre) / fights);
        Estimate {
            value,
            low: (centre - spread).clamp(-1.0, value),
            high: (centre + spread).clamp(value, 1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_a_worked_example() {
        // 1 gained and 7 lost of 21: (2 - 8) / 23 = -0.2609, give or take 1.96 * sqrt((10/23 - 0.2609²) / 23).
        let mut difference = Difference::default();
        [(1.0, 1), (-1.0, 7), (0.0, 13)]
            .iter()
            .for_each(|&(by, times)| (0..times).for_each(|_| difference.add(by)));
        let Estimate { value, low, high } = difference.estimate();
        assert!((value + 6.0 / 21.0).abs() < 1e-12);
        assert!((low + 0.5084).abs() < 1e-4 && (high + 0.0134).abs() < 1e-4, "{low} {high}");
    }
}
