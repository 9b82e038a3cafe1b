//! Rolls too large to enumerate, held against closed forms, and the published figures of damage against soak.

use quintain_dice::{Budget, PoolOp, Term, exact, sample};

use crate::{mean, odds, term, try_odds};

#[track_caller]
fn assert_close(ours: f64, right: f64, tolerance: f64) {
    assert!((ours - right).abs() <= tolerance, "{ours} is not {right}");
}

/// The chance of at least so many successes.
fn binomial_tail(trials: i32, chance: f64, least: i32) -> f64 {
    let ways = |hits: i32| (0..hits).map(|at| f64::from(trials - at) / f64::from(at + 1)).product::<f64>();
    (least..=trials).map(|hits| ways(hits) * chance.powi(hits) * (1.0 - chance).powi(trials - hits)).sum()
}

/// The chance that the die in a place from the top, from 1, shows at least a face.
fn place_reaches(dice: i32, sides: i32, place: i32, face: i32) -> f64 {
    binomial_tail(dice, f64::from(sides + 1 - face) / f64::from(sides), place)
}

#[test]
fn worked_blows_against_soak_do_the_published_damage() {
    let blows = [
        ("[6, 4]", "[5, 4]", 6.0),
        ("[6, 4]", "[5, 3]", 10.0),
        ("[8, 8]", "[4, 4, 1]", 16.0),
        ("[6, 2] - 1 each", "[5, 2, 1]", 0.0),
        ("[8, 4]", "[4, 4, 2]", 8.0),
        ("[7, 5] - 1 each", "[5, 2, 1]", 10.0),
        ("[8, 5] - 1 each", "[5, 3, 2]", 11.0),
    ];
    for (blow, soak, damage) in blows {
        assert_eq!(mean(&format!("pierce({blow}, {soak})")), damage, "{blow} against {soak}");
    }
}

#[test]
fn weapons_against_chain_mail_match_the_published_table() {
    let weapons = [
        ("1d8", 93.0 / 128.0, 1.805, 57.0 / 64.0),
        ("2d8", 0.4189, 4.799, 0.5420),
        ("3d8", 0.0, 9.450, 0.2230),
        ("1d10", 0.5813, 3.344, 0.8125),
        ("2d10", 0.2681, 7.974, 0.3906),
        ("1d8 + 1 each", 0.6016, 2.930, 0.8359),
        ("6d4", 0.0, 10.077, 0.1004),
    ];
    for (weapon, harmless, damage, harmless_if_summed) in weapons {
        let paired = odds(&format!("pierce({weapon}, 2d8)"));
        assert_close(paired.chance_of_zero().unwrap(), harmless, 5.1e-5);
        assert_close(paired.mean().unwrap(), damage, 5.1e-4);
        let summed = odds(&format!("max(0, ({weapon}) - 2d8)"));
        assert_close(summed.chance_of_zero().unwrap(), harmless_if_summed, 5.1e-5);
    }
}

#[test]
fn a_long_sum_keeps_its_moments_and_its_farthest_tail() {
    let sum = odds("100d6");
    assert_eq!((sum.outcomes.len(), sum.mean()), (501, Some(350.0)));
    assert_close(sum.sd().unwrap(), (100.0 * 35.0 / 12.0_f64).sqrt(), 1e-11);
    assert_close(sum.outcomes[1].1 * 6f64.powi(100), 100.0, 1e-9);
}

#[test]
fn the_kept_dice_of_a_large_pool_average_what_order_statistics_say() {
    let places = |places: std::ops::RangeInclusive<i32>| -> f64 {
        places.flat_map(|place| (1..=10).map(move |face| place_reaches(50, 10, place, face))).sum()
    };
    assert_close(mean("50d10kh10"), places(1..=10), 1e-10);
    assert_close(mean("50d10kl10"), places(41..=50), 1e-10);
    assert_close(mean("50d10dh5dl20"), places(6..=30), 1e-10);
}

#[test]
fn large_pools_paired_off_average_what_order_statistics_say() {
    for (blow, soak, sides) in [(10, 8, 10), (20, 20, 12), (7, 12, 6)] {
        let scores = |place, face| {
            let shows = place_reaches(blow, sides, place, face) - place_reaches(blow, sides, place, face + 1);
            f64::from(face) * shows * (1.0 - place_reaches(soak, sides, place, face))
        };
        let right = (1..=blow).flat_map(|place| (1..=sides).map(move |face| scores(place, face))).sum();
        assert_close(mean(&format!("pierce({blow}d{sides}, {soak}d{sides})")), right, 1e-10);
    }
}

#[test]
fn explosions_are_followed_until_next_to_nothing_is_left() {
    for (roll, right) in
        [("d6!", 4.2), ("d2!!", 3.0), ("50d6!", 210.0), ("d4!!<=3", 10.0), ("count(30d10! >= 8)", 10.0)]
    {
        assert_close(mean(roll), right, 1e-11);
    }
    // Fifteen sixes in a row is about 2e-12.
    assert_close(mean("d6! > 90") * 6f64.powi(15), 1.0, 0.01);
}

#[test]
fn a_named_pool_is_read_jointly_within_the_budget_of_a_table() {
    let net = term("let h = 30d6; count(h >= 5) - count(h == 1)");
    let by_faces = Term::pool(PoolOp::Sum, [term("30d{-1, 0, 0, 0, 1, 1}")]);
    let [ours, right] = [net, by_faces].map(|term| exact(&term, Budget::TABLE).unwrap().outcomes);
    assert_eq!(ours.len(), right.len());
    for (ours, right) in ours.iter().zip(&right) {
        assert_eq!(ours.0, right.0);
        assert_close(ours.1 / right.1, 1.0, 1e-12);
    }
}

#[test]
fn pools_too_large_to_list_agree_with_thrown_dice() {
    let rolls = [
        "[10d6, 10d8, 10d10]kh5",
        "pierce(6d10!, 5d10)",
        "let a = 10d10; let b = 8d10; pierce(a, b) - count(a == 1)",
        "let h = 20d10!; max(0, count(h >= 8) - count(h == 1))",
        "let h = 20d10; let target = d10; count(h >= target) * highest(h)",
        "(3d10)d10kh3",
        "longest_run(20d20)",
        "count(sets(20d10))",
        "margins(12d10, 10d12)",
        "highest(rolls(6, 4d6kh3))",
        "sum(if x == 1 then d6 else x for x in 50d6)",
    ];
    for roll in rolls {
        let (solved, thrown) = (odds(roll), sample(&term(roll), 4000, 7).unwrap());
        let error = (solved.mean().unwrap() - thrown.mean().unwrap()).abs();
        assert!(error < 4.0 * solved.sd().unwrap() / 4000f64.sqrt(), "{roll} is out by {error}");
    }
}

#[test]
fn a_roll_past_the_budget_is_sampled_and_says_so() {
    let roll = "d1000000 + d1000000";
    assert!(exact(&term(roll), Budget::TABLE).unwrap_err().is_over_budget());
    let sampled = try_odds(roll).unwrap();
    assert_eq!((sampled.method(), sampled.rolls), ("sampled", Some(20_000)));
    assert_close(sampled.mean().unwrap(), 1_000_001.0, 4.0 * 408_248.0 / 20_000f64.sqrt());
}

#[test]
fn reals_that_differ_only_by_rounding_are_one_outcome() {
    assert_eq!(odds("d10 * 0.1 + d10 * 0.1").outcomes.len(), 19);
}

#[test]
fn decimals_compare_as_they_are_written() {
    for percent in 1..100 {
        let share = f64::from(percent) / 100.0;
        for roll in ["d100 <= X", "d100 < X + 1", "count(d100 <= X)", "not d100 > X", "1 - (d100 >= X + 1)"] {
            let roll = roll.replace('X', &format!("100 * {percent}%"));
            assert!((crate::mean(&roll) - share).abs() < 1e-12, "{roll}");
        }
    }
    let spent = format!("(1{})", " - 0.1".repeat(10));
    for truth in
        ["X <= 0", "X == 0", "not X", "not X > 0", "if X then 0 else 1", "0.1 + 0.2 == 0.3", "1e-6 > 0"]
    {
        assert_eq!(crate::mean(&truth.replace('X', &spent)), 1.0, "{truth}");
    }
}
