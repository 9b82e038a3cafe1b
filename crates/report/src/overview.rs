//! The tables that are read at a glance, as in a terminal: few columns, and one note for all the margins.

use quintain_results::format::{self, Unit};
use quintain_results::{ColumnSpec, Interval, Kind, Prominence, Results, Role, Table};

use crate::content::Content;
use crate::figure::{Entry, Listing};
use crate::frame::{Frame, thinned};
use crate::listings::{Lister, telling};
use crate::names::Names;

/// More rows than this are summed up instead of listed.
const MOST_ROWS: usize = 100;
/// Of a lone timeline.
const STEPS_SHOWN: usize = 11;

/// What the study found, in its most prominent columns; and then each encounter, if it is of one series.
pub fn overview(results: &Results) -> Vec<Listing> {
    let names = Names::of(results);
    let is_short = |table: &Frame| {
        results.about.kind == Kind::Fight && results.about.axes.is_empty() && table.rows.len() > 1
    };
    let encounters = Frame::of(results, "encounters").filter(is_short).map(|table| {
        let lister = Lister { margins: false, ..Lister::new(&names) };
        let keys = Vec::from_iter(table.table.keys().map(String::from));
        lister.flat(&table, &keys, &telling(&names, &table, Prominence::Notable))
    });
    main_listing(results).into_iter().chain(encounters).collect()
}

fn main_listing(results: &Results) -> Option<Listing> {
    let (about, names) = (&results.about, Names::of(results));
    if about.kind == Kind::Diff {
        let mut content = Content::default();
        crate::balance::add_to(&mut content, results);
        return content.tables.pop().map(|(_, moves)| moves);
    }
    let all = Frame::of(results, "ratings").or_else(|| Frame::of(results, "summary"))?;
    let frame = match all.cells(results) {
        cells if about.kind != Kind::Timeline || cells.rows.len() > 1 => cells,
        _ => Frame { rows: thinned(&all.rows, STEPS_SHOWN), ..all.clone() },
    };
    let mut columns = telling(&names, &frame, Prominence::Notable);
    // A scenario with metrics or plots has said what it is about, and the trimmings make way.
    if about.kind == Kind::Fight && !(about.metrics.is_empty() && about.plots.is_empty()) {
        let is_trimming = |spec: &ColumnSpec| {
            spec.prominence == Prominence::Notable && spec.interval != Some(Interval::Share)
        };
        let is_plotted = |name: &String| about.plots.iter().any(|plot| plot.y.contains(name));
        columns.retain(|(name, _)| is_plotted(name) || !frame.table.spec(name).is_some_and(is_trimming));
    }
    let keys: Vec<String> =
        all.table.keys().filter(|&key| key != "step" || all.varies(key)).map(String::from).collect();
    let lister = Lister { margins: false, ..Lister::new(&names) };
    let mut listing = match frame.rows.len() {
        ..=MOST_ROWS => lister.flat(&frame, &keys, &columns),
        _ => extremes(&lister, &frame, &columns),
    };
    listing.note.insert_str(0, &margin_note(&names, &frame, &columns));
    Some(listing)
}

/// Every row of any table, with each column that is defined somewhere.
pub fn whole_table(results: &Results, table: &Table) -> Listing {
    let (names, frame) = (Names::of(results), Frame { table, rows: (0..table.rows()).collect() });
    let is_defined =
        |key: &&str| frame.rows.iter().any(|&row| !frame.text(key, row).is_empty()) || table.rows() == 0;
    let keys: Vec<String> = table.keys().filter(is_defined).map(String::from).collect();
    let columns = telling(&names, &frame, Prominence::Stored);
    let lister = Lister { margins: false, most_rows: usize::MAX, ..Lister::new(&names) };
    Listing { note: margin_note(&names, &frame, &columns), ..lister.flat(&frame, &keys, &columns) }
}

/// Each column's lowest value, its median and its highest.
fn extremes(lister: &Lister, frame: &Frame, columns: &[(String, Unit)]) -> Listing {
    let line = |(column, unit): &(String, Unit)| {
        let mut ranked = frame.estimates(column);
        ranked.sort_by(|one, other| one.1.value.total_cmp(&other.1.value));
        let last = ranked.len().checked_sub(1)?;
        let three =
            Frame { table: frame.table, rows: [0, last / 2, last].map(|place| ranked[place].0).into() };
        Some(
            [Entry::text(lister.names.column(column))]
                .into_iter()
                .chain(lister.entries(&three, column, *unit))
                .collect(),
        )
    };
    let over = format!("Over {}", format::plural(frame.rows.len() as u64, "row"));
    Listing {
        keys: 1,
        header: [&over, "Lowest", "Median", "Highest"].map(String::from).into(),
        rows: columns.iter().filter_map(line).collect(),
        note: format!(
            " `--table {}` lists every row.",
            if frame.has("entrant") { "ratings" } else { "summary" }
        ),
    }
}

/// How far sampling may have put the leading figure out, or that it has not.
fn margin_note(names: &Names, frame: &Frame, columns: &[(String, Unit)]) -> String {
    let margin = |(column, unit): &(String, Unit)| {
        let spec = frame
            .table
            .spec(column)
            .filter(|spec| spec.role == Role::Figure && spec.interval != Some(Interval::Steps))?;
        let widest =
            frame.estimates(column).into_iter().map(|(_, found)| unit.margin(found)).fold(0.0, f64::max);
        let (name, points) =
            (names.column_of(frame.table, &spec.name), if *unit == Unit::Number { "" } else { " points" });
        let margin = format::significant(widest, 2);
        (widest > 0.0).then(|| format!("Sampled: “{name}” is good to ±{margin}{points} (95% interval)."))
    };
    if frame.has("method") && frame.rows.iter().all(|&row| frame.text("method", row) == "exact") {
        return "Exact: no sampling error.".into();
    }
    // A figure that is the same in every row is seldom the one that the reader came for.
    let varying = columns.iter().filter(|(column, _)| frame.varies(column));
    varying.chain(columns).find_map(margin).unwrap_or_default()
}
