//! A tuning: the value found in each cell, and the curve that the search traced on the way.

use quintain_results::format::{Unit, written};
use quintain_results::{Plot, Role, Value, format};

use super::{MOST_CELLS, Sweep};
use crate::choose;
use crate::content::Content;
use crate::figure::{Chart, Entry, Figure, Legend, Line, Lines, Panel, Scale};
use crate::findings::Subject;
use crate::frame::Frame;

struct Tuning<'a> {
    sweep: &'a Sweep<'a>,
    cells: Frame<'a>,
    vary: &'a str,
    metric: &'a str,
}

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let (results, cells) = (sweep.results, sweep.table("summary")?);
    let named = |role| {
        results.tables.get("search")?.specs().find(|spec| spec.role == role).map(|spec| spec.name.as_str())
    };
    let tuning = Tuning { sweep, vary: named(Role::Key)?, metric: named(Role::Figure)?, cells };
    let Tuning { cells, vary, metric, .. } = &tuning;
    let phrase = || format!("the tuned {}", tuning.name());
    let subject = |column| Subject::new(results, cells, column, phrase());
    content.key_numbers.extend([*vary, *metric].into_iter().filter_map(|column| {
        let number = if column == *vary && cells.rows.len() == 1 {
            cells.number(vary, 0).map(written)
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
        let reached = cells.keep("reached", &[true.into()]);
        if !reached.rows.is_empty() {
            content.findings.extend(Subject::new(results, &reached, vary, phrase()).in_full());
        }
        content.findings.extend(tuning.where_not("reached", "The target is out of reach"));
    }
    for own in results.about.metrics.iter().filter(|own| own != metric).take(MOST_CELLS) {
        let phrase = format!("once tuned, “{}”", sweep.names.in_sentence(own));
        content.findings.extend(Subject::new(results, cells, own, phrase).range());
    }
    let wavers = format!("The response is not monotonic, so another {} may do as well", tuning.name());
    content.findings.extend(tuning.where_not("monotonic", &wavers));

    if cells.rows.len() > 1 {
        let plot = Plot { y: vec![(*vary).into()], from: Some("summary".into()), ..Plot::default() };
        content.figures.extend(choose::figure(results, &plot, &results.about.report).ok().flatten());
    }
    content.figures.extend(tuning.curve());

    let mut columns = vec![*metric];
    let usual = ["win_a", "rounds_mean", "first_round_fall"]
        .into_iter()
        .chain(results.about.metrics.iter().map(String::as_str));
    columns.extend(usual.filter(|column| column != metric).chain(["reached", "monotonic"]));
    let mut listing = sweep.listing(cells, &[vary], &columns);
    let place = sweep.axes(cells).len();
    for (entries, &row) in listing.rows.iter_mut().zip(&cells.rows) {
        let span = tuning.doubt(row).map(|span| format!(" ({span})")).unwrap_or_default();
        entries[place] = Entry { text: format!("{}{span}", entries[place].text), ..entries[place] };
    }
    content.tables.push(("Tuned values".into(), listing));
    Some(())
}

impl Tuning<'_> {
    fn name(&self) -> String {
        self.sweep.names.in_sentence(self.vary)
    }

    /// `41 to 43`, if more than one value may be the nearest.
    fn doubt(&self, row: usize) -> Option<String> {
        let value = self.cells.estimate(self.vary, row).filter(|value| !value.is_exact())?;
        Some(format!("{} to {}", written(value.low.min(value.high)), written(value.high.max(value.low))))
    }

    fn outcome(&self, row: usize) -> String {
        let (cells, names) = (&self.cells, &self.sweep.names);
        let (unit, cell, metric) =
            (names.unit(self.metric), names.cell(cells, row), names.in_sentence(self.metric));
        let target = cells.number("target", row).unwrap_or(0.0);
        let target =
            format!("{}{}", written(target * unit.factor()), if unit == Unit::Percent { "%" } else { "" });
        let Some((value, found)) = cells.number(self.vary, row).zip(cells.estimate(self.metric, row)) else {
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
        let doubt =
            self.doubt(row).map(|span| format!("; from {span} it is too close to call")).unwrap_or_default();
        format!(
            "Of the values tried, {setting} brings “{metric}” nearest to {target}{cell}, at {found}{doubt}."
        )
    }

    fn where_not(&self, flag: &str, opening: &str) -> Option<String> {
        let rows = self.cells.keep(flag, &[false.into()]).rows;
        let cell = self.sweep.names.cell(&self.cells, *rows.first()?);
        Some(match rows.len() as u64 {
            1 => format!("{opening}{cell}."),
            count => format!("{opening}, in one cell{cell} and {}.", format::plural(count - 1, "other")),
        })
    }

    fn curve(&self) -> Option<Figure> {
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
                .filter_map(|(row, found)| Some((cell.number(self.vary, row)?, found)));
            let mut points: Vec<_> = points.collect();
            points.sort_by(|one, other| one.0.total_cmp(&other.0));
            Line { series, points, ..Line::default() }
        };
        let key = |(_, cell): &(String, Frame)| {
            names.values(&Vec::from_iter(axes.iter().map(|axis| cell.table.value(axis, cell.rows[0]))))
        };
        let only = |column| self.cells.number(column, 0).filter(|_| !self.cells.varies(column));

        let lines = Lines {
            x: Scale { guide: only(self.vary), ..Scale::new(names.column(self.vary), Unit::Number) },
            y: Scale {
                guide: only("target"),

                ..Scale::new(names.column(self.metric), names.unit(self.metric))
            },
            legend: Legend { title: names.columns(&axes), names: cells.iter().map(key).collect() },
            panels: vec![Panel { title: String::new(), marks: cells.iter().enumerate().map(line).collect() }],
            ..Lines::default()
        };
        let bands = match search.extremes("fights") {
            Some(_) => " Bands are 95% intervals: values far from the target get few fights.",
            None => "",
        };
        let subtitle = format!("Values tried in the search.{bands}{}", sweep.cells_shown(&search));
        Some(Figure {
            subtitle,
            ..Figure::new("search", format!("The search for {}", self.name()), Chart::Lines(lines))
        })
    }
}
