//! Sorts fighters by initiative, highest first, and leaves those who tie in the order that they had.

use std::cmp::Reverse;

use super::program::Region;
use crate::ir::Bits;

/// Scores that span less than this are sorted by counting. No count outgrows a byte, as there are at most 200.
const SPAN: usize = 256;

#[derive(Default)]
pub(super) struct Sorter {
    /// Each fighter with their score.
    scored: Vec<(Bits, Bits)>,
}

impl Sorter {
    pub(super) fn sort(
        &mut self,
        memory: &mut [Bits],
        [order, scores]: [Region; 2],
        count: Bits,
        is_real: bool,
    ) {
        let (mut least, mut most) = (Bits::MAX, Bits::MIN);
        self.scored.clear();
        self.scored.extend(memory[order.at(1)..][..count as usize].iter().map(|&who| {
            let score = memory[scores.at(who)];
            // With its sign apart, a real's bits are in the order of its size.
            let score = if is_real && score < 0 { -(score & Bits::MAX) } else { score };
            (least, most) = (least.min(score), most.max(score));
            (who, score)
        }));
        let order = &mut memory[order.at(1)..][..count as usize];
        if most.abs_diff(least) < SPAN as u64 && order.len() <= u8::MAX.into() {
            return self.count_into(order, most, (most - least) as usize);
        }
        self.scored.sort_by_key(|&(_, score)| Reverse(score));
        order.iter_mut().zip(&self.scored).for_each(|(place, &(who, _))| *place = who);
    }

    /// A counting sort has no branch that depends on the dice, and so none that is guessed wrong.
    fn count_into(&self, order: &mut [Bits], most: Bits, span: usize) {
        let rank = |score: Bits| usize::from((most - score) as u8);
        let mut places = [0u8; SPAN];
        self.scored.iter().for_each(|&(_, score)| places[rank(score)] += 1);
        let mut before = 0;
        // One multiplication turns eight counts into their running totals. Most scores span less than 32.
        for counts in &mut places.as_chunks_mut::<8>().0[..=(span / 8).max(3)] {
            let own = u64::from_le_bytes(*counts);
            let totals = (own + before).wrapping_mul(0x0101_0101_0101_0101);
            (*counts, before) = ((totals - own).to_le_bytes(), totals >> 56);
        }
        for &(who, score) in &self.scored {
            let place = &mut places[rank(score)];
            order[usize::from(*place)] = who;
            *place += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn it_agrees_with_a_stable_sort_on_either_side_of_the_span() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let regions = [0, 256].map(|first| Region { first, mask: 255 });
        for (count, span) in
            [1, 2, 9, 200].into_iter().flat_map(|n| [1, 20, 256, 257, 9999].map(|span| (n, span)))
        {
            let mut memory: Vec<Bits> = (0..256).collect();
            memory[1..=count].reverse();
            memory.extend((0..256).map(|_| rng.random_range(0..span) - 7));
            let mut expected = memory[1..=count].to_vec();
            expected.sort_by_key(|&who| Reverse(memory[256 + who as usize]));
            Sorter::default().sort(&mut memory, regions, count as Bits, false);
            assert_eq!(memory[1..=count], expected);
        }
    }
}
