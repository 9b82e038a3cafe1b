//! Runs a tape's instructions over the fights of a cohort, a few hundred at a time.

use super::code::{Code, Instruction, Op, Row};
use super::cohort::{Cohort, STATE};
use super::draws::Draws;
use super::int::Int;
use super::kernels::{
    BLOCK, Block, Rotation, any, blend, compare, deal, each, fill, map1, map2, map3, marking, real, set,
};
use super::rows::Rows;
use super::series::Batch;
use super::{Cut, LANES};
use crate::Stop;
use crate::tape::WholeOp;

/// Instructions between two looks at whether to stop: some milliseconds.
const PATIENCE: usize = 200_000;

#[derive(Default)]
pub(super) struct Machine<T: Int> {
    wholes: Rows<T>,
    reals: Rows<f64>,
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
    /// Written so that the compiler can see that it is within a register.
    #[inline(always)]
    pub(super) fn blocks(self) -> usize {
        self.fights.wrapping_sub(1) % LANES / BLOCK + 1
    }

    #[inline(always)]
    pub(super) fn of<V: Copy + Default>(self, cohort: &Rows<V>, row: Row) -> &[Block<V>] {
        &cohort.blocks(row)[self.first / BLOCK..][..self.blocks()]
    }
}

impl<T: Int> Machine<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>) {
        let registers = &code.registers;
        self.wholes.reshape(registers.counts[0], LANES);
        self.reals.reshape(registers.counts[1], LANES);
        (0..).zip(&registers.wholes).for_each(|(row, &whole)| fill(self.wholes.blocks(row), whole));
        (0..).zip(&registers.reals).for_each(|(row, &real)| fill(self.reals.blocks(row), real));
    }

    pub(super) fn run(&mut self, code: &[Instruction], cohort: &Cohort<T>, batch: &Batch) -> Result<(), Cut> {
        for first in (0..cohort.fights).step_by(LANES) {
            let stretch = Stretch { first, fights: LANES.min(cohort.fights - first) };
            spend(&mut self.effort, code.len(), batch)?;
            batch.isa.run(
                #[inline(always)]
                || self.execute(code, cohort, stretch, batch),
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn execute(
        &mut self,
        code: &[Instruction],
        cohort: &Cohort<T>,
        stretch: Stretch,
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (wholes, reals, blocks, fights) =
            (self.wholes.registers(), self.reals.registers(), stretch.blocks(), stretch.fights);
        let (w, r) = (|row: Row| &wholes[row as usize][..blocks], |row: Row| &reals[row as usize][..blocks]);
        let fault = |number: u32| Err(batch.plan.faults[number as usize].clone().into());
        let mut next = 0;
        while let Some(&Instruction { ref op, into, from: [a, b, c] }) = code.get(next) {
            next += 1;
            let mut outgrown = false;
            match *op {
                Op::Round | Op::Encounter => {
                    let count = if let Op::Round = op { self.round } else { self.encounter };
                    fill(w(into), T::try_from(count.into()).map_err(|_| Cut::Outgrown)?);
                }
                Op::Not => map1(w(into), w(a), |a| !a),
                Op::And => map2(w(into), w(a), w(b), |a, b| a & b),
                Op::AndNot => map2(w(into), w(a), w(b), |a, b| a & !b),
                Op::Or => map2(w(into), w(a), w(b), |a, b| a | b),
                Op::All([x, y, z]) => map3(w(into), w(a), w(b), w(c), |a, b, c| {
                    (a ^ x.into()) & (b ^ y.into()) & (c ^ z.into())
                }),
                Op::Select => map3(w(into), w(a), w(b), w(c), blend),
                Op::Whole(op) => outgrown = whole(op, w(into), w(a), w(b)),
                Op::LessWhere([x, y]) => {
                    map3(w(into), w(a), w(b), w(c), |a, b, c| (T::mask(a < b) ^ x.into()) & (c ^ y.into()))
                }
                Op::EqualWhere([x, y]) => {
                    map3(w(into), w(a), w(b), w(c), |a, b, c| (T::mask(a == b) ^ x.into()) & (c ^ y.into()))
                }
                Op::AddWhere => outgrown = marking(w(into), [w(a), w(b)], w(c), |a, b, mask| a.add(b & mask)),
                Op::SubtractWhere => {
                    outgrown = marking(w(into), [w(a), w(b)], w(c), |a, b, mask| a.subtract(b & mask))
                }
                Op::Least => map3(w(into), w(a), w(b), w(c), |a, b, c| a.min(b).min(c)),
                Op::Clamp => map3(w(into), w(a), w(b), w(c), |a, b, c| a.min(b).max(c)),
                Op::DivideBy(divisor) => map1(w(into), w(a), |a| a.divide_by(divisor)),
                Op::SelectReal => {
                    map3(r(into), w(a), r(b), r(c), |test, a, b| if test != T::ZERO { a } else { b })
                }
                Op::Real(math) => real(math, r(into), r(a), r(b)),
                Op::CompareReal(math) => compare(math, w(into), r(a), r(b)),
                Op::ToReal => map1(r(into), w(a), T::to_real),
                Op::ToWhole => outgrown = marking(w(into), [r(a), r(a)], r(a), |a, _, _| T::from_real(a)),
                Op::Load(ref cells) if cells.real => cells.load(&cohort.reals, stretch, w(a), r(into)),
                Op::Load(ref cells) => cells.load(&cohort.wholes, stretch, w(a), w(into)),
                Op::Store(ref cells) if cells.real => {
                    _ = cells.update(&cohort.reals, stretch, w(a), r(b), |_, new| (new, T::ZERO))
                }
                Op::Store(ref cells) => {
                    _ = cells.update(&cohort.wholes, stretch, w(a), w(b), |_, new| (new, T::ZERO))
                }
                Op::AddAt(ref cells) if cells.real => {
                    _ = cells.update(&cohort.reals, stretch, w(a), r(b), |a, b| (a + b, T::ZERO))
                }
                Op::AddAt(ref cells) => {
                    outgrown = cells.update(&cohort.wholes, stretch, w(a), w(b), T::accumulate)
                }
                Op::Deal { masked } => deal_words(self.draws.words(), cohort, stretch, masked.then(|| w(a))),
                Op::Draw(ref draw) => {
                    self.draws.draw(draw, [into, a], (wholes, reals), cohort, stretch, batch)?
                }
                Op::Fail(number) if any(w(a), fights) => return fault(number),
                Op::CheckReal(number) if exceeds(r(a), f64::INFINITY, w(b), fights) => return fault(number),
                Op::CheckToWhole(number) if exceeds(r(a), i64::MAX as f64, w(b), fights) => {
                    return fault(number);
                }
                Op::CheckWhole(op, number) if overflows(op, [w(a), w(b), w(c)], fights) => {
                    return fault(number);
                }
                Op::While(exit) if !any(w(a), fights) => next = exit,
                Op::Fail(_) | Op::CheckReal(_) | Op::CheckToWhole(_) | Op::CheckWhole(..) | Op::While(_) => {}
                Op::Jump(start) => {
                    spend(&mut self.effort, next - start, batch)?;
                    next = start;
                }
            }
            if outgrown {
                return Err(Cut::Outgrown);
            }
        }
        Ok(())
    }
}

fn spend(effort: &mut usize, instructions: usize, batch: &Batch) -> Result<(), Cut> {
    *effort += instructions;
    if *effort < PATIENCE {
        return Ok(());
    }
    *effort = 0;
    if (batch.watch)(0) { Ok(()) } else { Err(Cut::Stop(Stop::Interrupted)) }
}

#[inline(always)]
fn whole<T: Int>(op: WholeOp, into: &[Block<T>], a: &[Block<T>], b: &[Block<T>]) -> bool {
    match op {
        WholeOp::Add => return marking(into, [a, b], b, |a, b, _| a.add(b)),
        WholeOp::Subtract => return marking(into, [a, b], b, |a, b, _| a.subtract(b)),
        WholeOp::Multiply => return marking(into, [a, b], b, |a, b, _| a.multiply(b)),
        WholeOp::FloorDivide => return marking(into, [a, b], b, |a, b, _| a.floor_divide(b)),
        WholeOp::Min => map2(into, a, b, T::min),
        WholeOp::Max => map2(into, a, b, T::max),
        WholeOp::Equal => map2(into, a, b, |a, b| T::mask(a == b)),
        WholeOp::Less => map2(into, a, b, |a, b| T::mask(a < b)),
    }
    false
}

#[inline(always)]
fn deal_words<T: Int>(
    [low, high]: [&[Block<u16>]; 2],
    cohort: &Cohort<T>,
    stretch: Stretch,
    mask: Option<&[Block<T>]>,
) {
    let row = |word: usize| stretch.of(&cohort.books, STATE[word]);
    let (a, b, c, d) = (row(0), row(1), row(2), row(3));
    let rotations = [Rotation::left(7), Rotation::left(11)];
    for block in 0..stretch.blocks() {
        let state = [&a[block], &b[block], &c[block], &d[block]];
        let dealt = match mask.map(|mask| &mask[block]) {
            Some(mask) => deal(state, rotations, |lane| mask[lane].get().into() as u32),
            None => deal(state, rotations, |_| u32::MAX),
        };
        set(&low[block], each(|lane| dealt[lane] as u16));
        set(&high[block], each(|lane| (dealt[lane] >> 16) as u16));
    }
}

/// Whether any value under the mask is as big as `limit`, or is not a number.
#[inline(always)]
fn exceeds<T: Int>(values: &[Block<f64>], limit: f64, masks: &[Block<T>], fights: usize) -> bool {
    let lanes = values.as_flattened().iter().zip(&masks.as_flattened()[..fights]);
    !lanes.fold(true, |sound, (value, mask)| sound & ((value.get().abs() < limit) | (mask.get() == T::ZERO)))
}

#[inline(always)]
fn overflows<T: Int>(op: WholeOp, [a, b, masks]: [&[Block<T>]; 3], fights: usize) -> bool {
    let operands =
        || a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| (a.get().into(), b.get().into()));
    // Operands under 2^31 cannot overflow, and finding that is one vector pass.
    let size = operands()
        .fold(0, |size, (a, b): (i64, i64)| size | a.wrapping_add(1 << 31) | b.wrapping_add(1 << 31));
    let mut lanes = operands().zip(&masks.as_flattened()[..fights]);
    size >> 32 != 0 && lanes.any(|((a, b), mask)| mask.get() != T::ZERO && op.apply(a, b).is_none())
}
