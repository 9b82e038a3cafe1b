//! The four curves of growth against their closed forms, and retraining.

use crate::play::{Scenario, assert_close};

fn follows(module: &str, hero: &str, curve: impl Fn(f64) -> f64) {
    let expected: Vec<f64> = (0..=50).map(|step| curve(f64::from(step))).collect();
    assert_close(&Scenario::timeline(module, hero, 50, "power").xs(), &expected, 1e-4);
}

#[test]
fn each_curve_follows_its_closed_form() {
    follows("linear-growth", "start = 7", |n| 7.0 + 100.0 * n);
    follows("exponential-growth", "", |n| (1.05_f64.powf(n) - 1.0) / 0.0005);
    follows("logarithmic-growth", "", |n| (1.0 + 0.05 * n).ln() / 0.0005);
    follows("logarithmic-growth", "steepness = 0", |n| 100.0 * n);
    follows("xp-tax", "", |n| (1.0 - 0.95_f64.powf(n)) / 0.0005);
}

#[test]
fn power_beyond_the_cap_is_kept_but_earns_nothing() {
    follows("xp-tax", "start = 3000", |_| 3000.0);
}

#[test]
fn income_may_be_a_formula() {
    follows("xp-tax", "upkeep = 0, income = '2 * step'", |n| n * (n + 1.0));
}

#[test]
fn income_in_dice_is_rolled_afresh_at_each_step() {
    let summary = Scenario::timeline("linear-growth", "income = '1d6'", 4, "power").sampled();
    summary.shows("x_mean", &[0.0, 3.5, 7.0, 10.5, 14.0]);
    assert_close(&summary.column("x_sd")[4..], &[(4.0 * 35.0 / 12.0_f64).sqrt()], 0.05);
}

#[test]
fn a_capped_character_drops_the_oldest_skill_to_afford_the_next() {
    let power = |retrains| {
        let hero = format!("prices = [100, 100, 150], upkeeps = [0.5, 0.5, 0.5], retrains = {retrains}");
        Scenario::timeline("retraining", &hero, 7, "power").xs()
    };
    assert_eq!(power(false), [0.0, 100.0, 100.0, 200.0, 200.0, 200.0, 200.0, 200.0]);
    assert_eq!(power(true), [0.0, 100.0, 100.0, 200.0, 100.0, 100.0, 250.0, 250.0]);
}
