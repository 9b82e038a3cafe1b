//! The verdict on each claim and expectation, with the figures that it rests on.

mod figure;
mod sentence;

use quintain_results::format::Unit;
use quintain_results::{ColumnSpec, Table, Value, format};

use super::Sweep;
use crate::content::Content;
use crate::figure::{Entry, Listing};
use crate::frame::Frame;

/// Checks that get a figure each.
const MOST_DRAWN: usize = 6;

/// One row of `checks`, and its rows of `check_figures`.
struct Check<'a> {
    sweep: &'a Sweep<'a>,
    checks: &'a Frame<'a>,
    row: usize,
    cases: Vec<Frame<'a>>,
}

pub(super) fn add_to<'a>(content: &mut Content, sweep: &Sweep<'a>) -> Option<()> {
    let (rows, figures) = (sweep.table("checks")?, sweep.table("check_figures"));
    let check = |&row: &usize| {
        let own = figures.iter().map(|figures| {
            let keep = |frame: &Frame<'a>, key: &str| frame.keep(key, &[rows.table.value(key, row)]);
            keep(&keep(figures, "kind"), "number")
        });
        let cases = own.flat_map(|own| own.groups(&["case"])).map(|case| case.frame).collect();
        Check { sweep, checks: &rows, row, cases }
    };
    let checks: Vec<Check> = rows.rows.iter().map(check).collect();
    content.findings.splice(0..0, checks.iter().map(Check::sentence));
    content.figures.extend(checks.iter().filter_map(Check::figure).take(MOST_DRAWN));
    let entries = |check: &Check| {
        let held = ["held", "cases"].map(|column| format::count(check.count(column))).join(" of ");
        [check.name(), check.text("that"), check.text("verdict"), held].map(Entry::text).into()
    };
    let header = ["Check", "Condition", "Verdict", "Cases in which it holds"].map(String::from).into();
    let listing = Listing { header, rows: checks.iter().map(entries).collect(), ..Listing::default() };
    content.tables.push(("Checks".into(), listing));
    Some(())
}

impl Check<'_> {
    fn text(&self, column: &str) -> String {
        self.checks.text(column, self.row)
    }

    fn count(&self, column: &str) -> u64 {
        self.checks.number(column, self.row).unwrap_or(0.0) as u64
    }

    fn is_claim(&self) -> bool {
        self.text("kind") == "claim"
    }

    fn name(&self) -> String {
        format!("{} {}", if self.is_claim() { "Claim" } else { "Expectation" }, self.text("number"))
    }

    /// What tells a case from the others, as a table of one row.
    fn settings(case: &Frame) -> Table {
        let own = case.table.columns.iter().filter(|(spec, _)| !spec.is_bound());
        let settings = own.filter_map(|(spec, column)| {
            let value = Some(column.get(case.rows[0])).filter(|value| *value != Value::Null)?;
            Some((ColumnSpec::key(spec.of.as_ref()?, spec.holds), value))
        });
        let (specs, values): (Vec<_>, Vec<_>) = settings.unzip();
        let mut table = Table::new(specs);
        table.push_row(values);
        table
    }

    /// What to call a row's figure, and its unit. `None` if it is a step in the working that tells nothing.
    fn label(&self, case: &Frame, row: usize) -> Option<(String, Unit)> {
        let (names, written) = (&self.sweep.names, case.text("figure", row));
        let quoted = |column: &str| format!("“{}”", names.in_sentence(&case.text(column, row)));
        let unit_of = |figure: &str| {
            let read = case.rows.iter().find(|&&other| case.text("figure", other) == case.text(figure, row));
            read.map_or(Unit::Number, |&read| names.unit(&case.text("column", read)))
        };
        let [first, second] = ["first", "second"].map(quoted);
        Some(match case.text("form", row).as_str() {
            "read" => (quoted("figure"), unit_of("figure")),
            "ratio" => (format!("the ratio of {first} to {second}"), Unit::Number),
            "difference" => (format!("{first} less {second}"), unit_of("first").of_difference()),
            "gap" => (format!("the gap between {first} and {second}"), unit_of("first").of_difference()),
            "formula" => (names.chosen(&written).unwrap_or(written), Unit::Number),
            _ => return None,
        })
    }
}
