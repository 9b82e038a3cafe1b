//! `precision`: each cell plays until both win rates are known that closely.
//!
//! A cell stops on the first rung of one fixed ladder at which it is precise enough. So the count depends
//! on the fights alone: not on threads, nor on where a run was broken off.

use std::sync::Arc;

use quintain_engine::{Outcome, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, Results, Tables};

use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict};
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::scenario::precision::{FIRST_RUNG, half_width, ladder, read};
use crate::setup::CellSetup;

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

    fn conclusions(&self) -> Tables {
        self.inner.conclusions()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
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
