//! `decimals`: how many places a scenario wants printed, for every column or for some.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;

/// The key that stands for every column.
const ALL: &str = "*";
const MOST: u64 = 9;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Decimals(BTreeMap<String, usize>);

impl Decimals {
    /// A record's name stands for the column of its mean.
    pub fn of(&self, column: &str) -> Option<usize> {
        [column, column.strip_suffix("_mean").unwrap_or(column), ALL]
            .into_iter()
            .find_map(|key| self.0.get(key))
            .copied()
    }

    /// The columns that it names.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|&key| key != ALL)
    }

    /// These, with `usual` for the columns of which they say nothing.
    pub(crate) fn or(&self, usual: &Self) -> Self {
        let usual = usual.0.iter().filter(|_| !self.0.contains_key(ALL));
        Self(usual.chain(&self.0).map(|(key, &places)| (key.clone(), places)).collect())
    }

    /// TOML reads the unquoted key `rogue.hp` as a table within a table.
    fn add(&mut self, key: Option<String>, written: &Json) -> Option<()> {
        if let Json::Object(inner) = written {
            let dotted = |name: &String| key.as_ref().map_or(name.clone(), |key| format!("{key}.{name}"));
            return inner.iter().try_for_each(|(name, written)| self.add(Some(dotted(name)), written));
        }
        let places = written.as_u64().filter(|&places| places <= MOST)?;
        self.0.insert(key.unwrap_or(ALL.into()), places as usize);
        Some(())
    }
}

impl<'de> Deserialize<'de> for Decimals {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut decimals = Self::default();
        match decimals.add(None, &Json::deserialize(input)?) {
            Some(()) => Ok(decimals),
            None => Err(serde::de::Error::custom(
                "expected a whole number from 0 to 9, or a table such as { win_a = 0 }",
            )),
        }
    }
}
