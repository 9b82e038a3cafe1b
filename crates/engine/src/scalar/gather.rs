//! Reads the gauges that a fight leaves in memory, and sums them over a batch.

use super::Program;
use crate::Tally;
use crate::ir::{Bits, GaugeArrays, Kind, Plan, bits, real};
use crate::tally::LEFT_SCALE;

/// Adding this to a real rounds it to a whole number, which is left in its lower bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline]
fn as_small(number: f64) -> Option<i32> {
    Some(bits(number + ROUNDER) as i32).filter(|&small| bits(small.into()) == bits(number))
}

/// Where a gauge is left.
#[derive(Clone, Copy)]
struct Source {
    value: usize,
    defined: usize,
    /// 1 if it is defined in every fight, and then `defined` means nothing.
    always: Bits,
    is_real: bool,
}

impl Source {
    fn new(program: &Program, arrays: &GaugeArrays) -> Self {
        Self {
            value: program.slot(arrays.value),
            defined: program.slot(arrays.defined.unwrap_or(arrays.value)),
            always: arrays.defined.is_none().into(),
            is_real: program.code.arrays[arrays.value].kind == Kind::Real,
        }
    }

    /// Its bits and 1, or 0 and 0 where it is undefined. That is as hard to guess as who wins, so there is no branch.
    #[inline]
    fn masked(self, memory: &[Bits]) -> (Bits, Bits) {
        let defined = (memory[self.defined] | self.always) & 1;
        (memory[self.value] & -defined, defined)
    }

    #[inline]
    fn number(self, value: Bits) -> f64 {
        if self.is_real { real(value) } else { value as f64 }
    }

    fn read(self, memory: &[Bits]) -> Option<f64> {
        let (value, defined) = self.masked(memory);
        (defined != 0).then(|| self.number(value))
    }
}

/// One fight's gauges.
pub(super) fn gauges(plan: &Plan, program: &Program, memory: &[Bits]) -> Vec<Option<f64>> {
    plan.gauges.iter().map(|arrays| Source::new(program, arrays).read(memory)).collect()
}

/// A gauge's sums over the fights in which it was a small whole number. A batch has too few fights to overflow them.
struct Sums {
    gauge: usize,
    source: Source,
    count: i64,
    sum: i64,
    squares: u128,
}

impl Sums {
    #[inline]
    fn add(&mut self, value: i32, count: Bits) {
        let value = i64::from(value);
        self.count += count;
        self.sum += value;
        self.squares += u128::from((value * value) as u64);
    }
}

/// A gauge that the tally must be given value by value, with how often it had each of the smallest.
struct Counts {
    gauge: usize,
    source: Source,
    counts: [u32; 64],
}

/// The gauges, in lists that each take a short loop.
#[derive(Default)]
pub(super) struct Gatherer {
    fights: u64,
    /// Those that are 0 in every fight, as most of a character's measures are.
    zeros: Vec<usize>,
    wholes: Vec<Sums>,
    reals: Vec<Sums>,
    scaled: Vec<Sums>,
    counted: Vec<Counts>,
}

impl Gatherer {
    pub(super) fn new(plan: &Plan, program: &Program, tally: &Tally) -> Self {
        let mut all = Self::default();
        for (gauge, arrays) in plan.gauges.iter().enumerate() {
            let source = Source::new(program, arrays);
            let sums = Sums { gauge, source, count: 0, sum: 0, squares: 0 };
            match source.is_real {
                _ if arrays.defined.is_none() && !program.is_set[arrays.value] => all.zeros.push(gauge),
                _ if tally.keeps_values(gauge) => all.counted.push(Counts { gauge, source, counts: [0; 64] }),
                _ if tally.is_scaled(gauge) => all.scaled.push(sums),
                true => all.reals.push(sums),
                false => all.wholes.push(sums),
            }
        }
        all
    }

    #[inline]
    pub(super) fn add(&mut self, memory: &[Bits], tally: &mut Tally) {
        self.fights += 1;
        for sums in &mut self.wholes {
            let (value, defined) = sums.source.masked(memory);
            match i32::try_from(value) {
                Ok(small) => sums.add(small, defined),
                Err(_) => tally.add_gauge(sums.gauge, value as f64, 1),
            }
        }
        for sums in &mut self.reals {
            let (value, defined) = sums.source.masked(memory);
            match as_small(real(value)) {
                Some(small) => sums.add(small, defined),
                None => tally.add_gauge(sums.gauge, real(value), 1),
            }
        }
        for sums in &mut self.scaled {
            let (value, defined) = sums.source.masked(memory);
            sums.add((sums.source.number(value) * LEFT_SCALE + 0.5) as i32, defined);
        }
        for Counts { gauge, source, counts } in &mut self.counted {
            let (value, defined) = source.masked(memory);
            match as_small(source.number(value)).and_then(|small| counts.get_mut(small as usize)) {
                Some(count) => *count += defined as u32,
                None => tally.add_gauge(*gauge, source.number(value), 1),
            }
        }
    }

    pub(super) fn finish(self, tally: &mut Tally) {
        self.zeros.into_iter().for_each(|gauge| tally.add_gauge(gauge, 0.0, self.fights));
        for Counts { gauge, counts, .. } in self.counted {
            for (value, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
                tally.add_gauge(gauge, f64::from(value), count.into());
            }
        }
        for sums in [self.wholes, self.reals, self.scaled].into_iter().flatten() {
            tally.gauge(sums.gauge).add_whole_sums(sums.count as u64, sums.sum.into(), sums.squares);
        }
    }
}
