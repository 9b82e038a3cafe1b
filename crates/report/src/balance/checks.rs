//! The verdict on each claim and expectation, with the figures that it rests on.

use quintain_results::{Estimate, format};

use super::{MOST_BARS, Sweep, bars, some_of, whiskers};
use crate::content::Content;
use crate::figure::{Entry, Figure, Listing, Scale};
use crate::frame::Frame;
use crate::numbers::{Unit, capitalised};

/// Checks that get a figure each.
const MOST_DRAWN: usize = 6;

/// One row of `checks`, and its rows of `check_figures`.
struct Check<'a> {
    sweep: &'a Sweep<'a>,
    checks: &'a Frame<'a>,
    row: usize,
    cases: Vec<Frame<'a>>,
}

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let (rows, figures) = (sweep.table("checks")?, sweep.table("check_figures"));
    let check = |&row: &usize| {
        let own = |figures: &Frame<'_>, figure| {
            ["kind", "number"]
                .iter()
                .all(|key| figures.table.value(key, figure) == rows.table.value(key, row))
        };
        let cases = figures
            .iter()
            .flat_map(|figures| figures.filter(|figure| own(figures, figure)).groups(&["case"]));
        Check { sweep, checks: &rows, row, cases: cases.map(|case| case.frame).collect() }
    };
    let checks: Vec<Check> = rows.rows.iter().map(check).collect();
    content.findings.splice(0..0, checks.iter().map(Check::sentence));
    content.figures.extend(checks.iter().filter_map(Check::figure).take(MOST_DRAWN));
    let entries = |check: &Check| {
        let held =
            format!("{} of {}", format::count(check.count("held")), format::count(check.count("cases")));
        [check.name(), check.text("that"), check.text("verdict"), held].map(Entry::text).into()
    };
    let header = ["Check", "Condition", "Verdict", "Cases in which it holds"].map(String::from).into();
    content.tables.push((
        "Checks".into(),
        Listing { header, rows: checks.iter().map(entries).collect(), ..Listing::default() },
    ));
    Some(())
}

impl Check<'_> {
    fn text(&self, column: &str) -> String {
        self.checks.text(column, self.row)
    }

    fn count(&self, column: &str) -> u64 {
        self.checks.number(column, self.row).unwrap_or(0.0) as u64
    }

    fn name(&self) -> String {
        format!(
            "{} {}",
            if self.text("kind") == "claim" { "Claim" } else { "Expectation" },
            self.text("number")
        )
    }

    /// A figure that is worked out has no unit that could be known.
    fn unit(&self, case: &Frame, row: usize) -> Unit {
        self.sweep.names.unit(&case.text("column", row))
    }

    fn sentence(&self) -> String {
        let (verdict, is_claim) = (self.text("verdict"), self.text("kind") == "claim");
        let opening = match (verdict.as_str(), is_claim) {
            ("holds", true) => "Claim holds",
            ("holds", false) => "Expectation met",
            ("refuted", true) => "Claim refuted",
            ("refuted", false) => "Expectation failed",
            ("too close to call", true) => "Claim too close to call",
            ("too close to call", false) => "Expectation too close to call",
            (_, true) => "Claim not measured",
            (_, false) => "Expectation not checked",
        };
        let words = [self.text("says"), self.text("that")]
            .into_iter()
            .find(|words| !words.is_empty())
            .unwrap_or_default();
        let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
        let (cases, held) = (self.count("cases"), self.count("held"));
        let telling = self.cases.iter().filter(|case| case.text("verdict", case.rows[0]) == verdict);
        // Where it holds, the closest call says most; where it does not, the widest miss.
        let distance = |case: &&Frame| {
            let row = case.rows[0];
            let other =
                case.number("bound", row).or(case.rows.get(1).and_then(|&next| case.number("value", next)));
            let gap =
                case.number("value", row).zip(other).map_or(0.0, |(value, other)| (value - other).abs());
            if verdict == "refuted" { -gap } else { gap }
        };
        let measured =
            telling.min_by(|one, other| distance(one).total_cmp(&distance(other))).and_then(|case| {
                let figures = self.figures(case)?;
                let name = case.text("case", case.rows[0]);
                Some(match (cases, held) {
                    (1, _) => format!(" Measured: {figures}."),
                    _ if held == cases => {
                        format!(" It holds in all {} cases; with {name}, {figures}.", format::count(cases))
                    }
                    _ => format!(
                        " It holds in {} of {} cases; with {name}, {figures}.",
                        format::count(held),
                        format::count(cases)
                    ),
                })
            });
        format!("{opening}: “{words}”{stop}{}", measured.unwrap_or_default())
    }

    /// `ratio is 2.45 ± 0.01, fighter is 5.53 and wizard is 2.26`.
    fn figures(&self, case: &Frame) -> Option<String> {
        let told = |(row, value): (usize, Estimate)| {
            format!("{} is {}", case.text("figure", row), self.unit(case, row).with_margin(value))
        };
        let figures: Vec<String> = case.estimates("value").into_iter().map(told).collect();
        (!figures.is_empty()).then(|| some_of(figures, 6))
    }

    /// Over several cases, the first thing compared. Of one case, the figures read from its first column.
    fn figure(&self) -> Option<Figure> {
        let first = self.cases.first()?;
        let mut drawn: Vec<(String, usize, &Frame)> = Vec::new();
        if self.cases.len() > 1 {
            drawn.extend(self.cases.iter().map(|case| (case.text("case", case.rows[0]), case.rows[0], case)));
        } else {
            let column =
                first.rows.iter().map(|&row| first.text("column", row)).find(|column| !column.is_empty())?;
            let alike = first.keep("column", &[column.into()]).rows;
            drawn.extend(alike.into_iter().map(|row| (first.text("figure", row), row, first)));
        }
        let (top, count) = (drawn.first()?.1, drawn.len());
        if count > MOST_BARS {
            drawn.sort_by_key(|(_, row, case)| {
                ["refuted", "too close to call"].map(|bad| case.text("verdict", *row) != bad)
            });
            drawn.truncate(MOST_BARS);
        }
        let unit = self.unit(first, top);
        let bar = |(name, row, case): (String, usize, &Frame)| {
            let (value, verdict) = (case.estimate("value", row)?, case.text("verdict", row));
            Some((
                name,
                value,
                (self.cases.len() > 1 && verdict != "holds")
                    .then(|| format!("{} ({verdict})", unit.show(value.value))),
            ))
        };
        let named: Vec<_> = drawn.into_iter().filter_map(bar).collect();
        let label = match first.text("column", top) {
            column if column.is_empty() => first.text("figure", top),
            column => self.sweep.names.column(&column),
        };
        let cut = if count > MOST_BARS {
            format!(" Shows {MOST_BARS} of {} cases.", format::count(self.count("cases")))
        } else {
            String::new()
        };
        let subtitle = format!(
            "{}: {}.{}{cut}",
            capitalised(&self.text("verdict")),
            self.text("that"),
            whiskers(first, "value")
        );
        let title = Some(self.text("says")).filter(|says| !says.is_empty()).unwrap_or_else(|| self.name());
        let scale = Scale { guide: first.number("bound", top), ..Scale::new(label, unit) };
        (!named.is_empty()).then(|| Figure {
            subtitle,
            ..Figure::new(self.name(), title, bars(scale, vec![(String::new(), named)]))
        })
    }
}
