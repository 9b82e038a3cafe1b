//! Every file that ships: the modules, the starter files and the studies in `scenarios/`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use quintain_rulebooks::{STARTER_RULES, modules, starter_scenario};
use quintain_study::Study;

use crate::play::{fights, finish};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

fn studies() -> Vec<PathBuf> {
    let topics = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios"));
    let files = topics.filter(|topic| topic.is_dir()).flat_map(|topic| entries(&topic));
    files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")).collect()
}

#[test]
fn every_rule_file_is_built_in_and_listed_in_order() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules");
    let files: BTreeSet<String> = entries(&folder).map(|path| stem(&path)).collect();
    assert_eq!(modules().map(|(name, _)| name).collect::<Vec<_>>(), files.iter().collect::<Vec<_>>());
}

#[test]
fn the_starter_scenario_runs_with_and_without_the_starter_rules() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("our house.rules"), STARTER_RULES).unwrap();
    for rule_file in [None, Some("our house.rules")] {
        let results =
            finish(Study::from_text("new", &starter_scenario(rule_file), folder.path(), &fights(500)));
        assert_eq!(results.tables["characters"].column("second_winds").is_some(), rule_file.is_some());
    }
}

#[test]
fn no_two_studies_would_share_a_report_folder() {
    let studies = studies();
    assert_eq!(studies.iter().map(|path| stem(path)).collect::<BTreeSet<_>>().len(), studies.len());
}

#[test]
fn every_study_loads_without_a_warning_and_asks_a_question() {
    for path in studies() {
        let study = Study::load(&path, &fights(100)).unwrap_or_else(|fault| panic!("{fault}"));
        let warnings: Vec<String> = study.warnings().iter().map(ToString::to_string).collect();
        assert!(warnings.is_empty(), "{}", warnings.join("\n"));
        assert!(fs::read_to_string(&path).unwrap().contains("\nquestion = "), "{}", path.display());
    }
}
