//! A cell as structured code, from which every way of running it starts.
//!
//! Pure values float in a [`Graph`] while code is built, and are then scheduled just before their first use. Memory
//! is a set of arrays, and control flow is branches, loops and scopes that can be left.

mod builder;
mod choice;
mod inst;
mod liveness;
mod plan;
mod print;
mod roster;
mod schedule;
mod views;

pub(crate) use self::builder::{Arm, Builder};
pub(crate) use self::choice::{
    Choice, Choose, Chooser, Let, MOST_OPTIONS, OptionNames, Seen, Situation, each_option,
};
pub(crate) use self::inst::{Block, Draw, Inst, Loop, Question, Request, walk};
pub(crate) use self::liveness::Liveness;
pub(crate) use self::plan::{Array, Code, Fault, GaugeArrays, Note, Own, Plan, Role, Stage, Told};
pub(crate) use self::roster::Roster;
pub(crate) use crate::ssa::*;
