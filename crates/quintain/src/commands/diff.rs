//! `quintain diff`: what moved by more than noise between two runs.

use std::path::{Path, PathBuf};

use quintain_results::{Kind, Results, Value};
use quintain_runner::stored::{self, SUMMARY};
use quintain_runner::{self as runner, Error, Folder, Result};
use quintain_study::Comparison;

use crate::output::{self, Format};

/// Show what moved by more than noise between two runs
#[derive(clap::Args)]
pub(super) struct Args {
    /// The result folder from before the change
    old: PathBuf,
    /// The result folder from after it
    new: PathBuf,
    /// How to print the figures that moved
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write every figure compared, and a report, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let load = |folder| stored::load_some(folder, |name| quintain_study::COMPARED.contains(&name));
    let Comparison { results, warnings } = quintain_study::compare(&load(&args.old)?, &load(&args.new)?)?;
    warnings.iter().for_each(output::tell);
    let files = args.out.as_deref().map(|folder| store(&results, folder)).transpose()?;
    let all = &results.tables[SUMMARY];
    let mut moved = all.filter(|row| all.value("moved", row) == Value::Bool(true));
    moved.columns.retain(|(spec, _)| spec.name != "moved");
    match args.format {
        Format::Json => output::json::print_array(output::json::rows(&moved)),
        Format::Csv => output::csv::print(&moved),
        Format::Table => {
            let findings = quintain_report::findings(&results).join("\n");
            let moves =
                quintain_report::overview(&results).first().map(|moves| output::table::listing(moves) + "\n");
            output::print(&format!("{}{findings}\n{}", moves.unwrap_or_default(), files.unwrap_or_default()))
        }
    }
}

/// Gives the list of files, to print.
fn store(results: &Results, path: &Path) -> Result<String> {
    if stored::StoredTable::open(path, SUMMARY).is_ok_and(|summary| summary.about().kind != Kind::Diff) {
        let cause = format!("{} holds the results of a run, which would be lost", path.display());
        return Err(Error::input(cause, "name another folder with --out"));
    }
    let mut folder = Folder::open(path)?;
    runner::stage_tables(results, &mut folder)?;
    runner::stage_report(results, &mut folder)?.iter().for_each(output::tell);
    let committed = folder.commit(|_| true)?;
    committed.warnings.iter().for_each(output::tell);
    Ok(format!("\n{}", output::table::file_list(path, &committed.files)))
}
