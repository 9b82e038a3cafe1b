//! `run --scheduler`. Only Python can talk to Dask, so the plain program hands the command over to it.

use std::process::{Command, Stdio};

use quintain_runner::{Error, Result, VERSION, Workers};

use crate::commands::host::Host;
use crate::interrupt;

/// Keeps the current folder, which may be a stranger's, out of Python's search for modules.
const PRELUDE: &str = "import sys; sys.path[:] = filter(None, sys.path); import quintain";

pub(super) fn connect(address: &str, host: &Host) -> Result<Box<dyn Workers>> {
    let Some(connect) = host.connect else { return Err(hand_over()) };
    connect(address).map_err(|cause| {
        Error::input(
            format!("cannot use the Dask scheduler at {address}: {cause}"),
            "give the address that `dask scheduler` prints; `pip install \".[dask]\"` in Quintain's folder \
             installs Dask",
        )
    })
}

/// Returns only if no Python has this release.
fn hand_over() -> Error {
    let has_this_release = |python: &&str| {
        let probe = format!("{PRELUDE}; sys.exit(quintain.__version__ != '{VERSION}')");
        let mut command = Command::new(python);
        command.args(["-c", &probe]).stdin(Stdio::null()).output().is_ok_and(|ran| ran.status.success())
    };
    if let Some(python) = ["python3", "python"].into_iter().find(has_this_release) {
        let mut command = Command::new(python);
        command.args(["-c", &format!("{PRELUDE}.__main__; quintain.__main__.main()")]);
        command.args(std::env::args_os().skip(1));
        // Taking the process over leaves signals and the exit code to Python.
        #[cfg(unix)]
        let _ = std::os::unix::process::CommandExt::exec(&mut command);
        interrupt::listen();
        if let Ok(status) = command.status() {
            std::process::exit(status.code().unwrap_or(130));
        }
    }
    Error::input(
        format!(
            "--scheduler needs the Python package of Quintain {VERSION}, and no Python on the PATH has it"
        ),
        "run `pip install \".[dask]\"` in Quintain's folder, or activate the environment that has it",
    )
}
