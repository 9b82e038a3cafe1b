//! The verdict on each claim and expectation, with the figures that it rests on.

mod figure;
mod sentence;

use quintain_results::{Column, Table, format};

use super::Sweep;
use crate::content::Content;
use crate::figure::{Entry, Listing};
use crate::frame::Frame;
use crate::numbers::Unit;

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

    /// A case's name, which is stored as `level = 5, weapon = 2d8`, as a table of one row.
    fn settings(case: &Frame) -> Table {
        let mut settings: Vec<[String; 2]> = Vec::new();
        for part in case.text("case", case.rows[0]).split(", ") {
            match (part.split_once(" = "), settings.last_mut()) {
                (Some((column, value)), _) => settings.push([column.into(), value.into()]),
                (None, Some([_, value])) => *value += &format!(", {part}"),
                (None, None) => {}
            }
        }
        let column = |[name, value]: [String; 2]| match (value.parse(), value.parse()) {
            (Ok(truth), _) => (name, Column::Bool(vec![Some(truth)])),
            (_, Ok(number)) if f64::is_finite(number) => (name, Column::Real(vec![Some(number)])),
            _ => (name, Column::Text(vec![Some(value.into())])),
        };
        Table { columns: settings.into_iter().map(column).collect() }
    }

    /// What to call a row's figure, and its unit. `None` if it is a step in the working that tells nothing.
    fn label(&self, case: &Frame, row: usize) -> Option<(String, Unit)> {
        let (names, written) = (&self.sweep.names, case.text("figure", row));
        let read = |name: &str| {
            let row = case.rows.iter().find(|&&row| case.text("figure", row) == name)?;
            let column = Some(case.text("column", *row)).filter(|column| !column.is_empty())?;
            Some((format!("“{}”", names.in_sentence(name)), names.unit(&column)))
        };
        let pair = |text: &str, sign: &str| {
            text.split_once(sign).and_then(|(one, other)| read(one).zip(read(other)))
        };
        let step = |unit: Unit| if unit == Unit::Number { unit } else { Unit::Points };
        let size = written.strip_prefix("abs(").and_then(|inner| inner.strip_suffix(')'));
        if let Some(((one, _), (other, _))) = pair(&written, " / ") {
            Some((format!("the ratio of {one} to {other}"), Unit::Number))
        } else if let Some(((one, unit), (other, _))) = pair(&written, " - ") {
            Some((format!("{one} less {other}"), step(unit)))
        } else if let Some(((one, unit), (other, _))) = size.and_then(|inner| pair(inner, " - ")) {
            Some((format!("the gap between {one} and {other}"), step(unit)))
        } else {
            let words = written.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
            let is_telling = case.number("bound", row).is_some() && words.filter_map(read).count() > 1;
            read(&written)
                .or(is_telling.then(|| (names.chosen(&written).unwrap_or(written.clone()), Unit::Number)))
        }
    }
}
