//! An axis over the rows of a sheet, with the columns that it carries into the results.

use quintain_lang::{Diagnostic, Span};
use quintain_results::{Type, Value};

use crate::cast::selection::{Condition, require_column};
use crate::cast::{Cast, Member, Roster};
use crate::input::files::name_beside;
use crate::input::sheet::heading_key;
use crate::input::text::{fold, quoted};
use crate::input::toml::Node;

pub(crate) const KEYS: [&str; 3] = ["sheet", "where", "carry"];

/// The characters or the items that a selection names.
pub(crate) struct Rows<'a> {
    pub members: Vec<&'a Member>,
    pub columns: SheetColumns,
}

/// The columns of a sheet that an axis has a use for.
#[derive(Clone, Default)]
pub(crate) struct SheetColumns {
    pub carried: Vec<Carried>,
    /// Those carried, and those that `where` reads.
    pub consulted: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Carried {
    /// Of the results' column.
    pub name: String,
    pub heading: String,
    pub at: Span,
    pub holds: Type,
    is_of_items: bool,
}

/// Whether it is a sheet's file name, or a table with a `sheet`.
pub(crate) fn is_written(node: &Node) -> bool {
    let is_sheet = |text: &str| {
        [".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json"]
            .iter()
            .any(|ending| text.to_lowercase().ends_with(ending))
    };
    node.as_str().is_some_and(is_sheet) || node.get("sheet").is_some_and(|sheet| sheet.as_str().is_some())
}

impl<'a> Rows<'a> {
    pub(crate) fn read(node: &Node, is_of_items: bool, cast: &'a Cast) -> Result<Self, Diagnostic> {
        if node.is_table() {
            node.only_keys(&KEYS)?;
        }
        let sheet = node.get("sheet").unwrap_or(node);
        let (written, what) = (sheet.text()?, if is_of_items { "item" } else { "character" });
        let file = name_beside("", &written);
        let is_meant = |member: &&Member| {
            !member.is_total() && (fold(&written) == "all" || member.sheet.as_ref() == Some(&file))
        };
        let all: Vec<&Member> = roster(cast, is_of_items).iter().filter(is_meant).collect();
        if all.is_empty() {
            return Err(Diagnostic::error(format!("no {what} comes from {}", quoted(&written)))
                .at(&sheet.at)
                .help(format!("list {written:?} as `{what}s` under [sheets]")));
        }
        let (mut members, mut columns) = (all.clone(), SheetColumns::default());
        if let Some(written) = node.get("where") {
            let condition = Condition::read(written, &all)?;
            members = condition.filter(members)?;
            columns.consulted = condition.columns();
            if members.is_empty() {
                let fault = Diagnostic::error("no row of the sheet meets this condition").at(&written.at);
                return Err(fault.help("check it against the sheet's cells"));
            }
        }
        for written in node.get("carry").map_or(&[][..], Node::list) {
            let heading = written.text()?.trim_start_matches('#').trim().to_string();
            require_column(&heading, &written.at, &all)?;
            let amounts: Option<Vec<f64>> = members
                .iter()
                .filter_map(|member| member.column(&heading))
                .map(|cell| cell.amount())
                .collect();
            let holds = match amounts {
                Some(amounts) if amounts.iter().all(|amount| amount.fract() == 0.0) => Type::Int,
                Some(_) => Type::Real,
                None => Type::Text,
            };
            columns.consulted.push(heading_key(&heading));
            columns.carried.push(Carried {
                name: heading_key(&heading),
                heading,
                at: written.at.clone(),
                holds,
                is_of_items,
            });
        }
        Ok(Self { members, columns })
    }
}

impl Carried {
    /// What it holds for the character or the item of this name.
    pub(crate) fn value(&self, name: &str, cast: &Cast) -> Value {
        let roster = roster(cast, self.is_of_items);
        let cell = roster.find(name).and_then(|member| roster[member].column(&self.heading));
        cell.map_or(Value::Null, |cell| match self.holds {
            Type::Text => cell.cell_text().as_ref().into(),
            _ => cell.amount().into(),
        })
    }
}

fn roster(cast: &Cast, is_of_items: bool) -> &Roster {
    if is_of_items { &cast.items } else { &cast.characters }
}
