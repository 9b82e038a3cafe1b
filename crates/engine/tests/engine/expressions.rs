//! Arithmetic and dice inside rules.

use crate::game::Game;

/// The mean of an expression in which `n` is the roll of a d6, so that it cannot be worked out beforehand.
#[track_caller]
fn mean_is(expression: &str, mean: f64) {
    Game::step(&format!("let n = d6 + 0; x = {expression}")).gives("x", mean);
}

fn over_d6(value: impl Fn(f64) -> f64) -> f64 {
    (1..=6).map(|face| value(f64::from(face))).sum::<f64>() / 6.0
}

#[test]
fn division_is_real_and_floor_division_rounds_down() {
    mean_is("n / 4", 0.875);
    mean_is("(n - 4) // 2", -0.5);
    mean_is("7 // -n", over_d6(|n| (-7.0 / n).floor()));
    mean_is("(n - 4) mod 3", 1.0);
    mean_is("n mod -4", over_d6(|n| n + 4.0 * (n / -4.0).floor()));
    mean_is("(n / 2) // 0.75", over_d6(|n| (n / 1.5).floor()));
}

#[test]
fn rounding_snaps_and_takes_halves_away_from_zero() {
    mean_is("floor(90 * n * 0.7)", 63.0 * 3.5);
    mean_is("ceil(n * 0.1 * 30)", 10.5);
    mean_is("round(-n / 2)", -2.0);
}

#[test]
fn functions_of_reals_are_the_usual_ones() {
    mean_is("sqrt(n) + ln(n) + exp(-n)", over_d6(|n| n.sqrt() + n.ln() + (-n).exp()));
    mean_is(
        "sin(15 * n) - cos(15 * n)",
        over_d6(|n| (15.0 * n).to_radians().sin() - (15.0 * n).to_radians().cos()),
    );
    mean_is("2 ^ n + abs(n - 3) + clamp(n, 2, 4) + min(n, 2.5)", 21.0 + 1.5 + 19.0 / 6.0 + 13.0 / 6.0);
}

#[test]
fn whole_numbers_keep_every_digit_past_16_and_32_bits() {
    mean_is("n * 20000 // 10000", 7.0);
    mean_is("n * 3000000000 // 1000000000", 10.5);
    mean_is("(n + 9007199254740992) - 9007199254740992", 3.5);
    Game::step("x += 9000").steps(9).gives("x", 81_000.0);
    Game::step("x = x * 3 + d2 // 3 + 2").steps(30).gives("x", 3f64.powi(30) - 1.0);
}

#[test]
fn comparisons_and_logic_count_as_one_or_zero() {
    mean_is("(n > 2) + (n >= 2) + (n < 2) + (n <= 2) + (n == 2) + (n != 2)", 3.0);
    mean_is("n > 1 and not (n > 4) or n == 6", 4.0 / 6.0);
    mean_is("if n - 1 then 6 else 0.5", 5.0 + 0.5 / 6.0);
}

#[test]
fn each_mention_of_dice_is_a_roll_and_a_name_is_one_roll() {
    mean_is("d6 == d6", 1.0 / 6.0);
    mean_is("n == n", 1.0);
    Game::step("let hand = 2d6; x = max(hand) - min(hand)").gives("x", 35.0 / 18.0);
    Game::step("let hand = d6; x = d3; x = count(hand > x) + hand[x]").gives("x", 2.0 / 3.0 + 3.5 / 3.0);
    Game::step("let hand = d6; x = reroll_once(hand == 1) - hand").gives("x", 2.5 / 6.0);
    Game::step("let hand = 3d6; if count(hand >= 5) == 3 { x = hand }").gives("x", 16.5 / 27.0);
}

#[test]
fn a_roll_that_is_repeated_falls_anew_each_time() {
    mean_is("highest(rolls(3, if d6 > n then 1 else 0))", over_d6(|n| 1.0 - (n / 6.0).powi(3)));
    mean_is("highest(rolls(2, (let y = d2; y * y)))", 3.25);
    mean_is("highest(rolls(2, floor(d4 / 4) + [0, 0][d2]))", 7.0 / 16.0);
    mean_is("until((if d2 == 1 then 0 else n) > 0)", 3.5);
    Game::step("let hand = 2d6 until hand[1] == hand[2]; x = lowest(hand)").gives("x", 3.5);
    Game::step("let n = d2 + 0; let y = d6 until y > n; x = y").gives("x", 4.25);
    Game::step("let hand = 2d6 adding while largest_set(hand) == 2; x = hand").gives("x", 8.4);
}

#[test]
fn a_named_pool_can_be_thrown_again() {
    Game::step("let hand = 3d6; x = reroll_once(hand == 1) - hand").gives("x", 1.25);
    Game::step("let hand = 2d{0, 4}; let next = hand ro0; x = next ro0").gives("x", 7.0);
    mean_is("(let hand = 2d(n + 1); count(explode(hand, depth: 1)))", over_d6(|n| 2.0 + 2.0 / (n + 1.0)));
}

#[test]
fn dice_may_depend_on_what_was_rolled_before() {
    mean_is("(n)d4", 3.5 * 2.5);
    mean_is("d(n)", 2.25);
    mean_is("2d8 + n each", 16.0);
    mean_is("count((n)d10 >= 8)", 3.5 * 0.3);
    mean_is("d6 + n >= 7", 21.0 / 36.0);
    mean_is("d6 + n / 4 >= 5.5", over_d6(|n| over_d6(|face| f64::from(face + n / 4.0 >= 5.5))));
}

#[test]
fn pools_keep_explode_and_pair() {
    mean_is("4d6kh3", 15869.0 / 1296.0);
    mean_is("d6!", 4.2);
    mean_is("pierce(1d8, 2d8) == 0", 93.0 / 128.0);
    mean_is(
        "sum(face * face for face in 3d4 if face > n)",
        over_d6(|n| (1..=4).map(f64::from).filter(|&face| face > n).map(|face| 0.75 * face * face).sum()),
    );
}

#[test]
fn rare_outcomes_are_drawn_as_often_as_they_should_be() {
    mean_is("d1000 == 1000", 0.001);
    mean_is("d20000", 10_000.5);
}

#[test]
fn lists_are_read_from_one() {
    mean_is("[1, 2, 4, 8, 16, 32][n]", 10.5);
    Game::new("stat prices = [10, 20, 40]\ntrack x = prices[d3] + count(prices) + sum(prices)")
        .a(1, "")
        .steps(1)
        .gives("x", 70.0 / 3.0 + 73.0);
}

#[test]
fn words_are_kept_and_compared() {
    let rules = "track mood = \"calm\"\non step { if d4 == 1 { mood = \"angry\" } }";
    Game::new(rules).a(1, "").steps(2).gives("mood == \"calm\"", 9.0 / 16.0);
}
