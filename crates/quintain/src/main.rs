//! The `quintain` command.

use std::process::ExitCode;

/// Compiling a cell makes many small allocations, which this serves faster than the system does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(quintain::command_line(std::env::args_os(), &quintain::Host::alone()))
}
