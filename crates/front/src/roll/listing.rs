//! The odds for reading: a line on each expression, and a table short enough to take in.

use quintain_lang::Diagnostic;
use quintain_results::format::{count, number, percent_to, significant};
use serde::Serialize;

use super::rows::{self, Chances};
use super::{Answer, View, check_views};

#[derive(Debug, Serialize)]
pub struct Listing {
    pub views: Vec<View>,
    pub rows: Vec<Row>,
    /// Whether every result is a number.
    pub in_order: bool,
    /// Whether every expression is true or false.
    pub all_tests: bool,
    /// Whether any result has no row of its own.
    pub shortened: bool,
}

#[derive(Debug, Serialize)]
pub struct Row {
    /// A result, or a range of them.
    pub label: String,
    /// For each expression, one for each view.
    pub chances: Vec<Vec<Chance>>,
}

#[derive(Debug, Serialize)]
pub struct Chance {
    pub p: f64,
    /// As a percentage, with its margin if it was sampled.
    pub text: String,
}

/// If no views are `asked` for, it has those that suit the answers. With `all`, no results share a row.
pub fn listing(answers: &[Answer], asked: &[View], all: bool) -> Result<Listing, Diagnostic> {
    check_views(answers, asked)?;
    let in_order = answers.iter().all(|answer| answer.odds.mean().is_some());
    let all_tests = answers.iter().all(|answer| answer.is_test);
    let views = match asked {
        [] if in_order && !all_tests && answers.len() <= 2 => &[View::Exactly, View::AtLeast, View::AtMost],
        [] => &[View::Exactly][..],
        _ => asked,
    };
    let rolls: Vec<Chances> = answers.iter().map(|answer| Chances::of(&answer.odds)).collect();
    let (rows, shortened) = rows::choose(&rolls, all);
    let fill = |row: &rows::Row| {
        let chances = answers.iter().zip(&rolls).map(|(answer, roll)| {
            let each = views.iter().map(|&view| roll.of_row(row, view));
            each.map(|p| Chance { p, text: answer.with_margin(p) }).collect()
        });
        let truth = if row.label == "1" { "true" } else { "false" };
        Row { label: if all_tests { truth.into() } else { row.label.clone() }, chances: chances.collect() }
    };
    Ok(Listing { views: views.into(), rows: rows.iter().map(fill).collect(), in_order, all_tests, shortened })
}

impl Answer {
    /// Its mean and spread, or how often it is true, and how that was found.
    pub fn headline(&self) -> String {
        let odds = &self.odds;
        let method =
            odds.rolls.map_or("exact".to_owned(), |rolls| format!("sampled from {} rolls", count(rolls)));
        let (Some(mean), Some(sd)) = (odds.mean(), odds.sd()) else { return method };
        if self.is_test {
            let chance = if odds.outcomes.len() > 1 { mean.min(1.0 - 1e-12) } else { mean };
            return format!("true {} of the time ({method})", self.with_margin(chance));
        }
        let margin = self
            .mean_interval()
            .map_or(String::new(), |(low, high)| format!(" ±{}", significant((high - low) / 2.0, 2)));
        format!("mean {}{margin}, sd {} ({method})", significant(mean, 6), number(sd))
    }

    fn with_margin(&self, chance: f64) -> String {
        let margin = self.interval(chance).map(|(low, high)| (high - chance).max(chance - low));
        percent_to(chance, 2) + &margin.map_or(String::new(), |margin| format!(" ±{}", percent_to(margin, 2)))
    }
}
