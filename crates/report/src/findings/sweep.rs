//! What a sweep does to one column. Nothing is called a difference while the intervals overlap.

use quintain_results::format::{Unit, capitalised};
use quintain_results::{Estimate, Results};

use super::MOST_KEY_NUMBERS;
use crate::frame::{Frame, axes};
use crate::names::Names;

/// Sentences are given for this many axes at most.
const MOST_AXES: usize = 4;
/// One sentence can give the numbers of this many lines or cells.
pub(super) const MOST_NAMED: usize = 5;

/// The cells in which only one axis changes: each one's row, and its value.
pub(super) type Line = Vec<(usize, Estimate)>;

/// A column, and what a sentence calls it.
pub(crate) struct Subject<'a> {
    results: &'a Results,
    pub(super) names: Names<'a>,
    pub(super) cells: &'a Frame<'a>,
    pub(super) column: String,
    pub(super) phrase: String,
    pub(super) unit: Unit,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(results: &'a Results, cells: &'a Frame<'a>, column: &str, phrase: String) -> Self {
        let names = Names::of(results);
        Self { results, unit: names.unit(column), names, cells, column: column.into(), phrase }
    }

    /// `12.0% to 80.5%`, or one number if that is all there is.
    pub(crate) fn key_number(&self) -> Option<String> {
        Some(span(self.unit, self.cells.extremes(&self.column)?.map(|(_, end)| end.value), None))
    }

    /// A caption and a number for each of a few cells, or else for the highest and the lowest.
    pub(super) fn key_cells(&self, label: &str) -> Vec<(String, String)> {
        let cells = self.cells.estimates(&self.column);
        let is_long = cells.len() > MOST_KEY_NUMBERS;
        match self.cells.extremes(&self.column) {
            Some([lowest, highest]) if is_long && self.varies() => vec![
                self.key_cell(&format!("{label}, highest"), highest),
                self.key_cell(&format!("{label}, lowest"), lowest),
            ],
            _ if is_long => Vec::from_iter(self.key_number().map(|number| (label.into(), number))),
            _ => cells.into_iter().map(|cell| self.key_cell(label, cell)).collect(),
        }
    }

    pub(super) fn key_cell(&self, label: &str, (row, estimate): (usize, Estimate)) -> (String, String) {
        (format!("{label}{}", self.names.cell(self.cells, row)), self.show(estimate))
    }

    /// Whether some cell is clearly above another.
    pub(super) fn varies(&self) -> bool {
        self.cells.extremes(&self.column).is_some_and(|[lowest, highest]| highest.1.exceeds(lowest.1))
    }

    /// Its value, or its lowest and highest and where they are.
    pub(crate) fn range(&self) -> Option<String> {
        let [(low_row, lowest), (high_row, highest)] = self.cells.extremes(&self.column)?;
        let subject = capitalised(&self.phrase);
        let [low, high] = [lowest, highest].map(|end| self.unit.with_margin(end));
        Some(if self.cells.rows.len() == 1 {
            format!("{subject} is {low}.")
        } else if highest.exceeds(lowest) {
            let [from, to] = [low_row, high_row].map(|row| self.names.cell(self.cells, row));
            format!("{subject} ranges from {low}{from} to {high}{to}.")
        } else if lowest.value == highest.value || lowest.is_exact() && highest.is_exact() {
            format!("{subject} is {low} in every case.")
        } else {
            let middle = lowest.plus(highest).times(0.5);
            format!(
                "{subject} is about {} in every case: none differs by more than sampling error.",
                self.unit.with_margin(middle)
            )
        })
    }

    /// The numbers themselves if they are few. Otherwise the range, and then what each axis does.
    pub(crate) fn in_full(&self) -> Vec<String> {
        if !self.varies() {
            return Vec::from_iter(self.range());
        }
        let swept = self.swept();
        if let Some(axis) = self.along().filter(|axis| (1..=MOST_NAMED).contains(&self.lines(axis).len()))
            && let Some(course) = self.course(&axis)
        {
            let named = swept.iter().filter(|axis| swept.len() == 2 && !self.cells.is_numeric(axis));
            let overtaking = named.filter_map(|axis| self.overtaking(axis));
            return [course].into_iter().chain(self.turns(&axis)).chain(overtaking).collect();
        }
        if swept.len() == 1 && self.cells.rows.len() <= MOST_NAMED {
            return vec![self.ranking()];
        }
        let effect = |axis: &String| match self.cells.is_numeric(axis) {
            true => self.tendency(axis),
            false if swept.len() > 1 => self.best_choice(axis),
            false => None,
        };
        self.range().into_iter().chain(swept.iter().take(MOST_AXES).filter_map(effect)).collect()
    }

    /// A value without its margin, and with no more decimals than the margin allows.
    pub(super) fn show(&self, estimate: Estimate) -> String {
        let usual = self.unit.shared_decimals([Estimate::exact(estimate.value)]);
        self.unit.rounded(estimate.value, self.unit.shared_decimals([estimate]).min(usual))
    }

    fn swept(&self) -> Vec<String> {
        axes(self.results).into_iter().filter(|axis| self.cells.varies(axis)).collect()
    }

    pub(super) fn swept_but(&self, axis: &str) -> Vec<String> {
        self.swept().into_iter().filter(|other| other != axis).collect()
    }

    /// The numeric axis with the most values.
    pub(super) fn along(&self) -> Option<String> {
        let numeric = self.swept().into_iter().filter(|axis| self.cells.is_numeric(axis));
        numeric.rev().max_by_key(|axis| self.cells.levels(axis).len())
    }

    pub(super) fn axis(&self, axis: &str) -> String {
        self.names.in_sentence(axis)
    }

    pub(super) fn setting(&self, axis: &str, row: usize) -> String {
        self.names.value(&self.cells.table.value(axis, row))
    }

    /// The line along `axis` for each setting of the other axes.
    pub(super) fn lines(&self, axis: &str) -> Vec<Line> {
        let others = self.swept_but(axis);
        let along = self.cells.table.column(axis);
        let at = |row: usize| along.and_then(|along| along.get(row).number()).unwrap_or(0.0);
        let mut lines: Vec<_> =
            self.cells.groups(&others).iter().map(|group| group.frame.estimates(&self.column)).collect();
        lines.retain(|line| line.len() > 1);
        lines.iter_mut().for_each(|line| line.sort_by(|a, b| at(a.0).total_cmp(&at(b.0))));
        lines
    }

    pub(super) fn no_effect(&self, axis: &str, lines: &[Line]) -> String {
        let exact = lines.iter().flatten().all(|(_, estimate)| estimate.is_exact());
        let effect = if exact { "no effect" } else { "no effect beyond sampling error" };
        format!("Changing {} has {effect} on {}.", self.axis(axis), self.phrase)
    }
}

/// `1.5 to 2.0`, or one number if both ends print alike.
pub(super) fn span(unit: Unit, ends: [f64; 2], decimals: Option<usize>) -> String {
    let decimals = decimals.unwrap_or_else(|| unit.shared_decimals(ends.map(Estimate::exact)));
    let [from, to] = ends.map(|end| unit.rounded(end, decimals));
    if from == to { from } else { format!("{from} to {to}") }
}
