//! Branches, loops and turns in scalar code: which are unrolled, copied, or made into selects.

use super::cost::{most_steps, size};
use super::host::PATIENCE;
use super::specialise::{Effort, Specialiser};
use crate::dice::Salt;
use crate::ir::{
    Arm, BitOp, Block, FALSE, Inst, Interval, Label, Loop, ONE, Own, Request, Stage, TRUE, Ty, Value, ZERO,
    walk,
};
use crate::limits::MAX_LOOP_PASSES;

/// The most values that are worked out, and rows that are stored, for nothing in order to spare a branch.
const SPECULATED: usize = 32;
const SPECULATED_STORES: usize = 2;

/// The most instructions that a loop may be unrolled to, in a round and in a stage that is run once.
const UNROLLED: usize = 500;
const UNROLLED_ONCE: usize = 2_500;

/// The most passes of a loop over rows that are unrolled all the same, and the most instructions in one.
const UNROLLED_ROWS: i64 = 8;
const LARGEST_PASS: usize = 5_000;

/// A turn shorter than this is quicker for whoever takes it than by way of a jump to their own copy.
const WORTH_COPIES: usize = 200;

/// The most instructions in all the copies of a turn, before any are folded away.
const COPIED: usize = 200_000;

/// A loop with passes of so many instructions counts them, if it can run long enough to need stopping.
const LONG_PASS: u64 = 1_000;

impl Specialiser<'_, '_> {
    fn arm(&mut self, test: Value, holds: bool, block: &Block) -> Arm {
        let outer = self.ir.open_arm(test, holds);
        self.block(block);
        self.ir.close(outer)
    }

    pub(super) fn branch(&mut self, test: Value, then: &Block, otherwise: &Block) {
        let (test, start) = (self.get(test), self.ir.next());
        match test {
            TRUE => return self.block(then),
            FALSE => return self.block(otherwise),
            _ => {}
        }
        let then = self.arm(test, true, then);
        if !then.reachable {
            self.ir.guard(test, true, then);
            return self.block(otherwise);
        }
        let otherwise = self.arm(test, false, otherwise);
        if !otherwise.reachable {
            self.ir.guard(test, false, otherwise);
            self.ir.splice(then);
            self.ir.assume(test, true);
        } else if self.is_cheap([&then, &otherwise]) {
            let untaken = self.ir.not(test);
            then.block.into_iter().for_each(|inst| self.predicate(test, inst));
            otherwise.block.into_iter().for_each(|inst| self.predicate(untaken, inst));
        } else {
            self.ir.meet([&then, &otherwise], start);
            self.ir.push(Inst::If { test, then: then.block, otherwise: otherwise.block });
        }
    }

    fn is_cheap(&self, arms: [&Arm; 2]) -> bool {
        let mut stores = 0;
        let mut is_plain = |inst: &Inst| match *inst {
            // It is stored once in a fight, so that branch is guessed right.
            Inst::Store { array, .. } if array == Own::First.array() => false,
            Inst::Store { array, .. } => {
                (stores += usize::from(!self.ir.arrays[array].is_variable()), true).1
            }
            _ => matches!(inst, Inst::Load { .. } | Inst::Fail { .. } | Inst::Declare(_)),
        };
        let are_plain = arms.iter().all(|arm| arm.block.iter().all(&mut is_plain));
        self.effort == Effort::Full
            && are_plain
            && stores <= SPECULATED_STORES
            && arms[0].size + arms[1].size <= SPECULATED
    }

    /// Runs an arm's instruction on both paths, to no effect where the arm is not taken.
    fn predicate(&mut self, taken: Value, inst: Inst) {
        match inst {
            Inst::Store { array, value, .. } if self.ir.arrays[array].is_variable() => {
                let old = self.ir.load(array, ONE);
                let new = self.ir.select(taken, value, old);
                self.ir.set(array, new);
            }
            // On the other path the row may be any at all, so nothing that is known of it can be used.
            Inst::Store { array, row, value } => {
                let old = self.ir.load_afresh(array, row);
                let value = self.ir.select(taken, value, old);
                self.ir.forget(array, Some(row));
                self.ir.push(Inst::Store { array, row, value });
            }
            Inst::Declare(array) => {
                let nothing = self.ir.arrays[array].kind.ty();
                let nothing = self.ir.literal(nothing, 0);
                self.ir.push(inst);
                self.ir.remember(array, ONE, None, nothing);
            }
            _ => self.ir.hoist(taken, inst),
        }
    }

    pub(super) fn scope(&mut self, label: Label, body: &Block) {
        let scope = self.ir.open_scope();
        self.labels.push((label, scope.label));
        self.block(body);
        self.labels.pop();
        self.ir.close_scope(scope);
    }

    pub(super) fn leave(&mut self, label: Label) {
        let open = self.labels.iter().rfind(|(old, _)| *old == label);
        self.ir.leave(open.expect("a scope is left only from inside it").1);
    }

    pub(super) fn repeat(&mut self, it: &Loop) {
        let (times, salt) = (self.get(it.times), self.salt);
        let (size, takes_turns) = it.size_and_any(|inst| matches!(inst, Inst::Dispatch { .. }));
        let room = if matches!(self.stage, Stage::Round) { UNROLLED } else { UNROLLED_ONCE };
        let is_small = |passes: i64| {
            self.effort == Effort::Full
                && !takes_turns
                && ((passes as usize).saturating_mul(size.max(1)) <= room
                    || (it.is_over_rows && passes <= UNROLLED_ROWS && size <= LARGEST_PASS))
        };
        match self.ir.constant(times).filter(|&passes| it.test == TRUE && (passes <= 1 || is_small(passes))) {
            _ if self.ir.range(times).high <= 0 => {}
            Some(passes) => {
                for done in 0..passes {
                    self.values[it.counter] = self.ir.int(done);
                    self.block(&it.head);
                    self.block(&it.body);
                    self.salt = self.salt * it.stride;
                }
            }
            None => self.keep_loop(it, times),
        }
        self.salt = salt;
    }

    fn keep_loop(&mut self, it: &Loop, times: Value) {
        let key = self.key;
        self.is_clear.clear();
        // What a pass stores in a temporary is read by the next, before it has been seen here.
        for block in [&it.head, &it.body] {
            walk(block, &mut |inst| match *inst {
                Inst::Store { array, .. } if self.arrays[array] != array => {
                    self.stored[self.arrays[array]] = self.plan.code.arrays[array].range;
                }
                _ => {}
            });
        }
        let has_dice = it.size_and_any(|inst| matches!(inst, Inst::Draw(_) | Inst::Lot { .. })).1;
        let halves = self.salted(Salt::NONE).map(|half| (self.ir.local(1, Ty::Whole, Interval::ALL), half));
        let carried = if has_dice { &halves[..] } else { &[] };
        let passes = self.ir.range(times).high.min(MAX_LOOP_PASSES.into()) as u64;
        let (outer, counter) = self.ir.open_loop(times);
        (self.values[it.counter], self.salt) = (counter, Salt::NONE);
        for (number, &(half, _)) in carried.iter().enumerate() {
            self.key[number] = self.ir.get(half);
        }
        self.block(&it.head);
        let test = if self.ir.reachable { self.get(it.test) } else { FALSE };
        let head = self.ir.take_head(test);
        if test != FALSE {
            self.block(&it.body);
            let pinned = most_steps(&self.ir, &head).saturating_add(most_steps(&self.ir, &self.ir.block));
            // Pure values are not placed yet, and are about three in four.
            let steps = pinned.saturating_mul(4);
            if steps >= LONG_PASS && steps.saturating_mul(passes) >= PATIENCE {
                self.poll(steps);
            }
            carried.iter().zip(self.salted(it.stride)).for_each(|(&(half, _), next)| self.ir.set(half, next));
        }
        self.ir.close_loop(outer, [counter, times, test], (head, Salt::NONE), carried);
        self.key = key;
    }

    /// Counts steps that may have been run, and after enough of them has the host look whether to stop.
    fn poll(&mut self, steps: u64) {
        let (array, limit) = (self.extras.steps, self.ir.int(PATIENCE as i64));
        let earlier = self.ir.load_afresh(array, ONE);
        let total = self.bit_by(BitOp::Plus, earlier, steps.min(PATIENCE) as i64);
        let is_early = self.ir.less(total, limit);
        let (value, is_due) = (self.ir.select(is_early, total, ZERO), self.ir.not(is_early));
        self.ir.push(Inst::Store { array, row: ONE, value });
        self.seldom(is_due, |this| _ = this.call(Request::Poll, Vec::new(), Ty::Whole, Interval::ALL));
    }

    /// The key times a salt. Only the lower 32 bits of each half matter.
    pub(super) fn salted(&mut self, salt: Salt) -> [Value; 2] {
        [0, 1].map(|half| {
            let factor = self.ir.int(((self.salt * salt).0[half] as i32).into());
            self.ir.bit(BitOp::Times, self.key[half], factor)
        })
    }

    pub(super) fn dispatch(&mut self, who: Value, body: &Block) {
        let (who, roster, size) = (self.get(who), &self.plan.roster, size(body));
        let is_present = |first: i64| {
            first < roster.first_of_b()
                || self.wave.is_none_or(|wave| roster.line_ups[wave + 1].contains(&first))
        };
        let squads = &roster.squads[roster.squads_in(self.ir.range(who))];
        let squads: Vec<_> = squads.iter().filter(|squad| is_present(squad.start)).collect();
        if self.effort == Effort::Quick
            || squads.len() < 2
            || size < WORTH_COPIES
            || size * squads.len() > COPIED
        {
            return self.block(body);
        }
        let start = self.ir.next();
        let index = self.ir.lookup(Ty::Whole, squads.iter().map(|squad| squad.start).zip(0..), who);
        let copy = |squad: &&std::ops::Range<i64>| {
            let outer = self.ir.open();
            self.ir.assume_within(who, Interval::new(squad.start, squad.end - 1));
            self.block(body);
            self.ir.close(outer)
        };
        let mut copies: Vec<_> = squads.iter().map(copy).collect();
        let cases = copies.iter_mut().map(|copy| std::mem::take(&mut copy.block)).collect();
        self.ir.push(Inst::Switch { index, cases });
        self.ir.meet(&copies, start);
    }
}
