//! Each fight has its own xoshiro128++ stream, and each draw takes 16 bits of it.
//!
//! Those bits settle nearly every draw. When they fall on the edge between two outcomes, more are made
//! by hashing what the stream would give next, so odds are kept to 64 bits and the stream does not move.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro128PlusPlus, Xoshiro256PlusPlus};

pub(crate) type Generator = Xoshiro128PlusPlus;

#[inline]
fn mix(seed: u64) -> SplitMix64 {
    SplitMix64::seed_from_u64(seed)
}

/// Gives each fight its first state: four hashes of its number, under keys that come from the seed.
#[derive(Clone, Copy)]
pub(crate) struct Seeder([[u32; 2]; 4]);

impl Seeder {
    pub(crate) fn new(seed: u64) -> Self {
        let mut keys = mix(mix(seed).next_u64());
        Self(std::array::from_fn(|_| [keys.next_u32(), keys.next_u32() | 1]))
    }

    /// That of fight `first + later`. It keeps to 32 bits, so that it can be worked out in vectors.
    #[inline(always)]
    pub(crate) fn state(self, first: u64, later: u32) -> [u32; 4] {
        let low = (first as u32).wrapping_add(later);
        let high = ((first >> 32) as u32).wrapping_add((low < later).into());
        let word =
            |[key, step]: [u32; 2]| scramble(low.wrapping_add(key).wrapping_add(high.wrapping_mul(step)));
        [word(self.0[0]), word(self.0[1]), word(self.0[2]), word(self.0[3])]
    }
}

/// A permutation in which every bit turns on every other, with the constants of Wellons's `triple32` (2018).
#[inline(always)]
fn scramble(word: u32) -> u32 {
    let stir = |word: u32, shift: u32, factor: u32| (word ^ word >> shift).wrapping_mul(factor);
    stir(stir(stir(stir(word, 17, 0xed5a_d4bb), 11, 0xac4c_1b51), 15, 0x3184_8bab), 14, 1)
}

pub(crate) fn generator(state: [u32; 4]) -> Generator {
    Generator::from_seed(std::array::from_fn(|byte| state[byte / 4].to_le_bytes()[byte % 4]))
}

/// What one draw has to go on.
pub(crate) struct Luck<F> {
    pub word: u16,
    /// Which half of its deal the word was.
    pub half: u8,
    /// Gives a copy of the fight's generator as the deal left it.
    pub generator: F,
}

impl<F: FnOnce() -> Generator> Luck<F> {
    /// The stream from which every die is thrown, where no table fits.
    pub(crate) fn dice(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.more())
    }

    pub(super) fn more(self) -> u64 {
        mix((self.generator)().next_u64().wrapping_add(self.half.into())).next_u64()
    }
}
