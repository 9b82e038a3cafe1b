//! Exact distributions of dice pools. Internal to Quintain.
//!
//! `term` says what a roll is, `roll` throws one, `exact` solves one, and `odds` does whichever is affordable.

mod exact;
mod odds;
mod roll;
mod term;

pub use exact::{Budget, Distribution, exact};
pub use odds::{Odds, Sampling, odds, sample};
pub use roll::{Throw, roll, roll_showing, work_out};
pub use term::error::DiceError;
pub use term::explain::explain;
pub use term::function::{FUNCTIONS, Function, Test, function};
pub use term::limits::{DICE as MOST_DICE, check_dice};
pub use term::math::{Math, TOLERANCE};
pub use term::op::{Cap, Lead, PoolOp, Rank, Score, Spare};
pub use term::value::Value;
pub use term::{Op, Shape, Term, Var};
