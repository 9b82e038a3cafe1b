//! Gives each value a register, reusing the most recently freed so that few leave the cache.

use rustc_hash::FxHashMap;

use super::coalesce::{Life, coalesce};
use super::lower::Step;
use super::{Instruction, Op};
use crate::ir::{Bits, Pure, Ty, real};
use crate::lanes::kernels::{Int, Row};
use crate::tape::{Id, Node, Tape, Tapes};

/// The two files of a plan, `[whole, real]`. Each has the slots, then the constants, then the rest.
pub(crate) struct Registers<T> {
    pub wholes: Vec<T>,
    pub reals: Vec<f64>,
    pub slots: [usize; 2],
    /// How many rows of each file are used.
    pub counts: [usize; 2],
    constants: FxHashMap<(Ty, Bits), Row>,
}

fn constants(tape: &Tape) -> impl Iterator<Item = (Ty, Bits)> {
    tape.nodes.iter().map_while(|node| match *node {
        Node::Pure(Pure::Const(Ty::Truth, bits)) => Some((Ty::Whole, -bits)),
        Node::Pure(Pure::Const(ty, bits)) => Some((ty, bits)),
        _ => None,
    })
}

/// Whether the plan's constants fit the lanes.
pub(crate) fn fit<T: Int>(plan: &Tapes) -> bool {
    plan.all().flat_map(constants).all(|(ty, bits)| ty == Ty::Real || T::RANGE.contains(&bits))
}

impl<T: Int> Registers<T> {
    pub(crate) fn new(plan: &Tapes, slots: [usize; 2]) -> Self {
        let (mut wholes, mut reals, mut rows) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (ty, bits) in plan.all().flat_map(constants) {
            if let std::collections::hash_map::Entry::Vacant(entry) = rows.entry((ty, bits)) {
                entry.insert(
                    if ty == Ty::Real { slots[1] + reals.len() } else { slots[0] + wholes.len() } as Row
                );
                if ty == Ty::Real {
                    reals.push(real(bits))
                } else {
                    wholes.push(T::try_from(bits).unwrap_or_default())
                }
            }
        }
        Self {
            counts: [slots[0] + wholes.len(), slots[1] + reals.len()],
            slots,
            wholes,
            reals,
            constants: rows,
        }
    }

    pub(crate) fn allocate(&mut self, tape: &Tape, mut steps: Vec<Step>) -> Vec<Instruction> {
        let mut registers: Vec<Row> = constants(tape).map(|constant| self.constants[&constant]).collect();
        let (constants, lives) = (registers.len(), lives(&steps, tape.nodes.len()));
        let coalesced = coalesce(&mut steps, &lives, self.slots);
        registers.extend(coalesced[constants..].iter().map(|slot_row| slot_row.unwrap_or(0)));
        let file = |id: usize| usize::from(tape.types[id] == Ty::Real);
        let mut next = [self.slots[0] + self.wholes.len(), self.slots[1] + self.reals.len()];
        let (mut free, mut held) = ([Vec::new(), Vec::new()], vec![false; lives.len()]);
        let (mut code, mut loops) = (Vec::<Instruction>::with_capacity(steps.len()), Vec::new());
        for (place, step) in steps.into_iter().enumerate() {
            let (mut op, result, operands) = match step {
                Step::Do { op, result, operands } => (op, result.map(|result| result as usize), operands),
                Step::Loop => {
                    loops.push((code.len() as u32, None));
                    continue;
                }
                Step::Blank => continue,
            };
            // Places to spare name the constant `false`, which is never written.
            let from = std::array::from_fn(|at| registers[operands.get(at).map_or(0, |&id| id as usize)]);
            let mut ending = operands;
            match (&mut op, loops.last_mut()) {
                (Op::Draw(draw), _) => {
                    draw.inputs = ending[1..].iter().map(|&input| registers[input as usize]).collect()
                }
                (Op::While(_), Some((_, exit))) => *exit = Some(code.len()),
                (Op::Jump(target), Some(&mut (start, exit))) => {
                    let after = code.len() as u32 + 1;
                    exit.into_iter().for_each(|exit| code[exit].op = Op::While(after));
                    *target = start;
                    loops.pop();
                    ending = (0..lives.len()).filter(|&id| held[id]).map(|id| id as Id).collect();
                }
                _ => {}
            }
            // The result is placed before its operands are freed, so that it shares with none of them.
            if let Some(result) = result.filter(|&result| coalesced[result].is_none()) {
                held[result] = true;
                registers[result] = free[file(result)].pop().unwrap_or_else(|| {
                    next[file(result)] += 1;
                    next[file(result)] as Row - 1
                });
            }
            for id in ending.into_iter().map(|id| id as usize) {
                if lives[id].last <= place && std::mem::take(&mut held[id]) {
                    free[file(id)].push(registers[id]);
                }
            }
            code.push(Instruction { op, into: result.map_or(0, |result| registers[result]), from });
        }
        self.counts = [0, 1].map(|file| self.counts[file].max(next[file]));
        code
    }
}

/// A value that enters a loop is needed to the loop's end. Constants are made in step 0.
fn lives(steps: &[Step], nodes: usize) -> Vec<Life> {
    let (mut lives, mut loops) = (vec![Life::default(); nodes], Vec::new());
    for (place, step) in steps.iter().enumerate() {
        let Step::Do { op, result, operands } = step else {
            loops.push(place);
            continue;
        };
        result.iter().for_each(|&result| lives[result as usize].made = place);
        operands.iter().for_each(|&operand| lives[operand as usize].last = place);
        if let Op::Jump(_) = op
            && let Some(start) = loops.pop()
        {
            for step in &steps[start..place] {
                let Step::Do { operands, .. } = step else { continue };
                for &operand in operands {
                    let life = &mut lives[operand as usize];
                    life.last = if life.made < start { place } else { life.last };
                }
            }
        }
    }
    lives
}
