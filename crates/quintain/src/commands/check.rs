//! `quintain check`: finds mistakes without running.

use std::path::{Path, PathBuf};

use quintain_results::format;

use super::overrides::Overrides;
use super::search::{files_under, has_extension};
use crate::error::{Failures, Result};
use crate::{output, runner};

/// Find mistakes in scenarios and rule files without running them
#[derive(clap::Args)]
pub(super) struct Args {
    /// Scenarios, rule files, or folders of them
    #[arg(required = true, value_name = "SCENARIO|RULES|FOLDER")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut files = Vec::new();
    for path in &args.paths {
        files.extend(if path.is_dir() { files_under(path, &["toml", "rules"])? } else { vec![path.clone()] });
    }
    runner::with_threads(None, || {
        let mut failures = Failures::among(files.len(), "file");
        for file in &files {
            if let Some(remark) = failures.note(check(file, &args.overrides))? {
                output::print(&format!("{}: ok{remark}\n", file.display()))?;
            }
        }
        failures.verdict()
    })
}

fn check(file: &Path, overrides: &Overrides) -> Result<String> {
    if has_extension(file, "rules") {
        quintain_study::check_rules(file)?.iter().for_each(output::tell);
        return Ok(String::new());
    }
    let study = overrides.load(file)?;
    study.check()?;
    Ok(format!(", {}", format::plural(study.cells(), "cell")))
}
