//! What can be asked of a group: how many, the first, the weakest, one at random.

use quintain_dice::{Math, Value as Constant};
use quintain_lang::Span;
use quintain_lang::program::{Each, Expr, ExprKind, Fold};

use super::groups::Members;
use super::value::{Scalar, Val, join};
use super::{Compiler, Result};
use crate::ir::{ArrayId, FALSE, Inst, Interval, Kind, ONE, Question, TRUE, Ty, Value, ZERO};

impl Compiler<'_> {
    pub(super) fn over(&mut self, fold: Fold, each: &Each, value: &Expr, at: &Span) -> Result<Val> {
        let members = self.group(&each.group)?;
        let counts = fold == Fold::Sum && matches!(value.kind, ExprKind::Const(Constant::Int(1)));
        if self.ir.range(members.size).high <= 1 {
            return self.over_one(fold, &members, each, value, at);
        }
        // Without a filter, the standing of a side are asked for at once, and no loop is needed.
        let plain = members.on_a.filter(|_| each.filter.is_none() && members.standing == Some(true));
        let asked = plain.map(|on_a| {
            let any = self.ask(Question::Any, on_a);
            self.ir.and(members.exists, any)
        });
        let from = self.ir.block.len();
        let (any, place) = match (fold, plain.zip(asked)) {
            (Fold::Any, Some((_, any))) => return Ok(Val::truth(any)),
            (Fold::Sum, Some((on_a, _))) if counts => {
                let count = self.ask(Question::Count, on_a);
                return Ok(Val::whole(self.ir.select(members.exists, count, ZERO)));
            }
            (Fold::First, Some((on_a, any))) => (any, self.ask(Question::Nth(ZERO), on_a)),
            (Fold::Random, Some((on_a, any))) => {
                let count = self.ask(Question::Count, on_a);
                let lot = self.lot(count);
                (any, self.ask(Question::Nth(lot), on_a))
            }
            (Fold::Best, _) => self.best_fighter(&members, each, at)?,
            (Fold::Random, None) => self.draw_one(&members, each, at)?,
            (Fold::Any | Fold::First, None) => self.find_first(&members, each, at)?,
            _ => {
                let [any, place, best] = self.fold_in(fold, &members, each, value, at)?;
                if matches!(fold, Fold::Sum | Fold::Min | Fold::Max) {
                    return Ok(Val::of(best, Kind::of(self.ir.ty(best))));
                }
                (asked.unwrap_or(any), place)
            }
        };
        if members.list.is_some() {
            self.mark_as_over_rows(from);
        }
        if fold == Fold::Any {
            return Ok(Val::truth(any));
        }
        let who = self.member(&members, place);
        Ok(self.found(&members, any, who))
    }

    /// For a group that has one member at most, as in a duel.
    fn over_one(
        &mut self,
        fold: Fold,
        members: &Members,
        each: &Each,
        value: &Expr,
        at: &Span,
    ) -> Result<Val> {
        let any = self.ir.is_nonzero(members.size);
        let picked = |this: &mut Self| this.is_picked(members, ZERO, each, at).map(Val::truth);
        let picked = self.branch(any, at, picked, |_| Ok(Val::truth(FALSE)))?;
        let (picked, who) = (self.as_truth(picked, at)?, self.member(members, ZERO));
        let number = |this: &mut Self| {
            this.name(each.local, Val::of(who, members.kind()));
            let found = this.expr(value)?;
            let found = this.as_number(found, &value.at)?;
            let kind = join(found.kind, Kind::Whole).unwrap_or(Kind::Whole);
            Ok(Val::of(this.widen(found, kind), kind))
        };
        let found = match fold {
            Fold::Any => return Ok(Val::truth(picked)),
            Fold::First | Fold::Random | Fold::Best => Val::whole(ZERO),
            _ => self.branch(picked, at, number, |_| Ok(Val::whole(ZERO)))?,
        };
        let is_number = matches!(fold, Fold::Sum | Fold::Min | Fold::Max);
        Ok(if is_number { found } else { self.found(members, picked, who) })
    }

    fn places(&self, members: &Members) -> Interval {
        Interval::new(0, self.ir.range(members.size).high - 1)
    }

    /// Whether anyone is picked, and the place of the first.
    fn find_first(&mut self, members: &Members, each: &Each, at: &Span) -> Result<(Value, Value)> {
        let [any, first] = self.counted(members.size, |this, place, carried| {
            let (any, first) = (
                this.carry(carried, FALSE, Interval::TRUTH),
                this.carry(carried, ZERO, this.places(members)),
            );
            let picked = this.is_picked(members, place, each, at)?;
            let (earlier, so_far) = (this.ir.get(any), this.ir.get(first));
            let is_first = this.ir.and_not(picked, earlier);
            let (now, place) = (this.ir.or(earlier, picked), this.ir.select(is_first, place, so_far));
            this.ir.set(any, now);
            this.ir.set(first, place);
            Ok([any, first])
        })?;
        Ok((self.ir.get(any), self.ir.get(first)))
    }

    /// Whether anyone is picked, the place of the best, and the best value or the sum.
    fn fold_in(
        &mut self,
        fold: Fold,
        members: &Members,
        each: &Each,
        value: &Expr,
        at: &Span,
    ) -> Result<[Value; 3]> {
        let found = self.counted(members.size, |this, place, carried| {
            let (any, winner) = (
                this.carry(carried, FALSE, Interval::TRUTH),
                this.carry(carried, ZERO, this.places(members)),
            );
            let mut best = None::<ArrayId>;
            this.if_picked(members, place, each, at, |this| {
                let next = this.expr(value)?;
                let next = this.as_number(next, &value.at)?;
                let kind = join(next.kind, Kind::Whole).unwrap_or(Kind::Whole);
                let (next, nothing) =
                    (Scalar { value: this.widen(next, kind), kind }, this.ir.literal(kind.ty(), 0));
                let range = this.ir.range(next.value).hull(Interval::point(0));
                let most = if fold == Fold::Sum { this.places(members).high + 1 } else { 1 };
                let range = Interval::new(range.low.saturating_mul(most), range.high.saturating_mul(most));
                let best = *best.insert(this.carry(carried, nothing, range));
                let so_far = Scalar { value: this.ir.get(best), kind };
                if fold == Fold::Sum {
                    let sum = this.arithmetic(Math::Add, so_far, next, &value.at)?;
                    return {
                        this.ir.set(best, sum.value);
                        Ok(())
                    };
                }
                let beats =
                    if matches!(fold, Fold::Min | Fold::WithLowest) { Math::Less } else { Math::Greater };
                let (beats, earlier) =
                    (this.arithmetic(beats, next, so_far, &value.at)?.value, this.ir.get(any));
                let stays = this.ir.and_not(earlier, beats);
                let leader = this.ir.get(winner);
                for (array, old, new) in
                    [(best, so_far.value, next.value), (winner, leader, place), (any, TRUE, TRUE)]
                {
                    let kept = this.ir.select(stays, old, new);
                    this.ir.set(array, kept);
                }
                Ok(())
            })?;
            Ok([Some(any), Some(winner), best])
        })?;
        Ok(found.map(|array| array.map_or(ZERO, |array| self.ir.get(array))))
    }

    /// Whether anyone is picked, and the place of one of them at random.
    fn draw_one(&mut self, members: &Members, each: &Each, at: &Span) -> Result<(Value, Value)> {
        let most = self.places(members).high + 1;
        let (picks, counts) = (self.ir.local(most, Ty::Truth, Interval::TRUTH), Interval::new(0, most));
        self.ir.push(Inst::Declare(picks));
        let count = self.counted(members.size, |this, place, carried| {
            let (count, picked) =
                (this.carry(carried, ZERO, counts), this.is_picked(members, place, each, at)?);
            let (row, so_far) = (this.ir.add(place, ONE), this.ir.get(count));
            let so_far = this.ir.count_in(so_far, picked);
            this.ir.store(picks, row, picked);
            this.ir.set(count, so_far);
            Ok(count)
        })?;
        let count = self.ir.get(count);
        let lot = self.lot(count);
        // The place wanted is the number of places up to which no more than `lot` were picked.
        let passed = self.counted(members.size, |this, place, carried| {
            let [seen, passed] = [(); 2].map(|()| this.carry(carried, ZERO, counts));
            let (row, so_far, before) = (this.ir.add(place, ONE), this.ir.get(seen), this.ir.get(passed));
            let picked = this.ir.load(picks, row);
            let so_far = this.ir.count_in(so_far, picked);
            let is_past = this.ir.less(lot, so_far);
            let is_before = this.ir.not(is_past);
            let before = this.ir.count_in(before, is_before);
            this.ir.set(seen, so_far);
            this.ir.set(passed, before);
            Ok(passed)
        })?;
        Ok((self.ir.is_nonzero(count), self.ir.get(passed)))
    }
}
