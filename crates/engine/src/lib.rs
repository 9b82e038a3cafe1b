//! Plays fights: in lanes, one at a time, or exactly. Internal to Quintain.

mod setup;

pub use setup::{Gauge, Play, Reading, Setup, Side, Squad};
