//! `goal`: the values that make the metric highest or lowest, measured again on fights that did not choose them.

use std::cell::OnceCell;

use quintain_dice::TOLERANCE;
use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::Prominence::{Headline, Notable};
use quintain_results::{ColumnSpec, Estimate, Type, format};

use super::Found;
use super::climb::{Climb, Point};
use super::search::Trial;
use super::trials::{Grid, Trials};
use super::varied::Budget;
use crate::analyses::progress::Progress;
use crate::input::text::{fold, unknown};
use crate::input::toml::Node;
use crate::scenario::cell::Cell;
use crate::sweep::keys::Key;

/// Turns the seed of the search into that of the fresh fights.
const FRESH: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) fn columns(has_budget: bool) -> Vec<ColumnSpec> {
    let cost = has_budget.then(|| ColumnSpec::note("cost", Type::Real).shown(Headline));
    let tried_all = ColumnSpec::note("tried_all", Type::Bool).labelled("every value tried").shown(Notable);
    [ColumnSpec::note("goal", Type::Text)].into_iter().chain(cost).chain([tried_all]).collect()
}

pub(super) fn goal(cell: &Cell) -> Result<&'static str, Diagnostic> {
    const GOALS: [&str; 2] = ["highest", "lowest"];
    let node = cell.require("tune", "goal", "\"highest\"")?;
    let text = node.text()?;
    GOALS.into_iter().find(|goal| *goal == fold(&text)).ok_or_else(|| unknown("goal", &text, &node.at, GOALS))
}

pub(super) fn find(grid: &Grid, trials: &mut Trials, watch: &Watch) -> Result<Found, Stop> {
    let Grid { tune, cell, .. } = *grid;
    let (goal, budget, fault) = (goal(cell)?, Budget::read(cell, &tune.varied)?, OnceCell::new());
    let cost = |point: &Point| {
        let Some(budget) = &budget else { return Some(0.0) };
        let cost = budget.cost(&grid.nodes(point));
        let cost =
            cost.map_err(|error| fault.get_or_init(|| error.note(format!("at {}", grid.describe(point)))));
        cost.ok().filter(|&cost| cost <= budget.most + TOLERANCE)
    };
    let play = |point: &Point, fights| {
        fault.get().cloned().map_or(Ok(()), Err)?;
        let trial = trials.play(point, fights, watch)?;
        let turned = |Estimate { value, low, high }| Estimate { value: -value, low: -high, high: -low };
        Ok::<_, Stop>(Trial {
            metric: if goal == "lowest" { trial.metric.map(turned) } else { trial.metric },
            ..trial
        })
    };
    let mut climb = Climb::new(grid.last(), cell.scenario.fights, &cost, play);
    let (summit, is_empty) = (climb.run()?, climb.trials.is_empty());
    fault.get().cloned().map_or(Ok(()), Err)?;
    if let Some(Budget { most, at, .. }) = budget.as_ref().filter(|_| is_empty) {
        let fault =
            Diagnostic::error(format!("no values were found that cost {} or less", format::number(*most)));
        return Err(fault
            .at(at)
            .note("without a `cost`, it is the sum of the numbers varied")
            .help("raise `budget`, or widen the ranges")
            .into());
    }
    let Some(summit) = summit else { return Ok(Found { notes: vec![goal.into()], ..Found::default() }) };

    // The winner of many noisy trials was lucky in them, so its own figures would flatter it.
    let fresh = cell.with(Key::Seed, Node::of_text(&(cell.seed()? ^ FRESH).to_string(), &tune.varied[0].at));
    let tables = match cell.scenario.exact {
        true => trials.tables(&summit.point, u64::MAX, watch)?,
        false => tune.fight.play_to(
            &fresh,
            &grid.set_up(&summit.point)?,
            &mut Progress::default(),
            u64::MAX,
            watch,
        )?,
    };
    let end = |pick: fn(u64, u64) -> u64| {
        let ends = |ends: Point, rival: &Point| {
            ends.into_iter().zip(rival).map(|(end, &place)| pick(end, place)).collect()
        };
        summit.rivals.iter().fold(summit.point.clone(), ends)
    };
    let cost = budget.as_ref().map(|_| cost(&summit.point).into());
    Ok(Found {
        notes: [goal.into()].into_iter().chain(cost).chain([summit.tried_all.into()]).collect(),
        points: Some([summit.point.clone(), end(u64::min), end(u64::max)]),
        tables,
    })
}
