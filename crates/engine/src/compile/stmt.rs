//! Statements.

use quintain_dice::Shape;
use quintain_lang::Span;
use quintain_lang::program::{Expr, Stmt, StmtKind};

use super::value::{Scalar, Val, Words};
use super::{Compiler, Result};
use crate::Outcome;
use crate::ir::{Fault, Inst, Kind, Own, TRUE, Told, Value, ZERO};

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Result<()> {
        for stmt in block {
            if !self.ir.reachable {
                break;
            }
            match self.step(&stmt.at, |this| this.stmt(stmt)) {
                Err(_) if !self.ir.reachable => {}
                done => done?,
            }
            // So that adding one moves no later draw.
            self.position.parts -= u32::from(matches!(stmt.kind, StmtKind::Say(..)));
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<()> {
        let (at, nothing) = (&stmt.at, || Val::whole(ZERO));
        if self.may_choose {
            self.note_names(stmt);
        }
        match &stmt.kind {
            &StmtKind::Let(local, ref value) | &StmtKind::SetLocal(local, ref value)
                if self.is_kept(local) =>
            {
                let pool = self.expr(value)?;
                let (faces, make) = self.faces_for(local, pool, &value.at)?;
                let pool = self.kept(faces, &make);
                if let StmtKind::Let(..) = stmt.kind {
                    self.name(local, pool)
                } else {
                    self.assign(local, pool)
                }
            }
            StmtKind::Let(local, value) => {
                let value = self.rolled(value)?;
                self.name(*local, value);
            }
            StmtKind::SetLocal(local, value) => {
                let new = self.expr(value)?;
                let new = self.scalar(new, &value.at)?;
                self.assign(*local, Val::Scalar(new));
            }
            StmtKind::SetTrack(who, track, value) => {
                let (who, row) = self.holder(who.as_ref(), *track)?;
                let new = self.expr(value)?;
                let new = self.scalar(new, &value.at)?;
                self.set_track(*track, who, row, new, at)?;
            }
            StmtKind::AddToMeasure(who, measure, amount) => {
                let (row, value, array) =
                    (self.fighter(who)?, self.expr(amount)?, self.measure_array(*measure));
                let value = self.as_number(value, &amount.at)?;
                let (value, somebody) =
                    (self.fit(value, self.ir.arrays[array].kind, at)?, self.ir.is_nonzero(row));
                self.only_if(somebody, at, |this| {
                    this.ir.push(Inst::Add { array, row, value });
                    Ok(())
                })?;
            }
            StmtKind::If(condition, then, otherwise) => {
                let (test, arm) = (self.test(condition)?, |block| {
                    move |this: &mut Self| this.block(block).map(|()| nothing())
                });
                self.branch(test, at, arm(then), arm(otherwise))?;
            }
            StmtKind::Repeat { times, condition, counter, body } => {
                self.repeat(times.as_ref(), condition.as_ref(), *counter, body, at)?;
            }
            StmtKind::For(each, body) => self.for_fighters(each, body, at)?,
            StmtKind::As(who, body) => {
                let who = self.fighter(who)?;
                let somebody = self.ir.is_nonzero(who);
                self.only_if(somebody, at, |this| this.acting(who, |this| this.block(body)))?;
            }
            StmtKind::Emit(event, arguments) => {
                let arguments = self.arguments(arguments)?;
                for handler in &self.program.events[*event] {
                    self.call(handler.rule, arguments.clone(), at)?;
                }
            }
            StmtKind::Do(call) => drop(self.expr(call)?),
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Ok(nothing()), |value| self.expr(value))?;
                self.give_back(value);
            }
            StmtKind::Say(texts, values) => self.looking(|this| this.say(texts, values, at))?,
            StmtKind::Fail(fault) => self.fail_if(TRUE, || Fault::Made(fault.clone())),
            StmtKind::EndFight { .. } if self.is_settled => self.ir.leave(self.end_fight),
            StmtKind::EndTurn => self.ir.leave(self.end_turn),
            StmtKind::EndFight { ending, winner } => self.end_fight(*ending, winner.as_ref(), at)?,
        }
        Ok(())
    }

    fn say(&mut self, written: &[String], exprs: &[Expr], at: &Span) -> Result<()> {
        let (mut texts, mut scalars) = (vec![written[0].clone()], Vec::new());
        for (expr, after) in exprs.iter().zip(&written[1..]) {
            let items = match self.expr(expr)? {
                Val::List(items) => items,
                Val::Words(Words::Placed(words)) => {
                    words.into_iter().map(|word| Val::of(word, Kind::Word)).collect()
                }
                value => vec![value],
            };
            for (place, item) in items.into_iter().enumerate() {
                if let (Some(text), 1..) = (texts.last_mut(), place) {
                    text.push_str(", ");
                }
                scalars.push(match item {
                    Val::Words(Words::Packed(value)) => Scalar { value, kind: Kind::Word },
                    Val::Dice(roll) if roll.shape == Shape::List => {
                        Scalar { value: self.hand(&roll.term, None, at)?, kind: Kind::Hand }
                    }
                    other => self.scalar(other, &expr.at)?,
                });
                texts.push(String::new());
            }
            texts.last_mut().into_iter().for_each(|text| text.push_str(after));
        }
        let (values, kinds): (Vec<_>, _) = scalars.iter().map(|it| (it.value, it.kind)).unzip();
        self.note(self.me, Told::Said(texts, kinds), &values, Some(at));
        Ok(())
    }

    fn end_fight(&mut self, ending: Option<usize>, winner: Option<&Expr>, at: &Span) -> Result<()> {
        let winner = winner.map_or(Ok(ZERO), |winner| self.fighter(winner))?;
        self.note(winner, Told::End(ending), &[], Some(at));
        let (somebody, on_a) = (self.ir.is_nonzero(winner), self.is_on_side_a(winner));
        let (win, draw) =
            (self.outcome(on_a, Outcome::WinA, Outcome::WinB), self.ir.int(Outcome::Draw as i64));
        let (outcome, name) =
            (self.ir.select(somebody, win, draw), self.ir.int(ending.map_or(0, |ending| ending as i64 + 1)));
        for (own, value) in [(Own::Ended, TRUE), (Own::Outcome, outcome), (Own::Ending, name)] {
            self.set_own(own, value);
        }
        self.ends += 1;
        self.ir.leave(self.end_fight);
        Ok(())
    }

    pub(super) fn outcome(&mut self, test: Value, then: Outcome, otherwise: Outcome) -> Value {
        let (then, otherwise) = (self.ir.int(then as i64), self.ir.int(otherwise as i64));
        self.ir.select(test, then, otherwise)
    }
}
