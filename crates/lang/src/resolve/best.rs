//! `best(…)`: a choice that is left to the engine. Every form comes down to picking a whole number or a fighter.

use quintain_dice::{Math, Op, PoolOp, Value};

use super::expression::{choice, named};
use super::groups::refuse_even_if_down;
use super::pools::pool_op;
use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::program::{
    Choice, Expr, ExprKind, Fold, Formula, LocalId, OptionNames, Program, StatId, StatKind,
};
use crate::syntax::tree::{Call, Form, Loop, Node};
use crate::{Diagnostic, Span};

fn picked(choice: Choice, at: &Span) -> Expr {
    Expr::new(ExprKind::Best(Box::new(choice)), at)
}

/// The place of one of some options, counting from 1.
fn place_among(local: LocalId, names: Vec<String>, at: &Span) -> Expr {
    let [low, high] = [1, names.len() as i64].map(|end| Expr::whole(end, at));
    picked(Choice { local, low, high, filter: None, names: OptionNames::Written(names) }, at)
}

/// Works out only the option at the place in `local`, halving them at each test.
fn at_place(local: LocalId, first: i64, mut options: Vec<Expr>, at: &Span) -> Expr {
    if options.len() == 1 {
        return options.remove(0);
    }
    let later = options.split_off(options.len() / 2);
    let middle = first + options.len() as i64;
    let is_early =
        Expr::math(Math::Less, [Expr::new(ExprKind::Local(local), at), Expr::whole(middle, at)], at);
    choice(is_early, at_place(local, first, options, at), at_place(local, middle, later, at), at)
}

fn one_of(local: LocalId, options: Vec<Expr>, names: Vec<String>, at: &Span) -> Expr {
    named(local, place_among(local, names, at), at_place(local, 1, options, at), at)
}

impl<'a> Resolver<'a> {
    pub(super) fn best(&mut self, call: &'a Call, at: &Span) -> Resolved<Expr> {
        if call.arguments.is_empty() {
            return Err(Diagnostic::error("`best` has nothing to choose from")
                .at(at)
                .help("list the options, as in `best(true, false)`, `best(0..3)` or `best(enemies(me))`"));
        }
        self.me(&call.name).map_err(|_| {
            Diagnostic::error("nobody is acting in `on round`, so there is nobody to choose")
                .at(at)
                .help("put it inside `as first(side_a) { … }`, or make it the formula of a stat")
        })?;
        let [only] = &call.arguments[..] else { return self.best_written(&call.arguments, at) };
        match &*only.bare().form {
            Form::List(items) if !items.is_empty() => self.best_written(items, at),
            Form::Comprehension(value, head) if value.bare().text() != head.name.text() => {
                let (item, source) = (head.name.text(), head.source.text());
                Err(Diagnostic::error("`best` gives the one that it picks, not a value of it")
                    .at(&value.at)
                    .help(format!(
                        "write `best({item} for {item} in {source} if …)`, and name it with `let`"
                    )))
            }
            Form::Comprehension(_, head) => self.scoped(|this| this.best_among(&head.source, Some(head), at)),
            _ => self.best_among(only.bare(), None, at),
        }
    }

    fn best_written(&mut self, nodes: &'a [Node], at: &Span) -> Resolved<Expr> {
        let options = self.items(nodes)?;
        let name = |option: &Expr| match option.kind {
            ExprKind::Const(Value::Int(number)) if option.at.text().contains("..") => number.to_string(),
            _ => option.at.text().to_owned(),
        };
        let names = options.iter().map(name).collect();
        Ok(one_of(self.slot(Sort::Number), options, names, at))
    }

    /// One of a group, a range or a list, perhaps with the `for` that names it and tests it.
    fn best_among(&mut self, source: &'a Node, head: Option<&'a Loop>, at: &Span) -> Resolved<Expr> {
        if let Some(party) = self.group(source)? {
            let Some(head) = head else { return Ok(self.over_all(Fold::Best, party, at)) };
            let (each, value) = (Box::new(self.members(party, head)?), Box::new(Expr::whole(1, at)));
            return Ok(Expr::new(ExprKind::Over { fold: Fold::Best, each, value }, at));
        }
        head.map_or(Ok(()), refuse_even_if_down)?;
        if let Form::Range(from, to) = &*source.form {
            let (low, high) = (self.number(from)?, self.number(to)?);
            let (local, filter) = self.option(head, Sort::Number)?;
            return Ok(picked(Choice { local, low, high, filter, names: OptionNames::Numbers }, at));
        }
        let list = self.pool(source)?;
        let (held, local) = (self.slot(self.sort(&list)), self.slot(Sort::Number));
        let [of_held, place] = [held, local].map(|local| Expr::new(ExprKind::Local(local), at));
        let item = self.item_of(of_held.clone(), place.clone(), at);
        let (name, filter) = self.option(head, self.sort(&item))?;
        let high = match &list.kind {
            ExprKind::Call(Op::List, items) => Expr::whole(items.len() as i64, at),
            _ => pool_op(PoolOp::Size, vec![of_held], at),
        };
        let filter = filter.map(|filter| named(name, item.clone(), filter, at));
        let names = OptionNames::Items(self.item_of(list.clone(), place, at));
        let place = picked(Choice { local, low: Expr::whole(1, at), high, filter, names }, at);
        Ok(named(held, list, named(local, place, item, at), at))
    }

    /// The local that stands for an option, and the test that it must pass.
    fn option(&mut self, head: Option<&'a Loop>, sort: Sort) -> Resolved<(LocalId, Option<Expr>)> {
        let Some(head) = head else { return Ok((self.slot(sort), None)) };
        Ok((self.bind(&head.name, sort, true)?, self.filter(head)?))
    }
}

impl Program {
    /// What `"best"` means for a stat: a choice of all that it can be. Its default comes first, and so wins ties.
    pub fn best_of(&self, stat: StatId, at: &Span) -> Result<Formula, Diagnostic> {
        let declared = &self.stats[stat];
        let default = declared.default.as_ref().map(|default| &default.expr);
        let is_switch = |default: &Expr| default.is_truth() && !["0", "1"].contains(&default.at.text());
        let expr = match &declared.kind {
            StatKind::Word(words)
                if !words.is_empty() && !self.lists_words(stat) && !self.names.row_stats.contains(&stat) =>
            {
                let mut words: Vec<_> = words.iter().map(|word| (format!("\"{word}\""), word)).collect();
                words.sort_by_key(|(name, _)| default.is_none_or(|default| default.at.text() != name));
                let word = |word: &str| Expr::new(ExprKind::Const(Value::Word(word.into())), at);
                let (names, options) = words.into_iter().map(|(name, text)| (name, word(text))).unzip();
                one_of(0, options, names, at)
            }
            StatKind::Plain if default.is_none_or(is_switch) => {
                let is_on = default.is_some_and(|default| default.at.text() == "true");
                let names = [is_on, !is_on].map(|truth| truth.to_string()).to_vec();
                Expr::math(
                    Math::Equal,
                    [place_among(0, names, at), Expr::whole(2 - i64::from(is_on), at)],
                    at,
                )
            }
            kind => {
                let (name, example) = match kind {
                    StatKind::Dice => (&declared.name, "2d6, d12"),
                    StatKind::Word(_) => (&declared.name, "'this', 'that'"),
                    StatKind::Plain => (&declared.name, "0..3"),
                };
                return Err(Diagnostic::error(format!("\"best\" does not say what `{name}` may be"))
                    .at(at)
                    .note("by itself it is for a stat that is true or false, or `one of` some words")
                    .help(format!("list the options, as in \"best({example})\"")));
            }
        };
        Ok(Formula { locals: 1, expr })
    }

    /// Whether `best` is written in any of its rules or declarations.
    pub fn has_choices(&self) -> bool {
        *self
            .names
            .has_choices
            .get_or_init(|| self.contents().flat_map(|contents| contents.expressions).any(Expr::is_choice))
    }
}

impl Formula {
    /// Leaving aside what it reads and calls.
    pub fn has_choices(&self) -> bool {
        let mut found = false;
        self.expr.walk(&mut |part| found |= part.is_choice());
        found
    }
}

impl Expr {
    pub fn is_choice(&self) -> bool {
        matches!(self.kind, ExprKind::Best(_) | ExprKind::Over { fold: Fold::Best, .. })
    }
}
