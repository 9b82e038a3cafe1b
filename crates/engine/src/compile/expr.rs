//! Expressions.

use std::ops::Range;
use std::sync::Arc;

use quintain_dice::{Math, Op, PoolOp, Shape, Term, Value as Constant};
use quintain_lang::program::{Expr, ExprKind, Formula, LocalId};
use quintain_lang::{Diagnostic, Span};

use super::value::{Scalar, Val};
use super::{Compiler, Frame, Result};
use crate::ir::{Fault, Kind, ONE, Own, Pure, Ty, Value, ZERO};

/// Room that a call's arguments leave for the rule's own names.
const USUAL_LOCALS: usize = 4;

/// A list of more constants than this is read from a table.
const SHORT_LIST: usize = 6;

impl Compiler<'_> {
    pub(super) fn formula(&mut self, formula: &Formula, me: Value) -> Result<Val> {
        if let ExprKind::Const(constant) = &formula.expr.kind {
            self.position.parts += 1;
            return Ok(self.literal(constant));
        }
        let frame = Frame::new(self.frame.rule, Vec::new(), formula.locals);
        self.push_frame(frame);
        let value = self.acting(me, |this| this.expr(&formula.expr));
        self.pop_frame();
        value
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Result<Value> {
        let value = self.expr(expr)?;
        self.as_truth(value, &expr.at)
    }

    pub(super) fn fighter(&mut self, expr: &Expr) -> Result<Value> {
        let who = match expr.kind {
            ExprKind::Me => self.me,
            ExprKind::Local(local)
                if let Val::Scalar(Scalar { value, kind: Kind::Fighter }) = self.frame.locals[local] =>
            {
                value
            }
            _ => {
                let value = self.expr(expr)?;
                self.as_fighter(value, &expr.at)?
            }
        };
        Ok(self.ir.settled(who))
    }

    /// The value for a name: its dice are thrown now.
    pub(super) fn rolled(&mut self, expr: &Expr) -> Result<Val> {
        let value = self.expr(expr)?;
        self.roll_once(value, &expr.at)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Val> {
        match self.step(&expr.at, |this| this.unguarded(expr)) {
            // After a rule that always ends the turn, what is left of an expression has no values to check.
            Err(_) if !self.ir.reachable => Ok(Val::whole(ZERO)),
            value => value,
        }
    }

    fn unguarded(&mut self, expr: &Expr) -> Result<Val> {
        let at = &expr.at;
        match &expr.kind {
            ExprKind::Const(value) => Ok(self.literal(value)),
            ExprKind::Nobody => Ok(Val::fighter(ZERO)),
            ExprKind::Me => Ok(Val::fighter(self.me)),
            &ExprKind::Squad(squad) => Ok(Val::fighter(self.ir.int(self.roster.squads[squad].start))),
            ExprKind::Round if self.closing => Ok(Val::whole(self.own(Own::LastRound))),
            ExprKind::Round => Ok(Val::whole(self.clock(Pure::Round))),
            ExprKind::Encounter => Ok(Val::whole(self.clock(Pure::Encounter))),
            &ExprKind::Local(local) => Ok(self.frame.locals[local].clone()),
            &ExprKind::Value(value) => self.formula(&self.setup.values[value], self.me),
            ExprKind::Stat(who, stat) => self.fighter(who).and_then(|who| self.stat(who, *stat, at)),
            ExprKind::Track(who, track) => {
                self.holder(who.as_deref(), *track).map(|(_, row)| self.track(*track, row))
            }
            ExprKind::Measure(who, measure) => {
                self.fighter(who).map(|who| Val::Scalar(self.measure(*measure, who)))
            }
            ExprKind::Standing(who) => self.fighter(who).map(|who| Val::truth(self.standing(who))),
            ExprKind::Vitality(who) => self.fighter(who).and_then(|who| self.vitality(who)).map(Val::Scalar),
            ExprKind::Call(op, operands) => {
                let roller = self.roller_of_check(op, operands);
                self.rolling(roller, |this| this.operation(op, operands, at))
            }
            ExprKind::If(condition, then, otherwise) => self.choice(condition, then, otherwise, at),
            ExprKind::Let { local, value, body } => self.named(*local, value, body),
            ExprKind::Rule(rule, arguments) => {
                let values = self.arguments(arguments)?;
                let roller = self.roller_of_call(*rule, arguments, &values);
                self.rolling(roller, |this| this.call(*rule, values, at))
            }
            ExprKind::EachDie { local, pool, filter, score } => {
                self.each_die(*local, pool, filter.as_deref(), score, at)
            }
            ExprKind::Over { fold, each, value } => self.over(*fold, each, value, at),
            ExprKind::Best(choice) => self.best_number(choice, at),
            ExprKind::DicePart(whole) => match self.unthrown(whole)? {
                Val::Dice(roll) => Ok(self.adopt(roll.term.dice_part(), at)?.rolled_by(roll.roller)),
                pool @ (Val::Named(..) | Val::List(_)) => Ok(pool),
                Val::Scalar(_) | Val::Words(_) => Ok(Val::no_dice()),
            },
            ExprKind::ConstantPart(whole) => match self.unthrown(whole)? {
                Val::Dice(roll) => {
                    let constant = self.adopt(roll.term.constant_part(), at)?;
                    self.math(Math::Add, vec![constant, Val::whole(roll.plus)], at)
                }
                Val::Named(..) | Val::List(_) => Ok(Val::whole(ZERO)),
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

    pub(super) fn clock(&mut self, clock: Pure) -> Value {
        self.down.saw_more_than_own_tracks();
        if clock == Pure::Encounter && self.encounters() == 1 { ONE } else { self.ir.make(clock, Ty::Whole) }
    }

    fn operation(&mut self, op: &Op, operands: &[Expr], at: &Span) -> Result<Val> {
        if let (Op::Pool(PoolOp::Unpack), [Expr { kind: ExprKind::Call(Op::Pool(PoolOp::Pack), list), .. }]) =
            (op, operands)
        {
            return self.expr(&list[0]).and_then(|list| self.as_words(list, at)).map(Val::Words);
        }
        // Most operations are on two plain numbers, and a sweep compiles them again for every cell.
        if let (&Op::Math(math), [left, right]) = (op, operands) {
            let first = self.expr(left)?;
            return match (self.before_choices(op, first, &operands[1..], &left.at)?, self.expr(right)?) {
                (Val::Scalar(left), Val::Scalar(right)) => {
                    self.arithmetic(math, left, right, at).map(Val::Scalar)
                }
                (Val::Scalar(Scalar { value, kind: Kind::Word }), Val::Dice(roll))
                    if matches!(math, Math::Equal | Math::NotEqual) && roll.term == Term::none() =>
                {
                    let is_none = self.is_none(value);
                    Ok(Val::truth(if math == Math::Equal { is_none } else { self.ir.not(is_none) }))
                }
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
            _ => self
                .expr(operand)
                .and_then(|it| self.before_choices(op, it, &operands[place + 1..], &operand.at)),
        });
        let mut values = values.collect::<Result<Vec<_>>>()?;
        if let Some(found) = self.on_words(op, &values, at)? {
            return Ok(found);
        }
        match (op, &mut values[..]) {
            (&Op::Math(math), _) => self.math(math, values, at),
            (Op::List, _) => Ok(Val::List(values)),
            (Op::Item | Op::Pool(PoolOp::NthWord), [Val::List(items), position])
                if !self.inputs.per_die() =>
            {
                let position = self.as_whole(position.clone(), &operands[1].at)?;
                self.item(std::mem::take(items), position, at)
            }
            (Op::Pool(PoolOp::Sum), &mut [Val::Named(sum, _)]) => Ok(Val::whole(sum)),
            (Op::Pool(op @ (PoolOp::Sum | PoolOp::Size)), [Val::List(items)])
                if items.iter().all(|item| matches!(item, Val::Scalar(Scalar { kind: Kind::Whole, .. }))) =>
            {
                if *op == PoolOp::Size {
                    return Ok(Val::whole(self.ir.int(items.len() as i64)));
                }
                let mut items = std::mem::take(items).into_iter();
                items.try_fold(Val::whole(ZERO), |sum, item| self.math(Math::Add, vec![sum, item], at))
            }
            (_, given) => {
                let roller = if let Some(Val::Dice(roll)) = given.first() { roll.roller } else { None };
                // Only the first operands are read die by die, so a named pool elsewhere is just its sum.
                let pools = if let Op::Pool(op) = op { op.pools() } else { 1 };
                let values = (0..)
                    .zip(values)
                    .map(|(place, value)| if place < pools { value } else { value.summed() });
                let term = Term::Call(op.clone(), self.terms(values.collect(), at)?);
                let rolls_again = matches!(op, Op::Pool(op) if op.rolls_again());
                let term = if rolls_again { self.inputs.with_dice(&term) } else { term };
                let value = self
                    .adopt(term, at)
                    .map_err(|fault| self.with_totals_given(fault, &operands[..pools], at));
                Ok(value?.rolled_by(roller))
            }
        }
    }

    pub(super) fn math(&mut self, math: Math, operands: Vec<Val>, at: &Span) -> Result<Val> {
        if let Some(joined) = self.on_dice(math, &operands, at)? {
            return Ok(joined);
        }
        let mut operands = operands.into_iter();
        let first = self.scalar(operands.next().unwrap_or(Val::whole(ZERO)), at)?;
        if operands.len() == 0 {
            let unary = !matches!(math, Math::Min | Math::Max);
            return Ok(Val::Scalar(if unary { self.arithmetic(math, first, first, at)? } else { first }));
        }
        let result = operands.try_fold(first, |left, right| {
            let right = self.scalar(right, at)?;
            self.arithmetic(math, left, right, at)
        });
        result.map(Val::Scalar)
    }

    fn item(&mut self, items: Vec<Val>, position: Value, at: &Span) -> Result<Val> {
        let count = items.len();
        let last = self.ir.int(count as i64);
        let (before, after) = (self.ir.less(position, ONE), self.ir.less(last, position));
        let outside = self.ir.or(before, after);
        self.fail_if(outside, || {
            let error = Diagnostic::error(format!("there is no such item in this list of {count}")).at(at);
            Fault::Made(
                error.help("items are counted from 1; keep the position within the list with `clamp`"),
            )
        });
        // This is how a place in a list is checked.
        let is_its_place = |(place, item): (i64, &Val)| matches!(*item, Val::Scalar(it) if self.known(it) == Some(Constant::Int(place)));
        if count > 0 && (1..).zip(&items).all(is_its_place) {
            return Ok(Val::whole(self.clamped(position, 1, count as i64)));
        } else if count > SHORT_LIST
            && self.ir.constant(position).is_none()
            && items.iter().all(|it| self.is_closed(it))
        {
            if items.iter().all(|item| matches!(item, Val::Scalar(Scalar { kind: Kind::Whole, .. }))) {
                let term =
                    Term::Call(Op::Item, self.terms(vec![Val::List(items), Val::whole(position)], at)?);
                return self.adopt(term, at);
            }
            let position = self.clamped(position, 1, count as i64);
            return self.table(position, (1..).zip(0..count).collect(), items, at);
        }
        if count == 0 {
            return Ok(Val::whole(ZERO));
        }
        self.switch(
            position,
            1..count as i64 + 1,
            at,
            &mut |_, number| Ok(items[number as usize - 1].clone()),
        )
    }

    /// Compiles the case that `index` picks, halving the cases at each branch.
    pub(super) fn switch(
        &mut self,
        index: Value,
        cases: Range<i64>,
        at: &Span,
        case: &mut dyn FnMut(&mut Self, i64) -> Result<Val>,
    ) -> Result<Val> {
        if cases.end - cases.start == 1 {
            return case(self, cases.start);
        }
        let middle = cases.start.midpoint(cases.end);
        let edge = self.ir.int(middle);
        let (is_early, case) = (self.ir.less(index, edge), std::cell::RefCell::new(case));
        let half = |cases: Range<i64>| |this: &mut Self| this.switch(index, cases, at, *case.borrow_mut());
        self.branch(is_early, at, half(cases.start..middle), half(middle..cases.end))
    }

    fn choice(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, at: &Span) -> Result<Val> {
        match self.expr(condition)? {
            per_die @ Val::Dice(_) if self.inputs.per_die() => {
                let index = Arc::new(Term::math(Math::NotEqual, [self.term(per_die, at)?, Term::whole(0)]));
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
                let rolled = self.roll_once(rolled, &value.at)?;
                self.name(local, rolled);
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

    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> Result<Vec<Val>> {
        let mut values = Vec::with_capacity(arguments.len() + USUAL_LOCALS);
        for argument in arguments {
            values.push(self.rolled(argument)?);
        }
        Ok(values)
    }
}
