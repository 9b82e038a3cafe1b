//! Each fight has its own xoshiro128++ stream, and each draw takes 16 bits of it.
//!
//! Those bits settle nearly every draw. When they fall on the edge between two outcomes, more are made
//! by hashing what the stream would give next, so odds are kept to 64 bits and the stream does not move.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro128PlusPlus, Xoshiro256PlusPlus};

pub(crate) type Generator = Xoshiro128PlusPlus;

/// The step of SplitMix64.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(seed: u64) -> SplitMix64 {
    SplitMix64::seed_from_u64(seed)
}

/// A fight's first state is the next two numbers of one SplitMix64 stream, which the seed places.
#[inline]
pub(crate) fn first_state(seed: u64, fight: u64) -> [u32; 4] {
    let mut stream = mix(mix(seed).next_u64().wrapping_add(fight.wrapping_mul(GAMMA.wrapping_mul(2))));
    let (low, high) = (stream.next_u64(), stream.next_u64());
    [low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32]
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
