//! Stopping, storing, topping up and sharding give the tables of one unbroken run.

use quintain_results::Tables;
use quintain_study::{Options, Progress, Stop, Study};

use crate::support::{COINS, bundle, load, run, set, sound, try_load};

const DUEL: &str = r#"
fights = 900
rules.game = "coins.rules"
characters = { ann = { edge = 30 }, bo = {} }
fight = { a = "ann", b = "bo", record = "up" }
"#;

fn advanced(study: &Study, mut progress: Progress, until: u64) -> Progress {
    study.advance(0, &mut progress, until, &|_| true).expect("it runs");
    serde_json::from_str(&serde_json::to_string(&progress).expect("it is stored")).expect("it is read back")
}

fn tables(study: &Study, progress: &Progress) -> Tables {
    let mut tables = study.tables();
    sound(study.rows(0, progress, &mut tables));
    tables
}

#[test]
fn a_cell_played_in_stretches_has_the_tables_of_one_played_whole() {
    let study = load(DUEL);
    let mut progress = advanced(&study, Progress::default(), 123);
    assert!(!study.is_done(0, &progress) && study.rows(0, &progress, &mut study.tables()).is_err());
    assert!(matches!(study.advance(0, &mut progress, 900, &|_| false), Err(Stop::Interrupted)));
    assert_eq!(tables(&study, &advanced(&study, progress, u64::MAX)), run(&study).tables);
}

#[test]
fn shards_join_exactly_and_only_end_to_end() {
    let study = load(DUEL);
    let [mut first, second, third] =
        [(0, 1), (1, 500), (500, 900)].map(|(from, to)| advanced(&study, Progress::starting_at(from), to));
    assert!(first.clone().join(third.clone()).is_err());
    sound(first.join(second).and_then(|()| first.join(third)));
    assert_eq!(tables(&study, &first), run(&study).tables);
}

#[test]
fn more_fights_top_a_cell_up_and_fewer_start_it_again() {
    let (many, few) =
        (load(DUEL), sound(try_load(DUEL, &Options { fights: Some(100), ..Options::default() })));
    let topped_up = advanced(&many, advanced(&few, Progress::default(), u64::MAX), u64::MAX);
    assert_eq!(tables(&many, &topped_up), run(&many).tables);
    assert_eq!(tables(&few, &advanced(&few, topped_up, u64::MAX)), run(&few).tables);
}

#[test]
fn a_cell_does_not_depend_on_its_neighbours() {
    let swept = run(&load(&format!("{DUEL}sweep.bo.edge = [20, 50]"))).tables["summary"].select(&[1]);
    assert_eq!(swept.columns[1..], run(&load(DUEL)).tables["summary"].columns);
}

#[test]
fn the_fingerprint_follows_what_changes_results_and_nothing_else() {
    let print = |scenario: &str, rules: &str, options: &Options| {
        let files = bundle(scenario.as_bytes(), &[("coins.rules", rules.as_bytes())]);
        sound(Study::from_bundle(&files, options)).fingerprint().to_string()
    };
    let plain = Options::default();
    let original = print(DUEL, COINS, &plain);
    let retitled = format!("# A comment\ntitle = 'New'\n{}\n[[plot]]\ny = 'win_b'", DUEL.replace("900", "5"));
    assert_eq!(print(&retitled, COINS, &set(&["fights=7", "seed=1"])), original);
    let changed = [
        print(&DUEL.replace("30", "31"), COINS, &plain),
        print(DUEL, &COINS.replace("50", "51"), &plain),
        print(DUEL, COINS, &set(&["bo.edge=1"])),
        print(DUEL, COINS, &Options { seed: Some(2), ..Options::default() }),
        print(DUEL, COINS, &Options { exact: true, ..Options::default() }),
        print(&format!("{DUEL}[[plot]]\ny = 'comeback'"), COINS, &plain),
    ];
    assert!(changed.iter().all(|other| *other != original));
}
