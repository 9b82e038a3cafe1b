//! Constructs of the language, played in whole fights and compared with answers worked out by hand.

use std::path::Path;

use quintain_study::{Options, Study};

use crate::play::{Summary, fights, finish};

/// `hero` against `foe` under these rules, with `more` after the start of `[fight]`.
fn study(rules: &str, characters: &str, more: &str, options: &Options) -> Study {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.rules"), rules).unwrap();
    let text = format!(
        "rules.game = 'game.rules'\n[characters]\n{characters}\n[fight]\na = 'hero'\nb = 'foe'\n{more}"
    );
    Study::from_text("test", &text, Path::new(folder.path()), options)
        .unwrap_or_else(|fault| panic!("{fault}"))
}

/// Each column has its value, both solved and sampled.
#[track_caller]
fn gives(rules: &str, characters: &str, more: &str, expected: &[(&str, f64)]) {
    for options in [Options { exact: true, ..Options::default() }, fights(20_000)] {
        let mut results = finish(Ok::<_, String>(study(rules, characters, more, &options)));
        let summary = Summary(results.tables.remove("summary").unwrap());
        expected.iter().for_each(|&(column, value)| summary.shows(column, &[value]));
    }
}

#[test]
fn a_total_can_take_in_the_fallen_and_warns_if_it_does_not() {
    let rules = "track hp = 1\nmeasure blows\ndown when hp <= 0\n\
                 on round { for x in side_a { x.blows += 1 }; first(side_a).hp = 0 }";
    let (two, metric) = ("hero = { count = 2 }\nfoe = {}", "[metrics]\nx = 'sum(x.blows for x in side_a)'");
    let warnings = study(rules, two, metric, &fights(64)).warnings().to_vec();
    assert!(warnings.iter().any(|warning| warning.to_string().contains("side_a even if down")));
    gives(rules, two, &metric.replace("side_a", "side_a even if down"), &[("x", 3.0)]);
}

#[test]
fn a_fighter_revived_early_in_its_turn_misses_the_rest_of_it() {
    let rules = "track hp = 1\ntrack acted = 0\ndown when hp <= 0\non round { first(side_a).hp = 0 }\n\
                 on early turn even if down { hp = 1 }\non turn { acted += 1 }\non late turn { acted += 10 }";
    let more = "max_rounds = 1\n[metrics]\nx = 'sum(x.acted for x in side_a)'";
    gives(rules, "hero = { count = 2 }\nfoe = {}", more, &[("x", 11.0)]);
}
