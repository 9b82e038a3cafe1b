//! From text to a tree of what was written, with no name looked up yet.

mod atom;
mod declaration;
mod expression;
mod lexer;
mod notation;
mod parser;
mod slips;
mod statement;
pub(crate) mod tree;

use crate::{Diagnostic, Span};
use parser::Parser;

pub(crate) fn formula(text: &Span) -> Result<tree::Node, Diagnostic> {
    let mut parser = Parser::new(text)?;
    if parser.is_done() {
        return Err(Diagnostic::error("this formula is empty")
            .at(text)
            .help("write a number, dice such as `2d6 + 1`, or a formula"));
    }
    let node = parser.expression()?;
    parser.eat(";");
    if parser.is_done() { Ok(node) } else { Err(parser.unexpected("an operator or the end of the formula")) }
}

pub(crate) fn rule_file(text: &Span) -> Result<tree::File, Diagnostic> {
    Parser::new(text)?.file()
}

/// Whether two pieces of text say the same, whatever their spacing and comments.
pub(crate) fn same_tokens(one: &Span, other: &Span) -> bool {
    lexer::spellings(one.text()).eq(lexer::spellings(other.text()))
}
