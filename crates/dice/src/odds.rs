//! The answer that a designer sees: exact where that fits the budget, and sampled where it does not.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::exact::{self, Merge, tidy};
use crate::roll::{self, Roller};
use crate::{Budget, DiceError, Term, Value};

/// The rolls sampled unless someone asks for another number.
const ROLLS: u64 = 1_000_000;
/// A heavy roll is sampled fewer times, so as to throw about this many dice in all.
const STEPS: u64 = 100_000_000;
const TRIAL_ROLLS: u64 = 20;

/// How to sample, should it come to that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    pub seed: u64,
    /// By default a million, or as many as take about a second.
    pub rolls: Option<u64>,
}

/// The outcomes of a roll, with each pool as its sum.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    /// In ascending order: numbers, then words, then lists.
    pub outcomes: Vec<(Value, f64)>,
    /// How many rolls were sampled; `None` if the chances are exact.
    pub rolls: Option<u64>,
}

pub fn odds(term: &Term, sampling: Sampling) -> Result<Odds, DiceError> {
    match exact::totals(term, Budget::ROLL) {
        Ok(outcomes) => Ok(Odds::new(outcomes, None)),
        Err(error) if error.is_over_budget() => {
            term.check()?;
            sample(term, sampling.rolls.map_or_else(|| affordable_rolls(term), Ok)?, sampling.seed)
        }
        Err(error) => Err(error),
    }
}

/// A round number of rolls, judged from a few on a stream of their own.
fn affordable_rolls(term: &Term) -> Result<u64, DiceError> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut steps = 0;
    for _ in 0..TRIAL_ROLLS {
        let mut roller = Roller::new(&[], &mut rng);
        // Every distinct result is kept, so a long list costs memory as well as time.
        let kept = roll::size(&roller.total(term)?.totalled()) as u64;
        steps += roller.steps + 50 * kept.saturating_sub(1);
    }
    let most = (STEPS * TRIAL_ROLLS / steps).clamp(100, ROLLS);
    let unit = 10u64.pow(most.ilog10());
    Ok(most / unit * unit)
}

/// Rolls every die, so many times.
pub fn sample(term: &Term, rolls: u64, seed: u64) -> Result<Odds, DiceError> {
    let rolls = rolls.max(1);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut counts = Merge::<Value, f64>::default();
    for _ in 0..rolls {
        *counts.at(&Roller::new(&[], &mut rng).total(term)?.totalled()) += 1.0;
    }
    let mut odds = Odds::new(counts.entries, Some(rolls));
    odds.outcomes.iter_mut().for_each(|outcome| outcome.1 /= rolls as f64);
    Ok(odds)
}

/// A real that is whole, but for rounding error, as the whole number.
fn plain(value: Value) -> Value {
    match value {
        Value::Real(real) if real.abs() < 9e15 && close(real, real.round()) => {
            Value::Int(real.round() as i64)
        }
        Value::List(items) => Value::List(items.iter().cloned().map(plain).collect()),
        _ => value,
    }
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-14 * a.abs()
}

impl Odds {
    fn new(outcomes: Vec<(Value, f64)>, rolls: Option<u64>) -> Self {
        let mut outcomes = tidy(outcomes.into_iter().map(|(value, chance)| (plain(value), chance)).collect());
        // 0.1 + 0.2 and 0.3 are one outcome to a designer.
        outcomes.dedup_by(|later, kept| {
            let same = matches!((&later.0, &kept.0), (Value::Real(a), Value::Real(b)) if close(*a, *b));
            kept.1 += if same { later.1 } else { 0.0 };
            same
        });
        Self { outcomes, rolls }
    }

    pub fn method(&self) -> &'static str {
        if self.rolls.is_some() { "sampled" } else { "exact" }
    }

    /// The outcomes as numbers, unless some are words or lists.
    pub fn numbers(&self) -> Option<Vec<(f64, f64)>> {
        self.outcomes.iter().map(|(value, chance)| Some((value.number()?, *chance))).collect()
    }

    pub fn mean(&self) -> Option<f64> {
        let numbers = self.numbers()?;
        let mean: f64 = numbers.iter().map(|(number, chance)| number * chance).sum();
        let size: f64 = numbers.iter().map(|(number, chance)| number.abs() * chance).sum();
        // 2d6 averages 7, not 6.999999999999999.
        let tidied = (mean * 1e6).round() / 1e6;
        Some(if (mean - tidied).abs() <= 4e-15 * size { tidied + 0.0 } else { mean })
    }

    pub fn sd(&self) -> Option<f64> {
        let mean = self.mean()?;
        Some(
            self.numbers()?
                .iter()
                .map(|(number, chance)| (number - mean) * (number - mean) * chance)
                .sum::<f64>()
                .sqrt(),
        )
    }

    /// The lowest number that half of all rolls are at or under.
    pub fn median(&self) -> Option<f64> {
        let mut at_most = 0.0;
        let reaches_half = |outcome: &(f64, f64)| {
            at_most += outcome.1;
            at_most >= 0.5 - 1e-12
        };
        self.numbers()?.into_iter().find(reaches_half).map(|outcome| outcome.0)
    }

    pub fn chance_of_zero(&self) -> Option<f64> {
        Some(self.numbers()?.iter().find(|outcome| outcome.0 == 0.0).map_or(0.0, |outcome| outcome.1))
    }
}
