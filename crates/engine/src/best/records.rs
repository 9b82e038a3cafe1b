//! Watches fights, and notes each choice with its signs and with what every option would have cost.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Policy;
use super::player::{PRACTICE, rounds};
use super::signs::{self, Sign};
use crate::ir::{ChoiceId, Plan, Situation, each_option};
use crate::{FightResult, Side, Stop, Watch};

/// The most fights that are watched, and the choices or rounds after which no more are begun.
const FIGHTS: usize = 20_000;
const CHOICES: usize = 300_000;
const ROUNDS: u64 = 2_000_000;

/// One squad's tactic: the squad, and the first of the plan's choices that are written in that place.
pub(super) type Subject = (usize, ChoiceId);

/// One choice that was made.
pub(super) struct Record {
    pub signs: Vec<f64>,
    pub taken: i64,
    /// Each option that was open, and by how much it was worse than the best. That is 0 where it is not known.
    pub regrets: Vec<(i64, f32)>,
}

type Records = BTreeMap<Subject, Vec<Record>>;

pub(super) struct Watcher<'a> {
    pub policy: &'a Policy,
    pub signs: [Vec<Sign>; 2],
    /// For each choice, the first that is written in the same place.
    firsts: Vec<ChoiceId>,
    pub watch: &'a Watch<'a>,
}

/// Gives the option to take in place of the best, for a subject's choice.
pub(super) type Override<'a> = dyn Fn(&Situation) -> Option<u32> + Sync + 'a;

impl<'a> Watcher<'a> {
    pub(super) fn new(setup: &crate::Setup, policy: &'a Policy, watch: &'a Watch<'a>) -> Self {
        let plan = policy.player.plan();
        let place = |number: usize| {
            let choice = &plan.choices[number];
            (&choice.name, std::sync::Arc::as_ptr(&choice.at.source), &choice.at.range)
        };
        let first = |number| {
            ChoiceId::new((0..number).find(|&earlier| place(earlier) == place(number)).unwrap_or(number))
        };
        let signs = [Side::A, Side::B].map(|side| signs::signs(setup, plan, side));
        Self { policy, signs, firsts: (0..plan.choices.len()).map(first).collect(), watch }
    }

    pub(super) fn plan(&self) -> &'a Plan {
        self.policy.player.plan()
    }

    fn subject(&self, situation: &Situation) -> Subject {
        (self.plan().roster.squad_of(situation.who()), self.firsts[situation.choice])
    }

    /// Best play, but for one tactic.
    pub(super) fn pick(&self, situation: &Situation, instead: Option<(Subject, &Override)>) -> Option<u32> {
        match instead {
            Some((subject, other)) if subject == self.subject(situation) => other(situation),
            _ => self.policy.pick(situation),
        }
    }

    pub(super) fn records(
        &self,
        instead: Option<(Subject, &Override)>,
    ) -> Result<(Records, Vec<FightResult>), Stop> {
        let (records, player) = (RefCell::new(BTreeMap::<_, Vec<_>>::new()), &self.policy.player);
        let chooser = |situation: &Situation| {
            let (taken, sign) = (self.pick(situation, instead)?, player.sign(situation.side()) as f32);
            // One fight that is drawn out must not fill the memory.
            if situation.count.1 as usize >= CHOICES {
                return Some(taken);
            }
            let worths = self.policy.worths(situation).unwrap_or_default();
            let best = worths.iter().fold(f32::NEG_INFINITY, |best, worth| best.max(sign * worth));
            let regret = |(rank, place)| {
                (situation.option(place), worths.get(rank).map_or(0.0, |worth: &f32| best - sign * worth))
            };
            records.borrow_mut().entry(self.subject(situation)).or_default().push(Record {
                signs: signs::read(&self.signs[situation.side() as usize], situation).collect(),
                taken: situation.option(taken),
                regrets: each_option(situation.options()).enumerate().map(regret).collect(),
            });
            Some(taken)
        };
        let (mut fights, mut played) = (Vec::new(), 0);
        while fights.len() < FIGHTS
            && played < ROUNDS
            && records.borrow().values().map(Vec::len).sum::<usize>() < CHOICES
        {
            let first = PRACTICE + fights.len() as u64;
            let more = player.play_once(2, first..first + 4, &chooser, self.watch)?;
            played += rounds(&more);
            fights.extend(more);
        }
        Ok((records.into_inner(), fights))
    }
}

/// The highest value of each of at most so many classes, which are about equally full unless each has one value.
pub(super) fn classes(records: &[&Record], sign: usize, most: usize) -> Vec<f64> {
    let mut values: Vec<_> = records.iter().map(|record| record.signs[sign]).collect();
    values.sort_unstable_by(f64::total_cmp);
    let mut tops = values.clone();
    tops.dedup();
    if tops.len() > most {
        tops = (1..=most).map(|class| values[class * values.len() / most - 1]).collect();
    }
    // A player is given round figures.
    let rounded = |top: f64| if top.fract() == 0.0 { top } else { (top * 1e3 - 1e-6).ceil() / 1e3 };
    tops.iter_mut().for_each(|top| *top = rounded(*top));
    tops.dedup();
    tops
}

/// With the tolerance that the rules compare by.
pub(super) fn is_above(value: f64, top: f64) -> bool {
    value > top + quintain_dice::TOLERANCE
}

pub(super) fn class_of(tops: &[f64], value: f64) -> usize {
    tops.partition_point(|&top| is_above(value, top)).min(tops.len() - 1)
}
