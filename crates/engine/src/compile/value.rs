//! What an expression comes to while compiling, and conversions between its kinds.

use std::rc::Rc;

use quintain_dice::{Math, Shape, Term, Value};
use quintain_lang::{Diagnostic, Span};

use super::graph::{FALSE, ZERO};
use super::{Compiler, Result};
use crate::tape::{Id, Kind, Ty, real};

/// The address of the expression that a pool was named from, which is the same on every try.
pub(super) type Origin = usize;

#[derive(Clone)]
pub(super) enum Val {
    Lane(Lane),
    /// Dice not thrown yet, so that all that is done to them can go into one table; or a pool's faces.
    Dice(Roll),
    /// A named pool of which only the sum was drawn, with the places it may have come from.
    Sum(Id, Rc<[Origin]>),
    List(Vec<Val>),
}

/// One number, word or fighter in each lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lane {
    pub id: Id,
    pub kind: Kind,
}

#[derive(Clone)]
pub(super) struct Roll {
    pub term: Term,
    pub shape: Shape,
    /// Added after the throw. Kept out of the term, it does not multiply the tables needed.
    pub plus: Id,
}

impl Val {
    pub(super) fn of(id: Id, kind: Kind) -> Self {
        Self::Lane(Lane { id, kind })
    }

    pub(super) fn whole(id: Id) -> Self {
        Self::of(id, Kind::Whole)
    }

    pub(super) fn truth(id: Id) -> Self {
        Self::of(id, Kind::Truth)
    }

    pub(super) fn fighter(id: Id) -> Self {
        Self::of(id, Kind::Fighter)
    }

    pub(super) fn dice(term: Term, shape: Shape) -> Self {
        Self::Dice(Roll { term, shape, plus: ZERO })
    }

    pub(super) fn no_dice() -> Self {
        Self::dice(Term::none(), Shape::Pool)
    }
}

/// The kind that can hold both.
pub(super) fn join(a: Kind, b: Kind) -> Option<Kind> {
    match (a, b) {
        _ if a == b => Some(a),
        (Kind::Truth, Kind::Whole | Kind::Real) | (Kind::Whole, Kind::Real) => Some(b),
        (Kind::Whole | Kind::Real, Kind::Truth) | (Kind::Real, Kind::Whole) => Some(a),
        _ => None,
    }
}

pub(super) fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Truth | Kind::Whole | Kind::Real => "a number",
        Kind::Word => "a word",
        Kind::Fighter => "a fighter",
        Kind::Hand => "a list",
    }
}

pub(super) fn wrong_kind(wanted: Kind, found: Kind, at: &Span) -> Diagnostic {
    let help = match (wanted, found) {
        (Kind::Fighter, _) => "use `me`, `enemy`, or a name given to a fighter, as in `let foe = target(me)`",
        (_, Kind::Fighter) => "read one of its stats or tracks, as in `foe.hp`, or compare it with `nobody`",
        (_, Kind::Word) => "compare the word with another, as in `pace == \"run\"`",
        (_, Kind::Hand) => "pick one item, as in `prices[1]`, or add them up with `sum`",
        _ => "put a word in quotes here, or use numbers throughout",
    };
    Diagnostic::error(format!("this is {}, where {} is needed", noun(found), noun(wanted))).at(at).help(help)
}

impl Compiler<'_> {
    pub(super) fn literal(&mut self, value: &Value) -> Val {
        match value {
            &Value::Int(whole) => Val::whole(self.graph.int(whole)),
            &Value::Real(real) => Val::of(self.graph.float(real), Kind::Real),
            Value::Word(word) => {
                let number = self.words.iter().position(|known| known == word).unwrap_or_else(|| {
                    self.words.push(word.clone());
                    self.words.len() - 1
                });
                Val::of(self.graph.int(number as i64), Kind::Word)
            }
            Value::Pool(_) => Val::dice(Term::Const(value.clone()), Shape::Pool),
            Value::List(items) => Val::List(items.iter().map(|item| self.literal(item)).collect()),
        }
    }

    pub(super) fn known(&self, lane: Lane) -> Option<Value> {
        let bits = self.graph.constant(lane.id)?;
        match lane.kind {
            Kind::Truth | Kind::Whole => Some(Value::Int(bits)),
            Kind::Real => Some(Value::Real(real(bits))),
            Kind::Word => Some(Value::Word(self.words[bits as usize].clone())),
            Kind::Fighter | Kind::Hand => None,
        }
    }

    /// Throws any dice, and takes a pool as its sum.
    pub(super) fn lane(&mut self, value: Val, at: &Span) -> Result<Lane> {
        match value {
            Val::Lane(lane) => Ok(lane),
            Val::Sum(id, _) => Ok(Lane { id, kind: Kind::Whole }),
            Val::Dice(roll) => self.throw(roll, at),
            list @ Val::List(_) => {
                let term = self.term(list, at)?;
                self.throw(Roll { term, shape: Shape::List, plus: ZERO }, at)
            }
        }
    }

    /// The lane as `kind`, which must be able to hold it.
    pub(super) fn widen(&mut self, lane: Lane, kind: Kind) -> Id {
        match (lane.kind.ty(), kind.ty()) {
            (Ty::Truth, Ty::Whole) => self.graph.when(lane.id, 1),
            (Ty::Truth, Ty::Real) => {
                let (one, zero) = (self.graph.float(1.0), self.graph.float(0.0));
                self.graph.select(lane.id, one, zero)
            }
            (Ty::Whole, Ty::Real) => self.graph.real_of(lane.id),
            (Ty::Whole, Ty::Truth) => self.graph.is_nonzero(lane.id),
            _ => lane.id,
        }
    }

    /// The kind that holds `lane` beside values of `kind`. `true`, `false` and 0 are plain whole numbers
    /// in a program, so they fit in with their neighbours.
    pub(super) fn kind_with(&self, lane: Lane, kind: Kind) -> Option<Kind> {
        match (lane.kind, self.graph.bounds(lane.id), kind) {
            (Kind::Whole, (0 | 1, 0 | 1), Kind::Truth) | (Kind::Whole, (0, 0), _) => Some(kind),
            _ => join(lane.kind, kind),
        }
    }

    pub(super) fn blank(&mut self, kind: Kind) -> Id {
        self.graph.literal(kind.ty(), 0)
    }

    pub(super) fn as_number(&mut self, value: Val, at: &Span) -> Result<Lane> {
        let lane = self.lane(value, at)?;
        join(lane.kind, Kind::Whole).ok_or_else(|| wrong_kind(Kind::Whole, lane.kind, at))?;
        Ok(lane)
    }

    pub(super) fn as_truth(&mut self, value: Val, at: &Span) -> Result<Id> {
        let lane = self.as_number(value, at)?;
        if lane.kind == Kind::Real {
            let zero = self.graph.float(0.0);
            return Ok(self.graph.real(Math::NotEqual, lane.id, zero));
        }
        Ok(self.widen(lane, Kind::Truth))
    }

    /// For a count or a position, which may be worked out with `/` as long as nothing is left over.
    pub(super) fn as_whole(&mut self, value: Val, at: &Span) -> Result<Id> {
        let lane = self.as_number(value, at)?;
        if lane.kind != Kind::Real {
            return Ok(self.widen(lane, Kind::Whole));
        }
        let [down, up] = [Math::Floor, Math::Ceil].map(|math| self.graph.real(math, lane.id, lane.id));
        let fraction = self.graph.real(Math::NotEqual, down, up);
        self.fail_if(fraction, || {
            let error = Diagnostic::error("this must be a whole number, and it has a fraction").at(at);
            error.help("round it with `floor`, `ceil` or `round`, or divide with `//`")
        })?;
        self.make_whole(down, at)
    }

    pub(super) fn as_fighter(&mut self, value: Val, at: &Span) -> Result<Id> {
        let lane = self.lane(value, at)?;
        self.kind_with(lane, Kind::Fighter).ok_or_else(|| wrong_kind(Kind::Fighter, lane.kind, at))?;
        Ok(lane.id)
    }

    pub(super) fn select(&mut self, test: Id, then: Lane, otherwise: Lane, at: &Span) -> Result<Lane> {
        let kind = match (self.kind_with(then, otherwise.kind), self.kind_with(otherwise, then.kind)) {
            (Some(Kind::Truth), _) | (_, Some(Kind::Truth)) => Kind::Truth,
            (Some(kind), _) | (_, Some(kind)) => kind,
            _ => return Err(wrong_kind(then.kind, otherwise.kind, at).into()),
        };
        let (then, otherwise) = (self.widen(then, kind), self.widen(otherwise, kind));
        Ok(Lane { id: self.graph.select(test, then, otherwise), kind })
    }

    /// `then` where `test` holds and `otherwise` elsewhere. Each comes with the lanes it is for.
    pub(super) fn merge(
        &mut self,
        test: Id,
        then: (Val, Id),
        otherwise: (Val, Id),
        at: &Span,
    ) -> Result<Val> {
        let ((then, then_mask), (otherwise, otherwise_mask)) = (then, otherwise);
        let is_pool = |value: &Val| match value {
            Val::Dice(roll) => {
                matches!(roll.shape, Shape::Pool | Shape::List) || self.inputs.per_die() || self.splitting
            }
            other => matches!(other, Val::List(_)),
        };
        let stays_dice = is_pool(&then) || is_pool(&otherwise);
        Ok(match (then, otherwise) {
            (Val::List(then), Val::List(otherwise)) if then.len() == otherwise.len() => {
                let pairs = then.into_iter().zip(otherwise);
                let items = pairs.map(|(a, b)| self.merge(test, (a, then_mask), (b, otherwise_mask), at));
                Val::List(items.collect::<Result<_>>()?)
            }
            (then @ Val::Dice(_), otherwise @ Val::Dice(_)) => self.choose(test, then, otherwise, at)?,
            (then, otherwise) if stays_dice => self.choose(test, then, otherwise, at)?,
            (then, otherwise) => {
                let mut origins = Vec::new();
                let mut lane = |value: Val, mask| {
                    if let Val::Sum(_, from) = &value {
                        origins.extend(from.iter());
                    }
                    self.under(mask, |this| this.lane(value, at))
                };
                let (then, otherwise) = (lane(then, then_mask)?, lane(otherwise, otherwise_mask)?);
                match self.select(test, then, otherwise, at)? {
                    Lane { id, kind: Kind::Whole } if !origins.is_empty() => Val::Sum(id, origins.into()),
                    lane => Val::Lane(lane),
                }
            }
        })
    }

    /// Works out each arm only for the lanes that take it.
    pub(super) fn branch(
        &mut self,
        test: Id,
        at: &Span,
        then: impl FnOnce(&mut Self) -> Result<Val>,
        otherwise: impl FnOnce(&mut Self) -> Result<Val>,
    ) -> Result<Val> {
        let (entry, escapes) = (self.mask, self.escapes);
        let (then_mask, otherwise_mask) = (self.graph.and(entry, test), self.graph.and_not(entry, test));
        if then_mask == FALSE {
            return otherwise(self);
        }
        if otherwise_mask == FALSE {
            return then(self);
        }
        self.mask = then_mask;
        let then = (then(self)?, self.mask);
        self.mask = otherwise_mask;
        let otherwise = (otherwise(self)?, self.mask);
        self.mask = if self.escapes == escapes { entry } else { self.graph.or(then.1, otherwise.1) };
        self.merge(test, then, otherwise, at)
    }
}
