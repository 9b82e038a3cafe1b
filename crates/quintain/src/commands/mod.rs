//! The command line: parse it, run one command, and turn its error into an exit code.

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use quintain_runner::Result;

pub use self::host::Host;
use crate::output;

mod check;
mod completions;
mod delivery;
mod diff;
mod failures;
mod host;
mod merge;
mod new;
mod overrides;
mod report;
mod roll;
mod rules;
mod run;
mod schema;
mod search;
mod trace;

/// Find out what your tabletop rules do: exact dice odds, millions of fights, figures for the book.
#[derive(Parser)]
#[command(name = "quintain", bin_name = "quintain", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Roll(roll::Args),
    Check(check::Args),
    Trace(trace::Args),
    New(new::Args),
    Rules(rules::Args),
    Report(report::Args),
    Diff(diff::Args),
    Merge(merge::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, host: &Host) -> Result<()> {
        match self {
            Self::Run(args) => run::run(args, host),
            Self::Roll(args) => roll::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Check(args) => check::run(args),
            Self::New(args) => new::run(args),
            Self::Rules(args) => rules::run(args),
            Self::Report(args) => report::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Merge(args) => merge::run(args, host),
            Self::Schema(args) => schema::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// Runs the whole command line, the program's own name first, and returns the exit code.
pub fn command_line(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>, host: &Host) -> u8 {
    let arguments = roll::shield_minus_signs(arguments.into_iter().map(Into::into).collect());
    let outcome = match CommandLine::try_parse_from(arguments) {
        Ok(line) => line.command.run(host),
        Err(usage) if usage.use_stderr() => {
            output::tell(usage.render());
            return 2;
        }
        Err(help) => output::print(&help.render().to_string()),
    };
    outcome.map_or_else(
        |error| {
            output::tell(&error);
            error.exit_code()
        },
        |()| 0,
    )
}
