//! Mistakes that show only when rules are played.

use crate::game::Game;

#[test]
fn dividing_by_zero_names_the_line() {
    for division in ["6 / x", "6 // x", "6 mod x"] {
        Game::step(&format!("x = d6 - 1\nx = {division}")).fails("zero", division);
    }
}

#[test]
fn overflow_names_the_line() {
    Game::step("x = (x + d2) * 1000").steps(9).fails("too", "* 1000");
    Game::step("x = (x + d2) * 1000000000000.5").steps(40).fails("", "* 1000");
}

#[test]
fn a_track_may_outgrow_32_bits_either_way() {
    Game::step("x = x * 1000 + d2").steps(5).gives("x", 1.5 * 1_001_001_001_001.0);
    Game::step("if d2 == 1 { x = x * 4000 - 1 }")
        .steps(3)
        .gives("x", -(3.0 + 3.0 * 4001.0 + 16_004_001.0) / 8.0);
}

#[test]
fn what_is_not_a_number_names_the_line() {
    Game::step("x = sqrt(d6 - 2)").fails("", "sqrt");
    Game::step("x = ln(d6 - 1)").fails("", "ln");
}

#[test]
fn reading_past_a_list_names_the_line() {
    Game::step("x = d4\nx = [1, 2, 3][x]").fails("", "[1, 2, 3]");
}

#[test]
fn a_branch_not_taken_cannot_fail() {
    Game::step("let n = d4 - 1; if n > 0 { x = 6 // n }").gives("x", 2.75);
    Game::step("let n = d4 - 1; x = if n > 0 then ln(n) else 0").gives("x", 6f64.ln() / 4.0);
    Game::step("let n = d4; x = n < 4 and [1, 0, 1][n]").gives("x", 0.5);
    Game::step("if x > 0 { x = 1 // 0 }").gives("x", 0.0);
}

#[test]
fn a_fight_that_is_over_cannot_fail() {
    Game::step("x += d2; if x >= 3 { end fight }; let ratio = 1 // (x - 3) + 1 // (x - 4)")
        .steps(9)
        .gives("x", 3.375);
}

#[test]
fn all_loops_of_a_round_share_one_budget() {
    Game::step("while true { x = 1 - x }").fails("10", "while");
    Game::step("repeat 200 { repeat 200 { x += 1 } }").fails("10", "repeat");
    Game::step("repeat 10000 { x += 1 }").steps(2).sampled_gives("x", 20_000.0);
}

#[test]
fn a_stat_that_is_read_needs_a_value() {
    let rules = "stat weapon: dice\nstat unread: dice\ntrack x = 0\non turn { x = weapon }";
    Game::new(rules).a(1, "weapon = d6").b(1, "").fails("`squad1` has no `weapon`", "weapon");
    Game::new(rules).a(1, "weapon = d6").b(1, "weapon = 2").gives("x", 3.5);
}

#[test]
fn stats_may_not_go_round_in_a_circle() {
    let rules = "stat might = 0\nstat skill = 0\ntrack x = 0\non turn { x = skill }";
    Game::new(rules).a(1, "might = skill | skill = might + 1").b(1, "").fails("circle", "might");
    Game::new(rules).a(1, "skill = enemy.skill").b(1, "skill = enemy.skill").fails("circle", "enemy.skill");
    Game::with_values(rules, &[("hen", "hens_egg"), ("hens_egg", "hen")])
        .a(1, "skill = hen")
        .b(1, "")
        .fails("circle", "hen");
}

#[test]
fn dice_that_cannot_be_thrown_are_not_taken_for_a_constant() {
    for (dice, cause) in
        [("d0", "0 sides"), ("2d(x)", "0 sides"), ("(x - 1)d6", "cannot be -1"), ("20000d1", "too many")]
    {
        Game::step(&format!("x = {dice}")).fails(cause, dice);
    }
}
