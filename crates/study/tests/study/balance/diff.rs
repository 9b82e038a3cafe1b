//! What moved between two runs.

use quintain_results::{Results, Table};
use quintain_study::compare;

use super::{DUEL, WEIGHING, assert_column, messages, sampled, solved};
use crate::support::{sound, texts};

fn moved(old: &Results, new: &Results) -> Table {
    let all = &sound(compare(old, new)).results.tables["summary"];
    all.filter(|row| all.value("moved", row) == true.into())
}

#[test]
fn only_the_cell_that_was_edited_has_moved_and_by_its_known_amount() {
    let scenario = |grit: u32| {
        format!("{WEIGHING}sweep.foe = {{ usual = {{ bo.grit = 10 }}, edited = {{ bo.grit = {grit} }} }}")
    };
    let moved = moved(&sampled(&scenario(10), &[]), &sampled(&scenario(30), &["seed=2"]));
    assert!(texts(&moved, "foe").iter().all(|foe| foe == "edited"));
    assert_column(&moved.filter(|row| moved.value("figure", row) == "win_a".into()), "difference", &[-0.25]);
}

#[test]
fn another_seed_seldom_moves_anything_even_in_a_lopsided_fight() {
    for fight in ["thug.hit_points=8", "thug.hit_points=40"] {
        let whole = sampled(DUEL, &[fight, "sweep.seed=1..80"]);
        let run = |seed: u32| {
            let pick = |(name, table): (&String, &Table)| {
                let mut own = table.filter(|row| table.value("seed", row) == seed.into());
                own.columns.remove(0);
                (name.clone(), own)
            };
            Results { about: whole.about.clone(), tables: whole.tables.iter().map(pick).collect() }
        };
        let alarms = (1..=40).filter(|&seed| moved(&run(seed), &run(seed + 40)).rows() > 0).count();
        assert!(alarms <= 4, "{fight}: {alarms} false alarms in 40");
    }
}

#[test]
fn a_tuning_moves_with_an_edit_but_not_with_the_seed() {
    let run = |change| {
        sampled(
            &super::tune::tuning(),
            &["fights=500", "metrics.foe=bo.grit", "tune.range=5..5000", "ann.grit=500", change],
        )
    };
    let [first, second, edited] = ["seed=1", "seed=2", "ann.grit=1000"].map(run);
    assert_ne!(first.tables["summary"].value("bo.grit", 0), second.tables["summary"].value("bo.grit", 0));
    assert_eq!(moved(&first, &second).rows(), 0);
    assert_eq!(texts(&moved(&first, &edited), "figure"), ["bo.grit"]);
}

#[test]
fn between_exact_runs_the_smallest_change_counts() {
    let run = |grit| solved(WEIGHING, &["ann.grit=500", grit]);
    assert_eq!(moved(&run("bo.grit=500"), &run("bo.grit=500")).rows(), 0);
    assert_eq!(texts(&moved(&run("bo.grit=500"), &run("bo.grit=501")), "figure")[0], "win_a");
}

#[test]
fn cells_that_only_one_run_has_are_named_and_unlike_runs_are_refused() {
    let run = |axis| sampled(WEIGHING, &[axis, "fights=100"]);
    let (old, new) = (run("sweep.bo.grit=[5, 10]"), run("sweep.bo.grit=[10, 20]"));
    let warnings = messages(&sound(compare(&old, &new)).warnings);
    assert!(warnings.contains("bo.grit = 5") && warnings.contains("bo.grit = 20"), "{warnings}");
    let refusal = |new: &Results| compare(&old, new).err().expect("it is refused").to_string();
    assert!(refusal(&run("sweep.bo.grit=[1, 2]")).contains("no cell in common"));
    assert!(refusal(&sampled("roll.expression = 'd6'", &[])).contains("one kind of study"));
}
