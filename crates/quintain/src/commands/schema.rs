//! `quintain schema`: the JSON Schema of scenario files.

use quintain_runner::Result;

use crate::output;

/// Print the JSON Schema of scenarios, with which an editor completes and checks them
#[derive(clap::Args)]
pub(super) struct Args;

pub(super) fn run(_: Args) -> Result<()> {
    output::print(quintain_study::SCHEMA)
}
