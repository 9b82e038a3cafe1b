//! After a mistake, finds the next statement or declaration, so that one reading tells them all.

use super::lexer::{Kind, is_line_break};
use super::parser::{Parsed, Parser};
use crate::{Diagnostic, Span, limits};

/// The words after which a name is new.
const DECLARERS: [&str; 11] =
    ["kind", "table", "condition", "let", "emit", "event", "stat", "track", "measure", "rule", "modifier"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Statement,
    Declaration,
    /// Of a kind of row.
    Field,
}

impl Parser<'_> {
    /// Reads a unit to the end of its line. One with a mistake is noted and passed over.
    pub(super) fn recovering<T>(
        &mut self,
        unit: Unit,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Option<T> {
        let (start, branches) = (self.token.start, self.branches);
        match read(self).and_then(|read| self.end_line().map(|()| read)) {
            Ok(read) => return Some(read),
            Err(fault) => self.damage.faults.push(fault),
        }
        self.branches = branches;
        if self.damage.faults.len() < limits::FAULTS {
            self.skip(unit, start);
        } else {
            self.seek(self.text.len());
        }
        self.damage.skipped.push(self.since(start));
        None
    }

    /// One missing brace leaves every block around it open too, and is told once.
    pub(super) fn note_unclosed(&mut self, opening: &Span) {
        if self.unclosed_at.replace(self.token.start) != Some(self.token.start)
            && self.damage.faults.len() < limits::FAULTS
        {
            self.damage.faults.push(
                Diagnostic::error("this `{` is never closed").at(opening).help(
                    "add the `}` that ends it; rules, stats and tracks are declared outside all braces",
                ),
            );
        }
    }

    /// Goes over the unit again from its `start`, to count its braces, and on to whatever follows it.
    fn skip(&mut self, unit: Unit, start: usize) {
        let (stuck, indent) = (self.token.start.max(start + 1), self.indent(start));
        self.seek(start);
        let (mut depth, mut is_declaring) = (0usize, false);
        while !self.is_done() {
            let text = self.peek();
            if self.token.start >= stuck {
                let is_end = unit != Unit::Declaration && matches!(text, "}" | ";");
                if (depth == 0 && (is_end || self.is_at_fresh_line(indent)))
                    || (self.token.starts_line && self.is_at_declaration())
                {
                    return;
                }
                // The block under a broken heading may have mistakes of its own.
                if text == "{" && self.second().starts_line && self.nested(Self::block).is_ok() {
                    continue;
                }
            }
            depth = (depth + usize::from(text == "{")).saturating_sub(usize::from(text == "}"));
            // The first word may be a misspelt keyword, or the name itself with its keyword left out.
            let is_first = self.token.start == start;
            if self.token.kind == Kind::Name && (is_declaring || (is_first && unit != Unit::Statement)) {
                self.damage.lost_names.push(text.to_owned());
            }
            is_declaring = is_first || DECLARERS.contains(&text);
            self.advance();
        }
    }

    /// Whether a line begins here that does not carry on from the one before.
    fn is_at_fresh_line(&self, indent: usize) -> bool {
        self.token.starts_line
            && self.token.kind == Kind::Name
            && !matches!(self.peek(), "then" | "else" | "and" | "or")
            && self.indent(self.token.start) <= indent
    }

    fn indent(&self, position: usize) -> usize {
        let line = self.text[..position].rsplit(is_line_break).next().unwrap_or("");
        line.len() - line.trim_start().len()
    }
}
