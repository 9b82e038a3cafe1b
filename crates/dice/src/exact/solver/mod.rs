//! Works out the outcomes of each part of a term, given the parts already settled.

mod arithmetic;
mod cards;
mod lower;
mod named;
mod rescore;
mod rethrow;
mod retry;
mod tree;

use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

use super::Budget;
use crate::exact::work::{Merge, Work, normalise, tidy};
use crate::roll::{self, Roller};
use crate::term::shape::Kind;
use crate::{DiceError, Op, PoolOp, Shape, Term, Value};
use lower::Lowering;
use tree::{Id, Node};

type Outcomes = Vec<(Value, f64)>;

/// The most parts that may be settled one inside another.
const NESTING: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Value,
    /// Each pool as its sum, which is far cheaper than its faces.
    Total,
}

#[derive(Clone)]
enum Slot {
    Open,
    Settled(Value),
    /// A named pool that was never listed, as everything read from it is settled instead.
    Spent,
}

/// Why a plan could not be made.
enum Halt {
    /// This part must be settled first, to each of these outcomes in turn.
    Needs(Id, Outcomes),
    Error(DiceError),
}

impl From<DiceError> for Halt {
    fn from(error: DiceError) -> Self {
        Self::Error(error)
    }
}

pub(super) struct Solver<'t> {
    nodes: Vec<Node<'t>>,
    slots: Vec<Slot>,
    work: Work,
    nesting: usize,
}

impl Want {
    fn of(self, value: Value) -> Outcomes {
        vec![(if self == Self::Total { value.totalled() } else { value }, 1.0)]
    }
}

impl<'t> Solver<'t> {
    pub(super) fn new(term: &'t Term, budget: Budget) -> Result<Self, DiceError> {
        let mut work = Work::new(budget);
        let nodes = tree::lay_out(term, &mut work)?;
        Ok(Self { slots: vec![Slot::Open; nodes.len()], nodes, work, nesting: 0 })
    }

    pub(super) fn root_kind(&self) -> Kind {
        self.nodes[self.nodes.len() - 1].kind
    }

    pub(super) fn whole_term(&mut self, want: Want) -> Result<Outcomes, DiceError> {
        let mut outcomes = self.outcomes(self.nodes.len() - 1, want)?;
        normalise(&mut outcomes);
        Ok(outcomes)
    }

    fn part(&self, id: Id, at: usize) -> Id {
        self.nodes[id].parts[at]
    }

    fn is_settled(&self, id: Id) -> bool {
        matches!(self.slots[id], Slot::Settled(_))
    }

    /// Every name that `id` reads must be settled, or read only inside parts that are.
    fn outcomes(&mut self, id: Id, want: Want) -> Result<Outcomes, DiceError> {
        self.work.spend(1, 60)?;
        let node = &self.nodes[id];
        if let Slot::Settled(value) = &self.slots[id] {
            self.work.spend(roll::size(value), 2)?;
            return Ok(want.of(value.clone()));
        }
        if let Term::Const(value) = node.term {
            return Ok(want.of(value.clone()));
        }
        if !node.random && node.free.iter().all(|name| self.is_settled(name.1)) {
            return Ok(want.of(self.work_out(id)?));
        }
        match node.term {
            Term::Var(_) => Err(DiceError::unbound()),
            Term::Let { .. } => self.named(id, want),
            Term::Choose { .. } => {
                let index = self.outcomes(self.part(id, 0), Want::Total)?;
                self.mix(index, |solver, index| {
                    let option = *index.pick(&solver.nodes[id].parts[1..])?;
                    solver.outcomes(option, want)
                })
            }
            Term::Call(Op::Math(math), operands) => {
                let a = self.outcomes(self.part(id, 0), Want::Total)?;
                if operands.len() == 1 {
                    return arithmetic::map(a, &mut self.work, |value| math.apply(&[value]));
                }
                let b = self.outcomes(self.part(id, 1), Want::Total)?;
                arithmetic::binary(*math, a, b, &mut self.work)
            }
            Term::Call(Op::List, items) => {
                let items = (0..items.len()).map(|at| self.outcomes(self.part(id, at), want));
                let items = items.collect::<Result<Vec<_>, _>>()?;
                arithmetic::lists(&items, &mut self.work)
            }
            Term::Call(Op::Pool(PoolOp::Retry { adds }), _) => self.retry(id, *adds, want),
            _ if self.is_read_by_face(id) => self
                .settling(&mut |solver| {
                    let mut lowering = Lowering::new(solver);
                    let reader = lowering.reader(id, want)?;
                    Ok(lowering.solve(&[reader])?)
                })
                .and_then(|outcomes| self.as_wanted(id, outcomes, want)),
            _ => self.listed(id).and_then(|outcomes| self.as_wanted(id, outcomes, want)),
        }
    }

    fn as_wanted(&mut self, id: Id, outcomes: Outcomes, want: Want) -> Result<Outcomes, DiceError> {
        if want == Want::Value
            || self.nodes[id].kind.is(Shape::Whole)
            || matches!(outcomes[..], [(Value::Int(_), _), .., (Value::Int(_), _)])
        {
            return Ok(outcomes);
        }
        arithmetic::map(outcomes, &mut self.work, |value| Ok(value.totalled()))
    }

    /// Whether a part makes or reads a pool in a way that a plan can follow.
    fn is_read_by_face(&self, id: Id) -> bool {
        let first = || &self.nodes[self.part(id, 0)];
        match self.nodes[id].term {
            _ if self.on_values(id).is_some() => false,
            Term::EachDie { .. } => true,
            Term::Call(Op::Item, _) => first().kind.is(Shape::Pool),
            Term::Call(Op::Pool(PoolOp::Until(_) | PoolOp::Retry { .. }), _) => false,
            Term::Call(Op::Pool(PoolOp::Sum), _) => first().kind.is(Shape::List) && first().holds_dice(),
            Term::Call(Op::Pool(PoolOp::Size | PoolOp::Highest | PoolOp::Lowest), _) => first().holds_dice(),
            Term::Call(Op::Pool(_), _) => true,
            _ => false,
        }
    }

    /// The operations that work on whole outcomes.
    fn listed(&mut self, id: Id) -> Result<Outcomes, DiceError> {
        if let Some(op) = self.on_values(id) {
            return self.with_values(id, op);
        }
        let first = self.part(id, 0);
        match self.nodes[id].term {
            Term::Call(Op::Pool(PoolOp::Sum), _) => {
                let totals = self.outcomes(first, Want::Total)?;
                if self.nodes[first].kind.is(Shape::Pool) {
                    return Ok(totals);
                }
                arithmetic::map(totals, &mut self.work, |value| value.sum())
            }
            Term::Call(Op::Pool(PoolOp::Size), _) => {
                let size = |value| {
                    Ok(Value::Int(if value == Value::Int(0) { 0 } else { roll::size(&value) as i64 }))
                };
                arithmetic::map(self.outcomes(first, Want::Value)?, &mut self.work, size)
            }
            Term::Call(Op::Pool(op @ (PoolOp::Highest | PoolOp::Lowest)), _) => {
                let extreme = |value: Value| value.extreme(*op == PoolOp::Highest);
                arithmetic::map(self.outcomes(first, Want::Value)?, &mut self.work, extreme)
            }
            Term::Call(Op::Pool(PoolOp::Until(on)), _) => self.until(id, *on),
            _ => {
                let (lists, places) =
                    (self.outcomes(first, Want::Value)?, self.outcomes(self.part(id, 1), Want::Total)?);
                arithmetic::combine(lists, places, &mut self.work, roll::item)
            }
        }
    }

    /// The value of a part with no dice in it.
    fn work_out(&mut self, id: Id) -> Result<Value, DiceError> {
        let mut never_used = SplitMix64::seed_from_u64(0);
        let mut roller = Roller::new(&[], &mut never_used);
        for &(var, value) in &self.nodes[id].free {
            if let Slot::Settled(value) = &self.slots[value] {
                roller.bind(var, value.clone());
            }
        }
        let value = roller.value(self.nodes[id].term)?;
        self.work.spend(roller.steps as usize, 12)?;
        Ok(value)
    }

    /// The outcomes of `then`, over all the cases.
    fn mix(
        &mut self,
        mut cases: Outcomes,
        mut then: impl FnMut(&mut Self, Value) -> Result<Outcomes, DiceError>,
    ) -> Result<Outcomes, DiceError> {
        if cases.len() == 1 {
            return then(self, cases.swap_remove(0).0);
        }
        let mut mixed = Merge::default();
        for (case, p) in cases {
            for (value, q) in then(self, case)? {
                self.work.spend(roll::size(&value), 4)?;
                mixed.add(&value, p * q, &mut self.work)?;
            }
        }
        Ok(tidy(mixed.entries))
    }

    /// Runs `then` with a part settled to a value.
    fn given<T>(&mut self, id: Id, value: Value, then: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.slots[id], Slot::Settled(value));
        let result = then(self);
        self.slots[id] = before;
        result
    }

    /// Makes the attempt, and whenever it needs a part settled, makes it again for each outcome of that part.
    fn settling(
        &mut self,
        attempt: &mut dyn FnMut(&mut Self) -> Result<Outcomes, Halt>,
    ) -> Result<Outcomes, DiceError> {
        match attempt(self) {
            Ok(outcomes) => Ok(outcomes),
            Err(Halt::Error(error)) => Err(error),
            Err(Halt::Needs(..)) if self.nesting >= NESTING => Err(DiceError::OVER_BUDGET),
            Err(Halt::Needs(id, cases)) => {
                self.nesting += 1;
                let mixed =
                    self.mix(cases, |solver, case| solver.given(id, case, |solver| solver.settling(attempt)));
                self.nesting -= 1;
                mixed
            }
        }
    }

    /// Asks for a part to be settled, or first for a named value that it rests on.
    fn needs(&mut self, mut id: Id, mut want: Want) -> Halt {
        while let Some(named) = self.open_name(id) {
            (id, want) = (named, Want::Value);
        }
        self.outcomes(id, want).map_or_else(Halt::Error, |cases| Halt::Needs(id, cases))
    }

    /// The one value that a part has, once it has only one.
    fn settled(&mut self, id: Id, want: Want) -> Result<Value, Halt> {
        match self.needs(id, want) {
            Halt::Needs(needed, mut cases) if needed == id && cases.len() == 1 => Ok(cases.swap_remove(0).0),
            halt => Err(halt),
        }
    }

    /// A named value from outside `id` that it reads and that is not settled.
    fn open_name(&self, id: Id) -> Option<Id> {
        self.open_name_in(id, id)
    }

    fn open_name_in(&self, id: Id, outer: Id) -> Option<Id> {
        let node = &self.nodes[id];
        let open = |name| self.nodes[outer].free.contains(name) && !self.is_settled(name.1);
        match (&self.slots[id], node.term) {
            (Slot::Open, _) if !node.free.iter().any(open) => None,
            (Slot::Open, Term::Var(_)) => Some(node.bound),
            (Slot::Open, _) => node.parts.iter().find_map(|&part| self.open_name_in(part, outer)),
            _ => None,
        }
    }
}
