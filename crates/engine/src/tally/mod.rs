//! The results of many fights, kept so that they merge exactly in any order.

mod histogram;
mod moments;
mod sum;

use serde::{Deserialize, Serialize};

use self::histogram::{Buckets, Histogram};
use self::moments::Moments;
use crate::{Average, Ending, Findings, Gauge, Setup};

/// [`Gauge::Left`] is tallied in whole numbers, of which this many make a full vitality.
pub(crate) const LEFT_SCALE: f64 = 30_000.0;

/// The default is empty, and merges with the tally of any setup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// In order of rounds.
    endings: Vec<(Ending, u64)>,
    /// Each with how many of its units make 1.
    gauges: Vec<(Moments, f64)>,
    /// For each gauge whose values are counted, the values that it took.
    #[serde(default)]
    readings: Vec<Option<Buckets>>,
    /// By record, then by round.
    records: Vec<Vec<Histogram>>,
}

impl Tally {
    pub(crate) fn new(setup: &Setup) -> Self {
        let scale = |gauge: &Gauge| if matches!(gauge.inner(), Gauge::Left(_)) { LEFT_SCALE } else { 1.0 };
        Self {
            endings: Vec::new(),
            gauges: setup.gauges.iter().map(|gauge| (Moments::default(), scale(gauge))).collect(),
            readings: setup.gauges.iter().map(|gauge| gauge.counts_values().then(Buckets::default)).collect(),
            records: vec![Vec::new(); setup.records.len()],
        }
    }

    pub(crate) fn add_endings(&mut self, ending: Ending, count: u64) {
        // Rounds come first so that a run of ever longer fights adds at the end.
        match self.endings.binary_search_by_key(&(ending.rounds, ending), |(known, _)| (known.rounds, *known))
        {
            Ok(place) => self.endings[place].1 += count,
            Err(place) if count > 0 => self.endings.insert(place, (ending, count)),
            Err(_) => {}
        }
    }

    /// Whether a gauge is tallied in whole numbers, of which [`LEFT_SCALE`] make 1.
    pub(crate) fn is_scaled(&self, gauge: usize) -> bool {
        self.gauges[gauge].1 != 1.0
    }

    /// Whether a gauge must be given value by value, to [`Self::add_gauge`], and not as sums.
    pub(crate) fn keeps_values(&self, gauge: usize) -> bool {
        self.readings.get(gauge).is_some_and(Option::is_some)
    }

    /// Adds `count` fights in which a gauge had this value, in the gauge's own units.
    pub(crate) fn add_gauge(&mut self, gauge: usize, value: f64, count: u64) {
        self.gauges[gauge].0.add(value, count);
        if let Some(Some(buckets)) = self.readings.get_mut(gauge) {
            buckets.add(value, count);
        }
    }

    pub(crate) fn gauge(&mut self, gauge: usize) -> &mut Moments {
        &mut self.gauges[gauge].0
    }

    /// Round 0 is the start, and the rounds of a series count on from one encounter to the next.
    pub(crate) fn record(&mut self, record: usize, round: u32) -> &mut Histogram {
        let rounds = &mut self.records[record];
        if rounds.len() <= round as usize {
            rounds.resize_with(round as usize + 1, Histogram::default);
        }
        &mut rounds[round as usize]
    }

    /// Adds other fights of the same setup.
    pub fn merge(&mut self, other: &Self) {
        other.endings.iter().for_each(|&(ending, count)| self.add_endings(ending, count));
        for (gauge, more) in other.gauges.iter().enumerate() {
            match self.gauges.get_mut(gauge) {
                Some((moments, _)) => moments.merge(&more.0),
                None => self.gauges.push(more.clone()),
            }
        }
        self.readings.resize(self.readings.len().max(other.readings.len()), None);
        for (buckets, more) in self.readings.iter_mut().zip(&other.readings) {
            more.iter().for_each(|more| buckets.get_or_insert_default().merge(more));
        }
        self.records.resize(self.records.len().max(other.records.len()), Vec::new());
        for (record, rounds) in other.records.iter().enumerate() {
            (0..).zip(rounds).for_each(|(round, more)| self.record(record, round).merge(more));
        }
    }

    pub fn fights(&self) -> u64 {
        self.endings.iter().map(|(_, count)| count).sum()
    }

    pub fn findings(&self) -> Findings {
        let fights = self.fights();
        let mut endings: Vec<_> =
            self.endings.iter().map(|&(ending, count)| (ending, count as f64 / fights as f64)).collect();
        endings.sort_by_key(|&(ending, _)| ending);
        let average = |(moments, scale): &(Moments, f64)| {
            let Average { share, mean, sd } = moments.average(fights)?;
            Some(Average { share, mean: mean / scale, sd: sd / scale })
        };
        let bands = |rounds: &Vec<Histogram>| rounds.iter().map_while(|round| round.band(fights)).collect();
        Findings {
            fights: Some(fights),
            endings,
            gauges: self.gauges.iter().map(average).collect(),
            outcomes: self
                .readings
                .iter()
                .map(|buckets| buckets.iter().flat_map(Buckets::outcomes).collect())
                .collect(),
            records: self.records.iter().map(bands).collect(),
        }
    }
}

#[cfg(test)]
mod tests;
