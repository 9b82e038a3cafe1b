//! The changes that a `[worth]` study tries, and the fights that they make.

use std::sync::Arc;

use quintain_dice::{Op, Value};
use quintain_engine::{Setup, Side, Squad};
use quintain_lang::program::{ExprKind, Formula, StatKind};
use quintain_lang::{Diagnostic, Span};

use crate::analyses::fight::Fight;
use crate::input::text::{quoted, unknown};
use crate::input::toml::{Field, Node};
use crate::rules::is_truth;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Setting;
use crate::sweep::keys::Key;

/// A stat of one character, with its gear counted in.
#[derive(Clone)]
pub(super) struct Stat {
    /// As the scenario has it.
    pub written: String,
    /// `None` is the first character of side a.
    who: Option<String>,
    name: String,
    at: Span,
}

#[derive(Clone)]
pub(super) enum Edit {
    Raise(Stat, i64),
    Replace(Stat, Node),
    /// Of the first character of side a.
    Gear(Node),
    Count(Node),
    /// Anything else that `--set` can reach.
    Set(Setting),
}

#[derive(Clone)]
pub(super) struct Change {
    pub name: String,
    pub edits: Vec<Edit>,
}

impl Stat {
    pub(super) fn read(written: &str, at: &Span, scenario: &Scenario) -> Result<Self, Diagnostic> {
        let (who, name) = match written.contains('.').then(|| scenario.key(written, at)).transpose()? {
            None => (None, written.to_owned()),
            Some(Key::Character(who, name)) => (Some(scenario.cast.characters[who].name.clone()), name),
            Some(_) => {
                let fault =
                    Diagnostic::error(format!("{} is not a character's stat", quoted(written))).at(at);
                return Err(fault.help("give it a new value under [worth.changes] instead"));
            }
        };
        if !scenario.has_stat(&name) && !scenario.cast.is_level(&name) {
            return Err(unknown("stat", &name, at, scenario.stat_names()));
        }
        Ok(Self { written: written.into(), who, name, at: at.clone() })
    }

    /// Every number that the first character of side a has.
    pub(super) fn numbers(setup: &Setup, at: &Span) -> Vec<Self> {
        let stats = setup.program.stats.iter().zip(&setup.squads[0].stats);
        let numbers = stats.filter(|(stat, own)| {
            stat.kind == StatKind::Plain
                && own.as_ref().or(stat.default.as_ref()).is_some_and(|formula| is_number(formula))
        });
        numbers
            .map(|(stat, _)| Self {
                written: stat.name.clone(),
                who: None,
                name: stat.name.clone(),
                at: at.clone(),
            })
            .collect()
    }

    /// A character that fights its own double is changed on side a alone, or nothing would be learnt.
    fn squads<'a>(&self, setup: &'a mut Setup) -> Result<Vec<&'a mut Squad>, Diagnostic> {
        let who = self.who.clone().unwrap_or_else(|| setup.squads[0].character.clone());
        let mut squads: Vec<&mut Squad> =
            setup.squads.iter_mut().filter(|squad| squad.character == who).collect();
        let Some(side) = squads.first().map(|squad| squad.side) else {
            let fault =
                Diagnostic::error(format!("{} takes no part in this fight", quoted(&who))).at(&self.at);
            return Err(
                fault.help("name a character of [fight], or write the stat alone for the first of side a")
            );
        };
        squads.retain(|squad| side == Side::B || squad.side == Side::A);
        Ok(squads)
    }
}

fn is_number(formula: &Formula) -> bool {
    let text = formula.expr.at.text().to_lowercase();
    !(is_truth(&formula.expr)
        || ["true", "false", "yes", "no"].contains(&text.as_str())
        || matches!(
            formula.expr.kind,
            ExprKind::Const(Value::Word(_) | Value::List(_)) | ExprKind::Call(Op::List, _)
        ))
}

impl Change {
    pub(super) fn raising(stat: &Stat, by: i64) -> Self {
        Self { name: format!("{} {by:+}", stat.written), edits: vec![Edit::Raise(stat.clone(), by)] }
    }

    pub(super) fn read(Field { name, node, .. }: &Field, scenario: &Scenario) -> Result<Self, Diagnostic> {
        if node.fields().is_empty() {
            let help = format!("write it as {name:?} = {{ weapon = \"1d10\" }}");
            return Err(node.expected("the keys that this change sets").help(help));
        }
        let edit = |Field { name, at, node }: Field| {
            let is_bare = !name.contains('.');
            if node.at.text().trim_start_matches(['"', '\'']).starts_with('+') {
                let by = node.label().trim_start_matches('+').trim().to_owned();
                return Err(Diagnostic::error(format!("this could add {by} to `{name}`, or set it to {by}"))
                    .at(&node.at)
                    .help(format!("to add it, write `raise = {{ {name} = {by} }}` under [worth]; to set it, leave out the `+`")));
            }
            Ok(match name.as_str() {
                "gear" => Edit::Gear(node),
                "count" => Edit::Count(node),
                _ if is_bare && !scenario.values.contains(&name) => {
                    Edit::Replace(Stat::read(&name, &at, scenario)?, node)
                }
                _ => match scenario.key(&name, &at)? {
                    key @ Key::Character(..) if key.stat().is_some() => {
                        Edit::Replace(Stat::read(&name, &at, scenario)?, node)
                    }
                    key => Edit::Set(Setting { key, at, node }),
                },
            })
        };
        Ok(Self {
            name: name.clone(),
            edits: node.dotted_fields().into_iter().map(edit).collect::<Result<_, Diagnostic>>()?,
        })
    }

    /// The fight of a cell with this change made. A stat that the cell's rules lack is left alone.
    pub(super) fn set_up(&self, fight: &Fight, cell: &Cell) -> Result<CellSetup, Diagnostic> {
        let mut cell = cell.clone();
        for edit in &self.edits {
            if let Edit::Set(Setting { key, node, .. }) = edit {
                cell = cell.with(key.clone(), node.clone());
            }
        }
        let mut sides = fight.sides(&cell)?;
        for edit in &self.edits {
            match (edit, sides.a.entries.first_mut()) {
                (Edit::Gear(gear), Some(first)) => first.gear = Some(cell.scenario.cast.gear(gear)?),
                (Edit::Count(count), Some(first)) => first.count = Some(count.clone()),
                _ => {}
            }
        }
        let (mut built, rulebook) = (fight.set_up(&cell, &sides)?, cell.rulebook()?);
        // A level picks a row of a sheet, so it comes before the changes to single stats.
        let of_stats = self.edits.iter().filter_map(|edit| match edit {
            Edit::Raise(stat, _) | Edit::Replace(stat, _) => Some((edit, stat)),
            _ => None,
        });
        let mut others = Vec::new();
        for (edit, stat) in of_stats {
            if !cell.scenario.cast.is_level(&stat.name) {
                others.push((edit, stat));
                continue;
            }
            let mut squads = stat.squads(&mut built.setup)?;
            let who = cell.scenario.cast.character(&Node::of_text(&squads[0].character, &stat.at))?;
            let level = match (edit, cell.character_key(who, &stat.name)?) {
                (Edit::Raise(_, by), Some(level)) => {
                    Node::of_number(cell.number(level, &stat.name)? + *by as f64, &stat.at)
                }
                (Edit::Replace(_, level), _) => level.clone(),
                _ => {
                    others.push((edit, stat));
                    continue;
                }
            };
            let mut moved =
                fight.set_up(&cell.with(Key::Character(who, stat.name.clone()), level), &sides)?.setup;
            squads
                .iter_mut()
                .zip(stat.squads(&mut moved)?)
                .for_each(|(squad, moved)| squad.stats.clone_from(&moved.stats));
        }
        for (edit, stat) in others {
            let Some(id) = rulebook.stat(&stat.name) else { continue };
            let declared = &rulebook.program.stats[id];
            for squad in stat.squads(&mut built.setup)? {
                let base = squad.stats[id].as_ref().or(declared.default.as_ref());
                squad.stats[id] = Some(match (edit, base.filter(|base| is_number(base))) {
                    (Edit::Replace(_, node), _) => rulebook.stat_formula(node, id)?,
                    (Edit::Raise(_, by), Some(base)) => {
                        Arc::new(base.plus(&Formula::constant(Value::Int(*by), &stat.at)))
                    }
                    _ => {
                        let cause = format!(
                            "the `{}` of {} is not a number to raise",
                            stat.name,
                            quoted(&squad.name)
                        );
                        return Err(Diagnostic::error(cause)
                            .at(&stat.at)
                            .help("give it a new value under [worth.changes]"));
                    }
                });
            }
        }
        Ok(built)
    }
}
