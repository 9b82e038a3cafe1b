//! The statements inside a rule or a handler.

use quintain_dice::Math;

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::recovery::Unit;
use super::tree::{Action, Block, Form, Statement};
use crate::{Diagnostic, limits};

/// The arithmetic of an assignment sign; `Some(None)` for `=`.
fn assignment(symbol: &str) -> Option<Option<Math>> {
    Some(match symbol {
        "=" => None,
        "+=" => Some(Math::Add),
        "-=" => Some(Math::Subtract),
        "*=" => Some(Math::Multiply),
        "/=" => Some(Math::Divide),
        "//=" => Some(Math::FloorDivide),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let opening = self.here();
        if !self.eat("{") {
            return Err(match self.peek() {
                "then" => Diagnostic::error("`then` is for choosing a value, not for doing something")
                    .at(&opening)
                    .help("put what is to be done in braces: `if hit { hurt(foe, 2) }`"),
                _ => self.unexpected("`{`"),
            });
        }
        let mut block = Vec::new();
        loop {
            while self.eat(";") {}
            if self.eat("}") {
                self.is_in_heading = false;
                return Ok(block);
            } else if self.is_done() || self.is_at_declaration() {
                self.note_unclosed(&opening);
                return Ok(block);
            }
            let start = self.token.start;
            if let Some(action) = self.recovering(Unit::Statement, |parser| parser.nested(Self::action)) {
                block.push(Statement { action, at: self.since(start) });
            }
        }
    }

    pub(super) fn is_at_line_end(&self) -> bool {
        self.token.starts_line || self.is_done() || matches!(self.peek(), ";" | "}")
    }

    pub(super) fn end_line(&self) -> Parsed<()> {
        if self.is_at_line_end() || self.unclosed_at == Some(self.token.start) {
            Ok(())
        } else {
            Err(self.unexpected("the end of the line"))
        }
    }

    fn action(&mut self) -> Parsed<Action> {
        let second = self.spelling(self.second());
        let has_name = self.second().kind == Kind::Name && !self.second().starts_line;
        let is_alone = self.second().starts_line || matches!(second, "" | ";" | "}");
        self.is_in_heading = matches!(self.peek(), "repeat" | "while" | "for" | "as");
        if second == "." || assignment(second).is_some() {
            return self.assignment_or_call();
        }
        let keyword = self.peek();
        let read: fn(&mut Self) -> Parsed<Action> = match keyword {
            "let" => Self::binding,
            "if" => Self::branches,
            "repeat" => Self::repeat,
            "while" => {
                |p| Ok(Action::Repeat { times: None, condition: Some(p.expression()?), body: p.block()? })
            }
            "for" => |p| Ok(Action::For(p.loop_head()?, p.block()?)),
            "as" => |p| Ok(Action::As(p.expression()?, p.block()?)),
            "emit" => Self::emit,
            "return" => |p| Ok(Action::Return(if p.is_at_line_end() { None } else { Some(p.expression()?) })),
            "end" => Self::end,
            "give" if has_name => Self::give,
            "take" if has_name || self.second().kind == Kind::Word => Self::take,
            "say" if matches!(self.second().kind, Kind::Word | Kind::UnclosedWord) => Self::say,
            "break" if is_alone => |_| Ok(Action::Break),
            "continue" if is_alone => |_| Ok(Action::Continue),
            _ => return self.assignment_or_call(),
        };
        self.advance();
        read(self)
    }

    fn binding(&mut self) -> Parsed<Action> {
        let name = self.new_name("value")?;
        self.expect("=", "let damage = 2d6")?;
        let value = self.named_value(&name)?;
        Ok(Action::Let(name, value))
    }

    fn branches(&mut self) -> Parsed<Action> {
        let outer = self.branches;
        let mut branches = Vec::new();
        let otherwise = loop {
            self.branches += 1;
            if self.branches > limits::CHAIN {
                return Err(self.long_chain());
            }
            self.is_in_heading = true;
            branches.push((self.expression()?, self.block()?));
            if !self.eat("else") {
                break Vec::new();
            } else if !self.eat("if") {
                break self.block()?;
            }
        };
        self.branches = outer;
        Ok(Action::If(branches, otherwise))
    }

    fn repeat(&mut self) -> Parsed<Action> {
        if self.peek() == "{" {
            return Err(self
                .unexpected("how often to repeat")
                .help("write `repeat 3 { … }` or `while test { … }`"));
        }
        let times = if self.peek() == "while" { None } else { Some(self.expression()?) };
        self.eat("times");
        let condition = if self.eat("while") { Some(self.expression()?) } else { None };
        Ok(Action::Repeat { times, condition, body: self.block()? })
    }

    fn emit(&mut self) -> Parsed<Action> {
        let name = self.new_name("event")?;
        let opening = self.here();
        let arguments =
            if self.eat_on_line("(") { self.items(&opening, ")", Self::expression)? } else { Vec::new() };
        self.emits.push((name.clone(), arguments.len()));
        Ok(Action::Emit(name, arguments))
    }

    fn give(&mut self) -> Parsed<Action> {
        const EXAMPLE: &str = "the form is `give foe poisoned`, or `give foe poisoned for 3 rounds`";
        let who = self.expression()?;
        if self.is_at_line_end() || self.peek() == "for" {
            return Err(Diagnostic::error("this needs a fighter and then a condition")
                .at(&who.at)
                .help(EXAMPLE));
        }
        let condition = self.condition()?;
        let rounds = if self.eat_on_line("for") { Some(self.expression()?) } else { None };
        if rounds.is_some() && !["rounds", "round"].into_iter().any(|unit| self.eat_on_line(unit)) {
            return Err(Diagnostic::error("a duration ends in `rounds`")
                .at(&self.since(who.at.range.start))
                .help(EXAMPLE));
        }
        Ok(Action::Give { who, condition, rounds })
    }

    fn take(&mut self) -> Parsed<Action> {
        let condition = if self.token.kind == Kind::Word { self.atom()? } else { self.condition()? };
        self.expect("from", "take poisoned from foe")?;
        Ok(Action::Take(condition, self.expression()?))
    }

    fn say(&mut self) -> Parsed<Action> {
        let inside = self.quoted(limits::SAYING)?;
        let (mut texts, mut values, mut from) = (Vec::new(), Vec::new(), inside.range.start);
        while let Some(brace) = self.text[from..inside.range.end].find(['{', '}']).map(|place| from + place) {
            let rest = &self.text[brace..inside.range.end];
            let Some(length) = rest.find('}').filter(|&length| length > 1) else {
                return Err(Diagnostic::error("in what is said, each pair of braces holds a formula")
                    .at(&self.span(brace, brace + 1))
                    .help("write it like `say \"{me} hits {foe}\"`; inside the braces, a word takes single quotes"));
            };
            texts.push(self.text[from..brace].to_owned());
            values.push(super::formula(&self.span(brace + 1, brace + length))?);
            from = brace + length + 1;
        }
        texts.push(self.text[from..inside.range.end].to_owned());
        Ok(Action::Say(texts, values))
    }

    fn end(&mut self) -> Parsed<Action> {
        if self.eat("turn") {
            return Ok(Action::EndTurn);
        } else if !self.eat("fight") {
            return Err(self.unexpected("`turn` or `fight` after `end`"));
        }
        let (mut ending, mut winner) = (None, None);
        loop {
            if ending.is_none() && self.eat_on_line("as") {
                ending = Some(self.word()?.to_owned());
            } else if winner.is_none() && self.eat_on_line("won") {
                self.expect("by", "end fight as \"routed\" won by enemy")?;
                winner = Some(self.expression()?);
            } else {
                return Ok(Action::EndFight { ending, winner });
            }
        }
    }

    fn assignment_or_call(&mut self) -> Parsed<Action> {
        let target = self.expression()?;
        if let Some(math) = assignment(self.peek()) {
            self.advance();
            if let Form::Item(list, _) = &*target.form {
                self.indexed.push(list.text().to_owned());
            }
            return Ok(Action::Assign(target, math, self.expression()?));
        }
        let help = match (&*target.form, target.text()) {
            (Form::Call(_), _) => return Ok(Action::Do(target)),
            (_, "var" | "local" | "const" | "set") => {
                "name a value with `let`: `let damage = 2d6`".to_owned()
            }
            (_, "say" | "print" | "log") => "to add a line to a trace, write `say \"{me} rests\"`".to_owned(),
            _ if !self.is_at_line_end() => return Err(self.unexpected("`=`, `+=` or `-=`")),
            (Form::Binary(Math::Equal, ..), _) => "`==` compares; to change something, write `=`".to_owned(),
            (Form::Name, name) => {
                format!("to call a rule write `{name}()`, and to give a result `return {name}`")
            }
            _ => "to change something use `=`, `+=` or `-=`, and to give a result put `return` first"
                .to_owned(),
        };
        Err(Diagnostic::error("this line does nothing").at(&target.at).help(help))
    }
}
