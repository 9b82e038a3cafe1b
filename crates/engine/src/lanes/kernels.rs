//! Plain loops over lanes, shaped so that the compiler turns each into vector instructions.
//!
//! Every slice given to one kernel has the same length, a multiple of the grain.

use quintain_dice::Math;

use super::int::Int;

#[inline(always)]
pub(super) fn map<A: Copy, R, const N: usize>(
    (into, from): (&mut [R], [&[A]; N]),
    work: impl Fn([A; N]) -> R,
) {
    let from = from.map(|from| &from[..into.len()]);
    for (lane, into) in into.iter_mut().enumerate() {
        *into = work(from.map(|from| from[lane]));
    }
}

/// Gives whether any lane was outgrown.
#[inline(always)]
pub(super) fn marking<A: Copy, T: Int, const N: usize>(
    (into, from): (&mut [T], [&[A]; N]),
    work: impl Fn([A; N]) -> (T, T),
) -> bool {
    let (from, mut marks) = (from.map(|from| &from[..into.len()]), T::ZERO);
    for (lane, into) in into.iter_mut().enumerate() {
        let mark;
        (*into, mark) = work(from.map(|from| from[lane]));
        marks = marks | mark;
    }
    marks != T::ZERO
}

#[inline(always)]
pub(super) fn blend<T: Int>(mask: T, then: T, otherwise: T) -> T {
    (mask & then) | (!mask & otherwise)
}

#[inline(always)]
pub(super) fn any<T: Int>(masks: &[T]) -> bool {
    masks.iter().fold(T::ZERO, |any, &mask| any | mask) != T::ZERO
}

#[inline(always)]
pub(super) fn real(math: Math, lanes: (&mut [f64], [&[f64]; 2])) {
    // With the operation as a constant, each of these gets a vector loop of its own.
    macro_rules! loops {
        ($($common:ident)*) => {
            match math {
                $(Math::$common => map(lanes, |[a, b]| Math::$common.real(a, b)),)*
                _ => map(lanes, |[a, b]| math.real(a, b)),
            }
        };
    }
    loops!(Add Subtract Multiply Divide Min Max Negate Abs Floor Ceil Round Sqrt);
}

#[inline(always)]
pub(super) fn compare<T: Int>(math: Math, (into, [a, b]): (&mut [T], [&[f64]; 2])) {
    let from = if matches!(math, Math::Greater | Math::AtLeast) { [b, a] } else { [a, b] };
    match math {
        Math::Less | Math::Greater => map((into, from), |[a, b]| T::mask(a < b)),
        Math::AtMost | Math::AtLeast => map((into, from), |[a, b]| T::mask(a <= b)),
        _ => map((into, from), |[a, b]| T::mask((a == b) == (math == Math::Equal))),
    }
}

/// One step of xoshiro128++ (Blackman and Vigna, 2018) in each lane, or in those of the mask.
#[inline(always)]
pub(super) fn deal<T: Int>([a, b, c, d]: [&mut [u32]; 4], [low, high]: [&mut [u16]; 2], mask: Option<&[T]>) {
    deal_apart(a, b, c, d, low, high, mask);
}

/// Slices that are parameters of their own are known not to overlap.
#[inline(always)]
fn deal_apart<T: Int>(
    a: &mut [u32],
    b: &mut [u32],
    c: &mut [u32],
    d: &mut [u32],
    low: &mut [u16],
    high: &mut [u16],
    mask: Option<&[T]>,
) {
    let width = low.len();
    let (a, b, c, d, high) =
        (&mut a[..width], &mut b[..width], &mut c[..width], &mut d[..width], &mut high[..width]);
    let mask = mask.map(|mask| &mask[..width]);
    for lane in 0..width {
        let old = [a[lane], b[lane], c[lane], d[lane]];
        let result = old[0].wrapping_add(old[3]).rotate_left(7).wrapping_add(old[0]);
        (low[lane], high[lane]) = (result as u16, (result >> 16) as u16);
        let (even, odd) = (old[2] ^ old[0], old[3] ^ old[1]);
        let new = [old[0] ^ odd, old[1] ^ even, even ^ (old[1] << 9), odd.rotate_left(11)];
        let keep = mask.map_or(0, |mask| !mask[lane].into() as u32);
        [a[lane], b[lane], c[lane], d[lane]] =
            std::array::from_fn(|word| (old[word] & keep) | (new[word] & !keep));
    }
}

/// The places of the set bits of each byte.
static PLACES: [[u8; 8]; 256] = {
    let (mut places, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut found) = (byte, 0);
        while bits != 0 {
            places[byte][found] = (bits as u8).trailing_zeros() as u8;
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    places
};

/// Lists, without a branch, the lanes whose mask is `set`. `list` needs a place for every lane, and 8 more.
#[inline(always)]
pub(super) fn list_lanes<'a, T: Int>(masks: &[T], set: bool, list: &'a mut [u16]) -> &'a [u16] {
    let mut count = 0;
    for (grain, masks) in masks.as_chunks().0.iter().enumerate() {
        let bits = if set { T::mask_bits(masks) } else { !T::mask_bits(masks) };
        for (eighth, byte) in bits.to_le_bytes().into_iter().enumerate() {
            let first = (grain * 64 + eighth * 8) as u16;
            list[count..count + 8]
                .copy_from_slice(&PLACES[usize::from(byte)].map(|place| first + u16::from(place)));
            count += byte.count_ones() as usize;
        }
    }
    &list[..count]
}
