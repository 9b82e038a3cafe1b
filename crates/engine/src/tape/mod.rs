//! A plan as straight-line code, with masks in place of branches: what lanes and the exact solver run.
//!
//! The tapes are driven as the plan's stages are, but that `close` also does the work of `report`.

mod control;
mod convert;
mod line_ups;
mod measures;
mod memory;
mod prune;

use std::ops::Range;

pub(crate) use self::convert::{Use, convert};
pub(crate) use self::prune::{Checks, live_nodes};
use crate::dice::{Salt, Sites};
use crate::ir::{ArrayId, ChoiceId, FaultId, Pure, SiteId, Ty};

/// A node's place in its tape, which also names its value.
pub(crate) type Id = u32;

/// One number of a fight's memory.
pub(crate) type Slot = u32;

#[derive(Debug)]
pub(crate) struct Tapes {
    pub start: Tape,
    pub waves: Vec<Wave>,
    pub slots: Vec<SlotInfo>,
    pub sites: Sites,
    /// The first slot of each array that has a name.
    pub named: Vec<(ArrayId, Slot)>,
    pub outputs: Outputs,
}

#[derive(Debug)]
pub(crate) struct Wave {
    /// Empty when there is only one encounter.
    pub enter: Tape,
    pub round: Tape,
    pub close: Tape,
}

/// The slots that a driver reads.
#[derive(Debug)]
pub(crate) struct Outputs {
    /// Set by every tape.
    pub going: Slot,
    /// Set by `start` and `round`.
    pub records: Vec<Slot>,
    /// Set by `close`, like the gauges.
    pub outcome: Slot,
    pub gauges: Vec<GaugeSlots>,
    /// Who struck first, and how the first round went. Each stays as it is once it is not 0.
    pub firsts: [Slot; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct GaugeSlots {
    pub value: Slot,
    /// Without one, it is defined in every fight.
    pub defined: Option<Slot>,
    /// The slots of a measure that it is the sum of.
    pub total_of: Option<Range<Slot>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotInfo {
    pub ty: Ty,
    /// Whether it is carried from one tape to the next.
    pub is_kept: bool,
}

/// Constants come first, starting with `false`. A value made inside a loop is read only in the same pass.
#[derive(Debug, Default)]
pub(crate) struct Tape {
    pub nodes: Vec<Node>,
    /// The type of each node's value; that of a node without one means nothing.
    pub types: Vec<Ty>,
    /// How many nodes a fight goes through, with loops counted by their passes and rows by their number.
    pub cost: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Pure(Pure<Id>),
    /// 0 where the index is out of range.
    Load(Place),
    /// Lost where the index is out of range.
    Store(Place, Id),
    /// Adds to a measure. Whole measures stop at the ends of the range.
    AddAt(Place, Id),
    /// Sets the salt of one level of loops to that of a level times a factor. Level 0 has none.
    Scale {
        level: u8,
        from: u8,
        by: Salt,
    },
    /// A site's outcome where the mask is set, and 0 elsewhere.
    Draw(Box<Draw>),
    /// Stops the run if the mask is set.
    Fail {
        mask: Id,
        fault: FaultId,
    },
    /// Stops the run if the mask is set and the pure node `value` is undefined.
    Check {
        value: Id,
        mask: Id,
        fault: FaultId,
    },
    /// These two count loop passes for all fights at once, and so at least as many as any one has made.
    Refill,
    Charge(FaultId),
    Loop,
    /// Leaves the innermost loop once the mask is clear. Further passes would change nothing.
    While(Id),
    /// Goes back to the innermost `Loop`.
    Again,
}

/// A slot, or one of a run of slots picked by an index.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Slot(Slot),
    /// The slot `first + index - low`, if `index` is within `low..=high`.
    Indexed {
        first: Slot,
        low: u16,
        high: u16,
        index: Id,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub site: SiteId,
    pub mask: Id,
    pub inputs: Vec<Id>,
    /// Its level of loops and its own salt. None if the site has no dice.
    pub luck: Option<(u8, Salt)>,
    /// For the solver: it is no draw but a choice, and its inputs are the view.
    pub choice: Option<ChoiceId>,
}

impl Place {
    fn index(self) -> Option<Id> {
        if let Self::Indexed { index, .. } = self { Some(index) } else { None }
    }

    /// Every slot that it may be.
    pub(crate) fn slots(self) -> Range<usize> {
        match self {
            Self::Slot(slot) => slot as usize..slot as usize + 1,
            Self::Indexed { first, low, high, .. } => {
                first as usize..first as usize + usize::from(high - low) + 1
            }
        }
    }
}

impl Node {
    pub(crate) fn for_operands_mut(&mut self, mut visit: impl FnMut(&mut Id)) {
        if let Self::Load(place) | Self::Store(place, _) | Self::AddAt(place, _) = self
            && let Place::Indexed { index, .. } = place
        {
            visit(index);
        }
        match self {
            Self::Pure(pure) => *pure = pure.map(|mut id| (visit(&mut id), id).1),
            Self::Load(_)
            | Self::Scale { .. }
            | Self::Refill
            | Self::Charge(_)
            | Self::Loop
            | Self::Again => {}
            Self::Store(_, a) | Self::AddAt(_, a) | Self::While(a) | Self::Fail { mask: a, .. } => visit(a),
            Self::Check { value, mask, .. } => [value, mask].into_iter().for_each(visit),
            Self::Draw(draw) => draw.inputs.iter_mut().chain([&mut draw.mask]).for_each(visit),
        }
    }

    pub(crate) fn for_operands(&self, mut visit: impl FnMut(Id)) {
        match self {
            Self::Pure(pure) => pure.for_operands(visit),
            Self::Draw(draw) => draw.inputs.iter().copied().chain([draw.mask]).for_each(visit),
            &Self::Load(place) => place.index().into_iter().for_each(visit),
            &Self::Store(place, value) | &Self::AddAt(place, value) => {
                place.index().into_iter().chain([value]).for_each(visit)
            }
            _ => self.clone().for_operands_mut(|id| visit(*id)),
        }
    }
}

impl Tapes {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Tape> {
        let waves = self.waves.iter().flat_map(|wave| [&wave.enter, &wave.round, &wave.close]);
        [&self.start].into_iter().chain(waves)
    }
}

impl Outputs {
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        let gauges = self.gauges.iter().flat_map(|gauge| [gauge.value].into_iter().chain(gauge.defined));
        [self.going, self.outcome, self.firsts[0]]
            .into_iter()
            .chain(self.records.iter().copied())
            .chain(gauges)
    }
}
