//! All that a report says, before it is set as a sheet, Markdown or HTML.

use quintain_results::{Kind, Results, Role, format};

use crate::figure::{Figure, Listing};
use crate::frame::Frame;

/// The rest of a finding after these words is for copying into a scenario.
pub(crate) const AS_A_FORMULA: &str = "As a formula: ";

#[derive(Debug, Default)]
pub(crate) struct Content {
    /// Up to four, set large on the sheet: a caption and its number.
    pub key_numbers: Vec<(String, String)>,
    /// Plain sentences, the most telling first.
    pub findings: Vec<String>,
    /// The most telling first: the sheet takes as many as fit.
    pub figures: Vec<Figure>,
    /// Each under its heading.
    pub tables: Vec<(String, Listing)>,
}

/// What opens and closes a report.
pub(crate) struct Heading {
    pub title: String,
    pub question: String,
    /// How the numbers were got, so that they can be got again.
    pub footnote: String,
}

impl Heading {
    pub(crate) fn of(results: &Results) -> Self {
        let about = &results.about;
        let title = [&about.title, &about.name].into_iter().find(|text| !text.trim().is_empty());
        let mut footnote =
            Frame::of(results, "summary").map_or_else(Vec::new, |summary| method(results, &summary));
        let mut overrides = about.overrides.clone();
        // The count and the seed are told already, and the report's look changes no number.
        overrides.retain(|set| !["fights=", "seed=", "report."].iter().any(|key| set.starts_with(key)));
        if !overrides.is_empty() {
            footnote.push(format!("Run with {}.", overrides.join(", ")));
        }
        footnote.push(format!("Made with Quintain {}", about.version).trim_end().to_owned() + ".");
        Self {
            title: title.map_or("Untitled study", String::as_str).into(),
            question: about.question.clone(),
            footnote: footnote.join(" "),
        }
    }
}

fn method(results: &Results, summary: &Frame) -> Vec<String> {
    let cells = summary.cells(results);
    let is_exact = |row: usize| summary.text("method", row) == "exact";
    let (exact, sampled) = (cells.filter(is_exact).rows.len(), cells.filter(|row| !is_exact(row)));
    if sampled.rows.is_empty() {
        let but =
            if Frame::of(results, "tactics").is_some() { ", but for those that compare tactics" } else { "" };
        return vec![format!("Every figure is exact, with no sampling error{but}.")];
    }
    let noun = if results.about.kind == Kind::Worth { "variant" } else { "cell" };
    let mut sentences = Vec::new();
    let trials = summary.table.specs().filter(|spec| spec.role == Role::Trials).last();
    if let Some(column) = trials.map(|spec| spec.name.as_str()) {
        let counts =
            || sampled.rows.iter().filter_map(|&row| summary.number(column, row)).map(|count| count as u64);
        let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
        let from = if least == most { String::new() } else { format!("{} to ", format::count(least)) };
        let each = format!("{from}{}", format::plural(most, column.trim_end_matches('s')));
        sentences.push(match sampled.rows.len() as u64 {
            1 => format!("{each}."),
            cells => format!("{each} in each of {}.", format::plural(cells, noun)),
        });
    }
    if exact > 0 {
        sentences.push(format!("Exact in {}.", format::plural(exact as u64, &format!("other {noun}"))));
    }
    sentences.push(format!("Seed {}. Each ± gives a 95% interval.", results.about.seed));
    sentences
}
