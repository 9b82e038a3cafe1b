//! `quintain completions`: tab completion for a shell.

use clap::CommandFactory;
use clap_complete::Shell;
use quintain_runner::Result;

use super::CommandLine;
use crate::output;

/// Print a script that gives your shell tab completion
#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell that you use
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "quintain", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}
