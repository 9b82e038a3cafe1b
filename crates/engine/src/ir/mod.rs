//! A cell as structured code, from which every way of running it starts.
//!
//! Values are in SSA form. Pure ones float in a [`Graph`] while code is built, and are then scheduled just before
//! their first use. Memory is a set of arrays, and control flow is branches, loops and scopes that can be left.
//!
//! Fighters and words are numbered from 1, so that 0 is nobody and the empty word.

mod builder;
mod facts;
mod fold;
mod graph;
mod ids;
mod inst;
mod interval;
mod liveness;
mod logic;
mod plan;
mod print;
mod pure;
mod roster;
mod schedule;
mod table;

pub(crate) use self::builder::{Arm, Builder};
pub(crate) use self::graph::{FALSE, Graph, ONE, TRUE, ZERO};
pub(crate) use self::ids::{ArrayId, FaultId, HoleId, Label, NoteId, SiteId, TableId, Value};
pub(crate) use self::inst::{Block, Draw, Inst, Loop, Question, Request, walk};
pub(crate) use self::interval::Interval;
pub(crate) use self::liveness::Liveness;
pub(crate) use self::plan::{Array, Code, Fault, GaugeSlots, Note, Own, Plan, Role, Stage, Told};
pub(crate) use self::pure::{BitOp, Bits, Kind, Pure, Ty, WholeOp, bits, real};
pub(crate) use self::roster::Roster;
pub(crate) use self::table::Table;
