//! Who plays: the lists of characters under `a`, `b`, `waves` and `who`.

use std::collections::HashSet;

use quintain_engine::limits::MAX_FIGHTERS;
use quintain_engine::{Side, Squad};
use quintain_lang::{Diagnostic, Span};

use crate::cast::Cast;
use crate::input::toml::Node;
use crate::limits;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::squads::SquadBuilder;

/// The keys of an entry written as a table.
pub(crate) const KEYS: [&str; 2] = ["who", "count"];

/// One character in a line-up.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub character: usize,
    pub name: String,
    /// In place of the character's own.
    pub count: Option<Node>,
    /// In place of the character's own.
    pub gear: Option<Vec<usize>>,
}

/// The fighters of one side at one time.
#[derive(Clone, Debug)]
pub(crate) struct Lineup {
    pub entries: Vec<Entry>,
    pub at: Span,
}

/// The squads of a cell, and which character each is.
#[derive(Default)]
pub(crate) struct Fielded {
    pub squads: Vec<Squad>,
    pub characters: Vec<usize>,
}

impl Entry {
    pub(crate) fn of(character: usize, cast: &Cast) -> Self {
        Self { character, name: cast.characters[character].name.clone(), count: None, gear: None }
    }
}

impl Lineup {
    pub(crate) fn read(list: &Node, cast: &Cast) -> Result<Self, Diagnostic> {
        limits::within(list.list().len(), MAX_FIGHTERS, "fighters on one side", &list.at)?;
        let mut entries = Vec::new();
        for item in list.list() {
            if item.is_table() {
                item.only_keys(&KEYS)?;
                let help = "write it as { who = \"hound\", count = 3 }";
                let who = item
                    .get("who")
                    .ok_or_else(|| Diagnostic::error("this has no `who`").at(&item.at).help(help))?;
                entries.push(Entry {
                    count: item.get("count").cloned(),
                    ..Entry::of(cast.character(who)?, cast)
                });
            } else {
                for name in cast.characters.split(item) {
                    entries.push(Entry::of(cast.character(&name)?, cast));
                }
            }
        }
        Ok(Self { entries, at: list.at.clone() })
    }

    /// Every line-up that a key holds in some cell.
    pub(crate) fn choices(
        scenario: &Scenario,
        heading: &'static str,
        key: &'static str,
    ) -> Result<Vec<Self>, Diagnostic> {
        let choices = scenario.choices(heading, key);
        let lists = choices
            .iter()
            .flat_map(|choice| if key == "waves" { choice.list() } else { std::slice::from_ref(choice) });
        lists.map(|list| Self::read(list, &scenario.cast)).collect()
    }

    /// Each character in them once, in order.
    pub(crate) fn characters(lineups: &[Self]) -> Vec<usize> {
        let mut seen = HashSet::new();
        let entries = lineups.iter().flat_map(|lineup| &lineup.entries);
        entries.map(|entry| entry.character).filter(|&character| seen.insert(character)).collect()
    }

    /// What to call a side, if it is always the same few characters.
    pub(crate) fn label(lineups: &[Self]) -> Option<String> {
        let names = |lineup: &Self| {
            let mut names: Vec<String> = lineup.entries.iter().map(|entry| entry.name.clone()).collect();
            names.dedup();
            names
        };
        let first = names(lineups.first()?);
        (first.len() <= 2 && lineups.iter().all(|other| names(other) == first)).then(|| first.join(" and "))
    }
}

impl Fielded {
    /// Adds a line-up's squads. A character listed several times running makes one squad.
    pub(crate) fn add(
        &mut self,
        lineup: &Lineup,
        (side, wave): (Side, usize),
        cell: &Cell,
        builder: &SquadBuilder,
    ) -> Result<(), Diagnostic> {
        let mut fighters = 0;
        let mut last: Option<&Entry> = None;
        for entry in &lineup.entries {
            let written = match &entry.count {
                Some(count) => Some(count),
                None => cell.character_key(entry.character, "count")?,
            };
            let count =
                written.map_or(Ok(1), |count| cell.whole(count, "count", 0..=MAX_FIGHTERS as u64))? as usize;
            if count == 0 {
                continue;
            }
            fighters += count;
            limits::within(fighters, MAX_FIGHTERS, "fighters on one side", &lineup.at)?;
            match self.squads.last_mut() {
                Some(squad) if last.is_some_and(|last| last.name == entry.name) => squad.count += count,
                _ => {
                    let mut squad = builder.squad(entry, side, wave, count)?;
                    let on_side =
                        self.squads.iter().zip(&self.characters).filter(|(other, _)| other.side == side);
                    let earlier = on_side.filter(|&(_, &character)| character == entry.character).count();
                    if earlier > 0 {
                        squad.name = format!("{} ({})", squad.name, earlier + 1);
                    }
                    self.squads.push(squad);
                    self.characters.push(entry.character);
                }
            }
            last = Some(entry);
        }
        if fighters == 0 {
            let fault = Diagnostic::error("there is nobody on this side").at(&lineup.at);
            return Err(fault.help("list a character whose `count` is at least 1"));
        }
        limits::within(self.squads.len(), limits::NAMES, "characters in one series", &lineup.at)
    }
}
