//! Declarations that stand for plain tracks and rules, which are written out here in the language itself.
//! So every way of playing a fight has them, and none needs to know of them.

mod conditions;
mod decks;

use super::lexer::{Kind, token_at};
use super::parser::{Parsed, Parser};
use super::tree::File;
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
    match file.damage.faults.pop() {
        Some(fault) => Err(fault.at(name)),
        None => Ok(file),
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
