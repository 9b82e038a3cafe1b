//! The instruction set, chosen at run time, and the few kernels that plain loops will not do for.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use super::rows::Register;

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
    /// Slowest first.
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

    /// The one that `QUINTAIN_ISA` names, if this processor has it, and otherwise the fastest.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Isa> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (wanted, all) = (std::env::var("QUINTAIN_ISA").unwrap_or_default(), Self::available());
            all.iter().copied().find(|isa| isa.name() == wanted).unwrap_or(all[all.len() - 1])
        })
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
    pub(super) fn run<A, R>(self, into: &mut A, work: impl FnOnce(&mut A) -> R) -> R {
        self.run_on_two(
            (into, &mut ()),
            #[inline(always)]
            move |into, ()| work(into),
        )
    }

    /// What is written is passed as an argument, which tells the compiler that nothing else overlaps it.
    #[inline(always)]
    pub(super) fn run_on_two<A, B, R>(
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
    pub(super) fn look_up(self, table: &[u16], rows: &[u16], entries: &mut Register<u16>) {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable && table.len() <= x86::SHUFFLED {
            // SAFETY: every level above the portable one has AVX2.
            return unsafe { x86::shuffle(table, rows, entries) };
        }
        gather(table, rows, entries);
    }
}

#[inline(never)]
fn portably<A, B, R>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> R) -> R {
    work(a, b)
}

/// One load for each lane, which is as quick as a vector gather. The table's length is a power of two.
#[inline(never)]
pub(super) fn gather<I: Copy + Into<u32>>(table: &[u16], places: &[I], entries: &mut Register<u16>) {
    let Some(last) = table.len().checked_sub(1) else { return };
    let table = &table[..=last];
    for (entries, places) in entries.as_chunks_mut::<8>().0.iter_mut().zip(places.as_chunks::<8>().0) {
        // SAFETY: `x & last` is at most `last`, which is in the table.
        *entries = places.map(|place| unsafe { *table.get_unchecked(place.into() as usize & last) });
    }
}

/// One bit for each mask.
#[inline(always)]
pub(super) fn mask_bits(masks: &[i8; 64]) -> u64 {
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

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use crate::lanes::rows::Register;

    /// The longest table for which shuffles beat loads.
    pub(super) const SHUFFLED: usize = 128;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn with_avx2<A, B, R>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> R) -> R {
        work(a, b)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512dq")]
    pub(super) fn with_avx512<A, B, R>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> R) -> R {
        work(a, b)
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    pub(super) fn mask_bits(masks: &[i8; 64]) -> u64 {
        // SAFETY: both are 64 bytes of plain integers.
        let quarters = unsafe { transmute::<[i8; 64], [__m128i; 4]>(*masks) };
        quarters.iter().rev().fold(0, |bits, &quarter| bits << 16 | _mm_movemask_epi8(quarter) as u64)
    }

    /// Looks up 32 rows at once in each 16 entries of the table, low bytes and high bytes apart.
    #[target_feature(enable = "avx2")]
    pub(super) fn shuffle(table: &[u16], rows: &[u16], into: &mut Register<u16>) {
        let mut pages = [[_mm256_setzero_si256(); 2]; SHUFFLED / 16];
        let entries = table.as_chunks::<16>().0;
        for (page, entries) in pages.iter_mut().zip(entries) {
            // SAFETY: both are 32 bytes of plain integers.
            let [a, b] = unsafe { transmute::<[u16; 16], [__m128i; 2]>(*entries) };
            let low = _mm_packus_epi16(
                _mm_and_si128(a, _mm_set1_epi16(0xff)),
                _mm_and_si128(b, _mm_set1_epi16(0xff)),
            );
            let high = _mm_packus_epi16(_mm_srli_epi16(a, 8), _mm_srli_epi16(b, 8));
            *page = [_mm256_broadcastsi128_si256(low), _mm256_broadcastsi128_si256(high)];
        }
        for (rows, into) in rows.as_chunks().0.iter().zip(into.as_chunks_mut().0) {
            // SAFETY: both are 64 bytes of plain integers.
            let [a, b] = unsafe { transmute::<[u16; 32], [__m256i; 2]>(*rows) };
            let (mut row, mut low, mut high) =
                (_mm256_packus_epi16(a, b), _mm256_setzero_si256(), _mm256_setzero_si256());
            for page in &pages[..entries.len()] {
                // A row of another page gets its top bit set, for which a shuffle gives 0.
                let on_page = _mm256_adds_epu8(row, _mm256_set1_epi8(0x70));
                low = _mm256_or_si256(low, _mm256_shuffle_epi8(page[0], on_page));
                high = _mm256_or_si256(high, _mm256_shuffle_epi8(page[1], on_page));
                row = _mm256_sub_epi8(row, _mm256_set1_epi8(16));
            }
            let found = [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)];
            // SAFETY: as above.
            *into = unsafe { transmute::<[__m256i; 2], [u16; 32]>(found) };
        }
    }
}
