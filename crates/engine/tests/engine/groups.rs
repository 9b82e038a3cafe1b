//! Groups of fighters, and what is made of them.

use crate::game::{Game, HEALTH};

/// Side a has 1 hit point; side b has 4, 0, 2, 9, 2 and 9, and ids 1 to 6.
fn line_up(rules: &str) -> Game {
    let game = Game::new(&format!("{HEALTH}stat id = 0\ntrack x = 0\n{rules}")).a(1, "");
    let member = |(id, hp): (u32, u32)| format!("id = {id} | hit_points = {hp}");
    (1..).zip([4, 0, 2, 9, 2, 9]).map(member).fold(game, |game, stats| game.b(1, &stats))
}

#[track_caller]
fn side_a_sees(expression: &str, mean: f64) {
    line_up(&format!("on round_end {{ if id == 0 {{ x = {expression} }} }}")).gives("x", mean);
}

#[test]
fn groups_hold_only_those_standing_but_for_fallen() {
    side_a_sees("count(everyone) + 10 * count(side_b) + 100 * count(side_a)", 156.0);
    side_a_sees("count(allies(me)) + 10 * count(enemies(me)) + 100 * count(enemies(enemy))", 151.0);
    side_a_sees("first(fallen(enemy)).id + 10 * count(fallen(me))", 2.0);
}

#[test]
fn numbers_fold_over_those_who_pass_the_filter() {
    side_a_sees("sum(foe.hp for foe in enemies(me) if foe.id > 1)", 22.0);
    side_a_sees("min(foe.hp for foe in enemies(me)) + 10 * max(-foe.hp for foe in enemies(me))", -18.0);
    side_a_sees("any(foe.hp > 8 for foe in enemies(me)) + 10 * all(foe.hp > 2 for foe in enemies(me))", 1.0);
    side_a_sees("sum(d4 for foe in enemies(me) if d2 == 1)", 6.25);
}

#[test]
fn ties_go_to_the_first_listed() {
    side_a_sees("with_lowest(foe.hp for foe in enemies(me)).id", 3.0);
    side_a_sees("with_highest(foe.hp for foe in enemies(me)).id", 4.0);
    side_a_sees("first(foe for foe in enemies(me) if foe.hp < 4).id", 3.0);
}

#[test]
fn random_gives_everyone_picked_the_same_chance() {
    side_a_sees("random(enemies(me)).id", 19.0 / 5.0);
    side_a_sees("random(foe for foe in enemies(me) if foe.hp < 9).id == 5", 1.0 / 3.0);
}

#[test]
fn over_no_fighters_a_number_is_zero_and_a_fighter_is_nobody() {
    side_a_sees("min(5 for who in fallen(me)) + max(-5 for who in fallen(me))", 0.0);
    side_a_sees(
        "(random(fallen(me)) == nobody) + (with_lowest(who.hp for who in fallen(me)) == nobody)",
        2.0,
    );
}

#[test]
fn nobody_reads_as_nothing_and_takes_no_harm() {
    let rules = "on turn {
        let ghost = first(fallen(me))
        if id == 0 { ghost.hp -= 5 }
        x = ghost.hp + ghost.hit_points + standing(ghost) + count(enemies(ghost)) + count(allies(ghost)) }";
    line_up(rules).gives("x", 0.0).gives("sum(who.hp for who in everyone)", 27.0);
}

#[test]
fn for_checks_each_fighter_on_reaching_it() {
    let rules = "on turn { if id == 0 { for foe in enemies(me) {
        x = x * 10 + foe.id
        first(next for next in enemies(me) if next.id > foe.id).hp = 0 } } }";
    line_up(rules).gives("x", 146.0);
}

#[test]
fn each_attack_goes_to_the_first_enemy_still_standing() {
    let rules = "on turn { if id == 0 { repeat 9 { let foe = target(me); foe.hp -= 4; x = x * 10 + foe.id }; x += 1 } }";
    line_up(rules).gives("x", 134_445_667.0);
    line_up(&rules.replace("repeat 9", "repeat 10")).gives("x", 134_445_666.0);
}

#[test]
fn the_largest_sides_all_take_their_turns() {
    let rules = "fight track turns_taken = 0\ninitiative = 0\non turn { turns_taken += 1 }";
    Game::new(rules).a(100, "").b(100, "").sampled_gives("turns_taken", 200.0);
}

#[test]
fn a_side_first_asked_for_in_a_loop_is_right_when_the_loop_makes_no_pass() {
    let rules = "track never = 0
        on round_end { if id == 0 {
            let foe = random(everyone)
            while never > 0 { never -= count(allies(foe)) }
            x = count(allies(foe))
        } }";
    line_up(rules).gives("x", (1.0 + 5.0 * 5.0) / 6.0);
}
