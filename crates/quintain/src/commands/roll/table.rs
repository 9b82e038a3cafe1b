//! The odds for reading: a line on each expression, then one table with bars.

use quintain_results::format::{count, number, percent_to, significant};
use unicode_width::UnicodeWidthStr;

use super::rows::{self, Chances, Row};
use super::{Answer, View};
use crate::output::grid::{self, Align};

/// A longer expression is lettered, and its letter heads its columns.
const LONGEST_HEADING: usize = 20;

impl View {
    fn heading(self) -> &'static str {
        match self {
            Self::Exactly => "exactly",
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
        }
    }
}

fn one_line(answer: &Answer) -> String {
    answer.expression.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

pub(super) fn explanation(answer: &Answer) -> Option<String> {
    let steps = (1..).zip(answer.steps.as_ref()?).map(|(place, step)| format!("  {place}. {step}\n"));
    Some(format!("{} means:\n{}\n", one_line(answer), steps.collect::<String>()))
}

fn headline(answer: &Answer) -> String {
    let odds = &answer.odds;
    let method =
        odds.rolls.map_or("exact".to_owned(), |rolls| format!("sampled from {} rolls", count(rolls)));
    let (Some(mean), Some(sd)) = (odds.mean(), odds.sd()) else { return method };
    if answer.is_test {
        let chance = if odds.outcomes.len() > 1 { mean.min(1.0 - 1e-12) } else { mean };
        return format!("true {} of the time ({method})", with_margin(answer, chance));
    }
    let margin = answer
        .mean_interval()
        .map_or(String::new(), |(low, high)| format!(" ±{}", significant((high - low) / 2.0, 2)));
    format!("mean {}{margin}, sd {} ({method})", significant(mean, 6), number(sd))
}

fn with_margin(answer: &Answer, chance: f64) -> String {
    let margin = answer.interval(chance).map(|(low, high)| (high - chance).max(chance - low));
    percent_to(chance, 2) + &margin.map_or(String::new(), |margin| format!(" ±{}", percent_to(margin, 2)))
}

/// So many cells long, to an eighth of a cell.
fn bar(cells: f64) -> String {
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// `asked` are the views named with `--show`.
pub(super) fn render(answers: &[Answer], asked: &[View], all: bool) -> String {
    let in_order = answers.iter().all(|answer| answer.odds.mean().is_some());
    let all_tests = answers.iter().all(|answer| answer.is_test);
    let views = match asked {
        [] if in_order && !all_tests && answers.len() <= 2 => &[View::Exactly, View::AtLeast, View::AtMost],
        [] => &[View::Exactly][..],
        _ => asked,
    };
    let several = answers.len() > 1;
    let lettered = several && answers.iter().any(|answer| one_line(answer).width() > LONGEST_HEADING);
    let letter = |at: usize| ('A'..='Z').nth(at).map_or(format!("#{}", at + 1), String::from);

    let mut text: String = answers.iter().filter_map(explanation).collect();
    let mut headings = vec![("result".to_owned(), if in_order { Align::Right } else { Align::Left })];
    for (at, answer) in answers.iter().enumerate() {
        let mark = if lettered { format!("{}  ", letter(at)) } else { String::new() };
        text += &format!("{mark}{}: {}\n", one_line(answer), headline(answer));
        let name = if lettered { letter(at) } else { one_line(answer) };
        headings.extend(views.iter().enumerate().map(|(place, view)| match place {
            0 if several => (format!("{name} {}", view.heading()), Align::Right),
            _ => (view.heading().to_owned(), Align::Right),
        }));
        headings.push((String::new(), Align::Left));
    }

    let rolls: Vec<Chances> = answers.iter().map(|answer| Chances::of(&answer.odds)).collect();
    let (rows, shortened) = rows::choose(&rolls, all);
    let tallest =
        rows.iter().flat_map(|row| rolls.iter().map(|roll| roll.of_row(row, views[0]))).fold(0.0, f64::max);
    let full_bar = if several { 10.0 } else { 30.0 };
    let line = |row: &Row| {
        let truth = ["false", "true"][usize::from(row.label == "1")];
        let mut cells = vec![if all_tests { truth.to_owned() } else { row.label.clone() }];
        for (answer, roll) in answers.iter().zip(&rolls) {
            cells.extend(views.iter().map(|&view| with_margin(answer, roll.of_row(row, view))));
            cells.push(bar(full_bar * roll.of_row(row, views[0]) / tallest));
        }
        cells
    };
    text += "\n";
    text += &grid::render(&headings, &rows.iter().map(line).collect::<Vec<_>>());

    let notes = [
        (
            answers.iter().any(|answer| answer.odds.rolls.is_some()),
            "Too large to solve exactly, so sampled: ± is the 95% interval.",
        ),
        (shortened && in_order, "Some results share a row; --all lists every one."),
        (shortened && !in_order, "These are the likeliest results; --all lists every one."),
        (
            asked.is_empty() && in_order && !all_tests && answers.len() > 2,
            "For other chances, add --show at-least or --show at-most.",
        ),
    ];
    let notes: String = notes.iter().filter(|note| note.0).map(|note| format!("\n{}", note.1)).collect();
    if notes.is_empty() { text } else { text + &notes + "\n" }
}
