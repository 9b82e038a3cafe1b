//! Some of a table's rows, filtered and grouped without copying them.

use std::collections::HashMap;

use quintain_results::{Column, Estimate, Kind, Results, Table, Value};

#[derive(Clone)]
pub(crate) struct Frame<'a> {
    pub table: &'a Table,
    pub rows: Vec<usize>,
}

/// The rows that agree in some columns.
pub(crate) struct Group<'a> {
    pub key: Vec<Value>,
    pub frame: Frame<'a>,
}

impl<'a> Frame<'a> {
    /// `None` if the table is missing or empty.
    pub(crate) fn of(results: &'a Results, table: &str) -> Option<Self> {
        let table = results.tables.get(table).filter(|table| table.rows() > 0)?;
        Some(Self { table, rows: (0..table.rows()).collect() })
    }

    pub(crate) fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        Self { table: self.table, rows: self.rows.iter().copied().filter(|&row| keep(row)).collect() }
    }

    /// The rows whose `column` holds one of `values`.
    pub(crate) fn keep(&self, column: &str, values: &[Value]) -> Self {
        let column = self.table.column(column);
        self.filter(|row| column.is_some_and(|column| values.contains(&column.get(row))))
    }

    /// Of a summary, one row for each cell: a timeline's last step stands for the rest.
    pub(crate) fn cells(&self, results: &Results) -> Self {
        if results.about.kind != Kind::Timeline {
            return self.clone();
        }
        let step = |row: usize| self.number("step", row);
        self.filter(|row| row + 1 == self.table.rows() || step(row + 1) <= step(row))
    }

    /// Of a summary, whether it is first of all about who wins, which a study of so many rounds is not.
    pub(crate) fn is_contest(&self) -> bool {
        self.table.main_figure() == Some("win_a")
    }

    /// The table `encounters`, if the study is a series of several.
    pub(crate) fn series(results: &'a Results) -> Option<Self> {
        Self::of(results, "encounters").filter(|table| table.varies(&table.own("encounter")))
    }

    /// In `encounters`, the name of a column of Quintain's, which gives way to any of the user's.
    pub(crate) fn own(&self, column: &str) -> String {
        Some(format!("encounter.{column}")).filter(|moved| self.has(moved)).unwrap_or_else(|| column.into())
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.table.column(column).is_some()
    }

    /// A record's name stands for the column of its mean.
    pub(crate) fn column_for(&self, name: &str) -> Option<String> {
        [name.to_owned(), format!("{name}_mean")].into_iter().find(|column| self.has(column))
    }

    pub(crate) fn is_numeric(&self, column: &str) -> bool {
        self.table.column(column).is_some_and(Column::is_numeric)
    }

    pub(crate) fn number(&self, column: &str, row: usize) -> Option<f64> {
        self.table.number(column, row)
    }

    pub(crate) fn text(&self, column: &str, row: usize) -> String {
        self.table.value(column, row).to_string()
    }

    pub(crate) fn estimate(&self, column: &str, row: usize) -> Option<Estimate> {
        self.table.estimates(column)(row)
    }

    /// Each row in which `column` is defined, with its value.
    pub(crate) fn estimates(&self, column: &str) -> Vec<(usize, Estimate)> {
        let read = self.table.estimates(column);
        let defined = |&row: &usize| Some((row, read(row).filter(|estimate| estimate.value.is_finite())?));
        self.rows.iter().filter_map(defined).collect()
    }

    /// The rows with the lowest and the highest value.
    pub(crate) fn extremes(&self, column: &str) -> Option<[(usize, Estimate); 2]> {
        let estimates = self.estimates(column);
        let lowest = estimates.iter().min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let highest = estimates.iter().min_by(|a, b| b.1.value.total_cmp(&a.1.value))?;
        Some([*lowest, *highest])
    }

    /// A column's distinct values: numbers rising, and names in the order written.
    pub(crate) fn levels(&self, column: &str) -> Vec<Value> {
        let mut levels: Vec<Value> = self.groups(&[column]).into_iter().flat_map(|group| group.key).collect();
        if self.is_numeric(column) {
            levels.retain(|level| level.number().is_some());
            levels.sort_by(|a, b| a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)));
        }
        levels
    }

    pub(crate) fn varies(&self, column: &str) -> bool {
        let column = self.table.column(column);
        column.is_some_and(|column| self.rows.iter().any(|&row| column.get(row) != column.get(self.rows[0])))
    }

    /// In order of first appearance. With no columns, all the rows are one group.
    pub(crate) fn groups<S: AsRef<str>>(&self, by: &[S]) -> Vec<Group<'a>> {
        let columns: Vec<_> = by.iter().filter_map(|name| self.table.column(name.as_ref())).collect();
        let mut places: HashMap<Vec<Value>, usize> = HashMap::new();
        let mut groups: Vec<Group> = Vec::new();
        let mut place = 0;
        for &row in &self.rows {
            let same =
                |group: &Group| columns.iter().zip(&group.key).all(|(column, key)| column.get(row) == *key);
            if !groups.get(place).is_some_and(same) {
                let key = columns.iter().map(|column| column.get(row)).collect();
                place = *places.entry(key).or_insert_with_key(|key| {
                    groups.push(Group {
                        key: key.clone(),
                        frame: Frame { table: self.table, rows: Vec::new() },
                    });
                    groups.len() - 1
                });
            }
            groups[place].frame.rows.push(row);
        }
        groups
    }
}

/// The sweep's axes, slowest first.
pub(crate) fn axes(results: &Results) -> Vec<String> {
    results.about.axes.iter().map(|axis| axis.name.clone()).collect()
}

/// At most `most` of the items, evenly spread, with the first and the last among them.
pub(crate) fn thinned<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most.max(1) {
        return items.to_vec();
    }
    let (gaps, wanted) = (items.len() - 1, most.max(2) - 1);
    // Equal strides look deliberate, and are worth a few items.
    let even = (wanted.div_ceil(2).max(2)..=wanted).rev().find(|count| gaps % count == 0).unwrap_or(wanted);
    (0..=even).map(|place| items[(place * gaps + even / 2) / even].clone()).collect()
}
