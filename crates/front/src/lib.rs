//! What `roll`, `trace`, `check` and `rules` have to say, as data. Internal to Quintain.
//!
//! The command line, Python and the browser lay it out, each in its own way. Nothing here prints, and files
//! come only from the [`World`](quintain_world::World) that is given.

pub mod check;
pub mod csv;
mod message;
pub mod roll;
pub mod rules;
pub mod trace;

use std::path::Path;

pub use message::{Message, Place, Remedy, Severity};

/// In any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
