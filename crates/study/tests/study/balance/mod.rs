//! The balance studies, in small games whose answers are known.

mod checks;
mod coverage;
mod diff;
mod fun;
mod honesty;
mod precision;
mod refusals;
mod tournament;
mod tune;
mod worth;

use quintain_lang::Diagnostic;
use quintain_results::{Estimate, Results, Table};
use quintain_study::{Options, Study, Verdict};

use crate::support::{bundle, set, sound};

/// One roll settles the fight, and each side's chance is its share of the power.
const SCALES: &str = "
stat might = 0
stat grit = 10
stat charm = 0
track up = 1
down when up == 0
vitality = up
rule power(who) = 3 * who.might + who.grit
on turn { if d(power(me) + power(enemy)) <= power(me) { enemy.up = 0 } else { me.up = 0 } }";

/// One roll settles the fight, by a table of chances against each opponent.
const ODDS: &str = "
stat place = 1
stat odds = [50]
track up = 1
down when up == 0
on turn { if d100 <= odds[enemy.place] { enemy.up = 0 } else { me.up = 0 } }";

/// Each round one side loses a life: side b with chance 3/5.
const RACE: &str = "
stat serves = 0
track lives = 3
down when lives == 0
vitality = lives / 3
on turn { if serves > 0 { if d5 <= 3 { enemy.lives -= 1 } else { me.lives -= 1 } } }";

/// Ann wins `ann.grit / (ann.grit + bo.grit)` of these.
const WEIGHING: &str = r#"
fights = 4000
rules.game = "scales.rules"
characters = { ann = {}, bo = {} }
fight = { a = "ann", b = "bo" }
"#;

/// A duel with several rounds to it, for the exact solver to answer.
const DUEL: &str = r#"
fights = 1000
rules = { combat = "d20", health = "hit-points" }
characters.knight = { hit_points = 8, weapon = "1d6", skill = 5, ac = 14 }
characters.thug = { hit_points = 8, weapon = "1d6", skill = 4, ac = 12 }
fight = { a = "knight", b = "thug", drama = true }
"#;

fn try_load(scenario: &str, options: &Options) -> Result<Study, Diagnostic> {
    let rules = [
        ("scales.rules", SCALES),
        ("odds.rules", ODDS),
        ("race.rules", RACE),
        ("purse.rules", honesty::PURSE),
    ];
    let sheet = [("field.csv", "name,grit\nlow,1\nmiddle,3\nhigh,9\n")];
    let files: Vec<_> = rules.into_iter().chain(sheet).map(|(name, text)| (name, text.as_bytes())).collect();
    Study::from_bundle(&bundle(scenario.as_bytes(), &files), options)
}

#[track_caller]
fn judged(scenario: &str, options: &Options) -> (Results, Verdict) {
    sound(try_load(scenario, options)).run(&|_| true).expect("the study runs")
}

#[track_caller]
fn sampled(scenario: &str, changes: &[&str]) -> Results {
    judged(scenario, &set(changes)).0
}

#[track_caller]
fn solved(scenario: &str, changes: &[&str]) -> Results {
    judged(scenario, &Options { exact: true, ..set(changes) }).0
}

#[track_caller]
fn estimates(table: &Table, column: &str) -> Vec<Estimate> {
    (0..table.rows()).map(table.estimates(column)).collect::<Option<_>>().expect("no row is null")
}

/// An exact figure must match; a sampled one must lie within twice its margin.
#[track_caller]
fn assert_column(table: &Table, column: &str, expected: &[f64]) {
    let found = estimates(table, column);
    let is_near = |(found, expected): (&Estimate, &f64)| {
        found.stretched(2.0).covers(*expected) || (found.value - expected).abs() < 1e-6
    };
    let all_near = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(all_near, "{column}: {found:?}, not {expected:?}");
}

fn messages(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect()
}
