//! What `run` and `merge` share: their options for output, the progress bar and the exit code.

use std::path::PathBuf;

use quintain_lang::Diagnostic;
use quintain_results::format;
use quintain_runner::{Bar, Destination, Error, Finished, Observer, Result};

use super::host::Host;
use crate::interrupt;
use crate::output::{self, Format};

#[derive(clap::Args)]
pub(super) struct Delivery {
    /// How to print the summary
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub(super) format: Format,
    /// Print this table in full, such as characters or encounters, in place of the summary
    #[arg(long, value_name = "NAME", value_parser = |name: &str| Ok::<_, String>(name.trim_end_matches(".parquet").to_owned()))]
    pub(super) table: Option<String>,
    /// Write the tables only, without figures or reports
    #[arg(long)]
    pub(super) no_report: bool,
    /// How many threads to use, which never changes a result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Delivery {
    pub(super) fn threads(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    pub(super) fn destination(&self, folder: PathBuf, host: &Host) -> Destination {
        Destination { folder, report: !self.no_report, build: host.build }
    }
}

/// Does the work under a progress bar, until Ctrl-C or until it is no longer `wanted`.
pub(super) fn observed(
    name: &str,
    wanted: &(dyn Fn() -> bool + Sync),
    work: impl FnOnce(&Observer) -> Result<Finished>,
) -> Result<Finished> {
    let bar = Bar::new(name);
    work(&|pace| {
        bar.show(pace);
        !interrupt::requested() && wanted()
    })
}

/// Shows the warnings and the failed expectations, which are an error.
pub(super) fn verdict(finished: &Finished) -> Result<()> {
    finished.warnings.iter().chain(&finished.failures).for_each(output::tell);
    match finished.failures.len() as u64 {
        0 => Ok(()),
        count => {
            Err(Error::unmet(Diagnostic::error(format!("{} failed", format::plural(count, "expectation")))))
        }
    }
}
