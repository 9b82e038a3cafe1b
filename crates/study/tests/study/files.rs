//! Files as editors save them, rule files beside a scenario, and bundles.

use std::fs;

use quintain_study::{Options, Study, check_rules, watched_paths};

use crate::support::{COINS, at_start, bundle, load, refusal, run, sound, summary};

const SCENARIO: &str = r#"title = "Épée"
fights = 200
[rules]
game = "coins.rules"
[characters."Zoë"]
edge = "50 + bonus"
[values]
bonus = -20
[fight]
a = "Zoë"
b = "Zoë"
"#;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_usual_encoding_and_line_end_gives_the_same_study() {
    let savers: [fn(&str) -> Vec<u8>; 8] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| utf16(text, u16::to_le_bytes),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| text.replacen('ë', "e\u{308}", 1).into(),
    ];
    let clean = run(&load(SCENARIO));
    for save in savers {
        let files = bundle(&save(SCENARIO), &[("coins.rules", &save(&format!("# Règles{COINS}")))]);
        let results = run(&sound(Study::from_bundle(&files, &Options::default())));
        assert_eq!((&results.about.title, &results.tables), (&clean.about.title, &clean.tables));
    }
}

#[test]
fn typographic_marks_and_quoted_numbers_are_understood() {
    let curly = SCENARIO.replace("= \"", "= “").replace(".\"", ".“").replace('"', "”").replace("-20", "−20");
    let quoted = SCENARIO.replace("200", "\"200\"").replace("-20", "' –20 '");
    for scenario in [curly, quoted] {
        assert_eq!(summary(&load(&scenario)), summary(&load(SCENARIO)));
    }
}

fn growth(slots: &str, files: &[(&str, &[u8])]) -> Result<Study, quintain_lang::Diagnostic> {
    let scenario = format!(
        "rules = {{ {slots} }}\ncharacters.hero = {{}}\ntimeline = {{ who = 'hero', steps = 1, record = 'hp' }}"
    );
    Study::from_bundle(&bundle(scenario.as_bytes(), files), &Options::default())
}

#[test]
fn a_copy_of_a_built_in_module_takes_its_place_wherever_it_is_used() {
    let copy = quintain_rulebooks::module("hit-points").expect("it is built in").replace("= 20", "= 33");
    let study = growth(
        "a = 'pain-threshold', b = 'mine/hit-points.rules'",
        &[("mine/hit-points.rules", copy.as_bytes())],
    );
    assert_eq!(at_start(&summary(&sound(study)), "hp"), ["33"]);
}

#[test]
fn a_rule_file_uses_files_beside_itself_and_the_module_whose_name_it_shares() {
    let files: [(&str, &[u8]); 2] = [
        ("mine/hit-points.rules", b"use hit-points\nuse \"../bonus.rules\"\non start { hp += gift }"),
        ("bonus.rules", b"use \"mine/hit-points.rules\"\nstat gift = 5"),
    ];
    assert_eq!(at_start(&summary(&sound(growth(r"a = '.\mine\hit-points.rules'", &files))), "hp"), ["25"]);
}

#[test]
fn a_bundle_carries_every_file_to_a_machine_without_them() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let [scenario, rules] = ["duel.toml", "coins.rules"].map(|name| folder.path().join(name));
    fs::write(&scenario, SCENARIO).expect("it is written");
    assert_eq!(watched_paths(&scenario, &Options::default()), [scenario.clone(), rules.clone()]);
    fs::write(&rules, COINS).expect("it is written");
    assert!(check_rules(std::sync::Arc::new(quintain_world::Disk), &rules).is_ok());
    let study = sound(Study::load(&scenario, &Options::default()));
    drop(folder);
    let copy = sound(Study::from_bundle(&study.bundle(), &Options::default()));
    assert_eq!((copy.fingerprint(), run(&copy)), (study.fingerprint(), run(&study)));
}

#[test]
fn a_dictionary_is_a_scenario_too() {
    let json = serde_json::json!({ "roll": { "expression": "x" }, "sweep": { "x": ["d2", 3] } });
    let study = sound(Study::from_json("dict", &json, "".as_ref(), &Options::default()));
    assert_eq!(summary(&study).number("mean", 0), Some(1.5));
}

#[test]
fn files_that_are_too_big_or_not_text_are_refused() {
    let refused = |bytes: &[u8]| refusal(Study::from_bundle(&bundle(bytes, &[]), &Options::default()));
    assert!(refused(&[b'#'; 2_000_001]).contains("the limit is 2 MB"));
    assert!(refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\x03\x04").contains("not a text file"));
    assert!(refused(format!("a = {}", "[".repeat(30_000)).as_bytes()).contains("nests too deeply"));
}
