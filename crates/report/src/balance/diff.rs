//! What moved between two runs, the clearest moves first.

use quintain_results::{Estimate, Value, format};

use super::{MOST_BARS, Sweep, bars, whiskers};
use crate::choose::listing::MAX_LISTED;
use crate::content::Content;
use crate::figure::{Entry, Figure, Listing, Scale};
use crate::frame::{Frame, axes};
use crate::numbers::{Unit, lowered};

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let all = sweep.table("summary")?;
    let moved = all.keep("moved", &[true.into()]);
    let (count, compared) =
        (format::count(moved.rows.len() as u64), format::plural(all.rows.len() as u64, "figure"));
    content
        .key_numbers
        .extend([("Moved".into(), count.clone()), ("Compared".into(), format::count(all.rows.len() as u64))]);
    content.findings.push(match moved.rows.len() {
        0 => format!("Nothing moved by more than noise, of {compared} compared."),
        _ => format!("Of {compared} compared, {count} moved by more than noise."),
    });

    let keys = |row: usize| -> Vec<String> {
        let is_told = |key: &String| all.varies(key) && all.table.value(key, row) != Value::Null;
        axes(sweep.results).into_iter().filter(is_told).collect()
    };
    let place = |row: usize| {
        sweep.names.values(&Vec::from_iter(keys(row).iter().map(|key| all.table.value(key, row))))
    };
    let name = |row: usize| sweep.names.column(&all.text("figure", row));
    let unit = |row: usize| sweep.names.unit(&all.text("figure", row));
    let step = |row: usize| if unit(row) == Unit::Number { Unit::Number } else { Unit::Points };
    let end = |column: &str, row: usize| {
        all.number(column, row).map_or("undefined".into(), |value| unit(row).show(value))
    };
    let largest_first = |rows: &Frame| {
        let mut differences = rows.estimates("difference");
        differences.sort_by(|one, other| other.1.value.abs().total_cmp(&one.1.value.abs()));
        differences
    };
    // The summary's first figure is its main one, so the figures are told in the order stored.
    let by_figure = moved.groups(&["figure"]);
    for &(row, _) in by_figure
        .iter()
        .filter_map(|figure| largest_first(&figure.frame).first().copied())
        .take(3)
        .collect::<Vec<_>>()
        .iter()
    {
        let cell = sweep.names.cell_of(&keys(row), &all, row);
        let most = if cell.is_empty() { "" } else { " most" };
        content.findings.push(format!(
            "“{}” moved{most}{cell}{} from {} to {}.",
            name(row),
            if cell.is_empty() { "" } else { "," },
            end("old", row),
            end("new", row)
        ));
    }

    let first = by_figure.first().map_or(0, |figure| figure.frame.rows[0]);
    let drawn = all.keep("figure", &[all.table.value("figure", first)]);
    let bar = |(row, difference): (usize, Estimate)| {
        let is_noise = all.table.value("moved", row) != Value::Bool(true);
        let label = Some(place(row)).filter(|place| !place.is_empty()).unwrap_or_else(|| name(row));
        (
            label,
            difference,
            is_noise.then(|| format!("{} (within the noise)", step(row).show(difference.value))),
        )
    };
    let scale = Scale::new(
        if step(first) == Unit::Points { "New less old, in points" } else { "New less old" },
        step(first),
    );
    let chart = bars(
        scale,
        vec![(String::new(), largest_first(&drawn).into_iter().take(MOST_BARS).map(bar).collect())],
    );
    let cut =
        if drawn.rows.len() > MOST_BARS { format!(" Shows the {MOST_BARS} largest.") } else { String::new() };
    let subtitle = format!("{}{cut}", whiskers(&drawn, "difference")).trim().into();
    content.figures.push(Figure {
        subtitle,
        ..Figure::new("moved", format!("How “{}” moved", lowered(&name(first))), chart)
    });

    let entries = |&row: &usize| {
        let ends =
            ["old", "new"].map(|column| Entry { text: end(column, row), number: all.number(column, row) });
        let names = [place(row), name(row)].map(Entry::text);
        names
            .into_iter()
            .chain(ends)
            .chain([Entry::estimate(all.estimate("difference", row), step(row))])
            .collect()
    };
    let listing = Listing {
        header: ["Where", "Figure", "Old", "New", "Difference"].map(String::from).into(),
        rows: moved.rows.iter().take(MAX_LISTED).map(entries).collect(),
        note: format!(
            "Differences of shares are in points. Lists up to {MAX_LISTED}; summary.parquet has every figure."
        ),
    };
    content.tables.extend((!moved.rows.is_empty()).then(|| ("What moved".into(), listing)));
    Some(())
}
