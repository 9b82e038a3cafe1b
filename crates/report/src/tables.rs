//! The tables that every report lists. A long sweep is summarised instead.

use quintain_results::format::Unit;
use quintain_results::{Kind, Prominence, Results, Value, format};

use crate::figure::Listing;
use crate::frame::{Frame, axes, thinned};
use crate::listings::{Lister, MAX_LISTED, telling};
use crate::names::Names;

/// How many cells from each end stand for a long sweep.
const ENDS: usize = 10;

pub(crate) fn tables(results: &Results) -> Vec<(String, Listing)> {
    let Some(summary) = Frame::of(results, "summary") else { return Vec::new() };
    let (names, axes, about) = (Names::of(results), axes(results), &results.about);
    let cells = summary.cells(results);
    let lister = Lister::new(&names);
    let listed = |frame: &Frame, keys: &[String]| {
        lister.flat(frame, keys, &telling(&names, frame, Prominence::Listed))
    };
    if cells.rows.len() > MAX_LISTED {
        // If the cells are all alike, none is an extreme.
        let differs =
            |figure: &&str| cells.extremes(figure).is_some_and(|[least, most]| most.1.exceeds(least.1));
        let Some(main) = summary.table.headlines().find(differs) else { return Vec::new() };
        let mut ranked = cells.estimates(main);
        ranked.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        ranked.drain(ENDS.min(ranked.len())..ranked.len().saturating_sub(ENDS).max(ENDS).min(ranked.len()));
        let ends = Frame { table: cells.table, rows: ranked.iter().map(|(row, _)| *row).collect() };
        let (count, by) = (format::count(cells.rows.len() as u64), names.in_sentence(main));
        let note = format!(
            "Of {count} cells, the {ENDS} highest and {ENDS} lowest in “{by}”; summary.parquet has them all."
        );
        return Vec::from_iter(
            (!ranked.is_empty()).then(|| ("Extremes".into(), Listing { note, ..listed(&ends, &axes) })),
        );
    }

    let mut tables = Vec::new();
    if about.kind == Kind::Timeline {
        tables.extend(by_step(results, &summary, "step"));
    } else {
        tables.push(("Summary".into(), listed(&summary, &axes)));
    }
    if let Some(outcomes) =
        Frame::of(results, "distribution").filter(|_| about.kind == Kind::Roll && axes.is_empty())
    {
        let (key, chances): (_, &[&str]) = match outcomes.number("value", 0) {
            Some(_) => ("value", &["p", "at_least", "at_most"]),
            None => ("label", &["p"]),
        };
        let likely =
            outcomes.filter(|row| outcomes.rows.len() <= 60 || outcomes.number("p", row) >= Some(1e-6));
        let chances: Vec<_> = chances.iter().map(|&column| (column.to_owned(), Unit::Percent)).collect();
        let mut listing = lister.flat(&likely, &[key.into()], &chances);
        if likely.rows.len() < outcomes.rows.len() {
            listing.note.insert_str(0, "Results rarer than one in a million are left out. ");
        }
        tables.push(("Every result".into(), listing));
    }
    if let Some(encounters) = Frame::series(results) {
        let mut listing = listed(&encounters, &Vec::from_iter(encounters.table.keys().map(String::from)));
        listing.note.insert_str(
            0,
            "“Reached” and “Falls here” are of all fights, and the rest of those that get there. ",
        );
        tables.push(("Encounters".into(), listing));
    }
    tables.extend(characters(results).map(|listing| ("Characters".into(), listing)));
    if let Some(rounds) = Frame::of(results, "rounds") {
        tables.extend(by_step(
            results,
            &rounds.filter(|row| rounds.number("going", row) >= Some(0.01)),
            "round",
        ));
    }
    tables.retain(|(_, listing)| listing.header.len() > axes.len());
    tables
}

pub(crate) fn characters(results: &Results) -> Option<Listing> {
    let (characters, names) = (Frame::of(results, "characters")?, Names::of(results));
    let mut keys = axes(results);
    // Where each side is one character, and named after them, its name would only be said twice.
    let is_a_side = |&row: &usize| results.about.sides.contains(&characters.text("character", row));
    let own =
        ["side", "character", "count"].into_iter().skip(usize::from(characters.rows.iter().all(is_a_side)));
    keys.extend(own.map(String::from));
    let measures = telling(&names, &characters, Prominence::Listed);
    // Rules in which nobody falls, and nothing is measured, leave nothing to list.
    if measures.len() == 1 && characters.extremes("survival").is_some_and(|[least, _]| least.1.value == 1.0) {
        return None;
    }
    let in_numbers = characters.extremes("count").is_some_and(|[_, most]| most.1.value > 1.0);
    let mut listing =
        Lister::new(&names).flat(&characters, &keys[..keys.len() - usize::from(!in_numbers)], &measures);
    if measures.iter().any(|(name, _)| name == "met") {
        listing.note.insert_str(0, "“Survives” is of the fights in which it is met. ");
    }
    if in_numbers {
        listing.note.insert_str(0, "Each figure is for one fighter in one fight. ");
    }
    Some(listing)
}

/// For each record: its spread at some of the steps, or with a sweep its mean in every cell.
fn by_step(results: &Results, frame: &Frame, time: &str) -> Vec<(String, Listing)> {
    let (names, axes, time) = (Names::of(results), axes(results), [time.to_owned()]);
    let steps: Vec<Value> = thinned(&frame.levels(&time[0]), if axes.is_empty() { 21 } else { 7 });
    let frame = frame.keep(&time[0], &steps);
    let table = |record: &String| {
        let mean = format!("{record}_mean");
        let mean = (mean.clone(), names.unit(&mean));
        if !axes.is_empty() {
            return (names.column(record), Lister::new(&names).crossed(&frame, &axes, &time, &mean));
        }
        let varies = frame.extremes(&format!("{record}_sd")).is_some_and(|[_, most]| most.1.value > 0.0);
        let spread = ["p5", "p50", "p95"].map(|figure| (format!("{record}_{figure}"), Unit::Number));
        let spread = spread.into_iter().filter(|_| varies && mean.1 == Unit::Number);
        (
            names.column(record),
            Lister::new(&names).flat(
                &frame,
                &time,
                &Vec::from_iter([mean.clone()].into_iter().chain(spread)),
            ),
        )
    };
    results.about.records.iter().map(table).collect()
}
