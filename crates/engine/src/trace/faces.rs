//! Finds faces that fit an outcome which the run drew from a table.

use quintain_dice::{Term, Throw, Value, roll, roll_showing};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::{Choices, Luck, Site};
use crate::ir::Kind;

/// How often one roll is tried, and all those of a fight. An outcome too rare to meet is told without faces.
const TRIES: u32 = 200_000;
const TRIES_IN_ALL: u32 = 3_000_000;

pub(super) struct Rolled {
    pub term: Term,
    pub throws: Vec<Throw>,
    pub result: Value,
    pub kind: Kind,
}

/// A stream of its own, so that looking for faces leaves the fight's luck alone.
pub(super) struct Faces {
    rng: Xoshiro256PlusPlus,
    tries_left: u32,
}

impl Faces {
    pub(super) fn new(seed: u64, fight: u64) -> Self {
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ fight),
            tries_left: TRIES_IN_ALL,
        }
    }

    pub(super) fn behind(
        &mut self,
        site: &Site,
        choices: &Choices,
        inputs: &[Value],
        result: Value,
        luck: Luck,
    ) -> Rolled {
        let term = site.term.with_inputs(inputs);
        let dice = if matches!(choices, Choices::Dice) {
            Some(luck.dice())
        } else {
            self.stream_for(&term, &result)
        };
        let shown = dice.and_then(|mut dice| roll_showing(&term, &[], &mut dice).ok());
        Rolled {
            throws: shown.map(|(_, throws)| throws).unwrap_or_default(),
            term,
            result,
            kind: site.output,
        }
    }

    /// Rolling until the result comes up gives each fitting set of faces its true chance.
    fn stream_for(&mut self, term: &Term, result: &Value) -> Option<Xoshiro256PlusPlus> {
        // A pool fits the number that it adds up to.
        let fits = |rolled: Value| match result {
            Value::Int(_) | Value::Real(_) => rolled.number() == result.number(),
            _ => rolled == *result,
        };
        (0..TRIES.min(self.tries_left)).find_map(|_| {
            self.tries_left -= 1;
            let before = self.rng.clone();
            roll(term, &[], &mut self.rng).is_ok_and(fits).then_some(before)
        })
    }
}
