//! A site's quick table, over a box of inputs that grows to hold those that turn up.
//!
//! An entry of 0 means "work it out": the inputs are new or outside the box, or the word alone does not
//! settle the draw. So what a table holds changes the speed, and never a result.

use std::ops::RangeInclusive;
use std::rc::Rc;

use quintain_lang::Diagnostic;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::form::{EDGE_BITS, Form, GUIDE_BITS, better_form, entry, fill_guide};
use crate::dice::{Choices, Hands, Site};
use crate::ir::{Bits, Kind};

/// The most entries in a table, and outcomes known, before a table stops growing or starts afresh.
const MAX_ENTRIES: usize = 1 << 22;
const MAX_OUTCOMES: usize = 1 << 20;

/// The values of one input that are in the box. One more place stands for all the others.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub low: Bits,
    pub length: u16,
}

pub(crate) type Key = SmallVec<[Bits; 4]>;

pub(crate) struct DrawTable {
    pub site: Rc<Site>,
    /// The numbers that a lane can hold.
    lanes: RangeInclusive<Bits>,
    pub form: Form,
    pub sides: Vec<Side>,
    /// Padded to a power of two, and at least 16 entries.
    pub entries: Vec<u16>,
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

impl DrawTable {
    pub(crate) fn new(site: &Site, lanes: RangeInclusive<Bits>) -> Self {
        let form = match site.output {
            _ if !site.random => Form::Lookup,
            Kind::Truth => Form::Threshold,
            _ => Form::Guide { edge_bits: EDGE_BITS },
        };
        let mut table = Self {
            site: Rc::new(site.clone()),
            lanes,
            form,
            sides: Vec::new(),
            entries: Vec::new(),
            places: Vec::new(),
            known: Vec::new(),
            by_key: FxHashMap::default(),
            outcomes: 0,
            cramped: false,
            full: false,
        };
        table.lay_out(vec![Side { low: 0, length: 0 }; site.inputs.len()]);
        table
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
    pub(crate) fn at_row(&self, row: u16) -> Option<&(Key, Choices)> {
        self.known.get((self.places[usize::from(row)] as usize).wrapping_sub(1))
    }

    /// Finds or works out the choices for some inputs. A truth among them is 0 or 1.
    pub(crate) fn choices(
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
        self.cramped |= !inside && site.has_tables;
        Ok(&self.known[place].1)
    }

    /// Puts known choices into the table, if they are inside the box.
    fn enter(&mut self, place: usize) -> bool {
        let ((key, choices), width) = (&self.known[place], self.entries_per_row());
        let Some(row) = self.row(&self.as_lanes(key)) else { return false };
        self.places[row] = place as u32 + 1;
        let (entries, output) = (&mut self.entries[row * width..][..width], self.site.output);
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
    pub(crate) fn tidy(&mut self) {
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
        self.entries = vec![0; (rows(&sides) * self.entries_per_row()).next_power_of_two().max(16)];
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
