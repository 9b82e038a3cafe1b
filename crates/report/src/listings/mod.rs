//! Rows of a table, made readable: flat, or with one axis across the top.

mod columns;

use quintain_results::format::{self, Unit, fixed, written};
use quintain_results::{Estimate, Value};

use crate::figure::{Entry, Listing};
use crate::frame::{Frame, thinned};
use crate::names::Names;
pub(crate) use columns::telling;

/// More rows than anyone reads. The Parquet files have them all.
pub(crate) const MAX_LISTED: usize = 200;
const MAX_ACROSS: usize = 16;

pub(crate) struct Lister<'a> {
    pub names: &'a Names<'a>,
    /// Whether a sampled figure is followed by its ±.
    pub margins: bool,
    pub most_rows: usize,
    pub most_across: usize,
}

impl<'a> Lister<'a> {
    pub(crate) fn new(names: &'a Names<'a>) -> Self {
        Self { names, margins: true, most_rows: MAX_LISTED, most_across: MAX_ACROSS }
    }

    /// A row for each of the frame's: `keys` as written, then `measures`.
    pub(crate) fn flat(&self, frame: &Frame, keys: &[String], measures: &[(String, Unit)]) -> Listing {
        let shown =
            Frame { table: frame.table, rows: frame.rows.iter().copied().take(self.most_rows).collect() };
        let of_keys = keys.iter().map(|key| self.key_entries(&shown, key));
        let of_measures = measures.iter().map(|(column, unit)| self.entries(&shown, column, *unit));
        let columns: Vec<_> = of_keys.chain(of_measures).collect();
        let named = keys.iter().chain(measures.iter().map(|measure| &measure.0));
        Listing {
            header: named.map(|name| self.names.column_of(frame.table, name)).collect(),
            rows: (0..shown.rows.len())
                .map(|row| columns.iter().map(|column| column[row].clone()).collect())
                .collect(),
            note: self.cut_note(frame.rows.len()),
            keys: keys.len(),
        }
    }

    /// A row for each group of `down`, and a column for each group of `across`.
    pub(crate) fn crossed(
        &self,
        frame: &Frame,
        down: &[String],
        across: &[String],
        measure: &(String, Unit),
    ) -> Listing {
        let (names, groups) = (self.names, frame.groups(down));
        let heads: Vec<_> = frame.groups(across).into_iter().map(|group| group.key).collect();
        let (all_heads, heads) = (heads.len(), thinned(&heads, self.most_across));
        let head = |row: usize| {
            let key: Vec<_> = across.iter().map(|column| frame.table.value(column, row)).collect();
            heads.iter().position(|head| *head == key)
        };
        let listed = groups.iter().take(self.most_rows).enumerate();
        let places: Vec<_> = listed
            .flat_map(|(line, group)| {
                group.frame.rows.iter().filter_map(move |&row| Some((row, line, head(row)?)))
            })
            .collect();
        let firsts =
            Frame { table: frame.table, rows: groups.iter().map(|group| group.frame.rows[0]).collect() };
        let mut listing = self.flat(&firsts, down, &[]);
        listing.rows.iter_mut().for_each(|row| row.extend(heads.iter().map(|_| Entry::text("–"))));
        let shown = Frame { table: frame.table, rows: places.iter().map(|place| place.0).collect() };
        for (&(_, line, column), entry) in places.iter().zip(self.entries(&shown, &measure.0, measure.1)) {
            listing.rows[line][down.len() + column] = entry;
        }
        listing.header.extend(heads.iter().map(|key| match &key[..] {
            [Value::Int(_) | Value::Real(_) | Value::Bool(_)] => {
                format!("{} {}", names.columns(across), names.values(key))
            }
            _ => names.values(key),
        }));
        if heads.len() < all_heads {
            listing.note = format!("Shows {} of {all_heads} columns. {}", heads.len(), listing.note);
        }
        listing
    }

    /// A column's entries, with the same decimals throughout so that they line up.
    pub(crate) fn entries(&self, frame: &Frame, column: &str, unit: Unit) -> Vec<Entry> {
        if !frame.is_numeric(column) {
            return self.key_entries(frame, column);
        }
        let found = frame.estimates(column).into_iter().map(|(_, estimate)| estimate);
        let decimals = self.names.decimals(column).unwrap_or_else(|| unit.column_decimals(found));
        let read = frame.table.estimates(column);
        let entry = |estimate: Estimate| {
            let shown = if self.margins { estimate } else { Estimate::exact(estimate.value) };
            Entry { text: unit.with_margin_to(shown, decimals), number: Some(estimate.value) }
        };
        frame.rows.iter().map(|&row| read(row).map_or_else(|| Entry::text("–"), entry)).collect()
    }

    /// Numbers keep all the digits that the user gave any of them.
    fn key_entries(&self, frame: &Frame, column: &str) -> Vec<Entry> {
        let values: Vec<Value> = frame.rows.iter().map(|&row| frame.table.value(column, row)).collect();
        let decimals = values.iter().filter_map(Value::number).map(format::decimals_in).max().unwrap_or(0);
        let entry = |value: &Value| {
            let text = self.names.value(value);
            let unlabelled = value.number().filter(|&number| text == written(number));
            Entry { text: unlabelled.map_or(text, |number| fixed(number, decimals)), number: value.number() }
        };
        values.iter().map(entry).collect()
    }

    fn cut_note(&self, rows: usize) -> String {
        let [most, all] = [self.most_rows, rows].map(|rows| format::count(rows as u64));
        if rows > self.most_rows {
            format!("Lists {most} of {all} rows; the Parquet files have them all.")
        } else {
            String::new()
        }
    }
}
