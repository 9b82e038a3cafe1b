//! The loaded modules in order of name, and which of their rival declarations prevails.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::syntax::same_tokens;
use crate::syntax::tree::{File, Layer, RuleText, Setting};
use crate::{Diagnostic, Module, Span};

pub(super) struct Modules<'a>(Vec<&'a Module>);

/// A declaration and the module that makes it.
pub(super) struct Declared<'a, T> {
    pub module: &'a Module,
    pub line: &'a T,
}

impl<T> Clone for Declared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Declared<'_, T> {}

/// A declaration that may be `default` or `replace`.
pub(super) trait Layered {
    fn name(&self) -> &Span;
    fn layer(&self) -> Layer;
    /// Whether two of one layer can stand as one.
    fn agrees_with(&self, other: &Self) -> bool;
    /// How it is declared, without its layer: `rule hurt`.
    fn heading(&self) -> String;
}

impl<'a> Modules<'a> {
    pub(super) fn new(given: &'a [Arc<Module>]) -> Result<Self, Diagnostic> {
        let mut modules: Vec<&Module> = given.iter().map(Arc::as_ref).collect();
        modules.sort_by_key(|module| module.name());
        modules.dedup_by(|a, b| a.name() == b.name() && a.source().text == b.source().text);
        match modules.array_windows().find(|[a, b]| a.name() == b.name()) {
            Some([a, b]) => {
                Err(Diagnostic::error(format!("two different modules are called `{}`", a.name()))
                    .note(format!("they are {} and {}", a.source().name, b.source().name))
                    .help("rename your file, or load only one of them"))
            }
            None => Ok(Self(modules)),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &'a Module> {
        self.0.iter().copied()
    }

    /// Every module's declarations of one kind.
    pub(super) fn all<T: 'a>(&self, kind: fn(&File) -> &Vec<T>) -> impl Iterator<Item = Declared<'a, T>> {
        self.iter()
            .flat_map(move |module| kind(&module.file).iter().map(move |line| Declared { module, line }))
    }

    /// The same, gathered by name, in order of first mention.
    pub(super) fn by_name<T: 'a>(
        &self,
        kind: fn(&File) -> &Vec<T>,
        name: fn(&T) -> &Span,
    ) -> Vec<Vec<Declared<'a, T>>> {
        let mut places = FxHashMap::default();
        let mut groups: Vec<Vec<_>> = Vec::new();
        for declared in self.all(kind) {
            let place = *places.entry(name(declared.line).text()).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(declared);
        }
        groups
    }

    /// Whether `user` leads to `used` by way of `use` lines.
    pub(super) fn builds_on(&self, user: &Module, used: &Module) -> bool {
        let mut reached = vec![user];
        let mut next = 0;
        while let Some(&module) = reached.get(next) {
            for other in self.iter().filter(|other| module.uses().iter().any(|line| other.answers_to(line))) {
                if !reached.iter().any(|seen| seen.name() == other.name()) {
                    reached.push(other);
                }
            }
            next += 1;
        }
        reached[1..].iter().any(|module| module.name() == used.name())
    }

    /// The one of `rivals` that counts: a replacement before a plain one, and a plain one before a default.
    pub(super) fn prevailing<T: Layered>(
        &self,
        mut rivals: Vec<Declared<'a, T>>,
    ) -> Result<Option<Declared<'a, T>>, Diagnostic> {
        let Some(top) = rivals.iter().map(|rival| rival.line.layer()).max() else { return Ok(None) };
        if top == Layer::Replace {
            let (replacements, rest): (Vec<_>, _) = rivals.into_iter().partition(|it| it.line.layer() == top);
            // A replacement must not hide that, say, two health modules are loaded.
            if self.prevailing(rest)?.is_none() {
                return Err(nothing_to_replace(replacements[0].line));
            }
            rivals = replacements;
        }
        rivals.retain(|rival| rival.line.layer() == top);
        let mut best = rivals[0];
        if top != Layer::Plain {
            for &rival in &rivals[1..] {
                if self.builds_on(rival.module, best.module) {
                    best = rival;
                }
            }
        }
        let yields = |rival: &Declared<T>| {
            std::ptr::eq(rival.line, best.line)
                || (rival.line.agrees_with(best.line) && rival.module.name() != best.module.name())
                || (top != Layer::Plain && self.builds_on(best.module, rival.module))
        };
        match rivals.iter().find(|rival| !yields(rival)) {
            Some(&rival) => Err(self.conflict(best, rival)),
            None => Ok(Some(best)),
        }
    }

    fn conflict<T: Layered>(&self, first: Declared<T>, second: Declared<T>) -> Diagnostic {
        let (first, second) =
            if self.builds_on(first.module, second.module) { (second, first) } else { (first, second) };
        let (one, other, heading) = (first.module.name(), second.module.name(), second.line.heading());
        if one == other {
            return Diagnostic::error(format!("`{heading}` is declared twice"))
                .at(second.line.name())
                .also(first.line.name(), "first declared here")
                .help("remove one, or give it another name");
        }
        let help = match second.line.layer() {
            Layer::Plain if self.builds_on(second.module, first.module) => {
                format!("to take the place of the one in `{one}`, write `replace {heading}`")
            }
            Layer::Plain if second.line.name().text() == "hurt" => {
                "load one health module, not two".to_owned()
            }
            Layer::Plain => format!("load only one of them, or write `replace {heading}` in your own"),
            _ => "load only one of them, or let the one that should win `use` the other".to_owned(),
        };
        Diagnostic::error(format!("the modules `{one}` and `{other}` each have their own `{heading}`"))
            .at(second.line.name())
            .also(first.line.name(), "the other one")
            .help(help)
    }
}

pub(super) fn nothing_to_replace(line: &impl Layered) -> Diagnostic {
    Diagnostic::error(format!("no loaded module has a `{}` to replace", line.heading()))
        .at(line.name())
        .help("check the spelling, `use` the module that has it, or remove `replace`")
}

impl Layered for Setting {
    fn name(&self) -> &Span {
        &self.name
    }

    fn layer(&self) -> Layer {
        self.layer
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.once == other.once && same_tokens(&self.value.at, &other.value.at)
    }

    fn heading(&self) -> String {
        self.name.text().to_owned()
    }
}

impl Layered for RuleText {
    fn name(&self) -> &Span {
        &self.name
    }

    fn layer(&self) -> Layer {
        self.layer
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.layer == Layer::Default && same_tokens(&self.at, &other.at)
    }

    fn heading(&self) -> String {
        format!("rule {}", self.name.text())
    }
}
