//! Exact distributions of dice pools. Internal to Quintain.

mod error;
mod exact;
mod explain;
mod function;
mod limits;
mod math;
mod notation;
mod odds;
mod op;
mod roll;
mod shape;
mod term;
mod value;

pub use error::DiceError;
pub use exact::{Budget, Distribution, exact};
pub use explain::explain;
pub use function::{FUNCTIONS, Function, Test, function};
pub use math::{Math, TOLERANCE};
pub use odds::{Odds, Sampling, odds, sample};
pub use op::{Cap, Lead, PoolOp, Rank, Score, Spare};
pub use roll::{Throw, roll, roll_showing};
pub use term::{Op, Shape, Term, Var};
pub use value::Value;
