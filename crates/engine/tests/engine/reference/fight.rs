//! The fight loop, the series around it, and the timeline.

use quintain_engine::{Ending, Outcome, Play, Side, Squad};
use quintain_lang::Diagnostic;
use quintain_lang::program::{Handler, Owner};
use rand::RngExt;

use super::Seen;
use super::expr::stored;
use super::field::{CLOSE, Exit, Field, Flow, NOBODY, Who};
use super::gauges::History;

struct Fight<'a> {
    field: Field<'a>,
    history: History,
    seen: &'a mut Seen,
    /// The order of turns, where it is drawn once.
    order: Option<Vec<Who>>,
}

pub(super) fn play<'a>(field: Field<'a>, seen: &'a mut Seen) -> Result<(), Diagnostic> {
    let mut fight = Fight { field, history: History::default(), seen, order: None };
    match fight.play() {
        Err(Exit::Fault(fault)) => Err(fault),
        _ => Ok(()),
    }
}

impl Fight<'_> {
    fn play(&mut self) -> Flow<()> {
        let outcome = self.series()?;
        self.take_gauges(outcome, None)?;
        let ending = Ending { outcome, first: self.history.first, rounds: self.history.rounds };
        *self.seen.endings.entry(ending).or_default() += 1;
        Ok(())
    }

    fn take_gauges(&mut self, outcome: Outcome, after: Option<u32>) -> Flow<()> {
        for (number, gauge) in self.field.setup.gauges.iter().enumerate() {
            if let Some(value) = self.history.gauge(gauge, &mut self.field, outcome.winner(), after)? {
                self.seen.gauges.entry(number).or_default().push(value);
            }
        }
        Ok(())
    }

    fn series(&mut self) -> Flow<Outcome> {
        let setup = self.field.setup;
        let (max_rounds, encounters) = match setup.play {
            Play::Fight { max_rounds, encounters } => (max_rounds, encounters),
            Play::Timeline { steps } => (steps, 1),
        };
        let waves = 1 + setup.squads.iter().map(|squad| squad.wave).max().unwrap_or(0);
        let first_wave = self.field.listed(|one| setup.squads[one.squad].wave == 0);
        self.line_up(&first_wave)?;
        let mut entered = self.recorded(|fight| fight.start(&first_wave));
        loop {
            let (ending, outcome) = match entered.and_then(|()| self.encounter(max_rounds)) {
                Err(Exit::EndFight { ending, outcome }) => (ending, outcome),
                other => (None, other?),
            };
            self.history.ending = ending;
            self.history.encounters_won += u32::from(outcome == Outcome::WinA);
            self.take_gauges(outcome, Some(self.field.encounter))?;
            if outcome != Outcome::WinA || self.field.encounter == encounters {
                return Ok(outcome);
            }
            entered = self.change_over(self.field.encounter as usize % waves);
        }
    }

    /// Side a rests, and the next wave takes the place of the beaten one.
    fn change_over(&mut self, wave: usize) -> Flow<()> {
        let (setup, field) = (self.field.setup, &mut self.field);
        (field.round, field.encounter) = (0, field.encounter + 1);
        let rested = self.moment(&setup.program.moments.rest, self.field.present_on(Side::A));

        let beaten = self.field.present_on(Side::B);
        self.field.hold(&beaten)?;
        beaten.into_iter().for_each(|who| self.field.fighter(who).present = false);
        let is_next = |squad: &Squad| (squad.side, squad.wave) == (Side::B, wave);
        let newcomers = self.field.listed(|one| is_next(&setup.squads[one.squad]));
        self.line_up(&newcomers)?;
        rested.and_then(|()| self.start(&newcomers))
    }

    fn line_up(&mut self, newcomers: &[Who]) -> Flow<()> {
        let program = &self.field.setup.program;
        newcomers.iter().for_each(|&who| self.field.fighter(who).present = true);
        self.field.release(newcomers);
        newcomers.iter().for_each(|&who| self.field.roll_stats(who));
        for (id, track) in program.tracks.iter().enumerate() {
            let holders = match track.owner {
                Owner::Fight => vec![1],
                _ => newcomers.iter().copied().filter(|&who| self.field.holder(who, id) == who).collect(),
            };
            for who in holders {
                self.field.fighter(who).tracks[id] = stored(self.field.formula(&track.start, who)?);
            }
        }
        Ok(())
    }

    fn start(&mut self, newcomers: &[Who]) -> Flow<()> {
        let program = &self.field.setup.program;
        self.run_for(&program.moments.start, newcomers, newcomers)?;
        if program.initiative.as_ref().is_some_and(|initiative| initiative.once) {
            self.order = Some(self.draw_order()?);
        }
        Ok(())
    }

    fn encounter(&mut self, max_rounds: u32) -> Flow<Outcome> {
        for round in 1..=max_rounds {
            self.field.round = round;
            self.history.rounds += 1;
            if let Some(outcome) = self.recorded(Self::round)? {
                return Ok(outcome);
            }
            self.history.note_lead(&mut self.field)?;
        }
        Ok(Outcome::Timeout)
    }

    /// Plays the start or a round, and takes the records however it ends.
    fn recorded<T>(&mut self, play: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let played = play(self);
        if !matches!(played, Err(Exit::Fault(_))) {
            let present = self.field.present();
            self.field.release(&present);
            if self.history.rounds == 1 {
                self.history.first_round_fall = self.field.those_standing(present.clone())? != present;
            }
            for (record, reading) in self.field.setup.records.iter().enumerate() {
                let value = self.field.read(reading)?;
                self.seen.records.entry((record, self.history.rounds)).or_default().push(value);
            }
        }
        played
    }

    fn round(&mut self) -> Flow<Option<Outcome>> {
        let program = &self.field.setup.program;
        let (moments, everyone) = (&program.moments, self.field.present());
        if let Play::Timeline { .. } = self.field.setup.play {
            return self.run_for(&moments.step, &everyone, &everyone).map(|()| None);
        }
        self.moment(&moments.round_start, everyone.clone())?;
        if let Some(outcome) = self.verdict()? {
            return Ok(Some(outcome));
        }
        self.run_for(&moments.round, &[NOBODY], &[NOBODY])?;
        if let Some(outcome) = self.verdict()? {
            return Ok(Some(outcome));
        }

        let order = self.order.clone().map_or_else(|| self.draw_order(), Ok)?;
        if program.simultaneous {
            self.field.hold(&everyone)?;
        }
        for who in order {
            self.turn(who)?;
            if let Some(outcome) = self.verdict()? {
                return Ok(Some(outcome));
            }
        }
        self.field.release(&everyone);
        if let Some(outcome) = self.verdict()? {
            return Ok(Some(outcome));
        }
        self.moment(&moments.round_end, everyone)?;
        self.verdict()
    }

    fn draw_order(&mut self) -> Flow<Vec<Who>> {
        let mut scores = Vec::new();
        for who in self.field.present() {
            let score = match &self.field.setup.program.initiative {
                Some(initiative) => (self.field.number(&initiative.score, who)? / CLOSE).round() + 0.0,
                None => 0.0,
            };
            scores.push((score, self.field.rng.random::<u64>(), who));
        }
        scores.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(&right.1)));
        Ok(scores.into_iter().map(|(_, _, who)| who).collect())
    }

    fn turn(&mut self, who: Who) -> Flow<()> {
        let program = &self.field.setup.program;
        let standing = self.field.standing(who)?;
        if standing && !program.simultaneous && !program.moments.turn.is_empty() {
            self.history.first = self.history.first.or(self.field.side(who));
        }
        let mut handlers = program.moments.turn.iter().filter(|handler| standing || handler.even_if_down);
        match handlers.try_for_each(|handler| self.field.call(handler.rule, who, Vec::new()).map(drop)) {
            Err(Exit::EndTurn) => Ok(()),
            other => other,
        }
    }

    fn moment(&mut self, handlers: &[Handler], fighters: Vec<Who>) -> Flow<()> {
        let standing = self.field.those_standing(fighters.clone())?;
        self.run_for(handlers, &standing, &fighters)
    }

    fn run_for(&mut self, handlers: &[Handler], standing: &[Who], all: &[Who]) -> Flow<()> {
        for handler in handlers {
            for &who in if handler.even_if_down { all } else { standing } {
                match self.field.call(handler.rule, who, Vec::new()) {
                    Ok(_) | Err(Exit::EndTurn) => {}
                    Err(exit) => return Err(exit),
                }
            }
        }
        Ok(())
    }

    fn verdict(&mut self) -> Flow<Option<Outcome>> {
        let mut stands =
            |side| self.field.those_standing(self.field.present_on(side)).map(|up| !up.is_empty());
        Ok(match (stands(Side::A)?, stands(Side::B)?) {
            (true, true) => None,
            (true, false) => Some(Outcome::WinA),
            (false, true) => Some(Outcome::WinB),
            (false, false) => Some(Outcome::Draw),
        })
    }
}
