//! Goes through a resolved program for what no single line shows.

mod doubts;
pub(crate) mod effects;
pub(crate) mod graph;
pub(crate) mod parts;
mod rereads;
pub(crate) mod roles;
mod stats;
mod words;
