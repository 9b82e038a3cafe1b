//! Loops over blocks of lanes, shaped so that the compiler turns each into vector instructions.
//!
//! A block is read whole, worked on, and written whole. With a fixed size and no doubt about overlap,
//! the same source gives straight vector code for any instruction set.

use std::cell::Cell;

use quintain_dice::Math;

use super::int::Int;

pub(super) const BLOCK: usize = 32;
pub(super) type Block<T> = [Cell<T>; BLOCK];

#[inline(always)]
pub(super) fn each<R: Copy + Default>(mut work: impl FnMut(usize) -> R) -> [R; BLOCK] {
    let mut all = [R::default(); BLOCK];
    for (lane, result) in all.iter_mut().enumerate() {
        *result = work(lane);
    }
    all
}

#[inline(always)]
pub(super) fn get<T: Copy + Default>(block: &Block<T>) -> [T; BLOCK] {
    each(|lane| block[lane].get())
}

#[inline(always)]
pub(super) fn set<T: Copy>(block: &Block<T>, values: [T; BLOCK]) {
    for lane in 0..BLOCK {
        block[lane].set(values[lane]);
    }
}

#[inline(always)]
pub(super) fn fill<T: Copy>(blocks: &[Block<T>], value: T) {
    blocks.iter().for_each(|block| set(block, [value; BLOCK]));
}

#[inline(always)]
pub(super) fn map3<A, B, C, R>(
    into: &[Block<R>],
    a: &[Block<A>],
    b: &[Block<B>],
    c: &[Block<C>],
    work: impl Fn(A, B, C) -> R,
) where
    A: Copy,
    B: Copy,
    C: Copy,
    R: Copy + Default,
{
    for (((into, a), b), c) in into.iter().zip(a).zip(b).zip(c) {
        set(into, each(|lane| work(a[lane].get(), b[lane].get(), c[lane].get())));
    }
}

#[inline(always)]
pub(super) fn map2<A: Copy, B: Copy, R: Copy + Default>(
    into: &[Block<R>],
    a: &[Block<A>],
    b: &[Block<B>],
    work: impl Fn(A, B) -> R,
) {
    map3(into, a, b, b, |a, b, _| work(a, b));
}

#[inline(always)]
pub(super) fn map1<A: Copy, R: Copy + Default>(into: &[Block<R>], a: &[Block<A>], work: impl Fn(A) -> R) {
    map3(into, a, a, a, |a, _, _| work(a));
}

/// Gives whether any lane was outgrown. `marks` is a block to work in.
#[inline(always)]
pub(super) fn marking<A: Copy, B: Copy, T: Int, R: Copy + Default>(
    into: &[Block<R>],
    [a, b]: [&[Block<A>]; 2],
    c: &[Block<B>],
    work: impl Fn(A, A, B) -> (R, T),
) -> bool {
    let mut marks = [T::ZERO; BLOCK];
    for (((into, a), b), c) in into.iter().zip(a).zip(b).zip(c) {
        let results = each(|lane| {
            let (result, mark) = work(a[lane].get(), b[lane].get(), c[lane].get());
            marks[lane] = marks[lane] | mark;
            result
        });
        set(into, results);
    }
    is_any_set(marks)
}

#[inline(always)]
pub(super) fn is_any_set<T: Int>(block: [T; BLOCK]) -> bool {
    block.into_iter().fold(T::ZERO, |any, mask| any | mask) != T::ZERO
}

#[inline(always)]
pub(super) fn blend<T: Int>(mask: T, then: T, otherwise: T) -> T {
    (mask & then) | (!mask & otherwise)
}

/// Whether any of the first `count` masks is set.
#[inline(always)]
pub(super) fn any<T: Int>(masks: &[Block<T>], count: usize) -> bool {
    let (whole, rest) = masks.as_flattened()[..count].as_chunks::<BLOCK>();
    whole.iter().any(|block| is_any_set(get(block))) || rest.iter().any(|mask| mask.get() != T::ZERO)
}

#[inline(always)]
pub(super) fn real(math: Math, into: &[Block<f64>], a: &[Block<f64>], b: &[Block<f64>]) {
    // With the operation as a constant, each of these gets a vector loop of its own.
    macro_rules! loops {
        ($($common:ident)*) => {
            match math {
                $(Math::$common => map2(into, a, b, |a, b| Math::$common.real(a, b)),)*
                _ => one_by_one(math, into.as_flattened(), a.as_flattened(), b.as_flattened()),
            }
        };
    }
    loops!(Add Subtract Multiply Divide Min Max Negate Abs Floor Ceil Sqrt);
}

#[inline(never)]
fn one_by_one(math: Math, into: &[Cell<f64>], a: &[Cell<f64>], b: &[Cell<f64>]) {
    into.iter().zip(a).zip(b).for_each(|((into, a), b)| into.set(math.real(a.get(), b.get())));
}

#[inline(always)]
pub(super) fn compare<T: Int>(math: Math, into: &[Block<T>], a: &[Block<f64>], b: &[Block<f64>]) {
    let (a, b) = if matches!(math, Math::Greater | Math::AtMost) { (b, a) } else { (a, b) };
    // What is not a number is in a lane that is masked off, so `>=` may be `not <`.
    let flip = T::mask(matches!(math, Math::AtMost | Math::AtLeast | Math::NotEqual));
    match math {
        Math::Equal | Math::NotEqual => map2(into, a, b, |a, b| T::mask(a == b) ^ flip),
        _ => map2(into, a, b, |a, b| T::mask(a < b) ^ flip),
    }
}

/// A rotation whose amounts the compiler cannot see. One that it can, it moves out of the vectors to do.
#[derive(Clone, Copy)]
pub(super) struct Rotation([u32; 2]);

impl Rotation {
    #[inline(always)]
    pub(super) fn left(bits: u32) -> Self {
        Self(std::hint::black_box([bits, 32 - bits]))
    }

    #[inline(always)]
    fn of(self, word: u32) -> u32 {
        word.wrapping_shl(self.0[0]) | word.wrapping_shr(self.0[1])
    }
}

/// One step of xoshiro128++ (Blackman and Vigna, 2018) for a block of fights. Gives what they deal.
#[inline(always)]
pub(super) fn deal(state: [&Block<u32>; 4], [seven, eleven]: [Rotation; 2], moves: impl Fn(usize) -> u32) -> [u32; BLOCK] {
    let (a, b, c, d) = (get(state[0]), get(state[1]), get(state[2]), get(state[3]));
    let (moves, even, odd) = (each(moves), each(|lane| c[lane] ^ a[lane]), each(|lane| d[lane] ^ b[lane]));
    let step = |old: [u32; BLOCK], new: [u32; BLOCK]| each(|lane| (new[lane] & moves[lane]) | (old[lane] & !moves[lane]));
    set(state[0], step(a, each(|lane| a[lane] ^ odd[lane])));
    set(state[1], step(b, each(|lane| b[lane] ^ even[lane])));
    set(state[2], step(c, each(|lane| even[lane] ^ (b[lane] << 9))));
    set(state[3], step(d, each(|lane| eleven.of(odd[lane]))));
    each(|lane| seven.of(a[lane].wrapping_add(d[lane])).wrapping_add(a[lane]))
}

/// The places of the set bits of each byte.
static PLACES: [[u16; 8]; 256] = {
    let (mut places, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut found) = (byte, 0);
        while bits != 0 {
            places[byte][found] = (bits as u8).trailing_zeros() as u16;
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    places
};

/// Lists, without a branch, the lanes whose mask is `set`. `list` needs a place for every lane, and 8 more.
#[inline(always)]
pub(super) fn list_lanes<'a, T: Int>(masks: &[Block<T>], set: bool, list: &'a mut [u16]) -> &'a [u16] {
    let mut count = 0;
    for (block, masks) in masks.iter().enumerate() {
        let bits = if set { T::mask_bits(get(masks)) } else { !T::mask_bits(get(masks)) };
        for (quarter, byte) in bits.to_le_bytes().into_iter().enumerate() {
            let (first, mut lanes) = ((block * BLOCK + quarter * 8) as u16, PLACES[usize::from(byte)]);
            lanes.iter_mut().for_each(|lane| *lane += first);
            list[count..count + 8].copy_from_slice(&lanes);
            count += byte.count_ones() as usize;
        }
    }
    &list[..count]
}
