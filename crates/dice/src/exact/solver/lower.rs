//! Turns the parts of a term that make and read pools into a plan.

use std::rc::Rc;

use super::tree::Id;
use super::{Halt, Outcomes, Slot, Solver, Want};
use crate::exact::pools::bags::Bag;
use crate::exact::pools::plan::{Pairing, Plan, Stream, StreamId};
use crate::exact::pools::readers::{Reader, Scores};
use crate::exact::spread::{self, Spread};
use crate::exact::work::{normalise, tidy};
use crate::term::cards::{self, Cards};
use crate::term::limits::{self, FaceTest};
use crate::{Cap, DiceError, Lead, Op, PoolOp, Rank, Score, Shape, Spare, Term, Value};

/// A stream, and what its dice show if they have been rescored without the stream knowing.
#[derive(Clone)]
pub(super) struct Pool {
    pub(super) stream: StreamId,
    pub(super) scores: Scores,
}

pub(super) struct Lowering<'s, 't> {
    pub(super) solver: &'s mut Solver<'t>,
    pub(super) plan: Plan,
    named: Vec<(Id, Pool)>,
}

pub(super) fn faces_of(outcomes: Outcomes) -> Result<Spread, DiceError> {
    outcomes
        .iter()
        .map(|(value, chance)| Ok((limits::face(value)?, *chance)))
        .collect::<Result<_, _>>()
        .map(tidy)
}

impl<'s, 't> Lowering<'s, 't> {
    pub(super) fn new(solver: &'s mut Solver<'t>) -> Self {
        Self { solver, plan: Plan::default(), named: Vec::new() }
    }

    pub(super) fn solve(self, readers: &[Reader]) -> Result<Outcomes, DiceError> {
        self.plan.solve(readers, &mut self.solver.work)
    }

    pub(super) fn reader(&mut self, id: Id, want: Want) -> Result<Reader, Halt> {
        let op = match self.solver.nodes[id].term {
            Term::Call(Op::Pool(op), _) => Some(*op),
            Term::Call(Op::Item, _) => Some(PoolOp::NthHighest),
            _ => None,
        };
        let first = self.solver.nodes[id].parts.first().copied().unwrap_or(id);
        let sum = |pool: Pool| Reader::Sum(pool.stream, pool.scores);
        Ok(match op {
            Some(PoolOp::Sum) => sum(self.pool(first, false)?),
            Some(PoolOp::Size) => Reader::Sum(self.pool(first, false)?.stream, Scores::Ones),
            Some(PoolOp::Count(on)) => {
                let (pool, test) = (self.pool(first, false)?, FaceTest::new(on, &self.number(id, 1)?)?);
                let faces = self.plan.faces(pool.stream, &mut self.solver.work)?;
                let passing = faces.into_iter().filter(|&face| test.passes(pool.scores.of(face)));
                Reader::Sum(pool.stream, Scores::Table(passing.map(|face| (face, 1)).collect()))
            }
            Some(PoolOp::Highest | PoolOp::NthHighest) => {
                self.nth(id, Rank::DropHighest, Rank::KeepHighest)?
            }
            Some(PoolOp::Lowest | PoolOp::NthLowest) => self.nth(id, Rank::DropLowest, Rank::KeepLowest)?,
            Some(PoolOp::Faces) => Reader::Faces(self.stream(first)?),
            Some(PoolOp::LargestSet) => Reader::LargestSet(self.stream(first)?),
            Some(PoolOp::BestSet) => Reader::BestSet(self.stream(first)?),
            Some(PoolOp::Sets) => Reader::Sets(self.stream(first)?),
            Some(PoolOp::LongestRun) => Reader::LongestRun(self.stream(first)?),
            Some(PoolOp::Pair { score: Score::Margins, lead: Lead::One, spare }) => {
                Reader::Margins(self.stream(first)?, self.counted_stream(self.solver.part(id, 1))?, spare)
            }
            Some(PoolOp::Pair { score: Score::Margins, .. }) => return Err(DiceError::OVER_BUDGET.into()),
            Some(PoolOp::Pair { score: score @ (Score::Faces | Score::Wins), lead, spare }) => {
                let scores = if score == Score::Wins { Scores::Ones } else { Scores::Faces };
                Reader::Sum(self.winners(id, lead, spare)?.stream, scores)
            }
            // The total is the same whichever die the extra rolls go to, and this way is far cheaper.
            Some(PoolOp::Explode { on, cap: cap @ (Cap::None | Cap::Depth), .. }) if want == Want::Total => {
                sum(self.again(id, PoolOp::Explode { same_die: true, on, cap })?)
            }
            _ if want == Want::Total => sum(self.pool(id, false)?),
            _ => Reader::Pool(self.stream_of_own(id)?),
        })
    }

    /// The faces of the very part being solved, which therefore cannot ask to be settled itself.
    fn stream_of_own(&mut self, id: Id) -> Result<StreamId, Halt> {
        match self.pool(id, false)? {
            Pool { stream, scores: Scores::Faces } => Ok(stream),
            _ => Err(self
                .solver
                .needs(self.solver.nodes[id].parts.first().copied().unwrap_or(id), Want::Value)),
        }
    }

    fn nth(&mut self, id: Id, drop: Rank, keep: Rank) -> Result<Reader, Halt> {
        let first = self.solver.part(id, 0);
        let mut stream =
            if keep == Rank::KeepLowest { self.counted_stream(first)? } else { self.stream(first)? };
        if self.solver.nodes[id].parts.len() > 1 {
            let before = limits::before(&self.number(id, 1)?)?;
            stream = self.plan.push(Stream::Keep(stream, drop, before));
        }
        Ok(Reader::Sum(self.plan.push(Stream::Keep(stream, keep, 1)), Scores::Faces))
    }

    pub(super) fn number(&mut self, id: Id, at: usize) -> Result<Value, Halt> {
        self.solver.settled(self.solver.part(id, at), Want::Total)
    }

    pub(super) fn push(&mut self, stream: Stream) -> Pool {
        Pool { stream: self.plan.push(stream), scores: Scores::Faces }
    }

    /// A stream whose faces are what the dice really show.
    pub(super) fn stream(&mut self, id: Id) -> Result<StreamId, Halt> {
        match self.pool(id, false)? {
            Pool { stream, scores: Scores::Faces } => Ok(stream),
            _ => Err(self.solver.needs(id, Want::Value)),
        }
    }

    /// A stream that also knows how many of its dice are still to come.
    fn counted_stream(&mut self, id: Id) -> Result<StreamId, Halt> {
        let stream = self.stream(id)?;
        if self.plan.counts_ahead(stream) { Ok(stream) } else { Err(self.solver.needs(id, Want::Value)) }
    }

    /// `listed` is whether it is an item of a list, where a 0 is a die like any other.
    pub(super) fn pool(&mut self, id: Id, listed: bool) -> Result<Pool, Halt> {
        self.solver.work.spend(1, 150)?;
        let node = &self.solver.nodes[id];
        let (term, bound) = (node.term, node.bound);
        match term {
            _ if self.solver.is_settled(id) => {}
            _ if listed && (node.kind.is(Shape::Whole) || node.kind.is(Shape::Truth)) => {
                let die = self.die_showing(id)?;
                return Ok(self.push(Stream::Dice(vec![Bag::of(1, die)])));
            }
            Term::Var(_) if node.holds_dice() && !self.solver.is_settled(bound) => {
                return self.name(bound, listed);
            }
            Term::Let { .. } => return self.pool(self.solver.part(id, 1), listed),
            Term::Choose { .. } => {
                let option = *self.number(id, 0)?.pick(&self.solver.nodes[id].parts[1..])?;
                return self.pool(option, listed);
            }
            Term::EachDie { .. } => return self.each_die(id),
            Term::Call(Op::List, _) => return self.together(id),
            Term::Call(Op::Pool(PoolOp::Sets | PoolOp::BestSet), _) => {}
            _ if self.solver.on_values(id).is_some() => {}
            Term::Call(Op::Pool(op), _) if op.shape() == Shape::Pool => return self.pool_op(id, *op),
            _ => {}
        }
        let value = self.solver.settled(id, Want::Value)?;
        let mut faces = Vec::new();
        if listed || value != Value::Int(0) {
            limits::faces(&value, &mut |face| faces.push(face))?;
        }
        self.solver.work.spend(faces.len(), 50)?;
        faces.sort_unstable();
        let bags = faces.chunk_by(i64::eq).map(|set| Bag::of(set.len(), spread::certain(set[0])));
        Ok(self.push(Stream::Dice(bags.collect())))
    }

    /// A die whose faces are the totals of a part.
    fn die_showing(&mut self, id: Id) -> Result<Spread, Halt> {
        match self.solver.needs(id, Want::Total) {
            Halt::Needs(needed, totals) if needed == id => Ok(faces_of(totals)?),
            halt => Err(halt),
        }
    }

    fn name(&mut self, value: Id, listed: bool) -> Result<Pool, Halt> {
        if let Some((_, pool)) = self.named.iter().find(|named| named.0 == value) {
            return Ok(pool.clone());
        }
        // A choice may come to a plain 0, which is a die in a list and no dice elsewhere.
        let pool = self.pool(value, listed)?;
        if self.solver.nodes[value].shared {
            self.plan.share(pool.stream);
        }
        self.named.push((value, pool.clone()));
        Ok(pool)
    }

    fn together(&mut self, id: Id) -> Result<Pool, Halt> {
        let (mut bags, mut streams) = (Vec::<Bag>::new(), Vec::new());
        for item in self.solver.nodes[id].parts.clone() {
            let Pool { stream, scores: Scores::Faces } = self.pool(item, true)? else {
                return Err(self.solver.needs(item, Want::Value));
            };
            let Some(loose) = self.plan.take(stream) else {
                streams.push(stream);
                continue;
            };
            for bag in loose {
                self.solver.work.spend(bags.len(), 10)?;
                let die = bag.simple().map(|dice| dice.1);
                let alike = |other: &&mut Bag| {
                    other.plain == bag.plain && other.simple().is_some_and(|dice| Some(dice.1) == die)
                };
                match bags.iter_mut().find(alike) {
                    Some(other) => other.fills[0].0[0] += bag.fills[0].0[0],
                    None => bags.push(bag),
                }
            }
        }
        let loose = self.push(Stream::Dice(bags));
        if streams.is_empty() {
            return Ok(loose);
        }
        streams.push(loose.stream);
        Ok(self.push(Stream::Together(streams)))
    }

    /// The die of `NdS`, of `Nd{…}` or of dice already thrown.
    pub(super) fn fresh_die(&mut self, id: Id, op: PoolOp) -> Result<Spread, Halt> {
        if op.is_numbered(self.solver.nodes[self.solver.part(id, 1)].term) {
            let sides = limits::sides(&self.number(id, 1)?)?;
            self.solver.work.spend(sides as usize, 10)?;
            return Ok((1..=sides).map(|face| (face, 1.0 / sides as f64)).collect());
        }
        let mut values = Vec::new();
        for part in self.solver.nodes[id].parts.clone().into_iter().skip(1) {
            let want = if self.solver.nodes[part].kind.is(Shape::List) { Want::Value } else { Want::Total };
            values.push(self.solver.settled(part, want)?);
        }
        if op == PoolOp::Weighted {
            let mut die = tidy(cards::weighted_numbers(&values)?);
            self.solver.work.spend(die.len(), 30)?;
            normalise(&mut die);
            return Ok(die);
        }
        let mut faces = Vec::new();
        values.iter().try_for_each(|value| limits::faces(value, &mut |face| faces.push(face)))?;
        if faces.is_empty() {
            return Err(limits::no_faces().into());
        }
        self.solver.work.spend(faces.len(), 30)?;
        Ok(tidy(faces.iter().map(|&face| (face, 1.0 / faces.len() as f64)).collect()))
    }

    fn pool_op(&mut self, id: Id, op: PoolOp) -> Result<Pool, Halt> {
        let first = self.solver.part(id, 0);
        let stream = match op {
            PoolOp::Dice | PoolOp::Custom | PoolOp::Weighted | PoolOp::Rolls => {
                let count = limits::dice(&self.number(id, 0)?)?;
                let bag = match op {
                    PoolOp::Rolls if count == 0 => Bag::of(0, Vec::new()),
                    PoolOp::Rolls => Bag::of(count, self.die_showing(self.solver.part(id, 1))?),
                    _ => {
                        let die = self.fresh_die(id, op)?;
                        Bag { plain: Some(Rc::new(die.clone())), ..Bag::of(count, die) }
                    }
                };
                Stream::Dice(if count == 0 { Vec::new() } else { vec![bag] })
            }
            PoolOp::Thrown => {
                let (plain, stream) = (Some(Rc::new(self.fresh_die(id, op)?)), self.stream(first)?);
                let Some(bags) = self.plan.take(stream) else {
                    return Ok(Pool { stream, scores: Scores::Faces });
                };
                Stream::Dice(bags.into_iter().map(|bag| Bag { plain: plain.clone(), ..bag }).collect())
            }
            PoolOp::Draw => {
                let deck = self.solver.settled(first, Want::Value)?;
                let deck = Cards::of(&deck)?;
                let count = deck.drawn(&self.number(id, 1)?)?;
                let Cards::Numbers(cards) = deck else { return Err(DiceError::word_as_number().into()) };
                self.solver.work.spend(cards.len(), 30)?;
                Stream::Cards(count, tidy(cards.into_iter().map(|card| (card, 1.0)).collect()))
            }
            PoolOp::AddEach => return self.add_each(id),
            PoolOp::Filter(on) => return self.filter(id, on),
            PoolOp::Explode { .. } | PoolOp::Reroll { .. } => return self.again(id, op),
            PoolOp::Pair { lead, spare, .. } => return self.winners(id, lead, spare),
            PoolOp::Keep(rank) => {
                let from_below = matches!(rank, Rank::KeepLowest | Rank::DropLowest);
                let from = if from_below { self.counted_stream(first)? } else { self.stream(first)? };
                Stream::Keep(from, rank, limits::kept(&self.number(id, 1)?)?)
            }
            PoolOp::Matched => Stream::Matched(self.stream(first)?),
            PoolOp::Unique => Stream::Unique(self.stream(first)?),
            PoolOp::Block { attacker_takes_ties } => {
                let (attack, defence) = (self.stream(first)?, self.stream(self.solver.part(id, 1))?);
                Stream::Block { attack, defence, attacker_takes_ties }
            }
            _ => Stream::Cancel(self.stream(first)?, self.stream(self.solver.part(id, 1))?),
        };
        Ok(self.push(stream))
    }

    fn winners(&mut self, id: Id, lead: Lead, spare: Spare) -> Result<Pool, Halt> {
        let second = self.solver.part(id, 1);
        let (attack, defence) = (self.stream(self.solver.part(id, 0))?, self.stream(second)?);
        let lead = match lead {
            Lead::Given => limits::face(&self.number(id, 2)?)?,
            _ => i64::from(lead == Lead::One),
        };
        let pairing = Pairing::new(lead, spare);
        // Where a spare die does as well as one with a low partner, the defenders need not be counted.
        let counted = self.plan.counts_ahead(defence)
            || self
                .plan
                .faces(attack, &mut self.solver.work)?
                .iter()
                .all(|&face| face >= pairing.spare_wins_from);
        // Any other lead is a lead of 1 against raised defenders.
        if !counted || (!(0..=1).contains(&lead) && !self.plan.shift(defence, lead - 1)) {
            return Err(self.solver.needs(second, Want::Value));
        }
        Ok(self.push(Stream::Winners(attack, defence, pairing)))
    }

    /// Whether a part has already been thrown, so that what is inside it can no longer be settled.
    pub(super) fn is_thrown(&self, id: Id) -> bool {
        !matches!(self.solver.slots[id], Slot::Open)
    }
}
