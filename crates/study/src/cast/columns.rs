//! Which column of a sheet gives which stat: as `columns` says, or else by its heading.

use std::collections::HashMap;

use quintain_lang::{Diagnostic, Span};

use crate::input::sheet::{Row, Sheet, heading_key};
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::{Data, Field, Node};
use crate::limits;

const REMARK_HEADINGS: [&str; 7] =
    ["note", "notes", "comment", "comments", "description", "remark", "remarks"];

pub(super) struct Columns {
    /// Whether the scenario has chosen among them, so that the others may go unread.
    pub is_chosen: bool,
    name: Vec<Piece>,
    columns: Vec<Column>,
    is_headed: Vec<bool>,
}

struct Column {
    /// With `set.` before a number that an item replaces.
    stat: String,
    /// Its heading, or its key under `columns`.
    at: Span,
    pieces: Vec<Piece>,
    role: Role,
}

#[derive(Clone)]
enum Piece {
    Cell(usize),
    Text(String),
}

enum Role {
    Mapped,
    Headed,
    /// Headed like this other column.
    Doubled(Span),
    /// Never a stat, though `where` and `carry` can read it.
    Remark,
}

impl Columns {
    pub(super) fn headings_named(entry: &Node) -> Vec<String> {
        let mapped = entry.get("columns").map(Node::dotted_fields).unwrap_or_default();
        let texts = mapped.iter().filter_map(|field| field.node.as_str());
        texts.flat_map(template).filter(|(_, is_heading)| *is_heading).map(|(text, _)| text.into()).collect()
    }

    pub(super) fn read(entry: &Node, sheet: &Sheet) -> Result<Self, Diagnostic> {
        let mapping = entry.get("columns");
        mapping.map(Node::entries).transpose()?;
        let (mut name, mut columns) = (vec![Piece::Cell(sheet.name_column)], Vec::new());
        for Field { name: stat, at, node } in mapping.map(Node::dotted_fields).unwrap_or_default() {
            limits::within(columns.len(), limits::SHEET_COLUMNS, "columns", &at)?;
            let pieces = pieces(&node, sheet)?;
            match stat.as_str() {
                "name" => name = pieces,
                _ => columns.push(Column { stat: stat_of(&stat), at, pieces, role: Role::Mapped }),
            }
        }
        let mapped = columns.len();
        let is_in = |pieces: &[Piece], place| {
            pieces.iter().any(|piece| matches!(piece, Piece::Cell(cell) if *cell == place))
        };
        let mut first_headed: HashMap<String, usize> = HashMap::new();
        for (place, at) in
            sheet.headings.iter().enumerate().filter_map(|(place, at)| Some((place, at.clone()?)))
        {
            let stat = stat_of(at.text().trim_start_matches('#'));
            let is_taken =
                columns[..mapped].iter().any(|other| is_in(&other.pieces, place) || other.stat == stat);
            let is_remark =
                at.text().starts_with('#') || REMARK_HEADINGS.contains(&stat.as_str()) || stat == "set";
            if is_taken || is_remark || is_in(&name, place) {
                columns.push(Column { stat, at, pieces: vec![Piece::Cell(place)], role: Role::Remark });
            } else if let Some(&first) = first_headed.get(&stat) {
                columns[first].pieces.push(Piece::Cell(place));
                columns[first].role = Role::Doubled(at);
            } else {
                first_headed.insert(stat.clone(), columns.len());
                columns.push(Column { stat, at, pieces: vec![Piece::Cell(place)], role: Role::Headed });
            }
        }
        let mut is_headed: Vec<bool> = sheet.headings.iter().map(Option::is_some).collect();
        // Some programs number the rows in a first column with no heading.
        is_headed[0] = true;
        is_headed[sheet.name_column] = true;
        Ok(Self { is_chosen: mapping.or(entry.get("headings")).is_some(), name, columns, is_headed })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.columns
            .iter()
            .filter(|column| !matches!(column.role, Role::Remark))
            .map(|column| column.stat.as_str())
    }

    pub(super) fn name(&self, row: &Row) -> Option<(String, Span)> {
        joined(&self.name, row).map(|name| (name.cell_text().into(), name.at))
    }

    /// A row's stats, and its remarks.
    pub(super) fn fields(&self, row: &Row) -> (Vec<Field>, Vec<Field>) {
        let (mut fields, mut set, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        for column in &self.columns {
            let Some(node) = column.cell(row) else { continue };
            let (list, name) = match (&column.role, column.stat.strip_prefix("set.")) {
                (Role::Remark, _) => (&mut remarks, column.stat.as_str()),
                (_, Some(stat)) => (&mut set, stat),
                (_, None) => (&mut fields, column.stat.as_str()),
            };
            list.push(Field { name: name.into(), at: column.at.clone(), node });
        }
        if let Some(at) = set.first().map(|first| first.at.clone()) {
            fields.push(Field { name: "set".into(), node: Node::of_fields(set, &at), at });
        }
        (fields, remarks)
    }

    /// A row's first cell under no heading.
    pub(super) fn unheaded<'a>(&self, row: &'a Row) -> Option<&'a Node> {
        row.cells.iter().find(|(column, _)| self.is_headed.get(*column) != Some(&true)).map(|(_, cell)| cell)
    }

    /// Those that some row gives, each with its first cell: the ones that `columns` names, and the ones that must be read for want of it.
    pub(super) fn stats(&self, sheet: &Sheet) -> (Vec<Field>, Vec<Field>) {
        let (mut mapped, mut headed) = (Vec::new(), Vec::new());
        for column in &self.columns {
            let Some(node) = sheet.rows.iter().find_map(|row| column.cell(row)) else { continue };
            let (name, at) = (column.stat.trim_start_matches("set.").to_string(), column.at.clone());
            match column.role {
                Role::Mapped => mapped.push(Field { name, at, node }),
                Role::Headed | Role::Doubled(_) if !self.is_chosen => headed.push(Field { name, at, node }),
                _ => {}
            }
        }
        (mapped, headed)
    }
}

impl Column {
    fn cell(&self, row: &Row) -> Option<Node> {
        let Role::Doubled(other) = &self.role else { return joined(&self.pieces, row) };
        let cell = self.pieces.iter().find_map(|piece| joined(std::slice::from_ref(piece), row))?;
        let fault = Diagnostic::error(format!("two columns are headed {}", quoted(&self.stat)))
            .at(other)
            .also(&self.at, "and here")
            .help(format!(
                "choose one under [sheets], as in columns = {{ {} = {:?} }}, or by its number",
                self.stat,
                self.at.text()
            ));
        Some(cell.unreadable(fault))
    }
}

/// `Set AC` as `set.ac`, and `Hit Points` as `hit_points`.
fn stat_of(heading: &str) -> String {
    let key = heading_key(heading);
    key.strip_prefix("set_").map_or(key.clone(), |stat| format!("set.{stat}"))
}

/// The parts of `{Dice}d{Sides}`, each with whether it is a heading. A text with no braces is one heading.
fn template(text: &str) -> Vec<(&str, bool)> {
    let is_plain = !text.contains('{');
    let parts = text.split(['{', '}']).enumerate().map(|(place, part)| (part, is_plain || place % 2 == 1));
    parts.filter(|(part, _)| !part.is_empty()).collect()
}

fn pieces(written: &Node, sheet: &Sheet) -> Result<Vec<Piece>, Diagnostic> {
    if let Data::Int(_) = written.data {
        let number = written.whole("a column's number", 1..=sheet.headings.len() as u64)?;
        return Ok(vec![Piece::Cell(number as usize - 1)]);
    }
    let headings =
        || sheet.headings.iter().enumerate().filter_map(|(place, at)| Some((place, at.as_ref()?.text())));
    let find = |wanted: &str| {
        let spellings: [&dyn Fn(&str) -> String; 3] =
            [&str::to_string, &fold, &|text| heading_key(text.trim_start_matches('#'))];
        let alike = spellings
            .map(|spelt| headings().filter(|(_, text)| spelt(text) == spelt(wanted)).collect::<Vec<_>>());
        match alike.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            Some([(place, _)]) => Ok(Piece::Cell(*place)),
            Some([(first, _), (second, _), ..]) => {
                Err(Diagnostic::error(format!("two columns are headed {}", quoted(wanted)))
                    .at(&written.at)
                    .help(format!(
                        "give the number of the one you mean, without quotes: {} or {}",
                        first + 1,
                        second + 1
                    )))
            }
            _ => Err(unknown("heading", wanted, &written.at, headings().map(|(_, text)| text))),
        }
    };
    let piece =
        |(text, is_heading): (&str, bool)| if is_heading { find(text) } else { Ok(Piece::Text(text.into())) };
    template(&written.text()?).into_iter().map(piece).collect()
}

/// `None` if a cell that it needs is empty.
fn joined(pieces: &[Piece], row: &Row) -> Option<Node> {
    let (mut text, mut first) = (String::new(), None);
    for piece in pieces {
        match piece {
            Piece::Text(literal) => text.push_str(literal),
            Piece::Cell(column) => {
                let cell = row.get(*column)?;
                if pieces.len() == 1 || cell.fault().is_some() {
                    return Some(cell.clone());
                }
                text.push_str(&cell.label());
                first = first.or(Some(&cell.at));
            }
        }
    }
    Some(Node::of_cell(&text, first?))
}
