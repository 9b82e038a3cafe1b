//! Damaged scenarios and sheets get a result or a message, and never a panic.
//!
//! `QUINTAIN_FUZZ=100000` tries that many of each instead of a few hundred.

use quintain_study::{Bundle, Options, Study};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::sheets::{CELLS, GEAR, PARTY, SCENARIO, workbook};
use crate::support::bundle;

const SCENARIOS: [&str; 2] = [
    r#"title = "All"
values = { level = 2, die = "d6" }
rules = { game = "coins.rules", health = "none" }
items.charm = { edge = "level", price = 3, set = { edge = 40 } }
characters.ann = { edge = "10 * level + die", gear = ["charm"] }
characters.bo = { like = "ann", count = 2 }
fight = { a = ["ann"], waves = ["bo", { who = "bo", count = "level" }], max_rounds = 5, record = ["up"] }
metrics.left = "bo.up + 1"
plot = [{ x = "level", y = "win_a", width = "90mm", where = { kit = "bare" } }]
[sweep]
level = { from = 1, to = 2, step = 1 }
kit = { bare = { ann.gear = [] }, full = { charm.set.edge = 1, "fight.max_rounds" = 2 } }
"#,
    "values.x = 'y'\nroll.expression = '2d6 + x'\n[sweep]\ny = ['d4', 0.5]\nseed = '1..2'\n",
];

const PIECES: [&str; 30] = [
    "\"",
    "'",
    "“",
    "’",
    "−",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    ".",
    "..",
    "=",
    "\n",
    "\\",
    "#",
    "é",
    "\0",
    " ",
    "0",
    "-1",
    "1e308",
    "99999999999999999999",
    "0.000000001",
    "true",
    "[]",
    "{}",
    "\"\"",
    "\"\"\"",
];

fn damage(sound: &[u8], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..rng.random_range(1..=2) {
        let mut word = || {
            let middle = rng.random_range(0..sound.len());
            let is_edge = |&place: &usize| !bytes[place].is_ascii_alphanumeric();
            let start = (0..middle.min(bytes.len())).rfind(is_edge).map_or(0, |edge| edge + 1);
            start..(start..bytes.len()).find(is_edge).unwrap_or(bytes.len())
        };
        let (place, other) = (word(), word());
        let piece = PIECES[rng.random_range(0..PIECES.len())].as_bytes().to_vec();
        let (place, piece) = match rng.random_range(0..4) {
            0 => (place.start..place.start, piece),
            1 => (place, piece),
            2 => (place.start..(place.end + 1).min(bytes.len()), Vec::new()),
            _ => (place, bytes[other].to_vec()),
        };
        bytes.splice(place, piece);
    }
    bytes
}

/// Tries many damaged bundles, of which some must load and some be refused.
fn survives(mut damaged: impl FnMut(&mut Xoshiro256PlusPlus) -> Bundle) {
    let tries = std::env::var("QUINTAIN_FUZZ").map_or(300, |tries| tries.parse().expect("a number"));
    let options = Options { fights: Some(2), ..Options::default() };
    let mut loaded = 0;
    for seed in 0..tries {
        let files = damaged(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let tried = std::panic::catch_unwind(|| match Study::from_bundle(&files, &options) {
            Ok(study) => {
                drop((study.cells() < 50).then(|| study.run(&|_| true)));
                true
            }
            Err(fault) => {
                assert!(fault.to_string().starts_with("error"));
                false
            }
        });
        let shown = || {
            files.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect::<Vec<_>>().join("\n\n")
        };
        loaded += u64::from(tried.unwrap_or_else(|_| panic!("seed {seed}:\n{}", shown())));
    }
    assert!(0 < loaded && loaded < tries);
}

#[test]
fn damaged_scenarios_never_panic() {
    SCENARIOS.iter().for_each(|sound| drop(crate::support::load(sound)));
    survives(|rng| bundle(&damage(SCENARIOS[usize::from(rng.random_ratio(1, 4))].as_bytes(), rng), &[]));
}

#[test]
fn damaged_sheets_never_panic() {
    survives(|rng| {
        let party = if rng.random() {
            damage(PARTY.as_bytes(), rng)
        } else {
            let mut cells = CELLS[..14].to_vec();
            let cell = &mut cells[rng.random_range(0..14)];
            let (part, is_place) = (rng.random_bool(0.5), rng.random_bool(0.5));
            let original = if is_place { cell.0 } else { cell.1 };
            let changed = String::from_utf8_lossy(&damage(original.as_bytes(), rng)).into_owned();
            *(if is_place { &mut cell.0 } else { &mut cell.1 }) = &changed;
            let bytes = workbook(&[("Sheet1", &cells)], zip::CompressionMethod::Stored);
            if part { bytes } else { damage(&bytes, rng) }
        };
        bundle(SCENARIO.as_bytes(), &[("party", &party), ("gear.csv", GEAR)])
    });
}
