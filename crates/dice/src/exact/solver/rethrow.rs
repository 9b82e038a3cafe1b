//! Lowers explosions and rerolls, which must know the die behind each face.

use std::rc::Rc;

use super::lower::{Lowering, Pool};
use super::tree::Id;
use super::{Halt, Want};
use crate::exact::pools::again::Again;
use crate::exact::pools::plan::Stream;
use crate::exact::spread::Spread;
use crate::term::limits::{self, FaceTest};
use crate::{Cap, DiceError, Op, PoolOp, Term};

impl Lowering<'_, '_> {
    pub(super) fn again(&mut self, id: Id, op: PoolOp) -> Result<Pool, Halt> {
        let first = self.solver.part(id, 0);
        // The die goes first: were its sides rolled, they could not be settled after the dice.
        let die = match self.die_behind(first, false) {
            Ok(die) => Ok(Rc::new(die)),
            Err(Halt::Error(error)) => Err(error),
            Err(needs) => return Err(needs),
        };
        let stream = self.stream(first)?;
        let Some(mut bags) = self.plan.take(stream) else {
            return Err(self.solver.needs(first, Want::Value));
        };
        let (on, cap) = match op {
            PoolOp::Explode { on, cap, .. } => (on, cap),
            PoolOp::Reroll { on, .. } => (Some(on), Cap::None),
            _ => (None, Cap::None),
        };
        let test = match on {
            Some(on) => Some(FaceTest::new(on, &self.number(id, 1)?)?),
            None => None,
        };
        let most = match cap {
            Cap::None => usize::MAX,
            _ => limits::extra_rolls(&self.number(id, self.solver.nodes[id].parts.len() - 1)?)?,
        };
        let work = &mut self.solver.work;
        for bag in &mut bags {
            bag.plain = Some(bag.plain.take().map_or_else(|| die.clone(), Ok)?);
        }
        // A shared limit ties the bags together; among unlike dice it would depend on their order, too.
        while cap == Cap::Limit && bags.len() > 1 {
            let (a, b) = (bags.swap_remove(0), bags.swap_remove(0));
            if a.plain != b.plain || matches!(op, PoolOp::Explode { same_die: true, .. }) {
                return Err(DiceError::OVER_BUDGET.into());
            }
            bags.push(a.join(b, work)?);
        }
        let mut changed = Vec::new();
        for bag in bags {
            let again = Again::new(bag.plain.clone().ok_or_else(DiceError::no_die)?, test);
            changed.push(match op {
                PoolOp::Reroll { once, .. } => again.reroll(bag, once, work),
                PoolOp::Explode { same_die: true, cap: Cap::Limit, .. } => Err(DiceError::OVER_BUDGET),
                PoolOp::Explode { same_die: true, .. } => again.compound(bag, cap, most, work),
                _ => again.explode(&bag, cap, most, work),
            }?);
        }
        Ok(self.push(Stream::Dice(changed)))
    }

    /// The one kind of die that a pool came from. Where there are several, it is over budget.
    fn die_behind(&mut self, id: Id, thrown: bool) -> Result<Spread, Halt> {
        self.solver.work.spend(1, 20)?;
        let thrown = thrown || self.is_thrown(id);
        let too_late = |halt| if thrown { DiceError::OVER_BUDGET.into() } else { halt };
        let node = &self.solver.nodes[id];
        let inner = match node.term {
            Term::Call(
                Op::Pool(op @ (PoolOp::Dice | PoolOp::Custom | PoolOp::Weighted | PoolOp::Thrown)),
                _,
            ) => {
                return self.fresh_die(id, *op).map_err(too_late);
            }
            Term::Var(_) if node.holds_dice() => node.bound,
            Term::Let { .. } => node.parts[1],
            Term::Choose { .. } => {
                *self.number(id, 0).map_err(too_late)?.pick(&self.solver.nodes[id].parts[1..])?
            }
            Term::EachDie { var, score, .. } if **score == Term::Var(*var) => node.parts[0],
            Term::Call(Op::List, _) => {
                let mut dice = Vec::new();
                for item in node.parts.clone() {
                    dice.push(self.die_behind(item, thrown).map_err(|halt| match halt {
                        Halt::Error(_) => DiceError::OVER_BUDGET.into(),
                        needs => needs,
                    })?);
                }
                dice.dedup();
                return dice.pop().filter(|_| dice.is_empty()).ok_or(DiceError::OVER_BUDGET.into());
            }
            Term::Call(Op::Pool(op), _) if node.kind.is(crate::Shape::Pool) => match op {
                PoolOp::AddEach | PoolOp::Rolls | PoolOp::Sets | PoolOp::Draw | PoolOp::Retry { .. } => {
                    return Err(DiceError::no_die().into());
                }
                _ => node.parts[0],
            },
            _ => return Err(DiceError::no_die().into()),
        };
        self.die_behind(inner, thrown)
    }
}
