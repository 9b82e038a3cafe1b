//! Learns how to choose by playing, where a game is too large to solve.
//!
//! A network for each side guesses what a situation is worth, and how much better or worse each option is. It is
//! corrected towards its own later guesses and the fight's result: Q-learning with λ-returns (Watkins, 1989). The
//! options' part is corrected only by how what was done differed from what might have been, so that an error in the
//! situation's worth does not drown the small gaps between them.

use std::cell::RefCell;
use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use smallvec::SmallVec;

use super::network::{Input, Network, Trainer};
use super::player::{PRACTICE, Player, at_random, luck, rounds};
use super::senses::Senses;
use crate::ir::{Situation, each_option};
use crate::{FightResult, Setup, Side, Stop, Watch};

/// How many choices each side makes in practice. Where choices are rare, so many rounds count as one.
const USUAL_PRACTICE: u64 = 6_000_000;
const ROUNDS_TO_A_CHOICE: u64 = 8;

/// The most fights, and choices, that are played at random to see what the inputs range over.
const PILOT: [usize; 2] = [4_000, 200_000];

/// The choices that are played before any is learned from, and those that make one step.
const LESSON: u64 = 4_096;
const STEP: usize = 128;

const RATE: f32 = 0.003;
const LAMBDA: f32 = 0.5;

/// An option is tried a quarter as often as the best if it seems worse by this share of the goal's spread, and is
/// never tried less often than so.
const DOUBT: [f32; 2] = [0.2, 0.03];
const CURIOSITY: f32 = 0.02;

type Worths = SmallVec<[f32; 8]>;

pub(super) struct Learned([Option<Mind>; 2]);

/// What one side has learned.
struct Mind {
    senses: Senses,
    network: Network,
    /// Its goal is the middle, plus the network's worth times the unit. A goal that is best low has a unit below 0.
    middle: f32,
    unit: f32,
}

/// A choice that was made in practice.
struct Move {
    fight: u64,
    inputs: Range<usize>,
    /// Among the lesson's options, with the place of the one that was taken.
    options: Range<usize>,
    taken: usize,
    /// What the situation seemed worth, and the option taken.
    guesses: [f32; 2],
    target: f32,
}

#[derive(Default)]
struct Lesson {
    moves: Vec<Move>,
    inputs: Vec<Input>,
    /// Each option's output, and the chance that it had of being taken.
    options: Vec<(usize, f32)>,
}

/// The place of the first that is highest.
fn highest(worths: &[f32]) -> usize {
    (1..worths.len()).fold(0, |best, next| if worths[next] > worths[best] { next } else { best })
}

impl Mind {
    /// What each option that is open seems worth, in the network's own units.
    fn worths(&self, situation: &Situation, inputs: &[Input]) -> Worths {
        let hidden = self.network.hidden(inputs);
        let mut worths: Worths =
            self.senses.outputs(situation).map(|output| self.network.output(&hidden, output)).collect();
        let lift = self.network.output(&hidden, 0) - worths[highest(&worths)];
        worths.iter_mut().for_each(|worth| *worth += lift);
        worths
    }

    fn judge(&self, situation: &Situation) -> Worths {
        let mut inputs = SmallVec::<[Input; 64]>::new();
        self.senses.inputs(situation, |input| inputs.push(input));
        self.worths(situation, &inputs)
    }

    /// Picks an option, the likelier the better it seems, and notes it.
    fn try_out(&self, situation: &Situation, doubt: f32, lesson: &mut Lesson) -> Option<u32> {
        let (first_input, first_option) = (lesson.inputs.len(), lesson.options.len());
        self.senses.inputs(situation, |input| lesson.inputs.push(input));
        let worths = self.worths(situation, &lesson.inputs[first_input..]);
        let best = worths[highest(&worths)];
        let weight = |worth: &f32| 1.0 + (best - worth) / doubt;
        let weights = worths
            .iter()
            .map(weight)
            .map(|far| (1.0 / (far * far)).max(CURIOSITY / (worths.len() - 1) as f32));
        let (total, mut left) = (weights.clone().sum::<f32>(), luck(situation) as f32 / u32::MAX as f32);
        lesson.options.extend(self.senses.outputs(situation).zip(weights.map(|weight| weight / total)));
        let taken = lesson.options[first_option..]
            .iter()
            .position(|(_, chance)| (left -= chance, left < 0.0).1)
            .unwrap_or(0);
        lesson.moves.push(Move {
            fight: situation.count.0,
            inputs: first_input..lesson.inputs.len(),
            options: first_option..lesson.options.len(),
            taken,
            guesses: [best, worths[taken]],
            target: 0.0,
        });
        each_option(situation.options()).nth(taken)
    }

    /// `goal` gives what a fight came to.
    fn study(
        &mut self,
        lesson: &mut Lesson,
        goal: impl Fn(u64) -> f64,
        (trainer, rate): (&mut Trainer, f32),
    ) {
        for fight in lesson.moves.chunk_by_mut(|a, b| a.fight == b.fight) {
            let mut target = (goal(fight[0].fight) as f32 - self.middle) / self.unit;
            for made in fight.iter_mut().rev() {
                made.target = target;
                target = made.guesses[0] + LAMBDA * (target - made.guesses[1]);
            }
        }
        let seed = lesson.moves.first().map_or(0, |first| first.fight);
        lesson.moves.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        for moves in lesson.moves.chunks(STEP) {
            for made in moves {
                let (inputs, options) =
                    (&lesson.inputs[made.inputs.clone()], &lesson.options[made.options.clone()]);
                let hidden = self.network.hidden(inputs);
                let gaps: Worths =
                    options.iter().map(|&(output, _)| self.network.output(&hidden, output)).collect();
                let error =
                    made.target - (self.network.output(&hidden, 0) + gaps[made.taken] - gaps[highest(&gaps)]);
                let surprise = |(place, &(output, chance)): (usize, &(usize, f32))| {
                    (output, error * (f32::from(place == made.taken) - chance))
                };
                let errors = [(0, error)].into_iter().chain(options.iter().enumerate().map(surprise));
                trainer.note(&self.network, (inputs, &hidden), errors);
            }
            trainer.step(&mut self.network, rate * moves.len() as f32 / STEP as f32);
        }
    }
}

/// A mind that knows nothing for each side that is seen to choose, and how many choices it makes in a fight.
fn pilot(player: &Player, setup: &Setup, watch: &Watch) -> Result<[Option<(Mind, f64)>; 2], Stop> {
    let seen = RefCell::new([Side::A, Side::B].map(|side| (Senses::new(setup, player, side), 0usize, side)));
    let watcher = |situation: &Situation| {
        let ((senses, _), count, _) = &mut seen.borrow_mut()[situation.side() as usize];
        senses.widen(situation);
        *count += 1;
        at_random(situation)
    };
    let mut fights = Vec::<FightResult>::new();
    while fights.len() < PILOT[0] && seen.borrow().iter().all(|side| side.1 < PILOT[1]) {
        let first = PRACTICE + fights.len() as u64;
        fights.extend(player.play_once(0, first..first + 4, &watcher, watch)?);
    }
    Ok(seen.into_inner().map(|((mut senses, outputs), count, side)| {
        senses.find_peers();
        let ((middle, spread), network) =
            (player.spread(side, &fights), Network::new(senses.first_weights(), outputs));
        let mind = Mind { senses, network, middle: middle as f32, unit: (spread * player.sign(side)) as f32 };
        (count > 0).then_some((mind, count as f64 / fights.len() as f64))
    }))
}

impl Learned {
    /// The sides take turns to practise, each against the best that the other has so far.
    pub(super) fn new(player: &Player, setup: &Setup, watch: &Watch) -> Result<Self, Stop> {
        let (budget, mut pupils) = (setup.best.practice.unwrap_or(USUAL_PRACTICE), Vec::new());
        let mut learned = Self([None, None]);
        for (side, found) in [Side::A, Side::B].into_iter().zip(pilot(player, setup, watch)?) {
            if let Some((mind, choices)) = found {
                pupils.push((side, Trainer::new(&mind.network), choices, 0));
                learned.0[side as usize] = Some(mind);
            }
        }
        let (mut next, lesson) = (0u32, RefCell::new(Lesson::default()));
        while let Some((side, trainer, choices, spent)) =
            pupils.iter_mut().min_by_key(|it| it.3).filter(|it| it.3 < budget)
        {
            let left = 1.0 - *spent as f32 / budget as f32;
            let doubt = DOUBT[1] + (DOUBT[0] - DOUBT[1]) * left * left * left;
            let chooser = |situation: &Situation| match &learned.0[*side as usize] {
                Some(mind) if situation.side() == *side => {
                    mind.try_out(situation, doubt, &mut lesson.borrow_mut())
                }
                _ => Some(learned.pick(situation)),
            };
            let (first, count) =
                (PRACTICE + u64::from(next), (LESSON as f64 / *choices).clamp(1.0, 2_048.0) as u32);
            let fights = player.play_once(1, first..first + u64::from(count), &chooser, watch)?;
            let mut lesson = lesson.borrow_mut();
            if let Some(mind) = &mut learned.0[*side as usize] {
                let goal = |fight: u64| player.goal(*side, &fights[(fight - first) as usize]);
                mind.study(&mut lesson, goal, (trainer, RATE * left));
            }
            *spent += (lesson.moves.len() as u64).max(rounds(&fights).div_ceil(ROUNDS_TO_A_CHOICE));
            *choices = choices.midpoint(lesson.moves.len() as f64 / f64::from(count));
            // Half the numbers are plenty, and no batch then runs past them.
            next = (next + count) % (1 << 31);
            *lesson = Lesson::default();
        }
        Ok(learned)
    }

    /// A side that never came to a choice in practice takes the first option.
    pub(super) fn pick(&self, situation: &Situation) -> u32 {
        let rank =
            self.0[situation.side() as usize].as_ref().map_or(0, |mind| highest(&mind.judge(situation)));
        each_option(situation.options()).nth(rank).unwrap_or(0)
    }

    pub(super) fn worths(&self, situation: &Situation) -> Option<Worths> {
        let mind = self.0[situation.side() as usize].as_ref()?;
        Some(mind.judge(situation).into_iter().map(|worth| mind.middle + worth * mind.unit).collect())
    }
}
