//! Keeps the crate's folders in the order that docs/architecture.md gives them.

use std::path::{Path, PathBuf};

const STAGES: [&str; 12] = [
    "limits",
    "input",
    "statistics",
    "rules",
    "cast",
    "sweep",
    "scenario",
    "setup",
    "analyses",
    "lint",
    "checks",
    "study",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| sources(&entry.path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn each_stage_uses_only_those_before_it() {
    for (place, stage) in STAGES.iter().enumerate() {
        for file in sources(&Path::new("src").join(stage)) {
            let text = std::fs::read_to_string(&file).expect("a source file");
            for path in text.split("crate::").skip(1) {
                let used = path.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
                assert!(STAGES[..=place].contains(&used), "{} uses {used}", file.display());
            }
        }
    }
}
