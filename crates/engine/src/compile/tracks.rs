//! Tracks, and who is standing, which follows from the tracks.

use quintain_dice::Math;
use quintain_lang::Span;
use quintain_lang::program::{Expr, Owner, TrackId};

use super::value::{Scalar, Val};
use super::{Compiler, Result};
use crate::ir::{FALSE, Inst, Interval, Kind, ONE, Own, TRUE, Told, Ty, Value, ZERO};

/// What `down when` reads. Standing is kept in an array, and worked out again when any of it changes.
#[derive(Default)]
pub(super) struct Down {
    pub tracks: Vec<TrackId>,
    /// How many changes to them have been compiled.
    pub updates: u32,
    /// One fighter's fall may follow from what happens to another, or from the passing of rounds.
    pub shared: bool,
    /// The fighter whose conditions are being analysed.
    analysing: Option<Value>,
    /// While blows are simultaneous.
    pub frozen: bool,
    /// Whether `on start` may change who is standing.
    pub start_may_fell: bool,
}

impl Down {
    pub(super) fn is_being_analysed(&self) -> bool {
        self.analysing.is_some()
    }

    pub(super) fn saw_more_than_own_tracks(&mut self) {
        self.shared |= self.analysing.is_some();
    }
}

impl Compiler<'_> {
    /// The fighter through whom a track is reached, and its row of the array.
    pub(super) fn holder(&mut self, who: Option<&Expr>, track: TrackId) -> Result<(Value, Value)> {
        let who = who.map_or(Ok(ZERO), |who| self.fighter(who))?;
        let row = match self.program.tracks[track].owner {
            Owner::Fighter => who,
            Owner::Fight => ONE,
            Owner::Side => self.ir.lookup(Ty::Whole, [(0, 0), (1, 1), (self.roster.first_of_b(), 2)], who),
        };
        Ok((who, row))
    }

    pub(super) fn track(&mut self, track: TrackId, row: Value) -> Val {
        if let Some(analysed) = self.down.analysing {
            let is_own = self.ir.underlying(row) == analysed || self.roster.fighters() == 1;
            self.down.shared |= !is_own || self.program.tracks[track].owner != Owner::Fighter;
            self.down.tracks.push(track);
        }
        Val::of(self.ir.load(self.track_array(track), row), self.typed.tracks[track])
    }

    pub(super) fn set_track(
        &mut self,
        track: TrackId,
        who: Value,
        row: Value,
        new: Scalar,
        at: &Span,
    ) -> Result<()> {
        let (array, kind) = (self.track_array(track), self.typed.tracks[track]);
        let (value, somebody) = (self.fit(new, kind, at)?, self.ir.is_nonzero(row));
        self.only_if(somebody, at, |this| {
            let old = this.ir.load(array, row);
            this.note(who, Told::Track(track, kind), &[old, value], Some(at));
            this.ir.store(array, row, value);
            match this.down.tracks.contains(&track) && !this.down.frozen {
                true if this.down.shared => this.update_everyone_standing(),
                true => this.update_if_present(who, at),
                false => Ok(()),
            }
        })
    }

    /// Gives a track its starting value, for one row.
    pub(super) fn start_track(&mut self, track: TrackId, me: Value, row: Value) -> Result<()> {
        let start = &self.program.tracks[track].start;
        self.part(track as u32, |this| {
            let value = this.formula(start, me)?;
            let value = this.acting(me, |this| this.scalar(value, &start.expr.at))?;
            let value = this.fit(value, this.typed.tracks[track], &start.expr.at)?;
            this.ir.store(this.track_array(track), row, value);
            Ok(())
        })
    }

    pub(super) fn standing(&mut self, who: Value) -> Value {
        self.down.saw_more_than_own_tracks();
        self.ir.load(Own::Standing.array(), who)
    }

    pub(super) fn is_down(&mut self, who: Value) -> Result<Value> {
        self.program.down.iter().try_fold(FALSE, |down, condition| {
            let value = self.formula(condition, who)?;
            let holds = self.as_truth(value, &condition.expr.at)?;
            Ok(self.ir.or(down, holds))
        })
    }

    /// A wave that has left the field stays as it was then.
    fn update_if_present(&mut self, who: Value, at: &Span) -> Result<()> {
        let [first, last, _] = self.span(FALSE);
        let (on_a, before, after) =
            (self.is_on_side_a(who), self.ir.less(who, first), self.ir.less(last, who));
        let elsewhere = self.ir.or(before, after);
        let absent = if self.roster.waves() == 1 { FALSE } else { self.ir.and_not(elsewhere, on_a) };
        let present = self.ir.not(absent);
        self.only_if(present, at, |this| this.update_standing(who))
    }

    fn update_standing(&mut self, who: Value) -> Result<()> {
        self.down.updates += 1;
        let down = self.is_down(who)?;
        let (old, standing) = (self.standing(who), self.ir.not(down));
        self.note(who, Told::Standing, &[old, standing], None);
        self.forbid_revival(who, old, standing);
        self.ir.store(Own::Standing.array(), who, standing);
        Ok(())
    }

    pub(super) fn update_everyone_standing(&mut self) -> Result<()> {
        let everyone = self.present();
        self.counted(everyone.size, |this, place, _| {
            let who = this.member(&everyone, place);
            this.update_standing(who)
        })
    }

    /// A fighter who is alone on a side is standing when a round begins, which says much about their tracks.
    pub(super) fn take_as_standing(&mut self, who: Value) -> Result<()> {
        let down = if self.down.shared { FALSE } else { self.is_down(who)? };
        for truth in [self.standing(who), self.ir.not(down)] {
            self.ir.push(Inst::Assume(truth));
            self.ir.assume(truth, true);
        }
        Ok(())
    }

    /// Finds what `down when` reads.
    pub(super) fn analyse_down(&mut self) -> Result<()> {
        let who = self.ir.pinned(Ty::Whole, Interval::new(1, self.roster.fighters()));
        self.down.analysing = Some(who);
        let found = self.aside(|this| this.is_down(who)).0;
        self.down.analysing = None;
        self.down.tracks.sort_unstable();
        self.down.tracks.dedup();
        found.map(drop)
    }

    pub(super) fn vitality(&mut self, who: Value) -> Result<Scalar> {
        let standing = self.standing(who);
        let Some(vitality) = &self.program.vitality else {
            return Ok(Scalar { value: standing, kind: Kind::Truth });
        };
        let (at, zero, one) = (&vitality.expr.at, self.ir.float(0.0), self.ir.float(1.0));
        let within_bounds = |this: &mut Self| {
            let value = this.looking(|this| this.formula(vitality, who))?;
            let value = this.as_number(value, at)?;
            let value = this.widen(value, Kind::Real);
            let capped = this.ir.real(Math::Min, value, one);
            Ok(Val::of(this.ir.real(Math::Max, capped, zero), Kind::Real))
        };
        let value = self.branch(standing, at, within_bounds, |_| Ok(Val::of(zero, Kind::Real)))?;
        self.scalar(value, at)
    }

    pub(super) fn stand_up(&mut self, who: Value) {
        self.ir.store(Own::Standing.array(), who, TRUE);
    }
}
