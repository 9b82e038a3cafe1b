//! The instruction set, chosen at run time, and the way into each kernel.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use super::Picked;
use super::compact::Exchange;
use super::rows::Register;
#[cfg(target_arch = "x86_64")]
use super::x86;

/// A set of vector instructions that this processor has. Results are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    /// What every processor of the architecture has: SSE2, or NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Isa {
    /// Narrowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = avx2 && has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512dq");
            [avx2.then_some(Level::Avx2), avx512.then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let faster = [None];
        [Level::Portable].into_iter().chain(faster.into_iter().flatten()).map(Self).collect()
    }

    /// The one that `QUINTAIN_ISA` names, if this processor has it, and otherwise the widest.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Isa> = OnceLock::new();
        *CHOSEN.get_or_init(|| Self::choose(&std::env::var("QUINTAIN_ISA").unwrap_or_default()))
    }

    fn choose(wanted: &str) -> Self {
        let all = Self::available();
        all.iter().find(|isa| isa.name() == wanted).or(all.last()).copied().unwrap_or(Self(Level::Portable))
    }

    /// How much longer lanes take than with 32 bytes to a vector.
    pub(crate) fn slowness(self) -> f64 {
        if self.0 == Level::Portable { 1.8 } else { 1.0 }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        }
    }

    /// Compiles `work` once for each level, and runs the right copy. All that it calls must be inlined.
    #[inline(always)]
    pub(crate) fn run<A, R>(self, into: &mut A, work: impl FnOnce(&mut A) -> R) -> R {
        self.run_on_two(
            (into, &mut ()),
            #[inline(always)]
            move |into, ()| work(into),
        )
    }

    /// What is written is passed as an argument, which tells the compiler that nothing else overlaps it.
    #[inline(always)]
    pub(crate) fn run_on_two<A, B, R>(
        self,
        (a, b): (&mut A, &mut B),
        work: impl FnOnce(&mut A, &mut B) -> R,
    ) -> R {
        match self.0 {
            Level::Portable => portably(a, b, work),
            // SAFETY: an `Isa` is only made by `available`, which has seen these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::with_avx2(a, b, work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::with_avx512(a, b, work) },
        }
    }

    /// Finds the entry of `table` for each of `rows`.
    pub(crate) fn look_up(self, table: &[u16], rows: &[u16], entries: &mut Register<u16>) {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable && table.len() <= x86::SHUFFLED {
            // SAFETY: every level above the portable one has AVX2.
            return unsafe { x86::shuffle(table, rows, entries) };
        }
        gather(table, rows, entries);
    }

    /// Gives false if it has no quick way to make the exchange.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn exchange<V: Copy>(
        self,
        lists: &mut Exchange<V>,
        slots: &mut [Register<V>],
        picked: &Picked,
    ) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable {
            // SAFETY: every level above the portable one has AVX2, BMI2 and POPCNT.
            unsafe { x86::exchange(lists, slots, picked) };
            return true;
        }
        false
    }
}

#[inline(never)]
fn portably<A, B, R>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> R) -> R {
    work(a, b)
}

/// One load for each lane, which is as quick as a vector gather. The table's length is a power of two.
#[inline(never)]
pub(crate) fn gather<I: Copy + Into<u32>>(table: &[u16], places: &[I], entries: &mut Register<u16>) {
    let Some(last) = table.len().checked_sub(1) else { return };
    let table = &table[..=last];
    for (entries, places) in entries.as_chunks_mut::<8>().0.iter_mut().zip(places.as_chunks::<8>().0) {
        // SAFETY: `x & last` is at most `last`, which is in the table.
        *entries = places.map(|place| unsafe { *table.get_unchecked(place.into() as usize & last) });
    }
}

/// One bit for each mask.
#[inline(always)]
pub(crate) fn mask_bits(masks: &[i8; 64]) -> u64 {
    // SAFETY: every x86-64 processor has SSE2.
    #[cfg(target_arch = "x86_64")]
    return unsafe { x86::mask_bits(masks) };
    #[cfg(not(target_arch = "x86_64"))]
    masks.as_chunks().0.iter().rev().fold(0, |bits, eight: &[i8; 8]| {
        // The multiplication brings one bit of each byte together in the top byte.
        let lowest = u64::from_le_bytes(eight.map(|mask| mask as u8)) & 0x0101_0101_0101_0101;
        bits << 8 | lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(test)]
mod tests {
    use super::Isa;

    #[test]
    fn the_widest_is_used_unless_another_is_asked_for() {
        assert_eq!(Some(Isa::choose("")), Isa::available().pop());
        for isa in Isa::available() {
            assert_eq!(Isa::choose(isa.name()), isa);
        }
    }
}
