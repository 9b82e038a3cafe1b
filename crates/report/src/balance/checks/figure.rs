//! A check's figures as bars, with a rule at the bound that they are held to.

use quintain_results::format;
use quintain_results::format::capitalised;

use super::Check;
use crate::balance::{MOST_BARS, whiskers};
use crate::figure::{Bar, Bars, Categories, Chart, Figure, Legend, Panel, Scale};
use crate::frame::Frame;

/// Figures set side by side in each of several cases.
const MOST_SERIES: usize = 4;

impl Check<'_> {
    pub(super) fn figure(&self) -> Option<Figure> {
        let (names, first) = (&self.sweep.names, self.cases.first()?);
        let (places, is_alone) = (self.drawn(first)?, self.cases.len() == 1);
        // One bar adds nothing to a claim's sentence, but shows an expectation how much room it has.
        if is_alone && places.len() == 1 && self.is_claim() {
            return None;
        }
        let top = first.rows[places[0]];
        let (worked, unit) = self.label(first, top)?;
        let mut cases: Vec<&Frame> = self.cases.iter().collect();
        let most = (MOST_BARS / places.len()).max(1);
        if cases.len() > most {
            cases.sort_by_key(|case| {
                ["refuted", "too close to call"].map(|bad| case.text("verdict", case.rows[0]) != bad)
            });
            cases.truncate(most);
        }
        let mut marks = Vec::new();
        for (category, case) in cases.iter().enumerate() {
            for (series, &row) in places.iter().filter_map(|&place| case.rows.get(place)).enumerate() {
                let (Some(estimate), verdict) = (case.estimate("value", row), case.text("verdict", row))
                else {
                    continue;
                };
                let is_noted = !is_alone && series == 0 && verdict != "holds";
                let note = is_noted.then(|| format!("{} ({verdict})", unit.show(estimate.value)));
                let (category, series) = if is_alone { (series, 0) } else { (category, series) };
                marks.push(Bar { category, series, estimate, note });
            }
        }

        let figures =
            places.iter().map(|&place| names.column(&first.text("figure", first.rows[place]))).collect();
        let values = |case: &&Frame| {
            names
                .values(&Vec::from_iter(Self::settings(case).columns.iter().map(|(_, column)| column.get(0))))
        };
        let (categories, legend) = match is_alone {
            true => (Categories { label: String::new(), names: figures }, Legend::default()),
            false => (
                Categories {
                    label: names.columns(&Vec::from_iter(Self::settings(first).names())),
                    names: cases.iter().map(values).collect(),
                },
                Legend { title: String::new(), names: figures },
            ),
        };
        let column = first.text("column", top);
        let label = if column.is_empty() { capitalised(&worked) } else { names.column(&column) };
        let guide = first.number("bound", top);
        let ends = marks.iter().flat_map(|bar| [bar.estimate.low, bar.estimate.high]);
        let [least, most] = ends.fold([0.0_f64; 2], |[least, most], end| [least.min(end), most.max(end)]);
        // The bound is drawn however far off it is.
        let beyond = guide.filter(|bound| !(least..=most).contains(bound)).map(|bound| bound * 1.05);
        let value = Scale {
            guide,
            range: beyond.map(|bound| [least.min(bound), most.max(bound)]),
            ..Scale::new(label, unit)
        };

        let mut subtitle = format!(
            "{}: {}.{}",
            capitalised(&self.text("verdict")),
            self.text("that"),
            whiskers(first, "value")
        );
        if cases.len() < self.cases.len() {
            subtitle += &format!(" Shows {most} of {} cases.", format::count(self.count("cases")));
        }
        let title = Some(self.text("says")).filter(|says| !says.is_empty()).unwrap_or_else(|| self.name());
        let panels = (!marks.is_empty()).then(|| vec![Panel { title: String::new(), marks }])?;
        let chart = Chart::Bars(Bars { value, categories, legend, panels, ..Bars::default() });
        Some(Figure { subtitle, ..Figure::new(self.name(), title, chart) })
    }

    /// The places among a case's rows of what is held to a bound, or else of the figures read from one column.
    fn drawn(&self, case: &Frame) -> Option<Vec<usize>> {
        let (is_alone, top) = (self.cases.len() == 1, case.rows[0]);
        if !is_alone && case.number("bound", top).is_some() && self.label(case, top).is_some() {
            return Some(vec![0]);
        }
        let columns: Vec<String> = case.rows.iter().map(|&row| case.text("column", row)).collect();
        let wanted = columns.iter().find(|column| !column.is_empty())?;
        let alike = (0..columns.len()).filter(|&place| columns[place] == *wanted);
        Some(alike.take(if is_alone { MOST_BARS } else { MOST_SERIES }).collect())
    }
}
