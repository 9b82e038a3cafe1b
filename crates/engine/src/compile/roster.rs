//! Numbers the fighters from 1: side a, then side b wave by wave.

use std::ops::Range;

use crate::{Setup, Side};

pub(super) struct Roster {
    pub squads: Vec<Range<i64>>,
    pub side_a: Range<i64>,
    /// At least one, which is empty in a timeline.
    pub waves: Vec<Range<i64>>,
}

impl Roster {
    pub(super) fn new(setup: &Setup) -> Self {
        let mut roster = Self { squads: Vec::new(), side_a: 1..1, waves: Vec::new() };
        let mut next = 1;
        for squad in &setup.squads {
            let members = next..next + squad.count as i64;
            next = members.end;
            if squad.side == Side::A {
                roster.side_a.end = next;
            } else {
                roster.waves.resize(squad.wave + 1, members.clone());
                roster.waves[squad.wave].end = next;
            }
            roster.squads.push(members);
        }
        if roster.waves.is_empty() {
            roster.waves.push(next..next);
        }
        roster
    }

    pub(super) fn fighters(&self) -> i64 {
        self.squads.last().map_or(0, |last| last.end - 1)
    }

    pub(super) fn side(&self, side: Side, wave: usize) -> Range<i64> {
        if side == Side::A { self.side_a.clone() } else { self.waves[wave].clone() }
    }

    pub(super) fn present(&self, wave: usize) -> Vec<i64> {
        self.side_a.clone().chain(self.waves[wave].clone()).collect()
    }
}
