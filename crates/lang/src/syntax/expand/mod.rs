//! Declarations that stand for plain tracks and rules, which are written out here in the language itself.
//! So every way of playing a fight has them, and none needs to know of them.

mod conditions;
mod decks;
mod lists;

use super::lexer::{Kind, token_at};
use super::parser::{Parsed, Parser};
use super::tree::{Action, Block, File, Form};
use crate::{Source, Span};

/// Reads the text that is written for the declaration of `name`. In it, `@` stands for that name.
fn written_for(name: &Span, text: &str) -> Parsed<File> {
    let mut named = String::new();
    let mut end = 0;
    // A user's word may hold the sign too.
    while end < text.len() {
        let token = token_at(text, end);
        let piece = &text[end..token.end];
        named += &if token.kind == Kind::Word { piece.to_owned() } else { piece.replace('@', name.text()) };
        end = token.end;
    }
    let source = Source::new(format!("`{}` in {}", name.text(), name.source.name), named);
    let mut file = Parser::new(&Span::whole(&source))?.file()?;
    if let Some(fault) = file.damage.faults.pop() {
        return Err(fault.at(name));
    }
    file.rules.iter_mut().for_each(|rule| place(&mut rule.body, name));
    file.handlers.iter_mut().for_each(|handler| place(&mut handler.body, name));
    Ok(file)
}

/// Makes a trace point at the user's declaration, and not at a line that nobody wrote.
fn place(block: &mut Block, at: &Span) {
    for statement in block {
        statement.at = at.clone();
        match &mut statement.action {
            Action::Let(_, value) | Action::Assign(_, _, value) => {
                if matches!(*value.form, Form::Dice(..) | Form::Call(_)) {
                    value.at = at.clone();
                }
            }
            Action::If(branches, otherwise) => {
                branches.iter_mut().for_each(|(_, block)| place(block, at));
                place(otherwise, at);
            }
            Action::Repeat { body, .. } | Action::As(_, body) => place(body, at),
            _ => {}
        }
    }
}

impl File {
    fn absorb(&mut self, other: Self) {
        self.tracks.extend(other.tracks);
        self.measures.extend(other.measures);
        self.rules.extend(other.rules);
        self.handlers.extend(other.handlers);
        self.events.extend(other.events);
    }
}
