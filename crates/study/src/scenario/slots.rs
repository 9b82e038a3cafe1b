//! Refuses a change to a slot of `[rules]` that would not do what it says.

use std::collections::BTreeSet;

use quintain_lang::{Diagnostic, Span};
use quintain_results::format;

use crate::input::text::{did_you_mean, fold, quoted};
use crate::input::toml::{Field, Node};
use crate::sweep::Setting;
use crate::sweep::keys::Key;

/// A misspelt slot would add a module where it was meant to replace one.
///
/// `swept` is what the file's own sweep sets, before `--set` narrows it.
pub(super) fn check(slots: &[Field], settings: &[Setting], swept: &[Setting]) -> Result<(), Diagnostic> {
    if let Some(misplaced) = slots.iter().find_map(Field::misplaced) {
        return Err(misplaced);
    }
    for Setting { key, at, .. } in settings {
        let Key::Slot(slot) = key else { continue };
        let unnumbered = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_string();
        let written = || slots.iter().map(|field| field.name.as_str());
        if written().all(|name| unnumbered(name) != unnumbered(slot))
            && let Some(help) = did_you_mean(slot, written())
        {
            return Err(Diagnostic::error(format!("[rules] has no slot called {}", quoted(slot)))
                .at(at)
                .help(help)
                .help(format!("if it is a slot of its own, add `{slot} = \"none\"` under [rules]")));
        }
    }
    let all = || slots_in(settings).chain(slots_in(swept));
    let written = || slots.iter().map(|field| (field.name.as_str(), &field.node));
    for Setting { key, at, node } in settings {
        let Key::Slot(slot) = key else { continue };
        if !is_empty(node) || written().any(|(name, _)| name == slot) {
            continue;
        }
        let holder = written().chain(all()).find(|&(name, modules)| name != slot && holds(modules, slot));
        let is_filled = all().any(|(name, modules)| name == slot && !is_empty(modules));
        // Emptying the slot would leave the module in play, in a slot that nothing changes.
        let stays = holder.is_some_and(|(holder, _)| all().all(|(name, _)| name != holder));
        if !is_filled || stays {
            let others = written().chain(all()).map(|(name, _)| name).filter(|name| name != slot);
            return Err(nothing_to_empty(slot, at, others.collect(), holder.map(|(name, _)| name)));
        }
    }
    Ok(())
}

fn slots_in(settings: &[Setting]) -> impl Iterator<Item = (&str, &Node)> {
    settings.iter().filter_map(|setting| match &setting.key {
        Key::Slot(slot) => Some((slot.as_str(), &setting.node)),
        _ => None,
    })
}

fn is_empty(modules: &Node) -> bool {
    modules.list().iter().all(|module| module.label().eq_ignore_ascii_case("none"))
}

fn holds(modules: &Node, name: &str) -> bool {
    modules.list().iter().any(|module| fold(module.label().trim_end_matches(".rules")) == fold(name))
}

fn nothing_to_empty(slot: &str, at: &Span, slots: BTreeSet<&str>, holder: Option<&str>) -> Diagnostic {
    let slot = quoted(slot);
    let fault = Diagnostic::error(format!("[rules] has no slot called {slot}, so \"none\" removes nothing"))
        .at(at)
        .help(match slots.is_empty() {
            true => "it has no slots yet, so leave this out".into(),
            false => format!("choose from {}", format::list(slots.into_iter().map(quoted), "and")),
        });
    match holder {
        Some(holder) => {
            fault.help(format!("the module {slot} is in the slot `{holder}`: set `rules.{holder}`"))
        }
        None => fault,
    }
}
