//! The exact distribution of a term.
//!
//! Numbers are combined as distributions (`solver`). Pools are never listed if that can be helped: they
//! are lowered to a `plan` over `bags` of like dice, and the plan is played one face at a time, from the
//! top, asking how many dice show it (`sweep`, or `ranks` for the two commonest plans). Whatever a plan
//! cannot express is listed outcome by outcome, and the plan is made again for each.

mod again;
mod arithmetic;
mod bags;
mod binomial;
mod lower;
mod named;
mod plan;
mod ranks;
mod readers;
mod retry;
mod solver;
mod spread;
mod sweep;
mod tree;
mod work;

use crate::{DiceError, Shape, Term, Value};
use solver::{Solver, Want};
pub(crate) use work::{Merge, tidy};

/// How much work an exact answer may take. It counts steps and never time, so every machine agrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Budget {
    /// For a roll that someone is waiting on: about a second.
    pub const ROLL: Self = Self(1_000_000_000);
    /// For one table among many: some 20 ms.
    pub const TABLE: Self = Self(20_000_000);
}

/// Every outcome that can happen, in ascending order, with its chance.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub outcomes: Vec<(Value, f64)>,
}

/// Solves a term without inputs. A pool comes out as its faces; wrap it in a sum for the total.
pub fn exact(term: &Term, budget: Budget) -> Result<Distribution, DiceError> {
    let mut solver = Solver::new(term, budget)?;
    let mut outcomes = solver.whole_term(Want::Value)?;
    // The branches of a choice may differ in kind, and the caller was promised the wider.
    let kind = solver.root_kind();
    if kind.is(Shape::Real) || kind.is(Shape::Pool) {
        for (value, _) in &mut outcomes {
            match (&*value, value.number()) {
                (_, Some(number)) if kind.is(Shape::Real) => *value = Value::Real(number),
                (Value::Int(0), _) => *value = Value::Pool([].into()),
                (&Value::Int(face), _) => *value = Value::Pool([face].into()),
                _ => {}
            }
        }
        outcomes = tidy(outcomes);
    }
    Ok(Distribution { outcomes })
}

/// Solves a term with each pool, in a list too, taken as its sum.
pub(crate) fn totals(term: &Term, budget: Budget) -> Result<Vec<(Value, f64)>, DiceError> {
    Solver::new(term, budget)?.whole_term(Want::Total)
}
