//! What moved between two runs, the largest moves first.

use quintain_results::format::{Unit, lowered};
use quintain_results::{Estimate, Value, format};

use super::{MOST_BARS, Sweep, bars, whiskers};
use crate::content::Content;
use crate::figure::{Chart, Entry, Figure, Listing, Scale};
use crate::frame::{Frame, axes};
use crate::listings::MAX_LISTED;

/// Figures that get a sentence each.
const MOST_TOLD: usize = 3;

/// Every figure that was compared.
struct Moves<'a> {
    sweep: &'a Sweep<'a>,
    all: Frame<'a>,
    /// The columns that tell its rows apart.
    keys: Vec<String>,
}

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let all = sweep.table("summary")?;
    let moved = all.keep("moved", &[true.into()]);
    let [count, total] = [&moved, &all].map(|frame| frame.rows.len() as u64);
    content
        .key_numbers
        .extend([("Moved".into(), format::count(count)), ("Compared".into(), format::count(total))]);
    let compared = format::plural(total, "figure");
    content.findings.push(match count {
        0 => format!("Nothing moved by more than noise, of {compared} compared."),
        _ => format!("Of {compared} compared, {} moved by more than noise.", format::count(count)),
    });

    let keys = axes(sweep.results).into_iter().filter(|key| all.varies(key)).collect();
    let moves = Moves { sweep, all, keys };
    // The summary's first figure is its main one, so they are told in the order stored.
    let mut figures = moved.groups(&["figure"]);
    if figures.iter().any(|figure| figure.key == ["win_a".into()]) {
        figures.retain(|figure| figure.key != ["win_b".into()]);
    }
    content
        .findings
        .extend(figures.iter().filter_map(|figure| moves.sentence(&figure.frame)).take(MOST_TOLD));
    content.figures.push(moves.figure(figures.first().map_or(0, |figure| figure.frame.rows[0])));
    content.tables.extend((count > 0).then(|| ("What moved".into(), moves.listing(&moved))));
    Some(())
}

fn largest_first(rows: &Frame) -> Vec<(usize, Estimate)> {
    let mut differences = rows.estimates("difference");
    differences.sort_by(|one, other| other.1.value.abs().total_cmp(&one.1.value.abs()));
    differences
}

impl Moves<'_> {
    /// Those that the row's own table has.
    fn keys(&self, row: usize) -> Vec<&String> {
        self.keys.iter().filter(|key| self.all.table.value(key, row) != Value::Null).collect()
    }

    fn place(&self, row: usize) -> String {
        self.sweep
            .names
            .values(&Vec::from_iter(self.keys(row).iter().map(|key| self.all.table.value(key, row))))
    }

    fn name(&self, row: usize) -> String {
        self.sweep.names.column(&self.all.text("figure", row))
    }

    /// Of the figure, and of a difference in it.
    fn units(&self, row: usize) -> [Unit; 2] {
        let unit = self.sweep.names.unit(&self.all.text("figure", row));
        [unit, unit.of_difference()]
    }

    fn ends(&self, row: usize) -> [Entry; 2] {
        ["old", "new"].map(|column| {
            let number = self.all.number(column, row);
            Entry { text: number.map_or("undefined".into(), |value| self.units(row)[0].show(value)), number }
        })
    }

    fn sentence(&self, figure: &Frame) -> Option<String> {
        let &(row, _) = largest_first(figure).first()?;
        let ([old, new], cell) = (self.ends(row), self.sweep.names.cell_of(&self.keys(row), &self.all, row));
        let rest = match figure.rows.len() as u64 {
            1 => String::new(),
            count => format!(", the largest of its {} moves", format::count(count)),
        };
        Some(format!("“{}” went from {} to {}{cell}{rest}.", self.name(row), old.text, new.text))
    }

    /// Of the figure in this row, in every cell.
    fn figure(&self, first: usize) -> Figure {
        let (all, [_, step]) = (&self.all, self.units(first));
        let drawn = all.keep("figure", &[all.table.value("figure", first)]);
        let mut differences = largest_first(&drawn);
        differences.truncate(MOST_BARS);
        differences.sort_by_key(|&(row, _)| row);
        let bar = |(row, difference): (usize, Estimate)| {
            let is_noise = all.table.value("moved", row) != Value::Bool(true);
            let label =
                Some(self.place(row)).filter(|place| !place.is_empty()).unwrap_or_else(|| self.name(row));
            (
                label,
                difference,
                is_noise.then(|| format!("{} (within the noise)", step.show(difference.value))),
            )
        };
        let scale =
            Scale::new(if step == Unit::Points { "New less old, in points" } else { "New less old" }, step);
        let mut chart = bars(scale, vec![(String::new(), differences.into_iter().map(bar).collect())]);
        if let Chart::Bars(bars) = &mut chart {
            bars.categories.label = self.sweep.names.columns(&self.keys(first));
        }
        let cut = if drawn.rows.len() > MOST_BARS {
            format!(" Shows the {MOST_BARS} largest.")
        } else {
            String::new()
        };
        let subtitle = format!("{}{cut}", whiskers(&drawn, "difference")).trim().into();
        Figure {
            subtitle,
            ..Figure::new("moved", format!("How “{}” moved", lowered(&self.name(first))), chart)
        }
    }

    fn listing(&self, moved: &Frame) -> Listing {
        let entries = |&row: &usize| {
            let difference = Entry::estimate(self.all.estimate("difference", row), self.units(row)[1]);
            let names = [self.place(row), self.name(row)].map(Entry::text);
            names.into_iter().chain(self.ends(row)).chain([difference]).collect()
        };
        let mut listing = Listing {
            keys: 2,
            header: ["Where", "Figure", "Old", "New", "Difference"].map(String::from).into(),
            rows: moved.rows.iter().take(MAX_LISTED).map(entries).collect(),
            note: "Differences of shares are in points.".into(),
        };
        if moved.rows.len() > MAX_LISTED {
            listing.note +=
                &format!(" Lists the first {MAX_LISTED}; `--format csv` and summary.parquet have them all.");
        }
        if listing.rows.iter().all(|row| row[0].text.is_empty()) {
            listing.keys -= 1;
            listing.header.remove(0);
            listing.rows.iter_mut().for_each(|row| drop(row.remove(0)));
        }
        listing
    }
}
