//! Rows of a table, made readable: flat, or with one axis across the top.

use quintain_results::{Value, format};

use super::request::Request;
use crate::error::Result;
use crate::figure::{Chart, Entry, Figure, Listing};
use crate::frame::{Frame, thinned};
use crate::names::Names;
use crate::numbers::Unit;

/// More rows than anyone reads. The Parquet files have them all.
pub(crate) const MAX_LISTED: usize = 200;
const MAX_ACROSS: usize = 16;

/// A row for each of the frame's: `keys` as written, then `measures` with their intervals.
pub(crate) fn flat(names: &Names, frame: &Frame, keys: &[String], measures: &[(String, Unit)]) -> Listing {
    let rows = &frame.rows[..frame.rows.len().min(MAX_LISTED)];
    let shown = Frame { table: frame.table, rows: rows.to_vec() };
    let columns: Vec<_> =
        measures.iter().map(|(column, unit)| entries(names, &shown, column, *unit)).collect();
    let row = |(place, &row): (usize, &usize)| {
        let keys = keys.iter().map(|key| key_entry(names, &frame.table.value(key, row)));
        keys.chain(columns.iter().map(|column| column[place].clone())).collect()
    };
    Listing {
        header: keys
            .iter()
            .chain(measures.iter().map(|measure| &measure.0))
            .map(|name| names.column(name))
            .collect(),
        rows: rows.iter().enumerate().map(row).collect(),
        note: cut_note(frame.rows.len()),
        keys: keys.len(),
    }
}

/// A row for each group of `down`, and a column for each group of `across`.
pub(crate) fn crossed(
    names: &Names,
    frame: &Frame,
    down: &[String],
    across: &[String],
    measure: &(String, Unit),
) -> Listing {
    let heads: Vec<_> = frame.groups(across).into_iter().map(|group| group.key).collect();
    let (all_heads, heads) = (heads.len(), thinned(&heads, MAX_ACROSS));
    let groups = frame.groups(down);
    let head = |row: usize| {
        let key: Vec<_> = across.iter().map(|column| frame.table.value(column, row)).collect();
        heads.iter().position(|head| *head == key)
    };
    let listed = groups.iter().take(MAX_LISTED).enumerate();
    let places: Vec<_> = listed
        .flat_map(|(line, group)| {
            group.frame.rows.iter().filter_map(move |&row| Some((row, line, head(row)?)))
        })
        .collect();
    let shown = Frame { table: frame.table, rows: places.iter().map(|place| place.0).collect() };
    let blank = |key: &[Value]| {
        key.iter()
            .map(|value| key_entry(names, value))
            .chain(heads.iter().map(|_| Entry::text("–")))
            .collect()
    };
    let mut rows: Vec<Vec<Entry>> = groups.iter().take(MAX_LISTED).map(|group| blank(&group.key)).collect();
    for (&(_, line, column), entry) in places.iter().zip(entries(names, &shown, &measure.0, measure.1)) {
        rows[line][down.len() + column] = entry;
    }
    let heading = |key: &Vec<Value>| match &key[..] {
        [Value::Int(_) | Value::Real(_) | Value::Bool(_)] => {
            format!("{} {}", names.columns(across), names.values(key))
        }
        _ => names.values(key),
    };
    let mut note = cut_note(groups.len());
    if heads.len() < all_heads {
        note = format!("Shows {} of {all_heads} columns. {note}", heads.len());
    }
    Listing {
        header: down.iter().map(|name| names.column(name)).chain(heads.iter().map(heading)).collect(),
        rows,
        note,
        keys: down.len(),
    }
}

fn cut_note(rows: usize) -> String {
    match rows {
        ..=MAX_LISTED => String::new(),
        _ => format!(
            "Lists {MAX_LISTED} of {} rows; the Parquet files have them all.",
            format::count(rows as u64)
        ),
    }
}

fn key_entry(names: &Names, value: &Value) -> Entry {
    Entry { text: names.value(value), number: value.number() }
}

/// A column's entries, with the same decimals throughout so that they line up.
fn entries(names: &Names, frame: &Frame, column: &str, unit: Unit) -> Vec<Entry> {
    if !frame.is_numeric(column) {
        return frame.rows.iter().map(|&row| key_entry(names, &frame.table.value(column, row))).collect();
    }
    let decimals = unit.shared_decimals(frame.estimates(column).into_iter().map(|(_, estimate)| estimate));
    let read = frame.table.estimates(column);
    let entry = |&row: &usize| match read(row) {
        Some(estimate) => {
            Entry { text: unit.with_margin_to(estimate, decimals), number: Some(estimate.value) }
        }
        None => Entry::text("–"),
    };
    frame.rows.iter().map(entry).collect()
}

/// The columns of a table that are worth a reader's time, each with its unit.
pub(crate) fn telling(names: &Names, frame: &Frame, keys: &[String]) -> Vec<(String, Unit)> {
    const OMITTED: [&str; 11] = [
        "method",
        "fights",
        "runs",
        "rolls",
        "rounds_sd",
        "rounds_p10",
        "rounds_p90",
        "left_a",
        "left_b",
        "first_wins",
        "quantity",
    ];
    let is_end = |name: &str| {
        ["_low", "_high"].iter().any(|end| name.strip_suffix(end).is_some_and(|stem| frame.has(stem)))
    };
    let says_something = |name: &str| match frame.extremes(name) {
        Some(_) if ["winner_left", "first_strike"].contains(&name) && frame.rows.len() > 1 => {
            frame.varies(name)
        }
        Some([lowest, highest]) => {
            lowest.1.value != 0.0 || highest.1.value != 0.0 || name.starts_with("win_")
        }
        None => !frame.is_numeric(name) && frame.varies(name),
    };
    let columns =
        frame.table.names().filter(|name| !keys.iter().any(|key| key == name) && !OMITTED.contains(name));
    let columns = columns.filter(|name| !is_end(name) && says_something(name) && !names.is_axis(name));
    columns.map(|name| (name.to_owned(), names.unit(name))).collect()
}

pub(super) fn figure(request: &Request) -> Result<Figure> {
    let (plot, names, frame) = (request.plot, &request.names, &request.frame);
    let down: Vec<String> = plot.facet.iter().chain(&plot.x).cloned().chain(request.unassigned()).collect();
    let asked: Vec<String> = plot.y.iter().chain(&plot.value).cloned().collect();
    let with_unit = |column: String| {
        let unit = request.unit(std::slice::from_ref(&column));
        (column, unit)
    };
    let (title, mut listing) = if plot.series.is_empty() || asked.len() > 1 {
        let keys: Vec<String> = down.into_iter().chain(plot.series.clone()).collect();
        let column = |name: &String| if frame.has(name) { name.clone() } else { format!("{name}_mean") };
        let measures = match &asked[..] {
            [] => telling(names, frame, &keys),
            _ => asked.iter().map(column).map(with_unit).collect(),
        };
        (
            if frame.has("character") { "Characters" } else { "Results" }.into(),
            flat(names, frame, &keys, &measures),
        )
    } else {
        let measure = with_unit(request.measures(&asked)?.remove(0));
        (names.column(&measure.0), crossed(names, frame, &down, &plot.series, &measure))
    };
    if plot.bands == Some(false) {
        for entry in listing.rows.iter_mut().flatten().filter(|entry| entry.number.is_some()) {
            entry.text.truncate(entry.text.find("\u{a0}±").unwrap_or(entry.text.len()));
        }
    }
    Ok(request.figure(&format!("{title}-table"), title, Vec::new(), Chart::Table(listing)))
}
