//! Reads `entrants`: names, teams, whole sheets, and every combination of gear slots.

use std::collections::HashSet;

use quintain_lang::Diagnostic;

use super::rows::{self, Rows};
use crate::cast::lineup::Lineup;
use crate::cast::{Cast, Member};
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::Node;
use crate::limits;
use crate::sweep::keys::only_keys;

const KEYS: [&str; 1] = ["entrants"];
/// The keys of an entry that stands for every combination of gear.
const OUTFIT_KEYS: [&str; 2] = ["who", "gear"];

pub(crate) struct Entrant {
    pub name: String,
    /// As it would be written for a side of a fight.
    pub lineup: Node,
    /// Carried besides the character's own gear.
    pub gear: Vec<usize>,
}

pub(crate) fn read(table: &Node, cast: &Cast) -> Result<Vec<Entrant>, Diagnostic> {
    only_keys(table, &KEYS)?;
    let example = "as in `entrants = [\"knight\", \"rogue\"]`, or `entrants = \"all\"`";
    let list = table.get("entrants").ok_or_else(|| {
        Diagnostic::error("[tournament] has no `entrants`")
            .at(&table.at)
            .help(format!("list them, {example}"))
    })?;
    let mut entrants = Vec::new();
    for entry in list.list() {
        match entry.get("gear") {
            Some(slots) => entrants.extend(outfits(entry, slots, list.list().len() > 1, cast)?),
            None => entrants.extend(named(entry, cast)?),
        }
        limits::within(entrants.len(), limits::ENTRANTS, "entrants", &entry.at)?;
    }
    let mut names = HashSet::new();
    if let Some(again) = entrants.iter().find(|entrant| !names.insert(&entrant.name)) {
        let fault = Diagnostic::error(format!("{} is entered twice", quoted(&again.name)));
        return Err(fault.at(&list.at).help("list each entrant once; each also plays its own double"));
    }
    if entrants.len() < 2 {
        let fault = Diagnostic::error("a tournament needs at least two entrants").at(&list.at);
        return Err(fault.help(format!("list more, {example}")));
    }
    Ok(entrants)
}

/// A character or a team, or everyone in a sheet or in the scenario.
fn named(entry: &Node, cast: &Cast) -> Result<Vec<Entrant>, Diagnostic> {
    let entrant = |name: &str, lineup: Node| Entrant { name: name.into(), lineup, gear: Vec::new() };
    let alone = |member: &Member| entrant(&member.name, Node::of_text(&member.name, &entry.at));
    let characters = &cast.characters;
    let of_sheet = || Ok(Rows::read(entry, false, cast)?.members.into_iter().map(alone).collect());
    let Some(text) = entry.as_str() else {
        Lineup::read(entry, cast)?;
        return Ok(vec![entrant(&entry.label(), entry.clone())]);
    };
    if let Some(character) = characters.find(text) {
        return Ok(vec![alone(&characters[character])]);
    }
    let is_sheet = characters.iter().any(|member| member.sheet.as_deref() == Some(text));
    if is_sheet || fold(text) == "all" || rows::is_written(entry) {
        return of_sheet();
    }
    match &characters.split(entry)[..] {
        [_] => Err(unknown("character", text, &entry.at, characters.names().chain(["all"]))),
        names => names.iter().map(|name| Ok(alone(&characters[cast.character(name)?]))).collect(),
    }
}

/// One character with each combination of one item from every slot.
fn outfits(entry: &Node, slots: &Node, among_others: bool, cast: &Cast) -> Result<Vec<Entrant>, Diagnostic> {
    entry.only_keys(&OUTFIT_KEYS)?;
    let example = "write it as { who = \"hero\", gear = { body = [\"leather\", \"chain\"], hand = [\"shield\", \"none\"] } }";
    let fault = |cause: &str, at: &Node| Diagnostic::error(cause).at(&at.at).help(example);
    let who = entry.get("who").ok_or_else(|| fault("this does not say `who` carries the gear", entry))?;
    let carrier = &cast.characters[cast.character(who)?].name;
    if slots.fields().is_empty() {
        return Err(fault("`gear` here is a table of slots, each with a list of items", slots));
    }
    let mut outfits: Vec<Vec<usize>> = vec![Vec::new()];
    for slot in slots.fields() {
        if slot.node.list().is_empty() {
            return Err(fault(&format!("the slot {} has no items", quoted(&slot.name)), &slot.node));
        }
        limits::within(outfits.len() * slot.node.list().len(), limits::ENTRANTS, "entrants", &slot.at)?;
        let choices =
            slot.node.list().iter().map(|choice| cast.gear(choice)).collect::<Result<Vec<_>, _>>()?;
        outfits = outfits
            .iter()
            .flat_map(|worn| choices.iter().map(move |more| [&worn[..], more].concat()))
            .collect();
    }
    let entrant = |gear: Vec<usize>| {
        let items = gear.iter().map(|&item| cast.items[item].name.as_str()).collect::<Vec<_>>().join(" + ");
        let name = match (gear.is_empty(), among_others) {
            (true, _) => carrier.clone(),
            (false, true) => format!("{carrier}: {items}"),
            (false, false) => items,
        };
        Entrant { name, lineup: who.clone(), gear }
    };
    Ok(outfits.into_iter().map(entrant).collect())
}
