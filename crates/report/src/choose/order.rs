//! A plot's `sort`.

use std::cmp::Ordering;

use quintain_results::Value;

use super::request::Request;
use crate::frame::Frame;

/// What a group of rows sorts by.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Text(String),
}

/// The same rows, with their groups by `columns` in the plot's order. Ties keep the order that they had.
pub(super) fn sorted<'a, S: AsRef<str>>(request: &Request, frame: &Frame<'a>, columns: &[S]) -> Frame<'a> {
    let column = |(name, falls): (&str, bool)| Some((frame.column_for(name)?, falls));
    let order: Vec<(String, bool)> = request.plot.order().filter_map(column).collect();
    if order.is_empty() {
        return frame.clone();
    }
    let ranks = |group: &Frame| Vec::from_iter(order.iter().map(|(column, _)| rank(request, group, column)));
    let mut groups: Vec<_> =
        frame.groups(columns).into_iter().map(|group| (ranks(&group.frame), group.frame)).collect();
    groups.sort_by(|(ours, _), (theirs, _)| {
        let compare = |((ours, theirs), (_, falls)): ((&Option<Rank>, &Option<Rank>), &(String, bool))| {
            let rising = ours.partial_cmp(theirs).unwrap_or(Ordering::Equal);
            // Rows with no value come last either way.
            ours.is_none().cmp(&theirs.is_none()).then(if *falls { rising.reverse() } else { rising })
        };
        ours.iter().zip(theirs).zip(&order).map(compare).fold(Ordering::Equal, Ordering::then)
    });
    Frame { table: frame.table, rows: groups.into_iter().flat_map(|(_, group)| group.rows).collect() }
}

/// The mean of its numbers, or its first name as that is printed.
fn rank(request: &Request, group: &Frame, column: &str) -> Option<Rank> {
    if !group.is_numeric(column) {
        let value = group.table.value(column, group.rows[0]);
        return (value != Value::Null).then(|| Rank::Text(request.names.value(&value).to_lowercase()));
    }
    let values: Vec<f64> = group.estimates(column).iter().map(|(_, estimate)| estimate.value).collect();
    (!values.is_empty()).then(|| Rank::Number(values.iter().sum::<f64>() / values.len() as f64))
}
