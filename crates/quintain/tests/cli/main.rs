//! Tests of the real binary.

mod balance;
mod folders;
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod questions;
mod resume;
mod roll;
mod run;
mod sandbox;
mod shards;
mod starting;
mod stored;
mod trace;
