//! Finds and parses modules, built in or beside the scenario, with all that they `use`.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use quintain_lang::{Diagnostic, Module, Source, Span};

use crate::input::files::{Files, name_beside};
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::Node;

/// Modules already parsed, by where they come from and what they are called.
pub(super) type Parsed = HashMap<(Origin, String), Arc<Module>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    BuiltIn,
    File(String),
}

pub(super) struct Loader<'a> {
    files: &'a Files,
    parsed: &'a mut Parsed,
    loaded: Vec<(Origin, Arc<Module>)>,
    built_ins: Vec<(String, Span)>,
}

/// Every built-in module, for suggestions.
pub(crate) fn built_in_modules() -> Vec<Arc<Module>> {
    static ALL: OnceLock<Vec<Arc<Module>>> = OnceLock::new();
    let parse_all =
        || quintain_rulebooks::modules().filter_map(|(name, text)| parse_built_in(name, text).ok());
    ALL.get_or_init(|| parse_all().collect()).clone()
}

fn parse_built_in(name: &str, text: &str) -> Result<Arc<Module>, Diagnostic> {
    Module::parse(name, &Source::new(format!("{name}.rules (built in)"), text)).map(Arc::new)
}

impl<'a> Loader<'a> {
    pub(super) fn new(files: &'a Files, parsed: &'a mut Parsed) -> Self {
        Self { files, parsed, loaded: Vec::new(), built_ins: Vec::new() }
    }

    /// Files come first, since a copy of a built-in module takes its place wherever that is used.
    pub(super) fn load(mut self, wanted: &[&Node]) -> Result<Vec<Arc<Module>>, Diagnostic> {
        let mut wanted = wanted.to_vec();
        wanted.sort_by_cached_key(|module| module.label().into_owned());
        for module in wanted {
            let name = module.text()?;
            if name.trim_end_matches('.').contains(['.', '/', '\\']) {
                self.file(name_beside("", &name), &module.at)?;
            } else if !name.eq_ignore_ascii_case("none") {
                self.built_ins.push((name.into(), module.at.clone()));
            }
        }
        self.built_ins.push(("core".into(), Span::whole(&Source::new("", ""))));
        while let Some((name, at)) = self.built_ins.pop() {
            self.built_in(&name, &at)?;
        }
        Ok(self.loaded.into_iter().map(|(_, module)| module).collect())
    }

    fn file(&mut self, file: String, at: &Span) -> Result<(), Diagnostic> {
        // Messages quote the lines of a module, so a stranger's file must not name just any file as one.
        if !file.to_ascii_lowercase().ends_with(".rules") {
            let fault = Diagnostic::error(format!("{} is not the name of a rule file", quoted(&file))).at(at);
            return Err(fault.help("the name of a rule file ends in `.rules`"));
        }
        let origin = Origin::File(file.clone());
        if self.loaded.iter().any(|(known, _)| *known == origin) {
            return Ok(());
        }
        let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
        let mut module = self.parse_file(&file, &stem, at)?;
        // A file that builds on the module whose name it shares must go by another.
        if self.has(&stem) || module.uses().iter().any(|used| !used.is_file && used.name == stem) {
            module = self.parse_file(&file, &file, at)?;
        }
        self.add(origin, &module, &file)
    }

    fn parse_file(&mut self, file: &str, name: &str, at: &Span) -> Result<Arc<Module>, Diagnostic> {
        let files = self.files;
        self.parse_once(Origin::File(file.into()), name, || {
            let source = files.text(file, Some(at))?;
            if source.text.trim().is_empty() {
                let fault = Diagnostic::error(format!("`{}` is empty", source.name)).at(at);
                return Err(fault.help("check that it was saved, or leave it out"));
            }
            Module::parse_to_link(name, &source).map(Arc::new)
        })
    }

    fn built_in(&mut self, written: &str, at: &Span) -> Result<(), Diagnostic> {
        let name = fold(written).replace('_', "-");
        if self.has(&name) || self.has(written) {
            return Ok(());
        }
        let Some(text) = quintain_rulebooks::module(&name) else {
            let file = format!("{written}.rules");
            let fault =
                unknown("built-in module", written, at, quintain_rulebooks::modules().map(|(name, _)| name));
            return Err(match self.files.exists(&file) {
                true => Diagnostic::error(fault.message())
                    .at(at)
                    .help(format!("for your own file, write {file:?}")),
                false => fault,
            });
        };
        let module = self.parse_once(Origin::BuiltIn, &name, || parse_built_in(&name, text))?;
        self.add(Origin::BuiltIn, &module, "")
    }

    fn parse_once(
        &mut self,
        origin: Origin,
        name: &str,
        parse: impl FnOnce() -> Result<Arc<Module>, Diagnostic>,
    ) -> Result<Arc<Module>, Diagnostic> {
        let key = (origin, name.to_string());
        if let Some(module) = self.parsed.get(&key) {
            return Ok(module.clone());
        }
        Ok(self.parsed.entry(key).or_insert(parse()?).clone())
    }

    fn add(&mut self, origin: Origin, module: &Arc<Module>, file: &str) -> Result<(), Diagnostic> {
        self.loaded.push((origin, module.clone()));
        for used in module.uses() {
            if used.is_file {
                self.file(name_beside(file, &used.name), &used.at)?;
            } else {
                self.built_ins.push((used.name.clone(), used.at.clone()));
            }
        }
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.loaded.iter().any(|(_, module)| module.name() == name)
    }
}
