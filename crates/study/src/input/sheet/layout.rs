//! Finds the table in a sheet: its headings, under any title, and which way round it lies.

use std::collections::HashSet;

use quintain_lang::{Diagnostic, Span};

use super::{Entry, Grid};
use crate::input::text::{fold, quoted};
use crate::limits;

const NAME_HEADINGS: [&str; 6] = ["name", "character", "item", "character_name", "item_name", "monster"];
const REMARK_HEADINGS: [&str; 7] =
    ["note", "notes", "comment", "comments", "description", "remark", "remarks"];

/// What a column holds.
#[derive(Clone)]
pub(super) enum Heading {
    Missing,
    Name,
    Remark,
    Stat(String, Span),
    /// `set ac`: a number that an item replaces.
    Set(String, Span),
}

/// A heading for each column, and the rows under them.
type Layout = (Vec<Heading>, Vec<Vec<Entry>>);

pub(super) fn is_name_heading(text: &str) -> bool {
    NAME_HEADINGS.contains(&key(text).as_str())
}

/// `None` if there is no table.
pub(super) fn find(grid: Grid) -> Result<Option<Layout>, Diagnostic> {
    let stats = built_in_stats();
    let is_stat = |entry: &Entry| stats.contains(&key(entry.at.text()));
    let is_name = |entry: &Entry| is_name_heading(entry.at.text());
    let mut rows = grid.rows;
    let is_heading = |row: &Vec<Entry>| row.len() > 1 && row.iter().any(is_name);
    // A line such as "Name: my campaign" may stand above the table, and is narrower than it.
    let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
    let top =
        (rows.iter().position(|row| is_heading(row) && (row.len() * 2 > widest || row.iter().any(is_stat))))
            .or_else(|| rows.iter().position(is_heading))
            .or_else(|| rows.iter().position(|row| row.len() > 1 && row.len() + 1 >= widest));
    let Some(top) = top else { return Ok(None) };
    rows.drain(..top);
    let stats_down_the_side = rows[1..].iter().filter(|row| is_stat(&row[0])).count();
    if !rows[0].iter().any(is_stat) && stats_down_the_side * 2 >= rows.len() {
        limits::within(rows.len(), limits::SHEET_COLUMNS, "stats in this sheet", &rows[0][0].at)?;
        rows = transpose(rows);
    }
    let top = rows.remove(0);
    let same = |row: &[Entry]| row.iter().map(|entry| key(entry.at.text())).collect::<Vec<_>>();
    rows.retain(|row| !row[0].at.text().starts_with("# ") && row[0].at.text() != "#");
    rows.retain(|row| !(row.iter().any(is_name) && same(row) == same(&top)));
    let Some(leftmost) = rows.iter().filter(|row| row.len() > 1).map(|row| row[0].column).min() else {
        return Ok(None);
    };
    let first_named = |name: &&str| top.iter().find(|entry| key(entry.at.text()) == *name);
    let name_column =
        NAME_HEADINGS.iter().find_map(first_named).map_or(leftmost.min(top[0].column), |e| e.column);
    Ok(Some((headings(&top, name_column)?, rows)))
}

fn headings(top: &[Entry], name_column: usize) -> Result<Vec<Heading>, Diagnostic> {
    let mut headings = vec![Heading::Missing; top.last().map_or(0, |last| last.column).max(name_column) + 1];
    let mut seen = HashSet::new();
    for Entry { column, at, .. } in top {
        let name = key(at.text());
        headings[*column] = if at.text().starts_with('#') || REMARK_HEADINGS.contains(&name.as_str()) {
            Heading::Remark
        } else if !seen.insert(name.clone()) {
            return Err(Diagnostic::error(format!("two columns are headed {}", quoted(&name)))
                .at(at)
                .help("remove one, or start its heading with `#` to leave it out"));
        } else if let Some(stat) = name.strip_prefix("set_").or(name.strip_prefix("set.")) {
            Heading::Set(stat.into(), at.clone())
        } else {
            Heading::Stat(name, at.clone())
        };
    }
    // Some programs number the rows in a first column with no heading.
    if name_column > 0 && matches!(headings[0], Heading::Missing) {
        headings[0] = Heading::Remark;
    }
    headings[name_column] = Heading::Name;
    Ok(headings)
}

/// `Hit Points` and `Load (kg):` as `hit_points` and `load`.
fn key(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().filter(|name| !name.is_empty()).unwrap_or(heading);
    fold(name.trim_matches(|c: char| c.is_whitespace() || ":*?\"".contains(c)))
}

fn transpose(rows: Vec<Vec<Entry>>) -> Vec<Vec<Entry>> {
    let mut columns = vec![Vec::new(); limits::SHEET_COLUMNS];
    for (place, row) in rows.into_iter().enumerate() {
        for entry in row {
            columns[entry.column].push(Entry { column: place, ..entry });
        }
    }
    columns.retain(|column| !column.is_empty());
    columns
}

fn built_in_stats() -> HashSet<String> {
    let modules = crate::rules::built_in_modules();
    modules.iter().flat_map(|module| module.stats()).map(|stat| stat.name.to_lowercase()).collect()
}
