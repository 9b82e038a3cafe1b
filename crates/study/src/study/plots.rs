//! Reads `[[plot]]` and `[report]`, so that a slip in a figure is found before the run and not after.

use quintain_lang::Diagnostic;
use quintain_results::{About, ColumnSpec, Decimals, Look, Plot, PlotFault, Table, Tables};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::input::files::name_beside;
use crate::input::text::unknown;
use crate::input::toml::{Field, Node};
use crate::limits;
use crate::scenario::Scenario;

/// `tables` are all those that the study will have, with their axes.
pub(crate) fn read(scenario: &Scenario, tables: &Tables, about: &mut About) -> Result<(), Diagnostic> {
    let find_font = |table: &Node, font: &mut Option<String>| {
        if let (Some(node), Some(name)) = (table.get("font"), font) {
            *name = scenario.files.locate(&name_beside("", name), &node.at)?;
        }
        Ok::<_, Diagnostic>(())
    };
    if let Some(table) = scenario.document.get("report") {
        about.report = deserialize::<Look>(table)?;
        about.report.check().map_err(|fault| place(fault, table))?;
        check_decimals(&about.report.decimals, table, tables)?;
        find_font(table, &mut about.report.font)?;
    }
    let listed = scenario.document.get("plot").map_or(&[][..], Node::list);
    for table in listed {
        limits::within(listed.len(), limits::READINGS, "plots", &table.at)?;
        let mut plot = deserialize::<Plot>(table)?;
        plot.check(&about.report).map_err(|fault| place(fault, table))?;
        check_names(&plot, table, tables, about)?;
        check_decimals(&plot.decimals, table, tables)?;
        find_font(table, &mut plot.font)?;
        about.plots.push(plot);
    }
    Ok(())
}

/// The keys that a type takes.
pub(crate) fn keys_of<T: Default + Serialize>() -> Vec<String> {
    match serde_json::to_value(T::default()) {
        Ok(Json::Object(fields)) => fields.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}

/// Tries each key by itself first, since serde cannot say where a fault is.
fn deserialize<T: Default + Serialize + DeserializeOwned>(table: &Node) -> Result<T, Diagnostic> {
    table.only_keys(&keys_of::<T>().iter().map(String::as_str).collect::<Vec<_>>())?;
    let mut whole = serde_json::Map::new();
    for field in table.fields() {
        let alone =
            |value: &Json| serde_json::from_value::<T>(Json::from_iter([(&field.name, value.clone())]));
        let unquoted = Node::new(field.node.plain(), &field.node.at).to_json();
        let value = match alone(&field.node.to_json()) {
            Ok(_) => field.node.to_json(),
            Err(_) if alone(&unquoted).is_ok() => unquoted,
            Err(error) => return Err(unreadable(field, &error.to_string())),
        };
        whole.insert(field.name.clone(), value);
    }
    serde_json::from_value(whole.into()).map_err(|error| Diagnostic::error(error.to_string()).at(&table.at))
}

fn unreadable(Field { name, node, .. }: &Field, cause: &str) -> Diagnostic {
    match cause.strip_prefix("unknown variant").and_then(|rest| rest.rsplit_once("`, expected")) {
        Some((_, known)) => unknown(name, &node.label(), &node.at, known.split('`').skip(1).step_by(2)),
        None => Diagnostic::error(format!("`{name}` cannot be read: {cause}"))
            .at(&node.at)
            .help("docs/figures.md shows what each key takes"),
    }
}

fn check_names(plot: &Plot, written: &Node, tables: &Tables, about: &About) -> Result<(), Diagnostic> {
    let at = |key| written.get(key).map_or(&written.at, |node| &node.at);
    if let Some(from) = plot.from.as_ref().filter(|from| !tables.contains_key(*from)) {
        return Err(unknown("table", from, at("from"), tables.keys().map(String::as_str)));
    }
    let drawn = tables.iter().filter(|(name, _)| plot.from.as_ref().is_none_or(|from| from == *name));
    let mut known: Vec<&str> = about.axes.iter().map(|axis| axis.name.as_str()).collect();
    // `hp` stands for the `hp` of each character.
    let records = about
        .records
        .iter()
        .flat_map(|record| [record.as_str(), record.rsplit('.').next().unwrap_or(record)]);
    for name in records.chain(drawn.rev().flat_map(|(_, table)| table.names())) {
        if !known.contains(&name) {
            known.push(name);
        }
    }
    let is_summarised =
        |name: &str| tables.get("summary").is_some_and(|summary| summary.column(name).is_some());
    let is_known =
        |&(key, name): &(&str, &str)| known.contains(&name) || key == "sort" && is_summarised(name);
    match plot.names().into_iter().find(|named| !is_known(named)) {
        Some((key, name)) => {
            known.retain(|name| {
                !tables.values().filter_map(|table| table.spec(name)).any(ColumnSpec::is_bound)
            });
            Err(unknown("axis or column", name, at(key), known))
        }
        None => Ok(()),
    }
}

fn check_decimals(decimals: &Decimals, written: &Node, tables: &Tables) -> Result<(), Diagnostic> {
    let specs = || tables.values().flat_map(Table::specs).filter(|spec| !spec.is_bound());
    let is_known =
        |name: &str| specs().any(|spec| spec.name == name || spec.name.strip_suffix("_mean") == Some(name));
    match decimals.columns().find(|name| !is_known(name)).zip(written.get("decimals")) {
        Some((name, node)) => Err(unknown("column", name, &node.at, specs().map(|spec| spec.name.as_str()))),
        None => Ok(()),
    }
}

fn place(fault: PlotFault, table: &Node) -> Diagnostic {
    Diagnostic::error(fault.message)
        .at(table.get(fault.key).map_or(&table.at, |node| &node.at))
        .help(fault.help)
}
