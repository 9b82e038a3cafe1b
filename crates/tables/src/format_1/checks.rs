//! Format 1 kept a check's cases and working only as printed text. This reads them back into columns.

use quintain_results::{ColumnSpec, Table, Type, Value};

pub(super) fn is_figures(table: &Table) -> bool {
    table.names().take(3).eq(["kind", "number", "case"]) && table.column("method").is_none()
}

/// The columns that `check_figures` has gained since.
pub(super) fn more_columns(table: &Table) -> Table {
    let text = |column: &str, row: usize| table.value(column, row).to_string();
    let cases: Vec<_> = (0..table.rows()).map(|row| settings(&text("case", row))).collect();
    let mut keys: Vec<(&str, Type)> = Vec::new();
    for (key, value) in cases.iter().flatten() {
        let holds = match value {
            Value::Bool(_) => Type::Bool,
            Value::Real(_) => Type::Real,
            _ => Type::Text,
        };
        match keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, known)) if *known != holds => *known = Type::Text,
            Some(_) => {}
            None => keys.push((key, holds)),
        }
    }
    let working = ["form", "first", "second"].map(|name| ColumnSpec::note(name, Type::Text));
    let of_case = keys.iter().map(|&(key, holds)| ColumnSpec::note(format!("case.{key}"), holds).about(key));
    let mut more = Table::new(working.into_iter().chain(of_case));
    for (_, rows) in table.groups(&["kind", "number", "case"]) {
        let is_read = |name: &str| {
            rows.iter().any(|&row| text("figure", row) == name && !text("column", row).is_empty())
        };
        for &row in &rows {
            let written = text("figure", row);
            let working = form(&written, table.number("bound", row).is_some(), &is_read);
            let value =
                |key: &str| cases[row].iter().find(|(known, _)| known == key).map(|(_, value)| value.clone());
            more.push_row(working.into_iter().chain(keys.iter().map(|(key, _)| value(key).into())));
        }
    }
    more
}

/// `level = 5, weapon = 2d8`.
fn settings(case: &str) -> Vec<(String, Value)> {
    let mut settings: Vec<(String, String)> = Vec::new();
    for part in case.split(", ") {
        match (part.split_once(" = "), settings.last_mut()) {
            (Some((column, value)), _) => settings.push((column.into(), value.into())),
            (None, Some((_, value))) => *value += &format!(", {part}"),
            (None, None) => {}
        }
    }
    let typed = |value: String| match (value.parse(), value.parse()) {
        (Ok(truth), _) => Value::Bool(truth),
        (_, Ok(number)) if f64::is_finite(number) => Value::Real(number),
        _ => value.into(),
    };
    settings.into_iter().map(|(column, value)| (column, typed(value))).collect()
}

/// `is_read` says whether a name is one that is read from a table.
fn form(written: &str, is_bounded: bool, is_read: &dyn Fn(&str) -> bool) -> [Value; 3] {
    let size = written.strip_prefix("abs(").and_then(|inner| inner.strip_suffix(')')).unwrap_or_default();
    for (form, text, sign) in
        [("ratio", written, " / "), ("difference", written, " - "), ("gap", size, " - ")]
    {
        if let Some((first, second)) =
            text.split_once(sign).filter(|(first, second)| is_read(first) && is_read(second))
        {
            return [form, first, second].map(Value::from);
        }
    }
    let words = written.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    let form = match is_read(written) {
        true => "read",
        false if is_bounded && words.filter(|word| is_read(word)).count() > 1 => "formula",
        false => "step",
    };
    [form.into(), Value::Null, Value::Null]
}
