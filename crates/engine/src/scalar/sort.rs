//! Sorts fighters by initiative, highest first, and leaves those who tie in the order that they had.

use std::cmp::Reverse;

use super::program::Region;
use crate::ir::Bits;

/// Fewer fighters than this, whose scores are within half as much of the first's, are sorted by counting in bytes.
const SPAN: usize = 256;

/// So few are each compared with all the others at once.
const FEW: usize = 16;

/// `fighters` is only room to work in.
pub(super) fn sort(
    memory: &mut [Bits],
    [order, scores]: [Region; 2],
    count: usize,
    is_real: bool,
    fighters: &mut Vec<Bits>,
) {
    let mut ranks = [0; SPAN];
    fighters.resize(count, 0);
    let listed = &memory[order.at(1)..][..count];
    // Ranks count down from a guess at the highest score, so that one pass finds them.
    let top = listed.first().map_or(0, |&who| memory[scores.at(who)]).wrapping_add(SPAN as Bits / 2);
    let (mut seen, mut least, mut most) = (0, u8::MAX, 0);
    for ((fighter, rank), &who) in fighters.iter_mut().zip(&mut ranks).zip(listed) {
        let below = top.wrapping_sub(memory[scores.at(who)]);
        (*fighter, *rank, seen) = (who, below as u8, seen | below);
        (least, most) = (least.min(*rank), most.max(*rank));
    }
    if is_real
        || seen as u64 >= SPAN as u64
        || !(1..SPAN).contains(&count)
        || top < Bits::MIN + 2 * SPAN as Bits
    {
        fighters.copy_from_slice(listed);
        fighters.sort_by_key(|&who| {
            let score = memory[scores.at(who)];
            // With its sign apart, a real's bits are in the order of its size.
            Reverse(if is_real && score < 0 { -(score & Bits::MAX) } else { score })
        });
        return memory[order.at(1)..][..count].copy_from_slice(fighters);
    }
    // Neither way has a branch that depends on the dice, and so none that is guessed wrong.
    let sorted = &mut memory[order.at(1)..][..count];
    if count <= FEW {
        let keys: [i16; FEW] =
            std::array::from_fn(|place| i16::from(ranks[place]) * FEW as i16 + place as i16);
        let mut places = [0u16; FEW];
        for &other in &keys[..count] {
            places.iter_mut().zip(keys).for_each(|(place, key)| *place += u16::from(other < key));
        }
        return fighters.iter().zip(places).for_each(|(&who, place)| sorted[usize::from(place)] = who);
    }
    let mut places = [0u8; SPAN];
    ranks[..count].iter().for_each(|&rank| places[usize::from(rank - least)] += 1);
    let mut before = 0;
    // One multiplication turns eight counts into their running totals. Most scores span less than 32.
    for counts in &mut places.as_chunks_mut::<8>().0[..=usize::from((most - least) / 8).max(3)] {
        let own = u64::from_le_bytes(*counts);
        let totals = (own + before).wrapping_mul(0x0101_0101_0101_0101);
        (*counts, before) = ((totals - own).to_le_bytes(), totals >> 56);
    }
    for (&who, &rank) in fighters.iter().zip(&ranks[..count]) {
        let place = &mut places[usize::from(rank - least)];
        sorted[usize::from(*place)] = who;
        *place += 1;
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
            [1, 2, 16, 17, 200].into_iter().flat_map(|n| [1, 20, 128, 200, 9999].map(|span| (n, span)))
        {
            let mut memory: Vec<Bits> = (0..256).collect();
            memory[1..=count].reverse();
            memory.extend((0..256).map(|_| rng.random_range(0..span) - 7));
            let mut expected = memory[1..=count].to_vec();
            expected.sort_by_key(|&who| Reverse(memory[256 + who as usize]));
            sort(&mut memory, regions, count, false, &mut Vec::new());
            assert_eq!(memory[1..=count], expected);
        }
    }
}
