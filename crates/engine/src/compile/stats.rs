//! Stats, of a fighter who may differ from lane to lane.

use std::ops::Range;

use quintain_lang::Span;
use quintain_lang::program::{Expr, ExprKind, StatId, StatKind};
use smallvec::SmallVec;

use super::graph::{TRUE, ZERO};
use super::value::{Lane, Val};
use super::{Compiler, Result};
use crate::dice;
use crate::tape::{Id, WholeOp};
use crate::{Setup, Timing};

/// What is known of each squad's each stat.
pub(super) struct Stats {
    entries: Vec<Entry>,
    per_squad: usize,
    /// For each stat, fighters whose value is the same under any mask, and that value.
    at_hand: Vec<SmallVec<[(Id, Lane); 4]>>,
}

#[derive(Clone, Default)]
struct Entry {
    timing: Option<Timing>,
    /// Its value on this tape, if no fight can change it.
    fixed: Option<Val>,
    /// It is rolled once, and has yet to be.
    due: bool,
}

impl Stats {
    pub(super) fn new(setup: &Setup) -> Self {
        let per_squad = setup.program.stats.len();
        Self {
            entries: vec![Entry::default(); per_squad * setup.squads.len()],
            per_squad,
            at_hand: vec![SmallVec::new(); per_squad],
        }
    }

    pub(super) fn forget_values(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.fixed = None);
        self.forget_since(0);
    }

    /// What a loop made is gone when it ends.
    pub(super) fn forget_since(&mut self, start: Id) {
        self.at_hand.iter_mut().for_each(|known| known.retain(|(_, lane)| lane.id < start));
    }

    fn entry(&mut self, squad: usize, stat: StatId) -> &mut Entry {
        &mut self.entries[squad * self.per_squad + stat]
    }
}

/// Whether it is plain notation, which reads nothing.
fn is_notation(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Const(_) => true,
        ExprKind::Call(_, operands) => operands.iter().all(is_notation),
        _ => false,
    }
}

impl Compiler<'_> {
    pub(super) fn stat(&mut self, who: Id, stat: StatId, at: &Span) -> Result<Val> {
        if let Some(known) = self.stats.at_hand[stat].iter().find(|&&(whose, _)| whose == who) {
            return Ok(Val::Lane(known.1));
        }
        let (low, high) = self.graph.bounds(who);
        let squads = &self.roster.squads;
        let squads = squads.partition_point(|squad| squad.end <= low)
            ..squads.partition_point(|squad| squad.start <= high);
        let is_dice = self.program.stats[stat].kind == StatKind::Dice;
        if squads.is_empty() {
            return Ok(if is_dice { Val::no_dice() } else { Val::whole(ZERO) });
        }
        if squads.clone().all(|squad| self.setup.formula(squad, stat).is_err()) {
            self.setup.formula(squads.start, stat)?;
        }
        let somebody = self.graph.is_nonzero(who);
        let mask = self.graph.and(self.mask, somebody);
        let is_fixed = squads.len() <= 2
            && squads.clone().all(|squad| matches!(self.stats.entry(squad, stat).fixed, Some(Val::Lane(_))));
        let value = self.under(mask, |this| this.stat_among(who, squads, stat, at))?;
        if let (&Val::Lane(lane), true, TRUE) = (&value, is_fixed, somebody) {
            self.stats.at_hand[stat].push((who, lane));
        }
        if mask == self.mask {
            return Ok(value);
        }
        let nothing = self.nothing_like(&value, is_dice);
        self.merge(somebody, (value, mask), (nothing, self.mask), at)
    }

    fn nothing_like(&mut self, value: &Val, is_dice: bool) -> Val {
        match value {
            Val::List(items) => {
                Val::List(items.iter().map(|item| self.nothing_like(item, is_dice)).collect())
            }
            Val::Dice(_) if is_dice => Val::no_dice(),
            _ => Val::whole(ZERO),
        }
    }

    fn stat_among(&mut self, who: Id, squads: Range<usize>, stat: StatId, at: &Span) -> Result<Val> {
        if squads.len() == 1 {
            return self.stat_of_squad(who, squads.start, stat);
        }
        // Dividing between the sides first reuses the test that every group needs.
        let boundary = self.roster.squads.partition_point(|squad| squad.start < self.roster.side_a.end);
        let (middle, test) = if (squads.start + 1..squads.end).contains(&boundary) {
            (boundary, self.is_on_side_a(who))
        } else {
            let middle = squads.start + squads.len() / 2;
            let first = self.graph.int(self.roster.squads[middle].start);
            (middle, self.graph.less(who, first))
        };
        let mut fixed = |squad| match self.stats.entry(squad, stat).fixed {
            Some(Val::Lane(lane)) => Some(lane),
            _ => None,
        };
        if let (2, Some(then), Some(otherwise)) = (squads.len(), fixed(squads.start), fixed(middle)) {
            return self.select(test, then, otherwise, at).map(Val::Lane);
        }
        self.branch(
            test,
            at,
            |this| this.stat_among(who, squads.start..middle, stat, at),
            |this| this.stat_among(who, middle..squads.end, stat, at),
        )
    }

    fn stat_of_squad(&mut self, who: Id, squad: usize, stat: StatId) -> Result<Val> {
        if let Some(value) = &self.stats.entry(squad, stat).fixed {
            return Ok(value.clone());
        }
        let formula = match self.setup.formula(squad, stat) {
            Ok(formula) => formula,
            // Only the wizard needs a spell, as long as the rules never ask anyone else for theirs.
            Err(missing) => return self.fail_if(TRUE, || missing).map(|()| Val::whole(ZERO)),
        };
        let timing = self.timing(squad, stat)?;
        if timing == Timing::RolledOnce {
            self.roll_stat(squad, stat)?;
            let bank = self.memory.stat(stat);
            return Ok(Val::of(self.read(bank, who), self.memory.banks[bank].kind()));
        }
        if self.working.contains(&(squad, stat)) {
            return Err(self.setup.circle(squad, stat).into());
        }
        let members = &self.roster.squads[squad];
        let (first, last) = (self.graph.int(members.start), self.graph.int(members.end - 1));
        let me = if timing == Timing::Fixed || first == last {
            first
        } else {
            let capped = self.graph.whole(WholeOp::Min, who, last);
            self.graph.whole(WholeOp::Max, capped, first)
        };
        self.working.push((squad, stat));
        let value = self.formula(formula, me)?;
        self.working.pop();
        if (timing == Timing::Fixed || is_notation(&formula.expr)) && self.is_closed(&value) {
            self.stats.entry(squad, stat).fixed = Some(value.clone());
        }
        Ok(value)
    }

    fn is_closed(&self, value: &Val) -> bool {
        match value {
            Val::Lane(Lane { id, .. }) => self.graph.constant(*id).is_some(),
            Val::Dice(roll) => roll.plus == ZERO && !dice::has_inputs(&roll.term),
            Val::Sum(..) => false,
            Val::List(items) => items.iter().all(|item| self.is_closed(item)),
        }
    }

    fn timing(&mut self, squad: usize, stat: StatId) -> Result<Timing> {
        let known = self.stats.entry(squad, stat).timing;
        let timing = known.map_or_else(|| self.setup.timing(squad, stat), Ok)?;
        Ok(*self.stats.entry(squad, stat).timing.insert(timing))
    }

    /// Rolls, for fighters who are entering, the stats that are rolled once a fight.
    pub(super) fn roll_stats(&mut self, squad: usize) -> Result<()> {
        let stats = 0..self.program.stats.len();
        for stat in stats.clone() {
            let given =
                self.setup.squads[squad].stats[stat].is_some() || self.program.stats[stat].default.is_some();
            self.stats.entry(squad, stat).due = given && self.timing(squad, stat)? == Timing::RolledOnce;
        }
        stats.into_iter().try_for_each(|stat| self.roll_stat(squad, stat))
    }

    fn roll_stat(&mut self, squad: usize, stat: StatId) -> Result<()> {
        if !std::mem::take(&mut self.stats.entry(squad, stat).due) {
            return Ok(());
        }
        let (formula, bank) = (self.setup.formula(squad, stat)?, self.memory.stat(stat));
        let at = &formula.expr.at;
        for fighter in self.roster.squads[squad].clone() {
            let who = self.graph.int(fighter);
            let value = self.under(TRUE, |this| {
                let value = this.formula(formula, who)?;
                this.acting(who, |this| this.lane(value, at))
            })?;
            let value = self.fit(bank, value, at)?;
            self.put(bank, who, value);
        }
        Ok(())
    }
}
