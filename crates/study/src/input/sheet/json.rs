//! A JSON file as a table: a list of objects, or objects by name, with a column for each key.

use quintain_lang::{Diagnostic, Source, Span};
use serde_json::{Map, Value as Json};

use super::Request;
use super::grid::{Content, Grid, GridBuilder};
use super::layout::is_name_heading;
use crate::input::text::{fold, unknown};

type Object = Map<String, Json>;

pub(super) fn read(text: &str, name: &str, request: &Request) -> Result<Grid, Diagnostic> {
    let json: Json = serde_json::from_str(text).map_err(|error| malformed(&error, text, name))?;
    let records = records(table(&json, request)?);
    let mut cells = GridBuilder::new(request.at);
    let mut headings: Vec<String> = Vec::new();
    for (place, &(key, record)) in records.iter().enumerate() {
        let is_named = record.keys().any(|key| is_name_heading(key));
        let key = key.filter(|_| !is_named).map(Json::from);
        let own = record.iter().filter(|(key, _)| *key != "set").map(|(key, value)| (key.clone(), value));
        let set = record.get("set").and_then(Json::as_object).into_iter().flatten();
        let paths = request.named.iter().filter(|path| path.contains('.') && !record.contains_key(*path));
        let fields = (key.iter().map(|key| ("name".into(), key)).chain(own))
            .chain(set.map(|(stat, value)| (format!("set {stat}"), value)))
            .chain(paths.filter_map(|path| Some((path.clone(), at_path(record, path)?))));
        for (heading, value) in fields {
            let (text, content) = read_cell(&heading, value);
            let column = headings.iter().position(|known| *known == heading).unwrap_or(headings.len());
            if column == headings.len() {
                cells.add(
                    0,
                    column,
                    if heading.trim().is_empty() { "#" } else { &heading },
                    Content::Text,
                )?;
                headings.push(heading);
            }
            cells.add(place + 1, column, &text, content)?;
        }
    }
    Ok(Grid {
        is_headed: true,
        may_group_with_points: false,
        ..cells.finish(&format!("{name} (as a table)"))
    })
}

/// The records may lie under one key of the file's object, beside a title or a count.
fn table<'a>(json: &'a Json, request: &Request) -> Result<&'a Json, Diagnostic> {
    let Some(object) = json.as_object() else { return Ok(json) };
    let under =
        |wanted: &str| object.iter().find(|(key, _)| fold(key) == fold(wanted)).map(|(_, table)| table);
    if let Some(tab) = request.tab {
        let wanted = tab.text()?;
        return under(&wanted)
            .ok_or_else(|| unknown("key", &wanted, &tab.at, object.keys().map(String::as_str)));
    }
    let holds_records = |value: &Json| match value {
        Json::Array(items) => items.first().is_some_and(Json::is_object),
        Json::Object(fields) => !fields.is_empty() && fields.values().all(Json::is_object),
        _ => false,
    };
    let tables: Vec<_> = object.iter().filter(|(_, value)| holds_records(value)).collect();
    match (under(request.what), &tables[..]) {
        (Some(table), _) | (None, &[(_, table)]) => Ok(table),
        (None, [(first, Json::Array(_)), ..]) => {
            let help = format!("choose one, as in {{ file = {:?}, tab = {first:?} }}", request.at.text());
            Err(Diagnostic::error("this file holds more than one list").at(request.at).help(help))
        }
        _ => Ok(json),
    }
}

/// Each with the key that it stands under, if any.
fn records(table: &Json) -> Vec<(Option<&str>, &Object)> {
    let listed = table.as_array().into_iter().flatten().map(|record| (None, record));
    let named = table.as_object().into_iter().flatten().map(|(key, record)| (Some(key.as_str()), record));
    listed.chain(named).filter_map(|(key, record)| Some((key, record.as_object()?))).collect()
}

/// `actions.1.damage` is the `damage` of the first of the `actions`, and `actions.*.damage` of the first that has any.
fn at_path<'a>(record: &'a Object, path: &str) -> Option<&'a Json> {
    fn follow<'a>(json: &'a Json, steps: &[&str]) -> Option<&'a Json> {
        match (steps, json) {
            ([], _) => Some(json),
            (["*", rest @ ..], Json::Array(items)) => items.iter().find_map(|item| follow(item, rest)),
            ([place, rest @ ..], Json::Array(items)) => {
                follow(items.get(place.parse::<usize>().ok()?.checked_sub(1)?)?, rest)
            }
            ([key, rest @ ..], _) => follow(json.get(key)?, rest),
        }
    }
    let steps: Vec<&str> = path.split('.').collect();
    follow(record.get(steps[0])?, &steps[1..])
}

fn read_cell(heading: &str, value: &Json) -> (String, Content) {
    let joined =
        |items: &[Json]| items.iter().map(|item| read_cell(heading, item).0).collect::<Vec<_>>().join(", ");
    match value {
        Json::Null => (String::new(), Content::Text),
        Json::String(text) => (text.clone(), Content::Text),
        Json::Bool(truth) => (truth.to_string(), Content::Text),
        Json::Number(number) => (number.to_string(), number.as_f64().map_or(Content::Text, Content::Number)),
        Json::Array(items) if items.iter().all(Json::is_string) => (joined(items), Content::Text),
        Json::Array(items) if items.iter().all(Json::is_number) => {
            (format!("[{}]", joined(items)), Content::Text)
        }
        _ => {
            let help =
                format!("name the part to read under `columns`, such as \"{heading}{}\"", first_path(value));
            ("{…}".into(), Content::Unreadable("this holds several values", help))
        }
    }
}

fn first_path(value: &Json) -> String {
    let of_object = value.as_object().and_then(|object| {
        let (key, inner) = object.iter().find(|(_, inner)| inner.is_number()).or(object.iter().next())?;
        Some(format!(".{key}{}", first_path(inner)))
    });
    of_object.or_else(|| Some(format!(".1{}", first_path(value.get(0)?)))).unwrap_or_default()
}

fn malformed(error: &serde_json::Error, text: &str, name: &str) -> Diagnostic {
    let before: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let start = text.floor_char_boundary(before + error.column().saturating_sub(1));
    let cause = error.to_string();
    Diagnostic::error(format!("this is not JSON: {}", cause.split(" at line").next().unwrap_or_default()))
        .at(&Span { source: Source::new(name, text), range: start..text.ceil_char_boundary(start + 1) })
        .help("a sheet in JSON is a list of objects, as in [{\"name\": \"orc\", \"ac\": 13}]")
}
