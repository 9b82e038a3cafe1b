//! What kind of value a term gives, and the mistakes that show without rolling it.

use crate::{DiceError, Math, Op, PoolOp, Shape, Term, Value, Var};

/// A [`Shape`], with what the checks need to know besides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    /// `None` where it depends on the roll whether it is a word, a number or a list.
    pub(crate) shape: Option<Shape>,
    /// What the items of a list have in common.
    items: Option<Shape>,
    /// A list with a real or a word somewhere in it, which is therefore no pool.
    pub(crate) holds_reals: bool,
    /// Dice already added up, as in `2d8 + 1`. Taking that for one die would misread it.
    summed: bool,
}

impl Term {
    /// The shape of the result. A choice between a whole number and a pool is a pool.
    pub fn shape(&self, inputs: &[Shape]) -> Result<Shape, DiceError> {
        kind(self, inputs, &mut Vec::new())?.shape.ok_or_else(mixed)
    }

    /// Finds the mistakes that [`Self::shape`] does, but lets a result be a word or a number by turns.
    pub fn check(&self) -> Result<(), DiceError> {
        kind(self, &[], &mut Vec::new()).map(drop)
    }
}

fn kind(term: &Term, inputs: &[Shape], vars: &mut Vec<(Var, Kind)>) -> Result<Kind, DiceError> {
    let mut parts = smallvec::SmallVec::<[Kind; 4]>::new();
    let outer = vars.len();
    for part in term.parts() {
        parts.push(kind(part, inputs, vars)?);
        match term {
            Term::Let { var, .. } if parts.len() == 1 => vars.push((*var, parts[0])),
            Term::EachDie { var, .. } if parts.len() == 1 => vars.push((*var, Kind::of(Shape::Whole))),
            _ => {}
        }
    }
    vars.truncate(outer);
    match term {
        Term::Input(input) => {
            inputs.get(*input as usize).copied().map(Kind::of).ok_or_else(DiceError::unbound)
        }
        Term::Var(var) => {
            vars.iter().rfind(|(name, _)| name == var).map(|bound| bound.1).ok_or_else(DiceError::unbound)
        }
        _ => Kind::from_parts(term, &parts),
    }
}

fn mixed() -> DiceError {
    DiceError::new(
        "this may be a word, a number or a list, depending on the roll",
        "make every branch give the same kind of result",
    )
}

fn join(a: Option<Shape>, b: Option<Shape>) -> Option<Shape> {
    let numbers = [Shape::Truth, Shape::Whole, Shape::Pool, Shape::Real];
    let width = |shape| numbers.iter().position(|number| Some(*number) == shape);
    if a == b { a } else { Some(numbers[width(a)?.max(width(b)?)]) }
}

impl Kind {
    /// Nothing is known of a list's items here, so they are taken to be reals.
    pub(crate) fn of(shape: Shape) -> Self {
        let list = shape == Shape::List;
        Self { shape: Some(shape), items: Some(Shape::Real), holds_reals: list, summed: false }
    }

    fn of_value(value: &Value) -> Self {
        match value {
            Value::Int(_) => Self::of(Shape::Whole),
            Value::Real(_) => Self::of(Shape::Real),
            Value::Word(_) => Self::of(Shape::Word),
            Value::Pool(_) => Self::of(Shape::Pool),
            Value::List(items) => Self::list(&items.iter().map(Self::of_value).collect::<Vec<_>>()),
        }
    }

    fn list(items: &[Self]) -> Self {
        Self {
            shape: Some(Shape::List),
            items: items.iter().map(|item| item.shape).reduce(join).unwrap_or(Some(Shape::Whole)),
            holds_reals: !items.iter().all(|item| item.is_whole()),
            summed: false,
        }
    }

    pub(crate) fn is(self, shape: Shape) -> bool {
        self.shape == Some(shape)
    }

    /// Whether it is made of whole numbers only.
    pub(crate) fn is_whole(self) -> bool {
        !self.holds_reals && !matches!(self.shape, None | Some(Shape::Real | Shape::Word))
    }

    /// The kind of any term but a name or an input, from those of its parts.
    pub(crate) fn from_parts(term: &Term, parts: &[Self]) -> Result<Self, DiceError> {
        match term {
            Term::Const(value) => Ok(Self::of_value(value)),
            Term::Input(_) | Term::Var(_) => Err(DiceError::unbound()),
            Term::Let { .. } => Ok(parts[1]),
            Term::Choose { .. } => {
                parts[0].number()?;
                let either = |a: Self, b: Self| Self {
                    shape: join(a.shape, b.shape),
                    items: join(a.items, b.items),
                    holds_reals: a.holds_reals || b.holds_reals,
                    summed: a.summed || b.summed,
                };
                parts[1..].iter().copied().reduce(either).ok_or_else(|| DiceError::operands("if"))
            }
            Term::EachDie { pool, .. } => {
                parts[0].pool(pool)?;
                parts[1..].iter().try_for_each(|part| part.number())?;
                Ok(Self::of(Shape::Pool))
            }
            Term::Call(Op::List, _) => Ok(Self::list(parts)),
            Term::Call(Op::Item, _) => match parts {
                [list, place] if list.is(Shape::List) => place
                    .number()
                    .map(|()| Self { shape: list.items, ..Self::of(list.items.unwrap_or(Shape::Word)) }),
                [pool, place] if pool.is(Shape::Pool) => place.number().map(|()| Self::of(Shape::Whole)),
                _ => Err(DiceError::not_a_list()),
            },
            Term::Call(Op::Math(math), _) => Self::math(*math, parts),
            Term::Call(Op::Pool(op), operands) => Self::pool_op(*op, operands, parts),
        }
    }

    fn math(math: Math, parts: &[Self]) -> Result<Self, DiceError> {
        if parts.len() != math.arity() {
            return Err(DiceError::operands(math.symbol()));
        }
        if !(matches!(math, Math::Equal | Math::NotEqual) && parts.iter().all(|part| part.is(Shape::Word))) {
            parts.iter().try_for_each(|part| part.number())?;
        }
        let shape = if math.is_comparison() || math == Math::Not {
            return Ok(Self::of(Shape::Truth));
        } else if math.always_real() || (!math.rounds() && parts.iter().any(|part| part.is(Shape::Real))) {
            Shape::Real
        } else {
            Shape::Whole
        };
        Ok(Self { summed: parts.iter().any(|part| part.summed || part.is(Shape::Pool)), ..Self::of(shape) })
    }

    fn pool_op(op: PoolOp, operands: &[Term], parts: &[Self]) -> Result<Self, DiceError> {
        if !op.accepts(parts.len()) {
            return Err(DiceError::operands(crate::term::notation::name(op)));
        }
        if let Some(kind) = Self::of_cards(op, parts)? {
            return Ok(kind);
        }
        for (at, (part, operand)) in parts.iter().zip(operands).enumerate() {
            match op {
                PoolOp::Sum | PoolOp::Size if part.is(Shape::List) => {}
                PoolOp::Custom | PoolOp::Weighted | PoolOp::Thrown if at > 0 && part.is(Shape::List) => {}
                PoolOp::Retry { .. } if part.is(Shape::List) => {}
                PoolOp::Sum => part.number()?,
                _ if at < op.pools() => part.pool(operand)?,
                _ => part.number()?,
            }
        }
        Ok(match op {
            PoolOp::Sum | PoolOp::Until(_) | PoolOp::Highest | PoolOp::Lowest if !parts[0].is_whole() => {
                Self::of(Shape::Real)
            }
            PoolOp::Retry { adds } => match parts[0].items {
                Some(shape @ (Shape::Pool | Shape::Real)) if !adds => Self::of(shape),
                Some(Shape::Truth | Shape::Whole | Shape::Pool) => Self::of(Shape::Whole),
                _ => return Err(DiceError::not_repeatable()),
            },
            PoolOp::Faces => Self::list(&[]),
            _ => Self::of(op.shape()),
        })
    }

    /// What the operations on decks and symbols give. `None` leaves it to the rules for pools.
    fn of_cards(op: PoolOp, parts: &[Self]) -> Result<Option<Self>, DiceError> {
        let symbols = Self::list(&[Self::of(Shape::Word)]);
        let first = parts[0];
        let has_named_cards = first.holds_reals && first.items != Some(Shape::Real);
        Ok(Some(match op {
            PoolOp::Draw | PoolOp::Card if !first.is(Shape::List) && !first.is(Shape::Pool) => {
                return Err(super::cards::not_a_deck());
            }
            PoolOp::Draw if has_named_cards => parts[1].number().map(|()| symbols)?,
            PoolOp::Card if has_named_cards && first.items == Some(Shape::Word) => Self::of(Shape::Word),
            PoolOp::Card if has_named_cards => Self { shape: first.items, ..symbols },
            PoolOp::Deck => {
                let card = |part: &Self| {
                    if part.is(Shape::List) { Self { shape: part.items, ..*part } } else { *part }
                };
                Self::list(&parts.iter().step_by(2).map(card).collect::<Vec<_>>())
            }
            PoolOp::Count(_) if parts[1].is(Shape::Word) => Self::of(Shape::Whole),
            PoolOp::Filter(_) if parts[1].is(Shape::Word) => symbols,
            PoolOp::CancelSymbols if !parts[1..].iter().all(|part| part.is(Shape::Word)) => {
                return Err(DiceError::number_as_symbol());
            }
            PoolOp::Pack => Self::of(Shape::Word),
            PoolOp::Unpack | PoolOp::Symbols | PoolOp::Gather | PoolOp::CancelSymbols => symbols,
            _ => return Ok(None),
        }))
    }

    fn number(self) -> Result<(), DiceError> {
        match self.shape {
            None => Err(mixed()),
            Some(Shape::Word) => Err(DiceError::word_as_number()),
            Some(Shape::List) => Err(DiceError::list_as_number()),
            _ => Ok(()),
        }
    }

    fn pool(self, term: &Term) -> Result<(), DiceError> {
        if self.summed {
            let (what, example) = match term {
                Term::Call(Op::Math(Math::Add | Math::Subtract), parts) if !parts[1].is_random() => {
                    (format!("`{term}`"), term.to_string())
                }
                Term::Call(..) => (format!("`{term}`"), "2d8 + 1".to_owned()),
                _ => ("this".to_owned(), "2d8 + 1".to_owned()),
            };
            return Err(DiceError::new(
                format!("{what} is a total, but separate dice are needed here"),
                format!(
                    "write `{example} each` to change every die, `[{example}]` to count the total as one die, \
                     or `[2d8, d6]` to put dice together"
                ),
            ));
        }
        if self.is(Shape::List) { Ok(()) } else { self.number() }
    }
}
