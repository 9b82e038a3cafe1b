//! What the controls and the editor need to know: modules, sheets, and the mistakes in a file.

use std::path::Path;

use quintain_front::{check, has_extension, rules};
use quintain_study::{Options, SCHEMA, SheetPreview, preview_sheet, sheet_members, sheet_tabs};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::files::Files;
use crate::study::Job;
use crate::wire::Result;

const ROWS_SHOWN: usize = 6;

#[derive(Deserialize)]
pub(crate) struct Modules {
    files: Files,
}

impl Modules {
    /// A rule file with a mistake in it is left out.
    pub(crate) fn answer(self) -> Result<Json> {
        let world = self.files.world();
        let own = self.files.0.into_keys().filter(|name| has_extension(Path::new(name), "rules"));
        let names = own.chain(rules::list()?.into_iter().map(|entry| entry.name));
        let describe = |name: String| {
            let description = rules::describe(world.clone(), &name).ok()?;
            Some(rules::Description { name, ..description })
        };
        Ok(json!({ "modules": Vec::from_iter(names.filter_map(describe)), "schema": SCHEMA }))
    }
}

#[derive(Deserialize)]
pub(crate) struct Check {
    name: String,
    files: Files,
}

impl Check {
    pub(crate) fn answer(self) -> Json {
        json!(check::check(self.files.world(), Path::new(&self.name), &Options::default()).messages())
    }
}

#[derive(Deserialize)]
pub(crate) struct Peek {
    name: String,
    tab: Option<String>,
    files: Files,
}

impl Peek {
    /// With no tab asked for, it takes the first that holds a table.
    pub(crate) fn answer(self) -> Result<Json> {
        let (world, path) = (self.files.world(), Path::new(&self.name));
        let tabs = Some(sheet_tabs(world.clone(), path)?).filter(|tabs| tabs.len() > 1).unwrap_or_default();
        let preview = |tab: Option<&String>| preview_sheet(world.clone(), path, tab.map(String::as_str));
        let tab = self.tab.as_ref().or_else(|| tabs.iter().find(|tab| preview(Some(tab)).is_ok()));
        let SheetPreview { headings, stats, name_column, mut rows } = preview(tab)?;
        rows.truncate(ROWS_SHOWN);
        let headings =
            headings.into_iter().zip(stats).map(|(text, stat)| json!({ "text": text, "stat": stat }));
        let headings = Vec::from_iter(headings);
        Ok(json!({ "tabs": tabs, "tab": tab, "headings": headings, "nameColumn": name_column, "rows": rows }))
    }
}

pub(crate) fn sheets(job: &Job) -> Result<Json> {
    let members = sheet_members(job.files.world(), Path::new(&job.scenario))?;
    let (items, characters): (Vec<_>, Vec<_>) = members.into_iter().partition(|member| member.is_item);
    Ok(json!({ "characters": characters, "items": items }))
}
