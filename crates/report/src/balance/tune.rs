//! A tuning: the value found in each cell, and the curve that the search traced on the way.

use std::cmp::Ordering;

use quintain_results::format::{Unit, written};
use quintain_results::{Plot, Role, Value, format};

use super::{MOST_CELLS, Sweep};
use crate::choose;
use crate::content::Content;
use crate::figure::{Chart, Entry, Figure, Legend, Line, Lines, Listing, Panel, Scale};
use crate::findings::Subject;
use crate::frame::Frame;

const RUNNERS_UP: usize = 6;

struct Tuning<'a> {
    sweep: &'a Sweep<'a>,
    cells: Frame<'a>,
    /// One, unless the search has a goal.
    varied: Vec<&'a str>,
    metric: &'a str,
}

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let (results, cells) = (sweep.results, sweep.table("summary")?);
    let search = results.tables.get("search")?;
    let named = |role| search.specs().filter(move |spec| spec.role == role).map(|spec| spec.name.as_str());
    let tuning =
        Tuning { sweep, varied: named(Role::Key).collect(), metric: named(Role::Figure).next()?, cells };
    let Tuning { cells, varied, metric, .. } = &tuning;
    let phrase = |column| format!("the tuned {}", sweep.names.in_sentence(column));
    let subject = |column| Subject::new(results, cells, column, phrase(column));
    content.key_numbers.extend(varied.iter().chain([metric]).filter_map(|&column| {
        let number = if column != *metric && cells.rows.len() == 1 {
            cells.number(column, 0).map(written)
        } else {
            subject(column).key_number()
        };
        Some((sweep.names.column(column), number?))
    }));
    let searched: f64 = cells.estimates("fights_searched").iter().map(|(_, fights)| fights.value).sum();
    content
        .key_numbers
        .extend((searched > 0.0).then(|| ("Fights in the search".into(), format::count(searched as u64))));

    if cells.rows.len() <= MOST_CELLS {
        content.findings.extend(cells.rows.iter().map(|&row| tuning.outcome(row)));
    } else {
        let reached = if tuning.has_goal() { cells.clone() } else { cells.keep("reached", &[true.into()]) };
        for vary in varied.iter().filter(|_| !reached.rows.is_empty()) {
            content.findings.extend(Subject::new(results, &reached, vary, phrase(vary)).in_full());
        }
        content.findings.extend(tuning.where_not("reached", "The target is out of reach"));
    }
    for own in results.about.metrics.iter().filter(|own| own != metric).take(MOST_CELLS) {
        let phrase = format!("once tuned, “{}”", sweep.names.in_sentence(own));
        content.findings.extend(Subject::new(results, cells, own, phrase).range());
    }
    let wavers = format!("The response is not monotonic, so another {} may do as well", tuning.name());
    content.findings.extend(tuning.where_not("monotonic", &wavers));

    let over_cells = |column: &str| {
        let plot = Plot { y: vec![column.into()], from: Some("summary".into()), ..Plot::default() };
        (cells.rows.len() > 1).then(|| choose::figure(results, &plot, &results.about.report).ok()?)?
    };
    content.figures.extend(over_cells(metric).filter(|_| tuning.has_goal()));
    for &vary in varied {
        content.figures.extend(over_cells(vary).into_iter().chain(tuning.curve(vary)));
    }

    let mut columns = vec![*metric];
    let usual = ["win_a", "rounds_mean"].into_iter().chain(results.about.metrics.iter().map(String::as_str));
    columns.extend(usual.filter(|column| column != metric).chain(["reached", "monotonic", "cost"]));
    let mut listing = sweep.listing(cells, varied, &columns);
    for (place, vary) in (sweep.axes(cells).len()..).zip(varied) {
        for (entries, &row) in listing.rows.iter_mut().zip(&cells.rows) {
            let span = tuning.doubt(vary, row).map(|span| format!(" ({span})")).unwrap_or_default();
            entries[place] = Entry { text: format!("{}{span}", entries[place].text), ..entries[place] };
        }
    }
    content.tables.push(("Tuned values".into(), listing));
    content.tables.extend(tuning.runners_up().map(|listing| ("The best that were tried".into(), listing)));
    Some(())
}

impl Tuning<'_> {
    fn name(&self) -> String {
        self.sweep.names.in_sentence(self.varied[0])
    }

    fn has_goal(&self) -> bool {
        self.cells.table.column("reached").is_none()
    }

    /// `41 to 43`, if more than one value may be the nearest.
    fn doubt(&self, vary: &str, row: usize) -> Option<String> {
        let value = self.cells.estimate(vary, row).filter(|value| !value.is_exact())?;
        Some(format!("{} to {}", written(value.low.min(value.high)), written(value.high.max(value.low))))
    }

    fn best(&self, row: usize) -> String {
        let (cells, names) = (&self.cells, &self.sweep.names);
        let (cell, metric) = (names.cell(cells, row), names.in_sentence(self.metric));
        let Some(found) = cells.estimate(self.metric, row) else {
            return format!("“{metric}” is undefined at every value tried{cell}.");
        };
        let setting = |vary: &&str| {
            let value = written(cells.number(vary, row).unwrap_or_default());
            format!("{}\u{a0}=\u{a0}{value}", names.in_sentence(vary))
        };
        let among = if cells.table.value("tried_all", row) == Value::Bool(true) {
            "all the values"
        } else {
            "the values tried"
        };
        let within = if cells.number("cost", row).is_some() { " within the budget" } else { "" };
        let fresh = if found.is_exact() { "" } else { " on fresh fights" };
        let is_close = self.varied.iter().any(|vary| self.doubt(vary, row).is_some());
        format!(
            "Of {among}{within}, “{metric}” is {} with {}{cell}, at {}{fresh}{}.",
            cells.text("goal", row),
            format::list(self.varied.iter().map(setting), "and"),
            names.unit(self.metric).with_margin(found),
            if is_close { "; others are too close to call" } else { "" },
        )
    }

    fn outcome(&self, row: usize) -> String {
        if self.has_goal() {
            return self.best(row);
        }
        let (cells, names) = (&self.cells, &self.sweep.names);
        let (unit, cell, metric) =
            (names.unit(self.metric), names.cell(cells, row), names.in_sentence(self.metric));
        let target = cells.number("target", row).unwrap_or(0.0);
        let target =
            format!("{}{}", written(target * unit.factor()), if unit == Unit::Percent { "%" } else { "" });
        let Some((value, found)) = cells.number(self.varied[0], row).zip(cells.estimate(self.metric, row))
        else {
            return format!(
                "The target is out of reach{cell}: “{metric}” is undefined at every value tried."
            );
        };
        let (setting, found) =
            (format!("{}\u{a0}=\u{a0}{}", self.name(), written(value)), unit.with_margin(found));
        if cells.table.value("reached", row) != Value::Bool(true) {
            return format!(
                "The target of {target} for “{metric}” is out of reach{cell}: of the values tried, the nearest gives {found}, with {setting}."
            );
        }
        let doubt = self
            .doubt(self.varied[0], row)
            .map(|span| format!("; from {span} it is too close to call"))
            .unwrap_or_default();
        format!(
            "Of the values tried, {setting} brings “{metric}” nearest to {target}{cell}, at {found}{doubt}."
        )
    }

    /// For a search with a goal: those that lasted longest in it, and of those the best first.
    fn runners_up(&self) -> Option<Listing> {
        let search = self.sweep.table("search").filter(|_| self.has_goal())?;
        let (axes, mut rows) = (self.sweep.axes(&search), Vec::new());
        for (_, cell) in self.sweep.cells(&search) {
            let sign = if self.is_lowest(&axes, &cell) { 1.0 } else { -1.0 };
            let key = |row| {
                (
                    -cell.number("fights", row).unwrap_or(0.0),
                    cell.number(self.metric, row).map(|it| sign * it),
                )
            };
            let mut ranked: Vec<_> =
                cell.rows.iter().map(|&row| (key(row), row)).filter(|it| it.0.1.is_some()).collect();
            ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
            rows.extend(ranked.into_iter().take(RUNNERS_UP).map(|(_, row)| row));
        }
        let mut listing =
            self.sweep.listing(&Frame { rows, ..search }, &self.varied, &[self.metric, "fights"]);
        listing.note.insert_str(0, "These are the search's own fights, which flatter the winner. ");
        Some(listing)
    }

    /// Whether one cell's part of the search looks for the lowest.
    fn is_lowest(&self, axes: &[String], cell: &Frame) -> bool {
        let is_here = |row| {
            axes.iter().all(|axis| self.cells.table.value(axis, row) == cell.table.value(axis, cell.rows[0]))
        };
        self.cells.rows.iter().any(|&row| is_here(row) && self.cells.text("goal", row) == "lowest")
    }

    fn where_not(&self, flag: &str, opening: &str) -> Option<String> {
        let rows = self.cells.keep(flag, &[false.into()]).rows;
        let cell = self.sweep.names.cell(&self.cells, *rows.first()?);
        Some(match rows.len() as u64 {
            1 => format!("{opening}{cell}."),
            count => format!("{opening}, in one cell{cell} and {}.", format::plural(count - 1, "other")),
        })
    }

    fn curve(&self, vary: &str) -> Option<Figure> {
        let (sweep, names) = (self.sweep, &self.sweep.names);
        let search = sweep.table("search")?;
        // One steep curve would flatten the others just where they meet the target.
        let ceiling = self.cells.extremes("target").map(|[_, (_, target)]| 3.0 * target.value);
        let is_trimmed = self.cells.rows.len() > 1
            && names.unit(self.metric) == Unit::Number
            && self.cells.keep("reached", &[false.into()]).rows.is_empty();
        let ceiling = ceiling.filter(|&ceiling| is_trimmed && ceiling > 0.0).unwrap_or(f64::INFINITY);
        let search = search.filter(|row| search.number(self.metric, row) <= Some(ceiling));
        let (axes, cells) = (sweep.axes(&search), sweep.cells(&search));
        let line = |(series, (_, cell)): (usize, &(String, Frame))| {
            let points = cell
                .estimates(self.metric)
                .into_iter()
                .filter_map(|(row, found)| Some((cell.number(vary, row)?, found)));
            let mut points: Vec<_> = points.collect();
            // With several numbers, a value of one stands for the best that the others did with it.
            let sign = if self.is_lowest(&axes, cell) { 1.0 } else { -1.0 };
            points.sort_by(|one, other| {
                one.0.total_cmp(&other.0).then((sign * one.1.value).total_cmp(&(sign * other.1.value)))
            });
            points.dedup_by_key(|point| point.0);
            Line { series, points, ..Line::default() }
        };
        let key = |(_, cell): &(String, Frame)| {
            names.values(&Vec::from_iter(axes.iter().map(|axis| cell.table.value(axis, cell.rows[0]))))
        };
        let only = |column| self.cells.number(column, 0).filter(|_| !self.cells.varies(column));

        let lines = Lines {
            x: Scale { guide: only(vary), ..Scale::new(names.column(vary), Unit::Number) },
            y: Scale {
                guide: only("target"),
                ..Scale::new(names.column(self.metric), names.unit(self.metric))
            },
            legend: Legend { title: names.columns(&axes), names: cells.iter().map(key).collect() },
            panels: vec![Panel { title: String::new(), marks: cells.iter().enumerate().map(line).collect() }],
            ..Lines::default()
        };
        let bands = match search.extremes("fights") {
            Some(_) if self.has_goal() => " Bands are 95% intervals: values that fall behind get few fights.",
            Some(_) => " Bands are 95% intervals: values far from the target get few fights.",
            None => "",
        };
        let others = match (self.varied.len(), self.cells.keep("tried_all", &[false.into()]).rows.is_empty())
        {
            (1, _) => "",
            (_, true) => ", each with the best of the other numbers",
            (_, false) => {
                ", each with the best tried of the other numbers; a dip may only mean that few were tried"
            }
        };
        let subtitle = format!("Values tried in the search{others}.{bands}{}", sweep.cells_shown(&search));
        let stem = if self.varied.len() > 1 { format!("search-{vary}") } else { "search".into() };
        Some(Figure {
            subtitle,
            ..Figure::new(&stem, format!("The search for {}", names.in_sentence(vary)), Chart::Lines(lines))
        })
    }
}
