//! Words that are looked for but never given, and are a slip away from one that is.

use std::collections::BTreeSet;
use std::sync::Arc;

use quintain_dice::{Math, Op, PoolOp, Value};

use crate::program::walk::Contents;
use crate::program::{Expr, ExprKind, Program};
use crate::{Diagnostic, closest, syntax};

/// A written word, and what it is compared with.
struct Search<'a> {
    word: &'a str,
    written: &'a Expr,
    among: &'a Expr,
}

fn word(expr: &Expr) -> Option<&str> {
    if let ExprKind::Const(Value::Word(word)) = &expr.kind { Some(word) } else { None }
}

fn searches<'a>(contents: &Contents<'a>) -> impl Iterator<Item = Search<'a>> {
    contents
        .expressions
        .iter()
        .flat_map(|expr| match &expr.kind {
            ExprKind::Call(Op::Math(Math::Equal | Math::NotEqual) | Op::Pool(PoolOp::Count(_)), operands) => {
                let [left, right] = [0, 1].map(|place| contents.behind(&operands[place]));
                [(left, right), (right, left)]
                    .map(|(written, among)| Some(Search { word: word(written)?, written, among }))
            }
            _ => [None, None],
        })
        .flatten()
}

impl Program {
    pub(super) fn misspelt_words(&self, contents: &Contents) -> Vec<Diagnostic> {
        let misspelt = |Search { word, written, among }| {
            let given = self.names.given_words.get_or_init(|| self.given_words());
            if given.contains(word) || self.may_be_any_word(among) {
                return None;
            }
            let near = closest(word, given.iter().map(String::as_str))?;
            let warning = Diagnostic::warning(format!("nothing is ever `{word}`, so this never finds it"));
            Some(warning.at(&written.at).help(format!("did you mean `{near}`?")))
        };
        searches(contents).filter_map(misspelt).collect()
    }

    /// Whether it comes from the scenario, whose characters may give words that the rules never see.
    fn may_be_any_word(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Call(Op::Pool(PoolOp::Unpack), packed) => self.may_be_any_word(&packed[0]),
            ExprKind::Stat(_, stat) => self.allowed_words(*stat).is_empty(),
            kind => matches!(kind, ExprKind::Value(_)),
        }
    }

    /// The rows, the conditions, and every word that is written for more than a comparison.
    fn given_words(&self) -> BTreeSet<String> {
        let all: Vec<_> = self.contents().collect();
        let sought = Vec::from_iter(all.iter().flat_map(searches).map(|it| it.written.at.text()));
        let sought = BTreeSet::from_iter(sought.into_iter().flat_map(syntax::words_in).map(str::as_ptr));
        let is_given = |quoted: &&str| !sought.contains(&quoted.as_ptr());
        let quoted = self.modules.iter().flat_map(|(_, source)| syntax::words_in(&source.text));
        // Those of rows and tables come from the scenario.
        let is_outside =
            |it: &&&Expr| !self.modules.iter().any(|(_, source)| Arc::ptr_eq(source, &it.at.source));
        let cells = all.iter().flat_map(|it| &it.expressions).filter(is_outside).filter_map(|it| word(it));
        let named = self.names.rows.iter().chain(&self.names.conditions).map(String::as_str);
        let given = quoted.filter(is_given).chain(cells.flat_map(|packed| packed.split(", "))).chain(named);
        given.map(str::to_owned).collect()
    }
}
