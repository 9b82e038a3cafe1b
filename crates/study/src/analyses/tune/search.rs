//! Finds where a noisy curve meets a target, spending few fights on values that are plainly wrong.
//!
//! It scans the range coarsely, bisects the first crossing, and plays in full only the values beside it.
//! Values are numbered from 0 along the range.

use std::collections::BTreeMap;

use quintain_results::Estimate;

/// The scan looks at the range's ends and this many stretches between them.
const STRETCHES: u64 = 12;
/// A search makes dozens of calls and one wrong turn loses it, so each must clear 3.5 standard errors.
pub(super) const CAUTION: f64 = 1.8;
/// Half a standard error, as a share of the 95% interval.
const NEAR: f64 = 0.25;
/// Fewer fights than this give an interval too rough to steer by.
pub(super) const FEWEST: u64 = 256;
pub(super) const ROUNDING: f64 = 1e-9;

/// The metric at one value. It is `None` where it is undefined, and then the value is passed over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub(super) metric: Option<Estimate>,
    /// The fights asked for. An exact answer counts as all of them.
    pub(super) fights: u64,
}

#[derive(Debug)]
pub(super) struct Found {
    pub(super) nearest: u64,
    /// The values that may truly be the nearest.
    pub(super) between: (u64, u64),
    pub(super) reached: bool,
    pub(super) monotonic: bool,
}

pub(super) struct Search<F> {
    /// Gives the metric at a value, over at least so many fights.
    play: F,
    last: u64,
    target: f64,
    fights: u64,
    trials: BTreeMap<u64, Trial>,
}

impl<E, F: FnMut(u64, u64) -> Result<Trial, E>> Search<F> {
    pub(super) fn new(last: u64, target: f64, fights: u64, play: F) -> Self {
        Self { play, last, target, fights, trials: BTreeMap::new() }
    }

    /// `None` if the metric is undefined wherever it looked.
    pub(super) fn run(&mut self) -> Result<Option<Found>, E> {
        for stretch in 0..=STRETCHES {
            self.trial(self.last * stretch / STRETCHES, (self.fights / 32).max(FEWEST))?;
        }
        // Each pass adds a value or fights to one, and each can change which values are next to the target.
        let nearest = loop {
            let before = self.effort();
            let Some(nearest) = self.close_in()? else { return Ok(None) };
            if self.effort() == before {
                break nearest;
            }
        };
        let between = self.plausible(nearest)?;
        let hit = self.metric(nearest).is_some_and(|metric| metric.covers(self.target))
            || self.miss(nearest).abs() < ROUNDING;
        Ok(Some(Found {
            nearest,
            between,
            reached: hit || self.crossing().is_some(),
            monotonic: self.monotonic(),
        }))
    }

    /// Takes one step towards the target, and gives the best value so far.
    fn close_in(&mut self) -> Result<Option<u64>, E> {
        let closer = |one: &u64, other: &u64| self.miss(*one).abs().total_cmp(&self.miss(*other).abs());
        if let Some((left, right)) = self.crossing() {
            let best = std::cmp::min_by(left, right, closer);
            self.settle(left)?;
            self.settle(right)?;
            // Once both are well within the noise of the target, no value between them would be any truer.
            let is_off =
                |value| self.metric(value).is_none_or(|metric| !metric.stretched(NEAR).covers(self.target));
            if !((is_off(left) || is_off(right)) && self.split(left, right)?) {
                self.trial(left, self.fights)?;
                self.trial(right, self.fights)?;
            }
            return Ok(Some(best));
        }
        let Some(best) = self.defined().map(|(value, _)| value).min_by(closer) else { return Ok(None) };
        // The curve may still touch the target at a peak between the values tried.
        let left = self.trials.range(..best).next_back().map_or(best, |(&value, _)| value);
        let right = self.trials.range(best + 1..).next().map_or(best, |(&value, _)| value);
        if self.is_peak(best) {
            self.split(left, best)?;
            self.split(best, right)?;
        }
        self.settle(best)?;
        // Along a level stretch noise would make each value the best in turn, so one in full is enough.
        let in_full =
            self.defined().map(|(value, _)| value).filter(|value| self.trials[value].fights >= self.fights);
        let level = in_full
            .filter(|&value| !self.differ(value, best))
            .min_by(|one, other| self.miss(*one).abs().total_cmp(&self.miss(*other).abs()));
        let best = level.unwrap_or(best);
        self.trial(best, self.fights)?;
        Ok(Some(best))
    }

    /// Whether the values tried on either side leave room for the curve to rise further between them.
    fn is_peak(&self, best: u64) -> bool {
        let beside = [self.trials.range(..best).next_back(), self.trials.range(best + 1..).next()];
        beside.into_iter().flatten().any(|(&value, _)| self.differ(value, best))
    }

    /// Tries an untried value near the middle, if there is one.
    fn split(&mut self, left: u64, right: u64) -> Result<bool, E> {
        let tried: Vec<u64> = self.trials.range(left..=right).map(|(&value, _)| value).collect();
        // Values where the metric is undefined may lie between: a few tries settle that there is no other.
        let gap = tried.windows(2).max_by_key(|gap| gap[1] - gap[0]).filter(|gap| gap[1] - gap[0] > 1);
        let Some(gap) = gap.filter(|_| tried.len() < 32) else { return Ok(false) };
        self.trial(gap[0].midpoint(gap[1]), (self.fights / 32).max(FEWEST))?;
        Ok(true)
    }

    /// The first two neighbours among the values tried that have the target between them.
    fn crossing(&self) -> Option<(u64, u64)> {
        let above: Vec<(u64, bool)> =
            self.defined().map(|(value, metric)| (value, metric.value >= self.target)).collect();
        above.windows(2).find(|pair| pair[0].1 != pair[1].1).map(|pair| (pair[0].0, pair[1].0))
    }

    /// The values to which the crossing could round, given the noise and the slope of the curve there.
    fn plausible(&mut self, nearest: u64) -> Result<(u64, u64), E> {
        let noise = self.metric(nearest).map_or(0.0, Estimate::half_width);
        let (mut low, mut high) = (nearest, nearest);
        if noise == 0.0 {
            return Ok((low, high));
        }
        let Some((left, right)) = self.crossing() else {
            // Out of reach: any value that does as well as the best may be the best.
            let level = self.defined().map(|(value, _)| value).filter(|&value| !self.differ(value, nearest));
            return Ok(level.fold((low, high), |(low, high), value| (low.min(value), high.max(value))));
        };
        let rising = self.miss(right) > self.miss(left);
        let ends = [self.edge(left, false, rising)?, self.edge(right, true, rising)?];
        for end in ends {
            (low, high) = (low.min(end), high.max(end));
        }
        Ok((low, high))
    }

    /// Walks outwards from one side of the crossing to where the target leaves the 95% band.
    fn edge(&mut self, start: u64, upwards: bool, rising: bool) -> Result<u64, E> {
        let target = self.target;
        // How far the whole band is past the target. It grows along the walk.
        let past =
            |metric: Estimate| if upwards == rising { metric.low - target } else { target - metric.high };
        let inner = match upwards {
            true => self.defined().filter(|&(value, _)| value < start).last(),
            false => self.defined().find(|&(value, _)| value > start),
        };
        let Some((mut inside, mut inner_metric)) = inner else { return Ok(start) };
        let (mut value, mut stride) = (start, start.abs_diff(inside));
        loop {
            let Some(metric) = self.trial(value, self.fights)? else { return Ok(inside) };
            if past(metric) > 0.0 {
                let share = (past(inner_metric) / (past(inner_metric) - past(metric))).clamp(0.0, 1.0);
                return Ok((inside as f64 + share * (value as f64 - inside as f64)).round() as u64);
            }
            let next = if upwards { (value + stride).min(self.last) } else { value.saturating_sub(stride) };
            if next == value {
                return Ok(value);
            }
            (inside, inner_metric, value, stride) = (value, metric, next, stride * 2);
        }
    }

    /// False if the curve clearly rises somewhere and clearly falls somewhere else.
    fn monotonic(&self) -> bool {
        let (mut floor, mut ceiling) = (f64::NEG_INFINITY, f64::INFINITY);
        let (mut rises, mut falls) = (false, false);
        for (_, metric) in self.defined() {
            let Estimate { low, high, .. } = metric.stretched(CAUTION);
            rises |= low > ceiling + ROUNDING;
            falls |= high < floor - ROUNDING;
            (floor, ceiling) = (floor.max(low), ceiling.min(high));
        }
        !(rises && falls)
    }

    /// Plays a value until it is clear which side of the target it lies, or until it has had every fight.
    fn settle(&mut self, value: u64) -> Result<(), E> {
        while !self.is_clear(value) && self.trials[&value].fights < self.fights {
            self.trial(value, self.trials[&value].fights * 2)?;
        }
        Ok(())
    }

    fn trial(&mut self, value: u64, fights: u64) -> Result<Option<Estimate>, E> {
        let fights = fights.min(self.fights);
        if self.trials.get(&value).is_none_or(|trial| trial.fights < fights) {
            let trial = (self.play)(value, fights)?;
            self.trials.insert(value, trial);
        }
        Ok(self.metric(value))
    }

    fn is_clear(&self, value: u64) -> bool {
        self.metric(value).is_none_or(|metric| !metric.stretched(CAUTION).covers(self.target))
    }

    fn differ(&self, one: u64, other: u64) -> bool {
        self.metric(one).zip(self.metric(other)).is_none_or(|(one, other)| {
            (one.value - other.value).abs() > one.half_width() + other.half_width() + ROUNDING
        })
    }

    fn metric(&self, value: u64) -> Option<Estimate> {
        self.trials[&value].metric
    }

    fn miss(&self, value: u64) -> f64 {
        self.metric(value).map_or(f64::INFINITY, |metric| metric.value - self.target)
    }

    fn defined(&self) -> impl Iterator<Item = (u64, Estimate)> {
        self.trials.iter().filter_map(|(&value, trial)| Some((value, trial.metric?)))
    }

    fn effort(&self) -> u128 {
        self.trials.values().map(|trial| u128::from(trial.fights)).sum()
    }
}
