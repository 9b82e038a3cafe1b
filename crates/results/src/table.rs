//! Columns of one length, by name.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Column, ColumnSpec, Estimate, Prominence, Role, Type, Value};

/// Tables by file stem.
pub type Tables = BTreeMap<String, Table>;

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

    /// Reads a column row by row. Where an end of the interval is null or missing, it is the value.
    pub fn estimates(&self, name: &str) -> impl Fn(usize) -> Option<Estimate> + use<'_> {
        let (values, bounds) = (self.column(name), self.bounds(name));
        move |row| {
            let value = values?.get(row).number()?;
            let [low, high] =
                bounds.map(|ends| ends.and_then(|ends| ends.get(row).number()).unwrap_or(value));
            Some(Estimate { value, low, high })
        }
    }

    /// The columns that hold the low and the high ends of a column's interval.
    pub fn bounds(&self, name: &str) -> [Option<&Column>; 2] {
        [Role::Low, Role::High].map(|role| {
            let mut ends = self.columns.iter().filter(|(spec, _)| spec.role == role);
            ends.find(|(spec, _)| spec.of.as_deref() == Some(name)).map(|(_, column)| column)
        })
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
