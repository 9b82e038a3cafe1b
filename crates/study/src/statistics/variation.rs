//! How much of a sweep's variation each axis, and each pair of axes, explains.
//!
//! A sweep is a full grid, so its sum of squares splits exactly, as in an analysis of variance.

use std::f64::consts::FRAC_PI_2;

use quintain_results::format::Unit;
use quintain_results::{ColumnSpec, Estimate, Prominence, Table, Type, Value};

pub(crate) fn empty_table() -> Table {
    Table::new([
        ColumnSpec::note("of", Type::Text),
        ColumnSpec::key("axis", Type::Text),
        ColumnSpec::key("with", Type::Text),
        ColumnSpec::mean("share").in_unit(Unit::Percent).shown(Prominence::Headline),
    ])
}

/// The table `variation`, if `figure` is known in every cell of a grid of two axes or more.
pub(crate) fn table(summary: &Table, axes: &[&str], figure: &str) -> Option<Table> {
    let cells = summary.select(&summary.groups(axes).iter().map(|(_, rows)| rows[0]).collect::<Vec<_>>());
    let levels = |axis: &str| cells.column(axis).map_or(0, |column| column.distinct().len());
    let axes: Vec<&str> = axes.iter().copied().filter(|axis| levels(axis) > 1).collect();
    if axes.len() < 2 || axes.iter().map(|axis| levels(axis)).product::<usize>() != cells.rows() {
        return None;
    }
    let found: Vec<Estimate> = (0..cells.rows()).map(cells.estimates(figure)).collect::<Option<_>>()?;
    let mean = found.iter().map(|cell| cell.value).sum::<f64>() / found.len() as f64;
    let total: f64 = found.iter().map(|cell| (cell.value - mean) * (cell.value - mean)).sum();
    if total <= (1e-20 * mean * mean).max(1e-24) * found.len() as f64 {
        return None;
    }
    let explained = |by: &[&str]| {
        let squares = cells.groups(by).into_iter().map(|(_, rows)| {
            let excess: f64 = rows.iter().map(|&row| found[row].value - mean).sum();
            excess * excess / rows.len() as f64
        });
        squares.sum::<f64>() / total
    };

    let alone: Vec<f64> = axes.iter().map(|&axis| explained(&[axis])).collect();
    let mut shares = Vec::new();
    for (place, &axis) in axes.iter().enumerate() {
        shares.push((Some(axis), None, alone[place]));
        for (later, &other) in axes.iter().enumerate().skip(place + 1) {
            shares.push((Some(axis), Some(other), explained(&[axis, other]) - alone[place] - alone[later]));
        }
    }
    shares.sort_by(|one, other| other.2.total_cmp(&one.2));
    if axes.len() > 2 {
        shares.push((None, None, 1.0 - shares.iter().map(|share| share.2).sum::<f64>()));
    }

    let noise = found.iter().map(|cell| cell.half_width() * cell.half_width()).sum::<f64>() / total;
    let mut table = empty_table();
    for (axis, other, share) in shares {
        let names: [Value; 3] = [figure.into(), axis.into(), other.into()];
        table.push_row(
            names.into_iter().chain(Estimate::entries(with_interval(share.clamp(0.0, 1.0), noise))),
        );
    }
    Some(table)
}

/// A share is the squared sine of an angle to the vector of all the cells, and noise can turn that vector
/// only so far. This holds however the cells' errors are related, which matters as they share their luck.
fn with_interval(share: f64, noise: f64) -> Estimate {
    if noise == 0.0 {
        return Estimate::exact(share);
    }
    let angle = libm::asin(libm::sqrt(share));
    let turn = libm::asin(libm::sqrt(noise.min(1.0)));
    let [low, high] =
        [angle - turn, angle + turn].map(|angle| libm::pow(libm::sin(angle.clamp(0.0, FRAC_PI_2)), 2.0));
    Estimate { value: share, low, high }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(noise: f64, response: impl Fn(f64, f64, f64) -> f64) -> Option<Table> {
        let axes = ["x", "y", "z"];
        let columns = axes.map(|axis| ColumnSpec::axis(axis, Type::Real));
        let mut summary = Table::new(columns.into_iter().chain([ColumnSpec::share("win_a")]));
        for corner in 0..8 {
            let [x, y, z] = [4, 2, 1].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            let value = response(x, y, z);
            summary.push_row([x, y, z, value, value - noise, value + noise].map(Value::Real));
        }
        table(&summary, &axes, "win_a")
    }

    #[test]
    fn each_term_of_a_polynomial_explains_the_square_of_its_coefficient() {
        let table = shares(0.0, |x, y, z| 9.0 + 4.0 * y + 3.0 * x * z + 2.0 * x + x * y * z).unwrap();
        let expected = [(0, "y", "", 16.0), (1, "x", "z", 9.0), (2, "x", "", 4.0), (6, "", "", 1.0)];
        for (row, axis, with, square) in expected {
            assert_eq!([axis, with], ["axis", "with"].map(|name| table.value(name, row).to_string()));
            assert!((table.number("share", row).unwrap() - square / 30.0).abs() < 1e-12);
        }
    }

    #[test]
    fn nothing_can_be_said_of_variation_smaller_than_the_noise() {
        let table = shares(0.02, |x, _, _| 0.5 + 0.01 * x).unwrap();
        assert_eq!((table.number("share_low", 0), table.number("share_high", 1)), (Some(0.0), Some(1.0)));
        assert_eq!(shares(0.02, |_, _, _| 0.3), None);
    }
}
