//! The operations on decks and symbols, which work on the whole values of their operands.

use super::tree::Id;
use super::{Outcomes, Solver, Want, arithmetic};
use crate::exact::pools::symbols::{self, Deal};
use crate::exact::work::tidy;
use crate::term::cards::{self, Cards};
use crate::term::limits;
use crate::{DiceError, Op, PoolOp, Shape, Term, Value};

impl Solver<'_> {
    /// The operation of a part, if it is one of these.
    pub(super) fn on_values(&self, id: Id) -> Option<PoolOp> {
        let Term::Call(Op::Pool(op), _) = *self.nodes[id].term else { return None };
        let has_words = match op {
            PoolOp::Count(_) | PoolOp::Filter(_) => self.nodes[self.part(id, 1)].kind.is(Shape::Word),
            PoolOp::Draw => self.nodes[id].kind.is(Shape::List),
            _ => false,
        };
        (has_words || op.takes_values()).then_some(op)
    }

    pub(super) fn with_values(&mut self, id: Id, op: PoolOp) -> Result<Outcomes, DiceError> {
        let mut operands = Vec::new();
        for (at, part) in self.nodes[id].parts.clone().into_iter().enumerate() {
            operands.push(self.outcomes(part, if at < op.pools() { Want::Value } else { Want::Total })?);
        }
        if op == PoolOp::Gather {
            return self.gathered(operands);
        }
        let cases = arithmetic::lists(&operands, &mut self.work)?;
        self.mix(cases, |solver, case| match case {
            Value::List(values) => solver.given_values(op, &values),
            _ => Err(DiceError::not_a_list()),
        })
    }

    /// One roll at a time, so that equal outcomes merge on the way.
    fn gathered(&mut self, rolls: Vec<Outcomes>) -> Result<Outcomes, DiceError> {
        let size =
            |outcomes: &Outcomes| outcomes.iter().map(|it| crate::roll::size(&it.0)).max().unwrap_or(0);
        rolls.into_iter().try_fold(Want::Value.of(Value::List([].into())), |all, roll| {
            self.work.spend(all.len().saturating_mul(roll.len()), 40 * (size(&all) + size(&roll)))?;
            arithmetic::combine(all, roll, &mut self.work, |a, b| {
                Ok(Value::List(cards::symbols([a, b])?.into()))
            })
        })
    }

    fn given_values(&mut self, op: PoolOp, values: &[Value]) -> Result<Outcomes, DiceError> {
        match op {
            PoolOp::Chance => {
                cards::chance(&values[0]).map(|p| tidy(vec![(false.into(), 1.0 - p), (true.into(), p)]))
            }
            PoolOp::Symbols => {
                let faces = cards::weighted(&values[1..])?;
                symbols::solve(limits::dice(&values[0])?, &faces, Deal::Thrown, &mut self.work)
            }
            PoolOp::Card => {
                let deck = Cards::of(&values[0])?;
                deck.drawn(&Value::Int(1))?;
                Ok(tidy((0..deck.len()).map(|place| (deck.at(place), 1.0 / deck.len() as f64)).collect()))
            }
            PoolOp::Draw => {
                let deck = Cards::of(&values[0])?;
                let all: Vec<Value> = (0..deck.len()).map(|place| deck.at(place)).collect();
                let faces: Vec<_> = all.iter().map(|card| (card, 1.0)).collect();
                symbols::solve(deck.drawn(&values[1])?, &faces, Deal::Drawn, &mut self.work)
            }
            _ => cards::apply(op, values).map(|value| Want::Value.of(value)),
        }
    }
}
