//! Plays the changes of one cell: first each by itself, then fight by fight beside the others.

use std::collections::BTreeMap;

use quintain_engine::{Compiled, Ending, Outcome, Setup, Stop, Watch};
use quintain_results::{Estimate, Tables};
use rayon::prelude::*;

use super::Worth;
use super::change::Change;
use super::paired::Difference;
use super::price::{Curve, Price};
use crate::analyses::progress::Progress;
use crate::scenario::cell::Cell;

/// Fights held in memory at once, for each setup.
const BATCH: u64 = 1 << 15;

pub(super) struct Found {
    /// Of the fight with the change made.
    pub tables: Tables,
    /// `None` for the fight as written.
    pub gain: Option<Estimate>,
    pub worth: Option<Estimate>,
    /// Whether any fight ended otherwise, if only in another round.
    mattered: bool,
}

impl Found {
    pub(super) fn verdict(&self) -> Option<&'static str> {
        Some(match self.gain? {
            gain if gain.low > 1e-12 => "helps",
            gain if gain.high < -1e-12 => "hurts",
            // A few fights may all end alike by luck.
            gain if gain.is_exact() || !self.mattered && gain.high < 0.005 => "no effect",
            _ => "too close to call",
        })
    }
}

/// A change against the fight as written, and against its own price.
#[derive(Clone, Copy, Default)]
struct Pairs {
    gain: Difference,
    overpaid: Difference,
    mattered: bool,
}

fn win_rate(tables: &Tables) -> Estimate {
    tables["summary"].estimates("win_a")(0).unwrap_or(Estimate::exact(0.0))
}

impl Worth {
    /// The first change is the one that changes nothing.
    pub(super) fn measure(&self, cell: &Cell, changes: &[Change], watch: &Watch) -> Result<Vec<Found>, Stop> {
        let named = |change: &Change| {
            self.play(cell, change, watch).map_err(|stop| match stop {
                Stop::Fault(fault) if !change.edits.is_empty() => {
                    Stop::Fault(fault.note(format!("with the change {}", change.name)))
                }
                _ => stop,
            })
        };
        let played = changes.iter().map(named).collect::<Result<Vec<Tables>, Stop>>()?;
        let rates: Vec<Estimate> = played.iter().map(win_rate).collect();
        let mut curve = Curve::new(rates[0].value, 2.0 * rates[0].half_width(), |points| {
            let Some(stat) = &self.price else { return Ok(None) };
            match self.play(cell, &Change::raising(stat, points), watch) {
                Ok(tables) => Ok(Some(win_rate(&tables).value)),
                // So much or so little of the stat is not the user's mistake: it is off the price list.
                Err(Stop::Fault(_)) => Ok(None),
                Err(stop) => Err(stop),
            }
        });
        let prices = rates.iter().map(|rate| curve.price(rate.value)).collect::<Result<Vec<_>, Stop>>()?;
        let is_sampled = rates.iter().any(|rate| !rate.is_exact());
        let pairs = if is_sampled { self.pair(cell, changes, &prices, watch)? } else { Vec::new() };

        let mut found = Vec::new();
        for (place, tables) in played.into_iter().enumerate() {
            let (rate, pairs) = (rates[place].value, pairs.get(place));
            let gain = pairs.map_or(Estimate::exact(rate - rates[0].value), |pairs| pairs.gain.estimate());
            let is_the_unit =
                self.price.as_ref().is_some_and(|stat| Change::raising(stat, 1).name == changes[place].name);
            let noise = pairs.map_or(0.0, |pairs| pairs.overpaid.estimate().half_width());
            let worth = match prices[place].filter(|_| self.price.is_some() && place > 0).map(Price::points) {
                Some(_) if is_the_unit => Some(Estimate::exact(1.0)),
                Some(value) => {
                    curve.price(rate - noise)?.zip(curve.price(rate + noise)?).map(|(less, more)| {
                        let (less, more) = (less.points(), more.points());
                        Estimate { value, low: value.min(less).min(more), high: value.max(less).max(more) }
                    })
                }
                None => None,
            };
            let mattered = pairs.is_some_and(|pairs| pairs.mattered);
            found.push(Found { tables, gain: Some(gain).filter(|_| place > 0), worth, mattered });
        }
        Ok(found)
    }

    fn play(&self, cell: &Cell, change: &Change, watch: &Watch) -> Result<Tables, Stop> {
        self.fight.play_to(
            cell,
            &change.set_up(&self.fight, cell)?,
            &mut Progress::default(),
            u64::MAX,
            watch,
        )
    }

    fn pair(
        &self,
        cell: &Cell,
        changes: &[Change],
        prices: &[Option<Price>],
        watch: &Watch,
    ) -> Result<Vec<Pairs>, Stop> {
        let mut contenders = changes.to_vec();
        let mut place_of = BTreeMap::from([(0, 0)]);
        for (stat, price) in
            self.price.iter().flat_map(|stat| prices.iter().flatten().map(move |price| (stat, price)))
        {
            for points in [price.whole, price.whole + i64::from(price.part > 0.0)] {
                place_of.entry(points).or_insert_with(|| {
                    contenders.push(Change::raising(stat, points));
                    contenders.len() - 1
                });
            }
        }
        let compile = |change: &Change| {
            let setup = change.set_up(&self.fight, cell)?.setup;
            Compiled::new(&Setup { gauges: Vec::new(), records: Vec::new(), ..setup })
        };
        let compiled = contenders.iter().map(compile).collect::<Result<Vec<_>, _>>()?;

        let (seed, fights) = (cell.seed()?, cell.scenario.fights);
        let won = |ending: &Ending| f64::from(ending.outcome == Outcome::WinA);
        let mut pairs = vec![Pairs::default(); changes.len()];
        for start in (0..fights).step_by(BATCH as usize) {
            if !watch(0) {
                return Err(Stop::Interrupted);
            }
            let batch = |compiled: &Compiled| {
                let results = compiled.each(seed, start..fights.min(start + BATCH))?;
                Ok(results.into_iter().map(|result| result.ending).collect())
            };
            let endings: Vec<Result<Vec<Ending>, Stop>> = compiled.par_iter().map(batch).collect();
            let endings = endings.into_iter().collect::<Result<Vec<_>, _>>()?;
            for ((pairs, changed), price) in pairs.iter_mut().zip(&endings).zip(prices) {
                let Price { whole, part } = price.unwrap_or(Price { whole: 0, part: 0.0 });
                let [less, more] =
                    [whole, whole + 1].map(|points| &endings[place_of.get(&points).copied().unwrap_or(0)]);
                for (fight, ending) in changed.iter().enumerate() {
                    pairs.gain.add(won(ending) - won(&endings[0][fight]));
                    pairs
                        .overpaid
                        .add(won(ending) - (1.0 - part) * won(&less[fight]) - part * won(&more[fight]));
                    pairs.mattered |= *ending != endings[0][fight];
                }
            }
        }
        Ok(pairs)
    }
}
