//! Groups as values: named with `let`, or so many picked from another. A hidden track says who is in each.

use quintain_dice::Math;

use super::calls::check_arguments;
use super::expression::{both, truth};
use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::program::{
    Each, Expr, ExprKind, Fold, Formula, Group, LocalId, Owner, Stmt, StmtKind, Track, TrackId,
};
use crate::syntax::tree::{Call, Form, Node};
use crate::{Diagnostic, Span};

/// One of the language's groups, or those of it whom a track marks.
#[derive(Clone)]
pub(super) struct Party {
    pub group: Group,
    pub mark: Option<TrackId>,
}

/// So many of a group, each found by a fold.
pub(super) struct Pick {
    pub times: Expr,
    fold: Fold,
    pub each: Each,
    value: Box<Expr>,
}

pub(super) enum Fill {
    All(Each),
    /// `next` picks one who is not yet in it.
    Picked {
        times: Expr,
        next: Expr,
    },
}

/// Whether it is `random(3, group)`, `with_lowest(3, …)` or the like.
pub(super) fn is_pick(call: &Call) -> bool {
    call.arguments.len() == 2
        && matches!(call.name.text(), "first" | "random" | "with_lowest" | "with_highest")
}

fn marked(local: LocalId, mark: TrackId, at: &Span) -> Expr {
    Expr::new(ExprKind::Track(Some(Box::new(Expr::new(ExprKind::Local(local), at))), mark), at)
}

fn set_mark(who: Expr, mark: TrackId, is_in: bool) -> Vec<Stmt> {
    let at = who.at.clone();
    vec![Stmt { kind: StmtKind::SetTrack(Some(who), mark, Expr::whole(is_in.into(), &at)), at }]
}

impl Each {
    /// Leaves only those who also pass `test`, which is asked first.
    pub(super) fn narrowed(self, test: Expr) -> Self {
        let at = test.at.clone();
        let filter = Some(match self.filter {
            Some(filter) => both(test, truth(filter), &at),
            None => test,
        });
        Self { filter, ..self }
    }
}

impl Party {
    pub(super) fn admit(&self, who: Expr) -> Vec<Stmt> {
        self.mark.map_or_else(Vec::new, |mark| set_mark(who, mark, true))
    }

    pub(super) fn each(self, local: LocalId, filter: Option<Expr>, at: &Span) -> Each {
        let each = Each { local, group: self.group, filter };
        match self.mark {
            Some(mark) => each.narrowed(marked(local, mark, at)),
            None => each,
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn picks(&self, node: &Node) -> bool {
        matches!(&*node.bare().form, Form::Call(call) if is_pick(call) && self.callee(call.name.text()).is_none())
    }

    pub(super) fn pick(&mut self, call: &'a Call, at: &Span) -> Resolved<Pick> {
        check_arguments(call, 2..=2, || "3, enemies(me)".to_owned())?;
        let (times, folded) =
            (self.number(&call.arguments[0])?, self.fold(&call.name, &call.arguments[1], at)?);
        match folded.filter(|it| self.sort(it) == Sort::Fighter).map(|it| it.kind) {
            Some(ExprKind::Over { fold, each, value }) => Ok(Pick { times, fold, each: *each, value }),
            _ => Err(Diagnostic::error(format!("`{}` picks from a group of fighters", call.name.text()))
                .at(&call.arguments[1].at)
                .help(
                    "write it like `random(3, enemies(me))` or `with_lowest(2, x.hp for x in allies(me))`",
                )),
        }
    }

    /// If `node` is a group, marks those who are in it now, by steps that go onto `before`.
    pub(super) fn snapshot(&mut self, node: &'a Node, before: &mut Vec<Stmt>) -> Resolved<Option<Party>> {
        let Some((party, fill)) = self.marking(node, before)? else { return Ok(None) };
        let kind = match fill {
            Fill::All(each) => {
                let member = Expr::new(ExprKind::Local(each.local), &node.at);
                StmtKind::For(each, party.admit(member))
            }
            Fill::Picked { times, next } => StmtKind::Repeat {
                times: Some(times),
                condition: None,
                counter: None,
                body: party.admit(next),
            },
        };
        before.push(Stmt { kind, at: node.at.clone() });
        Ok(Some(party))
    }

    /// If `node` is a group: an empty one, cleared by a step that goes onto `before`, and how to fill it.
    pub(super) fn marking(
        &mut self,
        node: &'a Node,
        before: &mut Vec<Stmt>,
    ) -> Resolved<Option<(Party, Fill)>> {
        let (node, at) = (node.bare(), &node.at);
        let (each, pick) = match &*node.form {
            Form::Call(call) if self.picks(node) => {
                let Pick { times, fold, each, value } = self.pick(call, at)?;
                (each, Some((times, fold, value)))
            }
            Form::Comprehension(value, head) if value.text() == head.name.text() => {
                let Some(party) = self.group(&head.source)? else { return Ok(None) };
                (self.scoped(|this| this.members(party, head))?, None)
            }
            _ => {
                let Some(party) = self.group(node)? else { return Ok(None) };
                (party.each(self.slot(Sort::Fighter), None, at), None)
            }
        };
        let mark = self.program.names.declared_tracks + self.groups.len();
        let start = Formula { locals: 0, expr: Expr::whole(0, at) };
        self.groups.push(Track {
            name: format!("group__{}", self.groups.len() + 1),
            owner: Owner::Fighter,
            start,
        });
        let all = Group::EvenIfDown(Box::new(Group::Everyone));
        let group = if matches!(each.group, Group::Fallen(_) | Group::EvenIfDown(_)) {
            all.clone()
        } else {
            Group::Everyone
        };

        let (local, member) = (each.local, Expr::new(ExprKind::Local(each.local), at));
        let clear = StmtKind::For(Each { local, group: all, filter: None }, set_mark(member, mark, false));
        before.push(Stmt { kind: clear, at: at.clone() });
        let fill = match pick {
            None => Fill::All(each),
            Some((times, fold, value)) => {
                let each = Box::new(each.narrowed(Expr::math(Math::Not, [marked(local, mark, at)], at)));
                Fill::Picked { times, next: Expr::new(ExprKind::Over { fold, each, value }, at) }
            }
        };
        Ok(Some((Party { group, mark: Some(mark) }, fill)))
    }
}
