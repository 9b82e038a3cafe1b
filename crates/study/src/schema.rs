//! The JSON Schema of scenarios, kept in step with the reader by its tests.

/// For editors to complete and check scenario files with.
pub const SCHEMA: &str = include_str!("../scenario.schema.json");

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use quintain_results::{Look, Plot};
    use serde_json::Value as Json;

    use super::SCHEMA;
    use crate::cast;
    use crate::cast::lineup;
    use crate::cast::sheets;
    use crate::input::toml::SETTINGS;
    use crate::study::plots::keys_of;
    use crate::sweep;
    use crate::sweep::keys;

    fn schema() -> Json {
        serde_json::from_str(SCHEMA).expect("the schema is JSON")
    }

    #[test]
    fn the_schema_and_the_reader_know_the_same_keys() {
        let (plot, look) = (keys_of::<Plot>(), keys_of::<Look>());
        let tables: [(&str, Vec<&str>); 13] = [
            ("", [&SETTINGS[..], &[crate::scenario::EXACT], &keys::HEADINGS].concat()),
            ("/properties/roll", keys::ROLL.into()),
            ("/properties/fight", keys::FIGHT.into()),
            ("/properties/timeline", keys::TIMELINE.into()),
            ("/properties/tune", keys::TUNE.into()),
            ("/$defs/rows", sweep::rows::KEYS.into()),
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
}
