//! Finds the point of a grid at which a noisy score is highest, spending few fights on those plainly lower.
//!
//! Points race: each round doubles the fights of those still in the running. A small grid races whole. In a
//! large one a scattered sample races, and the best few then climb by ever shorter steps.

use std::collections::{BTreeMap, BTreeSet};

use quintain_results::Estimate;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::search::{CAUTION, FEWEST, ROUNDING, Trial};

/// The most points that race all at once.
const FIELD: usize = 500;
/// The most points that are listed to find those within the budget.
const LISTED: u64 = 100_000;
const SAMPLED: usize = 120;
const CLIMBERS: usize = 3;
/// However close a race is, no more than so many get every fight.
const FINALISTS: usize = 6;
const MOST_STEPS: usize = 100;

/// For each number that is varied, a place along its range.
pub(super) type Point = Vec<u64>;

pub(super) struct Summit {
    pub(super) point: Point,
    /// The points that are too close to call, itself among them.
    pub(super) rivals: Vec<Point>,
    pub(super) tried_all: bool,
}

pub(super) struct Climb<P, C> {
    /// Gives the score at a point, over at least so many fights.
    play: P,
    /// `None` for a point that is over the budget. Of two that score alike, the cheaper wins.
    cost: C,
    /// The last place of each range.
    last: Point,
    fights: u64,
    pub(super) trials: BTreeMap<Point, Trial>,
}

impl<E, P: FnMut(&Point, u64) -> Result<Trial, E>, C: Fn(&Point) -> Option<f64>> Climb<P, C> {
    pub(super) fn new(last: Point, fights: u64, cost: C, play: P) -> Self {
        Self { play, cost, last, fights, trials: BTreeMap::new() }
    }

    /// `None` if no point that it tried is within the budget and has a score.
    pub(super) fn run(&mut self) -> Result<Option<Summit>, E> {
        let listed = self.list();
        let tried_all = listed.as_ref().is_some_and(|points| points.len() <= FIELD);
        let ranked = if tried_all {
            self.race(listed.unwrap_or_default())?
        } else {
            let starts = self.race(self.sample(listed))?;
            let tops =
                starts.into_iter().take(CLIMBERS).map(|start| self.climb(start)).collect::<Result<_, E>>()?;
            self.race(tops)?
        };
        Ok(ranked.into_iter().next().map(|point| {
            let rivals =
                self.trials.keys().filter(|other| !self.is_beaten(other, &point, 1.0)).cloned().collect();
            Summit { point, rivals, tried_all }
        }))
    }

    /// Every point within the budget, unless the grid is too large to go through.
    fn list(&self) -> Option<Vec<Point>> {
        let size = self.last.iter().try_fold(1_u64, |size, last| size.checked_mul(last + 1))?;
        let point = |mut index: u64| {
            let place = |last: &u64| {
                let place = index % (last + 1);
                index /= last + 1;
                place
            };
            self.last.iter().map(place).collect()
        };
        (size <= LISTED).then(|| (0..size).map(point).filter(|point| self.is_allowed(point)).collect())
    }

    /// The same points on every machine, within the budget.
    fn sample(&self, listed: Option<Vec<Point>>) -> Vec<Point> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let corners = [vec![0; self.last.len()], self.last.clone()];
        let mut points: BTreeSet<Point> =
            corners.iter().filter(|corner| self.is_allowed(corner)).cloned().collect();
        let known = points.first().cloned();
        for _ in 0..if known.is_some() { 10 * SAMPLED } else { LISTED as usize } {
            let point = match &listed {
                Some(listed) => listed[rng.random_range(0..listed.len() as u64) as usize].clone(),
                None => self.last.iter().map(|&last| rng.random_range(0..=last)).collect(),
            };
            match &known {
                _ if points.len() == SAMPLED => break,
                _ if self.is_allowed(&point) => drop(points.insert(point)),
                Some(known) => drop(points.insert(self.furthest(known, &point))),
                None => {}
            }
        }
        points.into_iter().collect()
    }

    /// Moves to the best neighbour until none is better, and then looks nearer.
    fn climb(&mut self, mut point: Point) -> Result<Point, E> {
        let mut divisor = 4;
        for _ in 0..MOST_STEPS {
            let strides: Point = self.last.iter().map(|last| (last / divisor).max(1)).collect();
            let best = self.race(self.neighbours(&point, &strides))?.into_iter().next();
            self.trial(&point, self.fights)?;
            match best.filter(|best| self.order(best, &point).is_lt()) {
                Some(better) => point = better,
                None if strides.iter().all(|&stride| stride == 1) => break,
                None => divisor *= 2,
            }
        }
        Ok(point)
    }

    /// A stride in one number or in two. Along a budget, the second is the one that pays, or takes up the change.
    fn neighbours(&self, point: &Point, strides: &Point) -> Vec<Point> {
        let moved = |point: &Point, number: usize, upwards: bool, by: u64| {
            let mut moved = point.clone();
            moved[number] = if upwards {
                (moved[number] + by).min(self.last[number])
            } else {
                moved[number].saturating_sub(by)
            };
            moved
        };
        let ways = || (0..point.len()).flat_map(|number| [(number, false), (number, true)]);
        let mut points = BTreeSet::new();
        for (first, upwards) in ways() {
            let near = moved(point, first, upwards, strides[first]);
            for (second, upwards) in ways().filter(|&(second, _)| second != first) {
                let far = moved(&near, second, upwards, self.last[second]);
                match (self.is_allowed(&near), self.is_allowed(&far)) {
                    (true, false) => points.insert(self.furthest(&near, &far)),
                    (false, true) => points.insert(self.furthest(&far, &near)),
                    _ => false,
                };
                points.insert(moved(&near, second, upwards, strides[second]));
            }
            points.insert(near);
        }
        points.into_iter().chain([point.clone()]).filter(|point| self.is_allowed(point)).collect()
    }

    /// The last point within the budget on the line from one that is to one that is not.
    fn furthest(&self, within: &Point, beyond: &Point) -> Point {
        let steps = within.iter().zip(beyond).map(|(from, to)| from.abs_diff(*to)).max().unwrap_or(1).max(1);
        let along = |step: u64| -> Point {
            within.iter().zip(beyond).map(|(from, to)| (from * (steps - step) + to * step) / steps).collect()
        };
        let (mut low, mut high) = (0, steps);
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if self.is_allowed(&along(middle)) { &mut low } else { &mut high } = middle;
        }
        along(low)
    }

    /// Gives those that lasted to the end, the best first.
    fn race(&mut self, mut points: Vec<Point>) -> Result<Vec<Point>, E> {
        let mut fights = (self.fights / 64).max(FEWEST).min(self.fights);
        points.sort();
        points.dedup();
        loop {
            points.iter().try_for_each(|point| self.trial(point, fights))?;
            points.retain(|point| self.trials[point].metric.is_some());
            points.sort_by(|one, other| self.order(one, other));
            if points.iter().all(|point| self.trials[point].fights >= self.fights) {
                return Ok(points);
            }
            fights = (fights * 2).min(self.fights);
            let leader = points[0].clone();
            points.truncate(points.len().div_ceil(2).max(FINALISTS));
            points.retain(|point| !self.is_beaten(point, &leader, CAUTION));
        }
    }

    fn trial(&mut self, point: &Point, fights: u64) -> Result<(), E> {
        if self.trials.get(point).is_none_or(|trial| trial.fights < fights) {
            let trial = (self.play)(point, fights)?;
            self.trials.insert(point.clone(), trial);
        }
        Ok(())
    }

    fn order(&self, one: &Point, other: &Point) -> std::cmp::Ordering {
        let score = |point| {
            self.trials[point].metric.map_or(f64::NEG_INFINITY, |score| (score.value / ROUNDING).round())
        };
        let cost = |point| (self.cost)(point).unwrap_or(f64::INFINITY);
        score(other)
            .total_cmp(&score(one))
            .then_with(|| cost(one).total_cmp(&cost(other)))
            .then(one.cmp(other))
    }

    fn is_beaten(&self, point: &Point, by: &Point, caution: f64) -> bool {
        let score = |point| self.trials[point].metric.map(|score: Estimate| score.stretched(caution));
        score(by).zip(score(point)).is_none_or(|(best, own)| best.less(own).low > ROUNDING)
    }

    fn is_allowed(&self, point: &Point) -> bool {
        (self.cost)(point).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summit(
        last: &[u64],
        cost: impl Fn(&Point) -> Option<f64>,
        score: impl Fn(&Point) -> f64,
    ) -> (Point, usize) {
        let play =
            |point: &Point, _| Ok::<_, ()>(Trial { metric: Some(Estimate::exact(score(point))), fights: 1 });
        let mut climb = Climb::new(last.into(), 1, cost, play);
        (climb.run().unwrap().expect("a summit").point, climb.trials.len())
    }

    #[test]
    fn a_ridge_in_a_grid_of_a_million_million_points_is_followed_to_its_top() {
        let off = |point: &Point, number: usize, top: f64| point[number] as f64 - top;
        let score = |point: &Point| {
            let [x, y, z] = [off(point, 0, 700.0), off(point, 1, 4321.0), off(point, 2, 17.0)];
            -(x * x + 4.0 * (x - y) * (x - y) + z * z)
        };
        let (top, tried) = summit(&[9_999; 3], |_| Some(0.0), score);
        assert_eq!(top, [700, 4321, 17]);
        assert!(tried < 3_000, "{tried}");
    }

    /// A product of powers is highest where each factor gets the budget in proportion to its power.
    #[test]
    fn a_budget_is_spent_where_a_closed_form_says() {
        let (prices, powers) = ([1, 2, 5, 1, 3], [1.0, 2.0, 3.0, 1.0, 3.0]);
        let cost = |point: &Point| {
            Some(point.iter().zip(prices).map(|(n, price)| n * price).sum::<u64>() as f64)
                .filter(|&cost| cost <= 100.0)
        };
        let score = |point: &Point| {
            point.iter().zip(powers).map(|(&n, power)| (n as f64 / 10.0).powf(power)).product()
        };
        assert_eq!(summit(&[50; 5], cost, score).0, [10, 10, 6, 10, 10]);
    }
}
