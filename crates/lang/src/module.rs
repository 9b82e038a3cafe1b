//! One rule file, parsed but not yet joined to any other.

use std::path::Path;
use std::sync::Arc;

use crate::program::StatKind;
use crate::syntax::tree::{File, HIDDEN, Use};
use crate::{Diagnostic, Source, Span, syntax};

#[derive(Debug)]
pub struct Module {
    name: String,
    source: Arc<Source>,
    pub(crate) file: File,
}

/// A stat as one module declares it.
#[derive(Clone, Debug)]
pub struct StatSummary {
    pub name: String,
    pub kind: StatKind,
    /// As written.
    pub default: Option<String>,
    pub meaning: String,
}

impl Module {
    pub fn parse(name: &str, source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let module = Self::parse_to_link(name, source)?;
        let faults = module.file.damage.faults.clone();
        Diagnostic::or_all(Ok(module), faults)
    }

    /// Keeps the file's mistakes for [`crate::link`] to tell, together with those that it finds in the rest.
    pub fn parse_to_link(name: &str, source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let file = syntax::rule_file(&Span::whole(source))?;
        // Without a module that it uses, most of its names would seem to be mistakes.
        let is_hopeless = file.damage.skipped.iter().any(|line| line.text().starts_with("use"));
        let faults = if is_hopeless { file.damage.faults.clone() } else { Vec::new() };
        Diagnostic::or_all(Ok(Self { name: name.to_owned(), source: source.clone(), file }), faults)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The comment that opens the file, line by line.
    pub fn summary(&self) -> &str {
        &self.file.summary
    }

    pub fn uses(&self) -> &[Use] {
        &self.file.uses
    }

    pub fn stats(&self) -> Vec<StatSummary> {
        let summaries = self.file.stats.iter().map(|stat| StatSummary {
            name: stat.name.text().to_owned(),
            kind: stat.kind.clone(),
            default: stat.default.as_ref().map(|node| node.text().to_owned()),
            meaning: stat.meaning.clone(),
        });
        summaries.collect()
    }

    pub fn tracks(&self) -> Vec<&str> {
        self.file.tracks.iter().map(|track| track.name.text()).filter(|name| self.shows(name)).collect()
    }

    pub fn measures(&self) -> Vec<&str> {
        self.file.measures.iter().map(Span::text).collect()
    }

    /// Its rules and modifiers.
    pub fn rules(&self) -> Vec<&str> {
        self.file.rules.iter().map(|rule| rule.name.text()).filter(|name| self.shows(name)).collect()
    }

    /// Whether a name is anything but a hidden part of a deck, a condition, a list or a stat.
    pub(crate) fn shows(&self, name: &str) -> bool {
        let wholes =
            self.file.decks.iter().chain(&self.file.conditions).chain(self.file.lists.iter().map(|it| &it.0));
        !wholes
            .chain(self.file.stats.iter().map(|stat| &stat.name))
            .any(|whole| name.strip_prefix(whole.text()).is_some_and(|rest| rest.starts_with(HIDDEN)))
    }

    /// Its stats, tracks and measures.
    pub(crate) fn fields(&self) -> Vec<&str> {
        let stats = self.file.stats.iter().map(|stat| stat.name.text());
        stats.chain(self.tracks()).chain(self.measures()).collect()
    }

    /// The events that it emits or declares.
    pub(crate) fn events(&self) -> Vec<&str> {
        self.file.events.iter().map(|(name, _)| name.text()).collect()
    }

    /// Whether this is the module that a `use` line names.
    pub(crate) fn answers_to(&self, line: &Use) -> bool {
        let stem = Path::new(&line.name).file_stem();
        self.name == line.name || (line.is_file && Path::new(&self.name).file_stem() == stem)
    }
}
