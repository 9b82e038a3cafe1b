//! The odds for reading: a line on each expression, then one table with bars.

use quintain_front::roll::{Answer, Listing, Row};
use unicode_width::UnicodeWidthStr;

use crate::output::grid::{self, Align};

/// A longer expression is lettered, and its letter heads its columns.
const LONGEST_HEADING: usize = 20;

pub(super) fn explanation(answer: &Answer) -> String {
    let steps = (1..).zip(answer.steps()).map(|(place, step)| format!("  {place}. {step}\n"));
    format!("{} means:\n{}\n", answer.name(), steps.collect::<String>())
}

/// So many cells long, to an eighth of a cell.
fn bar(cells: f64) -> String {
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// `was_asked` is whether the views were named with `--show`.
pub(super) fn render(answers: &[Answer], listing: &Listing, was_asked: bool) -> String {
    let &Listing { ref views, ref rows, in_order, all_tests, shortened } = listing;
    let several = answers.len() > 1;
    let lettered = several && answers.iter().any(|answer| answer.name().width() > LONGEST_HEADING);
    let letter = |at: usize| ('A'..='Z').nth(at).map_or(format!("#{}", at + 1), String::from);

    let mut text = String::new();
    let mut headings = vec![("result".to_owned(), if in_order { Align::Right } else { Align::Left })];
    for (at, answer) in answers.iter().enumerate() {
        let mark = if lettered { format!("{}  ", letter(at)) } else { String::new() };
        text += &format!("{mark}{}: {}\n", answer.name(), answer.headline());
        let name = if lettered { letter(at) } else { answer.name() };
        headings.extend(views.iter().enumerate().map(|(place, view)| match place {
            0 if several => (format!("{name} {}", view.heading()), Align::Right),
            _ => (view.heading().to_owned(), Align::Right),
        }));
        headings.push((String::new(), Align::Left));
    }

    let tallest = rows.iter().flat_map(|row| &row.chances).map(|chances| chances[0].p).fold(0.0, f64::max);
    let full_bar = if several { 10.0 } else { 30.0 };
    let line = |row: &Row| {
        let mut cells = vec![row.label.clone()];
        for chances in &row.chances {
            cells.extend(chances.iter().map(|chance| chance.text.clone()));
            cells.push(bar(full_bar * chances[0].p / tallest));
        }
        cells
    };
    text += "\n";
    text += &grid::render(&headings, &rows.iter().map(line).collect::<Vec<_>>());

    let notes = [
        (
            answers.iter().any(Answer::is_sampled),
            "Too large to solve exactly, so sampled: ± is the 95% interval.",
        ),
        (shortened && in_order, "Some results share a row; --all lists every one."),
        (shortened && !in_order, "These are the likeliest results; --all lists every one."),
        (
            !was_asked && in_order && !all_tests && answers.len() > 2,
            "For other chances, add --show at-least or --show at-most.",
        ),
    ];
    let notes: String = notes.iter().filter(|note| note.0).map(|note| format!("\n{}", note.1)).collect();
    if notes.is_empty() { text } else { text + &notes + "\n" }
}
