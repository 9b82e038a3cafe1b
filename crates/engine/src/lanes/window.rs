//! A site's quick table, over a box of inputs that grows to hold those that turn up.
//!
//! An entry of 0 means "work it out": the inputs are new or outside the box, or the word alone does not
//! settle the draw. So what a window holds changes the speed, and never a result.

use std::ops::RangeInclusive;

use quintain_lang::Diagnostic;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::dice::{Choices, Hands, Odds, Site};
use crate::tape::{Bits, Kind};

/// How many of a word's bits pick an entry in a row.
pub(super) const GUIDE_BITS: u32 = 9;
/// The rest of the word. A guide to small outcomes keeps that many bits of an entry for an edge.
const EDGE_BITS: u32 = 16 - GUIDE_BITS;
/// The most faces of a die that is rolled by a multiplication.
const MAX_EVEN_FACES: usize = 256;
/// Added to an outcome, so that the one that becomes 0 is the least likely to be wanted.
pub(super) const BIAS: u16 = 0x8000;
/// The most entries in a table, and outcomes known, before a window stops growing or starts afresh.
const MAX_ENTRIES: usize = 1 << 22;
const MAX_OUTCOMES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// One entry a row: the outcome.
    Lookup,
    /// One entry a row: the first word that may give true.
    Threshold,
    /// An entry for each run of words: its first outcome, then so many bits that carry into the outcome
    /// when the rest of the word is added, from the edge at which the next begins.
    Guide { edge_bits: u32 },
    /// No table: the outcomes count up from the first, and are equally likely.
    Even { first: i16, faces: u16 },
}

/// The values of one input that are in the box. One more place stands for all the others.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub low: Bits,
    pub length: u16,
}

pub(super) type Key = SmallVec<[Bits; 4]>;

pub(super) struct Window {
    pub site: Site,
    /// The numbers that a lane can hold.
    lanes: RangeInclusive<Bits>,
    pub form: Form,
    pub sides: Vec<Side>,
    /// Padded to a power of two, and at least 16 entries.
    pub table: Vec<u16>,
    /// The place in `known` for each row, counting from 1.
    places: Vec<u32>,
    known: Vec<(Key, Choices)>,
    by_key: FxHashMap<Key, usize>,
    outcomes: usize,
    /// Inputs outside the box have turned up, or outcomes that call for another form.
    cramped: bool,
    /// They would not fit, so it has stopped growing.
    pub full: bool,
}

impl Window {
    pub(super) fn new(site: &Site, lanes: RangeInclusive<Bits>) -> Self {
        let form = match site.output {
            _ if !site.random => Form::Lookup,
            Kind::Truth => Form::Threshold,
            _ => Form::Guide { edge_bits: EDGE_BITS },
        };
        let mut window = Self {
            site: site.clone(),
            lanes,
            form,
            sides: Vec::new(),
            table: Vec::new(),
            places: Vec::new(),
            known: Vec::new(),
            by_key: FxHashMap::default(),
            outcomes: 0,
            cramped: false,
            full: false,
        };
        window.lay_out(vec![Side { low: 0, length: 0 }; site.inputs.len()]);
        window
    }

    fn entries_per_row(&self) -> usize {
        if let Form::Guide { .. } = self.form { 1 << GUIDE_BITS } else { 1 }
    }

    fn row(&self, key: &[Bits]) -> Option<usize> {
        self.sides.iter().zip(key).try_fold(0, |row, (side, value)| {
            let place =
                u16::try_from(value.checked_sub(side.low)?).ok().filter(|&place| place < side.length)?;
            Some(row * (usize::from(side.length) + 1) + usize::from(place))
        })
    }

    /// The choices for a row of the box, if they are known, with its inputs.
    #[inline]
    pub(super) fn at_row(&self, row: u16) -> Option<&(Key, Choices)> {
        self.known.get((self.places[usize::from(row)] as usize).wrapping_sub(1))
    }

    /// Finds or works out the choices for some inputs. A truth among them is 0 or 1.
    pub(super) fn choices(
        &mut self,
        key: &[Bits],
        site: &Site,
        hands: &mut Hands,
    ) -> Result<&Choices, Diagnostic> {
        if let Some(&place) = self.by_key.get(key) {
            return Ok(&self.known[place].1);
        }
        let (choices, place) = (site.choices(key, hands)?, self.known.len());
        self.outcomes += 4 + if let Choices::Table(outcomes, _) = &choices { outcomes.len() } else { 0 };
        self.known.push((key.into(), choices));
        self.by_key.insert(key.into(), place);
        let inside = self.enter(place);
        self.cramped |= !inside && site.has_tables();
        Ok(&self.known[place].1)
    }

    /// Puts known choices into the table, if they are inside the box.
    fn enter(&mut self, place: usize) -> bool {
        let ((key, choices), width) = (&self.known[place], self.entries_per_row());
        let Some(row) = self.row(&self.as_lanes(key)) else { return false };
        self.places[row] = place as u32 + 1;
        let (entries, output) = (&mut self.table[row * width..][..width], self.site.output);
        match (choices, self.form) {
            _ if output == Kind::Real => {}
            (Choices::Dice, _) | (_, Form::Even { .. }) => {}
            (&Choices::Certain(outcome), _) => {
                entries[0] = entry(if output == Kind::Truth { -outcome } else { outcome }, 0, &self.lanes);
            }
            (Choices::Table(outcomes, odds), Form::Guide { edge_bits }) => {
                self.cramped |= edge_bits > 0 && better_form(key, choices, &self.lanes).is_some();
                fill_guide(entries, outcomes, &odds.tops, edge_bits, &self.lanes);
            }
            (Choices::Table(outcomes, odds), _) => {
                entries[0] = if outcomes[0] == 0 { (odds.tops[0] >> 48) as u16 } else { 0 }.max(1);
            }
        }
        true
    }

    /// Inputs as the lanes hold them, where true is -1.
    fn as_lanes(&self, key: &[Bits]) -> Key {
        key.iter()
            .zip(&self.site.inputs)
            .map(|(&x, &kind)| if kind == Kind::Truth { -x } else { x })
            .collect()
    }

    /// Grows the box to hold what is known. Rows change, so this waits until a draw is over.
    pub(super) fn tidy(&mut self) {
        if self.outcomes > MAX_OUTCOMES {
            *self = Self::new(&self.site, self.lanes.clone());
        }
        if !std::mem::take(&mut self.cramped) || self.full {
            return;
        }
        let mut bounds = vec![(Bits::MAX, Bits::MIN); self.sides.len()];
        for (key, choices) in &self.known {
            if let Form::Guide { edge_bits: 1.. } = self.form {
                self.form = better_form(key, choices, &self.lanes).unwrap_or(self.form);
            }
            bounds
                .iter_mut()
                .zip(self.as_lanes(key))
                .for_each(|(ends, x)| *ends = (ends.0.min(x), ends.1.max(x)));
        }
        let side = |&(low, high): &(Bits, Bits)| {
            // Room to spare on a long side, so that a creeping input does not have it laid out often.
            let span = i16::try_from(high.checked_sub(low)?).ok()?;
            let spare = if span < 32 { 0 } else { Bits::from(span / 4) };
            let low = low.saturating_sub(spare).max(*self.lanes.start());
            let high = high.saturating_add(spare).min(*self.lanes.end());
            Some(Side { low, length: (high - low + 1) as u16 })
        };
        let most = (MAX_ENTRIES / self.entries_per_row()).min(1 << 16);
        match bounds.iter().map(side).collect::<Option<Vec<_>>>().filter(|sides| rows(sides) <= most) {
            Some(sides) => self.lay_out(sides),
            None => {
                self.full = true;
                self.lay_out(self.sides.clone());
            }
        }
    }

    fn lay_out(&mut self, sides: Vec<Side>) {
        self.table = vec![0; (rows(&sides) * self.entries_per_row()).next_power_of_two().max(16)];
        self.places = vec![0; rows(&sides)];
        self.sides = sides;
        for place in 0..self.known.len() {
            self.enter(place);
        }
    }
}

fn rows(sides: &[Side]) -> usize {
    sides.iter().fold(1, |rows, side| rows.saturating_mul(usize::from(side.length) + 1))
}

/// 0 if the outcome does not fit a lane, or beside the edge.
fn entry(outcome: Bits, edge_bits: u32, lanes: &RangeInclusive<Bits>) -> u16 {
    let entry =
        i16::try_from(outcome.saturating_mul(1 << edge_bits)).ok().filter(|_| lanes.contains(&outcome));
    entry.map_or(0, |entry| entry as u16 ^ BIAS)
}

/// A better form for a guide that has these outcomes, if there is one.
fn better_form(key: &[Bits], choices: &Choices, lanes: &RangeInclusive<Bits>) -> Option<Form> {
    let Choices::Table(outcomes, odds) = choices else { return None };
    let is_large = |outcome: &Bits| lanes.contains(outcome) && entry(*outcome, EDGE_BITS, lanes) == 0;
    let even = even(outcomes, odds).filter(|_| key.is_empty() && outcomes.iter().all(|x| lanes.contains(x)));
    even.or(outcomes.iter().any(is_large).then_some(Form::Guide { edge_bits: 0 }))
}

/// The form of a plain die.
fn even(outcomes: &[Bits], odds: &Odds) -> Option<Form> {
    let (first, faces) = (i16::try_from(outcomes[0]).ok()?, outcomes.len());
    let is_even = |(face, (&outcome, &top)): (usize, (&Bits, &u64))| {
        let ideal = (((face as u128 + 1) << 64) / faces as u128).min(u64::MAX.into()) as u64;
        outcome == Bits::from(first) + face as Bits
            && outcome <= i16::MAX.into()
            && top.abs_diff(ideal) < 1 << 32
    };
    (faces <= MAX_EVEN_FACES && outcomes.iter().zip(&odds.tops).enumerate().all(is_even))
        .then_some(Form::Even { first, faces: faces as u16 })
}

fn fill_guide(
    entries: &mut [u16],
    outcomes: &[Bits],
    tops: &[u64],
    edge_bits: u32,
    lanes: &RangeInclusive<Bits>,
) {
    let run = |top: u64| (top >> (64 - GUIDE_BITS)) as usize;
    let ends_its_run = |top: u64| top << GUIDE_BITS == u64::MAX << GUIDE_BITS;
    let mut from = 0;
    for (place, (&outcome, &top)) in outcomes.iter().zip(tops).enumerate() {
        let (last, plain) = (run(top), entry(outcome, edge_bits, lanes));
        entries[from..from.max(last + usize::from(ends_its_run(top)))].fill(plain);
        // The run is shared with the next outcome alone. What is left of it is counted in whole words.
        let next = outcomes.get(place + 1).zip(tops.get(place + 1));
        let is_shared =
            next.is_some_and(|(&next, &top)| outcome.checked_add(1) == Some(next) && run(top) > last);
        if is_shared && from <= last && edge_bits > 0 && !ends_its_run(top) {
            let left = !(top >> 48) as u16 & ((1 << edge_bits) - 1);
            if left > 0 && plain != 0 && entry(outcome + 1, edge_bits, lanes) != 0 {
                entries[last] = plain | left;
            }
        }
        from = last + 1;
    }
}
