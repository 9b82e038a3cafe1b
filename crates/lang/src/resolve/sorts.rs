//! Numbers, words and fighters mixed up, where that shows without running anything.

use quintain_dice::{Op, PoolOp, Value};

use super::{Resolved, Resolver};
use crate::Diagnostic;
use crate::program::{Expr, ExprKind, Fold, StatKind};
use crate::syntax::tree::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// Dice too.
    Number,
    /// A row too.
    Word,
    /// A list of them.
    Words,
    Fighter,
    Unknown,
}

impl Sort {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Word => "a word",
            Self::Words => "a list of words",
            Self::Fighter => "a fighter",
            Self::Unknown => "a value",
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn sort(&self, expr: &Expr) -> Sort {
        use ExprKind as Kind;
        match &expr.kind {
            Kind::Const(Value::Word(_)) => Sort::Word,
            Kind::Call(Op::Pool(PoolOp::NthWord), _) => Sort::Word,
            Kind::Call(Op::Pool(PoolOp::Unpack), _) => Sort::Words,
            Kind::Rule(id, _) if self.row_field_of(*id).is_some_and(|field| field.is_word) => Sort::Word,
            Kind::Const(Value::List(_)) | Kind::Call(Op::List | Op::Item, _) => Sort::Unknown,
            Kind::Value(_) | Kind::Track(..) | Kind::Rule(..) => Sort::Unknown,
            Kind::Call(Op::Pool(PoolOp::Card | PoolOp::Draw | PoolOp::Symbols), _) => Sort::Unknown,
            Kind::Me | Kind::Squad(_) | Kind::Nobody => Sort::Fighter,
            Kind::Over {
                fold: Fold::First | Fold::Random | Fold::Best | Fold::WithLowest | Fold::WithHighest,
                each,
                ..
            } => {
                if each.is_of_words() {
                    Sort::Word
                } else {
                    Sort::Fighter
                }
            }
            Kind::Local(id) => self.sorts[*id],
            Kind::Stat(_, id) => match self.program.stats[*id].kind {
                StatKind::Word(_) => Sort::Word,
                StatKind::Dice => Sort::Number,
                StatKind::Plain => Sort::Unknown,
            },
            Kind::If(_, yes, no) => {
                Some(self.sort(yes)).filter(|it| *it == self.sort(no)).unwrap_or(Sort::Unknown)
            }
            Kind::Let { body, .. } => self.sort(body),
            _ => Sort::Number,
        }
    }

    pub(super) fn number(&mut self, node: &'a Node) -> Resolved<Expr> {
        let expr = self.expr(node)?;
        self.require(&expr, Sort::Number).or_else(|fault| self.note(fault))?;
        Ok(expr)
    }

    pub(super) fn number_or_word(&mut self, node: &'a Node) -> Resolved<Expr> {
        let expr = self.expr(node)?;
        if self.sort(&expr) != Sort::Word {
            self.require(&expr, Sort::Number)?;
        }
        Ok(expr)
    }

    pub(super) fn fighter(&mut self, node: &'a Node) -> Resolved<Expr> {
        let expr = self.expr(node)?;
        self.require(&expr, Sort::Fighter).or_else(|fault| self.note(fault))?;
        Ok(expr)
    }

    pub(super) fn require(&self, expr: &Expr, wanted: Sort) -> Resolved<()> {
        let (found, text) = (self.sort(expr), expr.at.text());
        let help = match (found, wanted) {
            _ if found == wanted || found == Sort::Unknown || wanted == Sort::Unknown => return Ok(()),
            // It may be counted, searched and looped over, as dice may.
            (Sort::Words, Sort::Number) => return Ok(()),
            (Sort::Fighter, _) => {
                format!("read a stat or a track, as in `{text}.hp`, or ask `standing({text})`")
            }
            (_, Sort::Fighter) => {
                "a fighter is `me`, `enemy`, `target(me)` or one passed to the rule".to_owned()
            }
            (Sort::Word, _) => {
                "a word can only be compared with another, by `==` or `!=`; numbers and dice take \
                                no quotes"
                    .to_owned()
            }
            _ => "write a word in quotes".to_owned(),
        };
        let message = format!("`{text}` is {}, but {} is needed here", found.name(), wanted.name());
        Err(Diagnostic::error(message).at(&expr.at).help(help))
    }

    /// For `==` and `!=`, which take any two of a sort.
    pub(super) fn check_comparable(&self, left: &Expr, right: &Expr) -> Resolved<()> {
        for (one, other) in [(left, right), (right, left)] {
            if let (ExprKind::Stat(_, stat), ExprKind::Const(Value::Word(word))) = (&one.kind, &other.kind) {
                self.program.check_word(*stat, word, &other.at)?;
            }
        }
        self.require(right, self.sort(left))
    }
}
