//! Gives each value a register, reusing the most recently freed so that few leave the cache.

use rustc_hash::FxHashMap;

use super::code::{Instruction, Op, Row};
use super::int::Int;
use super::lower::Step;
use crate::tape::{Bits, Id, Node, Plan, Pure, Tape, Ty, real};

/// The registers of a plan. Its constants have the first, and keep them.
pub(super) struct Registers<T> {
    pub wholes: Vec<T>,
    pub reals: Vec<f64>,
    /// How many of each file are used: `[whole, real]`.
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

impl<T: Int> Registers<T> {
    pub(super) fn new(plan: &Plan) -> Option<Self> {
        let (mut wholes, mut reals, mut rows) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (ty, bits) in plan.tapes().flat_map(constants) {
            if let std::collections::hash_map::Entry::Vacant(slot) = rows.entry((ty, bits)) {
                slot.insert(if ty == Ty::Real { reals.len() } else { wholes.len() } as Row);
                if ty == Ty::Real { reals.push(real(bits)) } else { wholes.push(T::try_from(bits).ok()?) }
            }
        }
        Some(Self { counts: [wholes.len(), reals.len()], wholes, reals, constants: rows })
    }

    pub(super) fn allocate(&mut self, tape: &Tape, steps: Vec<Step>) -> Vec<Instruction> {
        let mut registers: Vec<Row> = constants(tape).map(|constant| self.constants[&constant]).collect();
        let mut expiries = expiries(&steps, registers.len(), tape.nodes.len()).into_iter().peekable();
        registers.resize(tape.nodes.len(), 0);
        let file = |id: Id| usize::from(tape.types[id as usize] == Ty::Real);
        let (mut next, mut free) = ([self.wholes.len(), self.reals.len()], [Vec::new(), Vec::new()]);
        let (mut code, mut loops) = (Vec::<Instruction>::with_capacity(steps.len()), Vec::new());
        for (place, step) in steps.into_iter().enumerate() {
            let Step::Do { mut op, result, operands } = step else {
                loops.push((code.len(), None));
                continue;
            };
            let mut from = operands.iter().map(|&operand| registers[operand as usize]);
            let first_three = std::array::from_fn(|_| from.next().unwrap_or(0));
            let after = code.len() + 1;
            match (&mut op, loops.last_mut()) {
                (Op::Draw(draw), _) => {
                    draw.inputs = operands[1..].iter().map(|&input| registers[input as usize]).collect()
                }
                (Op::While(_), Some((_, exit))) => *exit = Some(code.len()),
                (Op::Jump(target), Some(&mut (start, exit))) => {
                    *target = start;
                    exit.into_iter().for_each(|exit| code[exit].op = Op::While(after));
                    loops.pop();
                }
                _ => {}
            }
            // The result is placed before its operands are freed, so that it shares with none of them.
            let into = result.map_or(0, |result| {
                registers[result as usize] = free[file(result)].pop().unwrap_or_else(|| {
                    next[file(result)] += 1;
                    next[file(result)] as Row - 1
                });
                registers[result as usize]
            });
            while let Some((_, id)) = expiries.next_if(|&(last, _)| last <= place) {
                free[file(id)].push(registers[id as usize]);
            }
            code.push(Instruction { op, into, from: first_three });
        }
        self.counts = [0, 1].map(|file| self.counts[file].max(next[file]));
        code
    }
}

/// The last step that needs each value, in order. One that enters a loop is needed to the loop's end.
fn expiries(steps: &[Step], constants: usize, nodes: usize) -> Vec<(usize, Id)> {
    let (mut made, mut last) = (vec![0; nodes], vec![None; nodes]);
    let mut loops = Vec::new();
    for (place, step) in steps.iter().enumerate() {
        let Step::Do { op, result, operands } = step else {
            loops.push(place);
            continue;
        };
        result.iter().for_each(|&result| made[result as usize] = place);
        operands.iter().for_each(|&operand| last[operand as usize] = Some(place));
        if let Op::Jump(_) = op
            && let Some(start) = loops.pop()
        {
            for step in &steps[start..place] {
                let Step::Do { operands, .. } = step else { continue };
                let from_outside = operands.iter().filter(|&&operand| made[operand as usize] < start);
                from_outside.for_each(|&operand| last[operand as usize] = Some(place));
            }
        }
    }
    let mut expiries: Vec<_> = (constants..nodes).filter_map(|id| Some((last[id]?, id as Id))).collect();
    expiries.sort_unstable();
    expiries
}
