//! `quintain run`: what it prints, what it writes, and how it fails.

use std::fs;

use crate::sandbox::{DUEL, Sandbox, sweep};

const ROLL: &str = "[roll]\nexpression = \"2d6 + bonus\"\n[sweep]\nbonus = [0, 3]\n";

#[test]
fn a_scenario_gives_tables_figures_and_reports_in_a_folder_of_its_name() {
    let sandbox = Sandbox::with("studies/duel.toml", DUEL);
    let ran = sandbox.ok("run studies/duel.toml").prints("Knight against thug").prints("Knight wins");
    assert_eq!(ran.stderr, "", "there is no progress bar without a terminal");
    let files = sandbox.files("reports/duel");
    for name in ["summary.parquet", "distribution.parquet", "report.md", "report.html", "sheet.png"] {
        assert!(files.contains_key(name) && ran.stdout.contains(name), "{name}");
    }
}

#[test]
fn the_plan_is_printed_and_nothing_is_run() {
    let sandbox = Sandbox::with("duel.toml", DUEL);
    sandbox.ok("run duel.toml --dump-plan").prints("round:").prints("$standing[").prints("= draw ");
    assert!(!sandbox.path("reports").exists());
}

#[test]
fn json_and_csv_hold_the_summary_with_typed_axes() {
    let sandbox = Sandbox::with("roll.toml", ROLL);
    let rows = sandbox.ok("run roll.toml --no-report --format json").json();
    assert_eq!((&rows[1]["bonus"], &rows[1]["method"]), (&3.into(), &"exact".into()));
    assert!((rows[1]["mean"].as_f64().unwrap() - 10.0).abs() < 1e-12);
    let csv = sandbox.ok("run roll.toml --no-report --format csv").stdout;
    assert!(csv.starts_with("bonus,mean,") && csv.lines().count() == 3, "{csv}");
    assert!(sandbox.files("reports/roll").keys().all(|name| name.ends_with(".parquet")));
}

#[test]
fn threads_change_no_byte_and_the_seed_changes_the_luck() {
    let sandbox = Sandbox::with("s.toml", &sweep());
    let run = |out: &str, options: &str| {
        sandbox
            .ok(&format!("run s.toml --no-report --fights 40000 --format json --out {out} {options}"))
            .stdout
    };
    assert_eq!(run("one", "--threads 1"), run("five", "--threads 5"));
    assert!(sandbox.files("one") == sandbox.files("five"));
    assert_ne!(run("one", ""), run("one", "--seed 2"));
}

#[test]
fn any_table_is_printed_by_name_and_a_wrong_name_is_refused_before_the_run() {
    let sandbox = Sandbox::with("pair.toml", "[roll]\nexpression = \"2d2\"\n");
    let refused = sandbox.run("run pair.toml --table distributions");
    assert!(
        refused.code == Some(2) && refused.stderr.contains("`distribution` or `summary`"),
        "{}",
        refused.stderr
    );
    assert!(!sandbox.path("reports").exists());
    let words = sandbox.ok("run pair.toml --no-report --table distribution").stdout;
    assert!(
        words.split_whitespace().collect::<Vec<_>>().join(" ").contains("3 50.0% 75.0% 75.0%"),
        "{words}"
    );
    let sheet = sandbox.ok("run pair.toml --no-report --table distribution --format csv").stdout;
    assert!(sheet.starts_with("quantity,value,label,p,") && sheet.lines().count() == 4, "{sheet}");
}

#[test]
fn decimals_are_chosen_for_every_column_or_for_one() {
    let sandbox = Sandbox::with("best.toml", "[roll]\nexpression = \"4d6kh3\"\n");
    sandbox.ok("run best.toml --no-report").prints("12.24 ").prints(" 2.847 ");
    sandbox
        .ok("run best.toml --no-report --set report.decimals=1")
        .prints("12.2 ")
        .prints(" 2.8 ")
        .prints(" 18.0 ");
    sandbox.write("best.toml", "roll.expression = '4d6kh3'\nreport.decimals = { mean = 4 }");
    sandbox.ok("run best.toml --no-report").prints("12.2446 ").prints(" 2.847 ");
    sandbox.write("best.toml", "roll.expression = '4d6kh3'\nreport.decimals = { maen = 4 }");
    assert!(sandbox.run("run best.toml").stderr.contains("`mean`"));
}

#[test]
fn a_huge_sweep_is_summed_up_on_the_terminal() {
    let sandbox =
        Sandbox::with("wide.toml", "[roll]\nexpression = \"d4 + bonus\"\n[sweep]\nbonus = \"1..501\"\n");
    let ran = sandbox
        .ok("run wide.toml --no-report")
        .prints("Over 501 rows")
        .prints("from 1 to 501 lifts the mean");
    assert!(ran.stdout.lines().count() < 30 && ran.stdout.contains("253.5"), "{}", ran.stdout);
}

#[test]
fn a_failed_expectation_exits_1_after_writing_everything() {
    let sandbox = Sandbox::with("s.toml", &format!("{DUEL}\n[[expect]]\nthat = \"win_a < 0.1\"\n"));
    assert_eq!(
        sandbox.run("run s.toml --no-report --format json").exits(1).complains("win_a < 0.1").json().len(),
        1
    );
    assert!(sandbox.path("reports/s/summary.parquet").exists());
}

#[test]
fn a_folder_is_run_past_a_broken_scenario_and_gets_an_index() {
    let sandbox = Sandbox::with("all/dice/roll.toml", ROLL);
    sandbox.write("all/broken.toml", "[roll]\nexpression = \"2d\"\n");
    sandbox
        .run("run all --out book")
        .exits(2)
        .complains("broken.toml:2")
        .complains("1 of 2 scenarios failed");
    assert!(sandbox.read("book/index.md").contains("dice/roll/report.md"));
    assert!(sandbox.path("book/dice/roll/report.html").exists());
}

#[test]
fn several_scenarios_print_as_one_array_or_one_sheet_and_never_share_a_folder() {
    let sandbox = Sandbox::with("a/s.toml", ROLL);
    sandbox.write("b/S.toml", DUEL);
    let rows = sandbox.ok("run a/s.toml b/S.toml --no-report --format json").json();
    assert_eq!(
        rows.iter().map(|row| row["scenario"].as_str().unwrap()).collect::<Vec<_>>(),
        ["s", "s", "S-2"]
    );
    let csv = sandbox.ok("run a b --no-report --format csv").stdout;
    let widths: Vec<_> = csv.lines().map(|line| line.split(',').count()).collect();
    assert_eq!(widths, [widths[0]; 4]);
}

#[test]
fn an_unwritable_folder_is_found_before_the_work_is_done() {
    let sandbox = Sandbox::with("s.toml", DUEL);
    for out in ["s.toml", "s.toml/below"] {
        sandbox.run(&format!("run s.toml --fights 1e11 --out {out}")).exits(3).complains("cannot write");
    }
    assert_eq!(sandbox.read("s.toml"), DUEL);
}

#[test]
fn bad_arguments_exit_2_and_write_nothing() {
    let sandbox = Sandbox::with("s.toml", DUEL);
    for arguments in
        ["missing.toml", "s.toml --fights 0", "s.toml --threads 0", "s.toml --shard 0/2", "s.toml --set x"]
    {
        assert_eq!(sandbox.run(&format!("run {arguments}")).exits(2).complains("error").stdout, "");
    }
    assert!(!sandbox.path("reports").exists());
}

#[test]
fn a_run_that_fails_midway_leaves_the_earlier_results_as_they_were() {
    let sandbox = Sandbox::with("s.toml", DUEL);
    sandbox.ok("run s.toml --no-report --out out");
    let before = (sandbox.files("out"), sandbox.files("out/.quintain"));
    sandbox.write("fault.rules", "on turn { me.hp -= 1 // (round - 2) }\n");
    sandbox.write("s.toml", DUEL.replace("[rules]", "[rules]\nextra = \"fault.rules\""));
    sandbox.run("run s.toml --no-report --out out").exits(2).complains("fault.rules:1");
    assert!(before == (sandbox.files("out"), sandbox.files("out/.quintain")));
}

#[test]
fn a_rerun_removes_our_stale_figures_and_none_of_the_users_files() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    sandbox.ok("run s.toml --out out");
    sandbox.write("out/map.png", "mine");
    sandbox.write("out/report.md", "my edits");
    sandbox.ok("run s.toml --out out --no-report --set bonus=1");
    let left: Vec<_> = sandbox.files("out").into_keys().collect();
    assert_eq!(left, ["distribution.parquet", "map.png", "report.md", "summary.parquet"]);
}

#[test]
fn report_redraws_the_same_files_from_the_tables_alone() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    sandbox.ok("run s.toml --out full");
    sandbox.ok("run s.toml --out bare --no-report");
    fs::remove_file(sandbox.path("s.toml")).unwrap();
    sandbox.ok("report bare").prints("report.html");
    assert!(sandbox.files("bare") == sandbox.files("full"));
}

#[test]
fn report_refuses_tables_that_are_missing_damaged_or_of_two_runs() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    sandbox.run("report .").exits(2).complains("holds no summary.parquet");
    sandbox.ok("run s.toml --out one --no-report");
    sandbox.ok("run s.toml --out two --no-report --set bonus=7");
    let other = &sandbox.files("two")["distribution.parquet"];
    sandbox.write("one/distribution.parquet", other);
    sandbox.run("report one").exits(2).complains("different runs");
    sandbox.write("one/summary.parquet", &other[..other.len() / 2]);
    sandbox.run("report one").exits(2).complains("summary.parquet is damaged");
}

#[test]
fn a_users_text_neither_commands_the_terminal_nor_runs_in_a_spreadsheet() {
    let scenario = "title = \"\\u001b[2J\\u009b\"\n[values]\nn = 1\n[roll]\nexpression = \"n\"\n\
                    [sweep.case]\n\"=1+1\" = { n = 1 }\n\"bell\\u009b\" = { n = 2 }\n";
    let sandbox = Sandbox::with("s.toml", scenario);
    for arguments in ["", "--format json", "--format csv", "--set \u{1b}[2J=1", "--\u{1b}[2J"] {
        let ran = sandbox.run(&format!("run s.toml --no-report {arguments}"));
        assert!(!(ran.stdout + &ran.stderr).contains(|c: char| c.is_control() && c != '\n'), "{arguments:?}");
    }
    sandbox.ok("run s.toml --no-report --format csv").prints("\n'=1+1,");
    assert_eq!(sandbox.ok("run s.toml --no-report --format json").json()[1]["case"], "bell\u{9b}");
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    let sandbox = Sandbox::with("...toml", ROLL);
    sandbox.ok("run ...toml --no-report");
    assert_eq!(sandbox.files(".").len() + sandbox.files("reports").len(), 1);

    sandbox.write("reports/precious", "mine");
    let checksum = crc32fast::hash(b"mine");
    sandbox.write(
        "reports/_../.quintain/files",
        format!(r#"[{{"name": "../precious", "checksum": {checksum}}}]"#),
    );
    sandbox.ok("run ...toml --no-report");
    assert_eq!(sandbox.read("reports/precious"), "mine");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with("s.toml", ROLL);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("run s.toml --no-report --format csv").stdout(writer).output().unwrap();
    assert_eq!(crate::sandbox::Ran::from(output).exits(0).stderr, "");
}

#[cfg(unix)]
#[test]
fn watching_reruns_when_a_rule_file_is_saved_and_outlives_a_mistake() {
    use crate::sandbox::eventually;

    let sandbox = Sandbox::with("s.toml", &DUEL.replace("[rules]", "[rules]\nhouse = \"house.rules\""));
    sandbox.write("house.rules", "# Nothing yet.\n");
    let watching = sandbox.start("run s.toml --watch --no-report --out out");
    let rounds = || quintain::Results::load(sandbox.path("out")).ok()?.summary().number("rounds_mean", 0);
    assert!(eventually(rounds) > 2.0);
    sandbox.write("house.rules", "on round_end { me.hp = \n");
    std::thread::sleep(std::time::Duration::from_millis(400));
    sandbox.write("house.rules", "on round_end { me.hp = 0 }\n");
    eventually(|| rounds().filter(|&rounds| rounds == 1.0));
    watching.stop("INT").exits(130);
}
