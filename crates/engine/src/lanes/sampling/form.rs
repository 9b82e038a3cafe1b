//! The forms that a draw table can take, and its entries.

use std::ops::RangeInclusive;

use crate::dice::{Choices, Odds};
use crate::ir::Bits;

/// How many of a word's bits pick an entry in a row.
pub(crate) const GUIDE_BITS: u32 = 9;
/// The rest of the word. A guide to small outcomes keeps that many bits of an entry for an edge.
pub(crate) const EDGE_BITS: u32 = 16 - GUIDE_BITS;
/// The most faces of a die that is rolled by a multiplication.
const MAX_EVEN_FACES: usize = 256;
/// Added to an outcome, so that the one that becomes 0 is the least likely to be wanted.
pub(crate) const BIAS: u16 = 0x8000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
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

/// 0 if the outcome does not fit a lane, or beside the edge.
pub(crate) fn entry(outcome: Bits, edge_bits: u32, lanes: &RangeInclusive<Bits>) -> u16 {
    let entry =
        i16::try_from(outcome.saturating_mul(1 << edge_bits)).ok().filter(|_| lanes.contains(&outcome));
    entry.map_or(0, |entry| entry as u16 ^ BIAS)
}

/// A better form for a guide that has these outcomes, if there is one.
pub(crate) fn better_form(key: &[Bits], choices: &Choices, lanes: &RangeInclusive<Bits>) -> Option<Form> {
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

pub(crate) fn fill_guide(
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
