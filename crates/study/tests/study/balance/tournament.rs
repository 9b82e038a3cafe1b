//! Tournaments whose matchups are fixed by construction.

use super::{assert_column, estimates, judged, messages, sampled, solved};
use crate::support::{set, texts};

/// Strengths of 1, 3 and 9.
pub(super) const LADDER: &str = r#"
fights = 2000
rules.game = "scales.rules"
sheets.characters = "field.csv"
tournament.entrants = "field.csv"
"#;

/// Rock beats scissors by 10 points, scissors paper by 20, and paper rock by 30. Straw is a worse rock.
pub(super) const CIRCLE: &str = r#"
fights = 2000
rules.game = "odds.rules"
characters.rock = { place = 1, odds = [50, 60, 20, 70] }
characters.scissors = { place = 2, odds = [40, 50, 70, 55] }
characters.paper = { place = 3, odds = [80, 30, 50, 90] }
characters.straw = { place = 4, odds = [30, 45, 10, 50] }
tournament.entrants = ["rock", "scissors", "paper", "straw"]
"#;

#[test]
fn the_summary_has_a_row_for_each_ordered_pair() {
    let summary = &sampled(LADDER, &["tournament.entrants=['low', 'high']"]).tables["summary"];
    assert_eq!(texts(summary, "a"), ["low", "low", "high", "high"]);
    assert_eq!(texts(summary, "b"), ["low", "high", "low", "high"]);
    assert_column(summary, "win_a", &[0.5, 0.1, 0.9, 0.5]);
}

#[test]
fn ratings_are_four_hundred_times_the_logarithm_of_strength() {
    let step = 400.0 * 3_f64.log10();
    for results in [solved(LADDER, &[]), sampled(LADDER, &[])] {
        let ratings = &results.tables["ratings"];
        assert_eq!(texts(ratings, "entrant"), ["high", "middle", "low"]);
        assert_column(ratings, "rank", &[1.0, 2.0, 3.0]);
        assert_column(ratings, "rating", &[step, 0.0, -step]);
        assert_column(ratings, "score", &[0.825, 0.5, 0.175]);
        assert_column(ratings, "mix", &[1.0, 0.0, 0.0]);
        assert_eq!(texts(ratings, "dominated_by"), ["", "high", "middle"]);
        assert_eq!(results.tables["cycles"].rows(), 0);
    }
}

#[test]
fn an_unbeaten_entrant_is_first_with_a_finite_rating() {
    let results = sampled(LADDER, &["high.grit=400000", "fights=200"]);
    assert_eq!(texts(&results.tables["matchups"], "score")[..2], ["1", "1"]);
    let ratings = estimates(&results.tables["ratings"], "rating");
    assert!(ratings[0].exceeds(ratings[1]) && ratings[0].high < 2000.0, "{ratings:?}");
}

#[test]
fn a_constructed_cycle_is_found_with_its_equilibrium() {
    for results in [solved(CIRCLE, &[]), sampled(CIRCLE, &[])] {
        let ratings = &results.tables["ratings"];
        assert_eq!(texts(ratings, "entrant"), ["paper", "scissors", "rock", "straw"]);
        // Each is picked in proportion to the margin between the other two.
        assert_column(ratings, "mix", &[1.0 / 6.0, 3.0 / 6.0, 2.0 / 6.0, 0.0]);
        assert_eq!(texts(ratings, "dominated_by"), ["", "", "", "rock"]);
        assert_eq!(texts(&results.tables["cycles"], "cycle"), ["rock > scissors > paper > rock"]);
        assert_column(&results.tables["cycles"], "score", &[0.6]);
    }
}

#[test]
fn twins_share_a_rank_or_are_too_close_to_call() {
    assert_eq!(texts(&solved(LADDER, &["middle.grit=9"]).tables["ratings"], "rank"), ["1", "1", "3"]);
    let ratings = &sampled(LADDER, &["middle.grit=9"]).tables["ratings"];
    assert_eq!([texts(ratings, "rank_low"), texts(ratings, "rank_high")], [["1", "1", "3"], ["2", "2", "3"]]);
    assert_eq!(texts(ratings, "dominated_by")[..2], ["", ""]);
}

#[test]
fn every_combination_of_gear_is_entered_and_the_frontier_skips_what_is_only_dearer() {
    let scenario = r#"
        fights = 1000
        rules.game = "scales.rules"
        characters.hero = {}
        items = { club = { grit = 10, price = 5 }, axe = { grit = 40, price = 50 }, gilt = { price = 100 } }
        tournament.entrants = { who = "hero", gear = { hand = ["none", "club", "axe"], trim = ["none", "gilt"] } }
    "#;
    for results in [solved(scenario, &[]), sampled(scenario, &[])] {
        let ratings = &results.tables["ratings"];
        let frontier = ratings.filter(|row| ratings.value("frontier", row) == true.into());
        assert_eq!(ratings.rows(), 6);
        assert_eq!(
            [texts(&frontier, "entrant"), texts(&frontier, "cost")],
            [["axe", "club", "hero"], ["50", "5", "0"]]
        );
        let mean = (10_f64 * 20.0 * 50.0).log10() / 3.0;
        assert_column(&frontier, "rating", &[50_f64, 20.0, 10.0].map(|grit| 400.0 * (grit.log10() - mean)));
    }
}

#[test]
fn each_cell_of_a_sweep_has_its_own_ranking() {
    let ratings = &sampled(LADDER, &["sweep.low.grit=[1, 27]"]).tables["ratings"];
    assert_eq!(texts(ratings, "low.grit"), ["1", "1", "1", "27", "27", "27"]);
    assert_eq!(texts(ratings, "entrant"), ["high", "middle", "low", "low", "high", "middle"]);
}

#[test]
fn one_entrant_against_the_field_has_its_fights_but_no_ratings() {
    let (results, verdict) = judged(LADDER, &set(&["a=low"]));
    assert_column(&results.tables["summary"], "win_a", &[0.5, 0.25, 0.1]);
    assert!(!results.tables.contains_key("ratings") && messages(&verdict.warnings).contains("no ratings"));
}
