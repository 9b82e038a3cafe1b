//! Tapes as register code for one width of lane.

mod allocate;
mod coalesce;
mod lower;

use std::sync::atomic::{AtomicU64, Ordering};

use quintain_dice::Math;

use self::allocate::{Registers, fit};
use self::lower::{lower, without_stores};
use super::kernels::indexed::Slots;
use super::kernels::wholes::WholeKernel;
use super::kernels::{Int, Row};
use crate::dice::Salt;
use crate::ir::{SiteId, Ty};
use crate::tape::{Node, Place, Tape, Tapes, Wave};

pub(crate) struct Code<T> {
    /// Tells a thread whether its workspace is already set up for this code.
    pub(crate) id: u64,
    pub(crate) start: Vec<Instruction>,
    pub(crate) waves: Vec<WaveCode>,
    pub(crate) registers: Registers<T>,
    /// The row of each slot that is in use.
    pub(crate) rows: Vec<Row>,
    /// The rows that a round sets if they are still 0.
    pub(crate) firsts: Vec<Row>,
    /// What a fight needs to play on, to be judged, and to be reported.
    pub(crate) to_play: RowSet,
    pub(crate) to_close: RowSet,
    pub(crate) to_report: RowSet,
}

pub(crate) struct WaveCode {
    pub enter: Vec<Instruction>,
    pub round: Vec<Instruction>,
    /// A round of fights that have all had their firsts.
    pub later_round: Vec<Instruction>,
    pub close: Vec<Instruction>,
}

#[derive(Default)]
pub(crate) struct RowSet {
    pub wholes: Vec<Row>,
    pub reals: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub into: Row,
    pub from: [Row; 3],
}

/// Operands are in the order of the tape's nodes, with any mask last.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    Round,
    Encounter,
    Whole(WholeKernel),
    SelectReal,
    Real(Math),
    CompareReal(Math),
    ToReal,
    ToWhole,
    Load(Slots),
    Change(Change, Slots),
    Scale {
        level: u8,
        from: u8,
        by: Salt,
    },
    Draw(Box<Draw>),
    Refill,
    Charge,
    Fail,
    CheckReal,
    /// Goes to the instruction given if its mask is clear.
    While(u32),
    Jump(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Store,
    Add,
}

/// Its mask is the instruction's first operand.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub site: SiteId,
    pub inputs: Vec<Row>,
    pub luck: Option<(u8, Salt)>,
}

impl<T: Int> Code<T> {
    /// `None` if a constant or a fighter's number does not fit the lanes.
    pub(crate) fn new(plan: &Tapes, fighters: i64, encounters: u32) -> Option<Self> {
        static MADE: AtomicU64 = AtomicU64::new(1);
        if !T::RANGE.contains(&fighters) || !fit::<T>(plan) {
            return None;
        }
        let outputs = || plan.outputs.slots().map(|slot| slot as usize);
        let (mut rows, mut counts) = (vec![Row::MAX; plan.slots.len()], [0, 0]);
        for slot in marked(plan, plan.all().flat_map(touched).chain(outputs())) {
            let count = &mut counts[usize::from(plan.slots[slot].ty == Ty::Real)];
            (rows[slot], *count) = (*count as Row, *count + 1);
        }
        let set = |slots: &mut dyn Iterator<Item = usize>| {
            let mut set = RowSet::default();
            marked(plan, slots).for_each(|slot| set.file(plan.slots[slot].ty).push(rows[slot]));
            set
        };
        let kept = |tape| touched(tape).filter(|&slot| plan.slots[slot].is_kept);
        let kept_outputs = || outputs().filter(|&slot| plan.slots[slot].is_kept);
        let afresh = if encounters == 1 { set_afresh(plan, &plan.waves[0].round) } else { Vec::new() };
        let to_play = set(&mut plan
            .all()
            .skip(1)
            .flat_map(kept)
            .chain(kept_outputs())
            .filter(|&slot| afresh.get(slot) != Some(&true)));
        let to_close = set(&mut plan.waves.iter().flat_map(|wave| kept(&wave.close)).chain(kept_outputs()));
        let to_report = set(&mut outputs());
        let is_set_in_rounds =
            |&slot: &usize| plan.waves.iter().any(|wave| touched(&wave.round).any(|x| x == slot));
        let firsts = plan.outputs.firsts.iter().map(|&slot| slot as usize).filter(is_set_in_rounds);
        let firsts: Vec<_> = firsts.map(|slot| rows[slot]).collect();

        let mut registers = Registers::new(plan, counts);
        let start = registers.allocate(&plan.start, lower::<T>(&plan.start, &rows));
        let assemble = |wave: &Wave| {
            let round = lower::<T>(&wave.round, &rows);
            WaveCode {
                enter: registers.allocate(&wave.enter, lower::<T>(&wave.enter, &rows)),
                later_round: registers.allocate(&wave.round, without_stores(&wave.round, &round, &firsts)),
                round: registers.allocate(&wave.round, round),
                close: registers.allocate(&wave.close, lower::<T>(&wave.close, &rows)),
            }
        };
        let waves = plan.waves.iter().map(assemble).collect();
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        Some(Self { id, start, waves, registers, rows, firsts, to_play, to_close, to_report })
    }
}

impl RowSet {
    fn file(&mut self, ty: Ty) -> &mut Vec<Row> {
        if ty == Ty::Real { &mut self.reals } else { &mut self.wholes }
    }
}

fn touched(tape: &Tape) -> impl Iterator<Item = usize> {
    tape.nodes.iter().flat_map(|node| match node {
        Node::Load(place) | Node::Store(place, _) | Node::AddAt(place, _) => place.slots(),
        _ => 0..0,
    })
}

/// Whether the tape always stores each slot before it does anything else with it.
fn set_afresh(plan: &Tapes, tape: &Tape) -> Vec<bool> {
    let (mut afresh, mut loops) = (vec![None; plan.slots.len()], 0);
    for node in &tape.nodes {
        match node {
            Node::Loop => loops += 1,
            Node::Again => loops -= 1,
            Node::Load(place) | Node::Store(place, _) | Node::AddAt(place, _) => {
                let is_set = loops == 0 && matches!(node, Node::Store(Place::Slot(_), _));
                afresh[place.slots()].iter_mut().for_each(|afresh| *afresh = afresh.or(Some(is_set)));
            }
            _ => {}
        }
    }
    afresh.into_iter().map(|afresh| afresh == Some(true)).collect()
}

/// Each of the slots once, in order.
fn marked(plan: &Tapes, slots: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut marks = vec![false; plan.slots.len()];
    slots.for_each(|slot| marks[slot] = true);
    (0..marks.len()).filter(move |&slot| marks[slot])
}
