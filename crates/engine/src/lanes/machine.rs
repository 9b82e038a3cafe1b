//! Runs a tape's instructions over the fights of a cohort, a few hundred at a time.

use super::cells::Picks;
use super::code::{Cells, Change, Code, Instruction, Op, Row};
use super::cohort::Cohort;
use super::draws::Draws;
use super::int::Int;
use super::kernels::{Pass, Picked};
use super::rows::{File, Register, Rows};
use super::series::Batch;
use super::{Cut, LANES, wholes};
use crate::Stop;
use crate::tape::WholeOp;

/// Instructions between two looks at whether to stop: some milliseconds.
const PATIENCE: usize = 200_000;
/// What a draw made by hand counts for, as it may throw thousands of dice.
const SLOW_DRAW: usize = 200;

#[derive(Default)]
pub(super) struct Machine<T: Int> {
    wholes: Rows<T>,
    reals: Rows<f64>,
    /// The rows that a stretch of the cohort has in each file.
    cells: [usize; 2],
    pub draws: Draws<T>,
    pub clock: Clock,
}

#[derive(Default)]
pub(super) struct Clock {
    pub round: u32,
    pub encounter: u32,
    effort: usize,
}

/// The fights under the instructions. Lanes past the last are idle, and must raise no fault.
pub(super) struct Stretch<'a, T> {
    pub wholes: File<'a, T>,
    pub reals: File<'a, f64>,
    pub fights: usize,
    pub pass: Pass,
}

impl<T: Int> Machine<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>) {
        let registers = &code.registers;
        self.cells = registers.cells;
        self.wholes.reshape(registers.counts[0] - self.cells[0], 1);
        self.reals.reshape(registers.counts[1] - self.cells[1], 1);
        self.wholes.stretch_mut(0).iter_mut().zip(&registers.wholes).for_each(|(row, &x)| row.fill(x));
        self.reals.stretch_mut(0).iter_mut().zip(&registers.reals).for_each(|(row, &x)| row.fill(x));
    }

    pub(super) fn run(
        &mut self,
        code: &[Instruction],
        cohort: &mut Cohort<T>,
        batch: &Batch,
    ) -> Result<(), Cut> {
        cohort.fill_idle_lanes();
        let mut stretch = Stretch {
            wholes: File::new(self.cells[0], self.wholes.stretch_mut(0)),
            reals: File::new(self.cells[1], self.reals.stretch_mut(0)),
            fights: 0,
            pass: Pass::new(batch.isa, LANES),
        };
        let cells = cohort.wholes.stretches_mut().zip(cohort.reals.stretches_mut());
        let firsts = (0..cohort.fights).step_by(LANES);
        for ((first, (wholes, reals)), books) in firsts.zip(cells).zip(cohort.books.stretches_mut()) {
            stretch.wholes.turn_to(&mut wholes[..self.cells[0]]);
            stretch.reals.turn_to(&mut reals[..self.cells[1]]);
            stretch.fights = LANES.min(cohort.fights - first);
            stretch.pass = Pass::new(batch.isa, stretch.fights);
            let state = books.first_chunk_mut().expect("the books start with the generator's state");
            self.clock.spend(code.len(), batch)?;
            stretch.execute(code, state, &mut self.draws, &mut self.clock, batch)?;
        }
        Ok(())
    }
}

impl Clock {
    fn spend(&mut self, instructions: usize, batch: &Batch) -> Result<(), Cut> {
        self.effort += instructions;
        if self.effort < PATIENCE {
            return Ok(());
        }
        self.effort = 0;
        if (batch.watch)(0) { Ok(()) } else { Err(Cut::Stop(Stop::Interrupted)) }
    }
}

impl<T: Int> Stretch<'_, T> {
    fn execute(
        &mut self,
        code: &[Instruction],
        state: &mut [Register<u32>; 4],
        draws: &mut Draws<T>,
        clock: &mut Clock,
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (pass, mut next) = (self.pass, 0);
        while let Some(instruction @ &Instruction { ref op, into, from: [a, b, c] }) = code.get(next) {
            next += 1;
            let mut outgrown = false;
            match *op {
                Op::Whole(kernel) => {
                    outgrown = self.wholes.write(
                        into,
                        #[inline(always)]
                        |into, file| wholes::run(kernel, pass, into, (file.get(a), file.get(b), file.get(c))),
                    );
                }
                Op::Round | Op::Encounter => {
                    let count = if let Op::Round = op { clock.round } else { clock.encounter };
                    let count = T::try_from(count.into()).map_err(|_| Cut::Outgrown)?;
                    self.wholes.write(into, |into, _| pass.fill(into, count));
                }
                Op::SelectReal | Op::Real(_) | Op::CompareReal(_) | Op::ToReal | Op::ToWhole => {
                    outgrown = self.on_reals(instruction, pass);
                }
                Op::Load(ref cells) => self.load(cells, into, a, pass),
                Op::Change(change, ref cells) => outgrown = self.change(change, cells, [a, b], pass),
                Op::Deal { masked: false } => pass.deal(state, draws.words(), |_| u32::MAX),
                Op::Deal { masked: true } => {
                    let mask = self.wholes.get(a);
                    pass.deal(state, draws.words(), move |lane| mask[lane].into() as u32);
                }
                Op::Draw(ref draw) => {
                    clock.spend(SLOW_DRAW * draws.draw(draw, [into, a], self, state, batch)?, batch)?
                }
                Op::Fail(fault)
                | Op::CheckReal(fault)
                | Op::CheckToWhole(fault)
                | Op::CheckWhole(_, fault) => {
                    if self.fails(instruction, pass) {
                        return Err(batch.plan.faults[fault as usize].clone().into());
                    }
                }
                Op::While(exit) if !self.any(a) => next = exit as usize,
                Op::While(_) => {}
                Op::Jump(start) => {
                    clock.spend(next - start as usize, batch)?;
                    next = start as usize;
                }
            }
            if outgrown {
                return Err(Cut::Outgrown);
            }
        }
        Ok(())
    }

    fn any(&self, mask: Row) -> bool {
        Picked::new(self.wholes.get(mask), true, self.fights).any()
    }

    #[inline(never)]
    fn on_reals(&mut self, &Instruction { ref op, into, from: [a, b, c] }: &Instruction, pass: Pass) -> bool {
        let Self { wholes, reals, .. } = self;
        match *op {
            Op::SelectReal => reals.write(into, |into, reals| {
                let operands = (wholes.get(a), reals.get(b), reals.get(c));
                pass.map3(into, operands, |test, a, b| if test != T::ZERO { a } else { b });
            }),
            Op::Real(math) => {
                reals.write(into, |into, reals| pass.real(math, into, (reals.get(a), reals.get(b))))
            }
            Op::CompareReal(math) => {
                wholes.write(into, |into, _| pass.compare(math, into, (reals.get(a), reals.get(b))));
            }
            Op::ToReal => reals.write(into, |into, _| pass.map1(into, wholes.get(a), T::to_real)),
            _ => {
                let a = reals.get(a);
                return wholes
                    .write(into, |into, _| pass.marking(into, (a, a, a), |a, _, _| T::from_real(a)));
            }
        }
        false
    }

    fn load(&mut self, cells: &Cells, into: Row, index: Row, pass: Pass) {
        let Self { wholes, reals, .. } = self;
        match (cells.indices.is_empty(), cells.real) {
            (true, true) => reals.write(into, |into, reals| pass.map1(into, reals.get(cells.first), |x| x)),
            (true, false) => {
                wholes.write(into, |into, wholes| pass.map1(into, wholes.get(cells.first), |x| x))
            }
            (false, true) => {
                reals.write(into, |into, reals| Picks::new(cells, wholes.get(index), pass).load(reals, into));
            }
            (false, false) => {
                wholes.write(into, |into, wholes| {
                    Picks::new(cells, wholes.get(index), pass).load(wholes, into)
                });
            }
        }
    }

    fn change(&mut self, change: Change, cells: &Cells, operands: [Row; 2], pass: Pass) -> bool {
        match (change, cells.real) {
            (Change::Store, false) => self.change_wholes(cells, operands, pass, |_, new| (new, T::ZERO)),
            (Change::Add, false) => self.change_wholes(cells, operands, pass, T::accumulate),
            (Change::Store, true) => self.change_reals(cells, operands, pass, |_, new| (new, T::ZERO)),
            (Change::Add, true) => {
                self.change_reals(cells, operands, pass, |old, more| (old + more, T::ZERO))
            }
        }
    }

    fn change_wholes(
        &mut self,
        cells: &Cells,
        [index, values]: [Row; 2],
        pass: Pass,
        change: impl Fn(T, T) -> (T, T) + Copy,
    ) -> bool {
        if cells.indices.is_empty() {
            return change_row(&mut self.wholes, cells.first, values, pass, change);
        }
        self.wholes.apart([index, values], |file, [index, values]| {
            Picks::new(cells, index, pass).update(file, values, change)
        })
    }

    fn change_reals(
        &mut self,
        cells: &Cells,
        [index, values]: [Row; 2],
        pass: Pass,
        change: impl Fn(f64, f64) -> (f64, T) + Copy,
    ) -> bool {
        if cells.indices.is_empty() {
            return change_row(&mut self.reals, cells.first, values, pass, change);
        }
        let picks = Picks::new(cells, self.wholes.get(index), pass);
        self.reals.apart([values; 2], |file, [values, _]| picks.update(file, values, change))
    }

    #[inline(never)]
    fn fails(&self, &Instruction { ref op, from: [a, b, c], .. }: &Instruction, pass: Pass) -> bool {
        let limit = match *op {
            Op::CheckReal(_) => f64::INFINITY,
            Op::CheckToWhole(_) => i64::MAX as f64,
            Op::CheckWhole(op, _) => return self.overflows(op, [a, b, c], pass),
            _ => return self.any(a),
        };
        let (values, masks) = (self.reals.get(a), &self.wholes.get(b)[..self.fights]);
        // Written so that what is not a number is unsound.
        let is_sound = move |(value, &mask): (&f64, &T)| (value.abs() < limit) | (mask == T::ZERO);
        !pass.isa.run(
            &mut (),
            #[inline(always)]
            |()| values.iter().zip(masks).fold(true, |sound, lane| sound & is_sound(lane)),
        )
    }

    fn overflows(&self, op: WholeOp, operands: [Row; 3], pass: Pass) -> bool {
        let [a, b, masks] = operands.map(|row| self.wholes.get(row));
        let operands = || a[..self.fights].iter().zip(b).map(|(&a, &b)| (a.into(), b.into()));
        // Operands under 2^31 cannot overflow, and finding that is one vector pass.
        let size = pass.isa.run(
            &mut (),
            #[inline(always)]
            |()| {
                operands().fold(0, |size, (a, b): (i64, i64)| {
                    size | a.wrapping_add(1 << 31) | b.wrapping_add(1 << 31)
                })
            },
        );
        let mut lanes = operands().zip(&masks[..self.fights]);
        size >> 32 != 0 && lanes.any(|((a, b), &mask)| mask != T::ZERO && op.apply(a, b).is_none())
    }
}

fn change_row<V: Copy, T: Int>(
    file: &mut File<V>,
    cells: Row,
    values: Row,
    pass: Pass,
    change: impl Fn(V, V) -> (V, T),
) -> bool {
    file.write(cells, |cells, file| {
        let values = file.get(values);
        pass.updating(cells, (values, values), move |cell, value, _| change(cell, value))
    })
}
