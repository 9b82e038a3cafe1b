//! Branches, loops, calls and events.

use crate::game::Game;

#[test]
fn only_one_branch_of_an_if_runs() {
    Game::step("let n = d6; if n == 1 { x = 60 } else if n < 4 { x = 6 } else { x += 2 }").gives("x", 13.0);
}

#[test]
fn a_local_keeps_what_a_branch_or_a_loop_did_to_it() {
    Game::step("let n = 1; if d2 == 1 { n = 5 }; repeat 3 { n *= 2 }; x = n").gives("x", 24.0);
    Game::step("let n = 1; repeat d4 { n = n + 0.5 }; x = n").gives("x", 2.25);
}

#[test]
fn repeat_counts_once_and_asks_before_each_pass() {
    Game::step("x = 3; repeat x { x += 1 }").gives("x", 6.0);
    Game::step("repeat d6 - 3 { x += 1 }").gives("x", 1.0);
    Game::step("repeat 3 while d2 == 1 { x += 1 }").gives("x", 0.875);
    Game::step("repeat 300 { x += 2 }").gives("x", 600.0);
}

#[test]
fn while_goes_on_for_as_long_as_the_dice_say() {
    Game::step("while d6 > 4 { x += 1 }").gives("x", 0.5);
}

#[test]
fn for_counts_from_its_first_number_to_its_last() {
    Game::step("for i in 2..4 { for j in 1..i { x += j } }").gives("x", 19.0);
    Game::step("for i in d3..2 { x += i }").gives("x", 5.0 / 3.0);
}

#[test]
fn return_leaves_its_own_rule_even_from_a_loop() {
    let rules = "track x = 0
        rule first_six() { for i in 1..3 { if d6 == 6 { return i } } }
        on step { x = first_six(); x += 10 }";
    Game::new(rules).a(1, "").steps(1).gives("x", 10.0 + (36.0 + 60.0 + 75.0) / 216.0);
}

#[test]
fn arguments_roll_once_and_from_left_to_right() {
    let rules = "track x = 0
        rule same(roll) = roll == roll
        rule bump() { me.x += 1; return me.x }
        rule join(tens, units) = 10 * tens + units
        on step { x = x + join(bump(), bump()) + 100 * same(3d6) }";
    Game::new(rules).a(1, "").steps(1).gives("x", 112.0);
}

#[test]
fn and_and_or_skip_what_they_do_not_need() {
    let rules = "track x = 0
        rule bump() { me.x += 1; return true }
        on step { if d4 == 1 and bump() { x += 10 }; if d2 == 1 or bump() { x += 100 } }";
    Game::new(rules).a(1, "").steps(1).gives("x", 2.75 + 100.5);
}

#[test]
fn an_event_runs_its_handlers_at_once_early_to_late() {
    let rules = "track x = 0
        on late rung(digit) { me.x = me.x * 10 + 3 }
        on rung(digit) { me.x = me.x * 10 + digit; return }
        on early rung(digit) { me.x = me.x * 10 + 1 }
        on step { emit rung(2); x = x * 10 + 4 }";
    Game::new(rules).a(1, "").steps(1).gives("x", 1234.0);
}

#[test]
fn as_changes_who_me_is_and_skips_nobody() {
    let rules = "stat size = 1\ntrack x = 0
        rule grow() { me.x += me.size }
        on turn { as enemy { grow() }; as nobody { side_count += 1 }; grow() }
        fight track side_count = 0";
    let game = Game::new(rules).a(1, "size = 5").b(1, "");
    game.gives("x", 10.0).gives("enemy.x", 2.0).gives("side_count", 0.0);
}

#[test]
fn end_turn_leaves_every_rule_and_the_later_handlers() {
    let rules = "track x = 0
        rule falter() { repeat 2 { if d2 == 1 { end turn } } }
        on early turn { x += 100; falter(); x += 4 }
        on turn { x += 40 }
        on round_end { x += 1000; end turn }
        on late round_end { x += 10000 }";
    Game::duel(rules).gives("x", 11_111.0);
}

#[test]
fn tracks_belong_to_a_fighter_a_side_or_the_fight() {
    let rules = "track own = 0\nside track shared = 0\nfight track all_of_us = 0
        on turn { own += 1; me.shared += 1; all_of_us += 1 }";
    let game = Game::new(rules).a(3, "").b(2, "");
    game.gives("own + 10 * me.shared + 100 * enemy.shared + 1000 * all_of_us", 5231.0);
}

#[test]
fn a_track_may_hold_a_fighter() {
    let rules = "track mark = nobody\ntrack hits = 0
        on start { mark = random(enemies(me)) }
        on turn { mark.hits += 1 }";
    Game::new(rules).a(3, "").b(1, "").rounds(3).gives("hits", 1.0).gives("hits == 3", 1.0 / 3.0);
}

#[test]
fn for_goes_through_a_list_in_order_and_a_pool_from_the_top() {
    Game::step("for n in [2, 9, 4] if n < 9 { x = 10 * x + n }").gives("x", 24.0);
    Game::step("for n in [2, 9, 4]kh2 { x = 10 * x + n }").gives("x", 94.0);
    Game::step("for n in [2d6, 5] { x += n }").gives("x", 12.0);
    Game::step("for n in [0.5, 1.25] { x += n }").gives("x", 1.75);
}

#[test]
fn adding_to_a_track_keeps_what_the_right_side_did_to_it() {
    let rules = "track x = 0\nrule bump() { me.x += 10; return 1 }\non step { x += bump() }";
    Game::new(rules).a(1, "").steps(1).gives("x", 11.0);
}
