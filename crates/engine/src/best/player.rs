//! Plays fights for nothing but the goals, with any way of choosing.

use std::cell::RefCell;
use std::ops::Range;

use crate::backend::{Batch, Results};
use crate::dice::Path;
use crate::ir::{Chooser, Plan, Situation, each_option};
use crate::ways::{Way, Ways};
use crate::{FightResult, Goal, Side, Stop, Watch};

/// No run reaches the fights from this number on, so nothing is measured on the fights that it was found with.
pub(super) const PRACTICE: u64 = 1 << 62;

pub(super) struct Player {
    ways: Ways,
    /// For each side that has a goal, its place among the gauges. Then 1 if more of it is better, or else -1.
    aims: [(Option<usize>, f64); 2],
}

/// Luck for a choice, apart from that of the dice.
pub(super) fn luck(situation: &Situation) -> u32 {
    Path::default().then(situation.count.0).then(situation.count.1.into()).salt().0[0]
}

pub(crate) fn at_random(situation: &Situation) -> Option<u32> {
    let rank = (u64::from(luck(situation)) * u64::from(situation.options().count_ones())) >> 32;
    each_option(situation.options()).nth(rank as usize)
}

/// The rounds of some fights, with one more for the start of each.
pub(super) fn rounds(fights: &[FightResult]) -> u64 {
    fights.iter().map(|fight| u64::from(fight.ending.rounds) + 1).sum()
}

impl Player {
    pub(super) fn new(plan: Plan, goals: &[Option<Goal>; 2]) -> Self {
        let place = |side: usize| goals[..side].iter().flatten().count();
        let aims = [0, 1]
            .map(|side| goals[side].as_ref().map_or((None, 1.0), |goal| (Some(place(side)), goal.sign())));
        Self { ways: Ways::new(plan), aims }
    }

    pub(super) fn plan(&self) -> &Plan {
        &self.ways.plan
    }

    /// What a fight came to for a side: its goal, or else its score.
    pub(super) fn goal(&self, side: Side, fight: &FightResult) -> f64 {
        match (self.aims[side as usize].0, side) {
            (Some(gauge), _) => fight.gauges[gauge].unwrap_or(0.0),
            (None, Side::A) => fight.ending.outcome.score(),
            (None, Side::B) => 1.0 - fight.ending.outcome.score(),
        }
    }

    pub(super) fn sign(&self, side: Side) -> f64 {
        self.aims[side as usize].1
    }

    /// The middle of what a side's goal comes to, and how far it strays from that.
    pub(super) fn spread(&self, side: Side, fights: &[FightResult]) -> (f64, f64) {
        if self.aims[side as usize].0.is_none() {
            return (0.5, 0.5);
        }
        let (goals, count) = (fights.iter().map(|fight| self.goal(side, fight)), fights.len().max(1) as f64);
        let mean = goals.clone().sum::<f64>() / count;
        let deviation = (goals.map(|goal| (goal - mean) * (goal - mean)).sum::<f64>() / count).sqrt();
        (mean, Some(deviation.max(mean.abs() / 10.0)).filter(|&spread| spread > 0.0).unwrap_or(1.0))
    }

    /// As [`Self::play`], for a chooser that takes notes.
    pub(super) fn play_once(
        &self,
        seed: u64,
        fights: Range<u64>,
        chooser: &Chooser,
        watch: &Watch,
    ) -> Result<Vec<FightResult>, Stop> {
        // Native code may give up part of the way and start again. The chooser is not asked what it has answered.
        let answers = RefCell::new(Vec::<((u64, u32), u32)>::new());
        let once = |situation: &Situation| {
            let mut answers = answers.borrow_mut();
            if answers.last().is_some_and(|&(last, _)| situation.count <= last) {
                return Some(answers[answers.partition_point(|&(count, _)| count < situation.count)].1);
            }
            chooser(situation).inspect(|&answer| answers.push((situation.count, answer)))
        };
        self.play(seed, fights, &once, watch)
    }

    /// In order, on this thread. The fights' numbers share their upper 32 bits.
    pub(super) fn play(
        &self,
        seed: u64,
        fights: Range<u64>,
        chooser: &Chooser,
        watch: &Watch,
    ) -> Result<Vec<FightResult>, Stop> {
        let batch = Batch { plan: self.plan(), seed, fights, watch, chooser };
        let played =
            self.ways.play(&batch, &Results::Each(Vec::new()), || Ok(self.ways.first_from(Way::Native)))?;
        if watch(0) { Ok(played.into_each()) } else { Err(Stop::Interrupted) }
    }
}
