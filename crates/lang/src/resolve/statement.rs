//! Statements. One as written may become several, which are pushed onto its block.

use quintain_dice::Math;

use super::expression::negated;
use super::loops::Course;
use super::sorts::Sort;
use super::{Holds, Place, Resolved, Resolver};
use crate::program::names::Field;
use crate::program::{Expr, ExprKind, Fold, Stmt, StmtKind};
use crate::syntax::tree::{Action, Block, Form, Node, Statement};
use crate::{Diagnostic, Span};

impl<'a> Resolver<'a> {
    pub(super) fn block(&mut self, block: &'a Block) -> Resolved<Vec<Stmt>> {
        let outer = self.scope.len();
        let (mut lowered, mut exits) = (Vec::new(), Vec::new());
        for statement in block {
            let earlier = self.exits.map(|exits| exits.count);
            match self.statement(statement, &mut lowered) {
                Ok(kind) => lowered.push(Stmt { kind, at: statement.at.clone() }),
                Err(fault) => self.note(fault)?,
            }
            if self.exits.map(|exits| exits.count) != earlier {
                exits.push(lowered.len());
            }
        }
        self.guard_after(&exits, &mut lowered);
        self.scope.truncate(outer);
        Ok(lowered)
    }

    /// What must happen first goes onto `before`.
    fn statement(&mut self, statement: &'a Statement, before: &mut Vec<Stmt>) -> Resolved<StmtKind> {
        let at = &statement.at;
        match &statement.action {
            Action::Let(name, value) => self.declare(name, value, before),
            Action::Assign(target, math, value) => self.assign(target, *math, value, at, before),
            Action::If(branches, otherwise) => self.branches(branches, otherwise, at),
            Action::Repeat { times, condition, body } => {
                self.repeat(times.as_ref(), condition.as_ref(), body, before)
            }
            Action::For(head, body) => self.scoped(|this| this.for_each(head, body, before)),
            Action::As(who, body) => self.acting_as(who, body),
            Action::Emit(name, arguments) => {
                let (event, _) = self.program.names.events[name.text()];
                self.arguments(arguments).map(|arguments| StmtKind::Emit(event, arguments))
            }
            Action::Do(call) => self.perform(call),
            Action::Return(value) => self.give(value.as_ref()),
            Action::Give { who, condition, rounds } => {
                self.give_condition((who, condition, rounds.as_ref()), at, before)
            }
            Action::Take(what, from) => match self.take_from_list((what, from), at, before)? {
                Some(last) => Ok(last),
                None => self.take_condition((what, from), at, before),
            },
            Action::Say(texts, values) => {
                let values = values.iter().map(|value| self.expr(value)).collect::<Resolved<_>>()?;
                Ok(StmtKind::Say(texts.clone(), values))
            }
            Action::Break => self.leave(Course::Broken, at),
            Action::Continue => self.leave(Course::Continued, at),
            Action::EndTurn => Ok(StmtKind::EndTurn),
            Action::EndFight { .. } if self.is_settled => {
                let error = Diagnostic::error("by `on fight_end` the outcome is settled").at(at);
                Err(error
                    .help("to overrule it, as when a timeout is decided on points, use `on encounter_end`"))
            }
            Action::EndFight { ending, winner } => self.end_fight(ending.as_deref(), winner.as_ref()),
        }
    }

    fn declare(&mut self, name: &'a Span, value: &'a Node, before: &mut Vec<Stmt>) -> Resolved<StmtKind> {
        if let Some(party) = self.snapshot(value, before)? {
            self.bind_as(name, Holds::Fighters(party))?;
            return Ok(before.pop().expect("taking a snapshot takes steps").kind);
        } else if let Some(last) = self.declare_list(name, value, before)? {
            return Ok(last);
        }
        let value = self.expr(value)?;
        let local = self.bind(name, self.sort(&value), false)?;
        self.given_pools.extend(self.may_be_pool(&value).then_some(local));
        Ok(StmtKind::Let(local, value))
    }

    /// Works `expr` out now, and gives a way to read it again.
    pub(super) fn hold(&mut self, expr: Expr, before: &mut Vec<Stmt>) -> Expr {
        if matches!(expr.kind, ExprKind::Const(_) | ExprKind::Me) {
            return expr;
        }
        let (local, at) = (self.slot(self.sort(&expr)), expr.at.clone());
        before.push(Stmt { kind: StmtKind::Let(local, expr), at: at.clone() });
        Expr::new(ExprKind::Local(local), &at)
    }

    fn assign(
        &mut self,
        target: &'a Node,
        math: Option<Math>,
        value: &'a Node,
        at: &Span,
        before: &mut Vec<Stmt>,
    ) -> Resolved<StmtKind> {
        self.check_assignable(target)?;
        if let Some(last) = self.assign_to_list((target, math, value), at, before)? {
            return Ok(last);
        }
        let name = target.text();
        let mut value = if math.is_some() { self.number(value)? } else { self.expr(value)? };
        let (who, field) = match (&*target.form, self.local(name), self.program.names.fields.get(name)) {
            (Form::Name, Some(local), _) if !local.is_loop_item && matches!(local.holds, Holds::Value) => {
                let (id, old) = (local.id, Expr::new(ExprKind::Local(local.id), &target.at));
                if self.sort(&old) == Sort::Words {
                    let error = Diagnostic::error("a list of words or rows cannot be changed").at(at);
                    return Err(
                        error.help(format!("choose as you name it: `let {name} = if test then … else …`"))
                    );
                }
                self.require(&value, self.sort(&old))?;
                let is_total = math.is_some() || !self.may_be_pool(&value);
                if (is_total && self.given_pools.remove(&id)) || !self.changed.contains_key(&id) {
                    self.changed.insert(id, at.clone());
                }
                return Ok(StmtKind::SetLocal(id, updated(old, math, value, at)));
            }
            (Form::Name, None, Some(&field)) => (self.implied_owner(field, &target.at)?, field),
            (Form::Field(owner, name), ..) => {
                self.owned(owner, name).map(|(who, field)| (Some(who), field))?
            }
            _ => return Err(self.unchangeable(target)),
        };
        match (field, who, math) {
            (Field::Track(id, _), who, None) => Ok(StmtKind::SetTrack(who, id, value)),
            (Field::Track(id, _), who, Some(_)) => {
                let who = who
                    .map(|who| if let ExprKind::Local(_) = who.kind { who } else { self.hold(who, before) });
                // A rule on the right may itself change the track, so the track is read after it.
                let mut calls_rule = false;
                value.walk(&mut |part| calls_rule |= matches!(part.kind, ExprKind::Rule(..)));
                if calls_rule {
                    value = self.hold(value, before);
                }
                let old = Expr::new(ExprKind::Track(who.clone().map(Box::new), id), &target.at);
                Ok(StmtKind::SetTrack(who, id, updated(old, math, value, at)))
            }
            (Field::Measure(id), Some(who), Some(Math::Add)) => Ok(StmtKind::AddToMeasure(who, id, value)),
            (Field::Measure(id), Some(who), Some(Math::Subtract)) => {
                Ok(StmtKind::AddToMeasure(who, id, negated(value)))
            }
            (Field::Measure(_), ..) => {
                Err(Diagnostic::error(format!("`{name}` is a measure, which rules only add to"))
                    .at(&target.at)
                    .help("write `+=`, or declare it as a track"))
            }
            (Field::Stat(_), ..) => {
                let stat = name.rsplit('.').next().unwrap_or(name);
                Err(Diagnostic::error(format!("`{stat}` is a stat, and rules cannot change a stat"))
                    .at(&target.at)
                    .help(format!("declare `track {stat}_now = {stat}` and change that")))
            }
        }
    }

    fn unchangeable(&mut self, target: &'a Node) -> Diagnostic {
        let name = target.text();
        match self.expr(target) {
            Err(error) => error,
            Ok(_) => Diagnostic::error(format!("`{name}` cannot be changed"))
                .at(&target.at)
                .help("only a track, or a name made by `let`, can be given a new value"),
        }
    }

    fn branches(
        &mut self,
        branches: &'a [(Node, Block)],
        otherwise: &'a Block,
        at: &Span,
    ) -> Resolved<StmtKind> {
        let mut resolved = Vec::new();
        for (condition, block) in branches {
            resolved.push((self.number(condition)?, self.block(block)?));
        }
        let mut rest = self.block(otherwise)?;
        while let Some((condition, block)) = resolved.pop() {
            let start = if at.contains(&condition.at) { condition.at.range.start } else { at.range.start };
            let at = Span { source: at.source.clone(), range: start..at.range.end };
            rest = vec![Stmt { kind: StmtKind::If(condition, block, rest), at }];
        }
        Ok(rest.remove(0).kind)
    }

    fn acting_as(&mut self, who: &'a Node, body: &'a Block) -> Resolved<StmtKind> {
        let (who, place) = (self.fighter(who)?, self.place);
        if place == Place::Round {
            self.place = Place::Fighter;
        }
        let body = self.block(body)?;
        self.place = place;
        Ok(StmtKind::As(who, body))
    }

    fn perform(&mut self, call: &'a Node) -> Resolved<StmtKind> {
        let expr = self.expr(call)?;
        // A choice among calls does the one that is picked.
        let is_choice = matches!(&expr.kind, ExprKind::Let { value, .. } if value.is_choice());
        if is_choice || matches!(expr.kind, ExprKind::Rule(..)) {
            return Ok(StmtKind::Do(expr));
        }
        Err(Diagnostic::error("this works out a value and does nothing with it")
            .at(&call.at)
            .help("put `return` before it, or keep it: `let result = …`"))
    }

    fn give(&mut self, value: Option<&'a Node>) -> Resolved<StmtKind> {
        match value {
            Some(value) if self.is_handler => {
                Err(Diagnostic::error("a handler has nobody to give a result to")
                    .at(&value.at)
                    .help("write `return` alone to leave it, or keep the value in a track"))
            }
            _ => Ok(StmtKind::Return(value.map(|value| self.expr(value)).transpose()?)),
        }
    }

    fn end_fight(&mut self, ending: Option<&str>, winner: Option<&'a Node>) -> Resolved<StmtKind> {
        let ending = ending.map(|name| {
            self.endings.iter().position(|known| known == name).unwrap_or_else(|| {
                self.endings.push(name.to_owned());
                self.endings.len() - 1
            })
        });
        let winner = winner.map(|node| match self.group(node)? {
            Some(group) => Ok(self.over_all(Fold::First, group, &node.at)),
            None => self.fighter(node),
        });
        Ok(StmtKind::EndFight { ending, winner: winner.transpose()? })
    }
}

pub(super) fn updated(old: Expr, math: Option<Math>, value: Expr, at: &Span) -> Expr {
    match math {
        Some(math) => Expr::math(math, [old, value], at),
        None => value,
    }
}
