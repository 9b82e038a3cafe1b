//! Findings say what the numbers show, and no more than their intervals allow.

use quintain_results::Results;

use crate::made_up::{fight, numbers, roll, timeline, words};
use crate::reading::{report, text};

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
    assert_says(&fight(&[], 0.01, |_| 0.47), "favour rogue: 53.0% ± 1.0 of fights go to rogue");
}

#[test]
fn a_slope_within_the_intervals_is_no_trend() {
    let sweep = [("level", numbers(1..=5))];
    let slope = |margin| fight(&sweep, margin, |cell| 0.3 + 0.002 * cell[0] as f64);
    assert_says(&slope(0.01), "no cell differs by more than sampling error");
    assert!(!said(&slope(0.01)).contains("rises"));
    assert_says(&slope(0.0005), "From level = 1 to 5, the win rate of knight rises, by 0.8 points.");
}

#[test]
fn a_peak_and_a_crossing_are_found() {
    let sweep = [("level", numbers(1..=5))];
    assert_says(&fight(&sweep, 0.01, |cell| [0.1, 0.3, 0.4, 0.35, 0.2][cell[0]]), "rises and then falls");
    let crossing = fight(&sweep, 0.01, |cell| [0.1, 0.3, 0.505, 0.6, 0.7][cell[0]]);
    assert_says(&crossing, "passes 50% between level = 2 and 4");
}

#[test]
fn a_choice_is_best_only_where_it_is_clearly_so() {
    let sweep = [("armour", words(["chain", "plate"])), ("level", numbers(1..=3))];
    let wins = |cell: &[usize]| [[0.3, 0.4, 0.5], [0.305, 0.5, 0.7]][cell[0]][cell[1]];
    assert_says(&fight(&sweep, 0.01, wins), "highest with armour = plate in 2 of 3 cases");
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
