//! The handlers around a turn, an encounter and a fight.

use crate::language::{gives, leaves};

const DUEL: &str = "stat leads = false\ntrack hp = 1\nside track log = 0\ndown when hp <= 0\ninitiative = leads\n\
                    rule note(digit) { me.log = 10 * me.log + digit }\n";
const CAST: &str = "hero = { leads = true }\nfoe = {}";

#[test]
fn they_come_in_order_through_a_series() {
    let rules = "on encounter_start { if leads { note(1) } }\non turn { enemy.hp = 0; end turn }\non turn_end { note(2) }\n\
                 on encounter_end { note(3) }\non rest { note(4) }\non fight_end { note(5) }";
    gives(&format!("{DUEL}{rules}"), CAST, "encounters = 2\n[metrics]\nx = 'log'", &[("x", 12_341_235.0)]);
}

#[test]
fn raising_the_fallen_afterwards_changes_no_outcome() {
    let rules = "on turn { if d4 == 1 { enemy.hp = 0 } else { hp = 0 } }\n\
                 on encounter_end even if down { hp = 1 }\non fight_end { log += d6 }";
    let more = "encounters = 2\n[metrics]\nx = 'log'\nboth = 'hero.hp + foe.hp'";
    gives(&format!("{DUEL}{rules}"), CAST, more, &[("win_a", 1.0 / 16.0), ("x", 3.5), ("both", 2.0)]);
}

#[test]
fn a_timeout_can_be_decided_on_points() {
    let rules =
        "on turn { hp += d2 }\non encounter_end { if hp > enemy.hp { end fight as 'points' won by me } }";
    let expected = [("win_a", 5.0 / 16.0), ("ended_points", 10.0 / 16.0), ("timeout", 6.0 / 16.0)];
    gives(&format!("{DUEL}{rules}"), CAST, "rounds = 2", &expected);
}

#[test]
fn a_released_event_of_the_same_name_keeps_its_meaning() {
    leaves("on turn { emit turn_end(3) }\non turn_end(n) { me.x += n }", "", 2, [6.0, 0.0]);
}

#[test]
fn a_metric_may_name_several_characters() {
    let more = "rounds = 1\n[metrics]\nx = '10 * hero.hp + foe.hp + standing(foe)'";
    gives(&format!("{DUEL}on turn {{ hp += leads }}"), CAST, more, &[("x", 22.0)]);
}
