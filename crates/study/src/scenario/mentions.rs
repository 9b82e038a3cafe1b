//! The names that a scenario's formulas read, which may be stats that no module declares.

use std::collections::{BTreeSet, HashMap, HashSet};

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
    /// Those in the scenario's own sound formulas. A sheet's cell may hold any word at all.
    written: BTreeSet<String>,
    /// The stats that one of these formulas seems to compare with `d100`.
    pub beside_d100: Vec<String>,
}

impl Mentions {
    /// `declared` are the stats of the modules, in lower case.
    pub(crate) fn gather(
        document: &Node,
        cast: &Cast,
        settings: &[Setting],
        values: &[String],
        declared: HashSet<String>,
    ) -> Self {
        let record = |heading| document.get(heading)?.get("record");
        let tables = ["values", "metrics", "roll", "worth"].map(|heading| document.get(heading));
        let goal = |side| document.get("best")?.get(side);
        let is_formula =
            |setting: &&Setting| setting.key.stat().is_some() || matches!(setting.key, Key::Value(_));
        let nodes =
            (tables.into_iter().chain([record("fight"), record("timeline"), goal("a"), goal("b")]).flatten())
                .chain(cast.stats().map(|stat| &stat.node).filter(|node| node.origin.is_none()))
                .chain(settings.iter().filter(is_formula).map(|setting| &setting.node));
        let mut texts = HashSet::new();
        nodes.for_each(|node| node.each_text(&mut |text| texts.extend(text.as_str())));
        let mut mentions = Self::default();
        let sound = texts.iter().filter_map(|text| names_in(&Span::whole(&Source::new("", *text))).ok());
        mentions.written = sound.flatten().map(|(name, _)| name).collect();
        let mut waiting = Vec::from_iter(declared);
        waiting.extend(mentions.add(texts, values));
        // A sheet's column holds formulas only if something reads it. Any other may be prose.
        let mut columns: HashMap<&str, HashSet<&str>> = HashMap::new();
        for stat in cast.stats().filter(|stat| stat.node.origin.is_some()) {
            columns.entry(&stat.name).or_default().extend(stat.node.as_str());
        }
        waiting.push(crate::cast::PRICE.into());
        while let Some(stat) = waiting.pop() {
            waiting.extend(
                mentions.add(columns.remove(stat.to_lowercase().as_str()).unwrap_or_default(), values),
            );
        }
        mentions
    }

    /// Gives the stats that are new.
    fn add(&mut self, formulas: HashSet<&str>, values: &[String]) -> Vec<String> {
        let mut new = Vec::new();
        let is_per_cent = |text: &&&str| {
            let text = text.to_lowercase().replace("d%", "d100");
            text.contains("d100") && !text.replace("d100", "").contains("100")
        };
        self.beside_d100
            .extend(formulas.iter().filter(is_per_cent).flat_map(|text| names(text)).map(|(name, _)| name));
        for (name, is_field) in formulas.into_iter().flat_map(names) {
            if !is_field && values.contains(&name) {
                self.values.insert(name);
            } else if self.stats.insert(name.clone()) {
                new.push(name);
            }
        }
        new
    }

    pub(crate) fn has_value(&self, name: &str) -> bool {
        self.values.contains(name)
    }

    /// The names that a misspelt one may have been meant for.
    pub(crate) fn stats(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(String::as_str)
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
