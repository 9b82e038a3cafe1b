//! The declarations of stats, tracks and kinds of row.

use quintain_dice::Value;

use super::comments::comment_beside;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::recovery::Unit;
use super::tree::{File, Form, KindText, Layer, Node, StatLine, TrackLine};
use crate::program::{Owner, StatKind};
use crate::{Diagnostic, Span, limits};

impl Parser<'_> {
    pub(super) fn stat(&mut self, layer: Layer, comment_above: String) -> Parsed<StatLine> {
        let name = self.new_name("stat")?;
        self.stat_called(name, layer, comment_above)
    }

    pub(super) fn stat_called(
        &mut self,
        name: Span,
        layer: Layer,
        comment_above: String,
    ) -> Parsed<StatLine> {
        let has_kind = self.eat(":");
        let is_list = has_kind && self.eat("list");
        if is_list {
            self.expect("of", "stat resists: list of word = []")?;
        }
        let lists_dice = is_list && self.peek() == "dice";
        let lists_words = is_list && !lists_dice;
        let (mut kind, mut rows_of) = (StatKind::Plain, None);
        if has_kind {
            kind = match self.peek() {
                "dice" if lists_dice => StatKind::Plain,
                "dice" => StatKind::Dice,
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
        let mut default = if self.eat("=") { Some(self.expression()?) } else { None };
        if let Some(none) =
            default.as_mut().filter(|it| it.text() == "none" && (lists_words || rows_of.is_some()))
        {
            *none.form =
                if lists_words { Form::List(Vec::new()) } else { Form::Const(Value::Word("none".into())) };
        }
        default.iter_mut().filter(|_| lists_dice).for_each(Node::total_each_item);
        let (kind, words) = match (kind, default.as_ref().map(|node| &*node.form)) {
            (StatKind::Word(words), _) if lists_words => (StatKind::Plain, words),
            (StatKind::Plain, Some(Form::Const(Value::Word(_)))) => (StatKind::Word(Vec::new()), Vec::new()),
            (kind, _) => (kind, Vec::new()),
        };
        let meaning = comment_beside(&self.text[self.end..self.token.start]).unwrap_or(comment_above);
        Ok(StatLine { name, layer, kind, lists_words, lists_dice, words, rows_of, default, meaning })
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
        let (mut length, mut of_words) = (None, false);
        if is_list {
            self.advance();
            self.advance();
            if self.eat("of") {
                if self.token.kind != Kind::Name {
                    let written = self.atom()?;
                    let places = written.whole_number().and_then(|places| usize::try_from(places).ok());
                    length = Some(places.ok_or_else(|| {
                        let error =
                            Diagnostic::error("after `list of` comes the number of its items, or their kind");
                        error.at(&written.at).help("write it like `track slots: list of 9 = spell_slots`")
                    })?);
                }
                of_words = self.token.kind == Kind::Name && self.peek() != "dice";
                if of_words {
                    file.word_lists.push((name.clone(), Some(self.advance())));
                    length = length.or(Some(limits::USUAL_WORDS));
                }
            }
        } else {
            self.eat(":");
        }
        if self.peek() == "dice" {
            let error =
                Diagnostic::error("a track cannot hold dice that are still to be rolled").at(&self.here());
            return Err(error.help("keep a row that has them, or their number, and roll `(me.burning)d6`"));
        } else if !is_list && self.text[name.range.end..self.token.start].contains(':') {
            let error = Diagnostic::error("a track takes its kind from what it starts as").at(&self.here());
            return Err(error.help(format!("write `track {} = 0`, or `= none` for a row", name.text())));
        }
        self.expect("=", &format!("track {} = 0", name.text()))?;
        let track = TrackLine { name, owner, start: self.expression()? };
        let is_word = |item: &Node| matches!(&*item.form, Form::Const(Value::Word(word)) if !word.is_empty());
        if is_list
            && !of_words
            && track.start.written_items().is_some_and(|it| !it.is_empty() && it.iter().all(is_word))
        {
            file.word_lists.push((track.name.clone(), None));
            of_words = true;
        }
        if is_list { file.add_list(track, length, of_words) } else { file.add_track(track) }
    }
}
