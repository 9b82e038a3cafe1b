//! Goes through a resolved program for what no single line shows.

pub(crate) mod effects;
pub(crate) mod graph;
pub(crate) mod roles;
mod stats;
