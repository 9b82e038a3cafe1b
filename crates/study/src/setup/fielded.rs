//! The squads that a cell's line-ups put on the field.

use std::collections::HashMap;

use quintain_engine::limits::MAX_FIGHTERS;
use quintain_engine::{Side, Squad};
use quintain_lang::Diagnostic;

use crate::cast::lineup::{Entry, Lineup};
use crate::limits;
use crate::scenario::cell::Cell;
use crate::setup::squads::SquadBuilder;

/// The squads of a cell, and which character each is.
#[derive(Default)]
pub(crate) struct Fielded {
    pub squads: Vec<Squad>,
    pub characters: Vec<usize>,
    /// How many squads each character has on each side.
    repeats: HashMap<(Side, usize), usize>,
}

impl Fielded {
    pub(crate) fn of(squads: Vec<Squad>, characters: Vec<usize>) -> Self {
        Self { squads, characters, repeats: HashMap::new() }
    }

    /// Adds a line-up's squads. A character listed several times running makes one squad.
    pub(crate) fn add(
        &mut self,
        lineup: &Lineup,
        (side, wave): (Side, usize),
        cell: &Cell,
        builder: &SquadBuilder,
    ) -> Result<(), Diagnostic> {
        let mut fighters = 0;
        let mut last: Option<&Entry> = None;
        for entry in &lineup.entries {
            let written = match &entry.count {
                Some(count) => Some(count),
                None => cell.character_key(entry.character, "count")?,
            };
            let count =
                written.map_or(Ok(1), |count| cell.whole(count, "count", 0..=MAX_FIGHTERS as u64))? as usize;
            if count == 0 {
                continue;
            }
            fighters += count;
            limits::within(fighters, MAX_FIGHTERS, "fighters on one side", &lineup.at)?;
            match self.squads.last_mut() {
                Some(squad) if last.is_some_and(|last| last.name == entry.name) => squad.count += count,
                _ => {
                    let mut squad = builder.squad(entry, side, wave, count)?;
                    let repeats = self.repeats.entry((side, entry.character)).or_default();
                    *repeats += 1;
                    if *repeats > 1 {
                        squad.name = format!("{} ({repeats})", squad.name);
                    }
                    self.squads.push(squad);
                    self.characters.push(entry.character);
                }
            }
            last = Some(entry);
        }
        if fighters == 0 {
            let fault = Diagnostic::error("there is nobody on this side").at(&lineup.at);
            return Err(fault.help("list a character whose `count` is at least 1"));
        }
        let side_a = self.squads.partition_point(|squad| squad.side == Side::A);
        limits::within(
            self.squads.len() - side_a,
            limits::NAMES,
            "characters in the waves of one series",
            &lineup.at,
        )
    }
}
