//! Finds the values that can live in a slot of the cohort, so that no instruction need load or store them.

use super::lower::Step;
use super::{Change, Op};
use crate::lanes::kernels::Row;
use crate::lanes::kernels::indexed::Slots;

/// The steps in which a value is made and last read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Life {
    pub made: usize,
    pub last: usize,
}

fn rows(slots: &Slots) -> std::ops::Range<usize> {
    slots.first as usize..slots.first as usize + slots.indices.len().max(1)
}

/// Gives each node's slot_row, if it has one, and blanks the loads and stores that are then not needed.
pub(crate) fn coalesce(steps: &mut [Step], lives: &[Life], counts: [usize; 2]) -> Vec<Option<Row>> {
    // For each step that touches one slot, the next step that changes it.
    let mut changed = counts.map(|rows| vec![usize::MAX; rows]);
    let mut next_change = vec![usize::MAX; steps.len()];
    for (place, step) in steps.iter().enumerate().rev() {
        if let Step::Do { op: op @ (Op::Load(slots) | Op::Change(_, slots)), .. } = step {
            let changed = &mut changed[usize::from(slots.real)];
            next_change[place] = changed[slots.first as usize];
            if let Op::Change(..) = op {
                changed[rows(slots)].fill(place);
            }
        }
    }

    // For each slot, the last step that needs what it holds.
    let mut busy_until = counts.map(|rows| vec![0; rows]);
    let (mut coalesced, mut since_edge) = (vec![None; lives.len()], 0);
    for (place, step) in steps.iter_mut().enumerate() {
        let (slots, value) = match step {
            Step::Do { op: Op::Load(slots), result, .. } => (&*slots, *result),
            Step::Do { op: Op::Change(change, slots), operands, .. } => {
                // A result can go straight to its slot, if that is idle from when it is made.
                let (value, busy) = (operands[1], busy_until[usize::from(slots.real)][slots.first as usize]);
                let is_ready = lives[value as usize].made > busy.max(since_edge);
                (&*slots, Some(value).filter(|_| *change == Change::Store && is_ready))
            }
            Step::Loop | Step::Do { op: Op::While(_) | Op::Jump(_), .. } => {
                since_edge = place;
                continue;
            }
            _ => continue,
        };
        let lodger = value.map(|value| value as usize).filter(|&value| {
            slots.indices.is_empty() && coalesced[value].is_none() && lives[value].last < next_change[place]
        });
        let until = lodger.map_or(place, |value| lives[value].last);
        busy_until[usize::from(slots.real)][rows(slots)].iter_mut().for_each(|from| *from = until.max(*from));
        if let Some(value) = lodger {
            coalesced[value] = Some(slots.first);
            *step = Step::Blank;
        }
    }
    coalesced
}
