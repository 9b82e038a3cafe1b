//! Explores all that a phase's entries lead to, and puts it in order. Plans with choices are solved this way.

use super::chain::{Chain, NEGLIGIBLE, TapeLayout};
use super::states::State;
use crate::Stop;

/// How many states are explored at a time.
const BATCH: usize = 256;

/// Marks a state whose component is complete.
const DONE: u32 = u32::MAX;

/// Finds strongly connected components, by Tarjan's algorithm (1972) with a stack of its own.
#[derive(Default)]
pub(super) struct Components {
    /// For each state, 0 until it is met, then the lowest place on the stack that it reaches, from 1.
    low: Vec<u32>,
}

impl Components {
    /// Gives each component that `root` leads to and that has not been given, after all that it leads to.
    pub(super) fn visit(&mut self, chain: &Chain, root: State, give: &mut impl FnMut(&[State])) {
        self.low.resize(chain.states.count(), 0);
        if self.low[root as usize] != 0 {
            return;
        }
        let (mut open, mut path) = (vec![root], vec![(root, 1, chain.successors(root).iter())]);
        self.low[root as usize] = 1;
        while let Some((state, place, successors)) = path.last_mut() {
            let (state, place) = (*state as usize, *place);
            match successors.next() {
                Some(&next) if self.low[next as usize] == 0 => {
                    open.push(next);
                    self.low[next as usize] = open.len() as u32;
                    path.push((next, open.len() as u32, chain.successors(next).iter()));
                }
                Some(&next) => self.low[state] = self.low[state].min(self.low[next as usize]),
                None => {
                    path.pop();
                    if self.low[state] == place {
                        give(&open[place as usize - 1..]);
                        open.drain(place as usize - 1..).for_each(|member| self.low[member as usize] = DONE);
                    } else if let Some(&(caller, ..)) = path.last() {
                        self.low[caller as usize] = self.low[caller as usize].min(self.low[state]);
                    }
                }
            }
        }
    }
}

impl Chain<'_> {
    /// One for each outcome or option. An exit has none.
    pub(super) fn successors(&self, state: State) -> &[State] {
        match self.branches[state as usize] {
            branches if branches.first == 0 => &[],
            branches => &self.steps[branches.first as usize..][..self.odds.outcomes(branches.odds).len()],
        }
    }

    /// Explores every state of a phase that has not been, until there are none. Gives them all.
    pub(super) fn explore_all(&mut self, laid_out: &TapeLayout, phase: usize) -> Result<Vec<State>, Stop> {
        let (stages, mut explored) = (phase..=phase + laid_out.layout.forks.len(), Vec::new());
        loop {
            let before = explored.len();
            for stage in stages.clone() {
                while let Some(batch) = self.stages[stage].take_unexplored(BATCH) {
                    self.explore(laid_out, phase, stage, &batch)?;
                    self.check_limits(stage)?;
                    explored.extend(batch);
                }
            }
            if explored.len() == before {
                return Ok(explored);
            }
        }
    }

    /// Brings a phase up to date with its new entries, and with the choices that are no longer made as they were.
    pub(super) fn extend_order(&mut self, laid_out: &TapeLayout, phase: usize) -> Result<(), Stop> {
        let time = self.plan.time(self.columns.encounter, self.columns.round);
        for stage in phase..=phase + laid_out.layout.forks.len() {
            self.work += self.stages[stage].lasting.len() as u64 / 4;
            let lapsed = self.stages[stage].lasting.extract_if(.., |(_, times)| !times.contains(&time));
            for batch in lapsed.map(|(state, _)| state).collect::<Vec<_>>().chunks(BATCH) {
                self.explore(laid_out, phase, stage, batch)?;
            }
        }
        let fresh = self.explore_all(laid_out, phase)?;
        let (mut components, mut order) =
            (std::mem::take(&mut self.components), std::mem::take(&mut self.stages[phase].order));
        for state in fresh {
            let is_inside = |&state: &State| self.branches[state as usize].first != 0;
            components.visit(self, state, &mut |members| {
                order.extend(members.iter().rev().copied().filter(is_inside))
            });
        }
        (self.components, self.stages[phase].order) = (components, order);
        Ok(())
    }

    /// Moves on all the probability in a phase. That takes one pass, but for loops that come back to a state.
    pub(super) fn empty_in_order(&mut self, phase: usize) -> Result<bool, Stop> {
        let (order, mut moved) = (std::mem::take(&mut self.stages[phase].order), false);
        for &state in order.iter().rev() {
            let [a, b] = self.masses[state as usize];
            if a + b > 0.0 {
                self.masses[state as usize] = [0.0; 2];
                if a + b > NEGLIGIBLE {
                    self.pass_on(state, [a, b]);
                    moved = true;
                }
            }
        }
        self.work += order.len() as u64;
        self.stages[phase].order = order;
        self.check_limits(phase).map(|()| moved)
    }
}
