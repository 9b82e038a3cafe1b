//! `muscle`, against its formulas in closed form.

use crate::play::{DUMMY, SURE, Scenario, assert_close};

#[track_caller]
fn at_step(hero: &str, steps: usize, formula: &str, expected: f64) {
    let found = Scenario::timeline("muscle", hero, steps.max(1), formula).xs()[steps];
    assert_close(&[found], &[expected], 1e-5);
}

#[test]
fn steady_running_settles_at_a_quarter_in_the_slow_game_and_the_brisk() {
    at_step("pace = 'run'", 400, "muscle", 0.25);
    at_step("pace = 'run', burn = 0.09, recovery = 0.03", 150, "muscle", 0.25);
}

#[test]
fn wounds_lower_the_ceiling_by_either_formula() {
    at_step("health = 0.25", 1, "muscle", 0.5);
    at_step("health = 0.25, gentle_wounds = true", 1, "muscle", 1.0 - 0.75 * 0.75);
}

#[test]
fn strength_keeps_its_share_of_a_changing_ceiling() {
    let hero = "health = 'if step < 2 then 1 else 0.25', recovery = 0, jumps = 'step == 1'";
    at_step(hero, 2, "muscle", 0.97 * 0.5);
}

#[test]
fn holding_a_load_drains_strength_until_the_bearer_collapses() {
    // The load takes up 0.5625, and strength falls towards 1 - 3 * 0.5625 by a hundredth of the gap a second.
    let strength = |seconds| -0.6875 + 1.6875 * 0.99_f64.powi(seconds);
    assert!(strength(29) > 0.5625 && strength(30) < 0.5625);
    at_step("encumbrance = 1.5", 29, "muscle", strength(29));
    at_step("encumbrance = 1.5", 29, "standing(me)", 1.0);
    at_step("encumbrance = 1.5", 30, "standing(me)", 0.0);
}

#[test]
fn speed_follows_pace_load_and_slope() {
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    at_step("pace = 'run'", 0, "metres_per_second(me)", 10.0);
    at_step("pace = 'walk'", 0, "metres_per_second(me)", 2.5);
    at_step("pace = 'run', encumbrance = 1", 0, "metres_per_second(me)", 10.0 * 0.75 / 2.0);
    at_step("pace = 'run', slope = 30", 0, "metres_per_second(me)", 10.0 / (cos + 6.0 * sin));
    at_step("pace = 'run', slope = -90", 0, "metres_per_second(me)", 15.0);
    at_step("pace = 'run'", 2, "travelled", 10.0 + 9.7);
}

#[test]
fn a_change_of_slope_is_smoothed() {
    at_step("slope = 'if step == 0 then 0 else 30'", 1, "rise", 0.5 / 1.5);
}

#[test]
fn a_jump_is_shortened_by_load() {
    at_step("", 0, "jump_height(me)", 1.0);
    at_step("encumbrance = 1", 0, "jump_height(me)", 0.75 / 2.0);
    at_step("encumbrance = 1", 0, "take_off_speed(me)", (2.0 * 9.81 * 0.375_f64).sqrt());
}

#[test]
fn jumps_attacks_and_blocks_each_cost_a_share_of_what_is_free() {
    at_step("recovery = 0, jumps = 1", 10, "muscle", 0.97_f64.powi(10));
    at_step("recovery = 0, swings = 2, attack_effort = 2", 5, "muscle", 0.94_f64.powi(10));
    at_step("recovery = 0, blocks = 1", 10, "muscle", 0.994_f64.powi(10));
}

fn after_one_round(hero: &str, foe: &str, formula: &str) -> Vec<f64> {
    Scenario::duel("era hit-points muscle", &format!("{SURE}, {hero}"), &format!("{DUMMY}, {foe}"))
        .after(1, formula)
        .xs()
}

#[test]
fn a_round_is_an_exchange_of_blows_and_ten_seconds_of_recovery() {
    let recovered = |lost: f64| [1.0 - lost * 0.99_f64.powi(10)];
    assert_close(&after_one_round("weapon = '0d4'", "dt = 1", "hero.muscle"), &recovered(0.03), 1e-5);
    assert_close(&after_one_round("weapon = '0d4'", "dt = 1", "foe.muscle"), &recovered(0.006), 1e-5);
}

#[test]
fn lost_hit_points_lower_the_ceiling_in_a_fight() {
    assert_close(&after_one_round("weapon = '1d{15}'", "burn = 0", "foe.muscle"), &[0.5], 1e-5);
}

#[test]
fn a_wound_can_collapse_a_laden_fighter() {
    assert_eq!(after_one_round("weapon = '1d{15}'", "encumbrance = 1.5", "count(side_b)"), [0.0]);
}

#[test]
fn each_fifth_of_strength_that_is_not_free_is_a_point_of_penalty() {
    // A load of 1.4 takes up 0.49.
    assert_eq!(after_one_round("weapon = '1d{9}', encumbrance = 1.4", "dt = 1", "20 - foe.hp"), [7.0]);
}
