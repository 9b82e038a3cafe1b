//! The entries of a table, and typed columns of them with nulls.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// One entry of a table. `Display` gives it in full, and nothing for a null.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(Arc<str>),
}

/// What a column holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Bool,
    Int,
    #[default]
    Real,
    Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Column {
    Bool(Vec<Option<bool>>),
    Int(Vec<Option<i64>>),
    Real(Vec<Option<f64>>),
    Text(Vec<Option<Arc<str>>>),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(whole) => Some(whole as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

// `Column::push` stores what is not finite as null, so no entry is NaN.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Bool(truth) => truth.hash(state),
            Self::Int(whole) => whole.hash(state),
            // Adding 0 turns -0 into the 0 that it equals.
            Self::Real(real) => (real + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(whole) => whole.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => |$given:ident| $value:expr),* $(,)?) => {$(
        impl From<$from> for Value {
            fn from($given: $from) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    bool => |truth| Self::Bool(truth),
    i64 => |whole| Self::Int(whole),
    u32 => |whole| Self::Int(whole.into()),
    u64 => |whole| i64::try_from(whole).map_or(Self::Null, Self::Int),
    usize => |whole| i64::try_from(whole).map_or(Self::Null, Self::Int),
    f64 => |real| Self::Real(real),
    &str => |text| Self::Text(text.into()),
    String => |text| Self::Text(text.into()),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl Column {
    pub fn empty(holds: Type) -> Self {
        match holds {
            Type::Bool => Self::Bool(Vec::new()),
            Type::Int => Self::Int(Vec::new()),
            Type::Real => Self::Real(Vec::new()),
            Type::Text => Self::Text(Vec::new()),
        }
    }

    pub fn holds(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Real(_) => Type::Real,
            Self::Text(_) => Type::Text,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Real(_))
    }

    pub fn get(&self, row: usize) -> Value {
        match self {
            Self::Bool(rows) => rows[row].map_or(Value::Null, Value::Bool),
            Self::Int(rows) => rows[row].map_or(Value::Null, Value::Int),
            Self::Real(rows) => rows[row].map_or(Value::Null, Value::Real),
            Self::Text(rows) => rows[row].clone().map_or(Value::Null, Value::Text),
        }
    }

    pub fn rows(&self) -> usize {
        match self {
            Self::Bool(rows) => rows.len(),
            Self::Int(rows) => rows.len(),
            Self::Real(rows) => rows.len(),
            Self::Text(rows) => rows.len(),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        (0..self.rows()).map(|row| self.get(row))
    }

    /// Adds an entry, converted to the column's type. What cannot be, or is not finite, is null.
    pub fn push(&mut self, value: Value) {
        match (self, value) {
            (Self::Bool(rows), Value::Bool(truth)) => rows.push(Some(truth)),
            (Self::Bool(rows), _) => rows.push(None),
            (Self::Int(rows), Value::Int(whole)) => rows.push(Some(whole)),
            (Self::Int(rows), other) => {
                rows.push(other.number().filter(|real| real.fract() == 0.0).map(|real| real as i64));
            }
            // Adding 0 turns -0 into 0.
            (Self::Real(rows), value) => {
                rows.push(value.number().filter(|real| real.is_finite()).map(|real| real + 0.0));
            }
            (Self::Text(rows), Value::Null) => rows.push(None),
            (Self::Text(rows), Value::Text(text)) => rows.push(Some(text)),
            (Self::Text(rows), other) => rows.push(Some(other.to_string().into())),
        }
    }

    pub fn append(&mut self, other: &Self) {
        match (self, other) {
            (Self::Int(rows), Self::Int(more)) => rows.extend_from_slice(more),
            (Self::Real(rows), Self::Real(more)) => rows.extend_from_slice(more),
            (column, other) => other.values().for_each(|value| column.push(value)),
        }
    }

    /// Each value once, in order of first appearance.
    pub fn distinct(&self) -> Vec<Value> {
        let mut seen = std::collections::HashSet::new();
        self.values().filter(|value| seen.insert(value.clone())).collect()
    }
}
