//! Giving, taking and asking about conditions.

use std::sync::Arc;

use quintain_dice::{Math, Value};

use super::cards::misplaced_deck;
use super::expression::{choice, named, truth};
use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::diagnostic::alternatives;
use crate::program::names::Field;
use crate::program::{Expr, ExprKind, StatKind, Stmt, StmtKind};
use crate::syntax::tree::{Form, Node};
use crate::{Diagnostic, Span, suggestion};

fn is(word: &Expr, name: &str) -> Expr {
    let name = Expr::new(ExprKind::Const(Value::Word(name.into())), &word.at);
    Expr::math(Math::Equal, [word.clone(), name], &word.at)
}

impl<'a> Resolver<'a> {
    /// The word that says which condition is meant, or `None` if it is named outright.
    fn condition_word(&mut self, condition: &'a Node) -> Resolved<Option<Expr>> {
        let (name, conditions) = (condition.text(), &self.program.names.conditions);
        let is_word = |stat: usize| matches!(self.program.stats[stat].kind, StatKind::Word(_));
        if conditions.contains(name) {
            return Ok(None);
        } else if !matches!(*condition.form, Form::Name)
            || self.local(name).is_some()
            || self.program.stat_named(name).is_some_and(is_word)
        {
            let word = self.expr(condition)?;
            return self.require(&word, Sort::Word).map(|()| Some(word));
        }
        let help = suggestion(name, conditions.iter().map(String::as_str))
            .unwrap_or_else(|| format!("declare `condition {name}`; to compare two values, write `==`"));
        Err(Diagnostic::error(format!("there is no condition called `{name}`")).at(&condition.at).help(help))
    }

    pub(super) fn has_condition(&mut self, who: &'a Node, condition: &'a Node, at: &Span) -> Resolved<Expr> {
        let Some(word) = self.condition_word(condition)? else {
            return self.field(who, &condition.at, at).map(truth);
        };
        let (who, locals) = (self.fighter(who)?, [Sort::Fighter, Sort::Word].map(|sort| self.slot(sort)));
        let [bearer, asked] = locals.map(|local| Expr::new(ExprKind::Local(local), at));
        let names = &self.program.names;
        let has = names.conditions.iter().filter_map(|name| {
            let &Field::Track(track, _) = names.fields.get(name)? else { return None };
            let has = Expr::new(ExprKind::Track(Some(bearer.clone().into()), track), at);
            Some(choice(is(&asked, name), has, Expr::whole(0, at), at))
        });
        let any = truth(Expr::joined(Math::Add, has.collect(), at));
        Ok(named(locals[0], who, named(locals[1], word, any, at), at))
    }

    pub(super) fn give_condition(
        &mut self,
        (who, condition, rounds): (&'a Node, &'a Node, Option<&'a Node>),
        at: &Span,
        before: &mut Vec<Stmt>,
    ) -> Resolved<StmtKind> {
        let mut arguments = vec![self.fighter(who)?];
        arguments.extend(rounds.map(|rounds| self.number(rounds)).transpose()?);
        self.change_condition(
            condition,
            if rounds.is_some() { "give_for" } else { "give" },
            arguments,
            at,
            before,
        )
    }

    pub(super) fn take_condition(
        &mut self,
        (condition, who): (&'a Node, &'a Node),
        at: &Span,
        before: &mut Vec<Stmt>,
    ) -> Resolved<StmtKind> {
        let who = self.fighter(who)?;
        self.change_condition(condition, "take", vec![who], at, before)
    }

    fn change_condition(
        &mut self,
        condition: &'a Node,
        part: &str,
        arguments: Vec<Expr>,
        at: &Span,
        before: &mut Vec<Stmt>,
    ) -> Resolved<StmtKind> {
        let Some(word) = self.condition_word(condition)? else {
            return Ok(StmtKind::Do(self.hidden_call(condition.text(), part, arguments, at)));
        };
        let arguments: Vec<_> = arguments.into_iter().map(|argument| self.hold(argument, before)).collect();
        let (word, conditions) = (self.hold(word, before), &self.program.names.conditions);
        let step = |kind| Stmt { kind, at: at.clone() };
        for name in conditions {
            let call = StmtKind::Do(self.hidden_call(name, part, arguments.clone(), at));
            before.push(step(StmtKind::If(is(&word, name), vec![step(call)], Vec::new())));
        }
        let known = || conditions.iter().map(String::as_str).chain(["none"]);
        let is_known = Expr::joined(Math::Add, known().chain([""]).map(|name| is(&word, name)).collect(), at);
        let error = Diagnostic::error(format!("`{}` is a word that names no condition", condition.text()));
        let help =
            format!("it must be {}; declare it with `: condition` to be told where", alternatives(known()));
        Ok(StmtKind::If(is_known, Vec::new(), vec![step(StmtKind::Fail(error.at(&condition.at).help(help)))]))
    }

    /// A deck or a condition is changed only by the rules that are written for it.
    pub(super) fn check_assignable(&self, target: &Node) -> Resolved<()> {
        let (who, name) = match &*target.form {
            Form::Field(who, name) => (who.text(), name.text()),
            Form::Name if self.local(target.text()).is_none() => ("me", target.text()),
            _ => return Ok(()),
        };
        let is_users = self.module.is_some_and(|module| Arc::ptr_eq(module.source(), &target.at.source));
        if self.is_deck_track(target) {
            Err(misplaced_deck(&target.at))
        } else if is_users && self.program.names.conditions.contains(name) {
            Err(Diagnostic::error(format!("`{name}` is a condition, which is given and taken"))
                .at(&target.at)
                .help(format!(
                    "write `give {who} {name}`, `give {who} {name} for 3 rounds` or `take {name} from {who}`"
                )))
        } else {
            Ok(())
        }
    }
}
