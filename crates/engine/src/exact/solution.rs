//! A solved game: the best option in every situation at every time, and what each option is worth.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::states::Fingerprint;
use crate::Side;
use crate::ir::{Kind, Situation, each_option};

/// How many worths are kept in all, for the earliest rounds in which they differ by more than this.
const KEPT_WORTHS: usize = 8_000_000;
const VISIBLE: f32 = 1e-5;

/// The situations that a game has, each with a number.
#[derive(Default)]
pub(super) struct Situations {
    numbers: FxHashMap<[u32; 3], u32>,
    /// Who chooses in each, and where its options end among those of them all.
    all: Vec<(Side, u32)>,
}

/// A solution, as it is made from the last round back.
pub(super) struct Draft {
    solution: Solution,
    worths: Vec<f32>,
}

pub(crate) struct Solution {
    situations: Situations,
    /// The best option at the start, by its rank among those that are open.
    ranks: Vec<u8>,
    /// A situation, a time, and the option that is best after it. They are in order.
    changes: Vec<(u32, u32, u8)>,
    /// For each situation, where its changes start.
    first_changes: Vec<u32>,
    /// Those of every option, each with the last time for which they hold. The earliest are first.
    worths: VecDeque<(u32, Vec<f32>)>,
}

fn key(situation: &Situation) -> [u32; 3] {
    let mut print = Fingerprint::EMPTY.with(situation.choice.index() as i64);
    let kinds = &situation.plan.choices[situation.choice].kinds;
    for (place, &value) in situation.view.iter().enumerate() {
        print = print.with(match kinds.get(place.wrapping_sub(3)) {
            Some(Kind::Hand) => BuildHasherDefault::<DefaultHasher>::new()
                .hash_one(situation.hands.decode(Kind::Hand, value)) as i64,
            _ => value,
        });
    }
    print.key()
}

impl Situations {
    pub(super) fn add(&mut self, situation: &Situation) -> u32 {
        *self.numbers.entry(key(situation)).or_insert_with(|| {
            let before = self.all.last().map_or(0, |&(_, end)| end);
            self.all.push((situation.side(), before + situation.options().count_ones()));
            self.all.len() as u32 - 1
        })
    }

    fn options(&self, number: u32) -> Range<usize> {
        let before = number.checked_sub(1).map_or(0, |before| self.all[before as usize].1);
        before as usize..self.all[number as usize].1 as usize
    }
}

impl Draft {
    pub(super) fn new(situations: Situations) -> Self {
        let (ranks, options) =
            (vec![0; situations.all.len()], situations.all.last().map_or(0, |&(_, end)| end));
        let (changes, first_changes, worths) = Default::default();
        let solution = Solution { situations, ranks, changes, first_changes, worths };
        Self { solution, worths: vec![0.0; options as usize] }
    }

    /// Who chooses, the option that is best so far, and where the worths of the options go.
    pub(super) fn open(&mut self, situation: u32) -> (Side, usize, &mut [f32]) {
        let Solution { situations, ranks, .. } = &self.solution;
        let side = situations.all[situation as usize].0;
        (side, ranks[situation as usize].into(), &mut self.worths[situations.options(situation)])
    }

    /// From this time back, another option is best.
    pub(super) fn change(&mut self, situation: u32, time: u32, rank: usize) {
        let later = std::mem::replace(&mut self.solution.ranks[situation as usize], rank as u8);
        self.solution.changes.push((situation, time, later));
    }

    /// Gives the work that it took.
    pub(super) fn keep_worths(&mut self, time: u32) -> u64 {
        let (kept, now) = (&mut self.solution.worths, &self.worths);
        let differs = |(old, new): (&f32, &f32)| (old - new).abs() > VISIBLE * new.abs().max(1.0);
        if kept.front().is_none_or(|(_, later)| later.iter().zip(now).any(differs)) {
            let is_full = kept.len() > 1 && kept.len() * now.len() > KEPT_WORTHS;
            let mut room = kept.pop_back_if(|_| is_full).map_or(Vec::new(), |(_, room)| room);
            room.clone_from(now);
            kept.push_front((time, room));
        }
        now.len() as u64
    }

    pub(super) fn finish(self) -> Solution {
        let mut solution = self.solution;
        // Within a loop an option may change several times at once, and the first is what held later.
        solution.changes.sort_by_key(|&(situation, time, _)| (situation, time));
        solution.changes.dedup_by_key(|&mut (situation, time, _)| (situation, time));
        let mut next = 0;
        for situation in 0..=solution.ranks.len() as u32 {
            next += solution.changes[next..].iter().take_while(|change| change.0 < situation).count();
            solution.first_changes.push(next as u32);
        }
        solution
    }
}

impl Solution {
    /// For one whose values are all side a's score.
    pub(super) fn with_scores_of_b(mut self) -> Self {
        for (number, _) in (0..).zip(&self.situations.all).filter(|(_, (side, _))| *side == Side::B) {
            for (_, worths) in &mut self.worths {
                worths[self.situations.options(number)].iter_mut().for_each(|worth| *worth = 1.0 - *worth);
            }
        }
        self
    }

    /// The best option, and the times at which it is so.
    pub(crate) fn best(&self, situation: &Situation) -> Option<(u32, Range<u32>)> {
        let number = *self.situations.numbers.get(&key(situation))? as usize;
        let changes =
            &self.changes[self.first_changes[number] as usize..self.first_changes[number + 1] as usize];
        let (past, coming) = changes.split_at(changes.partition_point(|change| change.1 < situation.time()));
        let (from, rank) = past.last().map_or((0, self.ranks[number]), |&(_, time, rank)| (time + 1, rank));
        let option = each_option(situation.options()).nth(rank.into())?;
        Some((option, from..coming.first().map_or(u32::MAX, |change| change.1 + 1)))
    }

    /// What the chooser's goal comes to after each option that is open. Late in a large game that is not kept.
    pub(crate) fn worths(&self, situation: &Situation) -> Option<&[f32]> {
        let number = *self.situations.numbers.get(&key(situation))?;
        let (_, worths) =
            self.worths.get(self.worths.partition_point(|&(last, _)| last < situation.time()))?;
        Some(&worths[self.situations.options(number)])
    }

    /// About how many bytes it takes.
    pub(crate) fn size(&self) -> usize {
        let worths: usize = self.worths.iter().map(|(_, worths)| 4 * worths.len()).sum();
        48 * self.ranks.len() + 12 * self.changes.len() + worths
    }
}
