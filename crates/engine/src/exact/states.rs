//! Numbers the states met so far, and keeps each in a few bytes.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::ir::Bits;

pub(super) type State = u32;

/// Stands for a state's values when looking it up. Of 96 bits, two never coincide in practice.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint(u128);

impl Fingerprint {
    pub(super) const EMPTY: Self = Self(1);

    pub(super) fn with(self, value: Bits) -> Self {
        const MIXER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        Self((self.0.rotate_left(64) ^ u128::from(value as u64)).wrapping_mul(MIXER))
    }

    pub(super) fn key(self) -> [u32; 3] {
        let mixed = self.with(0).0;
        [96, 64, 32].map(|shift| (mixed >> shift) as u32)
    }
}

#[derive(Default)]
pub(super) struct States {
    /// Where each one's values start among the bytes.
    starts: Vec<u32>,
    bytes: Vec<u8>,
}

/// The states of one stage. Apart, a stage's table is small enough to stay in the processor's cache.
#[derive(Default)]
pub(super) struct Index {
    known: FxHashMap<[u32; 3], State>,
    pub members: Vec<State>,
    /// For the entry of a phase: its own state for each that fights come to it in.
    pub entries: FxHashMap<State, State>,
    // The rest is for plans with choices.
    /// How many of the members have been explored.
    explored: usize,
    /// For the entry of a phase: all its states, each after those that it leads to.
    pub order: Vec<State>,
    /// The choices that are made as they were explored only at some times.
    pub lasting: Vec<(State, Range<u32>)>,
}

impl Index {
    pub(super) fn take_unexplored(&mut self, most: usize) -> Option<Vec<State>> {
        let batch: Vec<_> = self.members[self.explored..].iter().take(most).copied().collect();
        self.explored += batch.len();
        (!batch.is_empty()).then_some(batch)
    }

    /// Frees what is needed only to add to it.
    pub(super) fn stop_finding(&mut self) {
        self.known = FxHashMap::default();
    }
}

impl States {
    pub(super) fn count(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn find(
        &mut self,
        index: &mut Index,
        print: Fingerprint,
        values: impl Iterator<Item = Bits>,
    ) -> State {
        match index.known.entry(print.key()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(vacant) => {
                let state = *vacant.insert(self.starts.len() as State);
                index.members.push(state);
                self.starts.push(self.bytes.len() as u32);
                values.for_each(|value| self.write(value));
                state
            }
        }
    }

    /// A second state with the same values.
    pub(super) fn alias(&mut self, state: State) -> State {
        self.starts.push(self.starts[state as usize]);
        self.starts.len() as State - 1
    }

    /// Seven bits to a byte, with the sign lowest.
    fn write(&mut self, value: Bits) {
        let mut rest = ((value << 1) ^ (value >> 63)) as u64;
        while rest >= 0x80 {
            self.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.bytes.push(rest as u8);
    }

    /// The caller knows how many to take.
    pub(super) fn values(&self, state: State) -> impl Iterator<Item = Bits> {
        let bytes = self.bytes[self.starts[state as usize] as usize..].split_inclusive(|byte| *byte < 0x80);
        let join = |bytes: &[u8]| bytes.iter().rfold(0, |high, byte| high << 7 | u64::from(byte & 0x7f));
        bytes.map(join).map(|folded| (folded >> 1) as Bits ^ -((folded & 1) as Bits))
    }
}
