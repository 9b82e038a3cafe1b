//! Drops what nothing needs: unread values, and tracks that bear on no output.

use super::{Id, Node, Place, Tape, Tapes};
use crate::ir::{FALSE, Pure, Ty};

/// Which checks keep their masks alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    All,
    /// For lanes, which are given up long before a whole number overflows.
    RealsOnly,
}

/// Marks the nodes of a tape that are needed, and the slots that they load. Stores count if their slot
/// is marked, so a slot that is newly marked calls for another sweep.
pub(crate) fn live_nodes(tape: &Tape, slots: &mut [bool], checks: Checks) -> Vec<bool> {
    let (mut live, mut followed) = (vec![false; tape.nodes.len()], vec![false; tape.nodes.len()]);
    loop {
        let mut again = false;
        for (id, node) in tape.nodes.iter().enumerate().rev() {
            if followed[id] {
                continue;
            }
            let needed = live[id]
                || match *node {
                    Node::Pure(_) | Node::Load(_) => false,
                    Node::Draw(ref draw) => draw.choice.is_some(),
                    Node::Store(place, _) | Node::AddAt(place, _) => slots[place.slots()].contains(&true),
                    Node::Check { value, .. } => {
                        live[value as usize]
                            && (checks == Checks::All || tape.types[value as usize] == Ty::Real)
                    }
                    _ => true,
                };
            if !needed {
                continue;
            }
            // A mask that only a check needs may use a value whose own check was passed over.
            again |= !live[id] && matches!(node, Node::Check { .. });
            (live[id], followed[id]) = (true, true);
            node.for_operands(|operand| live[operand as usize] = true);
            if let Node::Load(place) | Node::Store(place, _) | Node::AddAt(place, _) = node {
                again |= slots[place.slots()].contains(&false);
                slots[place.slots()].fill(true);
            }
        }
        // A check comes after its value but before the value's users, so one sweep has seen them.
        if !again {
            return live;
        }
    }
}

/// Also counts what each tape costs, given the passes of every loop in order.
pub(super) fn prune(plan: &mut Tapes, passes: &[u64]) {
    let mut slots = vec![false; plan.slots.len()];
    plan.outputs.slots().for_each(|slot| slots[slot as usize] = true);
    let mut tapes: Vec<&mut Tape> = vec![&mut plan.start];
    tapes.extend(plan.waves.iter_mut().flat_map(|wave| [&mut wave.enter, &mut wave.round, &mut wave.close]));
    tapes.reverse();
    let mut live = vec![(usize::MAX, Vec::new()); tapes.len()];
    let marked = |slots: &[bool]| slots.iter().filter(|&&marked| marked).count();
    while let Some(stale) = live.iter().position(|&(seen, _)| seen != marked(&slots)) {
        let nodes = live_nodes(tapes[stale], &mut slots, Checks::All);
        live[stale] = (marked(&slots), nodes);
    }
    let mut passes = passes.iter();
    for (tape, (_, live)) in tapes.into_iter().zip(live).rev() {
        keep(tape, &live);
        tape.cost = cost(tape, &mut passes);
    }
}

fn keep(tape: &mut Tape, live: &[bool]) {
    let Tape { nodes, types, .. } = std::mem::take(tape);
    let is_constant = |node: &Node| matches!(node, Node::Pure(Pure::Const(..)));
    let (mut renumbered, count) = (vec![0; nodes.len()], live.iter().filter(|&&is_live| is_live).count() + 1);
    (tape.nodes, tape.types) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut push = |id: usize, mut node: Node| {
        node.for_operands_mut(|operand| *operand = renumbered[*operand as usize]);
        renumbered[id] = tape.nodes.len() as Id;
        tape.nodes.push(node);
        tape.types.push(types[id]);
    };
    for (id, node) in
        nodes.iter().enumerate().filter(|&(id, node)| (live[id] || id == FALSE.index()) && is_constant(node))
    {
        push(id, node.clone());
    }
    for (id, node) in nodes.into_iter().enumerate().filter(|(id, node)| live[*id] && !is_constant(node)) {
        push(id, node);
    }
}

/// In passes over lanes of whole numbers.
fn cost<'a>(tape: &Tape, passes: &mut impl Iterator<Item = &'a u64>) -> u64 {
    let (mut total, mut times) = (0u64, vec![1u64]);
    for (node, &ty) in tape.nodes.iter().zip(&tape.types) {
        let (inner, width) = (times[times.len() - 1], |ty| if ty == Ty::Real { 6 } else { 1 });
        let cost = match node {
            Node::Loop => (times.push(inner.saturating_mul(*passes.next().unwrap_or(&1))), 0).1,
            Node::Again => (times.pop(), 1).1,
            Node::Pure(Pure::Const(..)) | Node::Load(Place::Slot(_)) | Node::Store(Place::Slot(_), _) => 0,
            Node::Check { .. } | Node::Scale { .. } | Node::Refill | Node::Charge(_) => 0,
            Node::Load(place) => place.slots().len().div_ceil(2) as u64 * width(ty),
            &Node::Store(place, value) | &Node::AddAt(place, value) => {
                place.slots().len().min(40) as u64 * width(tape.types[value as usize])
            }
            Node::Draw(_) if ty == Ty::Real => 1_000,
            Node::Draw(_) => {
                if ty == Ty::Truth {
                    10
                } else {
                    25
                }
            }
            Node::Pure(Pure::Real(..)) => width(Ty::Real),
            _ => width(ty),
        };
        total = total.saturating_add(inner.saturating_mul(cost));
    }
    total
}
