//! `--shard` and `merge`.

use crate::sandbox::{DUEL, Sandbox, sweep};

fn shard(sandbox: &Sandbox, shard: &str, out: &str, options: &str) {
    sandbox.ok(&format!("run s.toml --shard {shard} --out {out} {options}"));
}

#[test]
fn merged_shards_are_the_whole_run_whether_cells_or_fights_are_shared_out() {
    let roll = "[roll]\nexpression = \"2d6 + n\"\n[sweep]\nn = [1, 2]\n";
    let timeline = "[rules]\ngrowth = \"xp-tax\"\n[characters.hero]\nincome = 100\n\
                    [timeline]\nwho = \"hero\"\nsteps = 5\nrecord = [\"power\"]\n";
    let precise = DUEL.replace("fights = 2000", "precision = 0.02");
    let few = DUEL.replace("2000", "2");
    for scenario in [sweep().as_str(), DUEL, roll, timeline, &precise, &few] {
        let sandbox = Sandbox::with("s.toml", scenario);
        let whole = sandbox.ok("run s.toml --no-report --format json --out whole");
        for index in 1..=3 {
            sandbox.ok(&format!("run s.toml --shard {index}/3"));
        }
        std::fs::remove_file(sandbox.path("s.toml")).unwrap();
        let folders = [3, 1, 2].map(|index| format!("reports/s/shard-{index}-of-3")).join(" ");
        let merged = sandbox.ok(&format!("merge {folders} --no-report --format json --out merged"));
        assert_eq!(merged.stdout, whole.stdout);
        assert!(sandbox.files("merged") == sandbox.files("whole"), "{scenario}");
    }
}

#[test]
fn a_shard_plays_only_its_share_and_the_merge_plays_nothing() {
    for (scenario, played) in [(sweep(), "Played 4,000 fights."), (DUEL.into(), "Played 1,000 fights.")] {
        let sandbox = Sandbox::with("s.toml", &scenario);
        shard(&sandbox, "1/2", "one", "");
        sandbox.ok("run s.toml --shard 2/2 --out two").prints(played);
        sandbox.run("report two").exits(2).complains("only shard 2/2");
        sandbox.ok("merge one two --out all --no-report").prints("Everything had been played");
    }
}

#[test]
fn missing_repeated_mismatched_and_damaged_shards_are_refused() {
    let sandbox = Sandbox::with("s.toml", &sweep());
    shard(&sandbox, "1/2", "one", "");
    let refused = |folders: &str, cause: &str| {
        sandbox.run(&format!("merge {folders} --out all")).exits(2).complains(cause);
        assert!(sandbox.files("all").is_empty());
    };
    refused("one", "shard 2/2 is missing");
    refused("one one", "shard 1/2 is repeated");
    refused("one .", "holds no finished shard");
    let strays = [("2/3", ""), ("2/2", "--seed 4"), ("2/2", "--fights 2001"), ("2/2", "--set thug.ac=9")];
    for (number, (which, options)) in strays.into_iter().enumerate() {
        shard(&sandbox, which, &format!("stray{number}"), options);
        refused(&format!("one stray{number}"), "not shards of one run");
    }

    shard(&sandbox, "2/2", "two", "");
    let (name, text) = ("two/shard-2-of-2.shard", sandbox.read("two/shard-2-of-2.shard"));
    sandbox.write(name, &text[..text.trim_end().rfind('\n').unwrap() + 1]);
    refused("one two", "cut short");
    let older = r#"{"version":"0.0.1"}"#;
    sandbox.write(name, format!("{:08x} {older}\n", crc32fast::hash(older.as_bytes())));
    refused("one two", "Quintain 0.0.1");
}
