//! What tells the rows of a table apart.

use quintain_results::{Results, Table};

/// A row by its values in some columns, as in `level = 5, weapon = 2d8`.
pub(super) fn describe(table: &Table, keys: &[impl AsRef<str>], row: usize) -> String {
    let settings = keys.iter().map(AsRef::as_ref).map(|key| format!("{key} = {}", table.value(key, row)));
    settings.collect::<Vec<_>>().join(", ")
}

/// Besides the axes, the columns that tell apart the rows of a table.
pub(super) fn row_keys(table: &str) -> &'static [&'static str] {
    match table {
        "summary" => &["change", "step"],
        "distribution" => &["quantity", "value", "label"],
        "characters" => &["side", "character"],
        "rounds" => &["round"],
        "ratings" => &["entrant"],
        "matchups" => &["entrant", "opponent"],
        "cycles" => &["cycle"],
        "variation" => &["axis", "with"],
        _ => &[],
    }
}

/// The columns of one of a run's tables that say which row is which.
pub(super) fn keys<'a>(results: &Results, name: &str, table: &'a Table) -> Vec<&'a str> {
    let is_axis = |column: &str| results.about.axes.iter().any(|axis| axis.name == column);
    let is_metric = |column: &str| results.about.metrics.iter().any(|metric| metric == column);
    table
        .names()
        .filter(|column| is_axis(column) || row_keys(name).contains(column) && !is_metric(column))
        .collect()
}
