//! Lists of dice, words and rows, and pools that are kept.

use crate::language::{gives, leaves};

#[test]
fn a_kept_pool_is_rerolled_in_a_loop() {
    // Each die has three tries at a six.
    let sixes = 5.0 * (1.0 - (5.0_f64 / 6.0).powi(3));
    for again in ["reroll_once(hand < 6)", "pushed(hand)", "[keep(hand == 6), (count(hand < 6))d6]"] {
        let turn = format!(
            "rule pushed(dice) = reroll_once(dice < 6)\non turn {{ let hand = 5d6; repeat 2 {{ hand = {again} }}; x = count(hand == 6); y = count(hand) }}"
        );
        leaves(&turn, "", 1, [sixes, 5.0]);
    }
    let by_rules = "rule pushed(dice) = reroll_once(dice == 1)\nrule twos(dice) = count(dice == 2)\n\
                    on turn { let hand = 2d2; repeat 2 { hand = pushed(hand) }; x = twos(hand); y = hand }";
    leaves(by_rules, "", 1, [1.75, 3.75]);
    let until = "on turn { let hand = 2d2; while lowest(hand) == 1 and x < 2 { hand = reroll_once(hand == 1); x += 1 }; y = hand }";
    leaves(until, "", 1, [0.75 + 7.0 / 16.0, 3.75]);
    leaves(
        "on turn { let hand = d4; if d2 == 1 { hand = 3d2 }; x = count(hand); y = hand }",
        "",
        1,
        [2.0, 3.5],
    );
}

#[test]
fn a_list_of_dice_is_rolled_at_each_read_and_keeps_its_order() {
    let rules = "stat blows: list of dice = []\non turn { for blow in blows { x = 10 * x + blow }; y = leads and blows[1] != blows[1] }";
    for given in ["'d2, 2d4 + 1'", "['d2', '2d4 + 1']"] {
        leaves(rules, &format!(", blows = {given}"), 1, [21.0, 0.5]);
    }
    leaves(
        "stat blows: list of dice = []\non turn { for blow in blows { x += 1; y += blow } }",
        ", blows = '2d4'",
        1,
        [1.0, 5.0],
    );
}

#[test]
fn a_list_of_numbers_needs_no_brackets() {
    leaves(
        "stat slots = [0]\non turn { x = count(slots); y = sum(slots) }",
        ", slots = '4, 3, -2'",
        1,
        [3.0, 5.0],
    );
}

const SPELLS: &str = "kind spell {\n cost = 1\n element: word = 'air'\n effect: condition = none\n}\n\
                      stat book: list of spell = []\nstat fears: list of word = []\ncondition off_guard\ncondition slow\n\
                      track x = 0\ntrack y = 0\n";

#[track_caller]
fn casts(rules: &str, rounds: u32, [x, y]: [f64; 2]) {
    let more = format!(
        "rounds = {rounds}\n[metrics]\nx = 'hero.x'\ny = 'hero.y'\n[rows.spell]\nDart = {{}}\n\
         'Fire Ball' = {{ cost = 3, element = 'Fire', effect = 'Off guard' }}\nweb = {{ cost = 2, effect = 'slow' }}"
    );
    let cast = "hero = { book = 'dart, fire ball, web, dart' }\nfoe = { fears = 'FIRE' }";
    gives(&format!("{SPELLS}{rules}"), cast, &more, &[("x", x), ("y", y)]);
}

#[test]
fn formulas_go_through_rows() {
    casts(
        "rule all_of(who) = who.book\ntrack pair: list = ['dart', 'web']\n\
         on turn { x = sum(s.cost for s in all_of(me)); pair[1] = 'web'; y = sum(s.cost for s in pair) }",
        1,
        [7.0, 4.0],
    );
    casts(
        "on turn { x = sum(s.cost for s in book); y = with_highest(s.cost for s in book if s.cost < 3).cost }",
        1,
        [7.0, 2.0],
    );
    casts(
        "on turn { x = random(book).cost; y = first(s for s in book if s.cost > 3) == none }",
        1,
        [1.75, 1.0],
    );
    casts(
        "stat pet: spell = random(book)\non turn { x += pet.cost; y = x == round * pet.cost }",
        2,
        [3.5, 1.0],
    );
}

#[test]
fn letter_case_does_not_matter_in_a_games_data() {
    casts(
        "on turn { x = count(s.element in enemy.fears for s in book); y = 'Fire' in enemy.fears }",
        1,
        [1.0, 1.0],
    );
}

#[test]
fn rows_are_taken_from_a_list_in_a_track() {
    let dearest = "track ready: list of spell = book\n\
                   on turn { let s = with_highest(s.cost for s in ready); take s from ready; x = 10 * x + s.cost; y = count(ready) }";
    casts(dearest, 3, [321.0, 1.0]);
    let refilled = "track ready: list of 5 spell = []\n\
                    on turn { if round == 1 { ready = book }; ready[1] = 'web'; take 'web' from ready; x = count(ready); y = sum(s.cost for s in ready) }";
    casts(refilled, 2, [2.0, 3.0]);
}

#[test]
fn a_row_may_name_a_condition() {
    let rules = "on turn { if round == 1 { for s in book { give me s.effect for s.cost rounds } }\n\
                 x += (me is off_guard) + 10 * (me is slow); y += count(me is s.effect for s in book) }";
    casts(rules, 6, [34.0, 7.0]);
}

#[test]
fn a_reaction_has_groups_of_its_own() {
    let rules = "rule sweep(n) { let few = first(n, everyone); emit swept; me.x = 10 * me.x + count(few) }\n\
                 on swept { sweep(1) }\non turn { sweep(2) }";
    leaves(rules, "", 1, [12.0, 0.0]);
}
