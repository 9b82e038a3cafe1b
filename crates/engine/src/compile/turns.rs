//! Taking the turns of a round.
//!
//! For the exact solver, a squad whose turns never ask which member is acting is *merged*: only how many of those
//! standing are still to act is kept. When one falls, a lot says whether it was among those.

use quintain_lang::Diagnostic;

use super::order::Ranked;
use super::{Compiler, Purpose, Result};
use crate::ir::{
    ArrayId, FALSE, Fault, Inst, Interval, Liveness, ONE, Own, Question, Role, TRUE, Told, Ty, Value, ZERO,
};

const REVIVAL: &str = "one of a merged squad stood up again";

/// Whether the fault only says that squads must not be merged.
pub(crate) fn is_revival(fault: &Diagnostic) -> bool {
    fault.message() == REVIVAL
}

#[derive(Clone, Copy)]
pub(super) struct Merged {
    squad: usize,
    /// How many turns it has left, how many of those belong to members who are standing, and how many stand.
    turns: ArrayId,
    waiting: ArrayId,
    standing: ArrayId,
}

impl Compiler<'_> {
    pub(super) fn take_turns(&mut self) -> Result<()> {
        if !self.has_turns() {
            return Ok(());
        } else if !self.program.simultaneous {
            return self.turns();
        }
        let turns = |this: &mut Self| {
            this.down.frozen = true;
            this.turns()
        };
        self.then_always(turns, |this| {
            this.down.frozen = false;
            this.update_everyone_standing()
        })?;
        self.check_sides(TRUE);
        Ok(())
    }

    fn turns(&mut self) -> Result<()> {
        let (everyone, ranks, once) = (self.present(), self.fixed_ranks(), self.initiative_is_rolled_once());
        let widest_tie = ranks.iter().flatten().flatten().map(|it| it.places[1] - it.places[0] + 1).max();
        if let (Purpose::Solve { merges }, false, Some(ranks), Some(3..)) =
            (self.purpose, once || self.may_choose, &ranks, widest_tie)
        {
            return self.dealt_turns(ranks, merges);
        } else if !once {
            self.next_part(Self::draw_order)?;
        }
        let is_open_duel = self.roster.fighters() == 2 && widest_tie != Some(1);
        let first = is_open_duel.then(|| self.ir.load(Own::Order.array(), ONE));
        self.counted(everyone.size, |this, place, _| {
            let who = this.at_place(ranks.as_deref(), place, first);
            let standing = this.standing(who);
            this.take_turn(who, standing)
        })
    }

    fn take_turn(&mut self, who: Value, standing: Value) -> Result<()> {
        let moments = &self.program.moments;
        if moments.turn.iter().chain(&moments.turn_end).any(|handler| handler.even_if_down) {
            return self.turn(who, standing);
        }
        self.skip_unless(standing, |this| this.turn(who, TRUE))
    }

    fn turn(&mut self, who: Value, standing: Value) -> Result<()> {
        let (on_a, outer, start) = (self.is_on_side_a(who), self.ir.open(), self.ir.next());
        if !self.program.simultaneous {
            let (first, two) = (self.own(Own::First), self.ir.int(2));
            let (is_open, side) = (self.ir.equal(first, ZERO), self.ir.select(on_a, ONE, two));
            let strikes = self.ir.and(standing, is_open);
            self.skip_unless(strikes, |this| {
                this.set_own(Own::First, side);
                Ok(())
            })?;
        }
        // The fight would have ended otherwise, so nobody has to look for a target in vain.
        let opposite = self.ir.not(on_a);
        let has_foes = self.ask(Question::Any, opposite);
        self.ir.assume(has_foes, true);
        self.note(who, Told::Turn, &[standing], None);
        let mut done = self.handle(&self.program.moments.turn, who, standing);
        for handler in &self.program.moments.turn_end {
            let standing = self.standing(who);
            done = done.and_then(|()| self.handle(&[*handler], who, standing));
        }
        let mut turn = self.ir.close(outer);
        self.ir.push(Inst::Dispatch { who, body: std::mem::take(&mut turn.block) });
        self.ir.meet([&turn], start);
        if !self.program.simultaneous {
            self.check_sides(on_a);
        }
        done
    }

    /// Deals each place only when its turn comes, so that the solver never lists whole orders.
    fn dealt_turns(&mut self, ranks: &[Vec<Ranked>], merges: bool) -> Result<()> {
        for squad in (0..self.roster.squads.len()).filter(|_| merges) {
            if self.is_anonymous(squad)? {
                self.merge_squad(squad)?;
            }
        }
        let squads: Vec<_> =
            self.merged.iter().map(|merged| self.roster.squads[merged.squad].clone()).collect();
        let token = |who| squads.iter().find(|squad| squad.contains(&who)).map_or(who, |squad| squad.start);
        self.line_up_by_rank(ranks, token)?;
        let everyone = self.present();
        let done = self.counted(everyone.size, |this, place, _| {
            let who = this.deal(ranks, place)?;
            let mut standing = this.standing(who);
            for merged in this.merged.clone() {
                standing = this.takes_its_turn(merged, who, standing);
            }
            this.take_turn(who, standing)?;
            this.merged.clone().into_iter().try_for_each(|merged| this.reveal_the_fallen(merged))
        });
        self.merged.clear();
        done
    }

    /// Whether a squad's turn is the same whichever member takes it, but for the measures that it adds to.
    fn is_anonymous(&mut self, squad: usize) -> Result<bool> {
        let (members, handlers) = (self.roster.squads[squad].clone(), &self.program.moments.turn);
        if members.end - members.start < 2
            || self.readings_see_measures()
            || !self.program.moments.turn_end.is_empty()
            || handlers.iter().any(|handler| handler.even_if_down)
        {
            return Ok(false);
        }
        let who = self.ir.pinned(Ty::Whole, Interval::new(members.start, members.end - 1));
        let pools = std::mem::take(&mut self.hands);
        let (done, code) = self.aside(|this| this.handle(handlers, who, TRUE));
        let mut code = [code];
        self.fill_holes(&mut code);
        self.hands = pools;
        let is_read = self.ir.arrays.iter().map(|array| array.role == Role::State).collect();
        let mut live = Liveness::new(&self.ir, is_read, false);
        live.mark(&self.ir, &code);
        done.map(|()| !live.values[who])
    }

    fn merge_squad(&mut self, squad: usize) -> Result<()> {
        let members = self.roster.squads[squad].clone();
        let (size, standing) = (self.ir.int(members.end - members.start), self.count_standing(squad)?);
        let [turns, waiting, standing] = [size, standing, standing].map(|start| {
            let array = self.ir.local(1, Ty::Whole, Interval::new(0, members.end - members.start));
            self.ir.push(Inst::Declare(array));
            self.ir.set(array, start);
            array
        });
        self.merged.push(Merged { squad, turns, waiting, standing });
        Ok(())
    }

    /// If `who` stands for a merged squad, draws whether this turn is that of a member who is standing.
    fn takes_its_turn(&mut self, merged: Merged, who: Value, otherwise: Value) -> Value {
        let is_its = self.ir.is(who, self.roster.squads[merged.squad].start);
        let (turns, waiting) = (self.ir.get(merged.turns), self.ir.get(merged.waiting));
        let count = self.ir.select(is_its, turns, ONE);
        let lot = self.lot(count);
        let stands = self.ir.less(lot, waiting);
        let acts = self.ir.and(is_its, stands);
        for (array, old, spent) in [(merged.turns, turns, is_its), (merged.waiting, waiting, acts)] {
            let spent = self.ir.when(spent, 1);
            let left = self.ir.subtract(old, spent);
            self.ir.set(array, left);
        }
        self.ir.select(is_its, stands, otherwise)
    }

    fn reveal_the_fallen(&mut self, merged: Merged) -> Result<()> {
        if self.program.simultaneous {
            return Ok(());
        }
        let (before, now) = (self.ir.get(merged.standing), self.count_standing(merged.squad)?);
        let fallen = self.ir.subtract(before, now);
        self.counted(fallen, |this, _, _| {
            let (standing, waiting) = (this.ir.get(merged.standing), this.ir.get(merged.waiting));
            let lot = this.lot(standing);
            let was_waiting = this.ir.less(lot, waiting);
            let lost = this.ir.when(was_waiting, 1);
            let (standing, waiting) = (this.ir.subtract(standing, ONE), this.ir.subtract(waiting, lost));
            this.ir.set(merged.standing, standing);
            this.ir.set(merged.waiting, waiting);
            Ok(())
        })
    }

    /// Counts cannot tell whether one who stands up again has had their turn.
    pub(super) fn forbid_revival(&mut self, who: Value, was_standing: Value, standing: Value) {
        let mut is_merged = FALSE;
        for members in
            self.merged.iter().map(|merged| self.roster.squads[merged.squad].clone()).collect::<Vec<_>>()
        {
            let is_member = self.is_among(who, [(0, false), (members.start, true), (members.end, false)]);
            is_merged = self.ir.or(is_merged, is_member);
        }
        if is_merged != FALSE {
            let rises = self.ir.and_not(standing, was_standing);
            let when = self.ir.and(is_merged, rises);
            self.fail_if(when, || Fault::Made(Diagnostic::error(REVIVAL)));
        }
    }
}
