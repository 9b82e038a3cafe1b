//! The module `5e`, against closed forms and a day that was written separately in Rust.

use std::path::Path;

use quintain_study::Study;

use crate::play::{Scenario, Summary, fights, finish};

const ACTIONS: &str = "[rows.action]
sword = { to_hit = 5, damage = 'd8 + 3' }
trip = { to_hit = 99, damage = 1, effect = 'prone', dc = 99 }
poke = { to_hit = 99, damage = 1 }
slay = { aim = 'weakest', damage = 10, dc = 99 }
flame = { aim = 'area', targets = 2, damage = '2 * cast_at + 2', type = 'fire', dc = 11, slots = [1, 9] }
breath = { aim = 'weakest', damage = 1, dc = 99, recharge = 5 }
hold = { aim = 'humanoid', effect = 'paralysed', save = 'wis', dc = 11, slots = [1, 1] }";

#[track_caller]
fn gives(hero: &str, foe: &str, rounds: u32, formula: &str, mean: f64) {
    let duel = Scenario::duel("5e", &format!("dex = 99, {hero}"), &format!("hit_points = 99, {foe}"));
    duel.after(rounds, formula).and(ACTIONS).sampled().shows("x", &[mean]);
}

#[test]
fn an_attack_has_criticals_and_meets_damage_types() {
    gives("actions = 'sword'", "ac = 15", 1, "hero.damage_dealt", 0.55 * 7.5 + 0.05 * 4.5);
    gives("actions = 'sword', surges = 1", "ac = 15", 2, "hero.damage_dealt", 3.0 * 4.35);
    gives("actions = 'sword'", "immune = 'slashing'", 1, "hero.damage_dealt", 0.0);
    // After a trip that hits, the sword has advantage.
    let with_advantage = (1.0 - 0.45 * 0.45) * 7.5 + (1.0 - 0.95 * 0.95) * 4.5;
    gives(
        "actions = 'trip, sword'",
        "ac = 15",
        1,
        "hero.damage_dealt",
        0.95 * (1.0 + with_advantage) + 0.05 * 4.35,
    );
}

#[test]
fn a_spell_spends_the_lowest_slot_and_a_save_halves_it() {
    let caster = "actions = 'flame', spell_slots = [1, 0, 1]";
    gives(caster, "count = 3", 3, "hero.damage_dealt", 2.0 * 0.75 * (4.0 + 8.0));
    gives(caster, "resists = 'fire'", 1, "hero.damage_dealt", 1.5);
    gives(caster, "vulnerable = 'fire'", 1, "hero.damage_dealt", 6.0);
}

#[test]
fn recharges_legendary_actions_and_reactions_come_once_in_their_time() {
    gives("actions = 'breath'", "ac = 10", 4, "hero.damage_dealt", 2.0);
    gives("traits = 'hero', count = 3", "legendary = 'poke, poke'", 1, "foe.damage_dealt", 2.0 * 0.95);
    // The shield stops the 25% that hit by less than 5, if there is a slot for it.
    gives("actions = 'sword'", "ac = 15, traits = 'shield', spell_slots = [1]", 1, "foe.slots_spent", 0.25);
}

#[test]
fn a_hold_is_saved_against_each_turn_and_needs_concentration() {
    let (caster, uptime) = ("actions = 'hold', spell_slots = [1]", "foe.paralysed_uptime");
    gives(caster, "traits = 'humanoid'", 3, uptime, 0.5 + 0.25 + 0.125);
    gives(caster, "traits = 'humanoid', resistances = 1", 3, uptime, 0.0);
    gives(caster, "traits = 'humanoid'", 2, "hero is concentrating", 0.125);
}

#[test]
fn death_saves_kill_two_in_five() {
    // Of those who are left alone, 59.5125% live: the sum over the paths of d20s to three of a kind.
    let cast = "[characters]\nhero = { hit_points = 10, traits = 'hero' }\nfriend = { hit_points = 999 }\n\
                foe = { dex = 99, actions = 'slay', hit_points = 9 }";
    let scenario =
        Scenario::of(&format!("rules.game = '5e'\n{cast}\n[fight]\na = ['hero', 'friend']\nb = 'foe'\n"));
    let once = ACTIONS.replace("damage = 10,", "damage = 10, when = 'round == 1',");
    scenario.after(6, "dead(hero)").and(&once).sampled().shows("x", &[1.0 - 0.595_125]);
}

/// The benchmarks' loop for this day, which is written in Rust, wins 54.0%.
#[test]
fn the_party_wins_the_day_as_often_as_in_a_separate_loop() {
    let day = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios/5e/adventuring-day.toml");
    let mut results = finish(Study::load(&day, &fights(40_000)));
    Summary(results.tables.remove("summary").unwrap()).shows("win_a", &[0.540]);
}
