//! Every sampled column holds what the solver finds, even of what is rare, and luck seldom refutes a true check.

use quintain_results::{Results, Role, Table};
use quintain_study::Options;

use super::{judged, sampled, solved};
use crate::support::set;

/// A purse that grows by a die each round, with a rare prize and a rarer curse.
pub(super) const PURSE: &str = "
stat luck = 1000
stat price = 7
track coins = 0
track prize = 0
track cursed = false
track life = 3
measure finds
down when life <= 0
vitality = life / 3
rule earn(who) {
    who.coins += d4
    if d(who.luck) == 1 {
        who.prize += 500
        who.finds += 40
    }
    if d(4 * who.luck) == 1 { who.cursed = true }
}
on step { earn(me) }
on turn {
    if price == 7 { earn(me) }
    enemy.life -= d3
}";

const TIMELINE: &str = r#"
fights = 400
rules.game = "purse.rules"
characters.hero = {}
timeline = { who = "hero", steps = 3, record = ["coins", "prize", "cursed"] }
"#;

const FIGHT: &str = r#"
fights = 400
rules.game = "purse.rules"
characters = { hero = {}, foe = { price = 8 } }
fight = { a = "hero", b = "foe", record = ["hero.prize"] }
metrics = { takings = "coins", jackpot = "prize", is_cursed = "cursed", tag = "b.price" }
"#;

const SEEDS: usize = 200;

/// The share of seeds in which each figure's interval holds the exact value, by table, column and row.
fn coverage(exact: &Results, found: &Results) -> Vec<(String, f64)> {
    let mut shares = Vec::new();
    for (name, truth) in &exact.tables {
        let (table, keys) = (&found.tables[name], Vec::from_iter(truth.keys()));
        for (key, rows) in table.groups(&keys).into_iter().filter(|(_, rows)| rows.len() == SEEDS) {
            let own = truth.groups(&keys).into_iter().find(|(own, _)| *own == key).expect("it can happen").1;
            for spec in truth.specs().filter(|spec| spec.role == Role::Figure) {
                assert!(spec.interval.is_some(), "{name}.{} has no interval", spec.name);
                let Some(value) = truth.number(&spec.name, own[0]) else { continue };
                let found: Vec<_> = rows.iter().copied().filter_map(table.estimates(&spec.name)).collect();
                let held =
                    found.iter().filter(|found| found.low - 1e-9 <= value && value <= found.high + 1e-9);
                shares.push((
                    format!("{name}.{} at {key:?}", spec.name),
                    held.count() as f64 / found.len() as f64,
                ));
            }
        }
    }
    shares
}

#[test]
fn every_sampled_column_of_a_fight_and_a_timeline_has_an_interval_that_holds() {
    let series = FIGHT.replace("b = \"foe\", record = [\"hero.prize\"]", "b = \"foe\", encounters = 2");
    for scenario in [TIMELINE, FIGHT, &series] {
        // A prize comes about once in a sample, and then about ten times.
        for luck in ["hero.luck=1000", "hero.luck=100"] {
            let found = sampled(scenario, &[luck, &format!("sweep.seed=1..{SEEDS}")]);
            let shares = coverage(&solved(scenario, &[luck]), &found);
            // 95%, less three and a half standard errors.
            let poor: Vec<_> = shares.iter().filter(|(_, share)| *share < 0.895).collect();
            assert!(shares.len() > 80 && poor.is_empty(), "{luck}, of {}: {poor:?}", shares.len());
        }
    }
}

#[test]
fn what_luck_has_no_part_in_stays_exact() {
    let is_exact =
        |table: &Table, column, row| table.estimates(column)(row).is_some_and(|found| found.is_exact());
    assert!(is_exact(&sampled(FIGHT, &[]).tables["summary"], "tag", 0));
    assert!(is_exact(&sampled(TIMELINE, &[]).tables["summary"], "coins_mean", 0));
}

/// In how many of 100 runs a check fails. Each run has seeds of its own, and a cell for each.
fn refutals(scenario: &str, cells: u64, check: &str) -> usize {
    let fails = |run: &u64| {
        let seeds = format!("sweep.seed={}..{}", run * cells + 1, (run + 1) * cells);
        !judged(&format!("{scenario}[[expect]]\n{check}"), &set(&[&seeds])).1.failures.is_empty()
    };
    (0..100).filter(fails).count()
}

fn truth(scenario: &str, column: &str) -> f64 {
    let summary = &judged(scenario, &Options { exact: true, ..set(&[]) }).0.tables["summary"];
    summary.number(column, summary.rows() - 1).expect("it is defined")
}

#[test]
fn luck_seldom_refutes_a_true_check_of_a_deviation_or_of_something_rare() {
    for (scenario, column, rows) in [(TIMELINE, "coins_sd", "where = 'step == 3'"), (FIGHT, "jackpot", "")] {
        let check = format!("that = '{column} == {}'\n{rows}", truth(scenario, column));
        let count = refutals(scenario, 2, &check);
        assert!(count <= 8, "{column}: {count}");
    }
}

#[test]
fn luck_seldom_refutes_a_true_check_of_a_rare_share_in_many_cells() {
    let scenario = super::WEIGHING.replace("4000", "100").replace("bo = {}", "bo = { grit = 9990 }");
    let count = refutals(&scenario, 40, "that = 'win_a == 0.001'");
    assert!(count <= 5, "{count}");
}

#[test]
fn a_false_check_is_still_refuted_when_every_fight_was_alike() {
    let scenario = format!("{FIGHT}[[expect]]\nthat = 'jackpot > 50'");
    assert_eq!(judged(&scenario, &set(&["hero.luck=100000"])).1.failures.len(), 1);
}
