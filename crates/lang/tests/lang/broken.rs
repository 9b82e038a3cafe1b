//! Each input in `tests/broken` is named for its fault, and its message is kept as a snapshot.
//!
//! A line `#: NAME` in a rule file starts another module. `INSTA_UPDATE=always` rewrites the snapshots.

use std::fmt::Write;
use std::path::Path;

use quintain_lang::{Diagnostic, ScenarioNames, Source, Span, dice_term};

use crate::link_with;

fn messages(extension: &str, fault_of: fn(&str, &str) -> Option<Diagnostic>) -> String {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/broken")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut all = String::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == extension)) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let fault = fault_of(name, &std::fs::read_to_string(path).unwrap());
        let message = fault.unwrap_or_else(|| panic!("{name} is accepted")).to_string();
        assert!(
            message.contains("-->") && message.contains("help:"),
            "{name} lacks a place or a fix:\n{message}"
        );
        writeln!(all, "{message}\n").unwrap();
    }
    all
}

#[test]
fn broken_rolls_are_explained() {
    let fault_of = |name: &str, text: &str| dice_term(&Span::whole(&Source::new(name, text)), &[]).err();
    insta::assert_snapshot!("rolls", messages("dice", fault_of));
}

#[test]
fn broken_rule_files_are_explained() {
    let fault_of = |name: &str, text: &str| {
        let mut parts = text.split("#: ");
        let first = (name, parts.next().unwrap());
        let texts: Vec<_> =
            [first].into_iter().chain(parts.map(|part| part.split_once('\n').unwrap())).collect();
        link_with(&texts, &ScenarioNames::default()).err()
    };
    insta::assert_snapshot!("rule_files", messages("rules", fault_of));
}
