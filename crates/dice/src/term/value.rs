//! What a roll can come to.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::DiceError;
use crate::term::math::snap;

/// One result. True is `Int(1)` and false is `Int(0)`.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    /// Always finite.
    Real(f64),
    Word(Arc<str>),
    /// The faces of rolled dice, highest first. Used as a number, it is their sum.
    Pool(Arc<[i64]>),
    /// Several values at once, in the order written.
    List(Arc<[Value]>),
}

impl Value {
    /// A number as it is, or a pool's sum.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Real(real) => Some(*real),
            _ => self.int().map(|whole| whole as f64),
        }
    }

    /// Any number but 0 is true, and so is any word or list but the empty one.
    pub fn truth(&self) -> bool {
        match self {
            Self::Word(word) => !word.is_empty(),
            Self::List(items) => !items.is_empty(),
            _ => self.number().is_some_and(|number| crate::Math::NotEqual.compare(number, 0.0)),
        }
    }

    /// A whole number as it is, or a pool's sum.
    pub(crate) fn int(&self) -> Option<i64> {
        match self {
            Self::Int(whole) => Some(*whole),
            Self::Pool(faces) => Some(faces.iter().fold(0, |sum, face| sum.saturating_add(*face))),
            _ => None,
        }
    }

    /// Like [`Self::int`], but it also takes a real that happens to be whole, as `4 / 2` is.
    pub(crate) fn whole(&self, purpose: &str) -> Result<i64, DiceError> {
        match self {
            Self::Real(real) if snap(*real).fract() == 0.0 && real.abs() < 9e18 => Some(snap(*real) as i64),
            _ => self.int(),
        }
        .ok_or_else(|| {
            DiceError::new(
                format!("{purpose} must be a whole number, and this is {self}"),
                "round it with `floor`, `ceil` or `round`, or divide with `//`",
            )
        })
    }

    /// The option at this index, counting from 0.
    pub(crate) fn pick<'a, T>(&self, options: &'a [T]) -> Result<&'a T, DiceError> {
        let index = self.whole("a choice")?;
        usize::try_from(index).ok().and_then(|index| options.get(index)).ok_or_else(|| {
            DiceError::new(format!("there is no choice number {index}"), "choose with a comparison")
        })
    }

    /// The item at `place`, counting from 1.
    pub(crate) fn item(items: &[Value], place: &Value) -> Result<Value, DiceError> {
        let place = place.whole("a place in a list")?;
        let index = usize::try_from(place).ok().and_then(|place| place.checked_sub(1));
        index.and_then(|index| items.get(index)).cloned().ok_or_else(|| {
            DiceError::new(
                format!("a list of {} has no item {place}", items.len()),
                "items are counted from 1; keep the place in range with `clamp`",
            )
        })
    }

    /// Each pool, in a list too, as its sum.
    pub(crate) fn totalled(self) -> Self {
        match &self {
            Self::List(items) => Self::List(items.iter().cloned().map(Self::totalled).collect()),
            _ => self.int().map_or(self, Self::Int),
        }
    }

    /// Adds up everything in a list, however deep.
    pub(crate) fn sum(&self) -> Result<Self, DiceError> {
        let add = |sum, item: Self| crate::Math::Add.apply(&[sum, item]);
        match self {
            Self::List(items) => items.iter().try_fold(Self::Int(0), |sum, item| add(sum, item.sum()?)),
            _ => add(Self::Int(0), self.clone()),
        }
    }

    /// The highest or the lowest face or number, however deep in a list. Of nothing, it is 0.
    pub(crate) fn extreme(&self, highest: bool) -> Result<Self, DiceError> {
        let mut numbers = Vec::new();
        self.flatten(&mut numbers);
        let better = if highest { crate::Math::Max } else { crate::Math::Min };
        let first = numbers.first().cloned().unwrap_or(Self::Int(0));
        numbers.into_iter().try_fold(first, |best, number| better.apply(&[best, number]))
    }

    fn flatten(&self, into: &mut Vec<Self>) {
        match self {
            Self::List(items) => items.iter().for_each(|item| item.flatten(into)),
            Self::Pool(faces) => into.extend(faces.iter().copied().map(Self::Int)),
            _ => into.push(self.clone()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Int(_) => 0,
            Self::Real(_) => 1,
            Self::Pool(_) => 2,
            Self::Word(_) => 3,
            Self::List(_) => 4,
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

/// Numbers by size, then pools, words and lists. `Int(1)` comes just before `Real(1.0)`.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        // Adding zero turns -0.0 into 0.0.
        let reals = |a: f64, b: f64| (a + 0.0).total_cmp(&(b + 0.0));
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Real(a), Self::Real(b)) => reals(*a, *b),
            (Self::Int(a), Self::Real(b)) => reals(*a as f64, *b).then(Ordering::Less),
            (Self::Real(a), Self::Int(b)) => reals(*a, *b as f64).then(Ordering::Greater),
            (Self::Word(a), Self::Word(b)) => a.cmp(b),
            (Self::Pool(a), Self::Pool(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(whole) => whole.hash(state),
            Self::Real(real) => (real + 0.0).to_bits().hash(state),
            Self::Word(word) => word.hash(state),
            Self::Pool(faces) => faces.hash(state),
            Self::List(items) => items.hash(state),
        }
    }
}

/// A word is shown bare, and a pool or a list in square brackets.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(whole) => write!(f, "{whole}"),
            Self::Real(real) => write!(f, "{}", real + 0.0),
            Self::Word(word) => f.write_str(word),
            Self::Pool(faces) if faces.is_empty() => f.write_str("none"),
            Self::Pool(faces) => write!(f, "[{}]", commas(faces.iter())),
            Self::List(items) => write!(f, "[{}]", commas(items.iter())),
        }
    }
}

pub(crate) fn commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
