//! Work is kept through every kind of stop, and reused only where it is still right.

use crate::sandbox::{DUEL, Sandbox, sweep};

const RUN: &str = "run s.toml --no-report";

#[track_caller]
fn assert_as_if_unbroken(sandbox: &Sandbox, options: &str) {
    let _ = std::fs::remove_dir_all(sandbox.path("fresh"));
    sandbox.ok(&format!("{RUN} --out fresh {options}"));
    assert!(sandbox.files("out") == sandbox.files("fresh"), "the tables differ with `{options}`");
}

#[test]
fn raising_fights_adds_only_the_new_ones_and_lowering_gives_a_fresh_runs_tables() {
    let sandbox = Sandbox::with("s.toml", &sweep());
    let steps =
        [(2000, "Played 10,000 fights."), (2300, "Played 1,500 fights, on"), (700, "Played 3,500 fights.")];
    for (fights, played) in steps.into_iter().chain([(2300, "Everything had been played")]) {
        sandbox.ok(&format!("{RUN} --out out --fights {fights}")).prints(played);
        assert_as_if_unbroken(&sandbox, &format!("--fights {fights}"));
    }
}

#[test]
fn a_changed_scenario_sheet_or_rule_file_is_played_afresh() {
    let scenario =
        DUEL.replace("[rules]", "[sheets]\nitems = \"gear.csv\"\n[rules]\nhouse = \"house.rules\"");
    let scenario = scenario.replace("ac = 14", "ac = 14\ngear = [\"shield\"]");
    let sandbox = Sandbox::with("s.toml", &scenario);
    sandbox.write("gear.csv", "name,ac\nshield,2\n");
    sandbox.write("house.rules", "use \"deeper.rules\"\n");
    sandbox.write("deeper.rules", "on round_end { me.hp -= 1 }\n");
    sandbox.ok(&format!("{RUN} --out out"));
    let edits =
        [("s.toml", "ac = 12", "ac = 13"), ("gear.csv", ",2", ",4"), ("deeper.rules", "-= 1", "-= 2")];
    for (file, from, to) in edits {
        sandbox.write(file, sandbox.read(file).replace(from, to));
        sandbox.ok(&format!("{RUN} --out out")).prints("Played 2,000 fights.");
        assert_as_if_unbroken(&sandbox, "");
    }
    for options in ["--seed 9", "--set thug.skill=1", "--exact"] {
        sandbox.ok(&format!("{RUN} --out out {options}"));
        assert_as_if_unbroken(&sandbox, options);
    }
}

fn journal(sandbox: &Sandbox) -> Option<(String, String)> {
    let (name, bytes) =
        sandbox.files("out/.quintain").into_iter().find(|(name, _)| name.ends_with(".journal"))?;
    Some((format!("out/.quintain/{name}"), String::from_utf8(bytes).ok()?))
}

#[test]
fn another_releases_work_is_not_reused() {
    let sandbox = Sandbox::with("s.toml", DUEL);
    sandbox.ok(&format!("{RUN} --out out"));
    let (name, _) = journal(&sandbox).unwrap();
    let older = name.replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    std::fs::rename(sandbox.path(&name), sandbox.path(&older)).unwrap();
    sandbox.ok(&format!("{RUN} --out out")).prints("Played 2,000 fights.");
    assert!(!sandbox.path(&older).exists());
}

#[test]
fn a_torn_or_spoilt_journal_costs_only_the_cells_concerned() {
    let sandbox = Sandbox::with("s.toml", &sweep());
    sandbox.ok(&format!("{RUN} --out out"));
    let (name, text) = journal(&sandbox).unwrap();
    sandbox.write(&name, text[..text.len() - 10].replacen(" 2000 ", " 1999 ", 1));
    sandbox.ok(&format!("{RUN} --out out")).prints("Played 4,000 fights, on");
    assert_as_if_unbroken(&sandbox, "");
    sandbox.ok(&format!("{RUN} --out out")).prints("Everything had been played");
}

#[cfg(unix)]
mod stopped {
    use std::process::Command;

    use super::*;
    use crate::sandbox::{Ran, Running, eventually};

    /// Starts one cell that would never end, and waits for its first checkpoint.
    fn endless(sandbox: &Sandbox) -> Running {
        let running = sandbox.start(&format!("{RUN} --out out --fights 1e11"));
        eventually(|| journal(sandbox).filter(|(_, text)| text.contains('\n')));
        running
    }

    fn assert_carries_on(sandbox: &Sandbox) {
        assert!(sandbox.files("out").is_empty(), "nothing may pass for a result");
        let (_, text) = journal(sandbox).unwrap();
        let last = text.split_inclusive('\n').rfind(|line| line.ends_with('\n')).unwrap();
        let fights = format!("--fights {}", last.split(' ').nth(2).unwrap().parse::<u64>().unwrap() + 777);
        sandbox.ok(&format!("{RUN} --out out {fights}")).prints("Played 777 fights, on");
        assert_as_if_unbroken(sandbox, &fights);
    }

    #[test]
    fn ctrl_c_exits_130_and_keeps_the_work_within_a_cell() {
        let sandbox = Sandbox::with("s.toml", DUEL);
        endless(&sandbox).stop("INT").exits(130).complains("interrupted");
        assert_carries_on(&sandbox);
    }

    #[test]
    fn kill_9_keeps_the_work_within_a_cell() {
        let sandbox = Sandbox::with("s.toml", DUEL);
        assert_eq!(endless(&sandbox).stop("KILL").code, None);
        assert_carries_on(&sandbox);
    }

    #[test]
    fn a_sweep_that_is_stopped_again_and_again_ends_as_if_unbroken() {
        let sandbox = Sandbox::with("s.toml", &sweep().replace("8..12", "1..1000"));
        let lines = || journal(&sandbox).map_or(0, |(_, text)| text.matches('\n').count());
        for signal in ["KILL", "INT", "TERM"] {
            let (before, running) = (lines(), sandbox.start(&format!("{RUN} --out out")));
            eventually(|| (lines() > before).then_some(()));
            assert_ne!(running.stop(signal).code, Some(0));
            assert!(sandbox.files("out").is_empty(), "nothing may pass for a result");
        }
        let left = quintain_results::format::count(2000 * (1000 - lines() as u64));
        sandbox.ok(&format!("{RUN} --out out")).prints(&format!("Played {left} fights, on"));
        assert_as_if_unbroken(&sandbox, "");
    }

    #[test]
    fn a_second_run_into_a_folder_is_refused_and_harms_nothing() {
        let sandbox = Sandbox::with("s.toml", DUEL);
        let first = endless(&sandbox);
        sandbox.run(&format!("{RUN} --out out --seed 5")).exits(3).complains("another run is writing");
        first.stop("INT").exits(130);
        assert_carries_on(&sandbox);
    }

    /// A limit on the size of files stands in for a full disk: writes fail part of the way through.
    fn cramped(sandbox: &Sandbox, arguments: &str) {
        let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_quintain")]).current_dir(sandbox.path("."));
        Ran::from(shell.output().unwrap()).exits(3).complains("free some space");
    }

    #[test]
    fn after_a_full_disk_the_same_command_carries_on() {
        let sandbox = Sandbox::with("s.toml", &sweep().replace("8..12", "1..60").replace("2000", "100"));
        cramped(&sandbox, &format!("{RUN} --out out"));
        assert!(sandbox.files("out").is_empty());
        sandbox.ok(&format!("{RUN} --out out")).prints("on top of those kept");
        assert_as_if_unbroken(&sandbox, "");
    }

    #[test]
    fn a_disk_that_fills_while_the_tables_are_written_leaves_the_earlier_ones() {
        let sandbox = Sandbox::with("s.toml", DUEL);
        sandbox.ok(&format!("{RUN} --out out"));
        let earlier = sandbox.files("out");
        cramped(&sandbox, &format!("{RUN} --out out --fights 3000"));
        assert!(sandbox.files("out") == earlier);
        sandbox.ok(&format!("{RUN} --out out --fights 3000")).prints("Everything had been played");
        assert_as_if_unbroken(&sandbox, "--fights 3000");
    }
}
