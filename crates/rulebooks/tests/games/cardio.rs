//! `cardio`: its table of levels, what it lets a fighter do, and its further stats.

use crate::play::{DUMMY, Scenario, two_d10};

fn at_step(hero: &str, step: usize, formula: &str) -> f64 {
    Scenario::timeline("cardio", hero, step, formula).xs()[step]
}

#[test]
fn each_level_starts_and_ends_where_the_table_says() {
    let floors = [0, 6, 12, 24, 36, 48, 60, 72, 200];
    let breath_lost = [0.0, 0.0, 1.0, 4.0, 8.0, 16.0, 32.0, 60.0];
    let penalties = [0.0, 0.0, 0.0, -1.0, -2.0, -3.0, -4.0, -5.0];
    for level in 0..8 {
        for spent in [floors[level], floors[level + 1] - 1] {
            let after_a_round = |formula| at_step(&format!("footwork = {spent}"), 1, formula);
            assert_eq!(after_a_round("exertion(me)"), level as f64);
            assert_eq!(after_a_round("60 - breath"), breath_lost[level]);
            assert_eq!(after_a_round("penalty(me)"), penalties[level]);
        }
    }
}

#[test]
fn breath_comes_back_at_the_two_lowest_levels() {
    let breath = Scenario::timeline("cardio", "footwork = '[48, 6, 0, 0, 0][max(1, step)]'", 5, "breath");
    assert_eq!(breath.xs(), [60.0, 44.0, 46.0, 52.0, 58.0, 60.0]);
}

#[test]
fn cardio_lasts_60_rounds_and_hardcore_15() {
    Scenario::duel("era hit-points cardio", DUMMY, DUMMY)
        .and("[sweep]\nhero.footwork = [12, 24]")
        .solved()
        .shows("rounds_mean", &[60.0, 15.0]);
}

#[test]
fn each_build_has_the_action_points_of_eras_table() {
    let table = [
        (15, 0, vec![1, 2, 4, 5, 7, 8, 10]),
        (17, 0, vec![1, 2, 3, 5, 6, 7, 9]),
        (14, 0, vec![1, 3, 5, 6, 8, 10, 11]),
        (10, 0, vec![2, 4, 7, 9, 11, 14, 16]),
        (10, 6, vec![1, 3]),
    ];
    for (load, footwork, points) in table {
        let hero = format!("load = {load}, footwork = {footwork}");
        let found = Scenario::timeline("cardio", &hero, points.len(), "points_within(me, step)").xs();
        assert_eq!(found[1..], points.into_iter().map(f64::from).collect::<Vec<_>>(), "{hero}");
    }
}

/// How many of nine attacks a fighter makes in a round, at 10 endurance points each after 6 of footwork.
fn attacks(stats: &str) -> Scenario {
    let hero = format!("weapon = '0d4', attacks = 9, load = 10, {stats}");
    Scenario::duel("era hit-points cardio", &hero, DUMMY).after(1, "(hero.spent - 6) / 10")
}

#[test]
fn a_fighter_attacks_only_within_their_effort_and_above_their_reserve() {
    let made = ["effort = 1", "effort = 2", "effort = 3", "effort = 4", "reserve = 60", "reserve = 59"]
        .map(|stats| attacks(stats).xs()[0]);
    assert_eq!(made, [0.0, 1.0, 2.0, 4.0, 0.0, 2.0]);
}

#[test]
fn a_failed_check_loses_the_attack_that_would_enter_overload() {
    let passes = two_d10().filter(|&roll| roll <= 12).count() as f64 / 100.0;
    attacks("effort = 6, overload_check = true").solved().shows("x", &[4.0 + 2.0 * passes]);
}

#[test]
fn pace_hills_burdens_and_actions_add_to_a_rounds_spending() {
    let cases = [
        ("pace = 'walk'", 6.0),
        ("pace = 'run'", 18.0),
        ("pace = 'sprint'", 30.0),
        ("pace = 'walk', slope = 5", 18.0),
        ("pace = 'run', slope = 5", 30.0),
        ("pace = 'rest', slope = 5", 6.0),
        ("carried = 15", 6.0),
        ("carried = 17.5", 9.0),
        ("load = 5, action_points = 2", 12.0),
    ];
    for (hero, spent) in cases {
        assert_eq!(at_step(hero, 1, "spent"), spent, "{hero}");
    }
}

#[test]
fn a_cooldown_brings_the_level_down_step_by_step() {
    let hero = "footwork = 'if step == 1 then 36 else 0', cooldown = 1";
    assert_eq!(
        Scenario::timeline("cardio", hero, 6, "exertion(me)").xs(),
        [0.0, 4.0, 3.0, 2.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn each_dart_raises_the_level_by_one_under_a_load_of_24() {
    let hero = format!("{DUMMY}, spell = '1d{{1}}', load = 24, effort = 7");
    let level = Scenario::duel("era hit-points cardio spells", &hero, DUMMY)
        .after(1, "exertion(me)")
        .and("[sweep]\nhero.casts = '0..3'");
    assert_eq!(level.xs(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_rest_gives_back_half_of_endurance_a_round() {
    let hero = "weapon = '1d{99}', skill = 100, footwork = 36, effort = 4, rest_rounds = 1, \
                attack_when = 'round == 3'";
    let breath =
        Scenario::duel("era hit-points cardio", hero, DUMMY).and("encounters = 2").after(9, "breath");
    assert_eq!(breath.xs(), [60.0 - 16.0 + 6.0 - 16.0]);
}

#[test]
fn spending_less_than_nothing_is_rest() {
    for hero in ["footwork = -30", "load = -3, action_points = 9"] {
        assert_eq!([at_step(hero, 1, "exertion(me)"), at_step(hero, 1, "breath")], [0.0, 60.0], "{hero}");
    }
}
