//! Who leads a tournament, and how its ranking changes over a sweep.

use quintain_results::format::{Unit, capitalised};
use quintain_results::{Estimate, format};

use super::{Sweep, some_of};
use crate::content::Content;
use crate::figure::{Chart, Figure, Legend, Line, Lines, Panel, Scale};
use crate::frame::{Frame, Group, thinned};

/// Lines that can be told apart, and cells that can be named along the foot.
const MOST_LINES: usize = 12;

/// Those who may be first, given the noise, best first.
pub(super) fn leaders(sweep: &Sweep, field: &Frame) -> Vec<String> {
    let first = field.filter(|row| field.estimate("rank", row).is_some_and(|rank| rank.low == 1.0));
    first.rows.iter().map(|&row| sweep.entry(field, "entrant", row)).collect()
}

pub(super) fn add_to(content: &mut Content, sweep: &Sweep, ratings: &Frame) {
    let axes = sweep.axes(ratings);
    let fields = ratings.groups(&axes);
    let place = |row: usize| sweep.names.cell_of(&axes, ratings, row);
    let first = |field: &Group| match &leaders(sweep, &field.frame)[..] {
        [only] => only.clone(),
        several => format!("too close to call between {}", some_of(several.to_vec(), 3)),
    };
    let mut firsts: Vec<(String, Vec<usize>)> = Vec::new();
    for (name, row) in fields.iter().map(|field| (first(field), field.frame.rows[0])) {
        match firsts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, rows)) => rows.push(row),
            None => firsts.push((name, vec![row])),
        }
    }
    let cells = format::count(fields.len() as u64);
    let told = |(name, rows): &(String, Vec<usize>)| match rows[..] {
        [only] => format!("{name}{}", place(only)),
        _ => format!("{name} in {} of {cells} cells", format::count(rows.len() as u64)),
    };
    content.findings.push(match &firsts[..] {
        [(only, _)] => format!("In every cell, first place is {only}."),
        _ => format!("First place changes: it is {}.", some_of(firsts.iter().map(told).collect(), 4)),
    });

    let entrants = ratings.groups(&["entrant"]);
    let ends = entrants.iter().filter_map(|entrant| entrant.frame.extremes("rank"));
    let is_clear = |[(_, best), (_, worst)]: &[(usize, Estimate); 2]| worst.exceeds(*best);
    let mover = ends
        .filter(is_clear)
        .map(|[best, worst]| ((worst.1.value - best.1.value) as u64, best, worst))
        .max_by_key(|moved| moved.0);
    content.findings.push(match mover {
        Some((1.., (high, best), (low, worst))) => {
            let name = capitalised(&sweep.entry(ratings, "entrant", high));
            format!(
                "{name} moves furthest, from rank {}{} to rank {}{}.",
                best.value,
                place(high),
                worst.value,
                place(low)
            )
        }
        _ => "The ranking does not clearly change.".into(),
    });
    content.key_numbers.extend([("Entrants".into(), entrants.len().to_string()), ("Cells".into(), cells)]);
    content.key_numbers.extend(mover.map(|(places, ..)| ("Most places moved".into(), places.to_string())));
    content.figures.push(figure(sweep, &axes, &fields, entrants));
}

fn figure(sweep: &Sweep, axes: &[String], fields: &[Group], mut entrants: Vec<Group>) -> Figure {
    let keys = thinned(&fields.iter().map(|field| &field.key).collect::<Vec<_>>(), MOST_LINES);
    let mut subtitle = String::from("By Bradley-Terry rating; 1 is the strongest.");
    if entrants.len() > MOST_LINES {
        entrants.sort_by_key(|entrant| entrant.frame.extremes("rank").map(|[best, _]| best.1.value as u64));
        entrants.truncate(MOST_LINES);
        subtitle += &format!(" Shows the {MOST_LINES} that rise highest.");
    }
    if keys.len() < fields.len() {
        subtitle += &format!(" Shows {} of {} cells.", keys.len(), format::count(fields.len() as u64));
    }
    let ranks = || entrants.iter().flat_map(|entrant| entrant.frame.estimates("rank")).map(|(_, rank)| rank);
    if ranks().any(|rank| !rank.is_exact()) {
        subtitle += " Bands show ranks that are too close to call.";
    }
    let last = ranks().map(|rank| rank.high as usize).max().unwrap_or(1);
    let line = |(series, entrant): (usize, &Group)| {
        let point = |(row, rank): (usize, Estimate)| {
            let key: Vec<_> = axes.iter().map(|axis| entrant.frame.table.value(axis, row)).collect();
            let [value, low, high] = [rank.value, rank.low, rank.high].map(|rank| rank - 1.0);
            Some((keys.iter().position(|shown| **shown == key)? as f64, Estimate { value, low, high }))
        };
        Line {
            series,
            points: entrant.frame.estimates("rank").into_iter().filter_map(point).collect(),
            ..Line::default()
        }
    };
    let lines = Lines {
        x: Scale {
            names: keys.iter().map(|key| sweep.names.values(key)).collect(),
            ..Scale::new(sweep.names.columns(axes), Unit::Number)
        },
        y: Scale {
            names: (1..=last).map(|rank| rank.to_string()).collect(),
            reversed: true,
            ..Scale::new("Rank", Unit::Number)
        },
        legend: Legend {
            title: String::new(),
            names: entrants.iter().map(|entrant| sweep.names.values(&entrant.key)).collect(),
        },
        panels: vec![Panel { title: String::new(), marks: entrants.iter().enumerate().map(line).collect() }],
        ..Lines::default()
    };
    Figure { subtitle, ..Figure::new("ranking", "How the ranking changes", Chart::Lines(lines)) }
}
