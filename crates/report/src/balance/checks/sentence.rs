//! A check's verdict in a sentence, with the case that tells most.

use quintain_results::format::Unit;
use quintain_results::{Estimate, format};

use super::Check;
use crate::balance::some_of;
use crate::frame::Frame;

impl Check<'_> {
    pub(super) fn sentence(&self) -> String {
        let opening = match (self.text("verdict").as_str(), self.is_claim()) {
            ("holds", true) => "Claim holds",
            ("holds", false) => "Expectation met",
            ("refuted", true) => "Claim refuted",
            ("refuted", false) => "Expectation failed",
            ("too close to call", true) => "Claim too close to call",
            ("too close to call", false) => "Expectation too close to call",
            (_, true) => "Claim not measured",
            (_, false) => "Expectation not checked",
        };
        let words =
            Some(self.text("says")).filter(|says| !says.is_empty()).unwrap_or_else(|| self.text("that"));
        let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
        format!("{opening}: “{words}”{stop}{}", self.evidence().unwrap_or_default())
    }

    fn evidence(&self) -> Option<String> {
        let case = self.most_telling()?;
        let told = |(row, value): (usize, Estimate)| {
            let (label, unit) = self.label(case, row)?;
            Some(format!(
                "{label} is {}{}",
                unit.with_margin(value),
                if unit == Unit::Points { " points" } else { "" }
            ))
        };
        let figures: Vec<String> = case.estimates("value").into_iter().filter_map(told).collect();
        let figures = (!figures.is_empty()).then(|| some_of(figures, 6))?;
        let share = match (self.count("held"), self.count("cases")) {
            (_, 1) => return Some(format!(" Measured: {figures}.")),
            (2, 2) => "both".into(),
            (0, 2) => "neither of the two".into(),
            (0, cases) => format!("none of {}", format::count(cases)),
            (held, cases) if held == cases => format!("all {}", format::count(cases)),
            (held, cases) => format!("{} of {}", format::count(held), format::count(cases)),
        };
        let table = Self::settings(case);
        let name =
            self.sweep.names.case(&Vec::from_iter(table.names()), &Frame { table: &table, rows: vec![0] }, 0);
        let which = if self.text("verdict") == "refuted" { "worst" } else { "closest" };
        let surely = if self.count("too_close") > 0 { "clearly " } else { "" };
        Some(format!(" It {surely}holds in {share} cases; in the {which} ({name}), {figures}."))
    }

    /// Where it holds, the closest call; where it does not, the widest miss.
    fn most_telling(&self) -> Option<&Frame<'_>> {
        let verdict = self.text("verdict");
        let distance = |case: &&Frame| {
            let row = case.rows[0];
            let next = || case.number("value", *case.rows.get(1)?);
            let ends = case.number("value", row).zip(case.number("bound", row).or_else(next));
            let gap = ends.map_or(0.0, |(value, other)| (value - other).abs());
            if verdict == "refuted" { -gap } else { gap }
        };
        let alike = self.cases.iter().filter(|case| case.text("verdict", case.rows[0]) == verdict);
        alike.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }
}
