//! A formula that is put to a cell's fights from outside the scenario, as `trace --find` does.

use quintain_engine::{Reading, Setup};
use quintain_lang::{Diagnostic, Span};

use crate::input::text::quoted;
use crate::input::toml::Node;
use crate::scenario::cell::Cell;
use crate::setup::fielded::Fielded;
use crate::setup::readouts::Readout;
use crate::setup::squads::SquadBuilder;

/// Reads the text as a metric, or as the name of one.
pub(crate) fn reading(cell: &Cell, setup: &Setup, text: &Span) -> Result<Reading, Diagnostic> {
    let scenario = cell.scenario;
    let metric = scenario.section("metrics").iter().find(|metric| metric.name == text.text());
    let formula = metric.map_or_else(|| Node::of_text(text.text(), text), |metric| metric.node.clone());
    let readout = Readout::read("", &formula, scenario, &[])?.0;
    let character = |name: &str| scenario.cast.characters.find(name).unwrap_or(usize::MAX);
    let characters = setup.squads.iter().map(|squad| character(&squad.character)).collect();
    let (fielded, builder) = (Fielded::of(setup.squads.clone(), characters), SquadBuilder::new(cell)?);
    let reading = readout.reading(&builder.rulebook, &fielded).ok_or_else(|| {
        Diagnostic::error(format!(
            "this fight lacks the character or the rules that {} reads",
            quoted(text.text())
        ))
        .at(text)
    })?;
    builder.values(&setup.squads, [&reading.formula].into_iter())?;
    Ok(reading)
}
