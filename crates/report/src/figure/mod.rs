//! What a figure shows, with nothing about where it goes on the page.

mod marks;
mod parts;

pub use marks::Mark;
pub(crate) use marks::{Cells, Datum, Settings};
pub(crate) use parts::Size;
use quintain_results::format::Unit;
use quintain_results::{Estimate, Look};

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// The stem of its files, which is made safe and unique before use.
    pub name: String,
    pub title: String,
    /// Smaller, under the title: what bands mean, or what is held fixed.
    pub subtitle: String,
    pub chart: Chart,
    /// `None` takes the report's look.
    pub look: Option<Look>,
    pub cells: Cells,
    /// What was asked for and is past a limit, as sentences. Its subtitle may be the user's own, and not say.
    pub omitted: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Chart {
    Lines(Lines),
    Bars(Bars),
    Heat(Heat),
    Scatter(Scatter),
    Table(Listing),
}

/// A numeric axis, or a heat map's colours. Panels share their scales.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scale {
    pub label: String,
    pub unit: Unit,
    /// `None` fits the data.
    pub range: Option<[f64; 2]>,
    /// A value to rule a line at, such as 0.5 for an even fight. A heat map's colours diverge from it.
    pub guide: Option<f64>,
    /// Names for the positions 0, 1, 2…, in place of numbers.
    pub names: Vec<String>,
    /// Runs downwards or leftwards, as ranks do.
    pub reversed: bool,
    /// Of the values printed beside marks. `None` suits them to the data.
    pub decimals: Option<usize>,
    /// What its intervals are, if not 95% intervals: "Middle 90%".
    pub band: Option<&'static str>,
    /// The lowest and highest value on any of the figure's pages, which each page must have room for.
    pub span: Option<[f64; 2]>,
}

/// One of a figure's small multiples. A lone panel has no title.
#[derive(Clone, Debug)]
pub(crate) struct Panel<T> {
    pub title: String,
    pub marks: Vec<T>,
}

/// The series' names. With fewer than two, no legend is drawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legend {
    pub title: String,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lines {
    pub x: Scale,
    pub y: Scale,
    pub legend: Legend,
    pub panels: Vec<Panel<Line>>,
    /// Upright columns in place of a line, for a lone distribution. If `y` has `decimals`, they show their values.
    pub columns: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Its place in the legend.
    pub series: usize,
    /// By rising x. The intervals are drawn as a band.
    pub points: Vec<(f64, Estimate)>,
    /// A second, darker band: x, low, high.
    pub inner: Vec<(f64, f64, f64)>,
}

/// Bars that run left or right from zero, so that long names have room.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bars {
    pub value: Scale,
    /// From the top down.
    pub categories: Categories,
    pub legend: Legend,
    /// A category's bars lie end to end, not one under another. Negative ones stack leftwards.
    pub stacked: bool,
    pub panels: Vec<Panel<Bar>>,
    /// The longest names on any of the figure's pages, which each page leaves room for.
    pub longest: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Categories {
    pub label: String,
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bar {
    pub category: usize,
    pub series: usize,
    pub estimate: Estimate,
    /// Printed at the bar's end in place of its value.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Heat {
    pub columns: Categories,
    /// From the top down.
    pub rows: Categories,
    pub value: Scale,
    pub panels: Vec<Panel<Tile>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub column: usize,
    pub row: usize,
    pub value: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scatter {
    pub x: Scale,
    pub y: Scale,
    pub legend: Legend,
    pub panels: Vec<Panel<Spot>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub x: f64,
    pub y: Estimate,
    pub series: usize,
    /// The frontier's labels are placed first, and any that find no room are left off.
    pub label: String,
    /// Those on the frontier are filled, and joined by a line.
    pub frontier: bool,
}

/// A table for people to read.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub header: Vec<String>,
    /// How many columns say which row this is. A table too wide for a page repeats them, or the first.
    pub keys: usize,
    pub rows: Vec<Vec<Entry>>,
    /// Under the table: what was left out, or what ± means.
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub text: String,
    /// What it sorts by. Columns of numbers are set flush right.
    pub number: Option<f64>,
}

impl Figure {
    pub(crate) fn new(name: impl Into<String>, title: impl Into<String>, chart: Chart) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            subtitle: String::new(),
            chart,
            look: None,
            cells: Cells::default(),
            omitted: Vec::new(),
        }
    }
}

impl Scale {
    pub(crate) fn new(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, ..Self::default() }
    }

    pub(crate) fn shared(&self) -> impl Iterator<Item = f64> {
        self.span.into_iter().flatten()
    }

    /// Unless its decimals are set, a share takes more where it would read as none or all.
    pub(crate) fn printed(&self, value: f64, decimals: usize) -> String {
        if self.decimals.is_some() {
            self.unit.in_column(value, decimals)
        } else {
            self.unit.rounded(value, decimals)
        }
    }

    fn decimals_for(&self, values: impl Iterator<Item = f64>) -> usize {
        let finite = values.filter(|value| value.is_finite());
        self.decimals.unwrap_or_else(|| self.unit.shared_decimals(finite.map(Estimate::exact)))
    }
}

fn marks<T>(panels: &[Panel<T>]) -> impl Iterator<Item = &T> {
    panels.iter().flat_map(|panel| &panel.marks)
}

impl Bars {
    pub(crate) fn decimals(&self) -> usize {
        self.value.decimals_for(marks(&self.panels).map(|bar| bar.estimate.value))
    }
}

impl Heat {
    pub(crate) fn decimals(&self) -> usize {
        self.value.decimals_for(marks(&self.panels).map(|tile| tile.value))
    }
}

impl Spot {
    pub(crate) fn at(&self) -> (f64, f64) {
        (self.x, self.y.value)
    }
}

impl Entry {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), number: None }
    }

    /// `54.3% ± 0.1`, or a dash for what is undefined.
    pub(crate) fn estimate(estimate: Option<Estimate>, unit: Unit) -> Self {
        match estimate {
            Some(estimate) => Self { text: unit.with_margin(estimate), number: Some(estimate.value) },
            None => Self::text("–"),
        }
    }
}

impl Listing {
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column).is_some_and(|entry| entry.number.is_some()))
    }
}
