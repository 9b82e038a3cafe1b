//! Turns the notes of a plan into sentences.

use quintain_dice::{Math, Op, PoolOp, Term, Value};
use quintain_lang::program::{Origin, Owner};

use super::faces::{Faces, Rolled};
use super::{Line, LineKind};
use crate::best::Policy;
use crate::compile::POOL;
use crate::dice::{Choices, Hands, Luck, Site};
use crate::ir::{Bits, Kind, NoteId, Plan, Situation, Told, real};
use crate::limits::MAX_TRACE_LINES;
use crate::scalar::Observer;
use crate::{FightResult, Outcome, Play, Setup, Side};

pub(super) struct Teller<'a> {
    setup: &'a Setup,
    plan: &'a Plan,
    policy: Option<&'a Policy>,
    /// By fighter's number, with nobody first.
    fighters: Vec<(String, Side)>,
    faces: Faces,
    lines: Vec<Line>,
    /// A heading that is told only if something happens under it.
    waiting: Option<Line>,
    depth: usize,
    encounter: u32,
    ending: Option<usize>,
}

/// A face of symbols is told as they are, with `+` between.
fn face(face: &Value) -> String {
    match face {
        Value::List(symbols) if !symbols.is_empty() => {
            symbols.iter().map(self::face).collect::<Vec<_>>().join("+")
        }
        Value::List(_) => "blank".into(),
        Value::Word(word) if word.is_empty() => "blank".into(),
        other => other.to_string(),
    }
}

/// Drops what the compiler leaves in a term that a reader would not write: a sum of a pool, adding 0,
/// or a list made into a pool.
fn tidy(term: &Term) -> Term {
    if let Term::EachDie { var, pool, filter: None, score } = term
        && **score == Term::Var(*var)
    {
        return tidy(pool);
    }
    let Term::Call(op, operands) = term else { return term.clone() };
    match (op, &operands[..]) {
        (Op::Pool(PoolOp::Sum), [pool @ Term::Call(Op::Pool(_) | Op::Math(_), _)])
        | (
            Op::Pool(PoolOp::AddEach) | Op::Math(Math::Add | Math::Subtract),
            [pool, Term::Const(Value::Int(0))],
        ) => tidy(pool),
        (Op::Math(Math::Add), [left, Term::Const(Value::Int(less @ -1_000_000..0))]) => {
            Term::math(Math::Subtract, [tidy(left), Term::whole(-less)])
        }
        _ => Term::Call(op.clone(), operands.iter().map(tidy).collect()),
    }
}

impl<'a> Teller<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        (plan, policy): (&'a Plan, Option<&'a Policy>),
        seed: u64,
        fight: u64,
    ) -> Self {
        let (fighters, lines) = (setup.fighter_names(), Vec::new());
        Self {
            setup,
            plan,
            policy,
            fighters,
            faces: Faces::new(seed, fight),
            lines,
            waiting: None,
            depth: 0,
            encounter: 1,
            ending: None,
        }
    }

    fn is_full(&self) -> bool {
        self.lines.len() >= MAX_TRACE_LINES
    }

    fn is_timeline(&self) -> bool {
        matches!(self.setup.play, Play::Timeline { .. })
    }

    fn heading(&mut self, kind: LineKind, text: String, always: bool) {
        let line = Line { kind, depth: usize::from(kind == LineKind::Turn), text, source: String::new() };
        (self.depth, self.waiting) = (line.depth + 1, None);
        if !always {
            self.waiting = Some(line);
        } else if !self.is_full() {
            self.lines.push(line);
        }
    }
}

impl Observer for Teller<'_> {
    fn encounter(&mut self, encounter: u32) {
        self.encounter = encounter;
        if self.plan.encounters > 1 {
            self.heading(
                LineKind::Encounter,
                format!("Encounter {encounter}, against {}", self.line_up(Side::B)),
                true,
            );
        } else {
            self.heading(LineKind::Round, "Start".into(), false);
        }
    }

    fn round(&mut self, round: u32) {
        self.heading(
            LineKind::Round,
            format!("{} {round}", if self.is_timeline() { "Step" } else { "Round" }),
            true,
        );
    }

    fn note(&mut self, note: NoteId, who: Bits, values: &[Bits], hands: &Hands) {
        self.tell(note, who, values, None, hands);
    }

    fn choice(&mut self, situation: &Situation, picked: u32) {
        if let Some(policy) = self.policy.filter(|_| !self.is_full()) {
            let text = super::choices::tell(self.setup, policy, &self.fighters, situation, picked);
            let line = Line { kind: LineKind::Said, depth: self.depth, text, source: String::new() };
            self.lines.extend(self.waiting.take().into_iter().chain([line]));
        }
    }

    fn roll(
        &mut self,
        (note, who): (NoteId, Bits),
        (site, choices): (&Site, &Choices),
        draw: (&[Bits], Luck, Bits),
        hands: &Hands,
    ) {
        if !self.is_full() {
            let (inputs, result) = (site.values(draw.0, hands), hands.decode(site.output, draw.2));
            let rolled = self.faces.behind(site, choices, &inputs, result, draw.1);
            self.tell(note, who, &[], Some(rolled), hands);
        }
    }
}

impl Teller<'_> {
    fn tell(&mut self, note: NoteId, who: Bits, values: &[Bits], rolled: Option<Rolled>, hands: &Hands) {
        let note = &self.plan.notes[note];
        let (program, (name, side)) = (&self.setup.program, &self.fighters[who as usize]);
        let is_hidden = note.rule.is_some_and(|rule| program.rules[rule].origin == Origin::Hidden);
        let text = match (&note.what, values, rolled) {
            (&Told::End(ending), ..) => {
                self.ending = ending;
                "the fight is ended".into()
            }
            _ if self.is_full() => return,
            (Told::Turn, [0], _) => {
                return self.heading(LineKind::Turn, format!("{name}'s turn, while down"), false);
            }
            (Told::Turn, ..) => return self.heading(LineKind::Turn, format!("{name}'s turn"), true),
            (&Told::Part(part), ..) => return self.heading(LineKind::Turn, part.into(), false),
            (Told::Said(texts, kinds), ..) => {
                let said = kinds.iter().zip(values).map(|(&kind, &value)| self.said(kind, value, hands));
                // The spare places of a list leave no commas behind.
                let pair = |(text, value): (&String, String)| match (text.as_str(), value.is_empty()) {
                    (", ", true) => value,
                    _ => text.clone() + &value,
                };
                texts.iter().zip(said.chain([String::new()])).map(pair).collect()
            }
            (Told::Roll | Told::Track(..), ..) if is_hidden => return,
            (Told::Roll, _, Some(rolled)) if !rolled.term.is_random() => return,
            (Told::Roll, _, Some(rolled)) if who == 0 => format!("roll {}", self.rolled(&rolled)),
            (Told::Roll, _, Some(rolled)) => format!("{name} rolls {}", self.rolled(&rolled)),
            (&Told::Track(track, kind), &[old, new], _)
                if old != new
                    && let Some(label) = program.track_label(track) =>
            {
                let holder = match program.tracks[track].owner {
                    Owner::Fight => String::new(),
                    _ if who == 0 => return,
                    Owner::Side => format!("side {}: ", side.letter()),
                    Owner::Fighter => format!("{name}: "),
                };
                format!("{holder}{label} {} → {}", self.show(kind, old), self.show(kind, new))
            }
            (Told::Standing, [1, 0], _) => format!("{name} is down"),
            (Told::Standing, [0, 1], _) if who != 0 => format!("{name} is up again"),
            _ => return,
        };
        let rule = note.rule.map(|rule| program.rules[rule].name.clone());
        let place = note.at.as_ref().filter(|_| !is_hidden).map(|at| {
            format!("{}:{}", at.source.name.rsplit(['/', '\\']).next().unwrap_or_default(), at.line())
        });
        let source =
            note.at.iter().flat_map(|_| rule.iter().chain(&place)).cloned().collect::<Vec<_>>().join(", ");
        let kind = match note.what {
            Told::Standing => LineKind::Standing,
            Told::Said(..) if !is_hidden => LineKind::Said,
            _ => LineKind::Detail,
        };
        self.lines.extend(self.waiting.take().into_iter().chain([Line {
            kind,
            depth: self.depth,
            text,
            source,
        }]));
    }

    fn rolled(&self, Rolled { term, throws, result, kind }: &Rolled) -> String {
        let handfuls = throws
            .iter()
            .map(|throw| format!("[{}] ", throw.faces.iter().map(face).collect::<Vec<_>>().join(" ")));
        let (term, result) = match (kind, term, result) {
            (Kind::Truth, ..) => (term, if result.truth() { "yes" } else { "no" }.to_owned()),
            // Several readings of one pool are drawn together, but the reader wrote only the pool.
            (_, Term::Let { var: POOL, value, .. }, _) => {
                return format!("{}: {}", tidy(value), handfuls.collect::<String>().trim_end());
            }
            // `hp -= 2d6` is drawn as `0 - 2d6`, but the reader wrote the dice.
            (_, Term::Call(Op::Math(Math::Subtract), parts), Value::Int(less))
                if parts[0] == Term::whole(0) =>
            {
                (&parts[1], less.saturating_neg().to_string())
            }
            _ => (term, result.to_string()),
        };
        format!("{}: {}→ {result}", tidy(term), handfuls.collect::<String>())
    }

    fn show(&self, kind: Kind, value: Bits) -> String {
        match kind {
            Kind::Truth => (value != 0).to_string(),
            Kind::Whole | Kind::Hand => value.to_string(),
            Kind::Real => format!("{:.5e}", real(value))
                .parse::<f64>()
                .map_or_else(|_| String::new(), |six| format!("{six:?}")),
            Kind::Word => format!("\"{}\"", self.plan.words[value as usize]),
            Kind::Fighter => self.fighters[value as usize].0.clone(),
        }
    }

    fn said(&self, kind: Kind, value: Bits, hands: &Hands) -> String {
        match kind {
            Kind::Word | Kind::Hand => hands.decode(kind, value).to_string(),
            Kind::Real => self.show(kind, value).trim_end_matches(".0").to_owned(),
            _ => self.show(kind, value),
        }
    }

    /// Who is on a side in the current encounter.
    fn line_up(&self, side: Side) -> String {
        let wave = if side == Side::A { 0 } else { (self.encounter as usize - 1) % self.plan.roster.waves() };
        let squads = self.setup.squads.iter().filter(|squad| (squad.side, squad.wave) == (side, wave));
        let names = squads.map(|squad| match squad.count {
            1 => squad.name.clone(),
            count => format!("{} ×{count}", squad.name),
        });
        names.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn finish(mut self, result: Option<&FightResult>) -> Vec<Line> {
        let mut last = Vec::new();
        if self.is_full() {
            last.push(format!("The rest is left out: a trace stops at {MAX_TRACE_LINES} lines."));
        }
        if let Some(FightResult { ending, .. }) = result {
            let name = self.ending.map(|name| format!(", as \"{}\"", self.setup.program.endings[name]));
            let series = if self.plan.encounters > 1 { " of the series" } else { "" };
            let (name, rounds) = (name.unwrap_or_default(), ending.rounds);
            last.push(match ending.outcome.winner() {
                _ if self.is_timeline() => format!("It ends at step {rounds}{name}."),
                Some(side) => {
                    format!(
                        "Side {} ({}) wins in round {rounds}{series}{name}.",
                        side.letter(),
                        self.line_up(side)
                    )
                }
                None if ending.outcome == Outcome::Draw => {
                    format!("It is a draw in round {rounds}{series}{name}.")
                }
                None => format!("It is a timeout after round {rounds}{series}."),
            });
        }
        let closing = last.into_iter().flat_map(|text| [String::new(), text]);
        self.lines.extend(closing.map(|text| Line {
            kind: LineKind::Closing,
            depth: 0,
            text,
            source: String::new(),
        }));
        self.lines
    }
}
