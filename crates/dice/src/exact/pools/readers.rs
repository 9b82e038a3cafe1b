//! What can be read off streams, one face at a time.

use std::rc::Rc;

use super::plan::{Plan, StreamId};
use crate::exact::spread::distance;
use crate::exact::work::{Merge, Work};
use crate::{DiceError, Spare, Value};

/// What each face counts for.
#[derive(Clone)]
pub(crate) enum Scores {
    Faces,
    Ones,
    /// By face, in ascending order. A face that is missing counts for 0.
    Table(Rc<[(i64, i64)]>),
}

impl Scores {
    #[inline]
    pub(crate) fn of(&self, face: i64) -> i64 {
        match self {
            Self::Faces => face,
            Self::Ones => 1,
            Self::Table(table) => {
                table.binary_search_by_key(&face, |entry| entry.0).map_or(0, |at| table[at].1)
            }
        }
    }

    /// The least and the most that a die adds, 0 included.
    pub(crate) fn bounds(&self, faces: impl Iterator<Item = i64>) -> (i64, i64) {
        faces
            .map(|face| self.of(face))
            .fold((0, 0), |(least, most), score| (least.min(score), most.max(score)))
    }
}

pub(crate) enum Reader {
    Sum(StreamId, Scores),
    Margins(StreamId, StreamId, Spare),
    Pool(StreamId),
    Faces(StreamId),
    LargestSet(StreamId),
    BestSet(StreamId),
    Sets(StreamId),
    LongestRun(StreamId),
}

/// What a stream carries at one face.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flow {
    pub(crate) shown: i64,
    /// The dice with lower faces, if the stream counts ahead.
    pub(crate) to_come: i64,
}

/// A face, and the next one down that any die has.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) face: i64,
    pub(crate) next: Option<i64>,
}

impl Reader {
    pub(crate) fn inputs(&self) -> [StreamId; 2] {
        match *self {
            Self::Margins(attack, defence, _) => [attack, defence],
            Self::Sum(from, _) | Self::Pool(from) | Self::Faces(from) | Self::LongestRun(from) => [from; 2],
            Self::LargestSet(from) | Self::BestSet(from) | Self::Sets(from) => [from; 2],
        }
    }

    /// How many numbers it remembers. The first is its result so far.
    pub(crate) fn slots(&self) -> usize {
        if matches!(self, Self::Margins(..) | Self::BestSet(_) | Self::LongestRun(_)) { 2 } else { 1 }
    }

    /// Whether its result is a running total whose values lie close enough together for a plain array.
    pub(crate) fn is_dense(&self, plan: &Plan, work: &mut Work) -> Result<bool, DiceError> {
        let (scores, [first, second]) = match self {
            Self::Sum(_, scores) => (scores, self.inputs()),
            Self::Margins(..) => (&Scores::Faces, self.inputs()),
            _ => return Ok(false),
        };
        let faces = [plan.faces(first, work)?, plan.faces(second, work)?].concat();
        let (least, most) = scores.bounds(faces.iter().copied());
        let span = distance(least, most);
        Ok(span <= 8 * faces.len() + 100 && span.saturating_mul(plan.most_dice(first)) <= 100_000)
    }

    #[inline]
    pub(crate) fn step(&self, step: Step, flows: &[Flow], memory: &mut [i64], pools: &mut Pools) {
        let shown = flows[self.inputs()[0]].shown;
        match self {
            Self::Sum(_, scores) if shown > 0 => memory[0] += shown * scores.of(step.face),
            Self::Margins(_, defence, spare) => {
                // A pair adds 1 for each unit between its two faces, so count the pairs open below this face.
                memory[1] += shown - flows[*defence].shown;
                let (ahead, next) = (memory[1].max(0), step.next.unwrap_or(step.face.min(0)));
                let partnered = ahead.min(flows[*defence].to_come);
                memory[0] += partnered * (step.face - next);
                if *spare == Spare::Unopposed {
                    memory[0] += (ahead - partnered) * (step.face - next.max(0)).max(0);
                }
            }
            Self::Pool(_) | Self::Faces(_) if shown > 0 => {
                memory[0] = pools.with(memory[0], step.face, shown)
            }
            Self::Sets(_) if shown > 1 => memory[0] = pools.with(memory[0], shown, 1),
            Self::LargestSet(_) => memory[0] = memory[0].max(shown),
            Self::BestSet(_) if shown > memory[0].max(1) => (memory[0], memory[1]) = (shown, step.face),
            Self::LongestRun(_) => {
                let run = if shown > 0 { memory[1] + 1 } else { 0 };
                (memory[0], memory[1]) =
                    (memory[0].max(run), if step.next == Some(step.face - 1) { run } else { 0 });
            }
            _ => {}
        }
    }

    pub(crate) fn result(&self, memory: &[i64], pools: &Pools) -> Value {
        match self {
            Self::Pool(_) | Self::Sets(_) => Value::Pool(pools.faces(memory[0]).into()),
            Self::Faces(_) => Value::List(pools.faces(memory[0]).into_iter().map(Value::Int).collect()),
            Self::BestSet(_) => Value::Pool(vec![memory[1]; memory[0] as usize].into()),
            _ => Value::Int(memory[0]),
        }
    }
}

/// Gives each pool a number, so that it fits in a state. 0 is the empty pool; any other is a smaller pool
/// and some dice of one lower face.
#[derive(Default)]
pub(crate) struct Pools(Merge<(i64, i64, i64), ()>);

impl Pools {
    pub(crate) fn len(&self) -> usize {
        self.0.entries.len()
    }

    fn parts(&self, pool: i64) -> Option<(i64, i64, i64)> {
        (pool > 0).then(|| self.0.entries[pool as usize - 1].0)
    }

    fn with(&mut self, pool: i64, face: i64, count: i64) -> i64 {
        let parts = match self.parts(pool) {
            Some((rest, lowest, had)) if lowest == face => (rest, face, had + count),
            Some((rest, lowest, had)) if lowest < face => (self.with(rest, face, count), lowest, had),
            _ => (pool, face, count),
        };
        self.0.place(&parts) as i64 + 1
    }

    fn faces(&self, mut pool: i64) -> Vec<i64> {
        let mut faces = Vec::new();
        while let Some((rest, face, count)) = self.parts(pool) {
            faces.extend(std::iter::repeat_n(face, count as usize));
            pool = rest;
        }
        faces.reverse();
        faces
    }
}
