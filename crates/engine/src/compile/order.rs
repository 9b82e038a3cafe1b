//! The order of turns: by initiative, with ties drawn by lot.

use quintain_dice::Math;

use super::{Compiler, Result};
use crate::ir::{ArrayId, FALSE, Inst, Kind, ONE, Own, Ty, Value, WholeOp, ZERO, real};

const ORDER: ArrayId = Own::Order.array();

/// Reals are sorted as whole numbers of this fraction, so that those within the tolerance tie.
const GRAIN: f64 = 1.0 / quintain_dice::TOLERANCE;

/// What fixed initiative says of a place in the order.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    /// Who has it if ties go to the first listed.
    pub who: i64,
    /// The first and the last of the places that tie with it, counting from 0, and who has those.
    pub places: [i64; 2],
    pub fighters: [i64; 2],
}

impl Compiler<'_> {
    pub(super) fn initiative_is_rolled_once(&self) -> bool {
        self.program.initiative.as_ref().is_some_and(|initiative| initiative.once)
    }

    pub(super) fn has_turns(&self) -> bool {
        let mut handlers = self.program.moments.turn.iter().chain(&self.program.moments.turn_end);
        handlers.any(|handler| !self.program.rules[handler.rule].body.is_empty())
    }

    fn initiative(&mut self, who: Value) -> Result<Value> {
        let Some(initiative) = &self.program.initiative else { return Ok(ZERO) };
        let (at, score) = (&initiative.score.expr.at, self.formula(&initiative.score, who)?);
        let score = self.acting(who, |this| this.as_number(score, at))?;
        let score = self.fit(score, self.typed.initiative, at)?;
        if self.typed.initiative != Kind::Real {
            return Ok(score);
        }
        let grain = self.ir.float(GRAIN);
        let grains = self.ir.real(Math::Multiply, score, grain);
        Ok(self.ir.real(Math::Round, grains, grains))
    }

    /// Each wave's places, if every squad's initiative is a constant.
    pub(super) fn fixed_ranks(&mut self) -> Option<Vec<Vec<Ranked>>> {
        let mut scores = Vec::new();
        for squad in 0..self.roster.squads.len() {
            let who = self.ir.int(self.roster.squads[squad].start);
            let (score, code) = self.aside(|this| this.initiative(who));
            let bits = self.ir.constant(score.ok()?).filter(|_| code.is_empty())?;
            let score = if self.typed.initiative == Kind::Real { real(bits) + 0.0 } else { bits as f64 };
            scores.extend(self.roster.squads[squad].clone().map(|who| (score, who)));
        }
        let of =
            |line_up: &std::ops::Range<i64>| &scores[line_up.start as usize - 1..line_up.end as usize - 1];
        let ranks = self.roster.line_ups[1..].iter().map(|wave| {
            let (mut present, mut ranks) = ([of(&self.roster.line_ups[0]), of(wave)].concat(), Vec::new());
            present.sort_by(|a, b| b.0.total_cmp(&a.0));
            for tied in present.chunk_by(|a, b| a.0 == b.0) {
                let places = [0, tied.len() - 1].map(|end| (ranks.len() + end) as i64);
                let fighters = [tied[0].1, tied[tied.len() - 1].1];
                ranks.extend(tied.iter().map(|&(_, who)| Ranked { who, places, fighters }));
            }
            ranks
        });
        Some(ranks.collect())
    }

    /// Looks up something of a place in the wave on the field.
    pub(super) fn of_place(
        &mut self,
        ranks: &[Vec<Ranked>],
        place: Value,
        part: impl Fn(&Ranked) -> i64,
    ) -> Value {
        let width = self.ir.arrays[ORDER].rows;
        let stride = self.ir.int(width);
        let first = self.ir.whole(WholeOp::Multiply, self.wave, stride);
        let (index, part) = (self.ir.add(first, place), &part);
        let runs = (0..).zip(ranks).flat_map(|(wave, ranks)| (wave * width..).zip(ranks.iter().map(part)));
        self.ir.lookup(Ty::Whole, runs, index)
    }

    /// Works out initiative, draws the ties, and fills the order.
    pub(super) fn draw_order(&mut self) -> Result<()> {
        if !self.has_turns() {
            return Ok(());
        }
        if !self.initiative_is_rolled_once() {
            self.ir.push(Inst::Declare(ORDER));
        }
        let (everyone, ranks) = (self.present(), self.fixed_ranks());
        if ranks.is_none() && self.roster.fighters() == 2 {
            return self.draw_order_of_two();
        }
        // Fisher and Yates's shuffle, from the inside out, within each tie.
        self.counted(everyone.size, |this, place, _| {
            let (who, first) = match &ranks {
                Some(ranks) => {
                    (this.of_place(ranks, place, |it| it.who), this.of_place(ranks, place, |it| it.places[0]))
                }
                None => (this.member(&everyone, place), ZERO),
            };
            let row = this.ir.offset(place, 1);
            let count = this.ir.subtract(row, first);
            let (lot, first) = (this.lot(count), this.ir.offset(first, 1));
            let other = this.ir.add(first, lot);
            let other = this.ir.within(other, first, row);
            this.ir.store(ORDER, row, who);
            let moved = this.ir.load(ORDER, other);
            this.ir.store(ORDER, other, who);
            this.ir.store(ORDER, row, moved);
            Ok(())
        })?;
        if ranks.is_none() {
            self.ir.push(Inst::Declare(Own::Score.array()));
            self.for_members(&everyone, |this, who| {
                this.initiative(who).map(|score| this.ir.store(Own::Score.array(), who, score))
            })?;
            self.ir.push(Inst::Sort { count: everyone.size });
            self.ir.forget(ORDER, None);
        }
        Ok(())
    }

    fn draw_order_of_two(&mut self) -> Result<()> {
        let two = self.ir.int(2);
        let [a, b] = [ONE, two].map(|who| self.next_part(|this| this.initiative(who)));
        let (a, b, lot) = (a?, b?, self.lot(two));
        let (higher, level) = match self.ir.ty(a) {
            Ty::Real => (self.ir.real(Math::Greater, a, b), self.ir.real(Math::Equal, a, b)),
            _ => (self.ir.less(b, a), self.ir.equal(a, b)),
        };
        let luckier = self.ir.equal(lot, ONE);
        let leads = self.ir.select(level, luckier, higher);
        let first = self.ir.select(leads, ONE, two);
        self.ir.store(ORDER, ONE, first);
        Ok(())
    }

    /// Who has a place in the order that has been drawn.
    pub(super) fn at_place(
        &mut self,
        ranks: Option<&[Vec<Ranked>]>,
        place: Value,
        first: Option<Value>,
    ) -> Value {
        // In a duel, one truth tells both turns who is acting, so that each of their stats is a select on it.
        if let Some(first) = first {
            let (in_order, is_first, two) =
                (self.ir.equal(first, ONE), self.ir.equal(place, ZERO), self.ir.int(2));
            let (leader, follower) = (self.ir.select(in_order, ONE, two), self.ir.select(in_order, two, ONE));
            return self.ir.select(is_first, leader, follower);
        }
        let row = self.ir.offset(place, 1);
        let who = self.ir.load(ORDER, row);
        let [low, high] = match ranks {
            Some(ranks) => [0, 1].map(|end| self.of_place(ranks, place, |it| it.fighters[end])),
            None => [ONE, self.span(FALSE)[1]],
        };
        self.ir.within(who, low, high)
    }

    /// Fills the order as if ties went to the first listed, with `token` in the place of each fighter.
    pub(super) fn line_up_by_rank(
        &mut self,
        ranks: &[Vec<Ranked>],
        token: impl Fn(i64) -> i64,
    ) -> Result<()> {
        let everyone = self.present();
        self.ir.push(Inst::Declare(ORDER));
        self.counted(everyone.size, |this, place, _| {
            let (row, who) = (this.ir.offset(place, 1), this.of_place(ranks, place, |it| token(it.who)));
            this.ir.store(ORDER, row, who);
            Ok(())
        })
    }

    /// Draws who has a place from those still tied for it. The rest stay in order, so that fights which have had the
    /// same turns in another order are in the same state.
    pub(super) fn deal(&mut self, ranks: &[Vec<Ranked>], place: Value) -> Result<Value> {
        let (last, row) = (self.of_place(ranks, place, |it| it.places[1] + 1), self.ir.offset(place, 1));
        let count = self.ir.subtract(last, place);
        let lot = self.lot(count);
        let drawn = self.ir.add(row, lot);
        let who = self.ir.load(ORDER, drawn);
        self.counted(lot, |this, moved, _| {
            let to = this.ir.subtract(drawn, moved);
            let from = this.ir.offset(to, -1);
            let waiting = this.ir.load(ORDER, from);
            this.ir.store(ORDER, to, waiting);
            Ok(())
        })?;
        self.ir.store(ORDER, row, ZERO);
        let [low, high] = [0, 1].map(|end| self.of_place(ranks, place, |it| it.fighters[end]));
        Ok(self.ir.within(who, low, high))
    }
}
