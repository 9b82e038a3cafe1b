//! `quintain check`: finds mistakes without running.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quintain_results::format;
use quintain_runner::{self as runner, Result};
use quintain_world::Disk;

use super::failures::Failures;
use super::overrides::Overrides;
use super::search::files_under;
use crate::output;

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
    let checked = quintain_front::check::check(Arc::new(Disk), file, &overrides.options());
    checked.warnings.iter().for_each(output::tell);
    Ok(checked.outcome?.map_or(String::new(), |cells| format!(", {}", format::plural(cells, "cell"))))
}
