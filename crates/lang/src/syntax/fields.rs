//! The declarations of stats, tracks and kinds of row.

use quintain_dice::Value;

use super::comments::comment_beside;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::recovery::Unit;
use super::tree::{File, Form, KindText, Layer, StatLine, TrackLine};
use crate::program::{Owner, StatKind};
use crate::{Diagnostic, limits};

impl Parser<'_> {
    pub(super) fn stat(&mut self, layer: Layer, comment_above: String) -> Parsed<StatLine> {
        let name = self.new_name("stat")?;
        let has_kind = self.eat(":");
        let lists_words = has_kind && self.eat("list");
        if lists_words {
            self.expect("of", "stat resists: list of word = []")?;
        }
        let (mut kind, mut rows_of) = (StatKind::Plain, None);
        if has_kind {
            kind = match self.peek() {
                "dice" if !lists_words => StatKind::Dice,
                "word" | "words" => StatKind::Word(Vec::new()),
                "one" => {
                    self.advance();
                    self.expect("of", "stat pace: one of \"walk\", \"run\" = \"walk\"")?;
                    StatKind::Word(self.words()?)
                }
                _ if lists_words && self.token.kind == Kind::Word => StatKind::Word(self.words()?),
                _ if self.token.kind == Kind::Name && !self.token.starts_line && !self.is_at_dice() => {
                    rows_of = Some(self.here());
                    StatKind::Word(Vec::new())
                }
                _ => return Err(crate::diagnostic::no_such_kind(&self.here())),
            };
            if !matches!(&kind, StatKind::Word(words) if !words.is_empty()) {
                self.advance();
            }
        }
        let default = if self.eat("=") { Some(self.expression()?) } else { None };
        let (kind, words) = match (kind, default.as_ref().map(|node| &*node.form)) {
            (StatKind::Word(words), _) if lists_words => (StatKind::Plain, words),
            (StatKind::Plain, Some(Form::Const(Value::Word(_)))) => (StatKind::Word(Vec::new()), Vec::new()),
            (kind, _) => (kind, Vec::new()),
        };
        let meaning = comment_beside(&self.text[self.end..self.token.start]).unwrap_or(comment_above);
        Ok(StatLine { name, layer, kind, lists_words, words, rows_of, default, meaning })
    }

    fn words(&mut self) -> Parsed<Vec<String>> {
        let mut words = vec![self.word()?.to_owned()];
        while self.eat(",") {
            words.push(self.word()?.to_owned());
        }
        Ok(words)
    }

    pub(super) fn kind(&mut self) -> Parsed<KindText> {
        let (name, opening) = (self.new_name("kind")?, self.here());
        self.expect("{", "kind attack { to_hit = 0; damage: dice = d6 }")?;
        let mut fields = Vec::new();
        loop {
            while self.eat(";") {}
            if self.eat("}") {
                return Ok(KindText { name, fields });
            } else if self.is_done() || self.is_at_declaration() || fields.len() == limits::ITEMS {
                return Err(self.unclosed(&opening, "}"));
            }
            fields.extend(self.recovering(Unit::Field, |parser| parser.stat(Layer::Plain, String::new())));
        }
    }

    pub(super) fn track(&mut self, owner: Owner, file: &mut File) -> Parsed<()> {
        let name = self.new_name("track")?;
        let is_list = self.peek() == ":" && self.spelling(self.second()) == "list";
        let mut length = None;
        if is_list {
            self.advance();
            self.advance();
            if self.eat("of") {
                let written = self.atom()?;
                let places = written.whole_number().and_then(|places| usize::try_from(places).ok());
                length = Some(places.ok_or_else(|| {
                    let error = Diagnostic::error("after `list of` comes the number of its items");
                    error.at(&written.at).help("write it like `track slots: list of 9 = spell_slots`")
                })?);
            }
        }
        self.expect("=", &format!("track {} = 0", name.text()))?;
        let track = TrackLine { name, owner, start: self.expression()? };
        if is_list { file.add_list(track, length) } else { file.add_track(track) }
    }
}
