//! Plays one fight of a run again, with the same draws, and tells what happened.
//!
//! It steps `rand_xoshiro`'s own generator, so every trace also checks the lanes' vector form of it.

mod faces;
mod teller;

use quintain_lang::Diagnostic;
use rand::Rng;

use self::faces::{Faces, Rolled};
use self::teller::Teller;
use crate::compile::{Purpose, compile};
use crate::dice::{Generator, Hands, Luck, Seeder, generator};
use crate::sheet::{Sheet, jumps};
use crate::tape::{Bits, Draw, GaugeCells, Id, Node, Plan, Tape, Ty, real, verdict};
use crate::{FightResult, Setup};

/// One fight, told line by line.
#[derive(Debug)]
pub struct Story {
    pub lines: Vec<Line>,
    /// The fault, if the rules failed where the lines stop.
    pub end: Result<FightResult, Diagnostic>,
}

#[derive(Debug)]
pub struct Line {
    pub kind: LineKind,
    /// 0 for a round, 1 for a turn, 2 for what happens in one.
    pub depth: usize,
    pub text: String,
    /// The rule responsible and its place, or nothing.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// The heading of an encounter in a series.
    Encounter,
    /// The heading of a round, a step or the start.
    Round,
    /// The heading of a turn, or of a round's end.
    Turn,
    /// A roll, or a track that changed.
    Detail,
    /// What a rule gives with `say`.
    Said,
    /// Someone falls, or is up again.
    Standing,
    /// How it ended, or that the rest is left out.
    Closing,
}

pub fn trace(setup: &Setup, seed: u64, fight: u64) -> Result<Story, Diagnostic> {
    let plan = compile(setup, Purpose::Trace)?;
    let mut replay = Replay {
        plan: &plan,
        sheet: Sheet::new(&plan, 1),
        hands: Hands::new(&plan),
        generator: generator(Seeder::new(seed).state(fight, 0)),
        dealt: 0,
        faces: Faces::new(seed, fight),
        rolled: None,
        teller: Teller::new(setup, &plan),
    };
    let end = replay.series();
    Ok(Story { lines: replay.teller.finish(end.as_ref().ok()), end })
}

struct Replay<'a> {
    plan: &'a Plan,
    sheet: Sheet,
    hands: Hands,
    generator: Generator,
    /// The two words of the latest deal.
    dealt: u32,
    faces: Faces,
    /// The latest roll, until a note tells of it.
    rolled: Option<Rolled>,
    teller: Teller<'a>,
}

impl Replay<'_> {
    fn series(&mut self) -> Result<FightResult, Diagnostic> {
        let (plan, mut rounds) = (self.plan, 0);
        for (encounter, wave) in (1..=plan.encounters).zip(plan.waves.iter().cycle()) {
            (self.sheet.round, self.sheet.encounter) = (0, encounter);
            self.teller.encounter(encounter);
            let mut going = self.run(if encounter == 1 { &plan.start } else { &wave.enter })?;
            while going && self.sheet.round < plan.max_rounds {
                self.sheet.round += 1;
                self.teller.round(self.sheet.round);
                going = self.run(&wave.round)?;
            }
            rounds = self.sheet.round.saturating_add(rounds);
            if !self.run(&wave.close)? {
                break;
            }
        }
        let cell = |cell| self.sheet.cell(cell)[0];
        let gauge = |&GaugeCells { value, defined }: &GaugeCells| {
            let is_real = plan.cells[value as usize].ty == Ty::Real;
            let value = if is_real { real(cell(value)) } else { cell(value) as f64 };
            defined.is_none_or(|defined| cell(defined) != 0).then_some(value)
        };
        let ending = verdict(cell(plan.outputs.verdict) as usize, rounds);
        Ok(FightResult { ending, gauges: plan.outputs.gauges.iter().map(gauge).collect() })
    }

    /// Tells whether the fight goes on.
    fn run(&mut self, tape: &Tape) -> Result<bool, Diagnostic> {
        let (jumps, mut at) = (jumps(tape), 0);
        while let Some(node) = tape.nodes.get(at) {
            match node {
                &Node::Deal { mask } if self.sheet.any(mask) => self.dealt = self.generator.next_u32(),
                Node::Draw(draw) => {
                    let outcome = if self.sheet.any(draw.mask) { self.draw(draw)? } else { 0 };
                    self.sheet.value_mut(at as Id)[0] = outcome;
                }
                Node::Note(note) if self.sheet.any(note.mask) => {
                    let (who, values) = (self.sheet.value(note.who)[0], self.values(&note.values));
                    self.teller.note(note, who, &values, self.rolled.take());
                }
                _ => {}
            }
            at = self
                .sheet
                .step(tape, &jumps, at)
                .map_err(|fault| self.plan.faults[fault as usize].clone())?;
        }
        Ok(self.sheet.cell(self.plan.outputs.going)[0] != 0)
    }

    fn values(&self, ids: &[Id]) -> Vec<Bits> {
        ids.iter().map(|&id| self.sheet.value(id)[0]).collect()
    }

    fn draw(&mut self, draw: &Draw) -> Result<Bits, Diagnostic> {
        let (site, inputs) = (&self.plan.sites[draw.site as usize], self.values(&draw.inputs));
        let (choices, half) = (site.choices(&inputs, &mut self.hands)?, draw.word.unwrap_or(0));
        let luck =
            || Luck { word: (self.dealt >> (16 * half)) as u16, half, generator: || self.generator.clone() };
        let outcome = site.draw(&choices, &inputs, luck(), &mut self.hands)?;
        if site.random && !self.teller.is_full() {
            let (inputs, result) =
                (site.values(&inputs, &self.hands), self.hands.decode(site.output, outcome));
            self.rolled = Some(self.faces.behind(site, &choices, &inputs, result, luck()));
        }
        Ok(outcome)
    }
}
