//! `--format csv`.

use quintain_front::csv;
use quintain_results::Table;
use quintain_runner::Result;

pub(crate) fn print(table: &Table) -> Result<()> {
    print_header(table)?;
    print_rows(table, table)
}

pub(super) fn print_header(model: &Table) -> Result<()> {
    super::print(&csv::header(model))
}

pub(super) fn print_rows(model: &Table, rows: &Table) -> Result<()> {
    let mut text = String::new();
    for line in csv::lines(model, rows) {
        text += &line;
        super::print_if_long(&mut text)?;
    }
    super::print(&text)
}
