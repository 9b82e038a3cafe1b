//! The JSON Schema of scenarios, kept in step with the reader by its tests.

/// For editors to complete and check scenario files with.
pub const SCHEMA: &str = include_str!("../scenario.schema.json");

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};

    use quintain_results::{Look, Plot};
    use serde_json::Value as Json;

    use super::SCHEMA;
    use crate::cast;
    use crate::cast::lineup;
    use crate::cast::sheets;
    use crate::input::toml::{SETTINGS, parse_document};
    use crate::read_text;
    use crate::study::plots::keys_of;
    use crate::sweep;
    use crate::sweep::keys;

    fn schema() -> Json {
        serde_json::from_str(SCHEMA).expect("the schema is JSON")
    }

    /// Checks the keywords that the schema uses, and fails on any other.
    fn fits(value: &Json, rule: &Json, root: &Json) -> bool {
        let is = |kind: &Json| match kind.as_str().expect("a type") {
            "integer" => value.is_i64(),
            "number" => value.is_number(),
            "string" => value.is_string(),
            "boolean" => value.is_boolean(),
            "array" => value.is_array(),
            _ => value.is_object(),
        };
        let list = |list: &Json| list.as_array().cloned().unwrap_or_else(|| vec![list.clone()]);
        let fields = || value.as_object().into_iter().flatten();
        let length = value.as_array().map(|items| items.len() as f64);
        let ordered =
            |low: Option<f64>, high: Option<f64>| low.zip(high).is_none_or(|(low, high)| low <= high);
        let Some(keywords) = rule.as_object() else { return *rule == true };
        keywords.iter().all(|(keyword, argument)| match keyword.as_str() {
            "$ref" => {
                fits(value, root.pointer(&argument.as_str().expect("a path")[1..]).expect("a rule"), root)
            }
            "anyOf" => list(argument).iter().any(|rule| fits(value, rule, root)),
            "type" => list(argument).iter().any(is),
            "enum" => list(argument).contains(value),
            "items" => value.as_array().into_iter().flatten().all(|item| fits(item, argument, root)),
            "properties" => {
                fields().all(|(key, field)| argument.get(key).is_none_or(|rule| fits(field, rule, root)))
            }
            "additionalProperties" => fields()
                .all(|(key, field)| rule["properties"].get(key).is_some() || fits(field, argument, root)),
            "required" => list(argument).iter().all(|key| fields().any(|(given, _)| key == given)),
            "minimum" => ordered(argument.as_f64(), value.as_f64()),
            "maximum" => ordered(value.as_f64(), argument.as_f64()),
            "minItems" => ordered(argument.as_f64(), length),
            "maxItems" => ordered(length, argument.as_f64()),
            "$schema" | "$defs" | "title" | "description" => true,
            other => panic!("this test does not know the keyword {other}"),
        })
    }

    fn scenarios_in(folder: &Path) -> Vec<PathBuf> {
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let found = paths.flat_map(|path| if path.is_dir() { scenarios_in(&path) } else { vec![path] });
        found.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect()
    }

    fn is_valid(path: &Path) -> bool {
        let document = read_text(std::sync::Arc::new(quintain_world::Disk), path)
            .and_then(|source| parse_document(&source))
            .expect("it is TOML");
        fits(&document.to_json(), &schema(), &schema())
    }

    #[test]
    fn the_schema_and_the_reader_know_the_same_keys() {
        let (plot, look) = (keys_of::<Plot>(), keys_of::<Look>());
        let tables: [(&str, Vec<&str>); 11] = [
            ("", [&SETTINGS[..], &keys::HEADINGS].concat()),
            ("/properties/roll", keys::ROLL.into()),
            ("/properties/fight", keys::FIGHT.into()),
            ("/properties/timeline", keys::TIMELINE.into()),
            ("/properties/sheets", sheets::KEYS.into()),
            ("/properties/report", look.iter().map(String::as_str).collect()),
            ("/$defs/plot", plot.iter().map(String::as_str).collect()),
            ("/$defs/tab", sheets::ENTRY_KEYS.into()),
            ("/$defs/squad", lineup::KEYS.into()),
            ("/$defs/range", sweep::Range::KEYS.into()),
            ("/$defs/character", cast::CHARACTER_KEYS.into()),
        ];
        let schema = schema();
        for (place, read) in tables {
            let listed =
                schema.pointer(&format!("{place}/properties")).and_then(Json::as_object).expect(place);
            assert_eq!(
                listed.keys().map(String::as_str).collect::<BTreeSet<_>>(),
                read.into_iter().collect()
            );
        }
    }

    #[test]
    fn the_shipped_scenarios_fit_the_schema_and_a_misspelt_key_does_not() {
        let shipped = scenarios_in(Path::new("../../scenarios"));
        assert!(!shipped.is_empty());
        shipped.iter().for_each(|path| assert!(is_valid(path), "{}", path.display()));
        assert!(!is_valid(Path::new("tests/broken/misspelt-key.toml")));
    }
}
