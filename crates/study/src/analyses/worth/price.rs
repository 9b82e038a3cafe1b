//! How many points of one stat give a certain win rate, read off the curve of that stat itself.
//!
//! Dividing by the gain of one point would be wrong: the curve bends, and often climbs in steps.

use std::collections::BTreeMap;

/// A price of more points than this is no price at all.
const FURTHEST: i64 = 1 << 12;
const ROUNDING: f64 = 1e-12;

/// Between two whole numbers of points: `whole`, and `part` of the way to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    pub(super) whole: i64,
    pub(super) part: f64,
}

impl Price {
    pub(super) fn points(self) -> f64 {
        self.whole as f64 + self.part
    }
}

pub(super) struct Curve<F> {
    /// The win rate with so many points added. `None` if the rules cannot play that.
    play: F,
    base: f64,
    /// By how much two win rates may differ through luck.
    noise: f64,
    known: BTreeMap<i64, Option<f64>>,
}

impl<E, F: FnMut(i64) -> Result<Option<f64>, E>> Curve<F> {
    pub(super) fn new(base: f64, noise: f64, play: F) -> Self {
        Self { play, base, noise, known: BTreeMap::from([(0, Some(base))]) }
    }

    /// The fewest points, up or down, that move the win rate to `target`. `None` if no number does.
    pub(super) fn price(&mut self, target: f64) -> Result<Option<Price>, E> {
        let wanted = target - self.base;
        if wanted.abs() <= ROUNDING {
            return Ok(Some(Price { whole: 0, part: 0.0 }));
        }
        let Some(rises) = self.rises()? else { return Ok(None) };
        let towards = if rises == (wanted > 0.0) { 1 } else { -1 };
        let is_there = |rate: f64| (rate - target) * wanted.signum() >= -ROUNDING;
        let (mut short, mut short_rate, mut past) = (0, self.base, towards);
        let mut past_rate = loop {
            match self.at(past)? {
                Some(rate) if is_there(rate) => break rate,
                Some(rate) if past.abs() < FURTHEST => (short, short_rate, past) = (past, rate, past * 2),
                _ => return Ok(None),
            }
        };
        while short.abs_diff(past) > 1 {
            let middle = short.midpoint(past);
            match self.at(middle)? {
                Some(rate) if is_there(rate) => (past, past_rate) = (middle, rate),
                Some(rate) => (short, short_rate) = (middle, rate),
                None => return Ok(None),
            }
        }
        let along = ((target - short_rate) / (past_rate - short_rate)).clamp(0.0, 1.0);
        Ok(Some(Price { whole: short.min(past), part: if towards > 0 { along } else { 1.0 - along } }))
    }

    /// Whether more of the stat wins more. `None` if no amount makes a clear difference.
    fn rises(&mut self) -> Result<Option<bool>, E> {
        for points in (0..=FURTHEST.ilog2()).flat_map(|doublings| [1 << doublings, -1 << doublings]) {
            let gain = self.at(points)?.map_or(0.0, |rate| rate - self.base);
            if gain.abs() > self.noise + ROUNDING {
                return Ok(Some((gain > 0.0) == (points > 0)));
            }
        }
        Ok(None)
    }

    fn at(&mut self, points: i64) -> Result<Option<f64>, E> {
        if !self.known.contains_key(&points) {
            let rate = (self.play)(points)?;
            self.known.insert(points, rate);
        }
        Ok(self.known[&points])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn price(target: f64, rate: impl Fn(f64) -> f64) -> Option<f64> {
        let mut curve = Curve::new(rate(0.0), 0.0, |points| Ok::<_, ()>(Some(rate(points as f64))));
        curve.price(target).unwrap().map(|price| (price.points() * 1e6).round() / 1e6)
    }

    #[test]
    fn a_straight_line_gives_the_ratio_of_the_gains_whichever_way_it_slopes() {
        assert_eq!(price(0.534, |points| 0.5 + 0.01 * points), Some(3.4));
        assert_eq!(price(0.387, |points| 0.5 + 0.01 * points), Some(-11.3));
        assert_eq!(price(0.534, |points| 0.5 - 0.01 * points), Some(-3.4));
    }

    #[test]
    fn a_staircase_is_priced_at_the_step_and_a_ceiling_has_no_price() {
        assert_eq!(price(0.55, |points| 0.5 + 0.1 * (points / 5.0).floor()), Some(4.5));
        assert_eq!(price(0.9, |points| (0.5 + 0.01 * points).min(0.8)), None);
        assert_eq!(price(0.9, |_| 0.5), None);
    }
}
