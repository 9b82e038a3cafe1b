//! The instruction set, chosen at run time, and the two kernels that need instructions by name.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use super::kernels::{BLOCK, Block};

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
    pub(super) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Portable => work(),
            // SAFETY: an `Isa` is only made by `available`, which has seen these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::with_avx512(work) },
        }
    }

    /// Finds the entry of `table` for each of `rows`.
    #[inline(always)]
    pub(super) fn look_up(self, table: &[u16], rows: &[Block<u16>], entries: &[Block<u16>]) {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable && table.len() <= x86::SHUFFLED {
            // SAFETY: every level above the portable one has AVX2.
            return unsafe { x86::shuffle(table, rows, entries) };
        }
        for (entry, row) in entries.as_flattened().iter().zip(rows.as_flattened()) {
            entry.set(table[usize::from(row.get())]);
        }
    }
}

/// One bit for each mask.
#[inline(always)]
pub(super) fn mask_bits(masks: [i16; BLOCK]) -> u32 {
    // SAFETY: every x86-64 processor has SSE2.
    #[cfg(target_arch = "x86_64")]
    return unsafe { x86::mask_bits(masks) };
    #[cfg(not(target_arch = "x86_64"))]
    super::int::bit_by_bit(masks)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use crate::lanes::kernels::{BLOCK, Block, get, set};

    /// The longest table for which shuffles beat loads.
    pub(super) const SHUFFLED: usize = 96;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512dq")]
    pub(super) fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    pub(super) fn mask_bits(masks: [i16; BLOCK]) -> u32 {
        // SAFETY: both are 64 bytes of plain integers.
        let [a, b, c, d] = unsafe { transmute::<[i16; BLOCK], [__m128i; 4]>(masks) };
        _mm_movemask_epi8(_mm_packs_epi16(a, b)) as u32
            | (_mm_movemask_epi8(_mm_packs_epi16(c, d)) as u32) << 16
    }

    /// Looks up 32 rows at once in each 16 entries of the table, low bytes and high bytes apart.
    #[target_feature(enable = "avx2")]
    pub(super) fn shuffle(table: &[u16], rows: &[Block<u16>], into: &[Block<u16>]) {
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
        for (rows, into) in rows.iter().zip(into) {
            // SAFETY: both are 64 bytes of plain integers.
            let [a, b] = unsafe { transmute::<[u16; 32], [__m256i; 2]>(get(rows)) };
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
            set(into, unsafe { transmute::<[__m256i; 2], [u16; 32]>(found) });
        }
    }
}
