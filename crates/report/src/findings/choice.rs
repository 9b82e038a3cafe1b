//! Which of an axis's named choices does most for a column.

use std::cmp::Reverse;

use quintain_results::format;
use quintain_results::format::capitalised;

use super::sweep::{Line, MOST_NAMED, Subject};
use super::trend::Trend;
use crate::frame::{Frame, Group};

impl<'a> Subject<'a> {
    /// Every cell's value, from the highest down.
    pub(super) fn ranking(&self) -> String {
        let mut cells = self.cells.estimates(&self.column);
        cells.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        let told = cells.into_iter().map(|(row, value)| self.show(value) + &self.names.cell(self.cells, row));
        format!("{} is {}.", capitalised(&self.phrase), format::list(told, "and"))
    }

    /// The choices that are clearly highest, and in which cases.
    pub(super) fn best_choice(&self, axis: &str) -> Option<String> {
        let lines = self.lines(axis);
        if lines.iter().all(|line| Trend::of(line) == Trend::Flat) {
            return lines.first().map(|_| self.no_effect(axis, &lines));
        }
        let mut winners = self.winners(axis, &lines);
        winners.sort_by_key(|winner| Reverse(winner.frame.rows.len()));
        let (others, cases) = (self.swept_but(axis), format::count(lines.len() as u64));
        let tally = |(place, winner): (usize, &Group)| {
            let (rows, wins) = (&winner.frame.rows, format::count(winner.frame.rows.len() as u64));
            let when = match others.len() {
                _ if rows.len() == lines.len() => " in every case".into(),
                1 if lines.len() <= MOST_NAMED => {
                    let cases = rows.iter().map(|&row| self.names.case(&others, self.cells, row));
                    format!(" ({})", format::list(cases, "or"))
                }
                _ if place == 0 => format!(" in {wins} of {cases} cases"),
                _ => format!(" in {wins}"),
            };
            format!("{}{when}", self.choice(axis, rows[0]))
        };
        let tallies = format::list(winners.iter().take(3).enumerate().map(tally), "and");
        let opening = match axis.starts_with("fight.") && self.names.chosen(axis).is_none() {
            true => "It".into(),
            false => format!("By {}, it", self.axis(axis)),
        };
        (!winners.is_empty()).then(|| format!("{opening} is highest {tallies}."))
    }

    /// Where the lead changes hands among the choices of `axis`, along the sweep's one other axis.
    pub(super) fn overtaking(&self, axis: &str) -> Option<String> {
        let (along, mut lines) = (self.along()?, self.lines(axis));
        let at = |line: &Line| self.cells.number(&along, line[0].0).unwrap_or(0.0);
        lines.sort_by(|a, b| at(a).total_cmp(&at(b)));
        let leaders: Vec<usize> = lines.iter().filter_map(clear_best).collect();
        let reigns: Vec<_> =
            leaders.chunk_by(|&a, &b| self.setting(axis, a) == self.setting(axis, b)).collect();
        let reign = |rows: &&[usize]| {
            let [from, to] = [rows[0], rows[rows.len() - 1]].map(|row| self.setting(&along, row));
            let until = if from == to { String::new() } else { format!(" to {to}") };
            format!("{} ({} {from}{until})", self.choice(axis, rows[0]), self.axis(&along))
        };
        let told = format::list(reigns.iter().map(reign), "and then");
        (2..=3).contains(&reigns.len()).then(|| format!("It is highest {told}."))
    }

    /// Each choice that is clearly best somewhere, with the rows where it is.
    fn winners(&self, axis: &str, lines: &[Line]) -> Vec<Group<'a>> {
        Frame { table: self.cells.table, rows: lines.iter().filter_map(clear_best).collect() }.groups(&[axis])
    }

    /// `for “plate”`, or `against “ogre”`.
    fn choice(&self, axis: &str, row: usize) -> String {
        format!("{} “{}”", if axis == "fight.b" { "against" } else { "for" }, self.setting(axis, row))
    }
}

fn clear_best(line: &Line) -> Option<usize> {
    let &(best_row, best) = line.iter().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    line.iter().all(|&(row, other)| row == best_row || best.exceeds(other)).then_some(best_row)
}
