//! One suite for every way of running a program: die by die, in lanes, exactly, and as a trace.

mod expressions;
mod faults;
mod fight_loop;
mod game;
mod gauges;
mod generated;
mod groups;
mod promises;
mod solving;
mod statements;
mod stats;
mod ways;
