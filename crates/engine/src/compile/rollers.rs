//! Who a trace says is rolling. That is `me`, but for a fighter's own dice stats and for checks such as a save.

use quintain_dice::{Math, Op, PoolOp};
use quintain_lang::program::{Expr, ExprKind, Origin, RuleId, Stmt, StmtKind};

use super::value::{Scalar, Val};
use super::{Compiler, Purpose, Result};
use crate::ir::{Kind, Value};

#[derive(Default)]
struct Signs {
    returns: bool,
    /// It mentions `me`, or has a roll reach something of its first argument's, as an attack does its armour, or
    /// takes that off a roll.
    is_against: bool,
}

impl Signs {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            self.returns |= matches!(stmt.kind, StmtKind::Return(Some(_)));
            stmt.expressions().into_iter().for_each(|expr| expr.walk(&mut |part| self.expr(part)));
            stmt.children().for_each(|child| self.block(std::slice::from_ref(child)));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let mentions_first = |expr: &Expr| {
            let mut found = false;
            expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::Local(0)));
            found
        };
        self.is_against |= match &expr.kind {
            ExprKind::Me => true,
            ExprKind::Call(Op::Math(Math::AtLeast | Math::Greater), sides) => {
                !mentions_first(&sides[0]) && mentions_first(&sides[1])
            }
            ExprKind::Call(Op::Math(Math::Subtract), sides) => {
                has_dice(&sides[0]) && !mentions_first(&sides[0]) && mentions_first(&sides[1])
            }
            _ => false,
        };
    }
}

/// The parts that are added to make it, leaving out what is taken away.
fn addends<'a>(expr: &'a Expr, found: &mut Vec<&'a Expr>) {
    match &expr.kind {
        ExprKind::Call(Op::Math(Math::Add), parts) => parts.iter().for_each(|part| addends(part, found)),
        ExprKind::Call(Op::Math(Math::Subtract), parts) => addends(&parts[0], found),
        _ => found.push(expr),
    }
}

fn has_dice(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::Call(Op::Pool(PoolOp::Dice), _)));
    found
}

impl Compiler<'_> {
    pub(super) fn rolling(
        &mut self,
        roller: Option<Value>,
        compile: impl FnOnce(&mut Self) -> Result<Val>,
    ) -> Result<Val> {
        let outer = self.frame.roller;
        self.frame.roller = roller.or(outer);
        let value = compile(self);
        self.frame.roller = outer;
        Ok(value?.rolled_by(roller))
    }

    /// The fighters who are named in what is added to make something.
    fn named_in(&self, expr: &Expr) -> Vec<Value> {
        let (mut parts, mut named) = (Vec::new(), Vec::new());
        addends(expr, &mut parts);
        for part in parts {
            part.walk(&mut |part| match part.kind {
                ExprKind::Me => named.push(self.me),
                ExprKind::Local(local) => {
                    if let Val::Scalar(Scalar { value, kind: Kind::Fighter }) = self.frame.locals[local] {
                        named.push(value);
                    }
                }
                _ => {}
            });
        }
        named.dedup();
        named
    }

    /// `d20 + foe.reflex >= 15` and `d100 <= foe.luck` are the foe's rolls, though `d20 >= foe.armour` is not.
    pub(super) fn roller_of_check(&self, op: &Op, operands: &[Expr]) -> Option<Value> {
        let (Purpose::Trace, &Op::Math(math), [roll, mark]) = (self.purpose, op, operands) else {
            return None;
        };
        if !math.is_comparison() || !has_dice(roll) || has_dice(mark) {
            return None;
        }
        match (&self.named_in(roll)[..], &self.named_in(mark)[..], math) {
            (&[who], ..) | (&[], &[who], Math::AtMost | Math::Less) => Some(who),
            _ => None,
        }
    }

    /// A rule that gives a result about its first argument alone, such as `saves(who, 15)` or `check(who.will, 15)`, is
    /// that fighter's roll.
    pub(super) fn roller_of_call(&self, rule: RuleId, written: &[Expr], values: &[Val]) -> Option<Value> {
        let who = match values.first().filter(|_| self.purpose == Purpose::Trace)? {
            &Val::Scalar(Scalar { value, kind: Kind::Fighter }) => value,
            _ if let [who] = self.named_in(&written[0])[..] => who,
            _ => return None,
        };
        let (called, mut signs) = (&self.program.rules[rule], Signs::default());
        signs.block(&called.body);
        (signs.returns && !signs.is_against && called.origin != Origin::Field).then_some(who)
    }
}
