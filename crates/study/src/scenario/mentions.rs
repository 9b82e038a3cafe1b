//! The names that a scenario's formulas read, which may be stats that no module declares.

use std::collections::{BTreeSet, HashSet};

use quintain_lang::{Source, Span, names_in};

use crate::cast::Cast;
use crate::input::toml::Node;
use crate::sweep::Setting;
use crate::sweep::keys::Key;

#[derive(Default)]
pub(crate) struct Mentions {
    /// A bare name means a value if there is one, so these leave such names out.
    stats: BTreeSet<String>,
    values: HashSet<String>,
}

impl Mentions {
    pub(crate) fn gather(document: &Node, cast: &Cast, settings: &[Setting], values: &[String]) -> Self {
        let record = |heading| document.get(heading)?.get("record");
        let tables = ["values", "metrics", "roll", "worth"].map(|heading| document.get(heading));
        let is_formula =
            |setting: &&Setting| setting.key.stat().is_some() || matches!(setting.key, Key::Value(_));
        let nodes = (tables.into_iter().chain([record("fight"), record("timeline")]).flatten())
            .chain(cast.stats().map(|stat| &stat.node))
            .chain(settings.iter().filter(is_formula).map(|setting| &setting.node));
        let mut texts = HashSet::new();
        nodes.for_each(|node| node.each_text(&mut |text| texts.extend(text.as_str())));
        let mut mentions = Self::default();
        for (name, is_field) in texts.into_iter().flat_map(names) {
            if !is_field && values.contains(&name) {
                mentions.values.insert(name);
            } else {
                mentions.stats.insert(name);
            }
        }
        mentions
    }

    pub(crate) fn has_value(&self, name: &str) -> bool {
        self.values.contains(name)
    }

    pub(crate) fn stats(&self) -> impl Iterator<Item = &str> {
        self.stats.iter().map(String::as_str)
    }

    /// Those that some character, item or setting gives.
    pub(crate) fn stats_among(&self, cast: &Cast, settings: &[Setting]) -> Vec<String> {
        let set = settings.iter().filter_map(|setting| setting.key.stat());
        let written = cast.stats().map(|stat| stat.name.as_str()).chain(set);
        let written: HashSet<String> = written.map(str::to_lowercase).collect();
        self.stats.iter().filter(|name| written.contains(&name.to_lowercase())).cloned().collect()
    }
}

/// The names in a formula, each with whether it follows a dot.
///
/// Of a broken one, every word counts, so that it is blamed for its own fault and no stat for going unread.
pub(crate) fn names(formula: &str) -> Vec<(String, bool)> {
    let is_field = |at: &Span| formula[..at.range.start].trim_end().ends_with('.');
    match names_in(&Span::whole(&Source::new("", formula))) {
        Ok(names) => names.into_iter().map(|(name, at)| (name, is_field(&at))).collect(),
        Err(_) => formula
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(|word| (word.into(), false))
            .collect(),
    }
}
