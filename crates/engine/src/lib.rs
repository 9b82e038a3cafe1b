//! Plays fights: in lanes, one at a time, or exactly. Internal to Quintain.

mod findings;
pub mod limits;
mod outcome;
pub mod plain;
mod setup;
mod tally;
mod timing;

pub use setup::{Gauge, Play, Reading, Setup, Side, Squad};
pub use findings::{Average, Band, Findings};
pub use outcome::{Ending, FightResult, Outcome, Stop, Watch};
pub use tally::Tally;
pub use timing::Timing;
