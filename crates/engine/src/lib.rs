//! Plays fights: in lanes, one at a time, or exactly. Internal to Quintain.

mod compile;
mod compiled;
mod dice;
mod exact;
mod findings;
mod lanes;
pub mod limits;
mod outcome;
pub mod plain;
mod setup;
mod sheet;
mod tally;
mod tape;
mod timing;
mod trace;

pub use compiled::Compiled;
pub use exact::{check_solvable, solve};
pub use findings::{Average, Band, Findings};
pub use lanes::Isa;
pub use outcome::{Ending, FightResult, Outcome, Stop, Watch};
pub use setup::{Gauge, Play, Reading, Setup, Side, Squad};
pub use tally::Tally;
pub use timing::Timing;
pub use trace::{Line, LineKind, Story, trace};
