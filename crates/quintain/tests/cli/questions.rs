//! Designers' questions about whole fights, solved from the shipped scenarios. Each file names its source.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn solve(scenario: &str, options: &str) -> Vec<Value> {
    let path = format!("{}/../../scenarios/{scenario}.toml", env!("CARGO_MANIFEST_DIR"));
    Sandbox::new().ok(&format!("run '{path}' --exact --no-report --format json {options}")).json()
}

#[track_caller]
fn assert_is(row: &Value, column: &str, right: f64) {
    assert_eq!(row["method"], "exact");
    assert!((row[column].as_f64().unwrap() - right).abs() < 1e-9, "{column} is not {right} in {row}");
}

/// Asked at https://mhoehle.github.io/blog/2025/02/21/risk.html.
#[test]
fn with_equal_armies_in_risk_the_attacker_is_favoured_from_five() {
    let rows = solve("games/risk", "");
    let chances = [
        (1, 5.0 / 12.0),
        (2, 235.0 / 648.0),
        (3, 0.470_251_091_747),
        (4, 0.476_530_875_770),
        (5, 0.506_202_829_000),
        (6, 0.520_682_551_435),
        (10, 0.567_592_872_135),
    ];
    for (armies, chance) in chances {
        let is_even = |row: &&Value| row["attacker.armies"] == armies && row["defender.armies"] == armies;
        assert_is(rows.iter().find(is_even).unwrap(), "win_a", chance);
    }
}

#[test]
fn going_first_in_a_d20_duel_is_worth_the_chance_that_both_would_fall() {
    let rows = solve("questions/who-goes-first", "");
    assert_is(&rows[0], "win_a", 0.600_947_034_535);
    assert_is(&rows[1], "win_a", 0.506_650_273_669);
    assert_is(&rows[2], "draw", 0.094_296_760_866);
    rows.iter().for_each(|row| assert_is(row, "rounds_mean", 9.361_741_358_104));
}

#[test]
fn taking_ties_turns_a_small_edge_each_round_into_a_large_one_over_a_fight() {
    let rows = solve("questions/nemesis", "");
    assert_is(&rows[0], "win_a", 1381.0 / 2187.0);
    assert_is(&rows[5], "win_a", 0.818_101_375_924);
}

#[test]
fn two_dying_heroes_in_five_fail_their_death_saves() {
    let rows = solve("questions/death-saves", "");
    assert_is(&rows[0], "ended_awake", 1451.0 / 8000.0);
    assert_is(&rows[0], "ended_stable", 331.0 / 800.0);
    assert_is(&rows[0], "ended_dead", 3239.0 / 8000.0);
}

/// The chances come from a separate recursion over binomial numbers of hits.
#[test]
fn infantry_with_guns_attack_better_than_tanks_of_the_same_price() {
    let chances = [
        0.377_907_957_040,
        0.724_626_235_505,
        0.688_804_533_850,
        0.693_295_543_051,
        0.484_105_113_659,
        0.177_312_424_210,
    ];
    let rows = solve("games/combined-arms", "");
    assert_eq!(rows.len(), chances.len());
    rows.iter().zip(chances).for_each(|(row, chance)| assert_is(row, "win_a", chance));
}
