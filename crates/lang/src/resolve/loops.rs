//! Loops. `break` and `continue` set a local, on which the rest of the pass and the next one depend.

use quintain_dice::{Math, Op, PoolOp};

use super::expression::{both, truth};
use super::groups::refuse_even_if_down;
use super::parties::{Fill, Pick};
use super::pools::pool_op;
use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::program::{Expr, ExprKind, LocalId, Stmt, StmtKind};
use crate::syntax::tree::{Block, Form, Loop, Node};
use crate::{Diagnostic, Span, limits};

/// What that local holds.
#[derive(Clone, Copy)]
pub(super) enum Course {
    Going,
    Continued,
    Broken,
}

/// The ways out of one loop that have been met so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    course: Option<LocalId>,
    pub count: usize,
}

fn is(course: LocalId, test: Math, value: Course, at: &Span) -> Expr {
    Expr::math(test, [Expr::new(ExprKind::Local(course), at), Expr::whole(value as i64, at)], at)
}

fn only_if(test: Expr, block: Vec<Stmt>) -> Stmt {
    Stmt { at: test.at.clone(), kind: StmtKind::If(test, block, Vec::new()) }
}

fn filtered(filter: Option<Expr>, block: Vec<Stmt>) -> Vec<Stmt> {
    match filter {
        Some(filter) => vec![only_if(filter, block)],
        None => block,
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn leave(&mut self, how: Course, at: &Span) -> Resolved<StmtKind> {
        let Some(Exits { course, count }) = self.exits else {
            return Err(Diagnostic::error(format!("there is no loop around this `{}`", at.text()))
                .at(at)
                .help("`return` leaves a rule, and `end turn` the turn"));
        };
        // Each puts the rest of its block one level deeper.
        if count == limits::NESTING {
            let message = format!("this loop has more than {} ways out", limits::NESTING);
            return Err(Diagnostic::error(message).at(at).help("move part of it into a rule"));
        }
        let course = course.unwrap_or_else(|| self.slot(Sort::Number));
        self.exits = Some(Exits { course: Some(course), count: count + 1 });
        Ok(StmtKind::SetLocal(course, Expr::whole(how as i64, at)))
    }

    /// Makes what follows each of the `places` in a block depend on the pass not having been left there.
    pub(super) fn guard_after(&self, places: &[usize], block: &mut Vec<Stmt>) {
        let Some(course) = self.exits.and_then(|exits| exits.course) else { return };
        for &place in places.iter().rev() {
            let rest = block.split_off(place);
            if let Some(first) = rest.first() {
                block.push(only_if(is(course, Math::Equal, Course::Going, &first.at), rest));
            }
        }
    }

    /// A loop's body, and the test for another pass if it can be left early.
    fn pass(&mut self, body: &'a Block, before: &mut Vec<Stmt>) -> Resolved<(Vec<Stmt>, Option<Expr>)> {
        let outer = self.exits.replace(Exits::default());
        let mut block = self.block(body)?;
        let Some(course) = std::mem::replace(&mut self.exits, outer).and_then(|exits| exits.course) else {
            return Ok((block, None));
        };
        let at = &body[0].at;
        let going = || Expr::whole(Course::Going as i64, at);
        before.push(Stmt { kind: StmtKind::Let(course, going()), at: at.clone() });
        block.insert(0, Stmt { kind: StmtKind::SetLocal(course, going()), at: at.clone() });
        Ok((block, Some(is(course, Math::NotEqual, Course::Broken, at))))
    }

    pub(super) fn repeat(
        &mut self,
        times: Option<&'a Node>,
        condition: Option<&'a Node>,
        body: &'a Block,
        before: &mut Vec<Stmt>,
    ) -> Resolved<StmtKind> {
        let [times, condition] =
            [times, condition].map(|node| node.map(|node| self.number(node)).transpose());
        let (body, goes_on) = self.pass(body, before)?;
        let condition = match (goes_on, condition?) {
            (Some(goes_on), Some(condition)) => {
                let at = condition.at.clone();
                Some(both(goes_on, truth(condition), &at))
            }
            (goes_on, condition) => goes_on.or(condition),
        };
        Ok(StmtKind::Repeat { times: times?, condition, counter: None, body })
    }

    pub(super) fn for_each(
        &mut self,
        head: &'a Loop,
        body: &'a Block,
        before: &mut Vec<Stmt>,
    ) -> Resolved<StmtKind> {
        let source = &head.source;
        if let Some(group) = self.group(source)? {
            let each = self.members(group, head)?;
            return Ok(match self.pass(body, before)? {
                (body, Some(goes_on)) => StmtKind::For(each, vec![only_if(goes_on, body)]),
                (body, None) => StmtKind::For(each, body),
            });
        }
        refuse_even_if_down(head)?;
        let at = &head.source.at;
        if self.picks(source) {
            return self.for_picked(head, body, before);
        }
        let counter = self.slot(Sort::Number);
        let (times, item) = self.passes(&head.source, Expr::new(ExprKind::Local(counter), at), before)?;
        let local = self.bind(&head.name, self.sort(&item), true)?;
        let (filter, (block, condition)) = (self.filter(head)?, self.pass(body, before)?);
        let mut body = vec![Stmt { kind: StmtKind::Let(local, item), at: at.clone() }];
        body.extend(filtered(filter, block));
        Ok(StmtKind::Repeat { times: Some(times), condition, counter: Some(counter), body })
    }

    /// A loop over `random(3, group)` or the like, which picks each fighter as it comes to it.
    fn for_picked(&mut self, head: &'a Loop, body: &'a Block, before: &mut Vec<Stmt>) -> Resolved<StmtKind> {
        let at = &head.source.at;
        let (read, step) =
            (|local| Expr::new(ExprKind::Local(local), at), |kind| Stmt { kind, at: at.clone() });
        // The first so many need only be counted.
        if let Form::Call(call) = &*head.source.bare().form
            && call.name.text() == "first"
        {
            let (Pick { times, each, .. }, room) = (self.pick(call, at)?, self.slot(Sort::Number));
            before.push(step(StmtKind::Let(room, times)));
            let local = self.bind(&head.name, Sort::Fighter, true)?;
            let (filter, (block, goes_on)) = (self.filter(head)?, self.pass(body, before)?);
            let less = Expr::math(Math::Subtract, [read(room), Expr::whole(1, at)], at);
            let mut steps =
                vec![step(StmtKind::Let(local, read(each.local))), step(StmtKind::SetLocal(room, less))];
            steps.extend(filtered(goes_on, filtered(filter, block)));
            let has_room = || Expr::math(Math::AtLeast, [read(room), Expr::whole(1, at)], at);
            let all = step(StmtKind::For(each.narrowed(has_room()), steps));
            return Ok(StmtKind::If(has_room(), vec![all], Vec::new()));
        }
        let Some((party, Fill::Picked { times, next })) = self.marking(&head.source, before)? else {
            unreachable!("a pick is filled by picking")
        };
        let local = self.bind(&head.name, Sort::Fighter, true)?;
        let (filter, (block, condition)) = (self.filter(head)?, self.pass(body, before)?);
        let mut steps = party.admit(read(local));
        steps.extend(filtered(filter, block));
        let is_somebody = Expr::math(Math::NotEqual, [read(local), Expr::new(ExprKind::Nobody, at)], at);
        let body = vec![step(StmtKind::Let(local, next)), only_if(is_somebody, steps)];
        Ok(StmtKind::Repeat { times: Some(times), condition, counter: None, body })
    }

    /// How many passes a range, a list or a pool makes, and its item at a `pass`.
    fn passes(&mut self, source: &'a Node, pass: Expr, before: &mut Vec<Stmt>) -> Resolved<(Expr, Expr)> {
        let at = &source.at;
        Ok(match &*source.form {
            Form::Range(from, to) if from.whole_number() == Some(1) => (self.number(to)?, pass),
            Form::Range(from, to) => {
                let offset = Expr::math(Math::Subtract, [self.number(from)?, Expr::whole(1, at)], at);
                let offset = self.hold(offset, before);
                let times = Expr::math(Math::Subtract, [self.number(to)?, offset.clone()], at);
                (times, Expr::math(Math::Add, [offset, pass], at))
            }
            _ => {
                let list = self.pool(source)?;
                let written =
                    if let ExprKind::Call(Op::List, items) = &list.kind { Some(items.len()) } else { None };
                let list = self.hold(list, before);
                // The size of `[2d6, d8]` is its dice, but a loop goes item by item.
                let times = match written {
                    Some(count) => Expr::whole(count as i64, at),
                    None => pool_op(PoolOp::Size, vec![list.clone()], at),
                };
                (times, self.item_of(list, pass, at))
            }
        })
    }
}
