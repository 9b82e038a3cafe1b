//! The language from outside: text goes in, and a term, a program or a message comes out.

mod broken;
mod formulas;
mod fuzz;
mod hints;
mod limits;
mod linking;
mod messages;
mod notation;
mod recovery;

use std::sync::{Arc, LazyLock};

use quintain_dice::Term;
use quintain_lang::program::Program;
use quintain_lang::{Diagnostic, Module, ScenarioNames, Source, Span, dice_term, link};

static BUILT_IN: LazyLock<Vec<Arc<Module>>> =
    LazyLock::new(|| quintain_rulebooks::modules().map(|(name, text)| module(name, text).unwrap()).collect());

fn span(text: &str) -> Span {
    Span::whole(&Source::new("formula", text))
}

fn term(text: &str) -> Result<Term, Diagnostic> {
    dice_term(&span(text), &[])
}

fn module(name: &str, text: &str) -> Result<Arc<Module>, Diagnostic> {
    Module::parse_to_link(name, &Source::new(format!("{name}.rules"), text)).map(Arc::new)
}

/// Links modules, given by name and text, with the built-in ones that they `use`.
fn link_with(texts: &[(&str, &str)], names: &ScenarioNames) -> Result<Program, Diagnostic> {
    let mut modules = texts.iter().map(|(name, text)| module(name, text)).collect::<Result<Vec<_>, _>>()?;
    let mut next = 0;
    while let Some(user) = modules.get(next).cloned() {
        for line in user.uses() {
            if !modules.iter().any(|module| module.name() == line.name) {
                modules.extend(BUILT_IN.iter().find(|module| module.name() == line.name).cloned());
            }
        }
        next += 1;
    }
    link(&modules, names, &|| BUILT_IN.clone())
}

fn program(text: &str) -> Result<Program, Diagnostic> {
    link_with(&[("house", text)], &ScenarioNames::default())
}
