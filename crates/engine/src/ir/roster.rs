//! Numbers the fighters from 1: side a, then side b wave by wave.

use std::ops::Range;

use super::{Graph, Interval, Ty, Value};
use crate::{Setup, Side};

#[derive(Clone, Debug)]
pub(crate) struct Roster {
    pub squads: Vec<Range<i64>>,
    /// Side a, and then each wave. There is at least one wave, which is empty in a timeline.
    pub line_ups: Vec<Range<i64>>,
}

impl Roster {
    pub(crate) fn new(setup: &Setup) -> Self {
        let (mut squads, mut line_ups, mut next) = (Vec::new(), Vec::new(), 1);
        for squad in &setup.squads {
            let members = next..next + squad.count as i64;
            let line_up = if squad.side == Side::A { 0 } else { squad.wave + 1 };
            line_ups.resize(line_up + 1, members.clone());
            (line_ups[line_up].end, next) = (members.end, members.end);
            squads.push(members);
        }
        line_ups.resize(line_ups.len().max(2), next..next);
        Self { squads, line_ups }
    }

    pub(crate) fn fighters(&self) -> i64 {
        self.squads.last().map_or(0, |last| last.end - 1)
    }

    pub(crate) fn waves(&self) -> usize {
        self.line_ups.len() - 1
    }

    /// The first number that is not on side a.
    pub(crate) fn first_of_b(&self) -> i64 {
        self.line_ups[0].end
    }

    /// The most fighters in one line-up.
    pub(crate) fn widest(&self) -> i64 {
        self.line_ups.iter().map(|line_up| line_up.end - line_up.start).max().unwrap_or(0)
    }

    pub(crate) fn squad_of(&self, who: i64) -> usize {
        self.squads.partition_point(|squad| squad.end <= who)
    }

    /// The squads that have any of these fighters.
    pub(crate) fn squads_in(&self, fighters: Interval) -> Range<usize> {
        let first = self.squads.partition_point(|squad| squad.end <= fighters.low);
        first..self.squads.partition_point(|squad| squad.start <= fighters.high).max(first)
    }

    /// A line-up's first fighter, its last, and its size.
    pub(crate) fn span(&self, graph: &mut Graph, line_up: Value) -> [Value; 3] {
        let parts: [fn(&Range<i64>) -> i64; 3] =
            [|all| all.start, |all| all.end - 1, |all| all.end - all.start];
        let (first, last) = (graph.range(line_up).low.max(0), graph.range(line_up).high);
        let line_ups = (0..=last).zip(&self.line_ups).skip(first as usize);
        parts.map(|part| {
            graph.lookup(Ty::Whole, line_ups.clone().map(|(number, all)| (number, part(all))), line_up)
        })
    }
}
