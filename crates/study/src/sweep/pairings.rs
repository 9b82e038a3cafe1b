//! A tournament as a sweep: every ordered pair of entrants is a cell, on two axes of their own.

use quintain_lang::Diagnostic;
use sha2::{Digest, Sha256};

use super::entrants::{self, Entrant};
use super::keys::Key;
use super::{Axis, Case, Choices, Setting, Sweep};
use crate::cast::Cast;
use crate::input::toml::Node;

pub(crate) const SIDES: [&str; 2] = ["a", "b"];

/// Adds the axes `a` and `b`, if the scenario is a tournament.
pub(crate) fn add(document: &Node, cast: &Cast, sweep: &mut Sweep) -> Result<(), Diagnostic> {
    let Some(heading) = document.field("tournament") else { return Ok(()) };
    let entrants = entrants::read(&heading.node, cast)?;
    let sets_sides = |key: &str| ["a", "b", "waves"].contains(&key);
    let written =
        document.get("fight").into_iter().flat_map(Node::fields).find(|field| sets_sides(&field.name));
    let swept =
        sweep.settings().find(|setting| matches!(setting.key, Key::Study("fight", key) if sets_sides(key)));
    let namesake = sweep.axes.iter().find(|axis| SIDES.contains(&axis.name.as_str()));
    if let Some(at) = written
        .map(|field| field.at.clone())
        .or(swept.map(|set| set.at))
        .or(namesake.map(|axis| axis.at.clone()))
    {
        let fault = Diagnostic::error("in a tournament the entrants take turns as sides `a` and `b`");
        return Err(fault.at(&at).help("remove this, and list everyone under `entrants`"));
    }
    for side in SIDES {
        let case = |entrant: &Entrant| {
            let setting = Setting {
                key: Key::Study("fight", side),
                at: heading.at.clone(),
                node: entrant.lineup.clone(),
            };
            Case { name: entrant.name.clone(), settings: vec![setting] }
        };
        sweep.axes.push(Axis::new(
            side.into(),
            &heading.at,
            Choices::Cases(entrants.iter().map(case).collect()),
        ));
    }
    Ok(())
}

/// The entrants who meet in a cell.
pub(crate) fn of_cell(sweep: &Sweep, cell: u64) -> [String; 2] {
    let choices = sweep.choices(cell);
    SIDES.map(|side| {
        let found = sweep.axes.iter().zip(&choices).find(|(axis, _)| axis.name == side);
        found.map(|(axis, &choice)| axis.value(choice).to_string()).unwrap_or_default()
    })
}

/// Gives each pairing luck of its own, which the intervals of ratings count on.
pub(crate) fn seed([a, b]: [String; 2], seed: u64) -> u64 {
    let digest = Sha256::digest(format!("{seed}\0{a}\0{b}"));
    digest.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}
