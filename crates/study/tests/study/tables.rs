//! The figures in each table, against closed forms.

use quintain_results::Table;
use quintain_study::Options;

use crate::support::{load, run, set, sound, summary, texts, try_load};

/// Within twice the half-width of its own interval, which must be narrow enough to mean something.
#[track_caller]
fn assert_near(table: &Table, column: &str, row: usize, expected: f64) {
    let found = table.estimates(column)(row).unwrap_or_else(|| panic!("{column} is null"));
    let margin = 2.0 * found.half_width() + 1e-9;
    assert!((found.value - expected).abs() <= margin && margin < 0.1, "{column}: {found:?}, not {expected}");
}

#[test]
fn a_roll_has_its_exact_figures_and_both_tails() {
    let results = run(&load("values.armor = '2d8'\nroll.expression = 'pierce(1d8, armor)'"));
    let (summary, distribution) = (&results.tables["summary"], &results.tables["distribution"]);
    assert_near(summary, "p_zero", 0, 93.0 / 128.0);
    assert_near(summary, "mean", 0, 1.8046875);
    assert_eq!(
        ["min", "max", "median", "method"].map(|name| texts(summary, name).concat()),
        ["0", "8", "0", "exact"]
    );
    assert_eq!(texts(distribution, "value"), ["0", "2", "3", "4", "5", "6", "7", "8"]);
    assert_near(distribution, "at_least", 1, 35.0 / 128.0);
    assert_near(distribution, "at_most", 6, 1.0 - 49.0 / 512.0);
}

#[test]
fn a_roll_of_labels_has_chances_but_no_mean() {
    let results = run(&load(r#"roll.expression = 'if d4 == 1 then "miss" else "hit"'"#));
    assert_eq!(texts(&results.tables["summary"], "mean"), [""]);
    assert_eq!(texts(&results.tables["distribution"], "label"), ["hit", "miss"]);
    assert_eq!(texts(&results.tables["distribution"], "p"), ["0.75", "0.25"]);
}

const DUEL: &str = r#"
fights = 10_000
rules.game = "coins.rules"
characters = { ann = {}, bo = {} }
fight = { a = "ann", b = "bo", record = ["up"] }
metrics = { bo_fell = "bo.up == 0", effort = "2 * tosses" }
"#;

/// Each turn ends the fight with chance 1/2, so a round does with chance 3/4.
/// The first to toss wins at once half the time, and half of the quarter of fights that go on.
fn assert_coin_duel(options: &Options) {
    let results = run(&sound(try_load(DUEL, options)));
    let expected = [
        ("summary", "win_a", 0, 0.5),
        ("summary", "draw", 0, 0.0),
        ("summary", "rounds_mean", 0, 4.0 / 3.0),
        ("summary", "rounds_sd", 0, 2.0 / 3.0),
        ("summary", "first_wins", 0, 0.625),
        ("summary", "first_strike", 0, 0.25),
        ("summary", "first_round_fall", 0, 0.75),
        ("summary", "winner_left", 0, 1.0),
        ("summary", "bo_fell", 0, 0.5),
        ("summary", "effort", 0, 2.0),
        ("distribution", "p", 1, 3.0 / 16.0),
        ("characters", "survival", 1, 0.5),
        ("characters", "tosses", 0, 1.0),
        ("rounds", "going", 2, 0.25),
        ("rounds", "bo.up_mean", 1, 0.625),
    ];
    for (table, column, row, value) in expected {
        assert_near(&results.tables[table], column, row, value);
    }
    let percentiles = ["rounds_p10", "rounds_p50", "rounds_p90"]
        .map(|name| texts(&results.tables["summary"], name).concat());
    assert_eq!(percentiles, ["1", "1", "2"]);
}

#[test]
fn every_figure_of_a_coin_duel_matches_its_closed_form() {
    assert_coin_duel(&Options::default());
}

#[test]
fn a_solved_fight_has_no_sample_and_no_margin() {
    let scenario = DUEL.replace(", record = [\"up\"]", "").replace(", effort = \"2 * tosses\"", "");
    let table = summary(&sound(try_load(&scenario, &Options { exact: true, ..Options::default() })));
    assert_near(&table, "first_wins", 0, 0.625);
    assert_eq!(texts(&table, "win_a_low"), texts(&table, "win_a_high"));
    assert_eq!([texts(&table, "fights"), texts(&table, "method")], [[""], ["exact"]]);
}

#[test]
fn a_series_must_be_won_to_its_end() {
    let table = summary(&sound(try_load(DUEL, &set(&["fight.encounters=3"]))));
    assert_near(&table, "win_a", 0, 0.125);
    assert_near(&table, "encounters_won", 0, 0.875);
    let waves = DUEL.replace("b = \"bo\"", "waves = ['bo', ['bo', 'bo']]");
    assert_eq!(texts(&run(&load(&waves)).tables["characters"], "count"), ["1", "1", "2"]);
}

#[test]
fn timeouts_get_a_warning_with_their_share_and_a_remedy() {
    let warnings = |changes| sound(try_load(DUEL, &set(changes))).run(&|_| true).expect("it runs").1.warnings;
    assert!(warnings(&[]).is_empty());
    let warning = warnings(&["ann.edge=0", "bo.edge=0", "fight.max_rounds=3"])[0].to_string();
    assert!(
        warning.contains("100% of fights were still going after 3 rounds")
            && warning.contains("raise `max_rounds`")
    );
}

#[test]
fn a_timeline_without_luck_is_exact_and_follows_its_closed_form() {
    let scenario = "rules.growth = 'xp-tax'\ncharacters.hero = {}\ntimeline = { who = 'hero', steps = 20, record = 'power' }";
    let table = summary(&load(scenario));
    assert_eq!((table.rows(), texts(&table, "method")[0].as_str()), (21, "exact"));
    let power = table.number("power_mean", 20).expect("power is recorded");
    assert!((power - (1.0 - 0.95_f64.powi(20)) / 0.0005).abs() < 1e-4);
}

#[test]
fn a_timeline_with_luck_has_bands_and_a_last_distribution() {
    let scenario = "rules.growth = 'xp-tax'\ncharacters.hero = { income = 'd2', upkeep = 0 }\n\
                    timeline = { who = 'hero', steps = 3, record = 'power' }";
    let results = run(&load(scenario));
    let (summary, distribution) = (&results.tables["summary"], &results.tables["distribution"]);
    assert_near(summary, "power_mean", 3, 4.5);
    assert_eq!([texts(summary, "power_p5").concat(), texts(summary, "power_p95").concat()], ["0123", "0246"]);
    assert_near(distribution, "p", 1, 3.0 / 8.0);
}

#[test]
fn what_a_cells_rules_cannot_give_is_null() {
    let scenario = r#"
        fights = 20
        rules = { combat = "era", health = "hit-points" }
        characters.guard.weapon = "2d8"
        fight = { a = "guard", b = "guard", record = "breath" }
        metrics.breath_left = "b.breath"
        sweep.rules.fatigue = ["none", "cardio"]
    "#;
    let results = run(&load(scenario));
    let left = results.tables["summary"].estimates("breath_left");
    assert!(left(0).is_none() && left(1).is_some());
    assert_eq!(results.about.records, ["a.breath", "b.breath"]);
    assert_eq!(texts(&results.tables["rounds"], "a.breath_mean")[0], "60");
}
