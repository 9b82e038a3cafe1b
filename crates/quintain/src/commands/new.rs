//! `quintain new`: a commented scenario to start from.

use std::path::PathBuf;

use quintain_front::has_extension;
use quintain_runner::{Result, atomic};

use crate::output;

/// Write a commented scenario to start from
#[derive(clap::Args)]
pub(super) struct Args {
    /// What to call it; `.toml` is added
    #[arg(default_value = "duel")]
    name: PathBuf,
    /// Also write a rule file of your own, which the scenario loads
    #[arg(long)]
    rules: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let scenario = match args.name {
        name if has_extension(&name, "toml") => name,
        name if name.file_name().is_none() || name.is_dir() => name.join("duel.toml"),
        name => name.with_added_extension("toml"),
    };
    let rules = args.rules.then(|| scenario.with_extension("rules"));
    let rules_name = rules.as_ref().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());

    let text = quintain_rulebooks::starter_scenario(rules_name.as_deref());
    let mut files = vec![(scenario.as_path(), text.as_str())];
    files.extend(rules.as_deref().map(|path| (path, quintain_rulebooks::STARTER_RULES)));
    atomic::create_all(&files)?;

    let names =
        quintain_results::format::list(files.iter().map(|(path, _)| path.display().to_string()), "and");
    let argument = scenario.display().to_string();
    let argument = if argument.contains(' ') { format!("\"{argument}\"") } else { argument };
    output::print(&format!("Wrote {names}. Try:\n\n    quintain run {argument}\n"))
}
