//! What `--find` asks of a fight: phrases, formulas and figures, joined by `and`, `or` and `not`.

use std::ops::Range;

use quintain_dice::Math;
use quintain_engine::{FightResult, Gauge, Outcome, Play, Setup, Side};
use quintain_lang::{Diagnostic, Source, Span};
use quintain_study::Study;

use super::phrase::{self, Demand};

const LONGEST: usize = 500;
const FORMS: &str = "write an ending, as in \"b wins by round 2\", or a condition, as in \"rogue.hp < 3\"; \
                     `and`, `or` and `not` join them";

pub(super) enum Condition {
    Outcome(Outcome),
    Compare(Figure, Math, f64),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
}

#[derive(Clone, Copy)]
pub(super) enum Figure {
    Rounds,
    Gauge(usize),
}

const SIGNS: [(&str, Math); 7] = [
    ("<=", Math::AtMost),
    (">=", Math::AtLeast),
    ("==", Math::Equal),
    ("!=", Math::NotEqual),
    ("<", Math::Less),
    (">", Math::Greater),
    ("=", Math::Equal),
];

impl Condition {
    /// Also gives the cell's setup with just the gauges that the condition reads.
    pub(super) fn read(
        text: &str,
        study: &Study,
        cell: u64,
        setup: &Setup,
    ) -> Result<(Self, Setup), Diagnostic> {
        if text.len() > LONGEST {
            let cause = format!("the condition is longer than {LONGEST} characters");
            return Err(Diagnostic::error(cause).help("put it under [metrics], and give its name"));
        }
        let setup = Setup { gauges: Vec::new(), records: Vec::new(), ..setup.clone() };
        let mut reader = Reader { study, cell, setup };
        Ok((reader.condition(&Span::whole(&Source::new("--find", text)))?, reader.setup))
    }

    pub(super) fn holds(&self, fight: &FightResult) -> bool {
        match self {
            Self::Outcome(outcome) => *outcome == fight.ending.outcome,
            Self::Compare(figure, sign, number) => {
                let value = match *figure {
                    Figure::Rounds => Some(f64::from(fight.ending.rounds)),
                    Figure::Gauge(gauge) => fight.gauges[gauge],
                };
                value.is_some_and(|value| sign.compare(value, *number))
            }
            Self::All(parts) => parts.iter().all(|part| part.holds(fight)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(fight)),
            Self::Not(part) => !part.holds(fight),
        }
    }

    fn not_zero(figure: Figure) -> Self {
        Self::Compare(figure, Math::NotEqual, 0.0)
    }
}

struct Reader<'a> {
    study: &'a Study,
    cell: u64,
    setup: Setup,
}

impl Reader<'_> {
    fn condition(&mut self, at: &Span) -> Result<Condition, Diagnostic> {
        let at = &trimmed(at);
        let text = at.text();
        if let Some(demands) = phrase::read(text, &self.setup) {
            return Ok(Condition::All(demands.into_iter().map(|demand| self.demand(demand)).collect()));
        }
        // The scenario's own names come before ours.
        let compared = comparison(at);
        let name = compared.as_ref().map_or(at, |(name, ..)| name);
        let is_metric = self.study.about().metrics.iter().any(|metric| metric == name.text());
        let figure = match self.study.reading(self.cell, &self.setup, if is_metric { name } else { at }) {
            Ok(reading) if is_metric => self.gauge(Gauge::Reading(reading)),
            Ok(reading) => return Ok(Condition::not_zero(self.gauge(Gauge::Reading(reading)))),
            Err(fault) if is_metric => return Err(fault),
            Err(fault) => match self.built_in(name)? {
                Some(figure) => figure,
                None => return self.compound(at)?.ok_or_else(|| unclear(at, fault)),
            },
        };
        Ok(compared.map_or(Condition::not_zero(figure), |(_, sign, number)| {
            Condition::Compare(figure, sign, number)
        }))
    }

    fn compound(&mut self, at: &Span) -> Result<Option<Condition>, Diagnostic> {
        let text = at.text();
        // The `and` of an `if` is its own.
        if text.starts_with("if ") || text.starts_with("let ") {
            return Ok(None);
        }
        for (word, join) in [("or", Condition::Any as fn(_) -> _), ("and", Condition::All)] {
            if let Some(found) = outermost(text, word) {
                let halves = [0..found, found + word.len()..text.len()];
                let halves = halves.into_iter().map(|half| self.condition(&part(at, half)));
                return Ok(Some(join(halves.collect::<Result<_, _>>()?)));
            }
        }
        if outermost(text, "not") == Some(0) {
            return Ok(Some(Condition::Not(self.condition(&part(at, 3..text.len()))?.into())));
        }
        let is_bracketed = text.starts_with('(') && text.ends_with(')');
        is_bracketed.then(|| self.condition(&part(at, 1..text.len() - 1))).transpose()
    }

    /// A column of the summary that each fight has a value for.
    fn built_in(&mut self, name: &Span) -> Result<Option<Figure>, Diagnostic> {
        let (gauge, needs_vitality) = match name.text() {
            "rounds" | "steps" => return Ok(Some(Figure::Rounds)),
            "encounters_won" => (Gauge::EncountersWon, false),
            "first_round_fall" => (Gauge::FirstRoundFall, false),
            "comeback" => (Gauge::Comeback, true),
            "lead_changes" => (Gauge::LeadChanges, true),
            "left_a" => (Gauge::Left(Side::A), true),
            "left_b" => (Gauge::Left(Side::B), true),
            _ => return Ok(None),
        };
        let needs = |what| Diagnostic::error(format!("`{}` needs {what}", name.text())).at(name).help(FORMS);
        match self.setup.play {
            Play::Timeline { .. } => Err(needs("a fight, and this is a timeline")),
            _ if needs_vitality && self.setup.program.vitality.is_none() => {
                Err(needs("rules that have a `vitality`"))
            }
            _ => Ok(Some(self.gauge(gauge))),
        }
    }

    fn demand(&mut self, demand: Demand) -> Condition {
        match demand {
            Demand::Outcome(outcome) => Condition::Outcome(outcome),
            Demand::Rounds(rounds) => Condition::All(vec![
                Condition::Compare(Figure::Rounds, Math::AtLeast, f64::from(*rounds.start())),
                Condition::Compare(Figure::Rounds, Math::AtMost, f64::from(*rounds.end())),
            ]),
            Demand::Any(gauges, is_wanted) => {
                let any = Condition::Any(
                    gauges.into_iter().map(|gauge| Condition::not_zero(self.gauge(gauge))).collect(),
                );
                if is_wanted { any } else { Condition::Not(any.into()) }
            }
        }
    }

    fn gauge(&mut self, gauge: Gauge) -> Figure {
        self.setup.gauges.push(gauge);
        Figure::Gauge(self.setup.gauges.len() - 1)
    }
}

/// Several bare words were meant as a phrase, and what the formula's parser makes of them would not help.
fn unclear(at: &Span, fault: Diagnostic) -> Diagnostic {
    let text = at.text();
    let is_words = text.split_whitespace().count() != 1
        && text.chars().all(|c| c.is_alphanumeric() || " _-".contains(c));
    if is_words {
        Diagnostic::error(format!("cannot tell which fight `{text}` means")).at(at).help(FORMS)
    } else {
        fault.help(FORMS)
    }
}

/// `NAME SIGN NUMBER`, where the number may be a percentage.
fn comparison(at: &Span) -> Option<(Span, Math, f64)> {
    let text = at.text();
    let end = text.find(['<', '>', '=', '!'])?;
    let (sign, rest) =
        SIGNS.iter().find_map(|(written, sign)| Some((*sign, text[end..].strip_prefix(written)?.trim())))?;
    let (digits, scale) = rest.strip_suffix('%').map_or((rest, 1.0), |digits| (digits, 100.0));
    let number = digits.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some((trimmed(&part(at, 0..end)), sign, number / scale))
}

/// Where a word first stands outside all brackets and quotes.
fn outermost(text: &str, word: &str) -> Option<usize> {
    let (text, mut depth, mut is_quoted) = (text.to_ascii_lowercase(), 0, false);
    let is_in_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    text.char_indices().find_map(|(at, c)| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        let after = text[at..].strip_prefix(word)?;
        (depth == 0 && !is_quoted && !text[..at].ends_with(is_in_word) && !after.starts_with(is_in_word))
            .then_some(at)
    })
}

fn part(at: &Span, range: Range<usize>) -> Span {
    Span { source: at.source.clone(), range: at.range.start + range.start..at.range.start + range.end }
}

fn trimmed(at: &Span) -> Span {
    let text = at.text().trim_end();
    part(at, text.len() - text.trim_start().len()..text.len())
}
