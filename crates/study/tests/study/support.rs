//! Loads and runs scenarios from memory.

use quintain_lang::Diagnostic;
use quintain_results::{Results, Table};
use quintain_study::{Bundle, Options, Study};

/// Two fighters who toss a coin each turn to knock the other down, in rules of their own.
pub(crate) const COINS: &str = "
stat edge = 50
track up = 1
measure tosses
down when up == 0
vitality = up
on turn {
    me.tosses += 1
    if d100 <= edge { enemy.up = 0 }
}";

pub(crate) fn bundle(scenario: &[u8], files: &[(&str, &[u8])]) -> Bundle {
    let files =
        [("test.toml", scenario), ("coins.rules", COINS.as_bytes())].into_iter().chain(files.to_vec());
    Bundle {
        scenario: "test.toml".into(),
        files: files.map(|(name, bytes)| (name.into(), bytes.into())).collect(),
    }
}

pub(crate) fn set(changes: &[&str]) -> Options {
    Options { set: changes.iter().map(|&change| change.into()).collect(), ..Options::default() }
}

pub(crate) fn try_load(scenario: &str, options: &Options) -> Result<Study, Diagnostic> {
    Study::from_bundle(&bundle(scenario.as_bytes(), &[]), options)
}

#[track_caller]
pub(crate) fn sound<T>(result: Result<T, Diagnostic>) -> T {
    match result {
        Ok(sound) => sound,
        Err(fault) => panic!("{fault}"),
    }
}

#[track_caller]
pub(crate) fn load(scenario: &str) -> Study {
    sound(try_load(scenario, &Options::default()))
}

pub(crate) fn run(study: &Study) -> Results {
    study.run(&|_| true).expect("the study runs").0
}

pub(crate) fn summary(study: &Study) -> Table {
    run(study).tables.remove("summary").expect("every study has a summary")
}

/// A column as text, with a null as the empty text.
#[track_caller]
pub(crate) fn texts(table: &Table, column: &str) -> Vec<String> {
    let found = table
        .column(column)
        .unwrap_or_else(|| panic!("{column} is not in {:?}", table.names().collect::<Vec<_>>()));
    found.values().map(|value| value.to_string()).collect()
}

/// What a record is at the start of a timeline, in each cell.
#[track_caller]
pub(crate) fn at_start(summary: &Table, record: &str) -> Vec<String> {
    texts(&summary.filter(|row| summary.number("step", row) == Some(0.0)), &format!("{record}_mean"))
}

#[track_caller]
pub(crate) fn refusal(result: Result<Study, Diagnostic>) -> String {
    result.err().expect("the scenario is refused").to_string()
}
