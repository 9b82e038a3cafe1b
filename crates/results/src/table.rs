//! Typed columns with nulls.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Tables by file stem.
pub type Tables = BTreeMap<String, Table>;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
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

/// Named columns of one length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<(String, Column)>,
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
            (Self::Real(rows), value) => rows.push(value.number().filter(|real| real.is_finite())),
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

impl Table {
    /// A table with no rows.
    pub fn with_columns<S: Into<String>>(columns: impl IntoIterator<Item = (S, Type)>) -> Self {
        Self {
            columns: columns.into_iter().map(|(name, holds)| (name.into(), Column::empty(holds))).collect(),
        }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.rows())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|(known, _)| known == name).map(|(_, column)| column)
    }

    /// Null when there is no such column.
    pub fn value(&self, name: &str, row: usize) -> Value {
        self.column(name).map_or(Value::Null, |column| column.get(row))
    }

    pub fn number(&self, name: &str, row: usize) -> Option<f64> {
        self.value(name, row).number()
    }

    /// Adds a row from values in column order. Columns left over get nulls.
    pub fn push_row(&mut self, values: impl IntoIterator<Item = Value>) {
        let mut values = values.into_iter();
        for (_, column) in &mut self.columns {
            column.push(values.next().unwrap_or(Value::Null));
        }
    }

    /// Adds another table's rows, matching columns by name. Those it lacks get nulls.
    pub fn append(&mut self, other: &Self) {
        if self.columns.is_empty() {
            return self.clone_from(other);
        }
        for (place, (name, column)) in self.columns.iter_mut().enumerate() {
            let in_step = other.columns.get(place).filter(|(known, _)| known == name);
            match in_step.map(|(_, more)| more).or_else(|| other.column(name)) {
                Some(more) => column.append(more),
                None => (0..other.rows()).for_each(|_| column.push(Value::Null)),
            }
        }
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let pick = |(name, column): &(String, Column)| {
            let mut picked = Column::empty(column.holds());
            rows.iter().for_each(|&row| picked.push(column.get(row)));
            (name.clone(), picked)
        };
        Self { columns: self.columns.iter().map(pick).collect() }
    }

    pub fn truncate(&mut self, rows: usize) {
        self.columns.iter_mut().for_each(|(_, column)| match column {
            Column::Bool(entries) => entries.truncate(rows),
            Column::Int(entries) => entries.truncate(rows),
            Column::Real(entries) => entries.truncate(rows),
            Column::Text(entries) => entries.truncate(rows),
        });
    }

    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        self.select(&(0..self.rows()).filter(|&row| keep(row)).collect::<Vec<_>>())
    }

    /// The rows that share each combination of values in some columns, in order of first appearance.
    pub fn groups<S: AsRef<str>>(&self, by: &[S]) -> Vec<(Vec<Value>, Vec<usize>)> {
        let columns: Vec<_> = by.iter().map(|name| self.column(name.as_ref())).collect();
        let mut places = HashMap::new();
        let mut groups: Vec<(Vec<Value>, Vec<usize>)> = Vec::new();
        for row in 0..self.rows() {
            let key: Vec<_> =
                columns.iter().map(|column| column.map_or(Value::Null, |column| column.get(row))).collect();
            let place = *places.entry(key).or_insert_with_key(|key| {
                groups.push((key.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(row);
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Table {
        let mut table = Table::with_columns([("weapon", Type::Text), ("mean", Type::Real)]);
        table.push_row(["axe".into(), 1_i64.into()]);
        table.push_row(["bow".into(), f64::NAN.into()]);
        table.push_row(["axe".into()]);
        table
    }

    #[test]
    fn entries_take_the_type_of_their_column_and_the_undefined_is_null() {
        assert_eq!(sample().column("mean"), Some(&Column::Real(vec![Some(1.0), None, None])));
    }

    #[test]
    fn groups_keep_the_order_of_first_appearance() {
        let groups = sample().groups(&["weapon"]);
        assert_eq!(groups, [(vec!["axe".into()], vec![0, 2]), (vec!["bow".into()], vec![1])]);
    }

    #[test]
    fn appending_matches_columns_by_name() {
        let mut more = Table::with_columns([("mean", Type::Real)]);
        more.push_row([2.5.into()]);
        let mut table = sample();
        table.append(&more);
        assert_eq!((table.value("weapon", 3), table.number("mean", 3)), (Value::Null, Some(2.5)));
    }
}
