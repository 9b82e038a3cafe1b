//! A figure cut into parts, for when it needs several pages.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use super::{
    Bar, Bars, Categories, Cells, Chart, Figure, Heat, Line, Lines, Listing, Panel, Scale, Scatter, Tile,
    marks,
};

/// The widest name is all but surely among this many of the longest.
const MEASURED: usize = 24;

/// How many of each thing a figure has that can go on another page. None is less than 1.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub panels: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Figure {
    pub(crate) fn size(&self) -> Size {
        let (panels, rows, columns) = match &self.chart {
            Chart::Lines(lines) => (lines.panels.len(), 1, lines.x.names.len()),
            Chart::Bars(bars) => (bars.panels.len(), bars.categories.names.len(), 1),
            Chart::Heat(heat) => (heat.panels.len(), heat.rows.names.len(), heat.columns.names.len()),
            Chart::Scatter(scatter) => (scatter.panels.len(), 1, 1),
            Chart::Table(listing) => {
                (1, listing.rows.len(), listing.header.len().saturating_sub(listing.keys.max(1)))
            }
        };
        Size { panels: panels.max(1), rows: rows.max(1), columns: columns.max(1) }
    }

    /// The figure with its scales and decimals settled, so that its parts can be compared by eye.
    pub(crate) fn with_shared_scales(&self) -> Self {
        let mut figure = self.clone();
        match &mut figure.chart {
            Chart::Lines(Lines { x, y, panels, .. }) => {
                let points = || marks(panels).flat_map(|line| &line.points);
                x.span = span(points().map(|point| point.0));
                let shown = points()
                    .filter(|point| x.range.is_none_or(|[low, high]| (low..=high).contains(&point.0)));
                y.span = span(shown.flat_map(|(_, y)| [y.low, y.high]));
            }
            Chart::Bars(bars) => {
                bars.longest = bars.categories.names.clone();
                bars.longest.sort_by_key(|name| Reverse(name.chars().count()));
                bars.longest.truncate(MEASURED);
                bars.value.decimals = Some(bars.decimals());
                bars.value.span = span(bars.panels.iter().flat_map(|panel| ends(panel, bars.stacked)));
            }
            Chart::Heat(heat) => {
                heat.value.decimals = Some(heat.decimals());
                heat.value.span = span(marks(&heat.panels).map(|tile| tile.value));
            }
            Chart::Scatter(Scatter { x, y, panels, .. }) => {
                x.span = span(marks(panels).map(|spot| spot.x));
                y.span = span(marks(panels).flat_map(|spot| [spot.y.low, spot.y.high]));
            }
            Chart::Table(_) => {}
        }
        figure
    }

    pub(crate) fn part(&self, panels: Range<usize>, rows: Range<usize>, columns: Range<usize>) -> Self {
        let within = |range: &Range<usize>, place: usize| range.contains(&place).then(|| place - range.start);
        let names =
            |all: &Categories, range| Categories { label: all.label.clone(), names: some(&all.names, range) };
        let chart = match &self.chart {
            Chart::Lines(lines) => {
                let shown = |line: &Line| {
                    let point = |&(x, y): &(f64, _)| Some((within(&columns, x as usize)? as f64, y));
                    Some(match lines.x.names.is_empty() {
                        true => line.clone(),
                        false => {
                            Line { points: line.points.iter().filter_map(point).collect(), ..line.clone() }
                        }
                    })
                };
                Chart::Lines(Lines {
                    x: Scale { names: some(&lines.x.names, &columns), ..lines.x.clone() },
                    y: lines.y.clone(),
                    legend: lines.legend.clone(),
                    panels: kept(&lines.panels, &panels, shown),
                    ..*lines
                })
            }
            Chart::Bars(bars) => Chart::Bars(Bars {
                value: bars.value.clone(),
                categories: names(&bars.categories, &rows),
                legend: bars.legend.clone(),
                panels: kept(&bars.panels, &panels, |bar| {
                    Some(Bar { category: within(&rows, bar.category)?, ..bar.clone() })
                }),
                longest: bars.longest.clone(),
                ..*bars
            }),
            Chart::Heat(heat) => Chart::Heat(Heat {
                columns: names(&heat.columns, &columns),
                rows: names(&heat.rows, &rows),
                value: heat.value.clone(),
                panels: kept(&heat.panels, &panels, |tile| {
                    Some(Tile {
                        column: within(&columns, tile.column)?,
                        row: within(&rows, tile.row)?,
                        ..*tile
                    })
                }),
            }),
            Chart::Scatter(scatter) => {
                Chart::Scatter(Scatter { panels: some(&scatter.panels, &panels), ..scatter.clone() })
            }
            Chart::Table(listing) => {
                let keys = listing.keys.max(1);
                let columns = columns.start + keys..columns.end + keys;
                let rows = some(&listing.rows, &rows).into_iter();
                Chart::Table(Listing {
                    header: [some(&listing.header, &(0..keys)), some(&listing.header, &columns)].concat(),
                    rows: rows.map(|row| [some(&row, &(0..keys)), some(&row, &columns)].concat()).collect(),
                    note: listing.note.clone(),
                    keys,
                })
            }
        };
        let cells = Cells {
            held: self.cells.held.clone(),
            series: self.cells.series.clone(),
            panels: some(&self.cells.panels, &panels),
            rows: some(&self.cells.rows, &rows),
            columns: some(&self.cells.columns, &columns),
            x: self.cells.x.clone(),
            spots: some(&self.cells.spots, &panels),
        };
        Self {
            subtitle: self.subtitle.clone(),
            look: self.look.clone(),
            cells,
            ..Self::new(&self.name, &self.title, chart)
        }
    }
}

/// Those of the items that are in `range`, which may pass their end.
fn some<T: Clone>(items: &[T], range: &Range<usize>) -> Vec<T> {
    items.iter().take(range.end).skip(range.start).cloned().collect()
}

fn kept<T>(panels: &[Panel<T>], range: &Range<usize>, keep: impl Fn(&T) -> Option<T>) -> Vec<Panel<T>> {
    let panel = |panel: &Panel<T>| Panel {
        title: panel.title.clone(),
        marks: panel.marks.iter().filter_map(&keep).collect(),
    };
    panels.iter().take(range.end).skip(range.start).map(panel).collect()
}

fn span(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    ends.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

/// How far each of a panel's bars, or stacks, reaches.
fn ends(panel: &Panel<Bar>, stacked: bool) -> Vec<f64> {
    if !stacked {
        return panel.marks.iter().flat_map(|bar| [bar.estimate.low, bar.estimate.high]).collect();
    }
    let mut stacks: HashMap<(usize, bool), f64> = HashMap::new();
    for Bar { category, estimate, .. } in &panel.marks {
        *stacks.entry((*category, estimate.value < 0.0)).or_default() += estimate.value;
    }
    stacks.into_values().collect()
}
