//! The built-in modules, and what a module asks of a character.

use std::path::Path;
use std::sync::Arc;

use quintain_lang::program::StatKind;
use quintain_lang::{Diagnostic, Module, Source, StatSummary, suggestion};
use quintain_world::World;
use serde::Serialize;

use crate::has_extension;

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    /// The first sentence of its opening comment.
    pub summary: String,
}

/// Its stats, tracks and measures include those of the built-in modules that it uses.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    pub name: String,
    /// The comment that opens the file.
    pub summary: String,
    /// The whole file.
    pub text: String,
    pub stats: Vec<Stat>,
    pub uses: Vec<String>,
    pub tracks: Vec<String>,
    pub measures: Vec<String>,
    pub rules: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Stat {
    pub name: String,
    /// As written. Without one, every character must give the stat.
    pub default: Option<String>,
    pub meaning: String,
    /// Those to choose from, if it is `one of` some words.
    pub words: Vec<String>,
    /// The one that declares it.
    pub module: String,
}

/// Every built-in module, in alphabetical order.
pub fn list() -> Result<Vec<Entry>, Diagnostic> {
    let entry = |(name, _): (&str, &str)| {
        let summary = built_in(name)?.summary().split_whitespace().collect::<Vec<_>>().join(" ");
        let first = summary.split_inclusive(". ").next().unwrap_or_default();
        Ok(Entry { name: name.into(), summary: first.trim_end().into() })
    };
    quintain_rulebooks::modules().map(entry).collect()
}

/// `name` is that of a built-in module, or the path of a rule file.
pub fn describe(world: Arc<dyn World>, name: &str) -> Result<Description, Diagnostic> {
    let path = Path::new(name);
    let module = if has_extension(path, "rules") {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Module::parse(&stem, &quintain_study::read_text(world, path)?)?
    } else {
        built_in(name)?
    };
    let used = built_ins_used_by(&module)?;
    let all = || std::iter::once(&module).chain(&used);
    let mut stats: Vec<Stat> = Vec::new();
    for owner in all() {
        for StatSummary { name, kind, default, meaning, .. } in owner.stats() {
            if stats.iter().all(|known| known.name != name) {
                let words = if let StatKind::Word(words) = kind { words } else { Vec::new() };
                stats.push(Stat { name, default, meaning, words, module: owner.name().into() });
            }
        }
    }
    Ok(Description {
        name: module.name().into(),
        summary: module.summary().trim_end().into(),
        text: module.source().text.clone(),
        stats,
        uses: module.uses().iter().map(|used| used.name.clone()).collect(),
        tracks: all().flat_map(Module::tracks).map(String::from).collect(),
        measures: all().flat_map(Module::measures).map(String::from).collect(),
        rules: module.rules().into_iter().map(String::from).collect(),
    })
}

fn built_in(name: &str) -> Result<Module, Diagnostic> {
    let Some(text) = quintain_rulebooks::module(name) else {
        let remedy = suggestion(name, quintain_rulebooks::modules().map(|(known, _)| known));
        let error = Diagnostic::error(format!("there is no built-in module called `{name}`"));
        return Err(error.help(remedy.unwrap_or_else(|| "`quintain rules` lists them".into())));
    };
    Module::parse(name, &Source::new(name, text))
}

/// Those it uses, those they use, and so on.
fn built_ins_used_by(module: &Module) -> Result<Vec<Module>, Diagnostic> {
    let built_ins = |module: &Module| -> Vec<String> {
        module.uses().iter().rev().filter(|used| !used.is_file).map(|used| used.name.clone()).collect()
    };
    let (mut found, mut waiting) = (Vec::<Module>::new(), built_ins(module));
    while let Some(name) = waiting.pop() {
        if found.iter().all(|known| known.name() != name) {
            let used = built_in(&name)?;
            waiting.extend(built_ins(&used));
            found.push(used);
        }
    }
    Ok(found)
}
