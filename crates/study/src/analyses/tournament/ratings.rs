//! Bradley-Terry ratings, by Newton's method on the likelihood.

use std::f64::consts::LN_10;

/// No matchup counts as more lopsided than this, which keeps an unbeaten entrant's rating finite.
///
/// It does not depend on the number of fights, so sampled and exact runs measure the same thing.
const LONGEST_ODDS: f64 = 1e-4;

/// Ratings closer than this differ only by rounding.
pub(super) const LEVEL: f64 = 1e-6;

/// Elo's scale: 400 points more is odds of ten to one.
const POINTS: f64 = 400.0 / LN_10;

/// Ratings that average 0, from each entrant's share of the points against each other one.
///
/// `near` is where to start looking.
pub(super) fn fit(scores: &[Vec<f64>], near: &[f64]) -> Vec<f64> {
    let count = scores.len();
    let mut strengths: Vec<f64> = near.iter().map(|rating| rating / POINTS).collect();
    for _ in 0..200 {
        let odds: Vec<f64> = strengths.iter().map(|&strength| libm::exp(strength)).collect();
        let mut surprise = vec![0.0; count];
        // The constant pins the mean, which the likelihood leaves free.
        let mut curvature = vec![vec![1.0; count]; count];
        for i in 0..count {
            for j in (0..count).filter(|&j| j != i) {
                let expected = odds[i] / (odds[i] + odds[j]);
                let weight = expected * odds[j] / (odds[i] + odds[j]);
                surprise[i] += scores[i][j].clamp(LONGEST_ODDS, 1.0 - LONGEST_ODDS) - expected;
                curvature[i][i] += weight;
                curvature[i][j] -= weight;
            }
        }
        let step = solve(curvature, surprise);
        let longest = step.iter().fold(0.0_f64, |longest, step| longest.max(step.abs()));
        // Far from the answer, a full step can overshoot.
        for (strength, step) in strengths.iter_mut().zip(step) {
            *strength += step / (2.0 * longest).max(1.0);
        }
        if longest < 1e-7 {
            break;
        }
    }
    strengths.iter().map(|strength| strength * POINTS).collect()
}

/// Gaussian elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    let count = right.len();
    for pivot in 0..count {
        let (above, below) = matrix.split_at_mut(pivot + 1);
        let pivot_row = &above[pivot][pivot..];
        for (offset, row) in below.iter_mut().enumerate() {
            let factor = row[pivot] / pivot_row[0];
            row[pivot..].iter_mut().zip(pivot_row).for_each(|(entry, above)| *entry -= factor * above);
            right[pivot + 1 + offset] -= factor * right[pivot];
        }
    }
    for row in (0..count).rev() {
        let known: f64 = (row + 1..count).map(|column| matrix[row][column] * right[column]).sum();
        right[row] = (right[row] - known) / matrix[row][row];
    }
    right
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(count: usize, score: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let scores: Vec<Vec<f64>> = (0..count).map(|i| (0..count).map(|j| score(i, j)).collect()).collect();
        fit(&scores, &vec![0.0; count])
    }

    #[test]
    fn ratings_are_recovered_from_the_scores_they_predict() {
        let truth = [700.0, 120.0, -15.0, -305.0, -500.0];
        let found = fitted(5, |i, j| 1.0 / (1.0 + 10_f64.powf((truth[j] - truth[i]) / 400.0)));
        assert!(found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 1e-6), "{found:?}");
    }

    #[test]
    fn a_ladder_of_certain_wins_gets_finite_ratings_in_order() {
        for count in [2, 3, 40] {
            let found = fitted(count, |i, j| f64::from(i < j));
            assert!(found.windows(2).all(|pair| pair[0] > pair[1]), "{found:?}");
            assert!((found[0] + found[count - 1]).abs() < 1e-3, "{found:?}");
        }
        assert!((fitted(2, |i, j| f64::from(i < j))[0] - 200.0 * 9999_f64.log10()).abs() < 1e-6);
    }
}
