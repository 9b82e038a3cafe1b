//! Operators and their precedence, `if` and `let`.

use quintain_dice::{Math, Value};

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::tree::{Form, Loop, Node};
use crate::{Diagnostic, Span, limits};

/// How tightly an operator holds its operands, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    Or,
    And,
    Not,
    Compare,
    Add,
    Multiply,
    Sign,
    Power,
}

pub(super) fn comparison(symbol: &str) -> Option<Math> {
    Some(match symbol {
        "==" => Math::Equal,
        "!=" => Math::NotEqual,
        "<" => Math::Less,
        "<=" => Math::AtMost,
        ">" => Math::Greater,
        ">=" => Math::AtLeast,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Node> {
        self.nested(|parser| match parser.peek() {
            "let" => parser.lets(),
            _ => parser.operators(Grip::Or),
        })
    }

    /// An expression, or `from..to`.
    pub(super) fn expression_or_range(&mut self) -> Parsed<Node> {
        let from = self.expression()?;
        if !self.eat("..") {
            return Ok(from);
        }
        let to = self.expression()?;
        self.node(from.at.range.start, Form::Range(from, to))
    }

    /// What follows `for`.
    pub(super) fn loop_head(&mut self) -> Parsed<Loop> {
        let name = self.new_name("loop's item")?;
        self.expect("in", "for foe in enemies(me)")?;
        let source = self.expression_or_range()?;
        let even_if_down = self.even_if_down()?.is_some();
        let filter = if self.eat("if") { Some(self.expression()?) } else { None };
        Ok(Loop { name, source, even_if_down, filter })
    }

    fn even_if_down(&mut self) -> Parsed<Option<Span>> {
        let even = self.here();
        if !self.eat_on_line("even") {
            return Ok(None);
        }
        self.expect("if", "for x in side_a even if down")?;
        self.expect("down", "for x in side_a even if down")?;
        Ok(Some(even))
    }

    /// `group even if down` is short for `x for x in group even if down`.
    pub(super) fn with_the_fallen(&mut self, source: Node) -> Parsed<Node> {
        let Some(name) = self.even_if_down()? else { return Ok(source) };
        let (start, each) =
            (source.at.range.start, Node { form: Form::Name.into(), at: name.clone(), height: 0 });
        self.node(start, Form::Comprehension(each, Loop { name, source, even_if_down: true, filter: None }))
    }

    /// What follows the `=` of a `let`.
    pub(super) fn named_value(&mut self, name: &Span) -> Parsed<Node> {
        let roll = self.expression()?;
        let adds = self.eat_on_line("adding");
        if adds {
            self.expect("while", "let roll = 2d6 adding while largest_set(roll) == 2")?;
        } else if !self.eat_on_line("until") {
            return self.with_the_fallen(roll);
        }
        let (start, test) = (roll.at.range.start, self.expression()?);
        self.node(start, Form::Retry { name: name.clone(), roll, test, adds })
    }

    fn lets(&mut self) -> Parsed<Node> {
        let mut bindings = Vec::new();
        while self.peek() == "let" {
            let start = self.advance().range.start;
            let name = self.new_name("value")?;
            self.expect("=", "let hand = 5d6; count(hand == 6)")?;
            let value = self.named_value(&name)?;
            let is_parted = self.eat(";") || self.token.starts_line;
            if self.is_done() {
                let name = name.text();
                return Err(Diagnostic::error(format!("nothing is done with `{name}` after it is named"))
                    .at(&self.since(start))
                    .help(format!(
                        "end with the result that you want, as in `let {name} = 2d6; {name} + 1`"
                    )));
            } else if !is_parted {
                return Err(self.unexpected("`;`").help("the form is `let hand = 5d6; count(hand == 6)`"));
            } else if bindings.len() == limits::CHAIN {
                return Err(self.long_chain());
            }
            bindings.push((start, name, value));
        }
        let body = self.operators(Grip::Or)?;
        bindings
            .into_iter()
            .try_rfold(body, |body, (start, name, value)| self.node(start, Form::Let(name, value, body)))
    }

    /// What follows `if`. A ladder of `else if` is read in a loop, so it does not count as nesting.
    pub(super) fn conditional(&mut self) -> Parsed<Node> {
        const EXAMPLE: &str = "if d20 >= 11 then 2d6 else 0";
        let mut branches = Vec::new();
        while self.peek() == "if" {
            if branches.len() == limits::CHAIN {
                return Err(self.long_chain());
            }
            let start = self.advance().range.start;
            let condition = self.expression()?;
            self.expect("then", EXAMPLE)?;
            branches.push((start, condition, self.expression()?));
            self.expect("else", EXAMPLE)?;
        }
        let last = self.expression()?;
        branches
            .into_iter()
            .try_rfold(last, |no, (start, condition, yes)| self.node(start, Form::If(condition, yes, no)))
    }

    /// The next operator: its own grip, that of its right operand, and its arithmetic.
    fn operator(&self) -> Option<(Grip, Grip, Option<Math>)> {
        let (grip, right, math) = match self.peek() {
            "or" => return Some((Grip::Or, Grip::And, None)),
            "and" => return Some((Grip::And, Grip::Not, None)),
            "+" => (Grip::Add, Grip::Multiply, Math::Add),
            "-" => (Grip::Add, Grip::Multiply, Math::Subtract),
            "*" => (Grip::Multiply, Grip::Sign, Math::Multiply),
            "/" => (Grip::Multiply, Grip::Sign, Math::Divide),
            // At the start of a line, the first is a comment by habit and the second is a name.
            "//" if !self.token.starts_line => (Grip::Multiply, Grip::Sign, Math::FloorDivide),
            "mod" if !self.token.starts_line => (Grip::Multiply, Grip::Sign, Math::Modulo),
            "^" => (Grip::Power, Grip::Sign, Math::Power),
            _ if self.is_at_word_test() => return Some((Grip::Compare, Grip::Add, None)),
            other => (Grip::Compare, Grip::Add, comparison(other)?),
        };
        Some((grip, right, Some(math)))
    }

    fn operators(&mut self, loosest: Grip) -> Parsed<Node> {
        let start = self.token.start;
        let mut left = self.signed()?;
        let (mut has_compared, mut steps) = (false, 0);
        while let Some((grip, right_grip, math)) = self.operator().filter(|found| found.0 >= loosest) {
            if grip == Grip::Compare && std::mem::replace(&mut has_compared, true) {
                return Err(self.chained_comparison());
            } else if steps == limits::CHAIN {
                return Err(self.long_chain());
            }
            steps += 1;
            if grip == Grip::Compare && math.is_none() {
                left = self.word_test(left)?;
                continue;
            }
            self.advance();
            let right = match grip {
                Grip::Power => self.nested(|parser| parser.operators(right_grip))?,
                _ => self.operators(right_grip)?,
            };
            // In `2d8 + 2 * bonus each`, the `each` belongs to the `+`.
            let may_be_each = grip == Grip::Add || (grip == Grip::Multiply && loosest <= Grip::Add);
            let form = match math {
                Some(math) if may_be_each && self.eat_on_line("each") => self.each(math, left, right)?,
                Some(math) => Form::Binary(math, left, right),
                None if grip == Grip::And => Form::And(left, right),
                None => Form::Or(left, right),
            };
            left = self.node(start, form)?;
        }
        Ok(left)
    }

    /// Whether `in`, `not in`, or `is` and a name come next.
    fn is_at_word_test(&self) -> bool {
        let second = || Some(self.second()).filter(|second| second.kind == Kind::Name && !second.starts_line);
        !self.token.starts_line
            && match self.peek() {
                "in" => true,
                "is" => second().is_some(),
                "not" => second().is_some_and(|second| self.spelling(second) == "in"),
                _ => false,
            }
    }

    /// The name of a condition, or of something that holds one, such as `spell.effect`.
    pub(super) fn condition(&mut self) -> Parsed<Node> {
        let start = self.any_name("a condition")?.range.start;
        let mut node = self.node(start, Form::Name)?;
        while self.eat_on_line(".") {
            let field = self.any_name("a field")?;
            node = self.node(start, Form::Field(node, field))?;
        }
        Ok(node)
    }

    fn word_test(&mut self, left: Node) -> Parsed<Node> {
        let start = left.at.range.start;
        let (is_condition, is_denied) = (self.eat("is"), self.eat("not"));
        let form = if is_condition {
            Form::Is(left, self.condition()?)
        } else {
            self.advance();
            let mut among = self.operators(Grip::Add)?;
            if self.eat("..") {
                let to = self.operators(Grip::Add)?;
                among = self.node(among.at.range.start, Form::Range(among, to))?;
            }
            Form::In(left, among)
        };
        let test = self.node(start, form)?;
        if is_denied { self.node(start, Form::Unary(Math::Not, test)) } else { Ok(test) }
    }

    fn signed(&mut self) -> Parsed<Node> {
        let start = self.token.start;
        let (math, grip) = match self.peek() {
            "not" => (Some(Math::Not), Grip::Not),
            "-" => (Some(Math::Negate), Grip::Sign),
            "+" => (None, Grip::Sign),
            _ => return self.postfixed(),
        };
        self.advance();
        let operand = self.nested(|parser| parser.operators(grip))?;
        let form = match (math, &*operand.form) {
            (None, _) => Form::Bracketed(operand),
            (Some(Math::Negate), Form::Const(Value::Int(number))) => Form::Const(Value::Int(-number)),
            (Some(Math::Negate), Form::Const(Value::Real(number))) => Form::Const(Value::Real(0.0 - number)),
            (Some(math), _) => Form::Unary(math, operand),
        };
        self.node(start, form)
    }

    /// An atom with its fields, items, dice and modifiers.
    fn postfixed(&mut self) -> Parsed<Node> {
        let start = self.token.start;
        let mut node = self.atom()?;
        loop {
            let form = if self.peek() == "." && self.touches() {
                self.field(node)?
            } else if self.peek() == "[" && self.touches() {
                let opening = self.advance();
                let index = self.expression()?;
                self.close(&opening, "]")?;
                Form::Item(node, index)
            } else if self.token.starts_line
                || !matches!(self.token.kind, Kind::Name | Kind::Symbol("!" | "!="))
            {
                return Ok(node);
            } else if self.is_at_dice_after(&node)? {
                self.dice(Some(node))?
            } else if let Some(modifier) = self.modifier(&node)? {
                Form::Modified(node, modifier)
            } else {
                return Ok(node);
            };
            node = self.node(start, form)?;
        }
    }

    pub(super) fn field(&mut self, owner: Node) -> Parsed<Form> {
        self.advance();
        let name = self.any_name("the name of a stat or a track")?;
        if self.peek() == "(" && self.touches() {
            let (owner, name) = (owner.text(), name.text());
            return Err(Diagnostic::error("only a stat or a track can follow a dot")
                .at(&self.here())
                .help(format!("to call a rule or a function, write `{name}({owner})`")));
        }
        Ok(Form::Field(owner, name))
    }

    fn chained_comparison(&self) -> Diagnostic {
        Diagnostic::error("one comparison cannot follow another")
            .at(&self.here())
            .help("join them with `and`, as in `let x = 2d6; 5 <= x and x <= 9`")
    }
}
