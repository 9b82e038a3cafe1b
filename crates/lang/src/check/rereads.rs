//! Two reads of one stat on the same way through a rule. If the stat is a choice, they are two choices.

use std::ops::Range;

use crate::program::{Expr, ExprKind, Program, Rule, StatId, Stmt, StmtKind};
use crate::{Diagnostic, Span};

struct Read<'a> {
    owner: &'a str,
    at: &'a Span,
    /// Whether nothing has happened since that a player could see.
    is_unseen: bool,
    /// Whether it is all that a `let` holds, and so is meant as a decision of its own.
    is_named: bool,
}

struct Search<'a, F> {
    stat: StatId,
    earlier: Vec<Read<'a>>,
    is_wanted: F,
    naming: Option<&'a Range<usize>>,
    found: Option<[&'a Span; 2]>,
}

impl<'a, F: Fn(&Read, &Read) -> bool> Search<'a, F> {
    fn block(&mut self, block: &'a [Stmt]) {
        use StmtKind::{Do, Emit, EndFight, EndTurn, If, Let, Return, SetTrack};
        let start = self.earlier.len();
        for stmt in block {
            self.naming = if let Let(_, value) = &stmt.kind { Some(&value.at.range) } else { None };
            stmt.expressions().into_iter().for_each(|expr| self.expr(expr));
            match &stmt.kind {
                If(_, yes, no) => self.either([yes, no], |this, arm| this.block(arm)),
                SetTrack(..) | Do(_) | Emit(..) => {
                    self.earlier.iter_mut().for_each(|it| it.is_unseen = false)
                }
                Return(_) | EndTurn | EndFight { .. } => self.earlier.truncate(start),
                _ => stmt.children().for_each(|child| self.block(std::slice::from_ref(child))),
            }
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Stat(who, stat) if *stat == self.stat && self.found.is_none() => {
                let owner = if matches!(who.kind, ExprKind::Me) { "me" } else { who.at.text() };
                let read = Read {
                    owner,
                    at: &expr.at,
                    is_unseen: true,
                    is_named: self.naming == Some(&expr.at.range),
                };
                let first = self.earlier.iter().find(|first| (self.is_wanted)(first, &read));
                self.found = first.map(|first| [first.at, read.at]);
                self.earlier.push(read);
            }
            ExprKind::If(test, yes, no) => {
                self.expr(test);
                self.either([yes, no], |this, arm| this.expr(arm));
            }
            _ => expr.children().into_iter().for_each(|child| self.expr(child)),
        }
    }

    fn either<T>(&mut self, [yes, no]: [T; 2], visit: impl Fn(&mut Self, T)) {
        let start = self.earlier.len();
        visit(self, yes);
        let of_yes = self.earlier.split_off(start);
        visit(self, no);
        self.earlier.extend(of_yes);
    }
}

fn pair(rule: &Rule, stat: StatId, is_wanted: impl Fn(&Read, &Read) -> bool) -> Option<[&Span; 2]> {
    let mut search = Search { stat, earlier: Vec::new(), is_wanted, naming: None, found: None };
    search.block(&rule.body);
    search.found
}

impl Program {
    /// For a stat that is left to the engine, which would take the best of both.
    pub fn warning_if_read_twice(&self, stat: StatId) -> Option<Diagnostic> {
        let is_same = |first: &Read, second: &Read| {
            first.owner == second.owner
                && first.at.range != second.at.range
                && !(first.is_named && second.is_named)
        };
        let [first, second] = self.rules.iter().find_map(|rule| pair(rule, stat, is_same))?;
        let warning =
            format!("`{}` is read twice here, and best play chooses afresh each time", self.stats[stat].name);
        Some(Diagnostic::warning(warning).at(second).also(first, "first read here").help(format!(
            "if it is one decision, write `let chosen = {}` beforehand, and read `chosen` in both places",
            first.text()
        )))
    }

    /// Where `on round` asks two fighters for a stat, and shows nothing of the first answer before the second.
    pub fn asked_at_once(&self, stat: StatId) -> Option<[&Span; 2]> {
        let is_secret = |first: &Read, second: &Read| first.is_unseen && first.owner != second.owner;
        self.moments.round.iter().find_map(|handler| pair(&self.rules[handler.rule], stat, is_secret))
    }
}
