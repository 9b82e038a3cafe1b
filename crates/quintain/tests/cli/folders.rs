//! A result folder that also holds the user's files, or has lost some of ours.

use std::fs;

use crate::sandbox::{DUEL, Sandbox, sweep};

const ROLL: &str = "[roll]\nexpression = \"2d6 + bonus\"\n[sweep]\nbonus = [0, 3]\n";

#[test]
fn the_users_files_are_kept_beside_ours_by_every_command_that_writes() {
    let commands = [
        ("run s.toml --out .", &["report.md", "sheet.png", "summary.parquet"][..]),
        ("run all --out .", &["index.md", "index.html"]),
        ("diff old old --out .", &["report.html", "summary.parquet"]),
        ("merge part --out .", &["report.md", "distribution.parquet"]),
        ("run s.toml --shard 1/2 --out .", &["summary.parquet", "shard-1-of-2.shard"]),
    ];
    for (command, names) in commands {
        let sandbox = Sandbox::with("s.toml", ROLL);
        sandbox.write("all/s.toml", ROLL);
        sandbox.ok("run s.toml --out old --no-report");
        sandbox.ok("run s.toml --out part --shard 1/1");
        names.iter().for_each(|name| sandbox.write(name, "mine"));
        let ran = sandbox.ok(command);
        for name in names {
            let kept = name.replace('.', ".yours.");
            assert!(ran.stderr.contains(&kept), "{command}: {}", ran.stderr);
            assert_eq!(sandbox.read(&kept), "mine");
            assert_ne!(sandbox.files(".")[*name], b"mine");
        }
        assert_eq!(sandbox.ok(command).stderr, "", "{command}");
    }
}

#[test]
fn every_edited_version_is_kept() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    sandbox.ok("run s.toml --out out");
    for (command, kept) in [("run s.toml --out out", "report.yours.md"), ("report out", "report.yours-2.md")]
    {
        let edited = sandbox.read("out/report.md").replacen("# ", "# My ", 1);
        sandbox.write("out/report.md", &edited);
        sandbox.ok(command).complains(kept);
        assert_eq!(sandbox.read(&format!("out/{kept}")), edited);
    }
}

#[test]
fn our_files_are_known_without_the_hidden_folder_and_copies_of_them_are_the_users() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    sandbox.write("duel.toml", DUEL);
    sandbox.ok("run duel.toml --out out");
    let earlier = sandbox.files("out");
    sandbox.write("out/before.parquet", &earlier["summary.parquet"]);
    sandbox.write("out/before.png", &earlier["sheet.png"]);
    fs::remove_dir_all(sandbox.path("out/.quintain")).unwrap();
    assert_eq!(sandbox.ok("run s.toml --out out --no-report").stderr, "");
    let left: Vec<_> = sandbox.files("out").into_keys().collect();
    assert_eq!(left, ["before.parquet", "before.png", "distribution.parquet", "summary.parquet"]);
}

#[test]
fn a_shard_leaves_a_finished_result_as_it_is() {
    let sandbox = Sandbox::with("s.toml", &sweep());
    sandbox.ok("run s.toml --out out");
    let finished = sandbox.files("out");
    for (shard, rows) in [("1/2", 3), ("2/2", 2)] {
        let ran = sandbox.ok(&format!("run s.toml --out out --seed 2 --shard {shard} --format json"));
        assert_eq!(ran.complains("holds a finished result").json().len(), rows);
    }
    let mut now = sandbox.files("out");
    now.retain(|name, _| !name.ends_with(".shard"));
    assert!(now == finished);
    sandbox.ok("merge out --out merged --no-report");
    sandbox.ok("run s.toml --out out --no-report").prints("Everything had been played");
}

#[test]
fn report_names_a_missing_table_and_passes_over_the_users_own() {
    let sandbox = Sandbox::with("s.toml", &sweep());
    sandbox.ok("run s.toml --out out");
    let mut altered = sandbox.files("out")["summary.parquet"].clone();
    altered[10] ^= 1;
    sandbox.write("out/filtered.parquet", &altered);
    sandbox.write("out/rounds.parquet", &altered);
    assert_eq!(sandbox.ok("report out").stderr, "");

    fs::remove_file(sandbox.path("out/characters.parquet")).unwrap();
    let before = sandbox.files("out");
    sandbox.run("report out").exits(2).complains("characters.parquet is missing");
    assert!(sandbox.files("out") == before);
}

#[test]
fn shards_of_checkouts_with_other_line_ends_merge() {
    let scenario = DUEL.replace("[rules]", "[rules]\nhouse = \"house.rules\"");
    let sandbox = Sandbox::new();
    for (index, line_end) in [(1, "\n"), (2, "\r\n")] {
        sandbox.write("s.toml", scenario.replace('\n', line_end));
        sandbox.write("house.rules", "on round_end {\n me.hp -= 1\n}\n".replace('\n', line_end));
        sandbox.ok(&format!("run s.toml --shard {index}/2 --out parts"));
    }
    sandbox.ok("merge parts --out all --no-report");
}

#[test]
fn files_that_were_copied_in_from_another_result_are_not_stale() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    sandbox.write("duel.toml", DUEL);
    sandbox.ok("run duel.toml --out other");
    let copies = ["sheet.png", "characters.parquet"];
    copies.iter().for_each(|name| sandbox.write(name, &sandbox.files("other")[*name]));
    for _ in 0..2 {
        sandbox.ok("run s.toml --out . --no-report");
        assert!(copies.iter().all(|name| sandbox.path(name).exists()));
    }
}
