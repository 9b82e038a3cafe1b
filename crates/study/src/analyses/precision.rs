//! `precision`: each cell plays until both win rates are known that closely.
//!
//! A cell stops on the first rung of one fixed ladder at which it is precise enough. So the count depends
//! on the fights alone: not on threads, nor on where a run was broken off.

use quintain_engine::{Outcome, Setup, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, Results, Tables, format};

use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict};
use crate::input::toml::Node;
use crate::limits;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::statistics::wilson;

const FIRST_RUNG: u64 = 1_000;
/// An even fight needs some ten thousand million fights for this.
const FINEST: f64 = 0.000_01;

/// Rungs a tenth apart, so that no cell plays much more than it needs.
fn ladder() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_RUNG), |rung| {
        Some(rung + rung / 1_000 * 100).filter(|&next| next <= limits::FIGHTS)
    })
}

fn half_width(share: f64, fights: u64) -> f64 {
    let (low, high) = wilson(share, fights as f64);
    (high - low) / 2.0
}

fn read(document: &Node) -> Result<Option<f64>, Diagnostic> {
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
pub(crate) fn most_fights(document: &Node) -> Result<Option<u64>, Diagnostic> {
    Ok(read(document)?.and_then(|precision| ladder().find(|&rung| half_width(0.5, rung) <= precision)))
}

/// The analysis, stopping each cell at the scenario's `precision` if it has one.
pub(super) fn applied(
    scenario: &Scenario,
    inner: impl Analysis + 'static,
) -> Result<Box<dyn Analysis>, Diagnostic> {
    Ok(match read(&scenario.document)? {
        Some(precision) => Box::new(Precise { inner, precision }),
        None => Box::new(inner),
    })
}

struct Precise<A> {
    inner: A,
    precision: f64,
}

impl<A> Precise<A> {
    /// The first rung that could be precise enough: one where it would be if the rarer result never came again.
    fn next_stop(&self, cell: &Cell, progress: &Progress) -> u64 {
        let Progress::Played { tally, .. } = progress else { return FIRST_RUNG };
        let (fights, endings) = (tally.fights(), tally.findings().endings);
        let [rare_a, rare_b] = [Outcome::WinA, Outcome::WinB].map(|outcome| {
            let share: f64 =
                endings.iter().filter(|(ending, _)| ending.outcome == outcome).map(|(_, share)| share).sum();
            (share.min(1.0 - share) * fights as f64).round()
        });
        let could_do = |&rung: &u64| {
            rung >= fights && half_width(rare_a.max(rare_b) / rung as f64, rung) <= self.precision
        };
        ladder().find(could_do).unwrap_or(u64::MAX).min(cell.scenario.fights)
    }
}

impl<A: Analysis> Analysis for Precise<A> {
    fn describe(&self, about: &mut About) {
        self.inner.describe(about);
    }

    fn tables(&self) -> Tables {
        self.inner.tables()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Setup>, Diagnostic> {
        self.inner.setups(cell)
    }

    fn is_done(&self, cell: &Cell, progress: &Progress) -> bool {
        match progress {
            Progress::Played { from: 0, tally } => self.next_stop(cell, progress) == tally.fights(),
            _ => self.inner.is_done(cell, progress),
        }
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop> {
        while !self.is_done(cell, progress) && progress.fights() < until {
            let stop = self.next_stop(cell, progress).min(until);
            self.inner.advance(cell, progress, stop, watch)?;
        }
        Ok(())
    }

    fn rows(&self, cell: &Cell, progress: &Progress) -> Result<Tables, Diagnostic> {
        self.inner.rows(cell, progress)
    }

    fn finish(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        verdict: &mut Verdict,
    ) -> Result<(), Diagnostic> {
        self.inner.finish(scenario, results, verdict)
    }
}
