//! The most that a scenario may ask for. docs/limits.md lists each one.

use quintain_lang::{Diagnostic, Span};
use quintain_results::format;

/// Of a scenario, a rule file or a CSV sheet.
pub(crate) const TEXT_BYTES: usize = 2_000_000;
pub(crate) const WORKBOOK_BYTES: usize = 10_000_000;
pub(crate) const UNPACKED_WORKBOOK_BYTES: usize = 30_000_000;
/// Of a project's zip, packed or unpacked.
pub(crate) const PROJECT_BYTES: usize = 20_000_000;
pub(crate) const PROJECT_FILES: usize = 200;
/// Rule files and sheets of one scenario.
pub(crate) const FILES: usize = 100;
pub(crate) const SHEET_COLUMNS: usize = 500;
/// Those with something in them.
pub(crate) const SHEET_CELLS: usize = 200_000;
/// Of characters, and of items.
pub(crate) const CAST: usize = 10_000;
/// Of values, of one character's stats, of a list's entries, and of the characters in a series.
pub(crate) const NAMES: usize = 1_000;
pub(crate) const GEAR: usize = 50;
pub(crate) const LIKE_CHAIN: usize = 100;
pub(crate) const CELLS: u64 = 1_000_000;
pub(crate) const AXES: usize = 32;
/// Combinations of modules in one sweep.
pub(crate) const RULE_SETS: usize = 1_000;
/// The text of the modules, summed over those combinations. A linked program takes some 35 times as much memory.
pub(crate) const LINKED_BYTES: usize = 25_000_000;
/// Of a roll in one cell of a sweep, unless all its cells together have no more than [`LARGE_OUTCOMES`].
pub(crate) const SWEPT_OUTCOMES: u64 = 200_000;
pub(crate) const LARGE_OUTCOMES: u64 = 2_000_000;
/// The values that one cell's records take, step by step.
pub(crate) const RECORDED_VALUES: u64 = 30_000_000;
/// Numbers that one `[tune]` varies.
pub(crate) const TUNED: usize = 12;
/// In one tournament.
pub(crate) const ENTRANTS: usize = 256;
pub(crate) const FIGHTS: u64 = 100_000_000_000;
pub(crate) const ENCOUNTERS: u64 = 1_000;
/// Of records, of metrics, of plots, of checks, and of the changes under `[worth]`.
pub(crate) const READINGS: usize = 200;

/// Refuses `found` of something when that is more than `most`.
pub(crate) fn within(found: usize, most: usize, things: &str, at: &Span) -> Result<(), Diagnostic> {
    if found <= most {
        return Ok(());
    }
    let message = format!("too many {things}: the limit is {}", format::count(most as u64));
    Err(Diagnostic::error(message).at(at).help("leave some out, or split the study into several scenarios"))
}
