//! The declarations of a rule file.

use super::comments::{comment_above, opening_comment};
use super::lexer::{Kind, run};
use super::parser::{Parsed, Parser};
use super::recovery::Unit;
use super::tree::{Action, File, HandlerText, Layer, Parameter, RuleText, Setting, Statement, Timing};
use crate::program::Owner;
use crate::{Diagnostic, Span, Use, limits, suggestion};

const OPENERS: [&str; 19] = [
    "kind",
    "table",
    "condition",
    "stat",
    "track",
    "measure",
    "rule",
    "modifier",
    "on",
    "use",
    "down",
    "vitality",
    "initiative",
    "turns",
    "event",
    "default",
    "replace",
    "side",
    "fight",
];

impl Parser<'_> {
    pub(super) fn file(mut self) -> Parsed<File> {
        let mut file = File { summary: opening_comment(&self.text[..self.token.start]), ..File::default() };
        for count in 0.. {
            while self.eat(";") {}
            if self.is_done() {
                break;
            } else if count == limits::DECLARATIONS {
                let message = format!("this file has more than {} declarations", limits::DECLARATIONS);
                return Err(Diagnostic::error(message)
                    .at(&self.here())
                    .help("split it, and join the parts by `use`"));
            }
            self.recovering(Unit::Declaration, |parser| parser.declaration(&mut file));
        }
        file.indexed = self.indexed;
        file.events.append(&mut self.emits);
        Ok(File { damage: self.damage, ..file })
    }

    /// Whether a declaration comes next, which inside a block means that a brace is missing.
    pub(super) fn is_at_declaration(&self) -> bool {
        let second = self.second();
        OPENERS.contains(&self.peek()) && second.kind == Kind::Name && !second.starts_line
    }

    fn declaration(&mut self, file: &mut File) -> Parsed<()> {
        self.is_in_heading = false;
        let above = &self.text[self.end..self.token.start];
        let is_first = self.end == 0;
        let layer = match self.peek() {
            "default" => Layer::Default,
            "replace" => Layer::Replace,
            _ => Layer::Plain,
        };
        if layer != Layer::Plain {
            self.advance();
            if !matches!(self.peek(), "rule" | "stat" | "vitality" | "initiative") {
                return Err(self.unexpected("`rule`, `stat`, `vitality` or `initiative`"));
            }
        }
        let keyword = self.peek();
        if !OPENERS.contains(&keyword) {
            return Err(self.not_a_declaration());
        }
        let at = self.advance();
        match keyword {
            "use" => file.uses.push(self.used_module()?),
            "stat" => file.stats.push(self.stat(layer, comment_above(above, is_first))?),
            "track" => self.track(Owner::Fighter, file)?,
            "kind" => file.kinds.push(self.kind()?),
            "table" => file.rules.push(self.table()?),
            "condition" => {
                let name = self.new_name("condition")?;
                let until = if self.eat_on_line("until") { Some(self.expression()?) } else { None };
                file.add_condition(name, until)?;
            }
            "side" | "fight" => {
                self.expect("track", &format!("{keyword} track morale = 10"))?;
                self.track(if keyword == "side" { Owner::Side } else { Owner::Fight }, file)?;
            }
            "measure" => file.measures.push(self.new_name("measure")?),
            "down" => {
                self.expect("when", "down when hp <= 0")?;
                file.down.push(self.expression()?);
            }
            "vitality" => file.vitality.push(self.setting(at, layer, false)?),
            "initiative" => {
                let once = self.eat("once");
                file.initiative.push(self.setting(at, layer, once)?);
            }
            "turns" => {
                self.expect("are", "turns are simultaneous")?;
                self.expect("simultaneous", "turns are simultaneous")?;
                file.simultaneous = true;
            }
            "event" => file.events.push((self.new_name("event")?, self.parameters()?.len())),
            "on" => file.handlers.push(self.handler()?),
            "modifier" => file.rules.push(self.rule(Layer::Modifier)?),
            _ => file.rules.push(self.rule(layer)?),
        }
        Ok(())
    }

    fn not_a_declaration(&self) -> Diagnostic {
        let error = self.unexpected("a declaration");
        let name = self.peek();
        let help = match (name, self.spelling(self.second())) {
            ("//", _) => return error,
            _ if self.token.kind != Kind::Name => None,
            ("let" | "if" | "for" | "repeat" | "while" | "emit", _) | (_, "." | "+=" | "-=") => {
                Some("what happens goes inside a rule, or a handler such as `on turn { … }`".to_owned())
            }
            (_, "=") => suggestion(name, ["vitality", "initiative"]).or_else(|| {
                Some(format!("write `stat {name} = …` for an input, or `track {name} = …` for state"))
            }),
            ("def" | "fn" | "function", _) | (_, "(") => Some("a rule starts with `rule`".to_owned()),
            _ => suggestion(name, OPENERS),
        };
        error.help(help.unwrap_or_else(|| {
            "a line starts with `stat`, `track`, `rule`, `on` or the like, and a comment with `#`".to_owned()
        }))
    }

    fn used_module(&mut self) -> Parsed<Use> {
        let start = self.token.start;
        let name = match self.token.kind {
            _ if self.is_at_line_end() => return Err(self.unexpected("the name of a module after `use`")),
            Kind::Word | Kind::UnclosedWord => self.word()?,
            _ => {
                let length =
                    run(&self.text[start..], |c| !c.is_whitespace() && !matches!(c, '#' | ';' | ','));
                self.seek(start + length);
                &self.text[start..start + length]
            }
        };
        Ok(Use { name: name.to_owned(), is_file: name.contains(['.', '/', '\\']), at: self.since(start) })
    }

    fn setting(&mut self, name: Span, layer: Layer, once: bool) -> Parsed<Setting> {
        self.expect("=", &format!("{} = formula", name.text()))?;
        Ok(Setting { name, layer, once, value: self.expression()? })
    }

    fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        let opening = self.here();
        if !self.eat_on_line("(") {
            return Ok(Vec::new());
        }
        let parameters = self.items(&opening, ")", |parser| {
            let name = parser.new_name("parameter")?;
            let has_kind = parser.eat(":");
            let is_list = has_kind && parser.eat("list");
            if is_list {
                parser.expect("of", "rule volley(blows: list of attack)")?;
            }
            let kind = has_kind.then(|| parser.any_name("a kind of row")).transpose()?;
            Ok(Parameter { name, kind, is_list })
        })?;
        let names: Vec<_> = parameters.iter().map(|parameter| &parameter.name).collect();
        let is_repeat =
            |index: &usize| names[..*index].iter().any(|name| name.text() == names[*index].text());
        match (0..names.len()).find(is_repeat) {
            Some(index) => {
                Err(Diagnostic::error(format!("two parameters are called `{}`", names[index].text()))
                    .at(names[index])
                    .help("give each its own name"))
            }
            None => Ok(parameters),
        }
    }

    fn rule(&mut self, layer: Layer) -> Parsed<RuleText> {
        let name = self.new_name("rule")?;
        let parameters = self.parameters()?;
        self.calls_previous = false;
        let body = if self.eat("=") {
            let value = self.expression()?;
            vec![Statement { at: value.at.clone(), action: Action::Return(Some(value)) }]
        } else if self.peek() == "{" {
            self.block()?
        } else {
            return Err(self
                .unexpected("`=` or `{`")
                .help("the forms are `rule name(who) = formula` and `rule name(who) { … }`"));
        };
        Ok(RuleText {
            at: self.since(name.range.start),
            name,
            layer,
            parameters,
            body,
            cells: None,
            wraps: self.calls_previous,
        })
    }

    fn table(&mut self) -> Parsed<RuleText> {
        let (name, parameters) = (self.new_name("table")?, self.parameters()?);
        if !matches!(parameters.len(), 1 | 2) {
            return Err(Diagnostic::error("a table is looked up by its row, or by its row and its column")
                .at(&name)
                .help("write it like `table results(roll, odds): word`"));
        }
        let cells = Some(self.stat_called(name.clone(), Layer::Plain, String::new())?);
        let (at, layer) = (self.since(name.range.start), Layer::Plain);
        Ok(RuleText { at, name, layer, parameters, body: Vec::new(), cells, wraps: false })
    }

    fn handler(&mut self) -> Parsed<HandlerText> {
        let timing = match self.peek() {
            "early" if self.second().kind == Kind::Name => Timing::Early,
            "late" if self.second().kind == Kind::Name => Timing::Late,
            _ => Timing::Plain,
        };
        if timing != Timing::Plain {
            self.advance();
        }
        let start = self.any_name("a moment such as `turn`, or an event")?.range.start;
        let _ = self.eat_on_line("starts") || self.eat_on_line("ends");
        let event = self.since(start);
        let parameters = self.parameters()?;
        let even_if_down = self.eat("even");
        if even_if_down {
            self.expect("if", "on turn even if down { … }")?;
            self.expect("down", "on turn even if down { … }")?;
        }
        Ok(HandlerText { event, timing, parameters, even_if_down, body: self.block()? })
    }
}
