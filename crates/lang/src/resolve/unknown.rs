//! What to say of a name that stands for nothing.

use quintain_dice::{FUNCTIONS, Math, function};

use super::calls::{FIGHT_FUNCTIONS, FUNCTION_NAMES};
use super::groups::{CROWDS, misplaced_group};
use super::names::FIGHT_NAMES;
use super::{Place, Resolver};
use crate::diagnostic::alternatives;
use crate::library::Listing;
use crate::program::StatKind;
use crate::syntax::tree::{Form, Node};
use crate::{Diagnostic, Module, Span, suggestion};

impl Resolver<'_> {
    fn known_names(&self) -> impl Iterator<Item = &str> + Clone {
        let names = &self.program.names;
        let of_fights = FIGHT_NAMES.into_iter().chain(CROWDS).filter(|_| self.place != Place::Closed);
        (self.scope.iter().map(|local| local.name))
            .chain(names.fields.keys().chain(names.values.keys()).map(String::as_str))
            .chain(of_fights)
            .chain(["true", "false", "none"])
    }

    pub(super) fn unknown_name(&self, at: &Span) -> Diagnostic {
        let name = at.text();
        if CROWDS.contains(&name) && self.place != Place::Closed {
            return misplaced_group(at);
        }
        let fallback = || match self.place {
            _ if name == "d" => "a die needs its number of sides, as in `d6`".to_owned(),
            Place::Closed if self.program.values.is_empty() => {
                format!("name it first: `let {name} = 2d6; …`")
            }
            Place::Closed => {
                format!(
                    "the names here are {}",
                    alternatives(self.program.values.iter().take(30).map(String::as_str))
                )
            }
            _ if self.program.names.spellings.as_ref().is_some_and(|it| it.contains_key(name)) => {
                format!("a row or a word goes in quotes: `\"{name}\"`")
            }
            Place::Scenario(_) => format!("give it under `[values]`, or if it is a word write `'{name}'`"),
            _ => format!(
                "declare it with `stat {name} = 0` or `track {name} = 0`, or name it with `let` first"
            ),
        };
        let help = (self.as_call(name, "…"))
            .or_else(|| self.as_word(name))
            .or_else(|| self.as_dice(name))
            .or_else(|| self.as_hyphenated(at))
            .or_else(|| self.in_library(name, Module::fields))
            .or_else(|| suggestion(name, self.known_names()))
            .or_else(|| {
                matches!(name, "self" | "this" | "my").then(|| "the acting fighter is `me`".to_owned())
            })
            .unwrap_or_else(fallback);
        advised(Diagnostic::error(format!("nothing here is called `{name}`")).at(at), help)
    }

    /// Other rollers' `4d6-L` and `2d6[fire]`, which read here as dice and a name that stands for nothing.
    pub(super) fn foreign_suffix(&self, node: &Node) -> Option<Diagnostic> {
        let (Form::Binary(Math::Subtract, dice, name) | Form::Item(dice, name)) = &*node.form else {
            return None;
        };
        let is_unknown =
            || matches!(*name.form, Form::Name) && !self.known_names().any(|it| it == name.text());
        let is_rolled = matches!(*dice.form, Form::Dice(..) | Form::Modified(..) | Form::Const(_));
        let (purpose, modifier) = match (&*node.form, name.text()) {
            _ if !(is_rolled && is_unknown()) => return None,
            (Form::Item(..), _) => ("if it is a label", ""),
            (_, "L") => ("to drop the lowest", "dl1"),
            (_, "H") => ("to drop the highest", "dh1"),
            _ => return None,
        };
        let error = Diagnostic::error(format!("nothing here is called `{}`", name.text()));
        Some(error.at(&node.at).fix(purpose, format!("{}{modifier}", dice.text())))
    }

    pub(super) fn unknown_field(&self, owner: &Node, at: &Span) -> Diagnostic {
        let name = at.text();
        let help = (self.as_call(name, owner.text()))
            .or_else(|| self.as_hyphenated(at))
            .or_else(|| self.in_library(name, Module::fields))
            .or_else(|| {
                suggestion(
                    name,
                    self.program
                        .names
                        .fields
                        .keys()
                        .chain(self.program.names.row_fields.keys())
                        .map(String::as_str),
                )
            })
            .unwrap_or_else(|| {
                format!("declare it in a rule file, with `stat {name} = 0` or `track {name} = 0`")
            });
        advised(Diagnostic::error(format!("fighters have no stat or track called `{name}`")).at(at), help)
    }

    pub(super) fn unknown_rule(&self, at: &Span) -> Diagnostic {
        let name = at.text();
        let rules = self.program.names.rules.keys().map(String::as_str);
        let functions = FUNCTIONS.iter().map(|function| function.name).chain(FUNCTION_NAMES);
        let of_fights = FIGHT_FUNCTIONS.into_iter().filter(|_| self.place != Place::Closed);
        let help = match name.to_lowercase().as_str() {
            "previous" => {
                Some("`previous` is the rule being replaced, so it belongs in a `replace rule`".to_owned())
            }
            "hurt" | "heal" if self.place != Place::Closed && name.starts_with('h') => {
                Some(format!("`{name}` needs a health module: add `health = \"hit-points\"` under `[rules]`"))
            }
            "if" => Some("write `if test then a else b`".to_owned()),
            "int" | "trunc" | "rounddown" => Some("to round down, write `floor(…)`".to_owned()),
            "roundup" | "ceiling" => Some("to round up, write `ceil(…)`".to_owned()),
            "pow" | "power" => Some("for a power, write `a ^ b`".to_owned()),
            "log" | "log10" | "log2" => {
                Some("write `ln(x)`, or `ln(x) / ln(10)` for another base".to_owned())
            }
            "len" | "size" | "countif" => Some("write `count(5d10)` or `count(5d10 >= 8)`".to_owned()),
            "median" | "middle" => Some("for the middle die, write `nth_highest(3d20, 2)`".to_owned()),
            "mean" | "average" | "avg" => {
                Some("write `sum(3d6) / 3`; the mean of a roll is always shown".to_owned())
            }
            "sort" | "sorted" => Some("`faces(3d6)` lists the faces, highest first".to_owned()),
            "rand" | "randbetween" | "roll" => Some("write the dice themselves, as in `d20`".to_owned()),
            _ if self.program.names.events.contains_key(name) => {
                Some(format!("it is an event: `emit {name}(…)`"))
            }
            _ if self.known_names().any(|known| known == name) => {
                Some(format!("`{name}` takes no brackets; write `{name} * (…)` or `who.{name}`"))
            }
            _ => self.as_dice(name).or_else(|| self.in_library(name, Module::rules)),
        };
        let help = help.or_else(|| suggestion(name, rules.chain(functions).chain(of_fights)));
        let (message, fallback) = match self.place {
            Place::Closed => (
                format!("there is no function called `{name}`"),
                "docs/dice.md lists the functions".to_owned(),
            ),
            _ => (
                format!("no loaded module has a rule called `{name}`"),
                format!("write a `rule {name}`, or `use` a module that has it"),
            ),
        };
        advised(Diagnostic::error(message).at(at), help.unwrap_or(fallback))
    }

    fn as_call(&self, name: &str, argument: &str) -> Option<String> {
        let is_function = FUNCTION_NAMES.contains(&name) || FIGHT_FUNCTIONS.contains(&name);
        let arguments = match self.program.names.rules.get(name) {
            Some(rule) if rule.parameters.len() != 1 || argument == "…" => {
                let means_me =
                    |name: &str| name == "who" && self.place != Place::Round && self.local(name).is_none();
                let names =
                    rule.parameters.iter().map(|name| if means_me(name) { "me" } else { name.as_str() });
                names.collect::<Vec<_>>().join(", ")
            }
            None if !is_function && function(name).is_none() => return None,
            _ => argument.to_owned(),
        };
        Some(format!("it is called with brackets: `{name}({arguments})`"))
    }

    fn as_word(&self, name: &str) -> Option<String> {
        let has_word =
            |kind: &StatKind| matches!(kind, StatKind::Word(words) if words.iter().any(|it| it == name));
        let is_word = self.program.stats.iter().any(|stat| has_word(&stat.kind));
        is_word.then(|| format!("a word goes in quotes: `\"{name}\"`"))
    }

    /// `leveld6`, `nd(sides)` or `dsides`.
    fn as_dice(&self, name: &str) -> Option<String> {
        let is_known = |part: &str| self.known_names().any(|known| known == part);
        let (count, sides) = name.rsplit_once('d').filter(|(count, _)| is_known(count)).unzip();
        match (count, sides.filter(|sides| sides.bytes().all(|byte| byte.is_ascii_digit()))) {
            (Some(count), Some(sides)) => Some(format!("for that many dice, write `({count})d{sides}`")),
            _ => name
                .strip_prefix('d')
                .filter(|it| is_known(it))
                .map(|sides| format!("for a die, write `d({sides})`")),
        }
    }

    fn as_hyphenated(&self, at: &Span) -> Option<String> {
        let written =
            at.source.text[at.range.start..].split(|c: char| !c.is_alphanumeric() && c != '-').next()?;
        let joined = written.replace('-', "_");
        let is_known = joined != written && self.known_names().any(|known| known == joined);
        is_known.then(|| format!("`-` means minus; did you mean `{joined}`?"))
    }

    fn in_library(&self, name: &str, listing: Listing) -> Option<String> {
        let modules = self.library?.suppliers(name, listing);
        let first = modules.first()?;
        Some(format!(
            "`{name}` comes from {}: add it under `[rules]`, or write `use {first}` in this file",
            alternatives(modules.iter().copied())
        ))
    }
}

/// A name that is offered can be put in by an editor.
fn advised(error: Diagnostic, help: String) -> Diagnostic {
    match help.strip_prefix("did you mean `").and_then(|rest| rest.strip_suffix("`?")).map(str::to_owned) {
        Some(name) => error.help_with(help, name),
        None => error.help(help),
    }
}
