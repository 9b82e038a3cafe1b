//! The kernels that need x86-64 instructions by name.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::Picked;
use super::compact::{Exchange, SLACK};
use super::rows::Register;

/// The longest table for which shuffles beat loads.
pub(crate) const SHUFFLED: usize = 128;

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(crate) fn with_avx2<A, B, R>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> R) -> R {
    work(a, b)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512dq")]
pub(crate) fn with_avx512<A, B, R>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> R) -> R {
    work(a, b)
}

#[inline]
#[target_feature(enable = "sse2")]
pub(crate) fn mask_bits(masks: &[i8; 64]) -> u64 {
    // SAFETY: both are 64 bytes of plain integers.
    let quarters = unsafe { transmute::<[i8; 64], [__m128i; 4]>(*masks) };
    quarters.iter().rev().fold(0, |bits, &quarter| bits << 16 | _mm_movemask_epi8(quarter) as u64)
}

/// Looks up 32 rows at once in each 16 entries of the table, low bytes and high bytes apart.
#[target_feature(enable = "avx2")]
pub(crate) fn shuffle(table: &[u16], rows: &[u16], into: &mut Register<u16>) {
    let mut pages = [[_mm256_setzero_si256(); 2]; SHUFFLED / 16];
    let entries = table.as_chunks::<16>().0;
    for (page, entries) in pages.iter_mut().zip(entries) {
        // SAFETY: both are 32 bytes of plain integers.
        let [a, b] = unsafe { transmute::<[u16; 16], [__m128i; 2]>(*entries) };
        let low =
            _mm_packus_epi16(_mm_and_si128(a, _mm_set1_epi16(0xff)), _mm_and_si128(b, _mm_set1_epi16(0xff)));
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

/// Two shuffles of 16 bytes. The first spreads a list over the picked bytes, and has its top bit set for
/// the others. The second gathers the picked bytes into a list.
type Shuffles = [u128; 2];

/// For each way to pick among the first eight lanes, or as many as 16 bytes hold.
const fn shuffles(width: usize) -> [Shuffles; 256] {
    let (mut all, mut set) = ([[0; 2]; 256], 0);
    while set < 256 {
        let (mut byte, mut found) = (0, 0);
        while byte < 16 && byte < 8 * width {
            let is_picked = set >> (byte / width) & 1 == 1;
            all[set][0] |= (if is_picked { found } else { 0x80 }) << (8 * byte);
            if is_picked {
                all[set][1] |= (byte as u128) << (8 * found);
                found += 1;
            }
            byte += 1;
        }
        set += 1;
    }
    all
}

static SHUFFLES: [[Shuffles; 256]; 4] = [shuffles(1), shuffles(2), shuffles(4), shuffles(8)];

#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn shuffles_for<V>(set: u64) -> [__m128i; 2] {
    /// For each count, a shuffle that moves a list up by so many bytes.
    static UP: [u128; 9] = {
        let (mut all, mut count) = ([0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100; 9], 1);
        while count < 9 {
            all[count] = all[count - 1] << 8 | 0x80;
            count += 1;
        }
        all
    };
    // SAFETY: both are 16 bytes of plain integers.
    let vector = |bytes: &u128| unsafe { _mm_loadu_si128(std::ptr::from_ref(bytes).cast()) };
    let of =
        |set: u64| SHUFFLES[size_of::<V>().ilog2() as usize][usize::from(set as u8)].each_ref().map(vector);
    if size_of::<V>() > 1 {
        return of(set);
    }
    // Sixteen lanes would need too big a table, so two halves are joined.
    let ([low_spread, low_gather], [high_spread, high_gather]) = (of(set), of(set >> 8));
    let found = (set as u8).count_ones();
    let spread = _mm_unpacklo_epi64(low_spread, _mm_add_epi8(high_spread, _mm_set1_epi8(found as i8)));
    let later = _mm_shuffle_epi8(_mm_add_epi8(high_gather, _mm_set1_epi8(8)), vector(&UP[found as usize]));
    [spread, _mm_or_si128(low_gather, later)]
}

/// Goes 32 bytes at a time, with a place in the lists for each half.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(crate) fn exchange<V: Copy>(lists: &mut Exchange<V>, slots: &mut [Register<V>], picked: &Picked) {
    let &mut Exchange { rows, incoming, ref mut outgoing, stride, mut next, is_listed } = lists;
    let half = const { 16 / size_of::<V>() };
    assert!(
        next + picked.count() + SLACK <= stride && rows.len() * stride <= incoming.len().min(outgoing.len())
    );
    assert!(rows.iter().all(|&row| (row as usize) < slots.len()));
    for (word, &bits) in picked.0.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
        for first in (0..64).step_by(2 * half) {
            let [low, high] = [first, first + half].map(|lane| bits >> lane & ((1 << half) - 1));
            let ([low_spread, low_gather], [high_spread, high_gather]) =
                (shuffles_for::<V>(low), shuffles_for::<V>(high));
            let (spread, gather) =
                (_mm256_set_m128i(high_spread, low_spread), _mm256_set_m128i(high_gather, low_gather));
            let gap = low.count_ones() as usize;
            // SAFETY: the lanes are within their register, and the assertions keep the rows within `slots` and 16
            // bytes from any place reached within a list. `V` is a plain number, so its bytes may be shuffled.
            unsafe {
                let mut place = next;
                for &row in rows {
                    let lanes =
                        slots.as_mut_ptr().add(row as usize).cast::<V>().add(64 * word + first).cast();
                    let (from, to) = (incoming.as_ptr().add(place), outgoing.as_mut_ptr().add(place));
                    let (old, list) =
                        (_mm256_loadu_si256(lanes), _mm256_loadu2_m128i(from.add(gap).cast(), from.cast()));
                    _mm256_storeu_si256(
                        lanes,
                        _mm256_blendv_epi8(_mm256_shuffle_epi8(list, spread), old, spread),
                    );
                    if is_listed {
                        let listed = _mm256_shuffle_epi8(old, gather);
                        _mm_storeu_si128(to.cast(), _mm256_castsi256_si128(listed));
                        _mm_storeu_si128(to.add(gap).cast(), _mm256_extracti128_si256(listed, 1));
                    }
                    place += stride;
                }
            }
            next += gap + high.count_ones() as usize;
        }
    }
}
