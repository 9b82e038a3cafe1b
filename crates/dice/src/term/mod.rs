//! A dice expression with every name resolved.

pub(crate) mod cards;
pub(crate) mod error;
pub(crate) mod explain;
pub(crate) mod function;
pub(crate) mod limits;
pub(crate) mod math;
pub(crate) mod notation;
pub(crate) mod op;
pub(crate) mod shape;
pub(crate) mod value;

use std::sync::Arc;

use crate::{Math, PoolOp, Value};

/// Names one roll inside a [`Term`]. An inner binding of the same number hides an outer one.
pub type Var = u32;

/// A closed dice expression. Every mention of dice in it is a separate roll.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Const(Value),
    /// A value supplied when the term is rolled or solved, such as a fighter's penalty.
    Input(u32),
    Var(Var),
    /// Rolls `value` once, however often `body` reads it.
    Let {
        var: Var,
        value: Arc<Term>,
        body: Arc<Term>,
    },
    /// The option that `index` picks, counting from 0. The others are not rolled.
    Choose {
        index: Arc<Term>,
        options: Arc<[Term]>,
    },
    /// The pool of `score` for each die of `pool` that passes `filter`; both see the face as `var`.
    EachDie {
        var: Var,
        pool: Arc<Term>,
        filter: Option<Arc<Term>>,
        score: Arc<Term>,
    },
    Call(Op, Arc<[Term]>),
}

/// Anything that takes values and gives one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A pool among the operands counts as its sum.
    Math(Math),
    /// `[a, b, c]`. Where a pool is wanted, its items are thrown together as one mixed pool.
    List,
    /// `list[n]`, counting from 1.
    Item,
    Pool(PoolOp),
}

/// The kind of value a term gives, known without rolling it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// 0 or 1.
    Truth,
    Whole,
    Real,
    Word,
    Pool,
    List,
}

impl Term {
    /// The empty pool.
    pub fn none() -> Self {
        Self::Const(Value::Pool(Arc::new([])))
    }

    pub fn whole(number: i64) -> Self {
        Self::Const(Value::Int(number))
    }

    pub fn math(math: Math, operands: impl Into<Arc<[Term]>>) -> Self {
        Self::Call(Op::Math(math), operands.into())
    }

    pub fn pool(op: PoolOp, operands: impl Into<Arc<[Term]>>) -> Self {
        Self::Call(Op::Pool(op), operands.into())
    }

    /// Whether any dice are written in it.
    pub fn is_random(&self) -> bool {
        self.throws() || self.parts().any(Self::is_random)
    }

    /// Puts values in place of the inputs, and drops the options that a constant index does not pick.
    pub fn with_inputs(&self, inputs: &[Value]) -> Self {
        match self {
            Self::Input(input) => inputs.get(*input as usize).cloned().map_or(self.clone(), Self::Const),
            Self::Choose { index, options } => {
                let index = index.with_inputs(inputs);
                if let Self::Const(value) = &index
                    && let Ok(picked) = value.pick(options)
                {
                    return picked.with_inputs(inputs);
                }
                let options = options.iter().map(|option| option.with_inputs(inputs)).collect();
                Self::Choose { index: Arc::new(index), options }
            }
            _ => self.map_parts(&mut |part| part.with_inputs(inputs)),
        }
    }

    pub fn map_inputs(&self, replace: &mut dyn FnMut(u32) -> Term) -> Self {
        match self {
            Self::Input(input) => replace(*input),
            _ => self.map_parts(&mut |part| part.map_inputs(replace)),
        }
    }

    /// The `1d8` of `1d8 + 1`. Inputs count as constants.
    pub fn dice_part(&self) -> Self {
        self.addends(true).unwrap_or_else(Self::none)
    }

    /// The `1` of `1d8 + 1`.
    pub fn constant_part(&self) -> Self {
        self.addends(false).unwrap_or(Self::whole(0))
    }

    /// The one kind of die that a pool is made of: its number of sides, or the list of its faces.
    pub fn die(&self) -> Option<Self> {
        let die = match self {
            Self::Call(Op::Pool(PoolOp::Dice | PoolOp::Thrown), parts) => parts.get(1)?.clone(),
            Self::Call(Op::Pool(PoolOp::Custom), parts) => Self::Call(Op::List, parts.get(1..)?.into()),
            Self::Call(Op::Pool(PoolOp::Weighted), parts) => Self::Call(Op::List, sides_of(parts.get(1..)?)?),
            Self::Call(Op::Pool(PoolOp::AddEach | PoolOp::Rolls | PoolOp::Sets | PoolOp::Draw), _) => {
                return None;
            }
            Self::Call(Op::Pool(op), parts) if op.shape() == Shape::Pool => parts.first()?.die()?,
            Self::Call(Op::List, items) => {
                let first = items.first()?.die()?;
                items[1..].iter().all(|item| item.die().as_ref() == Some(&first)).then_some(first)?
            }
            Self::EachDie { var, pool, score, .. } if **score == Self::Var(*var) => pool.die()?,
            Self::Choose { index, options } => {
                let dice: Vec<_> = options.iter().map(Self::die).collect::<Option<_>>()?;
                match dice.first()? {
                    first if dice.iter().all(|die| die == first) => first.clone(),
                    _ if dice.iter().any(|die| matches!(die, Self::Call(Op::List, _))) => return None,
                    _ => Self::Choose { index: index.clone(), options: dice.into() },
                }
            }
            _ => return None,
        };
        (!die.is_random()).then_some(die)
    }

    /// The sum of those addends that are random, or of those that are not.
    fn addends(&self, random: bool) -> Option<Self> {
        match self {
            _ if !self.is_random() => (!random).then(|| self.clone()),
            Self::Call(Op::Math(math @ (Math::Add | Math::Subtract)), operands) if operands.len() == 2 => {
                match (operands[0].addends(random), operands[1].addends(random)) {
                    (Some(left), Some(right)) => Some(Self::math(*math, [left, right])),
                    (None, Some(right)) if *math == Math::Subtract => Some(Self::math(Math::Negate, [right])),
                    (left, right) => left.or(right),
                }
            }
            Self::Choose { index, options } if !index.is_random() => {
                let part = if random { Self::dice_part } else { Self::constant_part };
                Some(Self::Choose { index: index.clone(), options: options.iter().map(part).collect() })
            }
            _ => random.then(|| self.clone()),
        }
    }

    /// Whether this step itself, and not just a part of it, may throw dice.
    pub(crate) fn throws(&self) -> bool {
        matches!(self, Self::Call(Op::Pool(op), _) if op.is_fresh_roll() || op.rolls_again())
    }

    /// The terms directly inside this one, in the order written.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Term> {
        let (named, listed): ([Option<&Term>; 3], &[Term]) = match self {
            Self::Const(_) | Self::Input(_) | Self::Var(_) => ([None; 3], &[]),
            Self::Let { value, body, .. } => ([Some(value), Some(body), None], &[]),
            Self::Choose { index, options } => ([Some(index), None, None], options),
            Self::EachDie { pool, filter, score, .. } => ([Some(pool), filter.as_deref(), Some(score)], &[]),
            Self::Call(_, operands) => ([None; 3], operands),
        };
        named.into_iter().flatten().chain(listed)
    }

    fn map_parts(&self, change: &mut dyn FnMut(&Term) -> Term) -> Self {
        match self {
            Self::Const(_) | Self::Input(_) | Self::Var(_) => self.clone(),
            Self::Let { var, value, body } => {
                Self::Let { var: *var, value: change(value).into(), body: change(body).into() }
            }
            Self::Choose { index, options } => {
                Self::Choose { index: change(index).into(), options: options.iter().map(change).collect() }
            }
            Self::EachDie { var, pool, filter, score } => Self::EachDie {
                var: *var,
                pool: change(pool).into(),
                filter: filter.as_ref().map(|filter| change(filter).into()),
                score: change(score).into(),
            },
            Self::Call(op, operands) => Self::Call(op.clone(), operands.iter().map(change).collect()),
        }
    }
}

/// Each face as often as its weight, if the weights are small whole numbers.
fn sides_of(weighted: &[Term]) -> Option<Arc<[Term]>> {
    let mut sides = Vec::new();
    for [face, weight] in weighted.as_chunks().0 {
        let Term::Const(Value::Int(weight @ 0..=1_000)) = weight else { return None };
        sides.extend((0..*weight).map(|_| face.clone()));
    }
    Some(sides.into())
}
