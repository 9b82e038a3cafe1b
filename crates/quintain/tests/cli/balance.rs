//! The balance studies from the command line: their reports, exit codes, and every way of running them.

use crate::sandbox::{DUEL, Sandbox};

const TUNE: &str =
    "[tune]\nvary = \"thug.hit_points\"\nrange = \"5..40\"\nmetric = \"win_a\"\ntarget = 0.5\n";
const WORTH: &str = "[worth]\nraise = [\"skill\"]\n";
const SWEEP: &str = "[sweep]\n\"thug.skill\" = [2, 9]\n";
const EXPECT: &str = "[[expect]]\nthat = \"win_a < 0.7\"\n";

fn tournament() -> String {
    DUEL.replace("[fight]\na = \"knight\"\nb = \"thug\"", "[tournament]\nentrants = [\"knight\", \"thug\"]")
}

fn studies() -> [String; 3] {
    [tournament(), format!("{DUEL}{TUNE}"), format!("{DUEL}{WORTH}")]
}

#[test]
fn threads_shards_and_a_top_up_change_no_table() {
    for study in studies() {
        let sandbox = Sandbox::with("s.toml", &format!("{study}{SWEEP}"));
        let run =
            |options: &str| sandbox.ok(&format!("run s.toml --no-report --format json {options}")).stdout;
        let whole = run("--out whole --threads 1");
        assert_eq!(run("--out threads --threads 3"), whole);
        run("--out topped --fights 500");
        assert_eq!(run("--out topped"), whole);
        for shard in 1..=2 {
            run(&format!("--out part{shard} --shard {shard}/2"));
        }
        assert_eq!(sandbox.ok("merge part1 part2 --no-report --format json --out merged").stdout, whole);
        for folder in ["threads", "topped", "merged"] {
            assert!(sandbox.files(folder) == sandbox.files("whole"), "{folder}: {study}");
        }
    }
}

#[test]
fn each_study_has_its_figure_and_sentence_when_drawn_again_from_its_tables() {
    let told = [
        ("matchups", "The highest rated is knight"),
        ("search", "nearest to 50%"),
        ("worth", "and is worth"),
    ];
    for (study, (figure, sentence)) in studies().into_iter().zip(told) {
        let sandbox = Sandbox::with("s.toml", &format!("{study}[report]\ndpi = 72\n"));
        sandbox.ok("run s.toml --no-report --out out").prints(sentence);
        sandbox.ok("report out");
        let report = sandbox.read("out/report.md");
        assert!(report.contains(sentence) && report.contains(&format!("{figure}.png")), "{report}");
    }
}

#[test]
fn a_failed_expectation_exits_with_1_and_keeps_the_tables_also_after_a_merge() {
    let sandbox = Sandbox::with("s.toml", &format!("{DUEL}{SWEEP}{EXPECT}"));
    let ran =
        sandbox.run("run s.toml --no-report --format json --out out").exits(1).complains("thug.skill = 2:");
    assert!(ran.json().len() == 2 && sandbox.files("out").contains_key("checks.parquet"));
    sandbox.run("run s.toml --no-report --out out").exits(1);
    sandbox.ok("run s.toml --no-report --set thug.skill=9").prints("Expectation met");
    for shard in 1..=2 {
        sandbox.ok(&format!("run s.toml --shard {shard}/2 --out part{shard}"));
    }
    sandbox.run("merge part1 part2 --no-report --out merged").exits(1).complains("thug.skill = 2:");
}

#[test]
fn diff_lists_what_an_edit_moved_and_leaves_both_runs_alone() {
    let sandbox = Sandbox::with("s.toml", &format!("{DUEL}[report]\ndpi = 72\n"));
    for options in ["--out old", "--out again --seed 2", "--out new --set thug.hit_points=20"] {
        sandbox.ok(&format!("run s.toml --no-report {options}"));
    }
    sandbox.ok("diff old again").prints("Nothing moved");
    assert_eq!(sandbox.ok("diff old new --format json").json()[0]["figure"], "win_a");
    sandbox.ok("diff old new --out moved").prints("moved by more than noise").prints("moved.png");
    sandbox.run("diff old new --out old").exits(2).complains("would be lost");
    sandbox.run("diff old missing").exits(2).complains("missing");
}
