//! The games that are not Era's, against a published table and plain enumeration.

use crate::play::{Scenario, assert_close};

/// The attacker's chance in thousandths, for 1 to 10 attacking armies (rows) and defending ones.
///
/// From table 3 of Jason Osborne, "Markov Chains for the RISK Board Game Revisited" (2003), as
/// reproduced by others and recomputed.
const RISK: [[u16; 10]; 10] = [
    [417, 106, 27, 7, 2, 0, 0, 0, 0, 0],
    [754, 363, 206, 91, 49, 21, 11, 5, 3, 1],
    [916, 656, 470, 315, 206, 134, 84, 54, 33, 21],
    [972, 785, 642, 477, 359, 253, 181, 123, 86, 57],
    [990, 890, 769, 638, 506, 397, 297, 224, 162, 118],
    [997, 934, 857, 745, 638, 521, 423, 329, 258, 193],
    [999, 967, 910, 834, 736, 640, 536, 446, 357, 287],
    [1000, 980, 947, 888, 818, 730, 643, 547, 464, 380],
    [1000, 990, 967, 930, 873, 808, 726, 646, 558, 480],
    [1000, 994, 981, 954, 916, 861, 800, 724, 650, 568],
];

#[test]
fn risk_reproduces_the_published_table() {
    let battles = Scenario::duel("risk", "", "").and("[sweep]\nhero.armies = '1..10'\nfoe.armies = '1..10'");
    let solved = battles.solved().column("win_a");
    let published: Vec<f64> = RISK.as_flattened().iter().map(|&chance| f64::from(chance) / 1000.0).collect();
    assert_close(&solved, &published, 5.1e-4);
    // Ten a side, from Höhle (2025).
    assert_close(&solved[99..], &[0.567_592_9], 1e-7);
    Scenario::duel("risk", "", "").sampled().shows("win_a", &[0.567_592_9]);
}

#[test]
fn one_opposed_roll_a_round_is_a_race_to_two_wins() {
    let two_d6 = || (1..=6).flat_map(|first| (1..=6).map(move |second| first + second));
    let wins = |edge| two_d6().map(|a| two_d6().filter(|&b| a + edge > b).count()).sum::<usize>() as f64;
    let p = wins(1) / (wins(1) + wins(-1));
    let duel = Scenario::duel("opposed-roll hit-points", "skill = 1, hit_points = 4", "hit_points = 4");
    duel.solved().shows("win_a", &[p * p * (3.0 - 2.0 * p)]);
}

/// Each count of fives and sixes among some d6, with its chance.
fn successes(dice: i32) -> Vec<(i32, f64)> {
    let ways = |hits| (0..hits).map(|i| f64::from(dice - i) / f64::from(i + 1)).product::<f64>();
    (0..=dice).map(|hits| (hits, ways(hits) * 2_f64.powi(dice - hits) / 3_f64.powi(dice))).collect()
}

/// The chance of each amount of damage from one attack with the default weapon and soak.
fn pool_damage(attack: i32, defence: i32) -> Vec<(i32, f64)> {
    let mut outcomes = Vec::new();
    for (hits, p) in successes(attack) {
        for (blocks, q) in successes(defence) {
            for (soaked, r) in successes(6) {
                let damage = if hits > blocks { (4 + hits - blocks - soaked).max(0) } else { 0 };
                outcomes.push((damage, p * q * r));
            }
        }
    }
    outcomes
}

#[test]
fn a_success_pool_does_binomial_damage_and_wounds_cost_dice() {
    let mean =
        |defence| pool_damage(8, defence).iter().map(|&(damage, p)| f64::from(damage) * p).sum::<f64>();
    let foe = "hit_points = 30, attack_pool = 0";
    let lost =
        |rounds| Scenario::duel("success-pool hit-points", "", foe).after(rounds, "30 - foe.hp").solved();
    lost(1).shows("x", &[mean(6)]);
    let second: f64 = pool_damage(8, 6).iter().map(|&(first, p)| p * mean(6 - first / 10)).sum();
    lost(2).shows("x", &[mean(6) + second]);
}

#[test]
fn simultaneous_blows_can_fell_both_sides() {
    let p: f64 = pool_damage(8, 6).iter().filter(|&&(damage, _)| damage > 0).map(|&(_, p)| p).sum();
    let duel = Scenario::duel("success-pool hit-points", "hit_points = 1", "hit_points = 1");
    duel.solved().shows("draw", &[p / (2.0 - p)]);
}

/// The chance that an exploding d6 shows at least `total`.
fn d6_reaches(total: i32) -> f64 {
    match total {
        ..=1 => 1.0,
        2..=6 => f64::from(7 - total) / 6.0,
        _ => d6_reaches(total - 6) / 6.0,
    }
}

/// The chance that the sum of several exploding d6 is at least `total`.
fn d6s_reach(dice: u32, total: i32) -> f64 {
    if dice == 1 {
        return d6_reaches(total);
    }
    let shows = |face| d6_reaches(face) - d6_reaches(face + 1);
    d6_reaches(total) + (1..total).map(|face| shows(face) * d6s_reach(dice - 1, total - face)).sum::<f64>()
}

#[test]
fn exploding_dice_wound_on_a_raise_over_toughness() {
    // Parry and toughness are 5, so a raise is 9 on either roll. The hero cannot be hit.
    for (hero, tries) in [(false, 1), (true, 2)] {
        let reaches = |total| 1.0 - (1.0 - d6_reaches(total)).powi(tries);
        let wounds = (reaches(5) - reaches(9)) * d6s_reach(2, 9) + reaches(9) * d6s_reach(3, 9);
        Scenario::duel("exploding-dice", &format!("hero = {hero}, parry = 999"), "")
            .and("max_rounds = 1")
            .sampled()
            .shows("win_a", &[wounds]);
    }
}

#[test]
fn shaking_the_shaken_is_a_wound() {
    // Two attackers, who always hit and always shake, act in a random order with the foe.
    let hero = "count = 2, parry = 999, fighting = 2, strength = 2, weapon_die = 2";
    let summary = Scenario::duel("exploding-dice", hero, "parry = -9, toughness = 3, spirit = 6, wounds = 1")
        .and("max_rounds = 1")
        .sampled();
    // Every hit has a raise, so damage is two exploding d2 and a d6, which is 3 or more.
    let d2 = |total: i32| if total % 2 == 1 { 0.5_f64.powi((total + 1) / 2) } else { 0.0 };
    let pairs = (1..=5).flat_map(|first| (1..=5).map(move |second| (first, second)));
    let only_shakes: f64 = pairs.map(|(a, b)| d2(a) * d2(b) * (1.0 - d6_reaches(7 - a - b))).sum();
    // The foe lives only by acting between the two blows, recovering, and being merely shaken by both.
    summary.shows("timeout", &[only_shakes * only_shakes * d6_reaches(4) / 3.0]);
}

#[test]
fn a_percentile_blow_lands_where_the_d20_says_and_a_critical_ignores_armour() {
    let foe = "weapon = 0, hit_points = 18, head_armor = 3, body_armor = 1";
    let summary = Scenario::duel("percentile", "weapon = 6", foe)
        .after(1, "18 - foe.hp")
        .and("legs_lost = '9 - foe.legs'")
        .solved();
    let (critical, plain) = (0.06, 0.54 * 0.6);
    summary.shows("x", &[critical * 6.0 + plain * (6.0 - 0.1 * 3.0 - 0.2 * 1.0)]);
    summary.shows("legs_lost", &[(critical + plain) * 0.4 * 6.0]);
    summary.shows("win_a", &[critical * 0.1]);
}

#[test]
fn a_modifier_deck_is_drawn_without_replacement_and_reshuffled_by_two_cards() {
    let dealt = |hero: &str, rounds| {
        Scenario::duel("modifier-deck", hero, "attack = 0, hit_points = 99, initiative = -1")
            .after(rounds, "hero.damage_dealt")
    };
    dealt("shield = 9", 1).solved().shows("x", &[3.0]);
    // Of a +1 and a miss: after the +1 the miss must come, and after the miss either may.
    let two =
        "shield = 9, zeros = 0, plus_ones = 1, minus_ones = 0, plus_twos = 0, minus_twos = 0, doubles = 0";
    dealt(two, 2).sampled().shows("x", &[0.5 * 4.0 + 0.25 * 4.0]);
    dealt(&format!("{two}, advantage = true"), 1).sampled().shows("x", &[4.0]);
    let geared = dealt("shield = 9, gear = ['perk']", 1).and("[items]\nperk = { minus_ones = -2 }");
    geared.sampled().shows("x", &[(60.0 - 4.0) / 18.0]);
}

#[test]
fn symbol_dice_hit_as_often_as_listing_their_faces_says() {
    // Each face as its successes less its failures.
    let (ability, proficiency) = (&[0, 1, 1, 2, 0, 0, 1, 0][..], &[0, 1, 1, 2, 2, 0, 1, 1, 1, 0, 0, 1][..]);
    let difficulty = &[0, -1, -2, 0, 0, 0, 0, -1][..];
    let throws = [ability, proficiency, difficulty, difficulty].iter().fold(vec![0], |totals, die| {
        totals.iter().flat_map(|total| die.iter().map(move |face| total + face)).collect()
    });
    let damage = throws.iter().filter(|&&net| net > 0).map(|net| f64::from(2 + net)).sum::<f64>();
    let duel =
        Scenario::duel("symbol-dice", "talent = 2, critical_damage = 0, soak = 99", "talent = 0, skill = 0");
    let duel = duel.after(1, "hero.damage_dealt");
    [duel.solved(), duel.sampled()].iter().for_each(|it| it.shows("x", &[damage / throws.len() as f64]));
}

#[test]
fn a_volleys_damage_does_not_spill_over() {
    // Three shots each get through with 2/3 × 1/2 × 1/2, and it takes two of 2 to remove a model of 3.
    let volley =
        Scenario::duel("volley", "models = 3, damage = 2, initiative = 1", "model_wounds = 3, shots = 0");
    let volley = volley.after(1, "hero.models_slain");
    [volley.solved(), volley.sampled()].iter().for_each(|it| it.shows("x", &[(3.0 * 5.0 + 1.0) / 216.0]));
}
