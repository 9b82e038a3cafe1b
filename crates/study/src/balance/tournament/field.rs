//! One round robin: who clearly beats whom, who is dominated, and which wins go round in a circle.

use std::collections::{BTreeSet, VecDeque};

use crate::balance::noise::stretch_for;
use quintain_results::Estimate;

/// Exact results that differ by less than this are level.
const ROUNDING: f64 = 1e-9;

pub(super) struct Field {
    /// Each entrant's share of the points against each, over both seatings.
    pub(super) scores: Vec<Vec<Estimate>>,
    /// A large field has many chances of a fluke, so it takes more to be sure of any one result.
    stretch: f64,
}

impl Field {
    pub(super) fn new(scores: Vec<Vec<Estimate>>) -> Self {
        let count = scores.len();
        Self { scores, stretch: stretch_for(count * count.saturating_sub(1) / 2) }
    }

    pub(super) fn beats(&self, one: usize, other: usize) -> bool {
        self.scores[one][other].stretched(self.stretch).low > 0.5 + ROUNDING
    }

    /// Whether `one` beats `other`, and does no worse than it against anybody.
    pub(super) fn dominates(&self, one: usize, other: usize) -> bool {
        self.beats(one, other)
            && self.scores[one].iter().zip(&self.scores[other]).all(|(mine, theirs)| {
                let noise = libm::hypot(mine.high - mine.value, theirs.value - theirs.low) * self.stretch;
                theirs.value - mine.value <= noise + ROUNDING
            })
    }

    /// For each clear win, the shortest circle of clear wins that it is part of. Each beats the next.
    pub(super) fn cycles(&self) -> BTreeSet<Vec<usize>> {
        let count = self.scores.len();
        let beaten: Vec<Vec<usize>> =
            (0..count).map(|one| (0..count).filter(|&other| self.beats(one, other)).collect()).collect();
        let mut cycles = BTreeSet::new();
        for start in 0..count {
            let mut reached_from = vec![None; count];
            let mut queue = VecDeque::from([start]);
            while let Some(one) = queue.pop_front() {
                for &other in &beaten[one] {
                    if other == start {
                        let mut cycle: Vec<usize> =
                            std::iter::successors(Some(one), |&later| reached_from[later]).collect();
                        cycle.reverse();
                        let first = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
                        cycle.rotate_left(first);
                        cycles.insert(cycle);
                    } else if reached_from[other].is_none() {
                        reached_from[other] = Some(one);
                        queue.push_back(other);
                    }
                }
            }
        }
        cycles
    }
}

/// For each `(cost, strength)`, whether nothing else is as good in both and better in one.
pub(super) fn frontier(entrants: &[(f64, f64)]) -> Vec<bool> {
    let bettered = |(cost, strength): (f64, f64), (other_cost, other_strength): (f64, f64)| {
        let lead = other_strength - strength;
        (other_cost <= cost && lead > 1e-6) || (other_cost < cost && lead >= -1e-6)
    };
    entrants.iter().map(|&one| !entrants.iter().any(|&other| bettered(one, other))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(count: usize, noise: f64, wins: &[(usize, usize, f64)]) -> Field {
        let about = |value: f64| Estimate { value, low: value - noise, high: value + noise };
        let mut scores = vec![vec![about(0.5); count]; count];
        for &(one, other, score) in wins {
            (scores[one][other], scores[other][one]) = (about(score), about(1.0 - score));
        }
        Field::new(scores)
    }

    #[test]
    fn a_circle_of_four_is_found_though_it_holds_no_circle_of_three() {
        let wins = [(0, 2, 0.6), (2, 1, 0.6), (1, 3, 0.6), (3, 0, 0.6), (4, 0, 0.9)];
        assert_eq!(Vec::from_iter(field(5, 0.01, &wins).cycles()), [[0, 2, 1, 3]]);
    }

    #[test]
    fn a_win_within_the_noise_closes_no_circle() {
        let wins = [(0, 1, 0.7), (1, 2, 0.7), (2, 0, 0.505)];
        assert!(field(3, 0.01, &wins).cycles().is_empty());
        assert_eq!(field(3, 0.0, &wins).cycles().len(), 1);
    }

    #[test]
    fn a_loser_with_a_better_matchup_elsewhere_is_not_dominated() {
        let field = field(3, 0.01, &[(0, 1, 0.6), (0, 2, 0.7), (1, 2, 0.9)]);
        assert!(!field.dominates(0, 1));
        assert!(field.dominates(0, 2));
    }

    #[test]
    fn the_frontier_leaves_out_what_costs_more_for_no_more() {
        let entrants = [(0.0, -90.0), (10.0, 5.0), (10.0, 0.0), (30.0, 5.0), (99.0, 80.0)];
        assert_eq!(frontier(&entrants), [true, true, false, false, true]);
    }
}
