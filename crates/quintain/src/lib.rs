//! A Monte Carlo balance toolkit for tabletop game designers.
//!
//! [`Run`] runs a scenario file into a folder as `quintain run` does, and [`Results`] reads the
//! tables back.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let scratch = tempfile::tempdir()?;
//! # let (scenario, folder) = (scratch.path().join("stats.toml"), scratch.path().join("results"));
//! std::fs::write(&scenario, r#"
//!     values = { dice = 3 }
//!     roll = { expression = "(dice)d6kh3" }
//! "#)?;
//!
//! let outcome = quintain::Run::new(&scenario).set("dice", 4).report(false).run(&folder)?;
//! assert!(outcome.failures.is_empty());
//!
//! let results = quintain::Results::load(&folder)?;
//! let mean = results.summary().number("mean", 0).unwrap();
//! assert_eq!(format!("{mean:.2}"), "12.24");
//! # Ok(())
//! # }
//! ```
//!
//! What is documented here is the whole public Rust API. The `quintain-*` crates behind it are
//! internal, and may change in any release.

mod api;
mod commands;
mod interrupt;
mod output;

pub use api::{Error, Outcome, Results, Run, Table};
#[doc(hidden)]
pub use commands::{Host, command_line};

/// The release. Saved work and shards are of no use to another.
pub const VERSION: &str = quintain_runner::VERSION;
