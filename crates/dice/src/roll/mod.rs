//! Rolls a term by throwing every die.
//!
//! Pools live on one stack, so a roll that comes to a number seldom allocates.

mod again;
mod cards;
mod names;
mod pools;

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use smallvec::SmallVec;

use crate::term::limits;
use crate::{DiceError, Op, PoolOp, Term, Value};
use names::Named;

/// Dice as they fell, for a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    /// As in `2d8`.
    pub dice: String,
    /// In the order thrown. Each is a number, a word or a list of symbols.
    pub faces: Vec<Value>,
}

/// The value of a term that has no dice.
pub fn work_out(term: &Term, inputs: &[Value]) -> Result<Value, DiceError> {
    roll(term, inputs, &mut Xoshiro256PlusPlus::seed_from_u64(0))
}

/// Rolls once.
pub fn roll(term: &Term, inputs: &[Value], rng: &mut impl Rng) -> Result<Value, DiceError> {
    Roller::new(inputs, rng).value(term)
}

/// Rolls as [`roll`] does, and tells what each handful showed.
pub fn roll_showing(
    term: &Term,
    inputs: &[Value],
    rng: &mut impl Rng,
) -> Result<(Value, Vec<Throw>), DiceError> {
    let mut roller = Roller::new(inputs, rng);
    roller.shown = Some(Vec::new());
    Ok((roller.value(term)?, roller.shown.unwrap_or_default()))
}

/// What a die is, so that it can be thrown again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Make {
    Sides(u32),
    /// A stretch of [`Roller::custom`].
    Custom {
        start: u32,
        sides: u32,
        /// Where its stretch of [`Roller::weights`] starts, if its faces are not all as likely.
        weights: Option<u32>,
    },
    /// A number that was worked out, with no die behind it.
    Unknown,
}

#[derive(Clone, Copy)]
struct Die {
    face: i64,
    make: Make,
}

/// A result: a pool is the dice at these places of the stack.
#[derive(Clone)]
enum Got {
    Plain(Value),
    Dice(usize, usize),
}

/// How a list is to be taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lists {
    AsValues,
    AsPools,
}

pub(crate) struct Roller<'a> {
    inputs: &'a [Value],
    rng: &'a mut dyn Rng,
    dice: SmallVec<[Die; 24]>,
    custom: SmallVec<[i64; 12]>,
    /// Running totals, for each weighted die.
    weights: Vec<f64>,
    vars: SmallVec<[Named; 4]>,
    shown: Option<Vec<Throw>>,
    /// Terms worked out and dice handled so far.
    pub(crate) steps: u64,
}

impl<'a> Roller<'a> {
    pub(crate) fn new(inputs: &'a [Value], rng: &'a mut dyn Rng) -> Self {
        let (dice, custom, weights, vars) = Default::default();
        Self { inputs, rng, dice, custom, weights, vars, shown: None, steps: 0 }
    }

    pub(crate) fn value(&mut self, term: &Term) -> Result<Value, DiceError> {
        Ok(match self.eval(term, Lists::AsValues)? {
            Got::Plain(value) => value,
            Got::Dice(start, _) => {
                self.sort(start);
                Value::Pool(self.dice.drain(start..).map(|die| die.face).collect())
            }
        })
    }

    /// The value, with a pool as its sum.
    pub(crate) fn total(&mut self, term: &Term) -> Result<Value, DiceError> {
        if let Term::Const(Value::Int(whole)) = term {
            return Ok(Value::Int(*whole));
        }
        Ok(match self.eval(term, Lists::AsValues)? {
            Got::Plain(value) => value.int().map_or(value, Value::Int),
            Got::Dice(start, _) => Value::Int(self.dice.drain(start..).map(|die| die.face).sum()),
        })
    }

    /// Puts the term's dice on top of the stack, and says where they start.
    fn pool(&mut self, term: &Term) -> Result<usize, DiceError> {
        let start = self.dice.len();
        match self.eval(term, Lists::AsPools)? {
            Got::Dice(..) | Got::Plain(Value::Int(0)) => {}
            Got::Plain(value) => self.push_faces(&value)?,
        }
        Ok(start)
    }

    fn push_faces(&mut self, value: &Value) -> Result<(), DiceError> {
        let start = self.dice.len();
        limits::faces(value, &mut |face| self.dice.push(Die { face, make: Make::Unknown }))?;
        self.spend(self.dice.len() - start)
    }

    fn pool_from(&self, start: usize) -> Got {
        Got::Dice(start, self.dice.len())
    }

    /// A pool that it gives is on top of the stack, with nothing else left there.
    fn eval(&mut self, term: &Term, lists: Lists) -> Result<Got, DiceError> {
        self.spend(1)?;
        let start = self.dice.len();
        let value = match term {
            Term::Const(value) => value.clone(),
            Term::Input(input) => self.inputs.get(*input as usize).ok_or_else(DiceError::unbound)?.clone(),
            Term::Var(var) => return self.read(*var, lists),
            Term::Let { var, value, body } => {
                let named = self.name(*var, value)?;
                let end = self.dice.len();
                self.vars.push(named);
                let got = self.eval(body, lists)?;
                self.vars.pop();
                self.dice.drain(start..end);
                return Ok(if let Got::Dice(..) = got { self.pool_from(start) } else { got });
            }
            Term::Choose { index, options } => {
                let option = self.total(index)?.pick(options)?;
                return self.eval(option, lists);
            }
            Term::EachDie { var, pool, filter, score } => {
                return self.each_die(*var, pool, filter.as_deref(), score);
            }
            Term::Call(Op::Math(math), operands) => match &operands[..] {
                [a] => math.apply(&[self.total(a)?])?,
                [a, b] => math.apply(&[self.total(a)?, self.total(b)?])?,
                _ => return Err(DiceError::operands(math.symbol())),
            },
            Term::Call(Op::List, items) if lists == Lists::AsPools => {
                for item in items.iter() {
                    if let Got::Plain(value) = self.eval(item, lists)? {
                        self.push_faces(&value)?;
                    }
                }
                return Ok(self.pool_from(start));
            }
            Term::Call(Op::List, items) => {
                let list = Value::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?);
                self.weigh(&list)?;
                list
            }
            Term::Call(Op::Item, parts) => match &parts[..] {
                [list, place] => item(&self.value(list)?, &self.total(place)?)?,
                _ => return Err(DiceError::not_a_list()),
            },
            Term::Call(Op::Pool(op), operands) if op.accepts(operands.len()) => {
                return self.pool_op(*op, operands);
            }
            Term::Call(Op::Pool(op), _) => return Err(DiceError::operands(crate::term::notation::name(*op))),
        };
        Ok(Got::Plain(value))
    }

    fn fresh_dice(&mut self, op: PoolOp, operands: &[Term]) -> Result<(), DiceError> {
        let count = limits::dice(&self.total(&operands[0])?)?;
        let make = self.make(op, &operands[1..])?;
        let start = self.dice.len();
        for _ in 0..count {
            let face = self.throw(make)?;
            self.dice.push(Die { face, make });
        }
        if self.shown.is_some() && count > 0 {
            let faces = self.dice[start..].iter().map(|die| Value::Int(die.face)).collect();
            self.show(count.to_string(), make, faces);
        }
        Ok(())
    }

    /// A die, from the operands that follow its count.
    fn make(&mut self, op: PoolOp, sides: &[Term]) -> Result<Make, DiceError> {
        if op.is_numbered(&sides[0]) {
            return Ok(Make::Sides(limits::sides(&self.total(&sides[0])?)? as u32));
        } else if op == PoolOp::Weighted {
            return self.weighted_die(sides);
        }
        let mut faces = SmallVec::<[i64; 12]>::new();
        for face in sides {
            limits::faces(&self.total(face)?, &mut |face| faces.push(face))?;
        }
        if faces.is_empty() {
            return Err(limits::no_faces());
        }
        self.spend(faces.len())?;
        let start = self.custom.len() as u32;
        self.custom.extend_from_slice(&faces);
        Ok(Make::Custom { start, sides: faces.len() as u32, weights: None })
    }

    #[inline]
    fn throw(&mut self, make: Make) -> Result<i64, DiceError> {
        self.spend(1)?;
        match make {
            Make::Sides(sides) => Ok(i64::from(self.rng.random_range(0..sides)) + 1),
            Make::Custom { start, sides, weights: Some(weights) } => {
                let side = cards::pick(&self.weights[weights as usize..][..sides as usize], self.rng);
                Ok(self.custom[start as usize + side])
            }
            Make::Custom { start, sides, weights: None } => {
                Ok(self.custom[(start + self.rng.random_range(0..sides)) as usize])
            }
            Make::Unknown => Err(DiceError::no_die()),
        }
    }

    fn custom_faces(&self, start: u32, sides: u32) -> &[i64] {
        &self.custom[start as usize..][..sides as usize]
    }

    fn show(&mut self, before: String, make: Make, faces: Vec<Value>) {
        let dice = match make {
            Make::Custom { start, sides, weights } => {
                let before = if weights.is_some() { format!("weighted {before}") } else { before };
                format!("{before}d{{{}}}", crate::term::value::commas(self.custom_faces(start, sides)))
            }
            Make::Sides(sides) => format!("{before}d{sides}"),
            Make::Unknown => before,
        };
        if let Some(shown) = &mut self.shown {
            shown.push(Throw { dice, faces });
        }
    }

    /// Highest first; equal dice stay in the order written.
    fn sort(&mut self, start: usize) {
        self.dice[start..].sort_by_key(|die| std::cmp::Reverse(die.face));
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<(), DiceError> {
        self.steps += steps as u64;
        if self.steps > limits::STEPS {
            return Err(DiceError::new(
                "this roll goes on too long: the limit is 1,000,000 dice and steps",
                "use fewer dice, or let explosions, rerolls and `until` stop more often",
            ));
        }
        Ok(())
    }
}

/// `list[place]`. In a pool it is the die at that place from the top, or 0.
pub(crate) fn item(list: &Value, place: &Value) -> Result<Value, DiceError> {
    match list {
        Value::List(items) => Value::item(items, place),
        Value::Pool(faces) => Ok(Value::Int(faces.get(limits::before(place)?).copied().unwrap_or(0))),
        Value::Int(face) => Ok(Value::Int(if limits::before(place)? == 0 { *face } else { 0 })),
        _ => Err(DiceError::not_a_list()),
    }
}

/// The dice in a pool, or the items in a list.
pub(crate) fn size(value: &Value) -> usize {
    match value {
        Value::Pool(faces) => faces.len(),
        Value::List(items) => items.iter().map(size).sum(),
        _ => 1,
    }
}
