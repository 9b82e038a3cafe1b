//! What a sweep does to one column. Nothing is called a difference while the intervals overlap.

use quintain_results::{Estimate, Results, format};

use crate::frame::{Frame, Group, axes};
use crate::names::Names;
use crate::numbers::{Unit, capitalised, lowered};

/// Sentences are given for this many axes at most.
const MOST_AXES: usize = 4;

/// A column, and what a sentence calls it.
pub(crate) struct Subject<'a> {
    results: &'a Results,
    names: Names<'a>,
    cells: &'a Frame<'a>,
    column: String,
    phrase: String,
    unit: Unit,
}

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Rises,
    Falls,
    Peaks,
    Dips,
    Wavers,
    Flat,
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
        } else if lowest.is_exact() && highest.is_exact() {
            format!("{subject} is {low} throughout the sweep.")
        } else {
            format!(
                "{subject} is {low} or so throughout the sweep: no cell differs by more than sampling error."
            )
        })
    }

    /// The range, and then what each axis does.
    pub(crate) fn in_full(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.range());
        if self.cells.extremes(&self.column).is_some_and(|[lowest, highest]| highest.1.exceeds(lowest.1)) {
            let swept = self.swept();
            let effect = |axis: &String| match self.cells.is_numeric(axis) {
                true => self.trend(axis),
                false if swept.len() > 1 => self.best_choice(axis),
                false => None,
            };
            sentences.extend(swept.iter().take(MOST_AXES).filter_map(effect));
        }
        sentences
    }

    /// Where the column passes `level` along a numeric axis, for each of a few other settings.
    pub(super) fn crossings(&self, level: f64) -> Vec<String> {
        let swept = self.swept();
        let numeric = swept.iter().filter(|axis| self.cells.is_numeric(axis));
        let Some(axis) = numeric.rev().max_by_key(|axis| self.cells.levels(axis).len()) else {
            return Vec::new();
        };
        let (level, lines) = (Estimate::exact(level), self.lines(axis));
        let others = self.swept_but(axis);
        let crossing = |line: &Vec<(usize, Estimate)>| {
            let clear: Vec<_> =
                line.iter().filter(|(_, one)| one.exceeds(level) || level.exceeds(*one)).collect();
            let mut flips =
                clear.windows(2).filter(|pair| pair[0].1.exceeds(level) != pair[1].1.exceeds(level));
            let pair = flips.next().filter(|_| flips.next().is_none())?;
            let [from, to] = [pair[0].0, pair[1].0].map(|row| self.setting(axis, row));
            let rest = self.names.cell_of(&others, self.cells, pair[0].0);
            Some(format!("between {}\u{a0}=\u{a0}{from} and {to}{rest}", self.axis(axis)))
        };
        if lines.len() > 3 { Vec::new() } else { lines.iter().filter_map(crossing).collect() }
    }

    fn swept(&self) -> Vec<String> {
        axes(self.results).into_iter().filter(|axis| self.cells.varies(axis)).collect()
    }

    fn swept_but(&self, axis: &str) -> Vec<String> {
        self.swept().into_iter().filter(|other| other != axis).collect()
    }

    fn axis(&self, axis: &str) -> String {
        lowered(&self.names.column(axis))
    }

    fn setting(&self, axis: &str, row: usize) -> String {
        self.names.value(&self.cells.table.value(axis, row))
    }

    /// The cells in which only `axis` changes, for each setting of the other axes.
    fn lines(&self, axis: &str) -> Vec<Vec<(usize, Estimate)>> {
        let others = self.swept_but(axis);
        let along = self.cells.table.column(axis);
        let at = |row: usize| along.and_then(|along| along.get(row).number()).unwrap_or(0.0);
        let mut lines: Vec<_> =
            self.cells.groups(&others).iter().map(|group| group.frame.estimates(&self.column)).collect();
        lines.retain(|line| line.len() > 1);
        lines.iter_mut().for_each(|line| line.sort_by(|a, b| at(a.0).total_cmp(&at(b.0))));
        lines
    }

    fn trend(&self, axis: &str) -> Option<String> {
        let (lines, name) = (self.lines(axis), self.axis(axis));
        let trends: Vec<Trend> = lines.iter().map(|line| trend(line)).collect();
        let count = |wanted: &Trend| trends.iter().filter(|trend| *trend == wanted).count();
        let kinds = [Trend::Rises, Trend::Falls, Trend::Peaks, Trend::Dips, Trend::Wavers];
        let seen: Vec<Trend> = kinds.into_iter().filter(|kind| count(kind) > 0).collect();
        let verb = |trend: Trend| match trend {
            Trend::Rises => "rises",
            Trend::Falls => "falls",
            Trend::Peaks => "rises and then falls",
            Trend::Dips => "falls and then rises",
            _ => "goes up and down",
        };
        let tally = |&kind: &Trend| format!("{} in {}", verb(kind), format::count(count(&kind) as u64));
        let (first, last) = lines.first().and_then(|line| line.first().zip(line.last()))?;
        let [from, to] = [first.0, last.0].map(|row| self.setting(axis, row));
        let opening = format!("From {name}\u{a0}=\u{a0}{from} to {to}, {}", self.phrase);
        let always = if lines.len() > 1 { " in every case" } else { "" };
        Some(match seen[..] {
            [] => self.no_effect(axis, &lines),
            [only @ (Trend::Rises | Trend::Falls)] if count(&only) == lines.len() => {
                format!("{opening} {}{always}, by {}.", verb(only), self.changes(&lines))
            }
            [only] if count(&only) == lines.len() => format!("{opening} {}{always}.", verb(only)),
            _ => {
                let cases = format::count(lines.len() as u64);
                format!("{opening} {} of {cases} cases.", format::list(seen.iter().map(tally), "and"))
            }
        })
    }

    /// How far the lines move from end to end: `3.1 to 7.4 points`.
    fn changes(&self, lines: &[Vec<(usize, Estimate)>]) -> String {
        let changes = lines.iter().map(|line| (line[line.len() - 1].1.value - line[0].1.value).abs());
        let ends = [changes.clone().fold(f64::INFINITY, f64::min), changes.fold(0.0, f64::max)];
        let span = span(Unit::Number, ends.map(|end| end * self.unit.factor()), (self.unit != Unit::Number).then_some(1));
        if self.unit == Unit::Number { span } else { span + " points" }
    }

    fn best_choice(&self, axis: &str) -> Option<String> {
        let lines = self.lines(axis);
        if lines.iter().all(|line| trend(line) == Trend::Flat) {
            return lines.first().map(|_| self.no_effect(axis, &lines));
        }
        let clear_best = |line: &Vec<(usize, Estimate)>| {
            let &(best_row, best) = line.iter().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
            line.iter().all(|&(row, other)| row == best_row || best.exceeds(other)).then_some(best_row)
        };
        let best = Frame { table: self.cells.table, rows: lines.iter().filter_map(clear_best).collect() };
        let mut winners = best.groups(&[axis]);
        winners.sort_by_key(|winner| std::cmp::Reverse(winner.frame.rows.len()));
        let (others, cases) = (self.swept_but(axis), format::count(lines.len() as u64));
        let tally = |(place, winner): (usize, &Group)| {
            let (rows, wins) = (&winner.frame.rows, format::count(winner.frame.rows.len() as u64));
            let when = match rows[..] {
                _ if rows.len() == lines.len() => " in every case".into(),
                [only] if lines.len() == 2 => self.names.cell_of(&others, self.cells, only),
                _ if place == 0 => format!(" in {wins} of {cases} cases"),
                _ => format!(" in {wins}"),
            };
            format!("with {}\u{a0}=\u{a0}{}{when}", self.axis(axis), self.names.values(&winner.key))
        };
        let tallies = format::list(winners.iter().take(3).enumerate().map(tally), "and");
        (!winners.is_empty()).then(|| format!("{} is highest {tallies}.", capitalised(&self.phrase)))
    }

    fn no_effect(&self, axis: &str, lines: &[Vec<(usize, Estimate)>]) -> String {
        let exact = lines.iter().flatten().all(|(_, estimate)| estimate.is_exact());
        let effect = if exact { "no effect" } else { "no effect beyond sampling error" };
        format!("Changing {} has {effect} on {}.", self.axis(axis), self.phrase)
    }
}

/// `1.5 to 2.0`, or one number if both ends print alike.
fn span(unit: Unit, ends: [f64; 2], decimals: Option<usize>) -> String {
    let decimals = decimals.unwrap_or_else(|| unit.shared_decimals(ends.map(Estimate::exact)));
    let [from, to] = ends.map(|end| unit.rounded(end, decimals));
    if from == to { from } else { format!("{from} to {to}") }
}

/// A turn counts once the values have moved clear of the last peak or trough.
fn trend(line: &[(usize, Estimate)]) -> Trend {
    let (mut lowest, mut highest) = (line[0].1, line[0].1);
    let mut legs = Vec::new();
    for &(_, next) in line {
        let turn = match legs.last() {
            None | Some(Trend::Falls) if next.exceeds(lowest) => Some(Trend::Rises),
            None | Some(Trend::Rises) if highest.exceeds(next) => Some(Trend::Falls),
            _ => None,
        };
        legs.extend(turn);
        lowest = if turn.is_some() || next.high < lowest.high { next } else { lowest };
        highest = if turn.is_some() || next.low > highest.low { next } else { highest };
    }
    match legs[..] {
        [] => Trend::Flat,
        [only] => only,
        [Trend::Rises, _] => Trend::Peaks,
        [_, _] => Trend::Dips,
        _ => Trend::Wavers,
    }
}
