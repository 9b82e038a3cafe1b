//! Runs a tape's instructions over the fights of a cohort, a few hundred at a time.

use super::codegen::{Change, Code, Instruction, Op};
use super::cohort::{Cohort, NUMBER};
use super::kernels::indexed::{Picks, Slots};
use super::kernels::{File, Int, Isa, LANES, Pass, Picked, Row, Rows, Stretch, wholes};
use super::sampling::Draws;
use crate::Stop;
use crate::backend::{Batch, Cut};
use crate::dice::{Keys, Salt};
use crate::limits::MAX_LOOP_PASSES;

/// Instructions between two looks at whether to stop: some milliseconds.
const PATIENCE: usize = 200_000;
/// What a draw made by hand counts for, as it may throw thousands of dice.
const SLOW_DRAW: usize = 200;

#[derive(Default)]
pub(super) struct Machine<T: Int> {
    wholes: Rows<T>,
    reals: Rows<f64>,
    /// The rows that a stretch of the cohort has in each file.
    slots: [usize; 2],
    pub draws: Draws<T>,
    pub clock: Clock,
}

#[derive(Default)]
pub(super) struct Clock {
    /// The salt of each level of loops, and the passes counted since the last refill.
    scales: Vec<Salt>,
    passes: u32,
    pub round: u32,
    pub encounter: u32,
    effort: usize,
}

impl<T: Int> Machine<T> {
    pub(super) fn set_up(&mut self, code: &Code<T>) {
        let registers = &code.registers;
        self.slots = registers.slots;
        self.wholes.reshape(registers.counts[0] - self.slots[0], 1);
        self.reals.reshape(registers.counts[1] - self.slots[1], 1);
        self.wholes.stretch_mut(0).iter_mut().zip(&registers.wholes).for_each(|(row, &x)| row.fill(x));
        self.reals.stretch_mut(0).iter_mut().zip(&registers.reals).for_each(|(row, &x)| row.fill(x));
    }

    pub(super) fn run(
        &mut self,
        code: &[Instruction],
        cohort: &mut Cohort<T>,
        (batch, isa): (&Batch, Isa),
    ) -> Result<(), Cut> {
        cohort.fill_idle_lanes();
        self.clock.scales.resize(usize::from(u8::MAX) + 1, Salt::NONE);
        let keys = Keys::new(batch.seed, batch.fights.start, self.clock.encounter, self.clock.round);
        let has_dice = code.iter().any(|instruction| matches!(instruction.op, Op::Draw(_)));
        let mut stretch = Stretch {
            wholes: File::new(self.slots[0], self.wholes.stretch_mut(0)),
            reals: File::new(self.slots[1], self.reals.stretch_mut(0)),
            fights: 0,
            pass: Pass::new(isa, LANES),
        };
        let slots = cohort.wholes.stretches_mut().zip(cohort.reals.stretches_mut());
        let firsts = (0..cohort.fights).step_by(LANES);
        for ((first, (wholes, reals)), metadata) in firsts.zip(slots).zip(cohort.metadata.stretches_mut()) {
            stretch.wholes.turn_to(&mut wholes[..self.slots[0]]);
            stretch.reals.turn_to(&mut reals[..self.slots[1]]);
            stretch.fights = LANES.min(cohort.fights - first);
            stretch.pass = Pass::new(isa, stretch.fights);
            if has_dice {
                self.draws.find_keys(&metadata[NUMBER as usize], keys, stretch.pass);
            }
            self.clock.spend(code.len(), batch)?;
            stretch.execute(code, &mut self.draws, &mut self.clock, batch)?;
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
        draws: &mut Draws<T>,
        clock: &mut Clock,
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (pass, mut next) = (self.pass, 0);
        while let Some(instruction @ &Instruction { ref op, into, from: [a, b, c] }) = code.get(next) {
            next += 1;
            let mut is_unfit = false;
            match *op {
                Op::Whole(kernel) => {
                    is_unfit = self.wholes.write(
                        into,
                        #[inline(always)]
                        |into, file| wholes::run(kernel, pass, into, (file.get(a), file.get(b), file.get(c))),
                    );
                }
                Op::Round | Op::Encounter => {
                    let count = if let Op::Round = op { clock.round } else { clock.encounter };
                    let count = T::try_from(count.into()).map_err(|_| Cut::Unfit)?;
                    self.wholes.write(into, |into, _| pass.fill(into, count));
                }
                Op::SelectReal | Op::Real(_) | Op::CompareReal(_) | Op::ToReal | Op::ToWhole => {
                    is_unfit = self.on_reals(instruction, pass);
                }
                Op::Load(ref slots) => self.load(slots, into, a, pass),
                Op::Change(change, ref slots) => is_unfit = self.change(change, slots, [a, b], pass),
                Op::Scale { level, from, by } => {
                    clock.scales[usize::from(level)] = clock.scales[usize::from(from)] * by
                }
                Op::Draw(ref draw) => {
                    let salt =
                        draw.luck.map_or(Salt::NONE, |(level, salt)| clock.scales[usize::from(level)] * salt);
                    clock.spend(
                        SLOW_DRAW * draws.draw(draw, salt, [into, a], self).ok_or(Cut::Unfit)?,
                        batch,
                    )?;
                }
                Op::Refill => clock.passes = 0,
                Op::Charge => (clock.passes, is_unfit) = (clock.passes + 1, clock.passes >= MAX_LOOP_PASSES),
                Op::Fail => is_unfit = self.any(a),
                Op::CheckReal => is_unfit = !self.are_finite(a, b),
                Op::While(exit) if !self.any(a) => next = exit as usize,
                Op::While(_) => {}
                Op::Jump(start) => {
                    clock.spend(next - start as usize, batch)?;
                    next = start as usize;
                }
            }
            if is_unfit {
                return Err(Cut::Unfit);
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

    fn load(&mut self, slots: &Slots, into: Row, index: Row, pass: Pass) {
        let Self { wholes, reals, .. } = self;
        match (slots.indices.is_empty(), slots.real) {
            (true, true) => reals.write(into, |into, reals| pass.map1(into, reals.get(slots.first), |x| x)),
            (true, false) => {
                wholes.write(into, |into, wholes| pass.map1(into, wholes.get(slots.first), |x| x))
            }
            (false, true) => {
                reals.write(into, |into, reals| Picks::new(slots, wholes.get(index), pass).load(reals, into));
            }
            (false, false) => {
                wholes.write(into, |into, wholes| {
                    Picks::new(slots, wholes.get(index), pass).load(wholes, into)
                });
            }
        }
    }

    fn change(&mut self, change: Change, slots: &Slots, operands: [Row; 2], pass: Pass) -> bool {
        match (change, slots.real) {
            (Change::Store, false) => self.change_wholes(slots, operands, pass, |_, new| (new, T::ZERO)),
            (Change::Add, false) => self.change_wholes(slots, operands, pass, T::add),
            (Change::Store, true) => self.change_reals(slots, operands, pass, |_, new| (new, T::ZERO)),
            (Change::Add, true) => {
                self.change_reals(slots, operands, pass, |old, more| (old + more, T::ZERO))
            }
        }
    }

    fn change_wholes(
        &mut self,
        slots: &Slots,
        [index, values]: [Row; 2],
        pass: Pass,
        change: impl Fn(T, T) -> (T, T) + Copy,
    ) -> bool {
        if slots.indices.is_empty() {
            return change_row(&mut self.wholes, slots.first, values, pass, change);
        }
        self.wholes.apart([index, values], |file, [index, values]| {
            Picks::new(slots, index, pass).update(file, values, change)
        })
    }

    fn change_reals(
        &mut self,
        slots: &Slots,
        [index, values]: [Row; 2],
        pass: Pass,
        change: impl Fn(f64, f64) -> (f64, T) + Copy,
    ) -> bool {
        if slots.indices.is_empty() {
            return change_row(&mut self.reals, slots.first, values, pass, change);
        }
        let picks = Picks::new(slots, self.wholes.get(index), pass);
        self.reals.apart([values; 2], |file, [values, _]| picks.update(file, values, change))
    }

    #[inline(never)]
    fn are_finite(&self, values: Row, mask: Row) -> bool {
        let (values, masks) = (self.reals.get(values), &self.wholes.get(mask)[..self.fights]);
        // Written so that what is not a number is unsound.
        let is_sound = move |(value, &mask): (&f64, &T)| (value.abs() < f64::INFINITY) | (mask == T::ZERO);
        self.pass.isa.run(
            &mut (),
            #[inline(always)]
            |()| values.iter().zip(masks).fold(true, |sound, lane| sound & is_sound(lane)),
        )
    }
}

fn change_row<V: Copy, T: Int>(
    file: &mut File<V>,
    slots: Row,
    values: Row,
    pass: Pass,
    change: impl Fn(V, V) -> (V, T),
) -> bool {
    file.write(slots, |slots, file| {
        let values = file.get(values);
        pass.updating(slots, (values, values), move |slot, value, _| change(slot, value))
    })
}
