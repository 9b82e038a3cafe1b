//! The names of a program.

use rustc_hash::{FxHashMap, FxHashSet};

use super::summary::{Effects, Parting};
use super::{EventId, MeasureId, Owner, Program, RuleId, StatId, StatKind, TrackId, ValueId};
use crate::diagnostic::alternatives;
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
    pub conditions: FxHashSet<String>,
    pub word_lists: FxHashSet<String>,
    pub has_vitality: bool,
    pub values_read: FxHashSet<ValueId>,
    pub effects: Effects,
    pub partings: FxHashMap<RuleId, Parting>,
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

    /// Whether it is declared as a `list of word`.
    pub fn lists_words(&self, stat: StatId) -> bool {
        self.names.word_lists.contains(&self.stats[stat].name)
    }

    /// Refuses a word that is not one of the stat's own.
    pub fn check_word(&self, stat: StatId, word: &str, at: &Span) -> Result<(), Diagnostic> {
        let stat = &self.stats[stat];
        let StatKind::Word(words) = &stat.kind else { return Ok(()) };
        if words.is_empty() || words.iter().any(|known| known == word) {
            return Ok(());
        }
        let words = words.iter().map(String::as_str);
        let choices = format!("it is one of {}", alternatives(words.clone()));
        let help =
            closest(word, words).map_or(choices.clone(), |near| format!("did you mean `{near}`? {choices}"));
        Err(Diagnostic::error(format!("`{}` is never `{word}`", stat.name)).at(at).help(help))
    }
}
