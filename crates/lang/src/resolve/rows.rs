//! The fields of rows: the rules that look them up, and the reading of them.

use quintain_dice::{Math, Value};

use super::sorts::Sort;
use super::{Place, Purpose, Resolved, Resolver};
use crate::program::names::RowField;
use crate::program::{Expr, ExprKind, Origin, Rule, RuleId, Stmt, StmtKind};
use crate::syntax::tree::Node;
use crate::{Diagnostic, Module, Span, suggestion};

/// A field's formula, from a module or else from the scenario.
pub(crate) struct Answer<'a> {
    pub node: &'a Node,
    pub module: Option<&'a Module>,
}

impl<'a> Resolver<'a> {
    /// The rules of one field, as [`RowField`] numbers them.
    pub(crate) fn row_field(
        &mut self,
        name: &Span,
        answers: Vec<(&str, Answer<'a>)>,
        default: Option<Answer<'a>>,
    ) -> Resolved<Vec<Rule>> {
        let field = self.program.names.row_fields[name.text()];
        self.begin(Place::Fighter);
        let row = self.slot(Sort::Word);
        let mut resolved = |Answer { node, module }| {
            self.module = module;
            self.place = if module.is_some() { Place::Fighter } else { Place::Scenario(Purpose::Stat) };
            match field {
                RowField { lists_words: true, .. } => self.expr(node).map(Expr::packed),
                RowField { is_word: true, .. } => self.expr(node),
                _ => self.number(node),
            }
        };
        let answers = answers.into_iter().map(|(row, answer)| Ok((row, resolved(answer)?)));
        let answers = answers.collect::<Resolved<Vec<_>>>()?;
        let blank = if field.is_word || field.lists_words { Value::Word("".into()) } else { Value::Int(0) };
        let default = default.map_or(Ok(Expr::new(ExprKind::Const(blank), name)), resolved)?;
        let rule = |part: Option<bool>| {
            let give = |value: &Expr| {
                let kind = part.map_or(value.kind.clone(), |is_dice| self.part_of(value.clone(), is_dice));
                Stmt { kind: StmtKind::Return(Some(Expr::new(kind, &value.at))), at: value.at.clone() }
            };
            let case = |(word, value): &(&str, Expr)| {
                let operands = [ExprKind::Local(row), ExprKind::Const(Value::Word((*word).into()))];
                let test = Expr::math(Math::Equal, operands.map(|kind| Expr::new(kind, name)), name);
                Stmt { kind: StmtKind::If(test, vec![give(value)], Vec::new()), at: value.at.clone() }
            };
            let body = answers.iter().map(case).chain([give(&default)]).collect();
            Rule {
                name: name.text().to_owned(),
                parameters: 1,
                locals: self.sorts.len(),
                body,
                origin: Origin::Field,
                ..Rule::default()
            }
        };
        let parts = [None, Some(true), Some(false)];
        Ok(parts[..if field.is_dice { 3 } else { 1 }].iter().copied().map(rule).collect())
    }

    pub(super) fn row_field_of(&self, rule: RuleId) -> Option<&RowField> {
        self.program.names.row_fields.values().find(|field| field.rule == rule)
    }

    /// `dice(whole)`, or else `constant(whole)`.
    pub(super) fn part_of(&self, whole: Expr, is_dice: bool) -> ExprKind {
        match whole.kind {
            ExprKind::Rule(id, row) if self.row_field_of(id).is_some_and(|field| field.is_dice) => {
                ExprKind::Rule(id + if is_dice { 1 } else { 2 }, row)
            }
            _ if is_dice => ExprKind::DicePart(Box::new(whole)),
            _ => ExprKind::ConstantPart(Box::new(whole)),
        }
    }

    /// `owner.name`, if the owner is a row. Where nothing shows what it is, a fighter's names come first.
    pub(super) fn field_of_row(&self, owner: &Expr, name: &Span, at: &Span) -> Resolved<Option<Expr>> {
        let (names, text) = (&self.program.names, name.text());
        match (self.sort(owner), names.row_fields.get(text)) {
            (Sort::Unknown, _) if names.fields.contains_key(text) => Ok(None),
            (Sort::Word | Sort::Unknown, Some(field)) => {
                let value = Expr::new(ExprKind::Rule(field.rule, vec![owner.clone()]), at);
                Ok(Some(if field.lists_words { value.unpacked() } else { value }))
            }
            (Sort::Word, None) if !names.kinds.is_empty() => {
                let help = suggestion(text, names.row_fields.keys().map(String::as_str));
                Err(Diagnostic::error(format!("no kind of row has a field called `{text}`"))
                    .at(name)
                    .help(help.unwrap_or_else(|| format!("add `{text} = 0` to its `kind`"))))
            }
            _ => Ok(None),
        }
    }
}
