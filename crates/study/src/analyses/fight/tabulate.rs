//! The tables of a fight: its summary, the spread of its lengths and metrics, its characters and its records.

use std::collections::BTreeMap;

use quintain_engine::Findings;
use quintain_results::Prominence::{Headline, Listed};
use quintain_results::{ColumnSpec, Estimate, Table, Tables, Type};

use super::figure::Figure;
use super::{Fight, characters};
use crate::analyses::columns::{
    band_rows, distribution_table, going_column, method_column, push_numbers, record_columns,
};
use crate::setup::CellSetup;
use crate::statistics::{Limits, Sample, Spread};

/// A metric with more values than this, or ten times as many whole ones, is listed in classes.
const MOST_VALUES: usize = 100;

impl Fight {
    pub(super) fn empty_tables(&self, axes: &[&str]) -> Tables {
        let mut figures: Vec<_> =
            self.figures.iter().map(|figure| figure.column(&self.metrics, self.is_fixed)).collect();
        // With no metric to be about, a study of so many rounds is about the first thing that its rules measure.
        let first_rate = self.figures.iter().position(|figure| matches!(figure, Figure::PerRound(_)));
        if let Some(place) = first_rate.filter(|_| self.metrics.is_empty()) {
            figures[place].prominence = Headline;
        }
        let summary = [ColumnSpec::trials("fights")].into_iter().chain(figures).chain([method_column()]);
        let mut taken = axes.iter().copied().chain(self.measures.iter().map(String::as_str));
        let has_met = self.is_series
            && !taken.any(|name| ["met", "met_low", "met_high"].contains(&&*name.to_lowercase()));
        let mut tables = Tables::from([
            ("summary".into(), Table::new(summary)),
            ("distribution".into(), distribution_table()),
            ("characters".into(), characters::empty_table(&self.measures, has_met)),
        ]);
        if self.metrics.iter().any(|metric| !metric.is_condition) {
            tables.insert("metrics".into(), distribution_table());
        }
        if self.is_series {
            tables.insert("encounters".into(), self.encounters_table(axes));
        }
        if !self.records.is_empty() {
            let opening = [ColumnSpec::key("round", Type::Int), going_column()];
            let rounds = opening.into_iter().chain(self.records.iter().flat_map(record_columns));
            tables.insert("rounds".into(), Table::new(rounds));
        }
        tables
    }

    /// Its tables, for a study that has columns of its own and is about just one figure of the fight.
    pub(crate) fn tables_beneath(&self, figure: &str) -> Tables {
        let mut tables = self.tables.clone();
        for spec in tables.get_mut("summary").into_iter().flat_map(Table::specs_mut) {
            if spec.name == figure {
                spec.prominence = Headline;
            } else if self.metrics.iter().all(|metric| metric.name != spec.name) {
                spec.prominence = spec.prominence.min(Listed);
            }
        }
        tables
    }

    pub(crate) fn tabulate(&self, built: &CellSetup, findings: &Findings) -> Tables {
        let (sample, lengths) = (Sample::of(findings.fights), lengths(findings));
        let mut tables = self.tables.clone();
        for (name, table) in &mut tables {
            match name.as_str() {
                "summary" => {
                    let lengths = Spread::within(&lengths, sample, Limits::COUNT);
                    let figures =
                        self.figures.iter().map(|figure| self.estimate(figure, built, findings, &lengths));
                    let figures = figures.flat_map(Estimate::entries);
                    table.push_row(
                        [findings.fights.into()].into_iter().chain(figures).chain([sample.method()]),
                    );
                }
                "characters" => characters::push_rows(table, &self.measures, built, findings),
                "encounters" => self.push_encounters(table, built, findings),
                "metrics" => self.push_metrics(table, built, findings),
                "rounds" => {
                    band_rows(&self.records, built, findings).into_iter().for_each(|row| table.push_row(row))
                }
                _ => push_numbers(table, "rounds", &lengths, sample),
            }
        }
        tables
    }

    fn push_metrics(&self, table: &mut Table, built: &CellSetup, findings: &Findings) {
        for (metric, place) in
            self.metrics.iter().zip(&built.metrics).filter(|(metric, _)| !metric.is_condition)
        {
            let found = place.and_then(|place| findings.gauges[place].zip(findings.outcomes.get(place)));
            if let Some((average, outcomes)) = found {
                let sample = Sample::of(findings.fights).part(average.share);
                push_numbers(table, &metric.name, &in_classes(outcomes), sample);
            }
        }
    }
}

/// The share of fights that last each number of rounds.
fn lengths(findings: &Findings) -> Vec<(f64, f64)> {
    let mut lengths = BTreeMap::new();
    for (ending, share) in &findings.endings {
        *lengths.entry(ending.rounds).or_insert(0.0) += share;
    }
    lengths.into_iter().map(|(rounds, share)| (rounds.into(), share)).collect()
}

/// If they are many, the values rounded down to multiples of 1, 2 or 5 times a power of ten.
fn in_classes(outcomes: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let is_whole = outcomes.iter().all(|(value, _)| value.fract() == 0.0);
    if outcomes.len() <= if is_whole { 10 * MOST_VALUES } else { MOST_VALUES } {
        return outcomes.to_vec();
    }
    let least = (outcomes[outcomes.len() - 1].0 - outcomes[0].0) / MOST_VALUES as f64;
    let power = libm::floor(libm::log10(least));
    let unit = libm::exp10(power.abs());
    // Dividing by a hundred gives 0.07, where multiplying by a hundredth would not.
    let scaled = |digits: f64| if power < 0.0 { digits / unit } else { digits * unit };
    let step = [1.0, 2.0, 5.0].into_iter().find(|&step| scaled(step) >= least).unwrap_or(10.0);
    let class = |value: f64| scaled(libm::floor(value / scaled(step) + 1e-9) * step);
    let classes = outcomes.chunk_by(|one, other| class(one.0) == class(other.0));
    classes.map(|alike| (class(alike[0].0), alike.iter().map(|(_, share)| share).sum())).collect()
}
