//! The figures and sentences of the balance studies, and the verdicts on claims and expectations.

mod best;
mod checks;
mod diff;
mod fun;
mod ranking;
mod tournament;
mod tune;
mod variation;
mod worth;

use quintain_results::{Estimate, Kind, Results, format};

use crate::content::Content;
use crate::figure::{Bar, Bars, Categories, Chart, Listing, Panel, Scale};
use crate::frame::{Frame, Group, axes, thinned};
use crate::listings::Lister;
use crate::names::Names;

/// Cells of a sweep that get a panel or a sentence each.
const MOST_CELLS: usize = 6;
/// Bars in one panel.
const MOST_BARS: usize = 24;

pub(crate) fn add_to(content: &mut Content, results: &Results) {
    let sweep = Sweep { results, names: Names::of(results) };
    match results.about.kind {
        Kind::Tournament => tournament::add_to(content, &sweep),
        Kind::Tune => tune::add_to(content, &sweep),
        Kind::Worth => worth::add_to(content, &sweep),
        Kind::Diff => diff::add_to(content, &sweep),
        Kind::Fight => fun::add_to(content, &sweep),
        Kind::Roll | Kind::Timeline => None,
    };
    best::add_to(content, &sweep);
    variation::add_to(content, &sweep);
    checks::add_to(content, &sweep);
}

struct Sweep<'a> {
    results: &'a Results,
    names: Names<'a>,
}

impl<'a> Sweep<'a> {
    fn table(&self, name: &str) -> Option<Frame<'a>> {
        Frame::of(self.results, name)
    }

    /// The axes that differ among some rows.
    fn axes(&self, frame: &Frame) -> Vec<String> {
        axes(self.results).into_iter().filter(|axis| frame.varies(axis)).collect()
    }

    /// A few cells, evenly spread, each with a heading for its panel.
    fn cells(&self, frame: &Frame<'a>) -> Vec<(String, Frame<'a>)> {
        let axes = self.axes(frame);
        let headed = |group: Group<'a>| (self.names.settings(&axes, &group.key), group.frame);
        thinned(&frame.groups(&axes).into_iter().map(headed).collect::<Vec<_>>(), MOST_CELLS)
    }

    /// Says so if `cells` leaves some out.
    fn cells_shown(&self, frame: &Frame<'a>) -> String {
        match (self.cells(frame).len(), frame.groups(&self.axes(frame)).len()) {
            (shown, all) if shown < all => format!(" Shows {shown} of {} cells.", format::count(all as u64)),
            _ => String::new(),
        }
    }

    /// An entry as the scenario labels it.
    fn entry(&self, frame: &Frame, column: &str, row: usize) -> String {
        self.names.value(&frame.table.value(column, row))
    }

    /// The axes and `keys`, then those of `columns` that are defined somewhere.
    fn listing(&self, frame: &Frame, keys: &[&str], columns: &[&str]) -> Listing {
        let keys: Vec<String> =
            self.axes(frame).into_iter().chain(keys.iter().map(|&key| key.into())).collect();
        let defined =
            columns.iter().filter(|column| frame.rows.iter().any(|&row| !frame.text(column, row).is_empty()));
        let columns: Vec<_> = defined
            .map(|&column| {
                (
                    column.to_owned(),
                    frame.table.spec(column).map(|spec| self.names.unit_of(spec)).unwrap_or_default(),
                )
            })
            .collect();
        Lister::new(&self.names).flat(frame, &keys, &columns)
    }
}

/// One bar to a name, with its interval and perhaps a note at its end.
type Named = (String, Estimate, Option<String>);

/// Bars in panels that share their names, which run from the top in the order first met.
fn bars(value: Scale, panels: Vec<(String, Vec<Named>)>) -> Chart {
    let mut names: Vec<String> = Vec::new();
    let mut bar = |(name, estimate, note): Named| {
        let category = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        });
        Bar { category, series: 0, estimate, note }
    };
    let panel = |(title, named): (String, Vec<Named>)| Panel {
        title,
        marks: named.into_iter().map(&mut bar).collect(),
    };
    let panels = panels.into_iter().map(panel).collect();
    Chart::Bars(Bars {
        value,
        categories: Categories { label: String::new(), names },
        panels,
        ..Bars::default()
    })
}

/// `a, b, c and 9 more`.
fn some_of(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most + 1 {
        let more = format!("{} more", format::count((items.len() - most) as u64));
        items.splice(most.., [more]);
    }
    format::list(items, "and")
}

/// What a subtitle says of the intervals, if there are any.
fn whiskers(frame: &Frame, column: &str) -> &'static str {
    let is_exact = frame.estimates(column).iter().all(|(_, estimate)| estimate.is_exact());
    if is_exact { "" } else { " Whiskers are 95% intervals." }
}
