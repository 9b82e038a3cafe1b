//! When stats and values are worked out.

use quintain_engine::Timing;

use crate::game::Game;

const READ_TWICE: &str = "stat luck = 0\nstat twin = luck\nstat weapon: dice = d6
    track x = 0\ntrack y = 0
    rule half(who) = who.luck // 2
    on step { y = x; x = twin }";

fn fighter(stats: &str) -> Game {
    Game::with_values(READ_TWICE, &[("level", "3"), ("roll", "d6")]).a(1, stats).steps(2)
}

#[test]
fn dice_in_a_plain_stat_roll_once_a_fight() {
    for stats in ["luck = d6", "luck = roll", "luck = weapon"] {
        fighter(stats).gives("x == y", 1.0).gives("x", 3.5);
    }
}

#[test]
fn each_fighter_of_a_squad_rolls_its_own() {
    let game = Game::new("stat luck = d4").a(2, "").b(1, "");
    game.gives("min(who.luck for who in side_a) == max(who.luck for who in side_a)", 0.25);
}

#[test]
fn a_stat_declared_as_dice_rolls_at_each_read() {
    Game::new("stat weapon: dice = d6\ntrack x = weapon == weapon").a(1, "").steps(1).gives("x", 1.0 / 6.0);
}

#[test]
fn a_dice_stat_that_holds_a_mixed_pool_is_read_from_its_highest_die() {
    let rules = "stat weapon: dice = d4\ntrack x = 0\ntrack y = 0
        on turn { x = weapon[1]; for die in weapon { y = die } }";
    let throws = || (1..=4).flat_map(|small| (1..=8).map(move |large| [small, large].map(f64::from)));
    let mean = |pick: fn(f64, f64) -> f64| throws().map(|[a, b]| pick(a, b)).sum::<f64>() / 32.0;
    Game::new(rules).a(1, "weapon = [d4, d8]").b(1, "").gives("x", mean(f64::max)).gives("y", mean(f64::min));
}

#[test]
fn a_stat_that_reads_the_fight_is_worked_out_at_each_read() {
    fighter("luck = 10 * round + x").gives("x", 30.0);
    fighter("luck = d6 + 0 * round").gives("x == y", 1.0 / 6.0);
}

#[test]
fn a_stat_may_read_the_same_stat_of_an_enemy() {
    let game = Game::new("stat skill = 0\ntrack x = 0\non turn { x = skill }");
    game.a(1, "skill = enemy.skill + 1").b(1, "skill = 4").gives("x", 5.0);
}

#[test]
fn timing_follows_values_stats_and_rules() {
    let timing = |stats: &str| {
        let setup = fighter(stats).setup;
        setup.timing(0, setup.program.stat_named("twin").unwrap()).unwrap()
    };
    assert_eq!(timing("luck = 2 * level | twin = half(me)"), Timing::Fixed);
    assert_eq!(timing("luck = roll | twin = half(me)"), Timing::RolledOnce);
    assert_eq!(timing("twin = half(enemy)"), Timing::Live);
    assert_eq!(timing("luck = x"), Timing::Live);
}

#[test]
fn the_dice_and_the_constant_of_a_weapon_can_be_read_apart() {
    let rules = "stat weapon: dice\ntrack x = 0\non turn { x = 2 * dice(weapon) + 100 * constant(weapon) }";
    Game::new(rules).a(1, "weapon = 1d8 + 1").b(1, "weapon = 3").gives("x", 109.0).gives("enemy.x", 300.0);
}

#[test]
fn a_weapon_may_change_in_mid_fight() {
    let rules = "stat weapon: dice\ntrack x = 0\non turn { x += weapon + 1 each }";
    Game::new(rules)
        .a(1, "weapon = if round == 1 then 2d4 else d10")
        .b(1, "weapon = d2")
        .rounds(2)
        .gives("x", 13.5);
}
