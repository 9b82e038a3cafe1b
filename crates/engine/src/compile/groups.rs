//! Groups of fighters, and what can be asked of one: how many, the first, the weakest.

use quintain_dice::Math;
use quintain_lang::Span;
use quintain_lang::program::{Each, Expr, Fold, Group};

use super::graph::{FALSE, TRUE, ZERO};
use super::value::{Lane, Val};
use super::{Compiler, Result};
use crate::Side;
use crate::tape::{Id, Kind};

/// A run of fighters' numbers, which may differ from lane to lane.
pub(super) struct Run {
    first: Id,
    size: Id,
    /// The greatest size.
    pub most: i64,
    /// Whether they are on side a. Without it, the run is both sides.
    on_a: Option<Id>,
    /// Whether its members are those who stand, or those who do not. Without it, they are all.
    standing: Option<bool>,
}

impl Compiler<'_> {
    /// Nobody counts as on side a.
    pub(super) fn is_on_side_a(&mut self, who: Id) -> Id {
        if let Some(&known) = self.sides.get(&who) {
            return known;
        }
        let first_of_b = self.graph.int(self.roster.side_a.end);
        let on_a = self.graph.less(who, first_of_b);
        self.sides.insert(who, on_a);
        on_a
    }

    /// Side a where `on_a` holds, and side b elsewhere.
    pub(super) fn side(&mut self, on_a: Id) -> Run {
        let (a, b) = (self.roster.side(Side::A, self.wave), self.roster.side(Side::B, self.wave));
        let [first, size] = [[a.start, b.start], [a.end - a.start, b.end - b.start]].map(|pair| {
            let [a, b] = pair.map(|number| self.graph.int(number));
            self.graph.select(on_a, a, b)
        });
        Run { first, size, most: self.graph.bounds(size).1, on_a: Some(on_a), standing: Some(true) }
    }

    pub(super) fn group(&mut self, group: &Group) -> Result<Run> {
        let (who, allies) = match group {
            Group::Everyone => {
                let most = self.roster.present(self.wave).len() as i64;
                return Ok(Run {
                    first: self.graph.int(1),
                    size: self.graph.int(most),
                    most,
                    on_a: None,
                    standing: Some(true),
                });
            }
            Group::EvenIfDown(group) => return Ok(Run { standing: None, ..self.group(group)? }),
            Group::SideA => return Ok(self.side(TRUE)),
            Group::SideB => return Ok(self.side(FALSE)),
            Group::Allies(who) | Group::Fallen(who) => (self.fighter(who)?, true),
            Group::Enemies(who) => (self.fighter(who)?, false),
        };
        let on_a = self.is_on_side_a(who);
        let on_a = if allies { on_a } else { self.graph.not(on_a) };
        let (side, somebody) = (self.side(on_a), self.graph.is_nonzero(who));
        let size = self.graph.select(somebody, side.size, ZERO);
        Ok(Run { size, standing: Some(!matches!(group, Group::Fallen(_))), ..side })
    }

    /// The fighter at a position, counting from 0.
    fn fighter_at(&mut self, run: &Run, position: Id) -> Id {
        let who = self.graph.add(run.first, position);
        if run.on_a.is_some() {
            return who;
        }
        // Earlier waves lie between side a and this one.
        let on_a = self.is_on_side_a(who);
        let on_b = self.graph.not(on_a);
        let gap = self.graph.when(on_b, self.roster.waves[self.wave].start - self.roster.side_a.end);
        self.graph.add(who, gap)
    }

    /// The same for a position that is within the side in every lane, so that its side is known.
    fn at_position(&mut self, run: &Run, position: Id) -> Id {
        let who = self.fighter_at(run, position);
        if let Some(on_a) = run.on_a.filter(|_| self.graph.constant(who).is_none()) {
            self.sides.entry(who).or_insert(on_a);
        }
        who
    }

    /// The fighter at a position, and whether there is one who belongs to the group.
    fn member(&mut self, run: &Run, position: Id) -> (Id, Id) {
        let within = self.graph.less(position, run.size);
        let who =
            if within == TRUE { self.at_position(run, position) } else { self.fighter_at(run, position) };
        // Past the end of the smaller side lie fighters of the other, or none at all.
        let who = self.graph.select(within, who, ZERO);
        let Some(stands) = run.standing else { return (who, within) };
        let standing = self.standing(who);
        (who, if stands { self.graph.and(within, standing) } else { self.graph.and_not(within, standing) })
    }

    /// Names the fighter at a position, and gives whether it belongs and passes the filter.
    pub(super) fn candidate(&mut self, run: &Run, position: Id, each: &Each) -> Result<(Id, Id)> {
        let (who, belongs) = self.member(run, position);
        self.frame.locals[each.local] = (Val::fighter(who), self.mask);
        let mask = self.graph.and(self.mask, belongs);
        let Some(filter) = each.filter.as_ref().filter(|_| mask != FALSE) else { return Ok((who, belongs)) };
        let passes = self.under(mask, |this| this.test(filter))?;
        Ok((who, self.graph.and(belongs, passes)))
    }

    pub(super) fn anyone_in(&mut self, run: &Run) -> Id {
        (0..run.most).fold(FALSE, |any, position| {
            let position = self.graph.int(position);
            let (_, belongs) = self.member(run, position);
            self.graph.or(any, belongs)
        })
    }

    pub(super) fn over(&mut self, fold: Fold, each: &Each, value: &Expr, at: &Span) -> Result<Val> {
        let run = self.group(&each.group)?;
        let (mut picks, mut any) = (Vec::new(), FALSE);
        let (mut best, mut winner) = (Lane { id: ZERO, kind: Kind::Whole }, ZERO);
        for position in 0..run.most {
            let position = self.graph.int(position);
            let (_, picked) = self.step(at, |this| this.candidate(&run, position, each))?;
            let mask = self.graph.and(self.mask, picked);
            if mask != FALSE && !matches!(fold, Fold::Any | Fold::First | Fold::Random) {
                let better;
                (best, better) = self.under(mask, |this| this.fold_in(fold, best, any, value))?;
                let takes_over = self.graph.and(picked, better);
                winner = self.graph.select(takes_over, position, winner);
            }
            any = self.graph.or(any, picked);
            picks.push((position, picked));
        }
        match fold {
            Fold::Sum | Fold::Min | Fold::Max => return Ok(Val::Lane(best)),
            Fold::Any => return Ok(Val::truth(any)),
            Fold::First => {
                let earlier_first = |later, &(position, picked)| self.graph.select(picked, position, later);
                winner = picks.iter().rev().fold(ZERO, earlier_first);
            }
            Fold::Random => winner = self.draw_one(&picks, any, at)?,
            Fold::WithLowest | Fold::WithHighest => {}
        }
        let who = self.at_position(&run, winner);
        let certain = self.graph.settles(self.mask, any) == Some(true);
        Ok(Val::fighter(if certain { who } else { self.graph.select(any, who, ZERO) }))
    }

    /// Takes one more fighter's value into a fold, under the mask. Gives where it is the best so far.
    fn fold_in(&mut self, fold: Fold, so_far: Lane, any_before: Id, value: &Expr) -> Result<(Lane, Id)> {
        let at = &value.at;
        let next = self.expr(value)?;
        let next = self.as_number(next, at)?;
        if fold == Fold::Sum {
            let counted = self.select(self.mask, next, Lane { id: ZERO, kind: Kind::Whole }, at)?;
            return Ok((self.arithmetic(Math::Add, so_far, counted, at)?, FALSE));
        }
        let beats = if matches!(fold, Fold::Min | Fold::WithLowest) { Math::Less } else { Math::Greater };
        let beats = self.arithmetic(beats, next, so_far, at)?.id;
        let is_first = self.graph.not(any_before);
        let better = self.graph.or(is_first, beats);
        let takes_over = self.graph.and(self.mask, better);
        Ok((self.select(takes_over, next, so_far, at)?, better))
    }

    fn draw_one(&mut self, picks: &[(Id, Id)], any: Id, at: &Span) -> Result<Id> {
        let count = picks.iter().fold(ZERO, |count, &(_, picked)| self.graph.count_in(count, picked));
        let mask = self.graph.and(self.mask, any);
        let lot = self.under(mask, |this| this.lot(count, at))?;
        let (mut passed, mut winner) = (ZERO, ZERO);
        for &(position, picked) in picks {
            let reached = self.graph.equal(passed, lot);
            let drawn = self.graph.and(picked, reached);
            winner = self.graph.select(drawn, position, winner);
            passed = self.graph.count_in(passed, picked);
        }
        Ok(winner)
    }
}
