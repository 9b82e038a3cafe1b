//! A scenario file, read and ready to be cut into cells.

pub(crate) mod cell;
mod characters;
pub(crate) mod mentions;
pub(crate) mod precision;
mod slots;

use std::sync::Arc;

use quintain_lang::{Diagnostic, ScenarioNames, Span};
use quintain_results::format;

use crate::cast::Cast;
use crate::cast::lineup::Lineup;
use crate::input::files::Files;
use crate::input::text::{did_you_mean, quoted};
use crate::input::toml::{Field, Node, SETTINGS, parse_document};
use crate::limits;
use crate::rules::{Library, Rulebook, declared_stats};
use crate::scenario::cell::Cell;
use crate::scenario::mentions::Mentions;
use crate::sweep::keys::{HEADINGS, Key, heading_of};
use crate::sweep::overrides::{self, Options};
use crate::sweep::{Axis, Setting, Sweep, pairings};

/// Unlike the other settings, this may also name a value or a metric.
pub(crate) const EXACT: &str = "exact";

pub(crate) struct Scenario {
    pub files: Arc<Files>,
    /// With the overrides of the study's own keys written into it.
    pub document: Node,
    pub cast: Cast,
    pub sweep: Sweep,
    /// From `--set`. They hold in every cell, whatever a named case says.
    pub fixed: Vec<Setting>,
    /// The options without those that pick cells out of the sweep, if any do.
    pub unpicked: Option<Options>,
    /// The scenario that they give. Cells that are picked may leave unused whatever it uses.
    pub whole: Option<Box<Scenario>>,
    /// Those under `[values]`, then those that the sweep or `--set` brings in.
    pub values: Vec<String>,
    pub mentions: Mentions,
    pub library: Library,
    /// Each set of rules that some cell plays by, with one such cell.
    pub rulebooks: Vec<(u64, Arc<Rulebook>)>,
    /// Per cell: fights, runs of a timeline, or rolls that cannot be solved.
    pub fights: u64,
    pub seed: u64,
    pub exact: bool,
}

impl Scenario {
    pub(crate) fn read(files: Arc<Files>, options: &Options) -> Result<Self, Diagnostic> {
        let changes = options.overrides()?;
        let document = overrides::edit(parse_document(&files.text(&files.scenario(), None)?)?, &changes);
        check_outline(&document)?;
        let cast = Cast::read(&document, &files)?;
        let mut sweep = Sweep::read(document.get("sweep"), &cast)?;
        pairings::add(&document, &cast, &mut sweep)?;
        let swept: Vec<Setting> =
            sweep.settings().filter(|setting| matches!(setting.key, Key::Slot(_))).collect();
        let (fixed, picks) = overrides::apply(&changes, &mut sweep, &cast)?;
        sweep.check_size()?;
        sweep.check_overlap()?;
        let settings: Vec<Setting> = sweep.settings().chain(fixed.iter().cloned()).collect();
        let values = value_names(&document, &sweep, &fixed)?;
        let written = document.get("rules").map_or(&[][..], Node::fields).iter().map(|slot| &slot.node);
        let set = settings
            .iter()
            .filter(|setting| matches!(setting.key, Key::Slot(_)))
            .map(|setting| &setting.node);
        let declared = declared_stats(written.chain(set).flat_map(Node::list), &files);
        let mentions = Mentions::gather(&document, &cast, &settings, &values, declared);
        let extra_stats = mentions.stats_among(&cast, &settings);
        limits::within(extra_stats.len(), limits::NAMES, "stats that formulas read", &document.at)?;
        let rows = cast.rows(&document, settings.iter().map(|setting| &setting.node), &files)?.into();
        let tables = crate::cast::tables::lookup_tables(&document, &files)?.into();
        let usual_fights = match (document.get("timeline"), document.get("roll")) {
            (Some(_), _) => 10_000,
            (_, Some(_)) => 1_000_000,
            _ => precision::most_fights(&document)?.unwrap_or(100_000),
        };
        let whole =
            |key, range, usual| document.get(key).map_or(Ok(usual), |node: &Node| node.whole(key, range));
        let mut scenario = Self {
            fights: whole("fights", 1..=limits::FIGHTS, usual_fights)?,
            seed: document
                .get("seed")
                .map_or(Ok(1), |seed| options.seed.map_or_else(|| read_seed(seed), Ok))?,
            exact: document.get(EXACT).map_or(Ok(false), Node::truth)? || options.exact,
            library: Library::new(
                ScenarioNames { values: values.clone(), extra_stats, rows, tables },
                mentions.beside_d100.clone(),
            ),
            rulebooks: Vec::new(),
            files,
            document,
            cast,
            sweep,
            fixed,
            unpicked: options.without(&picks),
            whole: None,
            values,
            mentions,
        };
        slots::check(scenario.section("rules"), &settings, &swept)?;
        if scenario.document.get("roll").is_none() {
            scenario.rulebooks = scenario.link_rules()?;
        }
        Ok(scenario)
    }

    pub(crate) fn cell(&self, index: u64) -> Cell<'_> {
        Cell::new(self, index)
    }

    pub(crate) fn key(&self, written: &str, at: &Span) -> Result<Key, Diagnostic> {
        Key::parse(written, at, &self.cast)
    }

    /// The fields under a heading, if it is there.
    pub(crate) fn section(&self, heading: &str) -> &[Field] {
        self.document.get(heading).map_or(&[], Node::fields)
    }

    /// All that the sweep and `--set` give.
    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        self.sweep.settings().chain(self.fixed.iter().cloned())
    }

    /// Everything that a key of the study is in some cell.
    pub(crate) fn choices(&self, heading: &'static str, key: &'static str) -> Vec<Node> {
        let wanted = Key::Study(heading, key);
        if let Some(fixed) = self.fixed.iter().find(|setting| setting.key == wanted) {
            return vec![fixed.node.clone()];
        }
        let swept = self.sweep.settings().filter(|setting| setting.key == wanted).map(|setting| setting.node);
        let always_swept = self.sweep.axes.iter().any(|axis| axis.key() == Some(&wanted));
        let written = self.document.get(heading).and_then(|table| table.get(key)).filter(|_| !always_swept);
        swept.chain(written.cloned()).collect()
    }

    /// Every line-up that a key holds in some cell.
    pub(crate) fn lineups(
        &self,
        heading: &'static str,
        key: &'static str,
    ) -> Result<Vec<Lineup>, Diagnostic> {
        let choices = self.choices(heading, key);
        let lists = choices
            .iter()
            .flat_map(|choice| if key == "waves" { choice.list() } else { std::slice::from_ref(choice) });
        lists.map(|list| Lineup::read(list, &self.cast)).collect()
    }

    /// Whether any cell's rules have it.
    pub(crate) fn has_stat(&self, name: &str) -> bool {
        self.rulebooks.iter().any(|(_, rulebook)| rulebook.stat(name).is_some())
    }

    pub(crate) fn stat_names(&self) -> impl Iterator<Item = &str> {
        self.rulebooks.iter().flat_map(|(_, rulebook)| &rulebook.program.stats).map(|stat| stat.name.as_str())
    }

    /// Whether a word occurs in any text or key of the scenario but its prose.
    pub(crate) fn names(&self, word: &str) -> bool {
        let fields = self.document.fields().iter();
        let mut found = false;
        for field in fields.filter(|field| !["title", "question"].contains(&field.name.as_str())) {
            field.node.each_text(&mut |text| found |= text.label().contains(word));
        }
        found
    }

    fn link_rules(&self) -> Result<Vec<(u64, Arc<Rulebook>)>, Diagnostic> {
        let sets_rules = |axis: &Axis| axis.all_settings().any(|setting| matches!(setting.key, Key::Slot(_)));
        let cells = self.sweep.crossing(sets_rules);
        if let Some(axis) = self.sweep.axes.iter().find(|axis| sets_rules(axis)) {
            limits::within(cells.len(), limits::RULE_SETS, "combinations of rules", &axis.at)?;
            let mut seen = std::collections::HashSet::new();
            let size = |index| {
                let cell = self.cell(index);
                let modules = cell.modules();
                let is_new =
                    seen.insert(modules.iter().map(|module| module.label().into_owned()).collect::<Vec<_>>());
                if is_new {
                    self.library.size(&modules, &self.files).map_err(|fault| cell.locate(fault))
                } else {
                    Ok(0)
                }
            };
            let size = self.sweep.crossing(sets_rules).map(size).sum::<Result<_, _>>()?;
            limits::within(
                size,
                limits::LINKED_BYTES,
                "bytes of rules, over all combinations of modules",
                &axis.at,
            )?;
        }
        let mut rulebooks: Vec<(u64, Arc<Rulebook>)> = Vec::new();
        let rules_vary = cells.len() > 1;
        for index in cells {
            let cell = self.cell(index);
            let rulebook =
                cell.rulebook().map_err(|fault| if rules_vary { cell.locate(fault) } else { fault })?;
            if rulebooks.iter().all(|(_, known)| !Arc::ptr_eq(known, &rulebook)) {
                rulebooks.push((index, rulebook));
            }
        }
        Ok(rulebooks)
    }
}

pub(crate) fn read_seed(seed: &Node) -> Result<u64, Diagnostic> {
    // TOML's whole numbers stop at 2^63, so a larger seed is written in quotes.
    seed.label().parse().or_else(|_| seed.whole("seed", 0..=1 << 53))
}

/// One file is one study.
fn check_outline(document: &Node) -> Result<(), Diagnostic> {
    for Field { name, at, .. } in document.fields() {
        if let Some(heading) = heading_of(name, document) {
            let fault = Diagnostic::error(format!("`{name}` does not belong at the top of the file"));
            return Err(fault.at(at).help(format!("move it under [{heading}]")));
        }
    }
    document.only_keys(&[&SETTINGS[..], &[EXACT], &HEADINGS].concat())?;
    for heading in ["rules", "values", "metrics", "best", "roll", "fight", "timeline"] {
        let fields = document.get(heading).map_or(Ok(&[][..]), Node::entries)?;
        limits::within(fields.len(), limits::NAMES, &format!("keys under [{heading}]"), &document.at)?;
    }
    let stray = |field: &Field, study: &str, help: &str| {
        let fault = Diagnostic::error(format!("`{}` has no part in a [{study}] study", field.name));
        Err(fault.at(&field.at).help(help))
    };
    let first = |names: &[&str]| document.fields().iter().find(|field| names.contains(&field.name.as_str()));
    let of_fights = ["fight", "tournament", "tune", "worth", "precision"];
    let apart = "one file is one study: move it to a scenario of its own";
    if document.get("roll").is_some() {
        if let Some(field) = first(&["rules", "characters", "items", "rows", "sheets", "metrics"]) {
            return stray(field, "roll", "remove it: a roll reads only its expression and [values]");
        }
        first(&of_fights).or(first(&["timeline"])).map_or(Ok(()), |field| stray(field, "roll", apart))
    } else if document.get("timeline").is_some() {
        if let Some(field) = first(&["metrics"]) {
            return stray(
                field,
                "timeline",
                "list its formulas under `record`, as in record = { tax = \"…\" }",
            );
        }
        first(&of_fights).map_or(Ok(()), |field| stray(field, "timeline", apart))
    } else if first(&of_fights[..4]).is_none() {
        let headings = format::list(["[roll]", "[fight]", "[timeline]", "[tournament]"], "or");
        Err(Diagnostic::error("this scenario does not say what to study")
            .at(&document.at)
            .help(format!("add {headings}; `quintain new` writes a scenario to start from")))
    } else {
        Ok(())
    }
}

/// Refuses a value that only some cells have.
fn value_names(document: &Node, sweep: &Sweep, fixed: &[Setting]) -> Result<Vec<String>, Diagnostic> {
    let mut names = Vec::new();
    for field in document.get("values").map_or(&[][..], Node::fields) {
        Key::value(&field.name, &field.at)?;
        names.push(field.name.clone());
    }
    let of_axes =
        sweep.axes.iter().flat_map(|axis| axis.all_settings().map(move |setting| (Some(axis), setting)));
    for (axis, setting) in fixed.iter().map(|setting| (None, setting.clone())).chain(of_axes) {
        let Key::Value(name) = &setting.key else { continue };
        if names.contains(name) {
            continue;
        }
        let cases = axis.filter(|axis| axis.key().is_none());
        let lacks = |axis: &Axis, case| axis.settings(case).iter().all(|other| other.key != setting.key);
        if let Some(case) =
            cases.and_then(|axis| Some(axis.value((0..axis.len()).find(|&case| lacks(axis, case))?)))
        {
            let usual =
                format!("set it in every case, or give it a usual value under [values], as in `{name} = 0`");
            let others = cases.into_iter().flat_map(Axis::all_settings).filter_map(|other| match other.key {
                Key::Value(other) if other != *name => Some(other),
                _ => None,
            });
            let others: Vec<String> = others.chain(names).collect();
            return Err(Diagnostic::error(format!(
                "the case {} leaves `{name}` without a value",
                quoted(&case.to_string())
            ))
            .at(&setting.at)
            .help(did_you_mean(name, others.iter().map(String::as_str)).unwrap_or(usual)));
        }
        names.push(name.clone());
        limits::within(names.len(), limits::NAMES, "values", &setting.at)?;
    }
    Ok(names)
}
