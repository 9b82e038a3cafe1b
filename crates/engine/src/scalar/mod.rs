//! Plays one fight at a time, with real branches and real indexing.
//!
//! A plan is specialised, and all that is particular to Quintain is lowered to arithmetic on one block of memory. So
//! the interpreter and the emitters of native code are thin, and share a driver and a host.

mod arithmetic;
mod control;
mod cost;
mod draws;
mod driver;
mod gather;
mod host;
mod interpret;
mod program;
mod ranges;
mod sort;
mod specialise;
mod standing;
mod tables;

pub(crate) use self::cost::{expected_steps, size};
pub(crate) use self::driver::{Executor, play, play_one};
pub(crate) use self::host::{Host, Observer, Status};
pub(crate) use self::interpret::Interpreter;
pub(crate) use self::program::Program;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::program::Region;
pub(crate) use self::specialise::Effort;
