//! The reference evaluator: plays fights one at a time by walking the program and throwing every die.
//!
//! It shares no logic with the engine, and is slow and obvious so that tests can trust it. Its fights are as likely as
//! the engine's, but they are not the same fights.

mod dice;
mod expr;
mod field;
mod fight;
mod gauges;
mod stmt;

use std::collections::BTreeMap;

use quintain_engine::{Average, Band, Ending, Findings, Setup};
use quintain_lang::Diagnostic;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::field::Field;

/// Every value seen.
#[derive(Default)]
struct Seen {
    endings: BTreeMap<Ending, u64>,
    gauges: BTreeMap<usize, Vec<f64>>,
    /// By record and round.
    records: BTreeMap<(usize, u32), Vec<f64>>,
}

pub(crate) fn run(setup: &Setup, seed: u64, fights: u64) -> Result<Findings, Diagnostic> {
    let mut seen = Seen::default();
    for fight in 0..fights {
        fight::play(
            Field::new(setup, Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ fight)),
            &mut seen,
        )?;
    }
    let average = |values: &Vec<f64>| {
        let count = values.len() as f64;
        let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / count;
        let sd = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        Average { share: count / fights as f64, mean, sd }
    };
    let band = |(_, values): (_, &Vec<f64>)| {
        let mut outcomes: Vec<_> = values.iter().map(|&value| (value, 1.0 / values.len() as f64)).collect();
        outcomes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Average { share, mean, sd } = average(values);
        Band { share, mean, sd, outcomes }
    };
    let bands = |record| seen.records.range((record, 0)..(record + 1, 0)).map(band).collect();
    Ok(Findings {
        fights: Some(fights),
        endings: seen
            .endings
            .iter()
            .map(|(&ending, &count)| (ending, count as f64 / fights as f64))
            .collect(),
        gauges: (0..setup.gauges.len()).map(|gauge| seen.gauges.get(&gauge).map(average)).collect(),
        outcomes: Vec::new(),
        records: (0..setup.records.len()).map(bands).collect(),
    })
}
