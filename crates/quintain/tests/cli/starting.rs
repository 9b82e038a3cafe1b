//! `new`, `rules`, `check`, `schema` and `completions`.

use crate::sandbox::{DUEL, Sandbox};

#[test]
fn a_new_scenario_runs_without_a_warning_with_or_without_its_own_rules() {
    let sandbox = Sandbox::new();
    for (arguments, scenario) in [("", "duel.toml"), ("games/v1.2 --rules", "games/v1.2.toml")] {
        sandbox.ok(&format!("new {arguments}")).prints(&format!("quintain run {scenario}"));
        assert_eq!(sandbox.ok(&format!("run {scenario} --fights 500 --no-report")).stderr, "");
    }
    assert!(sandbox.read("games/v1.2.toml").contains("\"v1.2.rules\""));
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::with("era.rules", "mine");
    sandbox.run("new era --rules").exits(2).complains("era.rules exists already");
    sandbox.run("rules era --copy").exits(2).complains("era.rules exists already");
    assert_eq!(sandbox.files("."), [("era.rules".into(), b"mine".into())].into());
}

#[test]
fn rules_lists_every_module_and_shows_the_stats_that_one_inherits() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("rules").stdout;
    assert!(quintain_rulebooks::modules().all(|(name, _)| list.contains(&format!("\n{name} "))));
    sandbox
        .ok("rules pain-threshold")
        .prints("\npain_threshold ")
        .prints("\nhit_points ")
        .prints("(from hit-points)");
    sandbox.run("rules cadrio").exits(2).complains("`cardio`");
}

#[test]
fn a_copied_module_plays_exactly_as_the_built_in() {
    let sandbox = Sandbox::with("s.toml", DUEL);
    sandbox.ok("rules d20 --copy");
    sandbox.ok("check d20.rules");
    let run = |options| sandbox.ok(&format!("run s.toml --no-report --format json {options}")).stdout;
    assert_eq!(run("--set rules.combat=d20.rules"), run(""));
}

#[test]
fn check_reports_every_file_and_writes_nothing() {
    let sandbox = Sandbox::with("good.toml", DUEL);
    sandbox.write("bad.toml", DUEL.replace("skill = 5", "skil = 5"));
    sandbox.write("bad.rules", "stat luck = 1\non turn { let x = me.lcuk }\n");
    let ran = sandbox.run("check .").exits(2).prints("good.toml: ok, 1 cell");
    ran.complains("bad.toml:12").complains("bad.rules:2").complains("2 of 3 files failed");
    assert!(!sandbox.path("reports").exists());
}

#[test]
fn the_schema_is_json_and_completions_know_the_options() {
    let sandbox = Sandbox::new();
    let schema: serde_json::Value = serde_json::from_str(&sandbox.ok("schema").stdout).unwrap();
    assert!(schema["properties"]["sweep"].is_object());
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.ok(&format!("completions {shell}")).prints("no-report");
    }
}
