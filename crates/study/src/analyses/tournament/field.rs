//! One round robin: who clearly beats whom, who is dominated, and which wins go round in a circle.

use std::collections::{BTreeSet, VecDeque};

use quintain_results::Estimate;

use super::ratings::LEVEL;
use crate::statistics::noise::stretch_for;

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
    ///
    /// To call a build useless is the graver mistake, so one matchup beyond its own 95% interval saves it.
    pub(super) fn dominates(&self, one: usize, other: usize) -> bool {
        let mut against = self.scores[one].iter().zip(&self.scores[other]);
        self.beats(one, other) && against.all(|(mine, theirs)| theirs.less(*mine).low <= ROUNDING)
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

/// For each `(cost, rating)`, whether it is clearly stronger than the cheaper ones on the frontier, and not
/// clearly weaker than any at its own cost. So luck does not put a dearer double of a build there.
pub(super) fn frontier(offers: &[(f64, Estimate)]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..offers.len()).collect();
    order.sort_by(|&one, &other| {
        let [(cost, rating), (other_cost, other_rating)] = [offers[one], offers[other]];
        cost.total_cmp(&other_cost).then(other_rating.value.total_cmp(&rating.value))
    });
    let (mut on_frontier, mut best) = (vec![false; offers.len()], None::<(f64, Estimate)>);
    for entrant in order {
        let (cost, rating) = offers[entrant];
        // Ratings average 0, so one entrant's luck is partly another's: their margins add up in full.
        if best.is_none_or(|(_, best)| rating.low - best.high > LEVEL) {
            best = Some((cost, rating));
        }
        on_frontier[entrant] =
            best.is_some_and(|(price, best)| price == cost && best.low - rating.high <= LEVEL);
    }
    on_frontier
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
        let entrants = [(0.0, -90.0), (10.0, 5.0), (10.0, 0.0), (30.0, 5.0), (40.0, 6.0), (99.0, 80.0)];
        let within = |noise: f64| {
            frontier(
                &entrants
                    .map(|(cost, value)| (cost, Estimate { value, low: value - noise, high: value + noise })),
            )
        };
        assert_eq!(within(0.0), [true, true, false, false, true, true]);
        assert_eq!(within(3.0), [true, true, true, false, false, true]);
    }
}
