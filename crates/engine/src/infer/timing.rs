//! When a stat is worked out: once for all, once a fight, or at each read.

use std::ops::BitOr;

use quintain_dice::Term;
use quintain_lang::Diagnostic;
use quintain_lang::program::{
    Expr, ExprKind, Fold, Formula, RuleId, StatId, StatKind, Stmt, StmtKind, ValueId,
};
use rustc_hash::FxHashMap;

use crate::Setup;
use crate::limits::MAX_CHAIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// The same in every fight.
    Fixed,
    /// Worked out as the fighter enters: it has dice, or reads a stat that had.
    RolledOnce,
    /// Worked out at each read: it is declared as dice, or it reads the fight.
    Live,
}

impl Setup {
    /// The formula that a squad has for a stat: its own, or else the default.
    pub fn formula(&self, squad: usize, stat: StatId) -> Result<&Formula, Diagnostic> {
        let (squad, declared) = (&self.squads[squad], &self.program.stats[stat]);
        squad.stats[stat].as_deref().or(declared.default.as_deref()).ok_or_else(|| {
            let (character, name) = (&squad.name, &declared.name);
            let example = if declared.kind == StatKind::Dice { "\"2d6\"" } else { "…" };
            let error = Diagnostic::error(format!("`{character}` has no `{name}`, and the rules read it"))
                .help(format!(
                    "it has no default, so add `{name} = {example}` under [characters.{character}]"
                ));
            match squad.at.as_ref().or(declared.at.as_ref()) {
                Some(at) => error.at(at),
                None => error,
            }
        })
    }

    /// Follows values, rules and the fighter's own stats. A circle that passes through another fighter
    /// depends on who that is, so it is found by whoever plays the fight.
    pub fn timing(&self, squad: usize, stat: StatId) -> Result<Timing, Diagnostic> {
        Ok(self.ranked_timing(squad, stat)?.0)
    }

    /// With how long a chain of rolled stats it reads, so that those can be rolled first.
    pub(crate) fn ranked_timing(&self, squad: usize, stat: StatId) -> Result<(Timing, u8), Diagnostic> {
        let reads = match self.formula(squad, stat)?.expr.kind {
            ExprKind::Const(_) => Reads::NOTHING,
            _ => Survey::new(self, squad).follow(Link::Stat(stat))?,
        };
        let timing = if reads.fight || self.program.stats[stat].rolls_at_each_read() {
            Timing::Live
        } else if reads.dice || reads.rolled_stats > 0 {
            Timing::RolledOnce
        } else {
            Timing::Fixed
        };
        Ok((timing, reads.rolled_stats))
    }

    /// Whether a formula may read more than its own fighter's stats, for any squad.
    pub(crate) fn reads_fight(&self, formula: &Formula) -> bool {
        let reads = |squad| Survey::new(self, squad).expr(&formula.expr, &mut vec![false; formula.locals]);
        !matches!(formula.expr.kind, ExprKind::Const(_))
            && (0..self.squads.len()).any(|squad| reads(squad).is_ok_and(|reads| reads.fight))
    }

    /// The error for a stat that is reached again, by way of other fighters, while it is being worked out.
    pub(crate) fn circle(&self, squad: usize, stat: StatId) -> Diagnostic {
        let (character, name) = (&self.squads[squad].name, &self.program.stats[stat].name);
        let error = Diagnostic::error(format!("the `{name}` of `{character}` goes round in a circle"))
            .note("it reads a stat of another fighter, which leads back to it")
            .help("give one of them a number, or read a track instead");
        match self.formula(squad, stat) {
            Ok(formula) => error.at(&formula.expr.at),
            Err(missing) => missing,
        }
    }
}

#[derive(Clone, Copy)]
struct Reads {
    dice: bool,
    rolled_stats: u8,
    fight: bool,
}

impl Reads {
    const NOTHING: Self = Self { dice: false, rolled_stats: 0, fight: false };
    const FIGHT: Self = Self { fight: true, ..Self::NOTHING };
}

impl BitOr for Reads {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            dice: self.dice || other.dice,
            rolled_stats: self.rolled_stats.max(other.rolled_stats),
            fight: self.fight || other.fight,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Link {
    Stat(StatId),
    Value(ValueId),
    /// With which of its arguments are `me`.
    Rule(RuleId, Vec<bool>),
}

struct Survey<'a> {
    setup: &'a Setup,
    squad: usize,
    /// The stats and values being followed, outermost first.
    chain: Vec<Link>,
    known: FxHashMap<Link, Reads>,
}

/// `mine` tells which locals hold `me`, so that `bonus(me)` is as fixed as the stats it reads.
fn is_me(expr: &Expr, mine: &[bool]) -> bool {
    matches!(expr.kind, ExprKind::Me) || matches!(expr.kind, ExprKind::Local(local) if mine[local])
}

impl<'a> Survey<'a> {
    fn new(setup: &'a Setup, squad: usize) -> Self {
        Self { setup, squad, chain: Vec::new(), known: FxHashMap::default() }
    }

    fn is_constant(&self, stat: StatId) -> bool {
        self.setup
            .formula(self.squad, stat)
            .is_ok_and(|formula| matches!(formula.expr.kind, ExprKind::Const(_)))
    }

    fn follow(&mut self, link: Link) -> Result<Reads, Diagnostic> {
        if let Some(&reads) = self.known.get(&link) {
            return Ok(reads);
        }
        let reads = match &link {
            &Link::Stat(stat) if self.is_constant(stat) => return Ok(Reads::NOTHING),
            Link::Stat(stat) => self.formula(&link, self.setup.formula(self.squad, *stat)?)?,
            Link::Value(value) => self.formula(&link, &self.setup.values[*value])?,
            Link::Rule(rule, arguments) => {
                let rule = &self.setup.program.rules[*rule];
                let mut mine = arguments.clone();
                mine.resize(rule.locals, false);
                self.block(&rule.body, &mut mine)?
            }
        };
        self.known.insert(link, reads);
        Ok(reads)
    }

    fn formula(&mut self, link: &Link, formula: &Formula) -> Result<Reads, Diagnostic> {
        if let Some(from) = self.chain.iter().position(|earlier| earlier == link) {
            let names: Vec<_> = self.chain[from..].iter().chain([link]).map(|link| self.name(link)).collect();
            return Err(Diagnostic::error(format!("`{}` goes round in a circle", names[0]))
                .at(&formula.expr.at)
                .note(format!("for `{}`, {}", self.setup.squads[self.squad].name, names.join(" reads ")))
                .help("give one of them a number, or another name"));
        }
        if self.chain.len() == MAX_CHAIN {
            return Err(Diagnostic::error(format!(
                "more than {MAX_CHAIN} stats and values each read the next"
            ))
            .at(&formula.expr.at)
            .help("write some of them as numbers"));
        }
        self.chain.push(link.clone());
        let reads = self.expr(&formula.expr, &mut vec![false; formula.locals]);
        self.chain.pop();
        reads
    }

    fn name(&self, link: &Link) -> &'a str {
        let program = &self.setup.program;
        match *link {
            Link::Stat(stat) => &program.stats[stat].name,
            Link::Value(value) => &program.values[value],
            Link::Rule(rule, _) => &program.rules[rule].name,
        }
    }

    fn all<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        mine: &mut [bool],
    ) -> Result<Reads, Diagnostic> {
        exprs.into_iter().try_fold(Reads::NOTHING, |reads, expr| Ok(reads | self.expr(expr, mine)?))
    }

    fn bind(&mut self, local: usize, value: &Expr, mine: &mut [bool]) -> Result<Reads, Diagnostic> {
        let me = is_me(value, mine);
        let reads = if me { Reads::NOTHING } else { self.expr(value, mine)? };
        mine[local] = me;
        Ok(reads)
    }

    fn expr(&mut self, expr: &Expr, mine: &mut [bool]) -> Result<Reads, Diagnostic> {
        Ok(match &expr.kind {
            _ if is_me(expr, mine) => Reads::FIGHT,
            ExprKind::Const(_) | ExprKind::Nobody | ExprKind::Local(_) => Reads::NOTHING,
            ExprKind::Me
            | ExprKind::Squad(_)
            | ExprKind::Round
            | ExprKind::Encounter
            | ExprKind::Track(..) => Reads::FIGHT,
            ExprKind::Measure(..) | ExprKind::Standing(_) | ExprKind::Vitality(_) => Reads::FIGHT,
            ExprKind::Value(value) => self.follow(Link::Value(*value))?,
            ExprKind::Stat(who, stat) if is_me(who, mine) => {
                let reads = self.follow(Link::Stat(*stat))?;
                let once = !reads.fight && !self.setup.program.stats[*stat].rolls_at_each_read();
                if once {
                    let is_rolled = reads.dice || reads.rolled_stats > 0;
                    Reads { rolled_stats: reads.rolled_stats + u8::from(is_rolled), ..Reads::NOTHING }
                } else {
                    reads
                }
            }
            ExprKind::Over { fold, each, value } if each.is_of_words() => {
                mine[each.local] = false;
                let parts = each.group.subject().into_iter().chain(&each.filter).chain([&**value]);
                self.all(parts, mine)? | Reads { dice: *fold == Fold::Random, ..Reads::NOTHING }
            }
            ExprKind::Stat(..) | ExprKind::Over { .. } | ExprKind::Best(_) => Reads::FIGHT,
            ExprKind::Call(op, operands) => {
                let call = Term::Call(op.clone(), (0..operands.len() as u32).map(Term::Input).collect());
                self.all(operands, mine)? | Reads { dice: call.is_random(), ..Reads::NOTHING }
            }
            ExprKind::If(condition, then, otherwise) => self.all([&**condition, then, otherwise], mine)?,
            ExprKind::Let { local, value, body } => {
                self.bind(*local, value, mine)? | self.expr(body, mine)?
            }
            ExprKind::Rule(rule, arguments) => {
                let passed: Vec<bool> = arguments.iter().map(|argument| is_me(argument, mine)).collect();
                let others = arguments.iter().zip(&passed).filter(|(_, me)| !**me).map(|(other, _)| other);
                self.all(others, mine)? | self.follow(Link::Rule(*rule, passed))?
            }
            ExprKind::EachDie { local, pool, filter, score } => {
                mine[*local] = false;
                self.all([&**pool, score].into_iter().chain(filter.as_deref()), mine)?
            }
            ExprKind::DicePart(whole) => self.expr(whole, mine)?,
            ExprKind::ConstantPart(whole) => Reads { dice: false, ..self.expr(whole, mine)? },
        })
    }

    fn block(&mut self, block: &[Stmt], mine: &mut [bool]) -> Result<Reads, Diagnostic> {
        block.iter().try_fold(Reads::NOTHING, |reads, stmt| Ok(reads | self.stmt(stmt, mine)?))
    }

    fn stmt(&mut self, stmt: &Stmt, mine: &mut [bool]) -> Result<Reads, Diagnostic> {
        Ok(match &stmt.kind {
            StmtKind::Let(local, value) => self.bind(*local, value, mine)?,
            StmtKind::SetLocal(local, value) if !mine[*local] => self.expr(value, mine)?,
            StmtKind::If(condition, then, otherwise) => {
                self.expr(condition, mine)? | self.block(then, mine)? | self.block(otherwise, mine)?
            }
            StmtKind::Repeat { times, condition, counter, body } => {
                counter.iter().for_each(|&counter| mine[counter] = false);
                self.all(times.iter().chain(condition), mine)? | self.block(body, mine)?
            }
            StmtKind::Do(call) => self.expr(call, mine)?,
            StmtKind::Return(value) => self.all(value, mine)?,
            StmtKind::Say(..) | StmtKind::Fail(_) => Reads::NOTHING,
            _ => Reads::FIGHT,
        })
    }
}
