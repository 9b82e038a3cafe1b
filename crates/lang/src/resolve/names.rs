//! Bare names and fields.

use quintain_dice::Value;

use super::cards::misplaced_deck;
use super::groups::{CROWDS, misplaced_group};
use super::lists::list_of_locals;
use super::parties::Party;
use super::sorts::Sort;
use super::{Holds, Place, Resolved, Resolver};
use crate::library::Listing;
use crate::program::names::Field;
use crate::program::{Expr, ExprKind, Fold, Group, Owner};
use crate::syntax::tree::Node;
use crate::{Diagnostic, Module, Purpose, Span};

/// The language's own names for what is going on in a fight.
pub(super) const FIGHT_NAMES: [&str; 6] = ["me", "nobody", "enemy", "round", "step", "encounter"];

fn is_built_in_name(name: &str) -> bool {
    name == "none" || FIGHT_NAMES.contains(&name) || CROWDS.contains(&name)
}

impl<'a> Resolver<'a> {
    pub(super) fn name(&mut self, at: &Span) -> Resolved<Expr> {
        let name = at.text();
        if let Some(local) = self.local(name) {
            return match &local.holds {
                Holds::Value => Ok(Expr::new(ExprKind::Local(local.id), at)),
                Holds::Items(items) => Ok(list_of_locals(items, at)),
                Holds::Fighters(_) => Err(misplaced_group(at)),
            };
        } else if !self.is_users_name(name) {
            return self.built_in_name(at);
        }
        let names = &self.program.names;
        // A scenario's own values come first in its formulas, whatever its modules may come to declare.
        let value = names.values.get(name);
        match names.fields.get(name).filter(|_| value.is_none() || self.module.is_some()) {
            Some(&field) => {
                let who = self.implied_owner(field, at)?;
                self.read(who, field, at)
            }
            None => {
                self.values_read.extend(value);
                value.map(|&id| Expr::new(ExprKind::Value(id), at)).ok_or_else(|| self.unknown_name(at))
            }
        }
    }

    /// Whether a module or the scenario gives `name` a meaning here.
    pub(super) fn is_users_name(&self, name: &str) -> bool {
        let names = &self.program.names;
        (names.fields.contains_key(name) || names.values.contains_key(name))
            && name != "me"
            && !(is_built_in_name(name) && self.keeps_built_in(name, Module::fields))
    }

    /// A user's name hides one of the language's, but not from the built-in modules, which rely on it.
    pub(super) fn keeps_built_in(&self, name: &str, listing: Listing) -> bool {
        self.library.zip(self.module).is_some_and(|(library, module)| {
            library.holds(module) && library.suppliers(name, listing).is_empty()
        })
    }

    fn character(&self, name: &str) -> Option<ExprKind> {
        let place = self.characters.iter().position(|(known, _)| *known == name)?;
        Some(if place == 0 { ExprKind::Me } else { ExprKind::Squad(self.characters[place].1) })
    }

    fn built_in_name(&mut self, at: &Span) -> Resolved<Expr> {
        let kind = match at.text() {
            name if let Some(character) = self.character(name) => character,
            "none" => ExprKind::Const(Value::Pool([].into())),
            _ if self.place == Place::Closed => return Err(self.unknown_name(at)),
            "me" => return self.me(at),
            "nobody" => ExprKind::Nobody,
            "round" | "step" => ExprKind::Round,
            "encounter" => ExprKind::Encounter,
            "enemy" => {
                return self.me(at).map(|me| {
                    self.over_all(Fold::First, Party { group: Group::Enemies(me), mark: None }, at)
                });
            }
            _ => return Err(self.unknown_name(at)),
        };
        Ok(Expr::new(kind, at))
    }

    pub(super) fn me(&self, at: &Span) -> Resolved<Expr> {
        if self.place != Place::Round {
            return Ok(Expr::new(ExprKind::Me, at));
        }
        Err(Diagnostic::error("`on round` happens once for the whole fight, so it has no `me`")
            .at(at)
            .help("pick a fighter, as in `let attacker = first(side_a)`, or use `on round_start` for each"))
    }

    /// Whose stat or track a bare name is.
    pub(super) fn implied_owner(&self, field: Field, at: &Span) -> Resolved<Option<Expr>> {
        if let Field::Track(_, Owner::Fight) = field {
            return Ok(None);
        } else if self.place != Place::Rule {
            return self.me(at).map(Some);
        }
        let name = at.text();
        let mut fighters =
            self.scope.iter().filter(|it| matches!(self.sorts[it.id], Sort::Fighter | Sort::Unknown));
        let other =
            fighters.next().map_or(String::new(), |it| format!(", or `{}.{name}` for another", it.name));
        Err(Diagnostic::error(format!("this does not say whose `{name}` it means"))
            .at(at)
            .help(format!("write `me.{name}` for the fighter who is acting{other}")))
    }

    /// What `owner.name` stands for.
    pub(super) fn owned(&mut self, owner: &'a Node, name: &Span) -> Resolved<(Expr, Field)> {
        let who = self.owner(owner)?;
        let field = self.field_of_fighter(&who, owner, name)?;
        Ok((who, field))
    }

    fn owner(&mut self, owner: &'a Node) -> Resolved<Expr> {
        match self.character(owner.text()).filter(|_| self.local(owner.text()).is_none()) {
            Some(character) => Ok(Expr::new(character, &owner.at)),
            None => self.expr(owner),
        }
    }

    fn field_of_fighter(&self, who: &Expr, owner: &Node, name: &Span) -> Resolved<Field> {
        self.require(who, Sort::Fighter)?;
        let text = name.text();
        match self.program.names.fields.get(text) {
            Some(Field::Track(_, Owner::Fight)) => {
                Err(Diagnostic::error(format!("`{text}` belongs to the whole fight, not to a fighter"))
                    .at(name)
                    .help(format!("write just `{text}`")))
            }
            Some(&field) => Ok(field),
            None => Err(self.unknown_field(owner, name)),
        }
    }

    pub(super) fn field(&mut self, owner: &'a Node, name: &Span, at: &Span) -> Resolved<Expr> {
        // Outside a fight, a name with a dot is a column such as `rogue.hit_points`.
        if self.place == Place::Closed {
            return self.name(at);
        }
        let who = self.owner(owner)?;
        if let Some(of_row) = self.field_of_row(&who, name, at)? {
            return Ok(of_row);
        }
        let field = self.field_of_fighter(&who, owner, name)?;
        self.read(Some(who), field, at)
    }

    fn read(&mut self, who: Option<Expr>, field: Field, at: &Span) -> Resolved<Expr> {
        let name = at.text().rsplit('.').next().unwrap_or("").trim();
        if self.program.names.decks.contains(name) {
            return Err(misplaced_deck(at));
        } else if let Some(items) = self.program.names.lists.get(name) {
            return Ok(self.list_of_tracks(who, items, self.program.names.word_tracks.contains(name), at));
        }
        let kind = match (field, who.map(Box::new)) {
            (Field::Track(id, _), who) => ExprKind::Track(who, id),
            (Field::Stat(id), Some(who)) if self.program.lists_words(id) => {
                return Ok(Expr::new(ExprKind::Stat(who, id), at).unpacked());
            }
            (Field::Stat(id), Some(who)) => ExprKind::Stat(who, id),
            (Field::Measure(id), Some(who)) if self.place == Place::Scenario(Purpose::Reading) => {
                ExprKind::Measure(who, id)
            }
            _ => {
                return Err(Diagnostic::error(format!(
                    "`{}` is a measure, which rules only add to",
                    at.text()
                ))
                .at(at)
                .help("only metrics and records read measures; to act on a tally, keep it in a track"));
            }
        };
        Ok(Expr::new(kind, at))
    }
}
