//! Events, the moments of the fight loop, and the order of their handlers.

use rustc_hash::FxHashSet;

use super::layers::{Declared, Modules};
use crate::diagnostic::{alternatives, arguments};
use crate::library::Library;
use crate::program::{Handler, Moments, Program, RuleId};
use crate::resolve::Place;
use crate::syntax::tree::{HIDDEN, HandlerText, Timing};
use crate::{Diagnostic, Module, Span, suggestion};

const MOMENTS: [&str; 11] = [
    "start",
    "round_start",
    "round",
    "turn",
    "round_end",
    "rest",
    "step",
    "turn_end",
    "encounter_start",
    "encounter_end",
    "fight_end",
];

/// How many of those no event may be named like. A module's own event hides any of the others.
const RESERVED: usize = 7;

fn moment<'a>(all: &'a mut Moments, name: &str) -> Option<&'a mut Vec<Handler>> {
    let lists = [
        &mut all.start,
        &mut all.round_start,
        &mut all.round,
        &mut all.turn,
        &mut all.round_end,
        &mut all.rest,
        &mut all.step,
        &mut all.turn_end,
        &mut all.encounter_start,
        &mut all.encounter_end,
        &mut all.fight_end,
    ];
    MOMENTS.into_iter().zip(lists).find_map(|(known, list)| (known == name).then_some(list))
}

/// A handler that can run, where its body stands, and how many arguments it is passed.
pub(super) type Live<'a> = (Declared<'a, HandlerText>, Place, usize);

/// Fills in the lists of handlers, numbering their rules from `first_rule`.
pub(super) fn declare<'a>(
    modules: &Modules<'a>,
    program: &mut Program,
    first_rule: RuleId,
    library: &Library,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Live<'a>> {
    declare_events(modules, program, faults);
    let mut handlers: Vec<_> = modules.all(|file| &file.handlers).collect();
    handlers.sort_by_key(|handler| handler.line.timing);
    // Modules may each declare a condition, but it has one clock.
    let mut clocks = FxHashSet::default();
    handlers.retain(|Declared { line, .. }| {
        line.timing != Timing::First || clocks.insert((&line.event.source.text, line.event.range.start))
    });
    let mut live = Vec::new();
    for handler in handlers {
        let HandlerText { event, parameters, even_if_down, .. } = handler.line;
        let name = event.text();
        let is_hidden = MOMENTS[RESERVED..].contains(&name)
            && program.names.events.contains_key(name)
            && handler.line.timing != Timing::First;
        let (list, place, passed) = if let Some(list) =
            moment(&mut program.moments, name).filter(|_| !is_hidden)
        {
            (list, if name == "round" { Place::Round } else { Place::Fighter }, 0)
        } else if let Some(&(id, passed)) = program.names.events.get(&handler.line.event_name()) {
            (&mut program.events[id], Place::Rule, passed)
        } else if library.names(Module::events).any(|known| known == handler.line.event_name()) {
            // Its body may well read what only the absent module declares.
            continue;
        } else {
            let known = program.names.events.keys().map(String::as_str).chain(library.names(Module::events));
            faults.push(never_emitted(event, known));
            continue;
        };
        if let Some(spare) = parameters.get(passed) {
            faults.push(
                Diagnostic::error(format!("`{name}` comes with {}", arguments(passed))).at(&spare.name).help(
                    if place == Place::Rule {
                        "remove this parameter"
                    } else {
                        "remove it: the fighter is `me`"
                    },
                ),
            );
            continue;
        } else if *even_if_down && place != Place::Fighter {
            faults.push(
                Diagnostic::error(format!("`on {name}` runs whoever is down"))
                    .at(event)
                    .help("remove `even if down`"),
            );
        }
        list.push(Handler { rule: first_rule + live.len(), even_if_down: *even_if_down });
        live.push((handler, place, passed));
    }
    live
}

fn never_emitted<'a>(event: &Span, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let name = event.text();
    let error = Diagnostic::error(format!("nothing emits `{name}`, so this would never run")).at(event);
    if let Some((condition, _)) = name.split_once(char::is_whitespace) {
        let conditions = known.filter_map(|event| Some(event.split_once(HIDDEN)?.0));
        let help =
            suggestion(condition, conditions).unwrap_or_else(|| format!("declare `condition {condition}`"));
        return Diagnostic::error(format!("there is no condition called `{condition}`")).at(event).help(help);
    }
    match suggestion(name, known.chain(MOMENTS)) {
        Some(near) => error.help(near),
        None => error
            .help(format!("for a moment of the fight, write {}", alternatives(MOMENTS)))
            .help(format!("if its module is not always loaded, add the line `event {name}`")),
    }
}

fn declare_events(modules: &Modules, program: &mut Program, faults: &mut Vec<Diagnostic>) {
    for group in modules.by_name(|file| &file.events, |(name, _)| name) {
        let (name, count) = group[0].line;
        let text = name.text();
        if MOMENTS[..RESERVED].contains(&text) {
            faults.push(
                Diagnostic::error(format!("only the fight loop can bring about `{text}`"))
                    .at(name)
                    .help("give the event another name, or put what is shared in a rule and call that"),
            );
        } else if let Some((other, differs)) = group.iter().map(|it| it.line).find(|it| it.1 != *count) {
            let (here, there) = (arguments(*differs), arguments(*count));
            faults.push(
                Diagnostic::error(format!("`{text}` comes with {here} here, and with {there} elsewhere"))
                    .at(other)
                    .also(name, "the other one")
                    .help("give it the same arguments everywhere"),
            );
        }
        program.names.events.insert(text.to_owned(), (program.events.len(), *count));
        program.events.push(Vec::new());
    }
}
