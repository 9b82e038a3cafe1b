//! Whole scenarios against the results of an independent implementation of the same rules.
//!
//! Each row of `reference/NAME.json` picks one row of the summary, and gives `[value, tolerance]`.
//! `reference/remake.py` works them out again.

use std::path::Path;

use serde_json::Value;

use crate::play::{Scenario, fights};

fn agrees(name: &str) {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/reference").join(name);
    let read = |extension| std::fs::read_to_string(stem.with_extension(extension)).unwrap();
    let summary = Scenario::of(&read("toml")).run(&fights(30_000));
    let cases: Vec<Value> = serde_json::from_str(&read("json")).unwrap();
    for case in cases {
        let picked = |&row: &usize| {
            case["where"].as_object().unwrap().iter().all(|(axis, wanted)| {
                let found = summary.0.value(axis, row);
                found.number() == wanted.as_f64() && found.text() == wanted.as_str()
            })
        };
        let row = (0..summary.0.rows()).find(picked).unwrap_or_else(|| panic!("no row for {case}"));
        for (column, expected) in case["expect"].as_object().unwrap() {
            let [value, tolerance] = [0, 1].map(|part| expected[part].as_f64().unwrap());
            let found = summary.0.number(column, row).unwrap();
            let allowed = tolerance + summary.noise(column, row);
            assert!((found - value).abs() <= allowed, "{column} is {found} in {case}");
        }
    }
}

#[test]
fn damage_against_soak_agrees() {
    agrees("soak");
}

#[test]
fn a_duel_under_all_of_eras_rules_agrees() {
    agrees("duel");
}

#[test]
fn the_four_health_modules_agree() {
    agrees("health");
}

#[test]
fn builds_with_and_without_fatigue_agree() {
    agrees("builds");
}

#[test]
fn a_d20_duel_agrees_at_each_level() {
    agrees("d20");
}

#[test]
fn a_stalemate_times_out_as_often() {
    agrees("stalemate");
}

#[test]
fn a_ranger_against_hounds_agrees() {
    agrees("party");
}

#[test]
fn ten_minutes_on_the_move_agree() {
    agrees("muscle");
}

#[test]
fn the_xp_tax_agrees() {
    agrees("xp-tax");
}
