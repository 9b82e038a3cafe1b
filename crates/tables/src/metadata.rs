//! [`About`] and what the columns mean, as a Parquet file's key-value metadata.
//!
//! What someone reading the file with another tool looks for has a key of its own.

use polars_parquet::write::KeyValue;
use quintain_results::{About, ColumnSpec, FORMAT_VERSION, Table};
use serde_json::{Map, Value};

use crate::Unreadable;

const FORMAT: &str = "quintain.format_version";
const VERSION: &str = "quintain.version";
const SEED: &str = "quintain.seed";
const SCENARIO: &str = "quintain.scenario";
const RULES: &str = "quintain.rules";
const COLUMNS: &str = "quintain.columns";
const REST: &str = "quintain.about";

/// What a file says of its columns.
#[derive(Debug, PartialEq)]
pub(crate) enum Columns {
    Described(Vec<ColumnSpec>),
    /// Format 1 says only which of the metrics are true or false.
    Format1 {
        conditions: Vec<String>,
    },
}

pub(crate) fn encode(about: &About, table: &Table) -> Vec<KeyValue> {
    let mut rest = serde_json::to_value(about).expect("`About` is plain data");
    if let Value::Object(fields) = &mut rest {
        fields.retain(|name, _| !["version", "seed", "scenario", "rules"].contains(&name.as_str()));
    }
    let rules: Map<_, _> =
        about.rules.iter().map(|(name, text)| (name.clone(), text.clone().into())).collect();
    [
        (FORMAT, FORMAT_VERSION.to_string()),
        (VERSION, about.version.clone()),
        (SEED, about.seed.to_string()),
        (SCENARIO, about.scenario.clone()),
        (RULES, Value::Object(rules).to_string()),
        (REST, rest.to_string()),
        (COLUMNS, serde_json::json!(Vec::from_iter(table.specs())).to_string()),
    ]
    .map(|(key, value)| KeyValue { key: key.into(), value: Some(value) })
    .into()
}

pub(crate) fn decode(pairs: &[KeyValue]) -> Result<(About, Columns), Unreadable> {
    let get = |key: &str| pairs.iter().find(|pair| pair.key == key)?.value.as_deref();
    let format: u32 = get(FORMAT).ok_or(Unreadable::Foreign)?.parse().map_err(|_| Unreadable::Damaged)?;
    if format > FORMAT_VERSION {
        return Err(Unreadable::Newer { format });
    }
    let about = || {
        let rules: Map<String, Value> = serde_json::from_str(get(RULES)?).ok()?;
        let rules = rules.into_iter().map(|(name, text)| Some((name, text.as_str()?.to_owned())));
        Some(About {
            version: get(VERSION)?.to_owned(),
            seed: get(SEED)?.parse().ok()?,
            scenario: get(SCENARIO)?.to_owned(),
            rules: rules.collect::<Option<_>>()?,
            ..serde_json::from_str(get(REST)?).ok()?
        })
    };
    let columns = || match format {
        ..=1 => {
            let mut rest: Map<String, Value> = serde_json::from_str(get(REST)?).ok()?;
            let conditions = rest.remove("conditions").unwrap_or(Value::Array(Vec::new()));
            Some(Columns::Format1 { conditions: serde_json::from_value(conditions).ok()? })
        }
        _ => serde_json::from_str(get(COLUMNS)?).ok().map(Columns::Described),
    };
    about().zip(columns()).ok_or(Unreadable::Damaged)
}
