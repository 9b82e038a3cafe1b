//! What is reported of fights, besides who won.

use quintain_engine::{Gauge, Side};

use crate::game::{Game, HEALTH};

/// Side a strikes first, and `blows` lists the damage that each side deals in each round.
fn scripted(a: &str, b: &str) -> Game {
    let rules = "stat blows = [0]\nstat speed = 0\ninitiative = speed\nmeasure dealt
        on turn { me.dealt += blows[round]; enemy.hp -= blows[round] }";
    Game::new(&format!("{HEALTH}{rules}"))
        .a(1, &format!("hit_points = 10 | speed = 1 | blows = {a}"))
        .b(1, &format!("hit_points = 10 | blows = {b}"))
        .rounds(9)
}

#[test]
fn what_the_winner_has_left_is_known_only_for_winners() {
    let game = scripted("[1, 9]", "[3, 0]");
    game.gauges(Gauge::Left(Side::A), 0.7);
    game.gauge(Gauge::Left(Side::B)).each_way(|way, found| assert_eq!(found.gauges, [None], "{way}"));
}

#[test]
fn a_comeback_is_a_win_after_trailing() {
    let swings = scripted("[2, 0, 0, 3, 9]", "[1, 1, 2, 0, 0]");
    swings.gauges(Gauge::Comeback, 1.0).gauges(Gauge::LeadChanges, 2.0);
    let snatched = scripted("[0, 10]", "[5, 0]");
    snatched.gauges(Gauge::Comeback, 1.0).gauges(Gauge::LeadChanges, 1.0);
    let level = scripted("[2, 0, 1, 9]", "[1, 1, 0, 0]");
    level.gauges(Gauge::Comeback, 0.0).gauges(Gauge::LeadChanges, 0.0);
}

#[test]
fn a_fall_in_the_first_round_is_noted() {
    scripted("[10]", "[0]").gauges(Gauge::FirstRoundFall, 1.0);
    scripted("[9, 1]", "[0, 0]").gauges(Gauge::FirstRoundFall, 0.0);
}

#[test]
fn measures_and_survivors_are_totalled_over_a_squad() {
    let rules = "measure luck\non round_end { me.luck += d4 / 2; if d4 == 1 { hp = 0 } }";
    let game = Game::new(&format!("{HEALTH}{rules}")).a(3, "").b(1, "");
    game.gauges(Gauge::Measure { squad: 0, measure: 0 }, 3.75).gauges(Gauge::Standing { squad: 0 }, 2.25);
    game.gives("me.luck >= 2", 0.25);
}

#[test]
fn damage_rolled_and_damage_that_mattered_are_different_numbers() {
    let game = Game::new("use hit-points\nstat might = 0\non turn { if might > 0 { hurt(enemy, might) } }");
    let game = game.a(1, "might = 15").b(1, "").rounds(9);
    game.gives("me.damage_dealt", 20.0).gives("me.damage_wasted", 10.0);
}

#[test]
fn a_record_covers_the_fights_that_reach_each_round() {
    let rules = "track x = 0\non round { first(side_a).x += d6; if d2 == 1 { end fight } }";
    Game::duel(rules).rounds(3).record(0, "x").each_way(|way, found| {
        let bands = &found.records[0];
        assert_eq!(bands.len(), 4, "{way}");
        assert_eq!((bands[0].share, bands[0].mean, bands[0].sd), (1.0, 0.0, 0.0), "{way}");
        assert!((bands[3].share - 0.25).abs() < 0.03 && (bands[3].mean - 10.5).abs() < 0.4, "{way}");
        assert!((bands[1].sd - (35f64 / 12.0).sqrt()).abs() < 0.06, "{way}");
        assert_eq!([5.0, 50.0, 95.0].map(|p| bands[2].percentile(p)), [3.0, 7.0, 11.0], "{way}");
    });
}

#[test]
fn a_timeline_of_reals_follows_its_formula() {
    let rules = "track power = 0\non step { power += 100 * (1 - power / 1000) }";
    Game::new(rules).a(1, "").steps(50).record(0, "power").each_way(|way, found| {
        assert_eq!(found.records[0].len(), 51, "{way}");
        for (step, band) in (0..).zip(&found.records[0]) {
            assert!((band.mean - 1000.0 * (1.0 - 0.9f64.powi(step))).abs() < 1e-9, "{way}");
            assert_eq!((band.sd, band.percentile(5.0)), (0.0, band.mean), "{way}");
        }
    });
}

#[test]
fn a_measure_in_a_crowd_adds_up_past_what_its_lanes_hold() {
    let rules = "stat gain = 0\nmeasure effort\non round_end { me.effort += gain }";
    for gain in [45, -7, 20_000] {
        let game = Game::new(rules).a(3, &format!("gain = {gain}")).b(3, "").series(1, 9);
        game.clone().gauges(Gauge::Measure { squad: 0, measure: 0 }, f64::from(3 * 9 * gain));
        game.gives("me.effort", f64::from(9 * gain));
    }
}
