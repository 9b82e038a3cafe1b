//! Throws weighted dice and symbols, and draws cards.

use rand::{Rng, RngExt};

use super::{Die, Got, Make, Roller};
use crate::term::cards::{self, Cards};
use crate::term::limits;
use crate::{DiceError, PoolOp, Term, Value};

fn running_totals<T>(faces: &[(T, f64)]) -> impl Iterator<Item = f64> {
    faces.iter().scan(0.0, |total, face| {
        *total += face.1;
        Some(*total)
    })
}

/// A place among running totals of weights, each as likely as its weight.
pub(super) fn pick(totals: &[f64], rng: &mut dyn Rng) -> usize {
    let last = totals.len() - 1;
    let point = rng.random::<f64>() * totals[last];
    totals[..last].partition_point(|&total| total <= point)
}

impl Roller<'_> {
    /// The first operands, as many as `pools`, keep their faces.
    fn values(&mut self, operands: &[Term], pools: usize) -> Result<Vec<Value>, DiceError> {
        let mut values = Vec::with_capacity(operands.len());
        for (at, operand) in operands.iter().enumerate() {
            values.push(if at < pools { self.value(operand)? } else { self.total(operand)? });
        }
        self.spend(values.iter().map(super::size).sum())?;
        Ok(values)
    }

    pub(super) fn weighted_die(&mut self, operands: &[Term]) -> Result<Make, DiceError> {
        let faces = cards::weighted_numbers(&self.values(operands, 0)?)?;
        let (start, weights) = (self.custom.len() as u32, Some(self.weights.len() as u32));
        self.custom.extend(faces.iter().map(|face| face.0));
        self.weights.extend(running_totals(&faces));
        Ok(Make::Custom { start, sides: faces.len() as u32, weights })
    }

    pub(super) fn on_values(&mut self, op: PoolOp, operands: &[Term]) -> Result<Value, DiceError> {
        let values = self.values(operands, op.pools())?;
        let value = match op {
            PoolOp::Chance => (self.rng.random::<f64>() < cards::chance(&values[0])?).into(),
            PoolOp::Card => {
                let deck = Cards::of(&values[0])?;
                deck.drawn(&Value::Int(1))?;
                let place = self.rng.random_range(0..deck.len() as u32) as usize;
                self.show_cards(&deck, &[place as u32]);
                deck.at(place)
            }
            PoolOp::Symbols => {
                let (count, faces) = (limits::dice(&values[0])?, cards::weighted(&values[1..])?);
                let totals: Vec<f64> = running_totals(&faces).collect();
                self.spend(count)?;
                let thrown: Vec<_> = (0..count).map(|_| faces[pick(&totals, self.rng)].0).collect();
                if self.shown.is_some() && count > 0 {
                    self.show(
                        format!("{count} with symbols"),
                        Make::Unknown,
                        thrown.iter().copied().cloned().collect(),
                    );
                }
                Value::List(cards::symbols(thrown)?.into())
            }
            _ => cards::apply(op, &values)?,
        };
        self.spend(super::size(&value))?;
        Ok(value)
    }

    pub(super) fn draw(&mut self, operands: &[Term]) -> Result<Got, DiceError> {
        let values = self.values(operands, 1)?;
        let deck = Cards::of(&values[0])?;
        let (count, size) = (deck.drawn(&values[1])?, deck.len() as u32);
        let mut places: Vec<u32> = (0..size).collect();
        for drawn in 0..count {
            places.swap(drawn, self.rng.random_range(drawn as u32..size) as usize);
        }
        self.show_cards(&deck, &places[..count]);
        let hand = places[..count].iter().map(|&place| place as usize);
        let faces: Vec<i64> = match &deck {
            Cards::Named(all) => {
                return Ok(Got::Plain(Value::List(cards::symbols(hand.map(|at| &all[at]))?.into())));
            }
            Cards::Numbers(all) => hand.map(|at| all[at]).collect(),
        };
        let start = self.dice.len();
        self.dice.extend(faces.iter().map(|&face| Die { face, make: Make::Unknown }));
        Ok(self.pool_from(start))
    }

    fn show_cards(&mut self, deck: &Cards, places: &[u32]) {
        if self.shown.is_some() && !places.is_empty() {
            let faces = places.iter().map(|&place| deck.at(place as usize)).collect();
            self.show(format!("{} of {} cards", places.len(), deck.len()), Make::Unknown, faces);
        }
    }
}
