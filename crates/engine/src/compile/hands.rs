//! Named pools. Only what the rules read of one is drawn: its sum, a few counts together, or else its faces.
//!
//! That is known only once all its uses have been compiled, so its draw is left as a hole until then.

use std::sync::Arc;

use quintain_dice::{Op, PoolOp, Shape, Term, Var};
use quintain_lang::Span;
use rustc_hash::FxHashMap;

use super::rolls::Occasion;
use super::value::{Scalar, Val};
use super::{Compiler, Result};
use crate::dice;
use crate::ir::{Block, HoleId, Inst, Interval, Kind, Liveness, Ty, Value};

/// Names the pool in a draw of several readings of it. No other variable is numbered so high.
pub(crate) const POOL: Var = Var::MAX;

#[derive(Default)]
pub(super) struct NamedPools {
    all: Vec<NamedPool>,
    by_faces: FxHashMap<Value, usize>,
}

struct NamedPool {
    hole: HoleId,
    dice: Term,
    occasion: Occasion,
    /// Its faces, as a value and as an input.
    faces: Value,
    input: Term,
    /// What is read of its faces alone, with where each result goes. The first is its sum, unless it is a list.
    readers: Vec<(Term, Scalar)>,
}

impl Compiler<'_> {
    /// Throws the dice of a value that is being named, so that every read sees one roll.
    pub(super) fn roll_once(&mut self, value: Val, at: &Span) -> Result<Val> {
        let roll = match value {
            Val::List(items) => {
                return items
                    .into_iter()
                    .map(|item| self.roll_once(item, at))
                    .collect::<Result<_>>()
                    .map(Val::List);
            }
            Val::Dice(roll) if roll.term.is_random() => roll,
            settled => return Ok(settled),
        };
        if !matches!(roll.shape, Shape::Pool | Shape::List) {
            return self.throw(roll, at).map(Val::Scalar);
        }
        let (occasion, faces) = (self.occasion(roll.roller, at)?, self.ir.pinned(Ty::Whole, Interval::ALL));
        let die = self.inputs.with_dice(&roll.term).die();
        let input = self.inputs.add(Scalar { value: faces, kind: Kind::Hand }, roll.shape, die);
        let (mut readers, mut named) = (Vec::new(), Val::dice(input.clone(), roll.shape));
        if roll.shape == Shape::Pool {
            let range = self.reach(&roll.term, Kind::Whole, at);
            let sum = Scalar { value: self.ir.pinned(Ty::Whole, range), kind: Kind::Whole };
            readers.push((Term::pool(PoolOp::Sum, [input.clone()]), sum));
            named = Val::Named(sum.value, input.clone());
        }
        self.hands.by_faces.insert(faces, self.hands.all.len());
        self.hands.all.push(NamedPool {
            hole: self.ir.hole(),
            dice: roll.term,
            occasion,
            faces,
            input,
            readers,
        });
        Ok(named)
    }

    /// The result of a term that reads one named pool and nothing else, if it is such a term.
    pub(super) fn reader(&mut self, term: &Term, kind: Kind) -> Option<Value> {
        if self.hands.all.is_empty() || term.is_random() {
            return None;
        }
        let mut inputs = Vec::new();
        term.map_inputs(&mut |input| (inputs.push(input), Term::Input(input)).1);
        let only = *inputs.first().filter(|first| inputs.iter().all(|input| input == *first))?;
        let pool = &mut self.hands.all[*self.hands.by_faces.get(&self.inputs.get(only).0.value)?];
        // One that can fail must be worked out where it stands, and only if a fight gets there.
        if !dice::is_total(term) {
            return None;
        }
        let known = pool.readers.iter().find(|(known, result)| known == term && result.kind == kind);
        Some(known.map(|(_, result)| result.value).unwrap_or_else(|| {
            let value = self.ir.pinned(kind.ty(), Interval::ALL);
            pool.readers.push((term.clone(), Scalar { value, kind }));
            value
        }))
    }

    /// Puts every hole's code in its place.
    pub(super) fn fill_holes(&mut self, functions: &mut [Block]) {
        let pools = std::mem::take(&mut self.hands.all);
        let is_pool: rustc_hash::FxHashSet<HoleId> = pools.iter().map(|pool| pool.hole).collect();
        functions
            .iter_mut()
            .for_each(|block| fill(block, &mut self.ir.holes, &|hole| !is_pool.contains(&hole)));
        if pools.is_empty() {
            return;
        }
        // What is reported must change no draw, so every array counts as read.
        let mut live =
            Liveness::new(&self.ir, self.ir.arrays.iter().map(|array| !array.is_temporary()).collect(), true);
        for pool in &pools {
            pool.dice.map_inputs(&mut |input| {
                (live.need(&self.ir, self.inputs.get(input).0.value), Term::Input(input)).1
            });
        }
        live.mark(&self.ir, functions);
        for pool in pools {
            let hole = pool.hole;
            self.ir.holes[hole] = self.draws_of(pool, &live.values);
        }
        functions.iter_mut().for_each(|block| fill(block, &mut self.ir.holes, &|_| true));
    }

    fn draws_of(&mut self, mut pool: NamedPool, is_live: &[bool]) -> Block {
        let unread = pool.readers.first().cloned();
        pool.readers.retain(|(_, result)| is_live[result.value.index()]);
        let of = |reader: &Term, faces: &Term| reader.map_inputs(&mut |_| faces.clone());
        let faces = Scalar { value: pool.faces, kind: Kind::Hand };
        let draws = match (&pool.readers[..], unread) {
            _ if is_live[pool.faces.index()] => {
                [(pool.dice, faces)].into_iter().chain(pool.readers).collect()
            }
            ([], None) => vec![(pool.dice, faces)],
            (&[(ref reader, result)], _) | (&[], Some((ref reader, result))) if mentions(reader) == 1 => {
                vec![(of(reader, &pool.dice), result)]
            }
            (readers, _) => {
                let body = Term::Call(
                    Op::List,
                    readers.iter().map(|(reader, _)| of(reader, &Term::Var(POOL))).collect(),
                );
                let together = Term::Let { var: POOL, value: Arc::new(pool.dice), body: Arc::new(body) };
                let item = |(place, &(_, result)): (i64, &(Term, Scalar))| {
                    (Term::Call(Op::Item, [pool.input.clone(), Term::whole(place)].into()), result)
                };
                [(together, faces)].into_iter().chain((1..).zip(readers).map(item)).collect()
            }
        };
        let draw = |(term, Scalar { value, kind }): (Term, Scalar)| {
            Inst::Draw(Box::new(self.drawing(&term, kind, Some(value), &pool.occasion)))
        };
        Vec::into_iter(draws).map(draw).collect()
    }
}

/// How often a reader would roll the pool if it were written in its place. Inside a comprehension that is often.
fn mentions(reader: &Term) -> usize {
    match reader {
        Term::Input(_) => 1,
        Term::Const(_) | Term::Var(_) => 0,
        Term::Call(Op::Pool(op), _) if op.repeats().is_some() => 2,
        Term::Call(_, operands) => operands.iter().map(mentions).sum(),
        Term::EachDie { pool, filter, score, .. } => {
            mentions(pool) + 2 * (mentions(score) + filter.as_deref().map_or(0, mentions))
        }
        Term::Let { .. } | Term::Choose { .. } => 2 * usize::from(dice::has_inputs(reader)),
    }
}

fn fill(block: &mut Block, holes: &mut Vec<Block>, is_ready: &dyn Fn(HoleId) -> bool) {
    block.iter_mut().for_each(|inst| inst.for_blocks_mut(|inner| fill(inner, holes, is_ready)));
    if block.iter().any(|inst| matches!(inst, &Inst::Hole(hole) if is_ready(hole))) {
        for inst in std::mem::take(block) {
            match inst {
                Inst::Hole(hole) if is_ready(hole) => block.append(&mut holes[hole]),
                inst => block.push(inst),
            }
        }
    }
}
