//! What a sheet holds, for a front end to show before the scenario that reads it is whole.

use std::path::Path;
use std::sync::Arc;

use quintain_lang::{Diagnostic, Source, Span};
use quintain_world::World;
use serde::Serialize;

use crate::cast::{Cast, Roster, sheets};
use crate::input::files::Files;
use crate::input::sheet::{heading_key, shown_tabs};
use crate::input::toml::{Field, Node, parse_document};
use crate::limits;

/// A file's table, with every cell as text.
#[derive(Clone, Debug, Serialize)]
pub struct SheetPreview {
    /// Empty where a column has none.
    pub headings: Vec<String>,
    /// The stat that each heading names, unless `columns` says otherwise.
    pub stats: Vec<String>,
    pub name_column: usize,
    pub rows: Vec<Vec<String>>,
}

/// A character or an item that a sheet gives.
#[derive(Clone, Debug, Serialize)]
pub struct SheetMember {
    pub name: String,
    pub is_item: bool,
    /// Each with its text.
    pub stats: Vec<(String, String)>,
}

/// The tabs of a workbook. Any other file has none.
pub fn sheet_tabs(world: Arc<dyn World>, file: &Path) -> Result<Vec<String>, Diagnostic> {
    let files = Files::beside(world, file);
    let name = files.scenario();
    let bytes = files.bytes(&name, limits::WORKBOOK_BYTES, None)?;
    shown_tabs(&bytes, &name, &Span::whole(&Source::new("", name.clone())))
}

pub fn preview_sheet(
    world: Arc<dyn World>,
    file: &Path,
    tab: Option<&str>,
) -> Result<SheetPreview, Diagnostic> {
    let files = Files::beside(world, file);
    let name = files.scenario();
    let at = Span::whole(&Source::new("", name.clone()));
    let field = |key: &str, text| Field { name: key.into(), at: at.clone(), node: Node::of_text(text, &at) };
    let entry = [field("file", &name)].into_iter().chain(tab.map(|tab| field("tab", tab)));
    let (_, sheet) = sheets::open(&Node::of_fields(entry.collect(), &at), "characters", &files)?;
    let headings = || sheet.headings.iter().map(|at| at.as_ref().map_or("", Span::text));
    let columns = 0..sheet.headings.len();
    let text = |cell: Option<&Node>| cell.map_or(String::new(), |cell| cell.cell_text().into());
    Ok(SheetPreview {
        headings: headings().map(String::from).collect(),
        stats: headings().map(heading_key).collect(),
        name_column: sheet.name_column,
        rows: sheet
            .rows
            .iter()
            .map(|row| columns.clone().map(|column| text(row.get(column))).collect())
            .collect(),
    })
}

/// Those of a scenario's `[sheets]`, even if its rules or its study have mistakes.
pub fn sheet_members(world: Arc<dyn World>, scenario: &Path) -> Result<Vec<SheetMember>, Diagnostic> {
    let files = Files::beside(world, scenario);
    let cast = Cast::read(&parse_document(&files.text(&files.scenario(), None)?)?, &files)?;
    let members = |roster: &Roster, is_item| -> Vec<SheetMember> {
        let rows = roster.iter().filter(|member| member.sheet.is_some());
        rows.map(|member| {
            let stats = member.written.dotted_fields().into_iter();
            let stats = stats.map(|field| (field.name, field.node.cell_text().into())).collect();
            SheetMember { name: member.name.clone(), is_item, stats }
        })
        .collect()
    };
    Ok([members(&cast.characters, false), members(&cast.items, true)].concat())
}
