//! The columns that format 1 had, by name.

use quintain_results::Prominence::{Headline, Listed, Notable, Stored};
use quintain_results::format::Unit::{Percent, Points};
use quintain_results::{ColumnSpec, Type};

pub(super) fn other_than_figure(name: &str, holds: Type) -> Option<ColumnSpec> {
    let note = ColumnSpec::note(name, holds);
    Some(match name {
        "value" | "label" => ColumnSpec::key(name, holds).labelled("result"),
        "quantity" | "step" | "round" | "change" | "side" | "character" | "entrant" | "opponent"
        | "cycle" | "axis" | "with" | "kind" | "number" | "case" | "figure" => ColumnSpec::key(name, holds),
        "fights" | "runs" | "rolls" | "fights_searched" => ColumnSpec::trials(name),
        "method" | "priced_in" | "count" | "length" => note.shown(Stored),
        "reached" => note.labelled("target in range").shown(Headline),
        "target" | "monotonic" | "verdict" | "dominated_by" | "cost" | "frontier" => note.shown(Headline),
        _ if holds != Type::Real => note,
        _ => return None,
    })
}

pub(super) fn of_record(name: &str, record: &str, figure: &str) -> ColumnSpec {
    let spec = ColumnSpec::mean(name).about(record).shown(Stored);
    match figure {
        "mean" => spec.labelled("{of}").shown(Headline),
        "sd" => spec.labelled("{of}, standard deviation"),
        _ => spec.labelled(format!("{{of}}, {}th percentile", figure.trim_start_matches('p'))),
    }
}

pub(super) fn figure(name: &str) -> ColumnSpec {
    let (mean, share, steps) =
        (ColumnSpec::mean(name), ColumnSpec::share(name), ColumnSpec::steps(name, Type::Int));
    if let Some(ending) = name.strip_prefix("ended_") {
        return share.about(ending).labelled("ended as {of}").shown(Headline);
    }
    let (spec, prominence, label, phrase) = match name {
        "mean" => (mean, Headline, "", "the mean result"),
        "sd" => (mean, Headline, "standard deviation", "the standard deviation"),
        "p_zero" => (share, Notable, "chance of zero", "the chance of a zero"),
        "min" => (steps, Headline, "lowest", ""),
        "max" => (steps, Headline, "highest", ""),
        "median" => (steps, Headline, "", "the median"),
        "p" => (share, Headline, "exactly", ""),
        "at_least" | "at_most" | "score" => (share, Headline, "", ""),
        "win_a" => (share, Headline, "{a wins}", ""),
        "win_b" => (share, Headline, "{b wins}", ""),
        "draw" => (share, Notable, "", "the share of draws"),
        "timeout" => (share, Notable, "out of time", "the share of fights that run out of time"),
        "rounds_mean" => (mean, Headline, "mean rounds", "the mean number of rounds"),
        "rounds_sd" => (mean, Stored, "rounds, standard deviation", ""),
        "rounds_p10" => (steps, Stored, "rounds, 10th percentile", ""),
        "rounds_p50" => (steps, Listed, "median rounds", ""),
        "rounds_p90" => (steps, Stored, "rounds, 90th percentile", ""),
        "winner_left" => (
            mean.in_unit(Percent),
            Notable,
            "winner's health left",
            "the share of health that the winner has left",
        ),
        "left_a" => (mean.in_unit(Percent), Stored, "health left to {a}", ""),
        "left_b" => (mean.in_unit(Percent), Stored, "health left to {b}", ""),
        "first_wins" => (share, Stored, "first to strike wins", ""),
        "first_strike" => {
            (mean.in_unit(Points), Notable, "first-strike gain (points)", "the gain from striking first")
        }
        "first_round_fall" => (share, Listed, "a fall in round 1", ""),
        "comeback" => (share, Listed, "", ""),
        "encounters_won" => (mean, Headline, "", "the mean number of encounters won"),
        "survival" => (mean.in_unit(Percent), Headline, "left standing", ""),
        "going" => (share, Listed, "still going", ""),
        "gain" => (mean.in_unit(Points), Headline, "gain (points)", ""),
        "worth" | "rating" => (mean, Headline, "", ""),
        "rank" => (steps, Notable, "", ""),
        "mix" | "share" => (mean.in_unit(Percent), Headline, "", ""),
        _ => (mean, Listed, "", ""),
    };
    let given = |words: &str| (!words.is_empty()).then(|| words.into());
    ColumnSpec { prominence, label: given(label), phrase: given(phrase), ..spec }
}
