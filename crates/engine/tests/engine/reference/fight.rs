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
        let mut entered = self.start(&first_wave);
        loop {
            let mut outcome = self.settle(entered.map(|()| None), self.field.encounter == 1)?;
            while outcome.is_none() {
                (self.field.round, self.history.rounds) = (self.field.round + 1, self.history.rounds + 1);
                let mut played = self.round();
                if let Ok(None) = played {
                    self.history.note_lead(&mut self.field)?;
                    played = Ok((self.field.round == max_rounds).then_some(Outcome::Timeout));
                }
                outcome = self.settle(played, true)?;
            }
            let outcome = outcome.unwrap();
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
        self.history.ending = None;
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
        if let Play::Fight { .. } = self.field.setup.play {
            self.moment(&program.moments.encounter_start, self.field.present())?;
        }
        if program.initiative.as_ref().is_some_and(|initiative| initiative.once) {
            self.order = Some(self.draw_order()?);
        }
        Ok(())
    }

    /// The outcome, if the start or a round has brought one.
    fn ended(&mut self, played: Flow<Option<Outcome>>) -> Flow<Option<Outcome>> {
        let Err(Exit::EndFight { ending, outcome }) = played else { return played };
        self.history.ending = ending;
        Ok(Some(outcome))
    }

    /// What follows the start or a round, however it ends.
    fn settle(&mut self, played: Flow<Option<Outcome>>, is_recorded: bool) -> Flow<Option<Outcome>> {
        let (setup, present) = (self.field.setup, self.field.present());
        let mut outcome = self.ended(played)?;
        self.field.release(&present);
        if is_recorded && self.history.rounds == 1 {
            self.history.first_round_fall = self.field.those_standing(present.clone())? != present;
        }
        if let (Some(_), Play::Fight { encounters, .. }) = (outcome, &setup.play) {
            let closed = self.moment(&setup.program.moments.encounter_end, present.clone());
            outcome = self.ended(closed.map(|()| outcome))?;
            if (outcome != Some(Outcome::WinA) || self.field.encounter == *encounters)
                && let Err(Exit::Fault(fault)) = self.moment(&setup.program.moments.fight_end, present)
            {
                return Err(fault.into());
            }
        }
        for (record, reading) in setup.records.iter().enumerate().filter(|_| is_recorded) {
            let value = self.field.read(reading)?;
            self.seen.records.entry((record, self.history.rounds)).or_default().push(value);
        }
        Ok(outcome)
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
        if standing
            && !program.simultaneous
            && program.moments.turn.len() + program.moments.turn_end.len() > 0
        {
            self.history.first = self.history.first.or(self.field.side(who));
        }
        let mut handlers = program.moments.turn.iter().filter(|handler| standing || handler.even_if_down);
        match handlers.try_for_each(|handler| self.field.call(handler.rule, who, Vec::new()).map(drop)) {
            Ok(()) | Err(Exit::EndTurn) => {}
            exit => return exit,
        }
        program.moments.turn_end.chunks(1).try_for_each(|handler| self.moment(handler, vec![who]))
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
