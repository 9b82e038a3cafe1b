//! Puts values into 64 bits and takes them out again.

use std::sync::Arc;

use quintain_dice::Value;
use rustc_hash::FxHashMap;

use crate::ssa::{Bits, Kind, bits, real};

/// Numbers the words, and the pools and lists that have been rolled. A hand's number is only a handle:
/// no result depends on it.
#[derive(Default)]
pub(crate) struct Hands {
    words: Vec<Arc<str>>,
    hands: Vec<Value>,
    numbers: FxHashMap<Value, Bits>,
}

impl Hands {
    pub(crate) fn new(words: &[Arc<str>]) -> Self {
        let mut hands = Self { words: words.to_vec(), ..Self::default() };
        hands.encode(Kind::Hand, &Value::Pool([].into()));
        hands
    }

    pub(crate) fn len(&self) -> usize {
        self.hands.len()
    }

    pub(crate) fn encode(&mut self, kind: Kind, value: &Value) -> Bits {
        match (kind, value) {
            (Kind::Hand, _) => *self.numbers.entry(value.clone()).or_insert_with(|| {
                self.hands.push(value.clone());
                self.hands.len() as Bits - 1
            }),
            (Kind::Real, _) => bits(value.number().unwrap_or(0.0)),
            (_, &Value::Int(whole)) => whole,
            (_, Value::Word(word)) => self.words.iter().position(|known| known == word).unwrap_or(0) as Bits,
            _ => value.number().unwrap_or(0.0) as Bits,
        }
    }

    pub(crate) fn decode(&self, kind: Kind, bits: Bits) -> Value {
        match kind {
            Kind::Truth | Kind::Whole | Kind::Fighter => Value::Int(bits),
            Kind::Real => Value::Real(real(bits)),
            Kind::Word => Value::Word(self.words[bits as usize].clone()),
            Kind::Hand => self.hands[bits as usize].clone(),
        }
    }
}
