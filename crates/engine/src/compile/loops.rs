//! Loops. A short one is written out pass by pass; any other runs until its last lane is done.

use quintain_lang::Diagnostic;
use quintain_lang::program::{Each, Expr, LocalId, Stmt, StmtKind};

use super::banks::{Holder, Own};
use super::graph::{Bounds, FALSE, TRUE, UNBOUNDED, ZERO};
use super::value::{Lane, Val, wrong_kind};
use super::{Compiler, Halt, Result};
use crate::limits::MAX_LOOP_PASSES;
use crate::tape::{Cell, Id, Kind, Node, Place};

/// The most passes that are written out, and the size of program after which none are.
const SHORT: i64 = 12;
const ROOMY: u32 = 60_000;

/// The locals that a block changes. Gives whether it may return.
fn survey(block: &[Stmt], changed: &mut Vec<LocalId>) -> bool {
    block.iter().fold(false, |returns, stmt| {
        returns
            | match &stmt.kind {
                StmtKind::SetLocal(local, _) if !changed.contains(local) => {
                    changed.push(*local);
                    false
                }
                StmtKind::If(_, then, otherwise) => survey(then, changed) | survey(otherwise, changed),
                StmtKind::Repeat { body, .. } | StmtKind::For(_, body) | StmtKind::As(_, body) => {
                    survey(body, changed)
                }
                StmtKind::Return(_) => true,
                _ => false,
            }
    })
}

/// A value kept in a cell from one pass to the next.
#[derive(Clone, Copy)]
struct Carried {
    cell: Cell,
    kind: Kind,
}

impl Compiler<'_> {
    pub(super) fn repeat(
        &mut self,
        stmt: &Stmt,
        times: Option<&Expr>,
        condition: Option<&Expr>,
        counter: Option<LocalId>,
        body: &[Stmt],
    ) -> Result<()> {
        let times = times
            .map(|times| self.expr(times).and_then(|value| self.as_whole(value, &times.at)))
            .transpose()?;
        let most = times.map_or(i64::MAX, |times| self.graph.bounds(times).1);
        self.passes(stmt, most, body, |this, done, written_out| {
            let more = times.map_or(TRUE, |times| this.graph.less(done, times));
            this.keep_only(more);
            if let Some(counter) = counter {
                this.frame.locals[counter] = (Val::whole(this.graph.count_in(done, TRUE)), this.mask);
            }
            if let Some(condition) = condition.filter(|_| this.mask != FALSE) {
                let holds = this.test(condition)?;
                this.keep_only(holds);
            }
            if !written_out {
                this.leave_when_all_are_done();
            }
            // Passes that are written out are few, unless an open loop repeats them.
            if this.open_loops > 0 {
                this.charge_for_pass(stmt)?;
            }
            this.block(body)
        })
    }

    pub(super) fn for_fighters(&mut self, stmt: &Stmt, each: &Each, body: &[Stmt]) -> Result<()> {
        let group = self.group(&each.group)?;
        self.passes(stmt, group.most, body, |this, done, written_out| {
            if !written_out {
                let most = this.graph.int(group.most);
                let more = this.graph.less(done, most);
                this.keep_only(more);
                this.leave_when_all_are_done();
                this.charge_for_pass(stmt)?;
            }
            let (_, picked) = this.candidate(&group, done, each)?;
            this.only_if(picked, |this| this.block(body))
        })
    }

    fn charge_for_pass(&mut self, stmt: &Stmt) -> Result<()> {
        let (spent, limit) = (self.own(Own::Passes), self.graph.int(MAX_LOOP_PASSES.into()));
        let spent = self.graph.count_in(spent, TRUE);
        self.set_own(Own::Passes, spent);
        let over = self.graph.less(limit, spent);
        self.fail_if(over, || {
            Diagnostic::error(format!(
                "the rules went round their loops more than {MAX_LOOP_PASSES} times in one round"
            ))
            .at(&stmt.at)
            .help("check that this loop can end, and that what it tests is changed inside it")
        })
    }

    /// Compiles `pass` with the number of passes done. It narrows the mask to the lanes that go on.
    fn passes(
        &mut self,
        stmt: &Stmt,
        most: i64,
        body: &[Stmt],
        mut pass: impl FnMut(&mut Self, Id, bool) -> Result<()>,
    ) -> Result<()> {
        let (entry, escapes, returned) = (self.mask, self.escapes, self.frame.returned);
        if most <= 1 || (most <= SHORT && self.steps < ROOMY) {
            for done in 0..most {
                if self.mask != FALSE {
                    let done = self.graph.int(done);
                    pass(self, done, true)?;
                }
            }
        } else {
            self.open_loops += 1;
            self.carrying_locals(stmt, body, most, |this, done| pass(this, done, false))?;
            self.open_loops -= 1;
        }
        self.mask = entry;
        if self.frame.returned != returned {
            self.mask = self.graph.and_not(self.mask, self.frame.returned);
        }
        if self.escapes != escapes {
            let escaped = self.own(Own::Escaped);
            self.mask = self.graph.and_not(self.mask, escaped);
        }
        Ok(())
    }

    fn carrying_locals(
        &mut self,
        stmt: &Stmt,
        body: &[Stmt],
        most: i64,
        pass: impl FnOnce(&mut Self, Id) -> Result<()>,
    ) -> Result<()> {
        let mut locals = Vec::new();
        let returns = survey(body, &mut locals);
        let holder = |slot| Holder::Variable(std::ptr::from_ref(stmt) as usize, slot);
        let mut carried = Vec::new();
        for (slot, lane) in self.variables(&locals, returns, stmt)?.into_iter().enumerate() {
            let wider = self.guesses.kinds.get(&holder(slot)).and_then(|&guess| self.kind_with(lane, guess));
            carried.push(self.carry(lane, wider.unwrap_or(lane.kind)));
        }
        let load = |this: &mut Self| {
            let mut lanes: Vec<_> = carried.iter().map(|&held| this.take_up(held, UNBOUNDED)).collect();
            if let [returned, result] = lanes.split_off(locals.len())[..] {
                (this.frame.returned, this.frame.result) = (returned.id, Some(Val::Lane(result)));
            }
            locals.iter().zip(lanes).for_each(|(&local, lane)| this.frame.locals[local].0 = Val::Lane(lane));
        };
        self.open_loop(most, |this, done| {
            load(this);
            pass(this, done)?;
            for (slot, lane) in this.variables(&locals, returns, stmt)?.into_iter().enumerate() {
                let held = carried[slot];
                if this.kind_with(lane, held.kind) != Some(held.kind) {
                    let learnt = this.guesses.kinds.insert(holder(slot), lane.kind) != Some(lane.kind);
                    let numbers = this.kind_with(lane, held.kind).is_some();
                    let first_word = held.kind == Kind::Whole && learnt;
                    return Err(if numbers || first_word {
                        Halt::Retry
                    } else {
                        wrong_kind(held.kind, lane.kind, &stmt.at).into()
                    });
                }
                let value = this.widen(lane, held.kind);
                this.graph.effect(Node::Store(Place::Cell(held.cell), value));
            }
            Ok(())
        })?;
        load(self);
        Ok(())
    }

    /// The given locals, and then, if the loop may return, the lanes that have and what with.
    fn variables(&mut self, locals: &[LocalId], returns: bool, stmt: &Stmt) -> Result<Vec<Lane>> {
        let values: Vec<_> = locals.iter().map(|&local| self.frame.locals[local].clone()).collect();
        let returned = self.frame.returned;
        let exit =
            [(Val::truth(returned), TRUE), (self.frame.result.clone().unwrap_or(Val::whole(ZERO)), returned)];
        let all = values.into_iter().chain(exit.into_iter().filter(|_| returns));
        all.map(|(value, mask)| self.under(mask, |this| this.lane(value, &stmt.at))).collect()
    }

    fn carry(&mut self, lane: Lane, kind: Kind) -> Carried {
        let (cell, value) = (self.memory.scratch(kind.ty()), self.widen(lane, kind));
        self.graph.effect(Node::Store(Place::Cell(cell), value));
        Carried { cell, kind }
    }

    fn take_up(&mut self, held: Carried, bounds: Bounds) -> Lane {
        let bounds = if held.kind == Kind::Fighter { (0, self.roster.fighters()) } else { bounds };
        Lane {
            id: self.graph.push(Node::Load(Place::Cell(held.cell)), held.kind.ty(), bounds),
            kind: held.kind,
        }
    }

    /// A loop on the tape. `pass` is given the number of passes done, and must call
    /// [`Self::leave_when_all_are_done`]. The mask is left as it was.
    pub(super) fn open_loop(
        &mut self,
        most: i64,
        pass: impl FnOnce(&mut Self, Id) -> Result<()>,
    ) -> Result<()> {
        let (entry, dealing) = (self.mask, self.inputs.dealing);
        let running = self.carry(Lane { id: entry, kind: Kind::Truth }, Kind::Truth);
        let done = self.carry(Lane { id: ZERO, kind: Kind::Whole }, Kind::Whole);
        self.settle();
        let start = self.graph.len();
        self.graph.effect(Node::Loop);
        self.mask = self.take_up(running, (0, 1)).id;
        (self.inputs.dealing, self.inputs.spare_word) = (Some(self.mask), false);
        let count = self.take_up(done, (0, most.min(MAX_LOOP_PASSES.into()))).id;
        pass(self, count)?;
        let next = self.graph.count_in(count, TRUE);
        self.graph.effect(Node::Store(Place::Cell(done.cell), next));
        self.graph.effect(Node::Store(Place::Cell(running.cell), self.mask));
        self.settle();
        self.graph.effect(Node::Again);
        self.graph.forget_since(start);
        self.stats.forget_since(start);
        self.sides.retain(|_, on_a| *on_a < start);
        (self.mask, self.inputs.dealing, self.inputs.spare_word) = (entry, dealing, false);
        Ok(())
    }

    pub(super) fn leave_when_all_are_done(&mut self) {
        self.save();
        self.graph.effect(Node::While(self.mask));
        (self.inputs.dealing, self.inputs.spare_word) = (Some(self.mask), false);
    }
}
