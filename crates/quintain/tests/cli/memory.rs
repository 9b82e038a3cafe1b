//! The most memory that a run takes, as Linux reports it.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use crate::sandbox::{DUEL, Sandbox};

fn peak_megabytes(sandbox: &Sandbox, options: &str) -> u64 {
    let mut command = sandbox.command(&format!("run s.toml --no-report --threads 2 --out out {options}"));
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    let mut peak = None;
    while run.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = peak.max(line.map(|kilobytes| kilobytes.trim().parse::<u64>().unwrap() / 1000));
        thread::sleep(Duration::from_millis(5));
    }
    assert!(run.wait().unwrap().success());
    peak.unwrap()
}

#[test]
fn memory_does_not_grow_with_fights() {
    let sandbox = Sandbox::with("s.toml", DUEL);
    let [few, many] = ["--fights 1e5", "--fights 5e6"].map(|fights| peak_megabytes(&sandbox, fights));
    assert!(many < few + 15, "{few} MB grew to {many} MB");
}

#[test]
fn a_hundred_thousand_cells_are_streamed_in_under_500_megabytes() {
    let scenario = "[roll]\nexpression = \"d2 + 1000 * x + y\"\n[sweep]\nx = \"1..100\"\ny = \"1..1000\"\n";
    let sandbox = Sandbox::with("s.toml", scenario);
    let peak = peak_megabytes(&sandbox, "");
    assert!(peak < 500, "{peak} MB");
    let results = quintain::Results::load(sandbox.path("out")).unwrap();
    assert_eq!(results.table("distribution").unwrap().rows(), 200_000);
    assert!((0..100_000).all(|row| results.summary().number("mean", row) == Some(1002.5 + row as f64)));
}
