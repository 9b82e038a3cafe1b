//! Refuses stats, axes and overrides that nothing reads, since each is a slip that would pass unseen.

use std::collections::HashSet;

use quintain_lang::{Diagnostic, Span};
use quintain_results::format;

use super::Linter;
use crate::cast::{CHARACTER_KEYS, PRICE};
use crate::input::text::{did_you_mean, quoted};
use crate::input::toml::{Field, Node, SETTINGS};
use crate::rules::built_in_modules;
use crate::sweep::keys::{Key, heading_of};
use crate::sweep::{Axis, Setting};

impl Linter<'_> {
    /// Gives a warning for the stats of each built-in module that is switched off.
    pub(super) fn check_stats(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let unread_value = |value: &&Field| !self.scenario.mentions.has_value(&value.name);
        if let Some(misplaced) =
            self.scenario.section("values").iter().filter(unread_value).find_map(Field::misplaced)
        {
            return Err(misplaced);
        }
        let settings = self.scenario.settings();
        let set = settings
            .filter_map(|Setting { key, at, node }| Some(Field { name: key.stat()?.into(), at, node }));
        let mut seen = HashSet::new();
        let mut idle: Vec<(Vec<String>, Span, Vec<String>)> = Vec::new();
        let cast = &self.scenario.cast;
        cast.sheets.iter().try_for_each(|sheet| self.check_columns_read(sheet))?;
        let mapped = cast.sheets.iter().flat_map(|sheet| &sheet.mapped);
        let is_headed = |stat: &Field| {
            cast.sheets.iter().flat_map(|sheet| &sheet.headed).any(|column| column.name == stat.name)
        };
        let written = cast.stats().filter(|stat| stat.node.origin.is_none() || is_headed(stat));
        let mapped = mapped.filter(|stat| !CHARACTER_KEYS.contains(&stat.name.as_str()));
        for stat in mapped.chain(written).cloned().chain(set).filter(|stat| seen.insert(stat.name.clone())) {
            if self.is_read(&stat.name) {
                continue;
            }
            let owners = owners(&stat.name);
            match idle.iter_mut().find(|(known, ..)| *known == owners) {
                _ if owners.is_empty() => return Err(self.unknown_stat(&stat)),
                Some((.., stats)) => stats.push(quoted(&stat.name)),
                None => idle.push((owners, stat.at, vec![quoted(&stat.name)])),
            }
        }
        let warn = |(owners, at, stats): (Vec<String>, Span, Vec<String>)| {
            let (verb, them) = if stats.len() == 1 { ("has", "it") } else { ("have", "them") };
            Diagnostic::warning(format!("{} {verb} no effect under these rules", format::list(stats, "and")))
                .at(&at)
                .help(format!("add {} under [rules], or remove {them}", format::list(owners, "or")))
        };
        Ok(idle.into_iter().map(warn).collect())
    }

    /// The first axis that no cell has read so far, as an error.
    pub(super) fn unread_axis(&self) -> Option<Diagnostic> {
        let read = &self.usage.borrow().keys_read;
        let unread_in = |axis: &Axis| {
            let unread = || axis.all_settings().filter(|setting| !read.contains(&setting.key));
            // A case may set the stats of a whole system, of which a study can use only some.
            if let Some(value) = unread().find(|set| matches!(set.key, Key::Value(_)) && axis.key().is_none())
            {
                return Some(self.explain(
                    Diagnostic::error(format!("nothing reads {}", quoted(value.at.text()))),
                    &value,
                ));
            }
            let first = unread()
                .next()
                .filter(|_| axis.all_settings().all(|setting| !read.contains(&setting.key)))?;
            Some(
                self.explain(
                    Diagnostic::error(format!("nothing reads the axis {}", quoted(&axis.name))),
                    &first,
                ),
            )
        };
        self.scenario.sweep.axes.iter().find_map(unread_in)
    }

    /// An override that names nothing is an error, and one that this study does not use a warning.
    pub(super) fn check_overrides(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let read = &self.usage.borrow().keys_read;
        let mut warnings = Vec::new();
        for setting in self.scenario.fixed.iter().filter(|setting| !read.contains(&setting.key)) {
            let message = format!("nothing reads {}", quoted(setting.at.text().trim()));
            match &setting.key {
                Key::Value(name)
                    if self.scenario.section("values").iter().all(|value| value.name != *name) =>
                {
                    return Err(self.explain(Diagnostic::error(message), setting));
                }
                // `check_stats` has spoken of it.
                key if key.stat().is_some_and(|stat| !self.scenario.has_stat(stat)) => {}
                _ => warnings.push(self.explain(Diagnostic::warning(message), setting)),
            }
        }
        Ok(warnings)
    }

    /// Refuses a key that a study sets by itself, if there is no such thing.
    pub(super) fn check_exists(&self, setting: &Setting) -> Result<(), Diagnostic> {
        if let Some(stat) = setting.key.stat().filter(|stat| !self.is_read(stat) && owners(stat).is_empty()) {
            let Setting { at, node, .. } = setting.clone();
            return Err(self.unknown_stat(&Field { name: stat.into(), at, node }));
        }
        if let Key::Value(name) = &setting.key
            && !self.scenario.values.contains(name)
            && !self.scenario.has_stat(name)
        {
            let help = did_you_mean(name, self.scenario.values.iter().map(String::as_str));
            return Err(Diagnostic::error(format!("[values] has no {}", quoted(name)))
                .at(&setting.at)
                .help(help.unwrap_or(format!("add `{name} = 1` under [values], and use it in a formula"))));
        }
        Ok(())
    }

    /// The first of these that no cell has read so far, as an error.
    pub(super) fn unread_among(&self, settings: &[Setting]) -> Option<Diagnostic> {
        let unread = settings.iter().find(|setting| !self.usage.borrow().keys_read.contains(&setting.key))?;
        Some(self.explain(Diagnostic::error(format!("nothing reads {}", quoted(unread.at.text()))), unread))
    }

    /// Whether the rules, a formula or the study itself has a use for a stat of this name.
    pub(super) fn is_read(&self, stat: &str) -> bool {
        stat == PRICE
            || self.scenario.has_stat(stat)
            || self.scenario.cast.consults(stat)
            || self
                .scenario
                .sweep
                .axes
                .iter()
                .any(|axis| axis.columns.consulted.iter().any(|column| column == stat))
    }

    fn unknown_stat(&self, stat: &Field) -> Diagnostic {
        if let Some(misplaced) = stat.misplaced() {
            return misplaced;
        }
        let name = stat.name.as_str();
        let mut tracks = self.scenario.rulebooks.iter().flat_map(|(_, rulebook)| &rulebook.program.tracks);
        let built_in: Vec<String> =
            built_in_modules().iter().flat_map(|module| module.stats()).map(|stat| stat.name).collect();
        let help = if let Some(track) = tracks.find(|track| track.name == name) {
            let start = quoted(track.start.expr.at.text());
            format!("`{name}` is a track, which starts at {start}; set the stat that it starts from")
        } else if self.scenario.values.iter().any(|value| value == name) {
            format!("in a formula `{name}` is the value of that name; write `me.{name}` to read this stat")
        } else if CHARACTER_KEYS.contains(&name) || name == "set" {
            "`like`, `gear` and `count` belong to characters, and `set` to items".into()
        } else {
            did_you_mean(
                name,
                self.scenario
                    .stat_names()
                    .chain(CHARACTER_KEYS)
                    .chain([PRICE])
                    .chain(self.scenario.mentions.stats()),
            )
            .or_else(|| did_you_mean(name, built_in.iter().map(String::as_str)))
            .unwrap_or("`quintain rules MODULE` lists a module's stats".into())
        };
        Diagnostic::error(format!("no rule or formula reads the stat {}", quoted(name)))
            .at(&stat.at)
            .help(help)
    }

    /// The heading that was left off a key of the study or a slot.
    fn heading_meant(&self, name: &str, given: &Node) -> Option<&'static str> {
        let is_slot = self.scenario.section("rules").iter().any(|slot| slot.name == name)
            || quintain_rulebooks::module(&given.label()).is_some();
        heading_of(name, &self.scenario.document).or(is_slot.then_some("rules"))
    }

    fn explain(&self, fault: Diagnostic, setting: &Setting) -> Diagnostic {
        let (characters, items) = (&self.scenario.cast.characters, &self.scenario.cast.items);
        let help = match (&setting.key, setting.key.stat()) {
            (Key::Value(name), _) if self.scenario.has_stat(name) => {
                let who = characters.names().next().unwrap_or("hero");
                format!("`{name}` is a stat, so say whose, as in \"{who}.{name}\"")
            }
            (Key::Value(name), _) => {
                let others =
                    self.scenario.values.iter().map(String::as_str).chain(self.scenario.mentions.stats());
                let others = others.chain(SETTINGS).filter(|other| other != name);
                self.heading_meant(name, &setting.node)
                    .map(|heading| format!("did you mean `{heading}.{name}`?"))
                    .or_else(|| did_you_mean(name, others))
                    .unwrap_or(format!("use `{name}` in a formula that this study plays, or remove it"))
            }
            (_, Some(stat)) if !self.scenario.has_stat(stat) && stat != PRICE => {
                format!("`{stat}` needs {} under [rules]", format::list(owners(stat), "or"))
            }
            (_, Some(PRICE)) => "only a [tournament] reads prices".into(),
            (Key::Character(who, key), _) => format!(
                "{} takes no part, or something else replaces its `{key}`, such as an item of its gear; \
                 a change to one character does not reach those `like` it",
                quoted(&characters[*who].name)
            ),
            (Key::Item(item, _) | Key::ItemSet(item, _), _) => {
                format!("put {} in the `gear` of a character who takes part", quoted(&items[*item].name))
            }
            _ => "it has no part in this kind of study, so remove it".into(),
        };
        fault.at(&setting.at).help(help)
    }
}

/// The built-in modules that declare a stat, in backticks.
pub(super) fn owners(stat: &str) -> Vec<String> {
    let mut modules = built_in_modules();
    modules.retain(|module| module.stats().iter().any(|declared| declared.name.eq_ignore_ascii_case(stat)));
    modules.iter().map(|module| quoted(module.name())).collect()
}
