//! A fight's luck. Each draw has luck of its own, which follows from where it is made and not from earlier draws.
//!
//! The seed, the fight's number, the encounter and the round are hashed to a [`Key`] of two 32-bit halves. Each place
//! in the rules has a [`Salt`] of two odd factors, and each pass of a loop multiplies the salts inside it. A draw's
//! word is the top 16 bits of the sum of the two products: Dietzfelbinger's multiply-shift hash (1996).
//!
//! So a draw that is skipped moves no other, every back end plays the same fight however it orders its work, and
//! cells that differ a little have common random numbers to the end of the fight.

use std::ops::Mul;

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

#[inline]
fn mix(seed: u64) -> u64 {
    SplitMix64::seed_from_u64(seed).next_u64()
}

fn halves(both: u64) -> [u32; 2] {
    [both as u32, (both >> 32) as u32]
}

/// A place in the rules, as the hash of the way to it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Path(u64);

impl Path {
    #[inline]
    pub(crate) fn then(self, step: u64) -> Self {
        Self(mix(self.0 ^ step))
    }

    pub(crate) fn salt(self) -> Salt {
        Salt(halves(mix(self.0)).map(|half| half | 1))
    }

    /// Factors that are 5 modulo 8 have the longest period.
    pub(crate) fn stride(self) -> Salt {
        Salt(self.salt().0.map(|half| half & !7 | 5))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Salt(pub [u32; 2]);

impl Salt {
    pub(crate) const NONE: Self = Self([1; 2]);
}

impl Mul for Salt {
    type Output = Self;

    #[inline(always)]
    fn mul(self, Self([c, d]): Self) -> Self {
        Self([self.0[0].wrapping_mul(c), self.0[1].wrapping_mul(d)])
    }
}

/// Gives the key of each fight in one round.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keys([[u32; 2]; 2]);

pub(crate) type Key = [u32; 2];

impl Keys {
    /// For the fights whose numbers share their upper 32 bits with `fight`.
    #[inline]
    pub(crate) fn new(seed: u64, fight: u64, encounter: u32, round: u32) -> Self {
        let first = mix(mix(mix(seed) ^ fight >> 32) ^ (u64::from(encounter) << 32 | u64::from(round)));
        Self([halves(first), halves(mix(first))])
    }

    /// Two keyed permutations of the lower 32 bits, with the constants of Wellons's `lowbias32` (2018).
    #[inline(always)]
    pub(crate) fn of(self, fight: u32) -> Key {
        let half = |[first, second]: [u32; 2]| {
            let stir = |word: u32, shift: u32, factor: u32| (word ^ word >> shift).wrapping_mul(factor);
            stir(stir(stir(fight ^ first, 16, 0x7feb_352d).wrapping_add(second), 15, 0x846c_a68b), 16, 1)
        };
        [half(self.0[0]), half(self.0[1])]
    }
}

/// The [`Keys`] of recent rounds, kept for the fights that follow. Their numbers must share their upper 32 bits.
pub(crate) struct KeysByRound {
    seed: u64,
    fight: u64,
    /// Each with its encounter and round. Encounters count from 1, so a blank one is never found.
    known: [([u32; 2], Keys); 128],
}

impl KeysByRound {
    pub(crate) fn new(seed: u64, fight: u64) -> Self {
        Self { seed, fight, known: [Default::default(); 128] }
    }

    #[inline]
    pub(crate) fn get(&mut self, encounter: u32, round: u32) -> Keys {
        let known = &mut self.known[(encounter as usize * 13 + round as usize) % 128];
        if known.0 != [encounter, round] {
            *known = ([encounter, round], Keys::new(self.seed, self.fight, encounter, round));
        }
        known.1
    }
}

/// What one draw has to go on: a key times a salt.
#[derive(Clone, Copy)]
pub(crate) struct Luck(pub [u32; 2]);

impl Luck {
    #[inline(always)]
    pub(crate) fn new(key: Key, salt: Salt) -> Self {
        Self((Salt(key) * salt).0)
    }

    /// These bits settle nearly every draw.
    #[inline(always)]
    pub(crate) fn word(self) -> u16 {
        (self.0[0].wrapping_add(self.0[1]) >> 16) as u16
    }

    /// For a word that falls on the edge between two outcomes, so that odds are kept to 64 bits.
    pub(super) fn more(self) -> u64 {
        mix(u64::from(self.0[0]) << 32 | u64::from(self.0[1]))
    }

    /// The stream from which every die is thrown, where no table fits.
    pub(crate) fn dice(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.more())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many standard deviations the counts of some words' top two bits are from being even and independent.
    fn unevenness<const N: usize>(words: impl Fn(u32) -> [u16; N]) -> f64 {
        let (fights, cells) = (400_000, 1 << (2 * N));
        let mut counts = vec![0.0; cells];
        for fight in 0..fights {
            counts[words(fight).iter().fold(0, |cell, word| cell << 2 | usize::from(word >> 14))] += 1.0;
        }
        let expected = f64::from(fights) / cells as f64;
        let chi_square: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        (chi_square - (cells - 1) as f64) / (2.0 * (cells - 1) as f64).sqrt()
    }

    #[test]
    fn words_are_independent_across_places_passes_rounds_and_fights() {
        for seed in 0..4 {
            let (path, keys) =
                (Path::default().then(seed), [0, 1, 2, 3, 4].map(|round| Keys::new(seed, 0, 1, round)));
            let word = |round: usize, fight, salt| Luck::new(keys[round].of(fight), salt).word();
            let places = [1, 2, 3, 4, 5].map(|place| path.then(place).salt());
            let passes =
                [0, 1, 2, 3, 4].map(|pass| (0..pass).fold(path.salt(), |salt, _| salt * path.stride()));
            let found = [
                unevenness(|fight| places.map(|salt| word(0, fight, salt))),
                unevenness(|fight| passes.map(|salt| word(0, fight, salt))),
                unevenness(|fight| [0, 1, 2, 3, 4].map(|round| word(round, fight, path.salt()))),
                unevenness(|fight| [0, 1, 2, 3, 4].map(|next| word(0, 5 * fight + next, path.salt()))),
            ];
            assert!(found.iter().all(|deviations| deviations.abs() < 4.0), "{found:?}");
        }
    }
}
