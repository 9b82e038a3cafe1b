//! Tuning, against closed forms and against a solved sweep.

use quintain_study::Study;

use super::{DUEL, WEIGHING, assert_column, estimates, judged, messages, sampled, solved, try_load};
use crate::support::{bundle, run, set, sound, texts};

pub(super) fn tuning() -> String {
    format!("{WEIGHING}tune = {{ vary = 'bo.grit', range = '5..90', metric = 'win_a', target = 0.25 }}")
}

#[test]
fn each_cell_gets_its_own_value_in_a_column_named_by_vary() {
    let axis = ["sweep.ann.grit=[3, 10, 20]"];
    let summary = &solved(&tuning(), &axis).tables["summary"];
    assert_eq!(texts(summary, "bo.grit"), ["9", "30", "60"]);
    assert_eq!([texts(summary, "reached"), texts(summary, "monotonic")], [["true"; 3]; 2]);
    assert_column(summary, "win_a", &[0.25; 3]);
    assert_column(&sampled(&tuning(), &axis).tables["summary"], "bo.grit", &[9.0, 30.0, 60.0]);
}

#[test]
fn a_search_plays_far_fewer_fights_than_a_sweep() {
    let summary = &sampled(&tuning(), &["fights=40000"]).tables["summary"];
    let found = estimates(summary, "bo.grit")[0];
    assert!(found.covers(30.0) && found.half_width() <= 1.0, "{found:?}");
    assert!(summary.number("fights_searched", 0) < Some(86.0 * 40_000.0 / 10.0));
}

#[test]
fn any_metric_is_tuned_to_the_value_that_a_solved_sweep_finds_nearest() {
    let scenario = format!("{DUEL}metrics.scratched = 'hp < 8'\n");
    let swept = &solved(&scenario, &["sweep.thug.hit_points=1..10"]).tables["summary"];
    for (metric, target) in [("win_b", 0.2), ("rounds_mean", 2.4), ("comeback", 0.2), ("scratched", 0.5)] {
        let misses = estimates(swept, metric).into_iter().map(|found| (found.value - target).abs());
        let (_, nearest) =
            misses.zip(1..).min_by(|one, other| one.0.total_cmp(&other.0)).expect("it has rows");
        let tune = format!(
            "tune = {{ vary = 'thug.hit_points', range = '1..10', metric = '{metric}', target = {target} }}"
        );
        let found = solved(&format!("{scenario}{tune}"), &[]);
        assert_eq!(texts(&found.tables["summary"], "thug.hit_points"), [format!("{nearest}")], "{metric}");
    }
}

#[test]
fn a_range_in_decimals_gives_a_decimal() {
    let changes = ["tune.vary=x", "tune.range=0.1..0.9", "bo.grit=round(1000 * x)", "ann.grit=111"];
    let scenario = format!("values.x = 0\n{}", tuning());
    assert_eq!(texts(&solved(&scenario, &changes).tables["summary"], "x"), ["0.333"]);
}

#[test]
fn a_target_out_of_reach_gives_the_nearest_end_and_says_so() {
    let (results, verdict) = judged(&tuning(), &set(&["tune.target=0.9"]));
    assert_eq!(
        ["bo.grit", "reached"].map(|name| texts(&results.tables["summary"], name)),
        [["5"], ["false"]]
    );
    assert!(messages(&verdict.warnings).contains("out of reach") && verdict.failures.is_empty());
}

#[test]
fn a_response_that_rises_and_falls_is_called_not_monotonic_and_its_first_crossing_is_given() {
    let scenario = format!("values.x = 0\n{}", tuning());
    let changes = ["tune.vary=x", "tune.range=0..40", "bo.grit=2 + 4 * abs(x - 20)"];
    let (results, verdict) = judged(&scenario, &set(&changes));
    assert_eq!(["x", "monotonic"].map(|name| texts(&results.tables["summary"], name)), [["13"], ["false"]]);
    assert!(messages(&verdict.warnings).contains("not monotonic"));
}

#[test]
fn a_narrow_peak_between_the_values_scanned_is_climbed() {
    let scenario = format!("values.x = 0\n{}", tuning());
    let changes = ["tune.vary=x", "tune.range=0..240", "tune.target=0.8", "bo.grit=2 + abs(x - 107)"];
    let summary = &solved(&scenario, &changes).tables["summary"];
    assert_eq!(texts(summary, "reached"), ["true"]);
    assert!(summary.number("x", 0).is_some_and(|x| (x - 107.0).abs() <= 1.0));
}

/// Three wounds last 3 / P(hit) rounds, and 2d10 meets 2d10 with chance 0.5335.
#[test]
fn the_shipped_study_gives_three_health_rules_one_life_expectancy_and_unlike_risks() {
    let results =
        sampled(include_str!("../../../../../scenarios/balance/one-life-expectancy.toml"), &["fights=10000"]);
    let summary = &results.tables["summary"];
    assert_eq!(summary.number("toughness", 0), Some(3.0));
    assert!(estimates(summary, "rounds_mean").iter().all(|life| (life.value - 3.0 / 0.5335).abs() < 0.15));
    // Sudden death takes a hit of 15 or more on 2d10, which is 21 in 100.
    assert_column(summary, "first_round_fall", &[0.0, 0.0, 0.5335 * 0.21]);
    assert_eq!(texts(&results.tables["checks"], "verdict"), ["holds", "holds"]);
}

#[test]
fn the_count_of_whoever_is_on_a_side_is_tuned_as_that_of_each_would_be() {
    let scenario = format!("{DUEL}characters.rat = {{ hit_points = 1, weapon = 'd2' }}\n");
    let tuned = |vary: &str, changes: &[&str]| {
        let tune = format!("{scenario}tune = {{ vary = '{vary}', range = '1..12', target = 0.8 }}");
        texts(&sampled(&tune, changes).tables["summary"], vary)
    };
    let each =
        ["thug", "rat"].map(|who| tuned(&format!("{who}.count"), &[&format!("fight.b={who}")])).concat();
    assert_ne!(each[0], each[1]);
    assert_eq!(tuned("b.count", &["sweep.fight.b=['thug', 'rat']"]), each);
}

/// Ann's power is 3 × might + grit, against 10.
const POINT_BUY: &str = "
[tune]
vary = { ann.might = '0..6', ann.grit = '1..20' }
goal = 'highest'
budget = 23
cost = 'price * ann.might + ann.grit'
[values]
price = 2
";

#[test]
fn a_budget_is_spent_on_what_buys_the_most() {
    let scenario = format!("{WEIGHING}{POINT_BUY}");
    let summary = &solved(&scenario, &["sweep.price=[2, 4]"]).tables["summary"];
    let found = ["ann.might", "ann.grit", "cost", "tried_all"].map(|column| texts(summary, column).join(" "));
    assert_eq!(found, ["6 1", "11 19", "23 23", "true true"]);
    assert_column(summary, "win_a", &[29.0 / 39.0, 22.0 / 32.0]);
    let lowest = &sampled(&scenario, &["tune.goal=lowest"]).tables["summary"];
    assert_eq!([texts(lowest, "ann.might"), texts(lowest, "ann.grit")], [["0"], ["1"]]);
    let fault =
        sound(try_load(&scenario, &set(&["tune.budget=0"]))).run(&|_| true).expect_err("nothing fits");
    assert!(format!("{fault:?}").contains("cost 0 or less"));
}

#[test]
fn a_peak_in_a_long_range_is_found_with_few_fights() {
    let scenario =
        format!("values.x = 0\n{WEIGHING}tune = {{ vary = 'x', range = '0..5000', goal = 'highest' }}");
    let results = sampled(&scenario, &["bo.grit=2 + abs(x - 1234) // 20"]);
    let summary = &results.tables["summary"];
    assert!(estimates(summary, "x")[0].covers(1234.0) && texts(summary, "tried_all") == ["false"]);
    assert_column(summary, "win_a", &[10.0 / 12.0]);
    assert!(summary.number("fights_searched", 0) < Some(5001.0 * 4000.0 / 50.0));
}

/// Each value wins on other faces of the same die, as often, so the winner of the search is only the luckiest.
#[test]
fn the_winner_is_measured_on_fresh_fights_so_that_its_luck_does_not_flatter_it() {
    let scenario = "
        fights = 200
        rules.game = 'rules.rules'
        characters = { ann = {}, bo = {} }
        fight = { a = 'ann', b = 'bo' }
        tune = { vary = 'ann.size', range = '1..24', goal = 'highest' }
        sweep.seed = '1..20'";
    let rules = "stat size = 0\ntrack luck = d1009\ntrack up = 1\ndown when up == 0\ninitiative = me.size
        on turn { if (me.luck * size) mod 1009 < 504 { enemy.up = 0 } else { me.up = 0 } }";
    let study =
        Study::from_bundle(&bundle(scenario.as_bytes(), &[("rules.rules", rules.as_bytes())]), &set(&[]));
    let tables = run(&sound(study)).tables;
    let best = |rows: &Vec<usize>| {
        rows.iter().filter_map(|&row| tables["search"].number("win_a", row)).fold(0.0, f64::max)
    };
    let searched = tables["search"].groups(&["seed"]).iter().map(|(_, rows)| best(rows)).sum::<f64>() / 20.0;
    let fresh = estimates(&tables["summary"], "win_a");
    let reported = fresh.iter().map(|found| found.value).sum::<f64>() / 20.0;
    assert!(searched > 0.55 && (reported - 0.5).abs() < 0.025, "{searched} {reported}");
    assert!(fresh.iter().filter(|found| found.covers(0.5)).count() >= 17);
}
