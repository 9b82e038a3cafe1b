//! The tables of a whole tournament: `ratings`, `matchups` and `cycles`.

use std::collections::HashMap;

use quintain_lang::Diagnostic;
use quintain_results::Prominence::{Headline, Notable, Stored};
use quintain_results::Type::{Bool, Int, Real, Text};
use quintain_results::format::Unit::Percent;
use quintain_results::{ColumnSpec, Estimate, Table, Tables, Value};

use super::field::{Field, frontier};
use super::standings::{Seating, Standing, standings};

pub(super) fn empty_tables() -> Tables {
    let name = |name| ColumnSpec::key(name, Text);
    let score = || ColumnSpec::share("score").shown(Headline);
    let ratings = [
        name("entrant"),
        ColumnSpec::steps("rank", Int).shown(Notable),
        ColumnSpec::mean("rating").shown(Headline),
        ColumnSpec::mean("score").in_unit(Percent).shown(Headline),
        ColumnSpec::mean("mix").in_unit(Percent).shown(Headline),
        ColumnSpec::note("dominated_by", Text).shown(Headline),
        ColumnSpec::note("cost", Real).shown(Headline),
        ColumnSpec::note("frontier", Bool).shown(Headline),
    ];
    Tables::from([
        ("ratings".into(), Table::new(ratings)),
        ("matchups".into(), Table::new([name("entrant"), name("opponent"), score()])),
        (
            "cycles".into(),
            Table::new([name("cycle"), ColumnSpec::note("length", Int).shown(Stored), score()]),
        ),
    ])
}

/// Adds what follows from some rows of the summary, which are one cell of the user's sweep.
pub(super) fn add_round_robin(
    tables: &mut Tables,
    cell: &[Value],
    summary: &Table,
    rows: &[usize],
    cost: impl Fn(usize) -> Result<Option<f64>, Diagnostic>,
) -> Result<(), Diagnostic> {
    let pair = |row: usize| [summary.value("a", row), summary.value("b", row)];
    let row_of: HashMap<[Value; 2], usize> = rows.iter().map(|&row| (pair(row), row)).collect();
    // `--set a=…` may leave only part of the field. Those who meet their own double have met each other.
    let doubles: Vec<usize> = rows.iter().copied().filter(|&row| pair(row)[0] == pair(row)[1]).collect();
    let names: Vec<Value> = doubles.iter().map(|&row| summary.value("a", row)).collect();
    if names.len() < 2 {
        return Ok(());
    }
    let seating = |a: &Value, b: &Value| {
        let number = |column| summary.number(column, *row_of.get(&[a.clone(), b.clone()])?);
        Seating {
            win_a: number("win_a").unwrap_or(0.0),
            win_b: number("win_b").unwrap_or(0.0),
            fights: number("fights"),
        }
    };
    let seatings: Vec<Vec<Seating>> =
        names.iter().map(|a| names.iter().map(|b| seating(a, b)).collect()).collect();
    let (scores, standings) = standings(&seatings);
    let field = Field::new(scores);
    let rating = |entrant: usize| standings[entrant].rating.value;
    let mut ranked: Vec<usize> = (0..names.len()).collect();
    ranked.sort_by(|&one, &other| rating(other).total_cmp(&rating(one)));

    let costs = doubles.into_iter().map(cost).collect::<Result<Vec<_>, _>>()?;
    let priced = costs.iter().any(Option::is_some);
    let offer = |(cost, standing): (&Option<f64>, &Standing)| (cost.unwrap_or(0.0), standing.rating);
    let offers: Vec<(f64, Estimate)> = costs.iter().zip(&standings).map(offer).collect();
    let on_frontier = frontier(&offers);

    let mut push = |name: &str, row: Vec<Value>| {
        tables.entry(name.into()).or_default().push_row(cell.iter().cloned().chain(row));
    };
    for &entrant in &ranked {
        let standing = &standings[entrant];

        // The weakest that dominates it is the most like it, and so says the most.
        let master = ranked.iter().rev().find(|&&other| field.dominates(other, entrant));
        let mut row = vec![names[entrant].clone()];
        row.extend(
            [standing.rank, standing.rating, standing.score, standing.mix]
                .into_iter()
                .flat_map(Estimate::entries),
        );
        row.push(master.map(|&master| names[master].clone()).into());
        row.extend([
            priced.then_some(offers[entrant].0).into(),
            priced.then_some(on_frontier[entrant]).into(),
        ]);
        push("ratings", row);
        for &opponent in ranked.iter().filter(|&&opponent| opponent != entrant) {
            let score = Estimate::entries(field.scores[entrant][opponent]);
            push(
                "matchups",
                [names[entrant].clone(), names[opponent].clone()].into_iter().chain(score).collect(),
            );
        }
    }

    let closest = |cycle: Vec<usize>| {
        let wins =
            cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&one, &next)| field.scores[one][next]);
        Some((wins.min_by(|one, other| one.value.total_cmp(&other.value))?, cycle))
    };
    let mut cycles: Vec<(Estimate, Vec<usize>)> = field.cycles().into_iter().filter_map(closest).collect();
    cycles.sort_by(|one, other| other.0.value.total_cmp(&one.0.value));
    for (score, cycle) in cycles {
        let round = cycle.iter().chain(cycle.first()).map(|&entrant| names[entrant].to_string());
        let named = [round.collect::<Vec<_>>().join(" > ").into(), cycle.len().into()];
        push("cycles", named.into_iter().chain(Estimate::entries(score)).collect());
    }
    Ok(())
}
