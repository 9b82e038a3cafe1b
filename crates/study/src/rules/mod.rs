//! From the modules that `[rules]` names to a linked program, made once for all the cells that share it.

mod load;
mod rulebook;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use quintain_lang::{Diagnostic, ScenarioNames, link};

use crate::input::files::Files;
use crate::input::toml::Node;
pub(crate) use load::built_in_modules;
use load::{Loader, Parsed};
pub(crate) use rulebook::{Rulebook, is_best, is_truth, is_word};

pub(crate) struct Library {
    names: ScenarioNames,
    /// The stats that the scenario's own formulas may count to 100.
    beside_d100: Vec<String>,
    parsed: Mutex<Parsed>,
    /// By the sorted names of their modules, as written.
    rulebooks: RwLock<HashMap<Vec<String>, Arc<Rulebook>>>,
}

impl Library {
    pub(crate) fn new(names: ScenarioNames, beside_d100: Vec<String>) -> Self {
        Self { names, beside_d100, parsed: Mutex::default(), rulebooks: RwLock::default() }
    }

    /// The text of these modules and of all that they use, in bytes.
    pub(crate) fn size(&self, modules: &[&Node], files: &Files) -> Result<usize, Diagnostic> {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let modules = Loader::new(files, &mut parsed).load(modules)?;
        Ok(modules.iter().map(|module| module.source().text.len()).sum())
    }

    pub(crate) fn rulebook(&self, modules: &[&Node], files: &Files) -> Result<Arc<Rulebook>, Diagnostic> {
        let mut key =
            modules.iter().map(|module| Ok(module.text()?.into_owned())).collect::<Result<Vec<_>, _>>()?;
        key.sort();
        if let Some(known) = self.rulebooks.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(known.clone());
        }
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let modules = Loader::new(files, &mut parsed).load(modules)?;
        // A stat named like a track is a slip, and must not hide the track from formulas.
        let taken: Vec<&str> =
            modules.iter().flat_map(|module| [module.tracks(), module.measures()]).flatten().collect();
        let extra_stats =
            self.names.extra_stats.iter().filter(|stat| !taken.contains(&stat.as_str())).cloned().collect();
        let names = ScenarioNames { extra_stats, ..self.names.clone() };
        let rulebook = Arc::new(Rulebook::new(link(&modules, &names, &built_in_modules)?, &self.beside_d100));
        let mut rulebooks = self.rulebooks.write().unwrap_or_else(PoisonError::into_inner);
        Ok(rulebooks.entry(key).or_insert(rulebook).clone())
    }

    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        let rulebooks = self.rulebooks.read().unwrap_or_else(PoisonError::into_inner);
        Diagnostic::in_order(rulebooks.values().flat_map(|rulebook| rulebook.warnings()).collect())
    }
}

/// The stats that any of these modules has, in lower case. A fault in one is left for linking to tell.
pub(crate) fn declared_stats<'a>(modules: impl Iterator<Item = &'a Node>, files: &Files) -> HashSet<String> {
    let (mut parsed, mut seen) = (Parsed::default(), HashSet::new());
    for module in modules.filter(|module| seen.insert(module.label())) {
        drop(Loader::new(files, &mut parsed).load(&[module]));
    }
    parsed.values().flat_map(|module| module.stats()).map(|stat| stat.name.to_lowercase()).collect()
}

/// Finds the mistakes in a rule file by itself, and gives any warnings.
///
/// A module may lean on others that a scenario supplies, so it also passes if it fits the usual ones.
pub fn check_rules(
    world: Arc<dyn quintain_world::World>,
    path: &Path,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    const COMPANY: [&[&str]; 3] = [&["hit-points"], &["era", "hit-points"], &["d20", "hit-points"]];
    let files = Files::beside(world, path);
    let source = files.text(&files.scenario(), None)?;
    let at = quintain_lang::Span { source, range: 0..0 };
    let library = Library::new(ScenarioNames::default(), Vec::new());
    let link_with = |others: &[&str]| {
        let scenario = files.scenario();
        let names: Vec<_> =
            others.iter().chain([&scenario.as_str()]).map(|name| Node::of_text(name, &at)).collect();
        library.rulebook(&names.iter().collect::<Vec<_>>(), &files)
    };
    let Err(mut fewest) = link_with(&[]) else { return Ok(library.warnings()) };
    let alone = places(&fewest);
    for others in COMPANY {
        let Err(fault) = link_with(others) else { return Ok(library.warnings()) };
        // What the company cured was no mistake, unless it brought new ones.
        if places(&fault).is_subset(&alone) && fault.all().len() < fewest.all().len() {
            fewest = fault;
        }
    }
    Err(fewest.note(
        "a rule file that reads a scenario's values or other modules is best checked through that scenario",
    ))
}

fn places(faults: &Diagnostic) -> HashSet<Option<(String, usize)>> {
    faults.all().iter().map(|fault| fault.span().map(|at| (at.source.name.clone(), at.range.start))).collect()
}
