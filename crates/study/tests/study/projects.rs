//! A project as a browser hands it on: one zip, with all that decides its results.

use std::io::{Cursor, Write};
use std::sync::Arc;

use quintain_lang::Diagnostic;
use quintain_study::{Options, Study};
use quintain_world::Memory;

use crate::support::{COINS, load, refusal, set, sound, summary, try_load};

const SCENARIO: &str =
    "fights = 200\nrules.game = 'coins.rules'\ncharacters.x.edge = 30\nfight = { a = 'x', b = 'x' }\n";

fn zipped(files: &[(&str, &str)]) -> Result<Study, Diagnostic> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let zip = archive.finish().unwrap().into_inner();
    let world = Memory::from_iter([("Game.ZIP", zip), ("coins.rules", COINS.into())]);
    Study::open(Arc::new(world), "Game.ZIP".as_ref(), &Options::default())
}

#[test]
fn a_zip_gives_the_study_of_its_first_scenario() {
    let files = [
        ("__MACOSX/game/._duel.toml", "\0"),
        ("game/coins.rules", COINS),
        ("game/duel.toml", SCENARIO),
        ("game/another.toml", "not this"),
    ];
    assert_eq!(summary(&sound(zipped(&files))), summary(&load(SCENARIO)));
}

#[test]
fn a_zip_is_refused_with_the_cause() {
    let (outward, with_font) =
        (SCENARIO.replace("coins", "../coins"), format!("{SCENARIO}report.font = 'a.ttf'"));
    let names = Vec::from_iter((0..201).map(|number| format!("{number}.toml")));
    let cases: [(&[_], _); 4] = [
        (&[("coins.rules", COINS)], "there is no scenario in `Game.ZIP`"),
        (&[("duel.toml", &outward)], "there is no file"),
        (&[("duel.toml", &with_font), ("coins.rules", COINS), ("a.ttf", "")], "from inside a zip"),
        (&Vec::from_iter(names.iter().map(|name| (name.as_str(), ""))), "the limit is 200 files"),
    ];
    for (files, cause) in cases {
        let told = refusal(zipped(files));
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn a_scenario_can_ask_to_be_solved_and_a_value_keeps_that_name() {
    let solved = summary(&sound(try_load(SCENARIO, &Options { exact: true, ..Options::default() })));
    assert_eq!(summary(&load(&format!("exact = true\n{SCENARIO}"))), solved);
    assert_ne!(summary(&load(SCENARIO)), solved);

    let named = format!("{}values.exact = 1", SCENARIO.replace("30", "'exact'"));
    assert_eq!(summary(&sound(try_load(&named, &set(&["exact=30"])))), summary(&load(SCENARIO)));
}
