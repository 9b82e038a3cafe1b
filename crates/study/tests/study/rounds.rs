//! Studies of a fixed number of rounds, the spread of a metric, and the names of sides.

use quintain_results::Results;
use quintain_study::{Options, Study, Verdict};

use crate::support::{bundle, refusal, set, sound, texts};

/// Each archer hits with a chance of a half, for 2, and nobody falls.
const BUTTS: &str = "
stat bow = 0
track hits = 0
measure damage
on turn {
    if bow > 0 and d2 == 1 {
        me.hits += 1
        me.damage += 2
    }
}";

const VOLLEYS: &str = r#"
rules.game = "butts.rules"
characters = { archer = { bow = 1, count = 3 }, butt = {} }
fight = { a = "archer", b = "butt", rounds = 4 }
"#;

fn load(scenario: &str, options: &Options) -> Result<Study, quintain_lang::Diagnostic> {
    Study::from_bundle(&bundle(scenario.as_bytes(), &[("butts.rules", BUTTS.as_bytes())]), options)
}

fn solved(scenario: &str) -> (Results, Verdict) {
    sound(load(scenario, &Options { exact: true, ..set(&[]) })).run(&|_| true).expect("the study runs")
}

#[test]
fn a_fixed_number_of_rounds_gives_rates_and_no_warning() {
    let (results, verdict) = solved(VOLLEYS);
    let summary = &results.tables["summary"];
    assert!(verdict.warnings.is_empty());
    assert_eq!(summary.main_figure(), Some("damage_per_round"));
    assert!((summary.number("damage_per_round", 0).unwrap() - 3.0).abs() < 1e-12);
    assert!(
        solved(&VOLLEYS.replace("rounds", "max_rounds")).1.warnings[0].to_string().contains("write `rounds`")
    );
}

#[test]
fn rounds_and_max_rounds_are_not_taken_together() {
    assert!(refusal(load(VOLLEYS, &set(&["fight.max_rounds=9"]))).contains("both say when to stop"));
}

#[test]
fn a_metric_has_the_binomial_distribution_whether_solved_or_sampled() {
    let scenario = format!("{VOLLEYS}metrics.landed = 'hits'");
    let sampled = sound(load(&scenario, &set(&["fights=5000"]))).run(&|_| true).expect("the study runs").0;
    for results in [solved(&scenario).0, sampled] {
        let table = &results.tables["metrics"];
        assert_eq!(texts(table, "value"), ["0", "1", "2", "3", "4"]);
        for (row, ways) in [1.0, 4.0, 6.0, 4.0, 1.0].into_iter().enumerate() {
            let found = table.estimates("p")(row).unwrap();
            assert!((found.value - ways / 16.0).abs() <= 2.0 * found.half_width() + 1e-12);
        }
        assert_eq!(texts(&results.tables["distribution"], "quantity"), ["rounds"]);
    }
}

#[test]
fn a_metric_of_many_values_is_listed_in_round_classes() {
    let scenario = format!(
        "{}metrics.landed = 'hits / 7'",
        VOLLEYS.replace("rounds = 4", "rounds = 150").replace(", count = 3", "")
    );
    let table = &solved(&scenario).0.tables["metrics"];
    // 70 hits or more of 150, by the binomial distribution.
    let ten = table.filter(|row| table.number("value", row) == Some(10.0));
    assert!(
        table.rows() <= 101 && (ten.number("at_least", 0).unwrap() - 0.815_419_265).abs() < 1e-6,
        "{ten:?}"
    );
}

#[test]
fn a_side_is_called_what_the_scenario_says_or_else_after_its_first() {
    let named =
        |changes: &str| sound(load(&VOLLEYS.replace("rounds = 4", changes), &set(&[]))).about().sides.clone();
    assert_eq!(named("names.a = 'the company'"), ["the company", "butt"]);
    let three = VOLLEYS.replace(r#"b = "butt""#, r#"b = ["butt", "archer", "butt"]"#);
    assert_eq!(sound(load(&three, &set(&[]))).about().sides[1], "butt's side");
}
