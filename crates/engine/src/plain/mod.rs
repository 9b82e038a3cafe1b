//! Plays fights one at a time by walking the program and throwing every die.
//!
//! It shares nothing with the compiler, and is slow and obvious so that tests can trust it.

mod expr;
mod field;
mod fight;
mod gauges;
mod stmt;

use std::ops::Range;

use quintain_lang::Diagnostic;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::field::Field;
use crate::{Setup, Tally};

/// Its fights are as likely as those of the lanes, but they are not the same fights.
pub fn run(setup: &Setup, seed: u64, fights: Range<u64>) -> Result<Tally, Diagnostic> {
    let stats = 0..setup.program.stats.len();
    let timings: Vec<Vec<_>> = (0..setup.squads.len())
        .map(|squad| stats.clone().map(|stat| setup.timing(squad, stat)).collect())
        .collect();
    let mut tally = Tally::new(setup);
    for fight in fights {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ fight);
        fight::play(Field::new(setup, &timings, rng), &mut tally)?;
    }
    Ok(tally)
}
