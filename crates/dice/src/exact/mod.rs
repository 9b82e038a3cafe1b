//! The exact distribution of a term.
//!
//! The `solver` combines numbers as distributions, and lowers what is done to `pools` to a plan. Whatever a
//! plan cannot express is listed outcome by outcome, and the plan is made again for each.

mod pools;
mod solver;
mod spread;
mod work;

use crate::{DiceError, Shape, Term, Value};
use solver::{Solver, Want};
pub use work::Budget;
pub(crate) use work::{Merge, tidy};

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
