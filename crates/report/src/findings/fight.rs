//! What there is to say about a fight: who wins, how long it takes, and what striking first is worth.

use quintain_results::format::{Unit, capitalised, written};
use quintain_results::{ColumnSpec, Estimate, Results, format};

use super::{MOST_TOLD, key_numbers, mention, party, plotted, tell};
use crate::content::Content;
use crate::frame::{Frame, Group};
use crate::names::{Names, with_article};

/// Draws and timeouts rarer than this go unmentioned.
const RARE: f64 = 0.001;

pub(super) fn add_to(content: &mut Content, results: &Results, cells: &Frame) {
    if !cells.is_contest() {
        return fixed_rounds(content, results, cells);
    }
    let names = Names::of(results);
    let mut told = Vec::new();
    if let [row] = cells.rows[..] {
        key_numbers(content, results, cells, &["win_a", "win_b", "rounds_mean", "winner_left"]);
        let findings = &mut content.findings;
        findings.extend(winner(&names, cells, row));
        findings.extend(endings(&names, cells, row));
        findings.extend(party::falls(results, &names).into_iter().chain(party::wear(results, &names)));
        findings.extend(length(
            cells,
            row,
            if Frame::series(results).is_some() { "The whole series" } else { "A fight" },
        ));
        findings.extend(first_strike(cells, row));
        findings.extend(survivors(results, &names).into_iter().chain(party::contributions(results, &names)));
        mention(content, results, cells, "winner_left");
    } else {
        told = plotted(results, cells);
        if told.is_empty() {
            told = vec!["win_a".into(), "rounds_mean".into()];
        }
        if told[0] == "win_a" && !cells.varies("win_a") {
            mention(content, results, cells, &told.remove(0));
        }
        tell(content, results, cells, &told);
        content.findings.extend(party::falls(results, &names));
    }
    let happens = |column: &&str| cells.extremes(column).is_some_and(|[_, most]| most.1.value >= RARE);
    let metrics = results.about.metrics.iter().take(MOST_TOLD).map(String::as_str);
    for column in ["timeout", "draw"].into_iter().filter(happens).chain(metrics) {
        if !told.iter().any(|told| told == column) {
            mention(content, results, cells, column);
        }
    }
}

/// A study of so many rounds is about what happens in them, and not about who wins.
fn fixed_rounds(content: &mut Content, results: &Results, cells: &Frame) {
    let mut told = plotted(results, cells);
    if told.is_empty() {
        told.extend(cells.table.headlines().take(MOST_TOLD).map(String::from));
    }
    tell(content, results, cells, &told);
    content
        .findings
        .extend(party::contributions(results, &Names::of(results)).filter(|_| cells.rows.len() == 1));
    if let Some([(row, lasting), _]) =
        cells.extremes("timeout").filter(|[least, _]| least.1.value <= 1.0 - RARE)
    {
        let (share, cell) = (
            Unit::Percent.with_margin(Estimate::exact(1.0).less(lasting)),
            Names::of(results).cell(cells, row),
        );
        let most = if cells.rows.len() > 1 { "up to " } else { "" };
        content.findings.push(format!(
            "A side is beaten in {most}{share} of fights{cell}, and any rounds that are left count as empty."
        ));
    }
}

/// The shares of the endings that the rules name.
fn endings(names: &Names, cells: &Frame, row: usize) -> Option<String> {
    let ending = |spec: &ColumnSpec| {
        let share = Unit::Percent.with_margin(cells.estimate(&spec.name, row)?);
        Some(format!("“{}” in {share}", names.value(&spec.of.as_deref().into())))
    };
    let endings = format::list(cells.table.specs().filter(|spec| spec.is_ending()).filter_map(ending), "and");
    (!endings.is_empty()).then(|| format!("The ending is {endings} of fights."))
}

fn winner(names: &Names, cells: &Frame, row: usize) -> Option<String> {
    let wins = [cells.estimate("win_a", row)?, cells.estimate("win_b", row)?];
    let (ahead, behind) = if wins[1].value > wins[0].value { (1, 0) } else { (0, 1) };
    let [more, fewer] = [ahead, behind].map(|side| Unit::Percent.with_margin(wins[side]));
    let [leader, other] = [ahead, behind].map(|side| with_article(&names.side(side)));
    let shares = format!("{more} of fights go to {leader} and {fewer} to {other}");
    Some(if wins[ahead].value == 0.0 {
        "Neither side wins a fight.".into()
    } else if wins[ahead].exceeds(wins[behind]) {
        format!("The odds favour {leader}, with {more} of fights against {fewer} for {other}.")
    } else if wins[ahead].is_exact() {
        format!("The fight is even: {shares}.")
    } else {
        format!("The fight is too close to call: {shares}.")
    })
}

fn length(cells: &Frame, row: usize, what: &str) -> Option<String> {
    let mean = Unit::Number.with_margin(cells.estimate("rounds_mean", row)?);
    let span = cells
        .number("rounds_p10", row)
        .zip(cells.number("rounds_p90", row))
        .filter(|(short, long)| short < long);
    let span = span.map(|(short, long)| {
        format!(", and at least eight in ten last from {} to {}", written(short), written(long))
    });
    let rounds = if mean == "1" { "round" } else { "rounds" };
    Some(format!("{what} lasts {mean} {rounds} on average{}.", span.unwrap_or_default()))
}

fn first_strike(cells: &Frame, row: usize) -> Option<String> {
    let (gain, none) = (cells.estimate("first_strike", row)?, Estimate::exact(0.0));
    Some(if gain.exceeds(none) || none.exceeds(gain) {
        format!("Striking first is worth {} points of win rate.", Unit::Points.with_margin(gain))
    } else {
        format!(
            "Striking first in the first round makes no {}difference.",
            if gain.is_exact() { "" } else { "measurable " }
        )
    })
}

/// In a party, who is safest and who is in most danger.
fn survivors(results: &Results, names: &Names) -> Vec<String> {
    let Some(characters) = Frame::of(results, "characters") else { return Vec::new() };
    let contrast = |side: Frame| {
        let ends = side.extremes("survival").filter(|[lowest, highest]| highest.1.exceeds(lowest.1))?;
        let [(frail, least), (safe, most)] = ends.map(|(row, chance)| {
            (
                with_article(&names.value(&side.table.value("character", row))),
                Unit::Percent.with_margin(chance),
            )
        });
        Some(format!(
            "{} is left standing in {most} of fights, and {frail} in only {least}.",
            capitalised(&safe)
        ))
    };
    // Foes who come in waves are not in the same fights, and their encounters tell more.
    let is_compared = |side: &Group| side.key == ["a".into()] || !side.frame.varies("met");
    characters
        .groups(&["side"])
        .into_iter()
        .filter(is_compared)
        .filter_map(|side| contrast(side.frame))
        .collect()
}
