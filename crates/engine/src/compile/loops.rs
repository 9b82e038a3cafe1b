//! Loops, and the locals that they carry from one pass to the next.

use quintain_dice::{Op, PoolOp};
use quintain_lang::program::{Each, Expr, ExprKind, LocalId, Stmt, StmtKind};
use quintain_lang::{Diagnostic, Span};

use super::value::{Scalar, Val, join};
use super::{Compiler, Result, range_of};
use crate::ir::{ArrayId, Fault, Inst, Interval, Kind, TRUE, Value};
use crate::limits::MAX_LOOP_PASSES;

/// A loop of so few passes cannot run away. If it counts them it is written out, so that each has its own constants.
const SHORT: i64 = 12;

/// The size of program after which no loop is written out.
const ROOMY: u32 = 60_000;

/// The variables of a loop, each with what it starts as.
pub(super) type Carried = Vec<(ArrayId, Value)>;

/// The locals that a block changes, other than its own.
fn find_changed(block: &[Stmt], changed: &mut Vec<LocalId>) {
    for stmt in block {
        match &stmt.kind {
            StmtKind::SetLocal(local, _) if !changed.contains(local) => changed.push(*local),
            StmtKind::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|arm| find_changed(arm, changed))
            }
            StmtKind::Repeat { body, .. } | StmtKind::For(_, body) | StmtKind::As(_, body) => {
                find_changed(body, changed)
            }
            _ => {}
        }
    }
    changed.retain(|&local| {
        !block.iter().any(|stmt| matches!(stmt.kind, StmtKind::Let(named, _) if named == local))
    });
}

fn runaway(at: &Span) -> Diagnostic {
    Diagnostic::error(format!("this loop, with any around it, went round more than {MAX_LOOP_PASSES} times"))
        .at(at)
        .help("check that it can end, and that what it tests is changed inside it")
}

/// Whether a loop goes through a list or a pool, and so must end.
fn is_over_list(times: Option<&Expr>, counter: Option<LocalId>, body: &[Stmt]) -> bool {
    let is_size = times.is_some_and(|times| {
        matches!(times.kind, ExprKind::Const(_) | ExprKind::Call(Op::Pool(PoolOp::Size), _))
    });
    is_size && counter.is_some() && (takes(body, Op::Item) || takes(body, Op::Pool(PoolOp::NthWord)))
}

/// Whether a loop's body starts by taking an item in this way.
fn takes(body: &[Stmt], how: Op) -> bool {
    matches!(body.first(), Some(Stmt { kind: StmtKind::Let(_, Expr { kind: ExprKind::Call(op, _), .. }), .. }) if *op == how)
}

impl Compiler<'_> {
    /// A new variable of the loop being compiled.
    pub(super) fn carry(&mut self, carried: &mut Carried, start: Value, range: Interval) -> ArrayId {
        let ty = self.ir.ty(start);
        let array = self.ir.local(1, ty, range);
        carried.push((array, start));
        array
    }

    /// A loop whose `head` says before each pass whether to make it. Both are given the passes done so far.
    fn looping<T>(
        &mut self,
        times: Value,
        head: impl FnOnce(&mut Self, Value) -> Result<Value>,
        body: impl FnOnce(&mut Self, Value, &mut Carried) -> Result<T>,
        mut carried: Carried,
    ) -> Result<T> {
        let (stride, was_reachable) = (self.next_path().stride(), self.ir.reachable);
        let (outer, counter) = self.ir.open_loop(times);
        let done = self.ir.settled(counter);
        let test = self.next_part(|this| head(this, done));
        let head = self.ir.take_head(*test.as_ref().unwrap_or(&TRUE));
        let found = test.clone().and_then(|_| self.next_part(|this| body(this, done, &mut carried)));
        self.ir.close_loop(outer, [counter, times, test.unwrap_or(TRUE)], (head, stride), &carried);
        self.ir.reachable = was_reachable;
        found
    }

    /// A loop of so many passes.
    pub(super) fn counted<T>(
        &mut self,
        times: Value,
        body: impl FnOnce(&mut Self, Value, &mut Carried) -> Result<T>,
    ) -> Result<T> {
        self.looping(times, |_, _| Ok(TRUE), body, Carried::new())
    }

    pub(super) fn repeat(
        &mut self,
        times: Option<&Expr>,
        condition: Option<&Expr>,
        counter: Option<LocalId>,
        body: &[Stmt],
        at: &Span,
    ) -> Result<()> {
        let is_finite = is_over_list(times, counter, body);
        let times = match times {
            Some(times) => self.expr(times).and_then(|value| self.as_whole(value, &times.at))?,
            None => self.ir.int(i64::MAX),
        };
        let most = self.ir.range(times).high;
        if let (Some(counter), None, Some(..=SHORT), ..ROOMY) =
            (counter, condition, self.ir.constant(times), self.steps)
        {
            return (1..=most).try_for_each(|pass| {
                let pass = Val::whole(self.ir.int(pass));
                self.name(counter, pass);
                self.next_part(|this| this.block(body))
            });
        } else if most <= 0 {
            return Ok(());
        }
        let (was_charged, is_charged) = (self.is_charged, !is_finite && (self.is_charged || most > SHORT));
        if is_charged && !was_charged {
            self.ir.push(Inst::Refill);
        }
        self.is_charged |= is_charged;
        let from = self.ir.block.len();
        let head = |this: &mut Self, done| {
            let pass = this.ir.offset(done, 1);
            counter.into_iter().for_each(|counter| this.name(counter, Val::whole(pass)));
            condition.map_or(Ok(TRUE), |condition| this.test(condition))
        };
        let done = self.with_locals(times, body, at, head, |this, _| {
            if is_charged {
                let fault = this.fault(Fault::At(runaway, at.clone()));
                this.ir.push(Inst::Charge(fault));
            }
            this.block(body)
        });
        self.is_charged = was_charged;
        if is_finite && takes(body, Op::Pool(PoolOp::NthWord)) {
            self.mark_as_over_rows(from);
        }
        done
    }

    /// Marks the loop that has been placed since the block was so long.
    pub(super) fn mark_as_over_rows(&mut self, from: usize) {
        for inst in &mut self.ir.block[from..] {
            if let Inst::Loop(it) = inst {
                it.is_over_rows = true;
            }
        }
    }

    pub(super) fn for_fighters(&mut self, each: &Each, body: &[Stmt], at: &Span) -> Result<()> {
        let group = self.group(&each.group)?;
        if self.ir.range(group.size).high <= 0 {
            return Ok(());
        }
        let pass = |this: &mut Self, place| this.if_picked(&group, place, each, at, |this| this.block(body));
        self.with_locals(group.size, body, at, |_, _| Ok(TRUE), pass)
    }

    /// A loop of the rules' own, in which the locals that `block` changes live in variables.
    fn with_locals(
        &mut self,
        times: Value,
        block: &[Stmt],
        at: &Span,
        head: impl FnOnce(&mut Self, Value) -> Result<Value>,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let (mut locals, mut carried, mut kinds) = (Vec::new(), Carried::new(), Vec::new());
        find_changed(block, &mut locals);
        let mut pools = Vec::new();
        for &local in &locals {
            if self.is_kept(local) {
                let (faces, make) = self.faces_for(local, self.frame.locals[local].clone(), at)?;
                pools.push((local, self.carry(&mut carried, faces, Interval::ALL), make));
                continue;
            }
            let start = self.scalar(self.frame.locals[local].clone(), at)?;
            let kind = self.kind_in_loop(local, start);
            let start = self.fit(start, kind, at)?;
            kinds.push((local, self.carry(&mut carried, start, range_of(kind, &self.roster)), kind));
        }
        let load = |this: &mut Self| {
            for &(local, array, kind) in &kinds {
                let value = this.ir.get(array);
                this.assign(local, Val::of(value, kind));
            }
            for (local, array, make) in &pools {
                let faces = this.ir.get(*array);
                let pool = this.kept(faces, make);
                this.assign(*local, pool);
            }
        };
        let store = |this: &mut Self| {
            for (local, array, make) in &pools {
                let faces = this.carried_faces(*local, make, at)?;
                this.ir.set(*array, faces);
            }
            kinds.iter().try_for_each(|&(local, array, kind)| {
                let value = this.scalar(this.frame.locals[local].clone(), at)?;
                let value = this.fit(value, kind, at)?;
                this.ir.set(array, value);
                Ok(())
            })
        };
        let pass = |this: &mut Self, done, _: &mut Carried| {
            body(this, done)?;
            if this.ir.reachable { store(this) } else { Ok(()) }
        };
        self.looping(times, |this, done| (load(this), head(this, done)).1, pass, carried)?;
        load(self);
        Ok(())
    }

    fn kind_in_loop(&self, local: LocalId, start: Scalar) -> Kind {
        let assigned = self
            .frame
            .rule
            .and_then(|rule| self.typed.assigned.get(&(rule, local)))
            .copied()
            .unwrap_or_default();
        match start.kind {
            Kind::Word | Kind::Fighter => start.kind,
            _ if self.kind_with(start, assigned.kind()) == Some(assigned.kind()) => assigned.kind(),
            _ => join(start.kind, assigned.number()).unwrap_or(Kind::Whole),
        }
    }
}
