//! What there is to say about a party: where a series ends for it, what it has left, and who does the work.

use quintain_results::format::{self, Unit};
use quintain_results::{Estimate, Prominence, Results, Role};

use super::sweep::MOST_NAMED;
use crate::frame::{Frame, axes};
use crate::names::{Names, with_article};

/// `encounter 3 (ogre)`.
fn named(names: &Names, table: &Frame, row: usize) -> String {
    let (number, against) = (table.text(&table.own("encounter"), row), table.own("against"));
    match table.varies(&against) {
        true => format!("encounter\u{a0}{number} ({})", names.value(&table.table.value(&against, row))),
        false => format!("encounter\u{a0}{number}"),
    }
}

/// The encounters in which most fights may end, given the noise, the worst first. None, if it never falls.
fn deadliest(cell: &Frame) -> Vec<(usize, Estimate)> {
    let mut falls = cell.estimates(&cell.own("fell"));
    falls.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let Some(&(_, worst)) = falls.first() else { return falls };
    falls.retain(|&(_, fell)| fell.value > 0.0 && !worst.exceeds(fell));
    falls
}

pub(super) fn falls(results: &Results, names: &Names) -> Option<String> {
    let table = Frame::series(results)?;
    let (side, cells) = (with_article(&names.side(0)), table.groups(&axes(results)));
    let worst: Vec<_> =
        cells.iter().map(|cell| deadliest(&cell.frame)).filter(|worst| !worst.is_empty()).collect();
    let opening = format!("The series is most often lost by {side}");
    let place = |row: usize| named(names, &table, row);
    let share = |fell: Estimate| Unit::Percent.with_margin(fell);
    match (&worst[..], cells.len()) {
        ([], _) => None,
        ([level], 1) if level.len() > 3 => Some(format!("No encounter is clearly the deadliest for {side}.")),
        ([level], 1) => {
            let told =
                level.iter().map(|&(row, fell)| format!("{}, in {} of fights", place(row), share(fell)));
            Some(format!("{opening} at {}.", told.collect::<Vec<_>>().join(", or at ")))
        }
        _ if worst.iter().any(|level| level.len() > 1) => None,
        _ if worst.iter().all(|level| place(level[0].0) == place(worst[0][0].0)) => {
            let cases = if worst.len() == cells.len() { "in every case" } else { "wherever it is lost" };
            Some(format!("{opening} at {}, {cases}.", place(worst[0][0].0)))
        }
        (_, ..=MOST_NAMED) => {
            let told = worst
                .iter()
                .map(|level| format!("at {}{}", place(level[0].0), names.cell(&table, level[0].0)));
            Some(format!("{opening} {}.", format::list(told, "and")))
        }
        _ => None,
    }
}

/// Of a lone series: its health after the first encounter and after the last that it ever wins.
pub(super) fn wear(results: &Results, names: &Names) -> Option<String> {
    let table = Frame::series(results)?;
    let [(first, fresh), .., (last, worn)] = table.estimates(&table.own("left_a"))[..] else { return None };
    let [from, to] = [first, last].map(|row| table.text(&table.own("encounter"), row));
    let [fresh, worn] = [fresh, worn].map(|left| Unit::Percent.with_margin(left));
    let side = with_article(&names.side(0));
    (fresh != worn).then(|| {
        format!("A win leaves {side} with {fresh} of full health in encounter\u{a0}{from}, and {worn} in encounter\u{a0}{to}.")
    })
}

/// Of a lone fight: how the first thing that the rules measure is shared within side a.
pub(super) fn contributions(results: &Results, names: &Names) -> Option<String> {
    let party = Frame::of(results, "characters")?.keep("side", &["a".into()]);
    let mut measures =
        party.table.specs().filter(|spec| spec.role == Role::Figure && spec.prominence == Prominence::Listed);
    let measure = &measures.next()?.name;
    let total = |(row, each): (usize, Estimate)| (row, each.times(party.number("count", row).unwrap_or(1.0)));
    let mut parts: Vec<_> = party.estimates(measure).into_iter().map(total).collect();
    parts.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let (most, least) = (parts.first()?.1, parts.last()?.1);
    if !most.exceeds(least) || least.value < 0.0 {
        return None;
    }
    let whole: f64 = parts.iter().map(|(_, part)| part.value).sum();
    let told = parts.iter().take(MOST_NAMED).map(|&(row, part)| {
        let who = with_article(&names.value(&party.table.value("character", row)));
        format!("{} to {who}", Unit::Percent.in_column(part.value / whole, 0))
    });
    let (what, side) = (names.in_sentence(measure), with_article(&names.side(0)));
    Some(format!(
        "Of the “{what}” of {side}, {}.",
        format::list(told, "and").replacen(" to ", " is down to ", 1)
    ))
}
