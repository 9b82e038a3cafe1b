//! The parts of expressions and statements, for whatever goes through them all.

use quintain_dice::{Math, Op, Value};

use crate::Span;
use crate::program::{Each, Expr, ExprKind, Fold, Group, Stmt, StmtKind};

impl Expr {
    pub(crate) fn new(kind: ExprKind, at: &Span) -> Self {
        Self { kind, at: at.clone() }
    }

    pub(crate) fn whole(number: i64, at: &Span) -> Self {
        Self::new(ExprKind::Const(Value::Int(number)), at)
    }

    pub(crate) fn math<const N: usize>(math: Math, operands: [Expr; N], at: &Span) -> Self {
        Self::new(ExprKind::Call(Op::Math(math), operands.into()), at)
    }

    /// Joins operands pair by pair, so that a long list makes a shallow tree. With none it is 0.
    pub(crate) fn joined(math: Math, mut operands: Vec<Expr>, at: &Span) -> Self {
        if operands.len() <= 1 {
            return operands.pop().unwrap_or_else(|| Self::whole(0, at));
        }
        let right = operands.split_off(operands.len().div_ceil(2));
        Self::math(math, [Self::joined(math, operands, at), Self::joined(math, right, at)], at)
    }

    /// Whether it can only come to 0 or 1.
    pub(crate) fn is_truth(&self) -> bool {
        use Math::{AtLeast, AtMost, Equal, Greater, Less, Not, NotEqual};
        match &self.kind {
            ExprKind::Const(Value::Int(0 | 1)) | ExprKind::Standing(_) => true,
            ExprKind::Over { fold, .. } => *fold == Fold::Any,
            ExprKind::Call(Op::Math(Equal | NotEqual | Less | AtMost | Greater | AtLeast | Not), _) => true,
            ExprKind::If(_, yes, no) => yes.is_truth() && no.is_truth(),
            _ => false,
        }
    }

    /// Visits this expression and all inside it, but not the rules that it calls.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    pub(crate) fn children(&self) -> Vec<&Expr> {
        use ExprKind as Kind;
        match &self.kind {
            Kind::Const(_) | Kind::Local(_) | Kind::Value(_) | Kind::Track(None, _) => Vec::new(),
            Kind::Nobody | Kind::Me | Kind::Round | Kind::Encounter => Vec::new(),
            Kind::Stat(a, _) | Kind::Track(Some(a), _) | Kind::Measure(a, _) => vec![a],
            Kind::Standing(a) | Kind::Vitality(a) | Kind::DicePart(a) | Kind::ConstantPart(a) => vec![a],
            Kind::Call(_, operands) | Kind::Rule(_, operands) => operands.iter().collect(),
            Kind::If(a, b, c) => vec![a, b, c],
            Kind::Let { value, body, .. } => vec![value, body],
            Kind::EachDie { pool, filter, score, .. } => {
                [&**pool].into_iter().chain(filter.as_deref()).chain([&**score]).collect()
            }
            Kind::Over { each, value, .. } => each.parts().chain([&**value]).collect(),
        }
    }
}

impl Each {
    fn parts(&self) -> impl Iterator<Item = &Expr> {
        let fighter = match &self.group {
            Group::Allies(who) | Group::Enemies(who) | Group::Fallen(who) => Some(who),
            Group::Everyone | Group::SideA | Group::SideB => None,
        };
        fighter.into_iter().chain(&self.filter)
    }
}

impl Stmt {
    /// The expressions in this statement itself, and not in its blocks.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        use StmtKind as Kind;
        match &self.kind {
            Kind::Let(_, a) | Kind::SetLocal(_, a) | Kind::If(a, ..) | Kind::As(a, _) | Kind::Do(a) => {
                vec![a]
            }
            Kind::SetTrack(who, _, value) => who.iter().chain([value]).collect(),
            Kind::AddToMeasure(who, _, value) => vec![who, value],
            Kind::Repeat { times, condition, .. } => times.iter().chain(condition).collect(),
            Kind::For(each, _) => each.parts().collect(),
            Kind::Emit(_, arguments) => arguments.iter().collect(),
            Kind::Return(value) | Kind::EndFight { winner: value, .. } => value.iter().collect(),
            Kind::EndTurn => Vec::new(),
        }
    }

    /// The statements directly inside it.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Stmt> {
        let (first, second): (&[Stmt], &[Stmt]) = match &self.kind {
            StmtKind::If(_, yes, no) => (yes, no),
            StmtKind::Repeat { body, .. } | StmtKind::For(_, body) | StmtKind::As(_, body) => (body, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }
}
