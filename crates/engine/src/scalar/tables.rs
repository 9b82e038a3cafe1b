//! The draw tables of scalar code: a row for each set of a site's inputs, filled when it is first needed.
//!
//! An entry stands for a run of words. It holds its first outcome, above bits that carry into it when the rest of the
//! word is added, from the edge at which the next outcome begins. An entry of 0 means "work it out", so what a table
//! holds changes the speed and never a result.

use smallvec::SmallVec;

use crate::dice::Choices;
use crate::ir::{ArrayId, Bits};

#[derive(Clone, Debug)]
pub(super) struct DrawTable {
    /// Its first entry, among those of all the tables.
    pub first: u32,
    /// A power of two.
    pub rows: u32,
    /// How many of a word's bits pick an entry in a row: 8, or none where a row has at most one edge.
    pub guide_bits: u32,
    /// A row is the sum of the inputs times these, modulo the rows.
    pub strides: SmallVec<[i64; 4]>,
    /// Where different inputs can share a row, those that it was filled for.
    pub tags: SmallVec<[ArrayId; 4]>,
}

impl DrawTable {
    /// The bits of a word that are left to carry with.
    pub(super) fn rest_bits(&self) -> u32 {
        16 - self.guide_bits
    }

    /// Added to an outcome, so that it is positive.
    pub(super) fn bias(&self) -> i64 {
        1 << (30 - self.rest_bits())
    }

    pub(super) fn row(&self, inputs: &[Bits]) -> u32 {
        let sum = inputs
            .iter()
            .zip(&self.strides)
            .fold(0i64, |sum, (input, stride)| sum.wrapping_add(input.wrapping_mul(*stride)));
        sum as u32 & (self.rows - 1)
    }

    /// The entries of one row.
    pub(super) fn entries<'a>(&'a self, choices: &'a Choices) -> impl Iterator<Item = u32> {
        let (outcomes, tops): (&[Bits], &[u64]) = match choices {
            Choices::Certain(outcome) => (std::slice::from_ref(outcome), &[u64::MAX]),
            Choices::Table(outcomes, odds) => (outcomes, &odds.tops),
            Choices::Dice => (&[Bits::MAX], &[u64::MAX]),
        };
        let (rest, mut place) = (self.rest_bits(), 0);
        let plain = move |outcome: Bits| {
            (outcome.unsigned_abs() < self.bias() as u64)
                .then(|| ((outcome + self.bias()) as u32) << (rest + 1))
        };
        (0..1u64 << self.guide_bits).map(move |run| {
            let least = run.unbounded_shl(64 - self.guide_bits);
            let most = least | u64::MAX >> self.guide_bits;
            place += tops[place..].partition_point(|&top| top < least);
            let entry = match (plain(outcomes[place]), tops.get(place + 1)) {
                (entry, _) if tops[place] >= most => entry,
                (Some(entry), Some(&next)) if next >= most && outcomes[place + 1] == outcomes[place] + 1 => {
                    let edge = ((tops[place] - least) >> 48) as u32;
                    plain(outcomes[place + 1]).map(|_| entry | ((2 << rest) - 1 - edge))
                }
                _ => None,
            };
            entry.unwrap_or(0)
        })
    }
}
