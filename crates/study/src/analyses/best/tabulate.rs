//! The tables about best play: `tactics`, `options`, `policy` and `policy_map`.
//!
//! No axis may be named like a column, so these keep clear of such likely names as `tactic`, `goal` and `x`.

use quintain_engine::{Advice, Alternative, Counsel, Play, Setup, Trial};
use quintain_results::Prominence::Headline;
use quintain_results::Type::{Bool, Int, Real, Text};
use quintain_results::format::Unit::{Percent, Points};
use quintain_results::{ColumnSpec, Estimate, Table, Tables, Value};

use crate::statistics::{Limits, Sample};

pub(super) fn empty_tables(has_goals: bool) -> Tables {
    let (key, note) =
        (|name: &str| ColumnSpec::key(name, Text), |name: &str, holds| ColumnSpec::note(name, holds));
    let share = |name| note(name, Real).in_unit(Percent);
    let tactics = vec![
        key("played_as"),
        ColumnSpec::share("wins").shown(Headline),
        ColumnSpec::mean("score_mean").labelled("score").in_unit(Percent),
        ColumnSpec::mean("score_gain").in_unit(Points).labelled("best play gains (points)"),
        ColumnSpec::mean("goal_mean").labelled("goal"),
        ColumnSpec::mean("goal_gain").labelled("best play gains"),
        note("playing_for", Text),
        note("in_words", Text),
        note("as_formula", Text).labelled("as a formula"),
        ColumnSpec::trials("fights"),
    ];
    let options = vec![
        key("pick"),
        note("times_open", Real).labelled("open, times a fight"),
        share("taken"),
        share("needed").labelled("better than every other"),
        note("never_right", Bool),
        ColumnSpec::trials("fights"),
    ];
    let lead = match note("next_best_by", Real) {
        lead if has_goals => lead.labelled("better than the next by"),
        lead => lead.in_unit(Points).labelled("better than the next by (points)"),
    };
    let policy = vec![key("situation"), key("pick"), share("share_of_choices"), lead];
    let map = vec![
        note("across_name", Text),
        ColumnSpec::key("across_value", Real),
        note("up_name", Text),
        ColumnSpec::key("up_value", Real),
        key("pick"),
        share("taken"),
        note("choices", Int),
    ];
    let table = |(name, columns): (&str, Vec<ColumnSpec>)| {
        (name.into(), Table::new(["side", "character", "decision"].map(key).into_iter().chain(columns)))
    };
    [("tactics", tactics), ("options", options), ("policy", policy), ("policy_map", map)].map(table).into()
}

pub(super) fn tables(setup: &Setup, advice: &Advice) -> Tables {
    let mut tables = empty_tables(setup.best.goals.iter().any(Option::is_some));
    for counsel in &advice.tactics {
        let squad = &setup.squads[counsel.squad];
        let mut push = |table: &str, row: Vec<Value>| {
            let whose =
                [squad.side.letter().to_string(), squad.name.clone(), counsel.name.clone()].map(Value::from);
            tables.entry(table.into()).or_default().push_row(whose.into_iter().chain(row));
        };
        counsel.trials.iter().for_each(|trial| push("tactics", tactic_row(setup, counsel, trial)));
        for it in &counsel.options {
            let [taken, needed] = [it.taken, it.needed].map(|count| (count as f64 / it.open as f64).into());
            let open = it.open as f64 / advice.watched as f64;
            push(
                "options",
                vec![plain(&it.name), open.into(), taken, needed, it.is_spare.into(), advice.watched.into()],
            );
        }
        let choices = counsel.options.iter().map(|option| option.taken).sum::<u64>() as f64;
        for it in &counsel.sightings {
            let share = it.choices as f64 / choices;
            push(
                "policy",
                vec![it.situation.as_str().into(), plain(&it.option), share.into(), it.margin.into()],
            );
        }
        for (map, tile) in counsel.map.iter().flat_map(|map| map.tiles.iter().map(move |tile| (map, tile))) {
            let (across, up) = &map.signs;
            let place: [Value; 4] = [
                across.as_str().into(),
                tile.at[0].into(),
                up.as_deref().into(),
                up.as_ref().map(|_| tile.at[1]).into(),
            ];
            for (option, taken) in &tile.taken {
                let counts =
                    [plain(option), (*taken as f64 / tile.choices as f64).into(), tile.choices.into()];
                push("policy_map", place.iter().cloned().chain(counts).collect());
            }
        }
    }
    tables
}

/// An option without the quotes that a word has in a formula.
fn plain(option: &str) -> Value {
    option
        .strip_prefix('"')
        .and_then(|word| word.strip_suffix('"'))
        .filter(|word| !word.contains('"'))
        .unwrap_or(option)
        .into()
}

fn tactic_row(setup: &Setup, counsel: &Counsel, trial: &Trial) -> Vec<Value> {
    let (play, words, formula) = match &trial.play {
        Alternative::Best => ("best".into(), None, None),
        Alternative::Short => ("in words".into(), Some(counsel.words.as_str()), counsel.formula.as_deref()),
        Alternative::Random => ("random".into(), None, None),
        Alternative::Always(option) => {
            let play = match option.as_str() {
                "true" => "always".into(),
                "false" => "never".into(),
                _ => format!("always {}", plain(option)),
            };
            (play, None, counsel.formula.as_ref().map(|_| option.as_str()))
        }
    };
    let goal = setup.best.goals[setup.squads[counsel.squad].side as usize].as_ref().map(|goal| {
        let end = if goal.is_highest { "highest" } else { "lowest" };
        format!("the {end} {}", goal.reading.formula.expr.at.text())
    });
    let (sample, has_goal) = (Sample::of(Some(trial.fights)), goal.is_some());
    let limits = if has_goal { [Limits::open(1.0); 2] } else { [Limits::FRACTION, Limits::open(1.0)] };
    let found = [
        Some(sample.mean(trial.goal[0], trial.goal[1], limits[0])),
        (trial.play != Alternative::Best).then(|| sample.mean(trial.loss[0], trial.loss[1], limits[1])),
    ];
    let (wins, figures) = (
        matches!(setup.play, Play::Fight { .. }).then(|| sample.share(trial.wins)),
        if has_goal { [[None; 2], found] } else { [found, [None; 2]] },
    );
    let figures = [wins].into_iter().chain(figures.into_iter().flatten()).flat_map(Estimate::entries);
    [Value::from(play)]
        .into_iter()
        .chain(figures)
        .chain([goal.as_deref().into(), words.into(), formula.into(), trial.fights.into()])
        .collect()
}
