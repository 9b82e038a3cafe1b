//! Typed columns with nulls.

use std::sync::Arc;

/// One entry of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(Arc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Bool(Vec<Option<bool>>),
    Int(Vec<Option<i64>>),
    Real(Vec<Option<f64>>),
    Text(Vec<Option<Arc<str>>>),
}

/// Named columns of one length.
#[derive(Clone, Debug, Default, PartialEq)]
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
}

impl Column {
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
}

impl Table {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.rows())
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|(known, _)| known == name).map(|(_, column)| column)
    }
}
