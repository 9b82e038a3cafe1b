//! Who a trace says is rolling. That is `me`, but for a fighter's own dice stats and for checks such as a save.

use quintain_dice::{Math, Op};
use quintain_lang::program::{Expr, ExprKind, RuleId, Stmt, StmtKind};

use super::value::{Scalar, Val};
use super::{Compiler, Purpose};
use crate::ir::{Kind, Value};

#[derive(Default)]
struct Signs {
    returns: bool,
    /// It mentions `me`, or has a roll reach something of its first argument's, as an attack does its armour.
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
            _ => false,
        };
    }
}

impl Compiler<'_> {
    /// A rule that gives a result about its first argument alone, such as `saves(who, 15)`, is that fighter's roll.
    pub(super) fn roller_of(&self, rule: RuleId, arguments: &[Val]) -> Option<Value> {
        let (Purpose::Trace, &Val::Scalar(Scalar { value, kind: Kind::Fighter })) =
            (self.purpose, arguments.first()?)
        else {
            return None;
        };
        let mut signs = Signs::default();
        signs.block(&self.program.rules[rule].body);
        (signs.returns && !signs.is_against).then_some(value)
    }
}
