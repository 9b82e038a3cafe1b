//! The measures of drama, against a list of every way that a short race can go.

use quintain_results::format::Unit;

use super::{assert_column, sampled, solved};

const RACE: &str = r#"
fights = 20_000
rules.game = "race.rules"
characters = { ann = { serves = 1 }, bo = {} }
fight = { a = "ann", b = "bo", drama = true }
metrics = { whitewash = "max(x.lives for x in everyone) == 3", spare = "lives" }
"#;

/// Each race's chance, and Ann's lead in lives after each of its rounds.
fn races(leads: &[i32], chance: f64) -> Vec<(f64, Vec<i32>)> {
    let lead = leads.last().copied().unwrap_or(0);
    if leads.len() as i32 + lead.abs() == 6 {
        return vec![(chance, leads.into())];
    }
    let next = |(step, odds): (i32, f64)| races(&[leads, &[lead + step]].concat(), chance * odds);
    [(1, 0.6), (-1, 0.4)].into_iter().flat_map(next).collect()
}

#[test]
fn every_measure_of_a_race_to_three_matches_its_enumeration() {
    let races = races(&[], 1.0);
    let mean =
        |of: &dyn Fn(&[i32]) -> f64| races.iter().map(|(chance, leads)| chance * of(leads)).sum::<f64>();
    let margin = |leads: &[i32]| leads[leads.len() - 1];
    let changes = |leads: &[i32]| {
        let mut leaders: Vec<i32> =
            leads.iter().filter(|&&lead| lead != 0).map(|lead| lead.signum()).collect();
        leaders.dedup();
        leaders.len() as f64 - 1.0
    };
    let rounds = mean(&|leads| leads.len() as f64);
    let expected = [
        ("rounds_mean", rounds),
        ("rounds_sd", mean(&|leads| (leads.len() as f64 - rounds).powi(2)).sqrt()),
        ("rounds_p10", 3.0),
        ("rounds_p50", 4.0),
        ("rounds_p90", 5.0),
        ("first_round_fall", 0.0),
        ("first_strike", 0.0),
        ("comeback", mean(&|leads| leads.iter().any(|lead| lead * margin(leads) < 0).into())),
        ("lead_changes", mean(&changes)),
        ("winner_left", mean(&|leads| f64::from(margin(leads).abs()) / 3.0)),
        ("whitewash", 0.6_f64.powi(3) + 0.4_f64.powi(3)),
        ("spare", mean(&|leads| margin(leads).max(0).into())),
    ];
    for results in [solved(RACE, &[]), sampled(RACE, &[])] {
        expected
            .iter()
            .for_each(|&(column, value)| assert_column(&results.tables["summary"], column, &[value]));
        let unit = |column| results.spec(column).map(|spec| spec.unit);
        assert_eq!([unit("whitewash"), unit("spare")], [Some(Unit::Percent), Some(Unit::Number)]);
    }
}

#[test]
fn without_a_vitality_nobody_leads_but_the_other_measures_stand() {
    let summary =
        &sampled(super::tournament::CIRCLE, &["fight.drama=true", "a=rock", "b=paper"]).tables["summary"];
    assert_eq!((summary.number("comeback", 0), summary.number("first_round_fall", 0)), (None, Some(1.0)));
}
