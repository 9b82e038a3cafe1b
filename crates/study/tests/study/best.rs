//! Best play as a scenario asks for it: `"best"`, `[best]`, and the tables that tell of it.

use quintain_results::Results;
use quintain_study::{Options, Progress, Study};

use crate::support::{bundle, run, set, sound, texts};

/// A sure blow fells the foe one time in two. A wild one does so four times in five, and else fells its maker.
const RULES: &str = "
stat wild = false
stat power = 1
stat stance: one of \"low\", \"high\", \"silly\" = \"low\"
stat hit_points = 1
track hp = hit_points
measure swings
down when hp <= 0
initiative = power
on turn {
    me.swings += 1
    let how = stance
    if how == \"silly\" { end turn }
    if wild { if d5 <= 4 { enemy.hp -= 1 } else { hp -= 1 } } else if d2 == 1 { enemy.hp -= 1 }
}";

const DUEL: &str = "
fights = 20_000
rules.game = \"game.rules\"
characters.hero = { wild = \"best\", power = 2 }
characters.foe = {}
fight = { a = \"hero\", b = \"foe\" }
";

fn study(scenario: &str, options: &Options) -> Result<Study, quintain_lang::Diagnostic> {
    Study::from_bundle(&bundle(scenario.as_bytes(), &[("game.rules", RULES.as_bytes())]), options)
}

fn exactly(scenario: &str, changes: &[&str]) -> Results {
    run(&sound(study(scenario, &Options { exact: true, ..set(changes) })))
}

fn wins(results: &Results) -> Vec<f64> {
    let summary = &results.tables["summary"];
    (0..summary.rows()).map(|row| (summary.number("win_a", row).unwrap() * 1e9).round() / 1e9).collect()
}

#[test]
fn a_tactic_is_solved_told_and_weighed() {
    let results = exactly(DUEL, &[]);
    let (summary, tactics, options) =
        (&results.tables["summary"], &results.tables["tactics"], &results.tables["options"]);
    assert_eq!(
        (wins(&results), texts(summary, "best_play"), texts(summary, "method")),
        (vec![0.8], vec!["solved".into()], vec!["exact".into()])
    );
    assert_eq!(texts(tactics, "played_as"), ["best", "in words", "never", "always", "random"]);
    assert_eq!((&*texts(tactics, "in_words")[1], &*texts(tactics, "as_formula")[1]), ("always wild", "true"));
    // Never: 1/2 + 1/4 of itself. At random: 13/20 + 1/8 of itself.
    for (row, wanted) in [(2, 2.0 / 3.0), (3, 0.8), (4, 0.65 / 0.875)] {
        assert!((tactics.number("wins", row).unwrap() - wanted).abs() < 0.012);
        assert!((tactics.number("score_gain", row).unwrap() - (0.8 - wanted)).abs() < 0.015);
    }
    assert_eq!(
        (texts(options, "pick"), texts(options, "never_right")),
        (vec!["false".into(), "true".into()], vec!["true".into(), "false".into()])
    );
}

#[test]
fn words_values_sweeps_and_tournaments_take_it() {
    assert_eq!(wins(&exactly(DUEL, &["hero.wild=false", "hero.stance=best"])), [0.666666667]);
    let swept = DUEL.replace("\"best\"", "\"tactic\"") + "sweep.tactic = [\"best\", \"false\"]";
    let results = exactly(&swept, &[]);
    assert_eq!(
        (wins(&results), texts(&results.tables["summary"], "best_play")),
        (vec![0.8, 0.666666667], vec!["solved".into(), String::new()])
    );
    let tournament =
        DUEL.replace("fight = { a = \"hero\", b = \"foe\" }", "tournament.entrants = [\"hero\", \"foe\"]");
    assert_eq!(wins(&exactly(&tournament, &[])), [0.5, 0.8, 0.2, 0.5]);
}

#[test]
fn a_side_plays_for_the_goal_that_it_is_given() {
    // The foe gets to swing only after a sure blow that misses.
    let scenario = format!("{DUEL}metrics.theirs = \"foe.swings\"\nbest.a.highest = \"theirs\"");
    let results = exactly(&scenario.replace("b = \"foe\"", "b = \"foe\", rounds = 1"), &[]);
    assert_eq!(results.tables["summary"].number("theirs", 0), Some(0.5));
    assert!(
        results.tables["tactics"].number("score_mean", 0).is_none()
            && results.tables["tactics"].number("goal_mean", 0).is_some()
    );
    assert_eq!(wins(&exactly(DUEL, &["best.a.lowest=hp"])), [0.666666667]);
}

#[test]
fn a_learned_tactic_says_so_and_a_run_that_is_broken_off_comes_to_the_same() {
    let study = sound(study(DUEL, &set(&["best.method=learn", "best.practice=50000"])));
    let whole = run(&study);
    assert_eq!(texts(&whole.tables["summary"], "best_play"), ["learned"]);
    assert!((wins(&whole)[0] - 0.8).abs() < 0.01);
    let mut progress = Progress::default();
    for until in [3_000, 11_000, u64::MAX] {
        assert!(!study.is_done(0, &progress));
        study.advance(0, &mut progress, until, &|_| true).unwrap();
        progress = serde_json::from_str(&serde_json::to_string(&progress).unwrap()).unwrap();
    }
    assert_eq!(sound(study.conclude(&[progress])).0.tables, whole.tables);
}

#[test]
fn a_defender_pays_for_the_defence_that_they_get() {
    // Only a parry has the shield, and only a dodge costs two points.
    let scenario = "fights = 20_000
        rules = { combat = \"era\", health = \"hit-points\", fatigue = \"cardio\" }
        characters.foe = { weapon = \"d1\", reach = 1 }
        characters.hero = { weapon = \"d1\", attack_when = false, shield = 100, load = 2, dodges = \"hp > 0 and d2 == 1\" }
        fight = { a = \"hero\", b = \"foe\", rounds = 1 }
        metrics = { hit_while_parrying = \"hp < 20 and spent == 7\", hit = \"hp < 20\" }";
    let summary = &exactly(scenario, &[]).tables["summary"];
    assert_eq!(summary.number("hit_while_parrying", 0), Some(0.0));
    assert!((summary.number("hit", 0).unwrap() - 0.5335 / 2.0).abs() < 1e-9);
}

#[test]
fn mistakes_are_told_with_a_remedy() {
    for (change, wanted) in [
        ("hero.power=best", "best(0..3)"),
        ("best.method=guess", "solve"),
        ("best.practice=0", "practice"),
        ("best.a.most=hp", "highest"),
        ("best.a.highest=hq", "hp"),
    ] {
        let fault = study(DUEL, &set(&[change])).err().map(|fault| fault.to_string()).unwrap_or_default();
        assert!(fault.contains(wanted), "{change}: {fault}");
    }
    let idle = DUEL.replace("\"best\"", "true") + "best.method = \"learn\"";
    assert!(study(&idle, &Options::default()).err().unwrap().to_string().contains("no choice is left"));
}
