//! Dice, their modifiers and `each`. Where a reader could take it two ways, both are offered.

use quintain_dice::{Math, Value};

use super::atom::whole_number;
use super::expression::comparison;
use super::lexer::{Kind, digits};
use super::parser::{Parsed, Parser};
use super::tree::{Faces, Form, Modifier, Node, Sides};
use crate::{Diagnostic, Span};

/// Longer ones come first. `r` and `d` are here to be refused.
const MODIFIERS: [&str; 9] = ["kh", "kl", "dh", "dl", "ro", "rr", "k", "r", "d"];

fn first_modifier(text: &str) -> Option<&'static str> {
    MODIFIERS.into_iter().find(|name| text.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

fn is_modifiers(mut text: &str) -> bool {
    while let Some(name) = first_modifier(text) {
        text = &text[name.len()..];
        text = &text[digits(text)..];
    }
    text.is_empty()
}

/// Whether what looks like a name is a die: `d6`, `dF` and `d20kh1` are, and `d20_roll` is not.
pub(super) fn is_dice(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(['d', 'D']) else { return false };
    let sides = if rest.starts_with(['f', 'F']) { 1 } else { digits(rest) };
    sides > 0 && is_modifiers(&rest[sides..])
}

impl Parser<'_> {
    pub(super) fn is_at_dice(&self) -> bool {
        let is_letter = matches!(self.peek(), "d" | "D");
        is_dice(self.peek()) || (is_letter && self.text[self.token.end..].starts_with(['(', '{', '%']))
    }

    /// Whether `count` is the number of the dice that come next.
    pub(super) fn is_at_dice_after(&self, count: &Node) -> Parsed<bool> {
        let Some(rest) = self.peek().strip_prefix(['d', 'D']) else { return Ok(false) };
        let (before, next) = (count.text(), self.peek());
        match *count.form {
            Form::Const(_) => Ok(self.touches() || rest.is_empty() || self.is_at_dice()),
            Form::Bracketed(_) | Form::Call(_) | Form::Item(..) if self.touches() => {
                Ok(!is_modifiers(next) || rest.is_empty() || digits(rest) > 0)
            }
            _ if self.touches() || !self.is_at_dice() => Ok(false),
            _ => Err(Diagnostic::ambiguous(&self.span(count.at.range.start, self.token.end))
                .fix("to add them", format!("{before} + {next}"))
                .fix("to roll that many dice", format!("({before}){next}"))),
        }
    }

    /// From the `d` to the end of the sides.
    pub(super) fn dice(&mut self, count: Option<Node>) -> Parsed<Form> {
        let start = count.as_ref().map_or(self.token.start, |count| count.at.range.start);
        self.seek(self.token.start + 1);
        let sides_start = self.token.start;
        let next = self.peek();
        let sides = if let Some(number) = self.digits()? {
            Sides::Number(number)
        } else if self.eat("%") {
            Sides::Number(self.node(sides_start, Form::Const(Value::Int(100)))?)
        } else if next.starts_with(['f', 'F']) && is_modifiers(&next[1..]) {
            self.seek(sides_start + 1);
            Sides::Fudge
        } else if next == "(" {
            let form = self.bracketed()?;
            Sides::Number(self.node(sides_start, form)?)
        } else if next == "{" {
            let form = self.list("}")?;
            Sides::Faces(self.node(sides_start, form)?)
        } else {
            return Err(Diagnostic::error("these dice have no number of sides")
                .at(&self.since(start))
                .help("write `2d6`, `2d%`, `4dF`, `2d{1, 2, 2, 4}`, or a formula in brackets: `2d(sides)`"));
        };
        if self.touches() && self.token.kind == Kind::Number {
            return Err(Diagnostic::error("a die has a whole number of sides")
                .at(&self.span(start, self.token.end))
                .help("list any other faces in braces, as in `d{0, 1, 1, 2}`"));
        }
        let (dice, count_text) = (self.since(start), count.as_ref().map_or("", Node::text));
        let (sides_text, digits) = match &self.text[sides_start..self.end] {
            "66" => ("66", "10 * d6 + d6"),
            "666" => ("666", "100 * d6 + 10 * d6 + d6"),
            _ => return Ok(Form::Dice(count, sides)),
        };
        let digits = match count_text {
            "" | "1" => dice.fitted(digits.to_owned()),
            _ => format!("rolls({count_text}, {digits})"),
        };
        Err(Diagnostic::ambiguous(&dice)
            .fix("for a d6 as each digit", digits)
            .fix(format!("for {sides_text} sides"), format!("{count_text}d({sides_text})")))
    }

    /// Plain digits, without reading on into a fraction or an exponent.
    fn digits(&mut self) -> Parsed<Option<Node>> {
        let (start, length) = (self.token.start, digits(self.peek()));
        if length == 0 || self.token.starts_line {
            return Ok(None);
        }
        self.seek(start + length);
        let at = self.since(start);
        self.node(start, Form::Const(whole_number(at.text(), &at)?)).map(Some)
    }

    /// Digits or a bracket, touching a modifier.
    fn amount(&mut self) -> Parsed<Option<Node>> {
        match self.peek() {
            _ if !self.touches() => Ok(None),
            "(" => self.atom().map(Some),
            _ => self.digits(),
        }
    }

    pub(super) fn modifier(&mut self, pool: &Node) -> Parsed<Option<Modifier>> {
        if self.token.kind != Kind::Name {
            return self.explosion(pool);
        }
        let (start, word) = (self.token.start, self.peek());
        let is_attached = self.touches() && matches!(*pool.form, Form::Dice(..) | Form::Modified(..));
        let name = match first_modifier(word) {
            Some(name) if is_modifiers(word) && (self.touches() || word.len() > 1) => name,
            _ if is_attached && word != "each" => return Err(self.unknown_modifier(pool)),
            _ => return Ok(None),
        };
        self.seek(start + name.len());
        if name.starts_with('r') {
            let faces = self.faces()?;
            return self.reroll(pool, name, faces).map(Some);
        }
        let count = self.amount()?;
        if name == "d" {
            let (pool_text, count) = (pool.text(), count.as_ref().map_or("1", Node::text));
            return Err(Diagnostic::ambiguous(&self.since(pool.at.range.start))
                .fix("to drop the lowest", format!("{pool_text}dl{count}"))
                .fix("to drop the highest", format!("{pool_text}dh{count}"))
                .fix("to roll that many dice", format!("({pool_text})d{count}")));
        }
        Ok(Some(Modifier::Rank { keep: name.starts_with('k'), highest: !name.ends_with('l'), count }))
    }

    fn reroll(&self, pool: &Node, name: &str, faces: Option<Faces>) -> Parsed<Modifier> {
        let at = self.since(pool.at.range.start);
        let pool = pool.text();
        match faces {
            Some(faces) if name != "r" => Ok(Modifier::Reroll { once: name == "ro", faces }),
            None if name != "r" => Err(Diagnostic::error("this does not say which faces to reroll")
                .at(&at)
                .help(format!("give them with no space before: `{pool}{name}1` or `{pool}{name}<=2`"))),
            _ => {
                let faces = faces.as_ref().map_or("1", |faces| faces.at.text());
                Err(Diagnostic::ambiguous(&at)
                    .fix("to reroll once", format!("{pool}ro{faces}"))
                    .fix("to reroll until it stops", format!("{pool}rr{faces}")))
            }
        }
    }

    fn explosion(&mut self, pool: &Node) -> Parsed<Option<Modifier>> {
        let start = self.token.start;
        let same_die = self.text[start..].starts_with("!!");
        let marks = if same_die { "!!" } else { "!" };
        let Some(after) = self.text[start..].strip_prefix(marks) else { return Ok(None) };
        if !same_die && after.starts_with('=') && !(self.touches() && pool.is_notation()) {
            return Ok(None);
        }
        self.seek(start + marks.len());
        let faces = self.faces()?;
        match faces {
            Some(faces) if after.starts_with('=') && !after.starts_with("==") => {
                let (pool_text, value, before) = (pool.text(), faces.value.text(), &marks[1..]);
                Err(Diagnostic::ambiguous(&self.since(pool.at.range.start))
                    .fix(format!("to explode on {value}"), format!("{pool_text}{marks}=={value}"))
                    .fix(format!("to ask if it is not {value}"), format!("{pool_text}{before} != {value}")))
            }
            _ => Ok(Some(Modifier::Explode { same_die, faces })),
        }
    }

    /// The faces that a modifier picks: a comparison or an amount that touches it.
    fn faces(&mut self) -> Parsed<Option<Faces>> {
        let start = self.token.start;
        let test = if self.peek() == "=" { Some(Math::Equal) } else { comparison(self.peek()) };
        let (test, value) = match test {
            Some(test) if self.touches() => {
                self.advance();
                (test, Some(self.face()?))
            }
            _ => (Math::Equal, self.amount()?),
        };
        Ok(value.map(|value| Faces { test, value, at: self.since(start) }))
    }

    fn face(&mut self) -> Parsed<Node> {
        let start = self.token.start;
        let is_negative = self.eat("-");
        let mut value = match self.digits()? {
            Some(number) => number,
            None => self.nested(Self::atom)?,
        };
        while self.peek() == "." && self.touches() {
            let form = self.field(value)?;
            value = self.node(start, form)?;
        }
        if is_negative { self.node(start, Form::Unary(Math::Negate, value)) } else { Ok(value) }
    }

    fn unknown_modifier(&self, pool: &Node) -> Diagnostic {
        let word = self.peek().to_lowercase();
        let (letters, number) = word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let error = Diagnostic::error(format!("`{}` is not a dice modifier", self.peek())).at(&self.here());
        if matches!(letters, "x" | "e") && !number.is_empty() {
            let (at, dice) = (self.span(pool.at.range.start, self.token.end), pool.text());
            let error = match letters {
                "x" => error.at(&at).fix("to multiply", format!("{dice} * {number}")),
                _ => error.at(&at),
            };
            return error.fix(format!("to explode on {number}"), format!("{dice}!{number}"));
        }
        error.help(match letters {
            "cs" | "cf" => {
                "for a critical, name the die and test it, as in `let r = d20; r >= 19`; `count` counts successes"
            }
            "s" | "f" | "t" => "successes are counted by `count`, as in `count(5d10 >= 8)`",
            "min" | "mi" => "`max` raises each die to a floor, as in `[max(x, 2) for x in 4d6]`",
            "max" | "ma" => "`min` holds each die to a cap, as in `[min(x, 4) for x in 4d6]`",
            _ => {
                "the modifiers are `kh3`, `kl3`, `dh1`, `dl1`, `ro1`, `rr1`, `!` and `!!`; a formula goes in \
                  brackets, as in `kh(n)`"
            }
        })
    }

    /// `pool + amount each`, with the `each` just read.
    pub(super) fn each(&self, math: Math, pool: Node, amount: Node) -> Parsed<Form> {
        let at = self.since(pool.at.range.start);
        let sign = between(&pool, &amount);
        let (sign, dice, by) = (sign.text().trim(), pool.text(), amount.text());
        match &*pool.form {
            Form::Binary(Math::Add | Math::Subtract, first, second) => {
                let (inner, has_two_pools) = (between(first, second), second.has_dice());
                let (inner, first, second) = (inner.text().trim(), first.text(), second.text());
                let signed = if inner == "+" { second.to_owned() } else { format!("-{second}") };
                let error = Diagnostic::ambiguous(&at);
                if has_two_pools {
                    return Err(error
                        .fix("for every die of both", format!("[{first}, {second}] {sign} {by} each"))
                        .fix("for the last only", format!("{first} {inner} ({second} {sign} {by} each)")));
                }
                Err(error.fix("for both on every die", format!("{first} + ({signed} {sign} {by}) each")).fix(
                    format!("for `{second}` once"),
                    format!("({first} {sign} {by} each) {inner} {second}"),
                ))
            }
            Form::Const(_) => Err(Diagnostic::error(format!("`each` needs dice on the left, not `{dice}`"))
                .at(&at)
                .help("put the dice first, as in `2d8 + 1 each`")),
            _ if amount.has_dice() => Err(Diagnostic::ambiguous(&at)
                .fix(
                    format!("to roll `{by}` once for all"),
                    at.fitted(format!("let extra = {by}; {dice} {sign} extra each")),
                )
                .fix("to roll it for every die", format!("[x {sign} {by} for x in {dice}]"))),
            _ => Ok(Form::Each(math, pool, amount)),
        }
    }
}

fn between(left: &Node, right: &Node) -> Span {
    Span { source: left.at.source.clone(), range: left.at.range.end..right.at.range.start }
}
