//! Who plays: the lists of characters under `a`, `b`, `waves` and `who`.

use std::collections::HashSet;

use quintain_engine::limits::MAX_FIGHTERS;
use quintain_lang::{Diagnostic, Span};

use crate::cast::Cast;
use crate::input::toml::Node;
use crate::limits;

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

    /// Each character in them once, in order.
    pub(crate) fn characters(lineups: &[Self]) -> Vec<usize> {
        let mut seen = HashSet::new();
        let entries = lineups.iter().flat_map(|lineup| &lineup.entries);
        entries.map(|entry| entry.character).filter(|&character| seen.insert(character)).collect()
    }

    /// What to call a side, if it is always the same characters.
    pub(crate) fn label(lineups: &[Self]) -> Option<String> {
        let names = |lineup: &Self| {
            let mut names: Vec<String> = lineup.entries.iter().map(|entry| entry.name.clone()).collect();
            names.dedup();
            names
        };
        let first = names(lineups.first()?);
        lineups.iter().all(|other| names(other) == first).then(|| match &first[..] {
            [leader, _, _, ..] => format!("{leader}'s side"),
            few => few.join(" and "),
        })
    }
}
