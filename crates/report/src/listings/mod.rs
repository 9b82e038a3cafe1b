//! Rows of a table, made readable: flat, or with one axis across the top.

mod columns;

use quintain_results::format::{self, Unit, fixed, written};
use quintain_results::{Estimate, Interval, Value};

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
        let bare = found.clone().map(|estimate| Estimate::exact(estimate.value));
        // A rank or a median of whole numbers is one of a few, and is not a little more or less than one.
        let is_counted = frame.table.spec(column).is_some_and(|spec| spec.interval == Some(Interval::Steps))
            && unit == Unit::Number
            && found.clone().all(|one| [one.value, one.low, one.high].iter().all(|end| end.fract() == 0.0));
        let decimals = self.names.decimals(column).unwrap_or_else(|| match self.margins {
            _ if is_counted => 0,
            true => unit.column_decimals(found),
            false => unit.column_decimals(found).max(unit.shared_decimals(bare)),
        });
        let read = frame.table.estimates(column);
        let entry = |estimate: Estimate| {
            let [value, low, high] =
                [estimate.value, estimate.low, estimate.high].map(|end| unit.in_column(end, decimals));
            let text = match self.margins && !estimate.is_exact() {
                true if is_counted => format!("{value}\u{a0}({low}\u{a0}to\u{a0}{high})"),
                true => unit.with_margin_to(estimate, decimals),
                false => value,
            };
            Entry { text, number: Some(estimate.value) }
        };
        frame.rows.iter().map(|&row| read(row).map_or_else(|| Entry::text("–"), entry)).collect()
    }

    /// Numbers keep all the digits that the user gave any of them.
    fn key_entries(&self, frame: &Frame, column: &str) -> Vec<Entry> {
        let values: Vec<Value> = frame.rows.iter().map(|&row| frame.table.value(column, row)).collect();
        let decimals = values.iter().filter_map(Value::number).map(format::decimals_in).max().unwrap_or(0);
        let entry = |value: &Value| {
            let text = match value.text().filter(|_| column == "side" && frame.has("character")) {
                Some(side @ ("a" | "b")) => self.names.side(usize::from(side == "b")),
                _ => self.names.value(value),
            };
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

#[cfg(test)]
mod tests {
    use quintain_results::{About, ColumnSpec, Results, Table, Type};

    use super::*;

    #[test]
    fn every_column_has_one_precision_and_a_whole_number_in_doubt_has_a_range() {
        let specs = [
            ColumnSpec::axis("cr", Type::Real),
            ColumnSpec::steps("median", Type::Int),
            ColumnSpec::mean("rounds"),
        ];
        let mut table = Table::new(specs);
        table.push_row([0.25, 1.0, 1.0, 2.0, 1.04, 1.03, 1.05].map(Value::Real));
        table.push_row([5.0, 20.0, 20.0, 20.0, 24.61, 23.7, 25.5].map(Value::Real));
        let results = Results { about: About::default(), tables: [("summary".into(), table)].into() };
        let (names, frame) = (Names::of(&results), Frame::of(&results, "summary").unwrap());
        let measures = ["median", "rounds"].map(|column| (column.to_owned(), Unit::Number));
        let rows = Lister::new(&names).flat(&frame, &["cr".into()], &measures).rows;
        let texts: Vec<_> = rows.iter().flatten().map(|entry| entry.text.replace('\u{a0}', " ")).collect();
        assert_eq!(texts, ["0.25", "1 (1 to 2)", "1.0 ± 0.1", "5.00", "20", "24.6 ± 0.9"]);
    }
}
