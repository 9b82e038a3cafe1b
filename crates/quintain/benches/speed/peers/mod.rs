//! The benchmark's scenarios written by hand: every die is rolled, and nothing is allocated.

pub(crate) mod d20;
pub(crate) mod day;
pub(crate) mod era;
pub(crate) mod warband;

use std::hint::black_box;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use rayon::prelude::*;

const MAX_ROUNDS: u32 = 100;
const FIGHTS_PER_TASK: u64 = 4096;

/// What a cell comes to.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub(crate) struct Answer {
    pub(crate) fights: u64,
    pub(crate) win_a: f64,
    pub(crate) rounds_mean: f64,
}

/// A count of dice and their sides.
#[derive(Clone, Copy)]
struct Dice(usize, i32);

fn die(rng: &mut Rng, sides: i32) -> i32 {
    rng.random_range(1..=sides)
}

/// Plays fights on rayon's current pool. `fight` gives whether side a won, and in how many rounds.
fn play<T: Sync>(fights: u64, fighters: T, fight: impl Fn(&T, &mut Rng) -> (bool, u32) + Sync) -> Answer {
    // A user's stats come from a file or a sweep, so the compiler must not fold them in.
    let fighters = black_box(fighters);
    let (wins, rounds) = (0..fights.div_ceil(FIGHTS_PER_TASK))
        .into_par_iter()
        .map(|task| {
            let mut rng = Rng::seed_from_u64(task);
            let (mut wins, mut rounds) = (0, 0);
            for _ in 0..FIGHTS_PER_TASK.min(fights - task * FIGHTS_PER_TASK) {
                let (won, length) = fight(&fighters, &mut rng);
                wins += u64::from(won);
                rounds += u64::from(length);
            }
            (wins, rounds)
        })
        .reduce(|| (0, 0), |left, right| (left.0 + right.0, left.1 + right.1));
    Answer { fights, win_a: wins as f64 / fights as f64, rounds_mean: rounds as f64 / fights as f64 }
}
