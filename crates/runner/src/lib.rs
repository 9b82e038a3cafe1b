//! Runs a study into a result folder, and reads one back. Internal to Quintain.
//!
//! `run` plays `cells` into a `journal` and their rows into a `store`. A `shard` plays part of a study for
//! `merge`, and `workers` has others play each `task`. `folder` puts the files in place, and `stored` reads them.

pub mod atomic;
mod bar;
mod cells;
mod error;
mod folder;
mod journal;
mod merge;
mod pace;
mod run;
pub mod shard;
mod store;
pub mod stored;
mod system;
mod task;
mod threads;
mod workers;

pub use bar::Bar;
pub use error::{Error, Result};
pub use folder::{Committed, Folder, sealed, write_index};
pub use merge::merge;
pub use pace::{Observer, Pace};
pub use run::{Build, Destination, Finished, Plan, run, stage_report, stage_tables};
pub use shard::Shard;
pub use task::play_task;
pub use threads::{unless_stopped, with_threads};
pub use workers::Workers;

/// The release. Saved work and shards are of no use to another.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
