//! Carries out statements.

use quintain_dice::Value;
use quintain_engine::Outcome;
use quintain_lang::Diagnostic;
use quintain_lang::program::{RuleId, Stmt, StmtKind};

use super::expr::{number, stored};
use super::field::{Exit, Field, Flow, Frame, MAX_LOOP_PASSES, NOBODY, Who};

impl Field<'_> {
    pub(super) fn call(&mut self, rule: RuleId, me: Who, arguments: Vec<Value>) -> Flow<Value> {
        let rule = &self.setup.program.rules[rule];
        match self.block(
            &rule.body,
            &mut Frame { kept: rule.kept.clone(), ..Frame::new(me, arguments, rule.locals) },
        ) {
            Ok(()) => Ok(Value::Int(0)),
            Err(Exit::Return(value)) => Ok(value),
            Err(exit) => Err(exit),
        }
    }

    fn block(&mut self, block: &[Stmt], frame: &mut Frame) -> Flow<()> {
        block.iter().try_for_each(|stmt| self.stmt(stmt, frame))
    }

    fn stmt(&mut self, stmt: &Stmt, frame: &mut Frame) -> Flow<()> {
        match &stmt.kind {
            StmtKind::Let(local, value) => self.name(*local, value, frame)?,
            StmtKind::SetLocal(local, value) if frame.kept.contains(local) => {
                self.name(*local, value, frame)?
            }
            StmtKind::Say(..) => {}
            StmtKind::Fail(fault) => return Err(fault.clone().into()),
            StmtKind::SetLocal(local, value) => frame.locals[*local] = stored(self.value(value, frame)?),
            StmtKind::SetTrack(who, track, value) => {
                let who = who.as_ref().map_or(Ok(NOBODY), |who| self.who(who, frame))?;
                let value = stored(self.value(value, frame)?);
                let holder = self.holder(who, *track);
                if holder != NOBODY {
                    self.fighter(holder).tracks[*track] = value;
                }
            }
            StmtKind::AddToMeasure(who, measure, value) => {
                let who = self.who(who, frame)?;
                let amount = number(&self.value(value, frame)?, &value.at)?;
                if who != NOBODY {
                    self.fighter(who).measures[*measure] += amount;
                }
            }
            StmtKind::If(condition, then, otherwise) => {
                let branch = if self.truth(condition, frame)? { then } else { otherwise };
                self.block(branch, frame)?;
            }
            StmtKind::Repeat { times, condition, counter, body } => {
                let times = match times {
                    Some(times) => number(&self.value(times, frame)?, &times.at)?,
                    None => f64::INFINITY,
                };
                let is_outermost = self.loop_passes.is_none();
                self.loop_passes.get_or_insert(0);
                let mut go_round = || {
                    for pass in (1..).take_while(|&pass| pass as f64 <= times) {
                        counter.iter().for_each(|&counter| frame.locals[counter] = Value::Int(pass));
                        if !condition.as_ref().map_or(Ok(true), |condition| self.truth(condition, frame))? {
                            break;
                        }
                        self.loop_passes = self.loop_passes.map(|passes| passes + 1);
                        if self.loop_passes > Some(MAX_LOOP_PASSES) {
                            let message = format!("loops went round more than {MAX_LOOP_PASSES} times");
                            return Err(Diagnostic::error(message).at(&stmt.at).into());
                        }
                        self.block(body, frame)?;
                    }
                    Flow::Ok(())
                };
                let done = go_round();
                self.loop_passes = self.loop_passes.filter(|_| !is_outermost);
                done?;
            }
            StmtKind::For(each, body) => {
                self.each(each, frame, |field, frame, _| field.block(body, frame))?
            }
            StmtKind::As(who, body) => {
                let who = self.who(who, frame)?;
                if who != NOBODY {
                    let me = std::mem::replace(&mut frame.me, who);
                    self.block(body, frame)?;
                    frame.me = me;
                }
            }
            StmtKind::Emit(event, arguments) => {
                let arguments = self.values(arguments, frame)?;
                for handler in &self.setup.program.events[*event] {
                    self.call(handler.rule, frame.me, arguments.clone())?;
                }
            }
            StmtKind::Do(call) => drop(self.value(call, frame)?),
            StmtKind::Return(None) => return Err(Exit::Return(Value::Int(0))),
            StmtKind::Return(Some(value)) => return Err(Exit::Return(self.value(value, frame)?)),
            StmtKind::EndTurn => return Err(Exit::EndTurn),
            StmtKind::EndFight { ending, winner } => {
                let winner = winner.as_ref().map_or(Ok(NOBODY), |winner| self.who(winner, frame))?;
                let outcome = self.side(winner).map_or(Outcome::Draw, Outcome::won_by);
                return Err(Exit::EndFight { ending: *ending, outcome });
            }
        }
        Ok(())
    }
}
