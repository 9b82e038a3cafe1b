//! Giving, taking and asking about conditions.

use std::sync::Arc;

use super::cards::misplaced_deck;
use super::{Resolved, Resolver};
use crate::program::{Expr, StmtKind};
use crate::syntax::tree::{Form, Node};
use crate::{Diagnostic, Span, suggestion};

impl<'a> Resolver<'a> {
    fn check_condition(&self, at: &Span) -> Resolved<()> {
        let (name, conditions) = (at.text(), &self.program.names.conditions);
        if conditions.contains(name) {
            return Ok(());
        }
        let help = suggestion(name, conditions.iter().map(String::as_str))
            .unwrap_or_else(|| format!("declare `condition {name}`; to compare two values, write `==`"));
        Err(Diagnostic::error(format!("there is no condition called `{name}`")).at(at).help(help))
    }

    pub(super) fn has_condition(&mut self, who: &'a Node, condition: &Span, at: &Span) -> Resolved<Expr> {
        self.check_condition(condition)?;
        self.field(who, condition, at).map(super::expression::truth)
    }

    pub(super) fn give_condition(
        &mut self,
        who: &'a Node,
        condition: &Span,
        rounds: Option<&'a Node>,
        at: &Span,
    ) -> Resolved<StmtKind> {
        let mut arguments = vec![self.fighter(who)?];
        arguments.extend(rounds.map(|rounds| self.number(rounds)).transpose()?);
        self.check_condition(condition)?;
        let part = if rounds.is_some() { "give_for" } else { "give" };
        Ok(StmtKind::Do(self.hidden_call(condition.text(), part, arguments, at)))
    }

    pub(super) fn take_condition(
        &mut self,
        condition: &Span,
        who: &'a Node,
        at: &Span,
    ) -> Resolved<StmtKind> {
        let who = self.fighter(who)?;
        self.check_condition(condition)?;
        Ok(StmtKind::Do(self.hidden_call(condition.text(), "take", vec![who], at)))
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
