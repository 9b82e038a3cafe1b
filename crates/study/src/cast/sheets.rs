//! Reads one entry of `[sheets]`: a character or an item from each row.

use std::collections::HashMap;

use quintain_lang::Diagnostic;

use super::Member;
use super::columns::Columns;
use super::levels::{LevelRow, Levels, ends};
use super::selection::Condition;
use crate::input::files::{Files, name_beside};
use crate::input::sheet::{Request, Row, Sheet, heading_key};
use crate::input::text::{quoted, unknown};
use crate::input::toml::{Field, Node};
use crate::rules::built_in_modules;

/// The keys of `[sheets]`.
pub(crate) const KEYS: [&str; 4] = ["characters", "items", "rows", "tables"];
/// The keys of an entry written as a table.
pub(crate) const ENTRY_KEYS: [&str; 6] = ["file", "tab", "columns", "headings", "where", "by"];

/// What lint needs to know of a sheet, to tell which of its columns nothing reads.
pub(crate) struct SheetUse {
    /// Its entry under `[sheets]`.
    pub entry: Node,
    /// The stats that `columns` names.
    pub mapped: Vec<Field>,
    /// The stats that are named by their headings. Without `columns`, something must read each.
    pub headed: Vec<Field>,
    /// The columns that `where` and `by` read.
    pub consulted: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// `what` is "characters" or "items".
pub(super) fn read(entry: &Node, what: &str, files: &Files) -> Result<(Vec<Member>, SheetUse), Diagnostic> {
    let (file, sheet) = open(entry, what, files)?;
    let columns = Columns::read(entry, &sheet)?;
    let level_key = entry.get("by").map(|by| level_key(by, &columns)).transpose()?;
    let (mut members, mut nameless): (Vec<Member>, Vec<&Row>) = Default::default();
    for row in &sheet.rows {
        let (fields, remarks) = columns.fields(row);
        // A table by level often names each class only once.
        let has_level = fields.iter().any(|field| Some(&field.name) == level_key.as_ref());
        let above = members.last().filter(|_| has_level).map(|above| (above.name.clone(), above.at.clone()));
        let Some((name, at)) = columns.name(row).or(above) else {
            nameless.extend((!fields.is_empty() && row.cells.len() > 1).then_some(row));
            continue;
        };
        let sheet = (!fields.is_empty()).then(|| file.clone());
        let fault = columns.unheaded(row).filter(|_| row.is_ragged).map(|stray| {
            Diagnostic::error(format!("{} is in a column with no heading", quoted(stray.at.text())))
                .at(&stray.at)
                .help("head the column with a stat or with `notes`, or put quotes round a cell that holds a comma")
        });
        let written = Node::of_fields(fields, &at);
        members.push(Member { name, at, written, sheet, remarks, levels: None, fault });
    }
    let mut consulted = Vec::from_iter(level_key.clone());
    if let Some(condition) = entry.get("where") {
        let condition = Condition::read(condition, &members.iter().collect::<Vec<_>>())?;
        consulted.extend(condition.columns());
        members = condition.filter(members)?;
    }
    let members = by_level(members, level_key.as_deref());
    consulted.extend(members.iter().find_map(|member| Some(member.levels.as_ref()?.key.clone())));

    let mut warnings = Vec::from_iter(nameless.first().map(|row| {
        let message = match nameless.len() {
            1 => "this row has no name, so it is left out".into(),
            rows => format!("{rows} rows have no name, so they are left out"),
        };
        Diagnostic::warning(message).at(&row.cells[0].1.at).help("name it, or start the row with `#`")
    }));
    let whole_rows = sheet.rows.iter().filter(|row| !row.is_ragged && row.cells.len() > 1);
    if let Some(stray) = whole_rows.filter(|_| !columns.is_chosen).find_map(|row| columns.unheaded(row)) {
        let warning = Diagnostic::warning("this column has no heading, so it is left out").at(&stray.at);
        warnings.push(warning.help("head it with a stat, or with `notes`"));
    }
    let (mapped, headed) = columns.stats(&sheet);
    Ok((members, SheetUse { entry: entry.clone(), mapped, headed, consulted, warnings }))
}

/// Gives the name of the file too.
pub(crate) fn open(entry: &Node, what: &str, files: &Files) -> Result<(String, Sheet), Diagnostic> {
    let written = if entry.is_table() {
        entry.only_keys(&ENTRY_KEYS)?;
        let help = "write it as { file = \"game.xlsx\", tab = \"Heroes\" }";
        entry.get("file").ok_or_else(|| Diagnostic::error("this names no `file`").at(&entry.at).help(help))?
    } else {
        entry
    };
    let file = name_beside("", &written.text()?);
    let modules = built_in_modules();
    let stats: Vec<String> =
        modules.iter().flat_map(|module| module.stats()).map(|stat| stat.name.to_lowercase()).collect();
    let request = Request {
        has_names: true,
        file: &file,
        at: &written.at,
        tab: entry.get("tab"),
        what,
        headings: entry.get("headings").map(Node::list),
        named: &Columns::headings_named(entry),
        is_stat: &|key| stats.iter().any(|stat| stat == key),
    };
    let sheet = Sheet::read(&request, files)?;
    Ok((file, sheet))
}

fn level_key(by: &Node, columns: &Columns) -> Result<String, Diagnostic> {
    let key = heading_key(&by.text()?);
    let found = columns.names().find(|name| heading_key(name) == key);
    found.map(String::from).ok_or_else(|| unknown("column", &by.label(), &by.at, columns.names()))
}

/// Joins the rows of one name. Unless the scenario says so, that takes several rows of different `level`.
fn by_level(members: Vec<Member>, chosen: Option<&str>) -> Vec<Member> {
    let key = chosen.unwrap_or("level");
    let level = |member: &Member| member.written.get(key).cloned();
    let mut levels_of: HashMap<String, Vec<String>> = HashMap::new();
    for member in &members {
        levels_of
            .entry(member.name.clone())
            .or_default()
            .extend(level(member).map(|level| level.label().into()));
    }
    levels_of.retain(|_, levels| {
        chosen.is_some() || levels.iter().any(|level| *level != levels[0] || ends(level).is_some())
    });
    let (mut joined, mut places): (Vec<Member>, HashMap<String, usize>) = Default::default();
    for mut member in members {
        let Some(level) = level(&member).filter(|_| levels_of.contains_key(&member.name)) else {
            joined.push(member);
            continue;
        };
        let row = LevelRow::new(key, level, &member.written, member.fault.take());
        let place = *places.entry(member.name.clone()).or_insert_with(|| {
            // Whom it is like must be known before its level is.
            member.written = Node::of_fields(Vec::from_iter(row.written.field("like").cloned()), &member.at);
            joined.push(member);
            joined.len() - 1
        });
        joined[place]
            .levels
            .get_or_insert_with(|| Levels { key: key.into(), rows: Vec::new() })
            .rows
            .push(row);
    }
    joined
}
