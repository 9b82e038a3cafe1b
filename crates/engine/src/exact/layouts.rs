//! The layouts of all of a plan's tapes, each of which keeps what those after it read.

use std::collections::BTreeSet;

use super::chain::TapeLayout;
use super::layout::Layout;
use crate::tape::{Slot, Tape, Tapes};

pub(super) struct Layouts<'a> {
    pub start: TapeLayout<'a>,
    /// Each wave's `enter`, `round` and `close`.
    waves: Vec<[TapeLayout<'a>; 3]>,
}

impl<'a> Layouts<'a> {
    /// Also gives every slot that some tape passes on. `judged` are those read once a fight is over.
    pub(super) fn new(plan: &'a Tapes, encounters: u32, judged: BTreeSet<Slot>) -> (Self, BTreeSet<Slot>) {
        let records: BTreeSet<_> = plan.outputs.records.iter().copied().collect();
        // What the tapes of each kind read. One's needs are another's, so this goes round until they settle.
        let mut reads: [BTreeSet<Slot>; 3] = Default::default();
        loop {
            let lay_out = |tape: &'a Tape, goes_on: BTreeSet<Slot>, over: BTreeSet<Slot>| {
                let all = goes_on.iter().chain(&over).chain([&plan.outputs.going]).copied().collect();
                TapeLayout { layout: Layout::new(tape, &all), kept: [goes_on, over] }
            };
            let ([by_enter, by_round, by_close], first) =
                (&reads, &judged & &BTreeSet::from([plan.outputs.firsts[0]]));
            let by_close = &(by_close | &first);
            let playing = |tape, also| lay_out(tape, &(by_round | by_close) | also, by_close | also);
            let none = BTreeSet::new();
            let waves = plan.waves.iter().map(|wave| {
                let close = lay_out(
                    &wave.close,
                    if encounters > 1 { by_enter | &judged } else { judged.clone() },
                    judged.clone(),
                );
                [playing(&wave.enter, &none), playing(&wave.round, &records), close]
            });
            let layouts = Self { waves: waves.collect(), start: playing(&plan.start, &records) };
            let read = |kind: usize| {
                layouts.waves.iter().flat_map(|wave| &wave[kind].layout.reads).copied().collect()
            };
            let mut found: [BTreeSet<Slot>; 3] = [0, 1, 2].map(read);
            if encounters == 1 {
                found[0].clear();
            }
            if found == reads {
                return (layouts, reads.into_iter().flatten().chain(records).chain(judged).collect());
            }
            reads = found;
        }
    }

    /// The start, and a round of the first encounter.
    pub(super) fn first(&self) -> [&Layout<'a>; 2] {
        [&self.start.layout, &self.wave(1)[1].layout]
    }

    pub(super) fn wave(&self, encounter: u32) -> &[TapeLayout<'a>; 3] {
        &self.waves[(encounter as usize - 1) % self.waves.len()]
    }
}
