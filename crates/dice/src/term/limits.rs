//! The bounds on a roll, and the checks on operands that rolling and solving share.

use crate::{DiceError, Math, Value};

/// The most dice that one `NdS` may ask for.
pub const DICE: i64 = 10_000;
const SIDES: i64 = 1_000_000;
/// The largest face either side of zero. It keeps every sum of faces far from overflow.
const FACE: i64 = 1_000_000_000;
/// The most dice that one roll may throw or handle, with all its explosions and rerolls.
pub(crate) const STEPS: u64 = 1_000_000;

/// Whether so many dice of so many sides can be thrown.
pub fn check_dice(count: &Value, size: &Value) -> Result<(), DiceError> {
    dice(count).and(sides(size)).map(drop)
}

pub(crate) fn dice(count: &Value) -> Result<usize, DiceError> {
    let count = not_negative(count, "the number of dice")?;
    if count > DICE {
        let cause = format!("{count} dice are too many: the limit is 10,000");
        return Err(DiceError::new(cause, "roll fewer dice, and multiply the result"));
    }
    Ok(count as usize)
}

pub(crate) fn sides(sides: &Value) -> Result<i64, DiceError> {
    match sides.whole("the number of sides")? {
        sides @ 1..=SIDES => Ok(sides),
        sides => Err(DiceError::new(
            format!("a die cannot have {sides} sides"),
            "a die has from 1 to 1,000,000 sides; for no dice write `0d6` or `none`",
        )),
    }
}

pub(crate) fn face(face: &Value) -> Result<i64, DiceError> {
    match face.whole("a die's face")? {
        face if (-FACE..=FACE).contains(&face) => Ok(face),
        face => Err(DiceError::new(
            format!("a die cannot show {face}: the limit is 1,000,000,000 either side of zero"),
            "use smaller faces, and multiply the result",
        )),
    }
}

/// Hands over the faces that a value puts in a pool or on a custom die.
pub(crate) fn faces(value: &Value, take: &mut dyn FnMut(i64)) -> Result<(), DiceError> {
    match value {
        Value::Pool(faces) => faces.iter().copied().for_each(take),
        Value::List(items) => return items.iter().try_for_each(|item| faces(item, take)),
        Value::Word(_) => return Err(DiceError::word_as_number()),
        _ => take(face(value)?),
    }
    Ok(())
}

pub(crate) fn no_faces() -> DiceError {
    DiceError::new("this die has no faces", "list them, as in `d{1, 2, 2, 4}`")
}

/// A number of dice to roll, keep, drop or add.
pub(crate) fn amount(value: &Value, purpose: &str) -> Result<usize, DiceError> {
    // No pool is nearly this large, and it fits a `usize` and an `i64` on every machine.
    Ok(not_negative(value, purpose)?.min(i32::MAX.into()) as usize)
}

fn not_negative(value: &Value, purpose: &str) -> Result<i64, DiceError> {
    match value.whole(purpose)? {
        amount @ 0.. => Ok(amount),
        amount => Err(DiceError::new(
            format!("{purpose} cannot be {amount}"),
            "keep it from going below 0 with `max(0, …)`",
        )),
    }
}

pub(crate) fn kept(value: &Value) -> Result<usize, DiceError> {
    amount(value, "the number of dice to keep or drop")
}

pub(crate) fn extra_rolls(value: &Value) -> Result<usize, DiceError> {
    amount(value, "the number of extra rolls")
}

/// Whether a repeated roll stops at this attempt, and the roll.
pub(crate) fn attempt(attempt: &Value) -> Result<(bool, Value), DiceError> {
    match attempt {
        Value::List(items) if items.len() == 2 => Ok((items[0].truth(), items[1].clone())),
        _ => Err(DiceError::not_repeatable()),
    }
}

/// How many dice come before a place that is counted from 1.
pub(crate) fn before(place: &Value) -> Result<usize, DiceError> {
    let zero = || DiceError::new("a die's place cannot be 0", "places are counted from 1");
    amount(place, "a die's place")?.checked_sub(1).ok_or_else(zero)
}

/// A comparison of a face with a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceTest(Math, f64);

impl FaceTest {
    pub(crate) fn new(comparison: Math, with: &Value) -> Result<Self, DiceError> {
        match with.number() {
            Some(with) => Ok(Self(comparison, with)),
            None if matches!(with, Value::List(_)) => Err(DiceError::list_as_number()),
            None => Err(DiceError::word_as_number()),
        }
    }

    pub(crate) fn equal_to(face: i64) -> Self {
        Self(Math::Equal, face as f64)
    }

    #[inline]
    pub(crate) fn passes(self, face: i64) -> bool {
        self.0.compare(face as f64, self.1)
    }

    pub(crate) fn passes_all_up_to(self, sides: i64) -> bool {
        // Only `!=` can fail between two faces that pass, and then on the number itself.
        [1, sides, (self.1.round() as i64).clamp(1, sides)].into_iter().all(|face| self.passes(face))
    }
}
