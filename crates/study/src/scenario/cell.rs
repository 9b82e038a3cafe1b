//! One cell of a sweep: the scenario, seen through that cell's settings.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use quintain_dice::Term;
use quintain_lang::{Diagnostic, Source, Span, dice_term, dice_warnings};
use quintain_results::Value;

use crate::input::text::quoted;
use crate::input::toml::Node;
use crate::rules::{Rulebook, is_word};
use crate::scenario::mentions;
use crate::scenario::{Scenario, read_seed};
use crate::sweep::keys::Key;
use crate::sweep::{Axis, Setting, pairings};

#[derive(Clone)]
pub(crate) struct Cell<'a> {
    pub scenario: &'a Scenario,
    pub index: u64,
    /// The last for a key wins.
    settings: Vec<Setting>,
    usage: Option<&'a RefCell<Usage>>,
}

/// What came to light as some cells were set up.
#[derive(Default)]
pub(crate) struct Usage {
    pub keys_read: HashSet<Key>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Cell<'a> {
    pub(crate) fn new(scenario: &'a Scenario, index: u64) -> Self {
        let sweep = &scenario.sweep;
        let swept =
            sweep.axes.iter().zip(sweep.choices(index)).flat_map(|(axis, choice)| axis.settings(choice));
        Self { scenario, index, settings: swept.chain(scenario.fixed.iter().cloned()).collect(), usage: None }
    }

    /// The same cell with one more key set.
    pub(crate) fn with(&self, key: Key, node: Node) -> Self {
        let mut cell = self.clone();
        cell.settings.push(Setting { key, at: node.at.clone(), node });
        cell
    }

    /// The same cell, noting down what is read of it.
    pub(crate) fn logged(self, usage: &'a RefCell<Usage>) -> Self {
        Self { usage: Some(usage), ..self }
    }

    pub(crate) fn is_logged(&self) -> bool {
        self.usage.is_some()
    }

    pub(crate) fn settings(&self) -> &[Setting] {
        &self.settings
    }

    pub(crate) fn mark_read(&self, key: &Key) {
        if let Some(usage) = self.usage {
            usage.borrow_mut().keys_read.insert(key.clone());
        }
    }

    /// Notes a warning once, however many cells give it.
    pub(crate) fn warn(&self, warning: Diagnostic) {
        const MOST: usize = 20;
        let Some(mut usage) = self.usage.map(RefCell::borrow_mut) else { return };
        if usage.warnings.len() < MOST
            && usage.warnings.iter().all(|known| known.message() != warning.message())
        {
            usage.warnings.push(warning);
        }
    }

    /// The setting of a key, which thereby counts as read.
    pub(crate) fn setting(&self, is_key: impl Fn(&Key) -> bool) -> Option<&Node> {
        let setting = self.settings.iter().rfind(|setting| is_key(&setting.key))?;
        self.mark_read(&setting.key);
        Some(&setting.node)
    }

    /// A key of the study, swept or written.
    pub(crate) fn get(&self, heading: &str, key: &str) -> Option<&Node> {
        let swept = self.setting(|set| matches!(*set, Key::Study(h, k) if h == heading && k == key));
        swept.or_else(|| self.scenario.document.get(heading)?.get(key))
    }

    /// The same, for a key that the study cannot do without.
    pub(crate) fn require(&self, heading: &str, key: &str, example: &str) -> Result<&Node, Diagnostic> {
        self.get(heading, key).ok_or_else(|| {
            let document = &self.scenario.document;
            Diagnostic::error(format!("[{heading}] has no `{key}`"))
                .at(document.field(heading).map_or(&document.at, |field| &field.at))
                .help(format!("add a line such as `{key} = {example}` under [{heading}]"))
        })
    }

    pub(crate) fn seed(&self) -> Result<u64, Diagnostic> {
        let seed = self.setting(|key| *key == Key::Seed).map_or(Ok(self.scenario.seed), read_seed)?;
        Ok(match self.scenario.document.get("tournament") {
            Some(_) => pairings::seed(pairings::of_cell(&self.scenario.sweep, self.index), seed),
            None => seed,
        })
    }

    /// What its row holds in each axis's column.
    pub(crate) fn axis_values(&self) -> Vec<Value> {
        let sweep = &self.scenario.sweep;
        sweep.axes.iter().zip(sweep.choices(self.index)).map(|(axis, choice)| axis.value(choice)).collect()
    }

    /// What its rows of the summary hold in the columns that axes carry from sheets.
    pub(crate) fn carried_values(&self) -> Vec<Value> {
        let (sweep, cast) = (&self.scenario.sweep, &self.scenario.cast);
        let of_axis = |(axis, choice): (&'a Axis, usize)| {
            axis.columns
                .carried
                .iter()
                .map(move |carried| carried.value(&axis.value(choice).to_string(), cast))
        };
        sweep.axes.iter().zip(sweep.choices(self.index)).flat_map(of_axis).collect()
    }

    pub(crate) fn describe(&self) -> String {
        let axes = self.scenario.sweep.axes.iter().zip(self.axis_values());
        axes.map(|(axis, value)| format!("{} = {value}", axis.name)).collect::<Vec<_>>().join(", ")
    }

    /// Says in which cell a fault arose.
    pub(crate) fn locate(&self, fault: Diagnostic) -> Diagnostic {
        let fault = self.with_fractions_given(fault);
        match self.scenario.sweep.cells() {
            1 => fault,
            _ => fault.note(format!("in the cell where {}", self.describe())),
        }
    }

    /// A rule that needs a whole number shows its own line, but the fraction is likelier a character's.
    fn with_fractions_given(&self, fault: Diagnostic) -> Diagnostic {
        let Some(read) = fault.span().filter(|_| fault.message().contains("must be a whole number")) else {
            return fault;
        };
        let (names, characters) = (mentions::names(read.text()), self.scenario.cast.characters.iter());
        let mut given = characters.enumerate().flat_map(|(id, character)| {
            names.iter().filter_map(move |(stat, _)| {
                let node = self.character_key(id, stat).ok()??;
                let note = format!("the `{stat}` of {} is {}", quoted(&character.name), node.label());
                (node.as_number()?.fract() != 0.0).then_some((&node.at, note))
            })
        });
        match given.next() {
            Some((at, note)) => fault.clone().at(at).also(read, "it is read here").note(note),
            None => fault,
        }
    }

    pub(crate) fn rulebook(&self) -> Result<Arc<Rulebook>, Diagnostic> {
        self.scenario.library.rulebook(&self.modules(), &self.scenario.files)
    }

    pub(super) fn modules(&self) -> Vec<&Node> {
        let mut slots: Vec<(&str, &Node)> =
            self.scenario.section("rules").iter().map(|slot| (slot.name.as_str(), &slot.node)).collect();
        for Setting { key, node, .. } in &self.settings {
            if let Key::Slot(slot) = key {
                self.mark_read(key);
                slots.retain(|(known, _)| known != slot);
                slots.push((slot, node));
            }
        }
        slots.into_iter().flat_map(|(_, modules)| modules.list()).collect()
    }

    /// A value as this cell has it. Looking does not count as reading it.
    pub(crate) fn value(&self, name: &str) -> Option<&Node> {
        let swept =
            self.settings.iter().rfind(|setting| matches!(&setting.key, Key::Value(set) if set == name));
        swept.map(|setting| &setting.node).or_else(|| self.scenario.document.get("values")?.get(name))
    }

    /// A formula of dice and values, with no fighters in it.
    pub(crate) fn term(&self, formula: &Node) -> Result<Term, Diagnostic> {
        let names: Vec<&str> = self.scenario.values.iter().map(String::as_str).collect();
        let mut values = Vec::with_capacity(names.len());
        for (name, node) in names.iter().filter_map(|&name| Some((name, self.value(name)?))) {
            let mut text = node.formula()?;
            if is_word(text.text(), &names) && dice_term(&text, &[]).is_err() {
                text = Span::whole(&Source::new(&text.source.name, format!("\"{}\"", text.text())));
            }
            values.push((name.to_string(), text));
        }
        if self.is_logged() {
            self.mark_values_in(formula);
            dice_warnings(&formula.formula()?, &values).into_iter().for_each(|warning| self.warn(warning));
        }
        dice_term(&formula.formula()?, &values)
    }

    /// A whole number, or a formula of values that comes to one.
    pub(crate) fn whole(
        &self,
        node: &Node,
        what: &str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, Diagnostic> {
        if node.as_str().is_none() || node.as_number().is_some() {
            return node.whole(what, range);
        }
        Node::of_number(self.number(node, what)?, &node.at).whole(what, range)
    }

    /// A number, or a formula of values that comes to one.
    pub(crate) fn number(&self, node: &Node, what: &str) -> Result<f64, Diagnostic> {
        if node.as_str().is_none() || node.as_number().is_some() {
            return node.number();
        }
        let term = self.term(node)?;
        if term.is_random() {
            let fault = Diagnostic::error(format!("`{what}` cannot be rolled")).at(&node.at);
            return Err(fault.help("write a number, and sweep it to try several"));
        }
        let value =
            quintain_dice::work_out(&term, &[]).map_err(|error| Diagnostic::of_dice(&error, &node.at))?;
        value.number().map_or_else(|| node.number(), Ok)
    }

    fn mark_values_in(&self, formula: &Node) {
        let (mut waiting, mut seen) = (vec![formula], HashSet::new());
        while let Some(node) = waiting.pop() {
            let mut names = Vec::new();
            node.each_text(&mut |text| names.extend(mentions::names(&text.label())));
            for (name, _) in names {
                if let Some(value) = self.value(&name).filter(|_| seen.insert(name.clone())) {
                    self.mark_read(&Key::Value(name));
                    waiting.push(value);
                }
            }
        }
    }
}
