//! What there is to say about a timeline: where each record ends, and what it does on the way.

use quintain_results::format::written;
use quintain_results::{Estimate, Results, format};

use super::sweep::{MOST_NAMED, Subject};
use super::{MOST_TOLD, plotted};
use crate::content::Content;
use crate::frame::{Frame, axes};
use crate::names::Names;

pub(super) fn add_to(content: &mut Content, results: &Results, summary: &Frame, cells: &Frame) {
    let names = Names::of(results);
    let mut columns = plotted(results, cells);
    if columns.is_empty() {
        columns.extend(results.about.records.iter().take(MOST_TOLD).map(|record| format!("{record}_mean")));
    }
    for (place, column) in columns.iter().enumerate() {
        let when = &when(results, column);
        let subject = Subject::new(results, cells, column, names.subject(column) + when);
        let caption = names.column(column) + when;
        if place == 0 {
            content.key_numbers.extend(subject.key_cells(&caption));
            content.findings.extend(subject.in_full());
        } else {
            content.key_numbers.extend(subject.key_number().map(|number| (caption, number)));
            content.findings.extend(subject.range());
        }
        if let [row] = cells.rows[..] {
            content.findings.extend(course(&names, summary, column, row));
        }
        if cells.rows.len() <= MOST_NAMED {
            content.findings.extend(running_out(results, summary, column));
        }
    }
}

/// ` at step 60`, to follow a column's last value. Nothing, if the steps make no difference to it.
pub(super) fn when(results: &Results, column: &str) -> String {
    let Some(summary) = Frame::of(results, "summary") else { return String::new() };
    let cells = summary.cells(results);
    match cells.number("step", cells.rows[0]) {
        _ if !summary.groups(&axes(results)).iter().any(|cell| cell.frame.varies(column)) => String::new(),
        Some(step) if !cells.varies("step") => format!(" {}", moments(&Names::of(results), &[written(step)])),
        _ => " at the last step".into(),
    }
}

/// `at step 12`, or `after 12 hours` if the scenario labels its steps in the plural.
fn moments(names: &Names, steps: &[String]) -> String {
    let label = names.in_sentence("step");
    let is_plural = label.split(' ').next().is_some_and(|word| word.ends_with('s'));
    let told = |step: &String| match step.split_once(' ').unwrap_or((step, "")) {
        (step, which) if is_plural => format!("after {step} {label} {which}"),
        (step, which) => format!("at {label} {step} {which}"),
    };
    format::list(steps.iter().map(|step| told(step).trim_end().to_owned()), "and")
}

/// When a store that starts above 0 is first empty in every run, in the cells where it ends so.
fn running_out(results: &Results, summary: &Frame, column: &str) -> Option<String> {
    let names = Names::of(results);
    let empty = |cell: &Frame| {
        let values = cell.estimates(column);
        let spread = format!("{}_sd", column.strip_suffix("_mean")?);
        let is_empty =
            |(row, value): &&(usize, Estimate)| value.value == 0.0 && cell.number(&spread, *row) == Some(0.0);
        let (row, _) = values.iter().find(is_empty)?;
        (values[0].1.value > 0.0 && values.last().as_ref().is_some_and(is_empty))
            .then(|| summary.text("step", *row) + &names.cell(summary, *row))
    };
    let steps: Vec<_> = summary.groups(&axes(results)).iter().filter_map(|cell| empty(&cell.frame)).collect();
    (!steps.is_empty()).then(|| format!("It reaches 0 {}.", moments(&names, &steps)))
}

/// Where a lone timeline's record starts, where it turns, and how far its runs spread by the end.
fn course(names: &Names, summary: &Frame, column: &str, last: usize) -> Option<String> {
    let (unit, start, end) =
        (names.unit(column), summary.estimate(column, 0)?, summary.estimate(column, last)?);
    let [lowest, highest] = summary.extremes(column).filter(|_| last > 0)?;
    let turn = |verb: &str, (row, turn): (usize, Estimate)| {
        format!(", and {verb} at {} {}", unit.with_margin(turn), moments(names, &[summary.text("step", row)]))
    };
    let mut sentence = format!("It starts at {}", unit.with_margin(start));
    if highest.1.exceeds(start) && highest.1.exceeds(end) {
        sentence += &turn("peaks", highest);
    } else if start.exceeds(lowest.1) && end.exceeds(lowest.1) {
        sentence += &turn("bottoms out", lowest);
    }
    let percentile = |end| summary.number(&format!("{}_{end}", column.strip_suffix("_mean")?), last);
    let spread = percentile("p5").zip(percentile("p95"));
    if let Some((low, high)) = spread.filter(|(low, high)| low < high && !names.is_chance(column)) {
        sentence +=
            &format!("; at least nine runs in ten end between {} and {}", unit.show(low), unit.show(high));
    }
    Some(sentence + ".")
}
