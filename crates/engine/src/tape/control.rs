//! Branches, scopes and loops, as masks. A short loop is unrolled; any other runs until its last lane is done.

use std::ops::Range;

use super::Node;
use super::convert::{Converter, Result, TooLarge, Use, id};
use super::memory::BankId;
use crate::dice::Salt;
use crate::ir::{Block, FALSE, Inst, Interval, Label, Loop, ONE, Own, Pure, TRUE, Ty, Value, walk};

/// The most turns that are unrolled, and passes of another loop.
const TURNS: i64 = 4;
const SHORT: i64 = 12;

/// The most parts that the turns of a round are cut into.
const TIERS: usize = 12;

/// A longer loop is unrolled too if it then has no more instructions than this.
const SMALL: i64 = 4_000;

/// The size of tape after which only small loops are unrolled.
const ROOMY: usize = 15_000;

/// How many passes a loop with no bound is taken to make, for its slowest lane.
const USUAL_PASSES: i64 = 16;

/// The innermost arm: the mask of its branch, its own test, and the mask that they make.
#[derive(Clone, Copy)]
pub(super) struct ArmTest {
    pub entry: Value,
    pub test: Value,
    pub mask: Value,
}

pub(super) struct OpenScope {
    label: Label,
    /// The lanes that have left it, and how many `leave` have been converted.
    left: BankId,
    leaves: u32,
}

impl Converter<'_> {
    pub(super) fn branch(&mut self, test: Value, then: &Block, otherwise: &Block) -> Result {
        let (entry, outer, test) = (self.mask, self.arm, self.get(test));
        let mut masks = [[FALSE; 2]; 2];
        for (masks, (block, test)) in masks.iter_mut().zip([(then, test), (otherwise, self.graph.not(test))])
        {
            self.mask = self.graph.and(entry, test);
            (masks[0], self.arm) = (self.mask, Some(ArmTest { entry, test, mask: self.mask }));
            self.block(block)?;
            masks[1] = self.mask;
        }
        let nobody_left = masks.iter().all(|[start, end]| start == end);
        (self.mask, self.arm) =
            (if nobody_left { entry } else { self.graph.or(masks[0][1], masks[1][1]) }, outer);
        Ok(())
    }

    fn leaves(&self) -> u32 {
        self.scopes.iter().map(|scope| scope.leaves).sum()
    }

    pub(super) fn scope(&mut self, label: Label, body: &Block) -> Result {
        let (entry, leaves, left) = (self.mask, self.leaves(), self.variable(FALSE));
        self.scopes.push(OpenScope { label, left, leaves: 0 });
        self.block(body)?;
        self.scopes.pop();
        self.mask = if self.leaves() == leaves {
            entry
        } else {
            let left = self.read(left, ONE);
            self.graph.or(self.mask, left)
        };
        Ok(())
    }

    pub(super) fn leave(&mut self, label: Label) {
        if let Some(scope) = self.scopes.iter_mut().rfind(|scope| scope.label == label) {
            scope.leaves += 1;
            let bank = scope.left;
            let earlier = self.read(bank, ONE);
            let left = self.graph.or(earlier, self.mask);
            self.put(bank, ONE, left);
        }
        self.mask = FALSE;
    }

    pub(super) fn repeat(&mut self, it: &Loop) -> Result {
        let (salt, times) = (self.salt, self.get(it.times));
        let mut from = 0;
        for end in self.tiers(it, times) {
            let until = self.graph.int(end);
            self.run_of_passes(it, from, until)?;
            self.salt = (from..end).fold(self.salt, |salt, _| salt * it.stride);
            from = end;
        }
        self.run_of_passes(it, from, times)?;
        self.salt = salt;
        Ok(())
    }

    /// The passes of a loop over turns at which other fighters come to act. Cut there, each part knows their stats.
    fn tiers(&self, it: &Loop, times: Value) -> Vec<i64> {
        let (source, mut acting) = (&self.plan.code.graph, None);
        walk(&it.body, &mut |inst| {
            if let Inst::Dispatch { who, .. } = *inst {
                acting = Some(who)
            }
        });
        let (Some(who), Some(times), Use::Lanes) = (acting, self.graph.constant(times), self.purpose) else {
            return Vec::new();
        };
        let bounds =
            if let Some(Pure::Within(_, low, high)) = source.pure(who) { [low, high] } else { [who; 2] };
        let at = |pass| bounds.map(|bound| self.in_pass(bound, (it.counter, pass)));
        let cuts: Vec<_> = (1..times).filter(|&pass| at(pass) != at(pass - 1)).take(TIERS).collect();
        if cuts.len() < TIERS { cuts } else { Vec::new() }
    }

    /// One of the plan's values, if the wave and a loop's counter settle it.
    fn in_pass(&self, value: Value, (counter, pass): (Value, i64)) -> Option<i64> {
        let source = &self.plan.code.graph;
        if value == counter {
            return Some(pass);
        }
        match source.pure(value)?.map(|operand| self.in_pass(operand, (counter, pass))) {
            Pure::Wave => Some(self.wave as i64),
            Pure::Lookup(table, index) => Some(source.tables[table].at(index?)),
            pure => {
                let mut are_known = true;
                pure.for_operands(|operand| are_known &= operand.is_some());
                pure.compute(Option::unwrap_or_default).filter(|_| are_known)
            }
        }
    }

    /// The passes of a loop from one on, up to `times`.
    fn run_of_passes(&mut self, it: &Loop, from: i64, times: Value) -> Result {
        let (entry, salt) = (self.mask, self.salt);
        let (most, leaves) =
            (self.graph.range(times).high, self.scopes.iter().map(|scope| scope.leaves).collect::<Vec<_>>());
        let count = most.saturating_sub(from);
        let is_unrolled = count <= 1 || {
            let (size, takes_turns) = it.size_and_any(|inst| matches!(inst, Inst::Dispatch { .. }));
            let is_short =
                count <= if takes_turns { TURNS } else { SHORT } && self.graph.next().index() < ROOMY;
            is_short || (!takes_turns && count.saturating_mul(size.max(1) as i64) <= SMALL && it.test == TRUE)
        };
        let some_stop = if is_unrolled {
            self.unroll(it, times, from..most)?
        } else {
            self.keep_loop(it, times, from..most).map(|()| true)?
        };
        self.salt = salt;
        if some_stop {
            self.mask = entry;
            for (scope, leaves) in leaves.into_iter().enumerate() {
                if self.scopes[scope].leaves != leaves {
                    let left = self.read(self.scopes[scope].left, ONE);
                    self.mask = self.graph.and_not(self.mask, left);
                }
            }
        }
        Ok(())
    }

    /// Runs a pass up to its test. Gives whether that stops any lane.
    fn head(&mut self, it: &Loop, done: Value, times: Value) -> Result<bool> {
        let more = self.graph.less(done, times);
        (self.values[it.counter], self.mask) = (done, self.graph.and(self.mask, more));
        self.block(&it.head)?;
        let test = if self.mask == FALSE { FALSE } else { self.get(it.test) };
        self.mask = self.graph.and(self.mask, test);
        Ok((more, test) != (TRUE, TRUE))
    }

    fn unroll(&mut self, it: &Loop, times: Value, passes: Range<i64>) -> Result<bool> {
        let mut some_stop = false;
        for done in passes {
            if self.mask == FALSE {
                break;
            }
            let done = self.graph.int(done);
            some_stop |= self.head(it, done, times)?;
            self.block(&it.body)?;
            self.salt = self.salt * it.stride;
        }
        Ok(some_stop)
    }

    fn keep_loop(&mut self, it: &Loop, times: Value, Range { start: from, end: most }: Range<i64>) -> Result {
        let first = self.graph.int(from);
        let (running, done) = (self.variable(self.mask), self.variable(first));
        let mut changed = vec![running, done];
        for block in [&it.head, &it.body] {
            walk(block, &mut |inst| match *inst {
                Inst::Store { array, .. } | Inst::Add { array, .. } => {
                    changed.extend(self.memory.bank_of(array))
                }
                Inst::Sort { .. } => changed.extend(self.memory.bank_of(Own::Order.array())),
                Inst::Leave(label) => changed
                    .extend(self.scopes.iter().filter(|scope| scope.label == label).map(|scope| scope.left)),
                _ => {}
            });
        }
        changed.sort_unstable();
        let (is_changed, level) =
            (|bank| changed.binary_search(&bank).is_ok(), self.level.checked_add(1).ok_or(TooLarge)?);
        self.define_locals();
        self.flush();
        self.forget(is_changed, self.graph.next());
        self.effect(Node::Scale { level, from: self.level, by: self.salt });
        self.passes.push(if most == i64::MAX || it.test != TRUE {
            most.min(USUAL_PASSES)
        } else {
            (most - from).min(200)
        } as u64);
        let start = self.graph.next();
        self.effect(Node::Loop);
        (self.level, self.salt, self.mask) = (level, Salt::NONE, self.read(running, ONE));
        let count = self.push(Node::Load(self.memory.place(done)), Ty::Whole, Interval::new(from, most));
        let more = if most == i64::MAX && self.graph.constant(times).is_some() {
            TRUE
        } else {
            self.graph.less(count, times)
        };
        let last = self.graph.int(most - 1);
        (self.values[it.counter], self.mask) =
            (self.graph.within(count, first, last), self.graph.and(self.mask, more));
        self.block(&it.head)?;
        let test = if self.mask == FALSE { FALSE } else { self.get(it.test) };
        self.mask = self.graph.and(self.mask, test);
        self.flush();
        self.effect(Node::While(id(self.mask)));
        self.block(&it.body)?;
        let next = self.graph.add(count, ONE);
        self.put(done, ONE, next);
        self.put(running, ONE, self.mask);
        self.flush();
        self.effect(Node::Scale { level, from: level, by: it.stride });
        self.effect(Node::Again);
        self.forget(is_changed, start);
        self.graph.forget_since(start);
        self.level -= 1;
        Ok(())
    }
}
