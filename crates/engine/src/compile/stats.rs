//! Stats, of a fighter who may be in any of several squads.

use quintain_lang::Span;
use quintain_lang::program::{Expr, ExprKind, Formula, StatId, StatKind};

use super::value::{Scalar, Val, Words};
use super::{Compiler, Result, range_of};
use crate::dice;
use crate::ir::{Array, ArrayId, Fault, Interval, Role, Ty, Value, ZERO};
use crate::{Setup, Timing};

pub(super) struct Stats<'a> {
    /// By stat, then by squad, once it has been asked for.
    sources: Vec<Option<Source<'a>>>,
    /// Where each stat is kept for those who roll it once.
    arrays: Vec<Option<ArrayId>>,
    /// The stats being worked out, and for whom.
    working: Vec<(StatId, Interval)>,
}

/// Where a squad's stat comes from.
#[derive(Clone)]
enum Source<'a> {
    /// A constant, or dice that need no inputs.
    Closed(Val),
    Rolled,
    Formula(&'a Formula),
    Missing,
}

impl Stats<'_> {
    pub(super) fn new(setup: &Setup) -> Self {
        let stats = setup.program.stats.len();
        Self {
            sources: vec![None; stats * setup.squads.len()],
            arrays: vec![None; stats],
            working: Vec::new(),
        }
    }

    pub(super) fn being_worked_out(&self) -> Option<StatId> {
        self.working.last().map(|&(stat, _)| stat)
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

fn nothing_like(value: Option<&Val>, is_dice: bool) -> Val {
    match value {
        _ if is_dice => Val::no_dice(),
        Some(Val::List(items)) => {
            Val::List(items.iter().map(|item| nothing_like(Some(item), false)).collect())
        }
        _ => Val::whole(ZERO),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn stat(&mut self, who: Value, stat: StatId, at: &Span) -> Result<Val> {
        let squads = self.roster.squads_in(self.ir.range(who));
        let sources = squads.clone().map(|squad| self.source(squad, stat)).collect::<Result<Vec<_>>>()?;
        if !sources.is_empty() && sources.iter().all(|source| matches!(source, Source::Missing)) {
            self.setup.formula(squads.start, stat)?;
        }
        // Only the wizard needs a spell, as long as the rules never ask anyone else for theirs.
        for (squad, _) in squads.clone().zip(&sources).filter(|(_, source)| matches!(source, Source::Missing))
        {
            if let Err(missing) = self.setup.formula(squad, stat) {
                let members = &self.roster.squads[squad];
                let is_member = self.is_among(who, [(0, false), (members.start, true), (members.end, false)]);
                self.fail_if(is_member, || Fault::Made(missing));
            }
        }
        Ok(self.stat_from_sources(who, stat, squads.start, &sources, at)?.rolled_by(Some(who)))
    }

    fn source(&mut self, squad: usize, stat: StatId) -> Result<Source<'a>> {
        let place = stat * self.setup.squads.len() + squad;
        if let Some(known) = &self.stats.sources[place] {
            return Ok(known.clone());
        }
        let (given, default) = (&self.setup.squads[squad].stats[stat], &self.program.stats[stat].default);
        let source = match given.as_deref().or(default.as_deref()) {
            None => Source::Missing,
            Some(formula) => match self.setup.timing(squad, stat)? {
                Timing::RolledOnce => Source::Rolled,
                timing if timing == Timing::Fixed || is_notation(&formula.expr) => {
                    self.closed(squad, stat, formula)
                }
                _ => Source::Formula(formula),
            },
        };
        Ok(self.stats.sources[place].insert(source).clone())
    }

    /// Works out a formula that reads nothing of the fight. One that fails is left to fail where it is read.
    fn closed(&mut self, squad: usize, stat: StatId, formula: &'a Formula) -> Source<'a> {
        let me = self.ir.int(self.roster.squads[squad].start);
        let found = match &formula.expr.kind {
            ExprKind::Const(_) => self.part(0, |this| (this.stat_formula(stat, formula, me), Vec::new())),
            _ => self.aside(|this| this.stat_formula(stat, formula, me)),
        };
        match found {
            (Ok(value), code) if code.is_empty() && self.is_closed(&value) => {
                Source::Closed(without_roller(value))
            }
            _ => Source::Formula(formula),
        }
    }

    fn stat_formula(&mut self, stat: StatId, formula: &Formula, me: Value) -> Result<Val> {
        let value = self.formula(formula, me)?;
        let is_dice = self.program.stats[stat].kind == StatKind::Dice;
        if is_dice { self.held_as_dice(value, &formula.expr.at) } else { Ok(value) }
    }

    pub(super) fn is_closed(&self, value: &Val) -> bool {
        match value {
            Val::Scalar(Scalar { value, .. }) | Val::Words(Words::Packed(value)) => {
                self.ir.constant(*value).is_some()
            }
            Val::Dice(roll) => roll.plus == ZERO && !dice::has_inputs(&roll.term),
            Val::Named(..) | Val::Words(_) => false,
            Val::List(items) => items.iter().all(|item| self.is_closed(item)),
        }
    }

    /// The stat of `who`, given the source of each squad from `first` on. All that are closed make one table.
    fn stat_from_sources(
        &mut self,
        who: Value,
        stat: StatId,
        first: usize,
        sources: &[Source<'a>],
        at: &Span,
    ) -> Result<Val> {
        let is_dice = self.program.stats[stat].kind == StatKind::Dice;
        // Case 0 is the table. Each other has a source, and the first and the last squad that use it.
        let (mut options, mut table) = (Vec::new(), Vec::new());
        let (mut open, mut cases) = (Vec::<(&Source, usize, usize)>::new(), vec![(0, 0)]);
        for (squad, source) in (first..).zip(sources) {
            let (start, same) = (self.roster.squads[squad].start, |other: &Source| match (source, other) {
                (Source::Formula(a), Source::Formula(b)) => std::ptr::eq(*a, *b),
                _ => matches!((source, other), (Source::Rolled, Source::Rolled)),
            });
            match source {
                Source::Closed(value) => {
                    table.push((start, options.len()));
                    options.push(value.clone());
                    cases.push((start, 0));
                }
                Source::Missing => {}
                _ => {
                    let case = open.iter().position(|(other, ..)| same(other)).unwrap_or_else(|| {
                        open.push((source, squad, squad));
                        open.len() - 1
                    });
                    open[case].2 = squad;
                    cases.push((start, case as i64 + 1));
                }
            }
        }
        if self.ir.range(who).contains(0) || sources.is_empty() {
            table.insert(0, (0, options.len()));
            options.push(nothing_like(options.first(), is_dice));
        } else {
            cases.remove(0);
        }
        if open.is_empty() {
            options.extend(options.is_empty().then(|| nothing_like(None, is_dice)));
            return self.table(who, table, options, at);
        }
        let (index, first_case) = (self.ir.lookup(Ty::Whole, cases, who), i64::from(options.is_empty()));
        self.switch(index, first_case..open.len() as i64 + 1, at, &mut |this, case| match case {
            0 => this.table(who, table.clone(), options.clone(), at),
            _ => {
                let (source, first, last) = open[case as usize - 1];
                this.stat_from_source(who, stat, source, [first, last])
            }
        })
    }

    fn stat_from_source(
        &mut self,
        who: Value,
        stat: StatId,
        source: &Source,
        [first, last]: [usize; 2],
    ) -> Result<Val> {
        let [low, high] =
            [self.roster.squads[first].start, self.roster.squads[last].end - 1].map(|end| self.ir.int(end));
        let me = self.ir.within(who, low, high);
        let Source::Formula(formula) = source else {
            let array = self.rolled_array(stat);
            return Ok(Val::of(self.ir.load(array, me), self.ir.arrays[array].kind));
        };
        let task = (stat, self.ir.range(me));
        if self.stats.working.contains(&task) {
            return Err(self.setup.circle(first, stat));
        }
        self.stats.working.push(task);
        let value = self.stat_formula(stat, formula, me);
        self.stats.working.pop();
        value
    }

    fn rolled_array(&mut self, stat: StatId) -> ArrayId {
        *self.stats.arrays[stat].get_or_insert_with(|| {
            let (name, kind) = (self.program.stats[stat].name.as_str().into(), self.typed.stats[stat].kind());
            let (rows, range) = (self.roster.fighters(), range_of(kind, &self.roster));
            self.ir.array(Array { name, rows, kind, role: Role::State, range })
        })
    }

    /// Rolls the stats that an entering fighter rolls once a fight, each after those that it reads.
    pub(super) fn roll_stats(&mut self, who: Value) -> Result<()> {
        let squads = self.roster.squads_in(self.ir.range(who));
        let mut due = Vec::new();
        for (stat, declared) in self.program.stats.iter().enumerate() {
            for squad in squads.clone() {
                if let Some(formula) =
                    self.setup.squads[squad].stats[stat].as_deref().or(declared.default.as_deref())
                    && let (Timing::RolledOnce, rank) = self.setup.ranked_timing(squad, stat)?
                {
                    due.push((rank, stat, squad, formula));
                }
            }
        }
        due.sort_by_key(|&(rank, stat, squad, _)| (rank, stat, squad));
        for rollers in due.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (rank, stat, _, &Formula { expr: Expr { ref at, .. }, .. }) = rollers[0];
            let mut sources = vec![Source::Missing; squads.len()];
            for &(.., squad, formula) in rollers {
                let is_closed = is_notation(&formula.expr);
                sources[squad - squads.start] =
                    if is_closed { self.closed(squad, stat, formula) } else { Source::Formula(formula) };
            }
            let starts = squads.clone().map(|squad| self.roster.squads[squad].start);
            let runs: Vec<_> =
                starts.zip(sources.iter().map(|source| !matches!(source, Source::Missing))).collect();
            let rolls = self.is_among(who, runs);
            let roll = |this: &mut Self| {
                let (value, array) =
                    (this.stat_from_sources(who, stat, squads.start, &sources, at)?, this.rolled_array(stat));
                let value = this.acting(who, |this| this.scalar(value, at))?;
                let value = this.fit(value, this.ir.arrays[array].kind, at)?;
                this.ir.store(array, who, value);
                Ok(())
            };
            self.part(stat as u32 * 256 + u32::from(rank), |this| this.only_if(rolls, at, roll))?;
        }
        Ok(())
    }
}

/// It was worked out for one member of a squad, and is kept for them all.
pub(super) fn without_roller(value: Val) -> Val {
    match value {
        Val::Dice(roll) => Val::dice(roll.term, roll.shape),
        Val::List(items) => Val::List(items.into_iter().map(without_roller).collect()),
        other => other,
    }
}
