//! Branches and scopes, and the joining of what comes out of them.

use quintain_lang::Span;
use quintain_lang::program::{LocalId, Origin, RuleId, Stmt, StmtKind};

use super::merge::{Join, Picker};
use super::value::Val;
use super::{Compiler, Frame, Result};
use crate::ir::{Arm, Block, FALSE, Inst, Label, TRUE, Value, ZERO};

/// The most values that are worked out for nothing, in order to spare a branch.
const SPECULATED: usize = 12;

/// What comes out of an arm: its code, its value, and the locals that it changed with what they then hold.
struct Outcome {
    arm: Arm,
    value: Val,
    changed: Vec<(LocalId, Val)>,
}

fn only_reads(arm: &Arm) -> bool {
    let reads = |inst: &Inst| matches!(inst, Inst::Load { .. } | Inst::Check { .. } | Inst::Fail { .. });
    arm.size <= SPECULATED && arm.block.iter().all(reads)
}

impl Compiler<'_> {
    /// Works out each arm only for the fights that take it.
    pub(super) fn branch(
        &mut self,
        test: Value,
        at: &Span,
        then: impl FnOnce(&mut Self) -> Result<Val>,
        otherwise: impl FnOnce(&mut Self) -> Result<Val>,
    ) -> Result<Val> {
        // A fight takes one arm or the other, so they share their luck.
        self.position.parts += 1;
        let (part, test, mut start) = (self.position.parts, self.ir.settled(test), self.ir.next());
        match test {
            _ if !self.ir.reachable => return Ok(Val::whole(ZERO)),
            TRUE => return self.part(part, then),
            FALSE => return self.part(part, otherwise),
            _ => {}
        }
        let mut then = self.arm(test, true, |this| this.part(part, then))?;
        if !then.arm.reachable {
            self.ir.guard(test, true, then.arm);
            return self.part(part, otherwise);
        }
        let mut otherwise = self.arm(test, false, |this| this.part(part, otherwise))?;
        if !otherwise.arm.reachable {
            self.ir.guard(test, false, otherwise.arm);
            self.ir.splice(then.arm);
            then.changed.into_iter().for_each(|(local, value)| self.assign(local, value));
            return Ok(then.value);
        }
        self.ir.meet([&then.arm, &otherwise.arm], start);
        if only_reads(&then.arm) && only_reads(&otherwise.arm) {
            for (outcome, holds) in [(&mut then, true), (&mut otherwise, false)] {
                for inst in std::mem::take(&mut outcome.arm.block) {
                    let taken = if holds { test } else { self.ir.not(test) };
                    self.ir.hoist(taken, inst);
                }
            }
            start = self.ir.next();
        }
        let (mut join, before) =
            (Join::new(Picker::Paths(start, Some(test)), 2), std::mem::take(&mut self.ir.block));
        let value = self.merge(&mut join, vec![then.value, otherwise.value], at)?;
        let mut changed: Vec<_> =
            then.changed.iter().chain(&otherwise.changed).map(|&(local, _)| local).collect();
        changed.sort_unstable();
        changed.dedup();
        for local in changed {
            let held = |arm: &[(LocalId, Val)]| arm.iter().find(|it| it.0 == local).map(|it| it.1.clone());
            let [a, b] = [&then.changed, &otherwise.changed]
                .map(|arm| held(arm).unwrap_or(self.frame.locals[local].clone()));
            // Unless it keeps its dice, what is assigned is a number, so what it joins must be one too.
            let options = [(0, a), (1, b)].map(|(arm, option)| match self.is_kept(local) {
                true => Ok(option),
                false => self.scalar_in(&mut join, arm, option, at).map(Val::Scalar),
            });
            let merged = self.merge(&mut join, options.into_iter().collect::<Result<_>>()?, at)?;
            self.assign(local, merged);
        }
        let after = std::mem::replace(&mut self.ir.block, before);
        let [mut then, mut otherwise] = [then.arm.block, otherwise.arm.block];
        then.append(&mut join.tails[0]);
        otherwise.append(&mut join.tails[1]);
        self.ir.block.extend(join.declarations);
        if !(then.is_empty() && otherwise.is_empty()) {
            self.ir.push(Inst::If { test, then, otherwise });
        }
        self.ir.block.extend(after);
        Ok(value)
    }

    fn arm(
        &mut self,
        test: Value,
        holds: bool,
        compile: impl FnOnce(&mut Self) -> Result<Val>,
    ) -> Result<Outcome> {
        let (outer, journal) = (self.ir.open_arm(test, holds), self.frame.journal.len());
        let value = compile(self);
        let arm = self.ir.close(outer);
        let mut changed = Vec::<(LocalId, Val)>::new();
        for (local, old) in self.frame.journal.split_off(journal).into_iter().rev() {
            match old {
                None => changed.retain(|it| it.0 != local),
                Some(old) => {
                    let new = std::mem::replace(&mut self.frame.locals[local], old);
                    if changed.iter().all(|it| it.0 != local) {
                        changed.push((local, new));
                    }
                }
            }
        }
        Ok(Outcome { arm, value: value?, changed })
    }

    pub(super) fn name(&mut self, local: LocalId, value: Val) {
        self.frame.locals[local] = value;
        self.frame.journal.push((local, None));
    }

    pub(super) fn assign(&mut self, local: LocalId, value: Val) {
        let old = std::mem::replace(&mut self.frame.locals[local], value);
        self.frame.journal.push((local, Some(old)));
    }

    pub(super) fn only_if(
        &mut self,
        test: Value,
        at: &Span,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let nothing = || Val::whole(ZERO);
        self.branch(test, at, |this| then(this).map(|()| nothing()), |_| Ok(nothing())).map(drop)
    }

    /// A branch of the engine's own, around code that changes no local. It has no bearing on luck.
    pub(super) fn skip_unless(
        &mut self,
        test: Value,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (test, start) = (self.ir.settled(test), self.ir.next());
        if test == TRUE {
            return then(self);
        }
        let outer = self.ir.open_arm(test, true);
        let done = then(self);
        let then = self.ir.close(outer);
        let outer = self.ir.open_arm(test, false);
        let otherwise = self.ir.close(outer);
        self.ir.meet([&then, &otherwise], start);
        self.ir.push(Inst::If { test, then: then.block, otherwise: otherwise.block });
        done
    }

    /// Leaves a scope if `test` holds.
    pub(super) fn leave_if(&mut self, test: Value, label: Label) {
        match self.ir.settled(test) {
            FALSE => {}
            TRUE => self.ir.leave(label),
            test if self.ir.reachable => {
                let outer = self.ir.open_arm(test, true);
                self.ir.leave(label);
                let arm = self.ir.close(outer);
                self.ir.guard(test, true, arm);
            }
            _ => {}
        }
    }

    /// A scope from which no value comes.
    pub(super) fn scope(&mut self, compile: impl FnOnce(&mut Self, Label) -> Result<()>) -> Result<()> {
        let scope = self.ir.open_scope();
        let done = compile(self, scope.label);
        self.ir.close_scope(scope);
        done
    }

    /// Inlines a rule. What it returns is used once, so its dice can stay unthrown.
    pub(super) fn call(&mut self, rule: RuleId, arguments: Vec<Val>, at: &Span) -> Result<Val> {
        let called = &self.program.rules[rule];
        let frame = Frame { roller: self.frame.roller, ..Frame::new(Some(rule), arguments, called.locals) };
        self.push_frame(frame);
        let value = match &called.body[..] {
            _ if called.origin == Origin::Field => self.next_part(|this| this.row_field(called, at)),
            [Stmt { kind: StmtKind::Return(Some(value)), .. }] => self.expr(value),
            body => self.next_part(|this| this.body(body, at)),
        };
        self.pop_frame();
        value
    }

    fn body(&mut self, body: &[Stmt], at: &Span) -> Result<Val> {
        let scope = self.ir.open_scope();
        let (start, from) = (scope.start, self.ir.block.len());
        self.frame.exit = scope.label;
        let done = self.block(body);
        if self.ir.reachable && !self.frame.returns.is_empty() {
            self.give_back(Val::whole(ZERO));
        }
        let is_needed = self.ir.close_scope(scope);
        done?;
        let (holes, mut values): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.frame.returns).into_iter().unzip();
        if !is_needed {
            // Its one way out is its end, where nothing need be filled in.
            self.ir.block.pop_if(|last| matches!(last, Inst::Hole(hole) if holes.contains(hole)));
            return Ok(values.pop().unwrap_or(Val::whole(ZERO)));
        }
        let (mut join, before) =
            (Join::new(Picker::Paths(start, None), holes.len()), std::mem::take(&mut self.ir.block));
        let value = self.merge(&mut join, values, at);
        let after: Block = std::mem::replace(&mut self.ir.block, before);
        self.ir.block.splice(from..from, join.declarations);
        self.ir.block.extend(after);
        holes.into_iter().zip(join.tails).for_each(|(hole, tail)| self.ir.holes[hole] = tail);
        value
    }

    pub(super) fn give_back(&mut self, value: Val) {
        if self.ir.reachable {
            let hole = self.ir.hole();
            self.frame.returns.push((hole, value));
            self.ir.leave(self.frame.exit);
        }
    }

    /// Compiles something only to look at it. Gives what came of it, and its code.
    pub(super) fn aside<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (T, Block) {
        let (was_reachable, outer) = (std::mem::replace(&mut self.ir.reachable, true), self.ir.open_afresh());
        let (splitting, per_die) =
            (std::mem::take(&mut self.splitting), std::mem::take(&mut self.inputs.per_die));
        let found = self.part(0, compile);
        (self.splitting, self.inputs.per_die) = (splitting, per_die);
        let block = self.ir.close(outer).block;
        self.ir.reachable = was_reachable;
        (found, block)
    }
}
