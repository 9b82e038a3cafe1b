//! Times Quintain beside its peers, once they are seen to agree: `scripts/bench [ROW...]`.
//!
//! `QUINTAIN_PYTHON` names a Python that has Numba and Icepool; rows that need them say so otherwise.

mod peers;
mod rows;
mod timed;

use std::process::ExitCode;

use peers::{d20, day, era, warband};
use rows::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn() -> Result<Vec<Row>>;

const MILLION: u64 = 1_000_000;

const ROWS: [(&str, Measure); 18] = [
    ("duel", || rows::beside_rust("duel", MILLION, era::duel)),
    ("long-duel", || rows::beside_rust("duel", 10 * MILLION, era::duel)),
    ("d20", || rows::beside_rust("d20", MILLION, d20::levels)),
    ("giant", || rows::beside_rust("giant", MILLION, era::giant)),
    ("party", || rows::beside_rust("party", MILLION, era::party)),
    ("melee", || rows::beside_rust("melee", MILLION, era::melee)),
    ("day", || rows::beside_rust("day/day", MILLION / 2, day::day)),
    ("orcs", || rows::beside_rust("day/orcs", 2 * MILLION, day::orcs)),
    ("crowd-20", || rows::beside_rust("crowd-20", MILLION, d20::crowd::<40>)),
    ("crowd-100", || rows::beside_rust("crowd-100", MILLION / 5, d20::crowd::<200>)),
    ("warband", || rows::beside_rust("warband", MILLION, warband::skirmish)),
    ("numba", || rows::beside_python("Numba", "duel_numba.py", MILLION)),
    ("python", || rows::beside_python("plain Python", "duel_python.py", MILLION / 20)),
    ("icepool", rows::beside_icepool),
    ("threads", || rows::threads(4 * MILLION)),
    ("cells", rows::cells),
    ("isa", || rows::instruction_sets(4 * MILLION)),
    ("roll", rows::roll),
];

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = ROWS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no row `{unknown}`; the rows are {}", names.join(", "));
        return ExitCode::FAILURE;
    }

    println!("{} threads; each time is the best of several.\n", timed::all_threads());
    println!("| row | work | Quintain | beside | its time | ratio |\n|---|---|--:|---|--:|--:|");
    let mut code = ExitCode::SUCCESS;
    for (name, measure) in ROWS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            match measure() {
                Ok(rows) => rows.iter().for_each(|row| println!("| {name} | {row} |")),
                Err(error) => {
                    eprintln!("{name}: {error}");
                    code = ExitCode::FAILURE;
                }
            }
        }
    }
    code
}
