//! The names of a program.

use std::collections::BTreeSet;
use std::sync::Arc;

use quintain_dice::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::summary::{Effects, Parting};
use super::table::Table;
use super::{EventId, Formula, MeasureId, Owner, Program, RuleId, StatId, StatKind, TrackId, ValueId};
use crate::diagnostic::alternatives;
use crate::syntax::tree::HIDDEN;
use crate::{Diagnostic, Span, closest};

/// What each name of a program stands for.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub values: FxHashMap<String, ValueId>,
    pub fields: FxHashMap<String, Field>,
    pub rules: FxHashMap<String, Callable>,
    /// With the number of arguments of each.
    pub events: FxHashMap<String, (EventId, usize)>,
    /// The stats that a rule reads die by die, and where.
    pub pool_stats: FxHashMap<StatId, Span>,
    /// The tracks that stand for decks and for conditions, and the stats that hold lists of words.
    pub decks: FxHashSet<String>,
    pub conditions: BTreeSet<String>,
    /// Each with the words that it allows, which are any if there are none.
    pub word_lists: FxHashMap<String, Vec<String>>,
    /// The tracks that stand for lists, each with the tracks of its items.
    pub lists: FxHashMap<String, Vec<TrackId>>,
    /// Those of them that hold words or rows.
    pub word_tracks: FxHashSet<String>,
    /// The words of the rules and the names of the rows, by [`plain_word`], where there are rows or lists of words.
    pub spellings: Option<FxHashMap<String, Vec<String>>>,
    pub kinds: FxHashSet<String>,
    pub rows: Vec<String>,
    /// The stats that hold one row.
    pub row_stats: FxHashSet<StatId>,
    pub row_fields: FxHashMap<String, RowField>,
    pub tables: Arc<[Table]>,
    /// The arguments that are known to be words.
    pub word_arguments: Vec<Span>,
    /// How many tracks the modules declare. Those of named groups come after them.
    pub declared_tracks: usize,
    pub has_vitality: bool,
    pub has_choices: std::sync::OnceLock<bool>,
    pub given_words: std::sync::OnceLock<BTreeSet<String>>,
    pub values_read: FxHashSet<ValueId>,
    pub effects: Effects,
    pub partings: FxHashMap<RuleId, Parting>,
}

impl Names {
    /// Whether it may follow `:` or `list of`, for something that is held as a word.
    pub(crate) fn is_kind(&self, name: &str) -> bool {
        matches!(name, "word" | "words" | "condition") || self.kinds.contains(name)
    }
}

/// A field of some kind of row. A row is its name, and a field is a rule that looks the name up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowField {
    pub rule: RuleId,
    /// Then the next two rules give its `dice` and its `constant`.
    pub is_dice: bool,
    pub is_word: bool,
    pub lists_words: bool,
}

/// What may follow a dot.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Stat(StatId),
    Track(TrackId, Owner),
    Measure(MeasureId),
}

#[derive(Clone, Debug)]
pub(crate) struct Callable {
    pub id: RuleId,
    pub parameters: Vec<String>,
}

impl Program {
    /// A program of no modules, which knows only a scenario's values.
    pub(crate) fn of_values(values: Vec<String>) -> Self {
        let names = Names { values: values.iter().cloned().zip(0..).collect(), ..Names::default() };
        Self { values, names, ..Self::default() }
    }

    /// The tracks that only say who is in a named group. Each is cleared before it is used.
    pub fn group_marks(&self) -> std::ops::Range<TrackId> {
        self.names.declared_tracks..self.tracks.len()
    }

    /// What a trace calls a track. It leaves out a group's marks, and the hidden last answer of a tactic.
    pub fn track_label(&self, track: TrackId) -> Option<String> {
        let item = self.names.lists.iter().find_map(|(list, items)| {
            Some(format!("{list}[{}]", items.iter().position(|&item| item == track)? + 1))
        });
        let name = &self.tracks[track].name;
        let is_hidden = self.group_marks().contains(&track) || name.ends_with("__last");
        (!is_hidden).then(|| item.unwrap_or_else(|| name.clone()))
    }

    /// A track as a formula would read it, unless it is only a hidden part of a deck, a condition or a group.
    pub fn written_track(&self, track: TrackId) -> Option<String> {
        self.track_label(track).filter(|label| !label.contains(HIDDEN))
    }

    /// Whether it is declared as a list of words or of rows.
    pub fn lists_words(&self, stat: StatId) -> bool {
        self.names.word_lists.contains_key(&self.stats[stat].name)
    }

    /// The value of such a stat, from a text such as `fire, cold`.
    pub fn listed_words(&self, stat: StatId, text: &str, at: &Span) -> Result<Value, Diagnostic> {
        let name = &self.stats[stat].name;
        Ok(self.spelt(&words_of(name, self.allowed_words(stat), text, at)?.to_string()))
    }

    /// A word or a list of them from the scenario, spelt so that `Fire` in one sheet is `fire` in another.
    pub fn spelt(&self, words: &str) -> Value {
        let Some(spellings) = &self.names.spellings else { return Value::Word(words.into()) };
        let spelt = |word: &str| match spellings.get(&plain_word(word)) {
            Some(known) => known.iter().find(|known| *known == word).unwrap_or(&known[0]).clone(),
            None => word.to_lowercase(),
        };
        let is_one = spellings.contains_key(&plain_word(words));
        Value::Word(
            if is_one { spelt(words) } else { words.split(", ").map(spelt).collect::<Vec<_>>().join(", ") }
                .into(),
        )
    }

    /// A checked formula in the form in which the stat keeps it.
    pub(crate) fn as_kept(&self, stat: StatId, formula: Formula) -> Formula {
        if self.lists_words(stat) { Formula { expr: formula.expr.packed(), ..formula } } else { formula }
    }

    pub(crate) fn allowed_words(&self, stat: StatId) -> &[String] {
        match &self.stats[stat].kind {
            StatKind::Word(words) => words,
            _ => self.names.word_lists.get(&self.stats[stat].name).map_or(&[], Vec::as_slice),
        }
    }

    /// Refuses a word that is not one of the stat's own.
    pub fn check_word(&self, stat: StatId, word: &str, at: &Span) -> Result<(), Diagnostic> {
        let words = self.allowed_words(stat);
        if words.is_empty() || words.iter().any(|known| known == word) {
            return Ok(());
        }
        Err(never(&self.stats[stat].name, words, word, at))
    }
}

fn never(name: &str, words: &[String], word: &str, at: &Span) -> Diagnostic {
    const SHOWN: usize = 30;
    let words = words.iter().map(String::as_str);
    let more = if words.len() > SHOWN { ", and more" } else { "" };
    let choices = format!("it is one of {}{more}", alternatives(words.clone().take(SHOWN)));
    let help =
        closest(word, words).map_or(choices.clone(), |near| format!("did you mean `{near}`? {choices}"));
    Diagnostic::error(format!("`{name}` is never `{word}`")).at(at).help(help)
}

/// What all spellings of a word have in common.
pub fn plain_word(word: &str) -> String {
    word.to_lowercase().replace([' ', '-'], "_")
}

/// A word as the `allowed` ones spell it, whatever its case in a sheet.
pub(crate) fn word_of(name: &str, allowed: &[String], word: &str, at: &Span) -> Result<Value, Diagnostic> {
    let alike = || allowed.iter().find(|known| plain_word(known) == plain_word(word));
    match allowed.iter().find(|known| *known == word).or_else(alike) {
        Some(known) => Ok(Value::Word(known.as_str().into())),
        None if allowed.is_empty() => Ok(Value::Word(word.into())),
        None => Err(never(name, allowed, word, at)),
    }
}

pub(crate) fn words_of(name: &str, allowed: &[String], text: &str, at: &Span) -> Result<Value, Diagnostic> {
    let words = text.split([',', ';', '\n']).map(str::trim);
    let words = words.filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("none"));
    let words = words.map(|word| Ok(word_of(name, allowed, word, at)?.to_string()));
    Ok(Value::Word(words.collect::<Result<Vec<_>, Diagnostic>>()?.join(", ").into()))
}
