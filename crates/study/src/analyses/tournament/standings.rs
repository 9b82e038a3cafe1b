//! From the results of every pairing to scores, ratings and the equilibrium mix, each with its interval.
//!
//! Ratings and the mix bend sharply near lopsided and level matchups, so their intervals come from
//! working them out again on many sets of scores that the fights leave plausible.

use std::f64::consts::TAU;

use quintain_results::Estimate;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::{equilibrium, ratings};
use crate::statistics::noise::errors_for;

/// With 399 redraws, the tenth from each end bounds a 95% interval.
const REDRAWS: u64 = 399;
const TAIL: usize = 9;

/// How one seating of a pair went.
#[derive(Clone, Copy, Default)]
pub(super) struct Seating {
    pub(super) win_a: f64,
    pub(super) win_b: f64,
    /// `None` if the result is exact.
    pub(super) fights: Option<f64>,
}

/// An entrant's share of the points against another, over both seatings. A fight nobody wins is half a point.
#[derive(Clone, Copy)]
struct Matchup {
    score: f64,
    /// How many tosses of a bent coin would measure the score as well. Infinite if it is exact.
    tosses: f64,
}

impl Matchup {
    const MIRROR: Self = Self { score: 0.5, tosses: f64::INFINITY };

    fn new(home: Seating, away: Seating) -> Self {
        let score = 0.5 + (home.win_a - home.win_b + away.win_b - away.win_a) / 4.0;
        let (mut variance, mut fights) = (0.0, 0.0);
        for Seating { win_a, win_b, fights: played } in [home, away] {
            let Some(played) = played else { continue };
            variance += (win_a + win_b - (win_a - win_b) * (win_a - win_b)) / 16.0 / played;
            fights += played;
        }
        let tosses = match (fights > 0.0, variance > 0.0) {
            (false, _) => f64::INFINITY,
            (true, false) => fights,
            (true, true) => score * (1.0 - score) / variance,
        };
        Self { score, tosses }
    }

    /// The true score from which this one would be `errors` standard errors below: Wilson's bound.
    fn bound(self, errors: f64) -> f64 {
        let Self { score, tosses } = self;
        let pull = errors * errors / tosses;
        let spread = errors * libm::sqrt((score * (1.0 - score) + pull / 4.0) / tosses);
        ((score + pull / 2.0 + spread) / (1.0 + pull)).clamp(0.0, 1.0)
    }
}

/// An entrant's results against the whole field.
pub(super) struct Standing {
    /// Its mean share of the points against the others.
    pub(super) score: Estimate,
    pub(super) rating: Estimate,
    pub(super) mix: Estimate,
    /// From 1, by rating. Those who are level share the better rank.
    pub(super) rank: Estimate,
}

/// Every entrant's score against every other, and its standing. `seatings[i][j]` has `i` as side a.
pub(super) fn standings(seatings: &[Vec<Seating>]) -> (Vec<Vec<Estimate>>, Vec<Standing>) {
    let count = seatings.len();
    let matchup = |i: usize, j: usize| match i == j {
        true => Matchup::MIRROR,
        false => Matchup::new(seatings[i][j], seatings[j][i]),
    };
    let matchups: Vec<Vec<Matchup>> =
        (0..count).map(|i| (0..count).map(|j| matchup(i, j)).collect()).collect();
    let measured = figures(&matchups, &vec![0.0; count], || 0.0);
    let sampled = matchups.iter().flatten().any(|matchup| matchup.tosses.is_finite());
    // The same draws for every tournament would make all their intervals too narrow, or all too wide.
    let luck = matchups
        .iter()
        .flatten()
        .fold(0_u64, |luck, matchup| luck.wrapping_mul(31).wrapping_add(matchup.score.to_bits()));
    let redrawn: Vec<[Vec<f64>; 4]> = (0..if sampled { REDRAWS } else { 0 })
        .into_par_iter()
        .map(|redraw| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(luck.wrapping_add(redraw));
            figures(&matchups, &measured[1], || normal(&mut rng))
        })
        .collect();

    let standing = |entrant: usize| {
        let [score, rating, mix, rank] = [0, 1, 2, 3].map(|figure| {
            let value = measured[figure][entrant];
            let mut others: Vec<f64> = redrawn.iter().map(|figures| figures[figure][entrant]).collect();
            others.sort_by(f64::total_cmp);
            let low = others.get(TAIL).map_or(value, |low| low.min(value));
            let high = others.iter().nth_back(TAIL).map_or(value, |high| high.max(value));
            Estimate { value, low, high }
        });
        Standing { score, rating, mix, rank }
    };
    let errors = errors_for(1);
    let interval = |matchup: &Matchup| Estimate {
        value: matchup.score,
        low: matchup.bound(-errors).min(matchup.score),
        high: matchup.bound(errors).max(matchup.score),
    };
    (
        matchups.iter().map(|row| row.iter().map(interval).collect()).collect(),
        (0..count).map(standing).collect(),
    )
}

/// Mean scores, ratings, the mix and ranks, with each matchup moved by as many standard errors as `errors` says.
fn figures(matchups: &[Vec<Matchup>], near: &[f64], mut errors: impl FnMut() -> f64) -> [Vec<f64>; 4] {
    let count = matchups.len();
    let mut scores = vec![vec![0.5; count]; count];
    for (i, j) in (0..count).flat_map(|i| (0..i).map(move |j| (i, j))) {
        scores[i][j] = matchups[i][j].bound(errors());
        scores[j][i] = 1.0 - scores[i][j];
    }
    let means = scores.iter().map(|row| (row.iter().sum::<f64>() - 0.5) / (count - 1) as f64).collect();
    let ratings = ratings::fit(&scores, near);
    let rank = |own: &f64| 1.0 + ratings.iter().filter(|&other| other - own > ratings::LEVEL).count() as f64;
    let ranks = ratings.iter().map(rank).collect();
    [means, ratings, equilibrium::mix(&scores), ranks]
}

/// Box and Muller's draw from the standard normal distribution.
fn normal(rng: &mut Xoshiro256PlusPlus) -> f64 {
    libm::sqrt(-2.0 * libm::log(1.0 - rng.random::<f64>())) * libm::cos(TAU * rng.random::<f64>())
}
