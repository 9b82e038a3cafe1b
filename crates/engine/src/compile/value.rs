//! What an expression comes to while compiling, and conversions between its kinds.

use quintain_dice::{Math, Shape, Term, Value as Constant};
use quintain_lang::{Diagnostic, Span};

use super::{Compiler, Result};
use crate::ir::{Fault, Interval, Kind, Ty, Value, ZERO, real};

#[derive(Clone)]
pub(super) enum Val {
    Scalar(Scalar),
    /// Dice not thrown yet, so that all that is done to them can go into one table; or a pool's faces.
    Dice(Roll),
    /// A pool that has been rolled: its sum, and its faces. Only what is read of it is drawn.
    Named(Value, Term),
    List(Vec<Val>),
    Words(Words),
}

/// A list of words or rows.
#[derive(Clone)]
pub(super) enum Words {
    /// As one word, with commas in it.
    Packed(Value),
    /// As a word for each place. The spare places come last, and are empty.
    Placed(Vec<Value>),
}

/// One number, word or fighter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scalar {
    pub value: Value,
    pub kind: Kind,
}

#[derive(Clone)]
pub(super) struct Roll {
    pub term: Term,
    pub shape: Shape,
    /// Added after the throw. Kept out of the term, it does not multiply the tables needed.
    pub plus: Value,
    /// Who a trace says is rolling, if not whoever is when they are thrown.
    pub roller: Option<Value>,
}

impl Roll {
    pub(super) fn new(term: Term, shape: Shape) -> Self {
        Self { term, shape, plus: ZERO, roller: None }
    }
}

impl Val {
    pub(super) fn of(value: Value, kind: Kind) -> Self {
        Self::Scalar(Scalar { value, kind })
    }

    pub(super) fn whole(value: Value) -> Self {
        Self::of(value, Kind::Whole)
    }

    pub(super) fn truth(value: Value) -> Self {
        Self::of(value, Kind::Truth)
    }

    pub(super) fn fighter(value: Value) -> Self {
        Self::of(value, Kind::Fighter)
    }

    pub(super) fn dice(term: Term, shape: Shape) -> Self {
        Self::Dice(Roll::new(term, shape))
    }

    pub(super) fn no_dice() -> Self {
        Self::dice(Term::none(), Shape::Pool)
    }

    /// With a named pool as its sum.
    pub(super) fn summed(self) -> Self {
        if let Self::Named(sum, _) = self { Self::whole(sum) } else { self }
    }

    /// Names the roller of dice that have none yet.
    pub(super) fn rolled_by(self, who: Option<Value>) -> Self {
        if let Self::Dice(roll) = self {
            Self::Dice(Roll { roller: roll.roller.or(who), ..roll })
        } else {
            self
        }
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

fn noun(kind: Kind) -> &'static str {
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

fn not_one_word(at: &Span) -> Diagnostic {
    let error = Diagnostic::error("this is a list of words or rows, where one value is needed").at(at);
    error.help("pick one with `first` or `random`, ask with `in` or `count`, or go through it with `for`")
}

fn fraction(at: &Span) -> Diagnostic {
    let error = Diagnostic::error("this must be a whole number, and it has a fraction").at(at);
    error.help("round it with `floor`, `ceil` or `round`, or divide with `//`")
}

impl Compiler<'_> {
    pub(super) fn literal(&mut self, constant: &Constant) -> Val {
        match constant {
            &Constant::Int(whole) => Val::whole(self.ir.int(whole)),
            &Constant::Real(real) => Val::of(self.ir.float(real), Kind::Real),
            Constant::Word(word) => {
                let number = self.word(word);
                Val::of(self.ir.int(number), Kind::Word)
            }
            Constant::Pool(_) => Val::dice(Term::Const(constant.clone()), Shape::Pool),
            Constant::List(items) => Val::List(items.iter().map(|item| self.literal(item)).collect()),
        }
    }

    pub(super) fn word(&mut self, word: &std::sync::Arc<str>) -> i64 {
        self.words.iter().position(|known| known == word).unwrap_or_else(|| {
            self.words.push(word.clone());
            self.words.len() - 1
        }) as i64
    }

    pub(super) fn known(&self, scalar: Scalar) -> Option<Constant> {
        let bits = self.ir.constant(scalar.value)?;
        match scalar.kind {
            Kind::Truth | Kind::Whole => Some(Constant::Int(bits)),
            Kind::Real => Some(Constant::Real(real(bits))),
            Kind::Word => Some(Constant::Word(self.words[bits as usize].clone())),
            Kind::Fighter | Kind::Hand => None,
        }
    }

    /// Throws any dice, and takes a pool as its sum.
    pub(super) fn scalar(&mut self, value: Val, at: &Span) -> Result<Scalar> {
        match value {
            Val::Scalar(scalar) => Ok(scalar),
            Val::Named(value, _) => Ok(Scalar { value, kind: Kind::Whole }),
            Val::Dice(roll) => self.throw(roll, at),
            Val::Words(_) => Err(not_one_word(at)),
            list @ Val::List(_) => {
                let term = self.term(list, at)?;
                self.throw(Roll::new(term, Shape::List), at)
            }
        }
    }

    /// The scalar as `kind`, which must be able to hold it.
    pub(super) fn widen(&mut self, Scalar { value, kind: from }: Scalar, kind: Kind) -> Value {
        match (from.ty(), kind.ty()) {
            (Ty::Truth, Ty::Whole) => self.ir.when(value, 1),
            (Ty::Truth, Ty::Real) => {
                let (one, zero) = (self.ir.float(1.0), self.ir.float(0.0));
                self.ir.select(value, one, zero)
            }
            (Ty::Whole, Ty::Real) => self.ir.real_of(value),
            (Ty::Whole, Ty::Truth) => self.ir.is_nonzero(value),
            (Ty::Real, Ty::Truth) => {
                let zero = self.ir.float(0.0);
                self.ir.real(Math::NotEqual, value, zero)
            }
            _ => value,
        }
    }

    /// The scalar as the kind that inference has found for the place where it is to be kept.
    pub(super) fn fit(&mut self, scalar: Scalar, kind: Kind, at: &Span) -> Result<Value> {
        match (self.kind_with(scalar, kind), kind) {
            (None, _) => Err(wrong_kind(kind, scalar.kind, at)),
            // An item of a rolled list is held as a real, whatever it is.
            (Some(Kind::Real), Kind::Whole) => self.as_whole(Val::Scalar(scalar), at),
            _ => Ok(self.widen(scalar, kind)),
        }
    }

    /// The kind that holds `scalar` beside values of `kind`. `true`, `false` and 0 are plain whole numbers
    /// in a program, so they fit in with their neighbours.
    pub(super) fn kind_with(&self, scalar: Scalar, kind: Kind) -> Option<Kind> {
        let Interval { low, high } = self.ir.range(scalar.value);
        match (scalar.kind, (low, high), kind) {
            (Kind::Whole, (0 | 1, 0 | 1), Kind::Truth) | (Kind::Whole, (0, 0), _) => Some(kind),
            _ => join(scalar.kind, kind),
        }
    }

    /// The narrowest kind that holds them all.
    pub(super) fn common_kind(&self, scalars: &[Scalar], at: &Span) -> Result<Kind> {
        let holds_all =
            |&kind: &Kind| scalars.iter().all(|&scalar| self.kind_with(scalar, kind) == Some(kind));
        let kinds = [Kind::Truth, Kind::Whole, Kind::Real, Kind::Word, Kind::Fighter, Kind::Hand].into_iter();
        kinds.filter(|&kind| scalars.iter().any(|scalar| scalar.kind == kind)).find(holds_all).ok_or_else(
            || {
                let other = scalars.iter().find(|other| join(other.kind, scalars[0].kind).is_none());
                wrong_kind(scalars[0].kind, other.map_or(Kind::Whole, |other| other.kind), at)
            },
        )
    }

    pub(super) fn as_number(&mut self, value: Val, at: &Span) -> Result<Scalar> {
        let scalar = self.scalar(value, at)?;
        join(scalar.kind, Kind::Whole).ok_or_else(|| wrong_kind(Kind::Whole, scalar.kind, at))?;
        Ok(scalar)
    }

    pub(super) fn as_truth(&mut self, value: Val, at: &Span) -> Result<Value> {
        let scalar = self.as_number(value, at)?;
        let truth = self.widen(scalar, Kind::Truth);
        Ok(self.ir.settled(truth))
    }

    /// For a count or a position, which may be worked out with `/` as long as nothing is left over.
    pub(super) fn as_whole(&mut self, value: Val, at: &Span) -> Result<Value> {
        let scalar = self.as_number(value, at)?;
        if scalar.kind != Kind::Real {
            return Ok(self.widen(scalar, Kind::Whole));
        }
        let [down, up] = [Math::Floor, Math::Ceil].map(|math| self.ir.real(math, scalar.value, scalar.value));
        let has_fraction = self.ir.real(Math::NotEqual, down, up);
        self.fail_if(has_fraction, || Fault::At(fraction, at.clone()));
        Ok(self.make_whole(down, at))
    }

    pub(super) fn as_fighter(&mut self, value: Val, at: &Span) -> Result<Value> {
        let scalar = self.scalar(value, at)?;
        self.kind_with(scalar, Kind::Fighter).ok_or_else(|| wrong_kind(Kind::Fighter, scalar.kind, at))?;
        Ok(scalar.value)
    }
}
