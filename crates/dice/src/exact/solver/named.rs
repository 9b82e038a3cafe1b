//! A named pool that is read several times.
//!
//! All its readings are taken in one sweep, and the rest of the term is solved for each way they can fall
//! together. Two counts of 30d6 have some 500 such ways, where the pool itself has over 300,000.

use super::lower::Lowering;
use super::tree::Id;
use super::{Halt, Outcomes, Slot, Solver, Want};
use crate::{DiceError, Op, PoolOp, Shape, Term, Value};

/// The named pools that are thrown together, and the parts that read them.
struct Joint {
    pools: Vec<Id>,
    readings: Vec<(Id, Want)>,
}

enum Search {
    Done,
    /// Another named pool turned out to be bound up with these.
    AlsoNeeds(Id),
    /// One of them is used in a way that only its listed outcomes can serve.
    MustList(Id),
}

impl Solver<'_> {
    pub(super) fn named(&mut self, id: Id, want: Want) -> Result<Outcomes, DiceError> {
        let (value, body) = (self.part(id, 0), self.part(id, 1));
        if !matches!(self.slots[value], Slot::Open) {
            return self.outcomes(body, want);
        }
        let mut failure = None;
        if self.nodes[value].holds_dice() && self.nodes[value].random {
            // A sweep also takes readings in branches that are never reached, where an error does not count.
            match self.settling(&mut |solver| solver.jointly(value, body, want)) {
                Err(error) if !error.is_over_budget() => failure = Some(error),
                result => return result,
            }
        }
        self.outcomes(value, Want::Value)
            .and_then(|cases| {
                self.mix(cases, |solver, case| {
                    solver.given(value, case, |solver| solver.outcomes(body, want))
                })
            })
            .map_err(|error| failure.filter(|_| error.is_over_budget()).unwrap_or(error))
    }

    fn jointly(&mut self, value: Id, body: Id, want: Want) -> Result<Outcomes, Halt> {
        if self.is_settled(value) {
            return Ok(self.outcomes(body, want)?);
        }
        let mut joint = Joint { pools: vec![value], readings: Vec::new() };
        loop {
            joint.readings.clear();
            self.work.spend(body - value + 1, 20 + joint.pools.len())?;
            match self.search(body, want, false, &mut joint) {
                Search::Done => break,
                Search::AlsoNeeds(pool) => joint.pools.push(pool),
                Search::MustList(named) => return Err(self.needs(named, Want::Value)),
            }
        }
        // A reading that is written twice is taken once.
        let mut distinct: Vec<(Id, Want)> = Vec::new();
        let mut columns = Vec::new();
        for &(id, want) in &joint.readings {
            self.work.spend(distinct.len() + 1, 20)?;
            let node = &self.nodes[id];
            let same = |&(other, wanted): &(Id, Want)| {
                let other = &self.nodes[other];
                !node.random && wanted == want && other.free == node.free && other.term == node.term
            };
            columns.push(distinct.iter().position(same).unwrap_or_else(|| {
                distinct.push((id, want));
                distinct.len() - 1
            }));
        }
        let mut lowering = Lowering::new(self);
        let readers =
            distinct.iter().map(|&(id, want)| lowering.reader(id, want)).collect::<Result<Vec<_>, _>>()?;
        let cases = lowering.solve(&readers)?;

        joint.pools.iter().for_each(|&pool| self.slots[pool] = Slot::Spent);
        let mixed = self.mix(cases, |solver, case| {
            for (&(id, _), &column) in joint.readings.iter().zip(&columns) {
                solver.slots[id] = Slot::Settled(match &case {
                    Value::List(values) if distinct.len() > 1 => values[column].clone(),
                    _ => case.clone(),
                });
            }
            solver.outcomes(body, want)
        });
        joint
            .readings
            .iter()
            .map(|reading| &reading.0)
            .chain(&joint.pools)
            .for_each(|&id| self.slots[id] = Slot::Open);
        Ok(mixed?)
    }

    /// Finds the readings inside `id`. In a part that is `repeated`, fresh dice cannot be thrown up front.
    fn search(&self, id: Id, want: Want, repeated: bool, joint: &mut Joint) -> Search {
        let node = &self.nodes[id];
        let is_joint = |id: Id| joint.pools.contains(&id);
        if !matches!(self.slots[id], Slot::Open) {
            return Search::Done;
        }
        if is_joint(id) {
            return self.other_pool(id, joint).map_or(Search::Done, Search::AlsoNeeds);
        }
        if !node.free.iter().any(|name| is_joint(name.1))
            && !joint.pools.iter().any(|pool| self.contains(id, *pool))
        {
            return Search::Done;
        }
        if self.reads(id, joint) {
            let known = |name: &(_, Id)| is_joint(name.1) || self.is_settled(name.1);
            if !repeated && let Some(pool) = self.other_pool(id, joint) {
                return Search::AlsoNeeds(pool);
            }
            if !repeated || (!node.random && node.free.iter().all(known)) {
                joint.readings.push((id, want));
                return Search::Done;
            }
        }
        match node.term {
            Term::Var(_) => return Search::MustList(node.bound),
            Term::Let { .. }
                if !repeated && !is_joint(node.parts[0]) && self.carries(node.parts[0], joint) =>
            {
                return Search::AlsoNeeds(node.parts[0]);
            }
            _ => {}
        }
        for (at, &part) in node.parts.iter().enumerate() {
            match self.search(part, self.want_of_part(id, at, want), repeated || node.repeats(at), joint) {
                Search::Done => {}
                other => return other,
            }
        }
        Search::Done
    }

    /// Nodes are numbered after their parts, so those inside one lie just before it.
    fn contains(&self, id: Id, inner: Id) -> bool {
        let mut first = id;
        while let Some(&part) = self.nodes[first].parts.first() {
            first = part;
        }
        (first..=id).contains(&inner)
    }

    /// A named pool that `id` reads, that is still to be thrown, and that is not yet among the joint ones.
    fn other_pool(&self, id: Id, joint: &Joint) -> Option<Id> {
        let open = |&pool: &Id| matches!(self.slots[pool], Slot::Open) && !joint.pools.contains(&pool);
        self.nodes[id].free.iter().map(|name| name.1).filter(open).find(|&pool| self.nodes[pool].holds_dice())
    }

    /// The parts that an operation takes die by die.
    fn pool_parts(&self, id: Id) -> &[Id] {
        let node = &self.nodes[id];
        match node.term {
            Term::Call(Op::Pool(op), _) => &node.parts[..op.pools()],
            Term::Call(Op::List, _) => &node.parts,
            Term::Call(Op::Item, _) | Term::EachDie { .. } => &node.parts[..1],
            _ => &[],
        }
    }

    /// Whether the dice of a joint pool flow into this pool.
    fn carries(&self, id: Id, joint: &Joint) -> bool {
        let node = &self.nodes[id];
        match node.term {
            _ if self.on_values(id).is_some() => false,
            _ if !node.holds_dice() || !matches!(self.slots[id], Slot::Open) => false,
            Term::Var(_) => joint.pools.contains(&node.bound),
            Term::Call(Op::Pool(PoolOp::Sets | PoolOp::BestSet | PoolOp::Faces) | Op::Item, _) => false,
            _ => self.pool_parts(id).iter().any(|&part| self.carries(part, joint)),
        }
    }

    fn reads(&self, id: Id, joint: &Joint) -> bool {
        match self.nodes[id].term {
            Term::Var(_) => self.nodes[id].kind.is(Shape::Pool),
            _ => {
                self.is_read_by_face(id) && self.pool_parts(id).iter().any(|&part| self.carries(part, joint))
            }
        }
    }

    fn want_of_part(&self, id: Id, at: usize, want: Want) -> Want {
        match self.nodes[id].term {
            Term::Let { .. } if at == 0 => Want::Value,
            Term::Let { .. } | Term::Call(Op::List, _) => want,
            Term::Choose { .. } if at > 0 => want,
            Term::Call(Op::Pool(PoolOp::Sum), _) => Want::Total,
            _ if at < self.pool_parts(id).len() || self.nodes[self.part(id, at)].kind.is(Shape::List) => {
                Want::Value
            }
            _ => Want::Total,
        }
    }
}
