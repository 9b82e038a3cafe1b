//! Lookup tables, from `tables.NAME` under `[sheets]`.

use quintain_lang::{Cell, Diagnostic, Label, Table};

use crate::input::files::{Files, name_beside};
use crate::input::sheet::{Request, Row, Sheet};
use crate::input::toml::{Data, Field, Node};

pub(crate) fn lookup_tables(document: &Node, files: &Files) -> Result<Vec<Table>, Diagnostic> {
    let Some(tables) = document.get("sheets").and_then(|sheets| sheets.get("tables")) else {
        return Ok(Vec::new());
    };
    let named =
        tables.entries().map_err(|fault| fault.help("name it, as in tables.results = \"results.csv\""));
    named?.iter().map(|table| read(table, files)).collect()
}

pub(super) fn content(node: &Node) -> Cell {
    let words = if node.origin.is_some() { Ok(node.cell_text().into()) } else { node.words() };
    let formula = match node.label().to_lowercase().as_str() {
        answer @ ("yes" | "no") => Node::new(Data::Bool(answer == "yes"), &node.at).formula(),
        _ => node.formula(),
    };
    Cell { words: words.map(|words| (words, node.at.clone())), formula }
}

fn read(Field { name, at, node: entry }: &Field, files: &Files) -> Result<Table, Diagnostic> {
    if entry.is_table() {
        entry.only_keys(&["file", "tab"])?;
    }
    let written = entry.get("file").unwrap_or(entry);
    let (file, tab) = (&name_beside("", &written.text()?), entry.get("tab"));
    let request = Request {
        file,
        at: &written.at,
        tab,
        what: name,
        headings: None,
        has_names: false,
        named: &[],
        is_stat: &|_| false,
    };
    let sheet = Sheet::read(&request, files)?;
    // A line of one cell is a note, unless that cell is the label of an empty row.
    let is_numbered =
        |row: &Row| row.cells[0].1.at.text().chars().next().is_some_and(|it| it.is_ascii_digit());
    let rows =
        sheet.rows.iter().filter(|row| row.cells.len() > 1 || (!row.cells.is_empty() && is_numbered(row)));
    let side = rows.clone().map(|row| row.cells[0].0).min().unwrap_or(0);
    let headed = sheet.headings.iter().enumerate().skip(side + 1);
    let (places, columns): (Vec<_>, Vec<_>) = headed
        .filter_map(|(place, at)| {
            at.as_ref().map(|at| (place, Label { text: at.text().into(), at: at.clone() }))
        })
        .unzip();
    let row = |row: &Row| {
        let stray = row.cells.iter().find(|(place, _)| *place != side && !places.contains(place));
        let (Some(label), None) = (row.get(side), stray) else {
            let error = Diagnostic::error("this cell lacks a label for its row or its column");
            let help = "label the rows in the first column, and the columns in the first row";
            return Err(error.at(&stray.unwrap_or(&row.cells[0]).1.at).help(help));
        };
        let cells = places.iter().map(|&place| row.get(place).map(content)).collect();
        Ok((Label { text: label.cell_text().into(), at: label.at.clone() }, cells))
    };
    let rows: Vec<_> = rows.map(row).collect::<Result<_, _>>()?;
    if rows.is_empty() || columns.is_empty() {
        let error = Diagnostic::error("this table has no cells").at(&written.at);
        return Err(error.help("it needs a row of headings, and under it rows that each start with a label"));
    }
    Ok(Table { name: name.clone(), at: at.clone(), columns, rows })
}
