//! Which of a sweep's axes become series, which become panels, and which are held fixed.

use quintain_results::{Value, format};

use super::request::Request;
use crate::figure::{Legend, Panel};
use crate::frame::{Frame, thinned};

pub(super) const MAX_SERIES: usize = 12;
/// What is shown of an axis too long to show whole.
const SAMPLE: usize = 6;
const PANELS: usize = 12;
/// When the plot itself asks for them.
const MOST_ASKED: usize = 24;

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
        for asked in [&plot.series, &plot.facet] {
            asked.iter().fold(MOST_ASKED, |room, column| (room / cast.thin(column, room).max(1)).max(1));
        }
        let mut left: Vec<String> = request.unassigned();
        left.retain(|column| !drawn.contains(&column.as_str()));
        for time in left.extract_if(.., |column| column == "step" || column == "round") {
            cast.hold(&time, cast.frame.levels(&time).pop());
        }
        let size = |cast: &Self, column: &String| cast.frame.levels(column).len();
        let merit = |column: &String| {
            let size = size(&cast, column);
            (size <= series_room, !cast.frame.is_numeric(column), size)
        };
        let best = (0..left.len()).rev().max_by_key(|&place| merit(&left[place]));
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

    /// Keeps at most `most` of a column's values, says so, and returns how many.
    pub(super) fn thin(&mut self, column: &str, most: usize) -> usize {
        let levels = self.frame.levels(column);
        let kept = thinned(&levels, most);
        if kept.len() < levels.len() {
            let (name, all) = (self.request.names.in_sentence(column), format::count(levels.len() as u64));
            self.notes.push(format!("Shows {} of the {all} values of {name}.", kept.len()));
            self.frame = self.frame.keep(column, &kept);
        }
        kept.len()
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
