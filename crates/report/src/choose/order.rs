//! A plot's `sort`.

use std::cmp::Ordering;
use std::collections::HashMap;

use quintain_results::Value;

use super::request::Request;
use crate::frame::{Frame, axes};

/// What a group of rows sorts by.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Text(String),
}

/// The same rows, with their groups by `columns` in the plot's order. Ties keep the order that they had.
pub(super) fn sorted<'a, S: AsRef<str>>(request: &Request, frame: &Frame<'a>, columns: &[S]) -> Frame<'a> {
    if request.plot.sort.is_empty() {
        return frame.clone();
    }
    let (order, axes) = (Vec::from_iter(request.plot.order()), axes(request.results));
    let summary = Frame::of(request.results, "summary");
    let cells: HashMap<_, _> = summary
        .iter()
        .flat_map(|summary| summary.groups(&axes))
        .map(|cell| (cell.key, cell.frame.rows))
        .collect();
    // A column that the plot's own table lacks is read from the summary, for the same cells.
    let rank_by = |group: &Frame, name: &str| match group.column_for(name) {
        Some(column) => rank(request, group, &column),
        None => {
            let own = group.groups(&axes).into_iter().filter_map(|cell| cells.get(&cell.key));
            let group = Frame { table: summary.as_ref()?.table, rows: own.flatten().copied().collect() };
            rank(request, &group, &group.column_for(name)?)
        }
    };
    let ranks = |group: &Frame| Vec::from_iter(order.iter().map(|(name, _)| rank_by(group, name)));
    let mut groups: Vec<_> =
        frame.groups(columns).into_iter().map(|group| (ranks(&group.frame), group.frame)).collect();
    groups.sort_by(|(ours, _), (theirs, _)| {
        let compare = |(place, &(_, falls)): (usize, &(&str, bool))| {
            let (ours, theirs) = (&ours[place], &theirs[place]);
            let rising = ours.partial_cmp(theirs).unwrap_or(Ordering::Equal);
            // Rows with no value come last either way.
            ours.is_none().cmp(&theirs.is_none()).then(if falls { rising.reverse() } else { rising })
        };
        order.iter().enumerate().map(compare).fold(Ordering::Equal, Ordering::then)
    });
    Frame { table: frame.table, rows: groups.into_iter().flat_map(|(_, group)| group.rows).collect() }
}

/// The mean of its numbers, or its first name as that is printed.
fn rank(request: &Request, group: &Frame, column: &str) -> Option<Rank> {
    if !group.is_numeric(column) {
        let value = group.table.value(column, *group.rows.first()?);
        return (value != Value::Null).then(|| Rank::Text(request.names.value(&value).to_lowercase()));
    }
    let values: Vec<f64> = group.estimates(column).iter().map(|(_, estimate)| estimate.value).collect();
    (!values.is_empty()).then(|| Rank::Number(values.iter().sum::<f64>() / values.len() as f64))
}
