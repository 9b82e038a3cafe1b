//! The columns that several kinds of study share: distributions, and records step by step.

use quintain_engine::Band;
use quintain_results::{Estimate, Table, Type, Value};

use crate::setup::readouts::Readout;
use crate::statistics::Sample;

const PERCENTILES: [u32; 5] = [5, 25, 50, 75, 95];

pub(crate) fn column(name: &str, holds: Type) -> [(String, Type); 1] {
    [(name.into(), holds)]
}

pub(crate) fn distribution_table() -> Table {
    let names = [("quantity", Type::Text), ("value", Type::Real), ("label", Type::Text)];
    let chances = ["p", "at_least", "at_most"].into_iter().flat_map(Estimate::columns);
    Table::with_columns(names.into_iter().map(|(name, holds)| (name.into(), holds)).chain(chances))
}

/// Adds the rows of one quantity, whose outcomes are numbers in ascending order, or labels.
pub(crate) fn push_distribution(
    table: &mut Table,
    quantity: &str,
    outcomes: &[(Value, f64)],
    sample: Sample,
) {
    let quantity = Value::from(quantity);
    let numeric = |(outcome, p): &(Value, f64)| if outcome.number().is_some() { *p } else { 0.0 };
    // Each tail is summed from its own end, so that small chances keep their digits.
    let running = |sum: &mut f64, p: f64| {
        *sum += p;
        Some(*sum)
    };
    let at_most = outcomes.iter().map(numeric).scan(0.0, running);
    let mut at_least: Vec<f64> = outcomes.iter().rev().map(numeric).scan(0.0, running).collect();
    at_least.reverse();
    let all_numbers = outcomes.iter().all(|(outcome, _)| outcome.number().is_some());
    for (place, (((outcome, p), at_least), at_most)) in outcomes.iter().zip(at_least).zip(at_most).enumerate()
    {
        let is_number = outcome.number().is_some();
        let tail = |sum: f64, whole: bool| {
            is_number.then(|| sample.share(if whole && all_numbers { 1.0 } else { sum }))
        };
        let label = if is_number { Value::Null } else { outcome.clone() };
        let chances =
            [Some(sample.share(*p)), tail(at_least, place == 0), tail(at_most, place + 1 == outcomes.len())];
        let names = [quantity.clone(), outcome.number().into(), label];
        table.push_row(names.into_iter().chain(chances.into_iter().flat_map(Estimate::entries)));
    }
}

/// The columns of a row per step or round, after the one that numbers it.
pub(crate) fn band_columns(records: &[Readout]) -> impl Iterator<Item = (String, Type)> {
    let of_record = |record: &Readout| {
        let name = record.name.clone();
        let spread = ["sd".into()].into_iter().chain(PERCENTILES.map(|percentile| format!("p{percentile}")));
        Estimate::columns(&format!("{name}_mean"))
            .into_iter()
            .chain(spread.map(move |end| (format!("{name}_{end}"), Type::Real)))
    };
    Estimate::columns("going").into_iter().chain(records.iter().flat_map(of_record))
}

/// The entries of those columns for each step that was reached. `None` is a record that the cell lacks.
pub(crate) fn band_rows(records: &[Option<&[Band]>], sample: Sample) -> impl Iterator<Item = Vec<Value>> {
    let longest = records.iter().flatten().max_by_key(|bands| bands.len()).copied().unwrap_or_default();
    longest.iter().enumerate().map(move |(step, reached)| {
        let mut row = vec![step.into()];
        row.extend(Estimate::entries(sample.share(reached.share)));
        for band in records.iter().map(|bands| bands.and_then(|bands| bands.get(step))) {
            row.extend(Estimate::entries(band.map(|band| sample.part(band.share).mean(band.mean, band.sd))));
            row.push(band.map(|band| band.sd).into());
            row.extend(PERCENTILES.map(|p| band.map(|band| band.percentile(p.into())).into()));
        }
        row
    })
}

/// A table with no rows. A column of no type is an estimate, and so three columns.
pub(crate) fn table_of(columns: &[(&str, Option<Type>)]) -> Table {
    Table::with_columns(columns.iter().flat_map(|&(name, holds)| match holds {
        Some(holds) => vec![(name.to_owned(), holds)],
        None => quintain_results::Estimate::columns(name).to_vec(),
    }))
}
