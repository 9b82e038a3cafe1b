//! Tracks, and who is standing, which follows from the tracks.

use quintain_dice::Math;
use quintain_lang::Span;
use quintain_lang::program::{Expr, Owner, TrackId};

use super::banks::{BankId, Holder, Own};
use super::graph::{FALSE, TRUE, ZERO};
use super::value::{Lane, Val, wrong_kind};
use super::{Compiler, Halt, Result};
use crate::tape::{Id, Kind, Told};

/// What `down when` reads. Standing is kept in a bank, and worked out again when any of it changes.
#[derive(Default)]
pub(super) struct Down {
    tracks: Vec<TrackId>,
    /// One fighter's fall may follow from what happens to another, or from the passing of rounds.
    pub shared: bool,
    /// The fighter whose conditions are being surveyed.
    surveying: Option<Id>,
    /// While tracks are being set up, or blows are simultaneous.
    pub frozen: bool,
    /// Everyone has entered, and the bank agrees with the conditions in every lane.
    pub is_current: bool,
}

impl Down {
    pub(super) fn saw_more_than_own_tracks(&mut self) {
        self.shared |= self.surveying.is_some();
    }
}

impl Compiler<'_> {
    /// The fighter through whom a track is reached, and its row of the bank.
    pub(super) fn holder(&mut self, who: Option<&Expr>, track: TrackId) -> Result<(Id, Id)> {
        let who = who.map_or(Ok(ZERO), |who| self.fighter(who))?;
        let row = match self.program.tracks[track].owner {
            Owner::Fighter => who,
            Owner::Fight => self.graph.int(1),
            Owner::Side => {
                let (on_a, somebody) = (self.is_on_side_a(who), self.graph.is_nonzero(who));
                let (a, b) = (self.graph.int(1), self.graph.int(2));
                let side = self.graph.select(on_a, a, b);
                self.graph.select(somebody, side, ZERO)
            }
        };
        Ok((who, row))
    }

    pub(super) fn track(&mut self, track: TrackId, row: Id) -> Val {
        if let Some(surveyed) = self.down.surveying {
            self.down.shared |= row != surveyed || self.program.tracks[track].owner != Owner::Fighter;
            self.down.tracks.push(track);
        }
        let value = self.read(track, row);
        Val::of(self.graph.within(self.mask, value), self.memory.banks[track].kind())
    }

    pub(super) fn set_track(&mut self, track: TrackId, who: Id, row: Id, new: Lane, at: &Span) -> Result<()> {
        let value = self.fit(track, new, at)?;
        let old = self.read(track, row);
        self.note(who, Told::Track(track, self.memory.banks[track].kind()), &[old, value], Some(at));
        self.write(track, row, value);
        match self.down.tracks.contains(&track) && !self.down.frozen {
            true if self.down.shared => self.update_everyone_standing(),
            true => self.update_standing(who),
            false => Ok(()),
        }
    }

    /// The value as the bank holds it. If the bank must be wider, compiling starts again.
    pub(super) fn fit(&mut self, bank: BankId, value: Lane, at: &Span) -> Result<Id> {
        let guess = || self.guesses.kinds.get(&Holder::Bank(bank)).copied();
        let kind = self.memory.banks[bank].kind.or_else(guess).unwrap_or(value.kind);
        self.memory.banks[bank].kind = Some(kind);
        match self.kind_with(value, kind) {
            Some(same) if same == kind => Ok(self.widen(value, kind)),
            Some(wider) => {
                self.guesses.kinds.insert(Holder::Bank(bank), wider);
                Err(Halt::Retry)
            }
            None => Err(wrong_kind(kind, value.kind, at).into()),
        }
    }

    /// Gives a track its starting value, for one row.
    pub(super) fn start_track(&mut self, track: TrackId, me: i64, row: i64) -> Result<()> {
        let (start, me, row) = (&self.program.tracks[track].start, self.graph.int(me), self.graph.int(row));
        let value = self.formula(start, me)?;
        let mut value = self.lane(value, &start.expr.at)?;
        // A guess that spares a retry: a track that starts as `false` seldom goes on to count.
        if value.kind == Kind::Whole && ["true", "false"].contains(&start.expr.at.text()) {
            value = Lane { id: self.widen(value, Kind::Truth), kind: Kind::Truth };
        }
        let value = self.fit(track, value, &start.expr.at)?;
        self.put(track, row, value);
        Ok(())
    }

    pub(super) fn standing(&mut self, who: Id) -> Id {
        self.down.saw_more_than_own_tracks();
        self.read(self.memory.own(Own::Standing), who)
    }

    pub(super) fn is_standing(&mut self, fighter: i64) -> Id {
        let who = self.graph.int(fighter);
        self.standing(who)
    }

    pub(super) fn stand_up(&mut self, fighter: i64) {
        let row = self.graph.int(fighter);
        self.put(self.memory.own(Own::Standing), row, TRUE);
    }

    fn is_down(&mut self, who: Id) -> Result<Id> {
        self.program.down.iter().try_fold(FALSE, |down, condition| {
            let value = self.formula(condition, who)?;
            let holds = self.as_truth(value, &condition.expr.at)?;
            Ok(self.graph.or(down, holds))
        })
    }

    fn update_standing(&mut self, who: Id) -> Result<()> {
        // Lanes outside the mask would come to what they have, so leaving them out would be wasted work.
        let mask = if self.down.is_current && !self.down.shared { TRUE } else { self.mask };
        let somebody = self.graph.is_nonzero(who);
        let mask = self.graph.and(mask, somebody);
        let down = self.under(mask, |this| this.is_down(who))?;
        let (bank, standing) = (self.memory.own(Own::Standing), self.graph.not(down));
        let old = self.read(bank, who);
        self.note(who, Told::Standing, &[old, standing], None);
        self.under(mask, |this| {
            this.write(bank, who, standing);
            Ok(())
        })
    }

    /// A fighter who is alone on a side is standing when a round begins, which says much about their tracks.
    pub(super) fn take_as_standing(&mut self, fighter: i64) -> Result<()> {
        let who = self.graph.int(fighter);
        if !self.down.shared {
            let (down, mut cells) = (self.is_down(who)?, Vec::new());
            self.graph.rule_out(down, &mut cells);
            cells.into_iter().for_each(|cell| self.memory.know(cell, FALSE));
        }
        let cell = self.memory.banks[self.memory.own(Own::Standing)].cell(fighter);
        cell.into_iter().for_each(|cell| self.memory.know(cell, TRUE));
        Ok(())
    }

    pub(super) fn update_everyone_standing(&mut self) -> Result<()> {
        self.roster.present(self.wave).into_iter().try_for_each(|fighter| {
            let who = self.graph.int(fighter);
            self.update_standing(who)
        })
    }

    /// Finds what `down when` reads. Nothing may be at hand, or a known value could hide a later read.
    pub(super) fn survey_down(&mut self) -> Result<()> {
        self.save();
        let at_hand = self.memory.held.clone();
        self.settle();
        for squad in 0..self.roster.squads.len() {
            let who = self.graph.int(self.roster.squads[squad].start);
            self.down.surveying = Some(who);
            for condition in &self.program.down {
                self.formula(condition, who)?;
            }
        }
        self.down.surveying = None;
        self.memory.held[..at_hand.len()].copy_from_slice(&at_hand);
        self.down.tracks.sort_unstable();
        self.down.tracks.dedup();
        Ok(())
    }

    pub(super) fn vitality(&mut self, who: Id) -> Result<Lane> {
        let standing = self.standing(who);
        let Some(vitality) = &self.program.vitality else {
            return Ok(Lane { id: standing, kind: Kind::Truth });
        };
        let (at, mask) = (&vitality.expr.at, self.graph.and(self.mask, standing));
        let (zero, one) = (self.graph.float(0.0), self.graph.float(1.0));
        if mask == FALSE {
            return Ok(Lane { id: zero, kind: Kind::Real });
        }
        let raw = self.under(mask, |this| {
            let value = this.formula(vitality, who)?;
            this.as_number(value, at)
        })?;
        let raw = self.widen(raw, Kind::Real);
        let capped = self.graph.real(Math::Min, raw, one);
        let within = self.graph.real(Math::Max, capped, zero);
        Ok(Lane { id: self.graph.select(standing, within, zero), kind: Kind::Real })
    }
}
