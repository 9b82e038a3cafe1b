//! What raising a numeric axis does to a column.

use quintain_results::format::Unit;
use quintain_results::{Estimate, format};

use super::sweep::{Line, MOST_NAMED, Subject, span};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trend {
    Rises,
    Falls,
    Turns,
    Flat,
}

impl Trend {
    /// A line rises if some value is clearly above an earlier one, and falls if one is clearly below.
    pub(super) fn of(line: &Line) -> Self {
        let (mut lowest, mut highest) = (line[0].1, line[0].1);
        let (mut rises, mut falls) = (false, false);
        for &(_, next) in line {
            rises |= next.exceeds(lowest);
            falls |= highest.exceeds(next);
            lowest = if next.high < lowest.high { next } else { lowest };
            highest = if next.low > highest.low { next } else { highest };
        }
        match (rises, falls) {
            (true, true) => Self::Turns,
            (true, false) => Self::Rises,
            (false, true) => Self::Falls,
            (false, false) => Self::Flat,
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Rises => "lifts",
            Self::Falls => "lowers",
            Self::Turns | Self::Flat => "takes",
        }
    }
}

impl Subject<'_> {
    /// Where each of a few lines starts and ends. `None` if they are all flat, or span different values.
    pub(super) fn course(&self, axis: &str) -> Option<String> {
        let (flat, moving): (Vec<Line>, Vec<Line>) =
            self.lines(axis).into_iter().partition(|line| Trend::of(line) == Trend::Flat);
        let (opening, trend) = (self.raising(axis, &moving)?, Trend::of(&moving[0]));
        let verb =
            if moving.iter().all(|line| Trend::of(line) == trend) { trend } else { Trend::Turns }.verb();
        let moves = moving.iter().map(|line| {
            let [from, to] = ends(line).map(|(_, end)| self.show(end));
            format!("from {from} to {to}{}", self.which(axis, line))
        });
        let stays: Vec<_> =
            flat.iter().map(|line| format!("{}{}", self.show(line[0].1), self.which(axis, line))).collect();
        let rest = match stays[..] {
            [] => String::new(),
            _ => format!("; it stays at {}", format::list(stays, "and")),
        };
        Some(format!("{opening} {verb} {} {}{rest}.", self.phrase, format::list(moves, "and")))
    }

    /// The peaks and troughs that stand clear of both ends of their line.
    pub(super) fn turns(&self, axis: &str) -> Option<String> {
        let mut turns = Vec::new();
        for line in self.lines(axis) {
            let ends = ends(&line).map(|(_, end)| end);
            let order = |a: &&(usize, Estimate), b: &&(usize, Estimate)| a.1.value.total_cmp(&b.1.value);
            let peak = line.iter().max_by(order).filter(|peak| ends.iter().all(|&end| peak.1.exceeds(end)));
            let trough = line.iter().min_by(order).filter(|low| ends.iter().all(|end| end.exceeds(low.1)));
            let mut both = [("peaks at", peak), ("dips to", trough)];
            both.sort_by_key(|(_, turn)| {
                line.iter().position(|point| turn.is_some_and(|turn| turn.0 == point.0))
            });
            for (verb, turn) in both {
                turns.extend(turn.map(|&(row, value)| {
                    format!("{verb} {}{}", self.show(value), self.names.cell(self.cells, row))
                }));
            }
        }
        (!turns.is_empty()).then(|| format!("On the way it {}.", format::list(turns, "and")))
    }

    /// Which way many lines go, and how far.
    pub(super) fn tendency(&self, axis: &str) -> Option<String> {
        let lines = self.lines(axis);
        let count = |trend: Trend| lines.iter().filter(|line| Trend::of(line) == trend).count();
        let mut seen =
            Vec::from([Trend::Rises, Trend::Falls, Trend::Turns].map(|trend| (trend, count(trend))));
        seen.retain(|&(_, count)| count > 0);
        let opening = self.raising(axis, &lines).unwrap_or_else(|| format!("Raising {}", self.axis(axis)));
        let all = format::count(lines.len() as u64);
        let tally = |(place, &(trend, count)): (usize, &(Trend, usize))| {
            let count = format::count(count as u64);
            let (what, cases) = match place {
                0 => (self.phrase.as_str(), format!("{count} of {all} cases")),
                _ => ("it", count),
            };
            match trend {
                Trend::Turns => format!("moves {what} both ways in {cases}"),
                _ => format!("{} {what} in {cases}", trend.verb()),
            }
        };
        Some(match seen[..] {
            [] => lines.first().map(|_| self.no_effect(axis, &lines))?,
            [(only @ (Trend::Rises | Trend::Falls), count)] if count == lines.len() => {
                format!("{opening} always {} {}, by {}.", only.verb(), self.phrase, self.changes(&lines))
            }
            _ => format!("{opening} {}.", format::list(seen.iter().enumerate().map(tally), "and")),
        })
    }

    /// Where each of a few lines passes `level`, if it does so once.
    pub(super) fn crossings(&self, level: f64) -> Option<String> {
        let axis = self.along()?;
        let (mark, lines) = (Estimate::exact(level), self.lines(&axis));
        let crossing = |line: &Line| {
            let is_above = |place: usize| line[place].1.exceeds(mark);
            let is_clear = |&place: &usize| is_above(place) || mark.exceeds(line[place].1);
            let clear: Vec<usize> = (0..line.len()).filter(is_clear).collect();
            let mut flips = clear.windows(2).filter(|pair| is_above(pair[0]) != is_above(pair[1]));
            let pair = flips.next().filter(|_| flips.next().is_none())?;
            let at = |place: usize| self.setting(&axis, line[place].0);
            let place = match pair[1] - pair[0] {
                2 => format!("at about {}", at(pair[0] + 1)),
                _ => format!("between {} and {}", at(pair[0]), at(pair[1])),
            };
            Some((place, self.which(&axis, line)))
        };
        let few = if lines.len() <= MOST_NAMED { &lines[..] } else { &[] };
        let places: Vec<_> = few.iter().filter_map(crossing).collect();
        let places = match &places[..] {
            [(place, _), _, ..] if places.len() == few.len() && places.iter().all(|one| one.0 == *place) => {
                format!("{place} in every case")
            }
            _ => format::list(places.iter().map(|(place, which)| format!("{place}{which}")), "and"),
        };
        let level = self.unit.rounded(level, 0);
        (!places.is_empty()).then(|| format!("passes {level} with {} {places}", self.axis(&axis)))
    }

    /// `Raising level from 1 to 10`, if every line runs between the same two values.
    fn raising(&self, axis: &str, lines: &[Line]) -> Option<String> {
        let reach = |line: &Line| ends(line).map(|(row, _)| self.cells.table.value(axis, row));
        let first = reach(lines.first()?);
        let [from, to] = first.each_ref().map(|end| self.names.value(end));
        let shared = lines.iter().all(|line| reach(line) == first);
        shared.then(|| format!("Raising {} from {from} to {to}", self.axis(axis)))
    }

    /// What tells a line along `axis` from the others.
    fn which(&self, axis: &str, line: &Line) -> String {
        self.names.cell_of(&self.swept_but(axis), self.cells, line[0].0)
    }

    /// How far the lines move from end to end: `3.1 to 7.4 points`.
    fn changes(&self, lines: &[Line]) -> String {
        let changes = lines.iter().map(ends).map(|[from, to]| (to.1.value - from.1.value).abs());
        let ends = [changes.clone().fold(f64::INFINITY, f64::min), changes.fold(0.0, f64::max)];
        match self.unit {
            Unit::Number => span(Unit::Number, ends, None),
            _ => span(Unit::Number, ends.map(|end| end * self.unit.factor()), Some(1)) + " points",
        }
    }
}

fn ends(line: &Line) -> [(usize, Estimate); 2] {
    [line[0], line[line.len() - 1]]
}
