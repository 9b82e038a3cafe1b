//! The four health modules, and `trauma`.

use crate::play::{DUMMY, SURE, Scenario, assert_close, era_hit, two_d10};

const CLASSES: [&str; 4] = [
    "hit_points = 21, stamina = 30, pain_threshold = 5",
    "hit_points = 22, stamina = 16, pain_threshold = 3",
    "hit_points = 18, stamina = 18, pain_threshold = 2",
    "hit_points = 12, stamina = 15, pain_threshold = 2",
];

/// The hero lands `weapon` every round on a foe who never answers.
fn beating(health: &str, weapon: &str, victim: &str) -> Scenario {
    let hero = format!("{SURE}, weapon = '{weapon}'");
    Scenario::duel(&format!("era {health}"), &hero, &format!("{DUMMY}, {victim}"))
}

fn blows_to_fall(health: &str, weapon: &str, victim: &str) -> f64 {
    beating(health, weapon, victim).solved().column("rounds_mean")[0]
}

#[test]
fn each_class_survives_its_blows_of_ten() {
    let survived = CLASSES.map(|class| blows_to_fall("pain-threshold", "1d{10}", class) - 1.0);
    assert_close(&survived, &[4.0, 3.0, 2.0, 1.0], 1e-9);
}

#[test]
fn each_class_lasts_its_mean_number_of_unsoaked_blows() {
    let blows = CLASSES.map(|class| blows_to_fall("pain-threshold", "2d8", class));
    assert_close(&blows, &[5.5279, 4.1976, 3.1018, 2.2554], 6e-5);
}

#[test]
fn one_blow_of_14_kills_the_wizard_and_one_of_13_does_not() {
    let blows = ["1d{14}", "1d{13}"].map(|blow| blows_to_fall("pain-threshold", blow, CLASSES[3]));
    assert_close(&blows, &[1.0, 2.0], 1e-9);
}

#[test]
fn any_damage_is_one_wound() {
    let blows = ["1d{1}", "1d{99}", "1d{0,5}"].map(|blow| blows_to_fall("wounds", blow, "wounds = 3"));
    assert_close(&blows, &[3.0, 3.0, 6.0], 1e-9);
}

#[test]
fn a_blow_of_the_victims_threat_kills() {
    let blows =
        ["1d{11}", "1d{12}"].map(|blow| blows_to_fall("sudden-death", blow, "hit_points = 40, threat = 12"));
    assert_close(&blows, &[4.0, 1.0], 1e-9);
}

#[test]
fn damage_that_mattered_is_told_from_overkill() {
    let cases = [
        ("hit-points", "hit_points = 25", [25.0, 25.0, 5.0]),
        ("pain-threshold", "hit_points = 25, stamina = 7, pain_threshold = 3", [32.0, 32.0, 8.0]),
        ("sudden-death", "hit_points = 25, threat = 10", [10.0, 10.0, 0.0]),
        ("wounds", "wounds = 3", [3.0, 3.0, 27.0]),
    ];
    for (health, victim, expected) in cases {
        let tallies = ["hero.damage_dealt", "foe.damage_taken", "hero.damage_wasted"]
            .map(|measure| beating(health, "1d{10}", victim).after(9, measure).xs()[0]);
        assert_eq!(tallies, expected, "{health}");
    }
}

#[test]
fn every_health_module_gives_an_even_mirror_match_with_every_combat_module() {
    for combat in ["era", "summed-soak", "d20", "opposed-roll", "success-pool"] {
        for health in ["hit-points", "pain-threshold", "wounds", "sudden-death"] {
            let fighter = if combat == "success-pool" { "" } else { "weapon = '2d8'" };
            let mirror = Scenario::duel(&format!("{combat} {health} trauma"), fighter, fighter);
            let summary = mirror.run(&crate::play::fights(4_000));
            summary.shows("timeout", &[0.0]);
            summary.shows("win_a", &[(1.0 - summary.column("draw")[0]) / 2.0]);
        }
    }
}

#[test]
fn each_fatigue_module_gives_an_even_mirror_match_with_each_combat_and_health_module() {
    for (fatigue, load) in [("cardio", "load = 10"), ("muscle", "encumbrance = 0.5")] {
        for combat in ["era", "summed-soak", "d20"] {
            for health in ["hit-points", "pain-threshold", "wounds", "sudden-death"] {
                let fighter = format!("weapon = '2d8', attacks = 2, {load}");
                let mirror =
                    Scenario::duel(&format!("{combat} {health} trauma {fatigue}"), &fighter, &fighter);
                let summary = mirror.run(&crate::play::fights(2_000));
                let undecided = summary.column("draw")[0] + summary.column("timeout")[0];
                assert!(undecided < 0.5, "{combat} {health} {fatigue}");
                summary.shows("win_a", &[(1.0 - undecided) / 2.0]);
            }
        }
    }
}

fn failed_save() -> f64 {
    two_d10().filter(|&roll| roll > 12).count() as f64 / 100.0
}

#[test]
fn a_third_of_hit_points_may_stun_and_two_thirds_may_fell() {
    // Of 20 hit points, a third is 6.67 and two thirds 13.33. The foe's turn is over before the blow.
    let fail = failed_save();
    for (blow, stunned, felled) in [(6, 0.0, 0.0), (7, fail, 0.0), (13, fail, 0.0), (14, fail, fail)] {
        let summary = beating("hit-points trauma", &format!("1d{{{blow}}}"), "reach = 1")
            .after(1, "foe.stunned")
            .solved();
        summary.shows("x", &[stunned]);
        summary.shows("win_a", &[felled]);
    }
}

#[test]
fn what_stamina_absorbs_does_not_count_towards_a_stun() {
    let victim = "reach = 1, stamina = 5, pain_threshold = 5";
    beating("pain-threshold trauma", "1d{11}", victim).after(1, "foe.stunned").solved().shows("x", &[0.0]);
}

#[test]
fn nobody_is_stunned_under_wounds() {
    beating("wounds trauma", "1d{99}", "reach = 1").after(1, "foe.stunned").solved().shows("x", &[0.0]);
}

#[test]
fn the_stunned_defend_at_minus_five_and_lose_one_turn() {
    let hero = "weapon = '1d{7}', attacks = 2, reach = 1, hit_points = 99";
    let summary = Scenario::duel("era hit-points trauma", hero, "weapon = '1d{1}', endurance = 0")
        .after(1, "foe.hp == 6")
        .and("answered = 'hero.hp < 99'\nstill_stunned = 'foe.stunned'")
        .solved();
    let hit = era_hit(0);
    summary.shows("x", &[hit * era_hit(5)]);
    summary.shows("answered", &[(1.0 - hit) * (1.0 - hit) * hit]);
    summary.shows("still_stunned", &[0.0]);
}

#[test]
fn a_stun_leaves_armour_class_alone() {
    let hero = "weapon = 7, attacks = 2";
    Scenario::duel("d20 hit-points trauma", hero, &format!("{DUMMY}, endurance = 0, ac = 11"))
        .after(1, "foe.hp == 6")
        .solved()
        .shows("x", &[0.25]);
}

#[test]
fn a_rest_restores_what_the_stats_say() {
    // The foe lands one blow of 10 in each of three fights, and there are two rests.
    let left = |health: &str, hero: &str, track: &str| {
        let hero = format!("weapon = '1d{{99}}', ranged = true, range = -1000, {hero}");
        let foe = "weapon = '1d{10}', ranged = true, range = -1000, reach = 1, wounds = 1";
        Scenario::duel(&format!("era {health}"), &hero, foe).and("encounters = 3").after(9, track).xs()
    };
    assert_eq!(left("hit-points", "hit_points = 40", "hero.hp"), [10.0]);
    assert_eq!(left("hit-points", "hit_points = 40, rest_healing = 4", "hero.hp"), [18.0]);
    assert_eq!(left("pain-threshold", "hit_points = 40, stamina = 5, pain_threshold = 5", "hero.hp"), [25.0]);
    assert_eq!(left("wounds", "wounds = 5, rest_wounds = 1", "hero.wounds_left"), [4.0]);
}
