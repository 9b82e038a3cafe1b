//! Runs a tape over a few rows of 64-bit values, leaving its draws to the caller.

use crate::ir::{Bits, FaultId, Pure, Ty, WholeOp, bits, real};
use crate::limits::MAX_LOOP_PASSES;
use crate::tape::{Id, Node, Place, Slot, Tape, Tapes};

/// A column for each node of a tape and each slot of a plan.
pub(super) struct Columns {
    /// How many rows there is room for, and how many are in use.
    pub height: usize,
    pub rows: usize,
    values: Vec<Bits>,
    slots: Vec<Bits>,
    /// The rows that can fail, or keep a loop going.
    pub open: Vec<bool>,
    pub round: u32,
    pub encounter: u32,
    /// Loop passes since the last refill, or since the rows were last set.
    pub passes: u32,
}

/// For each `While` and `Again` of a tape, the node it jumps to.
pub(super) fn jumps(tape: &Tape) -> Vec<usize> {
    let (mut jumps, mut loops) = (vec![0; tape.nodes.len()], Vec::new());
    for (at, node) in tape.nodes.iter().enumerate() {
        match node {
            Node::Loop => loops.push((at, Vec::new())),
            Node::While(_) => loops.last_mut().into_iter().for_each(|(_, exits)| exits.push(at)),
            Node::Again => {
                let (head, exits) = loops.pop().unwrap_or_default();
                jumps[at] = head;
                exits.into_iter().for_each(|exit| jumps[exit] = at + 1);
            }
            _ => {}
        }
    }
    jumps
}

impl Columns {
    pub(super) fn new(plan: &Tapes, height: usize) -> Self {
        let columns = plan.all().map(|tape| tape.nodes.len()).max().unwrap_or(0);
        let (values, slots) = (vec![0; columns * height], vec![0; plan.slots.len() * height]);
        Self {
            height,
            rows: height,
            values,
            slots,
            open: vec![true; height],
            round: 0,
            encounter: 1,
            passes: 0,
        }
    }

    pub(super) fn value(&self, id: Id) -> &[Bits] {
        &self.values[id as usize * self.height..][..self.rows]
    }

    pub(super) fn value_mut(&mut self, id: Id) -> &mut [Bits] {
        &mut self.values[id as usize * self.height..][..self.height]
    }

    pub(super) fn slot(&self, slot: Slot) -> &[Bits] {
        &self.slots[slot as usize * self.height..][..self.rows]
    }

    pub(super) fn slot_mut(&mut self, slot: Slot) -> &mut [Bits] {
        &mut self.slots[slot as usize * self.height..][..self.height]
    }

    pub(super) fn slot_at(&self, place: Place, row: usize) -> Option<usize> {
        match place {
            Place::Slot(slot) => Some(slot as usize),
            Place::Indexed { first, low, high, index } => {
                let offset = self.values[index as usize * self.height + row].wrapping_sub(low.into()) as u64;
                (offset <= u64::from(high - low)).then(|| first as usize + offset as usize)
            }
        }
    }

    /// Whether the mask is set in any open row.
    pub(super) fn any(&self, mask: Id) -> bool {
        self.value(mask).iter().zip(&self.open).fold(false, |any, (&set, &open)| any | (open & (set != 0)))
    }

    /// Runs one node, and gives the next one or the number of a fault.
    pub(super) fn step(&mut self, tape: &Tape, jumps: &[usize], at: usize) -> Result<usize, FaultId> {
        let (height, rows) = (self.height, self.rows);
        match tape.nodes[at] {
            Node::Pure(pure) => self.compute(pure, at, |result| result.unwrap_or(0)),
            Node::Load(Place::Slot(slot)) => {
                self.values[at * height..][..rows]
                    .copy_from_slice(&self.slots[slot as usize * height..][..rows]);
            }
            Node::Store(Place::Slot(slot), value) => {
                self.slots[slot as usize * height..][..rows]
                    .copy_from_slice(&self.values[value as usize * height..][..rows]);
            }
            Node::Load(place) => {
                for row in 0..rows {
                    let slot = self.slot_at(place, row);
                    self.values[at * height + row] = slot.map_or(0, |slot| self.slots[slot * height + row]);
                }
            }
            Node::Store(place, value) => self.update(place, value, |_, new| new),
            Node::AddAt(place, value) if tape.types[value as usize] == Ty::Real => {
                self.update(place, value, |total, more| bits(real(total) + real(more)));
            }
            Node::AddAt(place, value) => self.update(place, value, Bits::saturating_add),
            Node::Fail { mask, fault } if self.any(mask) => return Err(fault),
            Node::Check { value, mask, fault } => {
                if let Node::Pure(pure) = tape.nodes[value as usize] {
                    // A check has no value of its own, so its column is free to mark the undefined rows.
                    self.compute(pure, at, |result| result.is_none().into());
                    let failed =
                        |row: usize| self.open[row] && self.value(at as Id)[row] & self.value(mask)[row] != 0;
                    if self.any(at as Id) && (0..rows).any(failed) {
                        return Err(fault);
                    }
                }
            }
            Node::Refill => self.passes = 0,
            Node::Charge(fault) if self.passes == MAX_LOOP_PASSES => return Err(fault),
            Node::Charge(_) => self.passes += 1,
            Node::While(mask) if !self.any(mask) => return Ok(jumps[at]),
            Node::Again => return Ok(jumps[at]),
            _ => {}
        }
        Ok(at + 1)
    }

    fn update(&mut self, place: Place, value: Id, change: impl Fn(Bits, Bits) -> Bits) {
        for row in 0..self.rows {
            if let Some(slot) = self.slot_at(place, row) {
                let at = slot * self.height + row;
                self.slots[at] = change(self.slots[at], self.value(value)[row]);
            }
        }
    }

    /// The common operations get a loop each, so that the choice is not made again for every row.
    fn compute(&mut self, pure: Pure<Id>, into: usize, finish: impl Fn(Option<Bits>) -> Bits) {
        let (height, rows) = (self.height, self.rows);
        let (earlier, rest) = self.values.split_at_mut(into * height);
        let (out, column) = (&mut rest[..rows], |id: Id| &earlier[id as usize * height..][..rows]);
        macro_rules! each_row {
            ($a:ident, $b:ident => $result:expr) => {
                for (out, (&$a, &$b)) in out.iter_mut().zip(column($a).iter().zip(column($b))) {
                    *out = finish($result);
                }
            };
        }
        match pure {
            Pure::Round => out.fill(self.round.into()),
            Pure::Encounter => out.fill(self.encounter.into()),
            Pure::Not(a) => out.iter_mut().zip(column(a)).for_each(|(out, a)| *out = finish(Some(a ^ 1))),
            Pure::And(a, b) => each_row!(a, b => Some(a & b)),
            Pure::AndNot(a, b) => each_row!(a, b => Some(a & !b)),
            Pure::Or(a, b) => each_row!(a, b => Some(a | b)),
            Pure::Whole(WholeOp::Add, a, b) => each_row!(a, b => WholeOp::Add.apply(a, b)),
            Pure::Whole(WholeOp::Subtract, a, b) => each_row!(a, b => WholeOp::Subtract.apply(a, b)),
            Pure::Whole(WholeOp::Min, a, b) => each_row!(a, b => WholeOp::Min.apply(a, b)),
            Pure::Whole(WholeOp::Max, a, b) => each_row!(a, b => WholeOp::Max.apply(a, b)),
            Pure::Whole(WholeOp::Equal, a, b) => each_row!(a, b => WholeOp::Equal.apply(a, b)),
            Pure::Whole(WholeOp::Less, a, b) => each_row!(a, b => WholeOp::Less.apply(a, b)),
            Pure::Select(test, a, b) => {
                for ((out, test), (a, b)) in
                    out.iter_mut().zip(column(test)).zip(column(a).iter().zip(column(b)))
                {
                    *out = finish(Some(b ^ ((a ^ b) & test.wrapping_neg())));
                }
            }
            _ => (0..rows).for_each(|row| out[row] = finish(pure.compute(|id| column(id)[row]))),
        }
    }
}
