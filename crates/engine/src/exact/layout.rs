//! Finds what must be remembered at each draw of a tape, so that fights which agree on it can merge.

use std::collections::BTreeSet;

use super::columns::{Columns, jumps};
use crate::ir::{Bits, FaultId, Pure};
use crate::tape::{Id, Node, Place, Slot, Tape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Field {
    Value(Id),
    Slot(Slot),
}

impl Field {
    pub(super) fn of(self, columns: &Columns) -> &[Bits] {
        match self {
            Self::Value(id) => columns.value(id),
            Self::Slot(slot) => columns.slot(slot),
        }
    }

    pub(super) fn of_mut(self, columns: &mut Columns) -> &mut [Bits] {
        match self {
            Self::Value(id) => columns.value_mut(id),
            Self::Slot(slot) => columns.slot_mut(slot),
        }
    }
}

/// A draw with dice or a choice, where the paths of a fight part.
pub(super) struct Fork {
    pub at: usize,
    /// Its inputs, and all that is read after it.
    pub key: Vec<Field>,
}

pub(super) struct Layout<'a> {
    pub tape: &'a Tape,
    pub jumps: Vec<usize>,
    pub forks: Vec<Fork>,
    /// Which nodes have to be run for each state.
    pub needed: Vec<bool>,
    /// The nodes that follow from constants, the round and the encounter alone.
    pub fixed: Vec<usize>,
    /// Those of them that change with time and that other nodes read. Rounds which agree on them are alike.
    pub clock: Vec<Id>,
    /// The slots read before they are written.
    pub reads: BTreeSet<Slot>,
}

impl<'a> Layout<'a> {
    /// The fault of the last loop whose passes are counted.
    pub(super) fn last_charge(&self) -> Option<FaultId> {
        self.tape
            .nodes
            .iter()
            .rev()
            .find_map(|node| if let &Node::Charge(fault) = node { Some(fault) } else { None })
    }

    /// `kept` are the slots that matter after the tape.
    pub(super) fn new(tape: &'a Tape, kept: &BTreeSet<Slot>) -> Self {
        let (count, jumps) = (tape.nodes.len(), jumps(tape));
        let (mut is_fixed, mut ticks) = (vec![false; count], vec![false; count]);
        for (at, node) in tape.nodes.iter().enumerate() {
            let (mut fixed, mut ticking) = (matches!(node, Node::Pure(_)), false);
            node.for_operands(|id| {
                (fixed, ticking) = (fixed && is_fixed[id as usize], ticking || ticks[id as usize])
            });
            is_fixed[at] = fixed;
            ticks[at] = fixed && (ticking || matches!(node, Node::Pure(Pure::Round | Pure::Encounter)));
        }

        // What is live where jumps land. Sweeps go on until it stops growing.
        let mut landings: Vec<Option<BTreeSet<Field>>> = vec![None; count + 1];
        jumps.iter().for_each(|&to| landings[to] = Some(BTreeSet::new()));
        loop {
            let mut live: BTreeSet<_> = kept.iter().map(|&slot| Field::Slot(slot)).collect();
            let (mut forks, mut needed, mut clock) = (Vec::new(), vec![false; count], BTreeSet::new());
            let mut grew = false;
            for (at, node) in tape.nodes.iter().enumerate().rev() {
                if let Some(landing) = landings[at + 1].as_mut().filter(|landing| **landing != live) {
                    grew |= matches!(tape.nodes.get(at + 1), Some(Node::Loop));
                    landing.clone_from(&live);
                }
                if matches!(node, Node::While(_) | Node::Again) {
                    live.extend(landings[jumps[at]].iter().flatten());
                }
                needed[at] = !is_fixed[at] && pass_back(node, at, &mut live);
                if !needed[at] {
                    continue;
                }
                let mut read = |id: Id| match (is_fixed[id as usize], ticks[id as usize]) {
                    (false, _) => drop(live.insert(Field::Value(id))),
                    (true, true) => drop(clock.insert(id)),
                    (true, false) => {}
                };
                match node {
                    &Node::Check { value, mask, .. } => {
                        tape.nodes[value as usize].for_operands(&mut read);
                        read(mask);
                    }
                    _ => node.for_operands(read),
                }
                if matches!(node, Node::Draw(draw) if draw.luck.is_some()) {
                    forks.push(Fork { at, key: live.iter().copied().collect() });
                }
            }
            if let Some(landing) = landings[0].as_mut().filter(|landing| **landing != live) {
                grew |= matches!(tape.nodes.first(), Some(Node::Loop));
                landing.clone_from(&live);
            }
            if !grew {
                forks.reverse();
                let fixed = (0..count).filter(|&at| is_fixed[at]).collect();
                let slot = |field| if let Field::Slot(slot) = field { Some(slot) } else { None };
                let (reads, clock) =
                    (live.into_iter().filter_map(slot).collect(), clock.into_iter().collect());
                return Self { tape, jumps, forks, needed, fixed, clock, reads };
            }
        }
    }
}

/// Takes out what the node sets and puts in the slots that it loads. Tells whether it is needed.
fn pass_back(node: &Node, at: usize, live: &mut BTreeSet<Field>) -> bool {
    let slots = |place: Place| place.slots().map(|slot| Field::Slot(slot as Slot));
    match *node {
        Node::Pure(_) => live.remove(&Field::Value(at as Id)),
        Node::Draw(ref draw) => live.remove(&Field::Value(at as Id)) || draw.choice.is_some(),
        Node::Load(place) => {
            let needed = live.remove(&Field::Value(at as Id));
            live.extend(slots(place).filter(|_| needed));
            needed
        }
        Node::Store(Place::Slot(slot), _) => live.remove(&Field::Slot(slot)),
        Node::Store(place, _) => slots(place).any(|slot| live.contains(&slot)),
        Node::Scale { .. } | Node::Loop => false,
        Node::Refill | Node::Charge(_) => true,
        Node::AddAt(..) | Node::Fail { .. } | Node::Check { .. } | Node::While(_) | Node::Again => true,
    }
}
