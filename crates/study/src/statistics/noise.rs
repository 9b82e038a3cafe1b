//! How far sampling error can carry a figure, when one or many are looked at.

use std::f64::consts::SQRT_2;

/// The standard errors that `count` figures all stay within, 95 times in 100 (Bonferroni's bound).
pub(crate) fn errors_for(count: usize) -> f64 {
    let chance = 0.05 / count.max(1) as f64;
    let (mut low, mut high) = (0.0, 10.0);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if libm::erfc(middle / SQRT_2) > chance { low = middle } else { high = middle }
    }
    high
}

/// What to stretch each of `count` 95% intervals by, so that together they hold 95 times in 100.
pub(crate) fn stretch_for(count: usize) -> f64 {
    errors_for(count) / errors_for(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_match_the_normal_table() {
        for (count, table) in [(1, 1.959_964), (5, 2.575_829), (50, 3.290_527)] {
            assert!((errors_for(count) - table).abs() < 1e-6);
        }
    }
}
