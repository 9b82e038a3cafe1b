//! The options with which any command that reads a scenario can change it.

use std::path::Path;

use quintain_runner::Result;
use quintain_study::{Options, Study};

use crate::output;

#[derive(clap::Args)]
pub(super) struct Overrides {
    /// Change one key, as in --set rogue.hit_points=30. On a swept key, this picks one value
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Fights to play in each cell, as 200000, 200_000 or 2e5
    #[arg(long, value_name = "N", value_parser = fight_count, allow_negative_numbers = true)]
    fights: Option<u64>,
    /// Another seed gives other luck
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl Overrides {
    pub(super) fn options(&self) -> Options {
        Options { set: self.set.clone(), fights: self.fights, seed: self.seed, exact: false }
    }

    pub(super) fn load(&self, path: &Path) -> Result<Study> {
        load(path, &self.options())
    }
}

/// Reads a scenario and shows its warnings.
pub(super) fn load(path: &Path, options: &Options) -> Result<Study> {
    let study = Study::load(path, options)?;
    study.warnings().iter().for_each(output::tell);
    Ok(study)
}

fn fight_count(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace('_', "");
    let scientific =
        || digits.parse().ok().filter(|count: &f64| count.fract() == 0.0).map(|count| count as u64);
    let count = digits.parse().ok().or_else(|| digits.contains(['e', 'E']).then(scientific)?);
    count.filter(|&count| count > 0).ok_or("give a whole number of 1 or more, such as 200000 or 2e5")
}

#[cfg(test)]
mod tests {
    use super::fight_count;

    #[test]
    fn counts_are_whole_and_never_guessed_at() {
        assert_eq!(["200000", "200_000", "2e5"].map(fight_count), [Ok(200_000); 3]);
        for doubtful in ["0", "-5", "-1e3", "1.000", "1,000", "1.5e0", "many", "inf", ""] {
            assert!(fight_count(doubtful).is_err(), "{doubtful}");
        }
    }
}
