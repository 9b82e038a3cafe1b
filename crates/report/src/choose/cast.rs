//! Which of a sweep's axes become series, which become panels, and which are held fixed.

use std::collections::HashSet;

use quintain_results::{Value, format};

use super::order::sorted;
use super::request::Request;
use crate::figure::{Cells, Legend, Panel, Settings};
use crate::frame::{Frame, axes, thinned};

pub(super) const MAX_SERIES: usize = 12;
/// What is shown of an axis too long to show whole.
const SAMPLE: usize = 6;
const PANELS: usize = 12;

pub(super) struct Cast<'a> {
    request: &'a Request<'a>,
    pub frame: Frame<'a>,
    pub series: Vec<String>,
    facets: Vec<String>,
    /// What was held fixed or left out, as sentences.
    pub notes: Vec<String>,
}

impl<'a> Cast<'a> {
    /// Gives a part to every dimension but those in `drawn`, with room for `series_room` series.
    pub(super) fn new(
        request: &'a Request<'a>,
        frame: Frame<'a>,
        drawn: &[&str],
        series_room: usize,
    ) -> Self {
        let plot = request.plot;
        let mut cast =
            Self { request, frame, series: plot.series.clone(), facets: plot.facet.clone(), notes: vec![] };
        let limits = request.limits();
        cast.take(&plot.series, limits.series);
        cast.take(&plot.facet, limits.panels);
        let mut left: Vec<String> = request.unassigned();
        left.retain(|column| !drawn.contains(&column.as_str()));
        for time in left.extract_if(.., |column| column == "step" || column == "round") {
            cast.hold(&time, cast.frame.levels(&time).pop());
        }
        let size = |cast: &Self, column: &String| cast.frame.levels(column).len();
        // A sample stands well enough for a range of numbers, but not for a list of names.
        let is_whole = |cast: &Self, column: &String| request.is_asked() && !cast.frame.is_numeric(column);
        let merit = |column: &String| {
            let size = size(&cast, column);
            (size <= series_room, !cast.frame.is_numeric(column), size)
        };
        let may_be_series =
            |&place: &usize| size(&cast, &left[place]) <= series_room || !is_whole(&cast, &left[place]);
        let best = (0..left.len()).rev().filter(may_be_series).max_by_key(|&place| merit(&left[place]));
        if let Some(place) = best.filter(|_| cast.series.is_empty() && series_room > 1) {
            let column = left.remove(place);
            if size(&cast, &column) > series_room {
                cast.thin(
                    &column,
                    if cast.frame.is_numeric(&column) { SAMPLE.min(series_room) } else { series_room },
                );
            }
            cast.series.push(column);
        }
        left.sort_by_cached_key(|column| size(&cast, column) > PANELS);
        for column in left {
            let (size, room) = (size(&cast, &column), PANELS / cast.frame.groups(&cast.facets).len().max(1));
            if size > room
                && plot.series.is_empty()
                && size * cast.frame.groups(&cast.series).len() <= series_room
            {
                cast.series.push(column);
            } else if is_whole(&cast, &column) {
                let room = limits.panels / cast.frame.groups(&cast.facets).len().max(1);
                cast.take(std::slice::from_ref(&column), room.max(1));
                cast.facets.push(column);
            } else if size <= room || room >= 3 {
                cast.thin(&column, if size <= room { room } else { room.min(SAMPLE) });
                cast.facets.push(column);
            } else {
                let levels = cast.frame.levels(&column);
                let middle = if cast.frame.is_numeric(&column) { size / 2 } else { 0 };
                cast.hold(&column, levels.get(middle).cloned());
            }
        }
        cast
    }

    /// Keeps a sample of at most `most` of a column's values, and says so.
    fn thin(&mut self, column: &str, most: usize) {
        let levels = self.frame.levels(column);
        let kept = thinned(&levels, most);
        if kept.len() < levels.len() {
            let (name, all) = (self.request.names.in_sentence(column), format::count(levels.len() as u64));
            self.notes.push(format!("Shows {} of the {all} values of {name}.", kept.len()));
            self.frame = self.frame.keep(column, &kept);
        }
    }

    /// Keeps all the groups by `columns`, or past `most` the first of them, and says so. A range of
    /// numbers is sampled instead.
    pub(super) fn take(&mut self, columns: &[String], most: usize) {
        if self.frame.groups(columns).len() <= most {
            return;
        }
        let groups = sorted(self.request, &self.frame, columns).groups(columns);
        match columns {
            [only] if self.frame.is_numeric(only) && self.request.plot.sort.is_empty() => {
                self.thin(only, most)
            }
            _ => {
                let names =
                    Vec::from_iter(columns.iter().map(|column| self.request.names.in_sentence(column)));
                let [most_told, all] = [most, groups.len()].map(|count| format::count(count as u64));
                self.notes.push(format!(
                    "Shows the first {most_told} of the {all} values of {}.",
                    format::list(names, "and")
                ));
                let kept: HashSet<usize> =
                    groups.into_iter().take(most).flat_map(|group| group.frame.rows).collect();
                self.frame = self.frame.filter(|row| kept.contains(&row));
            }
        }
        self.request.omitted.borrow_mut().extend(self.notes.last().cloned());
    }

    /// Up to `most` of a column's values, in the plot's order if it has one.
    pub(super) fn levels(&mut self, column: &str, most: usize) -> Vec<Value> {
        self.frame = sorted(self.request, &self.frame, &[column]);
        self.take(&[column.into()], most);
        match self.request.plot.sort.is_empty() {
            true => self.frame.levels(column),
            false => self.frame.groups(&[column]).into_iter().flat_map(|group| group.key).collect(),
        }
    }

    /// For a chart with no rows, `sort` orders the series and the panels.
    pub(super) fn order_series(&mut self) {
        for columns in [&self.series, &self.facets] {
            self.frame = sorted(self.request, &self.frame, columns);
        }
    }

    /// Those of `columns` that the sweep sets, with their values in a row.
    pub(super) fn settings(&self, columns: &[String], row: usize) -> Settings {
        let swept = columns.iter().filter(|column| self.request.is_swept(column));
        swept.map(|column| (column.clone(), self.frame.text(column, row))).collect()
    }

    /// What each of a column's values says about the cell.
    pub(super) fn settings_of(&self, column: &str, levels: &[Value]) -> Vec<Settings> {
        let swept = levels.iter().filter(|_| self.request.is_swept(column));
        swept.map(|level| vec![(column.to_owned(), level.to_string())]).collect()
    }

    /// What the panels, the series and all that is held fixed say about the cell.
    pub(super) fn cells(&self, measures: &[String]) -> Cells {
        let of = |columns: &[String]| {
            Vec::from_iter(
                self.frame.groups(columns).iter().map(|group| self.settings(columns, group.frame.rows[0])),
            )
        };
        let mut held = axes(self.request.results);
        held.retain(|axis| !self.frame.varies(axis));
        let series = of(&self.series).into_iter().flat_map(|settings| vec![settings; measures.len()]);
        Cells {
            held: of(&held).concat(),
            panels: of(&self.facets),
            series: series.collect(),
            ..Cells::default()
        }
    }

    /// For charts that have no series: any that the plot asks for become panels.
    pub(super) fn without_series(&mut self) {
        self.facets.append(&mut self.series);
    }

    fn hold(&mut self, column: &str, value: Option<Value>) {
        let value = Vec::from_iter(value);
        self.notes.push(self.request.names.settings(&[column], &value) + ".");
        self.frame = self.frame.keep(column, &value);
    }

    /// A series for each of `measures` in each group of the series' columns.
    pub(super) fn legend(&self, measures: &[String]) -> Legend {
        let names = &self.request.names;
        let name = |key: &[Value], measure: &String| match (key, measures) {
            (_, [_]) => names.values(key),
            ([], _) => names.column(measure),
            _ => format!("{}: {}", names.values(key), names.in_sentence(measure)),
        };
        let groups = self.frame.groups(&self.series);
        let entries =
            groups.iter().flat_map(|group| measures.iter().map(|measure| name(&group.key, measure)));
        Legend { title: names.columns(&self.series), names: entries.collect() }
    }

    /// Fills each panel by calling `marks` with a series' number, its rows and its measure.
    pub(super) fn panels<T>(
        &self,
        measures: &[String],
        marks: impl Fn(usize, &Frame, &str) -> Vec<T>,
    ) -> Vec<Panel<T>> {
        let keys: Vec<_> = self.frame.groups(&self.series).into_iter().map(|group| group.key).collect();
        let mut panels = Vec::new();
        for facet in self.frame.groups(&self.facets) {
            let mut panel =
                Panel { title: self.request.names.settings(&self.facets, &facet.key), marks: Vec::new() };
            for group in facet.frame.groups(&self.series) {
                let first = keys.iter().position(|key| *key == group.key).unwrap_or(0) * measures.len();
                for (place, measure) in measures.iter().enumerate() {
                    panel.marks.extend(marks(first + place, &group.frame, measure));
                }
            }
            panels.push(panel);
        }
        panels
    }
}
