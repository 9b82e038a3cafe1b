//! What a change is worth, in a game where a point of might is three of grit.

use super::{DUEL, WEIGHING, assert_column, estimates, sampled, solved};
use crate::support::texts;
use quintain_results::{Results, Table};

fn changes(results: &Results) -> Table {
    let summary = &results.tables["summary"];
    summary.filter(|row| summary.value("change", row) != "as written".into())
}

#[test]
fn gains_and_prices_match_their_closed_forms() {
    let scenario = format!(
        "{WEIGHING}[worth]\nraise = ['might', {{ grit = -4 }}, 'bo.might', 'charm']\nprice = 'grit'\n\
         changes.doubled = {{ grit = 20 }}"
    );
    for results in [solved(&scenario, &[]), sampled(&scenario, &[])] {
        let table = changes(&results);
        assert_eq!(texts(&table, "change"), ["might +1", "grit -4", "bo.might +1", "charm +1", "doubled"]);
        let wins = [13.0 / 23.0, 6.0 / 16.0, 10.0 / 23.0, 0.5, 2.0 / 3.0];
        assert_column(&table, "gain", &wins.map(|win| win - 0.5));
        // Against a stronger Bo, Ann does as she would with between 7 and 8 grit.
        let between = 7.0 + (10.0 / 23.0 - 7.0 / 17.0) / (8.0 / 18.0 - 7.0 / 17.0);
        assert_column(&table, "worth", &[3.0, -4.0, between - 10.0, 0.0, 10.0]);
        assert_eq!(texts(&table, "verdict"), ["helps", "hurts", "hurts", "no effect", "helps"]);
    }
}

#[test]
fn an_empty_table_raises_every_number_and_prices_it_in_hit_points() {
    let table = changes(&solved(&format!("{DUEL}[worth]"), &[]));
    let raised = solved(DUEL, &["sweep.knight.ac=[14, 15]"]);
    let wins = estimates(&raised.tables["summary"], "win_a");
    let armour = table.filter(|row| table.value("change", row) == "ac +1".into());
    assert_column(&armour, "gain", &[wins[1].value - wins[0].value]);
    assert_eq!(texts(&armour, "priced_in"), ["hit_points"]);
}

#[test]
fn pairing_gives_a_narrower_interval_than_two_separate_runs() {
    let table = changes(&sampled(&format!("{DUEL}worth.raise = 'skill'"), &[]));
    let apart = estimates(&table, "win_a")[0].half_width() * 2_f64.sqrt();
    assert!(estimates(&table, "gain")[0].half_width() < apart / 2.0);
}

#[test]
fn a_gain_within_the_noise_is_too_close_to_call() {
    let scenario = format!("{WEIGHING}worth = {{ raise = 'grit', price = 'none' }}");
    let verdict = |set: &[&str]| texts(&changes(&sampled(&scenario, set)), "verdict");
    assert_eq!(verdict(&["ann.grit=2000", "bo.grit=2000", "fights=300"]), ["too close to call"]);
    assert_eq!(verdict(&["worth.raise=charm", "fights=5"]), ["too close to call"]);
}

#[test]
fn a_fighter_who_meets_their_double_is_changed_on_one_side_only() {
    let results = solved(&format!("{WEIGHING}worth.raise = 'ann.might'"), &["fight.b=ann"]);
    assert_column(&changes(&results), "gain", &[13.0 / 23.0 - 0.5]);
}

#[test]
fn the_variation_of_a_sweep_is_shared_among_its_axes_and_their_pair() {
    let axes = ["sweep.ann.grit=[10, 30]", "sweep.bo.grit=[10, 90]"];
    // The win rates are 0.5, 0.1, 0.75 and 0.25, whose three contrasts are 0.9, 0.4 and 0.1.
    for results in [solved(WEIGHING, &axes), sampled(WEIGHING, &axes)] {
        let variation = &results.tables["variation"];
        assert_eq!(
            [texts(variation, "axis"), texts(variation, "with")],
            [["bo.grit", "ann.grit", "ann.grit"], ["", "", "bo.grit"]]
        );
        assert_column(variation, "share", &[81.0 / 98.0, 16.0 / 98.0, 1.0 / 98.0]);
    }
}
