//! A figure's points, bars and tiles in words, for a reader who points at one.

use std::collections::BTreeMap;

use quintain_results::Estimate;
use quintain_results::format::{Unit, written};
use serde::Serialize;

use super::{Categories, Chart, Figure, Legend, Panel, Scale};

/// One point, bar or tile of a drawing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Mark {
    /// Its top left corner, in points from the drawing's. A point on a line has no width or height.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// Its name in the legend, if there is one.
    pub series: String,
    /// Its panel's title, if there is one.
    pub panel: String,
    /// What to tell the reader: labels, each with its value as it is printed.
    pub values: Vec<(String, String)>,
    /// The sweep's axes that it stands for, each with its value as it is stored.
    pub cell: Vec<(String, String)>,
}

/// Which of a figure's data was drawn somewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Datum {
    pub panel: usize,
    pub series: usize,
    /// Its place along the foot: a number, or which name or column.
    pub x: f64,
    /// Which bar or row of tiles, or which of its panel's spots.
    pub row: usize,
    pub estimate: Estimate,
}

/// Some of the sweep's axes, each with a value.
pub(crate) type Settings = Vec<(String, String)>;

/// What each part of a figure says about the cell of the sweep that a datum comes from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    pub held: Settings,
    pub panels: Vec<Settings>,
    pub series: Vec<Settings>,
    pub rows: Vec<Settings>,
    pub columns: Vec<Settings>,
    /// The axis whose numbers run along the foot.
    pub x: Option<String>,
    /// Of a scatter plot: for each panel, each spot's.
    pub spots: Vec<Vec<Settings>>,
}

impl Figure {
    /// The datum's mark, but for its place.
    pub(crate) fn mark(&self, datum: &Datum) -> Mark {
        let &Datum { panel, series, x, row, estimate } = datum;
        let named = |names: &Categories, place: usize| (names.label.clone(), nth(&names.names, place));
        let of_series =
            |legend: &Legend| if legend.names.len() > 1 { nth(&legend.names, series) } else { String::new() };
        let (series_name, title, mut values, scale) = match &self.chart {
            Chart::Lines(lines) => {
                (of_series(&lines.legend), title(&lines.panels, panel), vec![lines.x.place(x)], &lines.y)
            }
            Chart::Bars(bars) => (
                of_series(&bars.legend),
                title(&bars.panels, panel),
                vec![named(&bars.categories, row)],
                &bars.value,
            ),
            Chart::Heat(heat) => {
                let place = vec![named(&heat.columns, x as usize), named(&heat.rows, row)];
                (String::new(), title(&heat.panels, panel), place, &heat.value)
            }
            Chart::Scatter(scatter) => {
                let name = (String::new(), scatter.panels[panel].marks[row].label.clone());
                let place = [vec![name], scatter.x.reading(Estimate::exact(x))].concat();
                (of_series(&scatter.legend), title(&scatter.panels, panel), place, &scatter.y)
            }
            Chart::Table(_) => return Mark::default(),
        };
        values.extend(scale.reading(estimate));
        values.retain(|(_, text)| !text.is_empty());
        let cells = &self.cells;
        let cell = [
            nth(&cells.panels, panel),
            nth(&cells.series, series),
            nth(&cells.rows, row),
            nth(&cells.columns, x as usize),
            Vec::from_iter(cells.x.clone().map(|axis| (axis, x.to_string()))),
            cells.spots.get(panel).map(|spots| nth(spots, row)).unwrap_or_default(),
            cells.held.clone(),
        ];
        let cell = BTreeMap::from_iter(cell.concat()).into_iter().collect();
        Mark { series: series_name, panel: title, values, cell, ..Mark::default() }
    }
}

impl Scale {
    /// A value that was chosen, and not measured.
    fn place(&self, value: f64) -> (String, String) {
        let text = match self.names.get(value as usize) {
            Some(name) => name.clone(),
            None if self.unit == Unit::Number => written(value),
            None => self.unit.show(value),
        };
        (self.label.clone(), text)
    }

    fn reading(&self, estimate: Estimate) -> Vec<(String, String)> {
        let show = |value: f64| self.unit.show(value);
        match self.band {
            _ if !self.names.is_empty() => vec![self.place(estimate.value)],
            Some(band) if !estimate.is_exact() => vec![
                (self.label.clone(), show(estimate.value)),
                (band.into(), format!("{} to {}", show(estimate.low), show(estimate.high))),
            ],
            _ => vec![(self.label.clone(), self.unit.with_margin(estimate))],
        }
    }
}

fn nth<T: Clone + Default>(items: &[T], place: usize) -> T {
    items.get(place).cloned().unwrap_or_default()
}

fn title<T>(panels: &[Panel<T>], place: usize) -> String {
    panels[place].title.clone()
}
