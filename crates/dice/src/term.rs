//! A dice expression with every name resolved.

use std::sync::Arc;

use crate::{Math, Value};

/// Names one roll inside a [`Term`]. An inner binding of the same number hides an outer one.
pub type Var = u32;

/// A closed dice expression. Every mention of dice in it is a separate roll.
#[derive(Clone, Debug)]
pub enum Term {
    Const(Value),
    /// A value supplied when the term is rolled or solved, such as a fighter's penalty.
    Input(u32),
    Var(Var),
    /// Rolls `value` once, however often `body` reads it.
    Let { var: Var, value: Arc<Term>, body: Arc<Term> },
    /// The option that `index` picks, counting from 0. The others are not rolled.
    Choose { index: Arc<Term>, options: Arc<[Term]> },
    /// The pool of `score` for each die of `pool` that passes `filter`; both see the face as `var`.
    EachDie { var: Var, pool: Arc<Term>, filter: Option<Arc<Term>>, score: Arc<Term> },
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

/// Makes, changes or reads a pool. The engine passes these through without looking inside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PoolOp {
    /// `(count, sides)`.
    Dice,
    /// The sum of one pool, list or number.
    Sum,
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
