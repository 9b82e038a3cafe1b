//! `value in list`, and the same for a range, a pool or a group of fighters.

use quintain_dice::{Math, Op, PoolOp};

use super::expression::{both, named};
use super::pools::pool_op;
use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::Span;
use crate::program::{Expr, ExprKind, Fold};
use crate::syntax::tree::{Form, Node};

impl<'a> Resolver<'a> {
    pub(super) fn membership(&mut self, value: &'a Node, among: &'a Node, at: &Span) -> Resolved<Expr> {
        let sought = self.expr(value)?;
        let local = self.slot(self.sort(&sought));
        let it = || Expr::new(ExprKind::Local(local), &value.at);
        let test = if let Some(group) = self.group(among)? {
            self.require(&sought, Sort::Fighter)?;
            let member = self.slot(Sort::Fighter);
            let filter = Some(Expr::math(Math::Equal, [Expr::new(ExprKind::Local(member), at), it()], at));
            let (each, value) = (Box::new(group.each(member, filter, at)), Box::new(Expr::whole(1, at)));
            Expr::new(ExprKind::Over { fold: Fold::Any, each, value }, at)
        } else if let Form::Range(from, to) = &*among.bare().form {
            self.require(&sought, Sort::Number)?;
            let from = Expr::math(Math::AtLeast, [it(), self.number(from)?], at);
            both(from, Expr::math(Math::AtMost, [it(), self.number(to)?], at), at)
        } else {
            let list = self.pool(among)?;
            let is_plain =
                |item: &Expr| matches!(item.kind, ExprKind::Const(_)) || self.sort(item) == Sort::Fighter;
            let found = match list.kind {
                // Plain comparisons are quicker than a search, and also take fractions and fighters.
                ExprKind::Call(Op::List, items)
                    if items.iter().all(is_plain) || self.sort(&sought) == Sort::Fighter =>
                {
                    items.iter().try_for_each(|item| self.check_comparable(&sought, item))?;
                    let tests = items.into_iter().map(|item| Expr::math(Math::Equal, [it(), item], at));
                    Expr::joined(Math::Add, tests.collect(), at)
                }
                _ => pool_op(PoolOp::Count(Math::Equal), vec![list, it()], at),
            };
            Expr::math(Math::Greater, [found, Expr::whole(0, at)], at)
        };
        Ok(named(local, sought, test, at))
    }
}
