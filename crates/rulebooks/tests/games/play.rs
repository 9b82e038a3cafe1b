//! Runs small scenarios, and compares their columns with what they should be.

use std::path::Path;

use quintain_results::{Results, Table};
use quintain_study::{Options, Study};

/// A d20 fighter who misses only on a natural 1, or an Era fighter who never does.
pub(crate) const SURE: &str = "skill = 100";
/// A fighter who only stands there.
pub(crate) const DUMMY: &str = "weapon = '1d4', attacks = 0";

pub(crate) fn finish(study: Result<Study, impl std::fmt::Display>) -> Results {
    let study = study.unwrap_or_else(|fault| panic!("{fault}"));
    study.run(&|_| true).unwrap_or_else(|stop| panic!("{stop:?}")).0
}

pub(crate) fn fights(count: u64) -> Options {
    Options { fights: Some(count), ..Options::default() }
}

/// A scenario with these modules, parted by spaces.
pub(crate) struct Scenario(String);

impl Scenario {
    pub(crate) fn of(text: &str) -> Self {
        Self(text.to_owned())
    }

    fn with_rules(modules: &str) -> Self {
        let slots = modules.split(' ').enumerate().map(|(slot, name)| format!("slot{slot} = '{name}'\n"));
        Self(format!("[rules]\n{}", slots.collect::<String>()))
    }

    /// `hero` against `foe`, each given as the inside of an inline table. It ends in `[fight]`.
    pub(crate) fn duel(modules: &str, hero: &str, foe: &str) -> Self {
        Self::with_rules(modules).and(&format!(
            "[characters]\nhero = {{ {hero} }}\nfoe = {{ {foe} }}\n[fight]\na = 'hero'\nb = 'foe'"
        ))
    }

    /// A timeline of `hero` that records `formula` as `x`.
    pub(crate) fn timeline(modules: &str, hero: &str, steps: usize, formula: &str) -> Self {
        Self::with_rules(modules).and(&format!(
            "[characters]\nhero = {{ {hero} }}\n\
             [timeline]\nwho = 'hero'\nsteps = {steps}\nrecord = {{ x = '{formula}' }}"
        ))
    }

    pub(crate) fn and(self, lines: &str) -> Self {
        Self(format!("{}{lines}\n", self.0))
    }

    /// Stops after this many rounds, and reports `formula` as `x`.
    pub(crate) fn after(self, rounds: u32, formula: &str) -> Self {
        self.and(&format!("max_rounds = {rounds}\n[metrics]\nx = '{formula}'"))
    }

    pub(crate) fn run(&self, options: &Options) -> Summary {
        let mut results = finish(Study::from_text("test", &self.0, Path::new("."), options));
        Summary(results.tables.remove("summary").expect("every study has a summary"))
    }

    pub(crate) fn sampled(&self) -> Summary {
        self.run(&fights(40_000))
    }

    pub(crate) fn solved(&self) -> Summary {
        self.run(&Options { exact: true, ..Options::default() })
    }

    /// The mean of `x` in each row, for a scenario in which luck makes no difference to it.
    pub(crate) fn xs(&self) -> Vec<f64> {
        let summary = self.run(&fights(64));
        summary.column(if summary.0.column("x").is_some() { "x" } else { "x_mean" })
    }
}

pub(crate) struct Summary(pub(crate) Table);

impl Summary {
    pub(crate) fn column(&self, name: &str) -> Vec<f64> {
        let number = |row| self.0.number(name, row).unwrap_or_else(|| panic!("no `{name}` in row {row}"));
        (0..self.0.rows()).map(number).collect()
    }

    /// About four standard errors, and 0 for a column that is exact.
    pub(crate) fn noise(&self, name: &str, row: usize) -> f64 {
        let end = |end| self.0.number(&format!("{name}_{end}"), row);
        end("high").zip(end("low")).map_or(0.0, |(high, low)| high - low)
    }

    /// Each row agrees with `expected`, to within its sampling error.
    #[track_caller]
    pub(crate) fn shows(&self, name: &str, expected: &[f64]) {
        let found = self.column(name);
        assert_eq!(found.len(), expected.len());
        for (row, (found, expected)) in found.iter().zip(expected).enumerate() {
            let allowed = self.noise(name, row) + 1e-9;
            assert!((found - expected).abs() <= allowed, "{name} in row {row} is {found}, not {expected}");
        }
    }
}

#[track_caller]
pub(crate) fn assert_close(found: &[f64], expected: &[f64], allowed: f64) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= allowed);
    assert!(close && found.len() == expected.len(), "found {found:?}, expected {expected:?}");
}

/// The totals of all 100 throws of 2d10.
pub(crate) fn two_d10() -> impl Iterator<Item = i32> {
    (1..=10).flat_map(|first| (1..=10).map(move |second| first + second))
}

/// The chance that 2d10 + `edge` is at least another 2d10.
pub(crate) fn era_hit(edge: i32) -> f64 {
    two_d10().map(|attack| two_d10().filter(|&defence| attack + edge >= defence).count()).sum::<usize>()
        as f64
        / 1e4
}
