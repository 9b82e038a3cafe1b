//! Throws dice again: explosions, rerolls and whole rolls.

use super::{Die, Make, Roller};
use crate::term::limits::{self, FaceTest};
use crate::{Cap, DiceError, Math, Term, Value};

impl Roller<'_> {
    /// Explodes the dice from `start` up. `numbers` are the operands after the pool.
    pub(super) fn explode(
        &mut self,
        start: usize,
        (same_die, on, cap): (bool, Option<Math>, Cap),
        numbers: &[Term],
    ) -> Result<(), DiceError> {
        let test = on.map(|on| FaceTest::new(on, &self.total(&numbers[0])?)).transpose()?;
        let most = match numbers.last() {
            Some(most) if cap != Cap::None => limits::extra_rolls(&self.total(most)?)?,
            _ => usize::MAX,
        };
        let mut allowed = most;
        for at in start..self.dice.len() {
            let Die { mut face, make } = self.dice[at];
            let test = match (test, make) {
                (_, Make::Unknown) => return Err(DiceError::no_die()),
                (Some(test), _) => test,
                (None, Make::Sides(sides)) => FaceTest::equal_to(sides.into()),
                (None, Make::Custom { start, sides, .. }) => {
                    FaceTest::equal_to(self.custom_faces(start, sides).iter().copied().max().unwrap_or(0))
                }
            };
            if self.every_face(make, test)? && cap == Cap::None {
                return Err(DiceError::endless("explodes"));
            }
            if cap == Cap::Depth {
                allowed = most;
            }
            while allowed > 0 && test.passes(face) {
                allowed -= 1;
                face = self.throw_again(make, "exploded ")?;
                if same_die {
                    self.dice[at].face += face;
                } else {
                    self.dice.push(Die { face, make });
                }
            }
        }
        Ok(())
    }

    pub(super) fn reroll(&mut self, start: usize, once: bool, test: FaceTest) -> Result<(), DiceError> {
        for at in start..self.dice.len() {
            let make = self.dice[at].make;
            if self.every_face(make, test)? && !once {
                return Err(DiceError::endless("is rerolled"));
            }
            while test.passes(self.dice[at].face) {
                self.dice[at].face = self.throw_again(make, "rerolled ")?;
                if once {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn retry(&mut self, attempt: &Term, adds: bool) -> Result<Value, DiceError> {
        let mut total = Value::Int(0);
        loop {
            let (stops, roll) = limits::attempt(&self.value(attempt)?)?;
            total = if adds { Math::Add.apply(&[total, roll])? } else { roll };
            if stops {
                return Ok(total);
            }
        }
    }

    fn every_face(&mut self, make: Make, test: FaceTest) -> Result<bool, DiceError> {
        self.spend(if let Make::Custom { sides, .. } = make { sides as usize / 16 } else { 0 })?;
        match make {
            Make::Sides(sides) => Ok(test.passes_all_up_to(sides.into())),
            Make::Custom { start, sides, .. } => {
                Ok(self.custom_faces(start, sides).iter().all(|&face| test.passes(face)))
            }
            Make::Unknown => Err(DiceError::no_die()),
        }
    }

    fn throw_again(&mut self, make: Make, why: &str) -> Result<i64, DiceError> {
        let face = self.throw(make)?;
        if self.shown.is_some() {
            self.show(why.to_owned(), make, vec![Value::Int(face)]);
        }
        Ok(face)
    }
}
