//! A tournament: who is best, who beats whom, what to pick, and what it costs.

use quintain_results::format::{Unit, capitalised};
use quintain_results::{Estimate, Value, format};

use super::ranking::{self, leaders};
use super::{Sweep, bars, some_of, whiskers};
use crate::content::Content;
use crate::figure::{Categories, Chart, Figure, Heat, Panel, Scale, Scatter, Spot, Tile};
use crate::frame::Frame;

/// Entrants along one side of the heat map.
const MOST_TILES: usize = 60;
/// Entrants in a ranking, over all its panels.
const MOST_RANKED: usize = 200;

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let (ratings, cycles) = (sweep.table("ratings")?, sweep.table("cycles"));
    let fields = sweep.cells(&ratings);
    if let [(_, field)] = &fields[..] {
        key_numbers(content, sweep, field, cycles.as_ref());
        content.findings.extend(best(sweep, field));
        content.findings.extend([mix(sweep, field), circles(cycles.as_ref()), dominated(sweep, field)]);
        content.findings.extend(frontier(sweep, field));
    } else {
        ranking::add_to(content, sweep, &ratings);
        let count = cycles.as_ref().map_or(0, |cycles| cycles.groups(&sweep.axes(&ratings)).len());
        let all = ratings.groups(&sweep.axes(&ratings)).len();
        content.findings.push(match count {
            0 => "In no cell do wins go round in a circle.".into(),
            _ => format!("Wins go round in a circle, as in rock-paper-scissors, in {count} of {all} cells."),
        });
    }
    content.figures.extend(cost_figure(sweep, &ratings).into_iter().chain(heat_map(sweep, &ratings)));
    let rating = Scale::new("Rating", Unit::Number);
    let mut by_rating = ranked_bars(sweep, &ratings, "rating", rating, "Ratings");
    by_rating.subtitle.insert_str(0, "Bradley-Terry: 400 points more is odds of ten to one.");
    let picked = ratings.filter(|row| ratings.number("mix", row) > Some(0.0));
    let mut by_mix = ranked_bars(
        sweep,
        &picked,
        "mix",
        Scale::new("Share of players", Unit::Percent),
        "The equilibrium mix",
    );
    by_mix.subtitle.insert_str(0, "What players who want to win would settle on.");
    content.figures.push(by_rating);
    content.figures.extend((picked.rows.len() > 1).then_some(by_mix));

    let columns = ["rating", "score", "mix", "dominated_by", "cost", "frontier"];
    content.tables.push(("Ratings".into(), sweep.listing(&ratings, &["rank", "entrant"], &columns)));
    if let Some(cycles) = cycles {
        let mut listing = sweep.listing(&cycles, &["cycle"], &["score"]);
        listing.note += " Each beats the next; the score is that of the closest of those matchups.";
        content.tables.push(("Cycles".into(), listing));
    }
    Some(())
}

fn is_dominated(field: &Frame, row: usize) -> bool {
    field.table.value("dominated_by", row) != Value::Null
}

fn key_numbers(content: &mut Content, sweep: &Sweep, field: &Frame, cycles: Option<&Frame>) {
    let of_all = |count: usize| format!("{count} of {}", field.rows.len());
    let top = field.rows[0];
    let score = field.number("score", top).map(|score| Unit::Percent.show(score)).unwrap_or_default();
    content.key_numbers.extend([
        (format!("Top score: {}", sweep.entry(field, "entrant", top)), score),
        ("Worth picking".into(), of_all(field.filter(|row| field.number("mix", row) > Some(0.0)).rows.len())),
        ("Dominated".into(), of_all(field.filter(|row| is_dominated(field, row)).rows.len())),
        (
            "Rock-paper-scissors cycles".into(),
            format::count(cycles.map_or(0, |cycles| cycles.rows.len() as u64)),
        ),
    ]);
}

fn best(sweep: &Sweep, field: &Frame) -> Option<String> {
    let (rating, score) = (field.estimate("rating", field.rows[0])?, field.estimate("score", field.rows[0])?);
    let [points, share] =
        [(Unit::Number, rating), (Unit::Percent, score)].map(|(unit, of)| unit.with_margin(of));
    Some(match &leaders(sweep, field)[..] {
        [only] => {
            format!(
                "The highest rated is {only}, at {points}, with {share} of the points against the others."
            )
        }
        several if rating.is_exact() => format!("First place is shared by {}.", some_of(several.to_vec(), 4)),
        several => format!("First place is too close to call between {}.", some_of(several.to_vec(), 4)),
    })
}

fn mix(sweep: &Sweep, field: &Frame) -> String {
    let mut picks = field.estimates("mix");
    picks.retain(|(_, share)| share.value > 0.0);
    picks.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let name = |row| sweep.entry(field, "entrant", row);
    match picks[..] {
        [(row, share)] if share.low > 0.999 => {
            format!("Players who want to win would all pick {}.", name(row))
        }
        [(row, _)] => {
            format!("Players who want to win would pick {}, though that is too close to call.", name(row))
        }
        _ => {
            let shares = picks
                .iter()
                .map(|&(row, share)| format!("{} ({})", name(row), Unit::Percent.with_margin(share)));
            format!("Players who want to win would settle on a mix of {}.", some_of(shares.collect(), 5))
        }
    }
}

fn circles(cycles: Option<&Frame>) -> String {
    let Some(cycles) = cycles else { return "No clear wins go round in a circle.".into() };
    let (cycle, closest) =
        (cycles.text("cycle", 0), Unit::Percent.show(cycles.number("score", 0).unwrap_or(0.5)));
    let opening = match cycles.rows.len() {
        1 => "There is one rock-paper-scissors cycle".into(),
        count => format!("Of {} rock-paper-scissors cycles, the strongest is", format::count(count as u64)),
    };
    format!("{opening}: {cycle}, each scoring at least {closest} against the next.")
}

fn dominated(sweep: &Sweep, field: &Frame) -> String {
    let losers = field.filter(|row| is_dominated(field, row)).rows;
    let pair = |&row: &usize| {
        format!("{} (by {})", sweep.entry(field, "entrant", row), sweep.entry(field, "dominated_by", row))
    };
    match losers.len() {
        0 => {
            "No entrant is dominated: none is beaten by a rival that also does as well against everyone else."
                .into()
        }
        count => {
            let verb = if count == 1 { "is" } else { "are" };
            format!(
                "{count} of {} {verb} dominated: {}.",
                field.rows.len(),
                some_of(losers.iter().map(pair).collect(), 3)
            )
        }
    }
}

fn frontier(sweep: &Sweep, field: &Frame) -> Option<String> {
    let mut buys = field.keep("frontier", &[true.into()]).estimates("cost");
    buys.sort_by(|one, other| one.1.value.total_cmp(&other.1.value));
    let buy = |&(row, cost): &(usize, Estimate)| {
        format!("{} ({})", sweep.entry(field, "entrant", row), Unit::Number.show(cost.value))
    };
    match &buys[..] {
        [] => None,
        [only] => Some(format!("Nothing is clearly stronger than the cheapest, {}.", buy(only))),
        _ => Some(format!(
            "The best for their cost, cheapest first, are {}.",
            some_of(buys.iter().map(buy).collect(), 7)
        )),
    }
}

fn heat_map(sweep: &Sweep, ratings: &Frame) -> Option<Figure> {
    let matchups = sweep.table("matchups")?;
    let mut order = ratings.levels("entrant");
    let cut = if order.len() > MOST_TILES { format!(" Shows the best {MOST_TILES}.") } else { String::new() };
    order.truncate(MOST_TILES);
    let place = |column, row| order.iter().position(|name| *name == matchups.table.value(column, row));
    let tile = |&row: &usize| {
        Some(Tile {
            row: place("entrant", row)?,
            column: place("opponent", row)?,
            value: matchups.number("score", row)?,
        })
    };
    let panels = sweep
        .cells(&matchups)
        .into_iter()
        .map(|(title, cell)| Panel { title, marks: cell.rows.iter().filter_map(tile).collect() });
    let side = |label: &str| Categories {
        label: label.into(),
        names: order.iter().map(|name| sweep.names.value(name)).collect(),
    };
    let widest = matchups.estimates("score").iter().map(|(_, score)| score.half_width()).fold(0.0, f64::max);
    let noise =
        (widest > 0.0).then(|| format!(" Good to ±{} points.", format::significant(widest * 100.0, 2)));
    let noise = noise.unwrap_or_default();
    let value = Scale { guide: Some(0.5), ..Scale::new("Score", Unit::Percent) };
    let chart = Chart::Heat(Heat {
        columns: side("Opponent"),
        rows: side("Entrant"),
        value,
        panels: panels.collect(),
    });
    let subtitle =
        "The row's share of the points against the column; a fight that nobody wins is half a point each.";
    Some(Figure {
        subtitle: format!("{subtitle}{noise}{cut}{}", sweep.cells_shown(&matchups)),
        ..Figure::new("matchups", "Matchups", chart)
    })
}

fn ranked_bars(sweep: &Sweep, ratings: &Frame, column: &str, scale: Scale, title: &str) -> Figure {
    let fields = sweep.cells(ratings);
    let most = MOST_RANKED / fields.len().max(1);
    let is_cut = fields.iter().any(|(_, field)| field.rows.len() > most);
    let panel = |(title, field): (String, Frame)| {
        let best = field.estimates(column).into_iter().take(most);
        (title, best.map(|(row, estimate)| (sweep.entry(&field, "entrant", row), estimate, None)).collect())
    };
    let chart = bars(scale, fields.into_iter().map(panel).collect());
    let cut = if is_cut { format!(" Shows the best {most}.") } else { String::new() };
    Figure {
        subtitle: format!("{}{cut}{}", whiskers(ratings, column), sweep.cells_shown(ratings)),
        ..Figure::new(column, title, chart)
    }
}

fn cost_figure(sweep: &Sweep, ratings: &Frame) -> Option<Figure> {
    ratings.extremes("cost")?;
    let spot = |&row: &usize| {
        let frontier = ratings.table.value("frontier", row) == true.into();
        Some(Spot {
            series: 0,
            x: ratings.number("cost", row)?,
            y: ratings.estimate("rating", row)?,
            label: sweep.entry(ratings, "entrant", row),
            frontier,
        })
    };
    let panels = sweep
        .cells(ratings)
        .into_iter()
        .map(|(title, field)| Panel { title, marks: field.rows.iter().filter_map(spot).collect() });
    let [x, y] =
        ["cost", "rating"].map(|column| Scale::new(capitalised(&sweep.names.column(column)), Unit::Number));
    let chart = Chart::Scatter(Scatter { x, y, panels: panels.collect(), ..Scatter::default() });
    let subtitle = format!(
        "Each step up the line buys a clear gain in strength.{}{}",
        whiskers(ratings, "rating"),
        sweep.cells_shown(ratings)
    );
    Some(Figure { subtitle, ..Figure::new("frontier", "Cost against strength", chart) })
}
