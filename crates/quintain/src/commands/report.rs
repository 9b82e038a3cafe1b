//! `quintain report`: redraws figures and documents from stored tables.

use std::path::PathBuf;

use quintain_runner::{self as runner, Folder, Result, stored};

use crate::output;

/// Redraw the figures and reports of a result folder, without simulating
#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder that `run` or `merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: Args) -> Result<()> {
    // Checked before the lock is taken, so that a wrong folder is left untouched.
    stored::check_whole(&args.folder)?;
    let mut folder = Folder::open(&args.folder)?;
    let (results, warning) = stored::load_for_report(&args.folder)?;
    warning.iter().for_each(output::tell);
    runner::stage_report(&results, &mut folder)?.iter().for_each(output::tell);
    let committed = folder.commit(|name| name.ends_with(".png") || name.ends_with(".svg"))?;
    committed.warnings.iter().for_each(output::tell);
    output::print(&output::table::file_list(&args.folder, &committed.files))
}
