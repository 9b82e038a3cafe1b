//! Plays one cell's fight at the points that a search asks for, and remembers how far each has got.

use std::collections::BTreeMap;

use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{Estimate, Table, Tables, Value};

use super::Tune;
use super::climb::Point;
use super::search::Trial;
use crate::analyses::progress::Progress;
use crate::analyses::recent::Recent;
use crate::input::toml::Node;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::sweep::Range;

/// The values that one cell's search may try.
pub(super) struct Grid<'a> {
    pub tune: &'a Tune,
    pub cell: &'a Cell<'a>,
    ranges: Vec<Range>,
}

pub(super) struct Trials<'a> {
    grid: &'a Grid<'a>,
    played: BTreeMap<Point, (Progress, Option<Estimate>)>,
    recent: Recent<Point>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(tune: &'a Tune, cell: &'a Cell<'a>) -> Result<Self, Diagnostic> {
        Ok(Self {
            tune,
            cell,
            ranges: tune.varied.iter().map(|number| number.range(cell)).collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn last(&self) -> Point {
        self.ranges.iter().map(|range| range.count as u64 - 1).collect()
    }

    pub(super) fn nodes(&self, point: &Point) -> Vec<Node> {
        self.ranges.iter().zip(point).map(|(range, &place)| range.node(place as usize)).collect()
    }

    pub(super) fn values(&self, point: &Point) -> Vec<Value> {
        self.nodes(point).iter().map(|node| node.as_number().into()).collect()
    }

    /// As in `skill = 2, ac = 14`.
    pub(super) fn describe(&self, point: &Point) -> String {
        let numbers = self.tune.varied.iter().zip(self.values(point));
        numbers.map(|(number, value)| format!("{} = {value}", number.name)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn set_up(&self, point: &Point) -> Result<CellSetup, Diagnostic> {
        let settings = self.tune.varied.iter().zip(self.nodes(point));
        let cell =
            settings.fold(self.cell.clone(), |cell, (number, node)| cell.with(number.key.clone(), node));
        self.tune.fight.set_up(&cell, &self.tune.fight.sides(&cell)?)
    }
}

impl<'a> Trials<'a> {
    pub(super) fn new(grid: &'a Grid<'a>) -> Self {
        Self { grid, played: BTreeMap::new(), recent: Recent::default() }
    }

    /// The fight's tables at a point, once it has been played up to `fights`.
    pub(super) fn tables(&mut self, point: &Point, fights: u64, watch: &Watch) -> Result<Tables, Stop> {
        let Grid { tune, cell, .. } = self.grid;
        let (progress, metric) = self.played.entry(point.clone()).or_default();
        let built = self.recent.get(point.clone(), || self.grid.set_up(point)).map_err(Stop::Fault);
        let tables = built.and_then(|built| tune.fight.play_to(cell, &built, progress, fights, watch));
        let tables = tables.map_err(|stop| match stop {
            Stop::Fault(fault) => {
                Stop::Fault(fault.note(format!("while trying {}", self.grid.describe(point))))
            }
            Stop::Interrupted => stop,
        })?;
        *metric = tables["summary"].estimates(&tune.metric)(0);
        Ok(tables)
    }

    pub(super) fn play(&mut self, point: &Point, fights: u64, watch: &Watch) -> Result<Trial, Stop> {
        self.tables(point, fights, watch)?;
        let (progress, metric) = &self.played[point];
        let is_solved = matches!(progress, Progress::Finished { .. });
        Ok(Trial { metric: *metric, fights: if is_solved { self.grid.cell.scenario.fights } else { fights } })
    }

    /// Null if every point was solved.
    pub(super) fn fights(&self) -> Value {
        Some(self.played.values().map(|(progress, _)| progress.fights()).sum::<u64>())
            .filter(|&fights| fights > 0)
            .into()
    }

    /// Adds a row for each point tried.
    pub(super) fn list(&self, search: &mut Table) {
        for (point, (progress, metric)) in &self.played {
            let fights = Some(progress.fights()).filter(|&fights| fights > 0).into();
            search.push_row(
                self.grid.values(point).into_iter().chain([fights]).chain(Estimate::entries(*metric)),
            );
        }
    }
}
