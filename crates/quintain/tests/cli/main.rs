//! Tests of the real binary.

mod balance;
mod manual;
mod questions;
mod resume;
mod roll;
mod run;
mod sandbox;
mod shards;
mod starting;
mod trace;
