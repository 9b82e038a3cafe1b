//! Why a term has no value.

use std::fmt;

/// A cause and a remedy. The caller knows the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceError(Option<Box<[String; 2]>>);

impl DiceError {
    pub(crate) const OVER_BUDGET: Self = Self(None);

    #[cold]
    pub(crate) fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self(Some(Box::new([cause.into(), help.into()])))
    }

    /// The term is sound, but working it out exactly is more than the budget allows. It can be rolled.
    pub fn is_over_budget(&self) -> bool {
        self.0.is_none()
    }

    pub fn help(&self) -> String {
        self.0.as_ref().map_or("sample it, or use fewer dice", |words| &words[1]).to_owned()
    }

    pub(crate) fn overflow() -> Self {
        Self::new("this number is too large", "keep numbers within bounds with `min` or `clamp`")
    }

    pub(crate) fn operands(name: &str) -> Self {
        Self::new(
            format!("`{name}` has the wrong number of arguments"),
            "see the dice reference for its form",
        )
    }

    pub(crate) fn unbound() -> Self {
        Self::new("this reads a value that is not known here", "name it with `let` before it is read")
    }

    pub(crate) fn word_as_number() -> Self {
        Self::new("a word is used as a number", "words can only be compared with words, by `==` and `!=`")
    }

    pub(crate) fn number_as_symbol() -> Self {
        Self::new(
            "a number is used as a symbol",
            "symbols are words in quotes, as in `3d{\"hit\", \"miss\"}`",
        )
    }

    pub(crate) fn list_as_number() -> Self {
        Self::new(
            "a list is used as a number",
            "add it up with `sum(…)`, pick an item with `[n]`, `draw` from a deck, or `count` a symbol",
        )
    }

    pub(crate) fn not_a_list() -> Self {
        Self::new("only a list or a pool has items", "write a list in square brackets: `[10, 20, 40][2]`")
    }

    pub(crate) fn not_repeatable() -> Self {
        Self::new(
            "`until` repeats dice or a number, and `adding while` dice or a whole number",
            "name the dice, and work out any label, list or fraction from them afterwards",
        )
    }

    pub(crate) fn no_die() -> Self {
        Self::new(
            "there is no die here to throw again, only a number",
            "put the explosion or reroll on the dice themselves, as in `2d6! + 1 each` or `[d8!, d6!]`",
        )
    }

    pub(crate) fn endless(what: &str) -> Self {
        Self::new(
            format!("every face of this die {what}, so the roll would never end"),
            "leave at least one face that stops it",
        )
    }
}

impl fmt::Display for DiceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_ref().map_or("this roll is too large to work out exactly", |words| &words[0]))
    }
}

impl std::error::Error for DiceError {}
