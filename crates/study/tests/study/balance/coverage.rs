//! Over many seeds, a 95% interval holds the exact value about 95 times in 100.

use std::ops::RangeInclusive;

use quintain_results::{Estimate, Table};

use super::tournament::CIRCLE;
use super::{DUEL, WEIGHING, estimates, sampled, solved};

/// Of 400 trials: 95%, give or take three standard errors. An interval that is too wide fails too.
const ABOUT_RIGHT: RangeInclusive<f64> = 0.917..=0.983;
/// For whole numbers, and for figures that rest on a handful of fights, an interval errs on the wide side.
const AT_LEAST_RIGHT: RangeInclusive<f64> = 0.917..=1.0;
const SEEDS: &str = "sweep.seed=1..400";

#[track_caller]
fn assert_covers(table: &Table, column: &str, exact: f64, expected: RangeInclusive<f64>) {
    let found: Vec<Estimate> = (0..table.rows()).filter_map(table.estimates(column)).collect();
    let covering = found.iter().filter(|found| found.low - 1e-9 <= exact && exact <= found.high + 1e-9);
    let share = covering.count() as f64 / found.len() as f64;
    assert!(expected.contains(&share), "{column}: {share} of {} intervals hold {exact}", found.len());
}

fn rows_of(table: &Table, column: &str, name: &str) -> Table {
    table.filter(|row| table.value(column, row) == name.into())
}

fn assert_duel(changes: &[&str], tight: &[&str], wide: &[&str]) -> f64 {
    let exact = &solved(DUEL, changes).tables["summary"];
    let found = &sampled(DUEL, &[changes, &[SEEDS]].concat()).tables["summary"];
    for (columns, expected) in [(tight, ABOUT_RIGHT), (wide, AT_LEAST_RIGHT)] {
        for column in columns {
            assert_covers(found, column, estimates(exact, column)[0].value, expected.clone());
        }
    }
    estimates(exact, "win_a")[0].value
}

#[test]
fn the_intervals_of_an_even_fight_hold_what_the_solver_finds() {
    let outcomes = ["win_a", "win_b", "rounds_mean", "rounds_sd", "winner_left", "left_a", "left_b"];
    let drama = ["first_wins", "first_strike", "first_round_fall", "comeback", "lead_changes"];
    assert_duel(
        &["fights=500"],
        &[&outcomes[..], &drama].concat(),
        &["rounds_p10", "rounds_p50", "rounds_p90"],
    );
}

#[test]
fn the_intervals_of_a_lopsided_fight_hold_what_the_solver_finds() {
    let changes = ["fights=500", "knight.hit_points=3", "thug.hit_points=20", "thug.skill=9"];
    let wide = ["win_a", "win_b", "left_a", "first_strike", "comeback", "lead_changes"];
    assert!(assert_duel(&changes, &["rounds_mean", "winner_left"], &wide) < 0.01);
}

#[test]
fn stopping_at_a_precision_keeps_the_interval_honest() {
    for (grit, exact, precision) in
        [("bo.grit=40", 0.2, "precision=0.02"), ("bo.grit=990", 0.01, "precision=0.005")]
    {
        assert_covers(
            &sampled(WEIGHING, &[grit, precision, SEEDS]).tables["summary"],
            "win_a",
            exact,
            ABOUT_RIGHT,
        );
    }
}

#[test]
fn the_interval_of_a_paired_difference_holds_in_even_and_lopsided_fights() {
    let scenario =
        format!("{DUEL}worth = {{ raise = {{ ac = 3 }}, price = 'none' }}").replace(", drama = true", "");
    for (foe, expected) in [("thug.ac=12", ABOUT_RIGHT), ("thug.ac=30", AT_LEAST_RIGHT)] {
        let exact = solved(&scenario, &[foe]).tables["summary"].number("gain", 1).expect("it has a gain");
        assert_covers(
            &sampled(&scenario, &[foe, "fights=200", SEEDS]).tables["summary"],
            "gain",
            exact,
            expected,
        );
    }
}

#[test]
fn the_interval_of_a_price_holds() {
    let scenario = format!("{WEIGHING}worth = {{ raise = 'bo.might', price = 'grit' }}");
    let exact = solved(&scenario, &[]).tables["summary"].number("worth", 1).expect("it has a price");
    assert_covers(
        &sampled(&scenario, &["fights=500", "sweep.seed=1..100"]).tables["summary"],
        "worth",
        exact,
        0.88..=1.0,
    );
}

#[test]
fn the_interval_of_a_tuned_value_holds() {
    let changes = ["fights=1000", "ann.grit=20", "sweep.seed=1..100"];
    assert_covers(&sampled(&super::tune::tuning(), &changes).tables["summary"], "bo.grit", 60.0, 0.88..=1.0);
}

#[test]
fn the_intervals_of_ratings_scores_and_the_mix_hold() {
    let three = "tournament.entrants=['rock', 'scissors', 'paper']";
    let exact = rows_of(&solved(CIRCLE, &[three]).tables["ratings"], "entrant", "rock");
    let found = sampled(CIRCLE, &[three, "fights=300", "sweep.seed=1..200"]);
    let found = rows_of(&found.tables["ratings"], "entrant", "rock");
    for column in ["rating", "score", "mix"] {
        assert_covers(&found, column, estimates(&exact, column)[0].value, 0.9..=0.995);
    }
}

#[test]
fn the_interval_of_a_rating_holds_when_the_entrant_is_often_unbeaten() {
    let changes = ["tournament.entrants=['low', 'high']", "high.grit=199", "fights=100", "sweep.seed=1..200"];
    let found = sampled(super::tournament::LADDER, &changes);
    assert_covers(
        &rows_of(&found.tables["ratings"], "entrant", "high"),
        "rating",
        200.0 * 199_f64.log10(),
        0.88..=1.0,
    );
}
