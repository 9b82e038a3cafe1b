//! From text to a tree of what was written, with no name looked up yet.

mod atom;
mod comments;
mod declaration;
mod expand;
mod expression;
mod fields;
mod foreign;
mod lexer;
mod notation;
mod parser;
mod recovery;
mod slips;
mod statement;
pub(crate) mod tree;

use quintain_dice::Math;

use crate::{Diagnostic, Source, Span};
use parser::Parser;

pub(crate) fn formula(text: &Span) -> Result<tree::Node, Diagnostic> {
    plain_formula(text).map_err(|fault| {
        let reads = |translated: &str| plain_formula(&Span::whole(&Source::new("", translated))).is_ok();
        foreign::translation(text, reads).unwrap_or(fault)
    })
}

/// A formula where a list is expected, which then needs no brackets: `4, 3, 2`.
pub(crate) fn list(text: &Span, of_dice: bool) -> Result<tree::Node, Diagnostic> {
    let listed = |node: tree::Node| match *node.form {
        tree::Form::List(_) | tree::Form::Name | tree::Form::If(..) => node,
        _ if !of_dice && node.whole_number().is_none() => node,
        _ => node.inside(|node| tree::Form::List(vec![node])),
    };
    let mut list = formula(text).map(listed).or_else(|fault| {
        // Without its space, the comma could be a decimal mark.
        let is_spaced = text.text().matches(',').count() == text.text().matches(", ").count();
        let items = |mut parser: Parser| {
            let mut items = vec![parser.expression().ok()?];
            while parser.eat(",") && items.len() < crate::limits::ITEMS {
                items.push(parser.expression().ok()?);
            }
            parser.node(text.range.start, tree::Form::List(items)).ok().filter(|_| parser.is_done())
        };
        Parser::new(text).ok().filter(|_| is_spaced).and_then(items).ok_or(fault)
    })?;
    if of_dice {
        list.total_each_item();
    }
    Ok(list)
}

fn plain_formula(text: &Span) -> Result<tree::Node, Diagnostic> {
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
            .fix(format!("for a roll from {from} to {to}"), die)
            .fix("to subtract", format!("{from} - {to}"))
    })
}

/// As much of the file as can be read, with its mistakes.
pub(crate) fn rule_file(text: &Span) -> Result<tree::File, Diagnostic> {
    let mut file = Parser::new(text)?.file()?;
    for fault in &mut file.damage.faults {
        let Some(line) = fault.span().map(code_of_line) else { continue };
        let reads = |translated: &str| {
            // Its blocks are closed at once, and what it closes is left out.
            let mut alone = translated.trim_start_matches(['}', ' ']).trim_start_matches("else ").to_owned();
            alone += &"}".repeat(alone.matches('{').count().saturating_sub(alone.matches('}').count()));
            [format!("on turn {{\n{alone}\n}}"), alone].into_iter().any(|text| {
                let file = Parser::new(&Span::whole(&Source::new("", text))).and_then(Parser::file);
                file.is_ok_and(|file| file.damage.faults.is_empty())
            })
        };
        if let Some(translation) = foreign::translation(&line, reads) {
            *fault = translation;
        }
    }
    Ok(file)
}

/// The line on which a span starts, without its margins or its comment.
fn code_of_line(at: &Span) -> Span {
    let text = &at.source.text;
    let before = text[..at.range.start].rsplit(lexer::is_line_break).next().unwrap_or("").trim_start();
    let after = text[at.range.start..].split(lexer::is_line_break).next().unwrap_or("");
    let after = after.split(" #").next().unwrap_or("").trim_end();
    Span { source: at.source.clone(), range: at.range.start - before.len()..at.range.start + after.len() }
}

/// What stands in quotes in a text.
pub(crate) fn words_in(text: &str) -> impl Iterator<Item = &str> {
    lexer::spellings(text).filter(|token| lexer::token_at(token, 0).kind == lexer::Kind::Word).map(|token| {
        let mut inside = token.chars();
        (inside.next(), inside.next_back(), inside.as_str()).2
    })
}

/// Whether two pieces of text say the same, whatever their spacing and comments.
pub(crate) fn same_tokens(one: &Span, other: &Span) -> bool {
    lexer::spellings(one.text()).eq(lexer::spellings(other.text()))
}
