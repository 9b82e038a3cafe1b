//! A series in which each encounter is one toss, so that every figure of it is a product of chances.

use quintain_results::{Results, Table};
use quintain_study::{Options, Study};

use crate::support::{bundle, set, sound, texts};

/// A foe fells the hero with the chance `danger`, or else falls. The page is felled by the first foe of any danger.
const GAUNTLET: &str = "
stat danger = 0
stat leads = 0
track up = 1
track torches = 5
down when up == 0
vitality = up
on round {
    let foe = first(side_b)
    let lost = d100 <= foe.danger
    for x in side_a {
        x.torches -= 1
        if lost or x.leads == 0 and foe.danger > 0 { x.up = 0 }
    }
    if not lost { for x in side_b { x.up = 0 } }
}";

const DELVE: &str = r#"
fights = 4000
rules.game = "gauntlet.rules"
characters = { hero = { leads = 1 }, page = {}, rat = {}, orc = { danger = 20 }, troll = { danger = 50 } }
metrics = { light = "hero.torches", spent = "10 / (4 - hero.torches)" }
[fight]
a = ["hero", "page"]
waves = [{ who = "rat", count = 2 }, "orc", "troll"]
record = ["hero.torches"]
"#;

fn played(changes: &[&str], exact: bool) -> Results {
    let files = [("gauntlet.rules", GAUNTLET.as_bytes())];
    let study = Study::from_bundle(&bundle(DELVE.as_bytes(), &files), &Options { exact, ..set(changes) });
    sound(study).run(&|_| true).expect("the study runs").0
}

#[track_caller]
fn assert_holds(table: &Table, column: &str, expected: &[f64]) {
    let found: Vec<_> = (0..table.rows()).filter_map(table.estimates(column)).collect();
    let is_near = |(found, expected): (&quintain_results::Estimate, &f64)| {
        (found.value - expected).abs() <= 3.0 * found.half_width() + 1e-9
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{column}: {found:?}");
}

#[test]
fn each_encounter_has_the_chances_that_multiply_out() {
    for exact in [true, false] {
        let table = &played(&[], exact).tables["encounters"];
        assert_eq!(texts(table, "against"), ["rat × 2", "orc", "troll"]);
        assert_holds(table, "reached", &[1.0, 1.0, 0.8]);
        assert_holds(table, "won", &[1.0, 0.8, 0.5]);
        assert_holds(table, "fell", &[0.0, 0.2, 0.4]);
        assert_holds(table, "rounds_mean", &[1.0; 3]);
        assert_holds(table, "left_a", &[1.0, 0.5, 0.5]);
        assert_holds(table, "down_a", &[0.0, 1.2, 1.5]);
        assert_holds(table, "hero.down", &[0.0, 0.2, 0.5]);
        assert_holds(table, "light", &[4.0, 3.0, 2.0]);
        assert_holds(table, "hero.torches_p50", &[4.0, 3.0, 2.0]);
        // After the first encounter it would divide by 0.
        assert_holds(table, "spent", &[]);
    }
}

#[test]
fn a_foe_survives_only_the_fights_in_which_it_is_met() {
    for exact in [true, false] {
        let table = &played(&[], exact).tables["characters"];
        assert_holds(table, "met", &[1.0, 1.0, 1.0, 1.0, 0.8]);
        assert_holds(table, "survival", &[0.4, 0.0, 0.0, 0.2, 0.5]);
        for never in ["orc.danger=100", "fight.encounters=2"] {
            let table = &played(&[never], exact).tables["characters"];
            assert_eq!([table.number("met", 4), table.number("survival", 4)], [Some(0.0), None], "{never}");
        }
    }
}

#[test]
fn a_long_series_has_a_row_for_every_encounter() {
    let changes = ["fight.waves=['orc']", "orc.danger=1", "fight.encounters=300", "metrics.spent=1"];
    let reached: Vec<f64> = (0..300).map(|earlier| 0.99_f64.powi(earlier)).collect();
    for exact in [true, false] {
        let table = &played(&changes, exact).tables["encounters"];
        assert_holds(table, "reached", &reached);
        assert_holds(table, "won", &[0.99; 300]);
        assert_holds(table, "rounds_mean", &[1.0; 50]);
    }
}

#[test]
fn a_column_gives_way_to_a_name_of_the_users() {
    let table = &played(&["metrics.won='hero.up'"], true).tables["encounters"];
    assert_holds(table, "encounter.won", &[1.0, 0.8, 0.5]);
    assert!(table.spec("won").is_some());
}
