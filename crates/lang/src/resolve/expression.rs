//! Operators, `if`, `let` and lists. Each has a function of its own, to keep stack frames small.

use std::ops::RangeInclusive;

use quintain_dice::{Math, Op, PoolOp, Value};

use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::program::{Expr, ExprKind, LocalId};
use crate::syntax::tree::{Form, Node};
use crate::{Diagnostic, Span, limits};

impl<'a> Resolver<'a> {
    /// One with a mistake is noted, and stands as a value of which nothing is known.
    pub(super) fn expr(&mut self, node: &'a Node) -> Resolved<Expr> {
        self.form(node).or_else(|fault| {
            self.note(fault)?;
            Ok(Expr::new(ExprKind::Local(self.slot(Sort::Unknown)), &node.at))
        })
    }

    fn form(&mut self, node: &'a Node) -> Resolved<Expr> {
        let at = &node.at;
        self.made += 1;
        if self.made > limits::SIZE {
            return Err(limits::too_large(at));
        } else if let Some(fault) = self.foreign_suffix(node) {
            return Err(fault);
        }
        match &*node.form {
            Form::Const(Value::Word(word)) if self.module.is_none() => {
                Ok(Expr::new(ExprKind::Const(self.program.spelt(word)), at))
            }
            Form::Const(value) => Ok(Expr::new(ExprKind::Const(value.clone()), at)),
            Form::Name => self.name(at),
            Form::Bracketed(inner) => self.expr(inner),
            Form::Field(owner, name) => self.field(owner, name, at),
            Form::Call(call) => self.call(call, at),
            Form::List(items) => self.list(items, at),
            Form::Range(..) => self.list(std::slice::from_ref(node), at),
            Form::Item(list, index) => self.item(list, index, at),
            Form::Unary(math, operand) => self.unary(*math, operand, at),
            Form::Binary(math, left, right) => self.binary(*math, left, right, at),
            Form::And(left, right) => self.logic(true, left, right, at),
            Form::Or(left, right) => self.logic(false, left, right, at),
            Form::If(condition, yes, no) => self.conditional(condition, yes, no, at),
            Form::Let(name, value, body) => self.binding(name, value, body, at),
            Form::Retry { name, roll, test, adds } => self.retried(name, roll, test, *adds, at),
            Form::Dice(count, sides) => self.dice(count.as_ref(), sides, at),
            Form::Deck(cards) => self.deck(cards, at),
            Form::Copies(..) => Err(Diagnostic::error("`:` gives copies only in a die or a deck").at(at)),
            Form::Portion { list, place, places, of_words } => self.portion(list, *place, *places, *of_words),
            Form::In(value, among) => self.membership(value, among, at),
            Form::Is(who, condition) => self.has_condition(who, condition, at),
            Form::Modified(pool, modifier) => self.modified(pool, modifier, at),
            Form::Each(math, pool, amount) => self.each(*math, pool, amount, at),
            Form::Comprehension(value, head) => self.rescored(value, head, |score| score, at),
        }
    }

    pub(super) fn unary(&mut self, math: Math, operand: &'a Node, at: &Span) -> Resolved<Expr> {
        Ok(Expr::math(math, [self.number(operand)?], at))
    }

    pub(super) fn binary(
        &mut self,
        math: Math,
        left: &'a Node,
        right: &'a Node,
        at: &Span,
    ) -> Resolved<Expr> {
        if !matches!(math, Math::Equal | Math::NotEqual) {
            return Ok(Expr::math(math, [self.number(left)?, self.number(right)?], at));
        }
        let (left, right) = (self.expr(left)?, self.expr(right)?);
        // Beside a word, `none` is the row of that name.
        if self.sort(&left) != Sort::Word || !matches!(right.kind, ExprKind::Const(Value::Pool(_))) {
            self.check_comparable(&left, &right)?;
        }
        Ok(Expr::math(math, [left, right], at))
    }

    fn logic(&mut self, is_and: bool, left: &'a Node, right: &'a Node, at: &Span) -> Resolved<Expr> {
        let (left, right) = (self.number(left)?, truth(self.number(right)?));
        Ok(if is_and { both(left, right, at) } else { choice(left, Expr::whole(1, at), right, at) })
    }

    fn conditional(&mut self, condition: &'a Node, yes: &'a Node, no: &'a Node, at: &Span) -> Resolved<Expr> {
        let (condition, yes, no) = (self.number(condition)?, self.expr(yes)?, self.expr(no)?);
        let lists_words = [&yes, &no].iter().any(|it| self.sort(it) == Sort::Words);
        let chosen = choice(condition, yes, no, at);
        Ok(if lists_words { chosen.packed().unpacked() } else { chosen })
    }

    fn binding(&mut self, name: &'a Span, value: &'a Node, body: &'a Node, at: &Span) -> Resolved<Expr> {
        let value = self.expr(value)?;
        let local = self.bind(name, self.sort(&value), false)?;
        let body = self.expr(body);
        self.scope.pop();
        Ok(named(local, value, body?, at))
    }

    fn item(&mut self, list: &'a Node, index: &'a Node, at: &Span) -> Resolved<Expr> {
        if index.whole_number().is_some_and(|place| place < 1) {
            return Err(Diagnostic::error("items are counted from 1")
                .at(&index.at)
                .help("the first is `[1]`"));
        }
        let (list, place) = (self.expr(list)?, self.number(index)?);
        Ok(self.item_of(list, place, at))
    }

    pub(super) fn item_of(&self, list: Expr, place: Expr, at: &Span) -> Expr {
        let op = if self.sort(&list) == Sort::Words { Op::Pool(PoolOp::NthWord) } else { Op::Item };
        Expr::new(ExprKind::Call(op, vec![list, place]), at)
    }

    fn list(&mut self, items: &'a [Node], at: &Span) -> Resolved<Expr> {
        Ok(Expr::new(ExprKind::Call(Op::List, self.items(items)?), at))
    }

    /// The items of a list, with each range written out.
    pub(super) fn items(&mut self, nodes: &'a [Node]) -> Resolved<Vec<Expr>> {
        let mut items = Vec::new();
        for node in nodes {
            match &*node.form {
                Form::Range(from, to) => {
                    let range = written_range(from, to, &node.at)?;
                    self.made += range.clone().count();
                    items.extend(range.map(|number| Expr::whole(number, &node.at)));
                }
                _ => items.push(self.expr(node)?),
            }
            if self.made > limits::SIZE {
                return Err(limits::too_large(&node.at));
            }
        }
        Ok(items)
    }
}

pub(super) fn written_range(from: &Node, to: &Node, at: &Span) -> Resolved<RangeInclusive<i64>> {
    let (message, help) = match (from.whole_number(), to.whole_number()) {
        (Some(from), Some(to)) if from > to => {
            ("this range runs backwards".to_owned(), "put the smaller number first")
        }
        (Some(from), Some(to)) if to.abs_diff(from) < limits::ITEMS as u64 => return Ok(from..=to),
        (Some(_), Some(_)) => (
            format!("this range holds more than {} numbers", limits::ITEMS),
            "use a formula, such as `d5000 + 10`",
        ),
        _ => (
            "the ends of this range must be written as whole numbers".to_owned(),
            "for `n` separate rolls write `rolls(n, 2d6)`; in a rule, `for i in 1..n { … }` takes any ends",
        ),
    };
    Err(Diagnostic::error(message).at(at).help(help))
}

pub(super) fn choice(condition: Expr, yes: Expr, no: Expr, at: &Span) -> Expr {
    Expr::new(ExprKind::If(Box::new(condition), Box::new(yes), Box::new(no)), at)
}

pub(super) fn both(left: Expr, right: Expr, at: &Span) -> Expr {
    choice(left, right, Expr::whole(0, at), at)
}

pub(super) fn named(local: LocalId, value: Expr, body: Expr, at: &Span) -> Expr {
    Expr::new(ExprKind::Let { local, value: Box::new(value), body: Box::new(body) }, at)
}

/// 1 for anything but 0.
pub(super) fn truth(expr: Expr) -> Expr {
    if expr.is_truth() {
        return expr;
    }
    let at = expr.at.clone();
    Expr::math(Math::NotEqual, [expr, Expr::whole(0, &at)], &at)
}

pub(super) fn negated(expr: Expr) -> Expr {
    let at = expr.at.clone();
    match expr.kind {
        ExprKind::Const(Value::Int(number)) => Expr::whole(-number, &at),
        _ => Expr::math(Math::Negate, [expr], &at),
    }
}
