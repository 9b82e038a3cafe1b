//! Runs Quintain and the Python peers as processes, and times them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde::de::DeserializeOwned;

use crate::Result;
use crate::peers::Answer;

const REPEATS: usize = 25;
/// Slow work is repeated less.
const ENOUGH_SECONDS: f64 = 20.0;

pub(crate) struct Timed<T> {
    pub(crate) seconds: f64,
    pub(crate) result: T,
}

pub(crate) fn all_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn once<T>(work: impl FnOnce() -> Result<T>) -> Result<Timed<T>> {
    let began = Instant::now();
    let result = work()?;
    Ok(Timed { seconds: began.elapsed().as_secs_f64(), result })
}

pub(crate) type Trial<'a, T> = &'a dyn Fn() -> Result<Timed<T>>;

/// The quickest run of each, as whatever else the machine does can only slow one down. They take turns, so
/// that a slow spell falls on all alike.
pub(crate) fn best<T, const N: usize>(trials: [Trial<T>; N]) -> Result<[Timed<T>; N]> {
    let began = Instant::now();
    let mut best = trials.iter().map(|run| run()).collect::<Result<Vec<_>>>()?;
    for _ in (1..REPEATS).take_while(|_| began.elapsed().as_secs_f64() < ENOUGH_SECONDS) {
        for (best, run) in best.iter_mut().zip(trials) {
            let next = run()?;
            if next.seconds < best.seconds {
                *best = next;
            }
        }
    }
    best.try_into().map_err(|_| "a trial has no result".into())
}

pub(crate) fn quintain() -> Command {
    Command::new(env!("CARGO_BIN_EXE_quintain"))
}

/// Runs a command to its end and reads the JSON that it prints.
pub(crate) fn process<T: DeserializeOwned>(command: &mut Command) -> Result<Timed<T>> {
    let Timed { seconds, result: output } = once(|| Ok(command.output()?))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(Timed { seconds, result: serde_json::from_slice(&output.stdout)? })
}

/// The whole of `quintain run`, from its start to its tables being on disk.
pub(crate) fn scenario(
    name: &str,
    fights: u64,
    threads: usize,
    isa: Option<&str>,
) -> Result<Timed<Vec<Answer>>> {
    // A folder used before would let the run carry on from its results.
    let out = tempfile::tempdir()?;
    let mut command = quintain();
    command.arg("run").arg(file(&format!("scenarios/{name}.toml"))).arg("--out").arg(out.path());
    command.args(["--no-report", "--format", "json"]);
    command.args(["--fights", &fights.to_string(), "--threads", &threads.to_string()]);
    process(command.envs(isa.map(|isa| ("QUINTAIN_ISA", isa))))
}

pub(crate) fn python(script: &str) -> Command {
    let mut command = Command::new(std::env::var_os("QUINTAIN_PYTHON").unwrap_or_else(|| "python3".into()));
    command.arg("-B").arg(file(script));
    command
}

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(name)
}
