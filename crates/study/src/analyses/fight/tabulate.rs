//! The tables of a fight: its summary, its lengths, its characters and its records.

use std::collections::BTreeMap;

use quintain_engine::{Average, Findings, Gauge, Side};
use quintain_results::{Estimate, Table, Tables, Type, Value};

use super::Fight;
use super::figure::{Figure, guarded_mean, within_one};
use crate::analyses::columns::{band_columns, band_rows, column, distribution_table, push_distribution};
use crate::setup::CellSetup;
use crate::statistics::Sample;

impl Fight {
    pub(super) fn empty_tables(&self) -> Tables {
        let figures = self.figures.iter().flat_map(|(name, figure)| match figure {
            Figure::RoundsPercentile(_) => Estimate::columns(name).map(|(name, _)| (name, Type::Int)),
            _ => Estimate::columns(name),
        });
        let summary =
            column("fights", Type::Int).into_iter().chain(figures).chain(column("method", Type::Text));
        let who = [column("side", Type::Text), column("character", Type::Text), column("count", Type::Int)];
        let measures = ["survival"].into_iter().chain(self.measures.iter().map(String::as_str));
        let characters = who.into_iter().flatten().chain(measures.flat_map(Estimate::columns));
        let mut tables = Tables::from([
            ("summary".into(), Table::with_columns(summary)),
            ("distribution".into(), distribution_table()),
            ("characters".into(), Table::with_columns(characters)),
        ]);
        if !self.records.is_empty() {
            let rounds = column("round", Type::Int).into_iter().chain(band_columns(&self.records));
            tables.insert("rounds".into(), Table::with_columns(rounds));
        }
        tables
    }

    pub(crate) fn tabulate(&self, built: &CellSetup, findings: &Findings) -> Tables {
        let (sample, lengths) = (Sample::of(findings.fights), lengths(findings));
        let mut tables = self.tables.clone();
        for (name, table) in &mut tables {
            match name.as_str() {
                "summary" => table.push_row(self.summary_row(built, findings, &lengths)),
                "characters" => self.push_characters(table, built, findings),
                "rounds" => band_rows(&built.bands(findings), sample).for_each(|row| table.push_row(row)),
                _ => {
                    let outcomes: Vec<_> =
                        lengths.iter().map(|&(rounds, share)| (rounds.into(), share)).collect();
                    push_distribution(table, "rounds", &outcomes, sample);
                }
            }
        }
        tables
    }

    fn summary_row(&self, built: &CellSetup, findings: &Findings, lengths: &[(f64, f64)]) -> Vec<Value> {
        let mut row = vec![findings.fights.into()];
        for (_, figure) in &self.figures {
            row.extend(Estimate::entries(self.estimate(figure, built, findings, lengths)));
        }
        row.push(Sample::of(findings.fights).method());
        row
    }

    fn push_characters(&self, table: &mut Table, built: &CellSetup, findings: &Findings) {
        let (setup, sample) = (&built.setup, Sample::of(findings.fights));
        let measures = &setup.program.measures;
        let places =
            setup.gauges.iter().enumerate().filter(|(_, gauge)| matches!(gauge, Gauge::Standing { .. }));
        for (squad, (place, _)) in setup.squads.iter().zip(places) {
            let each = |place: usize| {
                let Average { mean, sd, .. } = (*findings.gauges.get(place)?)?;
                Some((mean / squad.count as f64, sd / squad.count as f64))
            };
            // A squad that lives or dies as one, so far as the sample shows, is one trial a fight.
            let survival =
                each(place).map(|(share, sd)| match squad.count == 1 || share == 0.0 || share == 1.0 {
                    true => sample.share(share),
                    false => {
                        within_one(guarded_mean(sample, Average { share: 1.0, mean: share, sd }, [0.0, 1.0]))
                    }
                });
            let measured = self.measures.iter().map(|name| {
                let (mean, sd) =
                    each(place + 1 + measures.iter().position(|measure| measure.name == *name)?)?;
                Some(sample.mean(mean, sd))
            });
            let who = [
                if squad.side == Side::A { "a" } else { "b" }.into(),
                squad.name.as_str().into(),
                squad.count.into(),
            ];
            table.push_row(
                who.into_iter().chain([survival].into_iter().chain(measured).flat_map(Estimate::entries)),
            );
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
