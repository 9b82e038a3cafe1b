//! Loops over a register, each compiled on its own for every instruction set.
//!
//! With a length in whole blocks, and an output that is known to overlap no input, the same source gives
//! plain vector loops everywhere.

pub(crate) mod compact;
pub(crate) mod indexed;
mod int;
mod isa;
mod rows;
pub(crate) mod wholes;
#[cfg(target_arch = "x86_64")]
mod x86;

use quintain_dice::Math;

pub(crate) use self::int::{Divisor, Int, low_bits};
pub use self::isa::Isa;
pub(crate) use self::isa::gather;
pub(crate) use self::rows::{File, Register, Rows};
use crate::dice::Keys;

/// Fights that one instruction works on: a stretch. Fewer cost more to dispatch, and more leave the cache.
pub(crate) const LANES: usize = 1024;

/// A short stretch is worked on in so many lanes at a time.
const BLOCK: usize = 128;

/// A slot of the cohort, or a register. Whole numbers and truths share one file, and reals have another.
pub(crate) type Row = u32;

/// The fights under the instructions. Lanes past the last are idle, and must raise no fault.
pub(crate) struct Stretch<'a, T> {
    pub wholes: File<'a, T>,
    pub reals: File<'a, f64>,
    pub fights: usize,
    pub pass: Pass,
}

/// How to go over the lanes of one stretch.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub isa: Isa,
    more_blocks: u8,
}

impl Pass {
    pub(crate) fn new(isa: Isa, fights: usize) -> Self {
        Self { isa, more_blocks: ((fights - 1) / BLOCK) as u8 }
    }

    /// Written so that the compiler can see that it is whole blocks of a register.
    #[inline(always)]
    pub(crate) fn lanes(self) -> usize {
        (usize::from(self.more_blocks) % (LANES / BLOCK) + 1) * BLOCK
    }

    /// Gives whether any lane was marked as outgrown.
    #[inline(always)]
    pub(crate) fn marking<A: Copy, B: Copy, C: Copy, R, T: Int>(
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
    pub(crate) fn updating<A: Copy, B: Copy, R: Copy, T: Int>(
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
    pub(crate) fn map3<A: Copy, B: Copy, C: Copy, R>(
        self,
        into: &mut Register<R>,
        operands: (&Register<A>, &Register<B>, &Register<C>),
        work: impl Fn(A, B, C) -> R,
    ) {
        self.marking(into, operands, move |a, b, c| (work(a, b, c), 0i8));
    }

    #[inline(always)]
    pub(crate) fn map2<A: Copy, B: Copy, R>(
        self,
        into: &mut Register<R>,
        (a, b): (&Register<A>, &Register<B>),
        work: impl Fn(A, B) -> R,
    ) {
        self.map3(into, (a, b, b), move |a, b, _| work(a, b));
    }

    #[inline(always)]
    pub(crate) fn map1<A: Copy, R>(self, into: &mut Register<R>, a: &Register<A>, work: impl Fn(A) -> R) {
        self.map3(into, (a, a, a), move |a, _, _| work(a));
    }

    #[inline(always)]
    pub(crate) fn fill<R: Copy>(self, into: &mut Register<R>, value: R) {
        self.map1(into, &[(); LANES], move |()| value);
    }

    pub(crate) fn real(self, math: Math, into: &mut Register<f64>, (a, b): (&Register<f64>, &Register<f64>)) {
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

    pub(crate) fn compare<T: Int>(
        self,
        math: Math,
        into: &mut Register<T>,
        (a, b): (&Register<f64>, &Register<f64>),
    ) {
        let operands = if matches!(math, Math::Greater | Math::AtMost) { (b, a) } else { (a, b) };
        // What is not a number is in a lane that is masked off, so `>=` may be `not <`.
        let flip = T::mask(matches!(math, Math::AtMost | Math::AtLeast | Math::NotEqual));
        match math {
            Math::Equal | Math::NotEqual => {
                self.map2(into, operands, move |a, b| T::mask(Math::Equal.compare(a, b)) ^ flip)
            }
            _ => self.map2(into, operands, move |a, b| T::mask(Math::Less.compare(a, b)) ^ flip),
        }
    }

    /// The key of each fight, from the lower half of its number.
    pub(crate) fn keys(self, into: &mut [Register<u32>; 2], fights: &Register<u32>, keys: Keys) {
        self.isa.run(
            into,
            #[inline(always)]
            move |[first, second]| {
                for lane in 0..self.lanes() {
                    [first[lane], second[lane]] = keys.of(fights[lane]);
                }
            },
        );
    }
}

/// Some of the lanes of a register, a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Picked(pub [u64; LANES / 64]);

impl Picked {
    /// Those of the first `fights` lanes whose mask is `set`. The lanes after them are idle.
    #[inline]
    pub(crate) fn new<T: Int>(masks: &Register<T>, set: bool, fights: usize) -> Self {
        let (mut picked, flip) = ([0; LANES / 64], if set { 0 } else { u64::MAX });
        for ((bits, masks), first) in picked.iter_mut().zip(masks.as_chunks().0).zip((0..fights).step_by(64))
        {
            *bits = (T::mask_bits(masks) ^ flip) & !u64::MAX.unbounded_shl((fights - first) as u32);
        }
        Self(picked)
    }

    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.0 != [0; LANES / 64]
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub(crate) fn drop_first(&mut self, lanes: usize) {
        for (bits, first) in self.0.iter_mut().zip((0..lanes).step_by(64)) {
            *bits &= u64::MAX.unbounded_shl((lanes - first) as u32);
        }
    }

    /// Visits each in order, until one fails.
    #[inline(always)]
    pub(crate) fn try_each<E>(self, mut visit: impl FnMut(usize) -> Result<(), E>) -> Result<(), E> {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit((64 * word + bits.trailing_zeros() as usize) % LANES)?;
                bits &= bits - 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn each(self, mut visit: impl FnMut(usize)) {
        let Ok(()) = self.try_each::<std::convert::Infallible>(|lane| {
            visit(lane);
            Ok(())
        });
    }
}
