//! Dice not yet thrown: so many of each of a few kinds, where the numbers may themselves be chancy.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::binomial::Binomials;
use crate::DiceError;
use crate::exact::spread::{self, Spread};
use crate::exact::work::{Merge, Work, normalise, tidy};

pub(crate) type Counts = SmallVec<[u32; 6]>;

/// Given how many there are of each kind, every die is thrown on its own. Bags never depend on each other.
#[derive(Clone)]
pub(crate) struct Bag {
    pub(crate) kinds: Vec<Spread>,
    /// The ways to fill the bag, each with its chance.
    pub(crate) fills: Vec<(Counts, f64)>,
    /// The die that is thrown for an explosion or a reroll, if that is known.
    pub(crate) plain: Option<Rc<Spread>>,
}

impl Bag {
    pub(crate) fn of(count: usize, die: Spread) -> Self {
        Self { kinds: vec![die], fills: vec![(smallvec![count as u32], 1.0)], plain: None }
    }

    /// The count and the die, if the bag is a fixed number of like dice.
    pub(crate) fn simple(&self) -> Option<(usize, &Spread)> {
        match (&self.kinds[..], &self.fills[..]) {
            ([die], [(counts, _)]) => Some((counts[0] as usize, die)),
            _ => None,
        }
    }

    pub(crate) fn most_of(&self, kind: usize) -> usize {
        self.fills.iter().map(|fill| fill.0[kind] as usize).max().unwrap_or(0)
    }

    pub(crate) fn most(&self) -> usize {
        self.fills.iter().map(|fill| fill.0.iter().sum::<u32>() as usize).max().unwrap_or(0)
    }

    /// Both bags as one.
    pub(crate) fn join(mut self, other: Self, work: &mut Work) -> Result<Self, DiceError> {
        work.hold_entries(self.fills.len().saturating_mul(other.fills.len()))?;
        let mut fills = Vec::new();
        for (counts, p) in &self.fills {
            fills.extend(
                other.fills.iter().map(|(more, q)| (counts.iter().chain(more).copied().collect(), p * q)),
            );
        }
        self.kinds.extend(other.kinds);
        Self { fills, ..self }.merged(work)
    }

    /// Replaces each kind by two. `divided` gives the faces of each, with chances that add up to 1 in all.
    pub(crate) fn split(&self, divided: Vec<[Spread; 2]>, work: &mut Work) -> Result<Self, DiceError> {
        let mut kinds = Vec::new();
        let mut fills = self.fills.clone();
        fills.iter_mut().for_each(|fill| fill.0 = fill.0.iter().flat_map(|&count| [count, 0]).collect());
        let mut table = Binomials::default();
        for (kind, [mut first, mut second]) in divided.into_iter().enumerate() {
            let (stay, go) = (normalise(&mut first), normalise(&mut second));
            if first.is_empty() {
                fills.iter_mut().for_each(|fill| fill.0.swap(2 * kind, 2 * kind + 1));
            } else if !second.is_empty() {
                let most = self.most_of(kind);
                table.fill(most, most, (go / (stay + go), stay / (stay + go)), work)?;
                let mut ways = Merge::default();
                for (mut counts, chance) in fills {
                    let count = counts[2 * kind];
                    for (gone, share) in (0..).zip(table.row(count as usize)) {
                        (counts[2 * kind], counts[2 * kind + 1]) = (count - gone, gone);
                        ways.add(&counts, chance * share, work)?;
                    }
                }
                fills = ways.entries;
            }
            kinds.extend([first, second]);
        }
        Ok(Self { kinds, fills, plain: self.plain.clone() })
    }

    /// Throws out kinds that have no faces or no dice, and makes equal kinds one.
    pub(crate) fn merged(self, work: &mut Work) -> Result<Self, DiceError> {
        let alike = |a: &Spread, b: &Spread| {
            a.len() == b.len() && a.iter().zip(b).all(|(x, y)| x.0 == y.0 && (x.1 - y.1).abs() <= 1e-15 * x.1)
        };
        let mut kinds: Vec<Spread> = Vec::new();
        let mut places = Vec::new();
        for (kind, die) in self.kinds.iter().enumerate() {
            work.spend(kinds.len() + die.len() + self.fills.len(), 4)?;
            let used = !die.is_empty() && self.most_of(kind) > 0;
            places.push(used.then(|| {
                kinds.iter().position(|known| alike(known, die)).unwrap_or_else(|| {
                    kinds.push(die.clone());
                    kinds.len() - 1
                })
            }));
        }
        let mut fills = Merge::default();
        for (counts, chance) in &self.fills {
            let mut merged: Counts = smallvec![0; kinds.len()];
            places
                .iter()
                .zip(counts)
                .for_each(|(place, count)| place.iter().for_each(|&at| merged[at] += count));
            fills.add(&merged, *chance, work)?;
        }
        Ok(Self { kinds, fills: fills.entries, plain: self.plain })
    }

    /// The sum of the dice, each scored by its face.
    pub(crate) fn total(&self, score: &dyn Fn(i64) -> i64, work: &mut Work) -> Result<Spread, DiceError> {
        work.spend(self.kinds.iter().map(Vec::len).sum(), 20)?;
        let scored = |die: &Spread| tidy(die.iter().map(|&(face, chance)| (score(face), chance)).collect());
        if let Some((count, die)) = self.simple() {
            return spread::times(&scored(die), count as u32, work);
        }
        let kinds: Vec<Spread> = self.kinds.iter().map(scored).collect();
        let mut fills: Vec<&(Counts, f64)> = self.fills.iter().collect();
        fills.sort_by(|a, b| b.0.cmp(&a.0));
        mixed_total(&kinds, &fills, 0, work)
    }
}

/// Horner's rule, with a die for the variable. The fills come in descending order and agree before `kind`.
fn mixed_total(
    kinds: &[Spread],
    fills: &[&(Counts, f64)],
    kind: usize,
    work: &mut Work,
) -> Result<Spread, DiceError> {
    let Some(die) = kinds.get(kind) else {
        return Ok(vec![(0, fills.iter().map(|fill| fill.1).sum())]);
    };
    let mut total = Vec::new();
    let mut groups = fills.chunk_by(|a, b| a.0[kind] == b.0[kind]).peekable();
    while let Some(group) = groups.next() {
        total.extend(mixed_total(kinds, group, kind + 1, work)?);
        work.spend(total.len(), 10)?;
        let step = group[0].0[kind] - groups.peek().map_or(0, |next| next[0].0[kind]);
        total = spread::add(&tidy(total), &spread::times(die, step, work)?, work)?;
    }
    Ok(total)
}
