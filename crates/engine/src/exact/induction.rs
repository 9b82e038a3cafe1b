//! Solves a game by backward induction, from its last round to its first.
//!
//! A round moves no two sets of values further apart than they were. So once one round changes no value by more than
//! d, n more like it change none by more than n times d. That bounds the true values from above and below, and the
//! like rounds that remain are skipped when the bounds all but meet.

use quintain_lang::Diagnostic;

use super::game::{Fork, GOING, Game, Node, OVER, Part};
use super::solution::{Draft, Solution};
use super::states::State;
use crate::limits::{MAX_GAME_WORK, MAX_LOOP_PASSES};
use crate::{Side, Stop};

/// As shares of the largest value: the most that skipping rounds may cost, what rounding alone can change, and by
/// how much an option must be better to be preferred.
const SKIPPED: f64 = 1e-10;
const ROUNDING: f64 = 1e-15;
const TIE: f64 = 1e-12;

/// For each side, which of a state's values it plays for, and 1 if it wants that high or else -1.
pub(super) type Aims = [(usize, f64); 2];

struct Induction<'g, 'a, const N: usize> {
    game: &'g Game<'a>,
    aims: Aims,
    /// By the state's number.
    values: Vec<[f64; N]>,
    /// The size of the largest value at the end of a fight.
    scale: f64,
    draft: Draft,
    time: u32,
    work: u64,
}

/// `judge` gives the values of a state in which a fight has ended.
pub(super) fn induce<const N: usize>(
    game: &mut Game,
    aims: Aims,
    judge: &mut dyn FnMut(&Game, State) -> [f64; N],
) -> Result<Solution, Stop> {
    let draft = Draft::new(std::mem::take(&mut game.chain.situations));
    let (game, values) = (&*game, vec![[0.0; N]; game.numbers.len()]);
    let mut it = Induction { game, aims, values, scale: 0.0, draft, time: 0, work: 0 };
    for (place, course) in game.courses.iter().enumerate().rev() {
        let time = |round| game.chain.plan.time(place as u32 + 1, round);
        for (states, first) in &game.parts[&course.close].exits {
            for (value, &state) in it.values[*first..].iter_mut().zip(states) {
                *value = judge(game, state);
                it.scale = value.iter().fold(it.scale, |scale, value| scale.max(value.abs()));
            }
        }
        if let Some(later) = game.courses.get(place + 1) {
            it.carry(course.close, GOING, &it.links(course.close, GOING, later.rounds[0].0));
        }
        it.evaluate(course.close, time(game.chain.plan.max_rounds))?;
        let mut next = course.close;
        for (phase, rounds) in course.rounds.iter().rev() {
            it.carry(*phase, OVER, &it.links(*phase, OVER, course.close));
            it.carry(*phase, GOING, &it.links(*phase, GOING, next));
            it.evaluate(*phase, time(*rounds.end()))?;
            let again = it.links(*phase, GOING, *phase);
            for round in (*rounds.start()..*rounds.end()).rev() {
                let change = it.carry(*phase, GOING, &again) / it.scale.max(f64::MIN_POSITIVE);
                if change <= ROUNDING || change * f64::from(round + 1 - rounds.start()) <= SKIPPED {
                    break;
                }
                it.evaluate(*phase, time(round))?;
            }
            next = *phase;
        }
    }
    Ok(it.draft.finish())
}

impl<const N: usize> Induction<'_, '_, N> {
    /// For each state at an exit, the number of its entry into another phase. One with none never goes that way.
    fn links(&self, phase: usize, exit: usize, to: usize) -> Vec<Option<u32>> {
        let entries = &self.game.chain.stages[to].entries;
        let link = |state| entries.get(state).map(|&entry| self.game.numbers[entry as usize]);
        self.game.parts[&phase].exits[exit].0.iter().map(link).collect()
    }

    /// Gives an exit's states the values of their entries, and tells the most that any changed.
    fn carry(&mut self, phase: usize, exit: usize, links: &[Option<u32>]) -> f64 {
        let mut change = 0.0f64;
        for (number, &link) in (self.game.parts[&phase].exits[exit].1..).zip(links) {
            if let Some(entry) = link {
                change = change.max(self.set(number, self.values[entry as usize]));
            }
        }
        self.work += links.len() as u64;
        change
    }

    fn set(&mut self, number: usize, value: [f64; N]) -> f64 {
        let old = std::mem::replace(&mut self.values[number], value);
        old.iter().zip(value).fold(0.0, |most, (old, new)| (old - new).abs().max(most))
    }

    fn evaluate(&mut self, phase: usize, time: u32) -> Result<(), Stop> {
        let (part, mut done) = (&self.game.parts[&phase], 0);
        self.time = time;
        for members in &part.loops {
            self.sweep(part, done..members.start);
            self.settle(part, members.clone())?;
            done = members.end;
        }
        self.sweep(part, done..part.nodes.len());
        self.work += self.draft.keep_worths(time) / 4;
        self.check_limits()
    }

    fn check_limits(&self) -> Result<(), Stop> {
        if self.work > MAX_GAME_WORK {
            return Err(self.game.chain.refusal("its states are passed through too many times"));
        }
        if (self.game.chain.watch)(0) { Ok(()) } else { Err(Stop::Interrupted) }
    }

    /// Works out some nodes in order, and tells the most that any changed.
    fn sweep(&mut self, part: &Part, nodes: std::ops::Range<usize>) -> f64 {
        let mut change = 0.0f64;
        for (number, &Node { from, to, fork }) in (part.first + nodes.start..).zip(&part.nodes[nodes]) {
            let targets = &part.targets[from as usize..to as usize];
            let value = match fork {
                Fork::Odds(odds) => {
                    let mut sum = [0.0; N];
                    for (&target, &(_, chance)) in targets.iter().zip(self.game.chain.odds.outcomes(odds)) {
                        sum.iter_mut()
                            .zip(self.values[target as usize])
                            .for_each(|(sum, value)| *sum += chance * value);
                    }
                    sum
                }
                Fork::Choice(situation) => self.choose(situation, targets),
            };
            change = change.max(self.set(number, value));
            self.work += 1 + targets.len() as u64;
        }
        change
    }

    /// What was best a round later stays so unless it is beaten. So nobody puts off for ever what they may as well do.
    fn choose(&mut self, situation: u32, targets: &[u32]) -> [f64; N] {
        let (side, kept, worths) = self.draft.open(situation);
        let (goal, sign) = self.aims[side as usize];
        let worth = |option: usize| self.values[targets[option] as usize][goal];
        let (mut picked, mut best) = (kept, worth(kept));
        for (option, shown) in worths.iter_mut().enumerate() {
            *shown = worth(option) as f32;
            if sign * (worth(option) - worth(picked)) > TIE * self.scale {
                picked = option;
            }
            best = if sign * (worth(option) - best) > 0.0 { worth(option) } else { best };
        }
        if picked != kept {
            self.draft.change(situation, self.time, picked);
            self.work += 50;
        }
        let mut value = self.values[targets[picked] as usize];
        value[goal] = best;
        value
    }

    /// Works out a loop within a round. Never leaving it is a fault, so it starts as the worst that can befall
    /// whoever chooses in it. A run allows so many passes, which bounds the error as the count of rounds does.
    fn settle(&mut self, part: &Part, members: std::ops::Range<usize>) -> Result<(), Stop> {
        let chooser = part.nodes[members.clone()].iter().find_map(|node| match node.fork {
            Fork::Choice(situation) => Some(self.draft.open(situation).0),
            Fork::Odds(_) => None,
        });
        let (goal, sign) = self.aims[chooser.unwrap_or(Side::A) as usize];
        let (numbers, mut worst) = (part.first + members.start..part.first + members.end, [0.0; N]);
        worst[goal] = -sign * (2.0 * self.scale + 1.0);
        self.values[numbers.clone()].fill(worst);
        for _ in 0..MAX_LOOP_PASSES {
            if self.sweep(part, members.clone()) <= ROUNDING * (self.scale + 1.0) {
                let is_left = |value: &[f64; N]| value[goal].abs() <= self.scale * 1.5 + 0.25;
                if self.values[numbers].iter().all(is_left) {
                    return Ok(());
                }
                break;
            }
            self.check_limits()?;
        }
        Err(Diagnostic::error("a loop in these rules can go round for ever, so they have no best play")
            .at(&self.game.chain.plan.choices[0].at)
            .help("limit its passes, as in `repeat 20 while …`")
            .into())
    }
}
