//! The `quintain` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(quintain::command_line(std::env::args_os()))
}
