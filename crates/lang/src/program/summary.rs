//! What is known of each rule and declaration once it is checked, kept for the formulas that call it.

use rustc_hash::FxHashMap;

use super::{EventId, LocalId, RuleId, StatId, TrackId};
use crate::Span;

/// Something that others can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Vertex {
    Rule(RuleId),
    Event(EventId),
    /// Its default.
    Stat(StatId),
    /// Its start.
    Track(TrackId),
    Down,
    Vitality,
}

#[derive(Debug, Default)]
pub(crate) struct Effects(pub FxHashMap<Vertex, Effect>);

/// The call at which something happens, and the place, perhaps in another rule, where it is written.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub call: Span,
    pub root: Span,
}

/// Of a piece of a program with all that it refers to written out in place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effect {
    pub changes: Option<Cause>,
    pub rolls: Option<Cause>,
    pub size: usize,
    pub depth: usize,
    pub calls: usize,
}

/// What bears on `dice` and `constant`, which can only take apart dice that are still to be rolled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parting {
    /// The parameters that the rule takes apart, and where.
    pub taken_apart: Vec<(LocalId, Span)>,
    /// The parameters that are part of its result.
    pub passed_on: Vec<LocalId>,
    /// Dice that it names, and so rolls, and then gives as part of its result.
    pub rolled: Option<Span>,
}
