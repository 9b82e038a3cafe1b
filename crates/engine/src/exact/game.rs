//! The graph of a game: every state that any way of choosing can lead to.
//!
//! Rounds that are alike share one phase, so the round is no part of a state. The course of a fight says which phase
//! each round is in.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::chain::{Chain, TapeLayout};
use super::closure::Components;
use super::layouts::Layouts;
use super::states::State;
use crate::Stop;

/// A phase's exits: for the fights that go on, and for those that do not.
pub(super) const GOING: usize = 0;
pub(super) const OVER: usize = 1;

/// The phases that one encounter goes through.
pub(super) struct Course {
    /// The opening, as round 0, and then each run of like rounds.
    pub rounds: Vec<(usize, RangeInclusive<u32>)>,
    pub close: usize,
}

/// One phase, with its states numbered so that each comes after all that it leads to.
#[derive(Default)]
pub(super) struct Part {
    /// The states of each exit, and the number of the first.
    pub exits: [(Vec<State>, usize); 2],
    /// The rest, from the number `first` on.
    pub first: usize,
    pub nodes: Vec<Node>,
    pub targets: Vec<u32>,
    /// The runs of nodes that lead back to themselves.
    pub loops: Vec<std::ops::Range<usize>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Where its targets are.
    pub from: u32,
    pub to: u32,
    pub fork: Fork,
}

#[derive(Clone, Copy)]
pub(super) enum Fork {
    Odds(u32),
    /// By its number among the chain's situations.
    Choice(u32),
}

pub(super) struct Game<'a> {
    pub chain: Chain<'a>,
    pub courses: Vec<Course>,
    /// By phase.
    pub parts: FxHashMap<usize, Part>,
    /// Each state's number.
    pub numbers: Vec<u32>,
}

struct Explorer<'a> {
    chain: Chain<'a>,
    /// For each phase, the stage of its first exit.
    exits: FxHashMap<usize, usize>,
    /// How many of a stage's states have been put into a phase.
    entered: FxHashMap<(usize, usize), usize>,
}

impl Explorer<'_> {
    /// Explores a tape from some exits. Gives its phase, and whether anything was new.
    fn follow(
        &mut self,
        tape: &TapeLayout,
        clock: [u32; 2],
        from: &[(usize, usize)],
    ) -> Result<(usize, bool), Stop> {
        let (phase, mut is_new) = (self.chain.phase(&tape.layout, clock[0], clock[1]), false);
        self.exits.insert(phase, phase + 1 + tape.layout.forks.len());
        for &(source, exit) in from {
            let stage = self.exits[&source] + exit;
            let count = self.chain.stages[stage].members.len();
            for member in self.entered.insert((stage, phase), count).unwrap_or(0)..count {
                self.chain.entry(phase, self.chain.stages[stage].members[member]);
                is_new = true;
            }
        }
        self.chain.explore_all(tape, phase)?;
        self.chain.check_limits(phase)?;
        Ok((phase, is_new))
    }

    fn course(&mut self, tapes: &[TapeLayout; 3], opening: usize, encounter: u32) -> Result<Course, Stop> {
        let ([_, round, close], last) = (tapes, self.chain.plan.max_rounds);
        let mut rounds = vec![(opening, 0..=0)];
        for number in 1..=last {
            let before = rounds[rounds.len() - 1].0;
            if self.chain.stages[self.exits[&before] + GOING].members.is_empty() {
                break;
            }
            let (phase, is_new) = self.follow(round, [number, encounter], &[(before, GOING)])?;
            let is_for_good = phase == before && !is_new && round.layout.clock.is_empty();
            match rounds.last_mut() {
                Some((_, run)) if phase == before => {
                    *run = *run.start()..=if is_for_good { last } else { number }
                }
                _ => rounds.push((phase, number..=number)),
            }
            if is_for_good {
                break;
            }
        }
        let timeouts = (rounds[rounds.len() - 1].0, GOING);
        let ends: Vec<_> = rounds.iter().map(|&(phase, _)| (phase, OVER)).chain([timeouts]).collect();
        Ok(Course { rounds, close: self.follow(close, [0, encounter], &ends)?.0 })
    }
}

impl<'a> Game<'a> {
    pub(super) fn new(mut chain: Chain<'a>, layouts: &Layouts) -> Result<Self, Stop> {
        let (start, before) = (chain.phase(&layouts.start.layout, 0, 1), chain.origin()[0].0);
        chain.entry(start, before);
        let mut explorer = Explorer { chain, exits: FxHashMap::default(), entered: FxHashMap::default() };
        let mut courses = Vec::<Course>::new();
        for encounter in 1..=explorer.chain.plan.encounters {
            let tapes = layouts.wave(encounter);
            let (opening, _) = match courses.last() {
                None => explorer.follow(&layouts.start, [0, 1], &[])?,
                Some(last) => explorer.follow(&tapes[0], [0, encounter], &[(last.close, GOING)])?,
            };
            courses.push(explorer.course(tapes, opening, encounter)?);
        }
        let Explorer { mut chain, exits, .. } = explorer;
        chain.stages.iter_mut().for_each(|stage| stage.stop_finding());
        let numbers = vec![0; chain.states.count()];
        let mut game = Self { chain, courses, parts: FxHashMap::default(), numbers };
        let situations: FxHashMap<_, _> = std::mem::take(&mut game.chain.asked).into_iter().collect();
        let (mut components, mut next) = (Components::default(), 0);
        for (phase, first_exit) in exits {
            let part = game.part(phase..first_exit, next, &mut components, &situations);
            next = part.first + part.nodes.len();
            game.parts.insert(phase, part);
        }
        Ok(game)
    }

    fn part(
        &mut self,
        stages: std::ops::Range<usize>,
        mut next: usize,
        components: &mut Components,
        situations: &FxHashMap<State, u32>,
    ) -> Part {
        let (chain, numbers) = (&self.chain, &mut self.numbers);
        let exits = [GOING, OVER].map(|exit| {
            let (states, first) = (chain.stages[stages.end + exit].members.clone(), next);
            (first..).zip(&states).for_each(|(number, &state)| numbers[state as usize] = number as u32);
            next += states.len();
            (states, first)
        });
        let mut part = Part { exits, first: next, ..Part::default() };
        let mut add = |members: &[State]| {
            let (done, leads_to) = (part.nodes.len(), chain.successors(members[0]));
            if leads_to.is_empty() {
                return;
            } else if members.len() > 1 || leads_to.contains(&members[0]) {
                part.loops.push(done..done + members.len());
            }
            let numbered = (part.first + done..).zip(members.iter().rev());
            numbered.for_each(|(number, &state)| numbers[state as usize] = number as u32);
            for &state in members.iter().rev() {
                let from = part.targets.len() as u32;
                part.targets.extend(chain.successors(state).iter().map(|&next| numbers[next as usize]));
                let odds = Fork::Odds(chain.branches[state as usize].odds);
                let fork = situations.get(&state).map_or(odds, |&situation| Fork::Choice(situation));
                part.nodes.push(Node { from, to: part.targets.len() as u32, fork });
            }
        };
        chain.stages[stages.start].members.iter().for_each(|&entry| components.visit(chain, entry, &mut add));
        part
    }
}
