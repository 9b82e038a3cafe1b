//! `era` with its options, `summed-soak`, `d20` and the choice of target.

use crate::play::{DUMMY, SURE, Scenario, assert_close, era_hit, two_d10};

/// The damage that `hero` deals to a sturdy `foe` in some rounds.
fn damage(combat: &str, hero: &str, foe: &str, rounds: u32) -> Scenario {
    Scenario::duel(&format!("{combat} hit-points"), hero, &format!("{foe}, hit_points = 500"))
        .after(rounds, "500 - foe.hp")
}

/// A weapon that makes damage a count of hits.
const PRICK: &str = "weapon = '1d{1}'";

#[test]
fn eras_worked_rolls_do_their_damage() {
    let pool =
        |faces: &[i32]| faces.iter().map(|face| format!("1d{{{face}}}")).collect::<Vec<_>>().join(", ");
    let rolls: [(&[i32], i32, &[i32], f64); 7] = [
        (&[6, 4], 0, &[5, 4], 6.0),
        (&[6, 4], 0, &[5, 3], 10.0),
        (&[8, 8], 0, &[4, 4, 1], 16.0),
        (&[6, 2], -1, &[5, 2, 1], 0.0),
        (&[8, 4], 0, &[4, 4, 2], 8.0),
        (&[7, 5], -1, &[5, 2, 1], 10.0),
        (&[8, 5], -1, &[5, 3, 2], 11.0),
    ];
    for (blow, bonus, soak, expected) in rolls {
        let hero = format!("{SURE}, weapon = '[{}]', bonus = {bonus}", pool(blow));
        let foe = format!("{DUMMY}, armor = '[{}]'", pool(soak));
        assert_eq!(damage("era", &hero, &foe, 1).xs(), [expected], "{blow:?} against {soak:?}");
    }
}

#[test]
fn each_weapon_meets_chain_mail_as_tabled() {
    // Paired: no damage, and the mean. Summed: no damage.
    let table = [
        ("1d8", 0, [93.0 / 128.0, 1.805, 57.0 / 64.0]),
        ("2d8", 0, [0.4189, 4.799, 0.5420]),
        ("3d8", 0, [0.0, 9.450, 0.2230]),
        ("1d10", 0, [0.5813, 3.344, 0.8125]),
        ("2d10", 0, [0.2681, 7.974, 0.3906]),
        ("1d8", 1, [0.6016, 2.930, 0.8359]),
        ("6d4", 0, [0.0, 10.077, 0.1004]),
    ];
    for (weapon, bonus, [paired_zero, mean, summed_zero]) in table {
        let hero = format!("{SURE}, weapon = '{weapon}', bonus = {bonus}");
        let blow = |combat| {
            damage(combat, &hero, &format!("{DUMMY}, armor = '2d8'"), 1)
                .and("zero = 'foe.hp == 500'")
                .solved()
        };
        let paired = blow("era");
        assert_close(&paired.column("zero"), &[paired_zero], 6e-5);
        assert_close(&paired.column("x"), &[mean], 6e-4);
        assert_close(&blow("summed-soak").column("zero"), &[summed_zero], 6e-5);
    }
}

#[test]
fn skill_shields_and_shots_move_the_attack_roll() {
    let cases = [
        ("skill = 0", "skill = 0", 0),
        ("skill = 3", "skill = 1", 2),
        ("skill = 0", "shield = 3", -3),
        ("skill = 0", "shield = 3, dodges = true", 0),
        ("ranged = true", "shield = 0", 5),
        ("ranged = true", "shield = 3", -3),
        ("ranged = true", "shield = 3, dodges = true", 0),
        ("ranged = true, range = 29", "shield = 0", 3),
        ("ranged = true, moving = true", "moving = true", 1),
        ("range = 29, moving = true", "moving = true", 0),
    ];
    for (hero, foe, edge) in cases {
        let blow = damage("era", &format!("{PRICK}, {hero}"), &format!("{DUMMY}, {foe}"), 1);
        blow.solved().shows("x", &[era_hit(edge)]);
    }
}

#[test]
fn a_high_roll_earns_one_more_swing() {
    let high = two_d10().filter(|&roll| roll >= 18).count() as f64 / 100.0;
    let blows = damage("era", &format!("{PRICK}, follow_up = true"), DUMMY, 1);
    blows.solved().shows("x", &[era_hit(0) * (1.0 + high)]);
}

#[test]
fn a_high_roll_takes_the_next_rounds_initiative() {
    // The foe has the reach, and fells the hero with a second blow unless the hero gets in a third first.
    let hero = format!("{PRICK}, hit_points = 2, follow_up = true, high_roll = 2");
    let foe = format!("{PRICK}, hit_points = 3, reach = 1");
    let sure = |stats: &str| format!("{stats}, ranged = true, range = -1000");
    Scenario::duel("era hit-points", &sure(&hero), &sure(&foe)).solved().shows("win_a", &[1.0]);
}

#[test]
fn a_parry_that_works_opens_a_counter_strike_but_a_dodge_does_not() {
    let foe = format!("{PRICK}, attacks = 0, counter_strike = true");
    Scenario::duel("era hit-points", PRICK, &foe)
        .after(1, "20 - hero.hp")
        .and("[sweep]\nfoe.dodges = [false, true]")
        .solved()
        .shows("x", &[(1.0 - era_hit(0)) * era_hit(0), 0.0]);
}

#[test]
fn a_committed_fighter_without_a_shield_dodges_once_after_attacking() {
    // At 1 a point: an attack, then a dodge and a parry, or two parries.
    let hero = format!("{PRICK}, commits = true, reach = 1, load = 2, footwork = 0");
    let spent = Scenario::duel("era hit-points cardio", &hero, &format!("{PRICK}, attacks = 2"))
        .after(1, "hero.spent")
        .and("[sweep]\nhero.shield = [0, 3]");
    assert_eq!(spent.xs(), [5.0, 4.0]);
}

#[test]
fn a_d20_misses_on_1_and_doubles_only_the_dice_on_20() {
    let hit = 4.5 + 1.0 + 3.0;
    let mean = |faces_that_hit: f64| (faces_that_hit * hit + 4.5) / 20.0;
    damage("d20", "weapon = '1d8+1', bonus = 3, skill = 5", DUMMY, 1)
        .and("[sweep]\nfoe.ac = [0, 16, 99]")
        .solved()
        .shows("x", &[mean(19.0), mean(10.0), mean(1.0)]);
}

#[test]
fn a_d20_hit_never_heals() {
    assert_eq!(damage("d20", "weapon = '1d4', bonus = -9", DUMMY, 5).xs(), [0.0]);
}

#[test]
fn d20_initiative_is_rolled_once_with_ties_split() {
    // With +2 the hero is ahead in 229 of 400 pairs of rolls, and level in 18.
    let first = (229.0 + 9.0) / 400.0;
    let fighter = "weapon = '1d4', hit_points = 1, ac = 11";
    let duel = Scenario::duel("d20 hit-points", &format!("{fighter}, initiative = 2"), fighter);
    duel.solved().shows("win_a", &[first * 2.0 / 3.0 + (1.0 - first) / 3.0]);
}

#[test]
fn fatigue_comes_off_a_d20_attack_roll_and_armour_class() {
    // Paying takes the hero to 24 spent (-1), and the foe to 36 (-2).
    let hero = format!("{PRICK}, load = 24, footwork = 0");
    let foe = format!("{DUMMY}, load = 72, footwork = 0, ac = 11");
    damage("d20 cardio", &hero, &foe, 1).solved().shows("x", &[(11.0 + 1.0) / 20.0]);
}

#[test]
fn targeting_picks_among_those_standing() {
    // Four blows on three foes: the most that one of them takes.
    let most = |targeting| {
        let hero = format!("{SURE}, {PRICK}, attacks = 4, targeting = '{targeting}'");
        Scenario::duel("era hit-points", &hero, &format!("{DUMMY}, count = 3"))
            .after(1, "20 - min(x.hp for x in side_b)")
            .sampled()
    };
    most("first").shows("x", &[4.0]);
    most("weakest").shows("x", &[4.0]);
    most("strongest").shows("x", &[2.0]);
    most("random").shows("x", &[(3.0 * 4.0 + 24.0 * 3.0 + 54.0 * 2.0) / 81.0]);
}

#[test]
fn a_tactic_holds_attacks_back() {
    let hero = format!("{SURE}, {PRICK}, attacks = 2, attack_when = 'round > 2 and enemy.hp > 497'");
    assert_eq!(damage("era", &hero, DUMMY, 2).xs(), [0.0]);
    assert_eq!(damage("era", &hero, DUMMY, 9).xs(), [3.0]);
}

#[test]
fn a_mixed_pool_meets_dice_of_any_other_form() {
    // The mixed pool's mean is 8. Under d20 one attack in 20 misses, and one rolls the dice twice.
    for other in ["'2d8'", "'none'", "3", "'[d4, d4, d4]'", "'[1d8 + 1]'"] {
        for combat in ["era", "summed-soak", "d20"] {
            let hero = format!("{SURE}, weapon = '[d8, d6]'");
            let blow = damage(combat, &hero, &format!("weapon = {other}, attacks = 0"), 1);
            blow.solved().shows("x", &[8.0]);
            blow.sampled().shows("x", &[8.0]);
        }
        // The 7 beats the armour's 6, and the 3 does not beat its 5.
        for (combat, expected) in [("era", 7.0), ("summed-soak", 0.0)] {
            let hero = format!("{SURE}, weapon = '[1d{{7}}, 1d{{3}}]', armor = {other}");
            let foe = format!("{DUMMY}, armor = '[1d{{5}}, 1d{{6}}]'");
            assert_eq!(damage(combat, &hero, &foe, 1).xs(), [expected], "{combat} beside {other}");
        }
    }
}

#[test]
fn summed_soak_takes_totals_and_adds_the_bonus_to_their_dice_only() {
    let weapons =
        [("2d8+1", 9.0 + 1.0 + 4.0), ("d8 + d6 - 1", 8.0 - 1.0 + 4.0), ("[2d8 + 1]", 10.0 + 2.0), ("5", 7.0)];
    for (weapon, mean) in weapons {
        for other in ["'2d8'", "3"] {
            let hero = format!("{SURE}, weapon = '{weapon}', bonus = 2");
            let foe = format!("weapon = {other}, attacks = 0, armor = '1d{{1}} + 1'");
            let blow = damage("summed-soak", &hero, &foe, 1);
            blow.solved().shows("x", &[mean - 2.0]);
            blow.sampled().shows("x", &[mean - 2.0]);
        }
    }
}
