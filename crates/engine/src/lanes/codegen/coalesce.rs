//! Finds the values that can live in a cell of the cohort, so that no instruction need load or store them.

use super::lower::Step;
use super::{Change, Op};
use crate::lanes::kernels::Row;
use crate::lanes::kernels::indexed::Cells;

/// The steps in which a value is made and last read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Life {
    pub made: usize,
    pub last: usize,
}

fn rows(cells: &Cells) -> std::ops::Range<usize> {
    cells.first as usize..cells.first as usize + cells.indices.len().max(1)
}

/// Gives each node's home, if it has one, and blanks the loads and stores that are then not needed.
pub(crate) fn coalesce(steps: &mut [Step], lives: &[Life], counts: [usize; 2]) -> Vec<Option<Row>> {
    // For each step that touches one cell, the next step that changes it.
    let mut changed = counts.map(|rows| vec![usize::MAX; rows]);
    let mut next_change = vec![usize::MAX; steps.len()];
    for (place, step) in steps.iter().enumerate().rev() {
        if let Step::Do { op: op @ (Op::Load(cells) | Op::Change(_, cells)), .. } = step {
            let changed = &mut changed[usize::from(cells.real)];
            next_change[place] = changed[cells.first as usize];
            if let Op::Change(..) = op {
                changed[rows(cells)].fill(place);
            }
        }
    }

    // For each cell, the last step that needs what it holds.
    let mut busy_until = counts.map(|rows| vec![0; rows]);
    let (mut homes, mut since_edge) = (vec![None; lives.len()], 0);
    for (place, step) in steps.iter_mut().enumerate() {
        let (cells, value) = match step {
            Step::Do { op: Op::Load(cells), result, .. } => (&*cells, *result),
            Step::Do { op: Op::Change(change, cells), operands, .. } => {
                // A result can go straight to its cell, if that is idle from when it is made.
                let (value, busy) = (operands[1], busy_until[usize::from(cells.real)][cells.first as usize]);
                let is_ready = lives[value as usize].made > busy.max(since_edge);
                (&*cells, Some(value).filter(|_| *change == Change::Store && is_ready))
            }
            Step::Loop | Step::Do { op: Op::While(_) | Op::Jump(_), .. } => {
                since_edge = place;
                continue;
            }
            _ => continue,
        };
        let lodger = value.map(|value| value as usize).filter(|&value| {
            cells.indices.is_empty() && homes[value].is_none() && lives[value].last < next_change[place]
        });
        let until = lodger.map_or(place, |value| lives[value].last);
        busy_until[usize::from(cells.real)][rows(cells)].iter_mut().for_each(|from| *from = until.max(*from));
        if let Some(value) = lodger {
            homes[value] = Some(cells.first);
            *step = Step::Blank;
        }
    }
    homes
}
