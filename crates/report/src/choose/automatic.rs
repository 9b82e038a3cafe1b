//! The plots for a scenario that asks for none, chosen from the shape of its sweep.

use quintain_results::{Kind, Plot, PlotKind, Results};

use super::cast::MAX_SERIES;
use super::series;
use crate::frame::{Frame, axes};
use crate::names::Names;

/// Of a scenario's own metrics, and of its records.
const MOST_DRAWN: usize = 6;
/// Draws and timeouts rarer than this get no figure of their own.
const RARE: f64 = 0.005;

pub(super) fn plots(results: &Results) -> Vec<Plot> {
    let Some(summary) = Frame::of(results, "summary") else { return Vec::new() };
    let swept: Vec<String> = axes(results).into_iter().filter(|axis| summary.varies(axis)).collect();
    let sweep = Sweep { results, cells: summary.cells(results), summary, swept };
    match results.about.kind {
        Kind::Roll => sweep.roll(),
        Kind::Fight => sweep.fight(),
        Kind::Timeline => sweep.timeline(),
        _ => Vec::new(),
    }
}

struct Sweep<'a> {
    results: &'a Results,
    summary: Frame<'a>,
    cells: Frame<'a>,
    swept: Vec<String>,
}

fn of_kind(kind: PlotKind) -> Plot {
    Plot { kind: Some(kind), ..Plot::default() }
}

impl Sweep<'_> {
    fn roll(&self) -> Vec<Plot> {
        let is_chance = Names::of(self.results).is_chance("mean");
        let has_numbers = self.summary.extremes("mean").is_some();
        let is_fixed = self.summary.extremes("sd").is_some_and(|[_, most]| most.1.value == 0.0);
        let mut plots = self.against_axes("mean");
        if !has_numbers || plots.is_empty() && (is_chance || is_fixed) {
            plots.push(of_kind(PlotKind::Exactly));
        } else if !is_chance && !is_fixed {
            let [exactly, at_least, at_most] =
                [PlotKind::Exactly, PlotKind::AtLeast, PlotKind::AtMost].map(of_kind);
            // Several rolls are easiest to compare by "at least", and many by their means.
            plots = match self.swept.len() {
                0 => vec![exactly, at_least, at_most],
                1 => [vec![at_least, exactly], plots, vec![at_most]].concat(),
                _ => [plots, vec![at_least, exactly, at_most]].concat(),
            };
        }
        plots
    }

    fn fight(&self) -> Vec<Plot> {
        let (mut plots, is_contest) = (Vec::new(), self.summary.is_contest());
        let series = series::plots(self.results, self.cells.rows.len());
        if self.swept.is_empty() {
            let usual = [PlotKind::Outcomes, PlotKind::StillGoing, PlotKind::Exactly];
            plots.extend(series);
            plots.extend(usual.map(of_kind).into_iter().filter(|_| is_contest));
            plots.extend(self.spreads_of_metrics());
            plots.extend(self.records(&Frame::of(self.results, "rounds")));
            return plots;
        }
        if !is_contest {
            let figures = self.summary.table.headlines().take(MOST_DRAWN);
            plots.extend(figures.flat_map(|figure| self.against_axes(figure).into_iter().take(1)));
            plots.extend(
                self.spreads_of_metrics().into_iter().chain(self.records(&Frame::of(self.results, "rounds"))),
            );
            return plots;
        }
        plots.extend(self.against_axes("win_a"));
        plots.extend(series);
        let common = |column| self.summary.extremes(column).is_some_and(|[_, most]| most.1.value >= RARE);
        if (common("draw") || common("timeout")) && self.cells.rows.len() <= 48 {
            plots.push(of_kind(PlotKind::Outcomes));
        }
        plots.extend(self.against_axes("rounds_mean").into_iter().take(1));
        plots.push(of_kind(PlotKind::StillGoing));
        for metric in self.results.about.metrics.iter().take(MOST_DRAWN) {
            plots.extend(self.against_axes(metric).into_iter().take(1));
        }
        if self.cells.rows.len() <= MAX_SERIES {
            plots.extend(self.spreads_of_metrics());
        }
        plots.extend(self.records(&Frame::of(self.results, "rounds")));
        let party = Frame::of(self.results, "characters")
            .filter(|table| table.rows.len() > 2 * self.cells.rows.len());
        plots.extend(party.map(|_| Plot {
            y: vec!["survival".into()],
            series: vec!["character".into()],
            ..Plot::default()
        }));
        plots
    }

    /// For each metric that differs from fight to fight, the chance of each value, or with a sweep of that or more.
    fn spreads_of_metrics(&self) -> Vec<Plot> {
        let kind = if self.swept.is_empty() { PlotKind::Exactly } else { PlotKind::AtLeast };
        let metrics =
            Frame::of(self.results, "metrics").map_or(Vec::new(), |table| table.groups(&["quantity"]));
        let varying = metrics.into_iter().filter(|metric| metric.frame.rows.len() > self.cells.rows.len());
        varying
            .take(MOST_DRAWN)
            .map(|metric| Plot { y: vec![metric.key[0].to_string()], ..of_kind(kind) })
            .collect()
    }

    fn timeline(&self) -> Vec<Plot> {
        let mut plots = Vec::new();
        if self.summary.varies("step") {
            plots = self.records(&Some(self.summary.clone()));
        }
        if plots.is_empty() || self.cells.rows.len() > 12 {
            for record in self.results.about.records.iter().take(MOST_DRAWN) {
                plots.extend(self.against_axes(&format!("{record}_mean")).into_iter().take(1));
            }
        }
        if plots.is_empty() {
            plots.push(Plot { y: self.results.about.records.clone(), ..of_kind(PlotKind::Bar) });
        }
        plots
    }

    /// A heat map for two long numeric axes, and then whatever suits: lines or bars.
    fn against_axes(&self, column: &str) -> Vec<Plot> {
        // Cells that are all equal would make a flat line.
        if self.swept.is_empty() || !self.cells.varies(column) {
            return Vec::new();
        }
        let numeric = self.swept.iter().filter(|axis| self.cells.is_numeric(axis));
        let mut long: Vec<_> = numeric.map(|axis| (self.cells.levels(axis).len(), axis.clone())).collect();
        long.retain(|(length, _)| *length >= 3);
        long.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
        let plot = |kind, x: Option<&String>| Plot { x: x.cloned(), y: vec![column.into()], ..of_kind(kind) };
        match &long[..] {
            [] => {
                let longest = self.swept.iter().rev().max_by_key(|axis| self.cells.levels(axis).len());
                vec![plot(PlotKind::Bar, longest)]
            }
            [(_, x)] => vec![plot(PlotKind::Line, Some(x))],
            [(_, x), (_, y), ..] => {
                let heat = Plot {
                    y: vec![y.clone()],
                    value: Some(column.into()),
                    ..plot(PlotKind::Heatmap, Some(x))
                };
                vec![heat, plot(PlotKind::Line, Some(x))]
            }
        }
    }

    /// Without a sweep, records of a like size share a figure. Otherwise each has its own.
    fn records(&self, table: &Option<Frame>) -> Vec<Plot> {
        let Some(table) = table else { return Vec::new() };
        let mut figures: Vec<(f64, Vec<String>)> = Vec::new();
        for record in &self.results.about.records {
            let Some([lowest, highest]) = table.extremes(&format!("{record}_mean")) else { continue };
            let size = lowest.1.value.abs().max(highest.1.value.abs());
            let alike = |(other, names): &&mut (f64, Vec<String>)| {
                (0.2..=5.0).contains(&(size / other)) && names.len() < 6
            };
            match figures.iter_mut().filter(|_| self.swept.is_empty()).find(alike) {
                Some((_, names)) => names.push(record.clone()),
                None => figures.push((size, vec![record.clone()])),
            }
        }
        figures
            .into_iter()
            .take(2 * MOST_DRAWN)
            .map(|(_, y)| Plot { y, ..of_kind(PlotKind::Timeline) })
            .collect()
    }
}
