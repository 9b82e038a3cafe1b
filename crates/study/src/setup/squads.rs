//! Turns characters into squads: what they are like, what they carry, and what the cell sets.

use std::sync::Arc;

use quintain_dice::{Op, Value};
use quintain_engine::{Side, Squad};
use quintain_lang::Diagnostic;
use quintain_lang::program::{Expr, ExprKind, Formula, StatId, StatKind, ValueId};

use crate::cast;
use crate::cast::lineup::Entry;
use crate::input::text::quoted;
use crate::input::toml::{Data, Field, Node};
use crate::rules::{Rulebook, is_best, is_truth};
use crate::scenario::cell::Cell;
use crate::sweep::keys::Key;

/// A cell with its rules linked and its values checked.
pub(crate) struct SquadBuilder<'a> {
    pub cell: &'a Cell<'a>,
    pub rulebook: Arc<Rulebook>,
    /// A value may read a stat that only other cells' rules have, so a fault counts only once it is read.
    values: Vec<Result<Arc<Formula>, Diagnostic>>,
}

/// One stat as written, with the key if the cell sets it.
#[derive(Clone, Copy)]
struct Given<'a> {
    node: &'a Node,
    key: Option<&'a Key>,
}

impl<'a> SquadBuilder<'a> {
    pub(crate) fn new(cell: &'a Cell<'a>) -> Result<Self, Diagnostic> {
        let rulebook = cell.rulebook()?;
        let nodes = cell.scenario.values.iter().filter_map(|name| cell.value(name));
        Ok(Self { cell, values: nodes.map(|node| rulebook.value_formula(node)).collect(), rulebook })
    }

    pub(crate) fn check_value(&self, value: ValueId) -> Result<(), Diagnostic> {
        self.values[value].clone().map(drop)
    }

    /// The program's values, of which those that the rules, squads or `readings` lead to must be sound.
    pub(crate) fn values<'f>(
        &'f self,
        squads: &'f [Squad],
        readings: impl Iterator<Item = &'f Arc<Formula>>,
    ) -> Result<Vec<Arc<Formula>>, Diagnostic> {
        if self.cell.is_logged() || self.values.iter().any(Result::is_err) {
            let mut waiting: Vec<ValueId> =
                (0..self.values.len()).filter(|&value| self.rulebook.program.reads_value(value)).collect();
            for formula in squads.iter().flat_map(|squad| squad.stats.iter().flatten()).chain(readings) {
                waiting.extend(values_in(&formula.expr));
            }
            let mut seen = vec![false; self.values.len()];
            while let Some(value) = waiting.pop() {
                if !std::mem::replace(&mut seen[value], true) {
                    self.cell.mark_read(&Key::Value(self.cell.scenario.values[value].clone()));
                    waiting.extend(values_in(&self.values[value].clone()?.expr));
                }
            }
        }
        let unread = || Arc::new(Formula::constant(Value::Int(0), &self.cell.scenario.document.at));
        Ok(self.values.iter().map(|value| value.clone().unwrap_or_else(|_| unread())).collect())
    }

    pub(crate) fn squad(
        &self,
        entry: &Entry,
        side: Side,
        wave: usize,
        count: usize,
    ) -> Result<Squad, Diagnostic> {
        let (cell, id) = (self.cell, entry.character);
        let characters = &cell.scenario.cast.characters;
        let written = cell.character_tables(id)?.into_iter().flat_map(cast::stats);
        let own = self.given(written, |key| matches!(key, Key::Character(who, _) if *who == id));
        let mut stats = vec![None; self.rulebook.program.stats.len()];
        let added = self.equip(entry, &mut stats)?;
        for (stat, Given { node, key }) in own {
            let formula = self.formula(node, stat, ("characters", &characters[id].name))?;
            if stats[stat].is_none() {
                key.into_iter().for_each(|key| cell.mark_read(key));
                stats[stat] = Some(formula);
            }
        }
        for (stat, more) in added {
            let base = stats[stat].as_ref().or(self.rulebook.program.stats[stat].default.as_ref());
            stats[stat] = Some(base.map_or(more.clone(), |base| Arc::new(base.plus(&more))));
        }
        let (character, at) = (characters[id].name.clone(), Some(characters[id].at.clone()));
        Ok(Squad { name: entry.name.clone(), character, at, side, wave, count, stats })
    }

    /// `heading` and `owner` say where the scenario would overrule a sheet's cell.
    fn formula(
        &self,
        node: &Node,
        stat: StatId,
        (heading, owner): (&str, &str),
    ) -> Result<Arc<Formula>, Diagnostic> {
        // A value may hold "best", so that one axis can set everyone's tactic.
        let name = node.as_str().unwrap_or_default();
        if let Some(value) = self.cell.value(name).filter(|value| is_best(value))
            && let Some(chosen) = self.rulebook.best(stat, &value.at)
        {
            self.cell.mark_read(&Key::Value(name.into()));
            self.warn_about(value, stat);
            return chosen.map(Arc::new);
        }
        self.warn_about(node, stat);
        self.rulebook.stat_formula(node, stat).map_err(|fault| {
            let name = &self.rulebook.program.stats[stat].name;
            let fault = match node.origin {
                None => return fault,
                Some(_) if node.fault().is_some() || node.percentage().is_some() => fault,
                Some(_) => fault.note(format!(
                    "this cell gives `{name}`; if its column should not, add `{name} = \"\"` to the sheet's `columns`"
                )),
            };
            fault.help(format!("or give `{name}` under [{heading}.{owner:?}], or leave the row out with `where`"))
        })
    }

    fn warn_about(&self, node: &Node, stat: StatId) {
        if self.cell.is_logged() {
            self.rulebook.doubt_about(node, stat).into_iter().for_each(|warning| self.cell.warn(warning));
        }
    }

    /// Fills in the stats that gear replaces, and gives what it adds.
    fn equip(
        &self,
        entry: &Entry,
        stats: &mut [Option<Arc<Formula>>],
    ) -> Result<Vec<(StatId, Arc<Formula>)>, Diagnostic> {
        let (cell, items) = (self.cell, &self.cell.scenario.cast.items);
        let mut added = Vec::new();
        let mut replaced: Vec<(StatId, usize, &Node)> = Vec::new();
        for item in cell.gear(entry)? {
            let tables = cell.tables(&items[item], entry.character)?;
            let set = self.given(
                tables.iter().copied().flat_map(cast::replaced),
                |key| matches!(key, Key::ItemSet(it, _) if *it == item),
            );
            let plain = self.given(
                tables.iter().copied().flat_map(cast::added),
                |key| matches!(key, Key::Item(it, _) if *it == item),
            );
            let replacing = set.len();
            for (place, (stat, Given { node, key })) in set.into_iter().chain(plain).enumerate() {
                key.into_iter().for_each(|key| cell.mark_read(key));
                let formula = self.formula(node, stat, ("items", &items[item].name))?;
                if place >= replacing && self.is_amount(node, stat, &formula) {
                    added.push((stat, formula));
                } else if let Some(&(_, other, first)) = replaced.iter().find(|(known, ..)| *known == stat) {
                    let (one, two) = (quoted(&items[other].name), quoted(&items[item].name));
                    let (stat, who) = (&self.rulebook.program.stats[stat].name, quoted(&entry.name));
                    return Err(Diagnostic::error(format!(
                        "{one} and {two} both replace the `{stat}` of {who}"
                    ))
                    .at(&node.at)
                    .also(&first.at, "and here")
                    .help(format!("take one of them out of the `gear` of {who}")));
                } else {
                    replaced.push((stat, item, node));
                    stats[stat] = Some(formula);
                }
            }
        }
        Ok(added)
    }

    /// Each stat of these rules once: the last written, unless the cell sets it.
    fn given(
        &self,
        written: impl Iterator<Item = &'a Field>,
        is_mine: impl Fn(&Key) -> bool,
    ) -> Vec<(StatId, Given<'a>)> {
        let written = written.map(|field| (field.name.as_str(), Given { node: &field.node, key: None }));
        let mine = self.cell.settings().iter().filter(|setting| is_mine(&setting.key));
        let set =
            mine.filter_map(|set| Some((set.key.stat()?, Given { node: &set.node, key: Some(&set.key) })));
        let mut stats: Vec<_> =
            written.chain(set).filter_map(|(name, given)| Some((self.rulebook.stat(name)?, given))).collect();
        stats.reverse();
        stats.sort_by_key(|&(stat, _)| stat);
        stats.dedup_by_key(|&mut (stat, _)| stat);
        stats
    }

    /// Whether an item's stat is a number to add, and not dice, a word, a list or a truth.
    fn is_amount(&self, node: &Node, stat: StatId, formula: &Formula) -> bool {
        // A formula that only names a value is whatever that value is.
        let (mut node, mut expr) = (node, &formula.expr);
        for _ in &self.values {
            let ExprKind::Value(value) = expr.kind else { break };
            let named = self.cell.value(&self.cell.scenario.values[value]);
            let (Some(named), Ok(formula)) = (named, &self.values[value]) else { break };
            (node, expr) = (named, &formula.expr);
        }
        let is_answer = |text: &str| text.eq_ignore_ascii_case("yes") || text.eq_ignore_ascii_case("no");
        !(matches!(self.rulebook.program.stats[stat].kind, StatKind::Word(_))
            || matches!(node.plain(), Data::Bool(_))
            || node.as_str().is_some_and(is_answer)
            || matches!(
                expr.kind,
                ExprKind::Const(Value::Word(_) | Value::List(_)) | ExprKind::Call(Op::List, _)
            )
            || is_truth(expr)
            || self.has_dice(expr))
    }

    fn has_dice(&self, expr: &Expr) -> bool {
        let (mut waiting, mut seen, mut found) = (vec![expr], vec![false; self.values.len()], false);
        while let Some(expr) = waiting.pop() {
            expr.walk(&mut |part| match part.kind {
                ExprKind::Call(Op::Pool(op), _) if op.is_fresh_roll() => found = true,
                ExprKind::Const(Value::Pool(_)) => found = true,
                ExprKind::Stat(_, stat) => found |= self.rulebook.program.stats[stat].rolls_at_each_read(),
                ExprKind::Value(value) if !std::mem::replace(&mut seen[value], true) => {
                    waiting.extend(self.values[value].as_ref().ok().map(|value| &value.expr));
                }
                _ => {}
            });
        }
        found
    }
}

fn values_in(expr: &Expr) -> Vec<ValueId> {
    let mut values = Vec::new();
    expr.walk(&mut |part| {
        if let ExprKind::Value(value) = part.kind {
            values.push(value);
        }
    });
    values
}
