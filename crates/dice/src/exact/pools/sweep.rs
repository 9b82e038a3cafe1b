//! Plays any plan face by face, from the top, merging equal states.
//!
//! A state is the dice of each kind still to come, then what each stream and reader remembers. One running
//! total is kept out of it, as a row of chances, so that states which differ only in that move together.

use smallvec::{SmallVec, smallvec};

use super::binomial::{Binomials, copies_and_rest, hazards};
use super::plan::{Plan, Stream};
use super::readers::{Flow, Pools, Reader, Step};
use crate::exact::spread::add_scaled;
use crate::exact::work::{ENTRY, Merge, Work, tidy};
use crate::{DiceError, Rank, Value};

type State = SmallVec<[i64; 6]>;

#[derive(Default)]
struct Totals {
    lowest: i64,
    cells: SmallVec<[f64; 2]>,
}

impl Totals {
    /// Mixes in another row, moved up by `gain`. Says how many cells this one grew by.
    #[inline]
    fn add(&mut self, from: &Self, gain: i64, chance: f64) -> usize {
        let (before, start) = (self.cells.len(), from.lowest + gain);
        if before == 0 {
            self.lowest = start;
        } else if start < self.lowest {
            self.cells.insert_many(0, std::iter::repeat_n(0.0, (self.lowest - start) as usize));
            self.lowest = start;
        }
        let at = (start - self.lowest) as usize;
        if self.cells.len() < at + from.cells.len() {
            self.cells.resize(at + from.cells.len(), 0.0);
        }
        add_scaled(&mut self.cells[at..], &from.cells, chance);
        self.cells.len() - before
    }
}

/// One kind of die in one bag, or one hand of cards. Its place among the kinds is also its place in a state.
struct Kind {
    stream: usize,
    most: usize,
    is_drawn: bool,
    /// The faces still to come, the next one last.
    faces: Vec<(i64, (f64, f64))>,
    table: Binomials,
}

struct Sweep<'a> {
    plan: &'a Plan,
    readers: &'a [Reader],
    kinds: Vec<Kind>,
    /// Where each stream's and each reader's memory is in a state.
    stream_slots: Vec<usize>,
    reader_slots: Vec<usize>,
    /// The slot of the total that is kept in rows.
    dense: Option<usize>,
    flows: Vec<Flow>,
    heard: Vec<bool>,
    pools: Pools,
}

fn remembers(stream: &Stream) -> bool {
    matches!(stream, Stream::Keep(_, Rank::KeepHighest | Rank::DropHighest, _))
        || matches!(stream, Stream::Winners(..) | Stream::Block { .. })
}

pub(crate) fn run(plan: &Plan, readers: &[Reader], work: &mut Work) -> Result<Vec<(Value, f64)>, DiceError> {
    let (mut sweep, mut states) = Sweep::start(plan, readers, work)?;
    while let Some(face) = sweep.next_face() {
        let mut showing = Vec::new();
        work.spend(sweep.kinds.len() + 50, 4)?;
        for (at, kind) in sweep.kinds.iter_mut().enumerate() {
            if let Some((_, hazard)) = kind.faces.pop_if(|next| next.0 == face) {
                match kind.is_drawn {
                    true => kind.table.fill_drawn(kind.most, hazard, work)?,
                    false => kind.table.fill(kind.most, kind.most, hazard, work)?,
                }
                showing.push(at);
            }
        }
        states = sweep.advance(&states, Step { face, next: sweep.next_face() }, &showing, work)?;
    }
    sweep.finish(states, work)
}

impl<'a> Sweep<'a> {
    fn start(
        plan: &'a Plan,
        readers: &'a [Reader],
        work: &mut Work,
    ) -> Result<(Self, Vec<(State, Totals)>), DiceError> {
        let mut kinds = Vec::new();
        let mut starts: Vec<(State, f64)> = vec![(State::new(), 1.0)];
        for (stream, dice) in plan.streams.iter().enumerate() {
            if let &Stream::Cards(most, ref deck) = dice {
                work.spend(deck.len() + starts.len(), 10)?;
                let mut faces = copies_and_rest(deck.iter().copied().rev());
                faces.reverse();
                kinds.push(Kind { stream, most, is_drawn: true, faces, table: Binomials::default() });
                starts.iter_mut().for_each(|start| start.0.push(most as i64));
            }
            let Stream::Dice(bags) = dice else { continue };
            for bag in bags {
                for (kind, die) in bag.kinds.iter().enumerate() {
                    work.spend(die.len(), 10)?;
                    let mut faces = hazards(die.iter().copied().rev());
                    faces.reverse();
                    kinds.push(Kind {
                        stream,
                        most: bag.most_of(kind),
                        is_drawn: false,
                        faces,
                        table: Binomials::default(),
                    });
                }
                let ways = starts.len().saturating_mul(bag.fills.len());
                work.hold_entries(ways.saturating_mul(kinds.len() / 8 + 1))?;
                work.spend(ways, ENTRY + kinds.len())?;
                let filled = |(state, p): &(State, f64), (counts, q): &(super::bags::Counts, f64)| {
                    (state.iter().copied().chain(counts.iter().map(|&count| count.into())).collect(), p * q)
                };
                starts = starts
                    .iter()
                    .flat_map(|start| bag.fills.iter().map(move |fill| filled(start, fill)))
                    .collect();
            }
        }
        let mut width = kinds.len();
        let mut claim = |slots: usize| {
            width += slots;
            width - slots
        };
        let stream_slots = plan.streams.iter().map(|stream| claim(remembers(stream).into())).collect();
        let reader_slots: Vec<usize> = readers.iter().map(|reader| claim(reader.slots())).collect();
        let mut dense = None;
        for (reader, &slot) in readers.iter().zip(&reader_slots) {
            if dense.is_none() && reader.is_dense(plan, work)? {
                dense = Some(slot);
            }
        }
        let states = starts.into_iter().map(|(mut state, chance)| {
            state.resize(width, 0);
            (state, Totals { lowest: 0, cells: smallvec![chance] })
        });
        let (flows, heard) = (vec![Flow::default(); plan.streams.len()], vec![false; plan.streams.len()]);
        let pools = Pools::default();
        Ok((
            Self { plan, readers, kinds, stream_slots, reader_slots, dense, flows, heard, pools },
            states.collect(),
        ))
    }

    fn next_face(&self) -> Option<i64> {
        self.kinds.iter().filter_map(|kind| kind.faces.last()).map(|next| next.0).max()
    }

    /// Takes every state through every way that the kinds in `showing` can show this face.
    fn advance(
        &mut self,
        states: &[(State, Totals)],
        step: Step,
        showing: &[usize],
        work: &mut Work,
    ) -> Result<Vec<(State, Totals)>, DiceError> {
        let mut next: Merge<State, Totals> = Merge::default();
        let mut cells = 0;
        let mut shown = vec![0; self.kinds.len()];
        let mut after = State::new();
        for (state, totals) in states {
            // At a die's last face, all that are left show it.
            let least =
                |kinds: &[Kind], kind: usize| if kinds[kind].faces.is_empty() { state[kind] } else { 0 };
            let choices = showing.iter().map(|&kind| (state[kind] - least(&self.kinds, kind) + 1) as usize);
            let cost = ENTRY + 4 * (state.len() + self.flows.len()) + totals.cells.len() / 2;
            work.spend(choices.fold(1, usize::saturating_mul), cost)?;
            showing.iter().for_each(|&kind| shown[kind] = least(&self.kinds, kind));
            loop {
                let chance_of =
                    |&kind: &usize| self.kinds[kind].table.row(state[kind] as usize)[shown[kind] as usize];
                let chance: f64 = showing.iter().map(chance_of).product();
                if chance > 0.0 {
                    after.clone_from(state);
                    self.show(step, &shown, &mut after);
                    let gain = self.dense.map_or(0, |slot| std::mem::take(&mut after[slot]));
                    cells += next.at(&after).add(totals, gain, chance);
                    work.hold_entries(next.entries.len() * (state.len() / 12 + 1) + self.pools.len() / 4)?;
                    work.hold_cells(cells)?;
                }
                let Some(turning) = showing.iter().position(|&kind| shown[kind] < state[kind]) else { break };
                shown[showing[turning]] += 1;
                showing[..turning].iter().for_each(|&kind| shown[kind] = least(&self.kinds, kind));
            }
        }
        work.spend(next.entries.len(), 3 * ENTRY)?;
        Ok(next.entries)
    }

    /// Sends the dice that show one face down the streams to the readers.
    #[inline]
    fn show(&mut self, step: Step, shown: &[i64], state: &mut [i64]) {
        self.flows.fill(Flow::default());
        for ((kind, shown), to_come) in self.kinds.iter().zip(shown).zip(state.iter_mut()) {
            *to_come -= shown;
            self.flows[kind.stream].shown += shown;
            self.flows[kind.stream].to_come += *to_come;
        }
        let mut any_full = false;
        for (id, stream) in self.plan.streams.iter().enumerate() {
            if !matches!(stream, Stream::Dice(_) | Stream::Cards(..)) {
                let mut unused = 0;
                let memory = if remembers(stream) { &mut state[self.stream_slots[id]] } else { &mut unused };
                self.flows[id] = flow(stream, step.face, &self.flows, memory);
                any_full |= is_full(stream, *memory);
            }
        }
        for (reader, &slot) in self.readers.iter().zip(&self.reader_slots) {
            reader.step(step, &self.flows, &mut state[slot..], &mut self.pools);
        }
        if any_full {
            self.forget_the_unheard(state);
        }
    }

    /// Once the highest dice are kept, the rest cannot matter, so states that differ in them become one.
    fn forget_the_unheard(&mut self, state: &mut [i64]) {
        self.heard.fill(false);
        self.readers.iter().flat_map(Reader::inputs).for_each(|id| self.heard[id] = true);
        for (id, stream) in self.plan.streams.iter().enumerate().rev() {
            let slot = remembers(stream).then_some(self.stream_slots[id]);
            match slot {
                Some(slot) if !self.heard[id] => state[slot] = 0,
                Some(slot) if is_full(stream, state[slot]) => {}
                _ if self.heard[id] => stream.inputs().for_each(|input| self.heard[input] = true),
                _ => {}
            }
        }
        self.kinds
            .iter()
            .zip(state)
            .filter(|(kind, _)| !self.heard[kind.stream])
            .for_each(|(_, left)| *left = 0);
    }

    fn finish(&self, states: Vec<(State, Totals)>, work: &mut Work) -> Result<Vec<(Value, f64)>, DiceError> {
        let mut outcomes = Vec::new();
        let mut cells = 0;
        for (mut state, totals) in states {
            for (total, &chance) in (totals.lowest..).zip(&totals.cells).filter(|cell| *cell.1 > 0.0) {
                if let Some(slot) = self.dense {
                    state[slot] = total;
                }
                let result =
                    |at: usize| self.readers[at].result(&state[self.reader_slots[at]..], &self.pools);
                let value = match self.readers.len() {
                    1 => result(0),
                    several => Value::List((0..several).map(result).collect()),
                };
                let size = crate::roll::size(&value);
                cells += size + 4;
                work.spend(size + 5, ENTRY / 2)?;
                work.hold_cells(cells)?;
                outcomes.push((value, chance));
            }
        }
        Ok(tidy(outcomes))
    }
}

fn is_full(stream: &Stream, memory: i64) -> bool {
    matches!(*stream, Stream::Keep(_, Rank::KeepHighest, how_many) if memory == how_many as i64)
}

/// What a stream carries at a face, given the streams before it.
#[inline]
fn flow(stream: &Stream, face: i64, flows: &[Flow], memory: &mut i64) -> Flow {
    let shown = match *stream {
        Stream::Dice(_) | Stream::Cards(..) => 0,
        Stream::Together(ref all) => {
            let both = |sum: Flow, &id: &usize| Flow {
                shown: sum.shown + flows[id].shown,
                to_come: sum.to_come + flows[id].to_come,
            };
            return all.iter().fold(Flow::default(), both);
        }
        Stream::Keep(from, rank, how_many) => {
            let (all, how_many) = (flows[from], how_many as i64);
            let picked = if matches!(rank, Rank::KeepHighest | Rank::DropHighest) {
                let shown = all.shown.min(how_many - *memory);
                *memory += shown;
                Flow { shown, to_come: all.to_come.min(how_many - *memory) }
            } else {
                Flow {
                    shown: (how_many - all.to_come).clamp(0, all.shown),
                    to_come: all.to_come.min(how_many),
                }
            };
            return match rank {
                Rank::KeepHighest | Rank::KeepLowest => picked,
                _ => Flow { shown: all.shown - picked.shown, to_come: all.to_come - picked.to_come },
            };
        }
        Stream::Filter(from, ref passing) => {
            flows[from].shown * i64::from(passing.binary_search(&face).is_ok())
        }
        Stream::Matched(from) => flows[from].shown * i64::from(flows[from].shown > 1),
        Stream::Unique(from) => flows[from].shown.min(1),
        Stream::Cancel(from, against) => (flows[from].shown - flows[against].shown).max(0),
        Stream::Winners(attack, defence, pairing) => {
            // Places count from the first defender at this face; `memory` is that of the first attacker.
            let (attack, defence, first) = (flows[attack], flows[defence], *memory);
            let from = if pairing.attacker_takes_ties { 0 } else { defence.shown };
            let to = if face >= pairing.spare_wins_from { i64::MAX } else { defence.shown + defence.to_come };
            *memory += attack.shown - defence.shown;
            (to.min(first + attack.shown) - from.max(first)).max(0)
        }
        Stream::Block { attack, defence, attacker_takes_ties } => {
            // `memory` is the defenders not yet used.
            let ready = *memory + if attacker_takes_ties { 0 } else { flows[defence].shown };
            let blocked = ready.min(flows[attack].shown);
            *memory += flows[defence].shown - blocked;
            flows[attack].shown - blocked
        }
    };
    Flow { shown, to_come: 0 }
}
