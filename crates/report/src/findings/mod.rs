//! Key numbers and plain sentences, worked out from the tables.

mod choice;
mod fight;
mod party;
mod roll;
mod sweep;
mod timeline;
mod trend;

use quintain_results::{Kind, Results, Role};

use crate::content::Content;
use crate::frame::Frame;
use crate::names::Names;
pub(crate) use sweep::Subject;

/// Of a scenario's plotted columns, of its own metrics, and of its records.
const MOST_TOLD: usize = 4;
/// As many as stand across the sheet.
const MOST_KEY_NUMBERS: usize = 4;

pub(crate) fn add_to(content: &mut Content, results: &Results) {
    let Some(summary) = Frame::of(results, "summary") else { return };
    let cells = summary.cells(results);
    match results.about.kind {
        Kind::Roll => roll::add_to(content, results, &cells),
        Kind::Fight => fight::add_to(content, results, &cells),
        Kind::Timeline => timeline::add_to(content, results, &summary, &cells),
        _ => return,
    }
    let claimed = claimed(results, &cells);
    if claimed.len() > 1 && cells.rows.len() > MOST_KEY_NUMBERS {
        content.key_numbers = claimed;
    }
}

/// The cells that the scenario's claims rest on, which answer its question better than the extremes do.
fn claimed(results: &Results, cells: &Frame) -> Vec<(String, String)> {
    const MOST_SEARCHED: usize = 16;
    let Some(figures) = Frame::of(results, "check_figures") else { return Vec::new() };
    let names = Names::of(results);
    let mut numbers = Vec::new();
    for &row in figures.rows.iter().take(MOST_SEARCHED) {
        let (column, value) = (figures.text("column", row), figures.number("value", row));
        let sources = cells.filter(|cell| value.is_some() && cells.number(&column, cell) == value);
        let [source] = sources.estimates(&column)[..] else { continue };
        let subject = Subject::new(results, cells, &column, String::new());
        let number = subject.key_cell(&(names.column(&column) + &timeline::when(results, &column)), source);
        numbers.extend(Some(number).filter(|number| !numbers.contains(number)));
    }
    numbers.truncate(MOST_KEY_NUMBERS);
    numbers
}

/// The summary's columns that the scenario's own plots draw, which show what its author cares about.
fn plotted(results: &Results, cells: &Frame) -> Vec<String> {
    let is_found = |column: &String| {
        cells.is_numeric(column)
            && cells.table.spec(column).is_some_and(|spec| !matches!(spec.role, Role::Axis | Role::Note))
    };
    let mut columns: Vec<String> = Vec::new();
    for name in results.about.plots.iter().flat_map(|plot| plot.y.iter().chain(&plot.value)) {
        let column = cells.column_for(name).filter(is_found);
        columns.extend(column.filter(|column| !columns.contains(column)));
    }
    // A metric that luck has no part in, such as a challenge rating, only labels the others.
    columns.sort_by_cached_key(|column| cells.estimates(column).iter().all(|(_, found)| found.is_exact()));
    columns.truncate(MOST_TOLD);
    columns
}

/// What a sweep does to `columns`: to the first at length, and to the others in a sentence each.
fn tell(content: &mut Content, results: &Results, cells: &Frame, columns: &[String]) {
    let names = Names::of(results);
    for (place, column) in columns.iter().enumerate() {
        let subject = Subject::new(results, cells, column, names.subject(column));
        if place > 0 {
            key_numbers(content, results, cells, &[column]);
            content.findings.extend(subject.range());
            continue;
        }
        content.key_numbers.extend(subject.key_cells(&names.column(column)));
        content.findings.extend(subject.in_full());
        if column == "win_a" {
            content.findings.extend(subject.crossings(0.5).map(|passes| format!("The win rate {passes}.")));
        }
    }
}

/// Adds a key number for each column that has one.
fn key_numbers(content: &mut Content, results: &Results, cells: &Frame, columns: &[&str]) {
    let names = Names::of(results);
    let number = |column: &&str| {
        Some((names.column(column), Subject::new(results, cells, column, String::new()).key_number()?))
    };
    content.key_numbers.extend(columns.iter().filter_map(number));
}

/// Adds a column's value, or its range over the sweep.
fn mention(content: &mut Content, results: &Results, cells: &Frame, column: &str) {
    content.findings.extend(Subject::new(results, cells, column, Names::of(results).subject(column)).range());
}
