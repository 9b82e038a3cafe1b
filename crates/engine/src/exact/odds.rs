//! The outcomes of each draw, numbered so that a state need only remember which list is its own.

use quintain_lang::Diagnostic;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chain::too_large;
use crate::dice::{Choices, Hands, Sites};
use crate::ir::{Bits, Plan, SiteId, each_option};
use crate::tape::Tapes;

/// The list with one outcome, for a step that draws nothing.
pub(super) const CERTAIN: u32 = 0;
/// The work of making a table, and of keeping an outcome. Both are high enough to bound memory too.
const TABLE_WORK: u64 = 200_000;
const OUTCOME_WORK: u64 = 4000;

type Inputs = SmallVec<[Bits; 4]>;

pub(super) struct Odds<'a> {
    sites: &'a Sites,
    pub hands: Hands,
    /// The list for each set of options.
    options: FxHashMap<u64, u32>,
    numbers: FxHashMap<(SiteId, Inputs), u32>,
    lists: Vec<Box<[(Bits, f64)]>>,
}

impl<'a> Odds<'a> {
    pub(super) fn new(plan: &Plan, tapes: &'a Tapes) -> Self {
        Self {
            sites: &tapes.sites,
            hands: Hands::new(&plan.words),
            options: FxHashMap::default(),
            numbers: FxHashMap::default(),
            lists: vec![[(0, 1.0)].into()],
        }
    }

    pub(super) fn outcomes(&self, list: u32) -> &[(Bits, f64)] {
        &self.lists[list as usize]
    }

    /// The list of some options, each as likely.
    pub(super) fn among(&mut self, options: u64) -> u32 {
        *self.options.entry(options).or_insert_with(|| {
            let chance = 1.0 / f64::from(options.count_ones());
            self.lists.push(each_option(options).map(|place| (place.into(), chance)).collect());
            self.lists.len() as u32 - 1
        })
    }

    pub(super) fn of(&mut self, site: SiteId, inputs: Inputs, work: &mut u64) -> Result<u32, Diagnostic> {
        let key = (site, inputs);
        if let Some(&list) = self.numbers.get(&key) {
            return Ok(list);
        }
        let site = &self.sites[site];
        let list: Box<[_]> = match site.exact_choices(&key.1, &mut self.hands)? {
            Choices::Certain(outcome) => [(outcome, 1.0)].into(),
            Choices::Table(outcomes, odds) => {
                *work += TABLE_WORK;
                // Explosions leave out a sliver of probability, which would add up over many rolls.
                let total: f64 = odds.outcomes.iter().map(|(_, p)| p).sum();
                outcomes.into_iter().zip(odds.outcomes.iter().map(|(_, p)| p / total)).collect()
            }
            Choices::Dice => return Err(too_large("this roll has too many outcomes").at(&site.at)),
        };
        *work += OUTCOME_WORK * list.len() as u64;
        self.lists.push(list);
        Ok(*self.numbers.entry(key).or_insert(self.lists.len() as u32 - 1))
    }
}
