//! Key numbers and plain sentences, worked out from the tables.

mod fight;
mod roll;
mod sweep;

use quintain_results::{Estimate, Kind, Results};

use crate::content::Content;
use crate::frame::Frame;
use crate::names::Names;
use crate::numbers::{lowered, written};
pub(crate) use sweep::Subject;

/// Of a scenario's own metrics, and of its records.
const MOST_TOLD: usize = 4;

pub(crate) fn add_to(content: &mut Content, results: &Results) {
    let Some(summary) = Frame::of(results, "summary") else { return };
    let cells = summary.cells(results);
    match results.about.kind {
        Kind::Roll => roll::add_to(content, results, &cells),
        Kind::Fight => fight::add_to(content, results, &cells),
        Kind::Timeline => timeline(content, results, &summary, &cells),
        _ => return,
    }
    let names = Names::of(results);
    for metric in results.about.metrics.iter().take(MOST_TOLD) {
        let phrase = format!("the mean of “{}”", lowered(&names.column(metric)));
        content.findings.extend(Subject::new(results, &cells, metric, phrase).range());
    }
}

/// Adds a key number for each column that has one.
fn key_numbers(content: &mut Content, results: &Results, cells: &Frame, columns: &[&str]) {
    let names = Names::of(results);
    let number = |column: &&str| {
        Some((names.column(column), Subject::new(results, cells, column, String::new()).key_number()?))
    };
    content.key_numbers.extend(columns.iter().filter_map(number));
}

fn timeline(content: &mut Content, results: &Results, summary: &Frame, cells: &Frame) {
    let names = Names::of(results);
    let last = cells.number("step", cells.rows[0]).filter(|_| !cells.varies("step"));
    let when = match last {
        Some(0.0) => String::new(),
        Some(step) => format!(" at step {}", written(step)),
        None => " at the last step".into(),
    };
    for (place, record) in results.about.records.iter().take(MOST_TOLD).enumerate() {
        let (column, label) = (format!("{record}_mean"), names.column(&format!("{record}_mean")));
        let varies = cells.extremes(&format!("{record}_sd")).is_some_and(|[_, most]| most.1.value > 0.0);
        let phrase = format!(
            "{}“{}”{when}",
            if varies { "the mean of " } else { "" },
            if varies { lowered(&label) } else { label.clone() }
        );
        let subject = Subject::new(results, cells, &column, phrase);
        if results.about.records.len() == 1 && cells.rows.len() <= 4 {
            let each = |(row, end): (usize, Estimate)| {
                (format!("{label}{when}{}", names.cell(cells, row)), names.unit(&column).show(end.value))
            };
            content.key_numbers.extend(cells.estimates(&column).into_iter().map(each));
        } else {
            content.key_numbers.extend(subject.key_number().map(|number| (format!("{label}{when}"), number)));
        }
        content.findings.extend(if place == 0 { subject.in_full() } else { Vec::from_iter(subject.range()) });
        if let [row] = cells.rows[..] {
            content.findings.extend(course(&names, summary, record, row));
        }
    }
}

/// Where a lone timeline's record starts, where it turns, and how far its runs spread by the end.
fn course(names: &Names, summary: &Frame, record: &str, last: usize) -> Option<String> {
    let column = format!("{record}_mean");
    let (unit, start, end) =
        (names.unit(&column), summary.estimate(&column, 0)?, summary.estimate(&column, last)?);
    let [lowest, highest] = summary.extremes(&column).filter(|_| last > 0)?;
    let turn = |verb: &str, (row, turn): (usize, Estimate)| {
        format!(", and {verb} at {} at step {}", unit.with_margin(turn), summary.text("step", row))
    };
    let mut sentence = format!("It starts at {}", unit.with_margin(start));
    if highest.1.exceeds(start) && highest.1.exceeds(end) {
        sentence += &turn("peaks", highest);
    } else if start.exceeds(lowest.1) && end.exceeds(lowest.1) {
        sentence += &turn("bottoms out", lowest);
    }
    let [low, high] = ["p5", "p95"].map(|end| summary.number(&format!("{record}_{end}"), last));
    if let Some((low, high)) = low.zip(high).filter(|(low, high)| low < high && unit.factor() == 1.0) {
        sentence +=
            &format!("; at least nine runs in ten end between {} and {}", unit.show(low), unit.show(high));
    }
    Some(sentence + ".")
}
