//! The warning for fights that never end, which would otherwise quietly drag both win rates down.

use quintain_lang::Diagnostic;
use quintain_results::{Table, format};

use super::USUAL_MAX_ROUNDS;
use crate::scenario::Scenario;

/// Fewer than one fight in a thousand moves no figure as it is printed.
const WORTH_MENTIONING: f64 = 0.001;

pub(super) fn warning(scenario: &Scenario, summary: &Table) -> Option<Diagnostic> {
    let shares = summary.column("timeout")?.values().enumerate();
    let shares = shares.filter_map(|(row, share)| Some((row, share.number()?)));
    let affected: Vec<(usize, f64)> = shares.filter(|&(_, share)| share >= WORTH_MENTIONING).collect();
    let (row, share) =
        affected.iter().copied().reduce(|worst, next| if next.1 > worst.1 { next } else { worst })?;
    // Some studies give each cell several rows.
    let cell = scenario.cell(row as u64 * scenario.sweep.cells() / summary.rows() as u64);
    let written = cell.get("fight", "max_rounds");
    let limit = written.map_or(USUAL_MAX_ROUNDS.to_string(), |limit| limit.label().into());
    let message = format!("{} of fights were still going after {limit} rounds", format::percent(share));
    let mut warning = Diagnostic::warning(message);
    if let Some(at) =
        written.map(|limit| &limit.at).or(scenario.document.field("fight").map(|field| &field.at))
    {
        warning = warning.at(at);
    }
    warning = cell.locate(warning);
    if affected.len() > 1 {
        warning = warning.note(format!(
            "that is the worst of {} with timeouts",
            format::plural(affected.len() as u64, "row")
        ));
    }
    let program = cell.rulebook().ok()?.program.clone();
    let help = if program.moments.turn.is_empty() && program.moments.round.is_empty() {
        "nobody does anything under these rules: add a combat module, such as `era` or `d20`, under [rules]"
    } else if program.down.is_empty() && share == 1.0 {
        "nobody can fall under these rules: add a health module, such as `hit-points`, under [rules]"
    } else {
        "raise `max_rounds` under [fight], or check that each side can hurt the other"
    };
    warning = warning.note("a timeout is neither a win nor a draw, and counts as that many rounds");
    if written.is_some() {
        warning = warning.note("to study just so many rounds, write `rounds` in place of `max_rounds`");
    }
    Some(warning.help(help))
}
