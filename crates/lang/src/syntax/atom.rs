//! Numbers, words, names, calls, lists and brackets.

use quintain_dice::Value;

use super::lexer::Kind;
use super::parser::{Parsed, Parser, RESERVED};
use super::tree::{Call, Form, Node};
use crate::{Diagnostic, Span};

impl Parser<'_> {
    pub(super) fn atom(&mut self) -> Parsed<Node> {
        let start = self.token.start;
        let goes_on = |word| {
            RESERVED.contains(&word) || ["mod", "is", "each", "until", "adding", "even"].contains(&word)
        };
        if self.token.starts_line
            && self.end > 0
            && self.is_at_declaration()
            && !goes_on(self.spelling(self.second()))
        {
            let error = Diagnostic::error("this line ends before its formula does");
            let last = self.text[..self.end].char_indices().next_back().map_or(0, |(place, _)| place);
            return Err(error.at(&self.span(last, self.end)).help("add a number, dice or a name after this"));
        }
        let form = match (self.token.kind, self.peek()) {
            (Kind::Number, _) => Form::Const(self.number()?),
            (Kind::Word, _) => Form::Const(Value::Word(self.word()?.into())),
            (_, "(") => self.bracketed()?,
            (_, "[") => self.list("]")?,
            (_, "if") => return self.conditional(),
            (_, truth @ ("true" | "false")) => {
                self.advance();
                Form::Const(Value::Int((truth == "true").into()))
            }
            (Kind::Name, _) if self.is_at_dice() => self.dice(None)?,
            (Kind::Name, name) if name == "me" || !RESERVED.contains(&name) => self.name_or_call()?,
            _ => return Err(self.unexpected("a number, dice or a name")),
        };
        self.node(start, form)
    }

    fn number(&mut self) -> Parsed<Value> {
        let at = self.advance();
        let written = at.text().replace('_', "");
        let is_percentage = self.touches() && self.peek() == "%" && self.second().kind != Kind::Number;
        if !is_percentage && !written.contains(['.', 'e', 'E']) {
            return whole_number(&written, &at);
        }
        let scale = if is_percentage && self.eat("%") { 100.0 } else { 1.0 };
        match written.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Value::Real(number / scale)),
            _ => Err(Diagnostic::error("this number is too large").at(&at).help("numbers go up to 1e308")),
        }
    }

    pub(super) fn bracketed(&mut self) -> Parsed<Form> {
        let opening = self.advance();
        let inner = self.expression_or_range()?;
        let inner = self.comprehension(inner)?;
        if self.peek() == "," {
            return Err(Diagnostic::error("round brackets hold one value, but here is a comma")
                .at(&self.here())
                .help("for several values write `[a, b]`; for a choice, `if test then a else b`"));
        }
        self.close(&opening, ")")?;
        Ok(Form::Bracketed(inner))
    }

    pub(super) fn list(&mut self, closing: &str) -> Parsed<Form> {
        let opening = self.advance();
        let mut items = self.items(&opening, closing, |parser| {
            let item = parser.expression_or_range()?;
            if closing != "}" || !parser.eat(":") {
                return parser.comprehension(item);
            }
            let copies = parser.expression()?;
            parser.node(item.at.range.start, Form::Copies(item, copies))
        })?;
        Ok(match &items[..] {
            [only] if matches!(*only.form, Form::Comprehension(..)) => Form::Bracketed(items.remove(0)),
            _ => Form::List(items),
        })
    }

    /// `value`, or a comprehension of it if `for` comes next.
    fn comprehension(&mut self, value: Node) -> Parsed<Node> {
        if !self.eat("for") {
            return self.with_the_fallen(value);
        }
        let each = self.loop_head()?;
        self.node(value.at.range.start, Form::Comprehension(value, each))
    }

    /// What follows `deck`. In `if deck { … }` that is a user's name, and the braces are a block.
    fn deck(&mut self) -> Parsed<Form> {
        let (end, start) = (self.end, self.token.start);
        let cards = self.list("}").and_then(|cards| match cards {
            Form::List(cards) => Ok(Form::Deck(cards)),
            other => Ok(Form::Deck(vec![self.node(start, other)?])),
        });
        if self.is_in_heading && (cards.is_err() || self.is_at_line_end() || self.peek() == "else") {
            self.seek(end);
            return Ok(Form::Name);
        }
        cards
    }

    fn name_or_call(&mut self) -> Parsed<Form> {
        let name = self.any_name("a name")?;
        if name.text() == "deck" && self.peek() == "{" && !self.token.starts_line {
            return self.deck();
        } else if self.peek() != "(" || self.token.starts_line {
            return Ok(Form::Name);
        }
        self.calls_previous |= name.text() == "previous";
        let opening = self.advance();
        let mut call = Call { name, arguments: Vec::new(), options: Vec::new() };
        self.items(&opening, ")", |parser| {
            let sign = parser.spelling(parser.second());
            // In the first argument, `=` is more likely a slip for `==`.
            let is_option = sign == ":" || (sign == "=" && !call.arguments.is_empty());
            if is_option && parser.token.kind == Kind::Name && !parser.is_at_dice() {
                let name = parser.any_name("a name")?;
                parser.advance();
                call.options.push((name, parser.expression()?));
            } else {
                let argument = parser.expression_or_range()?;
                call.arguments.push(parser.comprehension(argument)?);
            }
            Ok(())
        })?;
        Ok(Form::Call(call))
    }
}

pub(super) fn whole_number(digits: &str, at: &Span) -> Parsed<Value> {
    digits.parse().map(Value::Int).map_err(|_| {
        Diagnostic::error("this number is too large")
            .at(at)
            .help(format!("whole numbers go up to {}", i64::MAX))
    })
}
