//! Findings say what the numbers show, and no more than their intervals allow.

use quintain_results::{Results, Table, Type};
use serde_json::json;

use crate::made_up::{fight, numbers, roll, timeline, with_plots, words};
use crate::reading::{between, report, text};

fn said(results: &Results) -> String {
    quintain_report::findings(results).join(" ").replace('\u{a0}', " ")
}

#[track_caller]
fn assert_says(results: &Results, words: &str) {
    assert!(said(results).contains(words), "{}", said(results));
}

#[test]
fn a_lead_within_the_interval_is_too_close_to_call() {
    assert_says(&fight(&[], 0.01, |_| 0.505), "too close to call");
    assert_says(&fight(&[], 0.01, |_| 0.47), "favour the rogue, with 53.0% ± 1.0 of fights against 47.0%");
}

#[test]
fn a_slope_within_the_intervals_is_no_trend() {
    let sweep = [("level", numbers(1..=5))];
    let slope = |margin| fight(&sweep, margin, |cell| 0.3 + 0.002 * cell[0] as f64);
    assert_says(&slope(0.01), "none differs by more than sampling error");
    assert!(!said(&slope(0.01)).contains("lifts"));
    assert_says(&slope(0.0005), "Raising level from 1 to 5 lifts the knight's win rate from 30.0% to 30.8%.");
}

#[test]
fn a_peak_and_a_crossing_are_found() {
    let sweep = [("level", numbers(1..=5))];
    assert_says(&fight(&sweep, 0.01, |cell| [0.1, 0.3, 0.4, 0.35, 0.2][cell[0]]), "peaks at 40.0% (level 3)");
    let crossing = fight(&sweep, 0.01, |cell| [0.1, 0.3, 0.505, 0.6, 0.7][cell[0]]);
    assert_says(&crossing, "passes 50% with level at about 3");
}

#[test]
fn a_choice_is_best_only_where_it_is_clearly_so() {
    let sweep = [("armour", words(["chain", "plate"])), ("level", numbers(1..=3))];
    let wins = |cell: &[usize]| [[0.3, 0.4, 0.5], [0.305, 0.5, 0.7]][cell[0]][cell[1]];
    assert!(!said(&fight(&sweep, 0.01, wins)).contains("highest"));
    let named = [("armour", words(["chain", "plate"])), ("foe", words(["rat", "orc", "ogre"]))];
    assert_says(&fight(&named, 0.01, wins), "highest for “plate” (orc or ogre).");
}

#[test]
fn a_lead_that_changes_hands_is_told_in_order() {
    let sweep = [("armour", words(["chain", "plate"])), ("level", numbers(1..=4))];
    let results = fight(&sweep, 0.01, |cell| [[0.8, 0.7, 0.6, 0.4], [0.9, 0.8, 0.6, 0.1]][cell[0]][cell[1]]);
    assert_says(&results, "from 80.0% to 40.0% (chain) and from 90.0% to 10.0% (plate).");
    assert_says(&results, "highest for “plate” (level 1 to 2) and then for “chain” (level 4).");
    assert_says(&results, "passes 50% with level between 3 and 4 in every case.");
}

#[test]
fn many_lines_are_counted_and_not_listed() {
    let sweep = [("armour", numbers(1..=6)), ("level", numbers(1..=7))];
    let results = fight(&sweep, 0.001, |cell| 0.5 + 0.01 * cell[1] as f64 * (cell[0] as f64 - 1.0));
    assert_says(&results, "lifts the knight's win rate in 4 of 6 cases and lowers it in 1.");
}

#[test]
fn choices_that_could_be_taken_for_each_other_are_named_with_their_axes() {
    let sweep = [("weapon", words(["1d8", "2d8"])), ("armour", words(["none", "2d6"]))];
    let results = fight(&sweep, 0.01, |cell| 0.5 + 0.2 * cell[0] as f64 - 0.1 * cell[1] as f64);
    assert_says(&results, "(weapon 1d8, armour 2d6) to 70.0% ± 1.0 (2d8, no armour).");
}

#[test]
fn findings_follow_the_column_that_the_scenario_plots() {
    let results = fight(&[("level", numbers(1..=3))], 0.001, |cell| 0.25 * (1 + cell[0]) as f64);
    let results = with_plots(results, json!([{ "y": "rounds_mean" }]));
    assert_says(&results, "lowers the mean number of rounds from 4 to 2.22.");
    assert!(!said(&results).contains("win rate"));
}

#[test]
fn a_store_that_runs_out_says_when() {
    let sweep = [("pace", words(["walk", "run"]))];
    let mut results = timeline(&sweep, 10, |cell, step| (12.0 - 3.0 * step * cell[0] as f64).max(0.0));
    assert_says(&results, "It reaches 0 at step 4 (run).");
    results.about.report.labels.insert("step".into(), "Hours".into());
    assert_says(&results, "It reaches 0 after 4 hours (run).");
}

#[test]
fn near_certainty_is_never_printed_as_certainty() {
    let results = fight(&[], 0.00003, |_| 0.9997);
    assert_says(&results, "99.97%");
    assert!(!text(&report(&results), "report.md").contains("100"));
}

#[test]
fn two_dice_are_described_as_a_player_knows_them() {
    assert_says(&roll(&[], |_| 2), "The mean result is 7. The likeliest result is 7, at 16.7%.");
    assert_says(&roll(&[], |_| 2), "between 3 and 11");
}

#[test]
fn a_timeline_tells_of_its_peak() {
    assert_says(
        &timeline(&[], 10, |_, step| 20.0 + step * (8.0 - step)),
        "starts at 20, and peaks at 36 at step 4",
    );
}

#[test]
fn the_footnote_gives_the_seed_and_the_number_of_fights() {
    let report = report(&fight(&[("level", numbers(1..=2))], 0.01, |_| 0.5));
    assert!(text(&report, "report.md").contains("10,000 fights in each of 2 cells. Seed 7."));
}

#[test]
fn the_key_numbers_are_the_cells_that_a_claim_rests_on() {
    let mut results = fight(&[("level", numbers(1..=6))], 0.01, |cell| 0.125 * (1 + cell[0]) as f64);
    assert!(text(&report(&results), "report.html").contains("wins, highest (level\u{a0}6)</dt><dd>75.0%"));
    let mut figures = Table::with_columns([("column", Type::Text), ("value", Type::Real)]);
    for value in [0.25, 0.5] {
        figures.push_row(["win_a".into(), value.into()]);
    }
    results.tables.insert("check_figures".into(), figures);
    let report = report(&results);
    let numbers = between(text(&report, "report.html"), "<dl>", "</dl>").replace('\u{a0}', " ");
    assert!(numbers.contains("(level 2)</dt><dd>25.0%") && numbers.contains("(level 4)</dt><dd>50.0%"));
    assert!(!numbers.contains("highest"));
}

#[test]
fn a_name_keeps_its_capital_and_takes_no_article() {
    let mut results = fight(&[("level", numbers(1..=2))], 0.01, |cell| [0.2, 0.4][cell[0]]);
    results.about.sides[0] = "Zoë".into();
    assert_says(&results, "lifts Zoë's win rate");
}
