//! Expressions.

use std::sync::Arc;

use quintain_dice::{Math, Op, PoolOp, Shape, Term, Value};
use quintain_lang::program::{Expr, ExprKind, Formula, LocalId, RuleId};
use quintain_lang::{Diagnostic, Span};

use super::banks::Own;
use super::graph::{FALSE, TRUE, ZERO};
use super::rolls::call;
use super::value::{Lane, Val};
use super::{Compiler, Frame, Locals, Result};
use crate::limits::MAX_ROUNDS;
use crate::tape::{Id, Kind, Pure, Ty};

/// Room that a call's arguments leave for the rule's own names.
const USUAL_LOCALS: usize = 4;

impl Compiler<'_> {
    pub(super) fn formula(&mut self, formula: &Formula, me: Id) -> Result<Val> {
        let frame = Frame::new(self.frame.rule, formula.locals);
        let caller = std::mem::replace(&mut self.frame, frame);
        let value = self.acting(me, |this| this.expr(&formula.expr));
        self.frame = caller;
        value
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Result<Id> {
        let value = self.expr(expr)?;
        self.as_truth(value, &expr.at)
    }

    pub(super) fn fighter(&mut self, expr: &Expr) -> Result<Id> {
        match expr.kind {
            ExprKind::Me => return Ok(self.me),
            ExprKind::Local(local)
                if let Val::Lane(Lane { id, kind: Kind::Fighter }) = self.frame.locals[local].0 =>
            {
                return Ok(id);
            }
            _ => {}
        }
        let value = self.expr(expr)?;
        self.as_fighter(value, &expr.at)
    }

    /// The value for a name: its dice are thrown now.
    pub(super) fn rolled(&mut self, expr: &Expr) -> Result<Val> {
        let value = self.expr(expr)?;
        self.roll_once(value, expr)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Val> {
        self.step(&expr.at, |this| this.unguarded(expr))
    }

    fn unguarded(&mut self, expr: &Expr) -> Result<Val> {
        let at = &expr.at;
        match &expr.kind {
            ExprKind::Const(value) => Ok(self.literal(value)),
            ExprKind::Nobody => Ok(Val::fighter(ZERO)),
            ExprKind::Me => Ok(Val::fighter(self.me)),
            ExprKind::Squad(squad) => Ok(Val::fighter(self.graph.int(self.roster.squads[*squad].start))),
            ExprKind::Round if self.closing => Ok(Val::whole(self.own(Own::LastRound))),
            ExprKind::Round => Ok(self.clock(Pure::Round)),
            ExprKind::Encounter => Ok(self.clock(Pure::Encounter)),
            &ExprKind::Local(local) => Ok(self.frame.locals[local].0.clone()),
            &ExprKind::Value(value) => self.formula(&self.setup.values[value], self.me),
            ExprKind::Stat(who, stat) => self.fighter(who).and_then(|who| self.stat(who, *stat, at)),
            ExprKind::Track(who, track) => {
                self.holder(who.as_deref(), *track).map(|(_, row)| self.track(*track, row))
            }
            ExprKind::Measure(who, measure) => {
                self.fighter(who).map(|who| Val::Lane(self.measure(*measure, who)))
            }
            ExprKind::Standing(who) => self.fighter(who).map(|who| Val::truth(self.standing(who))),
            ExprKind::Vitality(who) => self.fighter(who).and_then(|who| self.vitality(who)).map(Val::Lane),
            ExprKind::Call(op, operands) => self.operation(op, operands, at),
            ExprKind::If(condition, then, otherwise) => self.choice(condition, then, otherwise, at),
            ExprKind::Let { local, value, body } => self.named(*local, value, body),
            ExprKind::Rule(rule, arguments) => {
                self.arguments(arguments).and_then(|values| self.call(*rule, values, at))
            }
            ExprKind::EachDie { local, pool, filter, score } => {
                self.each_die(*local, pool, filter.as_deref(), score, at)
            }
            ExprKind::Over { fold, each, value } => self.over(*fold, each, value, at),
            ExprKind::DicePart(whole) => match self.unthrown(whole)? {
                Val::Dice(roll) => self.adopt(roll.term.dice_part(), at),
                pool @ (Val::Sum(..) | Val::List(_)) => Ok(pool),
                Val::Lane(_) => Ok(Val::no_dice()),
            },
            ExprKind::ConstantPart(whole) => match self.unthrown(whole)? {
                Val::Dice(roll) => {
                    let constant = self.adopt(roll.term.constant_part(), at)?;
                    self.math(Math::Add, vec![constant, Val::whole(roll.plus)], at)
                }
                Val::Sum(..) | Val::List(_) => Ok(Val::whole(ZERO)),
                number => Ok(number),
            },
        }
    }

    pub(super) fn unthrown(&mut self, expr: &Expr) -> Result<Val> {
        let outer = std::mem::replace(&mut self.splitting, true);
        let value = self.expr(expr);
        self.splitting = outer;
        value
    }

    fn clock(&mut self, clock: Pure) -> Val {
        self.down.saw_more_than_own_tracks();
        Val::whole(self.graph.make(clock, Ty::Whole, (0, MAX_ROUNDS.into())))
    }

    fn operation(&mut self, op: &Op, operands: &[Expr], at: &Span) -> Result<Val> {
        // Most operations are on two plain numbers, and a sweep compiles them again for every cell.
        if let (&Op::Math(math), [left, right]) = (op, operands) {
            return match (self.expr(left)?, self.expr(right)?) {
                (Val::Lane(left), Val::Lane(right)) => self.arithmetic(math, left, right, at).map(Val::Lane),
                (left, right) => self.math(math, vec![left, right], at),
            };
        }
        let repeated = if let Op::Pool(op) = op { op.repeats() } else { None };
        let values = operands.iter().enumerate().map(|(place, operand)| match (op, &operand.kind) {
            _ if repeated == Some(place) => self.afresh(|this| this.expr(operand)),
            (Op::Pool(PoolOp::Sum), ExprKind::Call(Op::Pool(PoolOp::AddEach), parts))
                if self.dice_stat(&parts[0]).is_some() =>
            {
                self.each_in_sum(parts, &operand.at)
            }
            // Thrown early, one fighter's `2d8 + 1` would pass for a single die beside another's plain 3.
            (Op::Pool(op), _)
                if *op != PoolOp::Sum && place < op.pools() && self.dice_stat(operand).is_some() =>
            {
                self.unthrown(operand)
            }
            _ => self.expr(operand),
        });
        let mut values = values.collect::<Result<Vec<_>>>()?;
        match (op, &mut values[..]) {
            (&Op::Math(math), _) => self.math(math, values, at),
            (Op::List, _) => Ok(Val::List(values)),
            (Op::Item, [Val::List(items), position]) if !self.inputs.per_die() => {
                let position = self.as_whole(position.clone(), &operands[1].at)?;
                self.item(std::mem::take(items), position, at)
            }
            _ => {
                // Only the first operands are read die by die, so a named pool elsewhere is just its sum.
                let pools = if let Op::Pool(op) = op { op.pools() } else { values.len() };
                for value in values.iter_mut().skip(pools) {
                    if let Val::Sum(id, _) = *value {
                        *value = Val::whole(id);
                    }
                }
                let term = Term::Call(op.clone(), self.terms(values, at)?);
                let rolls_again = matches!(op, Op::Pool(op) if op.rolls_again());
                let term = if rolls_again { self.inputs.with_dice(&term) } else { term };
                self.adopt(term, at).map_err(|halt| self.with_totals_given(halt, &operands[..pools], at))
            }
        }
    }

    pub(super) fn math(&mut self, math: Math, operands: Vec<Val>, at: &Span) -> Result<Val> {
        if let Some(joined) = self.on_dice(math, &operands, at)? {
            return Ok(joined);
        }
        let mut operands = operands.into_iter();
        let first = self.lane(operands.next().unwrap_or(Val::whole(ZERO)), at)?;
        if operands.len() == 0 {
            let unary = !matches!(math, Math::Min | Math::Max);
            return Ok(Val::Lane(if unary { self.arithmetic(math, first, first, at)? } else { first }));
        }
        let result = operands.try_fold(first, |left, right| {
            let right = self.lane(right, at)?;
            self.arithmetic(math, left, right, at)
        });
        result.map(Val::Lane)
    }

    fn item(&mut self, items: Vec<Val>, position: Id, at: &Span) -> Result<Val> {
        let count = items.len();
        let (one, last) = (self.graph.int(1), self.graph.int(count as i64));
        let (before, after) = (self.graph.less(position, one), self.graph.less(last, position));
        let outside = self.graph.or(before, after);
        self.fail_if(outside, || {
            let error = Diagnostic::error(format!("there is no such item in this list of {count}")).at(at);
            error.help("items are counted from 1; keep the position within the list with `clamp`")
        })?;
        let is_table =
            items.iter().all(|item| matches!(item, &Val::Lane(lane) if self.known(lane).is_some()));
        if is_table && count > 6 && self.graph.constant(position).is_none() {
            let term = Term::Call(Op::Item, self.terms(vec![Val::List(items), Val::whole(position)], at)?);
            return self.adopt(term, at);
        }
        let mut picked: Option<(Val, Id)> = None;
        for (item, number) in items.into_iter().zip(1..) {
            let number = self.graph.int(number);
            let test = self.graph.equal(position, number);
            let mask = self.graph.and(self.mask, test);
            picked = match picked {
                _ if mask == FALSE => picked,
                None => Some((item, mask)),
                Some(earlier) => {
                    let either = self.graph.or(mask, earlier.1);
                    Some((self.merge(test, (item, mask), earlier, at)?, either))
                }
            };
        }
        Ok(picked.map_or(Val::whole(ZERO), |(item, _)| item))
    }

    fn choice(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, at: &Span) -> Result<Val> {
        match self.expr(condition)? {
            per_die @ Val::Dice(_) if self.inputs.per_die() => {
                let index =
                    Arc::new(call(Math::NotEqual, [self.term(per_die, at)?, Term::Const(Value::Int(0))]));
                let options = vec![self.expr(otherwise)?, self.expr(then)?];
                let options = self.terms(options, at)?;
                self.adopt(Term::Choose { index, options }, at)
            }
            value => {
                let test = self.as_truth(value, &condition.at)?;
                self.branch(test, at, |this| this.expr(then), |this| this.expr(otherwise))
            }
        }
    }

    fn named(&mut self, local: LocalId, value: &Expr, body: &Expr) -> Result<Val> {
        match self.expr(value)? {
            Val::Dice(roll) if self.inputs.per_die() => {
                let shape = roll.shape;
                let value = Arc::new(self.term(Val::Dice(roll), &value.at)?);
                let (var, mut terms) = self.for_each_die(local, shape, &[body])?;
                self.adopt(Term::Let { var, value, body: Arc::new(terms.remove(0)) }, &body.at)
            }
            rolled => {
                self.frame.locals[local] = (self.roll_once(rolled, value)?, self.mask);
                self.expr(body)
            }
        }
    }

    fn each_die(
        &mut self,
        local: LocalId,
        pool: &Expr,
        filter: Option<&Expr>,
        score: &Expr,
        at: &Span,
    ) -> Result<Val> {
        let pool = self.expr(pool)?;
        let pool = Arc::new(self.term(pool, at)?);
        let body: Vec<_> = [score].into_iter().chain(filter).collect();
        let (var, mut terms) = self.for_each_die(local, Shape::Whole, &body)?;
        let score = Arc::new(terms.remove(0));
        self.adopt(Term::EachDie { var, pool, filter: terms.pop().map(Arc::new), score }, at)
    }

    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> Result<Locals> {
        let mut values = Locals::with_capacity(arguments.len() + USUAL_LOCALS);
        for argument in arguments {
            values.push((self.rolled(argument)?, TRUE));
        }
        Ok(values)
    }

    /// Inlines a rule. What it returns is used once, so its dice can stay unthrown.
    pub(super) fn call(&mut self, rule: RuleId, mut locals: Locals, at: &Span) -> Result<Val> {
        let (entry, escapes, called) = (self.mask, self.escapes, &self.program.rules[rule]);
        locals.iter_mut().for_each(|(_, named_under)| *named_under = entry);
        locals.resize(called.locals.max(locals.len()), (Val::whole(ZERO), TRUE));
        let caller = std::mem::replace(&mut self.frame, Frame { locals, ..Frame::new(Some(rule), 0) });
        self.block(&called.body)?;
        if self.frame.result.is_some() && self.mask != FALSE {
            self.give_back(Val::whole(ZERO), at)?;
        }
        let frame = std::mem::replace(&mut self.frame, caller);
        self.mask = if self.escapes == escapes { entry } else { self.graph.or(self.mask, frame.returned) };
        Ok(frame.result.unwrap_or(Val::whole(ZERO)))
    }
}
