//! Applies each operation on pools to the dice on the stack.

use smallvec::SmallVec;

use super::{Die, Got, Lists, Make, Roller};
use crate::term::cards;
use crate::term::limits::{self, FaceTest};
use crate::{DiceError, Lead, PoolOp, Score, Spare, Term, Value};

fn same_face(a: &Die, b: &Die) -> bool {
    a.face == b.face
}

impl Roller<'_> {
    pub(super) fn pool_op(&mut self, op: PoolOp, operands: &[Term]) -> Result<Got, DiceError> {
        let start = self.dice.len();
        match op {
            PoolOp::Dice | PoolOp::Custom | PoolOp::Weighted => self.fresh_dice(op, operands)?,
            PoolOp::Draw => return self.draw(operands),
            _ if op.takes_values() => return self.on_values(op, operands).map(Got::Plain),
            PoolOp::Filter(on) | PoolOp::Count(on) => {
                let wanted = self.total(&operands[1])?;
                if let Value::Word(_) = wanted {
                    return cards::apply(op, &[self.value(&operands[0])?, wanted]).map(Got::Plain);
                }
                let test = FaceTest::new(on, &wanted)?;
                self.pool(&operands[0])?;
                self.retain(start, |die| test.passes(die.face));
                if op == PoolOp::Count(on) {
                    return Ok(Got::Plain(Value::Int(self.dice.drain(start..).len() as i64)));
                }
            }
            PoolOp::Rolls => {
                for _ in 0..limits::dice(&self.total(&operands[0])?)? {
                    let face = limits::face(&self.total(&operands[1])?)?;
                    self.dice.push(Die { face, make: Make::Unknown });
                    self.spend(1)?;
                }
            }
            PoolOp::Until(on) => {
                let goal = self.total(&operands[1])?;
                loop {
                    self.spend(1)?;
                    let total = self.total(&operands[0])?;
                    if on.apply(&[total.clone(), goal.clone()])?.truth() {
                        return Ok(Got::Plain(total));
                    }
                }
            }
            PoolOp::Retry { adds } => return self.retry(&operands[0], adds).map(Got::Plain),
            PoolOp::Thrown => {
                let make = self.make(op, &operands[1..])?;
                self.pool(&operands[0])?;
                self.dice[start..].iter_mut().for_each(|die| die.make = make);
            }
            PoolOp::Sum => return Ok(Got::Plain(self.total(&operands[0])?.sum()?)),
            PoolOp::Highest | PoolOp::Lowest => {
                return Ok(Got::Plain(match self.eval(&operands[0], Lists::AsValues)? {
                    Got::Plain(value) => value.extreme(op == PoolOp::Highest)?,
                    Got::Dice(..) => {
                        let faces = self.dice.drain(start..).map(|die| die.face);
                        Value::Int(if op == PoolOp::Highest { faces.max() } else { faces.min() }.unwrap_or(0))
                    }
                }));
            }
            PoolOp::Size => {
                let size = match self.eval(&operands[0], Lists::AsValues)? {
                    Got::Dice(..) => self.dice.drain(start..).len(),
                    Got::Plain(Value::Int(0)) => 0,
                    Got::Plain(value) => super::size(&value),
                };
                return Ok(Got::Plain(Value::Int(size as i64)));
            }
            _ => {
                self.pool(&operands[0])?;
                let read = match op.pools() {
                    1 => self.one_pool(op, start, &operands[1..])?,
                    _ => self.two_pools(op, start, &operands[1..])?,
                };
                if let Some(value) = read {
                    self.dice.truncate(start);
                    return Ok(Got::Plain(value));
                }
            }
        }
        Ok(self.pool_from(start))
    }

    /// Changes the dice from `start` up, or reads a value off them.
    fn one_pool(&mut self, op: PoolOp, start: usize, numbers: &[Term]) -> Result<Option<Value>, DiceError> {
        if let PoolOp::Explode { same_die, on, cap } = op {
            return self.explode(start, (same_die, on, cap), numbers).map(|()| None);
        }
        let n = numbers.first().map_or(Ok(Value::Int(1)), |number| self.total(number))?;
        match op {
            PoolOp::AddEach => {
                let amount = limits::face(&n)?;
                for die in &mut self.dice[start..] {
                    *die = Die { face: limits::face(&Value::Int(die.face + amount))?, make: Make::Unknown };
                }
            }
            PoolOp::Reroll { once, on } => self.reroll(start, once, FaceTest::new(on, &n)?)?,
            _ => return self.by_rank(op, start, &n),
        }
        Ok(None)
    }

    fn by_rank(&mut self, op: PoolOp, start: usize, n: &Value) -> Result<Option<Value>, DiceError> {
        self.sort(start);
        let dice = &self.dice[start..];
        let whole = |number: usize| Ok(Some(Value::Int(number as i64)));
        let face = |die: Option<&Die>| Ok(Some(Value::Int(die.map_or(0, |die| die.face))));
        let sets = dice.chunk_by(same_face);
        let kept: SmallVec<[Die; 16]> = match op {
            PoolOp::NthHighest => return face(dice.get(limits::before(n)?)),
            PoolOp::NthLowest => return face(dice.iter().nth_back(limits::before(n)?)),
            PoolOp::Faces => {
                return Ok(Some(Value::List(dice.iter().map(|die| Value::Int(die.face)).collect())));
            }
            PoolOp::LargestSet => return whole(sets.map(<[Die]>::len).max().unwrap_or(0)),
            PoolOp::LongestRun => {
                let runs = dice.chunk_by(|a, b| a.face - b.face <= 1);
                return whole(runs.map(|run| run.chunk_by(same_face).count()).max().unwrap_or(0));
            }
            PoolOp::Keep(rank) => dice[rank.places(limits::kept(n)?, dice.len())].into(),
            PoolOp::BestSet => sets
                .filter(|set| set.len() > 1)
                .max_by_key(|set| (set.len(), set[0].face))
                .unwrap_or(&[])
                .into(),
            PoolOp::Sets => sets
                .filter(|set| set.len() > 1)
                .map(|set| Die { face: set.len() as i64, make: Make::Unknown })
                .collect(),
            PoolOp::Matched => sets.filter(|set| set.len() > 1).flatten().copied().collect(),
            _ => sets.map(|set| set[0]).collect(),
        };
        self.dice.truncate(start);
        self.dice.extend_from_slice(&kept);
        Ok(None)
    }

    /// Holds the dice from `start` up against those of `rest[0]`.
    fn two_pools(&mut self, op: PoolOp, start: usize, rest: &[Term]) -> Result<Option<Value>, DiceError> {
        self.sort(start);
        let middle = self.pool(&rest[0])?;
        self.sort(middle);
        let defence: SmallVec<[i64; 16]> = self.dice.drain(middle..).map(|die| die.face).collect();
        let mut defence = defence.iter().copied().peekable();
        match op {
            PoolOp::Pair { score, lead, spare } => {
                let lead = match lead {
                    Lead::Given => limits::face(&self.total(&rest[1])?)?,
                    _ => i64::from(lead == Lead::One),
                };
                let mut total = 0;
                self.retain(start, |die| {
                    let partner = defence.next().or((spare == Spare::Unopposed).then_some(0));
                    let margin = partner.map(|partner| die.face - partner).filter(|&margin| margin >= lead);
                    total += margin.map_or(0, |margin| match score {
                        Score::Wins => 1,
                        Score::Margins => margin,
                        Score::Faces | Score::Winners => die.face,
                    });
                    margin.is_some()
                });
                return Ok((score != Score::Winners).then_some(Value::Int(total)));
            }
            PoolOp::Block { attacker_takes_ties } => self.retain(start, |die| {
                defence.next_if(|&blocker| blocker >= die.face + i64::from(attacker_takes_ties)).is_none()
            }),
            _ => self.retain(start, |die| {
                while defence.next_if(|&face| face > die.face).is_some() {}
                defence.next_if_eq(&die.face).is_none()
            }),
        }
        Ok(None)
    }

    fn retain(&mut self, start: usize, mut stays: impl FnMut(&Die) -> bool) {
        let mut kept = start;
        for at in start..self.dice.len() {
            if stays(&self.dice[at]) {
                self.dice[kept] = self.dice[at];
                kept += 1;
            }
        }
        self.dice.truncate(kept);
    }
}
