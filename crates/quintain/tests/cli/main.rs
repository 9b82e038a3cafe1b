//! Tests of the real binary.

mod manual;
mod resume;
mod run;
mod sandbox;
mod shards;
mod starting;
