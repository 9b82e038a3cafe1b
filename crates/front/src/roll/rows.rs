//! Chooses the rows of the table: each result, or ranges where there would be too many to read.

use std::ops::Range;

use quintain_dice::{Odds, Value};
use quintain_results::format;

use super::View;

/// With no more results than this, even the rarest has its own row.
const FEW: usize = 40;
/// With more than this left after the tails are gathered, results are grouped. A d100 fits.
const MANY: usize = 120;
/// A tail is gathered into one row while it holds less than this.
const TAIL: f64 = 0.0001;

/// The running sums of one roll's chances, taken from both ends so that small tails keep their digits.
pub(super) struct Chances<'a> {
    outcomes: &'a [(Value, f64)],
    before: Vec<f64>,
    from: Vec<f64>,
}

impl<'a> Chances<'a> {
    pub(super) fn of(odds: &'a Odds) -> Self {
        let outcomes = &odds.outcomes[..];
        let (mut before, mut from) = (vec![0.0; outcomes.len() + 1], vec![0.0; outcomes.len() + 1]);
        (0..outcomes.len()).for_each(|at| before[at + 1] = before[at] + outcomes[at].1);
        (0..outcomes.len()).rev().for_each(|at| from[at] = from[at + 1] + outcomes[at].1);
        (before[outcomes.len()], from[0]) = (1.0, 1.0);
        Self { outcomes, before, from }
    }

    pub(super) fn before(&self, at: usize) -> f64 {
        self.before[at].min(1.0)
    }

    pub(super) fn from(&self, at: usize) -> f64 {
        self.from[at].min(1.0)
    }

    /// The chance that a row stands for. It is 1 only if nothing else can happen.
    pub(super) fn of_row(&self, row: &Row, view: View) -> f64 {
        let start = self.outcomes.partition_point(|outcome| outcome.0 < *row.first);
        let end = self.outcomes.partition_point(|outcome| outcome.0 <= *row.last);
        let (chance, covered) = match view {
            View::Exactly => {
                (self.outcomes[start..end].iter().fold(0.0, |sum, outcome| sum + outcome.1), end - start)
            }
            View::AtLeast => (self.from(start), self.outcomes.len() - start),
            View::AtMost => (self.before(end), end),
        };
        if covered == self.outcomes.len() { 1.0 } else { chance.min(1.0 - 1e-12) }
    }
}

/// The results from `first` to `last`.
pub(super) struct Row<'a> {
    pub(super) label: String,
    first: &'a Value,
    last: &'a Value,
}

fn shown(value: &Value) -> String {
    match value {
        Value::Real(real) => format::significant(*real, 6),
        Value::List(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

/// The rows, and whether any result has none of its own.
pub(super) fn choose<'a>(rolls: &[Chances<'a>], all: bool) -> (Vec<Row<'a>>, bool) {
    let mut values: Vec<&Value> =
        rolls.iter().flat_map(|roll| roll.outcomes).map(|outcome| &outcome.0).collect();
    values.sort();
    values.dedup();
    let single = |value: &&'a Value| Row { label: shown(value), first: value, last: value };
    let rows: Vec<Row> = if all || values.len() <= FEW {
        values.iter().map(single).collect()
    } else if values.iter().all(|value| value.number().is_some()) {
        gathered(&values, rolls)
    } else {
        let best = |value| {
            rolls.iter().map(|roll| roll.of_row(&unlabelled(value), View::Exactly)).fold(0.0, f64::max)
        };
        let mut ranked: Vec<(f64, &Value)> = values.iter().map(|&value| (best(value), value)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(MANY);
        ranked.sort_by_key(|entry| entry.1);
        ranked.iter().map(|entry| single(&entry.1)).collect()
    };
    let shortened = rows.len() < values.len();
    (rows, shortened)
}

fn unlabelled(value: &Value) -> Row<'_> {
    Row { label: String::new(), first: value, last: value }
}

fn gathered<'a>(values: &[&'a Value], rolls: &[Chances]) -> Vec<Row<'a>> {
    let rare = |value, view| rolls.iter().all(|roll| roll.of_row(&unlabelled(value), view) < TAIL);
    let start = values.partition_point(|value| rare(value, View::AtMost));
    let end = values.partition_point(|value| !rare(value, View::AtLeast));
    let body = &values[start..end];
    let number = |value: &Value| value.number().unwrap_or(0.0);
    // A round width, for some thirty to sixty rows.
    let least = (number(values[end - 1]) - number(values[start])) / 60.0;
    let unit = 10f64.powf(least.log10().floor());
    let width = [1.0, 2.0, 5.0]
        .map(|step| step * unit)
        .into_iter()
        .find(|&width| width >= least)
        .unwrap_or(10.0 * unit);
    let band = |value: &Value| (number(value) / width).ceil();

    let row = |span: Range<usize>, words: fn(String, String) -> String| {
        let (first, last) = (values[span.start], values[span.end - 1]);
        Row {
            label: if span.len() == 1 { shown(first) } else { words(shown(first), shown(last)) },
            first,
            last,
        }
    };
    let mut rows = Vec::from_iter((start > 0).then(|| row(0..start, |_, last| format!("{last} or less"))));
    let mut at = start;
    for group in body.chunk_by(|a, b| body.len() > MANY && band(a) == band(b)) {
        rows.push(row(at..at + group.len(), |first, last| format!("{first} to {last}")));
        at += group.len();
    }
    rows.extend((end < values.len()).then(|| row(end..values.len(), |first, _| format!("{first} or more"))));
    rows
}
