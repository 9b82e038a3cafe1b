//! Result folders that earlier releases wrote. They are never remade: every later release must open them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

/// A sandbox with a stored folder in it as `old`.
fn with_stored(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(stored(folder)).unwrap() {
        let file = file.unwrap();
        sandbox.write(&format!("old/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
    sandbox
}

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

#[test]
fn format_1_opens_whole() {
    let results = quintain::Results::load(with_stored("format-1").path("old")).unwrap();
    let summary = results.summary();
    assert_eq!(summary.text("knight.weapon", 3).unwrap(), "1d12");
    assert_eq!(
        ["thug.ac", "fights", "win_a"].map(|column| summary.number(column, 3).unwrap()),
        [16.0, 1000.0, 0.644]
    );
    let rows = ["summary", "distribution", "characters", "checks", "check_figures", "variation"]
        .map(|name| results.table(name).unwrap().rows());
    assert_eq!(rows, [4, 31, 8, 1, 4, 3]);
    let distribution = results.table("distribution").unwrap();
    let chances: f64 = (0..distribution.rows()).map(|row| distribution.number("p", row).unwrap()).sum();
    assert!((chances - 4.0).abs() < 1e-9);
}

#[test]
fn format_1_is_redrawn_with_its_own_plots_labels_and_claim() {
    let sandbox = with_stored("format-1");
    let tables = sandbox.files("old");
    sandbox.ok("report old");
    let (files, report) = (sandbox.files("old"), sandbox.read("old/report.md"));
    for name in ["wins.png", "survival.png", "length.png", "sheet.png", "report.html"] {
        assert!(files.contains_key(name), "{name}");
    }
    for words in
        ["Knight against thug", "Does a bigger sword help?", "s armour", "The knight is the favourite"]
    {
        assert!(report.contains(words), "no `{words}` in:\n{report}");
    }
    assert!(tables.iter().all(|(name, bytes)| files[name] == *bytes));
}

#[test]
fn format_1_says_which_table_is_missing_and_is_replaced_by_a_new_run() {
    let sandbox = with_stored("format-1");
    fs::remove_file(sandbox.path("old/checks.parquet")).unwrap();
    sandbox.run("report old").exits(2).complains("checks.parquet is missing");
    sandbox.write("s.toml", "[roll]\nexpression = \"d6\"\n");
    assert_eq!(sandbox.ok("run s.toml --out old --no-report").stderr, "");
    assert_eq!(Vec::from_iter(sandbox.files("old").into_keys()), ["distribution.parquet", "summary.parquet"]);
}

/// These were solved exactly, so the same scenario gives the same numbers today.
#[test]
fn every_kind_of_study_in_format_1_is_told_as_a_new_run_of_it_is() {
    for kind in ["roll", "timeline", "tune", "worth", "tournament"] {
        let sandbox = with_stored(&format!("format-1-studies/{kind}"));
        for file in ["coins.rules", &format!("{kind}.toml")] {
            sandbox.write(file, fs::read(stored("format-1-studies").join(file)).unwrap());
        }
        sandbox.ok(&format!("run {kind}.toml --exact --set report.dpi=50 --out new"));
        sandbox.ok("report old");
        let [old, new] = ["old", "new"].map(|folder| {
            let report = sandbox.read(&format!("{folder}/report.md"));
            report[..report.find("Made with").unwrap()].to_owned()
        });
        assert_eq!(old, new);
        assert!(sandbox.ok("diff old new").stdout.contains("Nothing moved"), "{kind}");
    }
}

/// A gauntlet of a rat, an orc and a troll, solved exactly. Each foe fells the party with the chance `danger`.
#[test]
fn format_2_opens_whole_and_is_redrawn() {
    let sandbox = with_stored("format-2");
    let results = quintain::Results::load(sandbox.path("old")).unwrap();
    let names = ["summary", "distribution", "characters", "encounters", "metrics", "rounds", "checks"];
    assert_eq!(names.map(|name| results.table(name).unwrap().rows()), [2, 4, 10, 6, 4, 8, 1]);
    let encounters = results.table("encounters").unwrap();
    assert_eq!(encounters.text("against", 0).unwrap(), "rat × 2");
    assert!((encounters.number("fell", 5).unwrap() - 0.8 * 0.5).abs() < 1e-12);
    sandbox.ok("report old");
    let report = sandbox.read("old/report.md");
    for words in ["The party gets through", "Won, if reached", "| 40.0", "falls.png"] {
        assert!(report.contains(words), "no `{words}` in:\n{report}");
    }
}

#[test]
fn a_comparison_and_a_shard_in_format_1_are_known_for_what_they_are() {
    let findings = quintain::Results::load(stored("format-1-studies/diff")).unwrap().findings().join(" ");
    assert!(findings.contains("“Ann wins” went from 60.9% to 40.2%"), "{findings}");
    let refusal = quintain::Results::load(stored("format-1-studies/shard")).err().unwrap();
    assert!(refusal.to_string().contains("only shard 1/2"));
}
