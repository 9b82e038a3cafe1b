//! The fight loop: entering, a round, and the change-over between the fights of a series.

use quintain_lang::program::{ExprKind, Handler, Owner};

use super::groups::Members;
use super::{Compiler, Result};
use crate::Play;
use crate::ir::{
    Block, FALSE, Inst, Interval, ONE, Own, Plan, Pure, Question, Stage, TRUE, Told, Ty, Value, WholeOp, ZERO,
};

impl Compiler<'_> {
    pub(super) fn plan(mut self) -> Result<Plan> {
        let (Play::Fight { max_rounds, .. } | Play::Timeline { steps: max_rounds }) = self.setup.play;
        let (encounters, records, mut gauges) = (self.encounters(), self.record_arrays(), Vec::new());
        self.analyse_down()?;
        let mut loners = Vec::new();
        let start = self.function(Stage::Start, |this| {
            loners = this.start()?;
            this.record(&records)
        })?;
        let enter = if encounters > 1 { self.function(Stage::Enter, Self::enter)? } else { Block::new() };
        let round = self.function(Stage::Round, |this| {
            loners.iter().try_for_each(|&loner| this.take_as_standing(loner))?;
            this.until_over(Self::round)?;
            this.watch_first_round();
            this.conclude(true)?;
            this.record(&records)
        })?;
        self.closing = true;
        let close = self.function(Stage::Close, |this| this.close(&mut gauges))?;
        let mut goals = Vec::new();
        let report = self.function(Stage::Report, |this| {
            goals = this.goals()?;
            this.report(&mut gauges)
        })?;
        let mut functions = vec![start, enter, round, close, report];
        self.fill_holes(&mut functions);
        let Self { ir, faults, notes, words, roster, choices, .. } = self;
        let (code, gauges) = (ir.finish(functions), gauges.into_iter().flatten().collect());
        let seen = Default::default();
        Ok(Plan {
            code,
            faults,
            notes,
            words,
            roster,
            records,
            gauges,
            choices,
            seen,
            goals,
            max_rounds,
            encounters,
        })
    }

    pub(super) fn encounters(&self) -> u32 {
        if let Play::Fight { encounters, .. } = self.setup.play { encounters } else { 1 }
    }

    pub(super) fn is_fight(&self) -> bool {
        matches!(self.setup.play, Play::Fight { .. })
    }

    fn function(&mut self, stage: Stage, compile: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        let last =
            if stage == Stage::Start { 0 } else { self.roster.waves().min(self.encounters() as usize) - 1 };
        let (wave, last) = (self.ir.make(Pure::Wave, Ty::Whole), self.ir.int(last as i64));
        self.wave = self.ir.within(wave, ZERO, last);
        self.program.group_marks().for_each(|mark| self.ir.push(Inst::Declare(self.track_array(mark))));
        self.part(stage as u32, compile)?;
        Ok(self.ir.take_function())
    }

    /// Compiles a stage's fighting, and sets `going` unless it comes to an end.
    fn until_over(&mut self, compile: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.ir.push(Inst::Declare(Own::Going.array()));
        self.set_own(Own::Going, FALSE);
        self.scope(|this, over| {
            this.end_fight = over;
            this.next_part(compile)?;
            this.set_own(Own::Going, TRUE);
            Ok(())
        })
    }

    /// Compiles a part after which something must be done even if a rule ends the fight in it.
    pub(super) fn then_always(
        &mut self,
        first: impl FnOnce(&mut Self) -> Result<()>,
        always: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (over, ends) = (self.end_fight, self.ends);
        self.scope(|this, label| {
            this.end_fight = label;
            this.next_part(first)
        })?;
        self.end_fight = over;
        self.next_part(always)?;
        if self.ends != ends {
            let ended = self.own(Own::Ended);
            self.leave_if(ended, over);
        }
        Ok(())
    }

    /// Gives those who are alone on their side, and certain to be standing when any round begins.
    fn start(&mut self) -> Result<Vec<Value>> {
        let (everyone, all) = (self.present(), self.ir.int(self.roster.fighters()));
        self.counted(all, |this, place, _| {
            let who = this.ir.offset(place, 1);
            this.stand_up(who);
            Ok(())
        })?;
        self.next_part(|this| this.field(&everyone, &[TRUE, FALSE]))?;
        self.until_over(|this| this.begin(&everyone))?;
        self.next_part(Self::field_later_waves)?;
        self.conclude(false)?;
        let mut loners = Vec::new();
        for on_a in [TRUE, FALSE] {
            let [first, _, size] = self.span(on_a);
            if size == ONE && self.is_fight() && self.encounters() == 1 && self.starts_standing(first) {
                loners.push(first);
            }
        }
        Ok(loners)
    }

    /// Whether a fighter's tracks start as constants under which they stand, and nothing runs before the first round.
    fn starts_standing(&mut self, who: Value) -> bool {
        let trial = |this: &mut Self| -> Result<Value> {
            for track in this.down.tracks.clone() {
                this.start_track(track, who, who)?;
            }
            this.is_down(who)
        };
        !self.down.shared && !self.down.start_may_fell && matches!(self.aside(trial).0, Ok(FALSE))
    }

    /// A wave that is never met is still read as it would have entered.
    fn field_later_waves(&mut self) -> Result<()> {
        let (squads, mut is_read) = (&self.setup.squads, self.may_choose);
        for reading in self.setup.readings() {
            is_read |= squads[reading.squad].wave > 0;
            reading.formula.expr.walk(&mut |part| {
                is_read |= matches!(part.kind, ExprKind::Squad(squad) if squads[squad].wave > 0)
            });
        }
        if !is_read {
            return Ok(());
        }
        let later = self.ir.int(self.roster.waves() as i64 - 1);
        let done = self.counted(later, |this, wave, _| {
            this.wave = this.ir.offset(wave, 1);
            let newcomers = this.side(FALSE);
            this.field(&newcomers, &[])
        });
        self.wave = ZERO;
        done
    }

    fn enter(&mut self) -> Result<()> {
        // The rest is taken with the beaten wave still on the field.
        let (wave, last) = (self.wave, self.ir.int(self.roster.waves() as i64 - 1));
        let (is_first, before) = (self.ir.equal(wave, ZERO), self.ir.subtract(wave, ONE));
        let before = self.ir.whole(WholeOp::Max, before, ZERO);
        self.wave = self.ir.select(is_first, last, before);
        for (own, nothing) in [(Own::Ended, FALSE), (Own::Ending, ZERO), (Own::LastRound, ZERO)] {
            self.set_own(own, nothing);
        }
        self.until_over(|this| {
            let rest = |this: &mut Self| {
                let party = this.side(TRUE);
                this.note(ZERO, Told::Part("rest"), &[], None);
                this.moment(&this.program.moments.rest, Members { standing: Some(true), ..party })
            };
            this.then_always(rest, |this| {
                this.wave = wave;
                this.note(ZERO, Told::Part("start"), &[], None);
                let newcomers = this.side(FALSE);
                this.for_members(&newcomers, |this, who| {
                    this.stand_up(who);
                    Ok(())
                })?;
                this.field(&newcomers, &[FALSE])
            })?;
            let newcomers = this.side(FALSE);
            this.begin(&newcomers)
        })?;
        self.conclude(false)
    }

    pub(super) fn for_members(
        &mut self,
        members: &Members,
        each: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.counted(members.size, |this, place, _| {
            let who = this.member(members, place);
            each(this, who)
        })
    }

    /// Rolls the newcomers' stats and starts their tracks, with those of some sides and then of the fight.
    fn field(&mut self, newcomers: &Members, sides: &[Value]) -> Result<()> {
        // Tracks that start from stats alone can all be set in one loop.
        let is_plain = |&track: &usize| {
            let declared = &self.program.tracks[track];
            declared.owner == Owner::Fighter && !self.setup.reads_fight(&declared.start)
        };
        let (plain, others): (Vec<_>, Vec<_>) = (0..self.program.group_marks().start).partition(is_plain);
        self.for_members(newcomers, |this, who| {
            this.next_part(|this| this.roll_stats(who))?;
            this.next_part(|this| plain.iter().try_for_each(|&track| this.start_track(track, who, who)))
        })?;
        for track in others {
            match self.program.tracks[track].owner {
                Owner::Fighter => {
                    self.for_members(newcomers, |this, who| this.start_track(track, who, who))?
                }
                Owner::Fight if !sides.is_empty() => {
                    self.next_part(|this| this.start_track(track, ONE, ONE))?
                }
                Owner::Fight => {}
                Owner::Side => {
                    for &on_a in sides {
                        // A timeline has no side b, so side a's first fighter stands in.
                        let leader = if self.is_fight() { self.span(on_a)[0] } else { ONE };
                        let row = self.ir.int(if on_a == TRUE { 1 } else { 2 });
                        self.next_part(|this| this.start_track(track, leader, row))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn begin(&mut self, newcomers: &Members) -> Result<()> {
        self.update_everyone_standing()?;
        let updates = self.down.updates;
        self.moment(&self.program.moments.start, *newcomers)?;
        if self.is_fight() && !self.program.moments.encounter_start.is_empty() {
            let standing = Members { standing: Some(true), ..self.present() };
            self.moment(&self.program.moments.encounter_start, standing)?;
        }
        self.down.start_may_fell = self.down.updates != updates;
        if self.initiative_is_rolled_once() && self.is_fight() {
            self.next_part(Self::draw_order)
        } else {
            Ok(())
        }
    }

    fn round(&mut self) -> Result<()> {
        let (moments, everyone, round) = (&self.program.moments, self.present(), self.clock(Pure::Round));
        self.set_own(Own::LastRound, round);
        if self.down.shared {
            self.next_part(Self::update_everyone_standing)?;
        }
        if !self.is_fight() {
            return self.moment(&moments.step, everyone);
        }
        let standing = Members { standing: Some(true), ..everyone };
        self.moment(&moments.round_start, standing)?;
        self.check_sides(TRUE);
        for handler in &moments.round {
            self.handle(&[*handler], ZERO, TRUE)?;
        }
        self.check_sides(TRUE);
        self.next_part(Self::take_turns)?;
        self.note(ZERO, Told::Part("end of the round"), &[], None);
        self.moment(&moments.round_end, standing)?;
        self.check_sides(TRUE);
        self.watch_lead()
    }

    /// Runs each handler for each member: if they must be standing, those who are standing now.
    pub(super) fn moment(&mut self, handlers: &[Handler], members: Members) -> Result<()> {
        self.next_part(|this| {
            let mut stood = None;
            if members.standing.is_some() && handlers.iter().any(|handler| !handler.even_if_down) {
                let array = *stood.insert(this.ir.local(
                    this.ir.range(members.size).high,
                    Ty::Truth,
                    Interval::TRUTH,
                ));
                this.ir.push(Inst::Declare(array));
                this.counted(members.size, |this, place, _| {
                    let (who, row) = (this.member(&members, place), this.ir.offset(place, 1));
                    let standing = this.standing(who);
                    this.ir.store(array, row, standing);
                    Ok(())
                })?;
            }
            handlers.iter().try_for_each(|handler| {
                this.counted(members.size, |this, place, _| {
                    let (who, row) = (this.member(&members, place), this.ir.offset(place, 1));
                    let standing = stood.map_or(TRUE, |array| this.ir.load(array, row));
                    this.handle(&[*handler], who, standing)
                })
            })
        })
    }

    /// Runs handlers in order for one fighter, until one ends the turn.
    pub(super) fn handle(&mut self, handlers: &[Handler], who: Value, standing: Value) -> Result<()> {
        self.scope(|this, label| {
            this.end_turn = label;
            for alike in handlers.chunk_by(|a, b| a.even_if_down == b.even_if_down) {
                let statements = alike.iter().flat_map(|handler| &this.program.rules[handler.rule].body);
                let Some(first) = statements.into_iter().next() else { continue };
                let run = |this: &mut Self| {
                    alike
                        .iter()
                        .try_for_each(|handler| this.call(handler.rule, Vec::new(), &first.at).map(drop))
                };
                let acts = if alike[0].even_if_down { TRUE } else { standing };
                this.only_if(acts, &first.at, |this| this.acting(who, run))?;
            }
            Ok(())
        })
    }

    /// Ends the fight if a side has nobody standing. The sides are told apart by `on_a`, so that after a turn they
    /// are the actor's own and the other, whose values are at hand.
    pub(super) fn check_sides(&mut self, on_a: Value) {
        let [own, other] = [on_a, self.ir.not(on_a)].map(|on_a| self.ask(Question::Any, on_a));
        let both = self.ir.and(own, other);
        let is_over = self.ir.not(both);
        self.leave_if(is_over, self.end_fight);
    }
}
