//! How large a text may be. The depths keep every recursive walk of a program inside a 2 MB stack.

use crate::{Diagnostic, Span};

/// Bytes in a rule file or a formula.
pub(crate) const TEXT: usize = 1_000_000;
/// Characters in a name or a word.
pub(crate) const NAME: usize = 100;
/// Brackets and blocks inside one another.
pub(crate) const NESTING: usize = 50;
/// Operators, or `else if`s, in a row.
pub(crate) const CHAIN: usize = 150;
/// Items in a list, or arguments in a call.
pub(crate) const ITEMS: usize = 1_000;
/// Items in a list that is changed by index.
pub(crate) const PLACES: usize = 100;
/// Items in a track's list of words or rows, unless it says how many.
pub(crate) const USUAL_WORDS: usize = 20;
/// Different cards in a deck that is kept in a track.
pub(crate) const CARDS: usize = 100;
/// Cells in a lookup table.
pub(crate) const CELLS: usize = 10_000;
/// Characters in what a rule says.
pub(crate) const SAYING: usize = 500;
/// Declarations in a rule file.
pub(crate) const DECLARATIONS: usize = 1_000;
/// Local names in sight at once.
pub(crate) const LOCALS: usize = 500;
/// The longest way down through a formula: a chain, and what its operands are made of.
pub(crate) const HEIGHT: usize = CHAIN + NESTING;
/// Mistakes that are looked for in one go.
pub(crate) const FAULTS: usize = 100;
/// Rules, events and stats that lead from one to the next.
pub(crate) const CALLS: usize = 32;
/// The depth of a rule or a formula once all that it calls is written out in place.
pub(crate) const DEPTH: usize = 320;
/// The number of operations in the same.
pub(crate) const SIZE: usize = 200_000;

pub(crate) fn too_deep(at: &Span) -> Diagnostic {
    Diagnostic::error(format!("this goes more than {DEPTH} steps deep, counting all that it refers to"))
        .at(at)
        .help(
            "shorten the longest chains of operators or of `else if`; a list such as `[1, 1, 2][d3]` is flat",
        )
}

pub(crate) fn too_large(at: &Span) -> Diagnostic {
    Diagnostic::error(format!("this comes to more than {SIZE} operations, counting all that it refers to"))
        .at(at)
        .help("work out a repeated part once and name it with `let`, or use a loop")
}
