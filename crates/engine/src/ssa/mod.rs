//! Values in SSA form, with value numbering, constant folding and the range that each can have.
//!
//! Fighters and words are numbered from 1, so that 0 is nobody and the empty word.

mod facts;
mod fold;
mod graph;
mod ids;
mod interval;
mod logic;
mod pure;
mod table;

pub(crate) use self::graph::{FALSE, Graph, ONE, TRUE, ZERO};
pub(crate) use self::ids::{ArrayId, ChoiceId, FaultId, HoleId, Label, NoteId, SiteId, TableId, Value};
pub(crate) use self::interval::Interval;
pub(crate) use self::pure::{BitOp, Bits, Kind, Pure, Ty, WholeOp, bits, real};
pub(crate) use self::table::Table;
