//! The most that a scenario may ask for. docs/limits.md lists each one.

use quintain_lang::{Diagnostic, Span};
use quintain_results::format;

/// Of a scenario, a rule file or a CSV sheet.
pub(crate) const TEXT_BYTES: usize = 2_000_000;
pub(crate) const WORKBOOK_BYTES: usize = 10_000_000;
pub(crate) const UNPACKED_WORKBOOK_BYTES: usize = 30_000_000;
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
