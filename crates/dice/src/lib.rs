//! Exact distributions of dice pools. Internal to Quintain.

mod math;
mod term;
mod value;

pub use math::Math;
pub use term::{Op, PoolOp, Shape, Term, Var};
pub use value::Value;
