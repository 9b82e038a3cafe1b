//! The fight loop: entering, a round, and the change-over between the fights of a series.

use quintain_lang::program::{Handler, Owner};

use super::banks::Own;
use super::graph::{FALSE, Graph, TRUE, ZERO};
use super::turns::Tier;
use super::{Compiler, Result, prune};
use crate::limits::MAX_ROUNDS;
use crate::tape::{Cell, Id, Node, Outputs, Place, Plan, Pure, Tape, Told, Ty, Wave};
use crate::{Play, Side};

impl Compiler<'_> {
    pub(super) fn plan(mut self) -> Result<Plan> {
        let (max_rounds, encounters) = match self.setup.play {
            Play::Fight { max_rounds, encounters } => (max_rounds, encounters),
            Play::Timeline { steps } => (steps, 1),
        };
        let (going, verdict) = (self.memory.scratch(Ty::Truth), self.memory.scratch(Ty::Whole));
        let records: Vec<_> = self.setup.records.iter().map(|_| self.memory.scratch(Ty::Real)).collect();
        let (mut order, mut loners) = (Vec::new(), Vec::new());
        let start = self.tape(0, going, |this| {
            order = this.start()?;
            loners = if encounters == 1 { this.loners() } else { Vec::new() };
            this.record(&records)
        })?;
        let mut waves = Vec::new();
        self.down.is_current = encounters == 1 && !self.program.simultaneous;
        for wave in 0..self.roster.waves.len().min(encounters as usize) {
            let mut enter = Tape::default();
            if encounters > 1 {
                enter = self.tape(wave, going, |this| {
                    let drawn = this.enter()?;
                    // The first wave is met twice, and a score that is fixed at the start may not be later.
                    order = if wave == 0 && drawn != order { this.any_order() } else { drawn };
                    Ok(())
                })?;
            }
            let round = self.tape(wave, going, |this| {
                loners.iter().try_for_each(|&loner| this.take_as_standing(loner))?;
                this.round(&order)?;
                this.record(&records)
            })?;
            waves.push(Wave { enter, round, close: Tape::default() });
        }
        let mut gauges = Vec::new();
        self.closing = true;
        for (number, wave) in waves.iter_mut().enumerate() {
            wave.close = self.tape(number, going, |this| this.close(verdict, &mut gauges))?;
        }
        let firsts = [Own::First, Own::FirstRound].map(|own| self.memory.banks[self.memory.own(own)].first);
        let outputs = Outputs { going, records, verdict, gauges, firsts };
        let fighters = self.roster.fighters();
        let (cells, Self { sites, faults, words, .. }) = (self.memory.cells(), self);
        let mut plan =
            Plan { start, waves, cells, sites, faults, words, outputs, max_rounds, encounters, fighters };
        prune::prune(&mut plan);
        Ok(plan)
    }

    /// Compiles a tape. The lanes still in the mask at its end are those that go on.
    fn tape(
        &mut self,
        wave: usize,
        going: Cell,
        compile: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Tape> {
        (self.wave, self.mask) = (wave, TRUE);
        self.clear_own(Own::Passes);
        compile(self)?;
        self.graph.effect(Node::Store(Place::Cell(going), self.mask));
        self.settle_for_next_tape();
        self.inputs = Default::default();
        self.sides.clear();
        self.stats.forget_values();
        Ok(std::mem::replace(&mut self.graph, Graph::new(512)).finish())
    }

    fn start(&mut self) -> Result<Vec<Tier>> {
        Own::ALL.into_iter().for_each(|own| self.clear_own(own));
        self.clear_measures();
        self.field(&(0..self.setup.squads.len()).collect::<Vec<_>>(), &[Side::A, Side::B])?;
        self.survey_down()?;
        self.begin(&self.roster.present(0))
    }

    /// Those who are alone on their side, and certain to be standing at the start.
    fn loners(&mut self) -> Vec<i64> {
        let sides = [Side::A, Side::B].map(|side| self.roster.side(side, 0));
        let alone = sides.into_iter().filter(|side| side.end - side.start == 1).map(|side| side.start);
        alone.filter(|&loner| self.is_fight() && self.is_standing(loner) == TRUE).collect()
    }

    fn enter(&mut self) -> Result<Vec<Tier>> {
        // The rest is taken with the beaten wave still on the field.
        let (wave, waves) = (self.wave, self.roster.waves.len());
        self.wave = (wave + waves - 1) % waves;
        [Own::Ended, Own::Ending, Own::LastRound].into_iter().for_each(|own| self.clear_own(own));
        self.moment(&self.program.moments.rest, &self.roster.side_a.clone().collect::<Vec<_>>(), true)?;
        self.wave = wave;
        let squads = self.setup.squads.iter().enumerate();
        let entering = squads.filter(|(_, squad)| squad.side == Side::B && squad.wave == wave);
        let entering: Vec<_> = entering.map(|(number, _)| number).collect();
        self.under(TRUE, |this| this.field(&entering, &[Side::B]))?;
        self.begin(&self.roster.waves[wave].clone().collect::<Vec<_>>())
    }

    /// Rolls the squads' stats and starts their tracks, with those of their sides and of the fight.
    fn field(&mut self, squads: &[usize], sides: &[Side]) -> Result<()> {
        let fighters: Vec<_> = squads.iter().flat_map(|&squad| self.roster.squads[squad].clone()).collect();
        fighters.iter().for_each(|&fighter| self.stand_up(fighter));
        squads.iter().try_for_each(|&squad| self.roll_stats(squad))?;
        for (track, declared) in self.program.tracks.iter().enumerate() {
            match declared.owner {
                Owner::Fighter => fighters.iter().try_for_each(|&who| self.start_track(track, who, who))?,
                Owner::Fight => self.start_track(track, 1, 1)?,
                Owner::Side => {
                    for &side in sides {
                        // A timeline has no side b, so side a's first fighter stands in.
                        let leader = self.roster.side(side, self.wave).next().unwrap_or(1);
                        self.start_track(track, leader, side as i64 + 1)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn begin(&mut self, newcomers: &[i64]) -> Result<Vec<Tier>> {
        self.update_everyone_standing()?;
        self.moment(&self.program.moments.start, newcomers, false)?;
        if self.initiative_is_rolled_once() && self.is_fight() { self.draw_order() } else { Ok(Vec::new()) }
    }

    fn is_fight(&self) -> bool {
        matches!(self.setup.play, Play::Fight { .. })
    }

    fn round(&mut self, order: &[Tier]) -> Result<()> {
        let (moments, everyone) = (&self.program.moments, self.roster.present(self.wave));
        let round = self.graph.make(Pure::Round, Ty::Whole, (0, MAX_ROUNDS.into()));
        self.set_own(Own::LastRound, round);
        if self.down.shared {
            self.update_everyone_standing()?;
        }
        if !self.is_fight() {
            return self.moment(&moments.step, &everyone, false);
        }
        self.moment(&moments.round_start, &everyone, true)?;
        self.check_sides(TRUE);
        self.moment(&moments.round, &[0], false)?;
        self.check_sides(TRUE);
        if self.initiative_is_rolled_once() {
            self.take_turns(order)?;
        } else {
            let order = self.draw_order()?;
            self.take_turns(&order)?;
        }
        self.note(ZERO, Told::RoundEnd, &[], None);
        self.moment(&moments.round_end, &everyone, true)?;
        self.check_sides(TRUE);
        self.carry_measures();
        self.watch_round()
    }

    /// Runs each handler for each fighter: if `for_the_standing`, those who are standing now.
    fn moment(&mut self, handlers: &[Handler], fighters: &[i64], for_the_standing: bool) -> Result<()> {
        if handlers.is_empty() {
            return Ok(());
        }
        let standing: Vec<_> =
            fighters.iter().map(|&who| if for_the_standing { self.is_standing(who) } else { TRUE }).collect();
        for handler in handlers {
            for (&who, &standing) in fighters.iter().zip(&standing) {
                let (who, ends) = (self.graph.int(who), self.ends);
                let mask = self.graph.and(self.mask, if handler.even_if_down { TRUE } else { standing });
                self.clear_own(Own::Escaped);
                self.handle(handler, who, mask)?;
                self.check_ended(ends);
            }
        }
        Ok(())
    }

    pub(super) fn handle(&mut self, handler: &Handler, who: Id, mask: Id) -> Result<()> {
        if let Some(first) = self.program.rules[handler.rule].body.first().filter(|_| mask != FALSE) {
            self.under(mask, |this| this.acting(who, |this| this.call(handler.rule, Vec::new(), &first.at)))?;
        }
        Ok(())
    }

    /// Drops the lanes in which a rule has ended the fight, if any such rule was compiled since `ends`.
    pub(super) fn check_ended(&mut self, ends: u32) {
        if self.ends != ends {
            let ended = self.own(Own::Ended);
            let goes_on = self.graph.equal(ended, ZERO);
            self.keep_only(goes_on);
        }
    }

    /// Drops the lanes in which a side has nobody standing. The sides are told apart by `on_a`, so that
    /// after a turn they are the actor's own and the other, whose values are at hand.
    pub(super) fn check_sides(&mut self, on_a: Id) {
        for on_a in [on_a, self.graph.not(on_a)] {
            let side = self.side(on_a);
            let anyone = self.anyone_in(&side);
            self.keep_only(anyone);
        }
    }
}
