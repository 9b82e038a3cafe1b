//! Loops over a register, each compiled on its own for every instruction set.
//!
//! With a length in whole blocks, and an output that is known to overlap no input, the same source gives
//! plain vector loops everywhere.

use quintain_dice::Math;

use super::int::Int;
use super::rows::Register;
use super::{BLOCK, Isa, LANES};

/// How to go over the lanes of one stretch.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub isa: Isa,
    more_blocks: u8,
}

impl Pass {
    pub(super) fn new(isa: Isa, fights: usize) -> Self {
        Self { isa, more_blocks: ((fights - 1) / BLOCK) as u8 }
    }

    /// Written so that the compiler can see that it is whole blocks of a register.
    #[inline(always)]
    pub(super) fn lanes(self) -> usize {
        (usize::from(self.more_blocks) % (LANES / BLOCK) + 1) * BLOCK
    }

    /// Gives whether any lane was marked as outgrown.
    #[inline(always)]
    pub(super) fn marking<A: Copy, B: Copy, C: Copy, R, T: Int>(
        self,
        into: &mut Register<R>,
        (a, b, c): (&Register<A>, &Register<B>, &Register<C>),
        work: impl Fn(A, B, C) -> (R, T),
    ) -> bool {
        self.isa.run(
            into,
            #[inline(always)]
            move |into| {
                let mut marks = T::ZERO;
                for lane in 0..self.lanes() {
                    let mark;
                    (into[lane], mark) = work(a[lane], b[lane], c[lane]);
                    marks = marks | mark;
                }
                marks != T::ZERO
            },
        )
    }

    /// The same, where `work` is also given what the lane held.
    #[inline(always)]
    pub(super) fn updating<A: Copy, B: Copy, R: Copy, T: Int>(
        self,
        into: &mut Register<R>,
        (a, b): (&Register<A>, &Register<B>),
        work: impl Fn(R, A, B) -> (R, T),
    ) -> bool {
        self.isa.run(
            into,
            #[inline(always)]
            move |into| {
                let mut marks = T::ZERO;
                for lane in 0..self.lanes() {
                    let mark;
                    (into[lane], mark) = work(into[lane], a[lane], b[lane]);
                    marks = marks | mark;
                }
                marks != T::ZERO
            },
        )
    }

    #[inline(always)]
    pub(super) fn map3<A: Copy, B: Copy, C: Copy, R>(
        self,
        into: &mut Register<R>,
        operands: (&Register<A>, &Register<B>, &Register<C>),
        work: impl Fn(A, B, C) -> R,
    ) {
        self.marking(into, operands, move |a, b, c| (work(a, b, c), 0i8));
    }

    #[inline(always)]
    pub(super) fn map2<A: Copy, B: Copy, R>(
        self,
        into: &mut Register<R>,
        (a, b): (&Register<A>, &Register<B>),
        work: impl Fn(A, B) -> R,
    ) {
        self.map3(into, (a, b, b), move |a, b, _| work(a, b));
    }

    #[inline(always)]
    pub(super) fn map1<A: Copy, R>(self, into: &mut Register<R>, a: &Register<A>, work: impl Fn(A) -> R) {
        self.map3(into, (a, a, a), move |a, _, _| work(a));
    }

    #[inline(always)]
    pub(super) fn fill<R: Copy>(self, into: &mut Register<R>, value: R) {
        self.map1(into, &[(); LANES], move |()| value);
    }

    pub(super) fn real(self, math: Math, into: &mut Register<f64>, (a, b): (&Register<f64>, &Register<f64>)) {
        // With the operation as a constant, each of these gets a vector loop of its own.
        macro_rules! loops {
            ($($common:ident)*) => {
                match math {
                    $(Math::$common => self.map2(into, (a, b), |a, b| Math::$common.real(a, b)),)*
                    _ => (0..self.lanes()).for_each(|lane| into[lane] = math.real(a[lane], b[lane])),
                }
            };
        }
        loops!(Add Subtract Multiply Divide Min Max Negate Abs Floor Ceil Sqrt);
    }

    pub(super) fn compare<T: Int>(
        self,
        math: Math,
        into: &mut Register<T>,
        (a, b): (&Register<f64>, &Register<f64>),
    ) {
        let operands = if matches!(math, Math::Greater | Math::AtMost) { (b, a) } else { (a, b) };
        // What is not a number is in a lane that is masked off, so `>=` may be `not <`.
        let flip = T::mask(matches!(math, Math::AtMost | Math::AtLeast | Math::NotEqual));
        match math {
            Math::Equal | Math::NotEqual => self.map2(into, operands, move |a, b| T::mask(a == b) ^ flip),
            _ => self.map2(into, operands, move |a, b| T::mask(a < b) ^ flip),
        }
    }

    /// One step of xoshiro128++ (Blackman and Vigna, 2018) for each fight that `moves`. Leaves the low
    /// and the high half of what they deal in `words`.
    #[inline(always)]
    pub(super) fn deal(
        self,
        state: &mut [Register<u32>; 4],
        words: &mut [Register<u16>; 2],
        moves: impl Fn(usize) -> u32,
    ) {
        self.isa.run_on_two(
            (state, words),
            #[inline(always)]
            move |state, words| {
                for lane in 0..self.lanes() {
                    let [a, b, c, d] = [state[0][lane], state[1][lane], state[2][lane], state[3][lane]];
                    let (even, odd, moves) = (c ^ a, d ^ b, moves(lane));
                    state[0][lane] = a ^ (odd & moves);
                    state[1][lane] = b ^ (even & moves);
                    state[2][lane] = c ^ ((a ^ (b << 9)) & moves);
                    state[3][lane] = d ^ ((d ^ odd.rotate_left(11)) & moves);
                    let dealt = a.wrapping_add(d).rotate_left(7).wrapping_add(a);
                    (words[0][lane], words[1][lane]) = (dealt as u16, (dealt >> 16) as u16);
                }
            },
        );
    }
}

/// Some of the lanes of a register, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Picked(pub [u64; LANES / 64]);

impl Picked {
    /// Those of the first `fights` lanes whose mask is `set`. The lanes after them are idle.
    #[inline]
    pub(super) fn new<T: Int>(masks: &Register<T>, set: bool, fights: usize) -> Self {
        let (mut picked, flip) = ([0; LANES / 64], if set { 0 } else { u64::MAX });
        for ((bits, masks), first) in picked.iter_mut().zip(masks.as_chunks().0).zip((0..fights).step_by(64))
        {
            *bits = (T::mask_bits(masks) ^ flip) & !u64::MAX.unbounded_shl((fights - first) as u32);
        }
        Self(picked)
    }

    #[inline]
    pub(super) fn any(&self) -> bool {
        self.0 != [0; LANES / 64]
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub(super) fn drop_first(&mut self, lanes: usize) {
        for (bits, first) in self.0.iter_mut().zip((0..lanes).step_by(64)) {
            *bits &= u64::MAX.unbounded_shl((lanes - first) as u32);
        }
    }

    /// Visits each in order, until one fails.
    #[inline(always)]
    pub(super) fn try_each<E>(self, mut visit: impl FnMut(usize) -> Result<(), E>) -> Result<(), E> {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit((64 * word + bits.trailing_zeros() as usize) % LANES)?;
                bits &= bits - 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn each(self, mut visit: impl FnMut(usize)) {
        let Ok(()) = self.try_each::<std::convert::Infallible>(|lane| {
            visit(lane);
            Ok(())
        });
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::dice::{Seeder, generator};

    #[test]
    fn vectors_deal_what_the_xoshiro_crate_deals() {
        // The fights' numbers pass 2^32 on the way.
        let first = |lane: usize| Seeder::new(7).state((1 << 32) - 100, lane as u32);
        assert_eq!(first(150), Seeder::new(7).state((1 << 32) + 50, 0));
        for isa in Isa::available() {
            let mut state = std::array::from_fn(|word| std::array::from_fn(|lane| first(lane)[word]));
            let (mut generators, mut words) =
                (Vec::from_iter((0..LANES).map(first).map(generator)), [[0; LANES]; 2]);
            for deal in 0..50 {
                let moves = |lane: usize| !(lane + deal).is_multiple_of(3);
                Pass::new(isa, LANES)
                    .deal(&mut state, &mut words, |lane| 0u32.wrapping_sub(moves(lane).into()));
                for lane in (0..LANES).filter(|&lane| moves(lane)) {
                    let dealt = u32::from(words[1][lane]) << 16 | u32::from(words[0][lane]);
                    assert_eq!(dealt, generators[lane].next_u32());
                }
            }
        }
    }
}
