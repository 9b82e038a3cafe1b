//! `quintain trace`, and `quintain run --exact`.

use crate::sandbox::{DUEL, Sandbox, sweep};

fn number(row: &serde_json::Value, column: &str) -> f64 {
    row[column].as_f64().unwrap()
}

#[test]
fn a_trace_shows_faces_tracks_and_rules() {
    let told = Sandbox::with("duel.toml", DUEL).ok("trace duel.toml --fight 3");
    told.prints("Fight 3, seed 1")
        .prints("Round 1")
        .prints("knight rolls d20: [")
        .prints("hp 10 → ")
        .prints("hurt, hit-points");
}

#[test]
fn dice_that_are_taken_off_a_track_are_told_as_written() {
    let sandbox = Sandbox::with("duel.toml", &DUEL.replace("[rules]", "[rules]\nhouse = \"house.rules\""));
    sandbox.write("house.rules", "on round_start { hp -= 2d1 }");
    sandbox.ok("trace duel.toml").prints("knight rolls 2d1: [1 1] → 2");
}

#[test]
fn traced_fights_end_as_they_did_in_the_run() {
    let sandbox = Sandbox::with("duel.toml", DUEL);
    let traces =
        (1..=12).map(|fight| sandbox.ok(&format!("trace duel.toml --fight {fight} --seed 5")).stdout);
    let wins = traces.filter(|trace| trace.contains("Side a (knight) wins")).count();
    let summary = sandbox.ok("run duel.toml --fights 12 --seed 5 --no-report --format json").json();
    assert_eq!(wins as f64, (number(&summary[0], "win_a") * 12.0).round());
}

#[test]
fn a_fight_can_be_found_by_how_it_ends() {
    let sandbox = Sandbox::with("duel.toml", DUEL);
    for words in ["b wins in round 2", "a fight that Thug wins by round 2", "B wins within 2 rounds."] {
        sandbox.ok(&format!("trace duel.toml --find '{words}'")).prints("Side b (thug) wins in round ");
    }
    sandbox.ok("trace duel.toml --find 'after round 9'").prints("Round 10");
    sandbox.run("trace duel.toml --find draw").exits(2).complains("none of the 2,000 fights");
    sandbox.run("trace duel.toml --find 'ogre wins'").exits(2).complains("b wins by round 2");
}

#[test]
fn a_fight_can_be_found_by_the_name_of_its_ending() {
    let sandbox = Sandbox::with("duel.toml", &DUEL.replace("[rules]", "[rules]\nhouse = \"house.rules\""));
    sandbox.write("house.rules", "on round { if d20 == 1 { end fight as \"Broken up\" } }");
    sandbox.ok("trace duel.toml --find 'broken up in round 2'").prints("draw in round 2, as \"Broken up\"");
}

#[test]
fn a_cell_is_picked_by_its_row_or_by_its_values() {
    let sandbox = Sandbox::with("duel.toml", &sweep());
    sandbox.ok("trace duel.toml").prints("thug.hit_points = 8").complains("first of 5 cells");
    let by_row = sandbox.ok("trace duel.toml --cell 4").prints("thug.hit_points = 11").stdout;
    let by_value = sandbox.ok("trace duel.toml --set thug.hit_points=11").stdout;
    assert!(by_row.lines().skip(1).eq(by_value.lines().skip(1)));
    sandbox.run("trace duel.toml --cell 6").exits(2).complains("1 to 5");
}

#[test]
fn a_fight_that_fails_is_told_up_to_the_fault() {
    let sandbox = Sandbox::with("duel.toml", &DUEL.replace("[rules]", "[rules]\nhouse = \"house.rules\""));
    sandbox.write("house.rules", "track luck = 2\non round_start { luck -= 1; luck += 0 * (1 // luck) }");
    sandbox
        .run("trace duel.toml --set thug.hit_points=99")
        .exits(2)
        .prints("Round 2")
        .complains("house.rules:2");
}

#[test]
fn a_solved_fight_has_no_sampling_error_and_agrees_with_the_sampler() {
    let sandbox = Sandbox::with("duel.toml", DUEL);
    let solved = &sandbox.ok("run duel.toml --exact --no-report --format json").json()[0];
    let sampled = &sandbox.ok("run duel.toml --fights 100000 --no-report --format json").json()[0];
    assert_eq!(solved["method"], "exact");
    assert_eq!(solved["win_a_low"], solved["win_a_high"]);
    assert!((number(solved, "win_a") - number(sampled, "win_a")).abs() < 0.007);
}
