//! Lists that are changed by index, in a track or a `let`. Each item is a track or a local of its own.

use quintain_dice::{Math, Op, PoolOp, Value};

use super::expression::{choice, named};
use super::pools::pool_op;
use super::sorts::Sort;
use super::statement::updated;
use super::{Holds, Resolved, Resolver};
use crate::program::{Expr, ExprKind, LocalId, Stmt, StmtKind, TrackId};
use crate::syntax::tree::{Form, Node};
use crate::{Diagnostic, Span, limits};

fn list_of(items: Vec<Expr>, at: &Span) -> Expr {
    Expr::new(ExprKind::Call(Op::List, items), at)
}

fn word(text: &str, at: &Span) -> Expr {
    Expr::new(ExprKind::Const(Value::Word(text.into())), at)
}

fn is_none(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Const(Value::Pool(_)))
}

fn as_words(list: Expr) -> Expr {
    if is_none(&list) { word("", &list.at) } else { list.packed() }.unpacked()
}

fn item(list: Expr, place: Expr, at: &Span) -> Expr {
    Expr::new(ExprKind::Call(Op::Item, vec![list, place]), at)
}

/// The place itself, but an error if it is not from 1 to `places`.
fn within(place: Expr, places: usize, at: &Span) -> Expr {
    item(list_of((1..=places as i64).map(|place| Expr::whole(place, at)).collect(), at), place, at)
}

fn set(item: &Expr, value: Expr, at: &Span) -> Stmt {
    let kind = match &item.kind {
        ExprKind::Track(who, id) => StmtKind::SetTrack(who.as_deref().cloned(), *id, value),
        ExprKind::Local(id) => StmtKind::SetLocal(*id, value),
        _ => unreachable!("an item is a track or a local"),
    };
    Stmt { kind, at: at.clone() }
}

pub(super) fn list_of_locals(items: &[LocalId], at: &Span) -> Expr {
    list_of(items.iter().map(|&id| Expr::new(ExprKind::Local(id), at)).collect(), at)
}

impl<'a> Resolver<'a> {
    pub(super) fn list_of_tracks(
        &mut self,
        who: Option<Expr>,
        items: &[TrackId],
        of_words: bool,
        at: &Span,
    ) -> Expr {
        let of = |who: Option<Expr>| {
            let track = |&id| Expr::new(ExprKind::Track(who.clone().map(Box::new), id), at);
            let list = list_of(items.iter().map(track).collect(), at);
            // Its spare places hold the empty word, which this leaves out.
            if of_words { list.packed().unpacked() } else { list }
        };
        match who {
            Some(who) if !matches!(who.kind, ExprKind::Me | ExprKind::Local(_)) => {
                let local = self.slot(Sort::Fighter);
                named(local, who, of(Some(Expr::new(ExprKind::Local(local), at))), at)
            }
            who => of(who),
        }
    }

    /// What one place starts as, when a list track starts as a list of unknown length.
    pub(super) fn portion(
        &mut self,
        list: &'a Node,
        place: usize,
        places: usize,
        of_words: bool,
    ) -> Resolved<Expr> {
        let list = self.number(list)?;
        if of_words {
            return Ok(self.item_or_zero(&as_words(list), place, places));
        } else if self.sort(&list) == Sort::Words {
            let error =
                Diagnostic::error("this is a list of words or rows, and the track must say so").at(&list.at);
            return Err(
                error.help("write it like `track prepared: list of spell = spells`, or `list of word`")
            );
        }
        let mut rolls = false;
        list.walk(&mut |part| match part.kind {
            ExprKind::Call(Op::Pool(op), _) => rolls |= op.is_fresh_roll(),
            ExprKind::Stat(_, id) => rolls |= self.program.stats[id].rolls_at_each_read(),
            _ => {}
        });
        if rolls {
            return Err(Diagnostic::error("a list in a track cannot start as one roll")
                .at(&list.at)
                .help("write a roll for each item, as in `[d6, d6, d6]`, or set the list in `on start`"));
        }
        Ok(self.item_or_zero(&list, place, places))
    }

    /// A shorter list is filled up with 0, and a longer one is an error.
    fn item_or_zero(&self, list: &Expr, place: usize, places: usize) -> Expr {
        let (at, size) = (&list.at, || pool_op(PoolOp::Size, vec![list.clone()], &list.at));
        let place_expr = || Expr::whole(place as i64, at);
        let is_there = Expr::math(Math::AtLeast, [size(), place_expr()], at);
        let index = if place == places { within(size(), places, at) } else { place_expr() };
        let nothing = if self.sort(list) == Sort::Words { word("", at) } else { Expr::whole(0, at) };
        choice(is_there, self.item_of(list.clone(), index, at), nothing, at)
    }

    /// A `let` of a list whose items are assigned to later.
    pub(super) fn declare_list(
        &mut self,
        name: &'a Span,
        value: &'a Node,
        before: &mut Vec<Stmt>,
    ) -> Resolved<Option<StmtKind>> {
        let is_indexed =
            self.module.is_some_and(|module| module.file.indexed.iter().any(|it| it == name.text()));
        let Some(items) =
            value.written_items().filter(|it| is_indexed && (1..=limits::PLACES).contains(&it.len()))
        else {
            return Ok(None);
        };
        let mut locals = Vec::new();
        for node in items {
            let value = self.expr(node)?;
            locals.push(self.slot(self.sort(&value)));
            before.push(Stmt { kind: StmtKind::Let(locals[locals.len() - 1], value), at: node.at.clone() });
        }
        self.bind_as(name, Holds::Items(locals))?;
        Ok(before.pop().map(|last| last.kind))
    }

    fn is_word_track(&self, list: &Node) -> bool {
        match &*list.form {
            Form::Field(_, name) => self.program.names.word_tracks.contains(name.text()),
            _ => self.local(list.text()).is_none() && self.program.names.word_tracks.contains(list.text()),
        }
    }

    /// `take item from list`, if that is a track of words or rows. The later items move up.
    pub(super) fn take_from_list(
        &mut self,
        (taken, list): (&'a Node, &'a Node),
        at: &Span,
        before: &mut Vec<Stmt>,
    ) -> Resolved<Option<StmtKind>> {
        let items = if self.is_word_track(list) { self.changeable_items(list, before)? } else { None };
        let Some(items) = items else { return Ok(None) };
        let taken = self.expr(taken)?;
        self.require(&taken, Sort::Word)?;
        let (taken, found) = (self.hold(taken, before), self.slot(Sort::Number));
        let step = |kind| Stmt { kind, at: at.clone() };
        before.push(step(StmtKind::Let(found, Expr::whole(0, at))));
        for (item, next) in items.iter().zip(items[1..].iter().cloned().chain([word("", at)])) {
            let is_it = Expr::math(Math::Equal, [item.clone(), taken.clone()], at);
            let moves = choice(Expr::new(ExprKind::Local(found), at), Expr::whole(1, at), is_it, at);
            let moved = vec![step(StmtKind::SetLocal(found, Expr::whole(1, at))), set(item, next, at)];
            before.push(step(StmtKind::If(moves, moved, Vec::new())));
        }
        Ok(before.pop().map(|last| last.kind))
    }

    /// The items of `list`, if it is one that can be changed.
    fn changeable_items(&mut self, list: &'a Node, before: &mut Vec<Stmt>) -> Resolved<Option<Vec<Expr>>> {
        let lists = &self.program.names.lists;
        let is_list = match (&*list.form, self.local(list.text())) {
            (Form::Name, Some(local)) => matches!(local.holds, Holds::Items(_)),
            (Form::Name, None) => lists.contains_key(list.text()),
            (Form::Field(_, name), _) => lists.contains_key(name.text()),
            _ => false,
        };
        let Some(mut read) = is_list.then(|| self.expr(list)).transpose()? else { return Ok(None) };
        if let ExprKind::Let { local, value, body } = read.kind {
            before.push(Stmt { kind: StmtKind::Let(local, *value), at: list.at.clone() });
            read = *body;
        }
        while let ExprKind::Call(Op::Pool(PoolOp::Pack | PoolOp::Unpack), mut inner) = read.kind {
            read = inner.remove(0);
        }
        Ok(if let ExprKind::Call(Op::List, items) = read.kind { Some(items) } else { None })
    }

    /// `list[index] = value` or `list = value`, if `target` is one of those.
    pub(super) fn assign_to_list(
        &mut self,
        (target, math, value): (&'a Node, Option<Math>, &'a Node),
        at: &Span,
        before: &mut Vec<Stmt>,
    ) -> Resolved<Option<StmtKind>> {
        let (list, index) = match &*target.form {
            Form::Item(list, index) => (list, Some(index)),
            _ => (target, None),
        };
        let Some(items) = self.changeable_items(list, before)? else {
            return index.map_or(Ok(None), |_| {
                self.expr(list)?;
                Err(Diagnostic::error(format!("the items of `{}` cannot be changed", list.text()))
                    .at(&list.at)
                    .help("declare `track slots: list = [4, 3, 2]`, or write the list out in a `let`"))
            });
        };
        let place = index.map(|index| self.place_among(index, items.len(), before)).transpose()?;
        let value = match (self.expr(value)?, self.is_word_track(list), index) {
            (value, true, None) => as_words(value),
            (value, true, _) if is_none(&value) => word("none", &value.at),
            (value, ..) => value,
        };
        let value = self.hold(value, before);
        for (number, item) in (1..).zip(&items) {
            let change = || set(item, updated(item.clone(), math, value.clone(), at), at);
            before.push(match &place {
                Some(Expr { kind: ExprKind::Const(_), .. })
                    if index.and_then(Node::whole_number) != Some(number) =>
                {
                    continue;
                }
                Some(Expr { kind: ExprKind::Const(_), .. }) => change(),
                Some(place) => {
                    let test = Expr::math(Math::Equal, [place.clone(), Expr::whole(number, at)], at);
                    Stmt { kind: StmtKind::If(test, vec![change()], Vec::new()), at: at.clone() }
                }
                None if math.is_some() => {
                    let help = format!("say which item, as in `{}[1]`", list.text());
                    return Err(Diagnostic::error("a whole list can only be set, with `=`")
                        .at(at)
                        .help(help));
                }
                None if matches!(value.kind, ExprKind::Const(_)) => change(),
                None => set(item, self.item_or_zero(&value, number as usize, items.len()), at),
            });
        }
        Ok(before.pop().map(|last| last.kind))
    }

    fn place_among(&mut self, index: &'a Node, places: usize, before: &mut Vec<Stmt>) -> Resolved<Expr> {
        match index.whole_number() {
            Some(place) if (1..=places as i64).contains(&place) => Ok(Expr::whole(place, &index.at)),
            Some(place) => Err(Diagnostic::error(format!("a list of {places} has no item {place}"))
                .at(&index.at)
                .help("items are counted from 1")),
            None => self.number(index).map(|place| self.hold(within(place, places, &index.at), before)),
        }
    }
}
