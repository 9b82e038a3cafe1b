//! The declarations of a rule file, and the comments that describe them.

use quintain_dice::Value;

use super::lexer::{Kind, is_line_break, run};
use super::parser::{Parsed, Parser};
use super::recovery::Unit;
use super::tree::{
    Action, File, Form, HandlerText, Layer, RuleText, Setting, StatLine, Statement, Timing, TrackLine,
};
use crate::program::{Owner, StatKind};
use crate::{Diagnostic, Span, Use, limits, suggestion};

const OPENERS: [&str; 17] = [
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
            "track" => file.add_track(self.track(Owner::Fighter)?)?,
            "condition" => {
                let name = self.new_name("condition")?;
                let until = if self.eat_on_line("until") { Some(self.expression()?) } else { None };
                file.add_condition(name, until)?;
            }
            "side" | "fight" => {
                self.expect("track", &format!("{keyword} track morale = 10"))?;
                file.add_track(self.track(if keyword == "side" { Owner::Side } else { Owner::Fight })?)?;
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

    fn stat(&mut self, layer: Layer, comment_above: String) -> Parsed<StatLine> {
        let name = self.new_name("stat")?;
        let has_kind = self.eat(":");
        let lists_words = has_kind && self.eat("list");
        let kind = if lists_words {
            self.expect("of", "stat resists: list of word = []")?;
            if !self.eat("words") {
                self.expect("word", "stat resists: list of word = []")?;
            }
            Some(StatKind::Plain)
        } else {
            has_kind.then(|| self.stat_kind()).transpose()?
        };
        let default = if self.eat("=") { Some(self.expression()?) } else { None };
        let kind = kind.unwrap_or(match default.as_ref().map(|node| &*node.form) {
            Some(Form::Const(Value::Word(_))) => StatKind::Word(Vec::new()),
            _ => StatKind::Plain,
        });
        let beside = comment_beside(&self.text[self.end..self.token.start]);
        Ok(StatLine { name, layer, kind, lists_words, default, meaning: beside.unwrap_or(comment_above) })
    }

    fn stat_kind(&mut self) -> Parsed<StatKind> {
        if self.eat("dice") {
            return Ok(StatKind::Dice);
        } else if self.eat("word") {
            return Ok(StatKind::Word(Vec::new()));
        } else if !self.eat("one") {
            return Err(Diagnostic::error("after `:` comes `dice`, `word`, `list of word` or `one of`")
                .at(&self.here())
                .help("numbers need no kind, and a default follows `=`: `stat skill = 0`"));
        }
        self.expect("of", "stat pace: one of \"walk\", \"run\" = \"walk\"")?;
        let mut words = vec![self.word()?.to_owned()];
        while self.eat(",") {
            words.push(self.word()?.to_owned());
        }
        Ok(StatKind::Word(words))
    }

    fn track(&mut self, owner: Owner) -> Parsed<TrackLine> {
        let name = self.new_name("track")?;
        self.expect("=", &format!("track {} = 0", name.text()))?;
        Ok(TrackLine { name, owner, start: self.expression()? })
    }

    fn setting(&mut self, name: Span, layer: Layer, once: bool) -> Parsed<Setting> {
        self.expect("=", &format!("{} = formula", name.text()))?;
        Ok(Setting { name, layer, once, value: self.expression()? })
    }

    fn parameters(&mut self) -> Parsed<Vec<Span>> {
        let opening = self.here();
        if !self.eat_on_line("(") {
            return Ok(Vec::new());
        }
        let names = self.items(&opening, ")", |parser| parser.new_name("parameter"))?;
        let is_repeat =
            |index: &usize| names[..*index].iter().any(|name| name.text() == names[*index].text());
        match (0..names.len()).find(is_repeat) {
            Some(index) => {
                Err(Diagnostic::error(format!("two parameters are called `{}`", names[index].text()))
                    .at(&names[index])
                    .help("give each its own name"))
            }
            None => Ok(names),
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
            wraps: self.calls_previous,
        })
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

fn comment(line: &str) -> Option<&str> {
    Some(line.trim_start_matches('\u{feff}').trim().strip_prefix('#')?.trim_start_matches('#').trim())
}

/// The first run of comment lines.
fn opening_comment(gap: &str) -> String {
    gap.lines().skip_while(|line| comment(line).is_none()).map_while(comment).collect::<Vec<_>>().join("\n")
}

/// The comment lines that end `gap`, unless they are the file's opening comment.
fn comment_above(gap: &str, is_first: bool) -> String {
    // The first line of a later gap is the rest of the line before.
    let lines: Vec<_> = gap.split('\n').skip(usize::from(!is_first)).collect();
    let mut found: Vec<_> = lines.iter().rev().skip(1).map_while(|line| comment(line)).collect();
    if is_first && lines.iter().filter_map(|line| comment(line)).count() == found.len() {
        return String::new();
    }
    found.reverse();
    found.join(" ")
}

/// The comment that opens `gap`, with the indented comment lines that carry it on.
fn comment_beside(gap: &str) -> Option<String> {
    let first = comment(gap.split(is_line_break).next()?)?;
    let rest = gap.lines().skip(1).take_while(|line| line.starts_with("    ")).map_while(comment);
    Some([first].into_iter().chain(rest).collect::<Vec<_>>().join(" "))
}
