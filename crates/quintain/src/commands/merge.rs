//! `quintain merge`: joins the shards of a run.

use std::fs;
use std::path::{Path, PathBuf};

use quintain_front::has_extension;
use quintain_runner::{self as runner, Error, Result, shard};

use super::delivery::{self, Delivery};
use super::host::Host;
use crate::{interrupt, output};

/// Join the shards of a run into the results of the whole
#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder of every shard, in any order
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    delivery: Delivery,
}

pub(super) fn run(args: Args, host: &Host) -> Result<()> {
    let mut parts = Vec::new();
    for folder in &args.folders {
        parts.extend(shards_in(folder)?);
    }
    interrupt::listen();
    runner::with_threads(args.delivery.threads(), || {
        let destination = args.delivery.destination(args.out.clone(), host);
        let finished =
            delivery::observed("merge", &|| true, |observer| runner::merge(&parts, &destination, observer))?;
        output::summary::print(&finished, args.delivery.format, args.delivery.table.as_deref())?;
        delivery::verdict(&finished)
    })
}

fn shards_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.is_file() && has_extension(folder, shard::EXTENSION) {
        return Ok(vec![folder.into()]);
    }
    let entries = fs::read_dir(folder).map_err(|error| Error::read(folder, &error))?;
    let mut files: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| has_extension(path, shard::EXTENSION))
        .collect();
    if files.is_empty() {
        return Err(Error::input(
            format!("{} holds no finished shard", folder.display()),
            "name the folders that `quintain run --shard` wrote; if one was cut short, run it again",
        ));
    }
    files.sort();
    Ok(files)
}
