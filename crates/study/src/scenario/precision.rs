//! Reads `precision`, and gives the counts of fights at which a cell may stop.

use quintain_lang::Diagnostic;
use quintain_results::format;

use crate::input::toml::Node;
use crate::limits;
use crate::statistics::wilson;

pub(crate) const FIRST_RUNG: u64 = 1_000;
/// An even fight needs some ten thousand million fights for this.
const FINEST: f64 = 0.000_01;

/// Rungs a tenth apart, so that no cell plays much more than it needs.
pub(crate) fn ladder() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_RUNG), |rung| {
        Some(rung + rung / 1_000 * 100).filter(|&next| next <= limits::FIGHTS)
    })
}

pub(crate) fn half_width(share: f64, fights: u64) -> f64 {
    let (low, high) = wilson(share, fights as f64);
    (high - low) / 2.0
}

pub(crate) fn read(document: &Node) -> Result<Option<f64>, Diagnostic> {
    let Some(node) = document.get("precision") else { return Ok(None) };
    if let Some(fights) = document.field("fights") {
        return Err(Diagnostic::error("`precision` and `fights` both say when to stop")
            .at(&node.at)
            .also(&fights.at, "and here")
            .help("remove one of them"));
    }
    match node.number()? {
        precision if (FINEST..0.5).contains(&precision) => Ok(Some(precision)),
        other => Err(Diagnostic::error(format!("`precision` cannot be {}", format::number(other)))
            .at(&node.at)
            .help("write a share of at least 0.00001 and under 0.5: 0.001 gives win rates to ±0.1 points")),
    }
}

/// What an even fight needs to reach the scenario's `precision`, if it has one. No other needs more.
pub(super) fn most_fights(document: &Node) -> Result<Option<u64>, Diagnostic> {
    Ok(read(document)?.and_then(|precision| ladder().find(|&rung| half_width(0.5, rung) <= precision)))
}
