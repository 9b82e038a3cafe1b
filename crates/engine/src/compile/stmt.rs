//! Statements. Each takes effect under the mask, and may narrow it by leaving.

use quintain_lang::Span;
use quintain_lang::program::{Expr, LocalId, Stmt, StmtKind};

use super::banks::Own;
use super::graph::{FALSE, TRUE, ZERO};
use super::value::Val;
use super::{Compiler, Result};
use crate::tape::{Id, Told};

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Result<()> {
        for stmt in block {
            if self.mask == FALSE {
                break;
            }
            self.step(&stmt.at, |this| this.stmt(stmt))?;
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<()> {
        let at = &stmt.at;
        match &stmt.kind {
            StmtKind::Let(local, value) => self.frame.locals[*local] = (self.rolled(value)?, self.mask),
            StmtKind::SetLocal(local, value) => self.set_local(*local, value)?,
            StmtKind::SetTrack(who, track, value) => {
                let (who, row) = self.holder(who.as_ref(), *track)?;
                let new = self.expr(value)?;
                let new = self.lane(new, &value.at)?;
                self.set_track(*track, who, row, new, at)?;
            }
            StmtKind::AddToMeasure(who, measure, amount) => {
                let (who, value) = (self.fighter(who)?, self.expr(amount)?);
                let value = self.as_number(value, &amount.at)?;
                self.add_to_measure(*measure, who, value)?;
            }
            StmtKind::If(condition, then, otherwise) => {
                let test = self.test(condition)?;
                self.either(test, |this| this.block(then), |this| this.block(otherwise))?;
            }
            StmtKind::Repeat { times, condition, counter, body } => {
                self.repeat(stmt, times.as_ref(), condition.as_ref(), *counter, body)?;
            }
            StmtKind::For(each, body) => self.for_fighters(stmt, each, body)?,
            StmtKind::As(who, body) => {
                let who = self.fighter(who)?;
                let somebody = self.graph.is_nonzero(who);
                self.only_if(somebody, |this| this.acting(who, |this| this.block(body)))?;
            }
            StmtKind::Emit(event, arguments) => {
                let arguments = self.arguments(arguments)?;
                for handler in &self.program.events[*event] {
                    self.call(handler.rule, arguments.clone(), at)?;
                }
            }
            StmtKind::Do(call) => drop(self.expr(call)?),
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Ok(Val::whole(ZERO)), |value| self.expr(value))?;
                self.give_back(value, at)?;
            }
            StmtKind::EndTurn => self.escape(),
            StmtKind::EndFight { ending, winner } => self.end_fight(*ending, winner.as_ref(), at)?,
        }
        Ok(())
    }

    fn set_local(&mut self, local: LocalId, value: &Expr) -> Result<()> {
        let new = self.expr(value)?;
        let mut new = self.lane(new, &value.at)?;
        let (old, named_under) = self.frame.locals[local].clone();
        if named_under != self.mask {
            let old = self.lane(old, &value.at)?;
            new = self.select(self.mask, new, old, &value.at)?;
        }
        self.frame.locals[local].0 = Val::Lane(new);
        Ok(())
    }

    /// Compiles each arm for the lanes that take it, and goes on with those that come out of either.
    pub(super) fn either(
        &mut self,
        test: Id,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let entry = self.mask;
        let (then_mask, otherwise_mask) = (self.graph.and(entry, test), self.graph.and_not(entry, test));
        let then_end = self.arm(then_mask, then)?;
        let otherwise_end = self.arm(otherwise_mask, otherwise)?;
        let nobody_left = (then_end, otherwise_end) == (then_mask, otherwise_mask);
        self.mask = if nobody_left { entry } else { self.graph.or(then_end, otherwise_end) };
        Ok(())
    }

    pub(super) fn only_if(&mut self, test: Id, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.either(test, then, |_| Ok(()))
    }

    fn arm(&mut self, mask: Id, compile: impl FnOnce(&mut Self) -> Result<()>) -> Result<Id> {
        self.mask = mask;
        if mask != FALSE {
            compile(self)?;
        }
        Ok(self.mask)
    }

    pub(super) fn give_back(&mut self, value: Val, at: &Span) -> Result<()> {
        let (mask, returned) = (self.mask, self.frame.returned);
        self.frame.result = Some(match self.frame.result.take() {
            Some(earlier) if mask == FALSE => earlier,
            Some(earlier) => self.merge(returned, (earlier, returned), (value, mask), at)?,
            None => value,
        });
        self.frame.returned = self.graph.or(returned, mask);
        self.mask = FALSE;
        Ok(())
    }

    fn escape(&mut self) {
        self.set_own(Own::Escaped, TRUE);
        self.escapes += 1;
        self.mask = FALSE;
    }

    fn end_fight(&mut self, ending: Option<usize>, winner: Option<&Expr>, at: &Span) -> Result<()> {
        let winner = winner.map_or(Ok(ZERO), |winner| self.fighter(winner))?;
        self.note(winner, Told::End(ending), &[], Some(at));
        let (somebody, on_a) = (self.graph.is_nonzero(winner), self.is_on_side_a(winner));
        let (a_wins, b_wins) = (self.graph.and(somebody, on_a), self.graph.and_not(somebody, on_a));
        let (a_loses, b_loses) = (self.graph.not(a_wins), self.graph.not(b_wins));
        let outcome = self.outcome(a_loses, b_loses);
        self.set_own(Own::Ended, outcome);
        let name = self.graph.int(ending.map_or(0, |ending| ending as i64 + 1));
        self.set_own(Own::Ending, name);
        self.ends += 1;
        self.escape();
        Ok(())
    }

    /// The outcome's part of a verdict.
    pub(super) fn outcome(&mut self, a_loses: Id, b_loses: Id) -> Id {
        let b_wins = self.graph.when(a_loses, 2);
        self.graph.count_in(b_wins, b_loses)
    }
}
