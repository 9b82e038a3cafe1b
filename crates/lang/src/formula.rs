//! A scenario's formulas, resolved against a linked program.

use quintain_dice::{Math, Value};

use crate::check::effects::Demand;
use crate::check::parts;
use crate::program::names::Field;
use crate::program::{Expr, ExprKind, Formula, Program, StatId, ValueId};
use crate::resolve::{Place, Purpose, Resolver};
use crate::syntax::tree::{Form, Node};
use crate::{Diagnostic, Span, syntax};

impl Program {
    /// A bare name is a local, then one of the scenario's values, then a stat or a track of `me`.
    pub fn formula(&self, text: &Span, purpose: Purpose) -> Result<Formula, Diagnostic> {
        self.resolve(&syntax::formula(text)?, purpose, &[])
    }

    /// What a character gives for a stat, in the form in which the stat keeps it.
    pub fn stat_formula(&self, stat: StatId, text: &Span) -> Result<Formula, Diagnostic> {
        let declared = &self.stats[stat];
        let node = if declared.starts_as_list() {
            syntax::list(text, declared.lists_dice)?
        } else {
            syntax::formula(text)?
        };
        let formula = self.resolve(&node, Purpose::Stat, &[])?;
        self.check_stat(stat, &formula.expr)?;
        Ok(self.as_kept(stat, formula))
    }

    /// A reading that may name `characters`, each given with its squad. Also gives those that it does name.
    ///
    /// The first that it names is `me`, unless one is given with an empty name.
    pub fn reading(
        &self,
        text: &Span,
        characters: &[(&str, usize)],
    ) -> Result<(Vec<usize>, Formula), Diagnostic> {
        let node = syntax::formula(text)?;
        let mut named = Vec::from_iter(characters.iter().position(|(name, _)| name.is_empty()));
        for FreeName { at, is_field } in free_names(&node) {
            let Some(index) = characters.iter().position(|(name, _)| *name == at.text() && !is_field) else {
                continue;
            };
            let has_field = at.source.text[at.range.end..].starts_with('.');
            if !has_field
                && (self.names.fields.contains_key(at.text()) || self.names.values.contains_key(at.text()))
            {
                continue;
            }
            if !named.contains(&index) {
                named.push(index);
            }
        }
        let cast: Vec<_> = named.iter().map(|&index| characters[index]).collect();
        Ok((named, self.resolve(&node, Purpose::Reading, &cast)?))
    }

    fn resolve(
        &self,
        node: &Node,
        purpose: Purpose,
        characters: &[(&str, usize)],
    ) -> Result<Formula, Diagnostic> {
        let mut resolver = Resolver::new(self, None);
        resolver.characters = characters;
        let formula = resolver.sound_formula(node, Place::Scenario(purpose))?;
        let demand = match purpose {
            Purpose::Stat => Demand::NoChange("a stat's formula"),
            Purpose::Value => Demand::NoChange("a value's formula"),
            Purpose::Reading => Demand::NoChangeOrDice("a metric or a record"),
        };
        self.names.effects.check(self, &formula, demand)?;
        parts::check_formula(self, &formula)?;
        Ok(formula)
    }

    pub fn stat_named(&self, name: &str) -> Option<StatId> {
        match self.names.fields.get(name) {
            Some(Field::Stat(id)) => Some(*id),
            _ => None,
        }
    }

    /// Whether a rule file reads one of the scenario's values.
    pub fn reads_value(&self, value: ValueId) -> bool {
        self.names.values_read.contains(&value)
    }
}

impl Formula {
    pub fn constant(value: Value, at: &Span) -> Self {
        Self { locals: 0, expr: Expr::new(ExprKind::Const(value), at) }
    }

    /// The sum of two formulas. They can share slots, as neither's locals outlive it.
    pub fn plus(&self, other: &Self) -> Self {
        let operands = [self.expr.clone(), other.expr.clone()];
        let folded = match (&self.expr.kind, &other.expr.kind) {
            (ExprKind::Const(a), ExprKind::Const(b)) => Math::Add.apply(&[a.clone(), b.clone()]).ok(),
            _ => None,
        };
        match folded {
            Some(sum) => Self::constant(sum, &other.expr.at),
            None => Self {
                locals: self.locals.max(other.locals),
                expr: Expr::math(Math::Add, operands, &other.expr.at),
            },
        }
    }
}

/// The names and fields that a formula reads, in order, but for `me` and its own locals.
///
/// The language's names, such as `encounter`, are among them, since a scenario may give them a meaning.
pub fn names_in(text: &Span) -> Result<Vec<(String, Span)>, Diagnostic> {
    let node = syntax::formula(text)?;
    let names = free_names(&node).into_iter().filter(|name| name.at.text() != "me");
    Ok(names.map(|name| (name.at.text().to_owned(), name.at.clone())).collect())
}

struct FreeName<'a> {
    at: &'a Span,
    is_field: bool,
}

fn free_names(node: &Node) -> Vec<FreeName<'_>> {
    fn visit<'a>(node: &'a Node, bound: &mut Vec<&'a str>, found: &mut Vec<FreeName<'a>>) {
        let (outside, name, inside) = match &*node.form {
            Form::Name if !bound.contains(&node.text()) => {
                return found.push(FreeName { at: &node.at, is_field: false });
            }
            Form::Field(owner, name) => {
                visit(owner, bound, found);
                return found.push(FreeName { at: name, is_field: true });
            }
            Form::Let(name, value, body) => (value, name, [Some(body), None]),
            Form::Retry { name, roll, test, .. } => (roll, name, [Some(test), None]),
            Form::Comprehension(value, each) => {
                (&each.source, &each.name, [Some(value), each.filter.as_ref()])
            }
            other => return other.children().into_iter().for_each(|child| visit(child, bound, found)),
        };
        visit(outside, bound, found);
        bound.push(name.text());
        inside.into_iter().flatten().for_each(|child| visit(child, bound, found));
        bound.pop();
    }
    let mut found = Vec::new();
    visit(node, &mut Vec::new(), &mut found);
    found.sort_by_key(|name| name.at.range.start);
    found
}
