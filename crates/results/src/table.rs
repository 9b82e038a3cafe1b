//! Typed columns with nulls.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{ColumnSpec, Prominence, Role};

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

/// Columns of one length, each with what it means.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<(Arc<ColumnSpec>, Column)>,
}

/// Only names and values: a journal has a table for every cell, and the study knows what its columns mean.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.columns.iter().map(|(spec, column)| (&spec.name, column)))
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let columns = Vec::<(String, Column)>::deserialize(input)?.into_iter();
        let plain =
            |(name, column): (String, Column)| (ColumnSpec::note(name, column.holds()).into(), column);
        Ok(Self { columns: columns.map(plain).collect() })
    }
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

impl Table {
    /// A table with no rows. A column that has an interval is followed by its two ends.
    pub fn new(specs: impl IntoIterator<Item = ColumnSpec>) -> Self {
        let empty = |spec: ColumnSpec| (Column::empty(spec.holds), Arc::new(spec));
        let columns = specs.into_iter().flat_map(ColumnSpec::with_bounds).map(empty);
        Self { columns: columns.map(|(column, spec)| (spec, column)).collect() }
    }

    /// A table with no rows, of columns that no report will have to explain.
    pub fn with_columns<S: Into<String>>(columns: impl IntoIterator<Item = (S, Type)>) -> Self {
        Self::new(columns.into_iter().map(|(name, holds)| ColumnSpec::note(name, holds)))
    }

    /// Puts more columns in front. The table must have no rows yet.
    pub fn prepend(&mut self, specs: impl IntoIterator<Item = ColumnSpec>) {
        self.columns.splice(0..0, Self::new(specs).columns);
    }

    pub fn specs(&self) -> impl Iterator<Item = &ColumnSpec> {
        self.columns.iter().map(|(spec, _)| &**spec)
    }

    pub fn specs_mut(&mut self) -> impl Iterator<Item = &mut ColumnSpec> {
        self.columns.iter_mut().map(|(spec, _)| Arc::make_mut(spec))
    }

    pub fn spec(&self, name: &str) -> Option<&ColumnSpec> {
        self.specs().find(|spec| spec.name == name)
    }

    /// The columns that say which row is which.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.specs().filter(|spec| spec.is_key()).map(|spec| spec.name.as_str())
    }

    /// The figures that the table is about.
    pub fn headlines(&self) -> impl Iterator<Item = &str> {
        let is_main =
            |spec: &&ColumnSpec| spec.role == Role::Figure && spec.prominence == Prominence::Headline;
        self.specs().filter(is_main).map(|spec| spec.name.as_str())
    }

    pub fn main_figure(&self) -> Option<&str> {
        self.headlines().next()
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.rows())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.specs().map(|spec| spec.name.as_str())
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|(spec, _)| spec.name == name).map(|(_, column)| column)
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
        for (place, (spec, column)) in self.columns.iter_mut().enumerate() {
            let in_step = other.columns.get(place).filter(|(known, _)| known.name == spec.name);
            match in_step.map(|(_, more)| more).or_else(|| other.column(&spec.name)) {
                Some(more) => column.append(more),
                None => (0..other.rows()).for_each(|_| column.push(Value::Null)),
            }
        }
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let pick = |(spec, column): &(Arc<ColumnSpec>, Column)| {
            let mut picked = Column::empty(column.holds());
            rows.iter().for_each(|&row| picked.push(column.get(row)));
            (spec.clone(), picked)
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
