//! A named figure of a check: one number picked from any table of the study.

use std::collections::HashMap;

use quintain_lang::Diagnostic;
use quintain_results::{Estimate, Table, Tables, Value};

use super::filter::Filter;
use super::formula::Known;
use super::{Context, column_of};
use crate::input::text::{is_identifier, quoted, unknown};
use crate::input::toml::Field;
use crate::statistics::noise;

const KEYS: [&str; 4] = ["column", "table", "where", "take"];
const TAKES: [&str; 4] = ["max", "min", "mean", "sum"];

pub(super) struct Figure {
    pub name: String,
    pub column: String,
    pub table: String,
    filter: Filter,
    take: Option<String>,
}

/// A figure for each combination of values in some columns of its table.
pub(super) struct Picked {
    pub by: Vec<String>,
    pub figures: HashMap<Vec<Value>, Known>,
}

impl Figure {
    pub(super) fn read(
        Field { name, at, node }: &Field,
        usual_table: &str,
        context: &Context,
    ) -> Result<Self, Diagnostic> {
        let example =
            "write it as wizard = { column = \"rounds_mean\", where = { \"fight.b\" = \"wizard\" } }";
        if !is_identifier(name) {
            let fault = Diagnostic::error(format!("no formula could read a figure called {}", quoted(name)));
            return Err(fault.at(at).help("name it with letters, digits and `_`, starting with a letter"));
        }
        if !node.is_table() {
            return Err(node.expected("where to find this figure").help(example));
        }
        node.only_keys(&KEYS)?;
        let (table, columns) = context.table(node.get("table"), usual_table)?;
        let column = node
            .get("column")
            .ok_or_else(|| Diagnostic::error("this figure has no `column`").at(at).help(example))?;
        if let Some(take) = node.get("take").filter(|take| !TAKES.contains(&&*take.label())) {
            return Err(unknown("way to `take` rows", &take.label(), &take.at, TAKES));
        }
        Ok(Self {
            name: name.clone(),
            column: column_of(columns, column)?,
            filter: Filter::read(node.get("where"), columns, context)?,
            take: node.get("take").map(|take| take.label().into()),
            table,
        })
    }

    pub(super) fn is_sum(&self) -> bool {
        self.take.as_deref() == Some("sum")
    }

    /// The error is what keeps it from being measured.
    pub(super) fn pick(
        &self,
        tables: &Tables,
        each: &[String],
        chances: Option<usize>,
    ) -> Result<Picked, String> {
        let name = &self.name;
        let whole =
            tables.get(&self.table).ok_or(format!("this run has no table `{}` to read", self.table))?;
        let table = whole.select(&self.filter.rows(whole));
        if table.rows() == 0 {
            return Err(format!("the `where` of the figure `{name}` picks no row"));
        }
        let by: Vec<String> = each.iter().filter(|column| table.column(column).is_some()).cloned().collect();
        let mut figures = HashMap::new();
        for (key, rows) in table.groups(&by) {
            let figure = match (&self.take, &rows[..]) {
                (None, &[row]) => Known::reader(&table, &self.column, chances)(row),
                (Some(take), _) => {
                    self.taken(take, &table, &rows, chances).map_or(Known::Undefined, Known::Number)
                }
                (None, _) => {
                    return Err(format!(
                        "the figure `{name}` picks {} rows: narrow its `where`, or give it a `take`",
                        rows.len()
                    ));
                }
            };
            figures.insert(key, figure);
        }
        Ok(Picked { by, figures })
    }

    fn taken(&self, take: &str, table: &Table, rows: &[usize], chances: Option<usize>) -> Option<Estimate> {
        // The best of many is partly the luckiest, so each of them gets more room.
        let of_many = Some(chances.unwrap_or(1) * rows.len());
        let (chances, join): (_, fn(f64, f64) -> f64) = match take {
            "max" => (of_many, f64::max),
            "min" => (of_many, f64::min),
            _ => (chances, |one, other| one + other),
        };
        let found: Vec<Estimate> =
            rows.iter().copied().filter_map(noise::reader(table, &self.column, chances)).collect();
        let weight = if take == "mean" { found.len() as f64 } else { 1.0 };
        let Estimate { value, low, high } = found.into_iter().reduce(|one, other| Estimate {
            value: join(one.value, other.value),
            low: join(one.low, other.low),
            high: join(one.high, other.high),
        })?;
        Some(Estimate { value: value / weight, low: low / weight, high: high / weight })
    }
}
