//! Groups of fighters, and the functions that sum up or pick from a group or a comprehension.

use quintain_dice::{Math, PoolOp, Value};

use super::calls::{check_arguments, extreme};
use super::expression::{both, truth};
use super::parties::Party;
use super::pools::pool_op;
use super::sorts::Sort;
use super::{Holds, Place, Resolved, Resolver};
use crate::program::{Each, Expr, ExprKind, Fold, Group};
use crate::syntax::tree::{Form, Loop, Node};
use crate::{Diagnostic, Span};

/// The groups that are a name, and those that are a call.
pub(super) const CROWDS: [&str; 3] = ["everyone", "side_a", "side_b"];
pub(super) const PARTIES: [&str; 3] = ["allies", "enemies", "fallen"];

pub(super) const FOLDS: [&str; 10] =
    ["sum", "min", "max", "count", "any", "all", "first", "random", "with_lowest", "with_highest"];

pub(super) fn misplaced_group(at: &Span) -> Diagnostic {
    let group = at.text();
    Diagnostic::error(format!("`{group}` is a group of fighters, but one value is needed here"))
        .at(at)
        .help(format!("write `first({group})`, `count({group})` or `sum(x.hp for x in {group})`"))
}

pub(super) fn refuse_even_if_down(head: &Loop) -> Resolved<()> {
    if !head.even_if_down {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{}` is not a group of those who stand", head.source.text()))
        .at(&head.source.at)
        .help("remove `even if down`"))
}

impl<'a> Resolver<'a> {
    /// The group that `node` is, if it is one.
    pub(super) fn group(&mut self, node: &'a Node) -> Resolved<Option<Party>> {
        let node = node.bare();
        let name = node.text();
        if let Some(Holds::Fighters(party)) = self.local(name).map(|local| &local.holds) {
            return Ok(Some(party.clone()));
        }
        let group = match &*node.form {
            _ if self.place == Place::Closed => return Ok(None),
            Form::Name if self.local(name).is_some() || self.is_users_name(name) => return Ok(None),
            Form::Name if name == "everyone" => Group::Everyone,
            Form::Name if name == "side_a" => Group::SideA,
            Form::Name if name == "side_b" => Group::SideB,
            Form::Call(call)
                if PARTIES.contains(&call.name.text()) && self.callee(call.name.text()).is_none() =>
            {
                check_arguments(call, 1..=1, || "me".to_owned())?;
                let who = self.fighter(&call.arguments[0])?;
                match call.name.text() {
                    "allies" => Group::Allies(who),
                    "enemies" => Group::Enemies(who),
                    _ => Group::Fallen(who),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Party { group, mark: None }))
    }

    /// The group that `node` is, or the list of words or rows. With `has_fields`, it can be no pool.
    fn group_or_words(&mut self, node: &'a Node, has_fields: bool) -> Resolved<Option<Party>> {
        let is_word = |item: &Node| matches!(*item.form, Form::Const(Value::Word(_)));
        let is_written =
            node.bare().written_items().is_some_and(|it| !it.is_empty() && it.iter().all(is_word));
        let is_named = matches!(*node.bare().form, Form::Name | Form::Field(..));
        let group = self.group(node)?;
        if group.is_some() || self.place == Place::Closed || !(is_written || is_named || has_fields) {
            return Ok(group);
        }
        // Anything else is resolved again as a pool, which tells its mistakes.
        let (faults, list) = (self.faults.len(), self.expr(node)?);
        let is_unknown = self.faults.len() == faults && self.sort(&list) == Sort::Unknown;
        let is_passed = is_unknown && has_fields && !self.program.names.kinds.is_empty();
        self.faults.truncate(faults);
        Ok((is_written || is_passed || self.sort(&list) == Sort::Words)
            .then_some(Party { group: Group::Words(list), mark: None }))
    }

    /// Binds the loop's item, which stays in sight.
    pub(super) fn members(&mut self, party: Party, head: &'a Loop) -> Resolved<Each> {
        let group = match party.group {
            group @ (Group::Fallen(_) | Group::Words(_)) => refuse_even_if_down(head).map(|()| group)?,
            group @ Group::EvenIfDown(_) => group,
            group if head.even_if_down => Group::EvenIfDown(Box::new(group)),
            group => group,
        };
        let sort = if matches!(group, Group::Words(_)) { Sort::Word } else { Sort::Fighter };
        let local = self.bind(&head.name, sort, true)?;
        Ok(Party { group, ..party }.each(local, self.filter(head)?, &head.source.at))
    }

    pub(super) fn filter(&mut self, head: &'a Loop) -> Resolved<Option<Expr>> {
        head.filter.as_ref().map(|filter| self.number(filter)).transpose()
    }

    /// A fold that has neither a value nor a filter.
    pub(super) fn over_all(&mut self, fold: Fold, party: Party, at: &Span) -> Expr {
        over(fold, party.each(self.slot(Sort::Fighter), None, at), Expr::whole(1, at), at)
    }

    /// One of [`FOLDS`], if its argument is a group or a comprehension.
    pub(super) fn fold(&mut self, name: &Span, argument: &'a Node, at: &Span) -> Resolved<Option<Expr>> {
        if let Form::Comprehension(value, head) = &*argument.bare().form {
            return match self.group_or_words(
                &head.source,
                [value].into_iter().chain(&head.filter).any(|it| reads_field(it, head)),
            )? {
                Some(group) => {
                    self.scoped(|this| this.fold_fighters(name.text(), value, group, head, at)).map(Some)
                }
                None => self.fold_dice(name.text(), value, head, at),
            };
        }
        let picks = matches!(name.text(), "first" | "random");
        let Some(group) = (if picks { self.group_or_words(argument, false) } else { self.group(argument) })?
        else {
            return Ok(None);
        };
        let fold = match name.text() {
            "count" => Fold::Sum,
            "any" => Fold::Any,
            "first" => Fold::First,
            "random" => Fold::Random,
            name => {
                return Err(Diagnostic::error(format!(
                    "`{name}` needs something to work out for each fighter"
                ))
                .at(&argument.at)
                .help(format!("write, say, `{name}(x.hp for x in {})`", argument.text())));
            }
        };
        Ok(Some(self.over_all(fold, group, at)))
    }

    fn fold_fighters(
        &mut self,
        name: &str,
        value: &'a Node,
        group: Party,
        head: &'a Loop,
        at: &Span,
    ) -> Resolved<Expr> {
        let mut each = self.members(group, head)?;
        let fold = match name {
            "sum" | "count" => Fold::Sum,
            "min" => Fold::Min,
            "max" => Fold::Max,
            "with_lowest" => Fold::WithLowest,
            "with_highest" => Fold::WithHighest,
            "first" => Fold::First,
            "random" => Fold::Random,
            _ => Fold::Any,
        };
        if !matches!(name, "count" | "any" | "all" | "first" | "random") {
            return Ok(over(fold, each, self.number(value)?, at));
        }
        // For these five, a value other than the fighter is one more test to pass.
        if !is_item(value, head) || name == "all" {
            let test = self.number(value)?;
            if matches!(fold, Fold::First | Fold::Random) && !test.is_truth() {
                let (item, source, value) = (head.name.text(), head.source.text(), value.text());
                return Err(Diagnostic::error(format!("`{name}` gives a fighter, not a value"))
                    .at(&test.at)
                    .help(format!(
                        "to pick by a test, write `{name}({item} for {item} in {source} if {value})`"
                    )));
            }
            let test = if name == "all" { Expr::math(Math::Not, [test], at) } else { test };
            each.filter = Some(match each.filter.take() {
                Some(filter) => both(filter, truth(test), at),
                None => test,
            });
        }
        let folded = over(fold, each, Expr::whole(1, at), at);
        Ok(if name == "all" { Expr::math(Math::Not, [folded], at) } else { folded })
    }

    fn fold_dice(
        &mut self,
        name: &str,
        value: &'a Node,
        head: &'a Loop,
        at: &Span,
    ) -> Resolved<Option<Expr>> {
        let score: fn(Expr) -> Expr = match name {
            "sum" | "min" | "max" => |score| score,
            "count" | "any" if is_item(value, head) => |score| Expr::whole(1, &score.at),
            "count" | "any" => truth,
            "all" => |score| Expr::math(Math::Not, [score.clone()], &score.at),
            _ => return Ok(None),
        };
        let pool = self.rescored(value, head, score, at)?;
        let total = |pool| pool_op(PoolOp::Sum, vec![pool], at);
        Ok(Some(match name {
            "min" | "max" => extreme(name == "max", pool, at),
            "any" => truth(total(pool)),
            "all" => Expr::math(Math::Not, [total(pool)], at),
            _ => total(pool),
        }))
    }
}

fn over(fold: Fold, each: Each, value: Expr, at: &Span) -> Expr {
    Expr::new(ExprKind::Over { fold, each: Box::new(each), value: Box::new(value) }, at)
}

fn reads_field(node: &Node, head: &Loop) -> bool {
    matches!(&*node.form, Form::Field(owner, _) if is_item(owner, head))
        || node.form.children().into_iter().any(|child| reads_field(child, head))
}

fn is_item(value: &Node, head: &Loop) -> bool {
    value.bare().text() == head.name.text()
}
