//! The columns that several kinds of study share: distributions, and records step by step.

use quintain_engine::{Band, Findings};
use quintain_results::Prominence::{Headline, Stored};
use quintain_results::format::Unit;
use quintain_results::{ColumnSpec, Estimate, Table, Type, Value};

use crate::setup::readouts::Readout;
use crate::setup::{CellSetup, reach};
use crate::statistics::{Limits, Sample, Spread};

const PERCENTILES: [u32; 5] = [5, 25, 50, 75, 95];

pub(crate) fn method_column() -> ColumnSpec {
    ColumnSpec::note("method", Type::Text).shown(Stored)
}

pub(crate) fn distribution_table() -> Table {
    Table::new([
        ColumnSpec::key("quantity", Type::Text),
        ColumnSpec::key("value", Type::Real).labelled("result"),
        ColumnSpec::key("label", Type::Text).labelled("result"),
        ColumnSpec::share("p").labelled("exactly").shown(Headline),
        ColumnSpec::share("at_least").shown(Headline),
        ColumnSpec::share("at_most").shown(Headline),
    ])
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

/// As [`push_distribution`], for outcomes that are all numbers.
pub(crate) fn push_numbers(table: &mut Table, quantity: &str, outcomes: &[(f64, f64)], sample: Sample) {
    let outcomes: Vec<_> = outcomes.iter().map(|&(value, share)| (value.into(), share)).collect();
    push_distribution(table, quantity, &outcomes, sample);
}

/// The column of a metric's or a record's mean.
pub(crate) fn mean_column(name: String, readout: &Readout) -> ColumnSpec {
    if readout.is_condition { ColumnSpec::share(name) } else { ColumnSpec::mean(name) }.shown(Headline)
}

pub(crate) fn going_column() -> ColumnSpec {
    ColumnSpec::share("going").labelled("still going")
}

/// A record's mean, its deviation and its percentiles.
pub(crate) fn record_columns(record: &Readout) -> impl Iterator<Item = ColumnSpec> {
    let name = &record.name;
    let percentile = move |percentile| {
        ColumnSpec::steps(format!("{name}_p{percentile}"), Type::Real)
            .labelled(format!("{{of}}, {percentile}th percentile"))
            .shown(Stored)
    };
    let sd = ColumnSpec::mean(format!("{name}_sd")).in_unit(Unit::Number).shown(Stored);
    [mean_column(format!("{name}_mean"), record).labelled("{of}"), sd.labelled("{of}, standard deviation")]
        .into_iter()
        .chain(PERCENTILES.map(percentile))
        .map(move |spec| spec.about(name))
}

/// The entries of [`record_columns`]. `sample` is of all the fights, and `None` is a record that the cell lacks.
pub(crate) fn record_entries(
    record: &Readout,
    band: Option<&Band>,
    sample: Sample,
    reach: f64,
) -> Vec<Value> {
    let Some(band) = band else { return vec![Value::Null; 3 * (2 + PERCENTILES.len())] };
    let (sample, limits) = (sample.part(band.share), limits(record, reach));
    let spread = Spread::within(&band.outcomes, sample, limits).summed(band.mean, band.sd);
    let mean = if record.is_condition && reach > 0.0 { sample.share(band.mean) } else { spread.mean() };
    let percentiles = PERCENTILES.map(|percentile| spread.percentile(f64::from(percentile) / 100.0));
    [Some(mean), Some(spread.sd())].into_iter().chain(percentiles).flat_map(Estimate::entries).collect()
}

pub(crate) fn limits(readout: &Readout, reach: f64) -> Limits {
    if readout.is_condition && reach > 0.0 { Limits::FRACTION } else { Limits::open(reach) }
}

/// For each step that was reached: its number, `going`, and the entries of every record.
pub(crate) fn band_rows(records: &[Readout], built: &CellSetup, findings: &Findings) -> Vec<Vec<Value>> {
    let (sample, bands) = (Sample::of(findings.fights), built.bands(findings));
    let (reaches, starts_by_luck) = (built.record_reaches(), reach::starts_by_luck(&built.setup));
    let longest = bands.iter().flatten().max_by_key(|bands| bands.len()).copied().unwrap_or_default();
    let row = |(step, reached): (usize, &Band)| {
        let mut row = vec![step.into()];
        row.extend(Estimate::entries(sample.share(reached.share)));
        for ((record, bands), &reach) in records.iter().zip(&bands).zip(&reaches) {
            let reach = if step > 0 || starts_by_luck { reach } else { 0.0 };
            row.extend(record_entries(record, bands.and_then(|bands| bands.get(step)), sample, reach));
        }
        row
    };
    longest.iter().enumerate().map(row).collect()
}
