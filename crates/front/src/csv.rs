//! Tables as CSV, in which no cell is one that a spreadsheet would run.

use quintain_results::{Table, Value};

pub fn whole(table: &Table) -> String {
    [header(table)].into_iter().chain(lines(table, table)).collect()
}

pub fn header(model: &Table) -> String {
    line(model.names().map(text))
}

/// The rows under the model's columns, with blanks for those that they lack.
pub fn lines<'a>(model: &Table, rows: &'a Table) -> impl Iterator<Item = String> + use<'a> {
    let columns: Vec<_> = model.names().map(|name| rows.column(name)).collect();
    (0..rows.rows()).map(move |row| {
        line(columns.iter().map(|column| column.map(|column| cell(column.get(row))).unwrap_or_default()))
    })
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join(",") + "\n"
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(truth) => truth.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Text(words) => text(&words),
    }
}

/// An apostrophe keeps a formula as text. It also follows each semicolon, tab or line break that
/// leads into one, since some spreadsheets split cells there whatever the quotes say.
fn text(words: &str) -> String {
    let mut cell = String::new();
    for piece in words.split_inclusive([';', '\t', '\n']) {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            cell.push('\'');
        }
        cell += piece;
    }
    if cell.contains([',', ';', '"', '\n', '\t']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        assert_eq!(text("=1+1"), "'=1+1");
        assert_eq!(text(" @SUM(A1)"), "' @SUM(A1)");
        assert_eq!(text("axe;=1+1"), "\"axe;'=1+1\"");
        assert_eq!(text("2d8+1"), "2d8+1");
        assert_eq!(text("the \"axe\", large"), "\"the \"\"axe\"\", large\"");
        assert_eq!(cell(Value::Int(-3)), "-3");
        assert_eq!(cell(Value::Real(-0.5)), "-0.5");
    }
}
