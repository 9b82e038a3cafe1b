//! Plays fights: in lanes, as native code, or exactly. Internal to Quintain.

mod backend;
mod best;
mod compile;
mod compiled;
mod dice;
mod exact;
mod findings;
mod infer;
mod ir;
mod lanes;
pub mod limits;
mod native;
mod outcome;
mod scalar;
mod setup;
mod ssa;
mod tally;
mod tape;
mod trace;
mod ways;

pub use best::{
    Advice, Alternative, Counsel, Map, OptionUse, Sighting, Tile, Trial, advise, method_of, solve,
};
pub use compiled::Compiled;
pub use exact::check_solvable;
pub use findings::{Average, Band, Findings};
pub use infer::Timing;
pub use lanes::Isa;
#[cfg(target_family = "wasm")]
pub use native::{Loader, set_loader};
pub use outcome::{Ending, FightResult, Outcome, Stop, Watch};
pub use setup::{Best, Gauge, Goal, Method, Play, Reading, Setup, Side, Squad};
pub use tally::Tally;
pub use trace::{Line, LineKind, Story, trace};
pub use ways::Way;
