//! Weighted faces, decks and symbols: what rolling and solving share.
//!
//! A deck is the list of its cards. A roll of symbols is the list of the words that it shows, sorted, so that
//! rolls which differ only in order are one outcome.

use super::limits;
use crate::{DiceError, Math, PoolOp, TOLERANCE, Value};

/// The most cards in a deck, or symbols in a roll.
const CARDS: usize = 10_000;

pub(crate) fn chance(p: &Value) -> Result<f64, DiceError> {
    match p.number() {
        Some(p) if (-TOLERANCE..=1.0 + TOLERANCE).contains(&p) => Ok(p.clamp(0.0, 1.0)),
        _ => Err(DiceError::new(
            format!("a chance is from 0 to 1, and this is {p}"),
            "write a percentage with its sign, as in `chance(35%)`, and keep a formula in range with `clamp`",
        )),
    }
}

/// The faces that can come up, each with its weight, from faces and weights by turns.
pub(crate) fn weighted(operands: &[Value]) -> Result<Vec<(&Value, f64)>, DiceError> {
    let mut faces = Vec::new();
    for [face, weight] in operands.as_chunks().0 {
        match weight.number() {
            Some(weight) if Math::Equal.compare(weight, 0.0) => {}
            Some(weight @ 0.0..=1e15) => faces.push((face, weight)),
            _ => {
                let cause = format!("a face cannot have a weight of {weight}");
                return Err(DiceError::new(cause, "a weight is a number from 0 to 1e15"));
            }
        }
    }
    if faces.is_empty() {
        return Err(DiceError::new("every face of this die has a weight of 0", "give one of them more"));
    }
    Ok(faces)
}

pub(crate) fn weighted_numbers(operands: &[Value]) -> Result<Vec<(i64, f64)>, DiceError> {
    let mut faces = Vec::new();
    for (face, weight) in weighted(operands)? {
        limits::faces(face, &mut |face| faces.push((face, weight)))?;
    }
    if faces.is_empty() { Err(limits::no_faces()) } else { Ok(faces) }
}

pub(crate) enum Cards<'a> {
    Numbers(Vec<i64>),
    /// Each is a word, or a list of them.
    Named(&'a [Value]),
}

impl<'a> Cards<'a> {
    pub(crate) fn of(deck: &'a Value) -> Result<Self, DiceError> {
        fn has_word(value: &Value) -> bool {
            matches!(value, Value::Word(_))
                || matches!(value, Value::List(items) if items.iter().any(has_word))
        }
        match deck {
            Value::List(cards) if has_word(deck) => Ok(Self::Named(cards)),
            Value::List(_) | Value::Pool(_) => {
                let mut cards = Vec::new();
                limits::faces(deck, &mut |card| cards.push(card))?;
                Ok(Self::Numbers(cards))
            }
            _ => Err(not_a_deck()),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbers(cards) => cards.len(),
            Self::Named(cards) => cards.len(),
        }
    }

    pub(crate) fn at(&self, place: usize) -> Value {
        match self {
            Self::Numbers(cards) => Value::Int(cards[place]),
            Self::Named(cards) => cards[place].clone(),
        }
    }

    /// A number of cards that it can give.
    pub(crate) fn drawn(&self, count: &Value) -> Result<usize, DiceError> {
        match limits::amount(count, "the number of cards")? {
            count if count <= self.len() => Ok(count),
            count => Err(DiceError::new(
                format!("a deck of {} has too few cards to draw {count}", self.len()),
                "draw fewer, or keep the deck in a track, which is reshuffled when it runs out",
            )),
        }
    }
}

pub(crate) fn not_a_deck() -> DiceError {
    DiceError::new("cards are drawn from a deck, and this is one value", "write one like `deck{0, 1, 1, 2}`")
}

/// Every word in the values, however deep, in order. The empty word is a blank face, and 0 is no dice.
pub(crate) fn symbols<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<Vec<Value>, DiceError> {
    let (mut waiting, mut found): (Vec<_>, Vec<_>) = (values.into_iter().collect(), Vec::new());
    while let Some(value) = waiting.pop() {
        match value {
            Value::List(items) => waiting.extend(items.iter()),
            Value::Word(word) => found.extend((!word.is_empty()).then(|| value.clone())),
            Value::Int(0) => {}
            Value::Pool(faces) if faces.is_empty() => {}
            _ => return Err(DiceError::number_as_symbol()),
        }
        if found.len() > CARDS {
            return Err(too_many("symbols in one roll"));
        }
    }
    found.sort_unstable();
    Ok(found)
}

fn too_many(what: &str) -> DiceError {
    DiceError::new(format!("there are more than 10,000 {what}"), "use fewer")
}

/// One of the operations on whole values that throw nothing.
pub(crate) fn apply(op: PoolOp, operands: &[Value]) -> Result<Value, DiceError> {
    let items = match (op, operands) {
        (PoolOp::NthWord, [Value::List(words), place]) => {
            let item = Value::item(words, place)?;
            return matches!(item, Value::Word(_)).then_some(item).ok_or_else(DiceError::number_as_symbol);
        }
        (PoolOp::NthWord, _) => return Err(DiceError::not_a_list()),
        (PoolOp::Pack, [Value::List(words)]) => {
            symbols(operands)?;
            return Ok(Value::Word(super::value::commas(words.iter()).into()));
        }
        (PoolOp::Pack, [word @ Value::Word(_)]) => return Ok(word.clone()),
        (PoolOp::Pack, _) => return Err(DiceError::number_as_symbol()),
        (PoolOp::Unpack, [Value::Word(packed)]) => packed
            .split(',')
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .map(|word| Value::Word(word.into()))
            .collect(),
        (PoolOp::Deck, _) => deck(operands)?,
        (PoolOp::Count(on) | PoolOp::Filter(on), [roll, word]) => {
            if !matches!(on, Math::Equal | Math::NotEqual) {
                return Err(DiceError::word_as_number());
            }
            let mut passing = symbols([roll])?;
            passing.retain(|symbol| (symbol == word) == (on == Math::Equal));
            if op == PoolOp::Count(on) {
                return Ok(Value::Int(passing.len() as i64));
            }
            passing
        }
        (PoolOp::CancelSymbols, [roll, one, other]) => {
            let mut left = symbols([roll])?;
            let count = |word: &Value| left.iter().filter(|symbol| *symbol == word).count();
            let pairs = if one == other { count(one) / 2 } else { count(one).min(count(other)) };
            for word in [one, other] {
                let first = left.partition_point(|symbol| symbol < word);
                left.drain(first..first + pairs);
            }
            left
        }
        _ => symbols(operands)?,
    };
    Ok(Value::List(items.into()))
}

fn deck(operands: &[Value]) -> Result<Vec<Value>, DiceError> {
    let mut cards = Vec::new();
    for [card, copies] in operands.as_chunks().0 {
        let some = if let Value::List(items) = card { &items[..] } else { std::slice::from_ref(card) };
        let copies = limits::amount(copies, "the number of copies of a card")?;
        if copies.saturating_mul(some.len()) > CARDS - cards.len() {
            return Err(too_many("cards in this deck"));
        }
        cards.extend(some.iter().flat_map(|card| std::iter::repeat_n(card.clone(), copies)));
    }
    Ok(cards)
}
