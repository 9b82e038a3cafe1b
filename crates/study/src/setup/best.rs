//! `[best]`: what each side plays for, and how its choices are found.

use quintain_engine::{Best, Goal, Method, Side};
use quintain_lang::Diagnostic;

use crate::input::text::{quoted, unknown};
use crate::input::toml::Node;
use crate::rules::Rulebook;
use crate::scenario::cell::Cell;
use crate::setup::fielded::Fielded;
use crate::setup::readouts::Readout;
use crate::sweep::keys;

/// Some hours' worth.
const MOST_PRACTICE: u64 = 10_000_000_000;

pub(super) fn read(cell: &Cell, rulebook: &Rulebook, fielded: &Fielded) -> Result<Best, Diagnostic> {
    let table = cell.scenario.document.get("best");
    let example =
        "a goal is written as `a.highest = \"hp\"`, where `a` is side a, or all who are in a timeline";
    table.map(|table| table.only_keys(&keys::BEST).map_err(|fault| fault.help(example))).transpose()?;
    let goal = |side: Side| {
        let written = table.and_then(|table| table.get(&side.letter().to_string()));
        written.map(|written| goal(written, side, cell, rulebook, fielded)).transpose()
    };
    let method = |node: &Node| match &*node.text()? {
        "solve" => Ok(Method::Solved),
        "learn" => Ok(Method::Learned),
        other => Err(unknown("method", other, &node.at, vec!["solve", "learn"])),
    };
    let method =
        cell.get("best", "method").map(|node| Ok::<_, Diagnostic>((method(node)?, node))).transpose()?;
    if let Some((Method::Learned, node)) = method.filter(|_| cell.scenario.exact) {
        let fault = Diagnostic::error("a tactic that is learned has no exact results").at(&node.at);
        return Err(fault.help("leave out `--exact`, or leave out `method` under [best]"));
    }
    Ok(Best {
        goals: [goal(Side::A)?, goal(Side::B)?],
        method: method.map(|(method, _)| method).or(cell.scenario.exact.then_some(Method::Solved)),
        practice: cell
            .get("best", "practice")
            .map(|node| cell.whole(node, "practice", 1..=MOST_PRACTICE))
            .transpose()?,
    })
}

fn goal(
    written: &Node,
    side: Side,
    cell: &Cell,
    rulebook: &Rulebook,
    fielded: &Fielded,
) -> Result<Goal, Diagnostic> {
    let [field] = written.fields() else {
        let example = format!("write `{}.highest = \"hp\"`, or `lowest`", side.letter());
        return Err(Diagnostic::error("a side plays for one thing, to make it highest or lowest")
            .at(&written.at)
            .help(example));
    };
    written.only_keys(&["highest", "lowest"])?;
    let (scenario, text) = (cell.scenario, field.node.text()?);
    let metric = scenario.section("metrics").iter().find(|metric| metric.name == text);
    if metric.is_none() && ["win_a", "win_b"].contains(&&*text) {
        let fault =
            Diagnostic::error("a side plays to win unless it is given another goal").at(&field.node.at);
        return Err(fault.help("remove this line, or name a track or a metric"));
    }
    // A metric means what its column does. Any other formula is read by the side itself.
    let formula = metric.map_or(&field.node, |metric| &metric.node);
    let (readout, is_anyones) = Readout::read("", formula, scenario, &[])?;
    if metric.is_some() && is_anyones && side == Side::B {
        return Err(Diagnostic::error(format!(
            "the metric {} names nobody, so it is side a's",
            quoted(&text)
        ))
        .at(&field.node.at)
        .also(&formula.at, "the metric")
        .help("for side b's own, write the formula here; or say whose it is in the metric, as in `a.hp`"));
    }
    let readout = if metric.is_none() { readout.read_by(side) } else { readout };
    let reading = readout.reading(rulebook, fielded).ok_or_else(|| {
        Diagnostic::error(format!(
            "this fight lacks the side, the character or the rules that {} reads",
            quoted(&text)
        ))
        .at(&field.node.at)
        .help("give a goal that every cell can work out")
    })?;
    Ok(Goal { reading, is_highest: field.name == "highest" })
}
