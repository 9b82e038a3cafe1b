//! The order of moments and turns, and how fights, series and timelines end.

use quintain_engine::{Gauge, Outcome, Side};

use crate::game::{Game, HEALTH};

fn mortal(rules: &str) -> Game {
    Game::new(&format!(
        "{HEALTH}stat id = 0\nfight track log = 0\nrule note(digit) {{ log = log * 10 + digit }}\n{rules}"
    ))
}

fn duel(rules: &str) -> Game {
    mortal(rules).a(1, "id = 1").b(1, "id = 2").rounds(100)
}

#[test]
fn moments_come_in_order() {
    let rules = "on round_end { note(5) }\non turn { note(4) }\non round { note(3) }
        on round_start { note(2) }\non start { note(1) }";
    duel(rules).rounds(1).gives("log", 112_234_455.0).ends([0.0, 0.0, 0.0, 1.0], 1.0);
}

#[test]
fn a_moment_goes_handler_by_handler_for_those_standing_as_it_began() {
    let rules = "on early round_end { note(id); if id == 1 { enemy.hp = 0 } }\non round_end { note(id + 5) }";
    duel(rules).gives("log", 1267.0).ends([1.0, 0.0, 0.0, 0.0], 1.0);
}

#[test]
fn the_highest_initiative_goes_first() {
    let game = mortal("initiative = id mod 3 / 2\non turn { note(id) }");
    game.a(1, "id = 1").a(1, "id = 3").b(1, "id = 2").gives("log", 213.0);
}

#[test]
fn every_order_of_tied_fighters_is_as_likely() {
    let game = mortal("on turn { note(id) }").a(1, "id = 1").a(1, "id = 2").b(1, "id = 3").b(1, "id = 4");
    game.gives("log", 2777.5).gives("log == 1234", 1.0 / 24.0).gives("log == 3142", 1.0 / 24.0);
}

#[test]
fn initiative_is_drawn_each_round_unless_it_says_once() {
    let same = "log == 1212 or log == 2121";
    duel("initiative = d2\non turn { note(id) }").rounds(2).gives(same, 0.5);
    duel("initiative once = d2\non turn { note(id) }").rounds(2).gives(same, 1.0);
    duel("initiative once = d2 + id\non turn { note(id) }").rounds(1).gives("log == 12", 0.125);
}

#[test]
fn the_first_to_strike_is_reported() {
    let game = duel("initiative once = d2 + id\non turn { if d2 == 1 { enemy.hp = 0 } }");
    game.share(|ending| ending.first == Some(Side::A), 0.125);
    game.share(|ending| ending.first == Some(Side::A) && ending.outcome == Outcome::WinA, 0.125 * 2.0 / 3.0);
}

#[test]
fn a_fight_ends_the_moment_a_side_has_fallen() {
    let rules = "initiative = -id\non turn { if d2 == 1 { enemy.hp = 0 } }\non round_end { log += 1 }";
    duel(rules).ends([2.0 / 3.0, 1.0 / 3.0, 0.0, 0.0], 4.0 / 3.0).gives("log", 2.0 / 3.0);
    duel("on round_start { if round == 3 and id == 1 { hp = 0 } }\non round { log += 1 }")
        .ends([0.0, 1.0, 0.0, 0.0], 3.0)
        .gives("log", 2.0);
    duel("on round { first(side_b).hp = 0 }\non turn { log += 1 }").gives("log", 0.0);
}

#[test]
fn both_sides_can_fall_at_the_end_of_a_round() {
    duel("on round_end { if d2 == 1 { hp = 0 } }").ends([1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0], 4.0 / 3.0);
}

#[test]
fn a_timeout_is_not_a_draw_and_counts_every_round() {
    duel("on turn { if id == 1 and d2 == 1 { enemy.hp = 0 } }")
        .rounds(3)
        .ends([0.875, 0.0, 0.0, 0.125], 1.75);
}

#[test]
fn simultaneous_blows_both_land() {
    let game = duel("turns are simultaneous\non turn { if d2 == 1 { enemy.hp = 0 } }");
    game.ends([1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0], 4.0 / 3.0).share(|ending| ending.first.is_none(), 1.0);
}

#[test]
fn the_fallen_act_only_where_a_handler_says_so_and_may_get_up() {
    let rules =
        "initiative = -id\non turn { note(id) }\non late turn even if down { if round == 2 { hp = 1 } }";
    let game = mortal(rules).a(1, "id = 1 | hit_points = 0").a(1, "id = 2").b(1, "id = 3");
    game.rounds(3).gives("log", 2_323_123.0);
}

#[test]
fn end_fight_stops_everything_and_names_its_ending() {
    let rules = "initiative = -id\non turn {
        let roll = d4
        if roll == 1 { end fight as \"routed\" won by enemy }
        if roll == 2 { end fight }
        log += 1 }";
    let game = duel(rules);
    game.ends([1.0 / 6.0, 1.0 / 3.0, 0.5, 0.0], 4.0 / 3.0).gives("log", 1.0);
    game.gauges(Gauge::Ending(0), 0.5);
    duel("on start { end fight won by me }").ends([1.0, 0.0, 0.0, 0.0], 0.0);
}

#[test]
fn a_series_carries_side_a_over_and_rests_it() {
    let rules = "initiative = id\ntrack wear = 0
        on turn { if id == 1 { wear += 2; enemy.hp -= 1 } else { enemy.hp -= id } }
        on rest { hp += 1 }";
    let game = mortal(rules).a(1, "id = 1 | hit_points = 20").b(1, "id = 2").wave(1, 2, "id = 3");
    let won = game.clone().series(3, 10);
    won.ends([1.0, 0.0, 0.0, 0.0], 4.0).gives("hp + 100 * wear", 809.0).gauges(Gauge::EncountersWon, 3.0);
    game.series(9, 10).ends([0.0, 1.0, 0.0, 0.0], 7.0).gauges(Gauge::EncountersWon, 4.0);
}

#[test]
fn a_series_goes_on_when_a_rule_gives_side_a_the_fight() {
    let game = duel("on round_end { if round == 2 { end fight as \"routed\" won by me } }").series(3, 9);
    game.ends([1.0, 0.0, 0.0, 0.0], 6.0).gauges(Gauge::EncountersWon, 3.0);
}

#[test]
fn a_reading_sees_the_round_in_which_its_own_fight_ended() {
    duel("on round { if d2 == 1 { end fight } }").rounds(3).gives("round", 1.75);
}

#[test]
fn each_wave_comes_fresh_and_must_be_beaten_in_time() {
    let rules = "side track blows = 0\ntrack seen = 0
        on turn { if id == 1 { enemy.blows += 1; log += 1; seen += enemy.blows + log + encounter; enemy.hp -= 1 } }";
    let game = mortal(rules).a(1, "id = 1").b(1, "hit_points = d2").series(3, 1);
    game.ends([0.125, 0.0, 0.0, 0.875], 1.75).gives("seen", 3.0 + 4.0 / 2.0 + 5.0 / 4.0);
}

#[test]
fn a_timeline_steps_for_everyone_until_it_is_ended() {
    let game = mortal("on step { hp -= 1; log += step; if step == 4 and id == 2 { end fight } }");
    let game = game.a(1, "id = 1").a(1, "id = 2");
    game.clone().steps(3).gives("log", 12.0).ends([0.0, 0.0, 0.0, 1.0], 3.0);
    game.steps(9).gives("log", 20.0).ends([0.0, 0.0, 1.0, 0.0], 4.0);
}
