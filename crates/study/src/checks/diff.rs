//! What moved by more than noise between two runs.

use std::collections::HashMap;

use quintain_lang::Diagnostic;
use quintain_results::{About, Axis, ColumnSpec, Estimate, Kind, Results, Role, Table, Tables, Type, Value};

use crate::statistics::noise;

/// The tables that are compared.
pub const COMPARED: [&str; 3] = ["summary", "characters", "ratings"];

/// The comparison's columns after the keys.
const OWN: [&str; 7] = ["figure", "old", "new", "difference", "difference_low", "difference_high", "moved"];

/// Two runs, side by side.
pub struct Comparison {
    /// Its summary has a row for every figure that both runs have.
    pub results: Results,
    /// What could not be compared.
    pub warnings: Vec<Diagnostic>,
}

/// One figure of one row, before and after.
struct Pair<'a> {
    key: Vec<(String, Value)>,
    figure: &'a ColumnSpec,
    /// The old table and row, and the new.
    places: [(&'a Table, usize); 2],
}

impl Pair<'_> {
    /// With intervals that are each one of so many `chances`.
    fn ends(&self, chances: Option<usize>) -> [Option<Estimate>; 2] {
        self.places.map(|(table, row)| noise::reader(table, &self.figure.name, chances)(row))
    }
}

/// Matches the rows of two runs by their axes, and measures every difference against its noise.
pub fn compare(old: &Results, new: &Results) -> Result<Comparison, Diagnostic> {
    if old.about.kind != new.about.kind || new.about.kind == Kind::Diff {
        return Err(Diagnostic::error("these are not two runs of one kind of study").help(
            "give two folders that `quintain run` wrote, such as one scenario before and after an edit",
        ));
    }
    let (mut pairs, mut warnings) = (Vec::new(), Vec::new());
    let mut keys: Vec<(String, Type)> = Vec::new();
    let summary = new.tables.get("summary").filter(|_| new.about.kind == Kind::Tune);
    // The values found stand before the columns that say how the search went.
    let found = summary.into_iter().flat_map(Table::specs).take_while(|spec| spec.role != Role::Trials);
    let tuned: Vec<&str> =
        found.filter(|spec| spec.role == Role::Figure).map(|spec| spec.name.as_str()).collect();
    for name in COMPARED.into_iter().filter(|&name| tuned.is_empty() || name == "summary") {
        let (Some(before), Some(after)) = (old.tables.get(name), new.tables.get(name)) else { continue };
        let sides = [before, after].map(|table| Side { table, keys: table.keys().collect() });
        for (side, key) in sides.iter().rev().flat_map(|side| side.keys.iter().map(move |&key| (side, key))) {
            let holds = side.table.column(key).map_or(Type::Text, |column| column.holds());
            match keys.iter_mut().find(|(known, _)| known == key) {
                Some((_, known)) if *known != holds => *known = Type::Text,
                Some(_) => {}
                None => keys.push((key.to_owned(), holds)),
            }
        }
        let (matched, unmatched) = match_rows(&sides)?;
        pair_figures(&sides, &matched, &tuned, &mut pairs);
        if name == "summary" {
            warnings.extend(unmatched);
        }
    }
    if pairs.is_empty() {
        return Err(Diagnostic::error("the two runs have no cell in common")
            .help("cells are matched by the values of their sweep's axes: run both over the same values"));
    }
    if let Some((key, _)) = keys.iter().find(|(key, _)| OWN.contains(&key.to_lowercase().as_str())) {
        return Err(Diagnostic::error(format!("the axis `{key}` is named like a column of the comparison"))
            .help(format!("give it another name, such as `my_{key}`, and run both again")));
    }
    let mut compared: Vec<ColumnSpec> = Vec::new();
    for pair in &pairs {
        if compared.iter().all(|known| known.name != pair.figure.name) {
            compared.push(pair.figure.clone());
        }
    }
    let about = About {
        compared,
        kind: Kind::Diff,
        name: "diff".into(),
        title: format!(
            "What moved: {}",
            if new.about.title.is_empty() { &new.about.name } else { &new.about.title }
        ),
        question: String::new(),
        axes: keys.iter().map(|(name, _)| Axis { name: name.clone() }).collect(),
        plots: Vec::new(),
        ..new.about.clone()
    };
    let tables = Tables::from([("summary".to_owned(), tabulate(&keys, pairs))]);
    Ok(Comparison { results: Results { about, tables }, warnings })
}

struct Side<'a> {
    table: &'a Table,
    keys: Vec<&'a str>,
}

/// Pairs of an old row and a new one. An axis that only one run has is set against the other's one row.
fn match_rows(sides: &[Side; 2]) -> Result<(Vec<[usize; 2]>, Vec<Diagnostic>), Diagnostic> {
    let shared: Vec<&str> = sides[0].keys.iter().copied().filter(|key| sides[1].keys.contains(key)).collect();
    // As text, so that an axis of whole numbers still matches after a decimal is added to it.
    let as_text = |key: &[Value]| key.iter().map(Value::to_string).collect::<Vec<_>>();
    let mut old: HashMap<_, _> =
        sides[0].table.groups(&shared).into_iter().map(|(key, rows)| (as_text(&key), rows)).collect();
    let (mut matched, mut only_new) = (Vec::new(), Vec::new());
    for (key, after) in sides[1].table.groups(&shared) {
        match old.remove(&as_text(&key)) {
            None => only_new.extend(after),
            Some(before) if before.len() > 1 && after.len() > 1 => {
                return Err(Diagnostic::error("each run sweeps an axis that the other does not").help(
                    "cells are matched by their axes: pin one of the two with `--set` and run it again",
                ));
            }
            Some(before) => {
                matched.extend(before.iter().flat_map(|&old| after.iter().map(move |&new| [old, new])))
            }
        }
    }
    let only_old: Vec<usize> = old.into_values().flatten().collect();
    let unmatched =
        [("old", only_old), ("new", only_new)].into_iter().zip(sides).filter_map(|((run, rows), side)| {
            let row = *rows.iter().min()?;
            let first = side.keys.iter().map(|key| format!("{key} = {}", side.table.value(key, row)));
            let first = first.collect::<Vec<_>>().join(", ");
            let count = quintain_results::format::plural(rows.len() as u64, "row");
            Some(Diagnostic::warning(format!(
                "not compared: {count} that only the {run} run has, starting with {first}"
            )))
        });
    Ok((matched, unmatched.collect()))
}

fn pair_figures<'a>(
    sides: &[Side<'a>; 2],
    matched: &[[usize; 2]],
    tuned: &[&str],
    pairs: &mut Vec<Pair<'a>>,
) {
    let [before, after] = [sides[0].table, sides[1].table];
    let is_found = |spec: &&ColumnSpec| {
        let is_number = matches!(spec.holds, Type::Int | Type::Real);
        is_number && (spec.role == Role::Figure || spec.role == Role::Note && spec.name != "target")
    };
    let in_both = |spec: &'a ColumnSpec| {
        let old = before.spec(&spec.name).filter(is_found)?;
        Some((spec, old.interval.and(spec.interval).is_some()))
    };
    let figures: Vec<_> = after.specs().filter(is_found).filter_map(in_both).collect();
    for &rows in matched {
        let exact =
            sides.iter().zip(rows).all(|(side, row)| side.table.value("method", row) == "exact".into());
        let key: Vec<(String, Value)> = (sides.iter().zip(rows))
            .flat_map(|(side, row)| {
                side.keys.iter().map(move |&key| (key.to_owned(), side.table.value(key, row)))
            })
            .collect();
        // If luck alone gives a neighbouring tuned value, every figure measured at it moves too.
        let has_moved =
            tuned.iter().any(|tuned| before.number(tuned, rows[0]) != after.number(tuned, rows[1]));
        let figures = figures.iter().filter(|figure| !has_moved || tuned.contains(&figure.0.name.as_str()));
        // Without an interval, nothing tells a sampled figure's change from its noise.
        for &(figure, _) in figures.filter(|figure| exact || figure.1) {
            let (old, new) = (before.number(&figure.name, rows[0]), after.number(&figure.name, rows[1]));
            // One lucky win defines what the winner has left, and the win rate tells whether that is news.
            let needed = if exact { old.or(new) } else { old.and(new) };
            if needed.is_some() {
                pairs.push(Pair { key: key.clone(), figure, places: [(before, rows[0]), (after, rows[1])] });
            }
        }
    }
}

fn tabulate(keys: &[(String, Type)], pairs: Vec<Pair>) -> Table {
    let own = [
        ColumnSpec::key("figure", Type::Text),
        ColumnSpec::note("old", Type::Real),
        ColumnSpec::note("new", Type::Real),
        ColumnSpec::mean("difference"),
        ColumnSpec::note("moved", Type::Bool),
    ];
    let mut table = Table::new(keys.iter().map(|(name, holds)| ColumnSpec::axis(name, *holds)).chain(own));
    for pair in &pairs {
        let (Pair { key, figure, .. }, [old, new]) = (pair, pair.ends(None));
        // This takes the runs as independent. With one seed they are closer than that.
        let difference = old.zip(new).map(|(old, new)| new.less(old));
        let has_moved = |[old, new]: [Option<Estimate>; 2]| {
            // An exact figure that has become undefined, or defined, has moved too.
            old.zip(new).is_none_or(|(old, new)| {
                let Estimate { low, high, .. } = new.less(old);
                low.max(-high) > 1e-9 * old.value.abs().max(1.0)
            })
        };
        let moved = has_moved([old, new]) && has_moved(pair.ends(Some(pairs.len())));
        let key = keys
            .iter()
            .map(|(name, _)| key.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone()));
        let own =
            [figure.name.as_str().into(), old.map(|old| old.value).into(), new.map(|new| new.value).into()];
        table.push_row(
            key.map(Value::from).chain(own).chain(Estimate::entries(difference)).chain([moved.into()]),
        );
    }
    table
}
