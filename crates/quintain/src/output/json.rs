//! `--format json`.

use std::fmt::Write;

use quintain_results::{Table, Value};
use serde::Serialize;

/// JSON on one line, in which even the control characters that JSON allows are escaped.
pub(crate) fn line(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("our values have text keys");
    if !text.contains(quintain_text::is_unprintable) {
        return text;
    }
    text.chars().fold(String::new(), |mut escaped, c| {
        if quintain_text::is_unprintable(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
        escaped
    })
}

/// Prints an array with an item to a line.
pub(crate) fn print_array(items: impl IntoIterator<Item = impl Serialize>) -> quintain_runner::Result<()> {
    let mut array = Array::default();
    items.into_iter().try_for_each(|item| array.push(&item))?;
    array.close()
}

/// An array that is printed as it grows.
#[derive(Default)]
pub(super) struct Array {
    unprinted: String,
    is_open: bool,
}

impl Array {
    pub(super) fn push(&mut self, item: &impl Serialize) -> quintain_runner::Result<()> {
        self.unprinted += if std::mem::replace(&mut self.is_open, true) { ",\n" } else { "[\n" };
        self.unprinted += &line(item);
        super::print_if_long(&mut self.unprinted)
    }

    pub(super) fn close(self) -> quintain_runner::Result<()> {
        super::print(&(self.unprinted + if self.is_open { "\n]\n" } else { "[]\n" }))
    }
}

/// Each row of a table as an object.
pub(crate) fn rows(table: &Table) -> impl Iterator<Item = impl Serialize> {
    (0..table.rows()).map(move |row| Row { table, row })
}

struct Row<'a> {
    table: &'a Table,
    row: usize,
}

impl Serialize for Row<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.table.columns.iter().map(|(spec, column)| {
            let value = match column.get(self.row) {
                Value::Null => serde_json::Value::Null,
                Value::Bool(truth) => truth.into(),
                Value::Int(whole) => whole.into(),
                Value::Real(real) => real.into(),
                Value::Text(text) => (*text).into(),
            };
            (&spec.name, value)
        }))
    }
}
