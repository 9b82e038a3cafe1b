//! The parser's place in the text, and the moves that every part of the grammar makes.

use std::sync::Arc;

use super::lexer::{self, Kind, Token};
use super::notation::is_dice;
use super::tree::{Damage, Form, Node};
use crate::{Diagnostic, Source, Span, limits};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// Words that can never be names. Every other keyword is one only where no name could stand.
pub(super) const RESERVED: [&str; 13] =
    ["if", "then", "else", "and", "or", "not", "let", "for", "in", "while", "true", "false", "me"];

pub(super) struct Parser<'a> {
    source: &'a Arc<Source>,
    /// The source, up to the end of the stretch being read.
    pub text: &'a str,
    /// The next token.
    pub token: Token,
    /// Where the last token ended.
    pub end: usize,
    nesting: usize,
    /// The `else if`s that the present statement is under.
    pub branches: usize,
    /// Whether `previous` has been called since this was cleared.
    pub calls_previous: bool,
    /// Each `emit` so far, with its number of arguments.
    pub emits: Vec<(Span, usize)>,
    /// Each name so far whose items are assigned to.
    pub indexed: Vec<String>,
    /// Whether a block is to follow what is being read.
    pub is_in_heading: bool,
    pub damage: Damage,
    /// Where a block was last found to lack its `}`.
    pub unclosed_at: Option<usize>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(span: &'a Span) -> Parsed<Self> {
        let length = span.text().len();
        if length > limits::TEXT {
            let message = format!("{} holds more than {} bytes of rules", span.source.name, limits::TEXT);
            return Err(Diagnostic::error(message).help("split it into several rule files, joined by `use`"));
        }
        let (text, end) = match length {
            0 => ("", 0),
            _ => (&span.source.text[..span.range.end], span.range.start),
        };
        let token = lexer::token_at(text, end);
        let (source, emits) = (&span.source, Vec::new());
        let damage = Damage::default();
        Ok(Self {
            source,
            text,
            token,
            end,
            nesting: 0,
            branches: 0,
            calls_previous: false,
            emits,
            indexed: Vec::new(),
            is_in_heading: false,
            damage,
            unclosed_at: None,
        })
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span { source: self.source.clone(), range: start..end }
    }

    /// From `start` to the end of the last token.
    pub(super) fn since(&self, start: usize) -> Span {
        self.span(start, self.end)
    }

    pub(super) fn here(&self) -> Span {
        self.span(self.token.start, self.token.end)
    }

    pub(super) fn spelling(&self, token: Token) -> &'a str {
        match token.kind {
            Kind::Symbol(symbol) => symbol,
            _ => &self.text[token.start..token.end],
        }
    }

    /// The next token, as text.
    pub(super) fn peek(&self) -> &'a str {
        self.spelling(self.token)
    }

    /// The token after the next.
    pub(super) fn second(&self) -> Token {
        lexer::token_at(self.text, self.token.end)
    }

    pub(super) fn is_done(&self) -> bool {
        self.token.kind == Kind::End
    }

    /// Whether the next token follows the last with no space.
    pub(super) fn touches(&self) -> bool {
        self.token.start == self.end
    }

    /// Goes on from `position`, which may be inside the next token.
    pub(super) fn seek(&mut self, position: usize) {
        self.end = position;
        self.token = lexer::token_at(self.text, position);
    }

    pub(super) fn advance(&mut self) -> Span {
        let span = self.here();
        self.seek(self.token.end);
        span
    }

    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        let found = self.peek() == wanted;
        if found {
            self.seek(self.token.end);
        }
        found
    }

    /// As `eat`, for a keyword that could as well be a name that opens the next line.
    pub(super) fn eat_on_line(&mut self, wanted: &str) -> bool {
        !self.token.starts_line && self.eat(wanted)
    }

    /// Takes `wanted`, or fails and shows `example`.
    pub(super) fn expect(&mut self, wanted: &str, example: &str) -> Parsed<()> {
        if self.eat(wanted) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{wanted}`")).help(format!("the form is `{example}`")))
    }

    pub(super) fn close(&mut self, opening: &Span, closing: &str) -> Parsed<()> {
        if self.eat(closing) { Ok(()) } else { Err(self.unclosed(opening, closing)) }
    }

    /// Any name, reserved or not.
    pub(super) fn any_name(&mut self, wanted: &str) -> Parsed<Span> {
        if self.token.kind != Kind::Name {
            return Err(self.unexpected(wanted));
        }
        self.short("name", limits::NAME)?;
        Ok(self.advance())
    }

    /// A name that is being given to something.
    pub(super) fn new_name(&mut self, what: &str) -> Parsed<Span> {
        let name = self.any_name(&format!("a name for the {what}"))?;
        let text = name.text();
        let reason = if RESERVED.contains(&text) {
            "is a word of the language"
        } else if is_dice(text) {
            "is a die"
        } else if self.peek() == "-" && self.touches() {
            return Err(Diagnostic::error("a name cannot hold `-`, which means minus")
                .at(&self.here())
                .help("join its words with `_`, as in `hit_points`"));
        } else {
            return Ok(name);
        };
        Err(Diagnostic::error(format!("`{text}` {reason}, so it cannot name a {what}"))
            .at(&name)
            .help(format!("choose another name, such as `my_{text}`")))
    }

    /// Text in quotes, without them.
    pub(super) fn word(&mut self) -> Parsed<&'a str> {
        Ok(&self.text[self.quoted(limits::NAME)?.range])
    }

    /// The place of the same, if it has so many characters at most.
    pub(super) fn quoted(&mut self, most: usize) -> Parsed<Span> {
        if self.token.kind != Kind::Word {
            return Err(self.unexpected("a word in quotes"));
        }
        self.short("word", most)?;
        let mut inside = self.peek().chars();
        let start = self.token.start + inside.next().map_or(0, char::len_utf8);
        inside.next_back();
        if inside.as_str().contains(char::is_control) {
            return Err(Diagnostic::error("this word holds a tab or another control character")
                .at(&self.here())
                .help("type the word again"));
        }
        self.advance();
        Ok(self.span(start, start + inside.as_str().len()))
    }

    fn short(&self, what: &str, most: usize) -> Parsed<()> {
        if self.peek().chars().nth(most).is_none() {
            return Ok(());
        }
        let message = format!("this {what} is longer than {most} characters");
        Err(Diagnostic::error(message).at(&self.here()).help("shorten it"))
    }

    /// Items with commas between them, up to `closing`.
    pub(super) fn items<T>(
        &mut self,
        opening: &Span,
        closing: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.peek() != closing && !self.is_done() {
            if items.len() == limits::ITEMS {
                let message = format!("there are more than {} items in these brackets", limits::ITEMS);
                return Err(Diagnostic::error(message)
                    .at(opening)
                    .help("use a formula in place of the list"));
            }
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(opening, closing)?;
        Ok(items)
    }

    /// Every way in which the grammar leads back to itself passes through here.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting > limits::NESTING {
            return Err(Diagnostic::error(format!("this is nested more than {} deep", limits::NESTING))
                .at(&self.here())
                .help("name the inner parts with `let`, or remove brackets that are not needed"));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    /// A node that runs from `start` to the end of the last token.
    pub(super) fn node(&self, start: usize, form: Form) -> Parsed<Node> {
        let height = form.children().iter().map(|child| child.height + 1).max().unwrap_or(0);
        if height > limits::HEIGHT {
            return Err(self.long_chain());
        }
        Ok(Node { form: Box::new(form), at: self.since(start), height })
    }

    pub(super) fn long_chain(&self) -> Diagnostic {
        Diagnostic::error(format!("there are more than {} steps in a row here", limits::CHAIN))
            .at(&self.span(self.end, self.token.end))
            .help(
                "group them in brackets, or use a list: `sum([a, b, c])`, `[\"head\", \"arm\", \"leg\"][d3]`",
            )
    }
}
