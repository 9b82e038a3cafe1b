//! The sets of kinds that inference works with.

use std::ops::{BitOr, BitOrAssign};

use quintain_dice::Value;

use crate::ir::Kind;

/// What something may come to. A pool counts as its sum, and a list as any of its items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Kinds(u8);

impl Kinds {
    /// Each kind of number holds those before it.
    pub(super) const TRUTH: Self = Self(0b1);
    pub(super) const WHOLE: Self = Self(0b11);
    pub(super) const REAL: Self = Self(0b111);
    pub(super) const WORD: Self = Self(0b1000);
    pub(super) const FIGHTER: Self = Self(0b1_0000);

    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Int(_) | Value::Pool(_) => Self::WHOLE,
            Value::Real(_) => Self::REAL,
            Value::Word(_) => Self::WORD,
            Value::List(items) => items.iter().map(Self::of).fold(Self::default(), Self::bitor),
        }
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self | other == self
    }

    /// What arithmetic makes of them.
    pub(super) fn computed(self) -> Self {
        if self.holds(Self::REAL) { Self::REAL } else { Self::WHOLE }
    }

    /// The narrowest kind of number that holds them.
    pub(crate) fn number(self) -> Kind {
        match Self(self.0 & Self::REAL.0) {
            Self::REAL => Kind::Real,
            Self::TRUTH => Kind::Truth,
            _ => Kind::Whole,
        }
    }

    /// The one kind to hold them in. 0 may stand for the empty word or for nobody, so those come before numbers.
    /// Where kinds truly clash, the compiler tells of it if a fight can get there.
    pub(crate) fn kind(self) -> Kind {
        match self {
            _ if self.holds(Self::WORD) => Kind::Word,
            _ if self.holds(Self::FIGHTER) => Kind::Fighter,
            _ => self.number(),
        }
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Kinds {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
