//! What the command line needs from the program that it runs in.

use quintain_runner::{Build, Workers};

/// Reaches the Dask scheduler at an address, or says why it cannot.
type Connect = fn(&str) -> Result<Box<dyn Workers>, String>;

pub struct Host {
    pub build: Build,
    /// Only Python can talk to Dask.
    pub connect: Option<Connect>,
}

impl Host {
    /// The command as a program of its own.
    pub fn alone() -> Self {
        Self { build: Build::of_this_program(), connect: None }
    }
}
