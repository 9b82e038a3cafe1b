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

use quintain_dice::Math;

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
    if !parser.is_done() {
        return Err(parser.unexpected("an operator or the end of the formula"));
    }
    dashed_range(&node).map_or(Ok(node), Err)
}

/// Older games write damage as `1-8`, which nobody means as minus seven.
fn dashed_range(formula: &tree::Node) -> Option<Diagnostic> {
    let tree::Form::Binary(Math::Subtract, from, to) = &*formula.form else { return None };
    let (from, to) = (from.whole_number()?, to.whole_number()?);
    ((1..to).contains(&from) && !formula.text().contains(' ')).then(|| {
        let die = if from == 1 { format!("d{to}") } else { format!("d{{{from}..{to}}}") };
        Diagnostic::ambiguous(&formula.at)
            .help(format!("for a roll from {from} to {to}, write `{die}`"))
            .help(format!("to subtract, write `{from} - {to}`"))
    })
}

pub(crate) fn rule_file(text: &Span) -> Result<tree::File, Diagnostic> {
    Parser::new(text)?.file()
}

/// Whether two pieces of text say the same, whatever their spacing and comments.
pub(crate) fn same_tokens(one: &Span, other: &Span) -> bool {
    lexer::spellings(one.text()).eq(lexer::spellings(other.text()))
}
