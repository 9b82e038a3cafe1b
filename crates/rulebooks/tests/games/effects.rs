//! The modules that add to a fight: wear, spells, healing, burns, mana and a change of weapon.

use crate::play::{DUMMY, SURE, Scenario};

/// What a foe with 100 hit points loses in some rounds against a hero who never misses.
fn lost(modules: &str, hero: &str, foe: &str, rounds: u32) -> Scenario {
    let (hero, foe) = (format!("{SURE}, reach = 1, {hero}"), format!("{DUMMY}, hit_points = 100, {foe}"));
    Scenario::duel(&format!("era hit-points {modules}"), &hero, &foe).after(rounds, "100 - foe.hp")
}

#[test]
fn worn_armour_lets_through_what_it_used_to_stop() {
    // A 5 gets past the 6 once four hits have made it a 4, which wear of one point never does.
    let through = |protection| {
        let foe = format!("armor = '1d{{6}}', durability = 2, protection = {protection}");
        lost("armor-wear", "weapon = '1d{5}'", &foe, 7).xs()[0]
    };
    assert_eq!([0, 1, 2].map(through), [0.0, 0.0, 15.0]);
}

#[test]
fn wear_comes_off_armour_class() {
    let foe = format!("{DUMMY}, ac = 11, durability = 1, protection = 5");
    Scenario::duel("d20 hit-points armor-wear", "weapon = 1", &foe)
        .after(2, "foe.wear")
        .solved()
        .shows("x", &[0.5 + (0.5 * 0.55 + 0.5 * 0.5)]);
}

#[test]
fn field_repair_mends_wear_between_fights() {
    let sure = "ranged = true, range = -1000";
    let hero = format!("weapon = '1d{{99}}', {sure}, protection = 9, field_repair = 2");
    let foe = format!("weapon = '0d4', {sure}, attacks = 3, reach = 1");
    let wear =
        Scenario::duel("era hit-points armor-wear", &hero, &foe).and("encounters = 3").after(9, "wear");
    assert_eq!(wear.xs(), [3.0 * 3.0 - 2.0 * 2.0]);
}

#[test]
fn an_area_spell_strikes_as_many_as_its_area_holds() {
    let hero = format!("{DUMMY}, casts = 1, spell = '1d{{7}}'");
    let dealt =
        Scenario::duel("era hit-points spells", &hero, &format!("{DUMMY}, count = 4, hit_points = 5"))
            .after(1, "damage_dealt")
            .and("wasted = 'damage_wasted'\n[sweep]\nhero.area = [1, 3, 9]")
            .sampled();
    dealt.shows("x", &[5.0, 15.0, 20.0]);
    dealt.shows("wasted", &[2.0, 6.0, 8.0]);
}

#[test]
fn armour_meets_a_spell_in_one_of_three_ways() {
    let hero = "weapon = '0d4', casts = 1, spell = '2d{4} + 1'";
    let soaked = lost("spells", hero, "armor = '1d{5}'", 1)
        .and("[sweep]\nhero.spell_soak = ['paired', 'summed', 'ignored']");
    assert_eq!(soaked.xs(), [5.0, 4.0, 9.0]);
}

#[test]
fn a_caster_out_of_mana_goes_back_to_their_weapon() {
    let hero = "weapon = '1d{1}', casts = 1, spell = '1d{10}', mana = 5, spell_mana = 2";
    assert_eq!(lost("spells", hero, "skill = 0", 5).xs(), [2.0 * 10.0 + 3.0]);
    assert_eq!(lost("spells", &format!("{hero}, mana_regain = 1"), "skill = 0", 5).xs(), [4.0 * 10.0 + 1.0]);
}

#[test]
fn a_healer_tends_the_worst_hurt_ally_until_their_uses_run_out() {
    // The knight takes 6 a round. He is under half in rounds 2, 3 and 4, and the cleric has two uses.
    let text = format!(
        "[rules]\ncombat = 'era'\nhealth = 'hit-points'\naid = 'healing'\n[characters]\n\
         knight = {{ {DUMMY} }}\ncleric = {{ {DUMMY}, heals = 2, healing = 4 }}\n\
         orc = {{ {SURE}, weapon = '1d{{6}}', reach = 1 }}\n[fight]\na = ['knight', 'cleric']\nb = 'orc'\n"
    );
    let left = [1, 2, 3, 4].map(|rounds| Scenario::of(&text).after(rounds, "knight.hp").xs()[0]);
    assert_eq!(left, [14.0, 12.0, 10.0, 4.0]);
}

#[test]
fn a_burn_does_a_d6_a_round_until_it_is_washed_off() {
    let hero = "weapon = '2d8', caustic = true, attack_when = 'round == 1'";
    let burnt = |wash_when: &str| lost("caustic", hero, &format!("wash_when = {wash_when}"), 4).sampled();
    burnt("false").shows("x", &[9.0 + 4.0 * 3.5]);
    burnt("'round == 3'").shows("x", &[9.0 + 2.0 * 3.5]);
    burnt("true").shows("x", &[9.0]);
}

#[test]
fn the_mana_sword_is_plus_two_only_while_mana_lasts() {
    let hero = "weapon = '1d{5}', enchantment = 2, mana = 4, mana_needed = 2, mana_drain = 1";
    assert_eq!(lost("mana-sword", hero, "skill = 0", 5).xs(), [3.0 * 7.0 + 2.0 * 5.0]);
}

#[test]
fn a_change_of_weapon_is_for_good_and_may_cost_a_turn() {
    let hero = "weapon = 'if switched then 1d{10} else 1d{1}', switch_when = 'round == 3'";
    let changed =
        lost("weapon-switch", hero, "skill = 0", 5).and("[sweep]\nhero.switch_takes_turn = [false, true]");
    assert_eq!(changed.xs(), [32.0, 22.0]);
}
