//! One suite for every way of running a program: die by die, on every back end, exactly, and as a trace.

mod best;
mod constructs;
mod expressions;
mod faults;
mod fight_loop;
mod game;
mod gauges;
mod generated;
mod groups;
mod plans;
mod promises;
mod reference;
mod solving;
mod statements;
mod stats;
mod ties;
mod traces;
mod ways;
