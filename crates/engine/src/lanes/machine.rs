//! Runs a tape's instructions over the fights of a cohort, a few hundred at a time.

use super::code::{Cells, Code, Instruction, Op};
use super::cohort::Cohort;
use super::draws::Draws;
use super::int::Int;
use super::kernels::{any, blend, compare, deal, map, marking, real};
use super::rows::Rows;
use super::series::Batch;
use super::{Cut, GRAIN, LANES};
use crate::Stop;
use crate::tape::WholeOp;

/// Instructions between two looks at whether to stop: some milliseconds.
const PATIENCE: usize = 200_000;

#[derive(Default)]
pub(super) struct Machine<T> {
    pub wholes: Rows<T>,
    pub reals: Rows<f64>,
    pub draws: Draws<T>,
    pub round: u32,
    pub encounter: u32,
    effort: usize,
}

/// The fights under the instructions. Lanes past the last hold leftovers, which must raise no fault.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first: usize,
    pub fights: usize,
}

impl Stretch {
    #[inline(always)]
    pub(super) fn width(self) -> usize {
        // Written so that the compiler sees a multiple of the grain, from 1 grain to all the lanes.
        ((self.fights.wrapping_sub(1) % LANES) / GRAIN + 1) * GRAIN
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> std::ops::Range<usize> {
        self.first..self.first + self.width()
    }
}

impl<T: Int> Machine<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>) {
        let registers = &code.registers;
        self.wholes.reshape(registers.counts[0].max(1), LANES);
        self.reals.reshape(registers.counts[1], LANES);
        (0..).zip(&registers.wholes).for_each(|(row, &whole)| self.wholes.row_mut(row).fill(whole));
        (0..).zip(&registers.reals).for_each(|(row, &real)| self.reals.row_mut(row).fill(real));
    }

    pub(super) fn run(
        &mut self,
        code: &[Instruction],
        cohort: &mut Cohort<T>,
        batch: &Batch,
    ) -> Result<(), Cut> {
        for first in (0..cohort.fights).step_by(LANES) {
            let stretch = Stretch { first, fights: LANES.min(cohort.fights - first) };
            self.spend(code.len(), batch)?;
            batch.isa.run(
                #[inline(always)]
                || self.execute(code, cohort, stretch, batch),
            )?;
        }
        Ok(())
    }

    fn spend(&mut self, instructions: usize, batch: &Batch) -> Result<(), Cut> {
        self.effort += instructions;
        if self.effort > PATIENCE && std::mem::take(&mut self.effort) > 0 && !(batch.watch)(0) {
            return Err(Cut::Stop(Stop::Interrupted));
        }
        Ok(())
    }

    #[inline(always)]
    fn execute(
        &mut self,
        code: &[Instruction],
        cohort: &mut Cohort<T>,
        stretch: Stretch,
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (width, fights, mut next) = (stretch.width(), stretch.fights, 0);
        while let Some(&Instruction { ref op, into, from: [a, b, c] }) = code.get(next) {
            next += 1;
            let (wholes, reals) = (&mut self.wholes, &mut self.reals);
            let (mut outgrown, mut fault) = (false, None);
            match *op {
                Op::Round | Op::Encounter => {
                    let count = if let Op::Round = op { self.round } else { self.encounter };
                    wholes.row_mut(into)[..width].fill(T::try_from(count.into()).map_err(|_| Cut::Outgrown)?);
                }
                Op::Not => map(wholes.split(into, [a], width), |[a]| !a),
                Op::And => map(wholes.split(into, [a, b], width), |[a, b]| a & b),
                Op::AndNot => map(wholes.split(into, [a, b], width), |[a, b]| a & !b),
                Op::Or => map(wholes.split(into, [a, b], width), |[a, b]| a | b),
                Op::All(flips) => {
                    let [x, y, z] = flips.map(T::from);
                    map(wholes.split(into, [a, b, c], width), |[a, b, c]| (a ^ x) & (b ^ y) & (c ^ z));
                }
                Op::Select => map(wholes.split(into, [a, b, c], width), |[test, a, b]| blend(test, a, b)),
                Op::Whole(op) => outgrown = whole(op, wholes.split(into, [a, b], width)),
                Op::LessWhere(flips) => {
                    let [x, y] = flips.map(T::from);
                    map(wholes.split(into, [a, b, c], width), |[a, b, mask]| {
                        (T::mask(a < b) ^ x) & (mask ^ y)
                    });
                }
                Op::EqualWhere(flips) => {
                    let [x, y] = flips.map(T::from);
                    map(wholes.split(into, [a, b, c], width), |[a, b, mask]| {
                        (T::mask(a == b) ^ x) & (mask ^ y)
                    });
                }
                Op::AddWhere => {
                    outgrown = marking(wholes.split(into, [a, b, c], width), |[a, b, mask]| a.add(b & mask))
                }
                Op::SubtractWhere => {
                    outgrown =
                        marking(wholes.split(into, [a, b, c], width), |[a, b, mask]| a.subtract(b & mask));
                }
                Op::Least => map(wholes.split(into, [a, b, c], width), |[a, b, c]| a.min(b).min(c)),
                Op::Clamp => map(wholes.split(into, [a, b, c], width), |[a, b, c]| a.min(b).max(c)),
                Op::DivideBy(divisor) => map(wholes.split(into, [a], width), |[a]| a.divide_by(divisor)),
                Op::SelectReal => {
                    let ((into, [then, otherwise]), test) =
                        (reals.split(into, [b, c], width), &wholes.row(a)[..width]);
                    for lane in 0..width {
                        let (then, otherwise) = (then[lane], otherwise[lane]);
                        into[lane] = if test[lane] != T::ZERO { then } else { otherwise };
                    }
                }
                Op::Real(math) => real(math, reals.split(into, [a, b], width)),
                Op::CompareReal(math) => {
                    compare(math, (&mut wholes.row_mut(into)[..width], [reals.row(a), reals.row(b)]))
                }
                Op::ToReal => map((&mut reals.row_mut(into)[..width], [wholes.row(a)]), |[a]| a.to_real()),
                Op::ToWhole => {
                    outgrown =
                        marking((&mut wholes.row_mut(into)[..width], [reals.row(a)]), |[a]| T::from_real(a))
                }
                Op::Load(cells @ Cells { real: true, .. }) => {
                    cells.load(&cohort.reals, stretch, wholes.row(a), reals.row_mut(into))
                }
                Op::Load(cells) if cells.indices.is_none() => {
                    cells.load::<T, T>(&cohort.wholes, stretch, &[], wholes.row_mut(into))
                }
                Op::Load(cells) => {
                    let (into, [index]) = wholes.split(into, [a], width);
                    cells.load(&cohort.wholes, stretch, index, into);
                }
                Op::Store(cells) | Op::AddAt(cells) => {
                    let (index, value) = (wholes.row(a), if cells.indices.is_some() { b } else { a });
                    outgrown = match (op, cells.real) {
                        (Op::Store(_), true) => {
                            cells.update(&mut cohort.reals, stretch, index, reals.row(value), |_, new| {
                                (new, T::ZERO)
                            })
                        }
                        (Op::Store(_), _) => {
                            cells.update(&mut cohort.wholes, stretch, index, wholes.row(value), |_, new| {
                                (new, T::ZERO)
                            })
                        }
                        (_, true) => {
                            cells.update(&mut cohort.reals, stretch, index, reals.row(value), |old, more| {
                                (old + more, T::ZERO)
                            })
                        }
                        _ => {
                            cells.update(&mut cohort.wholes, stretch, index, wholes.row(value), T::accumulate)
                        }
                    };
                }
                Op::Deal { masked } => {
                    let states = cohort.books.first_mut().map(|row| &mut row[stretch.lanes()]);
                    let words = self.draws.words.first_mut().map(|row| &mut row[..width]);
                    if masked {
                        deal(states, words, Some(wholes.row(a)))
                    } else {
                        deal::<T>(states, words, None)
                    }
                }
                Op::Draw(ref draw) => {
                    self.draws.draw(draw, (into, a), (wholes, reals), cohort, stretch, batch)?
                }
                Op::Fail(number) => fault = any(&wholes.row(a)[..fights]).then_some(number),
                Op::CheckReal(number) | Op::CheckToWhole(number) => {
                    let limit = if let Op::CheckReal(_) = op { f64::INFINITY } else { i64::MAX as f64 };
                    let lanes = reals.row(a).iter().zip(&wholes.row(b)[..fights]);
                    let sound = lanes.fold(true, |sound, (value, &mask)| {
                        sound & ((value.abs() < limit) | (mask == T::ZERO))
                    });
                    fault = (!sound).then_some(number);
                }
                Op::CheckWhole(op, number) => {
                    fault = overflows(op, wholes.row(a), wholes.row(b), &wholes.row(c)[..fights])
                        .then_some(number);
                }
                Op::While(exit) if !any(&wholes.row(a)[..fights]) => next = exit,
                Op::While(_) => {}
                Op::Jump(start) => {
                    self.spend(next - start, batch)?;
                    next = start;
                }
            }
            if outgrown {
                return Err(Cut::Outgrown);
            }
            if let Some(fault) = fault {
                return Err(batch.plan.faults[fault as usize].clone().into());
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn whole<T: Int>(op: WholeOp, lanes: (&mut [T], [&[T]; 2])) -> bool {
    match op {
        WholeOp::Add => return marking(lanes, |[a, b]| a.add(b)),
        WholeOp::Subtract => return marking(lanes, |[a, b]| a.subtract(b)),
        WholeOp::Multiply => return marking(lanes, |[a, b]| a.multiply(b)),
        WholeOp::FloorDivide => return marking(lanes, |[a, b]| a.floor_divide(b)),
        WholeOp::Min => map(lanes, |[a, b]| a.min(b)),
        WholeOp::Max => map(lanes, |[a, b]| a.max(b)),
        WholeOp::Equal => map(lanes, |[a, b]| T::mask(a == b)),
        WholeOp::Less => map(lanes, |[a, b]| T::mask(a < b)),
    }
    false
}

#[inline(always)]
fn overflows<T: Int>(op: WholeOp, a: &[T], b: &[T], masks: &[T]) -> bool {
    // Operands under 2^31 cannot overflow, and finding that is one vector pass.
    let size = |all: &[T]| all[..masks.len()].iter().fold(0, |size, &x| size | (x.into() ^ (x.into() >> 63)));
    let mut lanes = a.iter().zip(b).zip(masks);
    (size(a) | size(b)) >> 31 != 0
        && lanes.any(|((&a, &b), &mask)| mask != T::ZERO && op.apply(a.into(), b.into()).is_none())
}
